"""Reviews a played game: fairly, by what its player could see at each move, or in hindsight."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from golfsolve.analysis.aims import find_scoring, points_of
from golfsolve.analysis.odds import ROUNDING, Adviser, Odds, odds_along
from golfsolve.analysis.solve import searcher_for, settle_limits, solve
from golfsolve.errors import InputError, notice, option
from golfsolve.game.cards import Card
from golfsolve.game.history import History
from golfsolve.game.position import Move, Position, Source
from golfsolve.game.rules import Goal, find_goal
from golfsolve.game.solution import Solution, solved
from golfsolve.game.validation import require_position
from golfsolve.game.view import following, view_of
from golfsolve.progress import Progress, no_progress

OUT_OF_REACH = 0.005  # below this chance to win, a move is judged by the score too


@dataclass(frozen=True)
class Mistake:
    """A move that was worth less than another."""

    move: int  # its number from 1, counting draws
    played: Move
    better: Move
    cost: float  # the loss in the chance to win, or the rise in the score
    exact: bool


@dataclass(frozen=True)
class Review:
    """How a game got from its first value to its last: by the player's mistakes, and by luck."""

    start_value: float
    end_value: float
    mistakes: tuple[Mistake, ...]
    skill: float  # the sum of the mistakes' costs, so less is better
    luck: float  # how much the cards that turned up raised the chance, or lowered the score
    exact: bool
    close: bool  # whether each value is exact, or else a close estimate
    # In play for a win that was out of reach: the moves that raised the expected score.
    score_mistakes: tuple[Mistake, ...]


def review(
    position: Position, moves: Iterable[Move | Source], goal: str = "win", *, estimate: bool = False
) -> Review:
    """Judge a game as its player saw it.

    If the position is a view, the moves must tell its unseen cards. A draw names its card. A
    face-down card is named by the `shows` of the move that turns it up, or by the move that plays
    it. The moves of `simulate` have all of these.
    """
    require_position(position)
    game, rest = History(position), deque(moves)
    while rest:
        move = rest.popleft()
        game = game.after(move)
        shows = move.shows if isinstance(move, Move) else ()
        needs = game.now.needs
        for pile, card in zip(needs, _named(needs, shows, rest), strict=True):
            if not card:
                how = "Move('stock', '7H')" if pile == "stock" else "Move(3, '6C', shows=('7H',))"
                cause = f"move {len(game.moves)} turns up a card that is not named"
                raise InputError(f"{cause}: name it, as in {how}")
            game = game.naming(card)
    return fair_review(game, find_goal(goal), estimate)


def _named(
    needs: list[Source], shows: Sequence[Card], later: Iterable[Move | Source]
) -> Sequence[Card | None]:
    """Return the cards that have turned up in these piles, with None for any that no move names."""
    if len(shows) == len(needs):
        return shows
    played: dict[Source, Card | None] = {}
    for move in later:
        made = move if isinstance(move, Move) else Move(move, None)
        played.setdefault(made.source, made.card)
    return [None if pile == "stock" else played.get(pile) for pile in needs]


def views_of(game: History) -> list[Position]:
    """Return what the player saw before each move, and after the last."""
    views = [view_of(game.start)]
    for step in game.steps:
        views.append(following(views[-1], step.move.source, step.position))
    return views


def fair_review(
    game: History, goal: Goal, estimate: bool, progress: Progress = no_progress
) -> Review:
    """Value each view of a game, and judge its moves by those values."""
    views, adviser = views_of(game), Adviser()
    values = odds_along(views, goal, estimate, progress)
    return judge(game, goal, values, lambda index: adviser.odds(views[index], "score"))


def judge(game: History, goal: Goal, values: list[Odds], scores: Callable[[int], Odds]) -> Review:
    """Review a game, given the odds of each of its views.

    `scores` returns the expected scores in the view of a given index. It is asked only about moves
    that went against the advice when the win was out of reach.
    """
    mistakes, score_mistakes = [], []
    for index, (move, before) in enumerate(zip(game.moves, values, strict=False)):
        advised = before.moves[0].source
        mistakes += _mistakes(index + 1, move, advised, before, goal)
        if goal == "win" and before.value < OUT_OF_REACH and move.source != advised:
            score_mistakes += _mistakes(index + 1, move, advised, scores(index), "score")
    start, end = values[0].value, values[-1].value
    skill = round(sum((mistake.cost for mistake in mistakes), 0.0), 9)
    luck = round((end - start if goal == "win" else start - end) + skill, 9) + 0.0
    is_exact = all(each.exact for each in values) and all(each.exact for each in mistakes)
    is_close = all(each.exact or each.close for each in values)
    return Review(
        start, end, tuple(mistakes), skill, luck, is_exact, is_close, tuple(score_mistakes)
    )


def _mistakes(number: int, move: Move, advised: Source, odds: Odds, goal: Goal) -> list[Mistake]:
    """Return the move as a mistake if it is worth less than the advised one, and else nothing."""
    valued = {each.source: each for each in odds.moves}
    played, best = valued[move.source], valued[advised]
    cost = best.value - played.value if goal == "win" else played.value - best.value
    if cost <= ROUNDING * max(abs(best.value), goal == "score"):
        return []
    better = Move(best.source, best.card)
    return [Mistake(number, move, better, round(cost, 9), odds.exact and played.exact)]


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
            cards = step.position.cards_left
            found.append(solved(cards, known.score, lower_bound, known.moves[1:]))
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


@dataclass(frozen=True)
class Checked:
    """What `check` finds about a game."""

    game: History
    fair_goal: Goal | None  # the goal of a fair review, or None for one in hindsight
    review: Review | Hindsight | None  # None if the game stopped at an illegal move
    points: int | None
    most_points: int | None  # None unless every card is known


def check_game(
    game: History,
    progress: Progress,
    *,
    is_legal: bool,
    hidden_stock: bool,
    goal: Goal | None,
    estimate: bool,
    budget: int | None,
    points: str | None,
) -> Checked:
    """Review a game in hindsight, or fairly if that is asked for or some cards were never seen."""
    scoring = points and find_scoring(points, game.start.variant)
    if game.now.needs and not game.steps:
        raise InputError("an exposed card of the board is '??': name it")
    if game.now.needs:
        notice("the last move is not judged, since it turns up a card that is not named")
        game = History(game.start, game.steps[:-1])
    known = game.known()
    found: Review | Hindsight | None
    if known and not hidden_stock:
        game, fair_goal = known, None
        found = hindsight(game, goal, budget) if is_legal else None
    else:
        if budget:
            raise InputError(f"{option('budget')} is for a review that knows every card")
        if not hidden_stock:
            notice("some cards were never seen, so each move is judged by what could be seen")
        fair_goal = goal or "win"
        found = fair_review(game, fair_goal, estimate, progress) if is_legal else None
    earned = points_of(game, scoring) if scoring else None
    most = solve(known.start, goal, points=points) if scoring and known else None
    return Checked(game, fair_goal, found, earned, getattr(most, "points", None))
