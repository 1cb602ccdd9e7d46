"""The moves' values with the stock face down, in words that claim no more than is known."""

from typing import Any

from golfsolve.analysis.odds import Odds, ValuedMove
from golfsolve.game.position import Position
from golfsolve.game.rules import Goal
from golfsolve.notation.writing import move_json
from golfsolve.views import cards, text
from golfsolve.views.terminal import show

VALUE_NAMES = {"win": "Chance to win", "score": "Expected score"}


def as_shown(estimate: float, goal: Goal, close: bool) -> float:
    """Round an estimate to what is known of it.

    That is 1% or a tenth of a stroke if it is close, and otherwise 10% or a whole stroke.
    """
    steps = (100 if goal == "win" else 10) // (1 if close else 10)
    return round(estimate * steps) / steps


def stated(valued: Odds | ValuedMove, goal: Goal, decimals: int = 3) -> str:
    """Write a chance to win or an expected score. Only an exact one gets `decimals`."""
    if valued.exact:
        figure = valued.value
        return f"{figure:.{decimals}f}" if goal == "score" else text.percent(figure, decimals)
    shown = as_shown(valued.value, goal, valued.close)
    word, step = ("about", 0.01) if valued.close else ("roughly", 0.1)
    if goal == "score":
        return f"{word} {shown:g}"
    return {0.0: f"under {step:.0%}", 1.0: f"over {1 - step:.0%}"}.get(shown, f"{word} {shown:.0%}")


def odds_json(found: Odds | None) -> dict[str, Any]:
    """Return the JSON fields of a position's odds. For None they are null or empty."""
    moves = []
    for move in found.moves if found else ():
        moves.append({**move_json(move), "value": move.value})
        if found and move.exact != found.exact:
            moves[-1]["exact"] = move.exact
    return {"value": found and found.value, "moves": moves, "exact": bool(found and found.exact)}


def show_odds(view: Position, goal: Goal, odds: Odds) -> None:
    lines = [text.heading(view.variant.title), "", *cards.drawing(view), ""]
    if odds.moves:
        rows = [[text.describe(move, view), stated(move, goal)] for move in odds.moves]
        lines += [*text.table(("Move", VALUE_NAMES[goal]), rows), ""]
    show(*lines, _advice(view, goal, odds))


def _advice(view: Position, goal: Goal, odds: Odds) -> str:
    if not odds.moves:
        outcome = "no move is left" if view.cards_left else "it is won"
        return f"The game is over: {outcome}, with a score of {view.score}."
    best, figure = odds.moves[0], stated(odds, goal)
    action = "Draw" if best.source == "stock" else f"Play {text.describe(best, view)}"
    if goal == "win" and odds.exact and not odds.value:
        return f"No order of the unseen cards can win this game, so play for the score. {action}."
    if not odds.exact:
        return f"{action}. {VALUE_NAMES[goal]}: {figure}."
    if goal == "score":
        return f"{action}: with best play from there, you can expect a score of {figure}."
    return f"{action}: with best play from there, your chance to win is {figure}."
