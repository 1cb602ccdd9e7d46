"""Lists the plays worth trying from a state. Every proof of a loss or a best score rests on this.

A card's *host* is the card that it is played on: the first waste card, a stock card, or the tableau
card played just before it. A draw is never a move of its own. To play a card that the waste
refuses, we draw to its next host in the stock. A player who is free to draw loses nothing by that,
since *fewer draws dominate*: of two states with the same tableau and waste rank, the one with fewer
draws can copy any line of the other. A player who must play draws until some card fits.

Five rules then skip plays. Each has its argument below, and the tests run each one on and off
against a naive solver.

Twins       Of two exposed cards of one rank, one that uncovers nothing need not be tried first.
Draws       A play may not draw more cards than the target allows.
More draws  An earlier visit to this tableau may have tried the play already.
Supply      Each card that is still to be played needs a host of its own.
Walk        With no draws left, the ranks that remain must form a single run.

`tables` defines a level's *facts*, a group's *slack* and a card's *burden*.

On first reading, take `hosts_follow` to be false. It is true only in a reversed game with a stock
(see `searcher`), where a card's host comes after it. So it is the card on the waste that needs a
draw, if the next card does not fit it. Twins and Draws hold as they are, and so does Supply, with a
card that is played counted as needing a host and no longer being one. More draws and Walk are off.
"""

from collections.abc import Callable

import numpy as np

from golfsolve.game.ranks import KINDS, NO_CARD, RANK_COUNT
from golfsolve.game.variants import Variant
from golfsolve.jit import Record, as_int, helper
from golfsolve.jit.vectors import Vector, lanes_below, load, lowest_bit, store
from golfsolve.search.encoding import MOST_CHAINS, NEVER, pack, unpack, unpack_tableau
from golfsolve.search.tables import ENDING_SHIFT, GROUPS, UNCOVERING_SHIFT

# The rules, and the games in which each is sound.
RULES: dict[str, Callable[[Variant], bool]] = {
    "twins": lambda game: True,
    "draws": lambda game: True,
    "more_draws": lambda game: game.fewer_draws_dominate,
    "supply": lambda game: True,
    "walk": lambda game: game.ranks_form_a_circle,
}

# The plays that `list_plays` found, and the rules that it prunes by.
PLAYS = np.dtype(
    [
        ("slack", "i1", (MOST_CHAINS, GROUPS)),  # after each play
        ("states", "i8", MOST_CHAINS),  # that each leads to
        ("burdens", "i8", MOST_CHAINS),  # of the card that each takes
        ("prunes", [(rule, "i8") for rule in RULES]),  # 1 for a rule that is on, and else 0
        ("levels", "u2", MOST_CHAINS),  # each chain's level before the play
    ]
)

_CIRCLE = (1 << RANK_COUNT) - 1  # a bit for each rank
_ALL_KINDS = (1 << KINDS) - 1  # and one for the Joker
_WHILE_COVERED = _ALL_KINDS << ENDING_SHIFT  # the facts that hold for a covered card


def sound_rules(variant: Variant) -> frozenset[str]:
    """Return the pruning rules that are sound in a game."""
    return frozenset(rule for rule, is_sound in RULES.items() if is_sound(variant))


@helper
def list_plays(tables: Record, plays: Record, state: int, target: int, drawn_before: int) -> int:
    """Put in `plays` the next states that may lead to the target, and return their number.

    `drawn_before` is the fewest draws with which this tableau has been searched, or NEVER. The
    rules are combined in `useful` without branches, which the processor would often mispredict.
    """
    game, deal, supply, prunes = tables.game, tables.deal, tables.supply, plays.prunes
    tableau, waste, drawn = unpack(state)
    accepted = game.accepts[waste]

    # A target of n lets n cards stay in the tableau, and one of -n keeps n cards in the stock.
    may_stay, draw_limit = max(target, 0), deal.stock_size + min(target, 0)
    most_drawn = draw_limit if prunes.draws else deal.stock_size

    untried = _untried_ranks(deal, drawn, accepted, drawn_before, most_drawn)
    wanted = _ALL_KINDS if game.hosts_follow else untried
    chains, facts, slack = _read_chains(tables, plays, tableau, wanted)
    slack -= load(supply.of_stock, draw_limit)  # stock cards past the limit can host nothing
    least_slack = 0 - load(supply.spared, may_stay)
    has_twin = facts >> UNCOVERING_SHIFT  # a bit for each rank: see Twins below
    if game.must_play:
        most_drawn = min(most_drawn, _first_stop(deal, drawn, facts & _ALL_KINDS, accepted))
        has_twin = 0

    count = 0
    while chains:
        chain = lowest_bit(chains) & 63  # the masks tell the compiler that an index is not negative
        chains &= chains - 1
        level = plays.levels[chain]
        rank = deal.top[level] & 15
        tableau_after = tableau - tables.digits.stride[chain]

        # Twins. Skip an *idle* card, which uncovers nothing, if another exposed card of its rank is
        # tried: swapping the two in any line is legal, and only uncovers cards sooner. Under
        # must-play that could forbid a draw, so there the other card must be idle too.
        idle = ~(deal.facts[level] >> UNCOVERING_SHIFT) & (prunes.twins << rank)
        useful = (idle & has_twin) == 0
        has_twin |= idle

        # Draws. A line that draws past the limit cannot leave enough cards in the stock.
        drawn_after = as_int(deal.next_host[drawn, waste if game.hosts_follow else rank])
        drawn_after = drawn if (accepted >> rank) & 1 else drawn_after
        useful &= drawn_after <= most_drawn

        # Supply. Each card is played on a host of its own, so no group of ranks may have more cards
        # to play than it has hosts: its slack (see `tables.SUPPLY`) may not be negative, except by
        # what the cards that may stay could make up. Must-play only forbids lines, so it holds too.
        slack_after = slack + load(supply.on_playing, rank) + load(supply.of_stock, drawn_after)
        useful &= (lanes_below(slack_after, least_slack) & -prunes.supply) == 0

        # Walk. With no draws left, a win is one run that ends on the deepest card of a chain.
        if useful & (prunes.walk != 0) & (drawn_after == draw_limit) & (may_stay == 0):
            useful = _can_walk(supply, slack_after, facts >> ENDING_SHIFT)

        # A reversed game (see `searcher`) ends on the real game's first play, which needs a host.
        if not tableau_after:
            useful &= (deal.last_ranks >> rank) & 1 == 1
            useful &= not game.hosts_follow or deal.next_host[drawn_after, rank] != NEVER

        plays.states[count] = pack(tableau_after, rank, drawn_after)
        plays.burdens[count] = game.burden[level, rank]
        store(plays.slack, count, slack_after)
        count += useful
    return count


