"""The games. Each is a row of data for the one search."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from golfsolve.cards import KING
from golfsolve.errors import InputError, quoted

Goal: TypeAlias = Literal["score", "win"]
GOALS: tuple[Goal, ...] = ("score", "win")

PEAK_ROWS = (3, 6, 9, 10)
# For each TriPeaks place, from 0, the first of the two neighbours that overlap it.
_FIRST_COVER = (3, 5, 7, 9, 10, 12, 13, 15, 16, *range(18, 27))

HOLES, PAR = 9, 5  # a round, and par for one hole
DEFAULT_BUDGET = 200_000_000


@dataclass(frozen=True, repr=False)
class Variant:
    """A game. TriPeaks is 28 columns of one card, some of which cover others."""

    name: str
    title: str
    rule: Literal["A", "B", "C"]
    decks: int
    columns: int
    height: int
    first_waste: Literal["dealt", "AS", "any"] = "dealt"
    peaks: bool = False
    aliases: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"

    @property
    def tableau_size(self) -> int:
        return self.columns * self.height

    @property
    def stock_size(self) -> int:
        return 52 * self.decks - self.tableau_size - (self.first_waste != "any")

    @property
    def is_classic(self) -> bool:
        """Seven-column Golf: A, B or C."""
        return (self.columns, self.height) == (7, 5)

    @property
    def default_goal(self) -> Goal:
        return "score" if self.is_classic or self.peaks else "win"

    @property
    def default_budget(self) -> int | None:
        return None if self.is_classic or self.peaks else DEFAULT_BUDGET

    @property
    def pile_word(self) -> str:
        """What players call the spot that a card is played from."""
        return "place" if self.peaks else "column"

    def accepts(self, waste: int, rank: int) -> bool:
        """Whether a card of `rank` may go on a waste card of rank `waste`."""
        if self.rule == "A" and waste == KING:
            return False
        gap = abs(waste - rank)
        return gap == 1 or (self.rule == "C" and gap == KING)

    def covered_by(self, column: int) -> tuple[int, ...]:
        """The columns that must be empty before this one is exposed, all counted from 0."""
        if self.peaks and column < len(_FIRST_COVER):
            return _FIRST_COVER[column], _FIRST_COVER[column] + 1
        return ()


VARIANTS = (
    Variant("A", "Golf-A", "A", 1, 7, 5, aliases=("golf-a", "dead-king")),
    Variant("B", "Golf-B", "B", 1, 7, 5, aliases=("golf-b",)),
    Variant("C", "Golf-C", "C", 1, 7, 5, aliases=("golf-c", "putt-putt", "around-the-corner")),
    Variant("double-golf", "Double Golf", "B", 2, 9, 7),
    Variant("double-putt", "Double Putt", "C", 2, 9, 7),
    Variant("panther-creek", "Panther Creek", "B", 4, 12, 12),
    Variant("lincoln-greens", "Lincoln Greens", "C", 4, 12, 12),
    Variant("black-hole", "Black Hole", "C", 1, 17, 3, first_waste="AS"),
    Variant("all-in-a-row", "All in a Row", "C", 1, 13, 4, first_waste="any"),
    Variant("tripeaks", "TriPeaks", "C", 1, 28, 1, peaks=True, aliases=("tri-peaks",)),
)

_BY_NAME = {
    name.lower(): variant for variant in VARIANTS for name in (variant.name, *variant.aliases)
}
_RULES = "A (nothing plays on a King), B (a Queen does) or C (Kings and Aces also meet)"
_AMBIGUOUS = {
    "golf": "A in the classic game and Aisleriot, but B in Politaire, PySolFC and KPat",
    "relaxed": "B in some rule books, but C in PySolFC",
}


def find_variant(name: str | Variant) -> Variant:
    """The variant with this name or alias, in any letter case."""
    if isinstance(name, Variant):
        return name
    key = re.sub(r"[\s_]+", "-", str(name).strip().lower())
    if key in _BY_NAME:
        return _BY_NAME[key]
    if meanings := _AMBIGUOUS.get(key.removesuffix("-golf")):
        raise InputError(f"variant {quoted(name)} is ambiguous: it is {meanings}. Choose {_RULES}")
    choices = ", ".join(variant.name for variant in VARIANTS)
    raise InputError(f"unknown variant {quoted(name)}: choose from {choices}")


def find_variants(lists: Iterable[str]) -> tuple[Variant, ...]:
    """The variants in some comma lists, each once, in the order of the table."""
    chosen = {find_variant(name) for names in lists for name in names.split(",")}
    return tuple(variant for variant in VARIANTS if variant in chosen)


def find_goal(name: str) -> Goal:
    for goal in GOALS:
        if goal == name:
            return goal
    raise InputError(f"unknown goal {quoted(name)}: choose score or win")
