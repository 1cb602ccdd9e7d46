"""Reads a board, the text or the JSON of one position, and never guesses where a card lies.

1. `lines` splits the text into lines and words.
2. The words go to piles: by their labels, with `tableau` for the lines that have none; or, if there
   are no labels, by the deck's order. If that leaves several arrangements open, the user chooses.
3. The piles become a position, which `game.validation` checks.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate, chain, groupby, takewhile
from typing import Any

from golfsolve.errors import (
    AmbiguousError,
    Choice,
    InputError,
    counted,
    listed,
    notice,
    notices_to,
    option,
)
from golfsolve.game.cards import UNSEEN, Card, has_suit, in_order, rank_of, without
from golfsolve.game.position import Position
from golfsolve.game.validation import ImpossibleError, check_piles
from golfsolve.game.variants import VARIANTS, Variant
from golfsolve.game.view import hiding
from golfsolve.notation import decks
from golfsolve.notation.decks import UNSTATED, Arrangement, Order, tableau_lines, written_order
from golfsolve.notation.games import VariantName, find_variant, named_variant
from golfsolve.notation.lines import Line, Page, numbered
from golfsolve.notation.tableau import (
    Piles,
    has_header,
    has_numbers,
    places_in,
    read_tableau,
    with_empty_columns,
    without_gaps,
)
from golfsolve.notation.text import decode, looks_like_json, read_json
from golfsolve.notation.words import GAP, SPELLING, Entry, not_a_card, read_cards

_ACCEPTED = (
    "a board is a Stock line, a Waste line and the tableau, as `golfsolve deal 1` prints them. "
    "One whole deck will also do, or the JSON of golfsolve or Solvitaire"
)


@dataclass
class _Written:
    """A board's piles as they were written. A pile is None if the text never mentions it."""

    columns: Piles
    waste: list[Entry] | None = None  # top card last
    stock: list[Entry] | None = None  # next card first
    unseen: list[Entry] | None = None  # what the cards written as ?? might be

    def piles(self) -> Piles:
        """Return every pile, in the order that `check_piles` takes."""
        return [*self.columns, self.waste or [], self.stock or [], self.unseen or []]

    def cards(self) -> tuple[tuple[Card, ...], ...]:
        return tuple(tuple(entry.card for entry in pile) for pile in self.piles())


def read_board(
    content: str | bytes | Mapping[str, Any],
    variant: VariantName,
    hidden_stock: bool = False,
    given: Arrangement = UNSTATED,
) -> Position:
    """Read a board. A mapping is read as its JSON would be.

    With `hidden_stock`, the stock's order and the cards written as `<4C>` are hidden. Any other
    card that the board names is kept, even one that the game deals face down.
    """
    game = find_variant(variant)
    text = decode(_as_json(content) if isinstance(content, Mapping) else content)
    try:
        return _read(text, game, hidden_stock, given)
    except AmbiguousError:
        raise
    except InputError as error:
        # A likely cause is the wrong game, so name those that the board would fit.
        fitting = []
        for other in VARIANTS:
            if (other.layout, other.deck) != (game.layout, game.deck):
                with suppress(InputError), notices_to(lambda message: None):
                    _read(text, other, hidden_stock, given)
                    fitting.append(option("variant", other.name))
        if fitting and not given.order:  # in a given order, a deck fits almost any game
            error.cause += f". It would fit {listed(fitting, 'or')}"
        raise


def _read(text: str, variant: Variant, hidden: bool, given: Arrangement) -> Position:
    if looks_like_json(text) and "{" in text:
        written = _from_json(read_json(text, variant.name), variant, given)
        return _position(written, variant, hidden)
    page = Page(text, variant)
    for number, line in enumerate(text.split("\n"), 1):
        given = decks.obeying(line, number, given, variant) or given
    if not any(line.words or line.count for line in page.lines):
        if not re.search(r"(?m)^[^#\n]*\w", text):
            raise InputError("there are no cards in it")
        raise InputError(f"found no board: {_ACCEPTED}. The {SPELLING}")
    written = _from_deck(page, given) if _is_a_deck(page) else _from_labels(page, hidden, given)
    return _position(written, variant, hidden)


