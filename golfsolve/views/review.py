"""The review of a played game, in hindsight or by what the player could see."""

from collections.abc import Callable, Sequence

from golfsolve.analysis.course import Scorecard
from golfsolve.analysis.hindsight import Hindsight
from golfsolve.analysis.odds import Odds
from golfsolve.analysis.review import Mistake, Review
from golfsolve.errors import counted
from golfsolve.game.history import History
from golfsolve.game.position import Position, cards_removed
from golfsolve.game.rules import PAR, Goal
from golfsolve.views import cards, parts
from golfsolve.views.odds import VALUE_NAMES, as_shown, stated
from golfsolve.views.terminal import show
from golfsolve.views.text import heading, table


def show_check(
    game: History,
    judged: Review | Hindsight | None,
    goal: Goal,
    points: int | None = None,
    most_points: int | None = None,
) -> None:
    """Print a game's start and its review or, if a move was illegal, the position before that."""
    show(heading(game.start.variant.title), "", *cards.drawing(game.start), "")
    if judged is None:
        show(f"After {counted(len(game.moves), 'legal move')}:", "", *cards.drawing(game.now), "")
        return
    removed, moves = counted(cards_removed(game.moves), "card"), counted(len(game.moves), "move")
    show(f"A legal game of {moves}: {removed} removed, score {game.now.score}.")
    if points is not None:
        most = "" if most_points is None else f"; the most possible is {most_points:,}"
        show(f"It earns {counted(points, 'point')}{most}.")
    if isinstance(judged, Review):
        show(*fair_review_lines(game.start, judged, goal))
    else:
        show(*_hindsight_lines(game, judged))


def fair_review_lines(
    start: Position, review: Review, goal: Goal, most_listed: int | None = None
) -> list[str]:
    """Return the text of a review: the value at the start, the mistakes' costs, and the luck.

    At most `most_listed` mistakes of each kind are listed, the costliest. The luck is worked out
    from the rounded figures, so that the printed numbers add up.
    """
    figures, strokes = _Figures(goal, review), _Figures("score", review)
    at_start = Odds(review.start_value, (), exact=review.exact, close=review.close)
    lines = [f"{VALUE_NAMES[goal]} at the start: {stated(at_start, goal, figures.exact_decimals)}."]

    clear = figures.costliest(review.mistakes)
    listed, for_score = clear[:most_listed], strokes.costliest(review.score_mistakes)[:most_listed]
    costs = {each: figures.amount(each.cost, each.exact) for each in listed}
    costs = {each: strokes.amount(each.cost, each.exact) for each in for_score} | costs
    lines += _mistakes_table(start, sorted(costs, key=lambda each: each.move), costs.__getitem__)

    rest = [each for each in review.mistakes if each not in listed]
    rest_cost = sum(each.cost for each in rest)
    total = sum(map(figures.rounded, [rest_cost, *(each.cost for each in listed)]))
    if rest and listed:
        kind = "too close to call" if len(clear) == len(listed) else "that cost less"
        cost = figures.amount(rest_cost, all(each.exact for each in rest))
        lines.append(f"Not listed: {counted(len(rest), 'other move')} {kind}, {cost} in all.")
    if review.mistakes:
        is_exact = all(each.exact for each in review.mistakes)
        cost = figures.amount(total or review.skill, is_exact) + " of a win" * (goal == "win")
        lines.append(f"{'Mistakes' if listed else 'Moves too close to call'} cost you {cost}.")
        if goal == "win" and total > 1:
            lines.append("That is over 100% because lucky cards gave some of the chance back.")
    if late := review.score_mistakes:
        cost = strokes.amount(sum(each.cost for each in late), all(each.exact for each in late))
        lines.append(f"With the win out of reach, {counted(len(late), 'move')} cost you {cost}.")
    if not (review.mistakes or late):
        lines.append("You made no mistake, given what you could see.")
    change = figures.value(review.end_value) - figures.value(review.start_value)
    return [*lines, figures.luck((change if goal == "win" else -change) + total)]


def _mistakes_table(
    start: Position, mistakes: Sequence[Mistake], cost: Callable[[Mistake], str]
) -> list[str]:
    """Return a table of mistakes between empty lines, or nothing if there are none."""
    rows = []
    for each in mistakes:
        played, better = (parts.describe(move, start) for move in (each.played, each.better))
        rows.append((str(each.move), played, better, cost(each)))
    return ["", *table(("Move", "Played", "Better", "Cost"), rows, right={0}), ""] if rows else []


