"""A game as `play` saves it: one JSON object, with the position at its start and the moves."""

import json
from typing import Any

from golfsolve.errors import InputError, quoted
from golfsolve.game.history import History
from golfsolve.game.variants import Variant
from golfsolve.notation.boards import board_json, move_json, read_board
from golfsolve.notation.games import named_variant
from golfsolve.notation.moves import read_moves
from golfsolve.notation.text import decode, looks_like_json, read_json

_MARK, _FORMAT = "saved_game", 1


def saved_text(game: History, origin: dict[str, Any]) -> str:
    moves = [move_json(s.move) | ({"shows": s.shows} if s.shows else {}) for s in game.steps]
    fields = {_MARK: _FORMAT, "variant": game.start.variant.name, **origin}
    return json.dumps(fields | {"position": board_json(game.start), "moves": moves}) + "\n"


def _fields(content: bytes, variant_name: str | None = None) -> dict[str, Any]:
    text = decode(content)
    value = read_json(text, variant_name) if looks_like_json(text) else None
    return value if isinstance(value, dict) else {}


def named_in(content: bytes) -> Variant | None:
    """The game that a saved game, or any other JSON answer, is of."""
    name = _fields(content).get("variant")
    return named_variant(name) if isinstance(name, str) else None


def has_moves(content: bytes, variant: Variant) -> bool:
    return {"position", "moves"} <= _fields(content, variant.name).keys()


def saved_origin(content: bytes, variant: Variant) -> dict[str, Any] | None:
    """The shuffle and seed of a saved game, where it has them; None for any other file."""
    fields = _fields(content, variant.name)
    if _MARK not in fields:
        return None
    if fields[_MARK] != _FORMAT:
        raise InputError("a later golfsolve saved this game: upgrade to open it")
    if fields.get("variant") != variant.name:
        raise InputError(f"it is a game of {quoted(fields.get('variant'))}: leave out --variant")
    is_numbered = type(fields.get("seed")) is int and isinstance(fields.get("shuffle"), str)
    return {key: fields[key] if is_numbered else None for key in ("shuffle", "seed")}


def read_saved_game(content: bytes, variant: Variant, peek: bool) -> History:
    position = _fields(content, variant.name).get("position")
    is_view = isinstance(position, dict) and "unseen" in position
    start, _ = read_board(content, variant, hidden_stock=is_view and not peek)
    played, _ = read_moves(content, start, at_the_table=True)
    if played.fault:
        raise InputError(f"move {len(played.history.moves) + 1} is illegal: {played.fault.cause}")
    return played.history
