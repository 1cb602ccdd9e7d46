"""Reads a list of moves as a person or a program wrote it, and replays it by the rules.

The text alone decides what the moves are. An illegal move is never read again as another.

- A bare number is a column or a place, unless it numbers the moves: `1.`, `2.`, `3.`.
- A card and its pile are one move when written `7H from 3`, `7H col 3`, `7H (3)` or `3,7H`.
- A card straight after `draw` or `shows` is the one that turned up.
"""

import difflib
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any, Literal

from golfsolve.errors import InputError, notice, notices_to, quoted
from golfsolve.game.cards import UNSEEN, Card, could_be, has_suit
from golfsolve.game.history import History, newly_exposed
from golfsolve.game.position import IllegalMoveError, Move, Position, Source
from golfsolve.game.variants import Variant
from golfsolve.notation.pasted import pasted_moves
from golfsolve.notation.text import Lines, decode, looks_like_json, read_json, typed_lines
from golfsolve.notation.words import join_cards, read_card

MOST_MOVES = 1000


class _UnclearError(InputError):
    """A move that is neither legal nor illegal, since it does not say enough."""


class UnnamedCardError(_UnclearError):
    """A move turns up a card that neither the board nor the moves name."""


@dataclass(frozen=True)
class Replay:
    """The game up to the first illegal move, if there is one."""

    history: History
    fault: InputError | None = None


@dataclass(frozen=True)
class _Move:
    """A move as it was written: by its source, its card, or both."""

    source: Source | None
    card: Card | None
    line: int | None
    as_rank: Card | None = None  # what a bare number would be as a card
    is_shown: bool = False  # it follows `shows`, so it is no move but a card that turned up


def read_moves(content: str | bytes, start: Position, *, at_the_table: bool = False) -> Replay:
    """Play written moves from a position, until one is illegal.

    `at_the_table` is for moves typed during play. A bare number may then name a card that is
    waiting for its name, and the last move need not name the cards that it turns up.
    """
    history, rest = History(start), deque(_written_moves(content, start.variant))
    while rest:
        move, before = rest.popleft(), history
        try:
            history = history.after(Move(_source(history.now, move), move.card))
            while rest and rest[0].line == move.line:
                name = rest[0].card if rest[0].source is None else None
                name = name or (rest[0].as_rank if at_the_table else None)
                if name and history.now.needs:
                    history = history.naming(name)
                elif rest[0].is_shown:
                    _check_shown(str(name), before.now, history.now)
                else:
                    break
                rest.popleft()
        except _UnclearError:
            raise
        except InputError as error:
            return Replay(before, InputError(str(error), move.line))
        if history.now.needs and (rest or not at_the_table):
            example = f"{move.card or move.source} shows" if move.source != "stock" else "draw"
            cause = f"move {len(history.moves)} turns up a card that the board does not give"
            raise UnnamedCardError(f"{cause}: name it, as in '{example} 7H'", move.line)
    return Replay(history)


def names_every_draw(content: str | bytes, variant: Variant) -> bool:
    """Say whether each draw names its card, so that the moves do not need the stock's order."""
    with notices_to(lambda message: None):
        return all(move.card for move in _written_moves(content, variant) if move.source == "stock")


def _source(position: Position, move: _Move) -> Source:
    """Return where a move plays from. If it names only a card, find the pile that exposes it."""
    if move.source is not None:
        return move.source
    assert move.card
    named, word = move.card, position.variant.layout.pile_word
    if move.is_shown:
        raise _UnclearError(f"'shows {named}' must follow a move on the same line", move.line)
    exposed = [pile for pile, card in position.exposed() if could_be(named, card)]
    if len(exposed) > 1 and position.accepts(named):
        where = " and ".join(map(str, exposed))
        raise _UnclearError(f"{named} could mean {word}s {where}: give the number", move.line)
    if exposed:
        return exposed[0]
    for number, column in enumerate(position.columns, 1):
        if any(could_be(named, card) for card in column):
            raise IllegalMoveError(f"{named} is not exposed: it is covered, in {word} {number}")
    if position.stock_hidden:
        raise IllegalMoveError(f"{named} is not exposed")
    if any(could_be(named, card) for card in position.stock):
        raise IllegalMoveError(f"{named} is in the stock: write 'draw' to turn a card")
    raise IllegalMoveError(f"{named} is not in the tableau")


def _check_shown(card: Card, before: Position, after: Position) -> None:
    """Refuse a card that a move is said to turn up, if the board has another there."""
    new = newly_exposed(before, after)
    if not any(could_be(card, top) for top in new):
        raise IllegalMoveError(f"it turns up {' and '.join(new) or 'no card'}, not {card}")


