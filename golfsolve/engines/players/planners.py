"""Best play of a face-up tableau, under two models of a stock that the player cannot see.

The *exact* planner keeps a value for every set of cards that may be left unseen. The *mixed* one
keeps a value only for each number of draws left, and takes each draw to have the present mix of
ranks, as if cards were put back. That is small enough for a whole opening, and is a good estimate.

In the kernels more is better: a score is held as the strokes saved. The mixed planner's values are
16-bit fractions, which are twice as quick as floats, and are low by a few in ten thousand.
"""

import math
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.engines.players.odometer import (
    LANES,
    advance,
    chain_heights,
    count_tableaus,
    last_taken,
    look,
    new_walk,
    start,
)
from golfsolve.engines.ranks import NO_CARD, RANK_CODES, aligned, as_ranks
from golfsolve.engines.vectors import Vector, load, maximum, moved_up, store, times, where_below
from golfsolve.game.cards import WILD, rank_of
from golfsolve.game.position import Position, Source
from golfsolve.game.rules import Goal
from golfsolve.jit import as_int, helper, kernel

Array = NDArray[Any]

_SPARE = RANK_CODES  # a row of `plays`
_WHOLE = 0xFFFF
_TINY = 1e-30


@helper
def _gather(walk: Any, ring: Array) -> None:
    """Fill `plays`. NO_CARD's row takes what belongs nowhere."""
    store(walk.plays, (), 0)
    on_joker = load(walk.plays, 0)
    for chain in range(walk.chains):
        rank = walk.tops[chain]
        if rank != NO_CARD:
            value = load(ring[walk.reading[chain]].lanes, ())
            on_joker = maximum(on_joker, value)
            for waste in walk.hosts[0, rank], walk.hosts[1, rank]:
                store(walk.plays, waste, maximum(load(walk.plays, waste), value))
            for other in range(WILD if rank == WILD else 0):
                store(walk.plays, other, maximum(load(walk.plays, other), value))
    store(walk.plays, WILD, on_joker)


@helper
def _send(walk: Any, ring: Array, draw: Vector) -> None:
    least = load(walk.least, ())
    for chain in range(walk.chains):
        play = load(walk.plays, last_taken(walk, chain) & 15)
        best = maximum(play, where_below(play, least, draw) if walk.must_play else draw)
        store(ring[walk.writing[chain]].lanes, (), maximum(best, least))


@helper
def _record(walk: Any, ring: Array, draw: Vector, lane: int, moves: Array) -> None:
    """Keep one lane of a tableau's moves, and the lane before it: by chain, and then the draw."""
    store(walk.plays, _SPARE, draw)
    for side in range(2):
        own = (lane - side) & (LANES - 1)
        for chain in range(walk.chains):
            moves[chain, side] = ring[walk.reading[chain]].lanes[own]
        moves[walk.chains, side] = walk.plays[_SPARE, own]


@helper
def _one_more_draw(walk: Any, wait: Vector, first: int) -> Vector:
    """By draws left, what one more is worth to a player who plays whatever beats `wait`.

    That is `again` times the value of the lane before, plus `gain`. Four steps of doubling compose
    those maps from the first lane, whose value is known.
    """
    gain = again = wait - wait
    for kind in range(walk.kind_count):
        play = load(walk.plays, walk.kinds[kind])
        chance = where_below(wait, play, load(walk.chances, kind))
        gain, again = gain + times(chance, play), again + chance
    again = _WHOLE - again
    gain, again = (
        gain + times(again, moved_up(gain, 1, 0)),
        times(again, moved_up(again, 1, _WHOLE)),
    )
    gain, again = (
        gain + times(again, moved_up(gain, 2, 0)),
        times(again, moved_up(again, 2, _WHOLE)),
    )
    gain, again = (
        gain + times(again, moved_up(gain, 4, 0)),
        times(again, moved_up(again, 4, _WHOLE)),
    )
    gain, again = (
        gain + times(again, moved_up(gain, 8, 0)),
        times(again, moved_up(again, 8, _WHOLE)),
    )
    return gain + times(again, first)


@kernel
def _plan_mixed(
    walks: Array,
    ring: Array,
    cleared: Array,
    stopped: Array,
    carries: Array,
    lane: int,
    nearby: int,
    moves: Array,
) -> None:
    """Lanes are draws left, in blocks. `carries` has each tableau's value just beyond a block."""
    walk = walks[0]
    for block in range(len(cleared)):
        start(walk)
        for tableau in range(len(carries)):
            if look(walk):
                _gather(walk, ring)
                first = as_int(carries[tableau] if block else stopped[walk.cards_left])
                # First for one who always plays; then for one who passes where that says he should.
                later = _one_more_draw(walk, load(walk.plays, _SPARE), first)
                if not walk.must_play:
                    later = _one_more_draw(walk, moved_up(later, 1, first), first)
                if block + 1 < len(cleared):
                    store(walk.plays, _SPARE, later)
                    carries[tableau] = walk.plays[_SPARE, LANES - 1]
                draw = moved_up(later, 1, first) if tableau else load(cleared[block].lanes, ())
                if walk.cards_left >= nearby:
                    _record(walk, ring, draw, lane, moves[tableau])
                _send(walk, ring, draw)
            advance(walk)


