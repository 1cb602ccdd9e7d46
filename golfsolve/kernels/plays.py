"""The plays worth trying from a state. Every cut that `lost` and `optimal` rest on is here or
in the memo of `depth_first`.

Fewer draws dominate: of two states with the same tableau and waste rank, the one with fewer
draws can copy any line of the other. So a draw is never a move of its own. To play a card that
the waste refuses, we draw to the first stock card that accepts it.
"""

from typing import Any

from golfsolve.kernels.encoding import (
    DRAWN_MASK,
    ENDING_SHIFT,
    NO_CARD,
    RANK_COUNT,
    TABLEAU_MASK,
    TABLEAU_SHIFT,
    UNCOVERING_SHIFT,
    WASTE_MASK,
    WASTE_SHIFT,
)
from golfsolve.kernels.jit import as_int, helper
from golfsolve.kernels.vectors import Vector, bit_count, lanes_below, load, lowest_bit, store

_ALL_RANKS = (1 << RANK_COUNT) - 1
_WHILE_COVERED = _ALL_RANKS << ENDING_SHIFT  # the facts that hold for a covered card


@helper
def height_of(board: Any, state: int, column: int) -> int:
    """The last mask changes nothing: it shows the compiler that no index is negative."""
    bits: int = board.height_bits
    return (state >> (TABLEAU_SHIFT + column * bits)) & ((1 << bits) - 1) & 15


@helper
def score_of(board: Any, state: int, cards_left: int) -> int:
    stock_size: int = board.stock_size
    return cards_left or (state & DRAWN_MASK) - stock_size


@helper
def _can_walk(board: Any, slack: Vector, endings: int) -> bool:
    """Whether the remaining ranks can form one walk round the circle of 13, with no draws.

    A rank's two edges are crossed twice for each of its cards, less one for each end of the
    walk. The circle being odd, that fixes every edge: edge j is crossed slack[j] times, less one
    if the walk ends on a supplier of group j (see `game_tables`). No count may be negative, and the
    edges in use must form a single arc.
    """
    never, at_most_once = lanes_below(slack, 1) & _ALL_RANKS, lanes_below(slack, 2) & _ALL_RANKS
    while endings:
        shortened = board.walk_ends[lowest_bit(endings)]
        unused = never | (at_most_once & shortened)
        turned = ((unused << 1) | (unused >> (RANK_COUNT - 1))) & _ALL_RANKS
        if not never & shortened and bit_count(unused ^ turned) <= 2:
            return True
        endings &= endings - 1
    return False


@helper
def _survey(board: Any, state: int, wanted: int) -> tuple[int, int, Vector]:
    """The columns that expose a wanted rank, a bit each; all columns' facts; and their slack."""
    candidates = facts = 0
    slack = load(board.supplies, NO_CARD)  # zero, as a vector
    for column in range(board.columns):
        height = height_of(board, state, column)
        slack += load(board.column_slack, (column, height))
        own = board.facts[column, height]
        own &= _WHILE_COVERED if state & board.covered_by[column] else -1
        candidates |= ((own & wanted) != 0) << column
        facts |= own
    return candidates, facts, slack


@helper
def list_plays(board: Any, state: int, drawn_before: int) -> int:
    """Put in `board.plays` the next states that may lead to the target, and count them.

    `drawn_before` is the fewest draws with which this tableau has been searched, or NEVER.
    The cuts gather in `useful`, since branching on them would often be mispredicted.
    """
    drawn, waste = state & DRAWN_MASK, (state & WASTE_MASK) >> WASTE_SHIFT
    accepted = board.accepts[waste]
    wanted = _ALL_RANKS if board.backward else accepted | board.within_reach[drawn]
    candidates, facts, slack = _survey(board, state, wanted)
    taken_care_of = facts >> UNCOVERING_SHIFT

    may_stay = max(board.target, 0)
    draw_limit = board.stock_size + min(board.target, 0)
    slack -= load(board.stock_slack, draw_limit)
    least_slack = 0 - load(board.excused, may_stay)

    count = 0
    while candidates:
        column = lowest_bit(candidates)
        candidates &= candidates - 1
        height = height_of(board, state, column)
        rank = board.top[column, height] & 15

        # 1. Twins. A card that uncovers nothing can wait for another exposed card of its rank:
        # swapping the two in any line is legal, and only uncovers cards sooner.
        idle = ~(board.facts[column, height] >> UNCOVERING_SHIFT) & (1 << rank)
        useful = (idle & taken_care_of) == 0
        taken_care_of |= idle

        # 2. Draws. The target allows only so many. And an earlier search of this tableau could
        # draw to this card, so it has tried whatever follows, unless the card is cheaper now.
        # Backward, where only beams run, it is the run's last card that needs the stock.
        draws = as_int(board.next_draw[drawn, waste if board.backward else rank])
        draws = drawn if (accepted >> rank) & 1 else draws
        useful &= (draws <= draw_limit) & (draws < board.next_draw[drawn_before, rank])

        # 3. Supply. Each card to be played needs a card of its own to go on, so no group of
        # ranks may lack more of those than the cards allowed to stay can excuse.
        slack_after = slack + load(board.taking, rank) + load(board.stock_slack, draws)
        useful &= lanes_below(slack_after, least_slack) == 0

        # 4. One walk. With no draws left, a win is one walk that ends at the foot of a column.
        if useful & (board.wraps != 0) & (draws == draw_limit) & (may_stay == 0):
            useful = _can_walk(board, slack_after, facts >> ENDING_SHIFT)

        one_card = 1 << (TABLEAU_SHIFT + column * board.height_bits)
        board.plays[count] = ((state & TABLEAU_MASK) - one_card) | (rank << WASTE_SHIFT) | draws
        board.play_burdens[count] = board.card_burden[height - 1, rank]
        store(board.play_slack, count, slack_after)
        count += useful
    return count
