"""Sources of many deals: a shuffle's seeds, or the decks of a file.

A *deck* here is one deal's cards as indices into `ALL_CARDS`, a byte each, in the order that
`shuffles.opening` expects. A source hands its deals out in *lots*, one for each piece of work.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golfsolve.dealing.shuffles import Shuffle, opening
from golfsolve.game.cards import ALL_CARDS, Card
from golfsolve.game.position import Position
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, Integers

CARD_NUMBERS = {card: number for number, card in enumerate(ALL_CARDS)}


def as_deck(cards: Sequence[Card]) -> bytes:
    return bytes(map(CARD_NUMBERS.__getitem__, cards))


def position_of(deck: Bytes, variant: Variant) -> Position:
    """Return the opening position that a deck deals."""
    return opening(variant, [ALL_CARDS[number] for number in deck.tolist()])


def dealt_as(variant: Variant) -> tuple[object, ...]:
    """Return a key that two games share if a seed lays out the same cards in both.

    The stock's size is no part of it: a shorter stock has the first cards of a longer one.
    """
    return variant.layout, variant.decks, variant.jokers, variant.first_waste


@dataclass(frozen=True)
class Lot:
    """Some deals, in a form that is cheap to send to a worker: a shuffle's seeds, or decks."""

    seeds: Integers
    shuffle: Shuffle | None = None
    dealt: dict[object, Bytes] = field(default_factory=dict)  # by game, or else by `dealt_as`

    def decks(self, variant: Variant) -> Bytes:
        """Return a deck for each seed."""
        if not self.shuffle:
            return self.dealt[variant]
        if (key := dealt_as(variant)) not in self.dealt:
            self.dealt[key] = self._shuffled(self.shuffle, variant)
        return self.dealt[key]

    def _shuffled(self, shuffle: Shuffle, variant: Variant) -> Bytes:
        """Return the decks that `shuffles.deal` would deal, using the compiled generators."""
        from golfsolve.dealing import compiled

        ace = CARD_NUMBERS["AS"]
        decks = np.full((len(self.seeds), len(variant.deck)), ace, np.uint8)
        # PySolFC changes its generator at seed 32000, so a lot may need two of them.
        firsts = [first for first, _ in shuffle.generators]
        generator_indices = np.searchsorted(firsts, self.seeds, side="right") - 1
        for index in np.unique(generator_indices).tolist():
            chosen, (_, generator) = generator_indices == index, shuffle.generators[index]
            fresh = np.frombuffer(as_deck(shuffle.fresh_deck(variant, generator)), np.uint8)
            cards = np.tile(fresh, (int(chosen.sum()), 1))
            memory = np.empty(compiled.MEMORY_WORDS, np.int64)
            getattr(compiled, generator)(self.seeds[chosen], cards, memory)
            cards = cards[:, ::-1]
            if shuffle.sets_ace_aside(variant):
                kept = np.arange(len(fresh)) != (cards == ace).argmax(axis=1, keepdims=True)
                cards = cards[kept].reshape(len(cards), -1)
            decks[chosen, : cards.shape[1]] = cards
        return decks.take(shuffle.dealing_order(variant), axis=1)


@dataclass(frozen=True)
class Seeds:
    """The numbered deals of a shuffle."""

    shuffle: Shuffle

    @property
    def name(self) -> str:
        return self.shuffle.name

    def lot(self, seeds: Integers) -> Lot:
        return Lot(seeds, self.shuffle)


@dataclass
class StoredDecks:
    """Decks numbered from 1. They are stored end to end in one file per game, not in memory."""

    name: str  # what a CSV file gives as their shuffle
    count: int
    files: Mapping[Variant, IO[bytes]]
    names: IO[bytes] | None = None  # a line of JSON for each deck: its name in its file, or null
    _names_read: int = 0

    def lot(self, seeds: Integers) -> Lot:
        """Return the decks with these numbers, which must ascend and should be near each other."""
        lot, (first, last) = Lot(seeds), (seeds[[0, -1]].tolist() if len(seeds) else (1, 0))
        for variant, file in self.files.items():
            size = len(variant.deck)
            file.seek((first - 1) * size)
            cards = np.frombuffer(file.read((last + 1 - first) * size), np.uint8)
            lot.dealt[variant] = cards.reshape(-1, size)[seeds - first]
        return lot

    def name_of(self, seed: int) -> str | None:
        """Return a deck's name. It reads on from the last one, so ascending numbers are quick."""
        if not self.names:
            return None
        if not 0 < self._names_read < seed:
            self._names_read = self.names.seek(0)
        name: str | None = json.loads(next(islice(self.names, seed - 1 - self._names_read, None)))
        self._names_read = seed
        return name

    def close(self) -> None:
        for file in filter(None, [*self.files.values(), self.names]):
            file.close()


DealSource: TypeAlias = Seeds | StoredDecks  # a deal's number is called its seed in both


# Deals that repeat an earlier one

