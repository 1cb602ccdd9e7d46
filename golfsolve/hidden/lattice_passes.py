"""The kernels of the lattice: one finds the positions that matter, and the next values them.

To a player who cannot see the stock, a position is a tableau, a waste card, and the cards in the
stock without their order.

* The tableaus are listed in the order of their numbers (see `odometer`), with `Links` for plays.
* Four stock cards, of its rarest ranks, each have a bit that is set while the card is in the stock.
  Those bits give a *lane*, from 0 to 15.
* The other stock cards give a *row*: a mixed-radix number whose *digits* count each rank's cards.

So one vector holds the 16 lanes of a row, and every move lowers the tableau, the row or the lane.
The waste needs no number: values belong to moves, and the waste only says which moves are legal.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.cards import WILD
from golfsolve.game.ranks import KINDS, NO_CARD, RANK_CODES
from golfsolve.hidden.odometer import MOST_CHAINS
from golfsolve.jit import Bytes, Integers, Record, as_int, helper, kernel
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
MOST_ROWS = 40_000  # enough for any 23 cards of one deck
ANY_RANK = RANK_CODES - 1  # what a Joker on the waste has for its neighbours
_LANES, _BLOCK_ROWS = 2**LANE_CARDS, 32
# A *plane* holds one move's values for a block of rows. Each chain has one, and three more follow:
# one of zeros, for a rank that is not exposed; one for the draw; and one for the best of all plays.
_NO_PLAY, _DRAWING, _ANY_PLAY = range(MOST_CHAINS, MOST_CHAINS + 3)
_LANES_WITHOUT = (0x5555, 0x3333, 0x0F0F, 0x00FF)  # by lane card, a bit for each lane that lacks it
_FIRST_LONG_QUEUE = 3  # earlier chains' queues stay in the cache, and need no prefetch

Live = NDArray[np.uint32]  # a bit for each *live* row, which can affect the answer
Sets = NDArray[np.uint16]
Rows = NDArray[np.uint16]
Floats = NDArray[np.float32]

WORKSPACE = np.dtype(
    [
        ("block", "f4", (_ANY_PLAY + 1, _BLOCK_ROWS + 1, _LANES)),  # the + 1 avoids cache conflicts
        ("draws", "f4", (MOST_ROWS + KINDS, _LANES)),  # one tableau's draw values, by row
        # The rules and the position
        ("accepts", "i8", RANK_CODES),
        ("neighbours", "i8", (2, RANK_CODES)),
        ("has_jokers", "i8"),
        ("waste", "i8"),
        ("chains", "i8"),
        ("lane_ranks", "i8", LANE_CARDS),
        ("digits", "i8"),
        ("digit_ranks", "i8", KINDS),
        ("digit_strides", "i8", KINDS),
        ("padded_rows", "i8"),
        # By row and digit, the row with one more such card, or a spare row if there is none.
        ("row_with", "u2", (MOST_ROWS, RANK_CODES)),
        # For finding the live rows
        ("ring_starts", "i8", MOST_CHAINS),
        ("ring_sizes", "i8", MOST_CHAINS),
        ("stacked", "i8"),  # how many words are on the stack of reached sets
        ("arrivals", "i8", MOST_CHAINS),  # where the set lies that each chain's ring delivers now
        # For valuing them
        ("queue_peaks", "i8", MOST_CHAINS),
        ("queue_starts", "i8", MOST_CHAINS + 1),
        ("reading", "i8", MOST_CHAINS),
        ("writing", "i8", MOST_CHAINS),
        ("plays", "i8"),  # how many chains the current tableau can play from
        ("playable", "i8", MOST_CHAINS),  # those chains
        ("rank_planes", "i8", RANK_CODES),  # by rank, the plane with its best play
        ("digit_planes", "i8", (KINDS, 2)),  # the planes of the ranks that each digit accepts
        ("twin_planes", "i8", MOST_CHAINS),  # a plane of plays that are legal whenever this one is
        ("rows", "u2", MOST_ROWS),  # the live rows of the current tableau
    ]
)


class Links(NamedTuple):
    """The plays between the listed tableaus, by tableau and chain, followed in one direction."""

    ranks: Bytes  # the card that is played, or NO_CARD if no listed tableau is at the other end
    ends: NDArray[np.int32]  # the tableau at the other end


@kernel
def link_tableaus(
    work: Record, numbers: Integers, strides: Integers, tops: Bytes, down: Links, up: Links
) -> None:
    """Find the plays between the tableaus with these numbers, and make each ring span its plays.

    `tops` is the odometer's. `down` leads to fewer cards, and `up` back again.
    """
    for chain in range(work.chains):
        after = longest = 0
        for before in range(len(numbers)):
            wanted, rank = numbers[before] - strides[chain], tops[numbers[before], chain]
            while numbers[after] < wanted:
                after += 1
            if rank != NO_CARD and numbers[after] == wanted:
                down.ranks[before, chain] = up.ranks[after, chain] = rank
                down.ends[before, chain], up.ends[after, chain] = after, before
                longest = max(longest, before - after)
        work.ring_sizes[chain] = longest + 1


# Finding the live positions: those that play can reach, and from which it can win. Both tests
# assume the luckiest order of the stock, so a position that fails either cannot affect the value.
#
# For each tableau and play we keep a *set* of stocks. Here a row is a 16-bit word with a bit for
# each lane, and a set is one such word for every row. All sets lie in one flat array, so that
# adding or removing a card is a load from a fixed distance away.
#
# If play can reach a tableau with some stock, it can with any part of that stock, by drawing the
# rest. If it can win with some stock, it can with any that contains it. So the sets are closed
# under subsets going forward, and under supersets going backward. That is why one draw, of the host
# itself, stands for any sequence of draws that ends on that host, and why each pass starts with the
# set of all stocks. This assumes a player who is free to draw.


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
    work: Record, sets: Sets, masks: Sets, target: int, source: int, rank: int, backward: bool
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
def _ring_slot(work: Record, chain: int, sender: int) -> int:
    """Return where a chain's ring buffer holds the set that a tableau sends."""
    return as_int((work.ring_starts[chain] + sender % work.ring_sizes[chain]) * work.padded_rows)


