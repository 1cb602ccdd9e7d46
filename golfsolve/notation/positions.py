"""The public `Position`: the rules' own, with ways to make one from names, seeds and text."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from golfsolve.game import position as plain
from golfsolve.game.cards import Card
from golfsolve.game.view import view_of
from golfsolve.notation.boards import read_board
from golfsolve.notation.decks import arrangement
from golfsolve.notation.games import VariantName, find_variant
from golfsolve.notation.seeds import numbered_deal
from golfsolve.notation.writing import board_text


class Position(plain.Position):
    """The cards on the table. Make one with `from_seed` or `parse`, or from lists of cards."""

    def __init__(
        self,
        variant: VariantName,
        columns: Sequence[Sequence[Card]],
        waste: Card | None,
        stock: Sequence[Card],
        stock_hidden: bool = False,
        unseen: Sequence[Card] = (),
    ) -> None:
        game = find_variant(variant)
        super().__init__(
            game, _tuples(columns), waste, _tuples(stock), stock_hidden, _tuples(unseen)
        )

    @classmethod
    def from_seed(
        cls, seed: int | str, variant: VariantName, shuffle: str | None = None
    ) -> "Position":
        """Return the opening position of a numbered deal. The default shuffle is Politaire's."""
        return cls(**vars(numbered_deal(seed, variant, shuffle)))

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
    ) -> "Position":
        """Read a board from text, from JSON, or from a dict with the fields of that JSON.

        With `hidden_stock` it is read as a player's view. `rows` or `columns` says what each line
        of a tableau is. `order` names the parts of a deck with no labels: "rows,waste,stock".
        """
        position = read_board(text, variant, hidden_stock, arrangement(rows, columns, order))
        return cls(**vars(view_of(position) if hidden_stock else position))

    def text(self) -> str:
        """Return board text that `parse` reads back."""
        return board_text(self)

    if TYPE_CHECKING:  # a move keeps the position's class

        def after(self, move: plain.Move | plain.Source, *turned_up: Card) -> "Position": ...


def _tuples(cards: Any) -> Any:
    """Turn lists into tuples, at any depth. Anything else is left for `require_position`."""
    return tuple(map(_tuples, cards)) if isinstance(cards, list | tuple) else cards