_COMPARED_AT_ONCE = 1 << 19  # decks
_ROOTS_BELOW = 10**9  # a seed has at most 19 digits, so a root has at most 9
_PAGE = 1 << 14  # seeds in each page of the bitmap
_FULL_PAGE = (1 << _PAGE) - 1


class RepeatedSeeds:
    """Remembers which of a shuffle's seeds have been seen, in at most one bit each.

    Politaire keys its generator with the seed's digits, written over and over. So a seed that is a
    shorter one repeated, such as 111 or 1212, gives the same deal as that *root*, 1 or 12. The
    other shuffles have no such rule.
    """

    def __init__(self, shuffle: Shuffle) -> None:
        self._can_repeat = shuffle.generator(1) == "rc4"
        self._pages: dict[int, int] = {}  # each is a set of bits, one for each seed of the page

    def find(self, seeds: Integers) -> NDArray[np.bool_]:
        """Return which seeds repeat an earlier deal. Seeds must ascend, also from call to call."""
        repeats = np.zeros(len(seeds), bool)
        if self._can_repeat and len(seeds):
            self._remember(seeds[seeds < _ROOTS_BELOW])
            roots = _roots(seeds)
            for index in np.flatnonzero(roots != seeds).tolist():
                page, bit = divmod(int(roots[index]), _PAGE)
                repeats[index] = self._pages.get(page, 0) >> bit & 1
                self._add(page, 1 << bit)  # 111 repeats 11, even if the survey lacks seed 1
        return repeats

    def _remember(self, seeds: Integers) -> None:
        for own in np.split(seeds, np.flatnonzero(np.diff(seeds // _PAGE)) + 1):
            if len(own):
                seen = np.zeros(_PAGE, bool)
                seen[own % _PAGE] = True
                bits = np.packbits(seen, bitorder="little").tobytes()
                self._add(int(own[0]) // _PAGE, int.from_bytes(bits, "little"))

    def _add(self, page: int, bits: int) -> None:
        bits |= self._pages.get(page, 0)
        # All full pages share one object, so consecutive seeds take next to no memory.
        self._pages[page] = _FULL_PAGE if bits == _FULL_PAGE else bits


def _roots(seeds: Integers) -> Integers:
    """Return the root of each of some ascending seeds. Most seeds are their own root."""
    roots = seeds.copy()
    for length in range(len(str(seeds[0])), len(str(seeds[-1])) + 1):
        start, stop = np.searchsorted(seeds, 10 ** (length - 1)), np.sum(seeds < 10**length)
        for root_length in range(length // 2, 0, -1):  # a shorter root overwrites a longer one
            if length % root_length == 0:
                multiplier = (10**length - 1) // (10**root_length - 1)  # 1212 is 12 times 101
                found = start + np.flatnonzero(seeds[start:stop] % multiplier == 0)
                roots[found] = seeds[found] // multiplier
    return roots


def count_repeats(shuffle: Shuffle, seeds: range) -> int:
    """Return how many of some consecutive seeds repeat the deal of an earlier one of them."""
    seen, starts = RepeatedSeeds(shuffle), range(seeds.start, seeds.stop, _PAGE)
    pages = (np.array(range(start, seeds.stop)[:_PAGE], np.int64) for start in starts)
    return sum(int(seen.find(page).sum()) for page in pages)


class RepeatedDecks:
    """Finds the decks of a file that deal the same cards as an earlier one."""

    def __init__(self, decks: StoredDecks, variant: Variant) -> None:
        self._decks, self._variant = decks, variant
        self._repeats: Integers | None = None

    def find(self, seeds: Integers) -> NDArray[np.bool_]:
        """Do as `RepeatedSeeds.find` does. Decks before the first one asked about are ignored."""
        if self._repeats is None:
            numbers = range(seeds[0], self._decks.count + 1)
            # A large file takes several passes, each for a share of the hashes, to save memory.
            passes = math.ceil(len(numbers) / _COMPARED_AT_ONCE)
            found = [self._one_pass(numbers, passes, each) for each in range(passes)]
            self._repeats = np.sort(np.concatenate(found))
        return self._repeats.searchsorted(seeds) < self._repeats.searchsorted(seeds, "right")

    def _one_pass(self, numbers: range, passes: int, remainder: int) -> Integers:
        """Return the repeats among the decks whose hash leaves this remainder."""
        hashes, seeds = [], []
        for start in numbers[::_PAGE]:
            page = np.arange(start, min(start + _PAGE, numbers.stop))
            own = deal_hashes(self._decks.lot(page), self._variant)
            chosen = own % passes == remainder
            hashes.append(own[chosen])
            seeds.append(page[chosen])
        _, firsts = np.unique(np.concatenate(hashes), return_index=True)
        return np.delete(np.concatenate(seeds), firsts)


def deal_hashes(lot: Lot, variant: Variant) -> Integers:
    """Return a 64-bit hash of each deal's cards, without those that are out of play."""
    weights = np.random.default_rng(0).integers(-(2**63), 2**63, variant.cards_dealt)
    return np.asarray(lot.decks(variant)[:, : variant.cards_dealt] @ weights)  # it wraps around
