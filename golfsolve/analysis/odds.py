"""What each move is worth to a player who cannot see the stock, nor any card that is face down."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from golfsolve.errors import RunError, option
from golfsolve.game.position import Move, Position
from golfsolve.game.rules import Goal, find_goal
from golfsolve.game.validation import require_position
from golfsolve.game.variants import Variant
from golfsolve.game.view import view_of
from golfsolve.hidden import Advice, exactly, lattice_lacks
from golfsolve.progress import Heartbeat, Progress, no_progress

if TYPE_CHECKING:
    from golfsolve.hidden.expert import Expert

ROUNDING = 2e-6  # values are single precision, so two that differ by less count as equal


@dataclass(frozen=True, eq=False)
class ValuedMove(Move):
    """A move with its chance to win or its expected score. It equals the plain move."""

    value: float
    exact: bool = field(default=True, kw_only=True)  # else its value is an estimate
    close: bool = field(default=False, kw_only=True, repr=False)  # as in `Odds`

    def __eq__(self, other: object) -> bool:
        has_other_value = isinstance(other, ValuedMove) and other.value != self.value
        return not has_other_value and super().__eq__(other)

    __hash__ = Move.__hash__


@dataclass(frozen=True)
class Odds:
    """A position's chance to win or expected score, and that of each legal move, best first."""

    value: float
    moves: tuple[ValuedMove, ...]
    exact: bool = field(default=True, kw_only=True)  # else `value` is an estimate
    # Whether an estimate is the focused lattice's, and so is good to about a percentage point
    close: bool = field(default=False, kw_only=True, repr=False)


def odds(position: Position, goal: str = "win", *, estimate: bool = False) -> Odds:
    """Value a position as the player at the table sees it. The stock's order is ignored.

    Golf and games of its size are worked out exactly, unless `estimate` asks for the expert's quick
    answer. Other games always get the expert's answer, which is exact once few cards are left.
    """
    require_position(position)
    return odds_along([view_of(position)], find_goal(goal), estimate)[0]


def odds_along(
    views: Sequence[Position], goal: Goal, estimate: bool, progress: Progress = no_progress
) -> list[Odds]:
    """Value a view, and any views that followed it in one game."""
    found: list[Odds] = []
    adviser = Adviser(lambda: progress(len(found) / len(views)))
    if estimate or views[0].unseen or lattice_lacks(views[0].variant):
        for view in views:
            found.append(adviser.odds(view, goal))
        return found
    try:
        found = exact_odds(views, goal, progress)
    except RunError as error:
        way_out = f"{option('estimate', True)} gives a quick answer in little memory"
        raise RunError(f"{error}: {way_out}") from None
    return [
        adviser.with_ties_broken(view, goal, own) for view, own in zip(views, found, strict=True)
    ]


def exact_odds(views: Sequence[Position], goal: Goal, progress: Progress) -> list[Odds]:
    """Value the views of one game by the lattice, all in one pass."""
    if not views[0].legal_moves():
        return [_odds(views[0], goal, exactly({}))]
    from golfsolve.hidden.lattice import Lattice

    lattice, found, sign = Lattice(views, goal, progress), [], 1 if goal == "score" else -1
    for view in views:
        values = lattice.values(view)
        assert values is not None
        ranked = sorted(values.items(), key=lambda pair: sign * _rounded(pair[1], goal))
        found.append(_odds(view, goal, exactly(dict(ranked))))
    return found


class Adviser:
    """Gives the expert's odds, to one thread at a time. It keeps some work for later views."""

    def __init__(self, heartbeat: Heartbeat = no_progress) -> None:
        self._heartbeat = heartbeat
        self._experts: dict[Variant, Expert] = {}

    def _expert(self, variant: Variant) -> "Expert":
        from golfsolve.hidden.expert import Expert

        if variant not in self._experts:
            self._experts[variant] = Expert(variant, self._heartbeat)
        return self._experts[variant]

    def prepare(self, view: Position, in_full: bool = True) -> None:
        """Load the kernels that advice can need from this view on, as `Expert.prepare` does."""
        self._expert(view.variant).prepare(view, in_full)

    def odds(self, view: Position, goal: Goal) -> Odds:
        if not view.legal_moves():
            return _odds(view, goal, exactly({}))
        return _odds(view, goal, self._expert(view.variant).advise(view, goal))

    def with_ties_broken(self, view: Position, goal: Goal, exact: Odds) -> Odds:
        """Reorder the exact odds of a view that is certainly won or certainly lost.

        If it is won, plays that win with no draw come first. If lost, the best expected score does.
        """
        if goal == "score" or not exact.moves or 0 < exact.value < 1 - ROUNDING:
            return exact
        advice = exactly({move.source: move.value for move in exact.moves})
        if exact.value:
            advice = self._expert(view.variant).with_sure_wins(view, goal, advice)
        elif len(exact.moves) > 1:
            by_score = (move.source for move in self.odds(view, "score").moves)
            advice = exactly(dict.fromkeys(by_score, 0.0))
        return _odds(view, goal, advice)


def _rounded(value: float, goal: Goal) -> float:
    """Round to the digits that single precision holds, without rounding a tiny chance to 0."""
    return round(value, 6) + 0.0 if goal == "score" else float(f"{value:.7g}")


def _odds(view: Position, goal: Goal, advice: Advice) -> Odds:
    if not advice.values:
        return Odds(float(view.score if goal == "score" else not view.cards_left), ())
    cards = {move.source: move.card for move in view.legal_moves()}
    exact, close = advice.exact, advice.method == "focus"
    moves = tuple(
        ValuedMove(source, cards[source], _rounded(value, goal), exact=source in exact, close=close)
        for source, value in advice.values.items()
    )
    # A move that is only estimated might really be the best, unless nothing can beat the first.
    is_unbeatable = moves[0].value == (1 if goal == "win" else -len(view.stock))
    is_exact = moves[0].exact if is_unbeatable else all(move.exact for move in moves)
    return Odds(moves[0].value, moves, exact=is_exact, close=close)
