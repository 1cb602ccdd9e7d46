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

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.ranks import NO_CARD, RANK_CODES, RANK_COUNT
from golfsolve.hidden import LATTICE_COLUMNS as _COLUMNS
from golfsolve.jit import Bytes, as_int, helper, kernel
from golfsolve.jit.vectors import (
    Vector,
    bit_count,
    lanes_below,
    load,
    lowest_bit,
    maximum,
    prefetch,
    store,
    without_bit,
)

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


# Finds the *live* positions: those that play can reach, and from which it can win.
#
# Both tests assume the luckiest order of the stock, so a position that fails either one cannot
# affect the value.
#
# For each tableau and play we keep a *set* of stocks. `lattice` explains rows and lanes. Here a row
# is a 16-bit word with a bit for each lane, and a set is one such word for every row. All sets lie
# in one flat array, so that adding or removing a card is a load from a fixed distance away.
#
# If play can reach a tableau with some stock, it can with any part of that stock, by drawing the
# rest. If it can win with some stock, it can with any that contains it. So the sets are closed
# under subsets going forward, and under supersets going backward. That is why one draw, of the host
# itself, stands for any sequence of draws that ends on that host, and why each pass starts with the
# set of all stocks. This assumes a player who is free to draw.

Sets = NDArray[np.uint16]

_LANES_WITHOUT = (0x5555, 0x3333, 0x0F0F, 0x00FF)  # by lane card, a bit for each lane that lacks it


@helper
def _clear(sets: Sets, target: int, size: int, word: int) -> None:
    """Fill `size` rows, from `target` on, with one word."""
    for row in range(0, size, ROWS_PER_WORD):
        store(sets, target + row, word)


@helper
def _merge(sets: Sets, target: int, source: int, size: int) -> None:
    """Add the set at `source` to the set at `target`."""
    for row in range(0, size, ROWS_PER_WORD):
        store(sets, target + row, load(sets, target + row) | load(sets, source + row))


@helper
def _merge_with_draw(
    work: Any, sets: Sets, masks: Sets, target: int, source: int, rank: int, backward: bool
) -> None:
    """Add to `target` each stock that is left by drawing a host of `rank` from one in `source`.

    With `backward`, undo the draw instead: add each stock of `source` with a host put back.
    """
    for card in range(LANE_CARDS):
        if (work.accepts[work.lane_ranks[card]] >> rank) & 1:
            up, down = (1 << card, 0) if backward else (0, 1 << card)
            for row in range(0, work.padded_rows, ROWS_PER_WORD):
                moved = ((load(sets, source + row) >> down) & _LANES_WITHOUT[card]) << up
                store(sets, target + row, load(sets, target + row) | moved)
    for digit in range(work.digits):
        if (work.accepts[work.digit_ranks[digit]] >> rank) & 1:
            shifted = source + work.digit_strides[digit] * (-1 if backward else 1)
            for row in range(0, work.padded_rows, ROWS_PER_WORD):
                moved = load(sets, shifted + row) & load(masks, (digit, row))
                store(sets, target + row, load(sets, target + row) | moved)


@helper
def _ring_slot(work: Any, column: int, step: int) -> int:
    """Return where a column's ring buffer holds the set that it sends at this step.

    The ring has `stride + 1` slots, so the set that was sent `stride` steps ago is at `step + 1`.
    """
    slot = work.ring_starts[column] + step % (work.column_strides[column] + 1)
    return as_int(slot * work.padded_rows)


@helper
def _keep_reached(work: Any, sets: Sets, here: int, live: Live, reached: Sets) -> int:
    """Clear in `live` each row with no stock in the set at `here`. Return 0 if no row is left.

    If the stack `reached` is in use, push the set's non-empty vectors, for the backward pass.
    """
    any_row = 0
    for word in range(len(live)):
        stocks = load(sets, here + word * ROWS_PER_WORD)
        live[word] &= ~lanes_below(stocks, 1)
        any_row |= live[word]
        if len(reached):
            store(reached, work.stacked, stocks)
            work.stacked += ROWS_PER_WORD * (live[word] != 0)
    return any_row


