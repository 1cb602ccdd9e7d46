"""Reads a file that holds one board or many deals: one deck a line, or one JSON position a line."""

import hashlib
import io
import json
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence, Sized
from contextlib import contextmanager, suppress
from itertools import chain, groupby, islice
from typing import IO, TYPE_CHECKING, NamedTuple

from golfsolve.dealing.shuffles import deck_of, opening
from golfsolve.errors import InputError, RunError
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
_PUNCTUATION = ' \t\n,;:|-[]"\x1a'
_WORD = re.compile(r"[^\s,;|\[\]:]+:?")
_CELL = re.compile(r'"[^"]*"|[^",;\t|]{20,}')  # a CSV cell, quoted or long enough for a deck
# A deal's number, or what a spreadsheet shows in a cell whose formula failed.
_NUMBER_SIGN = re.compile(r"#([0-9]+|N/A|[A-Z/0]{3,6}[!?])[:.)]?(?=[\s,;|\"])")
_PLAIN_NAME = re.compile(r"(([A-Za-z]{3,} )?#?[0-9]+[:.)]?)?")


def games_named(content: bytes) -> tuple[Variant, ...]:
    """Return the games that a JSON file names, each once, given its first bytes."""
    text = plain(content.decode(encoding_of(content), errors="replace"))
    if len(content) > LARGEST_TEXT:  # the last line has been cut short
        text = text.rpartition("\n")[0]
    values = json_values(text) if text.lstrip().startswith("{") else []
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
    text: str
    cards: list[Card]  # those of a deck, in the order written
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
        self._has_numbers: bool | None = None  # whether bare numbers name the decks, once known
        self._has_number_signs = False  # whether a deck starts with a mark like `#1`
        self._first: list[_Entry] = []  # enough lines to tell what kind of file it is
        with suppress(InputError):
            self._first.extend(islice(self._listed(io.BytesIO(self._head)), 20))
        self._checksum = hashlib.sha256()

    def deals(self) -> Iterator[Deal]:
        """Yield each deal, which may be an opening or a game in progress."""
        for count, entry in enumerate(self._entries(), 1):
            with _on_line(entry.line):
                own = games_named(entry.text.encode()) if self._are_named else ()
                positions = [_position(entry, variant) for variant in own or self.variants]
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
        checksum, count = self._checksum, 0
        given = self._first[0].given if self._first else self._given
        checksum.update(str(given.order or DEFAULT_ORDER).encode())
        stores: list[IO[bytes]] = []  # one for each shape, and then one for the names
        try:
            with _temporary_disk_errors():
                stores.extend(tempfile.TemporaryFile() for _ in range(len(readers) + 1))  # noqa: SIM115
            for entry in self._entries():
                records = [as_deck(_deck(entry, variant)) for variant in readers.values()]
                records.append(json.dumps(entry.name).encode() + b"\n")
                with _temporary_disk_errors():
                    for store, record in zip(stores, records, strict=True):
                        store.write(record)
                count += 1
            with _temporary_disk_errors():
                for store in stores:
                    store.flush()
        except BaseException:
            for store in stores:
                with suppress(OSError):  # closing tries once more to write what the disk refused
                    store.close()
            raise
        if self._has_number_signs:
            checksum.update(b"#")  # a CSV of version 1.1 lacks those decks, and must not resume
        by_shape = dict(zip(readers, stores[:-1], strict=True))
        files = {variant: by_shape[shape] for variant, shape in shapes.items()}
        return StoredDecks(f"file-{checksum.hexdigest()[:12]}", count, files, names=stores[-1])

    def _entries(self) -> Iterator[_Entry]:
        """Yield the text of each deal, and add every byte of the file to the checksum."""
        if self._holds_a_list():
            rest = _Replayed(self._head, self._rest, self._checksum.update)
            yield from self._listed(io.BufferedReader(rest))
        else:
            self._checksum.update(self._head)
            yield _Entry(None, None, decode(self._head), [], self._given)

    def _holds_a_list(self) -> bool:
        """Say whether the file lists deals. Results for one deal in several games are one board."""
        texts = [entry.text for entry in self._first]
        if texts and texts[0].startswith("{"):
            if len(texts) < 2 or not all(text.endswith("}") for text in texts[:2]):
                return False
            with suppress(InputError):  # a list is read by line, so its error can name the line
                values = json_values("\n".join(texts))
                deals = {str(value.get("position")) for value in values if isinstance(value, dict)}
                return len(deals) > 1 or len({*filter(None, map(game_named, values))}) < len(texts)
            return True
        decks = [entry for entry in self._first if _is_long(entry.cards, self.variants[0])]
        is_one_named = len(texts) == len(decks) == 1 and bool(decks[0].name)
        return (len(decks) > 1 or is_one_named) and not any(map(has_waste_label, texts))

    def _listed(self, stream: IO[bytes]) -> Iterator[_Entry]:
        """Yield the lines that hold deals, without the headings, names and comments around them."""
        file = io.TextIOWrapper(stream, encoding_of(self._head), errors="replace")
        variant, given, last = self.variants[0], self._given, 0
        captions: list[_Entry] = []  # the lines since the last deal: headings, or the next's name
        room = _MOST_HEADINGS
        for number, line in enumerate(short_lines(file, "one deal"), 1):
            require_text(line)
            line = (plain(line) if "\x1b" in line or not line.isascii() else line).strip()
            if "#" in line and not line.startswith("{"):
                given = obeying(line, number, self._given, variant) or given
                line = self._without_comment(line)
            if not line.strip(_PUNCTUATION) or line.startswith("```"):
                if number - last > _MOST_WITHOUT_A_DEAL:
                    raise InputError(f"there is no deal in {_MOST_WITHOUT_A_DEAL:,} lines", number)
                continue
            last, entry = number, self._entry(number, line, given)
            may_be_a_caption = len(captions) < room and (room > 1 or len(entry.cards) < 3)
            if may_be_a_caption and _is_a_caption(line, entry.cards, variant):
                captions.append(entry._replace(text=line))
                continue
            if captions and not entry.name and not re.search(r"[,;|\t]\w", captions[-1].text):
                entry = entry._replace(name=captions[-1].text.strip(_PUNCTUATION))
            captions, room = [], 1
            yield entry
        yield from captions

    def _without_comment(self, line: str) -> str:
        """Return a line without its `#` comment. A `#1` before a deck is the deal's number."""
        before, variant = line.partition("#")[0], self.variants[0]
        if sign := _NUMBER_SIGN.match(line, len(before)):
            deck = line[sign.end() :].partition("#")[0]
            cards = _cards_in(f"{sign[1]} {deck}", variant)
            # `#3 7 5 J...` is a deck of ranks that starts with a Three, and is commented out.
            is_a_rank = len(cards) in _deck_sizes(variant) and not any(map(has_suit, cards))
            if _is_long(cards, variant) and not (is_a_rank or len(_cards_in(before, variant)) > 9):
                self._has_number_signs |= not before.strip(" \t,;")
                return f"{before}#{sign[1]} {deck}"
        return before

    def _entry(self, number: int, line: str, given: Arrangement) -> _Entry:
        """Split a line into the deal's name, if it has one, and its deck."""
        if line.startswith("{"):
            return _Entry(number, None, line, [], self._given)
        variant, words = self.variants[0], line.replace(",", " ").split()
        # Most lines are plain: a word for each card, perhaps after a name such as `Level 7:`.
        name, tail = " ".join(words[: -variant.cards_dealt]), words[-variant.cards_dealt :]
        cards = [*filter(None, map(read_card, tail))]
        is_suited = _SUITED.issuperset(cards) and _PLAIN_NAME.fullmatch(name)
        is_plain = not name if _SUITED.isdisjoint(cards) else is_suited
        if is_plain and len(cards) == variant.cards_dealt and not self._has_numbers:
            self._has_numbers = False
            return _Entry(number, name.rstrip(":.)") or None, " ".join(tail), cards, given)

        sizes = _deck_sizes(variant)
        cells = (cell for cell in _CELL.findall(line) if len(cell) < len(line))
        cell = next((cell for cell in cells if len(_cards_in(cell, variant)) in sizes), None)
        words = _WORD.findall(join_cards(cell or line))
        spelled = [read_cards(word, bool(variant.jokers)) for word in words]
        first, end = self._deck_among(words, spelled, may_have_a_name=not cell)
        cards = [*chain(*spelled[first:end])]
        if len(cards) not in sizes:  # keep the rest of a faulty deck, so that the error can name it
            first, end = first if first < 3 else 0, len(words)
        outside = line.replace(cell, ",") if cell else " ".join(words[:first] or words[end:])
        name = next((each for each in re.split("[,;\t|]", outside) if each.strip(_PUNCTUATION)), "")
        text = " ".join(words[first:end]) if _is_long(cards, variant) else line
        name = name.strip(_PUNCTUATION + ".)")
        return _Entry(number, None if name.lower() in ("", "deck") else name, text, cards, given)

    def _deck_among(
        self, words: list[str], spelled: list[tuple[Card, ...]], may_have_a_name: bool
    ) -> tuple[int, int]:
        """Return where a line's deck starts and ends, which is at its outermost cards with suits.

        Without suits it is the longest run of ranks. A number at its start is a name if it follows
        a word, as in `Level 7`, or if the file's first deck had a number too.
        """
        has_suits = 2 * sum(map(_SUITED.__contains__, chain(*spelled))) > len(words)
        if has_suits:
            suited = [n for n, cards in enumerate(spelled) if cards and cards[0][1:]]
            return suited[0], suited[-1] + 1
        runs = groupby(range(len(words)), lambda n: spelled[n] not in ((), (GAP,)))
        run = max((list(run) for are_cards, run in runs if are_cards), key=len, default=[0])
        first, count = run[0], sum(map(len, spelled[run[0] : run[-1] + 1]))
        if may_have_a_name and _is_long(range(count), self.variants[0]):
            sizes = _deck_sizes(self.variants[0])
            is_extra = words[first].isdigit() and count - len(spelled[first]) in sizes - {count}
            if self._has_numbers is None:
                self._has_numbers = is_extra and not first
            first += is_extra if first else self._has_numbers and words[0].isdigit()
        return first, run[-1] + 1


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


