"""A position, and the plain rules that move from one to the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from golfsolve.cards import KING, Card, rank_of
from golfsolve.errors import InputError
from golfsolve.variants import Variant, find_variant


class IllegalMoveError(InputError):
    """A move that the rules forbid. The message says why."""


@dataclass(frozen=True)
class Move:
    """A card turned from the stock, or played from a column (in TriPeaks, a place) from 1 on."""

    source: int | Literal["stock"]
    card: Card | None  # None for a draw from a hidden stock


def cards_removed(moves: Iterable[Move]) -> int:
    return sum(move.source != "stock" for move in moves)


@dataclass(frozen=True)
class Position:
    """The cards on the table. Make one with `from_seed` or `parse`."""

    variant: Variant
    columns: tuple[tuple[Card, ...], ...]  # exposed card last
    waste: Card | None
    stock: tuple[Card, ...]  # next card first
    stock_hidden: bool = False  # the stock's cards are known, but not their order

    @classmethod
    def from_seed(cls, seed: int, variant: str | Variant, shuffle: str = "politaire") -> Position:
        """The opening position of a numbered deal."""
        from golfsolve.shuffles import deal

        return deal(seed, find_variant(variant), shuffle)

    @classmethod
    def parse(
        cls,
        text: str | bytes,
        variant: str | Variant,
        hidden_stock: bool = False,
        *,
        rows: bool = False,
    ) -> Position:
        """Read board text or JSON. `rows` says that each line is a row, not a column."""
        from golfsolve.boards import read_board

        return read_board(text, find_variant(variant), hidden_stock=hidden_stock, rows=rows)[0]

    @property
    def cards_left(self) -> int:
        return sum(map(len, self.columns))

    @property
    def score(self) -> int:
        """The score if play stopped here."""
        return self.cards_left or -len(self.stock)

    def face_down(self) -> Position:
        """As a player at the table knows it. The stock is sorted, so its order cannot show."""
        stock = sorted(self.stock, key=lambda card: (rank_of(card), card))
        return replace(self, stock=tuple(stock), stock_hidden=True)

    def accepts(self, card: Card) -> bool:
        if self.waste is None:
            return self.variant.first_waste == "any"
        return self.variant.accepts(rank_of(self.waste), rank_of(card))

    def exposed(self) -> Iterator[Move]:
        """A move for each exposed card, whether or not the waste accepts it."""
        for index, column in enumerate(self.columns):
            if column and not self._covers(index):
                yield Move(index + 1, column[-1])

    def legal_moves(self) -> list[Move]:
        """The plays from left to right, then the draw."""
        moves = [move for move in self.exposed() if move.card and self.accepts(move.card)]
        if self.stock and self.cards_left:
            moves.append(Move("stock", None if self.stock_hidden else self.stock[0]))
        return moves

    def after(self, source: int | Literal["stock"]) -> Position:
        """The position after a draw or a play; IllegalMoveError if the rules forbid it."""
        if not self.cards_left:
            raise IllegalMoveError("the game is already won")
        if source == "stock":
            if not self.stock:
                has_stock = self.variant.stock_size
                raise IllegalMoveError("the stock is empty" if has_stock else "there is no stock")
            return replace(self, waste=self.stock[0], stock=self.stock[1:])
        card = self._playable_card(source)
        columns = list(self.columns)
        columns[source - 1] = columns[source - 1][:-1]
        return replace(self, columns=tuple(columns), waste=card)

    def _playable_card(self, source: int) -> Card:
        pile = f"{self.variant.pile_word} {source}"
        if not 1 <= source <= len(self.columns):
            raise IllegalMoveError(f"there is no {pile}")
        if not self.columns[source - 1]:
            raise IllegalMoveError(f"{pile} is empty")
        card = self.columns[source - 1][-1]
        if covers := self._covers(source - 1):
            raise IllegalMoveError(f"{card} is covered by {' and '.join(covers)}")
        if self.accepts(card):
            return card
        if self.waste is None:
            raise IllegalMoveError(f"there is no waste card for {card} yet: draw first")
        if self.variant.rule == "A" and rank_of(self.waste) == KING:
            raise IllegalMoveError(f"{card} cannot go on {self.waste}: nothing plays on a King")
        raise IllegalMoveError(f"{card} cannot go on {self.waste}: the ranks are not neighbours")

    def _covers(self, index: int) -> list[Card]:
        return [card for cover in self.variant.covered_by(index) for card in self.columns[cover]]


def require_position(position: object) -> None:
    """The kernels check no index, so a position made by hand must have its game's shape."""
    if not isinstance(position, Position) or not isinstance(position.variant, Variant):
        raise InputError("expected a Position: make one with Position.from_seed or Position.parse")
    variant, columns = position.variant, position.columns
    fits = len(columns) == variant.columns and max(map(len, columns)) <= variant.height
    if not fits or len(position.stock) > variant.stock_size + 1:
        raise InputError(f"this position does not have the shape of {variant.title}")
