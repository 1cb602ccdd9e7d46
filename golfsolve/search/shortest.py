"""Finds the line with the fewest moves, draws included, that removes certain cards.

An *objective* is a set of cards that must all be gone. The objective of removing a card holds that
card and those that cover it; that of exposing a card, only those that cover it. The search finds
the shortest line that meets a wanted number of objectives, or else as many as any line can.

It is a breadth-first search over the states of `encoding`, with one layer for each number of cards
played. A step draws until a card fits, and plays it.

Two pruning rules keep the layers small:

- A player who is free to draw can catch up with one who has drawn more, at the same length. So of
  the states with one tableau and one waste rank, only the one with the fewest draws is kept.
- Once a line meets all the wanted objectives, a state is dropped if its moves so far, plus the
  cards that it must still play to meet one more objective, exceed that line's length.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.layout import Layout
from golfsolve.game.position import Position
from golfsolve.game.ranks import FACE_DOWN, NO_CARD, as_ranks, fits_of, next_hosts, ranks_of
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, Integers, Record, as_int, kernel, new_record
from golfsolve.search.beam import FULL, KEPT, Records, Slots, keep
from golfsolve.search.encoding import (
    DIGITS,
    DRAWN_BITS,
    NEVER,
    cells_played,
    pack,
    set_digits,
    unpack,
    unpack_tableau,
)


class Shortest(NamedTuple):
    piles: list[int]  # the piles that the line plays from, counted from 1
    met: int  # how many objectives it meets, up to the number wanted
    proven: bool  # false if the budget made the search drop states


class _Deal(NamedTuple):
    """A position's cards and rules, as the kernels look them up, and their working space."""

    digits: Record
    ranks: Bytes  # by level, of the top card
    accepts: Integers  # by the waste's rank, a bit for each rank that plays on it
    next_host: Bytes  # by rank and cards drawn: the cards drawn on reaching the rank's next host
    must_play: bool
    levels: NDArray[np.uint16]  # by chain
    draws_to_play: Integers  # by chain


@kernel
def _expand(deal: _Deal, layer: Records, onward: Records, slots: Slots) -> int:
    """Write the states one play after a layer's to `onward`, and return their count, or FULL.

    This assumes that the `slots` are all free, and that there are more than `onward` can fill.
    """
    digits, ranks, accepts, next_host, must_play, levels, draws_to_play = deal
    ignored_bits = 0 if must_play else DRAWN_BITS
    count = 0
    for parent in range(len(layer)):
        tableau, waste, drawn = unpack(layer[parent].state)
        filled, fewest = unpack_tableau(digits, tableau, levels), NEVER
        for chain in range(len(levels)):
            rank, draws = as_int(ranks[levels[chain]]), NEVER
            if not digits.covered_by[levels[chain]] & filled:
                draws = drawn if (accepts[waste] >> rank) & 1 else as_int(next_host[rank, drawn])
                if rank == FACE_DOWN:  # it may fit, in which case must-play forbids a draw
                    fewest = drawn
            draws_to_play[chain], fewest = draws, min(fewest, draws)

        for chain in range(len(levels)):
            draws = draws_to_play[chain]
            if draws == NEVER or (must_play and draws > fewest):
                continue
            child = pack(tableau - digits.stride[chain], as_int(ranks[levels[chain]]), draws)
            count = keep(onward, count, slots, child, parent, ignored_bits)
            if count == FULL:
                return FULL
    return count


@kernel
def _measure(deal: _Deal, objectives: Integers, layer: Records, found: Integers) -> None:
    """Count the objectives that each state meets, and the fewest plays that would meet one more.

    The counts go in `found[0]` and `found[1]`. This assumes that a row of `objectives` gives the
    highest level that each chain may have when that objective is met.
    """
    for index in range(len(layer)):
        tableau, _, _ = unpack(layer[index].state)
        unpack_tableau(deal.digits, tableau, deal.levels)
        met, nearest = 0, NEVER
        for objective in range(len(objectives)):
            plays = 0
            for chain in range(len(deal.levels)):
                plays += max(deal.levels[chain] - objectives[objective, chain], 0)
            if plays:
                nearest = min(nearest, plays)
            else:
                met += 1
        found[0, index], found[1, index] = met, nearest


