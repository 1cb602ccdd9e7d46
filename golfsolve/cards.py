"""Cards are short strings: a rank and, where it is known, a suit (`TC`, `7`)."""

import re
from typing import TypeAlias

Card: TypeAlias = str

RANKS = "A23456789TJQK"
SUITS = "SHCD"
ACE, KING = 0, 12
RANK_NAMES = (
    *("Ace", "Two", "Three", "Four", "Five", "Six", "Seven"),
    *("Eight", "Nine", "Ten", "Jack", "Queen", "King"),
)
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)

# Emoji keyboards follow a suit symbol with a variation selector.
_SUIT_SYMBOLS = str.maketrans("♠♥♣♦♤♡♧♢", SUITS * 2, "\ufe0e\ufe0f")
_SPELLING = re.compile(f"(10|[{RANKS}])([{SUITS}]?)")


def rank_of(card: Card) -> int:
    """0 for an Ace, up to 12 for a King."""
    return RANKS.index(card[0])


def has_suit(card: Card) -> bool:
    return len(card) == 2


def read_card(word: str) -> Card | None:
    """The card that a person means by `10h`, `T♥`, `<TH>` or `10`; None if it is not one."""
    if word.startswith("<") and word.endswith(">"):
        word = word[1:-1]
    match = _SPELLING.fullmatch(word.translate(_SUIT_SYMBOLS).upper())
    return match and match[1].replace("10", "T") + match[2]
