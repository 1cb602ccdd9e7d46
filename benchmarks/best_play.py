"""How often best play wins Golf without seeing the stock. It prints results/best-play.json.

The exact chance is too slow to average over enough deals, so cheaper figures serve as control
variates. Each is averaged over more deals than the next, and corrects that sample's luck:

1. the scores of a quick player, on a million deals;
2. the planner's estimate, on thousands;
3. the focused lattice's value, on the first hundreds of those;
4. the exact value, on the first tens, which show how far the focused one falls short.

No figure's own bias enters the result. The rows of 3 and 4 are those that `advice.py` makes.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from advice import FIRST, GAMES, OPENINGS, Row, judged, measured, played, rows_option
from golfsolve import Position
from golfsolve.game.ranks import Deals, deals_of, ranks_of
from golfsolve.game.variants import CLASSIC, Variant
from golfsolve.game.view import view_of
from golfsolve.hidden.expert import corrected
from golfsolve.hidden.planner import MixedPlan
from golfsolve.hidden.quick import scores_of_deals

Array = NDArray[Any]

QUICK_DEALS, PLANNED, SHUFFLES = 1_000_000, {"A": 2000, "B": 3000, "C": 6000}, 400


def quick_results(deals: Deals, variant: Variant) -> Array:
    """Return, by deal, the weighted player's score, and whether it is within each of some marks."""
    scores = scores_of_deals(deals, variant, "weighted")
    return np.hstack([scores, scores <= [-3, 0, 1, 3, 6]])


def planned(deal: Position) -> Row:
    """Return the planner's estimate, and the mean quick results over shuffles of the stock."""
    view, ranks = view_of(deal), ranks_of(deal)
    chance = max(MixedPlan(view, "win").values(view).values())
    tableaus, wastes, stocks = (
        np.repeat(np.array([part], np.uint8), SHUFFLES, 0) for part in ranks
    )
    stocks = np.random.default_rng(ranks.stock).permuted(stocks, axis=1)
    quick = quick_results(Deals(tableaus, wastes, stocks, stocks[:, :0]), deal.variant)
    return {"chance": corrected(view, "planner", chance), "quick": quick.mean(axis=0).tolist()}


def regressed(values: Array, controls: Array, means: Array) -> tuple[float, Array, float]:
    """Estimate the mean of `values`, given the controls' means over many more deals.

    Return the estimate, its slope in each of those means, and its variance if they were exact.
    """
    known = np.column_stack([np.ones(len(values)), controls[: len(values)] - means])
    fit, [squares], *_ = np.linalg.lstsq(known, values, rcond=None)
    return (
        fit[0],
        fit[1:],
        squares / (len(values) - len(fit)) * np.linalg.inv(known.T @ known)[0, 0],
    )


def best_play(variant: Variant, folder: Path) -> Row:
    rule, decks = variant.name, np.tile(np.arange(52, dtype=np.uint8), (QUICK_DEALS, 1))
    decks = np.random.default_rng(0).permuted(decks, axis=1)
    everywhere = quick_results(deals_of(decks, variant), variant)
    rows = measured(planned, rule, PLANNED[rule], folder)
    quick, rough = (np.array([row[field] for row in rows]) for field in ("quick", "chance"))
    focused = np.array([row["opening"] for row in measured(played, rule, GAMES[rule], folder)])
    short = [row["exact"] - row["stated"] for row in measured(judged, rule, OPENINGS, folder)]

    means = everywhere.mean(axis=0)
    rough_mean, rough_slopes, rough_variance = regressed(rough, quick, means)
    controls = np.column_stack([quick, rough]), np.append(means, rough_mean)
    rate, slopes, variance = regressed(focused, *controls)
    variance += slopes[-1] ** 2 * rough_variance
    variance += np.var(everywhere @ (slopes[:-1] + slopes[-1] * rough_slopes)) / QUICK_DEALS
    rate, variance = rate + np.mean(short), variance + np.var(short, ddof=1) / len(short)
    reach = 1.96 * variance**0.5
    return {
        "variant": rule,
        "win_rate": round(rate, 4),
        "interval": [round(rate - reach, 4), round(rate + reach, 4)],
        "first_seed": FIRST,
        "deals": {"planner": len(rough), "focused": len(focused), "exact": len(short)},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    rows_option(parser)
    folder = parser.parse_args().rows
    for variant in CLASSIC:
        print(json.dumps(best_play(variant, folder)), flush=True)
