"""Reads the lines of a tableau as its columns or its rows.

Which they are is stated by a header, by labels on the lines or by an option. Failing those, it
follows from the lines' lengths. If those fit both, both are returned, for the user to choose.
"""

import math
from collections.abc import Callable, Sequence
from itertools import chain
from typing import TypeAlias

from golfsolve.errors import InputError, counted, option
from golfsolve.game.variants import Variant
from golfsolve.notation.decks import Arrangement
from golfsolve.notation.lines import Line, Page, Word, header_numbers, numbered
from golfsolve.notation.words import GAP, Entry, read_cards

Piles: TypeAlias = list[list[Entry]]


def read_tableau(page: Page, lines: list[Line], given: Arrangement) -> dict[Arrangement, Piles]:
    """Return the tableau's piles under each arrangement that the lines leave open."""
    layout, written = page.variant.layout, [line for line in lines if line.words]
    if has_header(page, written):
        given.require("rows", "the board, whose header shows rows")
        return {given: (_under_header if layout.is_columns else _as_drawn)(page, written)}
    if not layout.is_columns and given.lines == "columns":
        raise InputError(f"{given} cannot apply: {page.variant.title} has rows, and no columns")

    shown, is_numbered = None, has_numbers(page, written)
    if is_numbered:
        written, shown = _without_numbers(page, written)
        if shown and given.lines not in (None, shown):
            given.require(shown, f"the board, whose labels show {shown}")
    if not layout.is_columns:
        return {given: _as_places(page, written, given)}

    kind = shown or given.lines or ("rows" if _must_be_rows(page, written) else None)
    if kind == "rows":
        return {given: _as_rows(page, written[:: -1 if given.is_upward else 1], bool(given.lines))}
    columns = _as_columns(page, written if is_numbered else with_empty_columns(page, lines))
    if given.is_upward:
        return {given: [column[::-1] for column in columns]}
    sizes = list(map(len, columns))
    may_be_rows = sizes == sorted(sizes, reverse=True) and 0 < sizes[-1] <= sizes[0] <= layout.piles
    if kind or page.is_a_programs or layout.piles > layout.height or not may_be_rows:
        return {given: columns}
    turned = [[row[n] for row in columns if n < len(row)] for n in range(layout.piles)]
    return {Arrangement("columns"): columns, Arrangement("rows"): turned}


def without_gaps(entries: Sequence[Entry]) -> list[Entry]:
    """Return a pile's cards without its gaps (`-`), and refuse a gap that lies under a card."""
    cards = [entry for entry in entries if entry.card != GAP]
    for entry, card in zip(entries, cards, strict=False):
        if entry.card == GAP:
            raise InputError(f"{card.card} lies on a card that is gone ('-')", card.line)
    return cards


# Headers and labels


def has_header(page: Page, lines: Sequence[Line]) -> bool:
    """Say whether the piles' numbers stand above the cards, as in our own drawings."""
    every = [*range(1, page.variant.layout.piles + 1)]
    if page.variant.layout.is_columns:
        return bool(lines) and list(header_numbers(lines[0])) == every
    return len(lines) % 2 == 0 and sorted(chain(*map(header_numbers, lines[::2]))) == every


def _under_header(page: Page, lines: Sequence[Line]) -> Piles:
    """Read the rows under a header of column numbers."""
    heads, rows = list(header_numbers(lines[0]).values()), lines[1:]
    if all(len(row.words) == len(heads) for row in rows):
        return _turned(page, [page.entries(row) for row in rows])
    if heads[-1].cell:
        return _aligned(page, rows, lambda word: word.cell - heads[0].cell)

    def under(word: Word) -> int:
        near = [n for n, head in enumerate(heads) if abs(head.start - word.start) <= 1]
        return min(near, key=lambda n: abs(heads[n].start - word.start), default=-1)

    return _aligned(page, rows, under)


def _as_drawn(page: Page, lines: Sequence[Line]) -> Piles:
    """Read our drawing of places: each card lies in the place whose number is above it."""
    places: dict[int, Entry] = {}
    for above, line in zip(lines[::2], lines[1::2], strict=True):
        numbers, entries = header_numbers(above), page.entries(line)
        if len(numbers) != len(entries):
            found = f"{counted(len(entries), 'card')} under {len(numbers)} numbers"
            raise InputError(f"there are {found}", line.number)
        places.update(zip(numbers, entries, strict=True))
    return [without_gaps([places[number]]) for number in sorted(places)]


def has_numbers(page: Page, lines: Sequence[Line]) -> bool:
    """Say whether the lines have labels such as `3:`, or start with 1, 2, 3 and so on."""
    labels = [label for label in map(numbered, lines) if label]
    counts_up = [label.number for label in labels] == [*range(1, len(lines) + 1)]
    cannot_be_ranks = page.has_suits or len(lines) > 3
    return any(label.marks for label in labels) or (bool(lines) and counts_up and cannot_be_ranks)


