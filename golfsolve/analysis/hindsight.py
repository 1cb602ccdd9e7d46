"""A played game in hindsight: what each move cost, with every card known."""

from dataclasses import dataclass
from itertools import pairwise

from golfsolve.analysis.review import Mistake
from golfsolve.analysis.solve import searcher_for, settle_limits
from golfsolve.game.history import History
from golfsolve.game.solution import Solution, solved
from golfsolve.game.validation import require_position


@dataclass(frozen=True)
class Hindsight:
    """The solutions of a game's first and last positions, and the moves proven to cost strokes.

    A *stroke* is one point of score. If a mistake is not `exact`, its `cost` is a lower bound.
    """

    at_start: Solution
    at_end: Solution
    mistakes: tuple[Mistake, ...]
    losing_move: int | None  # the number of the move that turned a won game into a lost one


def hindsight(game: History, goal: str | None, budget: int | None) -> Hindsight:
    """Judge each move of a game by how much it raised the best score that could be reached."""
    require_position(game.start)
    solutions = _solve_each_position(game, goal, budget)
    mistakes, losing_move = [], None
    for number, (before, after) in enumerate(pairwise(solutions), 1):
        if (cost := after.lower_bound - before.score) > 0:
            played, exact = game.moves[number - 1], before.optimal and after.optimal
            mistakes.append(Mistake(number, played, before.moves[0], cost, exact))
            if (before.status, after.status) == ("won", "lost"):
                losing_move = number
    return Hindsight(solutions[0], solutions[-1], tuple(mistakes), losing_move)


def _solve_each_position(game: History, goal: str | None, budget: int | None) -> list[Solution]:
    """Return the solution of the game's start, and of the position after each move."""
    searcher, limits = searcher_for(game.start), settle_limits(game.start.variant, goal, budget)
    found = [searcher.solve(game.start, *limits)]
    lower_bound = found[0].lower_bound  # it holds for every later position too
    for step in game.steps:
        known = found[-1]
        if known.moves[:1] == (step.move,):
            found.append(
                solved(step.position.cards_left, known.score, lower_bound, known.moves[1:])
            )
        else:
            found.append(searcher.solve(step.position, *limits, lower_bound))
        lower_bound = max(lower_bound, found[-1].lower_bound)

    # A search that stopped short may have missed a line that a later one, or the player, found.
    for number, move in reversed(list(enumerate(game.moves))):
        before, after = found[number], found[number + 1]
        if after.score < before.score:
            cards = game.positions[number].cards_left
            found[number] = solved(cards, after.score, before.lower_bound, (move, *after.moves))
    return found