def _sound_deck(entry: _Entry, variant: Variant) -> list[Card] | None:
    """Return an ordinary deck as `shuffles.opening` takes it. This is the fast path."""
    cards, order = entry.cards, entry.given.order
    if not order or not len(cards) == entry.text.count(" ") + 1 == variant.cards_dealt:
        return None
    if len(_SUITED.intersection(cards)) < len(cards):  # or else no card can be one too many
        if UNSEEN in cards or 0 < sum(map(has_suit, cards)) < len(cards) - variant.jokers:
            return None
        try:
            check_deck(cards, variant)
        except InputError:
            return None
    deck = cards.copy()
    for index, card in zip(written_order(variant, order), cards, strict=True):
        deck[index] = card
    return [*deck, *without(variant.deck, deck)] if variant.out_of_play else deck


def _position(entry: _Entry, variant: Variant) -> Position:
    if deck := _sound_deck(entry, variant):
        return opening(variant, deck)
    return read_board(entry.text, variant, given=entry.given)


@contextmanager
def _on_line(line: int | None) -> Iterator[None]:
    """Give any error the number of the file's line that is being read."""
    try:
        yield
    except InputError as error:
        error.line = line or error.line
        raise


def _deck(entry: _Entry, variant: Variant) -> list[Card]:
    """Return an opening's cards as `shuffles.opening` takes them, and refuse any other deal."""
    if deck := _sound_deck(entry, variant):
        return deck
    with _on_line(entry.line):
        return deck_of(_position(entry, variant))


