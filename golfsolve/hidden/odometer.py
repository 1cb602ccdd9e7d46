"""Steps the planners through the tableaus of a view, in odometer order from the empty one up.

A play leads from a tableau to an earlier one, a fixed number of steps back for each chain. So each
chain has a ring buffer that delays a tableau's value by that many steps. A *walk* is the workspace
that holds the odometer, the rings' cursors and the planners' tables.
"""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.position import Position
from golfsolve.game.ranks import NO_CARD, RANK_CODES, aligned, host_neighbours, ranks_of
from golfsolve.game.tableaus import chain_tables
from golfsolve.jit import as_int, helper

LANES = 16
_CHAINS, _LEVELS = 32, 256  # more than any position with few enough tableaus has


@cache
def _walk_type(number: str) -> np.dtype[np.void]:
    fields = [
        ("plays", number, (RANK_CODES + 1, LANES)),  # by waste rank, the best play's value, or 0
        ("chances", number, (RANK_CODES, LANES)),  # the chance of drawing each of `kinds`
        ("least", number, LANES),  # the least that a legal play is worth
        ("kinds", "u1", RANK_CODES),  # the ranks that a draw can give
        ("kind_count", "i8"),
        ("must_play", "i8"),
        ("has_covers", "i8"),
        ("hosts", "u1", (2, RANK_CODES)),  # the two ranks that accept each rank, Jokers aside
        # By chain
        ("chains", "i8"),
        ("chain_offsets", "u1", _CHAINS),
        ("chain_ends", "u1", _CHAINS),
        ("levels", "u1", _CHAINS),
        ("tops", "u1", _CHAINS),  # the rank that can be played, or NO_CARD
        ("ring_starts", "u4", _CHAINS + 1),
        ("reading", "u4", _CHAINS),
        ("writing", "u4", _CHAINS),
        # By level
        ("ranks", "u1", _LEVELS),
        ("places", "i8", _LEVELS),  # a bit for each place that the chain still fills
        ("covered_by", "i8", _LEVELS),
        ("gone_under", "i8", _LEVELS),  # the places that cover any card that the chain has lost
        ("cards_left", "i8"),
    ]
    return np.dtype(fields)


def chain_heights(view: Position) -> list[int]:
    """Count the cards that are left in each chain of the layout."""
    layout = view.variant.layout
    if layout.is_columns:
        return [len(column) for column in view.columns]
    return [sum(bool(view.columns[place]) for place in chain) for chain in layout.chains]


def count_tableaus(view: Position) -> int:
    """Count the odometer's numbers. In a layout of places, some of them are not real tableaus."""
    return math.prod(height + 1 for height in chain_heights(view))


def new_walk(view: Position, number: str) -> tuple[NDArray[np.void], list[int]]:
    """Return an array of one walk, and the layout's chains in the order of the odometer's digits.

    `number` is the NumPy type of the values. Chains that are already empty are left out.
    """
    layout = view.variant.layout
    tables, cells = chain_tables(layout), ranks_of(view).tableau.ravel()
    ranks = np.append(cells, NO_CARD)[tables.cells]
    lengths = (ranks != NO_CARD).sum(axis=1)
    # The longest chain goes last, which keeps the rings small.
    order = [chain for chain in np.argsort(lengths, kind="stable") if lengths[chain]]
    lengths, count = lengths[order], len(order)
    in_use = np.arange(ranks.shape[1]) <= lengths[:, None]
    covered_by = tables.covered_by[order] * in_use
    from_here_up = np.bitwise_or.accumulate(covered_by[:, ::-1], axis=1)[:, ::-1]

    walks = aligned((1,), _walk_type(number))
    walks.view(np.uint8)[:] = 0
    walk, ends = walks[0], np.cumsum(lengths + 1)
    walk["must_play"], walk["has_covers"] = view.variant.must_play, not layout.is_columns
    walk["chains"], walk["hosts"], walk["ranks"] = count, host_neighbours(view.variant), NO_CARD
    walk["chain_offsets"][:count], walk["chain_ends"][:count] = ends - lengths - 1, ends - 1
    walk["ring_starts"][1 : count + 1] = np.cumsum(np.cumprod([1, *(lengths[:-1] + 1)]) + 1)
    for name, table in (
        ("ranks", ranks[order]),
        ("places", tables.places[order]),
        ("covered_by", covered_by),
        ("gone_under", np.hstack([from_here_up[:, 1:], 0 * covered_by[:, :1]])),
    ):
        walk[name][: ends[-1]] = table[in_use]
    return walks, list(map(int, order))


@helper
def start(walk: Any) -> None:
    """Set the odometer to the empty tableau."""
    walk.cards_left = 0
    for chain in range(walk.chains):
        walk.levels[chain] = walk.chain_offsets[chain]
        walk.writing[chain] = walk.ring_starts[chain]
        walk.reading[chain] = walk.ring_starts[chain] + 1


@helper
def look(walk: Any) -> bool:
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
def last_taken(walk: Any, chain: int) -> int:
    """Return the rank that was last taken from a chain, or NO_CARD if the chain is whole."""
    return as_int(walk.ranks[(walk.levels[chain] + 1) & (_LEVELS - 1)])


@helper
def advance(walk: Any) -> bool:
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
