"""A board as it was written down, not yet known to be possible."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from golfsolve.cards import Card, read_card
from golfsolve.errors import LineError, counted, quoted
from golfsolve.variants import PEAK_ROWS

GAP = "-"  # holds the place of a card that is gone
FACE_DOWN = "??"

_GAP = re.compile("-+")
_FACE_DOWN = re.compile(r"\?\??|<\?\??>")


class Entry(NamedTuple):
    card: Card  # or GAP, or FACE_DOWN
    line: int | None


@dataclass
class Draft:
    """A pile is None if the text never mentions it."""

    columns: list[list[Entry]] = field(default_factory=list)
    waste: list[Entry] | None = None  # top card last
    stock: list[Entry] | None = None  # next card first
    notices: list[str] = field(default_factory=list)


def read_word(word: str) -> Card | None:
    if _GAP.fullmatch(word):
        return GAP
    return FACE_DOWN if _FACE_DOWN.fullmatch(word) else read_card(word)


def read_entry(word: str, line: int | None) -> Entry:
    if card := read_word(word):
        return Entry(card, line)
    raise LineError(f"{quoted(word)} is not a card", line)


def without_gaps(entries: Sequence[Entry]) -> list[Entry]:
    """A pile's cards. Gaps may only come after them."""
    cards = [entry for entry in entries if entry.card != GAP]
    for entry, card in zip(entries, cards, strict=False):
        if entry.card == GAP:
            raise LineError(f"{card.card} lies on a card that is gone ('-')", card.line)
    return cards


def peak_places(rows: Sequence[Sequence[Entry]]) -> list[list[Entry]]:
    """The four rows of TriPeaks as 28 columns of one card or none."""
    if len(rows) != len(PEAK_ROWS):
        line = next((entry.line for row in rows[len(PEAK_ROWS) :] for entry in row), None)
        raise LineError(f"TriPeaks is 4 rows of 3, 6, 9 and 10 cards, not {len(rows)}", line)
    places: list[list[Entry]] = []
    for number, (row, width) in enumerate(zip(rows, PEAK_ROWS, strict=True), 1):
        if all(entry.card == GAP for entry in row):
            places += [[] for _ in range(width)]
        elif len(row) == width:
            places += [without_gaps([entry]) for entry in row]
        else:
            found = f"row {number} has {counted(len(row), 'place')}, not {width}"
            raise LineError(f"{found}: write '-' for a card that is gone", row[0].line)
    return places
