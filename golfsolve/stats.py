"""Summaries of batches, gathered chunk by chunk in constant memory."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from golfsolve.results import (
    CODES,
    MILLIONTHS,
    Integers,
    Result,
    Series,
    floors_of,
    possible_results,
    scores_of,
)
from golfsolve.variants import HOLES, PAR

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations
WORST_SHOWN = 5
_CHANCE_BINS = 10


def wilson_interval(successes: int, trials: int, z: float = _Z) -> tuple[float, float]:
    centre = successes + z * z / 2
    spread = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4)
    low, high = ((centre + side * spread) / (trials + z * z) for side in (-1, 1))
    return (low if successes else 0.0), (high if successes < trials else 1.0)


def _mean_interval(n: int, total: int, squares: int, least: int, most: int) -> tuple[float, float]:
    """95%, by the normal approximation. One deal says nothing of the spread."""
    if n < 2:
        return float(least), float(most)
    spread = _Z * math.sqrt((n * squares - total**2) / (n * n * (n - 1)))
    return max(total / n - spread, float(least)), min(total / n + spread, float(most))


class Tally:
    """Deals solved with the stock known."""

    def __init__(self, series: Series) -> None:
        self.series = series
        self._counts = np.zeros(CODES, np.int64)
        self._worst: list[tuple[int, int]] = []  # seeds and codes

    def add(self, seeds: Integers, codes: Integers) -> None:
        self._counts += np.bincount(codes, minlength=CODES)
        # A deal that the search gave up on is not known to be bad, so what is proven comes first.
        seeds = np.append(seeds, np.array([seed for seed, _ in self._worst], np.int64))
        codes = np.append(codes, np.array([code for _, code in self._worst], np.int64))
        worst = np.lexsort((seeds, -scores_of(codes), -floors_of(codes)))[:WORST_SHOWN]
        self._worst = list(zip(seeds[worst].tolist(), codes[worst].tolist(), strict=True))

    def _results(self) -> Iterator[tuple[Result, int]]:
        results = possible_results(self.series.variant)
        for code in np.flatnonzero(self._counts).tolist():
            yield results[code], int(self._counts[code])

    def count_by(self, field: str) -> Counter[Any]:
        """How many deals have each value of a `Result` field, in ascending order."""
        counts: Counter[Any] = Counter()
        for result, count in sorted(self._results(), key=lambda pair: getattr(pair[0], field)):
            counts[getattr(result, field)] += count
        return counts

    def mean(self, field: str) -> float:
        total: int = sum(value * count for value, count in self.count_by(field).items())
        return total / self.deals

    @property
    def deals(self) -> int:
        return int(self._counts.sum())

    @property
    def unproven(self) -> int:
        """Deals whose score is only a bound."""
        return self.count_by("optimal")[False]

    @property
    def unproven_removed(self) -> int:
        """Deals whose cards removed are only a bound, as a win's never are."""
        return sum(n for result, n in self._results() if not result.optimal and result.score > 0)

    @property
    def win_rate(self) -> float:
        return self.count_by("status")["won"] / self.deals

    @property
    def interval(self) -> tuple[float, float]:
        """95%, with unknown deals lost at the lower end and won at the upper."""
        statuses = self.count_by("status")
        low, _ = wilson_interval(statuses["won"], self.deals)
        _, high = wilson_interval(statuses["won"] + statuses["unknown"], self.deals)
        return low, high

    @property
    def score_interval(self) -> tuple[float, float]:
        scores = self.count_by("score").items()
        total, squares = (sum(score**power * n for score, n in scores) for power in (1, 2))
        return _mean_interval(self.deals, total, squares, *self.series.value_limits)

    @property
    def worst(self) -> list[tuple[int, Result]]:
        results = possible_results(self.series.variant)
        return [(seed, results[code]) for seed, code in self._worst]

    def round_chances(self) -> tuple[float, float]:
        """The chances that nine independent holes total zero or less, and par or less."""
        scores = self.count_by("score")
        lowest = min(scores)
        hole = np.array([scores[score] for score in range(lowest, max(scores) + 1)]) / self.deals
        course = np.ones(1)
        for _ in range(HOLES):
            course = np.convolve(course, hole)
        totals = HOLES * lowest + np.arange(len(course))
        won, par = (
            min(float(course[totals <= most].sum() / course.sum()), 1.0)
            for most in (0, HOLES * PAR)
        )
        return won, par

    def as_json(self) -> dict[str, Any]:
        statuses = self.count_by("status")
        round_won, round_par = self.round_chances()
        return {
            "variant": self.series.variant.name,
            "shuffle": self.series.shuffle,
            "deals": self.deals,
            **{status: statuses[status] for status in ("won", "lost", "unknown")},
            "win_rate": self.win_rate,
            "interval": [round(end, 8) for end in self.interval],
            "unproven": self.unproven,
            "mean_removed": self.mean("removed"),
            "mean_score": self.mean("score"),
            "round_won": float(f"{round_won:.8g}"),
            "round_par": float(f"{round_par:.8g}"),
            "worst": [{"seed": seed, **result._asdict()} for seed, result in self.worst],
            "removed": self.count_by("removed"),
            "scores": self.count_by("score"),
        }


class ValueTally:
    """Deals valued with the stock face down. Sums are integers, so order cannot change them."""

    def __init__(self, series: Series) -> None:
        self.series = series
        self.deals = self._sum = self._sum_of_squares = 0
        least, most = series.value_limits
        bins = _CHANCE_BINS if series.hidden_goal == "win" else most - least
        self.bin_edges = np.linspace(least, most, bins + 1)
        self.histogram = np.zeros(len(self.bin_edges) - 1, np.int64)

    def add(self, seeds: Integers, codes: Integers) -> None:
        values = codes.tolist()
        self.deals += len(seeds)
        self._sum += sum(values)
        self._sum_of_squares += sum(value * value for value in values)
        self.histogram += np.histogram(codes / MILLIONTHS, self.bin_edges)[0]

    @property
    def mean(self) -> float:
        return self._sum / (self.deals * MILLIONTHS)

    @property
    def interval(self) -> tuple[float, float]:
        limits = (limit * MILLIONTHS for limit in self.series.value_limits)
        low, high = _mean_interval(self.deals, self._sum, self._sum_of_squares, *limits)
        return low / MILLIONTHS, high / MILLIONTHS

    def as_json(self) -> dict[str, Any]:
        return {
            "variant": self.series.variant.name,
            "shuffle": self.series.shuffle,
            "deals": self.deals,
            "goal": self.series.hidden_goal,
            "mean": round(self.mean, 8),
            "interval": [round(end, 8) for end in self.interval],
        }


Summary: TypeAlias = Tally | ValueTally


def new_summary(series: Series) -> Summary:
    return ValueTally(series) if series.hidden_goal else Tally(series)


def add_chunk(summaries: Sequence[Summary], seeds: Integers, codes: Integers) -> None:
    """Add codes laid out as [seed, summary]."""
    for summary, own_codes in zip(summaries, codes.T, strict=True):
        summary.add(seeds, own_codes)


def titles(summaries: Sequence[Summary]) -> dict[Summary, str]:
    """Each game's name, with its shuffle unless all are the default."""
    plain = all(each.series.shuffle == "politaire" for each in summaries)
    return {
        each: each.series.variant.title + ("" if plain else f" ({each.series.shuffle})")
        for each in summaries
    }
