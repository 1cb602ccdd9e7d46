"""Computes the value of best play with the stock face down, for every live tableau and stock.

Values are kept multiplied by the number of permutations of the stock, so a chance to win becomes
the number of permutations that best play wins. A draw's value is then a plain sum over the cards
that can come, and choosing between moves is still a maximum. No value is negative, and a row that
is not live counts as zero: it is either lost or unreachable.

`lattice` explains rows, lanes and planes. The tableaus are valued in the order of their numbers,
from the empty one up. Each column has a queue, through which a tableau sends its value to the
tableau with one more card in that column. There it is the value of playing that card.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.ranks import NO_CARD
from golfsolve.hidden.lattice import (
    BLOCK_ROWS,
    DRAWING,
    LANE_CARDS,
    NO_PLAY,
    ROWS_PER_WORD,
    Live,
)
from golfsolve.jit import as_int, helper, kernel
from golfsolve.jit.arrays import Bytes
from golfsolve.jit.vectors import (
    Vector,
    bit_count,
    load,
    lowest_bit,
    maximum,
    prefetch,
    store,
    without_bit,
)

_FIRST_LONG_QUEUE = 3  # earlier columns' queues stay in the cache, and need no prefetch

Floats = NDArray[np.float32]
Rows = NDArray[np.uint16]


@kernel
def measure_queues(workspace: NDArray[np.void], tops: Bytes, live: Live) -> None:
    """Set `queue_peaks`: the most rows that will ever wait in each column's queue.

    This assumes that `live` is final. A row is sent only if it is live at both ends of the play.
    """
    work: Any = workspace[0]
    for column in range(work.columns):
        stride = work.column_strides[column]
        waiting = peak = 0
        for tableau in range(len(live)):
            if tops[tableau, column] != NO_CARD:
                for word in range(live.shape[1]):
                    waiting -= bit_count(live[tableau, word] & live[tableau - stride, word])
            if tableau + stride < len(live) and tops[tableau + stride, column] != NO_CARD:
                for word in range(live.shape[1]):
                    waiting += bit_count(live[tableau, word] & live[tableau + stride, word])
            peak = max(peak, waiting)
        work.queue_peaks[column] = peak


@helper
def _is_live(bits: Live, row: int) -> int:
    """Return 1 if a row's bit is set, and else 0."""
    return as_int((bits[row >> 5] >> (row & 31)) & 1)


@helper
def _live_slots(bits: Live, rows: Rows) -> int:
    """Return a bit for each row of a block that is also live in another tableau's `bits`."""
    slots = 0
    for slot in range(len(rows)):
        slots |= _is_live(bits, rows[slot]) << slot
    return slots


@helper
def _wrapped(work: Any, column: int, cursor: int) -> int:
    """Return a queue's cursor, moved back to the start if a whole tableau's rows might not fit."""
    start: int = work.queue_starts[column]
    return start if cursor + work.padded_rows >= work.queue_starts[column + 1] else cursor


@helper
def _planes_on(work: Any, waste: int) -> tuple[int, int]:
    """Return the planes of the two ranks that can go on a waste card."""
    return work.rank_planes[work.neighbours[0, waste]], work.rank_planes[work.neighbours[1, waste]]


@helper
def _best_play(work: Any, planes: Any, slot: int) -> Vector:
    """Return the better of two planes' values for one row of the block."""
    return maximum(load(work.block, (planes[0], slot)), load(work.block, (planes[1], slot)))


@helper
def _begin_tableau(work: Any, tops: Bytes, live: Live, tableau: int) -> int:
    """List a tableau's live rows, give each exposed rank a plane, and return the count of rows."""
    for rank in range(NO_CARD + 1):
        work.rank_planes[rank] = NO_PLAY
    for column in range(work.columns):
        work.reading[column] = _wrapped(work, column, work.reading[column])
        work.writing[column] = _wrapped(work, column, work.writing[column])
        rank = tops[tableau, column]
        if rank != NO_CARD:
            work.twin_planes[column], work.rank_planes[rank] = work.rank_planes[rank], column
    for digit in range(work.digits):
        below, above = _planes_on(work, work.digit_ranks[digit])
        work.digit_planes[digit, 0], work.digit_planes[digit, 1] = below, above
    count = 0
    for word in range(live.shape[1]):
        bits = as_int(live[tableau, word])
        while bits:
            work.rows[count] = row = word * ROWS_PER_WORD + lowest_bit(bits)
            store(work.draws, row, 0)
            count += 1
            bits &= bits - 1
    return count


