"""The exact bytes of a batch's CSV."""

from collections.abc import Sequence

from golfsolve.batch import Task
from golfsolve.results import MILLIONTHS, Integers, Series, possible_results

COLUMNS = ("variant", "shuffle", "seed", "status", "removed", "score", "optimal", "goal", "budget")
HIDDEN_COLUMNS = ("variant", "shuffle", "seed", "goal", "value")


def value_code(value: float, series: Series) -> int | None:
    """A hidden-stock value as a code, if the series could have it."""
    least, most = series.value_limits
    return round(value * MILLIONTHS) if least <= value <= most else None


class _Spelling:
    """One task's rows are its head, a seed, and a tail that stands for the code."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.head = f"{task.series.variant.name},{task.series.shuffle},".encode()
        limits = f"{task.goal},{task.budget or ''}"
        self._tails = {
            code: f"{status},{removed},{score},{str(optimal).lower()},{limits}\n".encode()
            for code, (status, removed, score, optimal) in possible_results(
                task.series.variant
            ).items()
        }
        self._codes = {tail: code for code, tail in self._tails.items()}

    def tail(self, code: int) -> bytes:
        if self.task.series.hidden_goal:
            return f"{self.task.goal},{code / MILLIONTHS:.6f}\n".encode()
        return self._tails[code]

    def code(self, tail: bytes) -> int | None:
        if not self.task.series.hidden_goal:
            return self._codes.get(tail)
        try:
            code = value_code(float(tail.rpartition(b",")[2]), self.task.series)
        except ValueError:
            return None
        return code if code is not None and self.tail(code) == tail else None


class RowFormat:
    """The rows of one job: a row for each task, seed by seed."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.tasks = tasks
        self.columns = HIDDEN_COLUMNS if tasks[0].series.hidden_goal else COLUMNS
        self.header = ",".join(self.columns).encode() + b"\n"
        self._spellings = [_Spelling(task) for task in tasks]

    def start_of(self, task: int, seed: int) -> bytes:
        return b"%b%d," % (self._spellings[task].head, seed)

    def render(self, seeds: Integers, codes: Integers) -> bytes:
        return b"".join(
            b"%b%d,%b" % (spelling.head, seed, spelling.tail(code))
            for seed, own_codes in zip(seeds.tolist(), codes.tolist(), strict=True)
            for spelling, code in zip(self._spellings, own_codes, strict=True)
        )

    def code_of(self, row: bytes, task: int, seed: int) -> int | None:
        """The code in a row, if this job could have written that very row for the task and seed."""
        start = self.start_of(task, seed)
        return self._spellings[task].code(row[len(start) :]) if row.startswith(start) else None
