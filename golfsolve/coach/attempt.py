"""One try at a deal, for a player who can restart it and who remembers the cards."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from golfsolve.errors import InputError
from golfsolve.game.cards import UNSEEN, Card, without
from golfsolve.game.history import History, Location, cards_by_location, with_cards
from golfsolve.game.position import Position
from golfsolve.game.validation import check_deck
from golfsolve.game.view import view_of


class Origin(NamedTuple):
    """The shuffle and the seed that dealt a game. Both are None for a typed board."""

    shuffle: str | None = None
    seed: int | None = None


class Round(NamedTuple):
    """A round of consecutive seeds, each of which is a *hole*."""

    holes: int
    earlier_scores: tuple[int, ...] = ()  # of the holes before the current one

    @property
    def hole(self) -> int:
        """The number of the current hole, from 1."""
        return len(self.earlier_scores) + 1


@dataclass(frozen=True)
class Attempt:
    """The moves of the current try, and what the player knew when it started.

    In a *dealt* game the program holds all the cards and turns them up. In any other game the
    history has only what the player has typed.
    """

    history: History
    dealt_view: Position | None = None  # in a dealt game: the start, as the player knows it
    number: int = 1

    @classmethod
    def dealt(cls, history: History) -> Attempt:
        """Return a first try at a complete deal, whose player sees only what the game shows."""
        return cls(history, view_of(history.start))

    @classmethod
    def coached(cls, history: History) -> Attempt:
        """Return a first try whose player names each card that turns up, even a level's."""
        return cls(History.replayed(view_of(history.start), history.moves, history.cards()))

    @cached_property
    def as_seen(self) -> History:
        """The game with only the cards that its player has seen."""
        if self.dealt_view is None:
            return self.history
        cards = cards_by_location(self.history.start)
        return History.replayed(self.dealt_view, self.history.moves, cards)

    def retried(self) -> Attempt:
        """Return the next try, which starts with every card that the player has seen."""
        if self.dealt_view is None:
            return Attempt(History(self.history.learned()), number=self.number + 1)
        return Attempt(History(self.history.start), self.as_seen.learned(), self.number + 1)

    def corrected(self, fixes: Mapping[Location, Card]) -> Attempt:
        """Return the try with other cards in these locations, and with the same moves.

        Raise an InputError if the deck cannot have those cards, or if a move would be illegal.
        """
        start, cards = self.history.start, {**self.history.cards(), **fixes}
        check_deck([card for card in cards.values() if card != UNSEEN], start.variant)
        before = cards_by_location(start)
        changes = {where: card for where, card in fixes.items() if before[where] != UNSEEN}
        changed, unseen = with_cards(start, changes), tuple[Card, ...]()
        if start.stock_hidden or start.unknown_count or changed.unknown_count:
            # The old cards become unseen, and the new ones must be among the unseen cards.
            pool = [*start.candidates, *(before[where] for where in changes)]
            taken = [card for card in changes.values() if card != UNSEEN]
            unseen = without(pool, taken)
            if len(unseen) != len(pool) - len(taken):
                raise InputError("every card of that rank is in play or in the waste pile")
        game = History.replayed(changed.with_candidates(unseen), self.history.moves, cards)
        return replace(self, history=game)
