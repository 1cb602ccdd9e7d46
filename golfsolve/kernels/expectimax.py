"""The value of best play with the stock face down, for every live state and stock.

Values are kept multiplied by the number of orders that the stock can be in. For the chance to
win, that is the number of orders that best play wins. A draw's value is then a plain sum over
the cards that can come, and choosing between moves is still a maximum. No value is negative, and
a row that is not live counts as zero: it is either lost or never asked about.

`engines.lattice` explains states, rows and lanes. States go in odometer order from the empty
tableau up. Each sends back, through one queue a column, the value of the play that leads to it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.kernels.encoding import DRAWING, LANE_CARDS, NO_CARD, NO_PLAY, ROWS_PER_WORD
from golfsolve.kernels.jit import helper, kernel
from golfsolve.kernels.vectors import (
    Vector,
    bit_count,
    load,
    lowest_bit,
    maximum,
    store,
    without_bit,
)

Floats = NDArray[np.float32]
Live = NDArray[np.uint32]
Ranks = NDArray[np.uint8]


@kernel
def measure_queues(games: NDArray[np.void], tops: Ranks, live: Live) -> None:
    """Set `queue_peaks`: the most rows that will ever wait in each column's queue."""
    game: Any = games[0]
    for column in range(game.columns):
        stride = game.column_strides[column]
        waiting = peak = 0
        for state in range(len(live)):
            if tops[state, column] != NO_CARD:
                for word in range(live.shape[1]):
                    waiting -= bit_count(live[state, word] & live[state - stride, word])
            if state + stride < len(live) and tops[state + stride, column] != NO_CARD:
                for word in range(live.shape[1]):
                    waiting += bit_count(live[state, word] & live[state + stride, word])
            peak = max(peak, waiting)
        game.queue_peaks[column] = peak


@helper
def _is_live(live: Live, state: int, row: int) -> int:
    return np.int64(live[state, row >> 5] >> (row & 31) & 1)  # type: ignore[return-value]


@helper
def _wrapped(game: Any, column: int, place: int) -> int:
    """Both ends of a queue go back to its start where a whole state might not fit."""
    start: int = game.queue_starts[column]
    return start if place + game.padded_rows >= game.queue_starts[column + 1] else place


@helper
def _list_rows(game: Any, live: Live, state: int) -> int:
    """Number the state's live rows from 1. Other rows keep slot 0, which holds zeros."""
    count = 0
    for word in range(live.shape[1]):
        bits = np.int64(live[state, word])
        while bits:
            count += 1
            game.slot_rows[count] = row = word * ROWS_PER_WORD + lowest_bit(bits)
            game.row_slots[row] = count
            bits &= bits - 1
    return count


@helper
def _receive(game: Any, tops: Ranks, live: Live, queues: Floats, state: int, slots: int) -> None:
    """Put the best play of each exposed rank in a plane of `values`."""
    for rank in range(NO_CARD + 1):
        game.rank_planes[rank] = NO_PLAY
    for column in range(game.columns):
        rank = tops[state, column]
        if rank == NO_CARD:
            continue
        rival, game.rank_planes[rank] = game.rank_planes[rank], column
        sender = state - game.column_strides[column]
        place, read = _wrapped(game, column, game.reading[column]), 0
        for slot in range(1, slots + 1):
            sent = _is_live(live, sender, game.slot_rows[slot])
            read = place * sent  # row 0 of the queues holds zeros
            best = maximum(load(queues, read), load(game.values, (slot, rival)))
            store(game.values, (slot, column), best)
            place += sent
        game.reading[column] = place
        store(game.last_plays, column, load(queues, read))


@helper
def _planes_on(game: Any, waste: int) -> tuple[int, int]:
    """The planes of the two ranks that can go on a waste card."""
    return game.rank_planes[game.neighbours[0, waste]], game.rank_planes[game.neighbours[1, waste]]


@helper
def _best_play(game: Any, slot: int, planes: tuple[int, int]) -> Vector:
    return maximum(load(game.values, (slot, planes[0])), load(game.values, (slot, planes[1])))


@helper
def _value_draws(game: Any, slots: int) -> None:
    """Fill the DRAWING plane, smaller stocks first."""
    for digit in range(game.digits):
        game.digit_planes[digit, 0], game.digit_planes[digit, 1] = _planes_on(
            game, game.digit_ranks[digit]
        )
    planes_0, planes_1 = _planes_on(game, game.lane_ranks[0]), _planes_on(game, game.lane_ranks[1])
    planes_2, planes_3 = _planes_on(game, game.lane_ranks[2]), _planes_on(game, game.lane_ranks[3])
    for slot in range(1, slots + 1):
        row = game.slot_rows[slot]
        from_rows = load(game.stopping, min(row, 1))
        for digit in range(game.digits - 1, -1, -1):
            after = game.row_slots[game.row_without[row, digit]]
            play = _best_play(game, after, (game.digit_planes[digit, 0], game.digit_planes[digit, 1]))
            from_rows += maximum(play, load(game.values, (after, DRAWING)))

        # Lanes depend on the lanes with one card fewer, so round n settles those with n cards.
        play_0, play_1 = _best_play(game, slot, planes_0), _best_play(game, slot, planes_1)
        play_2, play_3 = _best_play(game, slot, planes_2), _best_play(game, slot, planes_3)
        draw = from_rows
        for _ in range(LANE_CARDS):
            low = without_bit(maximum(draw, play_0), 1) + without_bit(maximum(draw, play_1), 2)
            high = without_bit(maximum(draw, play_2), 4) + without_bit(maximum(draw, play_3), 8)
            draw = from_rows + low + high
        store(game.values, (slot, DRAWING), draw)


@helper
def _send(game: Any, lasts: Ranks, live: Live, queues: Floats, state: int, slots: int) -> None:
    for column in range(game.columns):
        if lasts[state, column] == NO_CARD:
            continue
        planes = _planes_on(game, np.int64(lasts[state, column]))
        receiver = state + game.column_strides[column]
        place = _wrapped(game, column, game.writing[column])
        for slot in range(1, slots + 1):
            draw = load(game.values, (slot, DRAWING))
            store(queues, place, maximum(draw, _best_play(game, slot, planes)))
            place += _is_live(live, receiver, game.slot_rows[slot])
        game.writing[column] = place


@kernel
def evaluate(
    games: NDArray[np.void],
    tops: Ranks,
    lasts: Ranks,
    live: Live,
    cleared: Floats,
    stopped: Floats,
    queues: Floats,
    first_state: int,
    end_state: int,
) -> None:
    """Work through some states, leaving the last one's moves in `last_plays` and `last_draw`.

    `cleared` is the empty tableau's value by row, and `stopped` each state's with no stock left.
    """
    game: Any = games[0]
    for state in range(first_state, end_state):
        slots = _list_rows(game, live, state)
        _receive(game, tops, live, queues, state, slots)
        if state:
            game.stopping[0, 0] = stopped[state]
            _value_draws(game, slots)
        else:
            for slot in range(1, slots + 1):
                store(game.values, (slot, DRAWING), load(cleared, game.slot_rows[slot]))
        _send(game, lasts, live, queues, state, slots)
        store(game.last_draw, (), load(game.values, (slots, DRAWING)))
        for slot in range(1, slots + 1):
            game.row_slots[game.slot_rows[slot]] = 0