@kernel
def _plan_exact(
    walks: Array,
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
    """Lanes are sets of cards, in blocks. A draw leads to an earlier set."""
    walk = walks[0]
    start(walk)
    for tableau in range(len(moves)):
        for block in range(len(cleared) if look(walk) else 0):
            _gather(walk, rings[block])
            for kind in range(walk.kind_count):
                store(plays, (kind, block * LANES), load(walk.plays, walk.kinds[kind]))
            for state in range(block * LANES, min((block + 1) * LANES, len(held))):
                value = cards = np.float32(0)
                for kind in range(walk.kind_count):
                    play, wait = plays[kind, leads_to[state, kind]], draws[leads_to[state, kind]]
                    value += held[state, kind] * (
                        play if walk.must_play and play else max(play, wait)
                    )
                    cards += held[state, kind]
                draws[state] = value / cards if cards else stopped[walk.cards_left]
            draw = load(draws, block * LANES) if tableau else load(cleared[block].lanes, ())
            if walk.cards_left >= nearby:
                _record(walk, rings[block], draw, len(held) - 1, moves[tableau])
            _send(walk, rings[block], draw)
        advance(walk)


def exact_states(view: Position) -> int:
    return math.prod(count + 1 for count in Counter(map(rank_of, view.pool)).values())


class Plan:
    """The moves' values in a view, and wherever a short run of plays leads from it."""

    _RUN = 8

    def __init__(self, view: Position, goal: Goal, is_exact: bool) -> None:
        self._view, self._goal, self._is_exact = view, goal, is_exact
        number, cards, draws = "f4" if is_exact else "u2", view.cards_left, len(view.stock)
        walks, self._order = new_walk(view, number)
        walk, by_rank = walks[0], np.bincount(as_ranks(view.pool))
        kinds = np.flatnonzero(by_rank)
        counts = by_rank[kinds]
        walk["kind_count"], walk["kinds"][: len(kinds)] = len(kinds), kinds
        walk["chances"][: len(kinds)] = counts[:, None] * _WHOLE // max(len(view.pool), 1)
        walk["least"] = _TINY if is_exact else 1

        # One draw is not worth another block: its value is taken to go on as the last two did.
        self._is_short = not is_exact and draws > 0 and draws % LANES == 0
        draws_left = states = np.arange(
            exact_states(view) if is_exact else draws + 1 - self._is_short
        )
        if is_exact:
            strides = np.cumprod([1, *(counts + 1)])[:-1]
            held = states[:, None] // strides % (counts + 1)
            draws_left = np.maximum(held.sum(axis=1) - (len(view.pool) - draws), 0)

        # Strokes are saved against the full tableau, so that plays leave all values as they are.
        full, for_score = view.variant.tableau_size, goal == "score"
        self._unit = 1 if is_exact else _WHOLE // (full + draws if for_score else 1)
        vector, blocks = np.dtype([("lanes", number, LANES)]), -(-len(states) // LANES)
        cleared = np.zeros(blocks, vector)
        cleared.view(number)[: len(states)] = self._unit * (full + draws_left if for_score else 1)
        stopped = (self._unit * (full - np.arange(cards + 1)) * for_score).astype(number)
        rings = aligned((blocks if is_exact else 1, walk["ring_starts"][len(self._order)]), vector)
        self._moves = np.empty((count_tableaus(view), len(self._order) + 1, 2), number)
        kept = cards - self._RUN, self._moves

        if is_exact:
            leads_to = (states[:, None] - strides * (held > 0)).astype(np.uint32)
            held = (held * (draws_left > 0)[:, None]).astype(np.float32)
            work = np.zeros((len(kinds) + 1, blocks * LANES), np.float32)
            _plan_exact(walks, rings, cleared, stopped, held, leads_to, work[1:], work[0], *kept)
        else:
            carries = np.empty(len(self._moves), number)
            _plan_mixed(walks, rings[0], cleared, stopped, carries, len(states) - 1, *kept)

    def covers(self, view: Position, goal: Goal, is_exact: bool) -> bool:
        """If so, it gives the very values that a new plan would."""
        own = self._view
        return (
            (view.variant, view.stock, view.unseen) == (own.variant, own.stock, own.unseen)
            and (goal, is_exact) == (self._goal, self._is_exact)
            and view.cards_left >= own.cards_left - self._RUN
            and all(a == b[: len(a)] for a, b in zip(view.columns, own.columns, strict=True))
        )

    def values(self, view: Position) -> dict[Source, float]:
        """Each legal move's chance to win, or expected score."""
        layout, heights, tableau = view.variant.layout, chain_heights(view), 0
        radices = chain_heights(self._view)
        for chain in self._order[::-1]:
            tableau = tableau * (radices[chain] + 1) + heights[chain]
        tops = (layout.chains[c][heights[c] - 1] // layout.height + 1 for c in self._order)
        found = dict(zip([*tops, "stock"], self._moves[tableau].tolist(), strict=True))
        values: dict[Source, float] = {}
        for move in view.legal_moves():
            last, before = found[move.source]
            value = (2 * last - before if self._is_short else last) / self._unit
            value = 0.0 if last <= (1e-20 if self._is_exact else 1) else max(value, 0.0)
            values[move.source] = layout.size - value if self._goal == "score" else min(value, 1.0)
        return values
