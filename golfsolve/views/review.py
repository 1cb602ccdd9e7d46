"""The review of a played game, in hindsight or by what the player could see, and scorecards."""

from collections.abc import Sequence
from typing import Any

from golfsolve.analysis.course import Scorecard
from golfsolve.analysis.odds import Odds
from golfsolve.analysis.review import Checked, Hindsight, Mistake, Review
from golfsolve.errors import counted, printable
from golfsolve.game.history import History
from golfsolve.game.position import Position, cards_removed
from golfsolve.game.rules import HOLES, PAR, Goal
from golfsolve.game.solution import Solution
from golfsolve.notation.writing import move_json
from golfsolve.views import cards
from golfsolve.views.odds import VALUE_NAMES, as_shown, stated
from golfsolve.views.terminal import show
from golfsolve.views.text import BOUND_NOTE, at_least, at_most, describe, heading, table, verdict

_SIDE_BY_SIDE = 3  # games in one table of a course


def show_check(checked: Checked) -> None:
    """Print a game's start and its review or, if a move was illegal, the position before that."""
    game, review = checked.game, checked.review
    show(heading(game.start.variant.title), "", *cards.drawing(game.start), "")
    if review is None:
        show(f"After {counted(len(game.moves), 'legal move')}:", "", *cards.drawing(game.now), "")
        return
    removed, moves = counted(cards_removed(game.moves), "card"), counted(len(game.moves), "move")
    show(f"A legal game of {moves}: {removed} removed, score {game.now.score}.")
    if checked.points is not None:
        most = checked.most_points
        possible = "" if most is None else f"; the most possible is {most:,}"
        show(f"It earns {counted(checked.points, 'point')}{possible}.")
    if isinstance(review, Review):
        show(*fair_review_lines(game.start, review, checked.fair_goal or "win"))
    else:
        show(*_hindsight_lines(game, review))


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
    lines += _mistakes_table(start, costs)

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


def _mistakes_table(start: Position, costs: dict[Mistake, str]) -> list[str]:
    """Return a table of mistakes between empty lines, or nothing if there are none."""
    rows = []
    for each in sorted(costs, key=lambda each: each.move):
        played, better = (describe(move, start) for move in (each.played, each.better))
        rows.append((str(each.move), played, better, costs[each]))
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
        change = self.amount(gain, self._exact, "+")
        return f"The cards that turned up changed your chance by {change}."


def _hindsight_lines(game: History, review: Hindsight) -> list[str]:
    def cost(mistake: Mistake) -> str:
        strokes = at_least(counted(int(mistake.cost), "stroke"), mistake.exact)
        return strokes + ", and lost the game" * (mistake.move == review.losing_move)

    best, end = review.at_start, review.at_end
    lines = [f"The best possible: {best.status}, score {at_most(best.score, best.optimal)}."]
    lines += _mistakes_table(game.start, {each: cost(each) for each in review.mistakes})
    if not review.mistakes and best.optimal and end.optimal:
        lines.append("No move cost a stroke.")
    if review.losing_move:
        lines.append(f"The game could be won until move {review.losing_move}.")
    if end.score < game.now.score:
        onward, reach = describe(end.moves[0], game.now), at_most(end.score, end.optimal)
        lines.append(f"The game stops early: playing on, with {onward}, can still score {reach}.")
    if not (best.optimal and end.optimal):
        lines += [BOUND_NOTE, "Only proven mistakes are listed: --goal score finds more."]
    lines.append("This review knows the stock, so it may blame a sensible move.")
    return [*lines, "Use --hidden-stock to judge each move by what could be seen."]


def review_json(review: Review | None) -> dict[str, Any]:
    """Return the fields of a review by what the player saw. For None they are null or empty."""
    names = ("start_value", "end_value", "skill", "luck", "exact")
    fields = {name: getattr(review, name, None) for name in names}
    for name in "mistakes", "score_mistakes":
        fields[name] = list(map(_mistake_json, getattr(review, name, ())))
    return fields


