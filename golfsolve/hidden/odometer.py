"""Numbers the tableaus that a view can be reduced to, and steps through them in kernels.

A tableau's number has the heights of the layout's chains as its digits, so the empty tableau is 0
and a play lowers the number by its chain's *stride*. Counting upward, as an odometer does, thus
meets each tableau after all those that it leads to. Each chain has a ring buffer, which delays a
tableau's value by the chain's stride. A *walk* is the workspace that holds the odometer.
"""

import math

import numpy as np

from golfsolve.game.position import Position, Source
from golfsolve.game.ranks import NO_CARD, new_record, ranks_of
from golfsolve.game.tableaus import chain_tables
from golfsolve.jit import Bytes, Record, as_int, helper, kernel

MOST_CHAINS, _LEVELS = 24, 256  # more than any position with few enough tableaus has
IMPOSSIBLE = 255  # the cards left, for a number in which a removed card is still covered

WALK = [
    ("has_covers", "i8"),
    ("cards_left", "i8"),
    # By chain
    ("chains", "i8"),
    ("chain_offsets", "u1", MOST_CHAINS),
    ("chain_ends", "u1", MOST_CHAINS),
    ("levels", "u1", MOST_CHAINS),
    ("tops", "u1", MOST_CHAINS),  # the rank that can be played, or NO_CARD
    ("ring_starts", "u4", MOST_CHAINS + 2),
    ("reading", "u4", MOST_CHAINS),
    ("writing", "u4", MOST_CHAINS),
    # By level
    ("ranks", "u1", _LEVELS),
    ("places", "i8", _LEVELS),  # a bit for each place that the chain still fills
    ("covered_by", "i8", _LEVELS),
    ("gone_under", "i8", _LEVELS),  # the places that cover any card that the chain has lost
]
_PLAIN_WALK = np.dtype(WALK)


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
        self._view, heights = view, _heights(view)
        # The longest chain goes last, which keeps the rings small.
        self._order = sorted((c for c, h in enumerate(heights) if h), key=heights.__getitem__)
        self._radices = [heights[chain] + 1 for chain in self._order]
        self.strides, self.tableaus = strides_of(self._radices), math.prod(self._radices)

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

    def new_walk(self, fields: np.dtype[np.void] = _PLAIN_WALK) -> Record:
        """Return a walk. Any of its fields that are not those of WALK are zero."""
        layout, order, radices = self._view.variant.layout, self._order, np.array(self._radices)
        chains, count = chain_tables(layout), len(order)
        ranks = np.append(ranks_of(self._view).tableau, NO_CARD)[chains.cells[order]]
        in_use = np.arange(ranks.shape[1]) < radices[:, None]
        covered_by = chains.covered_by[order] * in_use
        from_here_up = np.bitwise_or.accumulate(covered_by[:, ::-1], axis=1)[:, ::-1]

        walk, ends = new_record(fields), np.cumsum(radices)
        walk["has_covers"], walk["chains"], walk["ranks"] = not layout.is_columns, count, NO_CARD
        walk["chain_offsets"][:count], walk["chain_ends"][:count] = ends - radices, ends - 1
        walk["ring_starts"][1 : count + 1] = np.cumsum(np.add(self.strides, 1))
        for name, by_level in (
            ("ranks", ranks),
            ("places", chains.places[order]),
            ("covered_by", covered_by),
            ("gone_under", np.hstack([from_here_up[:, 1:], 0 * covered_by[:, :1]])),
        ):
            walk[name][: ends[-1]] = by_level[in_use]
        return walk

    def listing(self) -> tuple[Bytes, Bytes]:
        """Return, by tableau, the rank that each chain offers for play, and the cards left."""
        tops = np.empty((self.tableaus, len(self.strides)), np.uint8)
        cards_left = np.full(self.tableaus, IMPOSSIBLE, np.uint8)
        list_tops(self.new_walk(), tops, cards_left)
        return tops, cards_left


@helper
def start(walk: Record) -> None:
    """Set the odometer to the empty tableau."""
    walk.cards_left = 0
    for chain in range(walk.chains):
        walk.levels[chain] = walk.chain_offsets[chain]
        walk.writing[chain] = walk.ring_starts[chain]
        walk.reading[chain] = walk.ring_starts[chain] + 1


@helper
def look(walk: Record) -> bool:
    """Fill `tops`, or return False if this is no tableau, since a removed card is still covered."""
    filled = gone_under = 0
    if walk.has_covers:
        for chain in range(walk.chains):
            filled |= walk.places[walk.levels[chain]]
            gone_under |= walk.gone_under[walk.levels[chain]]
    if filled & gone_under:
        return False
    for chain in range(walk.chains):
        level = walk.levels[chain]
        walk.tops[chain] = NO_CARD if filled & walk.covered_by[level] else walk.ranks[level]
    return True


@helper
def last_taken(walk: Record, chain: int) -> int:
    """Return the rank that was last taken from a chain, or NO_CARD if the chain is whole."""
    return as_int(walk.ranks[(walk.levels[chain] + 1) & (_LEVELS - 1)])


@helper
def advance(walk: Record) -> bool:
    """Step the odometer and the rings' cursors on by one, or return False at the full tableau."""
    chain = 0
    while walk.levels[chain] == walk.chain_ends[chain]:
        chain += 1
        if chain == walk.chains:
            return False
    walk.levels[chain] += 1
    walk.cards_left += 1
    for lower in range(chain):
        walk.cards_left -= as_int(walk.levels[lower]) - as_int(walk.chain_offsets[lower])
        walk.levels[lower] = walk.chain_offsets[lower]
    for each in range(walk.chains):
        walk.writing[each] = slot = walk.reading[each]
        is_last = slot + 1 == walk.ring_starts[each + 1]
        walk.reading[each] = walk.ring_starts[each] if is_last else slot + 1
    return True


@kernel
def list_tops(walk: Record, tops: Bytes, cards_left: Bytes) -> None:
    """Fill in the entries of `tops` and `cards_left` for each number that is a real tableau."""
    start(walk)
    for tableau in range(len(tops)):
        if look(walk):
            cards_left[tableau] = walk.cards_left
            for chain in range(walk.chains):
                tops[tableau, chain] = walk.tops[chain]
        advance(walk)