def _settle(open_to: Mapping[Arrangement, _Written], variant: Variant, cause: str) -> _Written:
    """Return the piles that all these arrangements give, or else ask the user to choose one."""
    choices: dict[object, Choice] = {}  # the first arrangement for each outcome
    for arrangement, written in open_to.items():
        piles = zip(written.columns, variant.layout.covered_by, strict=True)
        tops = [pile[-1] for pile, by in piles if pile and not any(written.columns[n] for n in by)]
        shown = (written.waste or [])[-1:], (written.stock or [])[:1], tops[:13]
        waste, draw, exposed = (" ".join(entry.card for entry in each) or GAP for each in shown)
        choice = Choice(str(arrangement), arrangement, waste, draw, exposed)
        choices.setdefault(written.cards(), choice)
    if len(choices) > 1:
        raise AmbiguousError(cause, list(choices.values()))
    return next(iter(open_to.values()))


# A board with labels


def _from_labels(page: Page, hidden: bool, given: Arrangement) -> _Written:
    """Read the labelled piles, and then the remaining lines as the tableau."""
    piles, tableau = _lines_by_pile(page)
    written, stock = _Written([]), piles.get("stock")
    if stock:
        given.require("stock", "the board: a stock with a label lists its next card first")
        if stock[0].is_shuffled and not hidden:
            raise InputError("its stock is face down, so it cannot be solved: use odds for advice")
    number = _lone_number(stock)
    for pile, lines in piles.items():
        if not (pile == "stock" and number):
            setattr(written, pile, _read_pile(page, lines))
    if _is_one_list(page, tableau, given):
        dealt = _as_deck(page, tableau, set(range(page.variant.tableau_size)), given)
        tableaus = {each: deck.columns for each, deck in dealt.items()}
    else:
        tableaus = read_tableau(page, tableau, given)
    written.columns = next(iter(tableaus.values()))
    if stock and number and _is_a_count(page, number, stock[0], written, hidden):
        stock[0].count, stock[0].words = int(number), []
    if stock:
        written.stock = _read_pile(page, stock)
        if stock[0].count is None and not page.is_a_programs:
            _refuse_a_short_stock(page, written, stock)
    open_to = {each: replace(written, columns=columns) for each, columns in tableaus.items()}
    if any(each.order for each in open_to):
        return _settle(open_to, page.variant, "the tableau is one list, so its order is not known")
    return _settle(open_to, page.variant, "the tableau's lines could be its columns or its rows")


def _lines_by_pile(page: Page) -> tuple[dict[str, list[Line]], list[Line]]:
    """Return the lines of each labelled pile, and those of the tableau.

    The tableau's lines stand together. Any other line without a label continues the pile above it.
    """
    piles: dict[str, list[Line]] = {}
    below: dict[str | None, list[Line]] = {None: []}  # by label, the lines up to the next label
    pile = None
    for line in page.lines:
        if line.pile in piles:
            raise InputError(f"a second {line.pile} line: give one board a file", line.number)
        if line.pile and line.pile != "tableau":
            pile, piles[line.pile], below[line.pile] = line.pile, [line], []
        elif line.pile:
            pile = None
            below[pile] += [line] * bool(line.words)
        else:
            below[pile].append(line)

    layout = page.variant.layout
    usual = layout.piles if layout.is_columns else len(layout.row_widths)

    def likeness(pile: str | None) -> tuple[bool, ...]:
        count = sum(bool(line.words) for line in below[pile])
        return bool(count) and pile is None, count == usual, count >= min(usual, layout.height)

    home = max(reversed(below), key=lambda pile: (likeness(pile), page.size(*below[pile])))
    for pile, lines in piles.items():
        end = _end_of_pile(page, lines[0], below[pile]) if pile == home else len(below[pile])
        lines += [line for line in below[pile][:end] if line.words]
        below[pile] = below[pile][end:]
    return piles, below[home]


