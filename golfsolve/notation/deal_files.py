"""Reads a file that holds one board or many deals: one deck a line, or one JSON position a line."""

import hashlib
import io
import json
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import groupby, islice
from typing import IO, TYPE_CHECKING, NamedTuple

from golfsolve.dealing.shuffles import cards_of, opening
from golfsolve.errors import AmbiguousError, InputError, LineError, RunError, notice, notices_to
from golfsolve.game.cards import DECK, UNSEEN, Card, has_suit, without
from golfsolve.game.position import Position
from golfsolve.game.validation import check_deck
from golfsolve.game.variants import CLASSIC, Variant
from golfsolve.notation.boards import game_named, read_board
from golfsolve.notation.decks import DEFAULT_ORDER, UNSTATED, Arrangement, obeying, written_order
from golfsolve.notation.lines import has_waste_label
from golfsolve.notation.text import (
    LARGEST_TEXT,
    decode,
    encoding_of,
    json_values,
    looks_like_json,
    plain,
    require_text,
    short_lines,
)
from golfsolve.notation.words import GAP, join_cards, read_card, read_cards

if TYPE_CHECKING:
    from golfsolve.dealing.sources import StoredDecks

_SUITED = frozenset(DECK)
_MOST_WITHOUT_A_DEAL = 10_000  # lines in a row
_MOST_HEADINGS = 5
_MOST_NOTICES = 10
_LONGEST_NAME = 40  # characters on a line of its own
_PUNCTUATION = ' \t\n,;:|-[]"\x1a'
_WORD = re.compile(r"[^\s,;|\[\]:]+:?")
_CELL = re.compile(r'"[^"]*"|[^",;\t|]{20,}')  # a CSV cell, quoted or long enough for a deck
# A deal's number, or what a spreadsheet shows in a cell whose formula failed.
_NUMBER_SIGN = re.compile(r"#([0-9]+|N/A|[A-Z/0]{3,6}[!?])[:.)]?(?=[\s,;|\"])")
_PLAIN_NAME = re.compile(r"(?:[A-Za-z]{3,} ?)?#?[0-9]+[:.)]?")  # such as 7, or Level 7:


def games_named(content: bytes) -> tuple[Variant, ...]:
    """Return the games that a JSON file names, each once, given its first bytes."""
    if len(content) > LARGEST_TEXT:
        content = content[:LARGEST_TEXT].rpartition(b"\n")[0]
    try:
        text = decode(content)
        values = json_values(text) if looks_like_json(text) else []
    except InputError:  # the reader will name the fault
        return ()
    return tuple(dict.fromkeys(filter(None, map(game_named, values))))


class Deal(NamedTuple):
    """A deal of a file, as a position of each game asked for."""

    number: int | None  # counted from 1, or None if the file is a single board
    name: str | None  # its own name or number in the file
    positions: list[Position]


class _Entry(NamedTuple):
    """A deal's text, with what the file says about it."""

    line: int | None  # None if it is the whole file
    name: str | None
    text: str | bytes
    given: Arrangement