# From text to moves

_DRAWS = ("draw", "d", "stock", "flip", "talon")
_PILE_WORDS = ("column", "col", "place", "pile", "stack")
_OFTEN_MISTYPED = ("draw", "stock", "play", "then", *_PILE_WORDS)
_BREAKS = ("then", "and", "next", "play", ",", ";", ".", "->", "\u2192")
_SHOWS = ("shows", "turns")
_FILLERS = (
    *("move", "moves", "card", "the", "of", "to", "onto", "waste"),
    *("foundation", "foundations", "up", "-", ":"),
)
_WORD = re.compile(
    r"(?P<count>[0-9]{1,3}(?:-[0-9]{1,3})?)(?P<mark>[.):])(?![0-9]+(?!\w))"
    r"|->|[,;.:\u2192]|[^\s,;.:|()\[\]\u2192>-]+>?|[->]"
)
# These rewrite common phrases into the few words that `_tokens` knows.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), meaning)
    for pattern, meaning in (
        (r"\b(draw(?: x[0-9]+ to)?)(?: the)? \?\?", r"\1,"),
        (r"\b(draw(?: x[0-9]+ to)?(?: the)?|shows)(?<!draw) ([2-9]|10)\b", r"\1 \2? "),  # a rank
        (r"\bdraw ([0-9]+) (cards?|times)\b", r"draw x\1 "),
        (r"\((?:from )?(?:column |col |place )?([0-9]+)\)", r" from \1 "),
        (r"\b(column|col|place|pile|stack)\.?(?=\s*[0-9])", r"\1 "),
        (r"\b(draw|deal|flip)( a card)? from (the )?(stock|talon)\b", "draw"),
        (r"\bdraw a card|\bdeal talon", "draw"),
        (r"(?<![\w.])([0-9]+)\.0(?![\w.])", r"\1"),  # as a spreadsheet may write a whole number
        (r"^\s*```\w*", ""),
        (r"^\s*\*\s+(?=\S)", " "),  # a bullet, not a Joker
    )
]
_REPEATED_DRAW = re.compile("(?:draw|d|stock)?[x*\u00d7]([1-9][0-9]{0,2})")
_STAR = re.compile(r"\*(?![0-9])")  # a Joker, or else a bullet
_HASHED_NUMBER = re.compile(r"(?m)^\s*#(?=[0-9]{1,2}\s*$)")
_CELL_BREAK = re.compile(r"\s*\|\s*|[,;\t](?! )")
_MOST_TITLES = 3


@dataclass(frozen=True)
class _Token:
    kind: Literal["draw", "card", "number", "pile"]  # `pile` is a number as in `column 3`
    line: int
    number: int = 0
    card: Card | None = None  # for a number, the rank that it spells
    mark: str = ""  # what follows the number of `3.`, `3)` or `3:`
    after: str = ""  # the word that ties it to the token before: "from", "shows", "" or "break"


def _written_moves(content: str | bytes, variant: Variant) -> list[_Move]:
    text = decode(content)
    if looks_like_json(text):
        moves = _from_json(read_json(text, variant.name), variant)
    else:
        lines = list(typed_lines(_HASHED_NUMBER.sub("column ", text)))
        picked = _from_black_hole_solver(lines) or pasted_moves(lines, variant)
        moves = _from_lines(picked, variant)
    if len(moves) > MOST_MOVES:
        raise InputError(f"no game has over {MOST_MOVES} moves", moves[MOST_MOVES].line)
    return moves


def _from_lines(lines: Lines, variant: Variant) -> list[_Move]:
    rows: list[tuple[str, list[_Token]]] = []
    titles: Lines = []
    for number, line in lines:
        text = join_cards(line) if variant.jokers else _STAR.sub(" ", join_cards(line))
        for pattern, meaning in _REWRITES:
            text = pattern.sub(meaning, text)
        if not rows and len(titles) < _MOST_TITLES and _is_title(text):
            titles.append((number, line))
        elif text.strip(" \t-=|`:") and (tokens := list(_tokens(text, number))):
            rows.append((text, tokens))
        if len(rows) > MOST_MOVES:
            raise InputError(f"no game has over {MOST_MOVES} moves", number)
    for number, line in titles:
        if not rows:
            raise _not_a_move(line, number)
        notice(f"line {number}, {quoted(line)}, is read as a title")
    move_numbers = _move_numbers([tokens for _, tokens in rows])
    return [move for text, tokens in rows for move in _moves(text, tokens, move_numbers)]


