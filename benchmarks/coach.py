"""The coach: the wait for each reply, and how many tries `retry` needs to win a deal."""

import argparse
import json
import os
import subprocess
import time
from collections import Counter

import numpy as np

from golfsolve import Position, solve
from golfsolve.coach.advice import Coach
from golfsolve.coach.attempt import Attempt
from golfsolve.game.history import History
from measure import GOLFSOLVE, Report, golfsolve

GAMES = 12


def waits(game: str) -> tuple[list[float], float]:
    """Return the seconds for each reply of `play --json` in whole games, and its peak MB."""
    command, seconds = [*GOLFSOLVE, "play", "-v", game, "--json"], []
    engine = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert engine.stdin
    assert engine.stdout
    engine.stdout.readline()
    for seed in range(1000, 1000 + GAMES):
        line, is_over = f"new {seed}", False
        while not is_over:
            began = time.perf_counter()
            print(line, file=engine.stdin, flush=True)
            line, is_over = "", json.loads(engine.stdout.readline())["over"]
            seconds.append(time.perf_counter() - began)
    engine.stdin.close()
    return seconds, os.wait4(engine.pid, 0)[2].ru_maxrss / 1000


def tries_to_win(deal: Position, with_expert: bool) -> int | None:
    """Follow the advice, and return the number of tries, or None if the coach gives the deal up.

    Without the expert, the first try too goes for the nearest unknown card.
    """
    coach = Coach([Attempt.dealt(History(deal))], "win")
    if not with_expert:
        coach.retry()
    while coach.view.cards_left:
        if coach.outlook() == "lost":
            return None
        if coach.is_over or coach.outlook() == "retry":
            coach.retry()
        else:
            coach.play(coach.advised_run())
    return coach.attempt.number - (not with_expert)


def measure_replies(report: Report) -> None:
    golfsolve("seed", 1000)  # fills the compile cache
    start_up = golfsolve("seed", 1000).wall
    for game in "A", "B", "C", "tripeaks":
        seconds, peak = waits(game)
        slow = float(np.quantile(seconds, 0.95))
        report.figure(f"{game}, {len(seconds)} replies, 95% within", slow, "s", most=0.2, aim=0.05)
        report.figure("  slowest, against a warm `seed`", max(seconds) / start_up, "times", most=5)
        report.figure("  peak memory", peak, "MB", most=1000)


def measure_tries(report: Report, count: int) -> None:
    deals = [Position.from_seed(seed, "tripeaks") for seed in range(2000, 2000 + count)]
    can_be_won = [solve(deal, "win").status == "won" for deal in deals]
    for first_try, with_expert in ("by the expert", True), ("for unknown cards", False):
        tries = [tries_to_win(deal, with_expert) for deal in deals]
        won = [each for each in tries if each]
        agree = [bool(each) == is_won for each, is_won in zip(tries, can_be_won, strict=True)]
        report.figure(f"TriPeaks, first try {first_try}: mean tries", float(np.mean(won)), "")
        report.figure("  deals won, or rightly given up", sum(agree), "", least=count)
        print("  deals by tries:", dict(sorted(Counter(won).items())))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["replies", "tries"])
    parser.add_argument("--deals", type=int, default=300, help="for counting tries")
    asked, report = parser.parse_args(), Report()
    if asked.only != "tries":
        measure_replies(report)
    if asked.only != "replies":
        measure_tries(report, asked.deals)
    report.finish()
