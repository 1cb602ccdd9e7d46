"""The numbers and memory layouts that Python and the kernels agree on. Needs no Numba.

The search holds a position in one integer, its *state*:

    bit  58 ............................ 11   10 ...... 7   6 ......... 0
         height of last column ... of first   waste's rank   cards drawn

Each height takes as many bits as the game's tallest column needs: 48 in all for 12 columns of
12. Cards leave a column from the top and the stock in order, and suits never matter, so within
one deal two positions with the same state have the same future.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Bytes = NDArray[np.uint8]

RANK_COUNT = 13
NO_CARD = 13  # an empty place; as the waste, it accepts nothing
ANY_WASTE = 14  # the empty waste of All in a Row, which accepts everything

WASTE_SHIFT = 7
TABLEAU_SHIFT = 11
DRAWN_MASK = (1 << WASTE_SHIFT) - 1
WASTE_MASK = (1 << TABLEAU_SHIFT) - 1 - DRAWN_MASK
TABLEAU_MASK = -1 << TABLEAU_SHIFT
NEVER = DRAWN_MASK  # as a number of draws: more than any stock holds

MAX_COLUMNS = 28
MAX_CARDS = 144
VECTOR_BYTES = 64
RATINGS = 1024

# A column's facts at some height are three sets of ranks in one integer: its exposed card; that
# card again if taking it uncovers anything; and its foot, if a game could end on that card.
UNCOVERING_SHIFT, ENDING_SHIFT = 16, 32

_GROUPS = VECTOR_BYTES
_HEIGHTS = _RANKS = 16
_STACK = MAX_CARDS * 12  # no game has more cards times columns

# All that the search knows. A lane of a slack vector is one group of ranks: see `game_tables`.
# Vectors come first, to keep them aligned.
BOARD = np.dtype(
    [
        ("supplies", "i1", (_RANKS, _GROUPS)),  # 1 where a rank accepts some rank of the group
        ("demands", "i1", (_RANKS, _GROUPS)),  # 1 where a rank is in the group
        ("taking", "i1", (_RANKS, _GROUPS)),  # the change in slack on taking a card
        ("column_slack", "i1", (MAX_COLUMNS, _HEIGHTS, _GROUPS)),  # supplies less demands
        ("stock_slack", "i1", (NEVER + 1, _GROUPS)),  # by cards drawn
        ("excused", "i1", (MAX_CARDS + 1, _GROUPS)),  # by cards that may stay in the tableau
        ("play_slack", "i1", (MAX_COLUMNS, _GROUPS)),  # after each of `plays`
        # The game
        ("columns", "i8"),
        ("height_bits", "i8"),
        ("wraps", "i8"),
        ("backward", "i8"),
        ("accepts", "i8", _RANKS),  # by the waste's rank, a bit for each rank
        ("covered_by", "i8", MAX_COLUMNS),  # the bits of the state that must be zero
        ("covers_another", "i8", MAX_COLUMNS),
        ("walk_ends", "i8", _RANKS),  # by rank, a bit for each walk group that it supplies
        ("card_burden", "i8", (_HEIGHTS, _RANKS)),  # by the number of cards beneath
        # The deal. Columns' tables go by height, and the stock's by cards drawn.
        ("start", "i8"),
        ("cards", "i8"),
        ("stock_size", "i8"),
        ("top", "i8", (MAX_COLUMNS, _HEIGHTS)),
        ("facts", "i8", (MAX_COLUMNS, _HEIGHTS)),
        ("burden", "i8", (MAX_COLUMNS, _HEIGHTS)),
        ("within_reach", "i8", NEVER + 1),  # a bit for each rank that the stock still accepts
        ("next_draw", "u1", (NEVER + 1, _RANKS)),  # cards drawn on reaching a rank's next host
        # Either search. Lines are states, indexed by the number of cards left.
        ("target", "i8"),  # only a line with this score or less is of interest
        ("best_score", "i8"),
        ("best_line", "i8", MAX_CARDS + 1),
        ("nodes", "i8"),
        ("plays", "i8", MAX_COLUMNS),  # the states that can follow the one in hand
        ("play_burdens", "i8", MAX_COLUMNS),  # of the cards that those plays take
        # The depth-first search
        ("buckets", "i8"),
        ("forgotten", "i8"),
        ("line", "i8", MAX_CARDS + 1),
        ("pending", "i8"),
        ("stack", "i8", _STACK),
        ("stack_cards", "i8", _STACK),
        ("urgencies", "i8", _STACK),
        # The beam
        ("beam_cards", "i8"),
        ("beam_size", "i8"),
        ("beam_dropped", "i8"),
        ("first_rated", "i4", RATINGS),
    ]
)

# Why a search kernel came back.
PAUSED, EXHAUSTED, REACHED, CROWDED, INCONCLUSIVE = range(5)

# The stock face down: see `engines.lattice`.
LANE_CARDS = 4
ROWS_PER_WORD = 32
BLOCK_ROWS = 32
MAX_ROWS = 3**4 * 2**5  # 17 cards of all 13 ranks, with four of the single ones in lanes
_GOLF_COLUMNS = 7
NO_PLAY, DRAWING = _GOLF_COLUMNS, _GOLF_COLUMNS + 1  # the planes after those of the columns

_LANES = 2**LANE_CARDS
HIDDEN_GAME = np.dtype(
    [
        ("draw_sums", "f4", (MAX_ROWS + RANK_COUNT, _LANES)),  # of one state, by row
        ("block", "f4", (DRAWING + 1, BLOCK_ROWS + 1, _LANES)),  # by plane; + 1 staggers them
        ("last_plays", "f4", (_GOLF_COLUMNS, _LANES)),
        ("last_draw", "f4", _LANES),
        # The rules and the position
        ("accepts", "i8", _RANKS),
        ("neighbours", "i8", (2, _RANKS)),
        ("waste", "i8"),
        ("columns", "i8"),
        ("column_strides", "i8", _GOLF_COLUMNS),
        ("lane_ranks", "i8", LANE_CARDS),
        ("digits", "i8"),
        ("digit_ranks", "i8", RANK_COUNT),
        ("digit_strides", "i8", RANK_COUNT),
        ("padded_rows", "i8"),
        ("row_with", "u2", (MAX_ROWS, _RANKS)),  # one more of a digit, or else a spare row
        # Working space
        ("ring_starts", "i8", _GOLF_COLUMNS),
        ("arrivals", "i8", _GOLF_COLUMNS),
        ("queue_peaks", "i8", _GOLF_COLUMNS),
        ("queue_starts", "i8", _GOLF_COLUMNS + 1),
        ("reading", "i8", _GOLF_COLUMNS),
        ("writing", "i8", _GOLF_COLUMNS),
        ("rank_planes", "i8", _RANKS),
        ("digit_planes", "i8", (RANK_COUNT, 2)),
        ("twin_planes", "i8", _GOLF_COLUMNS),
        ("rows", "u2", MAX_ROWS),
    ]
)


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Uninitialised memory in which no vector straddles two cache lines."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.empty(size + VECTOR_BYTES, np.uint8)
    start = -raw.ctypes.data % VECTOR_BYTES
    return raw[start : start + size].view(dtype).reshape(shape)
