"""The moves' values with the stock face down, and a sentence of advice."""

from golfsolve.cli.terminal import show
from golfsolve.cli.views import parts
from golfsolve.hidden_stock import Odds
from golfsolve.position import Position
from golfsolve.variants import Goal


def show_odds(position: Position, goal: Goal, odds: Odds) -> None:
    show(parts.heading(position.variant.title), "", *parts.layout(position), "")
    if odds.moves:
        table = parts.table(
            "Move", "Chance to win" if goal == "win" else "Expected score", right=(1,)
        )
        for move in odds.moves:
            table.add_row(parts.describe(move, position), _figure(move.value, goal))
        show(table, "")
    show(_advice(position, goal, odds))


def _figure(value: float, goal: Goal) -> str:
    return parts.percent(value, 3) if goal == "win" else f"{value:.3f}"


def _advice(position: Position, goal: Goal, odds: Odds) -> str:
    if not odds.moves:
        outcome = "no move is left" if position.cards_left else "it is won"
        return f"The game is over: {outcome}, with a score of {position.score}."
    if goal == "win" and not odds.value:
        return "No order of the stock can win this game, so play for the score: see --goal score."
    best = odds.moves[0]
    action = "Draw" if best.source == "stock" else f"Play {parts.describe(best, position)}"
    figure = _figure(odds.value, goal)
    if goal == "score":
        return f"{action}: with best play from there, you can expect a score of {figure}."
    return f"{action}: with best play from there, your chance to win is {figure}."
