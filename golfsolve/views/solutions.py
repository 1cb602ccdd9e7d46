"""Prints the answer for a position: its cards, its verdict, its next moves and its best line."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from golfsolve.analysis.points import PointsSolution
from golfsolve.analysis.simulate import Game
from golfsolve.errors import counted, printable
from golfsolve.game.position import Position
from golfsolve.game.solution import Solution
from golfsolve.views import cards, parts
from golfsolve.views.runs import cards_left, run_table
from golfsolve.views.terminal import show
from golfsolve.views.text import dim, heading, table, verdict


class Answer(NamedTuple):
    """What was found for one position in one game."""

    position: Position
    best: Solution | Game
    next_moves: Sequence[Solution | Game]  # the best line that starts with each legal move
    verdict: str | None = None  # replaces the words after the game's title
    line_title: str | None = None  # replaces the heading of the line
    remarks: Sequence[str] = ()  # printed after the line


def show_answers(title: str, answers: Sequence[Answer], player: str | None) -> None:
    """Print answers under a heading. Games that lay out the same cards share one drawing."""
    for _, group in groupby(answers, key=_laid_out):
        alike = list(group)
        drawing = cards.drawing(alike[0].position)
        show(heading(title), "", *drawing, "", *_findings(alike, player), "")


def _laid_out(answer: Answer) -> tuple[object, ...]:
    """Return a key that is equal for answers whose drawings are the same."""
    position = answer.position
    return position.variant.layout, position.columns, position.waste, position.stock


def _findings(alike: Sequence[Answer], player: str | None) -> Iterator[str]:
    """Yield the lines that follow the drawing."""
    for_points = isinstance(alike[0].best, PointsSolution)
    usual = [each for each in alike if each.verdict is None]
    yield from map(_verdict, alike)
    if player:
        yield f"Played by the {player} player, who sees only what the table shows."
    if for_points and any(_stops_short(each.best) for each in usual):
        yield "The deal can be won, but for fewer points. --goal win shows that line."
    if any(each.next_moves for each in alike):
        kept = "most points" if for_points else "best score"
        yield from ["", heading(f"The {kept} after each possible next move"), *_next_moves(alike)]

    usual_title = "The line with the most points" if for_points else "The best line"
    for answer in alike:
        position, best = answer.position, answer.best
        title = answer.line_title or ("The player's moves" if player else usual_title)
        if len(alike) > 1:
            title = f"{position.variant.title}: {title[0].lower()}{title[1:]}"
        yield from ["", heading(title), *run_table(position, best.moves)]
        if answer.verdict is None:
            yield from cards_left(position, best.moves)
        if answer.remarks:
            yield from ["", *map(printable, answer.remarks)]
    if not all(_is_proven(found) for each in usual for found in (each.best, *each.next_moves)):
        yield from [
            "",
            parts.BOUND_NOTE,
            "To search further, try --goal score or a larger --budget.",
        ]


def _is_proven(found: Solution | Game) -> bool:
    return isinstance(found, Game) or found.optimal


def _stops_short(found: Solution | Game) -> bool:
    """Say whether the line leaves cards behind in a deal that may still be winnable.

    That happens to a simulated player, and to a line that gives up a win for more points.
    """
    return found.score > 0 and (isinstance(found, Game) or found.status == "won")


def _status(found: Solution | Game) -> str:
    status: str = "won" if isinstance(found, Game) else found.status
    return verdict("not won" if _stops_short(found) else status)


def _verdict(answer: Answer) -> str:
    title, best = answer.position.variant.title, answer.best
    if answer.verdict is not None:
        return f"{title}: {printable(answer.verdict)}"
    removed = parts.at_least(counted(best.removed, "card"), _is_proven(best) or best.score <= 0)
    figures = f"{removed} removed, score {parts.at_most(best.score, _is_proven(best))}"
    if isinstance(best, PointsSolution):
        figures += f", {counted(best.points, 'point')}"
    return f"{title}: {_status(best)}, {figures}"


def _next_moves(alike: Sequence[Answer]) -> list[str]:
    """Lay out a table with a row for each next move and a column for each game."""
    by_move = [{found.moves[0]: found for found in each.next_moves} for each in alike]
    headings = ["Move", *(each.position.variant.title for each in alike)]
    rows = []
    for move in dict.fromkeys(move for own in by_move for move in own):
        # "draw 3" would look like three cards.
        is_bare = move.source == "stock" and len(move.card or "") == 1
        name = f"draw the {move.card}" if is_bare else parts.describe(move, alike[0].position)
        rows.append([name, *(_outlook(own.get(move)) for own in by_move)])
    return table(headings, rows)


def _outlook(found: Solution | Game | None) -> str:
    """Return the table cell for a next move: the score or points it leads to, and the verdict."""
    if found is None:
        return dim("not legal")
    if isinstance(found, PointsSolution):
        return f"{found.points:>6,} {_status(found)}"
    return f"{parts.at_most(found.score, _is_proven(found)):>3} {_status(found)}"
