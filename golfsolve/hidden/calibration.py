"""Turns the expert's raw estimates into the chance that it really goes on to win.

The mixed planner and the playouts both underestimate that chance, for different reasons. The
correction adds a weighted sum of `terms` to the log odds. `benchmarks/tuning.py` fits the weights.
"""

import math

from golfsolve.game.cards import UNSEEN
from golfsolve.game.position import Position

WEIGHTS = {"planner": (1.47, 0.22), "playouts": (0.34, 0.064)}
_NEAREST = 1e-4  # the closest that an estimate may come to 0 or 1, which only a proof may give


def terms(view: Position, method: str, chance: float) -> tuple[float, ...]:
    """Return the features of a view that predict how far off a method's raw chance is."""
    if method == "planner":
        # The planner draws with replacement, so a card that it needs may never come. That is exact
        # with one draw left, and the error grows with the share of the unseen cards to be drawn.
        share = (len(view.stock) - 1) / max(len(view.pool) - 1, 1)
        return share**2, share**2 * log_odds(chance)
    # The expert plays better than the player in its playouts, and more so the more cards are face
    # up. With three or fewer there is little to choose.
    face_up = view.cards_left - sum(column.count(UNSEEN) for column in view.columns)
    choice = max(math.log(face_up / 3), 0)
    return choice, choice**2


def log_odds(chance: float) -> float:
    return math.log(_unproven(chance) / (1 - _unproven(chance)))


def _unproven(chance: float) -> float:
    return min(max(chance, _NEAREST), 1 - _NEAREST)


def calibrated(view: Position, method: str, chance: float) -> float:
    """Return a method's raw chance, corrected for showing to the player. It is never 0 or 1."""
    if method not in WEIGHTS:
        return _unproven(chance)
    pairs = zip(WEIGHTS[method], terms(view, method, chance), strict=True)
    corrected = log_odds(chance) + sum(weight * term for weight, term in pairs)
    return _unproven(1 / (1 + math.exp(-corrected)))
