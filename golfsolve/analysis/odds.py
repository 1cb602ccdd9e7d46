"""What each move is worth to a player who cannot see the stock, nor any card that is face down."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from golfsolve.errors import RunError
from golfsolve.game.cards import UNSEEN
from golfsolve.game.position import Move, Position, Source, require_position
from golfsolve.game.rules import Goal, find_goal
from golfsolve.game.variants import CLASSIC

Heartbeat = Callable[
    [float], None
]  # hears the share of the work that is done; may raise to stop it


@dataclass(frozen=True)
class ValuedMove(Move):
    value: float


@dataclass(frozen=True)
class Odds:
    """The chance to win, or the expected score, and every legal move's own, best first."""

    value: float
    moves: tuple[ValuedMove, ...]
    exact: bool = field(default=True, kw_only=True)  # else all are estimates


def odds(position: Position, goal: str = "win", *, estimate: bool = False) -> Odds:
    """Value a position as the player at the table sees it. The stock's order is ignored.

    Golf A, B and C are worked out exactly, unless `estimate` asks for the expert's quick answer.
    Other games get that anyway.
    """
    require_position(position)
    return odds_along([position.view()], find_goal(goal), estimate)[0]


def is_worked_out(view: Position, estimate: bool) -> bool:
    """Whether it is valued exactly whatever that costs."""
    face_up = not any(UNSEEN in column for column in view.columns)
    return not estimate and view.variant in CLASSIC and face_up


def odds_along(
    views: Sequence[Position], goal: Goal, estimate: bool, heartbeat: Heartbeat = lambda done: None
) -> list[Odds]:
    """For a view, and any that followed it in one game."""
    if not is_worked_out(views[0], estimate):
        return [
            quick_odds(view, goal, lambda: heartbeat(number / len(views)))  # noqa: B023
            for number, view in enumerate(views)
        ]
    try:
        found = exact_odds(views, goal, heartbeat)
    except RunError as error:
        raise RunError(f"{error}: --estimate gives a quick answer in little memory") from None
    for number, (view, own) in enumerate(zip(views, found, strict=True)):
        if goal == "win" and not own.value and len(own.moves) > 1:
            by_score = quick_odds(view, "score").moves
            found[number] = Odds(0.0, tuple(ValuedMove(m.source, m.card, 0.0) for m in by_score))
    return found


def exact_odds(views: Sequence[Position], goal: Goal, heartbeat: Heartbeat) -> list[Odds]:
    if not views[0].legal_moves():
        return [_odds(views[0], goal, {}, True)]
    from golfsolve.engines.hidden.runner import value_moves

    found = []
    for view, values in zip(views, value_moves(views, goal, heartbeat), strict=True):
        own = _odds(view, goal, values, True)
        moves = sorted(own.moves, key=lambda move: move.value if goal == "score" else -move.value)
        found.append(Odds(moves[0].value, tuple(moves)) if moves else own)
    return found


def quick_odds(view: Position, goal: Goal, heartbeat: Callable[[], None] = lambda: None) -> Odds:
    """The expert's."""
    if not view.legal_moves():
        return _odds(view, goal, {}, True)
    from golfsolve.engines.players.expert import Expert

    return _odds(view, goal, *Expert(heartbeat).advise(view, goal))


def _odds(view: Position, goal: Goal, values: dict[Source, float], exact: bool) -> Odds:
    if not values:
        return Odds(float(view.score if goal == "score" else not view.cards_left), ())
    cards = {move.source: move.card for move in view.legal_moves()}
    # Single precision holds no more digits than these. A tiny chance must not become none.
    moves = tuple(
        ValuedMove(
            source, cards[source], round(v, 6) + 0.0 if goal == "score" else float(f"{v:.7g}")
        )
        for source, v in values.items()
    )
    return Odds(moves[0].value, moves, exact=exact)
