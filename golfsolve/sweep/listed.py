"""The sweep of a layout that the odometer cannot count through. It follows a list of tableaus.

Here a card's spot is its cell. An extra spot at the end stands for the first waste card.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.layout import Layout
from golfsolve.game.tableaus import list_tableaus
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, aligned, kernel
from golfsolve.jit.vectors import VECTOR_BYTES, load, minimum, saturating_add, store
from golfsolve.progress import Heartbeat
from golfsolve.sweep.tables import UNREACHED, after_drawing, most_hosts

Indices = NDArray[np.uint32]


class _Route(NamedTuple):
    """A layout's tableaus in the order of the sweep, with the plays into and out of each.

    The arrivals at one tableau are numbered consecutively, and so are its plays. Arrival 0 is the
    start of the game.
    """

    removed: Bytes  # by tableau: how many cards are gone
    first_arrival: Indices  # by tableau, with an extra entry that ends the last one's range
    arrives_by: Bytes  # by arrival: the spot played
    first_play: Indices  # by tableau, with an extra entry likewise
    spots: Bytes  # by play: the spot played
    arrival_of: Indices  # by play: the arrival that it makes


class ListSweep:
    """The arrays of `_sweep_list`, under the same names as those of `odometer.Odometer`."""

    lanes = VECTOR_BYTES

    def __init__(self, variant: Variant) -> None:
        size, self._route = variant.tableau_size, _build_route(variant.layout)
        self.lasts, self.nexts = np.arange(size + 1), np.arange(size)
        self.tables = (
            aligned((size + 1, size, self.lanes), np.uint8),
            aligned((size, most_hosts(variant), self.lanes), np.uint8),
            np.empty(size, np.uint8),
        )
        self._arrivals = aligned((len(self._route.arrives_by), self.lanes), np.uint8)
        self._fewest_draws: Bytes = aligned((size + 1, self.lanes), np.uint8)

    def run(self, heartbeat: Heartbeat) -> Bytes:
        """Return, by cards removed and lane, the fewest draws that remove that many."""
        heartbeat()
        _sweep_list(self._route, *self.tables, self._arrivals, self._fewest_draws)
        return self._fewest_draws


@lru_cache(maxsize=4)
def _build_route(layout: Layout) -> _Route:
    """Return the route through a layout, which must be small enough to list."""
    tableaus = list_tableaus(layout)
    assert tableaus is not None
    order = np.argsort(tableaus.leads_to, kind="stable")
    arrivals = np.concatenate([[0], tableaus.leads_to[order]])
    return _Route(
        (layout.size - tableaus.cards_left).astype(np.uint8),
        np.searchsorted(arrivals, np.arange(len(tableaus.first_play))).astype(np.uint32),
        np.concatenate([[layout.size], tableaus.cells[order]]).astype(np.uint8),
        tableaus.first_play.astype(np.uint32),
        tableaus.cells.astype(np.uint8),
        (np.argsort(order) + 1).astype(np.uint32),
    )


@kernel
def _sweep_list(
    route: _Route,
    refuses: Bytes,
    hosts: Bytes,
    host_counts: Bytes,
    arrivals: Bytes,
    fewest_draws: Bytes,
) -> None:
    """Fill `fewest_draws`: for each number of cards, the fewest draws that remove that many.

    This assumes that `tables.set_deals` has filled `refuses`, `hosts` and `host_counts`. `arrivals`
    is working space, with a vector for each arrival of the route.
    """
    for removed in range(len(fewest_draws)):
        store(fewest_draws, removed, UNREACHED)
    store(arrivals, 0, 0)
    for tableau in range(len(route.removed)):
        first, end = route.first_arrival[tableau], route.first_arrival[tableau + 1]
        fewest = load(arrivals, first)
        for arrival in range(first + 1, end):
            fewest = minimum(fewest, load(arrivals, arrival))
        removed = route.removed[tableau]
        store(fewest_draws, removed, minimum(fewest, load(fewest_draws, removed)))

        # A card is played either after drawing to a host, or at once on the card played last.
        one_more = saturating_add(fewest, 1)
        for play in range(route.first_play[tableau], route.first_play[tableau + 1]):
            spot = route.spots[play]
            draws = after_drawing(hosts, host_counts, spot, one_more)
            for arrival in range(first, end):
                refusal = load(refuses, (route.arrives_by[arrival], spot))
                draws = minimum(draws, load(arrivals, arrival) | refusal)
            store(arrivals, route.arrival_of[play], draws)
