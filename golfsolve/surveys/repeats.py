"""Finding the deals of a survey that repeat an earlier one.

Politaire keys its generator with the seed's digits, written over and over. So a seed that is a
shorter one repeated, such as 111 or 1212, gives the same deal as that *root*, 1 or 12. The other
shuffles have no such rule.
"""

import hashlib
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import DealSource
from golfsolve.game.variants import Variant
from golfsolve.jit.arrays import Integers

_ROOTS_BELOW = 10**9  # a seed has at most 19 digits, so a root has at most 9
_PAGE = 1 << 14  # seeds in each page of the bitmap
_FULL_PAGE = (1 << _PAGE) - 1


class RepeatedSeeds:
    """Remembers which of a shuffle's seeds have been seen, in at most one bit each."""

    def __init__(self, shuffle: str) -> None:
        self._can_repeat = SHUFFLES[shuffle].generator(1) == "rc4"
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


def repeat_finder(source: DealSource, variant: Variant) -> Callable[[Integers], NDArray[np.bool_]]:
    """Return a function like `RepeatedSeeds.find` for any source. A file's decks are compared."""
    if source.name in SHUFFLES:
        return RepeatedSeeds(source.name).find
    seen: set[bytes] = set()

    def find(seeds: Integers) -> NDArray[np.bool_]:
        repeats = np.zeros(len(seeds), bool)
        for index, deck in enumerate(source.lot(seeds).decks(variant)):
            digest = hashlib.sha256(deck.tobytes()).digest()[:16]
            repeats[index] = digest in seen
            seen.add(digest)
        return repeats

    return find
