"""Changed games, other layouts and points; and the released games beside version 1.0."""

import statistics
import time
from pathlib import Path

import numpy as np

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.engines.ranks import deals_of
from golfsolve.engines.sweep.runner import best_scores
from golfsolve.engines.tableaus import list_tableaus
from golfsolve.notation.games import find_variant
from measure import Report, cpu_seconds, earlier_version

ROUNDS = 3


def a_deal(game: str, count: int, engine: str = "auto", checkout: Path | None = None) -> float:
    """CPU ms."""
    job = f"solve_seeds(range(1000, 1000 + {{}}), {game!r}, engine={engine!r}, jobs=1)"
    return 1000 * cpu_seconds(job.format(count), job.format(8), checkout) / count


def beside_version_1(report: Report, earlier: Path) -> None:
    for game, engine, counts, least, aim in (
        ("tripeaks", "auto", (20_000, 400), 20, 60),
        ("B", "sweep", (6000, 6000), 1, 1.5),
        ("B", "dfs", (400, 400), 1, 2),
    ):
        ours, theirs = counts
        ratio = statistics.median(
            a_deal(game, theirs, engine, earlier) / a_deal(game, ours, engine)
            for _ in range(ROUNDS)
        )
        report.figure(
            f"{game}, --engine {engine}, against 1.0", ratio, "times", least=least, aim=aim
        )


def layouts(report: Report) -> None:
    def a_tableau(game: str) -> float:
        """From dealt cards to scores: in a layout this small, shuffling costs more than solving."""
        variant = find_variant(game)
        listed = None if variant.layout.is_columns else list_tableaus(variant.layout)
        tableaus = len(listed.cards_left) if listed else variant.layout.numbering
        seeds = np.arange(min(5 * 10**8 // tableaus, 2048) // 64 * 64)
        deals = deals_of(Seeds(SHUFFLES["politaire"]).lot(seeds).decks(variant), variant)
        best_scores(deals, variant, lambda: None)
        began = time.process_time()
        best_scores(deals, variant, lambda: None)
        return (time.process_time() - began) / len(seeds) / tableaus

    for game in "B+6x6", "B+8x4", "escalator":
        ratio = statistics.median(a_tableau(game) / a_tableau("B") for _ in range(ROUNDS))
        report.figure(f"{game}, a tableau, against Golf's", ratio, "times", most=3, aim=1)


def rules(report: Report) -> None:
    for rule in "ABC":
        cost = a_deal(f"{rule}+must-play", 2000)
        report.figure(f"{rule}+must-play, best score, a deal", cost, "ms", most=3, aim=0.3)
    report.figure("thieves, best score, a deal", a_deal("thieves", 4000), "ms", most=20, aim=0.5)
    report.figure("tripeaks, best score, a deal", a_deal("tripeaks", 20_000), "ms")
    report.figure("escalator, best score, a deal", a_deal("escalator", 200_000), "ms")
    for scoring in "collection", "classic":
        job = f"[solve(Position.from_seed(n, 'tripeaks'), points={scoring!r}) for n in range({{}})]"
        cost = 10 * cpu_seconds(job.format("1000, 1100"), job.format(1))
        report.figure(f"Most points, {scoring}, a deal", cost, "ms", most=100, aim=10)


if __name__ == "__main__":
    earlier, report = earlier_version(__doc__), Report()
    if earlier:
        beside_version_1(report, earlier)
    layouts(report)
    rules(report)
    report.finish()