@helper
def _receive(work: Any, column: int, sent: Live, queues: Floats, rows: Rows) -> None:
    """Fill a column's plane from its queue, which has a value for each row that is live in `sent`.

    If an earlier column exposes the same rank, the plane takes the better of the two plays.
    """
    cursor, twin = work.reading[column], work.twin_planes[column]
    for slot in range(len(rows)):
        present = _is_live(sent, rows[slot])
        read = cursor * present  # row 0 of the queues holds zeros
        best = maximum(load(queues, read), load(work.block, (twin, slot)))
        store(work.block, (column, slot), best)
        cursor += present
    work.reading[column] = cursor


@helper
def _value_draws(work: Any, queues: Floats, rows: Rows) -> None:
    """Fill the DRAWING plane with the value of drawing from each of a block's rows.

    This assumes that the rows come in ascending order, since each adds its value to the running
    sums, in `draws`, of the rows that have one more card.
    """
    planes_0, planes_1 = _planes_on(work, work.lane_ranks[0]), _planes_on(work, work.lane_ranks[1])
    planes_2, planes_3 = _planes_on(work, work.lane_ranks[2]), _planes_on(work, work.lane_ranks[3])
    for slot in range(len(rows)):
        row = rows[slot]
        play_0, play_1 = _best_play(work, planes_0, slot), _best_play(work, planes_1, slot)
        play_2, play_3 = _best_play(work, planes_2, slot), _best_play(work, planes_3, slot)
        # Lanes depend on the lanes with one card fewer, so round n settles those with n cards.
        draw = from_rows = load(work.draws, row)
        for _ in range(LANE_CARDS):
            low = without_bit(maximum(draw, play_0), 1) + without_bit(maximum(draw, play_1), 2)
            high = without_bit(maximum(draw, play_2), 4) + without_bit(maximum(draw, play_3), 8)
            draw = from_rows + low + high
        store(work.block, (DRAWING, slot), draw)

        # This loop is all arithmetic, so there is time to prefetch the queues' next rows.
        for column in range(_FIRST_LONG_QUEUE, work.columns):
            prefetch(queues, work.reading[column] + slot)
            prefetch(queues, work.writing[column] + slot)

        for digit in range(work.digits):
            planes = work.digit_planes[digit, 0], work.digit_planes[digit, 1]
            best, fuller = maximum(draw, _best_play(work, planes, slot)), work.row_with[row, digit]
            store(work.draws, fuller, load(work.draws, fuller) + best)


@helper
def _send(work: Any, column: int, waste: int, wanted: Live, queues: Floats, rows: Rows) -> None:
    """Queue the value of the best move on `waste`, for each row that is live in `wanted`."""
    cursor, planes = work.writing[column], _planes_on(work, waste)
    slots = _live_slots(wanted, rows)
    while slots:
        slot = lowest_bit(slots)
        best = maximum(load(work.block, (DRAWING, slot)), _best_play(work, planes, slot))
        store(queues, cursor, best)
        cursor, slots = cursor + 1, slots & (slots - 1)
    work.writing[column] = cursor


@kernel
def evaluate(
    workspace: NDArray[np.void],
    tops: Bytes,
    lasts: Bytes,
    live: Live,
    cleared: Floats,
    stopped: Floats,
    queues: Floats,
    first_tableau: int,
    end_tableau: int,
) -> None:
    """Value a range of tableaus. The last one's move values stay in `draws` and in the queues.

    This assumes that all lower tableaus are done, and that the queues are as large as
    `measure_queues` found. `cleared` is the empty tableau's value by row, and `stopped` is each
    tableau's value once the stock has run out.
    """
    work: Any = workspace[0]
    for tableau in range(first_tableau, end_tableau):
        count = _begin_tableau(work, tops, live, tableau)
        work.draws[0, 0] = stopped[tableau]

        # Work in blocks of rows, so that the planes stay in the fastest cache.
        for first in range(0, count, BLOCK_ROWS):
            rows = work.rows[first : min(first + BLOCK_ROWS, count)]
            for column in range(work.columns):
                if tops[tableau, column] != NO_CARD:
                    _receive(
                        work, column, live[tableau - work.column_strides[column]], queues, rows
                    )
            if tableau:
                _value_draws(work, queues, rows)
            else:
                for slot in range(len(rows)):
                    store(work.block, (DRAWING, slot), load(cleared, rows[slot]))
            for slot in range(len(rows) if tableau == end_tableau - 1 else 0):
                store(work.draws, rows[slot], load(work.block, (DRAWING, slot)))
            for column in range(work.columns):
                waste = as_int(lasts[tableau, column])
                if waste != NO_CARD:
                    wanted = live[tableau + work.column_strides[column]]
                    _send(work, column, waste, wanted, queues, rows)
