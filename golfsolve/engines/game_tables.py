"""A variant's row of data becomes the tables that the search reads.

The supply bound lives here. Each card to be played needs a card of its own to go on: the waste,
a stock card or another tableau card. So for any *group* of ranks, the cards that accept one of
them must be at least as many as the tableau cards in the group (Hall's condition). The surplus is
the group's *slack*. It is a plain sum over cards, so the search adds up 64 groups in one vector.
Any group gives a sound bound; the ones below are those that can be tight.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from golfsolve.cards import ACE, KING
from golfsolve.engines.deals import accepted_ranks
from golfsolve.kernels.encoding import (
    BOARD,
    RANK_COUNT,
    TABLEAU_SHIFT,
    VECTOR_BYTES,
    aligned,
)
from golfsolve.variants import Variant


def new_board(variant: Variant, backward: bool) -> NDArray[np.void]:
    """An array of one BOARD, with its game filled in."""
    boards = aligned((1,), BOARD)
    boards.view(np.uint8)[:] = _template(variant).view(np.uint8)
    if backward:
        # A card taken has still to find its host, and can no longer be one.
        boards["backward"], boards["wraps"], boards["taking"] = True, False, -boards["supplies"]
    return boards


def _groups(variant: Variant) -> list[list[int]]:
    """Runs of every other rank, since those compete for the ranks between them.

    A group has at most 7 ranks and 7 suppliers, so four decks' slack fits a signed byte.
    """
    ranks = range(RANK_COUNT)
    if variant.rule == "C":
        # Group j of six comes first: its slack counts the crossings from j to j + 1 in a walk.
        sizes = (6, 1, 2, 3, 4)
        return [[(j + 2 + 2 * i) % RANK_COUNT for i in range(n)] for n in sizes for j in ranks]
    runs = [list(range(low, high + 1, 2)) for low in ranks for high in ranks[low::2]]
    low_ends = ([0], [0, 2], [1], [1, 3])
    return runs + [low + [KING - rank for rank in high] for low in low_ends for high in low_ends]


def _burden(variant: Variant, beneath: int, rank: int) -> int:
    """How glad we are to be rid of a card: a guess that orders the search, and cuts nothing."""
    burden = 14 * beneath - 15 * (beneath == 0)
    if variant.rule != "C" and rank in (ACE, KING):
        burden += 44 + 6 * beneath
    return burden


@cache
def _template(variant: Variant) -> NDArray[np.void]:
    boards = np.zeros(1, BOARD)
    board = boards[0]
    ranks = range(RANK_COUNT)
    board["columns"] = variant.columns
    board["height_bits"] = height_bits = variant.height.bit_length()
    board["wraps"] = variant.rule == "C"
    board["accepts"] = accepted_ranks(variant)

    for lane, group in enumerate(_groups(variant)[:VECTOR_BYTES]):
        board["demands"][group, lane] = 1
        board["supplies"][:, lane] = (board["accepts"] & sum(1 << rank for rank in group)) != 0
    board["taking"] = board["demands"]
    board["walk_ends"] = board["supplies"][:, :RANK_COUNT] @ (1 << np.arange(RANK_COUNT))

    for column in range(variant.columns):
        for cover in variant.covered_by(column):
            board["covered_by"][column] |= 1 << (TABLEAU_SHIFT + cover * height_bits)
            board["covers_another"][cover] = True
    for beneath in range(variant.height):
        board["card_burden"][beneath, :RANK_COUNT] = [_burden(variant, beneath, r) for r in ranks]
    return boards
