"""Numbers the positions that can arise when the stock is face down.

To a player who cannot see the stock, a position is a tableau, a waste card, and the cards in the
stock without their order.

* A tableau has a mixed-radix number, whose digits are the columns' heights.
* Four stock cards, of its rarest ranks, each have a bit that is set while the card is in the stock.
  Those bits give a *lane*, from 0 to 15.
* The other stock cards give a *row*: a mixed-radix number whose *digits* count each rank's cards.

So one vector holds the 16 lanes of a row, and every move lowers the tableau's number, the row or
the lane. The waste needs no number: values belong to moves, and the waste only says which moves are
legal.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.ranks import NO_CARD, RANK_CODES, RANK_COUNT
from golfsolve.hidden.limits import LATTICE_COLUMNS as _COLUMNS
from golfsolve.jit.arrays import Bytes

LANE_CARDS = 4
ROWS_PER_WORD = 32
BLOCK_ROWS = 32
MAX_ROWS = 3**4 * 2**5  # the worst case: 17 cards of all 13 ranks, with four singles in lanes
# A *plane* holds one move's values for a block of rows. Each column has one, and two more follow:
# one of zeros, for a rank that is not exposed, and one for the draw.
NO_PLAY, DRAWING = _COLUMNS, _COLUMNS + 1

Live = NDArray[np.uint32]  # a bit for each *live* row, which can affect the answer

_LANES = 2**LANE_CARDS
WORKSPACE = np.dtype(
    [
        ("draws", "f4", (MAX_ROWS + RANK_COUNT, _LANES)),  # one tableau's draw values, by row
        ("block", "f4", (DRAWING + 1, BLOCK_ROWS + 1, _LANES)),  # the + 1 avoids cache conflicts
        # The rules and the position
        ("accepts", "i8", RANK_CODES),
        ("neighbours", "i8", (2, RANK_CODES)),
        ("waste", "i8"),
        ("columns", "i8"),
        ("column_strides", "i8", _COLUMNS),
        ("lane_ranks", "i8", LANE_CARDS),
        ("digits", "i8"),
        ("digit_ranks", "i8", RANK_COUNT),
        ("digit_strides", "i8", RANK_COUNT),
        ("padded_rows", "i8"),
        # By row and digit, the row with one more such card, or a spare row if there is none.
        ("row_with", "u2", (MAX_ROWS, RANK_CODES)),
        # Working space of `liveness`
        ("ring_starts", "i8", _COLUMNS),
        ("stacked", "i8"),  # how many words are on the stack of reached sets
        ("arrivals", "i8", _COLUMNS),  # where the set lies that each column's ring delivers now
        # Working space of `values`
        ("queue_peaks", "i8", _COLUMNS),
        ("queue_starts", "i8", _COLUMNS + 1),
        ("reading", "i8", _COLUMNS),
        ("writing", "i8", _COLUMNS),
        ("rank_planes", "i8", RANK_CODES),  # by rank, the plane with its best play
        ("digit_planes", "i8", (RANK_COUNT, 2)),  # the planes of the ranks that each digit accepts
        ("twin_planes", "i8", _COLUMNS),  # the plane of the previous column with the same top rank
        ("rows", "u2", MAX_ROWS),  # the live rows of the current tableau
    ]
)


def _strides(radices: Sequence[int]) -> list[int]:
    """Return the place value of each digit of a mixed-radix number, lowest digit first."""
    return [math.prod(radices[:digit]) for digit in range(len(radices))]


def _digits(radices: Sequence[int]) -> Bytes:
    """Return every number's digits, as [number, digit], with the lowest digit first."""
    grid = np.indices(radices[::-1], np.uint8).reshape(len(radices), math.prod(radices))
    return np.ascontiguousarray(grid[::-1].T)


class ColumnTableaus:
    """Every tableau that these columns can be reduced to, by number. The empty one is 0."""

    def __init__(self, columns: Bytes) -> None:
        radices = ((columns != NO_CARD).sum(axis=1) + 1).tolist()
        ranks = np.pad(columns, ((0, 0), (1, 1)), constant_values=NO_CARD)
        self.strides = _strides(radices)
        # By tableau and column: the exposed rank, and the rank taken last.
        self.tops, self.lasts = np.empty((2, math.prod(radices), len(columns)), np.uint8)
        self.cards_left = np.zeros(1, np.int64)
        for column, (radix, stride) in enumerate(zip(radices, self.strides, strict=True)):
            for table, step in (self.tops, 0), (self.lasts, 1):
                by_digit = table.reshape(-1, radix, stride, len(columns))
                by_digit[..., column] = ranks[column, step : step + radix, None]
            self.cards_left = np.add.outer(np.arange(radix), self.cards_left).ravel()

    def __len__(self) -> int:
        return len(self.tops)


class Stocks:
    """Every set of cards that draws can reduce a stock to, by row and lane.

    A row is skipped only if none of its lanes is live, so lanes take the cards that matter least:
    those of the rarest ranks, and among them those with the least `usefulness`.
    """

    def __init__(self, ranks: Iterable[int], usefulness: Sequence[float]) -> None:
        counts = Counter(ranks)
        cards = sorted(counts.elements(), key=lambda rank: (counts[rank], usefulness[rank], rank))
        in_lanes, in_rows = cards[:LANE_CARDS], Counter(cards[LANE_CARDS:])
        self.lane_ranks = in_lanes + [NO_CARD] * (LANE_CARDS - len(in_lanes))
        self.digit_ranks = list(in_rows)
        radices = [count + 1 for count in in_rows.values()]
        self.strides = _strides(radices)
        self.counts = _digits(radices)  # by row and digit
        self.rows = len(self.counts)
        assert self.rows <= MAX_ROWS
        self.padded_rows = math.ceil(self.rows / ROWS_PER_WORD) * ROWS_PER_WORD

    def locate(self, ranks: Iterable[int]) -> tuple[int, int]:
        """Return the row and the lane of these cards. Ranks with no digit or bit are ignored."""
        counts, lane = Counter(ranks), 0
        for bit, rank in enumerate(self.lane_ranks):
            if counts[rank]:
                counts[rank] -= 1
                lane |= 1 << bit
        digits = zip(self.digit_ranks, self.strides, strict=True)
        return sum(counts[rank] * stride for rank, stride in digits), lane

    def sizes(self) -> NDArray[np.int64]:
        """Return the number of cards, by row and lane."""
        in_lanes = [lane.bit_count() for lane in range(1 << LANE_CARDS)]
        return np.asarray(np.add.outer(self.counts.sum(axis=1, dtype=np.int64), in_lanes))

    def orders(self) -> NDArray[np.float64]:
        """Count each stock's permutations, by row and lane. The cards of one digit are alike."""
        sizes = self.sizes()
        factorial = np.array([float(math.factorial(n)) for n in range(sizes.max() + 1)])
        return np.asarray(factorial[sizes] / factorial[self.counts].prod(axis=1, keepdims=True))

    def draw_masks(self, backward: bool) -> NDArray[np.uint16]:
        """Return masks by digit and row: all ones if drawing that digit's rank can lead to the row.

        With `backward`, they are all ones if that rank can be drawn from the row.
        """
        masks = np.zeros((len(self.strides), self.padded_rows), np.uint16)
        possible = self.counts > 0 if backward else self.counts < self.counts[-1]
        masks[:, : self.rows] = possible.T * 0xFFFF
        return masks
