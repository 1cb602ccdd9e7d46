"""Solve a position, each of its legal moves, or a batch of deals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from golfsolve.analysis import aims
from golfsolve.analysis.aims import Asked, Challenge, RemovalSolution, fewest_moves
from golfsolve.errors import InputError, notice, option, whole_number
from golfsolve.game.position import Move, Position
from golfsolve.game.rules import Goal, Scoring, find_goal
from golfsolve.game.solution import Solution
from golfsolve.game.validation import require_position
from golfsolve.game.variants import Variant

if TYPE_CHECKING:
    from golfsolve.search.searcher import Searcher

S = TypeVar("S", bound=Solution)

LARGEST_BUDGET = 2**62


def solve(
    position: Position,
    goal: str | None = None,
    budget: int | None = None,
    *,
    points: str | None = None,
    remove: Asked | None = None,
) -> Solution:
    """Return the verdict on a position, and the best line.

    `goal` is "score" to prove the best score, or "win" to stop at the verdict. `budget` is the
    most search nodes to spend. Both default to the variant's own.

    `points` names a TriPeaks scoring, and asks for the line that earns the most; with the goal
    "win", the most among lines that clear the tableau. `remove="K=2"` asks for a shortest line
    that removes two Kings.

    If the position has `??` and its known cards cannot win, the line turns up an unknown card.
    """
    return _answer(position, goal, budget, points, remove, every_move=False)[0]


def next_moves(
    position: Position,
    goal: str | None = None,
    budget: int | None = None,
    *,
    points: str | None = None,
    remove: Asked | None = None,
) -> tuple[Solution, ...]:
    """Return, for each legal move, the best line that begins with it. The best comes first."""
    return tuple(_answer(position, goal, budget, points, remove, every_move=True)[1:])


def _answer(position: Position, *options: Any, every_move: bool) -> list[Solution]:
    require_position(position, unknown_cards=True)
    question = settle_question(position.variant, *options)
    return analyse(aims.deduced(position, notice), question, every_move)


@dataclass(frozen=True)
class Question:
    """What is asked about a position, with every option checked and every default filled in."""

    goal: Goal
    budget: int | None
    scoring: Scoring | None = None
    must_clear: bool = False  # whether only lines that clear the tableau compete for points
    challenge: Challenge | None = None


def settle_question(
    variant: Variant,
    goal: str | None = None,
    budget: int | None = None,
    points: str | None = None,
    remove: Asked | None = None,
) -> Question:
    """Check the options of `solve` against each other and against the game."""
    chosen, nodes = settle_limits(variant, goal, budget)
    if points is None and remove is None:
        return Question(chosen, nodes)
    if points is not None and remove is not None:
        raise InputError(f"{option('points')} and {option('remove')} ask for different lines")
    scoring = None if points is None else aims.find_scoring(points, variant)
    challenge = None if remove is None else aims.find_challenge(remove, variant)
    if budget is not None:
        what = "most points" if scoring else "fewest moves"
        raise InputError(f"the {what} are always proven: leave out the budget")
    return Question("win", None, scoring, goal is not None and chosen == "win", challenge)


def settle_limits(
    variant: Variant, goal: str | None, budget: int | None
) -> tuple[Goal, int | None]:
    """Check the goal and the budget, and fill in the variant's defaults."""
    if budget is not None:
        budget = whole_number(budget, "a budget")
        if not 1 <= budget <= LARGEST_BUDGET:
            raise InputError("a budget must be from 1 to 2^62 nodes")
    chosen = variant.default_goal if goal is None else find_goal(goal)
    return chosen, budget or variant.default_budget


def searcher_for(position: Position) -> "Searcher":
    """Return a searcher for the position's game, or raise an InputError if it is a view."""
    if position.stock_hidden:
        raise InputError("the order of this stock is not known: use odds")
    from golfsolve.search.searcher import Searcher

    return Searcher(position.variant)


def analyse(position: Position, question: Question, every_move: bool) -> list[Solution]:
    """Return the position's solution, followed if asked by those of its next moves, best first."""
    searcher, limits = searcher_for(position), (question.goal, question.budget)
    if question.scoring and position.unknown_count:
        raise InputError("points need every card to be known, but some are '??'")
    verdict = partial(best_line, searcher, goal=question.goal, budget=question.budget)
    best = verdict(position)
    if question.challenge:
        return _for_challenge(position, question.challenge, best, verdict, every_move)
    lines = each_next_move(searcher, position, best, *limits) if every_move else []
    if question.scoring:
        must_clear = question.must_clear
        most, *others = aims.most_points(position, question.scoring, must_clear, [best, *lines])
        others.sort(key=lambda line: (must_clear and line.status != "won", -line.points))
        return [most, *others]
    return [best, *lines]


def best_line(searcher: "Searcher", position: Position, goal: Goal, budget: int | None) -> Solution:
    """Solve a position whose stock is in order, whether or not it has `??`."""
    solve_known = partial(searcher.solve, goal=goal, budget=budget)
    if not position.unknown_count:
        return solve_known(position)
    return aims.solve_partly_known(position, solve_known, budget)


def each_next_move(
    searcher: "Searcher", position: Position, best: Solution, goal: Goal, budget: int | None
) -> list[Solution]:
    """Return the best line that begins with each legal move, best first."""

    def starting_with(move: Move) -> Solution:
        if best.moves[:1] == (move,):
            return best
        after = position.begin(move)
        if position.unknown_count:
            return _led_by(move, best_line(searcher, after, goal, budget))
        return _led_by(move, searcher.solve(after, goal, budget, best.lower_bound))

    lines = map(starting_with, position.legal_moves())
    return sorted(lines, key=lambda line: (_promise(line, best), line is not best))


def _led_by(move: Move, onward: S) -> S:
    """Put a move in front of the solution of the position that it leads to."""
    removed = onward.removed + (move.source != "stock")
    return replace(onward, removed=removed, moves=(move, *onward.moves))


def _promise(line: Solution, best: Solution) -> tuple[int, int]:
    """Return a sort key: wins, lines that expose a `??`, lines that draw one, and then the rest."""
    if line.reveals == ("stock",):
        # Under must-play, the line of `solve` need not be the shortest way to that card.
        return 2, 0 if line is best else len(line.moves)
    if line.reveals:
        return 1, len(line.moves)
    return 0 if line.status == "won" else 3, line.score


def _for_challenge(
    position: Position,
    challenge: Challenge,
    best: Solution,
    verdict: Callable[[Position], Solution],
    every_move: bool,
) -> list[Solution]:
    """Return the shortest line for a challenge, followed if asked by each next move's."""
    shortest, lines = fewest_moves(position, challenge, best), list[RemovalSolution]()
    for move in position.legal_moves() if every_move else ():
        after, gained = position.begin(move), challenge.removed_by(move)
        rest = fewest_moves(after, challenge.less(gained), verdict(after))
        lines.append(replace(_led_by(move, rest), removed_of_rank=rest.removed_of_rank + gained))
    first = shortest.moves[:1]
    lines.sort(key=lambda line: (line.moves[:1] != first, -line.removed_of_rank, len(line.moves)))
    return [shortest, *lines]
