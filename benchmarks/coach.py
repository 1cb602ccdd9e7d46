"""The coach: the wait for each reply, and how many tries `retry` needs to win a deal."""

import argparse
import resource
import time
from collections import Counter

import numpy as np

from golfsolve import Position, solve
from golfsolve.coach.advice import Coach
from golfsolve.coach.attempt import Attempt
from golfsolve.coach.session import Session, Settings
from golfsolve.game.history import History
from golfsolve.notation.games import find_variant
from golfsolve.views.coaching import state_json, turn
from measure import Report

GAMES = 12


def waits(game: str) -> tuple[list[float], list[float], list[float]]:
    """Play whole games by the advice, and return the CPU seconds that each turn took.

    They are those for drawing a table, for an opening's advice, and for any later advice.
    """
    session = Session(Settings(find_variant(game), for_a_program=True))
    session.prepare()
    tables, openings, later = [], list[float](), list[float]()
    for seed in range(1000, 1000 + GAMES):
        line, is_over = f"new {seed}", False
        while not is_over:
            began = time.process_time()
            reply = session.read(line)
            turn(session, is_thinking=True)
            tables.append(time.process_time() - began)
            is_over = state_json(session, reply)["over"]
            (openings if line else later).append(time.process_time() - began)
            line = ""
    return tables, openings, later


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
    # The table must come at once. Advice may take as long as reading the table does, about a
    # second, since that is what a chance within a point of the exact one costs early in Golf.
    for game in "A", "B", "C", "tripeaks":
        tables, openings, later = waits(game)
        report.figure(f"{game}: the slowest of {len(tables)} tables", max(tables), "s", most=0.1)
        report.figure("  an opening's advice, mean", float(np.mean(openings)), "s", most=1)
        report.figure("  later advice, median", float(np.median(later)), "s", most=0.2, aim=0.05)
        report.figure("  later advice, 95% within", float(np.quantile(later, 0.95)), "s", most=1)
        report.figure("  the slowest advice", max(*openings, *later), "s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    report.figure("Peak memory", peak, "MB", most=500)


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