def _without_numbers(page: Page, lines: Sequence[Line]) -> tuple[list[Line], str | None]:
    """Return the lines without their labels, in order, and what the labels show them to be."""
    labels = list(map(numbered, lines))
    found = [label for label in labels if label]
    if all(label.number is None for label in found if label.marks) and any(e.marks for e in found):
        pairs = zip(lines, labels, strict=True)
        bare = [label.rest if label and label.marks else line for line, label in pairs]
        return bare, "columns" if page.variant.layout.is_columns else None
    for line, label in zip(lines, labels, strict=True):
        if not label or label.number is None:
            cause = "this line has no label such as 'Row 2:', but others do: label all or none"
            raise InputError(cause, line.number)
    found.sort(key=lambda label: label.number or 0)
    for expected, (number, _, line) in enumerate(found, min(found[0].number or 0, 1)):
        if number != expected:
            cause = f"this line is numbered {number}, where {expected} should come next"
            raise InputError(f"{cause}: write '{expected}: -' if that is empty", line.number)
    rest, marks = [label.rest for label in found], "".join(label.marks for label in found)
    if "row" in marks or not page.variant.layout.is_columns:
        return rest, "rows"
    # A spreadsheet numbers its rows whatever they hold, so bare numbers show nothing.
    is_a_column = any(map(str.isalpha, marks)) or len(rest) == page.variant.layout.piles
    return rest, "columns" if marks and is_a_column else None


# Columns


def with_empty_columns(page: Page, lines: Sequence[Line]) -> list[Line]:
    """Return the lines that have words, with any blank lines that stand for empty columns.

    They do if there is just one for each column that is missing. They must lie between columns,
    except in black-hole-solver's format.
    """
    filled = [n for n, line in enumerate(lines) if line.words]
    between = lines[filled[0] : filled[-1] + 1] if filled else []
    for each in between, lines if page.is_a_programs else []:
        if len(each) == page.variant.layout.piles:
            return list(each)
    return [lines[n] for n in filled]


def _as_columns(page: Page, lines: Sequence[Line]) -> Piles:
    columns, wanted = [page.entries(line) for line in lines], page.variant.layout.piles
    if len(columns) != wanted:
        cause = f"found {counted(len(lines), 'column')}, but {page.variant.title} has {wanted}"
        if len(lines) > wanted:
            raise InputError(cause, lines[wanted].number)
        advice = f"write '-' for an empty column, or use {option('rows', True)} if they are rows"
        raise InputError(f"{cause}: {advice}", lines[-1].number if lines else None)
    return list(map(without_gaps, columns))


# Rows of a layout of columns


def _must_be_rows(page: Page, lines: Sequence[Line]) -> bool:
    """Say whether the lines are shaped as rows, and cannot be columns.

    Empty cells at a line's end prove nothing, since a spreadsheet pads every line to the longest.
    """
    layout = page.variant.layout
    if len(lines) > layout.height:
        return False
    too_long = len(lines) > layout.piles or any(page.size(each) > layout.height for each in lines)
    if _has_holes(page, lines) or (too_long and _grid(page, lines, least_gap=2)):
        return True
    gaps = [[entry.card == GAP for entry in row] for row in _rows(page, lines)]
    return any(len(row) == layout.piles and (too_long or row != sorted(row)) for row in gaps)


def _as_rows(page: Page, lines: Sequence[Line], is_stated: bool) -> Piles:
    """Read each line as a row, from the top. In a short row, spaces must keep the cards aligned."""
    rows = _rows(page, lines)
    # With single spaces and no hole, a short row may as well list only the cards that are left.
    column_of = _grid(page, lines, least_gap=1 if is_stated or _has_holes(page, lines) else 2)
    if column_of and any(len(row) != page.variant.layout.piles for row in rows):
        return _aligned(page, lines, column_of)
    return _turned(page, rows)


def _rows(page: Page, lines: Sequence[Line]) -> Piles:
    """Return each line's cards as a row. Empty cells that start every line are a margin."""
    width = page.variant.layout.piles
    spare = max((line.cells for line in lines), default=0) - width
    has_bars = all(line.text.lstrip().startswith("|") for line in lines)
    firsts = [line.words[0].cell for line in lines if line.words]
    margin = min([*firsts, 1 if has_bars and spare == 2 else max(spare, 0)])
    return [_row(page, line, width, margin) for line in lines]


def _row(page: Page, line: Line, width: int, margin: int = 0) -> list[Entry]:
    """Return a row's cards. Its empty CSV cells count as gaps if that gives the right width."""
    entries, padded = page.entries(line), []
    if len(entries) == width:
        return entries
    for cell in range(margin, line.cells):
        own = [entry for word in line.words if word.cell == cell for entry in page.read(word)]
        padded += own or [Entry(GAP, line.number)]
    fits = width <= len(padded) and all(entry.card == GAP for entry in padded[width:])
    return padded[:width] if fits else entries


