"""Cards are short strings: a rank and, where it is known, a suit (`TC`, `7`); or `JK`."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

Card: TypeAlias = str

RANKS = "A23456789TJQK"
SUITS = "SHCD"
ACE, KING, WILD = 0, 12, 13  # a Joker's rank is WILD
RANK_NAMES = (
    *("Ace", "Two", "Three", "Four", "Five", "Six", "Seven"),
    *("Eight", "Nine", "Ten", "Jack", "Queen", "King", "Joker"),
)
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
JOKER = "JK"
UNSEEN = "??"  # stands for a card that the player cannot see
ALL_CARDS = (*DECK, *RANKS, JOKER)

_RANK_OF = {card: WILD if card == JOKER else RANKS.index(card[0]) for card in ALL_CARDS}


def rank_of(card: Card) -> int:
    """Return 0 for an Ace, up to 12 for a King, and WILD for a Joker."""
    return _RANK_OF[card]


def has_suit(card: Card) -> bool:
    return len(card) == 2 and card[1] in SUITS


def plural(rank: int) -> str:
    """Name several cards of a rank: `Aces`, `Sixes`."""
    return RANK_NAMES[rank] + ("es" if RANK_NAMES[rank] == "Six" else "s")


def a_card(rank: int) -> str:
    """Name a rank with its article: `an Ace`, `a Two`."""
    return f"{'an' if RANK_NAMES[rank][0] in 'AE' else 'a'} {RANK_NAMES[rank]}"


def could_be(card: Card, other: Card) -> bool:
    """Say whether two names could mean one card, as `7` and `7H` do. `??` matches only itself."""
    if UNSEEN in (card, other):
        return card == other
    return card == other or (rank_of(card) == rank_of(other) and len(card) != len(other))


def in_order(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Sort cards by rank, and then by suit."""
    return tuple(sorted(cards, key=lambda card: (rank_of(card), card)))


def without(cards: Iterable[Card], gone: Iterable[Card]) -> tuple[Card, ...]:
    """Return the cards that are left when some are taken away, sorted by rank and suit.

    If a `7` with no suit is taken, nobody knows which Sevens are left, so they lose their suits.
    A `??` takes no card away.
    """
    have, taken = Counter(cards), Counter(gone)
    del taken[UNSEEN]
    left, unmatched = have - taken, Counter(map(rank_of, (taken - have).elements()))
    rest = [card for card in left.elements() if rank_of(card) not in unmatched]
    for rank, count in unmatched.items():
        rest += RANKS[rank : rank + 1] * (sum(rank_of(c) == rank for c in left.elements()) - count)
    return in_order(rest)
