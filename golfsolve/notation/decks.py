"""The order in which a deck with no labels lists its tableau, its waste card and its stock."""

import re
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from golfsolve.dealing.shuffles import cards_of
from golfsolve.errors import InputError, option, quoted
from golfsolve.game.layout import Layout
from golfsolve.game.position import Position
from golfsolve.game.variants import Variant

_TABLEAU_FORMS = ("rows", "rows-up", "columns", "columns-up")
# A spreadsheet may put the line in quotes, or split it into cells and pad it.
_ORDER_LINE = re.compile(r'[\s",;]*#\s*order\s*[:=](.*(?:rows|columns).*)', re.IGNORECASE)


class Order(NamedTuple):
    """The three parts of a deck as they come, each named with its direction."""

    first: str = "rows"
    second: str = "waste"
    third: str = "stock"

    def __str__(self) -> str:
        return ",".join(self)

    @property
    def tableau(self) -> str:
        return next(part for part in self if part in _TABLEAU_FORMS)


DEFAULT_ORDER = Order()  # the one that `deal` writes


class Arrangement(NamedTuple):
    """What the user has said about how a text lists its cards."""

    lines: str | None = None  # "rows" or "columns": what each line of a tableau is
    order: Order | None = None

    def __str__(self) -> str:
        return option("order", str(self.order)) if self.order else option(str(self.lines), True)

    @property
    def is_upward(self) -> bool:
        """Whether the tableau is listed from its exposed cards up."""
        return self.order is not None and self.order.tableau.endswith("-up")

    def require(self, part: str, evidence: str) -> None:
        """Refuse the option unless it agrees with a part, such as "rows", that the text shows."""
        if self.order:
            agrees = part in self.order
        else:
            agrees = self.lines is None or part.startswith((self.lines, "stock"))
        if not agrees:
            raise InputError(f"{self} contradicts {evidence}: leave the option out")


UNSTATED = Arrangement()


def stating(order: Order) -> Arrangement:
    """Return the arrangement that an order states."""
    return Arrangement(order.tableau.removesuffix("-up"), order)


def arrangement(rows: bool = False, columns: bool = False, order: str | None = None) -> Arrangement:
    """Combine the options that say how cards are listed, and refuse two that disagree."""
    if rows and columns:
        raise InputError(f"give {option('rows', True)} or {option('columns', True)}, not both")
    given = Arrangement("rows" if rows else "columns" if columns else None)
    return given if order is None else _with_order(given, read_order(order), "the order")


def _with_order(given: Arrangement, order: Order, source: str) -> Arrangement:
    given.require(order.tableau, f"{source} {order}")
    return stating(order)


def read_order(text: str) -> Order:
    """Parse an order such as `rows,waste,stock`. A part that is left out comes last."""
    parts = re.findall(r'[^\s",;]+', str(text).lower().replace("_", "-"))
    kinds = (_TABLEAU_FORMS, ("waste",), ("stock", "stock-reversed"))
    counts = [sum(part in kind for part in parts) for kind in kinds]
    if sum(counts) < len(parts) or max(counts) > 1 or not counts[0]:
        raise InputError(
            f"the order {quoted(text)} is not three parts, such as rows,waste,stock: one of "
            f"{', '.join(_TABLEAU_FORMS)}; waste; and stock or stock-reversed"
        )
    return Order(*parts, *(kind[0] for kind, n in zip(kinds, counts, strict=True) if not n))


def order_line(order: Order) -> str:
    """Return the line by which a file of decks states its order."""
    return f"# order: {order}"


def obeying(line: str, number: int, given: Arrangement, variant: Variant) -> Arrangement | None:
    """Return what an `# order:` line states, or None for any other line. `given` must agree."""
    if not (found := _ORDER_LINE.match(line)):
        return None
    try:
        order = read_order(found[1].strip())
        if not given.order:
            return _with_order(given, order, "the file's order")
        if written_order(variant, order) == written_order(variant, given.order):
            return given
        raise InputError(f"{given} contradicts the file's order {order}: leave the option out")
    except InputError as error:
        raise InputError(str(error), number) from None


def tableau_lines(layout: Layout, form: str) -> list[list[int]]:
    """Return the tableau's rows or columns in an order's `form`, as lists of indexes in a deck."""
    cells, step = list(range(layout.size)), -1 if form.endswith("-up") else 1
    if not form.startswith("rows"):
        if not layout.is_columns:
            raise InputError(f"this layout has no columns: give rows or rows-up, not {form}")
        return [column[::step] for column in layout.in_piles(cells)]
    if layout.is_columns:
        return [cells[depth :: layout.height] for depth in range(layout.height)][::step]
    return layout.in_rows(cells)[::step]


@lru_cache(maxsize=256)
def written_order(variant: Variant, order: Order) -> list[int]:
    """Return, for each card as it is written, its index in the deck of `shuffles.opening`."""
    stock = range(variant.cards_laid, variant.cards_dealt)
    parts = {
        order.tableau: [*chain(*tableau_lines(variant.layout, order.tableau))],
        "waste": [*range(variant.tableau_size, variant.cards_laid)],
        "stock": [*stock],
        "stock-reversed": [*stock[::-1]],
    }
    return [index for part in order for index in parts[part]]


def usual_orders(layout: Layout) -> list[Order]:
    """List every order that a refusal offers, those that programs use most first."""
    forms = ["rows", "columns", "rows-up"] if layout.is_columns else ["rows", "rows-up"]
    # A program that lists the stock from its end has usually turned the waste card from there.
    patterns = ["{},waste,stock", "{},stock-reversed,waste", "waste,stock,{}"]
    patterns += ["stock-reversed,waste,{}", "waste,{},stock", "{},stock,waste"]
    patterns += ["{},waste,stock-reversed", "stock,waste,{}", "waste,stock-reversed,{}"]
    patterns += ["waste,{},stock-reversed", "stock,{},waste", "stock-reversed,{},waste"]
    return [read_order(pattern.format(form)) for pattern in patterns for form in forms]


def deck_line(position: Position, order: Order) -> str:
    """Return an opening's cards as one line, in the given order."""
    cards = cards_of(position)
    return " ".join(cards[index] for index in written_order(position.variant, order))
