"""A game as a person jotted it down, and its replay by the plain rules."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from golfsolve.cards import Card, has_suit, read_card
from golfsolve.errors import InputError, LineError, quoted
from golfsolve.position import IllegalMoveError, Move, Position
from golfsolve.text import decode, looks_like_json, read_json, typed_lines
from golfsolve.variants import Variant

_DRAWS = ("draw", "d", "stock")
_FILLERS = ("play", "then", "and", "column", "col", "place", "moves:", "-", "*")
# `3.` or `3)` counts off a list. It is no column, unless it ends a line as a sentence would.
_NUMBERING = re.compile(r"(?<!\S)[0-9]{1,3}(-[0-9]{1,3})?[.):](?=\s*\S)(?![0-9]+(?!\w))")
_SEPARATORS = re.compile("->|[\\s,;|\"'()\\[\\]\u2192\u201c\u201d]")
_REPEATED_DRAW = re.compile("(?:draw|d|stock)?[x*\u00d7]([1-9][0-9]?)")
_MOST_MOVES = 1000


@dataclass(frozen=True)
class Jotted:
    """A move by its source, its card, or both."""

    source: int | Literal["stock"] | None
    card: Card | None
    line: int | None


@dataclass(frozen=True)
class Replay:
    """The moves up to the first illegal one, if there is one, and where they lead."""

    moves: tuple[Move, ...]
    position: Position
    fault: LineError | None = None


def read_moves(content: str | bytes, variant: Variant) -> list[Jotted]:
    text = decode(content)
    if looks_like_json(text):
        return _from_json(read_json(text, variant))
    moves: list[Jotted] = []
    may_be_title = True
    for number, line in typed_lines(text):
        if not line:
            continue
        words = _SEPARATORS.sub(" ", _NUMBERING.sub(" ", line)).split()
        if not (may_be_title and _is_title(words)):
            _add_moves(iter(words), number, moves)
        may_be_title = not moves
    return moves


def _is_title(words: list[str]) -> bool:
    """It begins with a word that is no slip for one of ours, and names no card and no draw."""
    lowered = [word.lower() for word in words]
    if not words or not re.match(r"[^\W\d]{3}", words[0]):
        return False
    if difflib.get_close_matches(lowered[0][:20], (*_DRAWS, "play", "column", "col", "place"), 1):
        return False
    return not any(word in _DRAWS or has_suit(read_card(word) or "") for word in lowered)


def _add_moves(words: Iterator[str], line: int, moves: list[Jotted]) -> None:
    first_on_line, names_source = len(moves), False
    for typed in words:
        word = typed.lower().removesuffix(".")
        last = moves[-1] if len(moves) > first_on_line else None
        if word in _FILLERS:
            continue
        if word == "from" and last and last.source is None:
            names_source = True
        elif word in _DRAWS or re.fullmatch("[0-9]{1,3}", word):
            move = Jotted("stock" if word in _DRAWS else int(word), None, line)
            if names_source:
                move, names_source = replace(move, card=moves.pop().card), False
            moves.append(move)
        elif (repeat := _REPEATED_DRAW.fullmatch(word)) and (
            word[0] in "ds" or (last and last.source == "stock")
        ):
            moves += [Jotted("stock", None, line)] * (int(repeat[1]) - (word[0] not in "ds"))
        elif (card := read_card(word)) and has_suit(card):
            moves.append(Jotted(None, card, line))
        elif card:
            raise LineError(f"{quoted(typed)} needs its suit, as in {card}H", line)
        else:
            expected = "a card with its suit, a column number or 'draw'"
            raise LineError(f"{quoted(typed)} is not a move: expected {expected}", line)
        if len(moves) > _MOST_MOVES:
            raise LineError(f"no game has over {_MOST_MOVES} moves", line)


def _from_json(value: Any) -> list[Jotted]:
    items = value.get("moves") if isinstance(value, dict) else value
    if not isinstance(items, list) or len(items) > _MOST_MOVES:
        raise InputError(f'its JSON needs a list of "moves", at most {_MOST_MOVES}')
    moves: list[Jotted] = []
    source: Any
    for number, item in enumerate(items, 1):
        if type(item) in (str, int):
            _add_moves(iter(str(item).split()), 0, moves)
            continue
        source, named = (item.get("from"), item.get("card")) if isinstance(item, dict) else (0.0, 0)
        card = read_card(named) if isinstance(named, str) else None
        source_is_sound = type(source) is int or source == "stock" or (source is None and card)
        if not source_is_sound or (named is not None and not card):
            example = '{"from": 3, "card": "7H"}'
            raise InputError(f"move {number} of its JSON is not like {example}")
        moves.append(Jotted(source, card, None))
    return moves


def replay(position: Position, jotted: Sequence[Jotted]) -> Replay:
    moves: list[Move] = []
    previous = None
    for move in jotted:
        # In `draw KD`, the card only says what was turned up: it could never go on itself.
        just_drew = previous and previous.source == "stock" and previous.line == move.line
        previous = move
        if just_drew and move.source is None and position.waste == move.card:
            continue
        try:
            source = _find_card(position, move) if move.source is None else move.source
            after = position.after(source)
            if move.card and not _same(move.card, after.waste):
                pile = (
                    "the stock" if source == "stock" else f"{position.variant.pile_word} {source}"
                )
                raise IllegalMoveError(f"{pile} has {after.waste} on top, not {move.card}")
        except IllegalMoveError as error:
            return Replay(tuple(moves), position, LineError(str(error), move.line))
        moves.append(Move(source, after.waste))
        position = after
    return Replay(tuple(moves), position)


def _same(named: Card | None, card: Card | None) -> bool:
    """Whether two could be one card, where either may lack its suit."""
    return bool(named and card and (named.startswith(card) or card.startswith(named)))


def _find_card(position: Position, move: Jotted) -> int:
    word = position.variant.pile_word
    exposed = [each.source for each in position.exposed() if _same(move.card, each.card)]
    if len(exposed) > 1 and move.card and position.accepts(move.card):
        where = " and ".join(map(str, exposed))
        raise LineError(f"{move.card} could mean {word}s {where}: give the number", move.line)
    if exposed:
        return int(exposed[0])
    for number, column in enumerate(position.columns, 1):
        if any(_same(move.card, card) for card in column):
            raise IllegalMoveError(f"{move.card} is not exposed: it is covered, in {word} {number}")
    if any(_same(move.card, card) for card in position.stock):
        raise IllegalMoveError(f"{move.card} is in the stock: write 'draw' to turn a card")
    raise IllegalMoveError(f"{move.card} is not in the tableau")
