"""Turning a seed into an opening position, as other programs do. A seed's deal must never change.

These shuffles are plain Python, and make one deal at a time. Batches use the same generators in
`compiled`, and the tests check that the two agree.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Literal, TypeAlias

from golfsolve.errors import InputError, whole_number
from golfsolve.game.cards import JOKER, RANKS, UNSEEN, Card, in_order, without
from golfsolve.game.layout import GOLF
from golfsolve.game.position import Position
from golfsolve.game.rules import one_of
from golfsolve.game.variants import Variant

Generator: TypeAlias = Literal["rc4", "congruential", "twister"]

LAST_BATCH_SEED = 2**63 - 1
_RANK_BY_RANK = tuple(rank + suit for rank in RANKS for suit in "CDHS")
_SUIT_BY_SUIT = tuple(rank + suit for suit in "CSHD" for rank in RANKS)


@dataclass(frozen=True)
class Shuffle:
    """A program's way of numbering deals."""

    name: str
    first: int  # the lowest seed
    last: int  # the highest seed
    generators: tuple[tuple[int, Generator], ...]  # each with the first seed that it shuffles
    by_rows: bool = True  # the tableau is dealt row by row; Politaire deals it pile by pile
    title: str = ""  # the name to show to a user

    @property
    def last_in_batch(self) -> int:
        return min(self.last, LAST_BATCH_SEED)

    def check_variant(self, variant: Variant) -> None:
        """Raise InputError if this shuffle cannot deal the game."""
        is_golf = (variant.layout, len(variant.deck), variant.first_waste) == (GOLF, 52, "dealt")
        if self.name == "kpat" and not is_golf:
            raise InputError(f"the kpat shuffle deals only A, B and C, not {variant.title}")
        if self.by_rows and variant.decks > 2:
            cause = "PySolFC has no three- or four-deck Golf"
            raise InputError(f"{cause}, so it cannot deal {variant.title}")

    def check_seed(self, seed: Any, in_batch: bool = False) -> int:
        """Return the seed as a plain integer, or raise InputError if it is not a valid one."""
        number = whole_number(seed, "a seed")
        if not self.first <= number <= self.last:
            shown = f" {number}" if number.bit_length() < 128 else ""
            limits = f"{self.name} seeds run from {self.first} to {self.last}"
            raise InputError(f"seed{shown} is out of range: {limits}")
        if in_batch and number > LAST_BATCH_SEED:
            raise InputError(f"a batch stops at seed 2^63 - 1: solve {number} by itself")
        return number

    def batch_seeds(self, start: int | None, count: int | None) -> range:
        """Return `count` seeds from `start`. The defaults cover every seed that a batch can use."""
        first = self.check_seed(self.first if start is None else start, in_batch=True)
        last = self.last_in_batch
        if count and first + count - 1 > last:
            limit = f"{last} (2^{last.bit_length()} - 1)"
            raise InputError(f"the count is too large: a {self.name} batch stops at seed {limit}")
        return range(first, first + count if count else last + 1)

    def generator(self, seed: int) -> Generator:
        return [generator for first, generator in self.generators if first <= seed][-1]

    def fresh_deck(self, variant: Variant, generator: Generator) -> list[Card]:
        """Return the cards in the order that they have before shuffling."""
        if not self.by_rows:
            deck = list(variant.deck)
            if variant.first_waste == "AS":
                deck.remove("AS")
            return deck
        if generator == "congruential" and len(variant.deck) == len(_RANK_BY_RANK):
            return list(_RANK_BY_RANK)
        return [*_SUIT_BY_SUIT * variant.decks, *[JOKER] * variant.jokers]

    def sets_ace_aside(self, variant: Variant) -> bool:
        """Return whether the first Ace of Spades is moved to the end of the shuffled deck."""
        return self.by_rows and variant.first_waste != "dealt"

    def dealing_order(self, variant: Variant) -> list[int]:
        """Return the indices that put the shuffled deck in the order that `opening` expects.

        An Ace of Spades that starts the waste is the deck's last card.
        """
        layout, dealt = variant.layout, int(variant.first_waste == "dealt")
        if self.by_rows:
            piles = range(layout.piles)
            tableau = [n for pile in piles for n in range(pile, layout.size, layout.piles)]
        else:
            tableau = list(range(dealt, dealt + layout.size))
        waste = {"dealt": [layout.size * self.by_rows], "AS": [len(variant.deck) - 1], "any": []}
        order = tableau + waste[variant.first_waste]
        return order + sorted(set(range(len(variant.deck))) - set(order))