def check_json(checked: Checked, fault: str | None) -> dict[str, Any]:
    """Return the fields that `check --json` prints. `fault` says why the next move is illegal."""
    game, review = checked.game, checked.review
    fields: dict[str, Any] = {
        "variant": game.start.variant.name,
        "legal": not fault,
        "removed": cards_removed(game.moves),
        "score": game.now.score,
        "illegal_move": len(game.moves) + 1 if fault else None,
        "reason": fault,
    }
    if isinstance(review, Hindsight):
        best, mistakes = review.at_start, list(map(_mistake_json, review.mistakes))
        fields |= {"losing_move": review.losing_move, "best_score": best.score}
        fields |= {"optimal": best.optimal, "mistakes": mistakes}
    elif checked.fair_goal:
        fields |= {"goal": checked.fair_goal} | review_json(review)
    else:
        fields |= {"losing_move": None, "best_score": None, "optimal": None, "mistakes": []}
    if checked.points is not None:
        fields |= {"points": checked.points, "most_points": checked.most_points}
    return fields


def _mistake_json(mistake: Mistake) -> dict[str, Any]:
    moves = {"played": move_json(mistake.played), "better": move_json(mistake.better)}
    return {"move": mistake.move, **moves, "cost": mistake.cost, "exact": mistake.exact}


# Scorecards


def show_course(games: Sequence[Scorecard], seeds: range, shuffle: str, player: str | None) -> None:
    """Print a table with a row for each hole, and a column for each game."""
    how = f"played by the {player} player" if player else "played perfectly, with every card known"
    show(heading(f"{counted(len(seeds), 'hole')} {how} ({shuffle} seeds)"))
    for first in range(0, len(games), _SIDE_BY_SIDE):
        some, rows = games[first : first + _SIDE_BY_SIDE], []
        for hole, seed in enumerate(seeds):
            scores = (_score(game.holes[hole]) for game in some)
            rows.append([str(hole + 1), str(seed), str(PAR), *scores])
        totals, par = [game.total for game in some], some[0].par
        against = (at_most(f"{total.score - par:+d}", total.optimal) for total in totals)
        verdicts = ("not won" if player and total.score > 0 else total.status for total in totals)
        rows += [[], ["Total", "", str(par), *map(_score, totals)]]
        rows += [["Against par", "", "", *against], ["Round", "", "", *map(verdict, verdicts)]]
        titles = (printable(game.variant.title) for game in some)
        show("", *table(["Hole", "Seed", "Par", *titles], rows, right=range(1, 6)))
    show("", "A total of zero or less wins the round.")
    if not all(game.total.optimal for game in games):
        show(BOUND_NOTE)


def course_json(
    game: Scorecard, seeds: range, shuffle: str, player: str | None, goal: str | None
) -> dict[str, Any]:
    """Return the fields that `course --json` prints for one game."""
    deals = {"variant": game.variant.name, "shuffle": shuffle, "seeds": list(seeds)}
    scores = {"holes": [hole.score for hole in game.holes], "total": game.total.score}
    proof = {"status": game.total.status, "optimal": game.total.optimal}
    how = {"player": player, "goal": goal or "win"} if player else proof
    return {**deals, **scores, "par": game.par, "won": game.total.status == "won", **how}


def scorecard_lines(yours: Sequence[int], expert: Sequence[int], best: Scorecard) -> list[str]:
    """Return a player's scores beside the expert's and the best, with nine holes to a line."""
    rows = [
        ("Hole", [*map(str, range(1, len(yours) + 1))], "Total", ""),
        ("You", [*map(str, yours)], str(sum(yours)), against_par(yours)),
        ("Expert", [*map(str, expert)], str(sum(expert)), ""),
        ("Best", [*map(_score, best.holes)], _score(best.total), "knowing every card"),
    ]
    lines = []
    for first in range(0, len(yours), HOLES):
        is_last = first + HOLES >= len(yours)
        grid = [
            [name, *(cell.rjust(3) for cell in cells[first : first + HOLES]), *end * is_last]
            for name, cells, *end in rows
        ]
        lines += ["", *table(grid[0], grid[1:], right=range(1, len(grid[0]) - is_last))]
    return lines if best.total.optimal else [*lines, BOUND_NOTE]


def against_par(scores: Sequence[int]) -> str:
    over = sum(scores) - PAR * len(scores)
    return f"{abs(over)} {'over' if over > 0 else 'under'} par" if over else "level with par"


def _score(result: Solution) -> str:
    return at_most(result.score, result.optimal)
