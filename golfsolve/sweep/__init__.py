"""The sweep, which proves the best scores of many deals at once, with no search.

It visits every tableau of a layout in turn, with one deal in each lane of a vector. `tables` says
what it keeps for each. `odometer` counts through the tableaus of columns, and `listed` follows a
list of those of any small layout. `points` goes through that list for TriPeaks' points.
"""

from contextlib import AbstractContextManager, nullcontext

import numpy as np

from golfsolve.game.layout import Layout
from golfsolve.game.ranks import NO_CARD, RANK_CODES, Deals, Ranks, fits_of
from golfsolve.game.tableaus import MOST_LISTED, list_tableaus
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, Integers
from golfsolve.progress import Heartbeat
from golfsolve.sweep.listed import ListSweep
from golfsolve.sweep.odometer import Odometer, best_lanes, fits_odometer, ring_bytes
from golfsolve.sweep.tables import UNREACHED, most_hosts, set_deals

_WORTH_SORTING = 100_000  # with fewer tableaus, sorting the deals costs more than it saves
_WORTH_RESERVING = 1 << 25  # bytes
_LANES_FOR_ONE = 4


def count_tableaus(layout: Layout) -> int | None:
    """Count a layout's tableaus, or return None if there are too many for the sweep."""
    if layout.is_columns:
        fits = fits_odometer(layout) or layout.combinations <= MOST_LISTED
        return layout.combinations if fits else None
    listed = list_tableaus(layout)
    return listed and len(listed.cards_left)


def best_scores(deals: Deals, variant: Variant, heartbeat: Heartbeat) -> Integers:
    """Return the best score of each opening deal.

    The game must let the player draw freely, and have a layout that `count_tableaus` counts.
    """
    layout = variant.layout
    is_large = layout.combinations >= _WORTH_SORTING
    order = _order_by_hosts(deals, variant) if is_large else slice(None)
    draws = np.empty((layout.size + 1, len(deals)), np.uint8)
    if fits_odometer(layout):
        lanes = best_lanes(layout)
        with _reserved(ring_bytes(layout, lanes), heartbeat):
            draws[:, order] = _run(Odometer(variant, lanes), deals.among(order), variant, heartbeat)
    else:
        draws[:, order] = _run(ListSweep(variant), deals.among(order), variant, heartbeat)
    cards_left = np.argmax(draws[::-1] != UNREACHED, axis=0)
    stock_left = variant.stock_size - draws[-1].astype(np.int64)
    return np.asarray(np.where(cards_left, cards_left, -stock_left))


def finds_lines(variant: Variant) -> bool:
    """Say whether `best_line` can take a game's positions."""
    return variant.fewer_draws_dominate and fits_odometer(variant.layout)


def best_line(ranks: Ranks, variant: Variant, heartbeat: Heartbeat) -> list[int]:
    """Return the piles, counted from 1, that a line with a position's best score plays from."""
    if ranks.waste == NO_CARD:  # not even a Joker plays on an empty waste, so draw first
        if not len(ranks.stock):
            return []
        ranks = Ranks(ranks.tableau, int(ranks.stock[0]), ranks.stock[1:])
    # The odometer counts from the top of a full column, so a short one's gaps go at its bottom.
    gaps_first = np.argsort(ranks.tableau != NO_CARD, axis=1, kind="stable")
    tableau = np.take_along_axis(ranks.tableau, gaps_first, axis=1)
    waste, stock = np.array([ranks.waste], np.uint8), ranks.stock[None]
    deal, layout = Deals(tableau[None], waste, stock, out_of_play=stock[:, :0]), variant.layout
    with _reserved(ring_bytes(layout, _LANES_FOR_ONE) + layout.combinations, heartbeat):
        odometer = Odometer(variant, _LANES_FOR_ONE, keeps_trail=True)
        _run(odometer, deal, variant, heartbeat)
        return odometer.best_line(ranks)


def _reserved(size: int, heartbeat: Heartbeat) -> AbstractContextManager[object]:
    """Wait for this many bytes and hold them, or raise RunError if they can never be free."""
    if size < _WORTH_RESERVING:
        return nullcontext()
    from golfsolve.memory import reserved  # deferred: psutil is slow to import

    return reserved(size, heartbeat)


def _order_by_hosts(deals: Deals, variant: Variant) -> Integers:
    """Return an order in which deals with about as many hosts in their stocks come together.

    A vector takes as long as its lane with the most hosts for one card, so this saves time.
    """
    counts = (deals.stocks[:, :, None] == np.arange(RANK_CODES)).sum(axis=1, dtype=np.uint8)
    return np.argsort(counts[:, fits_of(variant).neighbours].sum(axis=1).max(axis=1), kind="stable")


def _run(
    sweep: Odometer | ListSweep, deals: Deals, variant: Variant, heartbeat: Heartbeat
) -> Bytes:
    """Return, by cards removed and deal, the fewest draws that remove that many."""
    size, accepts = variant.tableau_size, fits_of(variant).accepts
    no_cards = np.full(len(deals), NO_CARD, np.uint8)
    cards = np.vstack([deals.tableaus.reshape(-1, size).T, deals.wastes, no_cards]).copy()
    draws = np.empty((size + 1, len(deals)), np.uint8)
    fitting = fits_of(variant).neighbours.take(cards, axis=1)
    by_rank = np.empty((RANK_CODES, 1 + most_hosts(variant)), np.uint8)
    for first in range(0, len(deals), sweep.lanes):
        some = slice(first, first + sweep.lanes)
        lasts, nexts = cards[sweep.lasts, some], cards[sweep.nexts, some]
        fits = np.ascontiguousarray(fitting[:, sweep.lasts, some])
        set_deals(lasts, nexts, fits, deals.stocks[some], accepts, by_rank, *sweep.tables)
        draws[:, some] = sweep.run(heartbeat)[:, : len(deals) - first]
    return draws
