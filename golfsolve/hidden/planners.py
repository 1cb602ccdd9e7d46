"""Kernels that find best play of a face-up tableau, under two models of a hidden stock.

Both visit every tableau, from the empty one up (see `odometer`), and value it for many stocks at
once, one in each lane of a vector.

* The *exact* planner has a lane for every *pool*: every set of cards that may still be unseen.
* The *mixed* planner has a lane only for each number of draws left. It draws with replacement from
  the present mix of ranks. That is an estimate, but is cheap enough for a whole Golf opening.

The kernels maximise, so they hold a score as the layout's size minus that score. The mixed
planner's values are 16-bit fractions of WHOLE. Those are twice as quick as floats, but they round
down, which loses a few parts in ten thousand.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.cards import WILD
from golfsolve.game.ranks import NO_CARD, RANK_CODES
from golfsolve.hidden.odometer import LANES, advance, last_taken, look, start
from golfsolve.jit import as_int, helper, kernel
from golfsolve.jit.vectors import Vector, load, maximum, moved_up, store, times, where_below

Array = NDArray[Any]

_SPARE = RANK_CODES  # an extra row of `plays`, through which a single lane is read
WHOLE = 0xFFFF


@helper
def _gather(walk: Any, ring: Array) -> None:
    """Fill `walk.plays` with the value of this tableau's best play on each rank of waste card.

    A rank with only one host has NO_CARD for the other, and that row is never read.
    """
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
    """Pass this tableau's value on to each tableau that has one more card.

    There it is the value of playing that card, so it is worked out with that card as the waste.
    """
    least = load(walk.least, ())
    for chain in range(walk.chains):
        play = load(walk.plays, last_taken(walk, chain) & 15)
        best = maximum(play, where_below(play, least, draw) if walk.must_play else draw)
        store(ring[walk.writing[chain]].lanes, (), maximum(best, least))


@helper
def _record(walk: Any, ring: Array, draw: Vector, lane: int, moves: Array) -> None:
    """Save in `moves` the value of each chain's play, and then that of the draw.

    Each is saved for `lane` and `lane - 1`, so that `MixedPlan` can extrapolate from the two.
    """
    store(walk.plays, _SPARE, draw)
    for side in range(2):
        own = (lane - side) & (LANES - 1)
        for chain in range(walk.chains):
            moves[chain, side] = ring[walk.reading[chain]].lanes[own]
        moves[walk.chains, side] = walk.plays[_SPARE, own]


@helper
def _compose(
    gain: Vector, again: Vector, earlier_gain: Vector, earlier_again: Vector
) -> tuple[Vector, Vector]:
    """Compose two maps of the form `value -> gain + again * value`, the earlier one first."""
    return gain + times(again, earlier_gain), times(again, earlier_again)


@helper
def _one_more_draw(walk: Any, wait: Vector, first: int) -> Vector:
    """Return in each lane the value of drawing, with one more draw left than that lane stands for.

    The player plays on the drawn card if that is worth more than `wait`. `gain` is the sum of those
    plays' values times their chances, and `again` is the chance of drawing again instead. So
    `value[n] = gain[n] + again[n] * value[n - 1]`, where `first` is the value before lane 0. A
    parallel prefix scan solves that recurrence for all 16 lanes in four steps.
    """
    gain = again = wait - wait
    for kind in range(walk.kind_count):
        play = load(walk.plays, walk.kinds[kind])
        chance = where_below(wait, play, load(walk.chances, kind))
        gain, again = gain + times(chance, play), again + chance
    again = WHOLE - again
    gain, again = _compose(gain, again, moved_up(gain, 1, 0), moved_up(again, 1, WHOLE))
    gain, again = _compose(gain, again, moved_up(gain, 2, 0), moved_up(again, 2, WHOLE))
    gain, again = _compose(gain, again, moved_up(gain, 4, 0), moved_up(again, 4, WHOLE))
    gain, again = _compose(gain, again, moved_up(gain, 8, 0), moved_up(again, 8, WHOLE))
    return gain + times(again, first)


@kernel
def plan_mixed(
    walks: Array,
    ring: Array,
    cleared: Array,
    stopped: Array,
    carries: Array,
    lane: int,
    nearby: int,
    moves: Array,
) -> None:
    """Fill `moves` for every tableau of at least `nearby` cards, by the mixed model.

    Lane n stands for n draws left, and `lane` is the one to save. Each pass over the tableaus does
    one *block*: as many lanes as a vector has. `cleared` has the empty tableau's values, and
    `stopped` the value with no draw left, by cards left. `carries` must have an entry for each
    tableau, which takes its last value from one block to the next.
    """
    walk = walks[0]
    for block in range(len(cleared)):
        start(walk)
        for tableau in range(len(carries)):
            if look(walk):
                _gather(walk, ring)
                first = as_int(carries[tableau] if block else stopped[walk.cards_left])
                # Value a player who always plays, and then one who draws on where that is better.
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
def plan_exact(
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
    """Fill `moves` for every tableau of at least `nearby` cards, by the exact model.

    Each lane stands for a pool, and the last pool is saved. By pool and rank, `held` counts the
    cards that can be drawn, and `leads_to` gives the pool then left, which must be an earlier one.
    `cleared` and `stopped` are as in `plan_mixed`. `plays` and `draws` are working memory.
    """
    walk = walks[0]
    start(walk)
    for tableau in range(len(moves)):
        for block in range(len(cleared) if look(walk) else 0):
            _gather(walk, rings[block])
            for kind in range(walk.kind_count):
                store(plays, (kind, block * LANES), load(walk.plays, walk.kinds[kind]))
            for pool in range(block * LANES, min((block + 1) * LANES, len(held))):
                value = cards = np.float32(0)
                for kind in range(walk.kind_count):
                    play, wait = plays[kind, leads_to[pool, kind]], draws[leads_to[pool, kind]]
                    best = play if walk.must_play and play else max(play, wait)
                    value += held[pool, kind] * best
                    cards += held[pool, kind]
                draws[pool] = value / cards if cards else stopped[walk.cards_left]
            draw = load(draws, block * LANES) if tableau else load(cleared[block].lanes, ())
            if walk.cards_left >= nearby:
                _record(walk, rings[block], draw, len(held) - 1, moves[tableau])
            _send(walk, rings[block], draw)
        advance(walk)