def _is_title(text: str) -> bool:
    """Say whether a line is a title, as `Game 7` is.

    A line that starts with a number is not, nor one with a card, a draw, several numbers or a
    misspelt `draw`, since dropping it would lose a move.
    """
    words = [word[0].lower()[:20] for word in _WORD.finditer(text)]
    known = (*_DRAWS, *_PILE_WORDS, *_FILLERS, *_BREAKS, *_SHOWS, "from")
    prose = [w for w in words if re.match(r"[^\W\d]{3}", w) and w not in known and not read_card(w)]
    if not prose or words[0][0].isdigit() or sum(word.isdigit() for word in words) > 1:
        return False
    if difflib.get_close_matches(words[0], _OFTEN_MISTYPED, cutoff=0.75):
        return False
    return not any(word in _DRAWS[:3] or has_suit(read_card(word) or "") for word in words)


def _not_a_move(typed: str, line: int) -> InputError:
    expected = "a card such as 7H, the number of a column or a place, or 'draw'"
    return InputError(f"{quoted(typed)} is not a move: expected {expected}", line)


def _tokens(text: str, line: int) -> Iterator[_Token]:
    """Yield a line's tokens, and refuse any word that has no meaning in a move."""
    after, pile_word, follows_a_draw = "break", None, False
    for found in _WORD.finditer(text):
        word = (found["count"] or found[0]).lower()
        token, times = None, 1
        repeat = _REPEATED_DRAW.fullmatch(word)
        if found["count"] or (word.isascii() and word.isdigit() and len(word) <= 3):
            token = _Token("number", line, int(word.partition("-")[0]), read_card(word))
            is_a_pile = pile_word or after == "from"
            token = replace(token, kind="pile") if is_a_pile else replace(token, mark=found["mark"])
        elif word in _DRAWS:
            token = _Token("draw", line)
        elif repeat and (word[0] in "ds" or follows_a_draw):
            token, times = _Token("draw", line), int(repeat[1]) - (word[0] not in "ds")
        elif card := read_card(word):
            token = _Token("card", line, card=card)
        elif word in _PILE_WORDS:
            pile_word = word
        elif word in ("from", "in", *_SHOWS):
            after = "shows" if word in _SHOWS else "from"
        elif word in _BREAKS:
            after = "and" if word == "and" else "break"
        elif word not in _FILLERS:
            raise _not_a_move(found[0], line)
        if token:
            if pile_word and token.kind != "pile":
                raise InputError(f"'{pile_word}' has no number after it", line)
            yield from (replace(token, after=after) for _ in range(times))
            after, pile_word = "break" if found["mark"] else "", None
            follows_a_draw = token.kind == "draw"
    if pile_word and re.search("[0-9]", text):  # with no number at all, it is a heading
        raise InputError(f"'{pile_word}' has no number after it", line)


def _move_numbers(rows: Sequence[Sequence[_Token]]) -> set[int]:
    """Return the ids of the tokens that only number the moves.

    Those are marked numbers such as `3.`, each before a move, that rise through the text; or else
    1, 2, 3 and so on at the start or the end of every line.
    """
    marked = [token for row in rows for token in row if token.mark]
    leading = [a for row in rows for a, b in pairwise(row) if a.mark and not b.mark]
    numbers = [token.number for token in leading]
    # In `5. draw. 3.` the marks are full stops.
    has_full_stops = len(marked) > len(leading) or (len(marked) == 1 and marked[0].mark == ".")
    if leading and numbers == sorted({*numbers}) and (numbers[0] == 1 or not has_full_stops):
        return set(map(id, leading))
    for side in 0, -1:
        margin = [row[side] for row in rows if row[1:] and row[side].kind == "number"]
        if len(rows) > 2 and [token.number for token in margin] == [*range(1, len(rows) + 1)]:
            return set(map(id, margin))
    return set()


