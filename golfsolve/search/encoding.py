"""Packs a position into one integer, its *state*.

    bit   62 ................ 12   11 ........ 8   7 ......... 0
          the tableau's number     waste's rank    cards drawn

Ranks count from 0 for the Ace. Suits never matter, and the stock is drawn in order. So within one
deal, two positions with the same state have the same future.

Cards leave a column only from its end, so its height says which are left. The tableau's number has
those heights for its digits. Golf's are at most 5, and take three bits each:

    column     7    6    5    4    3    2    1      waste       drawn
    state    101  101  011  101  101  000  100       1001    00000110
    meaning    5    5    3    5    5    0    4      a Ten     6 cards

In a layout such as TriPeaks each card has a *place* of its own, which other places cover. It is
first split into *chains*: cards that can only be removed in order, as in a column. A chain at one
height is a *level*, and most tables have a row for each. In any layout, a card's *cell* is its
index in the dealt tableau.
"""

from itertools import accumulate
from operator import mul

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.layout import MOST_CARDS, TABLEAU_BITS, Layout
from golfsolve.game.tableaus import chain_tables
from golfsolve.jit import Integers, Record, helper

DRAWN_BITS, WASTE_BITS = 8, 4
TABLEAU_SHIFT = DRAWN_BITS + WASTE_BITS
NEVER = (1 << DRAWN_BITS) - 1  # as a number of draws: more than any stock holds

# Every game that `Variant` accepts fits in a state.
assert TABLEAU_SHIFT + TABLEAU_BITS <= 63
assert MOST_CARDS < NEVER


@helper
def pack(tableau: int, waste: int, drawn: int) -> int:
    """Return the state with this tableau's number, waste's rank and number of cards drawn."""
    return tableau << TABLEAU_SHIFT | waste << DRAWN_BITS | drawn


@helper
def unpack(state: int) -> tuple[int, int, int]:
    """Return a state's tableau's number, waste's rank and number of cards drawn."""
    waste = (state >> DRAWN_BITS) & ((1 << WASTE_BITS) - 1)
    return state >> TABLEAU_SHIFT, waste, state & ((1 << DRAWN_BITS) - 1)


MOST_CHAINS = TABLEAU_BITS  # each takes at least one bit
MOST_LEVELS = MOST_CARDS + MOST_CHAINS
_FEW_PLACES = 28  # up to here, a bit for each place is quicker than dividing by chains' lengths

# What the digits of a tableau's number stand for, in one layout. There is a digit for each chain.
DIGITS = np.dtype(
    [
        ("chains", "i8"),
        ("height_bits", "i8"),  # the bits in each digit; 0 if a digit's radix is its chain's levels
        # By chain
        ("stride", "i8", MOST_CHAINS),  # what one of its cards adds to the tableau's number
        ("first_level", "i8", MOST_CHAINS + 1),  # its level when it is empty
        # By level. Columns have no places, so for them the last two are zero.
        ("cell", "i8", MOST_LEVELS),  # where the top card is in the dealt tableau
        ("places", "i8", MOST_LEVELS),  # a bit for each place that the chain still fills
        ("covered_by", "i8", MOST_LEVELS),  # a bit for each place that covers the top card
    ]
)


@helper
def unpack_tableau(digits: Record, tableau: int, levels: NDArray[np.uint16]) -> int:
    """Put each chain's level in `levels`, and return a bit for each place that has a card."""
    first_level, bits, rest = digits.first_level, digits.height_bits, tableau
    if bits:
        for chain in range(digits.chains):
            levels[chain] = first_level[chain] + (rest & ((1 << bits) - 1))
            rest >>= bits
        return tableau if bits == 1 else 0  # a place is a one-bit digit; columns have no places
    filled = 0
    for chain in range(digits.chains):
        rest, height = divmod(rest, first_level[chain + 1] - first_level[chain])
        levels[chain] = first_level[chain] + height
        filled |= digits.places[levels[chain]]
    return filled


def _split(layout: Layout, long_chains: bool) -> tuple[tuple[tuple[int, ...], ...], int]:
    """Return each chain's cells, and the bits in a digit, or 0 where whole bits would not fit."""
    if not (layout.is_columns or long_chains) and layout.piles <= _FEW_PLACES:
        return tuple((place,) for place in range(layout.piles)), 1
    bits = layout.height.bit_length()
    return layout.chains, bits if layout.is_columns and bits * layout.piles < TABLEAU_BITS else 0


def set_digits(digits: Record, layout: Layout, long_chains: bool = False) -> None:
    """Fill in a DIGITS record. With `long_chains`, the chains are always the layout's own."""
    chains, bits = _split(layout, long_chains)
    radices = [1 << bits if bits else len(chain) + 1 for chain in chains]
    *strides, numbers = accumulate(radices, mul, initial=1)
    assert numbers < 1 << TABLEAU_BITS
    digits["chains"], digits["height_bits"] = len(chains), bits
    digits["stride"][: len(chains)] = strides

    by_height = chain_tables(layout, chains)
    is_level = np.arange(by_height.cells.shape[1]) <= by_height.lengths[:, None]
    first_levels = np.cumsum([0, *(by_height.lengths + 1)])
    digits["first_level"][: len(first_levels)] = first_levels
    digits["cell"][: first_levels[-1]] = by_height.cells[is_level]
    digits["places"][: first_levels[-1]] = by_height.places[is_level]
    digits["covered_by"][: first_levels[-1]] = by_height.covered_by[is_level]


def cells_played(digits: Record, line: Integers) -> Integers:
    """Return the cell of the card that is played between each state of a line and the next."""
    tableaus = line >> TABLEAU_SHIFT
    strides, first_level = digits["stride"][: digits["chains"]], digits["first_level"]
    chain = np.searchsorted(strides, -np.diff(tableaus))  # a play takes away its chain's stride
    bits = digits["height_bits"]
    height = tableaus[:-1] // strides[chain] % (1 << bits if bits else np.diff(first_level)[chain])
    return np.asarray(digits["cell"][first_level[chain] + height])
