"""Finds the line with the fewest moves, draws included, that removes certain cards.

An *objective* is a set of cards that must all be gone. The objective of removing a card holds that
card and those that cover it; that of exposing a card, only those that cover it. The search finds
the shortest line that meets a wanted number of objectives, or else as many as any line can.

It is a breadth-first search with one layer for each number of cards played. A step draws until a
card fits, and plays it. States are those of `encoding`, with the layout's own chains.

Two pruning rules keep the layers small:

- A player who is free to draw can catch up with one who has drawn more, at the same length. So of
  the states with one tableau and one waste rank, only the one with the fewest draws is kept.
- Once a line meets all the wanted objectives, a state is dropped if its moves so far, plus the
  cards that it must still play to meet one more objective, exceed that line's length.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.layout import Layout
from golfsolve.game.position import Position
from golfsolve.game.ranks import (
    FACE_DOWN,
    accepted_ranks,
    as_ranks,
    next_hosts,
    ranks_of,
)
from golfsolve.game.tableaus import Chains, chain_tables
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, Integers, as_int, helper, kernel
from golfsolve.search.encoding import DRAWN_BITS, NEVER, TABLEAU_SHIFT, pack, unpack
from golfsolve.search.memo import hash_key

_FULL = -1  # from `_expand`: the next layer needs more room


class Shortest(NamedTuple):
    piles: list[int]  # the piles that the line plays from, counted from 1
    met: int  # how many objectives it meets, up to the number wanted
    proven: bool  # false if the budget made the search drop states


class _Deal(NamedTuple):
    """A position's cards, as the kernels look them up."""

    strides: Integers  # by chain: what one card of it adds to a tableau's number
    ranks: Bytes  # by chain and height, of the top card
    accepts: Integers  # by the waste's rank, a bit for each rank that plays on it
    next_host: Bytes  # by rank and cards drawn: the cards drawn on reaching the rank's next host


class _Layer(NamedTuple):
    """The states with one number of cards played."""

    states: Integers
    parents: NDArray[np.int32]  # each state's index in the layer before
    cells: Bytes  # the card that was played to reach each state

    def among(self, chosen: slice | Integers) -> "_Layer":
        return _Layer(self.states[chosen], self.parents[chosen], self.cells[chosen])


@helper
def _read_heights(chains: Chains, tableau: int, heights: Integers) -> int:
    """Fill in each chain's height, and return a bit for each place that has a card."""
    number, filled = tableau, as_int(0)
    for chain in range(len(heights)):
        radix = chains.lengths[chain] + 1
        heights[chain] = number % radix
        number //= radix
        filled |= chains.places[chain, heights[chain]]
    return filled


@kernel
def _expand(
    chains: Chains,
    deal: _Deal,
    must_play: int,
    states: Integers,
    onward: _Layer,
    slots: NDArray[np.int32],
    scratch: Integers,
) -> int:
    """Write the states one play after `states` to `onward`, and return their count, or _FULL.

    This assumes that `slots`, a hash table of indices into `onward`, holds only -1, and that its
    length is a power of two above that of `onward`. `scratch` has two rows, and a column per chain.
    """
    heights, draws_to_play = scratch[0], scratch[1]
    ignored_bits = 0 if must_play else DRAWN_BITS
    count = 0
    for parent in range(len(states)):
        tableau, waste, drawn = unpack(states[parent])
        filled = _read_heights(chains, tableau, heights)
        fitting, fewest = deal.accepts[waste], NEVER
        for chain in range(len(heights)):
            height, draws = heights[chain], NEVER
            if height and not chains.covered_by[chain, height] & filled:
                rank = as_int(deal.ranks[chain, height])
                draws = drawn if (fitting >> rank) & 1 else as_int(deal.next_host[rank, drawn])
                if rank == FACE_DOWN:  # it may fit, in which case must-play forbids a draw
                    fewest = drawn
            draws_to_play[chain], fewest = draws, min(fewest, draws)

        for chain in range(len(heights)):
            height, draws = heights[chain], draws_to_play[chain]
            if draws == NEVER or (must_play and draws > fewest):
                continue
            child = pack(tableau - deal.strides[chain], as_int(deal.ranks[chain, height]), draws)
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
            index = slots[slot]
            onward.states[index], onward.parents[index] = child, parent
            onward.cells[index] = chains.cells[chain, height]
    return count


