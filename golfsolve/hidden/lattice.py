"""Values each move exactly with the stock face down: finds the live rows, then values them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

import golfsolve.memory as memory
from golfsolve.game.cards import rank_of
from golfsolve.game.position import Position, Source
from golfsolve.game.ranks import (
    NO_CARD,
    Ranks,
    accepted_ranks,
    aligned,
    neighbours,
    ranks_of,
)
from golfsolve.game.rules import Goal
from golfsolve.hidden import Values
from golfsolve.hidden.lattice_passes import (
    LANE_CARDS,
    MAX_ROWS,
    ROWS_PER_WORD,
    WORKSPACE,
    Live,
    evaluate,
    mark_live_rows,
    measure_queues,
)
from golfsolve.jit import Bytes
from golfsolve.jit.vectors import VECTOR_BYTES
from golfsolve.progress import Progress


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


_SLICE = 1024  # tableaus between heartbeats: a fraction of a second
_WORKING_SETS = 4  # the two sets that `mark_live_rows` works in, and a margin on each side
_TABLE_BYTES = 16 << 20  # an allowance for the tables that do not grow with the stock


def value_moves(views: Sequence[Position], goal: Goal, progress: Progress) -> list[Values]:
    """Value the moves of a position, and of any that followed it in one game, all in one pass.

    Each is a *view*: a position as its player sees it, in which the stock's order means nothing.
    """
    return _Expectimax(views, goal, progress).run()


def _usefulness(ranks: Ranks, accepts: NDArray[np.int64]) -> list[float]:
    """Rate how useful a stock card of each rank is as a host.

    Each tableau card adds 1, shared equally among the stock cards that accept it.
    """
    hosts = (accepts[:, None] >> ranks.tableau.ravel()) & 1
    return list((hosts / np.maximum(hosts[ranks.stock].sum(axis=0), 1)).sum(axis=1))


class _Expectimax:
    """The tables and the progress of one call of `value_moves`."""

    def __init__(self, views: Sequence[Position], goal: Goal, progress: Progress) -> None:
        self._views, variant, ranks = views, views[0].variant, ranks_of(views[0])
        self._goal, self._progress, self._done = goal, progress, 0.0
        accepts = accepted_ranks(variant)
        usefulness = _usefulness(ranks, accepts)
        # A stock card that hosts nothing only makes the player draw again, so it cannot affect the
        # chance to win, and is left out.
        stock = [rank for rank in ranks.stock.tolist() if usefulness[rank] or goal == "score"]
        self._tableaus = tableaus = ColumnTableaus(ranks.tableau)
        self._stocks = stocks = Stocks(stock, usefulness)

        self._workspace = aligned((1,), WORKSPACE)
        self._workspace.view(np.uint8)[:] = 0
        self._work = work = self._workspace[0]
        work["accepts"], work["neighbours"] = accepts, neighbours(variant)
        work["waste"], work["columns"] = ranks.waste, len(ranks.tableau)
        work["column_strides"][: len(ranks.tableau)] = tableaus.strides
        work["lane_ranks"] = stocks.lane_ranks
        work["digits"] = digits = len(stocks.strides)
        work["digit_ranks"][:digits] = stocks.digit_ranks
        work["digit_strides"][:digits] = stocks.strides
        work["padded_rows"] = stocks.padded_rows
        work["row_with"][: stocks.rows, :digits] = np.where(
            stocks.counts < stocks.counts[-1],
            np.add.outer(np.arange(stocks.rows), stocks.strides),
            MAX_ROWS + np.arange(digits),
        )

    def run(self) -> list[Values]:
        """Reserve memory for each stage in turn, and return each view's values."""
        work, padded_rows = self._work, self._stocks.padded_rows
        fixed_bytes = _TABLE_BYTES + len(self._tableaus) * padded_rows // 8

        # One array holds the working sets and then each column's ring. A word is two bytes.
        ring_edges = _WORKING_SETS + np.cumsum([0, *(work["column_strides"] + 1)])
        work["ring_starts"] = ring_edges[:-1]
        set_words = int(ring_edges[-1] + 1) * padded_rows
        to_find = fixed_bytes + 2 * set_words
        # Lost positions still have a score, so only the goal "win" has a backward pass and a stack.
        stack_words = (
            len(self._tableaus) * padded_rows + ROWS_PER_WORD if self._goal == "win" else 0
        )
        with memory.reserved(to_find, self._beat) as room:
            if not room.resize(to_find + 2 * stack_words):
                stack_words = 0
            to_find = room.size
            live = self._find_live_rows(set_words, stack_words)
            queue_rows = self._lay_out_queues(live)
            to_value = fixed_bytes + VECTOR_BYTES * queue_rows
            if room.resize(to_value):
                return self._value_live_rows(live, queue_rows)
            del live
        # The queues do not fit now. Release everything while waiting, and find the live rows again,
        # which is cheap.
        self._done = 0.0
        with memory.reserved(max(to_find, to_value), self._beat):
            return self._value_live_rows(self._find_live_rows(set_words, stack_words), queue_rows)

    def _lay_out_queues(self, live: Live) -> int:
        """Give each column's queue its share of one array, and return that array's length."""
        work = self._work
        measure_queues(self._workspace, self._tableaus.tops, live)
        # Add room for two tableaus' rows: a cursor that wraps round skips the end of its queue, and
        # a tableau may write rows before it has read all of its own.
        sizes = work["queue_peaks"] + 2 * self._stocks.padded_rows + 2
        work["queue_starts"] = np.cumsum([1, *sizes])
        work["reading"] = work["writing"] = work["queue_starts"][:-1]
        return int(work["queue_starts"][-1])

    def _beat(self) -> None:
        self._progress(self._done)

    def _slices(self, share: float, stops: Sequence[int] = ()) -> Iterator[tuple[int, int]]:
        """Yield ranges that cover the tableaus, and report progress before each.

        `share` is this stage's part of the whole work. A range ends at each of `stops`.
        """
        tableaus = len(self._tableaus)
        for first, end in pairwise(sorted({*range(0, tableaus, _SLICE), *stops, tableaus})):
            self._beat()
            yield first, end
            self._done += share * (end - first) / tableaus

    def _find_live_rows(self, set_words: int, stack_words: int) -> Live:
        """Return the live rows of every tableau, given the sizes of the two working arrays."""
        tableaus, stocks = self._tableaus, self._stocks
        real_rows = np.packbits(np.arange(stocks.padded_rows) < stocks.rows, bitorder="little")
        live = np.tile(real_rows.view("<u4").astype(np.uint32), (len(tableaus), 1))
        alive = np.ones(len(tableaus), np.bool_)
        sets = aligned((set_words,), np.uint16), aligned((stack_words,), np.uint16)
        for backward in (False, True) if self._goal == "win" else (False,):
            cards = (tableaus.tops, tableaus.lasts) if backward else (tableaus.lasts, tableaus.tops)
            masks = stocks.draw_masks(backward)
            for steps in self._slices(0.1):
                mark_live_rows(self._workspace, *cards, masks, *sets, live, alive, backward, *steps)
        return live

    def _value_live_rows(self, live: Live, queue_rows: int) -> list[Values]:
        """Value every live row, and read each view's moves as its tableau is passed."""
        tableaus, stocks = self._tableaus, self._stocks
        # The kernel maximises values that are never negative, so it holds a score as
        # `cards - score`, where `cards` is the size of the first view's tableau.
        cards, orders = int(tableaus.cards_left[-1]), stocks.orders()
        for_score = self._goal == "score"
        cleared = (orders * (cards + stocks.sizes() if for_score else 1)).astype(np.float32)
        stopped = ((cards - tableaus.cards_left) * for_score).astype(np.float32)

        queues = aligned((queue_rows, 1 << LANE_CARDS), np.float32)
        queues[0] = 0
        tables = (self._workspace, tableaus.tops, tableaus.lasts, live, cleared, stopped, queues)
        asked = [int(np.dot([*map(len, view.columns)], tableaus.strides)) for view in self._views]
        found: list[Values] = [{} for _ in asked]
        for first, end in self._slices(1 - self._done, [tableau + 1 for tableau in asked]):
            evaluate(*tables, first, end)
            for view, tableau, values in zip(self._views, asked, found, strict=True):
                if tableau == end - 1:
                    row, lane = stocks.locate(map(rank_of, view.stock))
                    for move in view.legal_moves():
                        total = self._read(move.source, tableau, row, live, queues)[lane]
                        mean = float(total) / float(orders[row, lane])
                        values[move.source] = cards - mean if for_score else min(mean, 1.0)
        return found

    def _read(
        self,
        source: Source,
        tableau: int,
        row: int,
        live: Live,
        queues: NDArray[np.float32],
    ) -> NDArray[np.float32]:
        """Return a move's values by lane. Its tableau must be the last that was valued."""
        words = live[tableau]
        if source != "stock":
            words = words & live[tableau - self._tableaus.strides[source - 1]]
        live_from_row = np.unpackbits(words.astype("<u4").view(np.uint8), bitorder="little")[row:]
        if not live_from_row[0]:  # a row that is not live counts as zero
            return np.asarray(queues[0])
        if source == "stock":
            return np.asarray(self._work["draws"][row])
        # The queue's cursor has just passed this tableau's live rows, so count back from it.
        return np.asarray(queues[self._work["reading"][source - 1] - int(live_from_row.sum())])
