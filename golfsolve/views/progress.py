"""The progress bar."""

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    SpinnerColumn,
    Task,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.text import Text


class _CountAndRate(ProgressColumn):
    def __init__(self, unit: str) -> None:
        super().__init__()
        self._unit = unit

    def render(self, task: Task) -> Text:
        rate = f", {task.speed:,.{0 if task.speed >= 10 else 2}f}/s" if task.speed else ""
        return Text(f"{task.completed:,.0f} {self._unit}{rate}")


def progress_bar(console: Console, label: str, unit: str, measured: bool) -> Progress:
    """Return a bar with the time left or, if the work is not `measured`, the time so far."""
    columns: list[ProgressColumn] = [SpinnerColumn("line"), TextColumn(label, markup=False)]
    if measured:
        columns += [BarColumn(24), TaskProgressColumn(), *([_CountAndRate(unit)] if unit else [])]
        columns += [TimeRemainingColumn(), TextColumn("left")]
    else:
        columns.append(TimeElapsedColumn())
    return Progress(*columns, console=console, transient=True, redirect_stdout=False)
