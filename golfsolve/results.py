"""A batch holds each deal's result as one integer, its *code*.

For a hidden stock, the code is the value in millionths. Otherwise it packs how much is proven
with the score, so that of two results for one deal the better has the lower code. The status and
the cards removed follow from those two, since a batch has only opening positions.
"""

from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golfsolve.solver import Finding, Status
from golfsolve.variants import Goal, Variant

Integers: TypeAlias = NDArray[np.int64]

MILLIONTHS = 10**6

_OPTIMAL, _DECIDED, _UNKNOWN = range(3)
_LOWEST_SCORE, _SCORES = -64, 256
CODES = 3 * _SCORES


class Series(NamedTuple):
    """Deals that are summed up together."""

    variant: Variant
    shuffle: str
    hidden_goal: Goal | None = None  # set if the stock is hidden

    @property
    def value_limits(self) -> tuple[int, int]:
        """The least and the most that a chance to win, or else a score, can be."""
        variant = self.variant
        return (0, 1) if self.hidden_goal == "win" else (-variant.stock_size, variant.tableau_size)


class Result(NamedTuple):
    status: Status
    removed: int
    score: int
    optimal: bool


def encode(scores: Integers, floors: Integers) -> Integers:
    decided = (scores <= 0) | (floors > 0)
    proof = np.where(scores == floors, _OPTIMAL, np.where(decided, _DECIDED, _UNKNOWN))
    return np.asarray(proof * _SCORES + scores - _LOWEST_SCORE)


def scores_of(codes: Integers) -> Integers:
    return codes % _SCORES + _LOWEST_SCORE


def floors_of(codes: Integers) -> Integers:
    """The lowest best score that each result leaves possible."""
    proof, scores = codes // _SCORES, scores_of(codes)
    lost = (proof == _DECIDED) & (scores > 0)
    return np.where(proof == _OPTIMAL, scores, np.where(lost, 1, _LOWEST_SCORE))


@cache
def possible_results(variant: Variant) -> dict[int, Result]:
    """Every result that an opening position could have, by its code."""
    scores = range(-variant.stock_size, variant.tableau_size + 1)
    pairs = [(s, floor) for s in scores for floor in (s, min(s, 1), min(s, 1) - 1)]
    results = {}
    for (score, floor), code in zip(pairs, encode(*np.array(pairs).T).tolist(), strict=True):
        found, removed = Finding(score, floor), variant.tableau_size - max(score, 0)
        results[code] = Result(found.status, removed, score, found.optimal)
    return results