def _moves(text: str, tokens: Sequence[_Token], move_numbers: set[int]) -> list[_Move]:
    """Turn one line's tokens into moves."""
    own = [token for token in tokens if id(token) not in move_numbers]
    cells = [cell for cell in _CELL_BREAK.split(text) if cell.strip()]
    if len(own) == 2 and len(cells) == len(tokens) and "card" in (own[0].kind, own[1].kind):
        # In a spreadsheet's row, a card and its pile are one move, in either order.
        card, pile = own if own[0].kind == "card" else own[::-1]
        own = [card, replace(pile, after="from")] if pile.kind != "card" else own
    moves: list[_Move] = []
    for token, following in zip(own, [*own[1:], None], strict=False):
        last, is_tied = moves[-1] if moves else None, token.after in ("", "shows", "from")
        has_a_pile = following and following.kind == "pile" and following.after == "from"
        if token.kind == "card" or (token.kind == "number" and token.card and has_a_pile):
            if last and last.source == "stock" and not last.card and is_tied and not has_a_pile:
                moves[-1] = replace(last, card=token.card)
            else:
                is_another = token.after == "and" and last is not None and last.is_shown
                is_shown = token.after == "shows" or is_another
                moves.append(_Move(None, token.card, token.line, is_shown=is_shown))
            continue
        source: Source = "stock" if token.kind == "draw" else token.number
        names_its_pile = token.after == "from" or (token.kind == "pile" and is_tied)
        if names_its_pile and last and last.source is None and not last.is_shown:
            moves[-1] = replace(last, source=source)
        else:
            as_rank = token.card if token.kind == "number" else None
            moves.append(_Move(source, None, token.line, as_rank))
    return moves


# Moves that a program wrote

# What black-hole-solver prints. Its C and its Perl program word their moves differently.
_PLAY = re.compile(
    r"Move (?:a card|(\S+)) from stack ([0-9]{1,3}) to (?:the )?foundations ?([0-9]*)"
)
_DRAW = re.compile(r"Deal talon ?(\S*)")
_CARD_MOVED = re.compile(r"Info: Card moved is (\S+)")
_NO_SOLUTION = re.compile(r"Unsolved!|Intractable!|Exceeded max_iters_limit !")
_BOARD = r"\[(START|END) BOARD\]|(Foundations|Talon)?:.*"
_FIGURES = r"(Iteration:|Total number of states|This scan generated|At most [0-9]+ cards) .*"
_NOT_A_MOVE = re.compile(rf"Solved!|=*|-+|\[= .* =\]|{_BOARD}|{_FIGURES}")


def _from_black_hole_solver(lines: Lines) -> Lines | None:
    """Return black-hole-solver's solution in our notation, or None if the text is not one."""
    texts = [text.strip() for _, text in lines]
    if texts.count("Solved!") + sum(bool(_NO_SOLUTION.fullmatch(text)) for text in texts) > 1:
        raise InputError("it has black-hole-solver's answers for several boards: give just one")
    if any(map(_NO_SOLUTION.fullmatch, texts)):
        raise InputError("black-hole-solver found no solution, so there are no moves in it")
    if "Solved!" not in texts and not any(map(_PLAY.fullmatch, texts)):
        return None
    moves: Lines = []
    for (number, _), text in zip(lines, texts, strict=True):
        if play := _PLAY.fullmatch(text):
            if play[3] not in ("", "0"):
                raise InputError("only one foundation pile is supported", number)
            moves.append((number, f"{play[1] or ''} from {int(play[2]) + 1}"))  # it counts from 0
        elif draw := _DRAW.fullmatch(text):
            moves.append((number, f"{draw[1]} from stock"))
        elif (moved := _CARD_MOVED.fullmatch(text)) and moves:
            moves[-1] = moves[-1][0], f"{moved[1]} {moves[-1][1]}"
        elif not _NOT_A_MOVE.fullmatch(text):
            moves.append((number, text))
    if not moves:
        raise InputError("black-hole-solver solved the board, but listed no moves")
    return moves


def _from_json(value: Any, variant: Variant) -> list[_Move]:
    """Read a list of moves, alone or as the `moves` of a result."""
    items = value.get("moves") if isinstance(value, dict) else value
    if not isinstance(items, list) or len(items) > MOST_MOVES:
        raise InputError(f'its JSON needs a list of "moves", at most {MOST_MOVES}')
    return [*chain(*(_json_move(item, number, variant) for number, item in enumerate(items, 1)))]


def _json_move(item: Any, number: int, variant: Variant) -> list[_Move]:
    """Read one JSON move, and return it followed by any cards that it `shows`."""
    if type(item) in (str, int):
        return _from_lines([(0, str(item))], variant)
    fields = item if isinstance(item, dict) else {}
    source, named, shows = fields.get("from"), fields.get("card"), fields.get("shows", [])
    words = [named, *shows] if isinstance(shows, list) else [named, None]
    card, *cards = (read_card(word) if isinstance(word, str) else None for word in words)
    is_move = type(source) is int or source == "stock" or (source is None and card)
    if not (is_move and all(cards) and (card or named in (None, UNSEEN))):
        raise InputError(f'move {number} of its JSON is not like {{"from": 3, "card": "7H"}}')
    return [_Move(source, card, None), *(_Move(None, each, None, is_shown=True) for each in cards)]
