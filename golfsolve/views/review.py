"""The review of a played game, in hindsight or by what the player could see."""

from rich.console import RenderableType

from golfsolve.analysis.hindsight import Hindsight
from golfsolve.analysis.review import Review
from golfsolve.errors import counted
from golfsolve.game.history import History
from golfsolve.game.position import cards_removed
from golfsolve.game.rules import Goal
from golfsolve.views import cards, parts
from golfsolve.views.terminal import show

# A mistake is not listed if its estimated cost, in chance to win or in strokes (points of score),
# is below this. Such a cost is within about two standard errors of zero.
_NOISE = {"win": 0.05, "score": 0.3}


def show_check(
    game: History,
    judged: Review | Hindsight | None,
    goal: Goal,
    points: int | None = None,
    most_points: int | None = None,
) -> None:
    show(parts.heading(game.start.variant.title), "", *cards.drawing(game.start), "")
    if judged is None:
        show(f"After {counted(len(game.moves), 'legal move')}:", "", *cards.drawing(game.now), "")
        return
    removed, moves = counted(cards_removed(game.moves), "card"), counted(len(game.moves), "move")
    show(f"A legal game of {moves}: {removed} removed, score {game.now.score}.")
    if points is not None:
        most = "" if most_points is None else f"; the most possible is {most_points:,}"
        show(f"It earns {counted(points, 'point')}{most}.")
    if isinstance(judged, Review):
        show(*fair_views(game, judged, goal))
    else:
        show(*_hindsight(game, judged))


def fair_views(
    game: History, review: Review, goal: Goal, most_shown: int | None = None
) -> list[RenderableType]:
    """Return the text of a review: the value at the start, the mistakes' costs, and the luck.

    At most `most_shown` mistakes are listed, the costliest. The luck is worked out from the rounded
    figures, so that the printed numbers add up.
    """
    clear = [each for each in review.mistakes if each.exact or each.cost >= _NOISE[goal]]
    shown = sorted(clear, key=lambda each: -each.cost)[:most_shown]
    figures = _Figures(goal, review.exact)
    start = parts.value(review.start_value, goal, review.exact, figures.value_decimals)
    views: list[RenderableType] = [f"{parts.VALUE_NAMES[goal]} at the start: {start}."]
    if shown:
        table = parts.table("Move", "Played", "Better", "Cost", right=(0, 3))
        for each in sorted(shown, key=lambda each: each.move):
            is_draw = each.played.source == "stock"
            played = "draw" if is_draw else parts.describe(each.played, game.start)
            better = parts.describe(each.better, game.start)
            table.add_row(str(each.move), played, better, figures.amount(each.cost, each.exact))
        views += ["", table, ""]

    rest = [each for each in review.mistakes if each not in shown]
    rest_cost = sum(each.cost for each in rest)
    total = sum(map(figures.rounded, [rest_cost, *(each.cost for each in shown)]))
    if rest:
        kind = "too close to call" if len(clear) == len(shown) else "that cost less"
        moves = counted(len(rest), "other move" if shown else "move")
        cost = figures.amount(rest_cost, all(each.exact for each in rest))
        views.append(f"Not listed: {moves} {kind}, {cost} in all.")
    if review.mistakes:
        is_exact = all(each.exact for each in review.mistakes)
        cost = figures.amount(total or review.skill, is_exact) + " of a win" * (goal == "win")
        views.append(f"{'Mistakes' if shown else 'Your choices'} cost you {cost}.")
        if goal == "win" and total > 1:
            views.append("That is over 100% because lucky cards gave some of the chance back.")
    else:
        views.append("You made no mistake, given what you could see.")
    change = figures.value(review.end_value) - figures.value(review.start_value)
    return [*views, figures.luck((change if goal == "win" else -change) + total)]


class _Figures:
    """Rounds and writes the amounts of one review. An estimated review gets a digit fewer."""

    def __init__(self, goal: Goal, exact: bool) -> None:
        self._goal, self._exact = goal, exact
        self.value_decimals = 1 if goal == "win" else 2
        self._decimals = self.value_decimals - (not exact)

    def rounded(self, amount: float) -> float:
        return round(amount, self._decimals + 2 * (self._goal == "win"))

    def value(self, figure: float) -> float:
        """Return a chance or an expected score as the player has been shown it."""
        return self.rounded(figure) if self._exact else parts.as_shown(figure, self._goal)

    def amount(self, size: float, exact: bool, sign: str = "") -> str:
        figure = f"{size:{sign}.{self._decimals}f} strokes"
        if self._goal == "win":
            figure = f"{size:{sign}.{self._decimals}%}"
        if not self.rounded(size):
            return "next to nothing" if self._goal == "score" else f"under {10**-self._decimals}%"
        return figure if exact else f"about {figure}"

    def luck(self, gain: float) -> str:
        if not self.rounded(gain):
            return "The cards that turned up made no difference."
        if self._goal == "score":
            verb = "saved" if gain > 0 else "cost"
            return f"The cards that turned up {verb} you {self.amount(abs(gain), self._exact)}."
        way = "your way" if gain > 0 else "against you"
        return f"The cards went {way}: {self.amount(gain, self._exact, '+')}."


def _hindsight(game: History, review: Hindsight) -> list[RenderableType]:
    start, end, best = game.start, game.now, review.at_start
    views: list[RenderableType] = [
        f"The best possible: {best.status}, score {parts.at_most(best.score, best.optimal)}."
    ]
    if review.mistakes:
        table = parts.table("Move", "Played", "Better", "Strokes", "", right=(0, 3))
        for mistake in review.mistakes:
            moves = (parts.describe(move, start) for move in (mistake.played, mistake.better))
            cost = parts.at_least(mistake.cost, mistake.exact)
            remark = "lost the game" if mistake.move == review.losing_move else ""
            table.add_row(str(mistake.move), *moves, cost, remark)
        views += ["", table, ""]
    elif best.optimal and review.at_end.optimal:
        views.append("No move cost a stroke.")
    if review.losing_move:
        views.append(f"The game could be won until move {review.losing_move}.")
    if review.at_end.score < end.score:
        reach = parts.at_most(review.at_end.score, review.at_end.optimal)
        onward = parts.describe(review.at_end.moves[0], start)
        views.append(f"The game stops early: playing on, with {onward}, can still score {reach}.")
    if not (best.optimal and review.at_end.optimal):
        views.append(
            f"{parts.BOUND_NOTE} Only proven mistakes are listed: --goal score finds more."
        )
    views.append("This review knows the stock, so it may blame a sensible move.")
    return [*views, "Use --hidden-stock to judge each move by what could be seen."]