def _end_of_pile(page: Page, label: Line, lines: list[Line]) -> int:
    """Count the lines that continue a pile, when the tableau follows it with no label between."""
    layout = page.variant.layout
    paragraph = list(takewhile(lambda line: line.words, lines))
    filled, ends = [line for line in lines if line.words], range(len(paragraph) + 1)

    def is_a_tableau(end: int) -> bool:
        """Say whether the lines from `end` on are just one for each column or row of places."""
        if not layout.is_columns:
            return len(filled[end:]) == len(layout.row_widths)
        fit = all(page.size(line) <= layout.height for line in filled[end:])
        return fit and len(with_empty_columns(page, lines[end:])) == layout.piles

    # A pile's further lines may be indented as far as its first card, as we print them.
    indent = label.words[0].start if label.words else None
    if hanging := len(list(takewhile(lambda line: line.words[0].start == indent, paragraph))):
        return hanging if hanging < len(filled) else 0
    for end in ends:  # the tableau may start with a header or a numbered line
        first = numbered(filled[end]) if filled[end:] else None
        if has_header(page, filled[end:]) or (first and first.marks and first.number):
            return end
    if label.count in (None, page.size(label)) and is_a_tableau(0):
        return 0
    paragraphs = sum(is_filled for is_filled, _ in groupby(bool(line.words) for line in lines))
    if paragraphs == 2 and paragraph and page.size(label) != 1:  # a blank line ends the pile
        is_full = label.pile == "stock" and page.size(label) >= page.variant.stock_size
        return 0 if is_full else len(paragraph)
    for end in ends:  # with nothing between them, the sizes must leave no doubt
        is_full = page.size(label, *filled[:end]) == (label.count or page.variant.stock_size)
        is_whole = is_a_tableau(end) or page.size(*filled[end:]) == layout.size
        if is_whole and (not label.words or (is_full and label.pile == "stock")):
            return end
    return 0


def _is_one_list(page: Page, lines: Sequence[Line], given: Arrangement) -> bool:
    """Say whether a tableau is one list: of all its cards, or of those that start face up.

    A list may be wrapped over several lines only if its order is given.
    """
    layout, written = page.variant.layout, [line for line in lines if line.words]
    usual = (layout.piles, layout.height) if layout.is_columns else (len(layout.row_widths),)
    sizes = layout.size, len(page.variant.face_up - {layout.size})
    is_one_line = len(written) == 1 and page.size(*lines) in sizes
    is_wrapped = given.order is not None and page.size(*lines) == layout.size
    is_marked = has_header(page, written) or has_numbers(page, written)
    return (is_one_line or is_wrapped) and len(written) not in usual and not is_marked


def _read_pile(page: Page, lines: Sequence[Line]) -> list[Entry]:
    """Read a labelled pile. A stock that gives only its count is that many unknown cards."""
    entries, count = without_gaps(page.entries(*lines)), lines[0].count
    if count is None or count == len(entries):
        return entries
    if entries or lines[0].pile != "stock":
        found = f"the {lines[0].pile} lists {counted(len(entries), 'card')}"
        raise InputError(f"{found}, but says that it has {count}", lines[0].number)
    return [Entry(UNSEEN, lines[0].number)] * count


def _lone_number(stock: Sequence[Line] | None) -> str | None:
    """Return the number of a stock such as `Stock: 9`, or None for any other stock."""
    if not stock or len(stock) > 1 or stock[0].count is not None:
        return None
    text = " ".join(word.text for word in stock[0].words)
    return text if re.fullmatch("[0-9]{1,3}", text) else None


def _is_a_count(page: Page, number: str, label: Line, rest: _Written, hidden: bool) -> bool:
    """Say whether the 9 of `Stock: 9` counts cards, or is a Nine. Refuse it if it could be both."""
    variant, cards = page.variant, read_cards(number)
    others = " ".join(word.text for line in page.lines if line is not label for word in line.words)
    # 2 to 10 are always ranks. 0, and 1 with 11 to 13, are only where the board spells ranks so.
    digits, letters = ("(?<!1)0", "") if number == "0" else ("1(?!0)", "[AJQK]")
    is_a_rank = not re.search(digits, number) or re.search(digits, others)
    may_be_a_rank = is_a_rank or not re.search(letters, others, re.IGNORECASE)
    if page.has_suits or not cards or not may_be_a_rank or (cards[1:] and not page.joins_ranks):
        return True
    known = [entry.card for entry in chain(*rest.columns, rest.waste or [])]
    left, missing = without(variant.deck, known), variant.cards_dealt - len(known)
    if not {*map(rank_of, cards)} <= {*map(rank_of, left)} or int(number) == missing > len(cards):
        return True
    if int(number) > min(missing, variant.stock_size + 1) or missing == len(cards):
        return False
    if is_a_rank and (page.is_a_programs or not hidden):  # only advice can do with a count
        return False
    spelled = " ".join(f"{entry.card}?" for entry in page.entries(label))
    advice = f"write 'Stock: {number} cards' for the count, or 'Stock: {spelled}' for the card"
    raise InputError(f"the stock's {number} could be a count or a card: {advice}", label.number)


