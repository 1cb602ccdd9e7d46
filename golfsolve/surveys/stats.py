"""The statistics behind the summaries. Every interval is a 95% one, unless it says otherwise."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Interval: TypeAlias = tuple[float, float]

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations


def wilson_interval(successes: float, trials: float, z: float = _Z) -> Interval:
    """Return Wilson's score interval for a proportion."""
    centre = successes + z * z / 2
    spread = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4)
    low, high = ((centre + side * spread) / (trials + z * z) for side in (-1, 1))
    return (low if successes else 0.0), (high if successes < trials else 1.0)


def paired_interval(only_first: int, only_second: int, pairs: int) -> Interval:
    """Return the interval for the gap between two proportions that were measured on one sample.

    The counts are of pairs in which just one of the two succeeded. This is Agresti and Min's
    method, which adds half a pair to each of the four outcomes, so its width is never zero.
    """
    gap, differing, count = only_first - only_second, only_first + only_second + 1, pairs + 2
    spread = _Z * math.sqrt(differing - gap**2 / count)
    return max((gap - spread) / count, -1.0), min((gap + spread) / count, 1.0)


def rounded(interval: Interval) -> list[float]:
    """Return an interval for JSON, without the last digits, which differ between machines."""
    return [round(end, 8) for end in interval]


@dataclass
class Mean:
    """The running sums of some whole numbers, from which their mean and its interval follow."""

    count: int = 0
    total: int = 0
    squares: int = 0

    @classmethod
    def of_counts(cls, counts: Mapping[int, int]) -> "Mean":
        """Return the sums for a table of how often each number occurs."""
        return cls(*(sum(n * value**power for value, n in counts.items()) for power in range(3)))

    def add(self, values: NDArray[Any]) -> None:
        self.count += len(values)
        self.total += int(values.sum())
        self.squares += int((values * values).sum())

    @property
    def value(self) -> float:
        return self.total / self.count

    def interval(self, lowest: float, highest: float) -> Interval:
        """Return the mean's interval by Student's t, clipped to the values' limits."""
        n = self.count
        if n < 2:  # one value says nothing about the spread
            return float(lowest), float(highest)
        spread = student_t(n - 1) * math.sqrt(
            (n * self.squares - self.total**2) / (n * n * (n - 1))
        )
        return max(self.value - spread, float(lowest)), min(self.value + spread, float(highest))


@lru_cache
def student_t(freedom: int) -> float:
    """Return the t that 95% of Student's distribution lies within, for some degrees of freedom.

    With t = sqrt(freedom) * tan(angle), the angle's density is in proportion to cos^(freedom - 1).
    That is smooth, and next to nothing past 10 / sqrt(freedom), so a plain sum integrates it.
    """
    angles = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(freedom)), 50_001)
    areas = np.cumsum(np.cos((angles[:-1] + angles[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * areas[-1], areas, angles[1:]))


def chance_of_total(scores: Mapping[int, int], holes: int, most: int) -> float:
    """Return the chance that the scores of `holes` independent deals total `most` or less.

    As in golf, a hole is one deal of a round. `scores` counts a sample's deals by their score.
    """
    lowest = min(scores)
    hole = np.array([scores.get(score, 0) for score in range(lowest, max(scores) + 1)])
    chances = np.ones(1)  # of each total so far, from the lowest up
    for _ in range(holes):
        chances = np.convolve(chances, hole / hole.sum())
    totals = holes * lowest + np.arange(len(chances))
    return min(float(chances[totals <= most].sum() / chances.sum()), 1.0)
