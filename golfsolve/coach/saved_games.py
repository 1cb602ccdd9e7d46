"""Reads and writes the files that `play` saves: a JSON object with a position and its moves."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

from golfsolve.coach.attempt import Attempt, Origin, Round
from golfsolve.errors import InputError, notice, quoted
from golfsolve.game.cards import UNSEEN
from golfsolve.game.history import History, cards_by_location
from golfsolve.game.position import Position
from golfsolve.game.rules import GOALS, HOLES, Goal
from golfsolve.game.variants import Variant
from golfsolve.game.view import view_of
from golfsolve.notation.boards import read_board
from golfsolve.notation.games import named_variant
from golfsolve.notation.moves import Replay, read_moves
from golfsolve.notation.seeds import numbered_deal
from golfsolve.notation.text import decode, looks_like_json, read_json
from golfsolve.notation.writing import board_json, move_json

_MARK, _FORMAT = "saved_game", 1


class SavedGame(NamedTuple):
    """All that a saved game holds."""

    tries: Sequence[Attempt]  # the current one is last
    origin: Origin
    round: Round | None = None
    goal: Goal | None = None  # if the player chose one
    remove: str | None = None  # the challenge, as in "K=2"
    fault: InputError | None = None  # why the file's next move is illegal


def saved_text(saved: SavedGame) -> str:
    """Return the contents of a saved game's file."""
    *earlier, attempt = saved.tries
    fields = {_MARK: _FORMAT, "variant": attempt.history.start.variant.name}
    fields |= saved.origin._asdict() | _attempt_json(attempt)
    optional = {
        "earlier_tries": list(map(_attempt_json, earlier)),
        "round": saved.round and saved.round._asdict(),
        "goal": saved.goal,
        "remove": saved.remove,
    }
    return json.dumps(fields | {name: value for name, value in optional.items() if value}) + "\n"


def _attempt_json(attempt: Attempt) -> dict[str, Any]:
    game, seen = attempt.history, attempt.as_seen.start
    moves = [move_json(s.move) | ({"shows": s.named} if s.named else {}) for s in game.steps]
    fields: dict[str, Any] = {"position": board_json(game.start), "moves": moves}
    if attempt.number > 1 or (seen.unknown_count and not seen.stock_hidden):
        fields |= {"try": attempt.number, "remembered": board_json(seen)}
    return fields


def _fields(content: bytes, variant_name: str) -> dict[str, Any]:
    text = decode(content)
    value = read_json(text, variant_name) if looks_like_json(text) else None
    return value if isinstance(value, dict) else {}


def read_own_moves(content: bytes, variant: Variant) -> Replay:
    """Replay the last try of a saved game, or an answer that `seed --json` printed."""
    if saved := read_saved_game(content, variant):
        if saved.round:
            notice(f"only hole {saved.round.hole} is judged, which was being played")
        elif saved.tries[-1].number > 1:
            notice("only its last try is judged, and the review forgets the earlier ones")
        return Replay(saved.tries[-1].history, saved.fault)
    if not {"position", "moves"} <= _fields(content, variant.name).keys():
        raise InputError("it has no moves: give them with --moves")
    return read_moves(content, read_board(content, variant), at_the_table=True)


def read_saved_game(content: bytes, variant: Variant, peek: bool = False) -> SavedGame | None:
    """Read a saved game as far as its first illegal move. Return None for any other file.

    With `peek`, the player sees every card in the file, even those that are face down.
    """
    fields = _fields(content, variant.name)
    if _MARK not in fields:
        return None
    version = fields[_MARK]
    if isinstance(version, int) and version > _FORMAT:
        raise InputError("a later golfsolve saved this game: upgrade to open it")
    if version != _FORMAT:
        raise _damaged(f'"{_MARK}" must be the number {_FORMAT}, not {quoted(json.dumps(version))}')
    earlier, goal, remove = (fields.get(name) for name in ("earlier_tries", "goal", "remove"))
    if not isinstance(earlier := earlier or [], list) or {*map(type, earlier)} - {dict}:
        raise _damaged('"earlier_tries" must be a list of objects')
    if goal not in (None, *GOALS) or not isinstance(remove, str | None):
        raise _damaged('its "goal" must be "win" or "score", and its "remove" a text like "K=2"')
    read = [_read_try(each, variant, peek) for each in (*earlier, fields)]
    tries, faults = zip(*read, strict=True)
    if any(faults[:-1]):
        raise _damaged("an earlier try has an illegal move")
    origin = _read_origin(fields, tries[-1].history.start)
    return SavedGame(tries, origin, _read_round(fields, origin, variant), goal, remove, faults[-1])


def _damaged(cause: str) -> InputError:
    return InputError(f"the saved game is damaged: {cause}")


def _read_try(
    fields: dict[str, Any], variant: Variant, peek: bool
) -> tuple[Attempt, InputError | None]:
    """Return a try as far as its first illegal move, and why that is illegal."""
    board, number = fields.get("position"), fields.get("try", 1)
    if not isinstance(board, dict):
        raise _damaged('it has no "position"')
    if type(number) is not int or number < 1:
        raise _damaged('its "try" must be a number from 1 up')
    is_view = "unseen" in board and "remembered" not in fields
    start = read_board(board, variant, hidden_stock=is_view)
    played = read_moves(json.dumps(fields), start, at_the_table=True)
    if peek:
        return Attempt(_with_typed_stock(played.history, fields), None, number), played.fault
    return Attempt(played.history, _read_dealt_view(fields, start), number), played.fault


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


def _read_round(fields: dict[str, Any], origin: Origin, variant: Variant) -> Round | None:
    """Return the round that the game is a hole of, if any. Its seeds follow from the game's."""
    match fields.get("round"), origin.seed:
        case None, _:
            return None
        case {"holes": int(holes), "earlier_scores": list(scores)}, int(seed):
            possible = range(-variant.stock_size, variant.tableau_size + 1)
            are_scores = all(type(score) is int and score in possible for score in scores)
            if are_scores and len(scores) < holes <= 2 * HOLES and len(scores) <= seed:
                return Round(holes, tuple(scores))
    raise _damaged('a "round" needs a "seed", 1 to 18 "holes", and fewer "earlier_scores"')


def _read_dealt_view(fields: dict[str, Any], start: Position) -> Position | None:
    """Return the player's view of the start, or None if they know all that the file holds."""
    if "remembered" not in fields:
        return None if start.stock_hidden or start.unknown_count else view_of(start)
    if not isinstance(fields["remembered"], dict):
        raise _damaged('"remembered" must be a position')
    remembered = read_board(fields["remembered"], start.variant)
    if remembered == start:
        return None
    cards, known = cards_by_location(start), cards_by_location(remembered)
    agrees = all(known.get(location) in (card, UNSEEN) for location, card in cards.items())
    if not agrees or len(known) != len(cards) or start.unknown_count or remembered.needs:
        raise _damaged('"remembered" does not match its "position"')
    return remembered


def _with_typed_stock(game: History, fields: dict[str, Any]) -> History:
    """Return the game with its stock in the order of "typed_stock", if its draws agree with that.

    Files of version 1.2 have that field, with the stock as the player's board listed it.
    """
    with suppress(InputError, KeyError):
        board = {**fields["position"], "stock": fields["typed_stock"], "unseen": None}
        start = read_board(board, game.start.variant)
        known = History(start)
        for step in game.steps:
            known = reduce(History.naming, step.named, known.after(step.move))
        return known
    return game