class _Figures:
    """Rounds and writes a review's chances, or its strokes. An estimate gets a digit fewer."""

    def __init__(self, goal: Goal, review: Review) -> None:
        self._goal, self._exact, self._close = goal, review.exact, review.close
        self.exact_decimals = 1 if goal == "win" else 2
        self._decimals = self.exact_decimals - (not review.exact)

    def costliest(self, mistakes: Sequence[Mistake]) -> list[Mistake]:
        """Sort mistakes by cost, and leave out those that may be only an error of an estimate."""
        clear = (m for m in mistakes if m.exact or as_shown(m.cost, self._goal, self._close))
        return sorted(clear, key=lambda each: -each.cost)

    def rounded(self, amount: float) -> float:
        return round(amount, self._decimals + 2 * (self._goal == "win"))

    def value(self, figure: float) -> float:
        """Return a chance or an expected score as the player has been shown it."""
        return self.rounded(figure) if self._exact else as_shown(figure, self._goal, self._close)

    def amount(self, size: float, exact: bool, sign: str = "") -> str:
        figure = f"{size:{sign}.{self._decimals}f} strokes"
        if self._goal == "win":
            figure = f"{size:{sign}.{self._decimals}%}"
        if not self.rounded(size):
            return "next to nothing" if self._goal == "score" else f"under {10**-self._decimals}%"
        return figure if exact else f"{'about' if self._close else 'roughly'} {figure}"

    def luck(self, gain: float) -> str:
        if not self.rounded(gain):
            return "The cards that turned up made no difference."
        if self._goal == "score":
            verb = "saved" if gain > 0 else "cost"
            return f"The cards that turned up {verb} you {self.amount(abs(gain), self._exact)}."
        way = "your way" if gain > 0 else "against you"
        return f"The cards went {way}: {self.amount(gain, self._exact, '+')}."


def _hindsight_lines(game: History, review: Hindsight) -> list[str]:
    def cost(mistake: Mistake) -> str:
        strokes = parts.at_least(counted(int(mistake.cost), "stroke"), mistake.exact)
        return strokes + ", and lost the game" * (mistake.move == review.losing_move)

    best, end = review.at_start, review.at_end
    lines = [f"The best possible: {best.status}, score {parts.at_most(best.score, best.optimal)}."]
    lines += _mistakes_table(game.start, review.mistakes, cost)
    if not review.mistakes and best.optimal and end.optimal:
        lines.append("No move cost a stroke.")
    if review.losing_move:
        lines.append(f"The game could be won until move {review.losing_move}.")
    if end.score < game.now.score:
        onward, reach = (
            parts.describe(end.moves[0], game.now),
            parts.at_most(end.score, end.optimal),
        )
        lines.append(f"The game stops early: playing on, with {onward}, can still score {reach}.")
    if not (best.optimal and end.optimal):
        lines += [parts.BOUND_NOTE, "Only proven mistakes are listed: --goal score finds more."]
    lines.append("This review knows the stock, so it may blame a sensible move.")
    return [*lines, "Use --hidden-stock to judge each move by what could be seen."]


def show_scorecards(
    all_cards: Sequence[Scorecard], seeds: range, shuffle: str, player: str | None
) -> None:
    """Print a table with a row for each hole, and a column for each variant."""
    how = f"played by the {player} player" if player else "played perfectly, with every card known"
    show(parts.heading(f"{counted(len(seeds), 'hole')} {how} ({shuffle} seeds)"))
    for some in parts.screenfuls(all_cards):
        titles = (card.variant.title for card in some)
        card = parts.table("Hole", "Seed", "Par", *titles, right=range(1, 6))
        for hole, seed in enumerate(seeds):
            scores = (parts.at_most(c.holes[hole].score, c.holes[hole].optimal) for c in some)
            card.add_row(str(hole + 1), str(seed), str(PAR), *scores)
        card.add_row()
        totals, par = [card.total for card in some], some[0].par
        card.add_row("Total", "", str(par), *(parts.at_most(t.score, t.optimal) for t in totals))
        against = (parts.at_most(f"{total.score - par:+d}", total.optimal) for total in totals)
        card.add_row("Against par", "", "", *against)
        verdicts = ("not won" if player and total.score > 0 else total.status for total in totals)
        card.add_row("Round", "", "", *map(parts.verdict, verdicts))
        show("", card)
    show("", "A total of zero or less wins the round.")
    if not all(card.total.optimal for card in all_cards):
        show(parts.BOUND_NOTE)
