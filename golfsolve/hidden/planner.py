"""The planners, which find best play of a face-up tableau under two models of a hidden stock.

Both visit every tableau, from the empty one up (see `odometer`), and value it for many stocks at
once, one in each lane of a vector.

* The *exact* planner has a lane for every *pool*: every set of cards that may still be unseen. It
  takes any rules, but only small positions.
* The *mixed* planner has a lane only for each number of draws left. It draws with replacement from
  the present mix of ranks. That is an estimate, but is cheap enough for a whole Golf opening.

The kernels maximise, so they hold a score as the layout's size minus that score. The mixed
planner's values are 16-bit fractions of WHOLE. Those are twice as quick as floats, but they round
down, which loses a few parts in ten thousand.
"""

import math
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.cards import WILD, rank_of
from golfsolve.game.position import Position
from golfsolve.game.ranks import NO_CARD, RANK_CODES, as_ranks, fits_of
from golfsolve.game.rules import Goal
from golfsolve.hidden import Values
from golfsolve.hidden.odometer import IMPOSSIBLE, Listing, Odometer, ring_slot
from golfsolve.jit import Bytes, Integers, Record, aligned, as_int, helper, kernel
from golfsolve.jit.vectors import (
    Vector,
    lanes_below,
    load,
    maximum,
    moved_up,
    store,
    times,
    where_below,
)

Array = NDArray[Any]

LANES, WHOLE = 16, 0xFFFF
_SPARE = RANK_CODES  # an extra row of `plays`, through which a single lane is read
_RUN = 8  # a plan saves the values of tableaus up to this many plays from its view


def _fields(number: str) -> list[Any]:
    """Return the fields of a planner's workspace, whose values are of the NumPy type `number`."""
    return [
        ("plays", number, (RANK_CODES + 1, LANES)),  # by waste rank, the best play's value, or 0
        ("chances", number, (RANK_CODES, LANES)),  # the chance of drawing each of `kinds`
        ("least", number, LANES),  # the least that a legal play is worth
        ("kinds", "u1", RANK_CODES),  # the ranks that a draw can give
        ("kind_count", "i8"),
        ("must_play", "i8"),
        ("hosts", "u1", (2, RANK_CODES)),  # the two ranks that accept each rank, Jokers aside
    ]


@helper
def _gather(work: Record, ring: Array, tops: Bytes, tableau: int) -> Vector:
    """Fill `work.plays` with the value of this tableau's best play on each rank of waste card.

    A rank with only one host has NO_CARD for the other, and that row is never read. Return the
    value of the best play of all.
    """
    store(work.plays, (), 0)
    on_joker = load(work.plays, 0)
    for chain in range(work.chains):
        rank = tops[tableau, chain]
        if rank != NO_CARD:
            value = load(ring[ring_slot(work, chain, tableau - work.strides[chain])].lanes, ())
            on_joker = maximum(on_joker, value)
            for waste in work.hosts[0, rank], work.hosts[1, rank]:
                store(work.plays, waste, maximum(load(work.plays, waste), value))
            for other in range(WILD if rank == WILD else 0):
                store(work.plays, other, maximum(load(work.plays, other), value))
    store(work.plays, WILD, on_joker)
    return on_joker


@helper
def _send(work: Record, ring: Array, tops: Bytes, tableau: int, draw: Vector) -> None:
    """Pass this tableau's value on to each tableau that has one more card.

    There it is the value of playing that card, so it is worked out with that card as the waste.
    """
    least = load(work.least, ())
    for chain in range(work.chains):
        fuller = min(tableau + work.strides[chain], len(tops) - 1)
        play = load(work.plays, tops[fuller, chain] & 15)
        best = maximum(play, where_below(play, least, draw) if work.must_play else draw)
        store(ring[ring_slot(work, chain, tableau)].lanes, (), maximum(best, least))


@helper
def _record(work: Record, ring: Array, tableau: int, draw: Vector, lane: int, moves: Array) -> None:
    """Save in `moves` the value of each chain's play, and then that of the draw.

    Each is saved for `lane` and `lane - 1`, so that `MixedPlan` can extrapolate from the two.
    """
    store(work.plays, _SPARE, draw)
    for side in range(2):
        own = (lane - side) & (LANES - 1)
        for chain in range(work.chains):
            slot = ring_slot(work, chain, tableau - work.strides[chain])
            moves[tableau, chain, side] = ring[slot].lanes[own]
        moves[tableau, work.chains, side] = work.plays[_SPARE, own]


@helper
def _compose(
    gain: Vector, again: Vector, earlier_gain: Vector, earlier_again: Vector
) -> tuple[Vector, Vector]:
    """Compose two maps of the form `value -> gain + again * value`, the earlier one first."""
    return gain + times(again, earlier_gain), times(again, earlier_again)


