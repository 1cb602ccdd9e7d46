"""How true the expert's advice is, on seeds that nothing was tuned on. It takes a few hours."""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from functools import lru_cache
from heapq import nlargest
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar
from unittest.mock import patch

from golfsolve import Position, odds, simulate
from golfsolve.analysis.odds import exact_odds
from golfsolve.game.view import view_of
from golfsolve.hidden import expert
from golfsolve.hidden.lattice import Lattice, count_rows
from golfsolve.progress import no_progress
from measure import HERE, Report, golfsolve

T = TypeVar("T")
Row = dict[str, Any]

FIRST, OPENINGS = 30_000, 60
# Every named game with hidden cards, and two others. A game that takes under half a second gets
# 2,000 deals. Slower games, and those that are nearly always won, get fewer.
GAMES = {
    **dict.fromkeys(["A", "B", "tripeaks", "escalator", "elevator"], 2000),
    **{"C": 1200, "thieves": 400, "C+9x4": 400, "double-golf": 1000, "double-putt": 400},
    **{"panther-creek": 500, "lincoln-greens": 100, str(HERE / "docs/twin-peaks.toml"): 2000},
}
STAGES = {"opening": 1, "middle": 1 / 2, "near the end": 1 / 5}  # by the share of the cards left


def measured(measure: Callable[[Position], Row], game: str, count: int, folder: Path) -> list[Row]:
    """Measure a game's first deals. Rows are kept in a file, so a run can stop and go on later."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{measure.__name__}.{Path(game).stem}.jsonl").open("a+") as file:
        file.seek(0)
        rows = list(map(json.loads, file))
        if len(rows) < count:
            measure(Position.from_seed(2002, game))  # loads the kernels
        for seed in range(FIRST + len(rows), FIRST + count):
            rows.append(measure(Position.from_seed(seed, game)))
            print(json.dumps(rows[-1]), file=file, flush=True)
    return rows[:count]


def timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.process_time()
    return work(), time.process_time() - began


def judged(deal: Position) -> Row:
    """Value an opening both ways, and add up the exact costs of the expert's moves from there."""
    stated, seconds = timed(lambda: odds(deal, estimate=True).value)
    game, game_seconds = timed(lambda: simulate(deal))
    views = [view_of(each) for each in accumulate(game.moves, Position.after, initial=deal)]
    exact, exact_seconds = timed(lambda: exact_odds(views, "win", no_progress))
    given_up = sum(
        before.value - next(each.value for each in before.moves if each.source == move.source)
        for before, move in zip(exact, game.moves, strict=False)
    )
    times = {"seconds": seconds, "game_seconds": game_seconds, "exact_seconds": exact_seconds}
    return {"stated": stated, "exact": exact[0].value, "given_up": given_up, **times}


def scored(deal: Position) -> Row:
    """Work out an opening's expected score both ways."""
    stated, seconds = timed(lambda: odds(deal, "score", estimate=True).value)
    exact, exact_seconds = timed(lambda: odds(deal, "score").value)
    return {"stated": stated, "exact": exact, "seconds": seconds, "exact_seconds": exact_seconds}


def played(deal: Position) -> Row:
    """Play a deal, and note the chance that is stated at each stage that the game reaches."""

    # The game and the advice both start with the same lattice, so it is made only once.
    @lru_cache(maxsize=1)
    def lattice(view: Position, goal: Any, focused: bool) -> Lattice:
        return Lattice([view], goal, no_progress, focused, expert.KEPT_BYTES)

    with patch.object(expert, "Lattice", lambda v, goal, _, f, __: lattice(v[0], goal, f)):
        opening, seconds = timed(lambda: odds(deal, estimate=True).value)
        game, more_seconds = timed(lambda: simulate(deal))
    row = {"opening": opening, "score": game.score, "seconds": seconds + more_seconds}
    positions = list(accumulate(game.moves, Position.after, initial=deal))[:-1]
    for stage, share in list(STAGES.items())[1:]:
        reached = (each for each in positions if each.cards_left <= share * deal.cards_left)
        if position := next(reached, None):
            row[stage] = odds(position, estimate=True).value
    return row


def mean(rows: list[Row], field: str) -> float:
    return statistics.fmean(row[field] for row in rows)