def _refuse_a_short_stock(page: Page, written: _Written, lines: Sequence[Line]) -> None:
    """Refuse a short stock beside a whole tableau, since it may list only the cards seen so far."""
    variant, stock = page.variant, page.entries(*lines)
    tableau = sum(map(len, written.columns))
    missing = variant.cards_dealt - tableau - len(written.waste or []) - len(stock)
    is_stated = written.unseen is not None or any(entry.card in (GAP, UNSEEN) for entry in stock)
    if tableau == variant.tableau_size and written.waste and missing > 0 and not is_stated:
        raise InputError(
            f"the stock lists {len(stock)} of its {variant.stock_size} cards, and no card has been "
            f"played. If you have not seen the other {missing}, write ?? for each. If they were "
            "drawn, list the whole waste pile, with its top card last",
            lines[0].number,
        )


# A deck with no labels


def _is_a_deck(page: Page) -> bool:
    """Say whether a page is just a list of cards. `Deck:` may be its title, or a stock's label."""
    lines, variant = [line for line in page.lines if line.words], page.variant
    labels = [line for line in page.lines if line.pile not in (None, "tableau")]
    is_first = all(labels[0].number <= line.number for line in lines) if labels else False
    is_titled = is_first and [(line.label, line.count) for line in labels] == [("deck", None)]
    if labels and not (is_titled and page.size(*labels) != variant.stock_size + 1):
        return False
    has_gaps = any(read_cards(word.text) == (GAP,) for line in lines for word in line.words)
    return not (has_gaps or has_header(page, lines) or has_numbers(page, lines))


def _from_deck(page: Page, given: Arrangement) -> _Written:
    """Read a whole opening, or only its cards that start face up."""
    variant, entries = page.variant, [*chain(*_groups(page, page.lines))]
    cells = set(range(variant.cards_dealt))
    if variant.first_waste == "AS" and len(entries) == len(cells) - 1:
        cells.remove(variant.tableau_size)
    elif len(entries) not in (len(cells), len(variant.deck), len(variant.face_up)):
        raise _wrong_count(entries, variant)
    cause = f"it has no labels, so the order of its cards in {variant.title} is not known"
    return _settle(_as_deck(page, page.lines, cells, given), variant, cause)


def _as_deck(
    page: Page, lines: Sequence[Line], cells: set[int], given: Arrangement
) -> dict[Arrangement, _Written]:
    """Deal a list of cards in each order that is open to it.

    `cells` are the cards' indexes in a deck. If there are fewer cards, they are those face up.
    """
    variant, groups = page.variant, _groups(page, lines)
    entries = [*chain(*groups)]
    if len(entries) < len(cells):
        cells, entries = cells & variant.face_up, without_gaps(entries)
    if len(entries) < len(cells):
        raise InputError("with cards gone, write a line for each row", groups[0][0].line)
    dealt = {}
    for order in _orders_open(variant, list(map(len, groups)), cells, given):
        indexes = [index for index in written_order(variant, order) if index in cells]
        found = dict(zip(indexes, entries, strict=False))
        deck = [found.get(index, Entry(UNSEEN, None)) for index in range(variant.cards_dealt)]
        columns = list(map(without_gaps, variant.layout.in_piles(deck)))
        waste = deck[variant.tableau_size : variant.cards_laid] * (variant.tableau_size in cells)
        stock, spare = deck[variant.cards_laid :], entries[len(cells) :]
        dealt[decks.stating(order)] = _Written(columns, waste, stock, spare or None)
    return dealt


def _groups(page: Page, lines: Sequence[Line]) -> Piles:
    """Return a deck's cards by line, or by word where cards are run together.

    A number that counts the cards of a part, such as 23 before the stock, is left out.
    """
    variant, groups = page.variant, []
    sizes = variant.stock_size, variant.stock_size + 1, variant.tableau_size, variant.cards_dealt
    counts = {str(size) for size in sizes if size > (9 if page.has_suits else 13)}  # no rank
    for line in lines:
        may_count = page.has_suits or len(line.words) == 1
        words = [page.read(word) for word in line.words if not (may_count and word.text in counts)]
        groups += words if any(word[1:] for word in words) else [[*chain(*words)]]
    return [group for group in groups if group]


