"""A seed becomes a position. Every deal here is fixed for ever.

These are the plain shuffles, for one deal of any size with no Numba to load. Batches use their
compiled twins in `kernels.shuffle`, and the tests hold the two equal.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from golfsolve.cards import DECK, RANKS, Card
from golfsolve.errors import InputError, quoted, whole_number
from golfsolve.position import Position
from golfsolve.variants import Variant

T = TypeVar("T")

LAST_BATCH_SEED = 2**63 - 1
_RANK_BY_RANK = tuple(rank + suit for rank in RANKS for suit in "CDHS")
_SUIT_BY_SUIT = tuple(rank + suit for suit in "CSHD" for rank in RANKS)


@dataclass(frozen=True)
class Shuffle:
    """A program's way of numbering deals."""

    name: str
    first: int
    last: int
    twister_from: int = 0  # seeds below this use the linear congruential generator

    @property
    def last_in_batch(self) -> int:
        return min(self.last, LAST_BATCH_SEED)

    def check_variant(self, variant: Variant) -> None:
        if self.name == "kpat" and not variant.is_classic:
            raise InputError(f"the kpat shuffle deals only A, B and C, not {variant.name}")
        if self.name == "pysol" and variant.decks > 2:
            raise InputError(f"PySolFC has no four-deck Golf, so no numbers for {variant.name}")

    def check_seed(self, seed: Any, in_batch: bool = False) -> int:
        """The seed as a plain integer, if this shuffle has it."""
        number = whole_number(seed, "a seed")
        if not self.first <= number <= self.last:
            shown = f" {number}" if number.bit_length() < 128 else ""
            raise InputError(
                f"seed{shown} is out of range: {self.name} seeds run from {self.first} to "
                f"{self.last}"
            )
        if in_batch and number > LAST_BATCH_SEED:
            raise InputError(
                f"a batch stops at seed {LAST_BATCH_SEED} (2^63 - 1): solve {number} by itself"
            )
        return number

    def batch_seeds(self, start: int | None, count: int) -> range:
        first = self.check_seed(self.first if start is None else start, in_batch=True)
        last = self.last_in_batch
        if first + count - 1 > last:
            power = f"2^{last.bit_length()} - 1"
            raise InputError(
                f"the count is too large: a {self.name} batch stops at seed {last} ({power})"
            )
        return range(first, first + count)

    def fresh_deck(self, variant: Variant, twister: bool) -> list[Card]:
        """The cards before shuffling."""
        if self.name == "politaire":
            return [card for card in DECK * variant.decks if card != variant.first_waste]
        return list(
            _SUIT_BY_SUIT * variant.decks if twister or variant.decks > 1 else _RANK_BY_RANK
        )

    def sets_ace_aside(self, variant: Variant) -> bool:
        """Whether the Ace of Spades leaves the shuffled deck and comes last."""
        return self.name == "pysol" and variant.first_waste != "dealt"

    def lay_out(
        self, variant: Variant, cards: Sequence[T]
    ) -> tuple[list[Sequence[T]], Sequence[T], Sequence[T]]:
        """Cards in dealing order become columns, a waste of at most one card, and the stock."""
        size, dealt = variant.tableau_size, int(variant.first_waste == "dealt")
        if self.name == "politaire":
            tops = range(dealt, dealt + size, variant.height)
            columns = [cards[top : top + variant.height] for top in tops]
            waste = cards[:dealt]
        else:
            columns = [cards[left : size : variant.columns] for left in range(variant.columns)]
            waste = cards[size : size + dealt]
        return columns, waste, cards[size + dealt :][: variant.stock_size]


SHUFFLES = {
    shuffle.name: shuffle
    for shuffle in (
        Shuffle("politaire", 0, 2**63 - 1),
        Shuffle("pysol", 0, 10**20 - 1, twister_from=32000),
        Shuffle("kpat", 1, 2**31 - 1, twister_from=2**31),
    )
}


def find_shuffle(name: str) -> Shuffle:
    if shuffle := SHUFFLES.get(str(name).lower()):
        return shuffle
    raise InputError(f"unknown shuffle {quoted(name)}: choose from {', '.join(SHUFFLES)}")


def deal(seed: int, variant: Variant, shuffle_name: str) -> Position:
    shuffle = find_shuffle(shuffle_name)
    shuffle.check_variant(variant)
    seed = shuffle.check_seed(seed)
    twister = seed >= shuffle.twister_from
    deck = shuffle.fresh_deck(variant, twister)
    if shuffle.name == "politaire":
        swaps = _politaire_swaps(seed, len(deck))
    else:
        swaps = (_twister_swaps if twister else _congruential_swaps)(seed, len(deck))
    for i, j in swaps:
        deck[i], deck[j] = deck[j], deck[i]
    deck.reverse()
    if shuffle.sets_ace_aside(variant):
        deck.sort(key=lambda card: card == "AS")
    columns, waste, stock = shuffle.lay_out(variant, deck)
    first_waste = "AS" if variant.first_waste == "AS" else next(iter(waste), None)
    return Position(variant, tuple(map(tuple, columns)), first_waste, tuple(stock))


def _politaire_swaps(seed: int, size: int) -> Iterator[tuple[int, int]]:
    """Fractions as David Bau's seedrandom 2.0 makes them: 53 bits of RC4 output, unrounded."""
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
    for i in range(size - 1, 0, -1):
        seed = (214013 * seed + 2531011) % 2**31
        yield i, (seed >> 16) % (i + 1)


def _twister_swaps(seed: int, size: int) -> Iterator[tuple[int, int]]:
    twister = random.Random(seed)
    for i in range(size - 1, 0, -1):
        yield i, int(twister.random() * (i + 1))