def _times(report: Report, rule: str, rows: list[Row]) -> None:
    share = mean(rows, "seconds") / mean(rows, "exact_seconds")
    # Rule A has no limit: many of its deals are nearly lost, which makes their exact value cheap.
    report.figure("  time, as a share of the exact", share, "", most=0.25 * (rule != "A"), aim=0.1)
    for name, field in ("focused", "seconds"), ("exact", "exact_seconds"):
        report.figure(f"  {name}: mean time", mean(rows, field), "s")
        report.figure(f"  {name}: longest time", max(row[field] for row in rows), "s")


def chances(report: Report, folder: Path) -> None:
    for rule in "ABC":
        rows = measured(judged, rule, OPENINGS, folder)
        errors = [100 * abs(row["exact"] - row["stated"]) for row in rows]
        name = f"{rule}, {OPENINGS} openings: the chance is off by"
        report.figure(name, statistics.mean(errors), "points", most=0.5, aim=0.15)
        report.figure("  at worst", max(errors), "points", most=3, aim=1)
        given_up = [100 * row["given_up"] for row in rows]
        report.figure("  a game gives up", statistics.mean(given_up), "points", most=0.3, aim=0.1)
        report.figure("  standard error", statistics.stdev(given_up) / OPENINGS**0.5, "points")
        _times(report, rule, rows)
        ratio = mean(rows, "game_seconds") / mean(rows, "seconds")
        # Under A the opening is cheapest, and most games go on to need a lattice for the score.
        most = 2 if rule == "A" else 1.6
        report.figure("  a whole game, against its opening", ratio, "times", most=most)


def scores(report: Report, folder: Path) -> None:
    for rule in "ABC":
        rows = measured(scored, rule, OPENINGS, folder)
        errors = [abs(row["exact"] - row["stated"]) for row in rows]
        name = f"{rule}, {OPENINGS} openings: the score is off by"
        report.figure(name, statistics.mean(errors), "strokes", most=0.3, aim=0.1)
        report.figure("  at worst", max(errors), "strokes")
        _times(report, rule, rows)


def memory(report: Report, folder: Path) -> None:
    """Run whole commands on the openings with the largest lattices, which are those of C."""
    seeds = range(FIRST, FIRST + OPENINGS)
    largest = nlargest(5, seeds, lambda seed: count_rows(view_of(Position.from_seed(seed, "C"))))
    jobs = {
        "odds --estimate": ["odds", "--estimate", "--seed"],
        "a game by the expert": ["seed", "--player", "expert"],
    }
    for name, job in jobs.items():
        for goal in "win", "score":
            peak = max(golfsolve(*job, seed, "-v", "C", "--goal", goal).peak for seed in largest)
            report.figure(f"Peak memory of {name}, for {goal}", peak, "MB", most=500, aim=250)


def calibration(report: Report, folder: Path) -> None:
    """Compare the mean stated chance with the share of those games that the expert then wins."""
    for game, count in GAMES.items():
        rows = measured(played, game, count, folder)
        report.figure(f"{Path(game).stem}, {count} deals: a game", mean(rows, "seconds"), "s")
        for stage in STAGES:
            reached = [row for row in rows if stage in row]
            gaps = [100 * ((row["score"] <= 0) - row[stage]) for row in reached]
            stated, gap = 100 * mean(reached, stage), statistics.mean(gaps)
            luck = 1.96 * statistics.stdev(gaps) / len(gaps) ** 0.5
            label = f"  {stage}: says {stated:.1f}, wins {stated + gap:.1f} +- {luck:.1f}"
            report.figure(label, abs(gap), "points", most=3)


def rows_option(parser: argparse.ArgumentParser) -> None:
    what = "the folder in which measurements are kept: empty it when the expert changes"
    parser.add_argument("--rows", type=Path, required=True, help=what)


if __name__ == "__main__":
    # The memory of a child counts its parent's, so that part comes before ours has grown.
    parts = {part.__name__: part for part in (memory, chances, scores, calibration)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    rows_option(parser)
    options, report = parser.parse_args(), Report()
    for name, part in parts.items():
        if options.only in (name, None):
            part(report, options.rows)
    report.finish()