class DealFile:
    """An open file of deals, which is read once, as a stream.

    `variants` are the games asked for. If there are none, they are those that the file's JSON
    names, or else `default`.
    """

    def __init__(
        self,
        file: IO[bytes],
        variants: Sequence[Variant] = (),
        given: Arrangement = UNSTATED,
        default: Sequence[Variant] = CLASSIC,
    ) -> None:
        self._head, self._rest, self._given = file.read(LARGEST_TEXT + 1), file, given
        self._are_named = not variants
        self.variants = tuple(variants or games_named(self._head) or default)
        self._told: set[str] = set()
        self._has_numbers: bool | None = None  # whether bare numbers name the decks, once known
        self._has_number_signs = False  # whether a deck starts with a mark like `#1`

    def deals(self) -> Iterator[Deal]:
        """Yield each deal, which may be an opening or a game in progress."""
        for count, entry in enumerate(self._entries(lambda data: None), 1):
            is_json = entry.line and str(entry.text).startswith("{") and self._are_named
            games = (is_json and games_named(str(entry.text).encode())) or self.variants
            positions = [self._position(entry, variant) for variant in games]
            yield Deal(entry.line and count, entry.name, positions)

    def stored(self) -> "StoredDecks":
        """Check every deck, and keep them in temporary files, at one byte a card.

        This finds a bad deck before any work is done, and memory does not grow with the file.
        """
        from golfsolve.dealing.sources import StoredDecks, as_deck

        # Games that lay out a deck in the same way share one temporary file.
        shapes = {v: (v.layout, v.deck, v.stock_size, v.first_waste) for v in self.variants}
        readers = {shapes[variant]: variant for variant in self.variants[::-1]}
        # The checksum covers the order, since the same file gives other deals in another order.
        checksum, count = hashlib.sha256(str(self._given.order or DEFAULT_ORDER).encode()), 0
        if not self._given.order and self._first_entries and self._first_entries[0].given.order:
            checksum = hashlib.sha256(str(self._first_entries[0].given.order).encode())
        with ExitStack() as stack:
            with _temporary_disk_errors():
                names, *stores = (_temporary_file(stack) for _ in range(len(readers) + 1))
            for entry in self._entries(checksum.update):
                decks = [as_deck(self._deck(entry, variant)) for variant in readers.values()]
                with _temporary_disk_errors():
                    names.write(json.dumps(entry.name).encode() + b"\n")
                    for deck, store in zip(decks, stores, strict=True):
                        store.write(deck)
                count += 1
            with _temporary_disk_errors():
                for store in names, *stores:
                    store.flush()
            stack.pop_all()
        if self._has_number_signs:
            checksum.update(b"#")  # a CSV of version 1.1 lacks those decks, and must not resume
        by_shape = dict(zip(readers, stores, strict=True))
        files = {variant: by_shape[shape] for variant, shape in shapes.items()}
        return StoredDecks(f"file-{checksum.hexdigest()[:12]}", count, files, names)

    # Finding the deals

    def _entries(self, seen: Callable[[bytes], None]) -> Iterator[_Entry]:
        """Yield the text of each deal, and pass every byte of the file to `seen`."""
        if self._holds_a_list():
            yield from self._listed(_Replayed(self._head, self._rest, seen))
        else:
            seen(self._head)
            yield _Entry(None, None, self._head, self._given)

    @cached_property
    def _first_entries(self) -> list[_Entry]:
        """The first few lines as deals, which are enough to tell the kind of file."""
        entries: list[_Entry] = []
        start = _Replayed(self._head, io.BytesIO(), lambda data: None)
        with suppress(InputError), notices_to(lambda message: None):
            entries.extend(islice(self._listed(start), 20))
        return entries

    def _holds_a_list(self) -> bool:
        """Say whether the file lists deals. Results for one deal in several games are one board."""
        entries, variant = self._first_entries, self.variants[0]
        texts = [str(entry.text) for entry in entries]
        if texts and looks_like_json(texts[0]) and "{" in texts[0]:
            if len(texts) < 2 or not all(text.endswith("}") for text in texts[:2]):
                return False
            results = {re.sub(r'"variant":\s*"[^"]*"|"status".*|"player".*', "", t) for t in texts}
            return len(results) > 1 or len(games_named(self._head)) < len(texts)
        if any(map(has_waste_label, texts)):
            return False
        decks = [entry for entry in entries if _is_long(str(entry.text), variant)]
        return len(decks) > 1 or (len(entries) == len(decks) == 1 and bool(decks[0].name))

    def _listed(self, stream: io.RawIOBase) -> Iterator[_Entry]:
        """Yield the lines that hold deals, without the headings, names and comments around them."""
        file = io.TextIOWrapper(
            io.BufferedReader(stream), encoding_of(self._head), errors="replace"
        )
        variant, given, last, headings = self.variants[0], self._given, 0, 0
        above: _Entry | None = None  # a line that may be the name of the deck below it
        self._has_numbers = None
        for number, line in enumerate(short_lines(file, "one deal"), 1):
            require_text(line)
            line = plain(line) if "\x1b" in line or not line.isascii() else line
            if "#" in line and not looks_like_json(line):
                given = obeying(line, number, self._given, variant) or given
                line = self._without_comment(line)
            if not line.strip(_PUNCTUATION) or line.startswith("```"):
                if number - last > _MOST_WITHOUT_A_DEAL:
                    raise LineError(f"there is no deal in {_MOST_WITHOUT_A_DEAL:,} lines", number)
                continue
            last, line = number, line.strip()
            is_a_heading = self._has_numbers is None and headings < _MOST_HEADINGS
            may_be_a_name = len(line) <= _LONGEST_NAME and not above
            if (is_a_heading or may_be_a_name) and _is_a_caption(line, variant):
                headings, above = headings + 1, _Entry(number, None, line, given)
                continue
            is_json = line.startswith("{")
            name, deck = (None, line) if is_json else self._split_name(line)
            if above and not _is_long(deck, variant) and not is_a_heading:
                yield above
            elif above and not name and re.fullmatch(r"[^,;|\t]+[,;\t]*", str(above.text)):
                name = str(above.text).strip(_PUNCTUATION)
            self._has_numbers, above = bool(self._has_numbers), None
            yield _Entry(number, name, deck, self._given if is_json else given)
        if above:
            yield above

    def _without_comment(self, line: str) -> str:
        """Return a line without its `#` comment. A `#1` before a deck is the deal's number."""
        before, variant = line.partition("#")[0], self.variants[0]
        if sign := _NUMBER_SIGN.match(line, len(before)):
            deck = line[sign.end() :].partition("#")[0]
            cards = _cards_in(f"{sign[1]} {deck}", variant)
            # `#3 7 5 J...` is a deck of ranks that starts with a Three, and is commented out.
            is_a_rank = len(cards) in _deck_sizes(variant) and not any(map(has_suit, cards))
            if _is_long(deck, variant) and not (is_a_rank or _is_long(before, variant)):
                self._has_number_signs |= not before.strip(" \t,;")
                return f"{before}#{sign[1]} {deck}"
        return before

    def _split_name(self, line: str) -> tuple[str | None, str]:
        """Split a line into the deal's name, if it has one, and its deck.

        The deck is a CSV cell, or else the longest run of cards. Before ranks without suits, a bare
        number is a name if the first deck had one too.
        """
        variant = self.variants[0]
        sizes, words = _deck_sizes(variant), line.replace(",", " ").split()
        size, extra = variant.cards_dealt, len(words) - variant.cards_dealt
        # Most lines are plain: a word for each card, perhaps after a number.
        if extra >= 0 and all(map(read_card, words[extra:])) and self._has_numbers is not None:
            name = " ".join(words[:extra])
            is_a_number = _PLAIN_NAME.fullmatch(name) and (self._has_numbers or not name.isdigit())
            if not variant.out_of_play and (is_a_number or not (name or self._has_numbers)):
                return name.rstrip(":.)") or None, " ".join(words[-size:])

        text = join_cards(line)
        found = [(word, read_cards(word[0], bool(variant.jokers))) for word in _WORD.finditer(text)]
        has_suits = 2 * sum(any(map(has_suit, cards)) for _, cards in found) > len(found) // 2
        cells = [cell for cell in _CELL.finditer(line) if len(_cards_in(cell[0], variant)) in sizes]
        first, last = cells[0].span() if cells else (0, len(line))

        def is_card(item: tuple[re.Match[str], Sequence[Card]]) -> bool:
            word, cards = item
            is_a_number = has_suits and word[0].isdigit()
            return (
                bool(cards) and cards != (GAP,) and not is_a_number and first <= word.start() < last
            )

        runs = [list(run) for are_cards, run in groupby(found, is_card) if are_cards]
        run = max(runs, key=lambda run: sum(len(cards) for _, cards in run), default=[])
        count = sum(len(cards) for _, cards in run)
        if run and not has_suits and run[0][0][0].isdigit():
            is_extra = count - len(run[0][1]) in sizes and count not in sizes
            if run[0] is found[0] and self._has_numbers is None:
                self._has_numbers = is_extra
            if (self._has_numbers and run[0] is found[0]) or (is_extra and run[0] is not found[0]):
                run = run[1:]
        outside = [card for item in found if item not in run for card in item[1]]
        if sum(len(cards) for _, cards in run) not in sizes or any(map(has_suit, outside)):
            # The deck is faulty. Cut off an obvious name, so that the error is about the cards.
            named = re.match(rf"({_PLAIN_NAME.pattern})[\s,;|]", line)
            is_a_rank = named and named[1].isdigit() and not (has_suits or self._has_numbers)
            return (named[1], line[named.end() :]) if named and not is_a_rank else (None, line)
        if run[0] is not found[0] and found[0][0][0].isdigit() and self._has_numbers is None:
            self._has_numbers = True
        before, after = line[: run[0][0].start()], line[run[-1][0].end() :]
        names = (
            cell.strip(_PUNCTUATION + "'.)") for cell in re.split("[,;\t|]", f"{before},{after}")
        )
        name = next((each for each in names if each and each.lower() != "deck"), "")
        return name or None, text[run[0][0].start() : run[-1][0].end()]

    # Reading a deal

    def _plain_deck(self, entry: _Entry, variant: Variant) -> list[Card] | None:
        """Return the cards of a sound deck with a word for each card. This is the fast path."""
        if not entry.given.order or not isinstance(entry.text, str):
            return None
        indexes = written_order(variant, entry.given.order)
        cards = list(map(read_card, entry.text.split()))
        if len(cards) != len(indexes) or not all(cards):
            return None
        deck = [""] * len(indexes)
        for index, card in zip(indexes, cards, strict=True):
            deck[index] = str(card)
        if len(_SUITED.intersection(deck)) < len(deck):  # else no card can be one too many
            try:
                check_deck(deck, variant)
            except InputError:
                return None
            if 0 < sum(map(has_suit, deck)) < len(deck) - variant.jokers:
                return None
        return deck

    def _position(self, entry: _Entry, variant: Variant) -> Position:
        if cards := self._plain_deck(entry, variant):
            return opening(variant, _with_spare_cards(cards, variant))

        def tell_once(message: str) -> None:
            if message not in self._told and len(self._told) < _MOST_NOTICES:
                self._told.add(message)
                notice(f"line {entry.line}: {message}" if entry.line else message)

        try:
            with notices_to(tell_once):
                return read_board(entry.text, variant, given=entry.given)
        except AmbiguousError as error:
            raise AmbiguousError(error.cause, entry.line or error.line, error.choices) from None
        except InputError as error:
            mistake = LineError.of(error)
            raise LineError(mistake.cause, entry.line or mistake.line) from None

    def _deck(self, entry: _Entry, variant: Variant) -> list[Card]:
        """Return an opening's cards as `shuffles.opening` takes them, and refuse any other deal."""
        if not (cards := self._plain_deck(entry, variant)):
            position = self._position(entry, variant)
            if position.waste is None and variant.first_waste == "dealt" and position.stock:
                position = position.begin("stock")
            cards = cards_of(position)
            if UNSEEN in cards:
                cause = "this deal has unknown cards ('??'), and a batch or a grade needs them all"
                raise LineError(cause, entry.line)
            if len(cards) != variant.cards_dealt or position.cards_left != variant.tableau_size:
                cause = "this is a game in progress, and a batch or a grade takes only openings"
                raise LineError(cause, entry.line)
        return _with_spare_cards(cards, variant)


