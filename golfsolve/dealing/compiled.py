"""The generators of `shuffles`, compiled. Each shuffles a row of `decks` for a seed."""

import numpy as np
from numpy.typing import NDArray

from golfsolve.jit import helper, kernel

WORKSPACE = 624 + 20  # the Mersenne Twister's state, or RC4's, and room for a key

_WORD = 0xFFFFFFFF
_TWISTER_WORDS = 624
_KEY = _TWISTER_WORDS


@helper
def _swap(row: NDArray[np.uint8], i: int, j: int) -> None:
    row[i], row[j] = row[j], row[i]


@kernel
def rc4(seeds: NDArray[np.int64], decks: NDArray[np.uint8], state: NDArray[np.int64]) -> None:
    for deal in range(len(seeds)):
        # Key RC4 with the seed's digits, which are stored here last first.
        rest, digits = seeds[deal], 0
        while rest or not digits:
            state[_KEY + digits] = 48 + rest % 10
            rest //= 10
            digits += 1
        for i in range(256):
            state[i] = i
        j = digit = 0
        for i in range(256):
            digit = (digit or digits) - 1
            j = (j + state[i] + state[_KEY + digit]) & 255
            state[i], state[j] = state[j], state[i]

        card, bytes_read, number, scale, j = 1, 0, 0, 1.0, 0
        while card < decks.shape[1]:
            bytes_read += 1
            i = bytes_read & 255
            j = (j + state[i]) & 255
            state[i], state[j] = state[j], state[i]
            if bytes_read <= 256:
                continue
            number = (number << 8) | state[(state[i] + state[j]) & 255]
            scale /= 256
            if number >= (1 << 52):
                while number >= (1 << 53):
                    number >>= 1
                    scale *= 2
                _swap(decks[deal], card, int(number * scale * (card + 1)))
                card, number, scale = card + 1, 0, 1.0


@kernel
def congruential(
    seeds: NDArray[np.int64], decks: NDArray[np.uint8], state: NDArray[np.int64]
) -> None:
    for deal in range(len(seeds)):
        x = seed = seeds[deal]
        for card in range(decks.shape[1] - 1, 0, -1):
            x = (214013 * x + 2531011) & _WORD
            output = (x >> 16) + 1 if seed > _WORD else ((x >> 16) & 0x7FFF) + (seed >> 31 << 15)
            _swap(decks[deal], card, output % (card + 1))


@helper
def _seed_twister(state: NDArray[np.int64], seed: int) -> None:
    """Seed MT19937 as Python's `random.Random(seed)` does, from one or two 32-bit words."""
    state[0] = 19650218
    for i in range(1, _TWISTER_WORDS):
        state[i] = (1812433253 * (state[i - 1] ^ (state[i - 1] >> 30)) + i) & _WORD
    i = 1
    for step in range(2 * _TWISTER_WORDS - 1):
        mixed = state[i - 1] ^ (state[i - 1] >> 30)
        if step < _TWISTER_WORDS:
            word = step & 1 if seed > _WORD else 0
            state[i] = ((state[i] ^ (mixed * 1664525)) + (seed >> (32 * word)) + word) & _WORD
        else:
            state[i] = ((state[i] ^ (mixed * 1566083941)) - i) & _WORD
        i += 1
        if i == _TWISTER_WORDS:
            state[0], i = state[i - 1], 1
    state[0] = 0x80000000


@helper
def _twister_output(state: NDArray[np.int64], i: int) -> int:
    """Output i of a fresh state. Below 227, enough for 114 cards, none depends on another."""
    joined = (state[i] & 0x80000000) | (state[i + 1] & 0x7FFFFFFF)
    word: int = state[i + 397] ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)


@kernel
def twister(seeds: NDArray[np.int64], decks: NDArray[np.uint8], state: NDArray[np.int64]) -> None:
    last = decks.shape[1] - 1
    for deal in range(len(seeds)):
        _seed_twister(state, seeds[deal])
        for step in range(last):
            high, low = _twister_output(state, 2 * step), _twister_output(state, 2 * step + 1)
            fraction = (((high >> 5) << 26) | (low >> 6)) / 2.0**53
            _swap(decks[deal], last - step, int(fraction * (last - step + 1)))
