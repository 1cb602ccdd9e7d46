"""The lattice: the value of best play in every tableau, with every set of cards left in the stock.

It finds the live rows, and then values them: `lattice_passes` has the kernels and the terms. Run on
all tableaus it is exact. *Focused*, it runs on only the part that `focus` picks, and counts the
rest as lost. Its values are then what a real strategy achieves, so best play does no worse.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.cards import WILD, rank_of
from golfsolve.game.position import Position
from golfsolve.game.ranks import NO_CARD, Ranks, fits_of, ranks_of
from golfsolve.game.rules import Goal
from golfsolve.hidden import Values
from golfsolve.hidden import lattice_passes as passes
from golfsolve.hidden.focus import focus
from golfsolve.hidden.lattice_passes import LANE_CARDS, MOST_ROWS, ROWS_PER_WORD, WORKSPACE, Links
from golfsolve.hidden.odometer import IMPOSSIBLE, Odometer, strides_of
from golfsolve.jit import Integers, Record, aligned
from golfsolve.jit.vectors import VECTOR_BYTES
from golfsolve.progress import Progress

_MOST_DRAWS = 30  # more have too many permutations for single precision
_SLICE_ROWS = 1 << 20  # between heartbeats: a small fraction of a second
_WORKING_SETS = 4  # the two sets that `mark_live_rows` works in, and a margin on each side
_SMALL_BYTES = 16 << 20  # an allowance for the arrays that are not counted


def count_rows(view: Position) -> float:
    """Count the rows that a view's stock takes. That is infinite if the lattice cannot value it."""
    if view.unseen or view.variant.must_play or len(view.stock) > _MOST_DRAWS:
        return math.inf
    copies = Counter(map(rank_of, view.stock))
    in_rows = Counter(sorted(copies.elements(), key=copies.__getitem__)[LANE_CARDS:])
    rows = math.prod(count + 1 for count in in_rows.values())
    return rows if rows <= MOST_ROWS else math.inf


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
        self.strides = strides_of(radices)
        self.rows = math.prod(radices)
        assert self.rows <= MOST_ROWS
        grid = np.indices(radices[::-1], np.uint8).reshape(len(radices), self.rows)
        self.counts = grid[::-1].T  # by row and digit
        self.row_sizes = self.counts.sum(axis=1, dtype=np.int64)
        self.padded_rows = math.ceil(self.rows / ROWS_PER_WORD) * ROWS_PER_WORD

        # By row and lane: how many cards, and how many permutations. A digit's cards are alike.
        self.sizes = np.add.outer(self.row_sizes, [n.bit_count() for n in range(1 << LANE_CARDS)])
        factorial = np.array([float(math.factorial(n)) for n in range(self.sizes[-1, -1] + 1)])
        self.orders = factorial[self.sizes] / factorial[self.counts].prod(axis=1, keepdims=True)

    def locate(self, ranks: Iterable[int]) -> tuple[int, int]:
        """Return the row and the lane of these cards. Ranks with no digit or bit are ignored."""
        counts, lane = Counter(ranks), 0
        for bit, rank in enumerate(self.lane_ranks):
            if counts[rank]:
                counts[rank] -= 1
                lane |= 1 << bit
        digits = zip(self.digit_ranks, self.strides, strict=True)
        return sum(counts[rank] * stride for rank, stride in digits), lane

    def draw_masks(self, backward: bool) -> NDArray[np.uint16]:
        """Return masks by digit and row: all ones if drawing that digit's rank can lead to the row.

        With `backward`, they are all ones if that rank can be drawn from the row.
        """
        masks = np.zeros((len(self.strides), self.padded_rows), np.uint16)
        possible = self.counts > 0 if backward else self.counts < self.counts[-1]
        masks[:, : self.rows] = possible.T * 0xFFFF
        return masks

    def rows_from(self, least_sizes: Integers) -> passes.Live:
        """Return, for each of these sizes, a bit for each row that has at least so many cards."""
        sizes = np.arange(least_sizes.max() + 1)[:, None]
        is_kept = np.zeros((len(sizes), self.padded_rows), np.bool_)
        is_kept[:, : self.rows] = self.row_sizes >= np.minimum(sizes, self.row_sizes[-1])
        bits = np.packbits(is_kept, axis=1, bitorder="little").view("<u4").astype(np.uint32)
        return np.asarray(bits[least_sizes])


