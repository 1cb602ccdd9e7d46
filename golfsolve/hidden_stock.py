"""Exact best play when the player knows the stock's cards, but not their order."""

from collections.abc import Callable
from dataclasses import dataclass

from golfsolve.errors import InputError
from golfsolve.position import Move, Position, require_position
from golfsolve.variants import Goal, Variant, find_goal


@dataclass(frozen=True)
class ValuedMove(Move):
    value: float


@dataclass(frozen=True)
class Odds:
    """The chance to win, or the expected score, and every legal move's own, best first."""

    value: float
    moves: tuple[ValuedMove, ...]


def odds(position: Position, goal: str = "win") -> Odds:
    """Value an A, B or C position with its stock face down. The stock's order is ignored."""
    return work_out_odds(position, find_goal(goal), lambda done: None)


def check_variant(variant: Variant) -> None:
    if not variant.is_classic:
        raise InputError(f"a hidden stock is solved only for A, B and C, not {variant.name}")


def work_out_odds(position: Position, goal: Goal, heartbeat: Callable[[float], None]) -> Odds:
    """`heartbeat` hears the share of the work that is done, and may raise to stop it."""
    require_position(position)
    check_variant(position.variant)
    legal = position.face_down().legal_moves()
    if not legal:
        return Odds(float(position.score if goal == "score" else not position.cards_left), ())

    from golfsolve.engines.deals import ranks_of
    from golfsolve.engines.expectimax import value_moves

    values = value_moves(ranks_of(position), position.variant, goal, heartbeat)
    moves = []
    for move in legal:
        value = values.draw if move.source == "stock" else values.plays[move.source - 1]
        # Single precision holds no more digits than these. A tiny chance must not become none.
        value = round(value, 6) + 0.0 if goal == "score" else float(f"{value:.7g}")
        moves.append(ValuedMove(move.source, move.card, value))
    moves.sort(key=lambda move: move.value if goal == "score" else -move.value)
    return Odds(moves[0].value, tuple(moves))