def _orders_open(
    variant: Variant, sizes: list[int], cells: set[int], given: Arrangement
) -> list[Order]:
    """List the orders that a deck might be in, given the sizes of its lines."""
    breaks = [0, *accumulate(sizes)]

    def start(order: Order, part: range) -> int:
        """Return how many cards come before a part."""
        indexes = (index for index in written_order(variant, order) if index in cells)
        return next((n for n, index in enumerate(indexes) if index in part), -1)

    def shape(order: Order) -> list[int]:
        lines = tableau_lines(variant.layout, order.tableau)
        return [size for line in lines if (size := len(cells.intersection(line)))]

    def has_lines(order: Order, lines: list[int]) -> bool:
        """Say whether the tableau is written in lines of these sizes, and not just wrapped."""
        if (offset := start(order, range(variant.tableau_size))) not in breaks:
            return False
        first, end = breaks.index(offset), breaks.index(offset) + len(lines)
        beside = [*sizes[:first][-1:], *sizes[end:][:1]]
        return sizes[first:end] == lines and not (len({*lines}) == 1 and lines[0] in beside)

    def is_conventional(order: Order) -> bool:
        """Say whether the waste card has a line of its own with the stock after it, if any."""
        waste = start(order, range(variant.tableau_size, variant.cards_laid))
        is_alone = {waste, waste + 1} <= {*breaks} and waste + 2 not in breaks
        return max(cells) < variant.cards_laid or (is_alone and "waste,stock," in f"{order},")

    every = decks.usual_orders(variant.layout)
    shaped = [order for order in every if has_lines(order, shape(order))]
    if given.order:
        is_uneven = len({*shape(given.order)}) > 1  # no wrapping gives such lines by chance
        if shaped and is_uneven and not has_lines(given.order, shape(given.order)):
            raise InputError(f"{given} contradicts the lengths of the lines, as in {shaped[0]}")
        return [given.order]
    if given.lines:
        tableau_lines(variant.layout, given.lines)  # refuses columns in a layout that has none
        every = [order for order in every if order.tableau.startswith(given.lines)]
        shaped = [order for order in shaped if order in every]
    if shaped:
        forms = {order.tableau for order in shaped}
        forms -= {"rows-up"} if "rows" in forms else set()  # where both fit, rows go from the top
        plain = [order for order in shaped if order.tableau in forms and is_conventional(order)]
        # A line of the stock may be as long as one of the tableau, and so pass for it.
        starts = {start(order, range(variant.tableau_size)) for order in shaped}
        return plain if plain and len(forms) == len(starts) == 1 else shaped
    if variant.face_down and cells == variant.face_up:  # by convention, the waste card is last
        return [order for order in every if order[1:] == ("waste", "stock")]
    return [order for order in every if has_lines(order, [sum(shape(order))])] or every


def _wrong_count(entries: Sequence[Entry], variant: Variant) -> InputError:
    found, shown = f"found {counted(len(entries), 'card')}", len(variant.face_up)
    last = entries[-1].line if entries else None
    if variant.face_down and len(entries) < 2 * shown:
        cause = f"{found}, but {variant.title} starts with {shown} that show"
        return InputError(f"{cause}: give the tableau's from the left, then the waste card", last)
    advice = "label the Stock and the Waste, or give the whole deck"
    if len(entries) < variant.layout.piles:
        advice = _ACCEPTED
    elif not len(entries) % variant.cards_dealt:
        advice = "if these are several decks, put each on one line"
    cause = f"{found} and no labels, but {variant.title} deals {variant.cards_dealt}"
    return InputError(f"{cause}: {advice}", last)


# JSON


def _as_json(fields: Mapping[str, Any]) -> str:
    """Write a Python caller's mapping as JSON, so that it gets the same checks."""

    def plain(value: Any) -> Any:
        """Convert other mappings, and NumPy's arrays and numbers."""
        return dict(value) if isinstance(value, Mapping) else value.tolist()

    try:
        return json.dumps(fields, default=plain)
    except (AttributeError, TypeError, ValueError, RecursionError):
        raise InputError("a board's dict holds only cards and lists of cards") from None


def game_named(value: Any) -> Variant | None:
    """Return the game that a JSON value names, if it names one."""
    name = value.get("variant") if isinstance(value, dict) else None
    return named_variant(name) if isinstance(name, str) else None