def _usefulness(ranks: Ranks, accepts: Integers) -> list[float]:
    """Rate how useful a stock card of each rank is as a host.

    Each tableau card adds 1, shared equally among the stock cards that accept it.
    """
    hosts = (accepts[:, None] >> ranks.tableau.ravel()) & 1
    return list((hosts / np.maximum(hosts[ranks.stock].sum(axis=0), 1)).sum(axis=1))


class Lattice:
    """The values of the moves in some views of one game, all from one run."""

    def __init__(
        self,
        views: Sequence[Position],
        goal: Goal,
        progress: Progress,
        focused: bool = False,
        spare_bytes: int = 0,
    ) -> None:
        """Value the first view, which has a legal move, and any others that followed it.

        `spare_bytes` are spent on saving the tableaus that come soonest, for views not yet seen.
        """
        self.is_exact, self._goal, self._progress, self._done = not focused, goal, progress, 0.0
        view, ranks = views[0], ranks_of(views[0])
        self.view, self._accepts = view, fits_of(view.variant).accepts.tolist()
        usefulness = _usefulness(ranks, fits_of(view.variant).accepts)
        # A stock card that hosts nothing only makes the player draw again, so it cannot affect the
        # chance to win, and is left out.
        useful = tuple(card for card in view.stock if usefulness[rank_of(card)] or goal == "score")
        self._stocks = stocks = Stocks(map(rank_of, useful), usefulness)

        if focused:
            self._odometer, numbers, fewest = focus(replace(view, stock=useful), goal, stocks.rows)
            # Some of a stock's cards are in its lane, though seldom all four.
            self._least_sizes = np.maximum(fewest - (LANE_CARDS - 1), 0)
        else:
            self._odometer = Odometer(view)
            numbers = np.flatnonzero(self._odometer.listing.cards_left != IMPOSSIBLE)
            self._least_sizes = np.zeros_like(numbers)
        tops, cards_left = self._odometer.listing
        self._numbers, self._cards_left = numbers, cards_left[numbers]

        self._work = self._new_workspace(ranks.waste)
        shape, strides = (len(self._numbers), tops.shape[1]), np.array(self._odometer.strides)
        self._down = Links(np.full(shape, NO_CARD, np.uint8), np.zeros(shape, np.int32))
        self._up = Links(np.full(shape, NO_CARD, np.uint8), np.zeros(shape, np.int32))
        passes.link_tableaus(self._work, self._numbers, strides, tops, self._down, self._up)
        self._run(views, spare_bytes)

    def _new_workspace(self, waste: int) -> Record:
        # Most of the workspace is for rows that this stock lacks, so it is not all cleared.
        variant, stocks, work = self.view.variant, self._stocks, aligned((1,), WORKSPACE)[0]
        work["block"] = work["draws"][: stocks.rows] = work["draws"][MOST_ROWS:] = 0
        work["accepts"], work["neighbours"] = self._accepts, fits_of(variant).neighbours
        work["neighbours"][:, WILD], work["has_jokers"] = passes.ANY_RANK, variant.jokers > 0
        work["waste"], work["chains"] = waste, len(self._odometer.strides)
        work["lane_ranks"], work["padded_rows"] = stocks.lane_ranks, stocks.padded_rows
        work["digits"] = digits = len(stocks.strides)
        work["digit_ranks"][:digits] = stocks.digit_ranks
        work["digit_strides"][:digits] = stocks.strides
        work["row_with"][: stocks.rows, :digits] = np.where(
            stocks.counts < stocks.counts[-1],
            np.add.outer(np.arange(stocks.rows), stocks.strides),
            MOST_ROWS + np.arange(digits),
        )
        return work

    # Running the kernels

    def _run(self, views: Sequence[Position], spare_bytes: int) -> None:
        """Reserve memory for each stage in turn, and run it."""
        from golfsolve.memory import reserved  # slow to import, and most games need no lattice

        work, padded_rows = self._work, self._stocks.padded_rows
        all_rows = len(self._numbers) * padded_rows
        fixed_bytes = _SMALL_BYTES + all_rows // 8 + 2 * self._down.ends.nbytes

        # One array holds the working sets and then each chain's ring. A word is two bytes.
        ring_edges = _WORKING_SETS + np.cumsum([0, *work["ring_sizes"][: work["chains"]]])
        work["ring_starts"][: work["chains"]] = ring_edges[:-1]
        set_words = int(ring_edges[-1] + 1) * padded_rows
        to_find = fixed_bytes + 2 * set_words
        # Lost positions still have a score, so only the goal "win" has a backward pass and a stack.
        stack_words = all_rows + ROWS_PER_WORD if self._goal == "win" else 0
        with reserved(to_find, self._beat) as room:
            if not room.resize(to_find + 2 * stack_words):
                stack_words = 0
            to_find = room.size
            self._find_live_rows(set_words, stack_words)
            sizes = self._lay_out_queues(), self._choose_saved(views, spare_bytes)
            to_value = fixed_bytes + VECTOR_BYTES * sum(sizes)
            if room.resize(to_value):
                self._value_live_rows(*sizes)
                return
            del self._live
        # The queues do not fit now. Release everything while waiting, and find the live rows again,
        # which is cheap.
        self._done = 0.0
        with reserved(max(to_find, to_value), self._beat):
            self._find_live_rows(set_words, stack_words)
            self._value_live_rows(*sizes)

    def _beat(self) -> None:
        self._progress(self._done)

    def _slices(self, share: float) -> Iterator[tuple[int, int]]:
        """Yield ranges that cover the tableaus, for a stage that is this share of the work."""
        tableaus, step = len(self._numbers), _SLICE_ROWS // self._stocks.padded_rows
        for first, end in pairwise([*range(0, tableaus, step), tableaus]):
            self._beat()
            yield first, end
            self._done += share * (end - first) / tableaus

    def _find_live_rows(self, set_words: int, stack_words: int) -> None:
        """Find the live rows of every tableau, given the sizes of the two working arrays."""
        self._live = self._stocks.rows_from(self._least_sizes)
        marks = self._live, np.ones(len(self._live), np.bool_)
        sets = aligned((set_words,), np.uint16), aligned((stack_words,), np.uint16)
        self._work["stacked"] = 0
        for backward in (False, True) if self._goal == "win" else (False,):
            links = (self._down, self._up) if backward else (self._up, self._down)
            masks = self._stocks.draw_masks(backward)
            for steps in self._slices(0.1):
                passes.mark_live_rows(self._work, *links, masks, *sets, *marks, backward, *steps)

    def _lay_out_queues(self) -> int:
        """Give each chain's queue its share of one array, and return that array's length."""
        work = self._work
        self._row_counts = np.zeros(len(self._live), np.int64)
        passes.measure_queues(self._work, self._down, self._up, self._live, self._row_counts)
        # Add room for two tableaus' rows: a cursor that wraps round skips the end of its queue, and
        # a tableau may write rows before it has read all of its own.
        sizes = work["queue_peaks"][: work["chains"]] + 2 * self._stocks.padded_rows + 2
        work["queue_starts"][: len(sizes) + 1] = edges = np.cumsum([1, *sizes])
        work["reading"] = work["writing"] = work["queue_starts"][:-1]
        return int(edges[-1])

    def _choose_saved(self, views: Sequence[Position], spare_bytes: int) -> int:
        """Choose the tableaus whose values of drawing are saved, and return their count of rows."""
        is_saved = np.zeros(len(self._numbers), np.bool_)
        for view in views:
            if (tableau := self._find(view)) is not None:
                is_saved[list(self._ends_of_runs(tableau, ranks_of(view).waste))] = True
        if spare_bytes:
            from_here_up = np.bincount(self._cards_left, self._row_counts)[::-1].cumsum()[::-1]
            is_saved |= (VECTOR_BYTES * from_here_up <= spare_bytes)[self._cards_left]
        rows = self._row_counts[is_saved]
        self._saved_at = np.full(len(is_saved), -1)
        self._saved_at[is_saved] = rows.cumsum() - rows
        return int(rows.sum())

    def _value_live_rows(self, queue_rows: int, saved_rows: int) -> None:
        # The kernel maximises values that are never negative, so it holds a score as
        # `cards - score`, where `cards` is the size of the first view's tableau.
        cards, for_score = self.view.cards_left, self._goal == "score"
        cleared = self._stocks.orders * (cards + self._stocks.sizes if for_score else 1)
        stopped = (cards - self._cards_left) * for_score
        endings = cleared.astype(np.float32), stopped.astype(np.float32)
        queues = aligned((queue_rows, 1 << LANE_CARDS), np.float32)
        queues[0] = 0
        self._saved = aligned((saved_rows, 1 << LANE_CARDS), np.float32)
        lattice = self._work, self._down, self._up, self._live
        for tableaus in self._slices(1 - self._done):
            passes.evaluate(*lattice, *endings, queues, self._saved_at, self._saved, *tableaus)

    # Reading the values

    def values(self, view: Position) -> Values | None:
        """Return the value of each legal move in a view that followed the first, if it is saved."""
        if (tableau := self._find(view)) is None:
            return None
        row, lane = self._stocks.locate(map(rank_of, view.stock))
        chains, values = self._odometer.digits_of(view), Values()
        for move in view.legal_moves():
            # A play is worth as much as the best tableau in which to stop its run and draw.
            source = move.source
            ends = {tableau} if source == "stock" else self._after(tableau, chains[source])
            if any(self._saved_at[end] < 0 for end in ends):
                return None
            best = max((self._drawing(end, row, lane) for end in ends), default=0.0)
            mean, cards = best / float(self._stocks.orders[row, lane]), self.view.cards_left
            values[source] = cards - mean if self._goal == "score" else min(mean, 1.0)
        return values

    def _find(self, view: Position) -> int | None:
        """Return the index of a view's tableau, or None if it is out of focus."""
        number = self._odometer.number_of(view)
        index = int(self._numbers.searchsorted(number))
        return index if self._numbers[index] == number else None

    def _after(self, tableau: int, chain: int) -> set[int]:
        """Return the tableaus in which a run can end, if it starts with this play."""
        rank, after = int(self._down.ranks[tableau, chain]), int(self._down.ends[tableau, chain])
        return set() if rank == NO_CARD else self._ends_of_runs(after, rank)

    def _ends_of_runs(self, tableau: int, waste: int) -> set[int]:
        """Return the tableaus that plays alone can lead to, this one included."""
        found, (ranks, ends) = {(tableau, waste)}, self._down
        untried = list(found)
        while untried:
            tableau, waste = untried.pop()
            for after in zip(ends[tableau].tolist(), ranks[tableau].tolist(), strict=True):
                if self._accepts[waste] >> after[1] & 1 and after not in found:
                    found.add(after)
                    untried.append(after)
        return {tableau for tableau, _ in found}

    def _drawing(self, tableau: int, row: int, lane: int) -> float:
        """Return the saved value of drawing. A row that is not live counts as zero."""
        live = int.from_bytes(self._live[tableau].astype("<u4").tobytes(), "little")
        place = self._saved_at[tableau] + (live & ((1 << row) - 1)).bit_count()
        return float(self._saved[place, lane]) if live >> row & 1 else 0.0
