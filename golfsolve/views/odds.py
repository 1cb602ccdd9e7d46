"""The moves' values with the stock face down, and a sentence of advice."""

from click import style

from golfsolve.analysis.odds import Odds
from golfsolve.errors import printable
from golfsolve.game.position import Position
from golfsolve.game.rules import Goal
from golfsolve.views import cards, parts
from golfsolve.views.styled import aligned, show_lines


def show_odds(view: Position, goal: Goal, odds: Odds) -> None:
    lines = [style(printable(view.variant.title), bold=True), "", *cards.drawing(view), ""]
    if odds.moves:
        rows = [[style(heading, bold=True) for heading in ("Move", parts.VALUE_NAMES[goal])]]
        for move in odds.moves:
            rows.append([parts.describe(move, view), parts.value(move.value, goal, move.exact)])
        lines += [*aligned(rows), ""]
    show_lines([*lines, _advice(view, goal, odds)])


def _advice(view: Position, goal: Goal, odds: Odds) -> str:
    if not odds.moves:
        outcome = "no move is left" if view.cards_left else "it is won"
        return f"The game is over: {outcome}, with a score of {view.score}."
    best, figure = odds.moves[0], parts.value(odds.value, goal, odds.exact)
    action = "Draw" if best.source == "stock" else f"Play {parts.describe(best, view)}"
    if goal == "win" and odds.exact and not odds.value:
        return f"No order of the unseen cards can win this game, so play for the score. {action}."
    if not odds.exact:
        return f"{action}. {parts.VALUE_NAMES[goal]}: {figure}."
    if goal == "score":
        return f"{action}: with best play from there, you can expect a score of {figure}."
    return f"{action}: with best play from there, your chance to win is {figure}."