@helper
def _one_more_draw(work: Record, wait: Vector, first: int) -> Vector:
    """Return in each lane the value of drawing, with one more draw left than that lane stands for.

    The player plays on the drawn card if that is worth more than `wait`. `gain` is the sum of those
    plays' values times their chances, and `again` is the chance of drawing again instead. So
    `value[n] = gain[n] + again[n] * value[n - 1]`, where `first` is the value before lane 0. A
    parallel prefix scan solves that recurrence for all 16 lanes in four steps.
    """
    gain = again = wait - wait
    for kind in range(work.kind_count):
        play = load(work.plays, work.kinds[kind])
        chance = where_below(wait, play, load(work.chances, kind))
        gain, again = gain + times(chance, play), again + chance
    again = WHOLE - again
    gain, again = _compose(gain, again, moved_up(gain, 1, 0), moved_up(again, 1, WHOLE))
    gain, again = _compose(gain, again, moved_up(gain, 2, 0), moved_up(again, 2, WHOLE))
    gain, again = _compose(gain, again, moved_up(gain, 4, 0), moved_up(again, 4, WHOLE))
    gain, again = _compose(gain, again, moved_up(gain, 8, 0), moved_up(again, 8, WHOLE))
    return gain + times(again, first)


@kernel
def plan_mixed(
    work: Record,
    listing: Listing,
    ring: Array,
    cleared: Array,
    stopped: Array,
    carries: Array,
    draws: Array,
    lane: int,
    nearby: int,
    moves: Array,
) -> None:
    """Fill `moves` for every tableau of at least `nearby` cards, by the mixed model.

    Lane n stands for n draws left, and `lane` is the one to save. Each pass over the tableaus does
    one *block*: as many lanes as a vector has. `cleared` has the empty tableau's values, and
    `stopped` the value with no draw left, by cards left. `carries` must have an entry for each
    tableau, which takes its last value from one block to the next. Unless `draws` is empty, it gets
    the value of drawing, by tableau and block.
    """
    tops, cards_left = listing
    for block in range(len(cleared)):
        for tableau in range(len(tops)):
            if cards_left[tableau] == IMPOSSIBLE:
                continue
            best, later = _gather(work, ring, tops, tableau), load(work.plays, _SPARE)
            first = as_int(carries[tableau] if block else stopped[cards_left[tableau]])
            if first or lanes_below(load(work.least, ()), best):  # else every lane is lost
                # Value a player who always plays, and then one who draws on if that is better.
                later = _one_more_draw(work, later, first)
                if not work.must_play:
                    later = _one_more_draw(work, moved_up(later, 1, first), first)
            if block + 1 < len(cleared):
                store(work.plays, _SPARE, later)
                carries[tableau] = work.plays[_SPARE, LANES - 1]
            draw = moved_up(later, 1, first) if tableau else load(cleared[block].lanes, ())
            if len(draws):
                store(draws[tableau][block].lanes, (), draw)
            if cards_left[tableau] >= nearby:
                _record(work, ring, tableau, draw, lane, moves)
            _send(work, ring, tops, tableau, draw)


@kernel
def plan_exact(
    work: Record,
    listing: Listing,
    rings: Array,
    cleared: Array,
    stopped: Array,
    held: Array,
    leads_to: Array,
    plays: Array,
    draws: Array,
    nearby: int,
    moves: Array,
) -> None:
    """Fill `moves` for every tableau of at least `nearby` cards, by the exact model.

    Each lane stands for a pool, and the last pool is saved. By pool and rank, `held` counts the
    cards that can be drawn, and `leads_to` gives the pool then left, which must be an earlier one.
    `cleared` and `stopped` are as in `plan_mixed`. `plays` and `draws` are working memory.
    """
    tops, cards_left = listing
    for tableau in range(len(tops)):
        for block in range(len(cleared) if cards_left[tableau] != IMPOSSIBLE else 0):
            _gather(work, rings[block], tops, tableau)
            for kind in range(work.kind_count):
                store(plays, (kind, block * LANES), load(work.plays, work.kinds[kind]))
            for pool in range(block * LANES, min((block + 1) * LANES, len(held))):
                value = cards = np.float32(0)
                for kind in range(work.kind_count):
                    play, wait = plays[kind, leads_to[pool, kind]], draws[leads_to[pool, kind]]
                    best = play if work.must_play and play else max(play, wait)
                    value += held[pool, kind] * best
                    cards += held[pool, kind]
                draws[pool] = value / cards if cards else stopped[cards_left[tableau]]
            draw = load(draws, block * LANES) if tableau else load(cleared[block].lanes, ())
            if cards_left[tableau] >= nearby:
                _record(work, rings[block], tableau, draw, len(held) - 1, moves)
            _send(work, rings[block], tops, tableau, draw)


def count_pools(view: Position) -> int:
    """Count the subsets of the view's pool, treating the cards of one rank as alike."""
    return math.prod(count + 1 for count in Counter(map(rank_of, view.pool)).values())


