"""The moves' values with the stock face down, and a sentence of advice."""

from rich.table import Table

from golfsolve.analysis.odds import Odds
from golfsolve.cli.terminal import show
from golfsolve.cli.views import cards, parts
from golfsolve.game.position import Position
from golfsolve.game.rules import Goal


def show_odds(position: Position, goal: Goal, odds: Odds) -> None:
    show(parts.heading(position.variant.title), "", *cards.drawing(position), "")
    if odds.moves:
        show(_moves_table(position, goal, odds), "")
    show(_advice(position, goal, odds))


def _moves_table(position: Position, goal: Goal, odds: Odds) -> Table:
    figure = "Chance to win" if goal == "win" else "Expected score"
    table = parts.table("Move", figure + parts.estimate_mark(odds.exact), right=(1,))
    for move in odds.moves:
        table.add_row(parts.describe(move, position), parts.value(move.value, goal, odds.exact))
    return table


def action(position: Position, odds: Odds) -> str:
    best = odds.moves[0]
    return "Draw" if best.source == "stock" else f"Play {parts.describe(best, position)}"


def _advice(position: Position, goal: Goal, odds: Odds) -> str:
    if not odds.moves:
        outcome = "no move is left" if position.cards_left else "it is won"
        return f"The game is over: {outcome}, with a score of {position.score}."
    move, figure = action(position, odds), parts.value(odds.value, goal, odds.exact)
    if goal == "win" and not odds.value:
        if odds.exact:
            return f"No order of the stock can win this game, so play for the score. {move}."
        return f"The estimate finds no win, so play for the score. {move}."
    how = "with best play from there" if odds.exact else "as an estimate"
    if goal == "score":
        return f"{move}: {how}, you can expect a score of {figure}."
    return f"{move}: {how}, your chance to win is {figure}."
