"""Advice and reviews as JSON."""

from typing import Any

from golfsolve.analysis.hindsight import Hindsight, Slip
from golfsolve.analysis.odds import Odds
from golfsolve.analysis.review import Mistake, Review
from golfsolve.notation.boards import move_json


def odds_json(found: Odds | None) -> dict[str, Any]:
    moves = [{**move_json(move), "value": move.value} for move in (found.moves if found else ())]
    return {"value": found and found.value, "moves": moves, "exact": bool(found and found.exact)}


def review_json(review: Review | None) -> dict[str, Any]:
    names = ("start_value", "end_value", "skill", "luck", "exact")
    mistakes = [_mistake_json(each.move, each) for each in (review.mistakes if review else ())]
    return {name: getattr(review, name, None) for name in names} | {"mistakes": mistakes}


def hindsight_json(found: Hindsight | None) -> dict[str, Any]:
    return {
        "losing_move": found and found.losing_move,
        "best_score": found and found.at_start.score,
        "optimal": found and found.at_start.optimal,
        "mistakes": [_mistake_json(slip.number, slip) for slip in (found.slips if found else ())],
    }


def _mistake_json(number: int, mistake: Mistake | Slip) -> dict[str, Any]:
    moves = {"played": move_json(mistake.played), "better": move_json(mistake.better)}
    return {"move": number, **moves, "cost": mistake.cost, "exact": mistake.exact}
