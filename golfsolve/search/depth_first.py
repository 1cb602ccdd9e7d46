"""The depth-first search, with a transposition table, and its own stack so that it can pause.

From its high bits to its low, a state holds the tableau, the waste's rank and the cards drawn. One
step of the search is any number of draws and then one play.

The table's buckets are a power of two in number. Each is a cache line of eight states, which are
stored in full, so two are never confused. A full bucket evicts one, which costs only time. In games
where fewer draws dominate (`prunes_more_draws`), a state's bucket depends on its tableau alone, so
that one look finds every recorded visit to that tableau.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.jit import helper, kernel
from golfsolve.jit.vectors import lanes_below, least_lane, load, lowest_bit, prefetch, store
from golfsolve.search.plays import list_plays, score_of
from golfsolve.search.state import (
    CROWDED,
    DRAWN_MASK,
    EXHAUSTED,
    NEVER,
    PAUSED,
    REACHED,
    TABLEAU_MASK,
    TABLEAU_SHIFT,
    WASTE_MASK,
)

SLOTS = 8
EMPTY = (1 << 63) - 1  # an unused slot, which is greater than every state
_POSITIVE = (1 << 63) - 1  # masks off the sign bit

TranspositionTable = NDArray[np.int64]


@helper
def hash_key(key: int) -> int:
    """Return 31 well-mixed bits of a key, by Fibonacci hashing."""
    return ((key * -0x61C8864680B583EB) >> 33) & 0x7FFFFFFF


@helper
def _bucket(work: Any, state: int, buckets: int) -> int:
    """Return the index of a state's bucket in a table of this many."""
    return (hash_key(state >> (TABLEAU_SHIFT * work.prunes_more_draws)) * buckets) >> 31


@helper
def _visit(work: Any, table: TranspositionTable, state: int) -> int:
    """Return -1 if a state can be skipped, and otherwise record it in the table.

    It can be skipped if the table has the same tableau and waste with no more draws (or with just
    as many, in a game where fewer draws do not dominate). Every step removes a card, so the search
    of that earlier state is over; and it found nothing with a target that was no lower than ours.

    For a state that is recorded, return the fewest draws of any earlier visit to its tableau, or
    NEVER if there was none. `list_plays` uses that to skip the plays that were tried then.
    """
    bucket = _bucket(work, state, work.buckets)
    entries = load(table, bucket)
    drawn = state & DRAWN_MASK if work.prunes_more_draws else 0
    # An entry with our tableau and waste gives its draws here. Any other gives more than NEVER.
    matching_draws = (entries - (state - drawn)) & _POSITIVE
    if lanes_below(matching_draws, drawn + 1):
        return -1
    # Replace the same tableau and waste with more draws, or else an empty slot, or else any.
    dominated = lanes_below(matching_draws, NEVER) & -work.prunes_more_draws
    slots = dominated or ~lanes_below(entries, EMPTY) & ((1 << SLOTS) - 1)
    if not slots:
        slots = 1 << (work.nodes & (SLOTS - 1))
        work.evictions += 1
    table[bucket, lowest_bit(slots)] = state
    tableau_draws = ((entries & ~WASTE_MASK) - (state & TABLEAU_MASK)) & _POSITIVE
    fewest: int = min(least_lane(tableau_draws), NEVER)
    return fewest if work.prunes_more_draws else NEVER


@helper
def _push_plays(work: Any, table: TranspositionTable, count: int, cards_left: int) -> None:
    """Push the states that the listed plays lead to, with the most promising on top.

    That is the one with the fewest draws, and then the one whose played card has most burden.
    """
    first = work.pending
    for play in range(count):
        state = work.plays[play]
        prefetch(table, _bucket(work, state, work.buckets))
        priority = work.play_burdens[play] - ((state & DRAWN_MASK) << 20)
        index = first + play
        while index > first and work.priorities[index - 1] > priority:
            work.stack[index] = work.stack[index - 1]
            work.priorities[index] = work.priorities[index - 1]
            index -= 1
        work.stack[index], work.priorities[index] = state, priority
        work.stack_cards[first + play] = cards_left - 1
    work.pending += count


@kernel
def search(
    workspace: NDArray[np.void], table: TranspositionTable, node_limit: int, may_grow: bool
) -> int:
    """Search the states on the stack, save the best line met, and return why the search stopped.

    This assumes that `target` has not risen since the table was emptied. EXHAUSTED proves that no
    line reaches `target`. After REACHED the caller may lower the target and go on. After PAUSED, at
    the node limit, it may go on as it is. CROWDED asks for a larger table, if `may_grow` allows.
    """
    work: Any = workspace[0]
    while work.pending:
        if work.nodes >= node_limit:
            return PAUSED
        if may_grow and work.evictions > (work.buckets >> 3):
            return CROWDED
        work.pending -= 1
        state, cards_left = work.stack[work.pending], work.stack_cards[work.pending]
        drawn_before = _visit(work, table, state)
        if drawn_before < 0:
            continue
        work.nodes += 1
        work.line[cards_left] = state  # the states on the way here, by their cards left
        _push_plays(work, table, list_plays(work, state, drawn_before), cards_left)
        score = score_of(work, state, cards_left)
        if score < work.best_score:
            work.best_score = score
            for step in range(cards_left, work.cards):
                work.best_line[step] = work.line[step]
            if score <= work.target:
                return REACHED
    return EXHAUSTED


@kernel
def double_table(workspace: NDArray[np.void], table: TranspositionTable) -> None:
    """Double the buckets in use, in place: bucket b splits into 2b and 2b + 1.

    This assumes that `table` has room for twice `work.buckets`.
    """
    work: Any = workspace[0]
    buckets = work.buckets
    work.buckets, work.evictions = 2 * buckets, 0
    for bucket in range(buckets - 1, -1, -1):
        store(table, 2 * bucket + 1, EMPTY)
        store(table, 2 * bucket, load(table, bucket))
        for slot in range(SLOTS):
            state = table[2 * bucket, slot]
            table[2 * bucket, slot] = EMPTY
            table[(_bucket(work, state, 2 * buckets) & 1) | (2 * bucket), slot] = state
