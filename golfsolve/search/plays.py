"""Lists the plays worth trying from a state.

Proofs that a deal is lost or a line is optimal rest on the pruning rules here, and on the
transposition table of depth_first.py. Levels and their facts are explained in state.py, and groups
and slack in tables.py.

A draw is never a move of its own. To play a card that the waste refuses, we draw to the first stock
card that accepts it, which is its next *host*. A player who is free to draw loses nothing by that,
since *fewer draws dominate*: of two states with the same tableau and waste rank, the one with fewer
draws can copy any line of the other. A player who must play has no choice, and draws until some
card fits.
"""

from typing import Any

from golfsolve.game.ranks import KINDS, NO_CARD, RANK_COUNT
from golfsolve.jit import as_int, helper
from golfsolve.jit.vectors import Vector, bit_count, lanes_below, load, lowest_bit, store
from golfsolve.search.state import (
    DRAWN_MASK,
    ENDING_SHIFT,
    NEVER,
    TABLEAU_MASK,
    TABLEAU_SHIFT,
    UNCOVERING_SHIFT,
    WASTE_MASK,
    WASTE_SHIFT,
)

_CIRCLE = (1 << RANK_COUNT) - 1  # a bit for each rank
_ALL_KINDS = (1 << KINDS) - 1  # and one for the Joker
_WHILE_COVERED = _ALL_KINDS << ENDING_SHIFT  # the facts that hold for a covered card


@helper
def find_levels(work: Any, state: int) -> int:
    """Unpack a state's tableau into `work.levels`, and return a bit for each place that is filled.

    For a layout of columns the result is meaningless but harmless, since `covered_by` is all zero.
    """
    filled = rest = state >> TABLEAU_SHIFT
    bits = work.height_bits
    if bits:
        for chain in range(work.chains):
            work.levels[chain] = work.chain_offsets[chain] + (rest & ((1 << bits) - 1))
            rest >>= bits
        return filled
    filled = 0
    for chain in range(work.chains):
        rest, height = divmod(rest, work.chain_offsets[chain + 1] - work.chain_offsets[chain])
        work.levels[chain] = work.chain_offsets[chain] + height
        filled |= work.places[work.levels[chain]]
    return filled


@helper
def score_of(work: Any, state: int, cards_left: int) -> int:
    """Return the score if play stopped here: the cards left, or after a win -1 per stock card."""
    stock_size: int = work.stock_size
    return cards_left or (state & DRAWN_MASK) - stock_size


@helper
def _can_walk(work: Any, slack: Vector, endings: int) -> bool:
    """Say whether the remaining ranks can all be played in one run, if any order were allowed.

    Such a run is a walk on the circle of 13 ranks, in which edge j joins ranks j and j + 1.
    `endings` has a bit for each rank that the last card could have. The two edges beside a rank are
    crossed twice in all for each card of that rank, less one for each end of the walk there. That
    gives 13 equations, which have one solution since 13 is odd. Group j is the six ranks j + 2,
    j + 4, ..., j + 12, counted round the circle, and the other seven ranks are its hosts. Edge j is
    crossed slack[j] times, less one if the walk ends on one of those seven. No count may be
    negative, and the edges in use must form a single arc.
    """
    never, at_most_once = lanes_below(slack, 1) & _CIRCLE, lanes_below(slack, 2) & _CIRCLE
    while endings:
        shortened = work.walk_ends[lowest_bit(endings)]
        unused = never | (at_most_once & shortened)
        rotated = ((unused << 1) | (unused >> (RANK_COUNT - 1))) & _CIRCLE
        # A single arc of edges in use has two ends, at which `unused` and `rotated` differ.
        if not never & shortened and bit_count(unused ^ rotated) <= 2:
            return True
        endings &= endings - 1
    return False


@helper
def _sum_up_chains(work: Any, state: int, wanted: int) -> tuple[int, int, Vector]:
    """Return a bit for each chain that exposes a wanted rank, and the chains' facts and slack.

    The facts are ORed together and the slack is summed. This also fills in `work.levels`.
    """
    candidates = facts = 0
    slack = load(work.supplies, NO_CARD)  # a vector of zeros
    filled = find_levels(work, state)
    for chain in range(work.chains):
        level = work.levels[chain]
        slack += load(work.chain_slack, level)
        own = work.facts[level]
        own &= _WHILE_COVERED if filled & work.covered_by[level] else -1
        candidates |= ((own & wanted) != 0) << chain
        facts |= own
    return candidates, facts, slack


