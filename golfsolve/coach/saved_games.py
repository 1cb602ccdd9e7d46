"""Reads and writes the files that `play` saves: a JSON object with a position and its moves."""

import json
from typing import Any, NamedTuple

from golfsolve.coach.attempt import Attempt, Origin
from golfsolve.errors import InputError, LineError, quoted
from golfsolve.game.cards import ALL_CARDS, UNSEEN, Card
from golfsolve.game.history import cards_by_location
from golfsolve.game.position import Position
from golfsolve.game.variants import Variant
from golfsolve.notation.boards import read_board
from golfsolve.notation.games import named_variant
from golfsolve.notation.seeds import numbered_deal
from golfsolve.notation.text import decode, looks_like_json, read_json
from golfsolve.notation.writing import board_json, move_json

_MARK, _FORMAT = "saved_game", 1


class SavedGame(NamedTuple):
    """A saved game, read as far as its first illegal move."""

    attempt: Attempt
    origin: Origin
    fault: LineError | None  # why the next move is illegal


def saved_text(attempt: Attempt, origin: Origin) -> str:
    """Return the contents of a saved game's file."""
    game, seen = attempt.history, attempt.as_seen.start
    moves = [move_json(s.move) | ({"shows": s.named} if s.named else {}) for s in game.steps]
    fields = {_MARK: _FORMAT, "variant": game.start.variant.name, **origin._asdict()}
    fields |= {"position": board_json(game.start), "moves": moves}
    if attempt.number > 1 or (seen.unknown_count and not seen.stock_hidden):
        fields |= {"try": attempt.number, "remembered": board_json(seen)}
    if attempt.typed_stock:
        fields["typed_stock"] = attempt.typed_stock
    return json.dumps(fields) + "\n"


def _fields(content: bytes, variant_name: str | None = None) -> dict[str, Any]:
    text = decode(content)
    value = read_json(text, variant_name) if looks_like_json(text) else None
    return value if isinstance(value, dict) else {}


def named_in(content: bytes) -> Variant | None:
    """Return the variant that a saved game or other JSON output names, or None if it names none."""
    name = _fields(content).get("variant")
    return named_variant(name) if isinstance(name, str) else None


def has_moves(content: bytes, variant: Variant) -> bool:
    """Say whether a file is JSON with both a position and moves, as `seed --json` prints."""
    return {"position", "moves"} <= _fields(content, variant.name).keys()


def read_saved_game(content: bytes, variant: Variant, peek: bool = False) -> SavedGame | None:
    """Read a saved game, or return None if the file is something else.

    With `peek`, the player sees every card in the file, even those that are face down.
    """
    fields = _fields(content, variant.name)
    if _MARK not in fields:
        return None
    from golfsolve.notation.moves import read_moves

    _check_format(fields[_MARK])
    board = fields.get("position")
    if not isinstance(board, dict):
        raise InputError('the saved game is damaged: it has no "position"')
    is_view = "unseen" in board and "remembered" not in fields
    start = read_board(board, variant, hidden_stock=is_view)
    origin = _read_origin(fields, start)
    played = read_moves(content, start, at_the_table=True)

    number = fields.get("try", 1)
    if type(number) is not int or number < 1:
        raise InputError('the saved game is damaged: its "try" must be a number from 1 up')
    dealt_view = None if peek else _read_dealt_view(fields, start)
    attempt = Attempt(played.history, dealt_view, number, _read_typed_stock(fields, start))
    return SavedGame(attempt, origin, played.fault)


def _check_format(version: object) -> None:
    if isinstance(version, int) and version > _FORMAT:
        raise InputError("a later golfsolve saved this game: upgrade to open it")
    if version != _FORMAT:
        found = quoted(json.dumps(version))
        raise InputError(
            f'the saved game is damaged: "{_MARK}" must be the number {_FORMAT}, not {found}'
        )


def _read_origin(fields: dict[str, Any], start: Position) -> Origin:
    """Return the saved game's seed and shuffle, after checking that they deal its cards."""
    seed, shuffle, name = fields.get("seed"), fields.get("shuffle"), fields.get("variant")
    if type(seed) is not int or not isinstance(shuffle, str):
        return Origin()
    variant = named_variant(name) if isinstance(name, str) else start.variant
    if cards_by_location(numbered_deal(seed, variant, shuffle)) != cards_by_location(start):
        raise InputError(
            f"its cards are not those of {shuffle} seed {seed}: "
            'correct its "seed", or set that to null to keep the cards'
        )
    return Origin(shuffle, seed)


def _read_dealt_view(fields: dict[str, Any], start: Position) -> Position | None:
    """Return the player's view of the start, or None if they know all that the file holds."""
    if "remembered" not in fields:
        return None if start.stock_hidden or start.unknown_count else start.view()
    if not isinstance(fields["remembered"], dict):
        raise InputError('the saved game is damaged: "remembered" must be a position')
    remembered = read_board(fields["remembered"], start.variant)
    if remembered == start:
        return None
    cards, known = cards_by_location(start), cards_by_location(remembered)
    agrees = all(known.get(location) in (card, UNSEEN) for location, card in cards.items())
    if not agrees or len(known) != len(cards) or start.unknown_count or remembered.needs:
        raise InputError('the saved game is damaged: "remembered" does not match its "position"')
    return remembered


def _read_typed_stock(fields: dict[str, Any], start: Position) -> tuple[Card, ...]:
    cards = fields.get("typed_stock", [])
    is_list = isinstance(cards, list) and len(cards) in (0, len(start.stock))
    if not is_list or any(card not in (*ALL_CARDS, UNSEEN) for card in cards):
        raise InputError('the saved game is damaged: "typed_stock" must list the stock\'s cards')
    return tuple(cards)