@helper
def _keep_live(
    work: Record, sets: Sets, here: int, live: Live, reached: Sets, backward: bool
) -> int:
    """Clear in `live` each row with no stock in the set at `here`. Return 0 if no row is left.

    If the stack `reached` is in use, the forward pass pushes the set's non-empty vectors. The
    backward pass first pops that set and intersects the two. A row then stays live only if one and
    the same stock can both be reached and win.
    """
    any_row = 0
    for step in range(len(live)):
        word = len(live) - 1 - step if backward else step
        stocks = load(sets, here + word * ROWS_PER_WORD)
        if len(reached) and backward:
            work.stacked -= ROWS_PER_WORD * (live[word] != 0)
            stocks &= load(reached, work.stacked)
        live[word] &= ~lanes_below(stocks, 1)
        any_row |= live[word]
        if len(reached) and not backward:
            store(reached, work.stacked, stocks)
            work.stacked += ROWS_PER_WORD * (live[word] != 0)
    return any_row


@kernel
def mark_live_rows(
    work: Record,
    came_by: Links,
    leaves_by: Links,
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

    * `came_by` and `leaves_by` are the plays into each tableau and out of it, in that direction.
    * `masks` is `Stocks.draw_masks` for that direction.
    * `reached` is a stack that the forward pass fills and the backward pass empties. It may have
      length 0, to save memory, and then more rows stay live.
    * `alive` says of each tableau whether any of its rows is live.
    """
    size = work.padded_rows
    here, after_draw = size, 2 * size  # two sets to work in, with a margin on each side
    for step in range(first_step, end_step):
        tableau = step if backward else len(alive) - 1 - step
        if not alive[tableau]:
            continue

        # Gather the stocks that arrive from each neighbouring tableau.
        _clear(sets, here, 2 * size, as_int(0 if step else -1))
        senders = 0
        for chain in range(work.chains):
            rank, sender = as_int(came_by.ranks[tableau, chain]), came_by.ends[tableau, chain]
            if rank != NO_CARD and alive[sender]:
                senders |= 1 << chain
                work.arrivals[chain] = arrival = _ring_slot(work, chain, as_int(sender))
                _merge(sets, here, arrival, size)
                if backward:
                    _merge_with_draw(work, sets, masks, after_draw, arrival, rank, backward)

        any_row = _keep_live(work, sets, here, live[tableau], reached, backward)
        alive[tableau] = any_row != 0

        # Send on the stocks that allow each play, either after a draw or straight after a play.
        for chain in range(work.chains if any_row else 0):
            rank = as_int(leaves_by.ranks[tableau, chain])
            if rank == NO_CARD:
                continue
            sent = _ring_slot(work, chain, tableau)
            on_first_waste = step == 0 and (work.accepts[work.waste] >> rank) & 1
            _clear(sets, sent, size, as_int(-1 if on_first_waste else 0))
            if backward:
                _merge(sets, sent, after_draw, size)
            else:
                _merge_with_draw(work, sets, masks, sent, here, rank, backward)
            for other in range(work.chains):
                other_rank = as_int(came_by.ranks[tableau, other])
                waste, card = (rank, other_rank) if backward else (other_rank, rank)
                if (senders >> other) & (work.accepts[waste] >> card) & 1:
                    _merge(sets, sent, work.arrivals[other], size)


# Valuing the live positions. Values are kept multiplied by the number of permutations of the stock,
# so a chance to win becomes the number of permutations that best play wins. A draw's value is then
# a plain sum over the cards that can come, and choosing between moves is still a maximum. No value
# is negative, and a row that is not live counts as zero: it is lost, unreachable or out of focus.
#
# The tableaus are valued from the empty one up. Each chain has a queue, through which a tableau
# sends its value to the tableau with one more card in that chain. There it is the value of playing
# that card.


@kernel
def measure_queues(work: Record, down: Links, up: Links, live: Live, row_counts: Integers) -> None:
    """Count each tableau's live rows, and set `queue_peaks`: the most that ever wait in a queue.

    This assumes that `live` is final. A row is sent only if it is live at both ends of the play.
    """
    for tableau in range(len(live)):
        for word in range(live.shape[1]):
            row_counts[tableau] += bit_count(live[tableau, word])
    for chain in range(work.chains):
        waiting = peak = 0
        for tableau in range(len(live)):
            if not row_counts[tableau]:
                continue
            below, above = down.ends[tableau, chain], up.ends[tableau, chain]
            for word in range(live.shape[1] if down.ranks[tableau, chain] != NO_CARD else 0):
                waiting -= bit_count(live[tableau, word] & live[below, word])
            for word in range(live.shape[1] if up.ranks[tableau, chain] != NO_CARD else 0):
                waiting += bit_count(live[tableau, word] & live[above, word])
            peak = max(peak, waiting)
        work.queue_peaks[chain] = peak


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
def _wrapped(work: Record, chain: int, cursor: int) -> int:
    """Return a queue's cursor, moved back to the start if a whole tableau's rows might not fit."""
    start: int = work.queue_starts[chain]
    return start if cursor + work.padded_rows >= work.queue_starts[chain + 1] else cursor


@helper
def _planes_on(work: Record, waste: int) -> tuple[int, int]:
    """Return the planes of the two ranks that can go on a waste card."""
    return work.rank_planes[work.neighbours[0, waste]], work.rank_planes[work.neighbours[1, waste]]


@helper
def _best_play(work: Record, planes: Any, slot: int) -> Vector:
    """Return the better of two planes' values for one row of the block."""
    return maximum(load(work.block, (planes[0], slot)), load(work.block, (planes[1], slot)))


@helper
def _assign_planes(work: Record, tops: Bytes) -> None:
    """List the chains that a tableau can play from, and give each rank the plane of its best play.

    A Joker goes wherever another card does, so Jokers come first, as every rank's twins.
    """
    work.plays, on_any = 0, _NO_PLAY
    for chain in range(work.chains):
        if tops[chain] == WILD:
            work.playable[work.plays], work.twin_planes[chain], on_any = chain, on_any, chain
            work.plays += 1
    for rank in range(ANY_RANK):
        work.rank_planes[rank] = on_any
    work.rank_planes[ANY_RANK] = _ANY_PLAY
    for chain in range(work.chains):
        rank = tops[chain]
        if rank < WILD:
            work.playable[work.plays], work.twin_planes[chain] = chain, work.rank_planes[rank]
            work.rank_planes[rank] = chain
            work.plays += 1
    for digit in range(work.digits):
        below, above = _planes_on(work, work.digit_ranks[digit])
        work.digit_planes[digit, 0], work.digit_planes[digit, 1] = below, above


@helper
def _list_rows(work: Record, live: Live) -> int:
    """List a tableau's live rows, clear their sums in `draws`, and return how many they are."""
    count = 0
    for word in range(len(live)):
        bits = as_int(live[word])
        while bits:
            work.rows[count] = row = word * ROWS_PER_WORD + lowest_bit(bits)
            store(work.draws, row, 0)
            count += 1
            bits &= bits - 1
    return count


@helper
def _receive(work: Record, chain: int, sent: Live, queues: Floats, rows: Rows) -> None:
    """Fill a chain's plane from its queue, which has a value for each row that is live in `sent`.

    The plane takes the better of that play and its twin.
    """
    cursor, twin = work.reading[chain], work.twin_planes[chain]
    for slot in range(len(rows)):
        present = _is_live(sent, rows[slot])
        read = cursor * present  # row 0 of the queues holds zeros
        best = maximum(load(queues, read), load(work.block, (twin, slot)))
        store(work.block, (chain, slot), best)
        cursor += present
    work.reading[chain] = cursor


@helper
def _value_draws(work: Record, queues: Floats, rows: Rows) -> None:
    """Fill the _DRAWING plane with the value of drawing from each of a block's rows.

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
        store(work.block, (_DRAWING, slot), draw)

        # This loop is all arithmetic, so there is time to prefetch the queues' next rows.
        for chain in range(_FIRST_LONG_QUEUE, work.chains):
            prefetch(queues, work.reading[chain] + slot)
            prefetch(queues, work.writing[chain] + slot)

        for digit in range(work.digits):
            planes = work.digit_planes[digit, 0], work.digit_planes[digit, 1]
            best, fuller = maximum(draw, _best_play(work, planes, slot)), work.row_with[row, digit]
            store(work.draws, fuller, load(work.draws, fuller) + best)


@helper
def _send(work: Record, chain: int, waste: int, wanted: Live, queues: Floats, rows: Rows) -> None:
    """Queue the value of the best move on `waste`, for each row that is live in `wanted`."""
    cursor, planes = work.writing[chain], _planes_on(work, waste)
    slots = _live_slots(wanted, rows)
    while slots:
        slot = lowest_bit(slots)
        best = maximum(load(work.block, (_DRAWING, slot)), _best_play(work, planes, slot))
        store(queues, cursor, best)
        cursor, slots = cursor + 1, slots & (slots - 1)
    work.writing[chain] = cursor


@helper
def _merge_plays(work: Record, slots: int) -> None:
    """Fill the _ANY_PLAY plane, for a Joker on the waste, with the best of all plays."""
    for slot in range(slots):
        best = load(work.block, (_NO_PLAY, slot))
        for play in range(work.plays):
            best = maximum(best, load(work.block, (work.playable[play], slot)))
        store(work.block, (_ANY_PLAY, slot), best)


@kernel
def evaluate(
    work: Record,
    down: Links,
    up: Links,
    live: Live,
    cleared: Floats,
    stopped: Floats,
    queues: Floats,
    saved_at: Integers,
    saved: Floats,
    first_tableau: int,
    end_tableau: int,
) -> None:
    """Value a range of tableaus, and save the values of drawing in some of them.

    This assumes that all lower tableaus are done, and that the queues are as large as
    `measure_queues` found. `cleared` is the empty tableau's value by row, and `stopped` is each
    tableau's value once the stock has run out. `saved_at` gives the place in `saved` of each
    tableau's first live row, or is -1.
    """
    for tableau in range(first_tableau, end_tableau):
        count = _list_rows(work, live[tableau])
        if not count:
            continue
        _assign_planes(work, down.ranks[tableau])
        for chain in range(work.chains):
            work.reading[chain] = _wrapped(work, chain, work.reading[chain])
            work.writing[chain] = _wrapped(work, chain, work.writing[chain])
        work.draws[0, 0] = stopped[tableau]

        # Work in blocks of rows, so that the planes stay in the fastest cache.
        for first in range(0, count, _BLOCK_ROWS):
            rows = work.rows[first : min(first + _BLOCK_ROWS, count)]
            for play in range(work.plays):
                chain = work.playable[play]
                _receive(work, chain, live[down.ends[tableau, chain]], queues, rows)
            if work.has_jokers:
                _merge_plays(work, len(rows))
            if tableau:
                _value_draws(work, queues, rows)
            else:
                for slot in range(len(rows)):
                    store(work.block, (_DRAWING, slot), load(cleared, rows[slot]))
            for slot in range(len(rows) if saved_at[tableau] >= 0 else 0):
                store(saved, saved_at[tableau] + first + slot, load(work.block, (_DRAWING, slot)))
            for chain in range(work.chains):
                waste = as_int(up.ranks[tableau, chain])
                if waste != NO_CARD:
                    _send(work, chain, waste, live[up.ends[tableau, chain]], queues, rows)