def _from_json(value: Any, variant: Variant, given: Arrangement) -> _Written:
    """Read our `position` object, alone or in a result, or a deal of Solvitaire's."""
    outer = value if isinstance(value, dict) else {}
    inner = outer["position"] if isinstance(outer.get("position"), dict) else outer
    fields = {key.lower(): item for key, item in inner.items()}
    keys = ["columns", "tableau piles"] if variant.layout.is_columns else ["rows"]
    key = _only_key(fields, keys)
    if key is None or not isinstance(fields[key], list):
        wanted = " or ".join(f'"{name}"' for name in keys)
        needs = f"it needs a list of {wanted} ({_ACCEPTED})"
        raise InputError(f"its JSON is not a board of {variant.title}: {needs}")
    piles = [_entries(pile, key) for pile in fields[key]]
    written = _Written(places_in(piles, variant) if key == "rows" else [*map(without_gaps, piles)])
    evidence = "its JSON, which labels each part"
    given.require(keys[0], evidence)
    if waste_key := _only_key(fields, ["waste", "hole", "foundations", "foundation"]):
        written.waste = _pile(fields, waste_key)
    if fields.get("stock") is not None:
        is_reversed = key == "tableau piles"  # Solvitaire draws from the end
        given.require("stock-reversed" if is_reversed else "stock", evidence)
        written.stock = _pile(fields, "stock")[:: -1 if is_reversed else 1]
    if fields.get("unseen") is not None:
        written.unseen = _pile(fields, "unseen")
    with suppress(InputError):  # the name of an unknown game is just a remark
        if (named := game_named(outer)) and named != variant:
            notice(f"it names {named.title}, but is read as {variant.title}, the game asked for")
    if "saved_game" in outer and outer.get("moves"):
        notice("a saved game is read from its start")
    return written


def _only_key(fields: dict[str, Any], names: list[str]) -> str | None:
    """Return which of a pile's alternative `names` is used, and refuse two that both hold cards."""
    given = [name for name in names if name in fields]
    found = [name for name in given if fields[name] != []] or given
    if len(found) > 1:
        raise InputError(f'its JSON has both "{found[0]}" and "{found[1]}": keep one')
    return found[0] if found else None


def _pile(fields: dict[str, Any], key: str) -> list[Entry]:
    return without_gaps(_entries(fields[key], key))


def _entries(pile: Any, key: str) -> list[Entry]:
    """Read a list of cards, or one card. Null and the empty string are gaps."""
    entries = []
    for item in pile if isinstance(pile, list) else [pile]:
        if isinstance(item, bool) or not isinstance(item, str | int | None):
            raise InputError(f'its JSON has something other than cards in "{key}"')
        word = GAP if item in (None, "") else str(item).strip()
        if len(cards := read_cards(word)) != 1:
            raise not_a_card(word, None)
        entries.append(Entry(cards[0], None, word.startswith("<")))
    return entries


# From piles to a position


def _position(written: _Written, variant: Variant, hidden: bool) -> Position:
    """Check the piles, fill in what they imply, and return their position.

    Its `unseen` cards are all that a `??` might be. Played cards that the board leaves out are
    among them, so there may be more of them than there are `??`s.
    """
    tableau = [*chain(*written.columns)]
    _drop_filler_suit(written, variant)
    if not written.waste and variant.first_waste == "AS" and len(tableau) == variant.tableau_size:
        written.waste = [Entry("AS", None)]
    piles = written.cards()
    try:
        check_piles(variant, piles)
    except ImpossibleError as error:
        raise _with_lines(error, written.piles()) from None

    *columns, waste, stock, unseen = piles
    if written.unseen is None:
        unseen = without(variant.deck, chain(*piles))
    face_down = sum(entry.card == UNSEEN for entry in tableau)
    if written.stock is None:
        missing = len(unseen) - face_down - variant.out_of_play
        stock = (UNSEEN,) * _implied_stock_size(written, missing, variant, hidden)
    _check_waste(written, len(tableau), len(stock), variant)
    blanks = face_down + stock.count(UNSEEN)
    spare = len(unseen) - blanks - variant.out_of_play
    if spare and not blanks:
        unseen = ()  # with no `??` to fill, the unlisted cards are in the waste or out of play
    elif spare < 0:
        line = next(
            each.line for each in chain(tableau, written.stock or ()) if each.card == UNSEEN
        )
        found, left = f"it has '??' for {counted(blanks, 'card')}", max(blanks + spare, 0)
        raise InputError(f"{found}, but the rest of the deck has only {left} to fill them", line)
    elif spare and hidden:
        notice(
            "the cards that were played earlier are not known, so the advice is an estimate: "
            "if you can, list them all on the waste line, with the top card last"
        )
    top = waste[-1] if waste else None
    position = Position(variant, tuple(columns), top, stock, unseen=in_order(unseen))
    return _with_stock_hidden(position, written.columns) if hidden else position


