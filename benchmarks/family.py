"""The other games at their default settings, beside the peer where it plays them."""

import signal
import subprocess
import time
from pathlib import Path

import numpy as np

from golfsolve.notation.games import find_variant
from golfsolve.surveys.measures import choose_measure
from measure import GOLFSOLVE, Report, batch_to_csv, golfsolve
from rivals import PEER_NAME, peer_parser, require_agreement, rival_verdicts

LEAST_DECIDED = {  # in percent
    "panther-creek": 99,
    "lincoln-greens": 99.9,
    "double-putt": 100,
    "double-golf": 100,
    "tripeaks": 100,
}
TIMES_THE_PEER = {"black-hole": 20, "all-in-a-row": 8}
# A few hard deals take much of the time in those games, so a small sample flatters the mean.
WITHOUT_A_STOCK = 6000
HARD_DEAL = ("seed", "1000", "-v", "panther-creek", "--goal", "score")


def first_thousand(report: Report) -> None:
    """Solve the first 1,000 seeds of each game, so that seconds in all are ms a deal."""
    for name, decided in LEAST_DECIDED.items():
        tasks = [choose_measure(find_variant(name), "politaire")]
        batch_to_csv(tasks, np.arange(20))  # loads the kernels
        cost, statuses = batch_to_csv(tasks, np.arange(1000))
        share = 100 - statuses.count("unknown") / 10
        report.figure(f"{name}, seeds 0 to 999, decided", share, "%", least=decided)
        report.figure("  a deal", cost.cpu, "ms")


def without_a_stock(report: Report, peer: Path | None, peers_deals: int) -> None:
    """Time the games with no stock alone, and then in turns with the peer if there is one."""
    for name, least in TIMES_THE_PEER.items():
        tasks = [choose_measure(find_variant(name), "pysol")]
        batch_to_csv(tasks, np.arange(1, 200))  # loads the kernels
        cost, _ = batch_to_csv(tasks, np.arange(1, WITHOUT_A_STOCK + 1))
        each = 1000 * cost.cpu / WITHOUT_A_STOCK
        report.figure(f"{name}, PySolFC 1 to {WITHOUT_A_STOCK}, a deal", each, "ms")
        if not peer:
            continue
        ours = theirs = 0.0
        for seeds in np.array_split(np.arange(1, peers_deals + 1), min(peers_deals, 20)):
            cost, statuses = batch_to_csv(tasks, seeds)
            spent, verdicts = rival_verdicts(peer, name, seeds.tolist())
            require_agreement(name, statuses, verdicts)
            ours, theirs = ours + cost.cpu, theirs + spent
        report.figure(f"  1 to {peers_deals}, a deal", 1000 * ours / peers_deals, "ms")
        report.figure(f"  {PEER_NAME}, a deal", 1000 * theirs / peers_deals, "ms")
        report.figure(f"  against {PEER_NAME}", theirs / ours, "times", least=least)


def two_decks(report: Report) -> None:
    """Time the sweep of Double Golf: in a batch, and for a deal that the search leaves open."""
    job = "batch", "-v", "double-golf", "--goal", "score", "--count", 64, "--jobs", 1
    cost = golfsolve(*job)
    report.figure("double-golf, best score in a batch, a deal", cost.cpu / 64, "s")
    report.figure("  peak memory", cost.peak, "MB", most=1000)
    cost = golfsolve("seed", 3428, "-v", "double-golf")
    report.figure("double-golf, seed 3428, by the search and the sweep", cost.cpu, "s")
    report.figure("  peak memory", cost.peak, "MB", most=1000)


def hard_deal(report: Report) -> None:
    """Ask for the best score of a four-deck deal, which uses up the whole default budget."""
    cost = golfsolve(*HARD_DEAL)
    report.figure("A deal that uses the whole default budget", cost.cpu, "s")
    report.figure("  peak memory", cost.peak, "MB", most=1000)
    delays = []
    for wait in 2, 5, 11:
        with subprocess.Popen([*GOLFSOLVE, *HARD_DEAL], stderr=subprocess.DEVNULL) as process:
            time.sleep(wait)
            process.send_signal(signal.SIGINT)
            began = time.perf_counter()
            assert process.wait() == 130
            delays.append(time.perf_counter() - began)
    report.figure("  slowest answer to Ctrl-C", max(delays), "s")
    start_up = golfsolve("seed", 98270, "-v", "A").wall
    report.figure("    against a whole warm `seed`", max(delays) / start_up, "times", most=3)


if __name__ == "__main__":
    parser = peer_parser(__doc__, deals=2000)
    parser.add_argument("--hard", action="store_true", help="add jobs that take two minutes")
    options, report = parser.parse_args(), Report()
    first_thousand(report)
    without_a_stock(report, options.peer, options.deals)
    if options.hard:
        two_decks(report)
        hard_deal(report)
    report.finish()