def shortest_line(
    position: Position,
    objectives: Sequence[Collection[int]],
    wanted: int,
    budget: int | None = None,
) -> Shortest:
    """Find the shortest line that meets `wanted` objectives, or else as many as it can.

    An objective lists cells, and must hold every cell that covers one of them. No `??` is played
    or played on. Of two lines of one length, the one with fewer draws wins. A `budget` of states
    caps each layer, which then keeps those that are nearest to an objective.
    """
    layout, wanted = position.variant.layout, min(wanted, len(objectives))
    deal, start = _set_deal(position)
    staying = [[len(set(chain) - set(gone)) for chain in layout.chains] for gone in objectives]
    limits = np.array(staying, np.int64).reshape(-1, len(layout.chains))
    limits += deal.digits["first_level"][: len(layout.chains)]
    width = budget and max(budget // (layout.size * len(layout.chains)), 1)

    layers: list[Records] = []
    layer = np.array([(start, 0)], KEPT)
    best, best_met, best_length, proven = [start], 0, 0, True
    while len(layer):
        found = np.empty((2, len(layer)), np.int64)
        _measure(deal, limits, layer, found)
        met = np.minimum(found[0], wanted)
        lengths = len(layers) + layer["state"] % (1 << DRAWN_BITS)
        leader = int(np.argmin(lengths - 2 * NEVER * met))  # the shortest of those that meet most
        if (met[leader], -lengths[leader]) >= (best_met, -best_length):
            best_met, best_length = int(met[leader]), int(lengths[leader])
            best = _line_to([*layers, layer], leader)

        lower_bounds = lengths + found[1]
        may_improve = (lower_bounds <= best_length) | (best_met < wanted)
        kept = np.flatnonzero((met < wanted) & may_improve)
        if width and len(kept) > width:
            kept, proven = kept[np.argsort(lower_bounds[kept], kind="stable")[:width]], False
        layers.append(layer.take(kept))
        layer = _next_layer(deal, layers[-1])
    piles = cells_played(deal.digits, np.array(best)) // layout.height + 1
    return Shortest(list(piles.tolist()), best_met, proven)


def load_kernels(variant: Variant) -> None:
    """Load the kernels now, compiling them if need be, so that no later search waits for them."""
    shortest_line(Position(variant, ((),) * variant.layout.piles, None, ()), [], 0)


@lru_cache(maxsize=64)
def _digits(layout: Layout) -> Record:
    digits = new_record(DIGITS)
    set_digits(digits, layout, long_chains=True)  # `_measure` takes a step for each chain
    return digits


def _set_deal(position: Position) -> tuple[_Deal, int]:
    """Return a position's tables and its state."""
    game, chains = position.variant, position.variant.layout.chains
    digits, accepts = _digits(game.layout), fits_of(game).accepts
    tableau, waste, stock = ranks_of(replace(position, waste=None))  # the waste may be `??`
    waste = int(as_ranks([position.waste])[0]) if position.waste else waste
    cards = np.append(tableau, np.uint8(NO_CARD))  # an empty chain's cell is -1
    heights = [np.count_nonzero(cards[list(chain)] != NO_CARD) for chain in chains]
    tables = digits, cards[digits["cell"]], accepts, next_hosts(stock, accepts)
    scratch = np.empty(len(chains), np.uint16), np.empty(len(chains), np.int64)
    deal = _Deal(*tables, game.must_play, *scratch)
    return deal, pack(int(digits["stride"][: len(chains)] @ heights), waste, 0)


def _next_layer(deal: _Deal, layer: Records) -> Records:
    """Return the states one play later, making more room for them if they need it."""
    room = 1 << (2 * len(layer) + 64).bit_length()
    while True:
        onward = np.empty(room, KEPT)
        count = _expand(deal, layer, onward, np.full(2 * room, -1, np.int32))
        if count != FULL:
            return onward[:count]
        room *= 2


def _line_to(layers: list[Records], index: int) -> list[int]:
    """Return the states of the line that leads to one in the last layer."""
    states = []
    for layer in reversed(layers):
        state, index = layer.item(index)
        states.append(state)
    return states[::-1]
