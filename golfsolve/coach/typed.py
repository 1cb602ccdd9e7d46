"""Reads what a player types: a board line by line, moves, cards that turn up, and corrections."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from golfsolve.coach.attempt import Attempt
from golfsolve.errors import AmbiguousError, InputError, counted, listed, notices_to, quoted
from golfsolve.game.cards import UNSEEN, Card, could_be, plural, rank_of
from golfsolve.game.history import History, Location
from golfsolve.game.position import Position
from golfsolve.game.variants import Variant
from golfsolve.notation.words import GAP, SPELLING, join_cards, read_card, read_cards

_MOST_LINES = 200


class Board(NamedTuple):
    """A board that has been accepted."""

    attempt: Attempt
    notices: list[str]


class TypedBoard:
    """The lines typed so far. `read` turns a board's text into a game, or raises an InputError.

    After a refusal the lines are kept. Further lines may add to them, or retype the whole board.
    """

    def __init__(self, variant: Variant, read: Callable[[str], Board]) -> None:
        self._variant, self._read = variant, read
        self.lines: list[str] = []
        self._refused = 0  # how many of them, from the first, were there at the last refusal

    @property
    def was_just_refused(self) -> bool:
        return 0 < self._refused == len(self.lines)

    def add(self, line: str) -> Board | None:
        """Add a line. Return the board if the lines now make a complete one, or else None."""
        if line.lstrip().startswith("{"):
            board = self._read(line)
            self.lines, self._refused = [line], 0
            return board
        if len(self.lines) == _MOST_LINES:
            raise InputError("that is more lines than a board has: `new` starts again")
        self.lines = [*self.lines, line]
        layout = self._variant.layout
        tallest = max(layout.piles if layout.is_columns else len(layout.row_widths), layout.height)
        for lines in self._ways_to_continue():
            try:
                board = self._read("\n".join(lines))
            except InputError as error:
                if isinstance(error, AmbiguousError) and len(self.lines) == 1:
                    return self.end()  # a whole deal on one line, so offer the choices at once
                continue
            is_opening = board.attempt.history.start.cards_left == layout.size
            if is_opening or len(lines) >= tallest + 2:  # with the waste and the stock
                self.lines, self._refused = lines, 0
                return board
        return None

    def amend(self, line: str) -> Board:
        """Add a line to a board that was complete. If that is refused, the line is not kept."""
        board = self._read("\n".join([*self.lines, line]))
        self.lines = [*self.lines, line]
        return board

    def end(self) -> Board:
        """Return the board once the player ends it. If it is refused, keep its lines and raise."""
        if not self.lines:
            raise InputError("there is no board yet: type one, or `new random` for a deal")
        for lines in self._ways_to_continue():
            with suppress(InputError):
                return self._read("\n".join(lines))
        if len(self.lines) >= 2 * self._refused:  # the whole board has been retyped
            self.lines = self.lines[self._refused :]
        self._refused = len(self.lines)
        return self._read("\n".join(self.lines))

    def retype(self, text: str) -> Board:
        """Replace a line, and return the board as `end` does. `text` is `2 K 9 A` for line 2."""
        number, _, line = text.partition(" ")
        lines, number = list(self.lines), number.rstrip(":")
        if not line.strip():
            raise InputError("`fix` takes a line's number and then its cards: fix 2 K 9 A 3 Q")
        if number not in map(str, range(1, len(lines) + 1)):
            found = f"the board has {counted(len(lines), 'line')}"
            raise InputError(f"there is no line {quoted(number)}: {found}")
        lines[int(number) - 1] = line.strip()
        self.lines, self._refused = lines, len(lines)
        return self.end()

    def undo(self, count: int) -> None:
        """Drop the last lines."""
        if not self.lines:
            raise InputError("there is nothing to undo")
        self.lines = self.lines[:-count]
        self._refused = min(self._refused, len(self.lines))

    def _ways_to_continue(self) -> list[list[str]]:
        """Return the lists of lines to try as a board: the fresh ones alone, then all of them."""
        fresh = self.lines[self._refused :]
        return [fresh, self.lines] if self._refused and fresh else [self.lines]


_FIX_FORMS = (
    "say which card to correct, and what it is: `fix 14 2` for a place or a column, "
    "`fix waste 2`, or `fix stock 5 2` for the fifth card of the stock"
)
_FILLERS = ("place", "column", "col", "to", "is")
_DRAW_WORDS = ("d", "draw", "drawn", "stock")


def one_card(text: str) -> Card | None:
    """Return the card that some text names, if it names just one."""
    return read_card(join_cards(text).strip())


def _spaced_draw(text: str) -> str:
    """Turn a draw that is joined to its card's rank, as in `d9`, into `d 9`."""
    return re.sub(r"(?i)^d(10|[2-9atjqk])$", r"d \1", text.strip())


def read_turned_up(text: str, position: Position) -> list[Card]:
    """Read the cards that have turned up. The text may be empty if only one rank is possible."""
    cards: list[Card] = []
    if position.needs[0] == "stock":
        text = re.sub("(?i)^(d|draw) ", "", _spaced_draw(text))
    for word in join_cards(text).replace(",", " ").split():
        found = read_cards(word, bool(position.variant.jokers))
        if not found or {GAP, UNSEEN} & set(found):
            raise InputError(f"{quoted(word)} is not a card: {SPELLING}")
        cards += found
    candidates, needed = position.candidates, len(position.needs)
    if not cards and len(set(map(rank_of, candidates))) == 1:
        return [candidates[0] if len(set(candidates)) == 1 else candidates[0][0]]
    if not cards:
        raise InputError("type the card that turned up, such as 7 or KH, or `undo` the move")
    if len(cards) > needed:
        raise InputError(f"only {counted(needed, 'card')} turned up, but you named {len(cards)}")
    return cards


