"""Board text as people type it: labelled piles, and a tableau by columns or by rows."""

import re
from dataclasses import dataclass

from golfsolve.boards.draft import (
    GAP,
    Draft,
    Entry,
    peak_places,
    read_entry,
    read_word,
    without_gaps,
)
from golfsolve.cards import has_suit, read_card
from golfsolve.errors import InputError, LineError, counted
from golfsolve.text import typed_lines
from golfsolve.variants import PEAK_ROWS, Variant

_QUOTES = str.maketrans("", "", "\"'\u201c\u201d\u2018\u2019")
_CELL_BREAK = re.compile("[,;\t|]")
_LABEL = re.compile(r"[\s,;|]*(?:(talon|stock)|foundations?|waste)\b\s*(:?)", re.IGNORECASE)
_LOOSE_SUIT = re.compile(r"(?<=\w) (?=[♠♥♣♦♤♡♧♢])")


@dataclass
class _Line:
    """A line of the tableau."""

    number: int
    entries: list[Entry]
    cells: list[Entry]  # the same, with a gap for each empty cell of a spreadsheet
    is_column: bool  # it begins with a colon

    def places(self, width: int, margin: int) -> list[Entry]:
        """The line as a row. Empty cells count as gaps only if that makes it as wide as wanted."""
        cells = self.cells[margin:]
        if len(self.entries) != width <= len(cells) and all(e.card == GAP for e in cells[width:]):
            return cells[:width]
        return self.entries


def draft_from_text(text: str, variant: Variant, as_rows: bool) -> Draft:
    draft = Draft()
    lines: list[_Line] = []
    blanks: list[int] = []
    others: list[int] = []  # titles and labelled piles
    for number, content in typed_lines(text):
        content = content and _LOOSE_SUIT.sub("", content.translate(_QUOTES))
        words = _words(content) if content else []
        if not words:
            blanks.append(number)
        elif _read_labelled_pile(content, number, draft) or (not lines and _is_title(words)):
            others.append(number)
        else:
            lines.append(_read_line(content, number))
    if not lines and not draft.stock and not draft.waste:
        raise InputError("there are no cards in it")

    # Empty cells at the start of every line are a margin, unless they are an emptied column.
    spare = max((len(line.cells) for line in lines), default=0) - variant.columns
    margin = min([*map(_empty_cells_before, lines), max(spare, 0)])
    if variant.peaks:
        widths = [*PEAK_ROWS, *[0] * len(lines)]
        rows = [line.places(width, 0) for line, width in zip(lines, widths, strict=False)]
        draft.columns = peak_places(rows)
    elif as_rows or _must_be_rows(lines, margin, variant):
        draft.columns = _turn_rows(lines, margin, variant)
    else:
        draft.columns = _fill_columns(lines, blanks, others, variant, draft.notices)
        if all(len(line.entries) == variant.columns and not line.is_column for line in lines):
            draft.notices.append("each line is read as a column; if they are rows, use --rows")
    return draft


def _words(content: str) -> list[str]:
    return _CELL_BREAK.sub(" ", content).split()


def _read_labelled_pile(content: str, number: int, draft: Draft) -> bool:
    label = _LABEL.match(content)
    if not label:
        return False
    words = _words(content[label.end() :])
    if not label[2] and _is_title(words):
        return False
    pile = "stock" if label[1] else "waste"
    if getattr(draft, pile) is not None:
        raise LineError(f"a second {pile} line: give one board a file", number)
    setattr(draft, pile, without_gaps([read_entry(word, number) for word in words]))
    return True


def _is_title(words: list[str]) -> bool:
    """`Game 7` is a title. A column with a slip in it is not, and gets its own error."""
    cards = [card for word in words if (card := read_card(word))]
    if len(cards) == len(words) - 1 > 0 and words[0].endswith(":") and all(map(has_suit, cards)):
        return False  # a pile under a label that we do not know
    if any(re.search(r"[^\W\d]{3}", word) for word in words):
        return len(cards) <= len(words) / 2 + 1 and sum(map(has_suit, cards)) < len(words) / 2
    return bool(words) and not any(read_word(word.strip(":")) or len(word) <= 3 for word in words)


def _read_line(content: str, number: int) -> _Line:
    is_column = _words(content)[0].startswith(":")
    entries, cells = [], []
    for cell in _CELL_BREAK.split(content.replace(":", "", 1) if is_column else content):
        found = [read_entry(word, number) for word in cell.split()]
        entries += found
        cells += found or [Entry(GAP, number)]
    return _Line(number, entries, cells, is_column)


def _empty_cells_before(line: _Line) -> int:
    first = line.entries[0] if line.entries else None
    return next((index for index, cell in enumerate(line.cells) if cell is first), 0)


def _must_be_rows(lines: list[_Line], margin: int, variant: Variant) -> bool:
    """Whether the lines fit as rows, and one of them cannot be a column.

    Empty cells at a line's end show nothing: a spreadsheet pads every line to the longest.
    """
    if len(lines) > variant.height or any(line.is_column for line in lines):
        return False
    for line in lines:
        gaps = [entry.card == GAP for entry in line.places(variant.columns, margin)]
        card_after_gap = gaps != sorted(gaps)
        if len(gaps) == variant.columns and (card_after_gap or len(line.entries) > variant.height):
            return True
    return False


def _turn_rows(lines: list[_Line], margin: int, variant: Variant) -> list[list[Entry]]:
    rows = [line.places(variant.columns, margin) for line in lines]
    for line, row in zip(lines, rows, strict=True):
        if len(row) != variant.columns:
            found = f"this row has {counted(len(row), 'place')}"
            advice = ": write '-' for each card that is gone" if len(row) < variant.columns else ""
            wanted = f"{variant.title} has {variant.columns} columns"
            raise LineError(f"{found}, but {wanted}{advice}", line.number)
    return [without_gaps([row[column] for row in rows]) for column in range(variant.columns)]


def _fill_columns(
    lines: list[_Line], blanks: list[int], others: list[int], variant: Variant, notices: list[str]
) -> list[list[Entry]]:
    """The columns, with blank lines as the empty ones if that makes exactly the right number."""
    columns = {line.number: line.entries for line in lines}
    missing = variant.columns - len(lines)
    if missing > 0 and lines:
        above = max((n for n in others if n < lines[0].number), default=0)
        below = min((n for n in others if n > lines[-1].number), default=float("inf"))
        beside_columns = [n for n in blanks if above < n < below]
        if empty := next((each for each in (beside_columns, blanks) if len(each) == missing), None):
            columns |= {number: [] for number in empty}
            where = f"line{'s' * (missing > 1)} {', '.join(map(str, empty))}"
            notices.append(f"a blank line is read as an empty column: {where}")
    if len(columns) != variant.columns:
        cause = f"found {counted(len(lines), 'column')}, but {variant.title} has {variant.columns}"
        if missing < 0:
            raise LineError(cause, lines[variant.columns].number)
        advice = "write '-' for an empty column, or use --rows if each line is a row"
        raise LineError(f"{cause}: {advice}", lines[-1].number if lines else None)
    return [without_gaps(columns[number]) for number in sorted(columns)]
