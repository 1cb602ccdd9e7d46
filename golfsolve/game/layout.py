"""Where the tableau's cards lie, and which cover which.

A tableau is a list of *piles*, counted from 0. Columns are tall piles that cover no others. In any
other layout each *place* is a pile of one card, exposed once the piles that cover it are empty.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import TypeVar

from golfsolve.errors import InputError

T = TypeVar("T")

MOST_PILES = 64
MOST_CARDS = 216  # four decks and eight Jokers
WIDEST_PICTURE = 128
TABLEAU_BITS = 51  # with the waste and the draws, the search's state then fits 63 bits


@dataclass(frozen=True)
class Layout:
    """The shape of a tableau. Make one with `columns`, `pictured` or `graph`."""

    covered_by: tuple[tuple[int, ...], ...]  # by pile, the piles that cover it
    height: int = 1
    is_columns: bool = False
    picture: tuple[tuple[int, ...], ...] = ()  # by row of the picture, the x of each place

    def __post_init__(self) -> None:
        _check_size(self.piles, self.height)
        for pile, covers in enumerate(self.covered_by, 1):
            if stray := [cover + 1 for cover in covers if not 0 <= cover < self.piles]:
                raise InputError(f"place {pile} is covered by {stray[0]}, which is no place")
        if self.combinations >= 1 << TABLEAU_BITS:
            size = f"2^{math.log2(self.combinations):.1f}"
            raise InputError(
                f"the layout is too large: numbering its tableaus takes {size} numbers, and the "
                f"limit is below 2^{TABLEAU_BITS}"
            )

    @classmethod
    def columns(cls, count: int, height: int) -> Layout:
        """Return a layout of columns of one height."""
        _check_size(count, height)
        return cls(((),) * count, height, is_columns=True)

    @classmethod
    def pictured(cls, lines: Sequence[Sequence[int]]) -> Layout:
        """Return the layout of a picture, given the x of each place in each row, from the top.

        A place is covered by the places of the next row whose x differs from its own by at most 1.
        """
        _check_size(sum(map(len, lines)), 1)
        margin = min(x for line in lines for x in line)
        picture = tuple(tuple(x - margin for x in line) for line in lines)
        if max(len(picture), *(x + 1 for line in picture for x in line)) > WIDEST_PICTURE:
            raise InputError(f"a picture is at most {WIDEST_PICTURE} characters wide and tall")
        covers: list[tuple[int, ...]] = []
        for line, below in zip(picture, (*picture[1:], ()), strict=True):
            first = len(covers) + len(line)
            covers += [
                tuple(first + n for n, other in enumerate(below) if abs(other - x) <= 1)
                for x in line
            ]
        return cls(tuple(covers), picture=picture)

    @classmethod
    def graph(cls, covers: Sequence[Sequence[int]]) -> Layout:
        """Return a layout of places, given for each the places that cover it."""
        return cls(tuple(tuple(sorted(set(own))) for own in covers))

    @property
    def piles(self) -> int:
        return len(self.covered_by)

    @property
    def size(self) -> int:
        return self.piles * self.height

    @property
    def pile_word(self) -> str:
        """The word that players use for a pile of this layout."""
        return "column" if self.is_columns else "place"

    @property
    def row_widths(self) -> tuple[int, ...]:
        """How many places each row of a written board has."""
        return tuple(len(line) for line in self.picture if line) or (self.piles,)

    def in_rows(self, places: Sequence[T]) -> list[list[T]]:
        """Split a list that has one item for each place into the rows of a written board."""
        rest = iter(places)
        return [list(islice(rest, width)) for width in self.row_widths]

    def in_piles(self, cells: Sequence[T]) -> list[list[T]]:
        """Split a list indexed by cell into piles, bottom card first. Extra items are ignored."""
        return [list(cells[foot : foot + self.height]) for foot in range(0, self.size, self.height)]

    @cached_property
    def directly_beneath(self) -> tuple[tuple[int, ...], ...]:
        """By pile, the piles that it covers."""
        piles = range(self.piles)
        return tuple(tuple(p for p in piles if pile in self.covered_by[p]) for pile in piles)

    @cached_property
    def beneath(self) -> tuple[frozenset[int], ...]:
        """By pile, all the piles that it covers, directly or through others."""
        below: dict[int, frozenset[int]] = {}
        try:
            for pile in TopologicalSorter(dict(enumerate(self.directly_beneath))).static_order():
                own = self.directly_beneath[pile]
                below[pile] = frozenset(own).union(*(below[other] for other in own))
        except CycleError as error:
            cycle = " -> ".join(str(pile + 1) for pile in error.args[1])
            raise InputError(f"the places cover each other in a cycle: {cycle}") from None
        return tuple(below[pile] for pile in range(self.piles))

    @cached_property
    def cells_above(self) -> tuple[frozenset[int], ...]:
        """By cell, all the cells that must be empty before its card is exposed."""
        if self.is_columns:
            piles = self.in_piles(range(self.size))
            return tuple(frozenset(pile[n:]) for pile in piles for n in range(1, self.height + 1))
        places = range(self.piles)
        return tuple(frozenset(p for p in places if place in self.beneath[p]) for place in places)

    @cached_property
    def depths(self) -> tuple[int, ...]:
        """By pile, the length of the longest chain of piles beneath it."""
        depths = [0] * self.piles
        for pile in sorted(range(self.piles), key=lambda pile: len(self.beneath[pile])):
            depths[pile] = max([0, *(depths[other] + 1 for other in self.directly_beneath[pile])])
        return tuple(depths)

    @cached_property
    def chains(self) -> tuple[tuple[int, ...], ...]:
        """The cells, split into chains whose cards can only be removed from the end.

        The number of cards left in each chain then identifies a tableau. A card's *cell* is
        `pile * height` plus the number of cards under it in its pile. Taking the longest chain
        first keeps `combinations` low.
        """
        if self.is_columns:
            return tuple(map(tuple, self.in_piles(range(self.size))))
        left, chains = sorted(range(self.piles), key=lambda pile: len(self.beneath[pile])), []
        while left:
            ending_at: dict[int, tuple[int, ...]] = {}
            for pile in left:
                under = (chain for end, chain in ending_at.items() if end in self.beneath[pile])
                ending_at[pile] = (*max(under, key=len, default=()), pile)
            chains.append(max(ending_at.values(), key=len))
            left = [pile for pile in left if pile not in chains[-1]]
        return tuple(chains)

    @cached_property
    def combinations(self) -> int:
        """How many combinations of lengths the chains can have. With columns, each is a tableau."""
        return math.prod(len(chain) + 1 for chain in self.chains)


def _check_size(piles: int, height: int) -> None:
    if min(piles, height) < 1:
        raise InputError("a layout needs at least one card")
    if piles > MOST_PILES:
        raise InputError(f"a layout has at most {MOST_PILES} columns or places, not {piles:,}")
    if piles * height > MOST_CARDS:
        raise InputError(f"too few cards: no deck fills {piles} columns of {height:,}")


GOLF = Layout.columns(7, 5)
PEAKS = Layout.pictured([(3, 9, 15), (2, 4, 8, 10, 14, 16), range(1, 19, 2), range(0, 20, 2)])
PYRAMID = Layout.pictured([range(6 - row, 7 + row, 2) for row in range(7)])