def _cards_in(text: str, variant: Variant) -> list[Card]:
    spelled = (read_cards(word, bool(variant.jokers)) for word in _WORD.findall(join_cards(text)))
    return [card for card in chain(*spelled) if card != GAP]


def _deck_sizes(variant: Variant) -> set[int]:
    """Return how many cards a deck may list. A game's fixed first card may be left out."""
    dealt = variant.cards_dealt
    return {dealt, len(variant.deck), dealt - (variant.first_waste == "AS")}


def _is_long(cards: Sized, variant: Variant) -> bool:
    """Say whether a line has enough cards to be meant as a whole deck, even a faulty one.

    It needs more than the tableau has and more than the stock and the waste have, or else all
    but one of the dealt cards.
    """
    largest_part = max(variant.tableau_size, variant.stock_size + 1)
    return len(cards) >= min(largest_part + 1, variant.cards_dealt - 1)


def _is_a_caption(line: str, cards: Sized, variant: Variant) -> bool:
    """Say whether a line is a title, a deal's name or number, or a spreadsheet's headings."""
    if re.fullmatch(r"[0-9]{1,9}[.:),;\t]*", line):
        return True
    if len(cards) > 9:  # only headings that number a deck's cards look like so many
        numbers = [int(number) for number in re.findall("[0-9]{1,3}", line)]
        return numbers in ([*range(n, n + size)] for n in (0, 1) for size in _deck_sizes(variant))
    has_a_word = any(word.strip("AJQKTSHCD") for word in re.findall(r"[^\W\d]+", line.upper()))
    return has_a_word and len(cards) < 3 and not (line.startswith("{") or has_waste_label(line))


@contextmanager
def _temporary_disk_errors() -> Iterator[None]:
    """Report an OSError as the temporary file's, so that it is not blamed on the file of deals."""
    try:
        yield
    except OSError as error:
        cause = f"cannot keep the decks in a temporary file: {error.strerror}"
        raise RunError(f"{cause}. TMPDIR can name another folder") from None
