"""The JSON fields of advice and of reviews, which several commands print."""

from typing import TYPE_CHECKING, Any

from golfsolve.notation.writing import move_json

if TYPE_CHECKING:
    from golfsolve.analysis.hindsight import Hindsight
    from golfsolve.analysis.odds import Odds
    from golfsolve.analysis.review import Mistake, Review


def odds_json(found: "Odds | None") -> dict[str, Any]:
    """Return the JSON fields of a position's odds. For None they are null or empty."""
    moves = []
    for move in found.moves if found else ():
        moves.append({**move_json(move), "value": move.value})
        if found and move.exact != found.exact:
            moves[-1]["exact"] = move.exact
    return {"value": found and found.value, "moves": moves, "exact": bool(found and found.exact)}


def review_json(review: "Review | None") -> dict[str, Any]:
    """Return the fields of a review by what the player saw. For None they are null or empty."""
    names = ("start_value", "end_value", "skill", "luck", "exact")
    fields = {name: getattr(review, name, None) for name in names}
    for name in "mistakes", "score_mistakes":
        fields[name] = list(map(_mistake_json, getattr(review, name, ())))
    return fields


def hindsight_json(found: "Hindsight | None") -> dict[str, Any]:
    """Return the JSON fields of a review in hindsight. For None they are null or empty."""
    return {
        "losing_move": found and found.losing_move,
        "best_score": found and found.at_start.score,
        "optimal": found and found.at_start.optimal,
        "mistakes": list(map(_mistake_json, found.mistakes if found else ())),
    }


def _mistake_json(mistake: "Mistake") -> dict[str, Any]:
    moves = {"played": move_json(mistake.played), "better": move_json(mistake.better)}
    return {"move": mistake.move, **moves, "cost": mistake.cost, "exact": mistake.exact}
