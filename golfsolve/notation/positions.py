"""The functions behind `Position.from_seed`, `Position.parse` and `Position.text`.

The `game` package is a layer below `notation`, and imports only this module from it, lazily.
"""

from typing import Any

from golfsolve.game.position import Position
from golfsolve.notation.games import find_variant
from golfsolve.notation.seeds import numbered_deal
from golfsolve.notation.writing import board_text

__all__ = ["board_text", "find_variant", "numbered_deal", "read_board"]


def read_board(
    text: Any, variant: Any, hidden_stock: bool, rows: bool, columns: bool, order: str | None
) -> Position:
    """Call `boards.read_board`, importing it late so that dealing from a seed never loads it."""
    from golfsolve.notation import boards, decks

    return boards.read_board(text, variant, hidden_stock, decks.arrangement(rows, columns, order))
