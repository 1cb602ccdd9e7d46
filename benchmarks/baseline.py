"""Start-up and batches, against an earlier checkout. It uses only commands and public names."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pexpect

from measure import GOLFSOLVE, HERE, Report, checkout_folder, golfsolve

NOISE = 0.05  # two runs of one program differ by this share, so "no slower" allows it
SEED = ("seed", 98270, "-v", "A")
LATE_ODDS = ("odds", HERE / "tests" / "data" / "in-progress.txt", "-v", "B")
PLAY = ("play", "--seed", "1004", "-v", "tripeaks")
# A game, its options for `solve_seeds`, and deals enough for some 50 ms.
BATCHES: list[tuple[str, dict[str, object], int]] = [
    ("B", {"engine": "sweep"}, 256),
    ("B", {"engine": "dfs"}, 16),
    ("all-in-a-row", {"goal": "win"}, 40),
    ("black-hole", {"goal": "win"}, 40),
    ("tripeaks", {}, 1024),
    ("tripeaks", {"goal": "win"}, 256),
    ("escalator", {}, 5000),
    ("thieves", {}, 256),
    ("B+must-play", {}, 200),
    ("double-golf", {}, 50),
    ("double-putt", {}, 200),
    ("lincoln-greens", {}, 100),
    ("panther-creek", {}, 15),
    ("B", {"engine": "sweep", "jobs": 2}, 1024),
    ("B", {"engine": "dfs", "jobs": 2}, 64),
]
# It runs in each checkout, and times one batch for each line that it reads.
TIMER = """
import json, sys, time, golfsolve
for first, count, game, options in map(json.loads, sys.stdin):
    options = {"jobs": 1, **options}
    clock = time.process_time if options["jobs"] == 1 else time.perf_counter
    began = clock()
    golfsolve.solve_seeds(range(first, first + count), game, **options)
    print(clock() - began, flush=True)
"""


class Timer:
    """A process that has one checkout loaded, so that its batches pay no start-up."""

    def __init__(self, checkout: Path) -> None:
        pipe, command = subprocess.PIPE, [sys.executable, "-c", TIMER]
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=checkout)

    def seconds(self, first: int, count: int, game: str, options: object) -> float:
        """Return a batch's CPU time on one thread, or its real time on several."""
        print(json.dumps([first, count, game, options]), file=self._process.stdin, flush=True)
        assert self._process.stdout
        return float(self._process.stdout.readline())


def warm(command: tuple[object, ...], checkout: Path) -> float:
    return golfsolve(*command, checkout=checkout).wall


def first_seed(checkout: Path) -> float:
    with tempfile.TemporaryDirectory() as cache:
        cost = golfsolve(*SEED, env={"NUMBA_CACHE_DIR": cache}, checkout=checkout)
    assert "Compiling" in cost.output
    return cost.wall


def first_advice(checkout: Path) -> float:
    """Return the seconds until `play`, on a terminal, has given its advice and asks for a move."""
    began = time.perf_counter()
    with pexpect.spawn(GOLFSOLVE[0], [*GOLFSOLVE[1:], *PLAY], cwd=checkout, timeout=120) as play:
        play.delaybeforesend = None  # or pexpect would add a pause of its own
        play.expect("> ")
        if b"Chance to win" not in play.before:  # it gives advice only when asked
            play.sendline("hint")
            play.expect("Chance to win.*>")
        return time.perf_counter() - began


def start_up(report: Report, earlier: Path, rounds: int) -> None:
    def compare(name: str, seconds: Callable[[Path], float], pairs: int) -> None:
        times = [(seconds(HERE), seconds(earlier)) for _ in range(pairs)]
        report.figure(name, statistics.median(ours for ours, _ in times), "s")
        share = statistics.median(ours / theirs for ours, theirs in times)
        report.figure("  as a share of the baseline's time", share, "", most=1 + NOISE)

    commands: dict[str, Callable[[Path], float]] = {
        "`seed 98270 -v A`, warm": partial(warm, SEED),
        "`odds` late in a game, warm": partial(warm, LATE_ODDS),
        "`play` to its first advice, warm": first_advice,
    }
    for name, seconds in commands.items():
        for checkout in HERE, earlier:
            seconds(checkout)  # fills its cache
        compare(name, seconds, rounds)
    compare("First `seed`, compiling", first_seed, (rounds + 2) // 3)


def batches(report: Report, timers: list[Timer], rounds: int) -> None:
    """Give both versions the same seeds in short turns, and compare their times in all.

    Each batch runs twice and the faster run counts, since noise only ever adds time.
    """
    for game, options, count in BATCHES:
        for timer in timers:
            timer.seconds(0, count, game, options)  # loads the kernels
        ours = theirs = 0.0
        for first in range(1000, 1000 + 2 * rounds * count, count):
            times = [timer.seconds(first, count, game, options) for timer in timers * 2]
            ours, theirs = ours + min(times[0::2]), theirs + min(times[1::2])
        name = " ".join([game, *(f"--{option} {value}" for option, value in options.items())])
        report.figure(f"{name}, speed", theirs / ours, "times", least=1 - NOISE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=checkout_folder, help="the checkout to compare with")
    parser.add_argument("--rounds", type=int, default=5, help="more are steadier (default: 5)")
    arguments, report = parser.parse_args(), Report()
    start_up(report, arguments.earlier, arguments.rounds)
    batches(report, [Timer(HERE), Timer(arguments.earlier)], arguments.rounds)
    report.finish()