class _Replayed(io.RawIOBase):
    """A stream of `head`, the bytes already read from `rest`, followed by the remainder."""

    def __init__(self, head: bytes, rest: IO[bytes], seen: Callable[[bytes], None]) -> None:
        self._head, self._seen = io.BytesIO(head), seen
        self._read = getattr(rest, "read1", rest.read)  # `read1` does not wait to fill up

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "memoryview") -> int:  # type: ignore[override]
        data = self._head.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        self._seen(data)
        return len(data)


def _with_spare_cards(cards: list[Card], variant: Variant) -> list[Card]:
    """Add the cards that are out of play, so that the deck is complete."""
    return [*cards, *without(variant.deck, cards)] if variant.out_of_play else cards


def _cards_in(text: str, variant: Variant) -> list[Card]:
    words = _WORD.findall(join_cards(text))
    return [
        card for word in words for card in read_cards(word, bool(variant.jokers)) if card != GAP
    ]


def _deck_sizes(variant: Variant) -> set[int]:
    """Return how many cards a deck may list. A game's fixed first card may be left out."""
    dealt = variant.cards_dealt
    return {dealt, len(variant.deck), dealt - (variant.first_waste == "AS")}


def _is_long(text: str, variant: Variant) -> bool:
    """Say whether a line has enough cards to be meant as a whole deck, even a faulty one.

    It needs more than the tableau has and more than the stock and the waste have, or else all
    but one of the dealt cards.
    """
    largest_part = max(variant.tableau_size, variant.stock_size + 1)
    return len(_cards_in(text, variant)) >= min(largest_part + 1, variant.cards_dealt - 1)


