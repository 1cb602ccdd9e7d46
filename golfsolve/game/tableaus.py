"""Lists every tableau that can arise in a small layout, and the plays between them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from golfsolve.game.layout import Layout
from golfsolve.jit import Integers, bit_set

MOST_LISTED = 1 << 18  # tableaus; sweeping this many takes up to 0.3 GB


class Chains(NamedTuple):
    """A layout's chains as tables, by chain and then by height."""

    lengths: Integers
    cells: Integers  # of the top card; -1 where there is none
    places: Integers  # a bit for each place that the chain fills; none for columns
    covered_by: Integers  # a bit for each place that covers the top card


class Tableaus(NamedTuple):
    """A layout's tableaus, with the full one first, so that every play leads to a later one.

    The plays are listed in the order of the tableaus that they are played from.
    """

    cards_left: Integers
    filled: Integers  # a bit for each place
    first_play: Integers  # by tableau, with an extra entry that ends the last one's range
    cells: Integers  # by play: the card that it takes
    leads_to: Integers  # by play: the index of the tableau after it


@lru_cache(maxsize=64)
def chain_tables(layout: Layout, chains: tuple[tuple[int, ...], ...] = ()) -> Chains:
    """Return the tables of a layout's own chains, or of another way to split it into chains."""
    chains = chains or layout.chains
    lengths = np.array([len(chain) for chain in chains])
    cells, places, covered_by = np.zeros((3, len(lengths), lengths.max() + 1), np.int64)
    cells[:] = -1
    for number, chain in enumerate(chains):
        for height, cell in enumerate(chain, 1):
            cells[number, height] = cell
            if not layout.is_columns:
                places[number, height] = bit_set(chain[:height])
                covered_by[number, height] = bit_set(layout.covered_by[cell])
    return Chains(lengths, cells, places, covered_by)


@lru_cache(maxsize=4)
def list_tableaus(layout: Layout) -> Tableaus | None:
    """List a layout's tableaus, or return None if there are more than MOST_LISTED."""
    chains = chain_tables(layout)
    radices, each = chains.lengths + 1, np.arange(len(chains.lengths))
    strides = np.cumprod([1, *radices[:-1]])

    def look_at(numbers: Integers) -> tuple[Integers, Integers, Integers, Integers]:
        """Return some tableaus' heights and filled places, and each play's tableau and chain."""
        heights = numbers[:, None] // strides % radices
        filled = np.bitwise_or.reduce(chains.places[each, heights], axis=1)
        free = (chains.covered_by[each, heights] & filled[:, None]) == 0
        sources, played = np.nonzero(free & (heights > 0))
        return heights, filled, sources, played

    layers = [np.array([layout.combinations - 1])]
    while len(layers[-1]):
        *_, sources, played = look_at(layers[-1])
        layers.append(np.unique(layers[-1][sources] - strides[played]))
        if sum(map(len, layers)) > MOST_LISTED:
            return None

    ascending = np.sort(np.concatenate(layers))
    numbers = ascending[::-1]
    heights, filled, sources, played = look_at(numbers)
    return Tableaus(
        cards_left=heights.sum(axis=1),
        filled=filled,
        first_play=np.searchsorted(sources, np.arange(len(numbers) + 1)),
        cells=chains.cells[played, heights[sources, played]],
        leads_to=len(numbers) - 1 - np.searchsorted(ascending, numbers[sources] - strides[played]),
    )
