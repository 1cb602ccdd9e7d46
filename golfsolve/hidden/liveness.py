"""Finds the *live* positions: those that play can reach, and from which it can win.

Both tests assume the luckiest order of the stock, so a position that fails either one cannot affect
the value.

For each tableau and play we keep a *set* of stocks. `lattice` explains rows and lanes. Here a row
is a 16-bit word with a bit for each lane, and a set is one such word for every row. All sets lie in
one flat array, so that adding or removing a card is a load from a fixed distance away.

If play can reach a tableau with some stock, it can with any part of that stock, by drawing the
rest. If it can win with some stock, it can with any that contains it. So the sets are closed under
subsets going forward, and under supersets going backward. That is why one draw, of the host itself,
stands for any sequence of draws that ends on that host, and why each pass starts with the set of
all stocks. This assumes a player who is free to draw.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.ranks import NO_CARD
from golfsolve.hidden.lattice import LANE_CARDS, ROWS_PER_WORD, Live
from golfsolve.jit import as_int, helper, kernel
from golfsolve.jit.vectors import lanes_below, load, store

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
