"""A game so far: its moves, the position after each, and the cards that it has shown."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal, NamedTuple

from golfsolve.errors import InputError
from golfsolve.game.cards import UNSEEN, Card
from golfsolve.game.position import IllegalMoveError, Move, Position, Source
from golfsolve.game.view import filled_with


class Location(NamedTuple):
    """Where a card lay when the game started."""

    pile: Source | Literal["waste"]  # a column or a place counts from 1
    depth: int = 0  # how many cards lay under it in its column, or before it in the stock


def cards_by_location(start: Position) -> dict[Location, Card]:
    """Return a position's cards by their locations. A hidden stock is all `??`."""
    stock = (UNSEEN,) * len(start.stock) if start.stock_hidden else start.stock
    cards = {Location("stock", depth): card for depth, card in enumerate(stock)}
    for pile, column in enumerate(start.columns, 1):
        cards |= {Location(pile, depth): card for depth, card in enumerate(column)}
    return cards | ({Location("waste"): start.waste} if start.waste else {})


def with_cards(start: Position, changes: Mapping[Location, Card]) -> Position:
    """Return the position with these cards in their locations. Its `unseen` is not updated."""
    cards = {**cards_by_location(start), **changes}

    def pile(name: Source, size: int) -> tuple[Card, ...]:
        return tuple(cards[Location(name, depth)] for depth in range(size))

    columns = tuple(pile(number, len(column)) for number, column in enumerate(start.columns, 1))
    stock = pile("stock", len(start.stock))
    return replace(start, columns=columns, waste=cards.get(Location("waste")), stock=stock)


def newly_exposed(before: Position, after: Position) -> list[Card]:
    """Return the cards that a move has exposed, from left to right."""
    old = {(pile, len(before.columns[pile - 1])) for pile, _ in before.exposed()}
    return [top for pile, top in after.exposed() if (pile, len(after.columns[pile - 1])) not in old]


def _turned_up(before: Position, after: Position) -> tuple[Card, ...]:
    """Return the known cards that a move has exposed, if they lay face down."""
    new = newly_exposed(before, after) if before.variant.face_down else []
    return tuple(card for card in new if card != UNSEEN)


@dataclass(frozen=True)
class Step:
    """One move of a game."""

    move: Move
    position: Position  # after the move
    named: tuple[Card, ...] = ()  # the `??` of the tableau that it turned up, as they were named


@dataclass(frozen=True)
class History:
    """A starting position, and the legal moves that were made from it."""

    start: Position
    steps: tuple[Step, ...] = ()

    @classmethod
    def replayed(
        cls, start: Position, moves: Iterable[Move], cards: Mapping[Location, Card]
    ) -> History:
        """Replay the moves by their sources alone, and name from `cards` each `??` that turns up.

        Raise an IllegalMoveError that gives the move's number if the cards do not allow a move.
        """
        game = cls(start)
        for number, move in enumerate(moves, 1):
            try:
                if game.now.needs:
                    raise InputError("it follows a card that is not named")
                game = game.after(move.source)
                while (needs := game.now.needs) and cards[game.top_location(needs[0])] != UNSEEN:
                    game = game.naming(cards[game.top_location(needs[0])])
            except InputError as error:
                raise IllegalMoveError(f"move {number} would be illegal: {error}") from None
        return game

    @property
    def now(self) -> Position:
        return self.steps[-1].position if self.steps else self.start

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(step.move for step in self.steps)

    @property
    def positions(self) -> list[Position]:
        return [self.start, *(step.position for step in self.steps)]

    def after(self, move: Move | Source) -> History:
        """Return the game after a move. A `Move` must name the right card, if it names one."""
        position = self.now.begin(move)
        source, named = (move.source, move.card) if isinstance(move, Move) else (move, None)
        card = None if position.waste == UNSEEN else position.waste
        made = Move(source, card, shows=_turned_up(self.now, position))
        game = History(self.start, (*self.steps, Step(made, position)))
        return game.naming(named) if named and named != UNSEEN and not card else game

    def naming(self, card: Card) -> History:
        """Return the game with `card` in place of the first `??` that is waiting to be named."""
        position = self.now.naming(card)
        if not self.steps:
            return History(position)
        last = self.steps[-1]
        if (source := self.now.needs[0]) == "stock":
            last = Step(Move(source, position.waste), position, last.named)
        else:
            move = replace(last.move, shows=_turned_up(self.positions[-2], position))
            last = Step(move, position, (*last.named, position.columns[source - 1][-1]))
        return History(self.start, (*self.steps[:-1], last))

    def top_location(self, source: Source) -> Location:
        """Return the location of the card that is now on top of a pile, or that was drawn last."""
        if source == "stock":
            return Location(source, len(self.start.stock) - len(self.now.stock) - 1)
        return Location(source, len(self.now.columns[source - 1]) - 1)

    @property
    def move_locations(self) -> list[Location]:
        """The location of each move's card."""
        tops = [History(self.start, (step,)).top_location(step.move.source) for step in self.steps]
        # A play has just taken its card off the pile, so that card lay one above the top.
        return [top if top.pile == "stock" else Location(top.pile, top.depth + 1) for top in tops]

    def cards(self) -> dict[Location, Card]:
        """Return every location's card, as far as the start and the play have shown it."""
        left = cards_by_location(replace(self.now, waste=None, stock=()))
        moved = zip(self.move_locations, (move.card or UNSEEN for move in self.moves), strict=True)
        return cards_by_location(self.start) | left | dict(moved)

    def learned(self) -> Position:
        """Return the start as the player now knows it, with each card seen so far in its location.

        The result is not a view: its stock is in order, with `??` for each card still unknown.
        """
        start = with_cards(self.start, self.cards())
        unseen = self.now.candidates if start.unknown_count else ()
        return replace(start, stock_hidden=False).with_candidates(unseen)

    def known(self) -> History | None:
        """Return the same game from a start with no `??`, or None if any card is still in doubt."""
        if not (self.start.stock_hidden or self.start.unknown_count):
            return self
        if len(self.now.candidates) > 1 or self.now.needs:
            return None
        deal = filled_with(self.learned(), iter(self.now.candidates))
        return reduce(History.after, (move.source for move in self.moves), History(deal))
