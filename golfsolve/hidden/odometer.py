"""Numbers the tableaus that a view can be reduced to, and lists the plays in each.

A tableau's number has the heights of the layout's chains as its digits, so the empty tableau is 0
and a play lowers the number by its chain's *stride*. Counting upward, as an odometer does, thus
meets each tableau after all those that it leads to. A value that one tableau sends to another
waits in its chain's *ring*, a circular buffer that is longer than the stride.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from golfsolve.game.position import Position, Source
from golfsolve.game.ranks import NO_CARD, ranks_of
from golfsolve.game.tableaus import Chains, chain_tables
from golfsolve.jit import Bytes, Integers, Record, as_int, helper, kernel, new_record

MOST_CHAINS = 24  # more than any position with few enough tableaus has
IMPOSSIBLE = 255  # the cards left, for a number in which a removed card is still covered

_RINGS = [(name, "i8", MOST_CHAINS) for name in ("strides", "ring_starts", "ring_masks")]


class Listing(NamedTuple):
    """What each tableau has, by its number."""

    tops: Bytes  # by tableau and chain, the rank that can be played, or NO_CARD
    cards_left: Bytes


def strides_of(radices: list[int]) -> list[int]:
    """Return the place value of each digit of a mixed-radix number, lowest digit first."""
    return [math.prod(radices[:digit]) for digit in range(len(radices))]


def count_tableaus(view: Position) -> int:
    """Count the odometer's numbers. In a layout of places, some of them are not real tableaus."""
    return math.prod(height + 1 for height in _heights(view))


def _heights(view: Position) -> list[int]:
    """Count the cards that are left in each chain of the layout."""
    layout = view.variant.layout
    if layout.is_columns:
        return [len(column) for column in view.columns]
    return [sum(bool(view.columns[place]) for place in chain) for chain in layout.chains]


class Odometer:
    """The numbering of one view's tableaus. Chains that are already empty get no digit."""

    def __init__(self, view: Position) -> None:
        heights = _heights(view)
        # The longest chain goes last, which keeps the rings small.
        self._order = sorted((c for c, h in enumerate(heights) if h), key=heights.__getitem__)
        radices = [heights[chain] + 1 for chain in self._order]
        self.strides, self.tableaus = strides_of(radices), math.prod(radices)
        self._ring_sizes = np.array([1 << stride.bit_length() for stride in self.strides])
        self.ring_size = int(self._ring_sizes.sum())  # of all the rings together

        chains = Chains(*(table[self._order] for table in chain_tables(view.variant.layout)))
        ranks = ranks_of(view).tableau.ravel()[chains.cells]
        tops = np.full((self.tableaus, len(radices)), NO_CARD, np.uint8)
        self.listing = Listing(tops, np.full(self.tableaus, IMPOSSIBLE, np.uint8))
        self.listing.cards_left[-1] = view.cards_left
        chains.lengths[:] = np.array(radices) - 1
        _list(chains, ranks, np.array(self.strides), chains.lengths.copy(), self.listing)

    def number_of(self, view: Position) -> int:
        """Return the number of a later view's tableau."""
        heights = _heights(view)
        return sum(heights[c] * stride for c, stride in zip(self._order, self.strides, strict=True))

    def digits_of(self, view: Position) -> dict[Source, int]:
        """Return, for each pile that ends a chain in a later view, the index of that digit."""
        layout, heights = view.variant.layout, _heights(view)
        return {
            layout.chains[chain][heights[chain] - 1] // layout.height + 1: digit
            for digit, chain in enumerate(self._order)
            if heights[chain]
        }

    def new_workspace(self, fields: list[Any]) -> Record:
        """Return a record with these fields, all zero, and with those that `ring_slot` reads."""
        work, sizes = new_record([*fields, ("chains", "i8"), *_RINGS]), self._ring_sizes
        work["chains"] = chains = len(sizes)
        work["strides"][:chains], work["ring_masks"][:chains] = self.strides, sizes - 1
        work["ring_starts"][:chains] = sizes.cumsum() - sizes
        return work


@helper
def ring_slot(work: Record, chain: int, tableau: int) -> int:
    """Return where a chain's ring holds the value of the play that leads to a tableau."""
    return as_int(work.ring_starts[chain] + (tableau & work.ring_masks[chain]))


@kernel
def _list(
    chains: Chains, ranks: Bytes, strides: Integers, heights: Integers, listing: Listing
) -> None:
    """Follow every play from the full tableau down. `heights`, the digits, start as that one's."""
    tops, cards_left = listing
    for tableau in range(len(tops) - 1, 0, -1):
        if cards_left[tableau] != IMPOSSIBLE:
            filled = 0
            for chain in range(len(heights)):
                filled |= chains.places[chain, heights[chain]]
            for chain in range(len(heights)):
                if heights[chain] and not filled & chains.covered_by[chain, heights[chain]]:
                    tops[tableau, chain] = ranks[chain, heights[chain]]
                    cards_left[tableau - strides[chain]] = cards_left[tableau] - 1
        chain = 0
        while not heights[chain]:
            heights[chain] = chains.lengths[chain]
            chain += 1
        heights[chain] -= 1
