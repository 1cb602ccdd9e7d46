"""Makes the tables that put one deal in each byte lane of a vector, for either sweep.

For a tableau and a play that leads to it, a sweep keeps the *arrival*: the fewest draws with which
the tableau is reached by that play. Fewer draws dominate (see `search.pruning`), so no other line
to it matters. Every deal takes the same steps, whatever its cards, so deals can share a vector.

Each sweep numbers the tableau's cards in its own way, and that number is a *spot*. A spot has a
*last card*, which has just been played and tops the waste, and a *next card*, which is to be
played. In `listed` they are the same card. In `odometer` they are neighbours in a column.
"""

from typing import Any

from golfsolve.game.cards import WILD
from golfsolve.game.ranks import NO_CARD
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, Integers, helper, kernel
from golfsolve.jit.vectors import Vector, load, lowest_bit, minimum, saturating_add

UNREACHED = 255


def most_hosts(variant: Variant) -> int:
    """Return the most cards that can accept any one card: two ranks, and the Jokers."""
    return 8 * variant.decks + variant.jokers


@helper
def _set_refusals(last_cards: Bytes, next_cards: Bytes, fitting: Bytes, refuses: Bytes) -> None:
    """Fill `refuses`. The inner loop only compares bytes, so that the compiler can vectorize it."""
    for last in range(len(last_cards)):
        wastes, below, above = last_cards[last], fitting[0, last], fitting[1, last]
        for spot in range(len(next_cards)):
            cards, refusals = next_cards[spot], refuses[last, spot]
            for lane in range(len(cards)):
                card = cards[lane]
                fits = (card == below[lane]) | (card == above[lane])
                fits |= (card == WILD) | (wastes[lane] == WILD)
                refusals[lane] = 0 if fits & (card != NO_CARD) else UNREACHED


@helper
def _list_hosts(stock: Bytes, accepts: Integers, by_rank: Bytes) -> None:
    """Fill each row of `by_rank` with a count of that rank's hosts, and the draws that reach each.

    A Joker gets no hosts, since it never needs a draw.
    """
    for rank in range(len(by_rank)):
        by_rank[rank, 0] = 0
    for depth in range(len(stock)):
        ranks = accepts[stock[depth]] & ~(1 << WILD)
        while ranks:
            own = by_rank[lowest_bit(ranks)]
            own[0] += 1
            own[own[0]] = depth + 1
            ranks &= ranks - 1


@kernel
def set_deals(
    last_cards: Bytes,
    next_cards: Bytes,
    fitting: Bytes,
    stocks: Bytes,
    accepts: Integers,
    by_rank: Bytes,
    refuses: Bytes,
    hosts: Bytes,
    host_counts: Bytes,
) -> None:
    """Fill `refuses`, `hosts` and `host_counts` for as many deals as there are `stocks`.

    This assumes no more deals than lanes, and leaves the spare lanes undefined. `last_cards` and
    `next_cards` are indexed by spot and lane. `fitting` has the rank below and the rank above that
    each last card accepts, and `by_rank` is working space.

    * `refuses` is UNREACHED where one spot's last card refuses another's next card, and else 0.
      So `arrival | refusal` is the arrival if the play is legal, and UNREACHED if it is not.
    * `hosts` has the draws that reach each host of a spot's next card, and then UNREACHED.
    * `host_counts` has the most hosts that any lane has for that spot.
    """
    _set_refusals(last_cards, next_cards, fitting, refuses)
    for spot in range(len(next_cards)):
        host_counts[spot] = 0
    for lane in range(len(stocks)):
        _list_hosts(stocks[lane], accepts, by_rank)
        for spot in range(len(next_cards)):
            own = by_rank[next_cards[spot, lane]]
            host_counts[spot] = max(host_counts[spot], own[0])
            for host in range(hosts.shape[1]):
                hosts[spot, host, lane] = own[host + 1] if host < own[0] else UNREACHED


@helper
def after_drawing(hosts: Any, host_counts: Any, spot: int, at_least: Vector) -> Vector:
    """Return the fewest draws, no fewer than `at_least`, that reach a host of a spot's next card.

    For a host that is already drawn the subtraction wraps round to a long wait, which saturates to
    UNREACHED when it is added back.
    """
    wait = load(hosts, (spot, 0)) - at_least
    for host in range(1, hosts.shape[1]):
        if host >= host_counts[spot]:
            break
        wait = minimum(wait, load(hosts, (spot, host)) - at_least)
    return saturating_add(wait, at_least)
