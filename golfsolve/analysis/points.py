"""TriPeaks played for points: what a game has earned, and the most that a position can earn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce

from golfsolve.errors import InputError, option
from golfsolve.game.history import History
from golfsolve.game.layout import PEAKS
from golfsolve.game.position import Position, Source, cards_removed
from golfsolve.game.rules import SCORINGS, Scoring, one_of
from golfsolve.game.solution import Solution
from golfsolve.game.variants import Variant


@dataclass(frozen=True)
class PointsSolution(Solution):
    """The line that earns the most points. `status` stays the position's verdict."""

    points: int


def find_scoring(name: str, variant: Variant) -> Scoring:
    """Return the scoring with this name, or raise an InputError if the game is not TriPeaks."""
    if variant.layout != PEAKS:
        found = f"points are scored in TriPeaks, not in {variant.title}"
        raise InputError(f"{found}: use {option('variant', 'tripeaks')}")
    return SCORINGS[one_of(tuple(SCORINGS), name, "scoring")]


def points_of(game: History, scoring: Scoring) -> int:
    """Return the points that a game's moves earn. Its first play is taken to start a new run."""
    peaks = len(scoring.peaks)
    points, run, cleared = 0, 0, game.start.columns[:peaks].count(())
    for move in game.moves:
        if move.source == "stock":
            points, run = points + scoring.draw, 0
            points = max(points, 0) if scoring.stops_at_zero else points
            continue
        points, run = points + scoring.first_card + scoring.step * run, run + 1
        if move.source <= peaks:
            points, cleared = points + scoring.peaks[cleared], cleared + 1
    return points


def most_points(
    position: Position, scoring: Scoring, to_win: bool, verdicts: Sequence[Solution]
) -> list[PointsSolution]:
    """Return the line with the most points, followed by the best that begins with each next move.

    `verdicts` has the position's solution, and then one for each next move. With `to_win`, only
    lines that clear the tableau count, wherever there are any.
    """
    from golfsolve.sweep.points import PointsTable

    table = cache(lambda must_clear: PointsTable(position, scoring, must_clear))
    firsts: list[Source | None] = [None, *(verdict.moves[0].source for verdict in verdicts[1:])]
    found = []
    for first, verdict in zip(firsts, verdicts, strict=True):
        lines = table(to_win and verdict.status == "won").best_lines(first)
        games = (reduce(History.after, line, History(position)) for line in lines)
        game = max(games, key=lambda game: points_of(game, scoring))
        removed, points = cards_removed(game.moves), points_of(game, scoring)
        status = "won" if not game.now.cards_left else verdict.status
        found.append(PointsSolution(status, removed, game.now.score, True, game.moves, points))
    return found
