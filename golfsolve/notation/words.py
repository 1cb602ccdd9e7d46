"""Reads cards as people spell them: `TC`, `10c`, `0C`, `T♣`, `13S`, `Ten of Clubs`, `TCQS4H`."""

import re
from functools import lru_cache
from typing import NamedTuple

from golfsolve.errors import InputError, quoted
from golfsolve.game.cards import JOKER, RANK_NAMES, RANKS, SUITS, UNSEEN, Card

GAP = "-"  # stands for a card that is gone
NUMBERS_FOR_LETTERS = ("1", "11", "12", "13")  # an Ace, a Jack, a Queen and a King
ACE_AS_ONE = re.compile("1(?!0)")  # a 1 that does not start a 10
SPELLING = "ranks are A, 2 to 10 or T, J, Q, K, and suits S, H, C, D, as in AS or 10h"

# Emoji keyboards follow a suit symbol with a variation selector.
_SYMBOLS = str.maketrans("♠♥♣♦♤♡♧♢", SUITS * 2, "\ufe0e\ufe0f")
_QUOTES = str.maketrans("\"'\u201c\u201d\u2018\u2019", " " * 6)
_SPELLED_RANKS = {name.upper(): rank for name, rank in zip(RANK_NAMES, RANKS, strict=False)}
_RANK_OF = {"10": "T", "0": "T", "1": "A", "11": "J", "12": "Q", "13": "K"} | _SPELLED_RANKS
_SUITED = re.compile(rf"(1[0-3]?|[0{RANKS}])([{SUITS}])|{JOKER}|\*|\?\?")
_SUITLESS = re.compile(rf"(10|[01{RANKS}])()|\*|\?")
_SUITLESS_OR_JOKER = re.compile(f"{JOKER}|{_SUITLESS.pattern}")
_IN_WORDS = re.compile(
    rf"\b({'|'.join(RANK_NAMES[:-1])}|1[0-3]?|[{RANKS}])"
    r"(?:(?: +of)? +(spade|heart|club|diamond)s?\b| (?=[♠♥♣♦♤♡♧♢]))",
    re.IGNORECASE,
)
_WHOLE_WORDS = {"JOKER": JOKER, "EMPTY": GAP, "(EMPTY)": GAP, "NONE": GAP, "(NONE)": GAP}
_WHOLE_WORDS |= _SPELLED_RANKS


class Entry(NamedTuple):
    """A card as it was written, with the number of its line for error messages."""

    card: Card  # or GAP, or UNSEEN
    line: int | None
    face_down: bool = False  # written in angle brackets


def join_cards(line: str) -> str:
    """Rewrite each card as one word, so that `Ten of Clubs` becomes `TC`, and blank out quotes.

    The line keeps its length, since a board may show its columns by how its cards line up.
    """

    def joined(card: re.Match[str]) -> str:
        rank = _RANK_OF.get(card[1].upper(), card[1])
        return (rank + card[2][0]).ljust(len(card[0])) if card[2] else rank.rjust(len(card[0]))

    return _IN_WORDS.sub(joined, line.translate(_QUOTES))


@lru_cache(maxsize=4096)
def read_cards(word: str, jokers: bool = True) -> tuple[Card, ...]:
    """Return the cards that a word spells, or an empty tuple if it is not made of cards.

    Unless the game has `jokers`, the `JK` in `9JK4` is a Jack and a King.
    """
    word = word.translate(_SYMBOLS).upper()
    if word.startswith("<") and word.endswith(">"):
        word = word[1:-1]
    if word in _WHOLE_WORDS:
        return (_WHOLE_WORDS[word],)
    if word and not word.strip("-"):
        return (GAP,)
    if rank := re.fullmatch(rf"(1[0-3]|[{RANKS}])\??", word):  # in `7?`, the suit is unknown
        return (_RANK_OF.get(rank[1], rank[1]),)
    for pattern in _SUITED, _SUITLESS_OR_JOKER if jokers else _SUITLESS:
        found = list(pattern.finditer(word))
        if found and sum(len(card[0]) for card in found) == len(word):
            return tuple(map(_card_in, found))
    return ()


def _card_in(found: re.Match[str]) -> Card:
    if found[1]:
        return _RANK_OF.get(found[1], found[1]) + found[2]
    return UNSEEN if "?" in found[0] else JOKER


@lru_cache(maxsize=4096)
def read_card(word: str) -> Card | None:
    """Return the card that a word names, or None unless it is exactly one known card."""
    cards = read_cards(word)
    return cards[0] if len(cards) == 1 and cards[0] not in (GAP, UNSEEN) else None


def not_a_card(word: str, line: int | None) -> InputError:
    labels = "the labels are Stock:, Waste:, and Row 1: or Column 1: and so on"
    advice = labels if word.endswith(":") else SPELLING
    return InputError(f"{quoted(word)} is not a card: {advice}", line)