class Plan:
    """The saved values of the moves in a view, and wherever a short run of plays leads from it."""

    _negligible: float  # a value of no more than this comes only from `least`, and counts as 0
    _extrapolates = False  # whether the lane that is wanted is one past the last that was saved

    def __init__(self, view: Position, goal: Goal, number: str, unit: int, least: float) -> None:
        """Set up for values of the NumPy type `number`, where `unit` is a win or 1 of score.

        Every legal play is worth at least `least`, so that 0 can mean that there is no play.
        """
        self._view, self._goal, self.unit = view, goal, unit
        self._number, self._vector = number, np.dtype([("lanes", number, LANES)])
        self.odometer = odometer = Odometer(view)
        work, by_rank = odometer.new_workspace(_fields(number)), np.bincount(as_ranks(view.pool))
        kinds = np.flatnonzero(by_rank)
        work["kind_count"], work["kinds"][: len(kinds)], work["least"] = len(kinds), kinds, least
        work["hosts"] = fits_of(view.variant).host_neighbours
        work["must_play"] = view.variant.must_play
        self._work, self._counts = work, by_rank[kinds]
        self._moves = np.empty((odometer.tableaus, work["chains"] + 1, 2), number)

    def _endings(self, draws_left: Integers) -> tuple[Array, Array]:
        """Return the values of a cleared tableau, by lane, and of a stopped game, by cards left.

        A score is held as the whole layout's size minus that score, so that the values do not
        depend on the view from which the plan was made.
        """
        full, for_score = self._view.variant.tableau_size, self._goal == "score"
        cleared = np.zeros(math.ceil(len(draws_left) / LANES), self._vector)
        saved = full + draws_left if for_score else 1
        cleared.view(self._number)[: len(draws_left)] = self.unit * saved
        removed = full - np.arange(self._view.cards_left + 1)
        return cleared, (self.unit * removed * for_score).astype(self._number)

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
        saved, size = self._moves[self.odometer.number_of(view)].tolist(), view.variant.layout.size
        slots = self.odometer.digits_of(view) | {"stock": -1}
        values: Values = {}
        for move in view.legal_moves():
            last, before = saved[slots[move.source]]
            value = max(2 * last - before, 0) if self._extrapolates else last
            value = value / self.unit if last > self._negligible else 0.0
            values[move.source] = size - value if self._goal == "score" else min(value, 1.0)
        return values


class ExactPlan(Plan):
    """A plan with a lane for each pool. A pool's number has its count of each rank as digits."""

    _negligible = 1e-20

    def __init__(self, view: Position, goal: Goal) -> None:
        super().__init__(view, goal, "f4", unit=1, least=1e-30)
        pools, radices = np.arange(count_pools(view))[:, None], self._counts + 1
        strides = np.cumprod([1, *radices])[:-1]
        held = pools // strides % radices
        draws_left = np.maximum(held.sum(axis=1) - (len(view.pool) - len(view.stock)), 0)
        leads_to = (pools - strides * (held > 0)).astype(np.uint32)
        drawable = (held * (draws_left > 0)[:, None]).astype(np.float32)

        cleared, stopped = self._endings(draws_left)
        rings = aligned((len(cleared), self.odometer.ring_size), self._vector)
        plays = np.zeros((len(radices), len(cleared) * LANES), np.float32)
        draws = np.zeros(plays.shape[1], np.float32)
        game, kept = (self._work, self.odometer.listing), (view.cards_left - _RUN, self._moves)
        plan_exact(*game, rings, cleared, stopped, drawable, leads_to, plays, draws, *kept)


class MixedPlan(Plan):
    """A plan with a lane for each number of draws left. It can also save every draw's value."""

    _negligible = 1

    def __init__(self, view: Position, goal: Goal, saves_draws: bool = False) -> None:
        draws = len(view.stock)
        most = view.variant.tableau_size + draws if goal == "score" else 1
        super().__init__(view, goal, "u2", unit=WHOLE // most, least=1)
        chances = self._counts * WHOLE // max(len(view.pool), 1)
        self._work["chances"][: len(chances)] = chances[:, None]
        # Rather than start a block for one last lane, extrapolate linearly from the two before it.
        self._extrapolates = draws > 0 and draws % LANES == 0
        lane = draws - self._extrapolates

        cleared, stopped = self._endings(np.arange(lane + 1))
        ring = aligned((self.odometer.ring_size,), self._vector)
        carries = np.empty(len(self._moves), np.uint16)
        # One spare entry lets a reader load a vector of 64 bytes at any tableau.
        self.draws = aligned(((len(carries) + 1) * saves_draws, len(cleared)), self._vector)
        game, kept = (self._work, self.odometer.listing), (view.cards_left - _RUN, self._moves)
        plan_mixed(*game, ring, cleared, stopped, carries, self.draws, lane, *kept)