SHUFFLES = {
    shuffle.name: shuffle
    for shuffle in (
        Shuffle("politaire", 0, 2**63 - 1, ((0, "rc4"),), by_rows=False, title="Politaire"),
        Shuffle("pysol", 0, 10**20 - 1, ((0, "congruential"), (32000, "twister")), title="PySolFC"),
        Shuffle("kpat", 1, 2**31 - 1, ((1, "congruential"),), title="KPatience"),
        Shuffle("pysol-ms", 1, 2**33 - 1, ((1, "congruential"),), title="PySolFC 'ms'"),
    )
}


def find_shuffle(name: str | None) -> Shuffle:
    """Return the shuffle with this name, or Politaire's for None."""
    return SHUFFLES[one_of(tuple(SHUFFLES), "politaire" if name is None else name, "shuffle")]


def opening(variant: Variant, cards: Sequence[Card]) -> Position:
    """Return the opening position that has these cards.

    `cards` has the tableau pile by pile, the waste card, the stock, and then any cards out of play.
    """
    columns = tuple(map(tuple, variant.layout.in_piles(cards)))
    waste = None if variant.first_waste == "any" else cards[variant.tableau_size]
    end = variant.cards_dealt
    stock = tuple(cards[variant.cards_laid : end])
    return Position(variant, columns, waste, stock, unseen=in_order(cards[end:]))


def cards_of(position: Position) -> list[Card]:
    """Return a position's cards in the order that `opening` takes, without any out of play."""
    return [*chain(*position.columns), *filter(None, [position.waste]), *position.stock]


def deck_of(position: Position) -> list[Card]:
    """Return the cards that `opening` makes this position from, and refuse any other position."""
    game = position.variant
    if position.waste is None and game.first_waste == "dealt" and position.stock:
        position = position.begin("stock")
    cards = cards_of(position)
    if UNSEEN in cards:
        raise InputError("this deal has unknown cards ('??'), and a survey needs them all")
    if (len(cards), position.cards_left) != (game.cards_dealt, game.tableau_size):
        raise InputError("this is a game in progress, and a survey takes only openings")
    return [*cards, *without(game.deck, cards)]


def deal(seed: int, variant: Variant, shuffle: Shuffle) -> Position:
    """Return the opening position of a numbered deal."""
    shuffle.check_variant(variant)
    seed = shuffle.check_seed(seed)
    generator = shuffle.generator(seed)
    deck = shuffle.fresh_deck(variant, generator)
    for i, j in _SWAPS[generator](seed, len(deck)):
        deck[i], deck[j] = deck[j], deck[i]
    deck.reverse()
    if shuffle.sets_ace_aside(variant):
        deck.remove("AS")
    if len(deck) < len(variant.deck):
        deck.append("AS")
    return opening(variant, [deck[index] for index in shuffle.dealing_order(variant)])


def _politaire_swaps(seed: int, size: int) -> Iterator[tuple[int, int]]:
    """Yield the pairs of cards that Politaire swaps.

    Its random fractions come from David Bau's seedrandom 2.0: 53 bits of RC4 output, rounded down.
    """
    stream = islice(_rc4(str(seed).encode()), 256, None)
    for i in range(1, size):
        number = bits = 0
        while number < 2**52:
            number, bits = (number << 8) | next(stream), bits + 8
        excess = number.bit_length() - 53
        yield i, int((number >> excess) / 2 ** (bits - excess) * (i + 1))


def _rc4(key: bytes) -> Iterator[int]:
    box, j = list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) % 256
        box[i], box[j] = box[j], box[i]
    i = j = 0
    while True:
        i = (i + 1) % 256
        j = (j + box[i]) % 256
        box[i], box[j] = box[j], box[i]
        yield box[(box[i] + box[j]) % 256]


def _congruential_swaps(seed: int, size: int) -> Iterator[tuple[int, int]]:
    """Yield the pairs of cards that Microsoft's linear congruential generator swaps.

    An output has 15 bits. Seeds from 2^31 add 2^15 to it, and seeds from 2^32 use 16 bits plus 1.
    """
    x = seed
    for i in range(size - 1, 0, -1):
        x = (214013 * x + 2531011) % 2**32
        output = (x >> 16) + 1 if seed >= 2**32 else (x >> 16) % 2**15 + (seed >> 31 << 15)
        yield i, output % (i + 1)


def _twister_swaps(seed: int, size: int) -> Iterator[tuple[int, int]]:
    twister = random.Random(seed)
    for i in range(size - 1, 0, -1):
        yield i, int(twister.random() * (i + 1))


_SWAPS = {"rc4": _politaire_swaps, "congruential": _congruential_swaps, "twister": _twister_swaps}
