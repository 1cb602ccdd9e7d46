"""Draws golf.png from golf.json, as `report --plot` would from the ten million deals' rows."""

import json
from pathlib import Path

import numpy as np

from golfsolve.notation.games import find_variant
from golfsolve.surveys.measures import Solved
from golfsolve.views.charts import save_charts

HERE = Path(__file__).parent

tallies = []
for summary in map(json.loads, (HERE / "golf.json").read_text().splitlines()):
    measure = Solved(find_variant(summary["variant"]), summary["shuffle"])
    tally = measure.new_tally()
    for score, count in summary["scores"].items():
        # The chart needs only the scores, so any ascending seeds will do.
        scores = np.full(count, int(score))
        tally.add(measure.rows_from(tally.deals + np.arange(count), scores, scores))
    tallies.append(tally)
save_charts(tallies, HERE / "golf.png")