def read_typed_moves(text: str, attempt: Attempt) -> History:
    """Read one or more moves, and return them as a game from the current position."""
    from golfsolve.notation.moves import UnnamedCardError, read_moves  # slow to import

    text, real, view = _spaced_draw(text), attempt.history.now, attempt.as_seen.now
    if attempt.number > 1 and _draws_remembered_card(text, view):
        return History(real).after("stock")
    with suppress(InputError):
        notices: list[str] = []
        with notices_to(notices.append):
            game = read_moves(text, real, at_the_table=True)
        if not game.fault and not notices and game.history.steps:
            return game.history
    # Find the reason for the refusal from the player's view, so that it gives no hidden card away.
    cause = f"{quoted(text.strip())} is not a legal move here"
    if attempt.dealt_view:
        cause += ": let each card turn up before you play on it or name it"
    try:
        fault = read_moves(text, view, at_the_table=True).fault
    except InputError as error:
        # In a dealt game the program turns up the cards, so the player is not asked to name them.
        if not (isinstance(error, UnnamedCardError) and attempt.dealt_view):
            cause = error.cause
        raise InputError(cause) from None
    raise InputError(fault.cause if fault else cause)


def _draws_remembered_card(text: str, view: Position) -> bool:
    """Say whether the text, such as `d 4`, is a draw that names the stock's known next card.

    After a retry that card needs no name, but the 4 must not then be read as a second move. Naming
    another card raises an InputError.
    """
    word, _, rest = text.strip().lower().partition(" ")
    is_known = bool(view.stock) and view.stock[0] != UNSEEN
    if not (word in _DRAW_WORDS and is_known and (card := one_card(rest))):
        return False
    if not could_be(card, view.stock[0]):
        mend = f"if that is wrong, type `d` and then `fix waste {card}`"
        raise InputError(f"the next card of the stock was {view.stock[0]}, not {card}: {mend}")
    return True


def read_fixes(text: str, game: History) -> dict[Location, Card]:
    """Read corrections, such as `14 2` or `14 2, waste K`, and return each location's new card."""
    fixes, cards = {}, game.cards()
    for part in re.split("[,;]", join_cards(text).lower()):
        words = [word for word in part.split() if word not in _FILLERS]
        if len(words) < 2:
            raise InputError(_FIX_FORMS)
        card = UNSEEN if words[-1] in ("?", UNSEEN) else one_card(words[-1])
        if not card:
            raise InputError(f"{quoted(words[-1])} is not a card: {SPELLING}")
        location = _read_location(" ".join(words[:-1]), game)
        if location not in cards:
            raise InputError(f"there is no card at {quoted(' '.join(words[:-1]))}")
        if cards[location] == UNSEEN:
            where = location_name(location, game.start.variant)
            raise InputError(f"there is nothing to correct in {where}: its card is not named yet")
        fixes[location] = card
    return fixes


def _read_location(text: str, game: History) -> Location | None:
    """Return the location that some words stand for, without checking that the game has it."""
    layout = game.start.variant.layout
    if text == "waste":
        return game.move_locations[-1] if game.steps else Location("waste")
    if text == "first waste":
        return Location("waste")
    if text in _DRAW_WORDS:
        return game.top_location("stock")
    if found := re.fullmatch(r"(stock|[0-9]{1,3})[ .]([0-9]{1,3})", text):
        return Location("stock" if found[1] == "stock" else int(found[1]), int(found[2]) - 1)
    if re.fullmatch("[0-9]{1,3}", text):
        is_column = layout.is_columns and 1 <= int(text) <= layout.piles
        return game.top_location(int(text)) if is_column else Location(int(text))
    if not (wrong := one_card(text)):
        raise InputError(_FIX_FORMS)
    locations = [location for location, card in game.cards().items() if could_be(wrong, card)]
    if len(locations) > 1:
        names = (location_name(location, game.start.variant) for location in locations)
        raise InputError(f"{wrong} could mean {listed(names, 'or')}: say which")
    if not locations:
        raise InputError(f"no card has been named as {wrong}")
    return locations[0]


def location_name(location: Location, variant: Variant) -> str:
    """Name a location in the words that `fix` reads: `place 14`, `column 3.2`, `stock 5`."""
    if location.pile == "waste":
        return "first waste"
    if location.pile == "stock":
        return f"stock {location.depth + 1}"
    if variant.layout.is_columns:
        return f"column {location.pile}.{location.depth + 1}"
    return f"place {location.pile}"


def where_named(cards: list[Card], game: History) -> str:
    """Return a sentence to append to an error, if one of `cards` has a rank that is used up.

    It says where every card of that rank was named, to help find a typo. Otherwise return "".
    """
    variant = game.start.variant
    named = [(location, rank_of(card)) for location, card in game.cards().items() if card != UNSEEN]
    for rank in (rank_of(card) for card in cards if card != UNSEEN):
        places = [location_name(location, variant) for location, own in named if own == rank]
        if places and len(places) == variant.copies(rank):
            return f". The {plural(rank)} are in {listed(places)}: `fix` corrects a mistyped one"
    return ""