@helper
def _keep_winnable(work: Any, sets: Sets, here: int, live: Live, reached: Sets) -> int:
    """Clear in `live` each row with no stock in the set at `here`. Return 0 if no row is left.

    If the stack `reached` is in use, first pop the forward pass's set and intersect the two. A row
    then stays live only if one and the same stock can both be reached and win.
    """
    any_row = 0
    for word in range(len(live) - 1, -1, -1):
        stocks = load(sets, here + word * ROWS_PER_WORD)
        if len(reached):
            work.stacked -= ROWS_PER_WORD * (live[word] != 0)
            stocks &= load(reached, work.stacked)
        live[word] &= ~lanes_below(stocks, 1)
        any_row |= live[word]
    return any_row


@kernel
def mark_live_rows(
    workspace: NDArray[np.void],
    came_by: NDArray[np.uint8],
    leaves_by: NDArray[np.uint8],
    masks: Sets,
    sets: Sets,
    reached: Sets,
    live: Live,
    alive: NDArray[np.bool_],
    backward: bool,
    first_step: int,
    end_step: int,
) -> None:
    """Clear in `live` the rows that play cannot reach or, backward, from which it cannot win.

    Each step is one tableau. This assumes that the steps before `first_step` are done, and for the
    backward pass that the forward one is. Forward starts from the full tableau, and backward from
    the empty one.

    * `came_by` and `leaves_by` give, by tableau and column, the rank of the card that is played
      on the way in and on the way out, in that direction.
    * `masks` is `Stocks.draw_masks` for that direction.
    * `reached` is a stack that the forward pass fills and the backward pass empties. It may have
      length 0, to save memory, and then more rows stay live.
    * `alive` says of each tableau whether any of its rows is live.
    """
    work: Any = workspace[0]
    size = work.padded_rows
    here, after_draw = size, 2 * size  # two sets to work in, with a margin on each side
    for step in range(first_step, end_step):
        tableau = step if backward else len(alive) - 1 - step
        if not alive[tableau]:
            continue

        # Gather the stocks that arrive from each neighbouring tableau.
        _clear(sets, here, 2 * size, as_int(0 if step else -1))
        senders = 0
        for column in range(work.columns):
            rank = as_int(came_by[tableau, column])
            sender = tableau + work.column_strides[column] * (-1 if backward else 1)
            if rank != NO_CARD and alive[sender]:
                senders |= 1 << column
                work.arrivals[column] = arrival = _ring_slot(work, column, step + 1)
                _merge(sets, here, arrival, size)
                if backward:
                    _merge_with_draw(work, sets, masks, after_draw, arrival, rank, backward)

        if backward:
            any_row = _keep_winnable(work, sets, here, live[tableau], reached)
        else:
            any_row = _keep_reached(work, sets, here, live[tableau], reached)
        alive[tableau] = any_row != 0

        # Send on the stocks that allow each play, either after a draw or straight after a play.
        for column in range(work.columns if any_row else 0):
            rank = as_int(leaves_by[tableau, column])
            if rank == NO_CARD:
                continue
            sent = _ring_slot(work, column, step)
            on_first_waste = step == 0 and (work.accepts[work.waste] >> rank) & 1
            _clear(sets, sent, size, as_int(-1 if on_first_waste else 0))
            if backward:
                _merge(sets, sent, after_draw, size)
            else:
                _merge_with_draw(work, sets, masks, sent, here, rank, backward)
            for other in range(work.columns):
                other_rank = as_int(came_by[tableau, other])
                waste, card = (rank, other_rank) if backward else (other_rank, rank)
                if (senders >> other) & (work.accepts[waste] >> card) & 1:
                    _merge(sets, sent, work.arrivals[other], size)


# Computes the value of best play with the stock face down, for every live tableau and stock.
#
# Values are kept multiplied by the number of permutations of the stock, so a chance to win becomes
# the number of permutations that best play wins. A draw's value is then a plain sum over the cards
# that can come, and choosing between moves is still a maximum. No value is negative, and a row that
# is not live counts as zero: it is either lost or unreachable.
#
# `lattice` explains rows, lanes and planes. The tableaus are valued in the order of their numbers,
# from the empty one up. Each column has a queue, through which a tableau sends its value to the
# tableau with one more card in that column. There it is the value of playing that card.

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
