"""A deck with no labels, and the order in which its cards come."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from golfsolve.dealing.shuffles import cards_of
from golfsolve.errors import InputError, quoted
from golfsolve.game.layout import Layout
from golfsolve.game.position import Position
from golfsolve.game.variants import Variant

_TABLEAU_FORMS = ("rows", "rows-up", "columns", "columns-up")
_STOCK_FORMS = ("stock", "stock-reversed")


@dataclass(frozen=True)
class Order:
    parts: tuple[str, ...] = ("rows", "waste", "stock")

    def __str__(self) -> str:
        return ",".join(self.parts)

    @property
    def tableau(self) -> str:
        return next(part for part in self.parts if part in _TABLEAU_FORMS)

    @property
    def guess(self) -> str:
        """The notice for a deck that is read this way with no word from its owner."""
        return f"with no labels, the cards are read as {self} (see --order)"


def read_order(text: str | Order) -> Order:
    """A part that a game lacks may be left out: it then comes last."""
    if isinstance(text, Order):
        return text
    parts = str(text).lower().replace("_", "-").replace(",", " ").split()
    kinds = (_TABLEAU_FORMS, ("waste",), _STOCK_FORMS)
    counts = [sum(part in kind for part in parts) for kind in kinds]
    if sum(counts) < len(parts) or max(counts) > 1 or not counts[0]:
        raise InputError(
            f"the order {quoted(text)} is not three parts, such as rows,waste,stock: one of "
            f"{', '.join(_TABLEAU_FORMS)}; waste; and stock or stock-reversed"
        )
    return Order((*parts, *(kind[0] for kind, n in zip(kinds, counts, strict=True) if not n)))


def tableau_lines(layout: Layout, form: str) -> list[list[int]]:
    """The cells of each row or column, in the order that they come."""
    cells, step = list(range(layout.size)), -1 if form.endswith("-up") else 1
    if not form.startswith("rows"):
        if not layout.is_columns:
            raise InputError(
                f"this layout has no columns: its order is rows or rows-up, not {form}"
            )
        return [column[::step] for column in layout.in_piles(cells)]
    if layout.is_columns:
        return [cells[depth :: layout.height] for depth in range(layout.height)][::step]
    return layout.in_rows(cells)[::step]


@lru_cache(maxsize=64)
def written_order(variant: Variant, order: Order) -> list[int]:
    """For each card as it is written, its index in a deck as `shuffles.opening` takes it."""
    stock = range(variant.cards_laid, variant.cards_laid + variant.stock_size)
    parts = {
        order.tableau: [*chain(*tableau_lines(variant.layout, order.tableau))],
        "waste": [*range(variant.tableau_size, variant.cards_laid)],
        "stock": [*stock],
        "stock-reversed": [*stock[::-1]],
    }
    return [index for part in order.parts for index in parts[part]]


def order_shown_by(lengths: Sequence[int], variant: Variant) -> Order:
    """What the lengths of a deck's lines show of its order. The rest is the default."""
    layout = variant.layout
    for form in ("columns", "rows") if layout.is_columns else ("rows", "rows-up"):
        shape = [len(line) for line in tableau_lines(layout, form)]
        for start in range(len(lengths)):
            before, after = lengths[:start], lengths[start + len(shape) :]
            if list(lengths[start : start + len(shape)]) != shape:
                continue
            if before and after and 1 in (sum(before), sum(after)):
                parts = ("waste", form, "stock")
                return Order(parts if sum(before) == 1 else parts[::-1])
            if not (before and after):
                rest = before or after
                waste_is_last = rest and rest[0] > 1 == rest[-1]
                piles = ("stock", "waste") if waste_is_last else ("waste", "stock")
                return Order((*piles, form) if before else (form, *piles))
    return Order()


def deck_line(position: Position, order: Order) -> str:
    """An opening, on one line."""
    cards = cards_of(position)
    return " ".join(cards[index] for index in written_order(position.variant, order))
