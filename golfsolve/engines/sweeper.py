"""Opening deals of seven-column Golf go through the sweep kernel."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from golfsolve.engines.deals import Deals, accepted_ranks
from golfsolve.kernels.sweep import sweep
from golfsolve.kernels.sweep_tables import CARDS, LANES, UNREACHED, new_workspace, set_deals
from golfsolve.variants import Variant


def best_scores(
    deals: Deals, variant: Variant, heartbeat: Callable[[], None], lanes: int = LANES
) -> NDArray[np.int64]:
    """The proven best score of each deal."""
    workspace, accepts = new_workspace(lanes), accepted_ranks(variant)
    draws = np.empty((CARDS + 1, len(deals)), np.int64)  # the fewest, by cards removed
    for first in range(0, len(deals), lanes):
        heartbeat()
        some = slice(first, first + lanes)
        set_deals(workspace, deals.tableaus[some], deals.wastes[some], deals.stocks[some], accepts)
        sweep(workspace)
        draws[:, some] = workspace[0]["fewest_draws"][:, : len(deals) - first]
    cards_left = np.argmax(draws[::-1] != UNREACHED, axis=0)
    scores: NDArray[np.int64] = np.where(cards_left, cards_left, draws[CARDS] - variant.stock_size)
    return scores
