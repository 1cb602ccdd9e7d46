"""A position, and the plain rules that move from one to the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from os import PathLike
from typing import Any, Literal, TypeAlias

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
VariantName: TypeAlias = str | PathLike[str] | Variant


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


def _notation() -> Any:
    """Return the module that reads and writes positions. It imports this one, so it loads late."""
    from golfsolve.notation import positions

    return positions


def _as_tuples(cards: Any) -> Any:
    """Turn lists into tuples, at any depth. Anything else is left for `require_position`."""
    return tuple(map(_as_tuples, cards)) if isinstance(cards, list | tuple) else cards


@dataclass(frozen=True, init=False, eq=False)
class Position:
    """The cards on the table. Make one with `from_seed` or `parse`, or from lists of cards.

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

    def __init__(
        self,
        variant: VariantName,
        columns: Sequence[Sequence[Card]],
        waste: Card | None,
        stock: Sequence[Card],
        stock_hidden: bool = False,
        unseen: Sequence[Card] = (),
    ) -> None:
        if not isinstance(variant, Variant):
            variant = _notation().find_variant(variant)
        # Every move makes a position, so columns that are tuples already are not copied.
        if not isinstance(columns, tuple) or list in map(type, columns):
            columns = _as_tuples(columns)
        vars(self).update(
            variant=variant,
            columns=columns,
            waste=waste,
            stock=tuple(stock) if isinstance(stock, list) else stock,
            stock_hidden=stock_hidden,
            unseen=tuple(unseen) if isinstance(unseen, list) else unseen,
        )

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

    @classmethod
    def from_seed(
        cls, seed: int | str, variant: VariantName, shuffle: str | None = None
    ) -> Position:
        """Return the opening position of a numbered deal. The default shuffle is Politaire's."""
        position: Position = _notation().numbered_deal(seed, variant, shuffle)
        return position

    @classmethod
    def parse(
        cls,
        text: str | bytes | Mapping[str, Any],
        variant: VariantName,
        hidden_stock: bool = False,
        *,
        rows: bool = False,
        columns: bool = False,
        order: str | None = None,
    ) -> Position:
        """Read a board from text, from JSON, or from a dict with the fields of that JSON.

        With `hidden_stock` it is read as a player's view. `rows` or `columns` says what each line
        of a tableau is. `order` names the parts of a deck with no labels: "rows,waste,stock".
        """
        position: Position = _notation().read_board(
            text, variant, hidden_stock, rows, columns, order
        )
        return position.view() if hidden_stock else position

    def text(self) -> str:
        """Return board text that `parse` reads back."""
        text: str = _notation().board_text(self)
        return text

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
        if not isinstance(move, Move):
            return self._take_from(move)
        position = self._take_from(move.source)
        if move.card not in (None, UNSEEN):
            named, found = checked_card(move.card), position.waste or UNSEEN
            if found != UNSEEN and not could_be(named, found):
                word = self.variant.layout.pile_word
                pile = "the stock" if move.source == "stock" else f"{word} {move.source}"
                raise IllegalMoveError(f"{pile} has {found} on top, not {named}")
        return position

    def _take_from(self, source: Source) -> Position:
        if not self.cards_left:
            raise IllegalMoveError("the game is already won")
        if source == "stock":
            self._check_draw()
            if self.stock_hidden:
                blanks = (UNSEEN,) * (len(self.stock) - 1)
                return replace(self, waste=UNSEEN, stock=blanks, unseen=self.pool)
            return replace(self, waste=self.stock[0], stock=self.stock[1:])
        card = self._playable_card(source)
        columns = list(self.columns)
        columns[source - 1] = columns[source - 1][:-1]
        return replace(self, columns=tuple(columns), waste=card)

    def _check_draw(self) -> None:
        if not self.stock:
            has_stock = self.variant.stock_size
            raise IllegalMoveError("the stock is empty" if has_stock else "there is no stock")
        if self.variant.must_play and (play := self.legal_moves()[0]).source != "stock":
            raise IllegalMoveError(f"{play.card} can be played, and this game says that you must")

    def _playable_card(self, source: int) -> Card:
        layout = self.variant.layout
        if isinstance(source, bool) or not hasattr(source, "__index__"):
            raise IllegalMoveError(f"a move is a {layout.pile_word}'s number or 'stock'")
        if not 1 <= source <= len(self.columns):
            raise IllegalMoveError(f"there is no {layout.pile_word} {source}")
        if not self.columns[source - 1]:
            raise IllegalMoveError(f"{layout.pile_word} {source} is empty")
        card = self.columns[source - 1][-1]
        if covers := [
            top for cover in layout.covered_by[source - 1] for top in self.columns[cover]
        ]:
            if card == UNSEEN:
                raise IllegalMoveError(f"{layout.pile_word} {source} is still covered")
            raise IllegalMoveError(f"{card} is covered by {' and '.join(covers)}")
        if self.accepts(card):
            return card
        if self.waste is None:
            raise IllegalMoveError(f"there is no waste card for {card} yet: draw first")
        if UNSEEN in (card, self.waste):
            raise IllegalMoveError(f"{card} cannot go on {self.waste} until both cards are known")
        if self.variant.rule == "A" and rank_of(self.waste) == KING:
            raise IllegalMoveError(f"{card} cannot go on {self.waste}: nothing plays on a King")
        raise IllegalMoveError(f"{card} cannot go on {self.waste}: the ranks are not neighbours")

    # What a player knows

    def view(self) -> Position:
        """Return the position as a player at the table sees it.

        A view with a `??` in its tableau already says what its player knows, and stays as it is.
        """
        if self.stock_hidden and any(UNSEEN in column for column in self.columns):
            return self._with_pool(self.pool)
        covered = []
        if self.variant.face_down:
            exposed = dict(self.exposed())
            sizes = ((n, len(column)) for n, column in enumerate(self.columns))
            covered = [
                (n, depth) for n, size in sizes for depth in range(size - (n + 1 in exposed))
            ]
        return self.hiding(covered)

    def hiding(self, cards: Iterable[tuple[int, int]]) -> Position:
        """Return a view that hides the stock and these cards, given as (pile, depth) from 0."""
        columns, pool = [list(column) for column in self.columns], list(self.pool)
        for pile, depth in cards:
            if columns[pile][depth] != UNSEEN:
                pool.append(columns[pile][depth])
            columns[pile][depth] = UNSEEN
        return replace(self, columns=tuple(map(tuple, columns)), stock_hidden=True)._with_pool(pool)

    @property
    def pool(self) -> tuple[Card, ...]:
        """The stock's cards and the unseen ones: in a view, all that a draw or a `??` might be."""
        return (*(card for card in self.stock if card != UNSEEN), *self.unseen)

    def _with_pool(self, pool: Iterable[Card]) -> Position:
        """Return the view with this pool: as its stock if the sizes match, or else as `unseen`."""
        cards = in_order(pool)
        if len(cards) == len(self.stock):
            return replace(self, stock=cards, unseen=())
        return replace(self, stock=(UNSEEN,) * len(self.stock), unseen=cards)

    @property
    def candidates(self) -> tuple[Card, ...]:
        """The cards that a `??` might turn out to be."""
        return self.pool if self.stock_hidden else self.unseen

    @property
    def named_cards(self) -> list[Card]:
        """The cards of the tableau, the waste and the stock that are not `??`."""
        cards = chain(*self.columns, [self.waste], self.stock)
        return [card for card in cards if card and card != UNSEEN]

    def filled_with(self, cards: Iterator[Card]) -> Position:
        """Return the position with each `??` replaced by the next of these cards."""

        def filled(pile: Iterable[Card]) -> tuple[Card, ...]:
            return tuple(next(cards) if card == UNSEEN else card for card in pile)

        columns, stock = tuple(map(filled, self.columns)), filled(self.stock)
        waste = next(cards) if self.waste == UNSEEN else self.waste
        return Position(self.variant, columns, waste, stock)

    @property
    def unknown_count(self) -> int:
        """How many cards are `??`."""
        piles = (*self.columns, self.stock, (self.waste,))
        return sum(pile.count(UNSEEN) for pile in piles)

    @property
    def lacks_played_cards(self) -> bool:
        """Whether `unseen` must include cards already played, as in a game joined midway."""
        return len(self.unseen) > self.unknown_count + self.variant.out_of_play

    @property
    def shows_face_down_cards(self) -> bool:
        """Whether the position names a covered card, though its game deals those face down."""
        named = sum(card != UNSEEN for column in self.columns for card in column)
        return self.variant.face_down and named > sum(card != UNSEEN for _, card in self.exposed())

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
        """Return the position with these as the cards that a `??` might be."""
        if self.stock_hidden:
            return self._with_pool(cards)
        return replace(self, unseen=in_order(cards))

    def following(self, source: Source, real: Position) -> Position:
        """Return this view after a move. The cards that turn up are read from `real`.

        `real` is the complete position after the same move.
        """
        view, tops = self.begin(source), dict(real.exposed())
        for where in view.needs:
            view = view.naming((real.waste or UNSEEN) if where == "stock" else tops[where])
        return view


def checked_card(card: object) -> Card:
    """Return the argument if it is a valid card, or else raise an InputError."""
    if not isinstance(card, str) or card not in ALL_CARDS:
        raise InputError(f"{quoted(card)} is not a card: write one like TC, 7 or JK")
    return card
