"""A game as a person jotted it down, and its replay by the plain rules."""

import difflib
import re
from collections.abc import Sequence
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
_RUN_OF_DRAWS = re.compile("draw ([0-9]+), to ")  # as `seed` prints it
_SOURCE_IN_BRACKETS = re.compile(r"\((?:from )?(?:column |col |place )?([0-9]+)\)", re.IGNORECASE)
_COLUMN = re.compile("[0-9]{1,3}")
_MOST_MOVES, _MOST_TITLES = 1000, 3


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


def read_moves(content: str | bytes, variant: Variant) -> tuple[list[Jotted], list[str]]:
    """The moves, and notices of anything that their owner should look over."""
    text = decode(content)
    if looks_like_json(text):
        return _from_json(read_json(text, variant)), []
    moves: list[Jotted] = []
    titles: list[tuple[int, str]] = []
    for number, line in typed_lines(text):
        if not line:
            continue
        words = _words(line)
        if not moves and len(titles) < _MOST_TITLES and _is_title(words):
            titles.append((number, line))
        else:
            _add_moves(words, number, moves)
    if titles and not moves:
        raise _not_a_move(titles[0][1], titles[0][0])
    return moves, [f"line {number}, {quoted(line)}, is read as a title" for number, line in titles]


def _words(line: str) -> list[str]:
    line = _RUN_OF_DRAWS.sub(r"draw x\1 ", _SOURCE_IN_BRACKETS.sub(r" from \1 ", line))
    return _SEPARATORS.sub(" ", _NUMBERING.sub(" ", line)).split()


def _is_title(words: list[str]) -> bool:
    """`Game 7` is one. A line with cards, draws, several columns or a slip for `draw` is not."""
    lowered = [word.lower()[:20] for word in words]
    prose = [word for word in lowered if re.match(r"[^\W\d]{3}", word) and word not in _FILLERS]
    if not prose or sum(bool(_COLUMN.fullmatch(word)) for word in lowered) > 1:
        return False
    if difflib.get_close_matches(lowered[0], (*_DRAWS, *_FILLERS), cutoff=0.75):
        return False
    return not any(word in _DRAWS or has_suit(read_card(word) or "") for word in lowered)


def _not_a_move(typed: str, line: int) -> LineError:
    expected = "a card with its suit, a column number or 'draw'"
    return LineError(f"{quoted(typed)} is not a move: expected {expected}", line)


def _add_moves(words: list[str], line: int, moves: list[Jotted]) -> None:
    first_on_line, names_source = len(moves), False
    for typed in words:
        word = typed.lower().removesuffix(".")
        last = moves[-1] if len(moves) > first_on_line else None
        if word in _FILLERS:
            continue
        if word == "from":
            names_source = bool(last and last.source is None)
        elif word in _DRAWS or _COLUMN.fullmatch(word):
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
            raise _not_a_move(typed, line)
        if len(moves) > _MOST_MOVES:
            raise LineError(f"no game has over {_MOST_MOVES} moves", line)


def _from_json(value: Any) -> list[Jotted]:
    items = value.get("moves") if isinstance(value, dict) else value
    if not isinstance(items, list) or len(items) > _MOST_MOVES:
        raise InputError(f'its JSON needs a list of "moves", at most {_MOST_MOVES}')
    moves: list[Jotted] = []
    for number, item in enumerate(items, 1):
        if type(item) in (str, int):
            _add_moves(str(item).split(), 0, moves)
        elif isinstance(item, dict) and (move := _from_fields(item.get("from"), item.get("card"))):
            moves.append(move)
        else:
            raise InputError(f'move {number} of its JSON is not like {{"from": 3, "card": "7H"}}')
    return moves


def _from_fields(source: Any, named: Any) -> Jotted | None:
    card = read_card(named) if isinstance(named, str) else None
    if named is not None and not card:
        return None
    if type(source) is int or source == "stock" or (source is None and card):
        return Jotted(source, card, None)
    return None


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
