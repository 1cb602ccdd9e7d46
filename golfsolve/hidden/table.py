"""The *table*, the workspace in which compiled players hold a game, and the moves on it.

A table holds only what a player sees. The hidden cards are in separate arrays, from which `draw`
and `take` copy each card as it turns up. No function that chooses a move is given those arrays, so
none can peek.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.cards import WILD
from golfsolve.game.layout import MOST_CARDS, MOST_PILES
from golfsolve.game.ranks import (
    FACE_DOWN,
    NO_CARD,
    RANK_CODES,
    accepted_ranks,
    bit_set,
    host_ranks,
    neighbours,
)
from golfsolve.game.variants import Variant
from golfsolve.hidden.weights import Weights
from golfsolve.jit import as_int, helper
from golfsolve.jit.arrays import Bytes
from golfsolve.jit.vectors import lowest_bit

DRAW = MOST_PILES  # the move that draws; any other move is a pile, counted from 0
_CELLS = 256

# Sets of piles are bits. A card's cell is `pile * height + cards under it in the pile`.
TABLE = np.dtype(
    [
        # The game
        ("piles", "i8"),
        ("height", "i8"),
        ("must_play", "i8"),
        ("accepts", "i8", RANK_CODES),  # by the waste's rank, a bit for each rank
        ("neighbours", "u1", (2, RANK_CODES)),
        ("hosts", "i8", RANK_CODES),  # by rank, a bit for each rank that accepts it
        ("covered_by", "i8", MOST_PILES),
        ("covers", "i8", MOST_PILES),
        ("depth", "f8", _CELLS),  # by cell, the length of the longest chain of cards under it
        ("load", "f8", _CELLS),  # by cell, the number of cards under it
        ("weights", [(name, "f8") for name in Weights._fields]),
        # What the player sees
        ("cards", "u1", _CELLS),
        ("heights", "u1", MOST_PILES),
        ("tops", "i8", RANK_CODES),  # by rank, the piles that have it on top
        ("filled", "i8"),  # the piles that are not empty
        ("exposed", "i8"),
        ("waste", "i8"),
        ("cards_left", "i8"),
        ("stock_left", "i8"),
        ("unseen", "i8", RANK_CODES),  # by rank, how many cards are unseen
        ("showing", "i8", RANK_CODES),  # by rank, how many cards are face up in the tableau
        ("unseen_cards", "i8"),
        # Working memory for choosing a move
        ("random", "i8"),
        ("run", "i8", MOST_CARDS + 1),
        ("untried", "i8", MOST_CARDS + 1),
        ("worth", "f8", MOST_CARDS + 1),
    ]
)


def new_table(variant: Variant) -> NDArray[np.void]:
    """Return an array of one TABLE, with its game filled in."""
    return _template(variant).copy()


@lru_cache(maxsize=64)
def _template(variant: Variant) -> NDArray[np.void]:
    tables, layout, accepts = np.zeros(1, TABLE), variant.layout, accepted_ranks(variant)
    table = tables[0]
    table["piles"], table["height"] = layout.piles, layout.height
    table["must_play"] = variant.must_play
    table["accepts"], table["neighbours"] = accepts, neighbours(variant)
    table["hosts"] = host_ranks(variant)
    table["covered_by"][: layout.piles] = list(map(bit_set, layout.covered_by))
    table["covers"][: layout.piles] = list(map(bit_set, layout.directly_beneath))
    under = np.arange(layout.size) % layout.height
    table["depth"][: layout.size] = under if layout.is_columns else layout.depths
    table["load"][: layout.size] = under if layout.is_columns else list(map(len, layout.beneath))
    return tables


@helper
def random_below(table: Any, count: int) -> int:
    """Return a random number below `count`, by Knuth's linear congruential generator."""
    table.random = table.random * 6364136223846793005 + 1442695040888963407
    return as_int((((table.random >> 33) & 0x7FFFFFFF) * count) >> 31)


@helper
def top_cell(table: Any, pile: int) -> int:
    """Return the cell of a pile's top card."""
    return as_int((pile * table.height + table.heights[pile] - 1) & (_CELLS - 1))