def _turned(page: Page, rows: Piles) -> Piles:
    """Turn rows into columns."""
    width = page.variant.layout.piles
    for row in rows:
        if len(row) != width:
            found = f"this row has {counted(len(row), 'place')}"
            advice = ": write '-' for each card that is gone" if len(row) < width else ""
            cause = f"{found}, but {page.variant.title} has {width} columns{advice}"
            raise InputError(cause, row[0].line if row else None)
    return [without_gaps([row[column] for row in rows]) for column in range(width)]


def _grid(page: Page, lines: Sequence[Line], least_gap: int = 1) -> Callable[[Word], int] | None:
    """Return a function from a word to its column, if spaces line the words up on a grid.

    Neighbouring columns must be at least `least_gap` characters apart.
    """
    words = [word for line in lines for word in line.words]
    if len(lines) < 2 or not words or any(word.cell or read_cards(word.text)[1:] for word in words):
        return None
    narrowest = min(len(word.text) for word in words)
    for is_flush_right in False, True:
        edge = {word: word.start + (len(word.text) - narrowest) * is_flush_right for word in words}
        first, last = min(edge.values()), max(edge.values())
        pitch = math.gcd(*(each - first for each in edge.values()))
        if pitch >= narrowest + least_gap:
            left = 0 if last // pitch < page.variant.layout.piles else first
            return {word: (each - left) // pitch for word, each in edge.items()}.__getitem__
    return None


def _has_holes(page: Page, lines: Sequence[Line]) -> bool:
    """Say whether the words are on a grid, and some line skips a column of it."""
    lines = [line for line in lines if line.words]
    if not (column_of := _grid(page, lines)):
        return False
    first = min(column_of(line.words[0]) for line in lines)
    return any(column_of(line.words[-1]) - first >= len(line.words) for line in lines)


def _aligned(page: Page, lines: Sequence[Line], column_of: Callable[[Word], int]) -> Piles:
    """Build the columns from rows, given a function that says which column a word is in."""
    rows = []
    for line in lines:
        row = [Entry(GAP, line.number)] * page.variant.layout.piles
        columns = [column_of(word) for word in line.words]
        for word, column in zip(line.words, columns, strict=True):
            entries = page.read(word)
            if len(entries) > 1 or columns.count(column) > 1 or not 0 <= column < len(row):
                raise InputError(f"{entries[0].card} lies under no one column", line.number)
            row[column] = entries[0]
        rows.append(row)
    return _turned(page, rows)


# Rows of places


def _as_places(page: Page, lines: Sequence[Line], given: Arrangement) -> Piles:
    """Read each line as a row of places: from the top, unless the lengths show the other way."""
    widths = page.variant.layout.row_widths
    upward = [_row(page, line, width) for line, width in zip(lines[::-1], widths, strict=False)]
    rows = [_row(page, line, widths[n] if n < len(widths) else 0) for n, line in enumerate(lines)]

    def fits(rows: Piles) -> bool:
        pairs = zip(rows, widths, strict=False)
        return len(lines) == len(widths) and all(len(row) == n or _is_gone(row) for row, n in pairs)

    if fits(rows) != fits(upward):
        given.require("rows" if fits(rows) else "rows-up", "the lengths of the board's rows")
    is_upward = fits(upward) and (given.is_upward or not fits(rows))
    return places_in(upward if is_upward else rows, page.variant)


def _is_gone(row: Sequence[Entry]) -> bool:
    return all(entry.card == GAP for entry in row)


def places_in(rows: Sequence[Sequence[Entry]], variant: Variant) -> Piles:
    """Check rows against a layout, and return each place as a pile of one card or none."""
    widths = variant.layout.row_widths
    if len(rows) != len(widths):
        line = next((entry.line for row in rows[len(widths) :] for entry in row), None)
        shape = f"{counted(len(widths), 'row')} of {', '.join(map(str, widths))} cards"
        cause = f"{variant.title} is {shape}, not {len(rows)}"
        if variant.face_down and len(rows) == 1:
            shown = len(variant.face_up - {variant.tableau_size})
            cause += f"; or one line of the {shown} cards that show, not {len(rows[0])}"
        elif len(rows) < len(widths):
            cause += ": write '-' for a row that is gone"
        raise InputError(cause, line)
    places: Piles = []
    for number, (row, width) in enumerate(zip(rows, widths, strict=True), 1):
        if _is_gone(row):
            places += [[] for _ in range(width)]
        elif len(row) == width:
            places += [without_gaps([entry]) for entry in row]
        else:
            found = f"row {number} has {counted(len(row), 'place')}, not {width}"
            raise InputError(f"{found}: write '-' for a card that is gone", row[0].line)
    return places
