"""Opening deals of seven-column Golf go through the sweep kernel."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from golfsolve.engines.deals import Bytes, Deals, neighbours
from golfsolve.kernels.encoding import NO_CARD, aligned
from golfsolve.kernels.sweep import (
    CARDS,
    COLUMNS,
    HEIGHT,
    LANES,
    LEVELS,
    MOST_HOSTS,
    SWEEP,
    UNREACHED,
    sweep,
)
from golfsolve.variants import Variant


def best_scores(deals: Deals, variant: Variant, heartbeat: Callable[[], None]) -> NDArray[np.int64]:
    """The proven best score of each deal."""
    workspace = aligned((1,), SWEEP)
    scores = np.empty(len(deals), np.int64)
    for first in range(0, len(deals), LANES):
        heartbeat()
        # Spare lanes repeat the last deal.
        lanes = np.minimum(np.arange(first, first + LANES), len(deals) - 1)
        _load(workspace[0], deals, lanes, variant)
        sweep(workspace)
        draws = workspace[0]["fewest_draws"].astype(np.int64)
        cards_left = np.argmax(draws[::-1] != UNREACHED, axis=0)
        scores[lanes] = np.where(cards_left, cards_left, draws[CARDS] - variant.stock_size)
    return scores


def _refusals(waste: Bytes, card: Bytes, variant: Variant) -> Bytes:
    """UNREACHED where the waste refuses the card, and 0 where it accepts it."""
    below, above = neighbours(variant)
    accepted: NDArray[np.bool_] = (card == below[waste]) | (card == above[waste])
    return accepted.view(np.uint8) - np.uint8(1)


def _load(work: np.void, deals: Deals, lanes: NDArray[np.int64], variant: Variant) -> None:
    next_card = np.full((COLUMNS, LEVELS, LANES), NO_CARD + 1, np.uint8)
    next_card[:, :HEIGHT] = deals.tableaus[lanes, :, ::-1].transpose(1, 2, 0)
    last_card = np.roll(next_card, 1, axis=1)
    last_card[0, 0] = deals.wastes[lanes]
    work["refuses"] = _refusals(last_card[:, :, None, None], next_card, variant)
    work["column_0_refuses"] = work["refuses"][0].transpose(1, 2, 0, 3)

    stocks = np.ascontiguousarray(deals.stocks[lanes].T)
    places = np.arange(len(stocks), dtype=np.uint8)[:, None]
    hosts = _refusals(stocks, next_card[:, :, None], variant) | places
    for host in range(MOST_HOSTS):
        first = hosts.min(axis=2, keepdims=True)
        work["hosts"][:, :, host : host + 1] = first
        hosts |= -(hosts == first).view(np.uint8)
    work["host_counts"][:COLUMNS, :LEVELS] = (work["hosts"] != UNREACHED).any(axis=3).sum(axis=2)
