"""A variant, which is a rule, a deck, a layout and a stock; and the table of named variants."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from golfsolve.errors import InputError, counted
from golfsolve.game.cards import DECK, JOKER, KING, WILD, Card
from golfsolve.game.layout import GOLF, PEAKS, PYRAMID, Layout
from golfsolve.game.rules import RULES, Goal, Rule

MOST_DECKS, MOST_JOKERS = 4, 8
DEFAULT_BUDGET = 200_000_000
SMALL_LAYOUT = 1 << 21  # up to this `Layout.combinations`, the best score is quickly proven


@dataclass(frozen=True, repr=False)
class Variant:
    """The rules of one game, which are checked when it is made.

    `name` identifies the game in files and JSON, so two different games never have the same name.
    `title` is what people see.
    """

    name: str
    title: str = field(compare=False)
    rule: Rule
    layout: Layout = field(hash=False)
    decks: int = 1
    jokers: int = 0
    stock: int | None = None  # None for the rest of the deck
    must_play: bool = False  # whether a draw is illegal while a card can be played
    face_down: bool = False  # whether covered cards are hidden
    # The waste starts with a dealt card, with the Ace of Spades, or empty and accepting any card.
    first_waste: Literal["dealt", "AS", "any"] = "dealt"
    aliases: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise InputError("the rule must be A, B or C")
        if not 1 <= self.decks <= MOST_DECKS:
            raise InputError(f"a game has 1 to {MOST_DECKS} decks, not {self.decks}")
        if not 0 <= self.jokers <= MOST_JOKERS:
            raise InputError(f"a game has 0 to {MOST_JOKERS} Jokers, not {self.jokers}")
        if self.stock is not None and self.stock < 0:
            raise InputError(f"a stock cannot have {self.stock} cards")
        if (needed := self.cards_laid + (self.stock or 0)) > len(self.deck):
            found = f"it deals {counted(needed, 'card')} from a deck of {len(self.deck)}"
            raise InputError(f"too few cards: {found}")

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        return DECK * self.decks + (JOKER,) * self.jokers

    def copies(self, rank: int) -> int:
        """Return how many cards of a rank the deck has."""
        return self.jokers if rank == WILD else 4 * self.decks

    @cached_property
    def tableau_size(self) -> int:
        return self.layout.size

    @cached_property
    def cards_laid(self) -> int:
        """How many cards are dealt to the tableau and the waste."""
        return self.tableau_size + (self.first_waste != "any")

    @cached_property
    def stock_size(self) -> int:
        return len(self.deck) - self.cards_laid if self.stock is None else self.stock

    @cached_property
    def cards_dealt(self) -> int:
        """How many cards are dealt to the tableau, the waste and the stock."""
        return self.cards_laid + self.stock_size

    @cached_property
    def out_of_play(self) -> int:
        """How many cards are never dealt, so that nobody sees them."""
        return len(self.deck) - self.cards_dealt

    @cached_property
    def face_up(self) -> frozenset[int]:
        """The cells that a player sees at the start. The waste counts as cell `layout.size`."""
        layout, cards = self.layout, frozenset(range(self.cards_laid))
        tops = (cell for cell, above in enumerate(layout.cells_above) if not above)
        return cards & {*tops, layout.size} if self.face_down else cards

    @property
    def is_small(self) -> bool:
        """Whether the best score is quick to prove, so that the search needs no budget."""
        return self.layout.combinations <= SMALL_LAYOUT

    @property
    def default_goal(self) -> Goal:
        return "score" if self.is_small else "win"

    @property
    def default_budget(self) -> int | None:
        return None if self.is_small else DEFAULT_BUDGET

    def accepts(self, waste: int, rank: int) -> bool:
        """Say whether a card of `rank` may go on a waste card of rank `waste`."""
        if WILD in (waste, rank):
            return True
        if self.rule == "A" and waste == KING:
            return False
        gap = abs(waste - rank)
        return gap == 1 or (self.rule == "C" and gap == KING)

    # Facts that the engines and their pruning rules may rely on.

    @property
    def fewer_draws_dominate(self) -> bool:
        """Whether having drawn fewer cards is never worse, since the player can always draw."""
        return not self.must_play

    @property
    def ranks_form_a_circle(self) -> bool:
        """Whether each rank plays on its two neighbours, King and Ace included, and on no other."""
        return self.rule == "C" and not self.jokers

    @property
    def is_reversible(self) -> bool:
        """Whether a winning line is also legal backwards, on columns turned upside down."""
        return self.rule != "A" and self.layout.is_columns and not self.must_play


_GREENS = Layout.columns(12, 12)
VARIANTS = (
    Variant("A", "Golf-A", "A", GOLF, aliases=("golf-a", "dead-king", "dead-king-golf")),
    Variant("B", "Golf-B", "B", GOLF, aliases=("golf-b",)),
    Variant("C", "Golf-C", "C", GOLF, aliases=("golf-c", "putt-putt", "around-the-corner")),
    Variant("double-golf", "Double Golf", "B", Layout.columns(9, 7), decks=2),
    Variant("double-putt", "Double Putt", "C", Layout.columns(9, 7), decks=2),
    Variant("panther-creek", "Panther Creek", "B", _GREENS, decks=4),
    Variant("lincoln-greens", "Lincoln Greens", "C", _GREENS, decks=4),
    Variant("black-hole", "Black Hole", "C", Layout.columns(17, 3), stock=0, first_waste="AS"),
    Variant("all-in-a-row", "All in a Row", "C", Layout.columns(13, 4), stock=0, first_waste="any"),
    Variant(
        "tripeaks", "TriPeaks", "C", PEAKS, face_down=True, aliases=("tri-peaks", "three-peaks")
    ),
    Variant("thieves", "Thieves", "B", GOLF, jokers=2),
    Variant("escalator", "Escalator", "C", PYRAMID),
    Variant("elevator", "Elevator", "C", PYRAMID, face_down=True),
)
CLASSIC = VARIANTS[:3]


def table_order(variant: Variant) -> tuple[int, str]:
    """Return a sort key: `VARIANTS` in order, each followed by its modified forms, then others."""
    names, base = [each.name for each in VARIANTS], variant.name.partition("+")[0]
    return names.index(base) if base in names else len(names), variant.name