@kernel
def _measure(
    chains: Chains, objectives: Integers, states: Integers, found: Integers, heights: Integers
) -> None:
    """Count the objectives that each state meets, and the fewest plays that would meet one more.

    The counts go in `found[0]` and `found[1]`. This assumes that a row of `objectives` gives the
    greatest height that each chain may have when that objective is met.
    """
    for index in range(len(states)):
        _read_heights(chains, states[index] >> TABLEAU_SHIFT, heights)
        met, nearest = 0, NEVER
        for objective in range(len(objectives)):
            plays = 0
            for chain in range(len(heights)):
                plays += max(heights[chain] - objectives[objective, chain], 0)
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
    chains = chain_tables(layout)
    deal, start = _set_deal(position, chains)
    limits = _greatest_heights(layout, objectives)
    scratch = np.empty((2, len(layout.chains)), np.int64)
    width = budget and max(budget // (layout.size * len(layout.chains)), 1)

    layers: list[_Layer] = []
    layer = _Layer(np.array([start]), np.zeros(1, np.int32), np.zeros(1, np.uint8))
    best, best_met, best_length, proven = [], 0, 0, True
    while len(layer.states):
        found = np.empty((2, len(layer.states)), np.int64)
        _measure(chains, limits, layer.states, found, scratch[0])
        met, lengths = np.minimum(found[0], wanted), len(layers) + layer.states % (1 << DRAWN_BITS)
        leader = int(np.argmin(lengths - 2 * NEVER * met))  # the shortest of those that meet most
        if (met[leader], -lengths[leader]) >= (best_met, -best_length):
            best_met, best_length = int(met[leader]), int(lengths[leader])
            best = _piles_played([*layers, layer], leader, layout)

        lower_bounds = lengths + found[1]
        is_open = met < wanted
        kept = np.flatnonzero(
            is_open & (lower_bounds <= best_length if best_met == wanted else True)
        )
        if width and len(kept) > width:
            kept, proven = kept[np.argsort(lower_bounds[kept], kind="stable")[:width]], False
        layers.append(layer.among(kept))
        layer = _next_layer(chains, deal, position.variant.must_play, layers[-1].states, scratch)
    return Shortest(best, best_met, proven)


def load_kernels(variant: Variant) -> None:
    """Load the kernels now, compiling them if need be, so that no later search waits for them."""
    shortest_line(Position(variant, ((),) * variant.layout.piles, None, ()), [], 0)


def _set_deal(position: Position, chains: Chains) -> tuple[_Deal, int]:
    """Return a position's tables and its state."""
    layout, accepts = position.variant.layout, accepted_ranks(position.variant)
    tableau, waste, stock = ranks_of(replace(position, waste=None))  # the waste may be `??`
    waste = int(as_ranks([position.waste])[0]) if position.waste else waste
    strides = np.cumprod([1, *(chains.lengths[:-1] + 1)])

    def has_card(cell: int) -> bool:
        return cell % layout.height < len(position.columns[cell // layout.height])

    number = int(strides @ [sum(map(has_card, chain)) for chain in layout.chains])
    deal = _Deal(strides, tableau.ravel()[chains.cells], accepts, next_hosts(stock, accepts))
    return deal, pack(number, waste, 0)


def _greatest_heights(layout: Layout, objectives: Sequence[Collection[int]]) -> Integers:
    """Return, by objective and chain, how many of the chain's cards may stay."""
    staying = [
        sum(cell not in gone for cell in chain) for gone in objectives for chain in layout.chains
    ]
    return np.array(staying, np.int64).reshape(len(objectives), len(layout.chains))


def _next_layer(
    chains: Chains, deal: _Deal, must_play: bool, states: Integers, scratch: Integers
) -> _Layer:
    """Return the states one play later, making more room for them if they need it."""
    room = 1 << (2 * len(states) + 64).bit_length()
    while True:
        onward = _Layer(
            np.empty(room, np.int64), np.empty(room, np.int32), np.empty(room, np.uint8)
        )
        slots = np.full(2 * room, -1, np.int32)
        count = _expand(chains, deal, int(must_play), states, onward, slots, scratch)
        if count != _FULL:
            return onward.among(slice(count))
        room *= 2


def _piles_played(layers: list[_Layer], index: int, layout: Layout) -> list[int]:
    """Follow a state of the last layer back to the start, and return the piles played from."""
    piles = []
    for layer in layers[:0:-1]:
        piles.append(int(layer.cells[index]) // layout.height + 1)
        index = int(layer.parents[index])
    return piles[::-1]