def _with_lines(error: ImpossibleError, piles: Piles) -> InputError:
    """Return the error with the number of each line that may hold the mistake."""
    lines = {piles[pile][index].line for pile, index in error.culprits}
    *others, last = sorted(filter(None, lines)) or [0]
    also = f" (see also {'lines' if others[1:] else 'line'} {listed(others)})" if others else ""
    return InputError(f"{error}{also}", last or None)


def _drop_filler_suit(written: _Written, variant: Variant) -> None:
    """Keep only the ranks if all cards have one suit, and too many repeat for that to be a typo."""
    *columns, waste, stock, unseen = written.cards()
    # Where the waste starts from the Ace of Spades, that card's suit may be the real one.
    cards = chain(*columns, stock, unseen, () if variant.first_waste == "AS" else waste)
    suited = Counter(filter(has_suit, cards))
    repeats = sum(max(count - variant.decks, 0) for count in suited.values())
    if repeats > 1 and len({card[1] for card in suited}) == 1:
        for pile in written.piles():
            pile[:] = [e._replace(card=e.card[0]) if has_suit(e.card) else e for e in pile]
        notice("every card has the same suit, so only the ranks are read")


def _implied_stock_size(written: _Written, missing: int, variant: Variant, hidden: bool) -> int:
    """Count the stock of a board that has no stock line, and leaves `missing` cards for it."""
    if missing <= 0 or not variant.stock_size:
        return 0
    unaccounted = f"{counted(missing, 'card')} unaccounted for"
    if not hidden:
        raise InputError(
            f"no stock line, and {unaccounted}: add one, with ?? for each card that you have not "
            "seen, or 'Stock: -' if it is empty. For advice with the stock face down, use odds"
        )
    if missing > (most := variant.stock_size + (not written.waste)):
        advice = "say how many it has, as in 'Stock: 9 cards', or list the whole waste pile"
        raise InputError(f"{unaccounted}, but the stock holds at most {most}: {advice}")
    return missing


def _check_waste(written: _Written, in_tableau: int, in_stock: int, variant: Variant) -> None:
    """Refuse a waste that was left out, or that is the top cards of several foundations."""
    if written.waste:
        whole = variant.cards_laid - in_tableau
        if not variant.stock_size and 1 < len(written.waste) != whole:
            cause = f"the waste has {len(written.waste)} cards, but only one pile is supported"
            advice = f"give its top card, or all {whole} with the top card last"
            raise InputError(f"{cause}: {advice}", written.waste[-1].line)
        return
    # A stock worked out from the missing cards proves nothing: one of them may be the waste.
    is_implied = in_stock and written.stock is None and written.waste is None
    if in_tableau + in_stock == variant.cards_dealt and not is_implied:
        return
    if written.waste is None:
        raise InputError("no waste line: add one, such as 'Waste: 4C', or 'Waste: -' for none")
    if in_tableau == variant.tableau_size or variant.first_waste == "AS":
        raise InputError("the waste is empty, but cards are missing: name its top card")


def _with_stock_hidden(position: Position, columns: Piles) -> Position:
    """Hide the stock's order, and each covered card that was written in angle brackets."""
    exposed, word = dict(position.exposed()), position.variant.layout.pile_word
    for pile, card in exposed.items():
        if card == UNSEEN:
            cause = f"the exposed card of {word} {pile} is '??': name it"
            raise InputError(cause, columns[pile - 1][-1].line)
    covered = (column[: len(column) - (n + 1 in exposed)] for n, column in enumerate(columns))
    cards = ((n, depth, each) for n, pile in enumerate(covered) for depth, each in enumerate(pile))
    return hiding(position, ((n, depth) for n, depth, each in cards if each.face_down))
