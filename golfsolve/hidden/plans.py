"""Runs a kernel of `planners` on a view, and reads the moves' values from what it saved."""

import math
from abc import ABC, abstractmethod
from collections import Counter

import numpy as np

from golfsolve.game.cards import rank_of
from golfsolve.game.position import Position
from golfsolve.game.ranks import aligned, as_ranks
from golfsolve.game.rules import Goal
from golfsolve.hidden import Values
from golfsolve.hidden.odometer import LANES, chain_heights, count_tableaus, new_walk
from golfsolve.hidden.planners import WHOLE, Array, plan_exact, plan_mixed
from golfsolve.jit.arrays import Integers

_RUN = 8  # a plan saves the values of tableaus up to this many plays from its view


def count_pools(view: Position) -> int:
    """Count the subsets of the view's pool, treating the cards of one rank as alike."""
    return math.prod(count + 1 for count in Counter(map(rank_of, view.pool)).values())


class Plan(ABC):
    """The saved values of the moves in a view, and wherever a short run of plays leads from it."""

    def __init__(self, view: Position, goal: Goal, number: str, unit: int, least: float) -> None:
        """Set up for values of the NumPy type `number`, where `unit` is a win or 1 of score.

        Every legal play is worth at least `least`, so that 0 can mean that there is no play.
        """
        self._view, self._goal, self._unit = view, goal, unit
        self._number, self._vector = number, np.dtype([("lanes", number, LANES)])
        self._walks, self._order = new_walk(view, number)
        walk, by_rank = self._walks[0], np.bincount(as_ranks(view.pool))
        kinds = np.flatnonzero(by_rank)
        walk["kind_count"], walk["kinds"][: len(kinds)], walk["least"] = len(kinds), kinds, least
        self._counts, self._ring_size = by_rank[kinds], walk["ring_starts"][len(self._order)]
        self._moves = np.empty((count_tableaus(view), len(self._order) + 1, 2), number)

    def _endings(self, draws_left: Integers) -> tuple[Array, Array]:
        """Return the values of a cleared tableau, by lane, and of a stopped game, by cards left.

        A score is held as the whole layout's size minus that score, so that the values do not
        depend on the view from which the plan was made.
        """
        full, for_score = self._view.variant.tableau_size, self._goal == "score"
        cleared = np.zeros(math.ceil(len(draws_left) / LANES), self._vector)
        saved = full + draws_left if for_score else 1
        cleared.view(self._number)[: len(draws_left)] = self._unit * saved
        removed = full - np.arange(self._view.cards_left + 1)
        return cleared, (self._unit * removed * for_score).astype(self._number)

    @abstractmethod
    def _read(self, last: float, before: float) -> float:
        """Return a move's value, given its values in the last lane and in the lane before."""

    def serves(self, view: Position) -> bool:
        """Say whether this plan has a later view's values, the same that a new plan would give."""
        own = self._view
        return (
            (view.variant, view.stock, view.unseen) == (own.variant, own.stock, own.unseen)
            and view.cards_left >= own.cards_left - _RUN
            and all(a == b[: len(a)] for a, b in zip(view.columns, own.columns, strict=True))
        )

    def values(self, view: Position) -> Values:
        """Return the value of each legal move, in a view that this plan serves."""
        layout, heights, tableau = view.variant.layout, chain_heights(view), 0
        tallest = chain_heights(self._view)
        for chain in self._order[::-1]:
            tableau = tableau * (tallest[chain] + 1) + heights[chain]
        tops = (layout.chains[c][heights[c] - 1] // layout.height + 1 for c in self._order)
        found = dict(zip([*tops, "stock"], self._moves[tableau].tolist(), strict=True))
        values: Values = {}
        for move in view.legal_moves():
            value = self._read(*found[move.source]) / self._unit
            values[move.source] = layout.size - value if self._goal == "score" else min(value, 1.0)
        return values


class ExactPlan(Plan):
    """A plan with a lane for each pool. A pool's number has its count of each rank as digits."""

    def __init__(self, view: Position, goal: Goal) -> None:
        super().__init__(view, goal, "f4", unit=1, least=1e-30)
        pools, radices = np.arange(count_pools(view))[:, None], self._counts + 1
        strides = np.cumprod([1, *radices])[:-1]
        held = pools // strides % radices
        draws_left = np.maximum(held.sum(axis=1) - (len(view.pool) - len(view.stock)), 0)
        leads_to = (pools - strides * (held > 0)).astype(np.uint32)
        drawable = (held * (draws_left > 0)[:, None]).astype(np.float32)

        cleared, stopped = self._endings(draws_left)
        rings = aligned((len(cleared), self._ring_size), self._vector)
        plays = np.zeros((len(radices), len(cleared) * LANES), np.float32)
        draws = np.zeros(plays.shape[1], np.float32)
        kept = view.cards_left - _RUN, self._moves
        plan_exact(self._walks, rings, cleared, stopped, drawable, leads_to, plays, draws, *kept)

    def _read(self, last: float, before: float) -> float:
        """Return the value in the whole pool's lane, or 0 if it comes only from `least`."""
        return last if last > 1e-20 else 0.0


class MixedPlan(Plan):
    """A plan with a lane for each number of draws left."""

    def __init__(self, view: Position, goal: Goal) -> None:
        draws = len(view.stock)
        most = view.variant.tableau_size + draws if goal == "score" else 1
        super().__init__(view, goal, "u2", unit=WHOLE // most, least=1)
        chances = self._counts * WHOLE // max(len(view.pool), 1)
        self._walks[0]["chances"][: len(chances)] = chances[:, None]
        # Rather than start a block for one last lane, extrapolate linearly from the two before it.
        self._extrapolates = draws > 0 and draws % LANES == 0
        lane = draws - self._extrapolates

        cleared, stopped = self._endings(np.arange(lane + 1))
        ring = aligned((self._ring_size,), self._vector)
        carries = np.empty(len(self._moves), np.uint16)
        kept = view.cards_left - _RUN, self._moves
        plan_mixed(self._walks, ring, cleared, stopped, carries, lane, *kept)

    def _read(self, last: float, before: float) -> float:
        """Return the saved or extrapolated value, or 0 if it is no more than `least`."""
        if last <= 1:
            return 0.0
        return max(2 * last - before, 0.0) if self._extrapolates else last
