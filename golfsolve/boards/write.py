"""A position as board text, and as JSON."""

from itertools import islice
from typing import Any

from golfsolve.cards import Card
from golfsolve.position import Move, Position
from golfsolve.variants import PEAK_ROWS


def peak_rows(position: Position) -> list[list[Card | None]]:
    places = (column[0] if column else None for column in position.columns)
    return [list(islice(places, width)) for width in PEAK_ROWS]


def board_text(position: Position) -> str:
    """The format of black-hole-solver and pysol-cards."""
    lines = [f"Talon: {' '.join(position.stock) or '-'}"] if position.variant.stock_size else []
    lines.append(f"Foundations: {position.waste or '-'}")
    if position.variant.peaks:
        lines += [" ".join(card or "-" for card in row) for row in peak_rows(position)]
    else:
        lines += [" ".join(column) or "-" for column in position.columns]
    return "\n".join(lines) + "\n"


def board_json(position: Position) -> dict[str, Any]:
    tableau: dict[str, Any] = (
        {"rows": peak_rows(position)} if position.variant.peaks else {"columns": position.columns}
    )
    return {**tableau, "waste": position.waste, "stock": position.stock}


def move_json(move: Move) -> dict[str, Any]:
    return {"from": move.source, "card": move.card}
