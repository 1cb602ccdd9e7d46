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
from golfsolve.search.memo import hash_key

_FULL = -1  # from `_expand`: the next layer needs more room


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


class _Layer(NamedTuple):
    """The states with one number of cards played."""

    states: Integers
    parents: NDArray[np.int32]  # each state's index in the layer before

    def among(self, chosen: slice | Integers) -> "_Layer":
        return _Layer(self.states[chosen], self.parents[chosen])


@kernel
def _expand(deal: _Deal, states: Integers, onward: _Layer, slots: NDArray[np.int32]) -> int:
    """Write the states one play after `states` to `onward`, and return their count, or _FULL.

    This assumes that `slots`, a hash table of indices into `onward`, holds only -1, and that its
    length is a power of two above that of `onward`.
    """
    digits, ranks, accepts, next_host, must_play, levels, draws_to_play = deal
    ignored_bits = 0 if must_play else DRAWN_BITS
    count = 0
    for parent in range(len(states)):
        tableau, waste, drawn = unpack(states[parent])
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
            key = child >> ignored_bits
            slot = (hash_key(key) * len(slots)) >> 31
            while slots[slot] >= 0 and onward.states[slots[slot]] >> ignored_bits != key:
                slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] < 0:
                if count == len(onward.states):
                    return _FULL
                slots[slot] = count
                count += 1
            elif onward.states[slots[slot]] <= child:
                continue
            onward.states[slots[slot]], onward.parents[slots[slot]] = child, parent
    return count


@kernel
def _measure(deal: _Deal, objectives: Integers, states: Integers, found: Integers) -> None:
    """Count the objectives that each state meets, and the fewest plays that would meet one more.

    The counts go in `found[0]` and `found[1]`. This assumes that a row of `objectives` gives the
    highest level that each chain may have when that objective is met.
    """
    for index in range(len(states)):
        tableau, _, _ = unpack(states[index])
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

    layers: list[_Layer] = []
    layer = _Layer(np.array([start]), np.zeros(1, np.int32))
    best, best_met, best_length, proven = [start], 0, 0, True
    while len(layer.states):
        found = np.empty((2, len(layer.states)), np.int64)
        _measure(deal, limits, layer.states, found)
        met, lengths = np.minimum(found[0], wanted), len(layers) + layer.states % (1 << DRAWN_BITS)
        leader = int(np.argmin(lengths - 2 * NEVER * met))  # the shortest of those that meet most
        if (met[leader], -lengths[leader]) >= (best_met, -best_length):
            best_met, best_length = int(met[leader]), int(lengths[leader])
            best = _line_to([*layers, layer], leader)

        lower_bounds = lengths + found[1]
        may_improve = (lower_bounds <= best_length) | (best_met < wanted)
        kept = np.flatnonzero((met < wanted) & may_improve)
        if width and len(kept) > width:
            kept, proven = kept[np.argsort(lower_bounds[kept], kind="stable")[:width]], False
        layers.append(layer.among(kept))
        layer = _next_layer(deal, layers[-1].states)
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


def _next_layer(deal: _Deal, states: Integers) -> _Layer:
    """Return the states one play later, making more room for them if they need it."""
    room = 1 << (2 * len(states) + 64).bit_length()
    while True:
        onward = _Layer(np.empty(room, np.int64), np.empty(room, np.int32))
        count = _expand(deal, states, onward, np.full(2 * room, -1, np.int32))
        if count != _FULL:
            return onward.among(slice(count))
        room *= 2


def _line_to(layers: list[_Layer], index: int) -> list[int]:
    """Return the states of the line that leads to one in the last layer."""
    states = []
    for layer in reversed(layers):
        states.append(int(layer.states[index]))
        index = int(layer.parents[index])
    return states[::-1]
