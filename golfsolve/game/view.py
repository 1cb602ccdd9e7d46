"""What a player can see of a position. A *view* has `??` for each card that is hidden from them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from golfsolve.errors import InputError, notices_to
from golfsolve.game.cards import UNSEEN, Card
from golfsolve.game.position import Position, Source


def view_of(position: Position) -> Position:
    """Return a position as a player at the table sees it.

    A view with a `??` in its tableau already says what its player knows, and hides nothing more.
    """
    says_what_is_known = position.stock_hidden and UNSEEN in chain(*position.columns)
    if says_what_is_known or not position.variant.face_down:
        return hiding(position, ())
    exposed = dict(position.exposed())
    covered = (len(column) - (n + 1 in exposed) for n, column in enumerate(position.columns))
    return hiding(position, ((n, depth) for n, size in enumerate(covered) for depth in range(size)))


def hiding(position: Position, cards: Iterable[tuple[int, int]]) -> Position:
    """Return a view that hides the stock's order and these cards, given as (pile, depth) from 0."""
    columns, pool = [list(column) for column in position.columns], list(position.pool)
    for pile, depth in cards:
        if columns[pile][depth] != UNSEEN:
            pool.append(columns[pile][depth])
        columns[pile][depth] = UNSEEN
    view = replace(position, columns=tuple(map(tuple, columns)), stock_hidden=True)
    return view.with_candidates(pool)


def following(view: Position, source: Source, real: Position) -> Position:
    """Return a view after a move. The cards that turn up are read from `real`.

    `real` is the complete position after the same move.
    """
    view, tops = view.begin(source), dict(real.exposed())
    for where in view.needs:
        view = view.naming((real.waste or UNSEEN) if where == "stock" else tops[where])
    return view


def named_cards(position: Position) -> list[Card]:
    """Return the cards of the tableau, the waste and the stock that are not `??`."""
    cards = chain(*position.columns, [position.waste], position.stock)
    return [card for card in cards if card and card != UNSEEN]


def filled_with(position: Position, cards: Iterator[Card]) -> Position:
    """Return the position with each `??` replaced by the next of these cards."""

    def filled(pile: Iterable[Card]) -> tuple[Card, ...]:
        return tuple(next(cards) if card == UNSEEN else card for card in pile)

    columns, stock = tuple(map(filled, position.columns)), filled(position.stock)
    waste = next(cards) if position.waste == UNSEEN else position.waste
    return Position(position.variant, columns, waste, stock)


def lists_its_stock(read: Callable[[], Position]) -> bool:
    """Say whether a board, if it is not read as a view, gives an order that a view would ignore."""
    with suppress(InputError), notices_to(lambda message: None):
        return len(set(read().stock) - {UNSEEN}) > 1
    return False


def lacks_played_cards(position: Position) -> bool:
    """Say whether `unseen` must include cards already played, as in a game joined midway."""
    return len(position.unseen) > position.unknown_count + position.variant.out_of_play