@helper
def _first_stop(work: Any, drawn: int, exposed: int, accepted: int) -> int:
    """Return the number of cards drawn when an exposed rank first fits the waste, or NEVER."""
    stop = drawn if exposed & accepted else NEVER
    while exposed:
        stop = min(stop, as_int(work.next_draw[drawn, lowest_bit(exposed)]))
        exposed &= exposed - 1
    return stop


@helper
def _ranks_worth_playing(work: Any, drawn: int, accepted: int, drawn_before: int, most: int) -> int:
    """Return a bit for each rank that can be played within `most` draws, and has not been tried.

    This is the pruning rule "more draws". An earlier search of this tableau, which began with
    `drawn_before` draws, could draw on to any host. So a play is kept only if it now ends with
    fewer cards drawn than it did in that search, which has covered the other plays already.
    """
    now, before = load(work.next_draw, drawn), load(work.next_draw, drawn_before)
    by_drawing = lanes_below(now, before) & lanes_below(now, most + 1)
    at_once = accepted & ~lanes_below(before, drawn + 1)
    return as_int((by_drawing & ~accepted) | at_once) & _ALL_KINDS


@helper
def list_plays(work: Any, state: int, drawn_before: int) -> int:
    """Put in `work.plays` the next states that may lead to the target, and return their number.

    `drawn_before` is the fewest draws with which this tableau has been searched, or NEVER. The
    pruning rules are combined in `useful` without branches, which would often be mispredicted.
    """
    drawn, waste = state & DRAWN_MASK, (state & WASTE_MASK) >> WASTE_SHIFT
    accepted = work.accepts[waste]
    may_stay, backward = max(work.target, 0), work.backward
    draw_limit = work.stock_size + min(work.target, 0)
    most_draws = draw_limit if work.prunes_draws else work.stock_size
    wanted = _ranks_worth_playing(work, drawn, accepted, drawn_before, most_draws)
    candidates, facts, slack = _sum_up_chains(work, state, _ALL_KINDS if backward else wanted)

    # Only stock cards within the draw limit can be hosts. The loop adds the supply of every
    # undrawn stock card, so first subtract the supply of those past the limit.
    slack -= load(work.stock_slack, draw_limit)
    least_slack = 0 - load(work.unplayed_slack, may_stay)
    # The ranks that have an exposed card to play in place of an idle one: see Twins below.
    replaceable = facts >> UNCOVERING_SHIFT
    if work.must_play:
        most_draws = min(most_draws, _first_stop(work, drawn, facts & _ALL_KINDS, accepted))
        replaceable = 0

    count = 0
    while candidates:
        chain = lowest_bit(candidates) & 63  # the mask tells the compiler that it is not negative
        candidates &= candidates - 1
        level = work.levels[chain]
        rank = work.top[level] & 15
        tableau = (state & TABLEAU_MASK) - work.strides[chain]

        # Twins. Skip an *idle* card, which uncovers nothing, if another exposed card of its rank is
        # tried: swapping the two in any line is legal, and only uncovers cards sooner. Under
        # must-play that could forbid a draw, so there the other card must be idle too.
        idle = ~(work.facts[level] >> UNCOVERING_SHIFT) & (work.prunes_twins << rank)
        useful = (idle & replaceable) == 0
        replaceable |= idle

        # Draws. In any game, a target of -n means that n cards must stay in the stock.
        # A reversed game (`backward`) plays each run from its end. There the card on the waste
        # began its run in the real game, so that is the card that needs a host in the stock.
        draws = as_int(work.next_draw[drawn, waste if backward else rank])
        draws = drawn if (accepted >> rank) & 1 else draws
        useful &= draws <= most_draws
        if backward and not tableau:  # no play follows, so check the last run's host now
            useful &= work.next_draw[draws, rank] != NEVER

        # Supply. Each card to be played needs a host of its own. A positive target lets some
        # cards stay in the tableau, and those need none. So a group's slack may be negative only by
        # what leaving them could make up. This holds under must-play too, which only forbids lines.
        slack_after = slack + load(work.taking, rank) + load(work.stock_slack, draws)
        useful &= (lanes_below(slack_after, least_slack) & -work.prunes_supply) == 0

        # Walk. With no draws left, a win is one run that ends on the deepest card of a chain.
        if useful & (work.prunes_walk != 0) & (draws == draw_limit) & (may_stay == 0):
            useful = _can_walk(work, slack_after, facts >> ENDING_SHIFT)

        work.plays[count] = tableau | (rank << WASTE_SHIFT) | draws
        work.play_burdens[count] = work.card_burden[level, rank]
        store(work.play_slack, count, slack_after)
        count += useful
    return count
