"""Solved positions: the layout, the verdicts, the next moves and the best lines."""

from collections.abc import Sequence
from itertools import groupby, zip_longest

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from golfsolve.cli.terminal import show
from golfsolve.cli.views import parts
from golfsolve.errors import counted
from golfsolve.hindsight import Analysis
from golfsolve.solver import Finding


def show_analyses(heading: str, analyses: Sequence[Analysis]) -> None:
    # Variants that deal alike share a layout, and stand side by side.
    for _, group in groupby(analyses, key=lambda each: each.position.columns):
        alike = list(group)
        views: list[RenderableType] = [parts.heading(heading), ""]
        views += [*parts.layout(alike[0].position), "", *map(_verdict, alike)]
        if any(each.next_moves for each in alike):
            views += ["", parts.heading("The best score that each next move keeps"), _next(alike)]
        if any(each.best.moves for each in alike):
            views += ["", parts.heading("The best line"), _lines(alike)]
        findings = [found for each in alike for found in (each.best, *(each.next_moves or ()))]
        if not all(found.optimal for found in findings):
            views += ["", f"{parts.BOUND_NOTE} Try --goal score, or a larger --budget."]
        show(*views, "")


def _verdict(analysis: Analysis) -> Text:
    position, best, _ = analysis
    removed = parts.at_least(counted(best.removed, "card"), best.optimal or best.status == "won")
    figures = f", {removed} removed, score {parts.at_most(best.score, best.optimal)}"
    return Text.assemble(f"{position.variant.title}: ", parts.verdict(best.status), figures)


def _outlook(found: Finding | None) -> Text:
    if found is None:
        return Text("not legal", style="dim")
    score = parts.at_most(found.score, found.optimal)
    return Text.assemble(f"{score:>3} ", parts.verdict(found.status))


def _next(alike: Sequence[Analysis]) -> Table:
    table = parts.table("Move", *(each.position.variant.title for each in alike))
    by_move = [{found.moves[0]: found for found in each.next_moves or ()} for each in alike]
    for move in {move: None for own in by_move for move in own}:
        outlooks = (_outlook(own.get(move)) for own in by_move)
        table.add_row(parts.describe(move, alike[0].position), *outlooks)
    return table


def _lines(alike: Sequence[Analysis]) -> Table:
    table = parts.table(*(each.position.variant.title for each in alike))
    for row in zip_longest(*map(_steps, alike), fillvalue=Text()):
        table.add_row(*row)
    return table


def _steps(analysis: Analysis) -> list[Text]:
    """A line for each play, and one for each run of draws. Numbers count every draw."""
    position, best, _ = analysis
    steps, width = [], 2 * len(str(len(best.moves))) + 1
    for drawing, group in groupby(enumerate(best.moves, 1), lambda m: m[1].source == "stock"):
        run = list(group)
        if drawing and len(run) > 1:
            numbers = f"{run[0][0]}-{run[-1][0]}"
            steps.append(Text(f"{numbers:>{width}}. draw {len(run)}, to {run[-1][1].card}", "cyan"))
            continue
        for number, move in run:
            step = f"{number:>{width}}. {parts.describe(move, position)}"
            steps.append(Text(step, "cyan" if drawing else ""))
    return steps or [Text("no card can be played", "dim")]
