"""How often best play wins Golf without seeing the stock. It writes results/best-play.json's lines.

The exact chance is too slow to average over enough deals, so cheaper estimates serve as control
variates. The rate is the planner's mean on very many deals, plus the mean of what the focused
lattice adds to that on the first of them, plus the mean of what the exact one adds on the very
first. Each estimate's bias cancels. `advice.py` makes the same rows of the two lattices.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean, variance

from advice import FIRST, GAMES, OPENINGS, Row, judged, measured, played, rows_option
from golfsolve import Position
from golfsolve.hidden.expert import corrected
from golfsolve.hidden.planner import MixedPlan

PLANNED = {"A": 3500, "B": 8000, "C": 9500}  # deals: enough for half a point


def planned(deal: Position) -> Row:
    view = deal.view()
    return {"chance": corrected(view, "planner", max(MixedPlan(view, "win").values(view).values()))}


def best_play(rule: str, folder: Path) -> Row:
    rough = [row["chance"] for row in measured(planned, rule, PLANNED[rule], folder)]
    focused = [row["opening"] for row in measured(played, rule, GAMES[rule], folder)]
    exact = [row["exact"] for row in measured(judged, rule, OPENINGS, folder)]
    to_focused = [own - other for own, other in zip(focused, rough, strict=False)]
    to_exact = [own - other for own, other in zip(exact, focused, strict=False)]
    rate = fmean(rough) + fmean(to_focused) + fmean(to_exact)
    # The variance for nested samples. In the first two terms the focused chance stands in for the
    # exact one, whose spread is the same to within a hundredth.
    many, some, few = len(rough), len(focused), len(exact)
    spread = variance(focused) / many + variance(to_focused) * (1 / some - 1 / many)
    reach = 1.96 * (spread + variance(to_exact) * (1 / few - 1 / some)) ** 0.5
    return {
        "variant": rule,
        "win_rate": round(rate, 4),
        "interval": [round(rate - reach, 4), round(rate + reach, 4)],
        "first_seed": FIRST,
        "deals": {"planner": many, "focused": some, "exact": few},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    rows_option(parser)
    folder = parser.parse_args().rows
    for rule in "ABC":
        print(json.dumps(best_play(rule, folder)), flush=True)