@helper
def set_up(table: Any, cells: Bytes, waste: int, stock_left: int, unseen: Bytes, salt: int) -> None:
    """Lay out a view. The player's random choices are seeded by what it sees, and by `salt`."""
    seed = salt * 1024 + waste
    for rank in range(RANK_CODES):
        table.tops[rank] = table.showing[rank] = table.unseen[rank] = 0
    for rank in unseen:
        table.unseen[rank] += 1
    table.filled = table.exposed = table.cards_left = 0
    for pile in range(table.piles):
        height, rank = 0, NO_CARD
        while height < table.height and cells[pile * table.height + height] != NO_CARD:
            rank = as_int(cells[pile * table.height + height])
            table.cards[pile * table.height + height] = rank
            table.showing[rank] += 1
            seed = (seed + rank + 16 * pile + 1) * -0x61C8864680B583EB
            seed ^= (seed >> 32) & 0xFFFFFFFF
            height += 1
        table.heights[pile] = height
        table.cards_left += height
        table.filled |= as_int(height > 0) << pile
        table.tops[rank] |= as_int(height > 0) << pile
    for pile in range(table.piles):
        if not table.filled & table.covered_by[pile]:
            table.exposed |= table.filled & (1 << pile)
    table.waste, table.stock_left, table.unseen_cards = waste, stock_left, len(unseen)
    table.random = seed + stock_left


@helper
def playable(table: Any, waste: int) -> int:
    """Return a bit for each pile whose top card is exposed, is known, and goes on `waste`."""
    fitting = table.tops[table.neighbours[0, waste]] | table.tops[table.neighbours[1, waste]]
    fitting = ~table.tops[FACE_DOWN] if waste == WILD else fitting | table.tops[WILD]
    return as_int(fitting & table.exposed if waste != NO_CARD else 0)


@helper
def lift(table: Any, pile: int) -> int:
    """Take a top card off, turning nothing up, and return the piles with a newly exposed card."""
    bit, cell = 1 << pile, top_cell(table, pile)
    table.tops[table.cards[cell]] &= ~bit
    table.heights[pile] -= 1
    if table.heights[pile]:
        table.tops[table.cards[cell - 1]] |= bit
        return bit
    table.filled &= ~bit
    freed, under = 0, table.covers[pile]
    while under:
        other = lowest_bit(under) & (MOST_PILES - 1)
        freed |= as_int((table.filled & table.covered_by[other]) == 0) << other
        under &= under - 1
    table.exposed = (table.exposed & ~bit) | freed
    return freed


@helper
def put_back(table: Any, pile: int) -> None:
    """Undo `lift`."""
    bit = 1 << pile
    if table.heights[pile]:
        table.tops[table.cards[top_cell(table, pile)]] &= ~bit
    table.heights[pile] += 1
    table.tops[table.cards[top_cell(table, pile)]] |= bit
    table.filled |= bit
    table.exposed = (table.exposed & ~table.covers[pile]) | bit


@helper
def take(table: Any, pile: int, dealt_cells: Bytes) -> None:
    """Play a pile's top card, and turn up any cards that this exposes."""
    table.waste = as_int(table.cards[top_cell(table, pile)])
    table.showing[table.waste] -= 1
    table.cards_left -= 1
    turning = lift(table, pile) & table.tops[FACE_DOWN]
    table.tops[FACE_DOWN] &= ~turning
    while turning:
        other = lowest_bit(turning) & (MOST_PILES - 1)
        cell = top_cell(table, other)
        table.cards[cell] = rank = dealt_cells[cell]
        table.tops[rank] |= 1 << other
        table.showing[rank] += 1
        table.unseen[rank] -= 1
        table.unseen_cards -= 1
        turning &= turning - 1


@helper
def draw(table: Any, dealt_stock: Bytes) -> None:
    """Turn the stock's next card onto the waste."""
    table.waste = as_int(dealt_stock[len(dealt_stock) - table.stock_left])
    table.stock_left -= 1
    table.unseen[table.waste] -= 1
    table.unseen_cards -= 1
