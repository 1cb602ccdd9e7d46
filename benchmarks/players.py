"""The quick players' speed, and the expert's in TriPeaks. `advice.py` plays the other games."""

import sys
import time

from golfsolve import solve_seeds
from measure import Report, cpu_seconds

FIRST = 20_000


def quick_players(report: Report) -> None:
    for player in "random", "greedy":
        job = f"[solve_seeds(range({{}}), game, player={player!r}, jobs=1) for game in 'ABC']"
        cost = cpu_seconds(job.format("1000, 201_000"), job.format(1)) / 0.6
        report.figure(f"{player}, Golf, a game with its dealing", cost, "us")


def tripeaks(report: Report) -> None:
    solve_seeds(range(2), "tripeaks", player="expert")
    began = time.process_time()
    won = solve_seeds(range(FIRST, FIRST + 2000), "tripeaks", player="expert", jobs=1)["won"]
    # It won 63.6% of 10,000 other deals, and luck can take two points from a sample of this size.
    report.figure("Expert, TriPeaks, 2,000 deals, won", 100 * won.mean(), "%", least=61.5)
    report.figure("  a game", (time.process_time() - began) / len(won), "s", most=0.1)


if __name__ == "__main__":
    report = Report()
    for part in quick_players, tripeaks:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part(report)
    report.finish()
