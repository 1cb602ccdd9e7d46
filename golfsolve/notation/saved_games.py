"""A game as `play` saves it: one JSON object, with the position at its start and the moves."""

import json
from contextlib import suppress
from typing import Any

from golfsolve.errors import InputError
from golfsolve.game.history import History
from golfsolve.game.variants import Variant
from golfsolve.notation.boards import board_json, move_json
from golfsolve.notation.games import named_variant
from golfsolve.notation.text import decode, looks_like_json, read_json

_MARK, _FORMAT = "saved_game", 1


def saved_text(game: History, origin: dict[str, Any]) -> str:
    moves = [move_json(s.move) | ({"shows": s.shows} if s.shows else {}) for s in game.steps]
    fields = {_MARK: _FORMAT, "variant": game.start.variant.name, **origin}
    return json.dumps(fields | {"position": board_json(game.start), "moves": moves}) + "\n"


def _fields(content: bytes) -> dict[str, Any]:
    with suppress(InputError):  # the board's reader will say what is wrong
        if looks_like_json(text := decode(content)) and isinstance(
            value := read_json(text, None), dict
        ):
            return value
    return {}


def named_in(content: bytes) -> Variant | None:
    """The game that a saved game, or any other JSON answer, is of."""
    name = _fields(content).get("variant")
    return named_variant(name) if isinstance(name, str) else None


def has_moves(content: bytes) -> bool:
    return {"position", "moves"} <= _fields(content).keys()


def saved_origin(content: bytes) -> dict[str, Any] | None:
    """The shuffle and seed of a saved game, where it has them; None for any other file."""
    fields = _fields(content)
    if _MARK not in fields:
        return None
    if fields[_MARK] != _FORMAT:
        raise InputError("a later golfsolve saved this game: upgrade to open it")
    is_numbered = type(fields.get("seed")) is int and isinstance(fields.get("shuffle"), str)
    return {key: fields[key] if is_numbered else None for key in ("shuffle", "seed")}
