"""The memo, or transposition table: a hash table of the states that have been searched.

The search only looks for a line that reaches its target. So a state needs no value beside it:
being in the memo means that no such line starts there.

A *bucket* is one cache line of eight states, which one vector operation compares at once. States
are stored in full, so two are never confused. A full bucket evicts one, which costs only time.

In most games *fewer draws dominate* (see `pruning`), so a state also stands for the same tableau
and waste with more cards drawn. Its bucket then depends on its tableau alone, and one look finds
every earlier visit to that tableau.
"""

from typing import NamedTuple

import numpy as np

from golfsolve.jit import Integers, aligned, helper, kernel
from golfsolve.jit.vectors import lanes_below, least_lane, load, lowest_bit, prefetch, store
from golfsolve.search.encoding import NEVER, TABLEAU_SHIFT, WASTE_BITS, pack, unpack

FIRST_SIZE = 1 << 10  # buckets
LARGEST_SIZE = 1 << 23  # 512 MB
SEARCHED = -1  # from `visit`

_SLOTS = 8
_EMPTY = (1 << 63) - 1  # an unused slot, which is greater than every state
_UNSIGNED = (1 << 63) - 1  # drops the sign bit, so that a negative number becomes a large one
_WASTE_FIELD = pack(0, (1 << WASTE_BITS) - 1, 0)


class Memo(NamedTuple):
    buckets: Integers  # by bucket and slot
    size: int  # how many buckets are in use, a power of two; the rest are room to grow
    evictions: Integers  # one number, which counts them since the memo last grew
    fewer_draws_dominate: bool


@helper
def hash_key(key: int) -> int:
    """Return 31 well-mixed bits of a key, by Fibonacci hashing."""
    return ((key * -0x61C8864680B583EB) >> 33) & 0x7FFFFFFF


@helper
def _bucket(memo: Memo, state: int) -> int:
    """Return the index of a state's bucket."""
    key = state >> TABLEAU_SHIFT if memo.fewer_draws_dominate else state
    return (hash_key(key) * memo.size) >> 31


@helper
def visit(memo: Memo, state: int, clock: int) -> int:
    """Return SEARCHED if the memo has this state or one that dominates it. Otherwise record it.

    For a new state, return the fewest draws of any earlier visit to its tableau, or NEVER, for the
    pruning rule "more draws". `clock` is any running count, and picks the slot to evict.

    A state is recorded when its search begins. Every play removes a card, so no line leads back to
    its tableau, and that search is over by the time that anything looks the state up.
    """
    tableau, waste, _ = unpack(state)
    bucket = _bucket(memo, state)
    entries = load(memo.buckets, bucket)

    # Subtracting leaves only the draws of an entry that is alike in all else. Any other entry
    # leaves more than NEVER. If draws do not dominate, only the same state counts as alike.
    alike = pack(tableau, waste, 0) if memo.fewer_draws_dominate else state
    their_draws = (entries - alike) & _UNSIGNED
    if lanes_below(their_draws, state - alike + 1):
        return SEARCHED

    # Replace an entry that this state dominates, or else take an empty slot, or else evict.
    dominated = lanes_below(their_draws, NEVER) if memo.fewer_draws_dominate else 0
    slots = dominated or ~lanes_below(entries, _EMPTY) & ((1 << _SLOTS) - 1)
    if not slots:
        slots = 1 << (clock & (_SLOTS - 1))
        memo.evictions[0] += 1
    memo.buckets[bucket, lowest_bit(slots)] = state

    draws_on_any_waste = ((entries & ~_WASTE_FIELD) - pack(tableau, 0, 0)) & _UNSIGNED
    return min(least_lane(draws_on_any_waste), NEVER) if memo.fewer_draws_dominate else NEVER


@helper
def expect(memo: Memo, state: int) -> None:
    """Start to fetch a state's bucket from memory, so that `visit` need not wait for it."""
    prefetch(memo.buckets, _bucket(memo, state))


def new_memo(fewer_draws_dominate: bool) -> Memo:
    """Return a memo that must be `emptied` before its first use."""
    buckets = aligned((FIRST_SIZE, _SLOTS), np.int64)
    return Memo(buckets, FIRST_SIZE, np.zeros(1, np.int64), fewer_draws_dominate)


def emptied(memo: Memo) -> Memo:
    """Return an empty memo of the first size, in this one's memory."""
    memo.buckets[:FIRST_SIZE], memo.evictions[0] = _EMPTY, 0
    return Memo(memo.buckets, FIRST_SIZE, memo.evictions, memo.fewer_draws_dominate)


def evictions_allowed(memo: Memo) -> int:
    """Return how many evictions a memo may make before it should be `doubled`."""
    return memo.size // 8 if memo.size < LARGEST_SIZE else _EMPTY


def doubled(memo: Memo) -> Memo:
    """Return a memo of twice the size with the same states, in this one's memory if it has room."""
    buckets = memo.buckets
    if len(buckets) == memo.size:
        buckets = aligned((2 * memo.size, _SLOTS), np.int64)
        buckets[: memo.size] = memo.buckets
    larger = memo._replace(buckets=buckets, size=2 * memo.size)
    _split_buckets(larger)
    larger.evictions[0] = 0
    return larger


@kernel
def _split_buckets(memo: Memo) -> None:
    """Spread the first half of the buckets over them all: bucket b splits into 2b and 2b + 1."""
    buckets = memo.buckets
    for old in range(memo.size // 2 - 1, -1, -1):
        store(buckets, 2 * old + 1, _EMPTY)
        store(buckets, 2 * old, load(buckets, old))
        for slot in range(_SLOTS):
            state = buckets[2 * old, slot]
            buckets[2 * old, slot] = _EMPTY
            buckets[2 * old + (_bucket(memo, state) & 1), slot] = state