@helper
def _untried_ranks(deal: Record, drawn: int, accepted: int, drawn_before: int, most: int) -> int:
    """Return a bit for each rank that can be played within `most` draws, and has not been tried.

    More draws. An earlier search of this tableau, which began with `drawn_before` draws, could draw
    on to any host. So a play is kept only if it now ends with fewer cards drawn than it did in that
    search, which has covered the other plays already.
    """
    now, before = load(deal.next_host, drawn), load(deal.next_host, drawn_before)
    by_drawing = lanes_below(now, before) & lanes_below(now, most + 1)
    at_once = accepted & ~lanes_below(before, drawn + 1)
    return as_int((by_drawing & ~accepted) | at_once) & _ALL_KINDS


@helper
def _can_walk(supply: Record, slack: Vector, endings: int) -> bool:
    """Say whether the remaining ranks can all be played in one run, if any order were allowed.

    Walk. Such a run is a walk on the circle of 13 ranks, in which edge j joins ranks j and j + 1.
    Group j is the six ranks j + 2, j + 4, ..., j + 12, and the other seven are its hosts. Every
    step goes between a host and a member, except a step over edge j, which joins two hosts. So each
    host is followed by a member, or by a step over edge j, or ends the walk. Hence edge j is
    crossed slack[j] times, less one if the walk ends on a host.

    No count may be negative, and the edges in use must form a single arc. With a 5 on the waste and
    a 6 and a 7 to play, edge 8-9 has one host (the 6) and one member (the 7), and so no slack. A
    walk that ended on the 6 would cross it -1 times, so there is none.

    `endings` has a bit for each rank that the last card could have. Sets of edges are bits too.
    """
    no_slack, at_most_one = lanes_below(slack, 1) & _CIRCLE, lanes_below(slack, 2) & _CIRCLE
    # From here on there is a lane for each rank, in which the walk ends on that rank.
    one_less = load(supply.edges_hosted, ())
    negative, unused = no_slack & one_less, no_slack | (at_most_one & one_less)
    follows_unused = ((unused << 1) | (unused >> (RANK_COUNT - 1))) & _CIRCLE
    gap_starts = unused - (unused & follows_unused)
    second_gap = gap_starts & (gap_starts - 1)  # all but the lowest bit
    return (lanes_below(negative | second_gap, 1) & endings) != 0


@helper
def _read_chains(
    tables: Record, plays: Record, tableau: int, ranks: int
) -> tuple[int, int, Vector]:
    """Return a bit for each chain that exposes one of the ranks, and the tableau's facts and slack.

    This also fills in `plays.levels`.
    """
    digits = tables.digits
    filled = unpack_tableau(digits, tableau, plays.levels)
    chains = facts = 0
    slack = load(tables.supply.hosts, NO_CARD)  # a vector of zeros
    for chain in range(digits.chains):
        level = plays.levels[chain]
        slack += load(tables.supply.of_chain, level)
        own = tables.deal.facts[level]
        if filled:  # tested apart, so that the compiler makes a shorter loop for columns
            own &= _WHILE_COVERED if filled & digits.covered_by[level] else -1
        chains |= ((own & ranks) != 0) << chain
        facts |= own
    return chains, facts, slack


@helper
def _first_stop(deal: Record, drawn: int, exposed: int, accepted: int) -> int:
    """Return the number of cards drawn when an exposed rank first fits the waste, or NEVER."""
    stop = drawn if exposed & accepted else NEVER
    while exposed:
        stop = min(stop, as_int(deal.next_host[drawn, lowest_bit(exposed)]))
        exposed &= exposed - 1
    return stop
