"""The depth-first search: is there a line that scores the *target* or less?

One step is any number of draws and then one play. The search keeps its own stack, and does not
recurse, so that it can return to Python at any node and go on later.
"""

import numpy as np

from golfsolve.game.layout import MOST_CARDS
from golfsolve.jit import Record, helper, kernel
from golfsolve.search.encoding import MOST_CHAINS, unpack
from golfsolve.search.memo import SEARCHED, Memo, expect, visit
from golfsolve.search.pruning import list_plays

# Why a search returned to Python.
EXHAUSTED = 0  # it is proven that no line that reaches the target beats the best line
REACHED = 1  # the best line now reaches the target, which may be lowered before going on
PAUSED = 2  # at the node limit
CROWDED = 3  # the memo should grow
INCONCLUSIVE = 4  # a beam ended after dropping states

# The best line found so far, by this search or by a beam.
BEST = np.dtype(
    [
        ("score", "i8"),
        ("nodes", "i8"),  # how many states have been expanded in looking for it
        ("line", "i8", MOST_CARDS + 1),  # its states, indexed by the cards left in each
    ]
)

_MOST_PENDING = MOST_CARDS * MOST_CHAINS  # at each depth, at most one play for each chain
STACK = np.dtype(
    [
        ("size", "i8"),
        ("states", "i8", _MOST_PENDING),  # those still to be searched
        ("cards_left", "i8", _MOST_PENDING),
        ("priorities", "i8", _MOST_PENDING),
        ("line", "i8", MOST_CARDS + 1),  # the way to the state being expanded, as in BEST
    ]
)


@kernel
def search(
    tables: Record,
    plays: Record,
    stack: Record,
    memo: Memo,
    best: Record,
    target: int,
    node_limit: int,
    eviction_limit: int,
) -> int:
    """Search the states on the stack, keep the best line met, and return why the search stopped.

    This assumes that the target has not risen since the memo was emptied.
    """
    while stack.size:
        if best.nodes >= node_limit:
            return PAUSED
        if memo.evictions[0] > eviction_limit:
            return CROWDED

        stack.size -= 1
        state, cards_left = stack.states[stack.size], stack.cards_left[stack.size]
        drawn_before = visit(memo, state, best.nodes)
        if drawn_before == SEARCHED:
            continue

        best.nodes += 1
        stack.line[cards_left] = state
        count = list_plays(tables, plays, state, target, drawn_before)
        _push(stack, memo, plays, count, cards_left - 1)

        score = score_of(tables.deal, state, cards_left)
        if score < best.score:
            best.score = score
            for step in range(cards_left, tables.deal.cards):
                best.line[step] = stack.line[step]
            if score <= target:
                return REACHED
    return EXHAUSTED


@helper
def score_of(deal: Record, state: int, cards_left: int) -> int:
    """Return the score if play stopped here: the cards left, or after a win -1 per stock card."""
    _, _, drawn = unpack(state)
    stock_left: int = deal.stock_size - drawn
    return cards_left or -stock_left


@helper
def _push(stack: Record, memo: Memo, plays: Record, count: int, cards_left: int) -> None:
    """Push the states that the listed plays lead to, by an insertion sort with the best on top.

    That is the one with the fewest draws, and then the one whose card has the most burden.
    """
    first = max(stack.size, 0)  # so that the compiler leaves out its code for negative indices
    for play in range(count):
        state = plays.states[play]
        expect(memo, state)
        _, _, drawn = unpack(state)
        priority = plays.burdens[play] - (drawn << 20)
        index = first + play
        while index > first and stack.priorities[index - 1] > priority:
            stack.states[index] = stack.states[index - 1]
            stack.priorities[index] = stack.priorities[index - 1]
            index -= 1
        stack.states[index], stack.priorities[index] = state, priority
        stack.cards_left[first + play] = cards_left
    stack.size += count
