"""Runs opening deals through the sweep that suits their layout, one vector of deals at a time."""

import numpy as np

from golfsolve.game.ranks import (
    NO_CARD,
    RANK_CODES,
    Deals,
    accepted_ranks,
    aligned,
    neighbours,
)
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, Integers
from golfsolve.jit.loader import processor_features
from golfsolve.jit.vectors import VECTOR_BYTES
from golfsolve.progress import Heartbeat
from golfsolve.sweep.choice import fits_odometer, sweep_lacks
from golfsolve.sweep.listed import build_route, sweep_list
from golfsolve.sweep.odometer import new_workspace, sweep_columns
from golfsolve.sweep.tables import UNREACHED, set_deals

# Two of the odometer's rows must fit in registers. Without AVX-512, 64 lanes spill and run slower.
ODOMETER_LANES = VECTOR_BYTES if "+avx512bw" in processor_features() else VECTOR_BYTES // 2
_WORTH_SORTING = 100_000  # with fewer tableaus, sorting the deals costs more than it saves


def _most_hosts(variant: Variant) -> int:
    """Return the most cards that can accept any one card: two ranks, and the Jokers."""
    return 8 * variant.decks + variant.jokers


class _Odometer:
    """Holds the arrays of `odometer.sweep_columns`. `set_deals` fills those in `tables`."""

    def __init__(self, variant: Variant, lanes: int) -> None:
        layout, self.lanes = variant.layout, lanes
        self._workspace = new_workspace(layout, _most_hosts(variant), lanes)
        self._work = work = self._workspace[0]
        spots = len(work["hosts"])
        self.tables = work["refuses"].reshape(spots, spots, -1), work["hosts"], work["host_counts"]
        # By spot, the cell of the card taken last and of the card exposed next. Two extra cells
        # follow the tableau's: the first waste card, and then no card.
        from_top = np.arange(layout.size).reshape(layout.piles, -1)[:, ::-1]
        self.lasts = np.pad(from_top, ((0, 0), (1, 0)), constant_values=layout.size).ravel()
        self.nexts = np.pad(from_top, ((0, 0), (0, 1)), constant_values=layout.size + 1).ravel()

    def run(self) -> Bytes:
        work = self._work
        work["column_0_refuses"] = self.tables[0][: len(work["fewest"])].swapaxes(0, 1)
        sweep_columns(self._workspace)
        return np.asarray(work["fewest_draws"])


class _List:
    """Holds the arrays of `listed.sweep_list`, under the same names as those of `_Odometer`."""

    lanes = VECTOR_BYTES

    def __init__(self, variant: Variant) -> None:
        size, self._route = variant.tableau_size, build_route(variant.layout)
        self.lasts, self.nexts = np.arange(size + 1), np.arange(size)
        self.tables = (
            aligned((size + 1, size, self.lanes), np.uint8),
            aligned((size, _most_hosts(variant), self.lanes), np.uint8),
            np.empty(size, np.uint8),
        )
        self._arrivals = aligned((len(self._route.arrives_by), self.lanes), np.uint8)
        self._fewest_draws: Bytes = aligned((size + 1, self.lanes), np.uint8)

    def run(self) -> Bytes:
        sweep_list(self._route, *self.tables, self._arrivals, self._fewest_draws)
        return self._fewest_draws


def _order_by_hosts(deals: Deals, variant: Variant) -> Integers:
    """Return an order in which deals with about as many hosts in their stocks come together.

    A vector takes as long as its lane with the most hosts for one card, so this saves time.
    """
    counts = (deals.stocks[:, :, None] == np.arange(RANK_CODES)).sum(axis=1, dtype=np.uint8)
    return np.argsort(counts[:, neighbours(variant)].sum(axis=1).max(axis=1), kind="stable")


def best_scores(
    deals: Deals, variant: Variant, heartbeat: Heartbeat, lanes: int = ODOMETER_LANES
) -> Integers:
    """Return the proven best score of each deal. The game must be one that the sweep can take."""
    assert not sweep_lacks(variant)
    if variant.layout.numbering < _WORTH_SORTING:
        return _sweep(deals, variant, heartbeat, lanes)
    order = _order_by_hosts(deals, variant)
    return _sweep(deals.among(order), variant, heartbeat, lanes)[np.argsort(order)]


def _sweep(deals: Deals, variant: Variant, heartbeat: Heartbeat, lanes: int) -> Integers:
    """Return the best scores, filling the vectors with the deals in the order given."""
    sweep = _Odometer(variant, lanes) if fits_odometer(variant.layout) else _List(variant)
    size, accepts = variant.tableau_size, accepted_ranks(variant)
    no_cards = np.full(len(deals), NO_CARD, np.uint8)
    cards = np.vstack([deals.tableaus.reshape(-1, size).T, deals.wastes, no_cards]).copy()
    draws = np.empty((size + 1, len(deals)), np.uint8)  # the fewest, by cards removed
    fitting = neighbours(variant).take(cards, axis=1)
    by_rank = np.empty((RANK_CODES, 1 + _most_hosts(variant)), np.uint8)
    for first in range(0, len(deals), sweep.lanes):
        heartbeat()
        some = slice(first, first + sweep.lanes)
        lasts, nexts = cards[sweep.lasts, some], cards[sweep.nexts, some]
        fits = np.ascontiguousarray(fitting[:, sweep.lasts, some])
        set_deals(lasts, nexts, fits, deals.stocks[some], accepts, by_rank, *sweep.tables)
        draws[:, some] = sweep.run()[:, : len(deals) - first]
    cards_left = np.argmax(draws[::-1] != UNREACHED, axis=0)
    stock_left = variant.stock_size - draws[size].astype(np.int64)
    return np.asarray(np.where(cards_left, cards_left, -stock_left))
