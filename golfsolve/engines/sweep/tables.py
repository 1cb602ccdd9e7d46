"""The tables that put a deal in each byte lane of a vector, for either sweep.

For a tableau and a play that leads to it, a sweep keeps the *arrival*: the fewest draws with which
the tableau is reached by that play. Fewer draws dominate (see `search.plays`), so that is all there
is to know, and no branch depends on the cards. A *spot* is a number for a card of the tableau.
"""

from typing import Any

from golfsolve.dealing.sources import Bytes, Integers
from golfsolve.engines.vectors import Vector, load, minimum, saturating_add
from golfsolve.game.cards import WILD
from golfsolve.jit import helper, kernel

UNREACHED = 255


@kernel
def set_deals(
    last_cards: Bytes,
    next_cards: Bytes,
    stocks: Bytes,
    accepts: Integers,
    refuses: Bytes,
    hosts: Bytes,
    host_counts: Bytes,
) -> None:
    """Fill the last three from the cards, which go by spot and lane. Spare lanes may hold anything.

    `refuses` is UNREACHED where one spot's last card refuses another's next, and else 0. `hosts`
    has the draws that reach each stock card that accepts a spot's next card, and then UNREACHED.
    `host_counts` has the most that any lane has.
    """
    lanes = len(stocks)
    for spot in range(len(next_cards)):
        for last in range(len(last_cards)):
            for lane in range(lanes):
                fits = (accepts[last_cards[last, lane]] >> next_cards[spot, lane]) & 1
                refuses[last, spot, lane] = 0 if fits else UNREACHED
        host_counts[spot] = 0
        for host in range(hosts.shape[1]):
            for lane in range(lanes):
                hosts[spot, host, lane] = UNREACHED
        for lane in range(lanes):
            card, count = next_cards[spot, lane], 0
            for place in range(stocks.shape[1] if card != WILD else 0):  # it never needs a draw
                if (accepts[stocks[lane, place]] >> card) & 1:
                    hosts[spot, count, lane] = place + 1
                    count += 1
            host_counts[spot] = max(host_counts[spot], count)


@helper
def after_drawing(hosts: Any, host_counts: Any, spot: int, at_least: Vector) -> Vector:
    """The cards drawn, `at_least` that many, on reaching a host of a spot's next card.

    A host that is already drawn wraps round to a long wait, which saturates when added back.
    """
    wait = load(hosts, (spot, 0)) - at_least
    for host in range(1, hosts.shape[1]):
        if host >= host_counts[spot]:
            break
        wait = minimum(wait, load(hosts, (spot, host)) - at_least)
    return saturating_add(wait, at_least)
