"""A position, and the plain rules that move from one to the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from golfsolve.errors import InputError, counted, quoted
from golfsolve.game.cards import (
    ALL_CARDS,
    KING,
    UNSEEN,
    Card,
    could_be,
    in_order,
    plural,
    rank_of,
    without,
)
from golfsolve.game.variants import Variant

Source: TypeAlias = int | Literal["stock"]


class IllegalMoveError(InputError):
    """A move that the rules forbid. The message says why."""


@dataclass(frozen=True, eq=False)
class Move:
    """A card drawn from the stock, or played from a column or a place, counted from 1.

    A subclass that adds a value to a move is still equal to the plain move.
    """

    source: Source
    card: Card | None  # None for a draw from a hidden stock
    # The face-down cards that it turns up, from left to right, if they are known.
    shows: tuple[Card, ...] = field(default=(), kw_only=True, repr=False)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Move):
            return NotImplemented
        return (self.source, self.card) == (other.source, other.card)

    def __hash__(self) -> int:
        return hash((self.source, self.card))


def cards_removed(moves: Iterable[Move]) -> int:
    """Count the moves that play a tableau card."""
    return sum(move.source != "stock" for move in moves)


@dataclass(frozen=True, eq=False)
class Position:
    """The cards on the table, and the moves that the rules allow.

    A card that is not known is `??`. Every other card lies where it is shown, unless the position
    has `stock_hidden`, which makes it a player's *view*. A view's stock is sorted, to hide its real
    order. If the player cannot tell which of the unseen cards are in the stock, it is all `??`.
    """

    variant: Variant
    columns: tuple[tuple[Card, ...], ...]  # exposed card last; a place is a column of one card
    waste: Card | None
    stock: tuple[Card, ...]  # next card first
    stock_hidden: bool = False
    # Cards whose location is not known: behind a `??`, out of play, or played earlier.
    unseen: tuple[Card, ...] = field(default=(), repr=False)

    def _identity(self) -> tuple[object, ...]:
        """Return what equality compares. `unseen` counts only in a view, whose odds it affects."""
        unseen = tuple(sorted(self.unseen)) if self.stock_hidden else None
        return self.variant, self.columns, self.waste, self.stock, unseen

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    @property
    def cards_left(self) -> int:
        return sum(map(len, self.columns))

    @property
    def score(self) -> int:
        """The score if play stopped here."""
        return self.cards_left or -len(self.stock)

    def cells(self) -> dict[int, Card]:
        """Return the tableau's cards by cell, as `Layout.chains` numbers them."""
        height, piles = self.variant.layout.height, enumerate(self.columns)
        return {n * height + depth: card for n, pile in piles for depth, card in enumerate(pile)}

    # Moves

    def accepts(self, card: Card) -> bool:
        """Say whether a card is sure to fit on the waste card."""
        if self.waste is None:
            return self.variant.first_waste == "any"
        if UNSEEN in (self.waste, card):
            return False
        return self.variant.accepts(rank_of(self.waste), rank_of(card))

    def exposed(self) -> Iterator[tuple[int, Card]]:
        """Yield each exposed card with its pile's number, whether or not the waste accepts it."""
        columns = self.columns
        for index, covers in enumerate(self.variant.layout.covered_by):
            if columns[index] and not (covers and any(columns[cover] for cover in covers)):
                yield index + 1, columns[index][-1]

    def legal_moves(self) -> list[Move]:
        """Return the legal plays from left to right, and then the draw if it is legal."""
        moves = [Move(pile, card) for pile, card in self.exposed() if self.accepts(card)]
        if self.stock and self.cards_left and not (moves and self.variant.must_play):
            moves.append(Move("stock", None if self.stock_hidden else self.stock[0]))
        return moves

    def after(self, move: Move | Source, *turned_up: Card) -> Position:
        """Return the position after a draw or a play, or raise an InputError if it is illegal.

        `turned_up` names the unseen cards that the move turns up, from left to right. A view
        requires them. In any other position they are optional, and stay `??` if they are not given.
        """
        position = self.begin(move)
        if isinstance(move, Move) and move.card and position.waste == UNSEEN != move.card:
            if turned_up and not could_be(checked_card(turned_up[0]), move.card):
                raise InputError(f"the move draws {move.card}, but it was told {turned_up[0]}")
            turned_up = turned_up or (move.card,)
        if (turned_up or self.stock_hidden) and len(turned_up) != (needed := len(position.needs)):
            told = f"and it was told {len(turned_up)}"
            raise InputError(f"this move turns up {counted(needed, 'unseen card')}, {told}")
        for card in turned_up:
            position = position.naming(card)
        return position

    def begin(self, move: Move | Source) -> Position:
        """Return the position after a move, leaving as `??` any unseen card that it turns up."""
        if not self.cards_left:
            raise IllegalMoveError("the game is already won")
        source = move.source if isinstance(move, Move) else move
        position = self._draw() if source == "stock" else self._play(source)
        if isinstance(move, Move) and move.card not in (None, UNSEEN):
            named, found = checked_card(move.card), position.waste or UNSEEN
            if found != UNSEEN and not could_be(named, found):
                word = self.variant.layout.pile_word
                pile = "the stock" if source == "stock" else f"{word} {source}"
                raise IllegalMoveError(f"{pile} has {found} on top, not {named}")
        return position

    def _draw(self) -> Position:
        if not self.stock:
            has_stock = self.variant.stock_size
            raise IllegalMoveError("the stock is empty" if has_stock else "there is no stock")
        if self.variant.must_play and (play := self.legal_moves()[0]).source != "stock":
            raise IllegalMoveError(f"{play.card} can be played, and this game says that you must")
        if self.stock_hidden:
            blanks = (UNSEEN,) * (len(self.stock) - 1)
            return replace(self, waste=UNSEEN, stock=blanks, unseen=self.pool)
        return replace(self, waste=self.stock[0], stock=self.stock[1:])

    def _play(self, source: int) -> Position:
        layout = self.variant.layout
        if isinstance(source, bool) or not hasattr(source, "__index__"):
            raise IllegalMoveError(f"a move is a {layout.pile_word}'s number or 'stock'")
        if not 1 <= source <= len(self.columns):
            raise IllegalMoveError(f"there is no {layout.pile_word} {source}")
        if not self.columns[source - 1]:
            raise IllegalMoveError(f"{layout.pile_word} {source} is empty")
        card = self.columns[source - 1][-1]
        if covers := [top for by in layout.covered_by[source - 1] for top in self.columns[by]]:
            if card == UNSEEN:
                raise IllegalMoveError(f"{layout.pile_word} {source} is still covered")
            raise IllegalMoveError(f"{card} is covered by {' and '.join(covers)}")
        if self.accepts(card):
            columns = list(self.columns)
            columns[source - 1] = columns[source - 1][:-1]
            return replace(self, columns=tuple(columns), waste=card)
        if self.waste is None:
            raise IllegalMoveError(f"there is no waste card for {card} yet: draw first")
        if UNSEEN in (card, self.waste):
            raise IllegalMoveError(f"{card} cannot go on {self.waste} until both cards are known")
        if self.variant.rule == "A" and rank_of(self.waste) == KING:
            raise IllegalMoveError(f"{card} cannot go on {self.waste}: nothing plays on a King")
        raise IllegalMoveError(f"{card} cannot go on {self.waste}: the ranks are not neighbours")

    # Cards that turn up

    @property
    def pool(self) -> tuple[Card, ...]:
        """The stock's cards and the unseen ones: in a view, all that a draw or a `??` might be."""
        return (*(card for card in self.stock if card != UNSEEN), *self.unseen)

    @property
    def candidates(self) -> tuple[Card, ...]:
        """The cards that a `??` might turn out to be."""
        return self.pool if self.stock_hidden else self.unseen

    @property
    def unknown_count(self) -> int:
        """How many cards are `??`."""
        piles = (*self.columns, self.stock, (self.waste,))
        return sum(pile.count(UNSEEN) for pile in piles)

    @property
    def needs(self) -> list[Source]:
        """Where a `??` is waiting to be named: "stock" if it is the waste, then exposed piles."""
        piles: list[Source] = [pile for pile, card in self.exposed() if card == UNSEEN]
        return ["stock", *piles] if self.waste == UNSEEN else piles

    def naming(self, card: Card) -> Position:
        """Return the position with `card` for the first `??` in `needs`. A rank alone will do."""
        checked_card(card)
        candidates, source = self.candidates, self.needs[0]
        matches = {each for each in candidates if could_be(card, each)}
        if not matches:
            any_left = any(rank_of(each) == rank_of(card) for each in candidates)
            cause = "it has been seen" if any_left else f"no {plural(rank_of(card))} are left"
            raise InputError(f"{card} cannot turn up: {cause}")
        if len(matches) == 1:
            card = max(card, *matches, key=len)
        if source == "stock":
            named = replace(self, waste=card)
        else:
            columns = list(self.columns)
            columns[source - 1] = (*columns[source - 1][:-1], card)
            named = replace(self, columns=tuple(columns))
        return named.with_candidates(without(candidates, [card]))

    def with_candidates(self, cards: Iterable[Card]) -> Position:
        """Return the position with these as the cards that a `??` might be.

        In a view they become the stock if there are just enough, since they must all be in it.
        """
        cards = in_order(cards)
        if not self.stock_hidden:
            return replace(self, unseen=cards)
        if len(cards) == len(self.stock):
            return replace(self, stock=cards, unseen=())
        return replace(self, stock=(UNSEEN,) * len(self.stock), unseen=cards)


def checked_card(card: object) -> Card:
    """Return the argument if it is a valid card, or else raise an InputError."""
    if not isinstance(card, str) or card not in ALL_CARDS:
        raise InputError(f"{quoted(card)} is not a card: write one like TC, 7 or JK")
    return card
