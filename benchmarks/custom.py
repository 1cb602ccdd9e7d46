"""Changed games, other layouts and points."""

import statistics
import time

import numpy as np

from golfsolve import solve_seeds
from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.game.ranks import deals_of
from golfsolve.game.tableaus import list_tableaus
from golfsolve.notation.games import find_variant
from golfsolve.sweep import best_scores
from measure import Report, cpu_seconds

ROUNDS = 3


def a_deal(game: str, count: int, engine: str = "auto") -> float:
    """Return the CPU ms that a deal's best score takes."""
    solve_seeds(range(8), game, engine=engine, jobs=1)  # loads the kernels
    began = time.process_time()
    solve_seeds(range(1000, 1000 + count), game, engine=engine, jobs=1)
    return 1000 * (time.process_time() - began) / count


def layouts(report: Report) -> None:
    """Compare what the sweep spends on one tableau in other layouts and in Golf."""

    def a_tableau(game: str) -> float:
        """Time the sweep alone, since in a small layout shuffling costs more than solving."""
        variant = find_variant(game)
        listed = None if variant.layout.is_columns else list_tableaus(variant.layout)
        tableaus = len(listed.cards_left) if listed else variant.layout.combinations
        seeds = np.arange(min(5 * 10**8 // tableaus, 2048) // 64 * 64)
        deals = deals_of(Seeds(SHUFFLES["politaire"]).lot(seeds).decks(variant), variant)
        best_scores(deals, variant, lambda: None)
        began = time.process_time()
        best_scores(deals, variant, lambda: None)
        return (time.process_time() - began) / len(seeds) / tableaus

    # Columns run unrolled code. Escalator follows a list, in loops whose lengths keep changing.
    for game, most in ("B+6x6", 3), ("B+8x4", 3), ("escalator", 5):
        ratio = statistics.median(a_tableau(game) / a_tableau("B") for _ in range(ROUNDS))
        report.figure(f"{game}, a tableau, against Golf's", ratio, "times", most=most)


def rules(report: Report) -> None:
    """Time changed rules and points. Each limit is a multiple of a search of Golf B."""
    golf = a_deal("B", 200, "dfs")
    report.figure("B by the search, best score, a deal", golf, "ms")

    def beside_golf(name: str, cost: float, most: float) -> None:
        report.figure(f"{name}, a deal", cost, "ms")
        report.figure("  against B by the search", cost / golf, "times", most=most)

    for rule in "ABC":
        beside_golf(f"{rule}+must-play, best score", a_deal(f"{rule}+must-play", 2000), 0.75)
    beside_golf("thieves, best score", a_deal("thieves", 4000), 5)
    report.figure("tripeaks, best score, a deal", a_deal("tripeaks", 10_000), "ms")
    report.figure("escalator, best score, a deal", a_deal("escalator", 50_000), "ms")
    for scoring in "collection", "classic":
        job = f"[solve(Position.from_seed(n, 'tripeaks'), points={scoring!r}) for n in range({{}})]"
        cost = 20 * cpu_seconds(job.format("1000, 1050"), job.format(1))
        beside_golf(f"Most points, {scoring}", cost, 25)


if __name__ == "__main__":
    report = Report()
    layouts(report)
    rules(report)
    report.finish()