def _is_a_caption(line: str, variant: Variant) -> bool:
    """Say whether a line is a title, a deal's name or number, or a spreadsheet's headings."""
    if line.strip(".:),;").isdigit() and not _is_long(line, variant):
        return True
    numbers = [int(number) for number in re.findall("[0-9]{1,3}", line)]
    if any(numbers == [*range(n, n + size)] for n in (0, 1) for size in _deck_sizes(variant)):
        return True
    words = line.replace(",", " ").replace(";", " ").split()
    lettered = any(word[:3].isalpha() and word[:3].upper().strip("AJQKTSHCD") for word in words)
    has_cards = sum(bool(read_card(word)) for word in words) > 2 or _is_long(line, variant)
    return lettered and not (looks_like_json(line) or has_cards or has_waste_label(line))


@contextmanager
def _temporary_disk_errors() -> Iterator[None]:
    """Report an OSError as the temporary file's, so that it is not blamed on the file of deals."""
    try:
        yield
    except OSError as error:
        cause = f"cannot keep the decks in a temporary file: {error.strerror}"
        raise RunError(f"{cause}. TMPDIR can name another folder") from None


def _temporary_file(stack: ExitStack) -> IO[bytes]:
    """Open a temporary file that the stack will close."""
    file = tempfile.TemporaryFile()  # noqa: SIM115

    @stack.callback
    def discard() -> None:
        with suppress(OSError):  # closing tries once more to write what the disk refused
            file.close()

    return file
