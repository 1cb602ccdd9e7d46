"""Golf A, B and C: both engines against a rival, and two threads against one."""

import math
import statistics
from collections import defaultdict
from pathlib import Path

import numpy as np

from golfsolve.notation.games import find_variants
from golfsolve.surveys.measures import choose_measure
from measure import Report, batch_to_csv
from rivals import PEER_NAME, PLAIN_NAME, peer_parser, require_agreement, rival_verdicts

VARIANTS = find_variants(["A,B,C"])


def engines(report: Report, peer: Path | None, count: int) -> None:
    """Time both engines and the rival in turns, so that a slow spell falls on all alike."""
    rounds = np.array_split(np.arange(1, count + 1), math.ceil(count / 64))
    seconds: dict[str, float] = defaultdict(float)
    for variant in VARIANTS:
        for seeds in rounds:
            spent, theirs = rival_verdicts(peer, variant.name, seeds.tolist())
            seconds["rival"] += spent
            # The same boards over again, or our time would be too short to measure.
            for engine, repeats in ("sweep", 4096 // len(seeds)), ("dfs", 2):
                tasks = [choose_measure(variant, "pysol", engine=engine)]
                batch_to_csv(tasks, seeds)  # loads the kernels
                cost, ours = batch_to_csv(tasks, np.tile(seeds, repeats))
                require_agreement(variant.name, ours, theirs * repeats)
                seconds[engine] += cost.cpu / repeats

    rival, deals = PEER_NAME if peer else PLAIN_NAME, count * len(VARIANTS)
    report.figure(f"{rival}, verdict only, a deal", 1000 * seconds["rival"] / deals, "ms")
    report.figure("Best scores, deals a second on one core", deals / seconds["sweep"], "")
    for engine, least, aim in ("sweep", 400, 1000), ("dfs", 15, 50):
        report.figure(
            f"--engine {engine}, best score, a deal", 1000 * seconds[engine] / deals, "ms"
        )
        ratio = seconds["rival"] / seconds[engine]
        report.figure(f"  against {rival}", ratio, "times", least=least if peer else 0, aim=aim)


def threads(report: Report) -> None:
    """Time short pairs of runs, since the machine drifts by more than we want to measure."""
    for engine, count in ("sweep", 2048), ("dfs", 128):
        tasks = [choose_measure(variant, "politaire", engine=engine) for variant in VARIANTS]
        ratios = []
        for _ in range(5):
            one, two = (batch_to_csv(tasks, np.arange(count), jobs)[0].wall for jobs in (1, 2))
            ratios.append(one / two)
        median = statistics.median(ratios)
        # On two idle cores the median itself varies from 1.7 to 1.9, so the limit is below that.
        report.figure(
            f"Two threads against one, --engine {engine}", median, "times", least=1.6, aim=2
        )


if __name__ == "__main__":
    options, report = peer_parser(__doc__, deals=128).parse_args(), Report()
    engines(report, options.peer, options.deals if options.peer else 4)  # Python is far slower
    threads(report)
    report.finish()
