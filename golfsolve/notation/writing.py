"""Writes a position as board text or as JSON, both of which `notation.boards` reads back."""

from itertools import chain
from typing import Any

from golfsolve.game.cards import UNSEEN, Card, without
from golfsolve.game.position import Move, Position


def place_rows(position: Position) -> list[list[Card | None]]:
    """Return the rows of a layout of places, with None for each card that is gone."""
    return position.variant.layout.in_rows([pile[0] if pile else None for pile in position.columns])


def _stock(position: Position) -> tuple[Card, ...]:
    """Return the stock to write. A hidden one is all `??`, since its sorted order means nothing."""
    return (UNSEEN,) * len(position.stock) if position.stock_hidden else position.stock


def _unseen(position: Position) -> tuple[Card, ...]:
    """Return the cards to list as unseen, which are those that a `??` might be.

    Unless the stock is hidden, the list is empty when it would just be the rest of the deck.
    """
    if position.stock_hidden:
        return position.pool
    cards = [*chain(*position.columns), *position.stock, *filter(None, [position.waste])]
    is_implied = UNSEEN not in cards or position.unseen == without(position.variant.deck, cards)
    return () if is_implied else position.unseen


def stock_words(stock: tuple[Card, ...]) -> list[str]:
    """Spell the stock's cards. A lone `7` becomes `7?`, so that it is not read as a count."""
    return [f"{stock[0]}?"] if len(stock) == 1 and stock[0].isdigit() else list(stock)


def board_text(position: Position) -> str:
    """Write a position in the format of black-hole-solver and pysol-cards."""
    stock = " ".join(stock_words(_stock(position)))
    lines = [f"Talon: {stock or '-'}"] if position.variant.stock_size else []
    if unseen := _unseen(position):
        lines.append(f"Unseen: {' '.join(unseen)}")
    lines.append(f"Foundations: {position.waste or '-'}")
    if position.variant.layout.is_columns:
        lines += [" ".join(column) or "-" for column in position.columns]
    else:
        lines += [" ".join(card or "-" for card in row) for row in place_rows(position)]
    return "\n".join(lines) + "\n"


def board_json(position: Position) -> dict[str, Any]:
    """Return the `position` object of our JSON output."""
    fields: dict[str, Any] = {"columns": position.columns}
    if not position.variant.layout.is_columns:
        fields = {"rows": place_rows(position)}
    fields |= {"waste": position.waste, "stock": _stock(position)}
    unseen = _unseen(position)
    return fields | {"unseen": unseen} if unseen or position.stock_hidden else fields


def move_json(move: Move) -> dict[str, Any]:
    return {"from": move.source, "card": move.card}
