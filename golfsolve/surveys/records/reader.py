"""One saved batch, read in blocks, whether we wrote it last or a spreadsheet did."""

import csv
import io
from collections.abc import Callable, Generator, Iterator
from itertools import islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.dealing.shuffles import Shuffle
from golfsolve.errors import InputError, LineError, counted
from golfsolve.notation.text import encoding_of, require_text, short_lines
from golfsolve.surveys.records.cells import COLUMNS, numbering_of, read_result, read_whole, tidy
from golfsolve.surveys.results import Kind, Series

SAVED_ROW = np.dtype(
    [("seed", "i8"), ("line", "i8"), ("code", "i4"), ("file", "i4"), ("series", "i4")]
)
Rows = NDArray[np.void]

_SERIES_BITS = 24
_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 100
_BLOCK_ROWS = 2048  # few enough to stay in the cache
_MOST_REMEMBERED = 1 << 15


def read_blocks(
    raw: io.BufferedReader, numbers: dict[Series, int], progress: Callable[[int], None]
) -> Generator[Rows, None, None]:
    """Yield the rows, never an empty block. `progress` hears of the bytes read since last time.

    `numbers` gains a number for each series that is new.
    """
    with io.TextIOWrapper(raw, encoding_of(raw.peek(64)), errors="replace") as file:
        lines, reported = short_lines(file, "a batch file"), 0
        skipped, delimiter, header = _find_header(lines)
        table = _Table(header, numbers)
        # Unless strict, a stray quote in a column of notes would swallow the rest of the file.
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        while True:
            first_line = skipped + reader.line_num + 1
            block: list[list[str]] = []
            try:
                block.extend(islice(reader, _BLOCK_ROWS))
            except csv.Error as error:
                line = first_line + sum(map(_lines_in, block))
                cause = f"a quote is out of place, or the row is damaged: {error}"
                raise LineError(cause, line) from None
            if not block:
                return
            one_line_each = skipped + reader.line_num + 1 - first_line == len(block)
            rows = table.read_plain(block, first_line) if one_line_each else None
            if rows is None:
                rows = table.read_carefully(block, first_line)
            if raw.seekable():
                progress(raw.tell() - reported)
                reported = raw.tell()
            if len(rows):
                yield rows


def _lines_in(cells: list[str]) -> int:
    return 1 + "".join(cells).count("\n")


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """The header's line number, the delimiter, and the columns' names."""
    for number, line in enumerate(islice(lines, _MOST_TITLE_LINES), 1):
        require_text(line)
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = [tidy(cell) for cell in cells]
            if len(set(names) & {*COLUMNS["solved"], "value"}) >= 3:
                _check_header(names, number)
                return number, delimiter, names
    raise InputError(f"it is not a batch file: found no header like {','.join(COLUMNS['solved'])}")


def _kind_of(names: list[str]) -> Kind:
    if "status" in names:
        is_graded = {"win_share", "difficulty"}.intersection(names) and "optimal" not in names
        return "graded" if is_graded else "solved"
    return "hidden" if "value" in names else "played" if "player" in names else "solved"


def _check_header(names: list[str], line: int) -> None:
    kind = _kind_of(names)
    for column in COLUMNS[kind]:
        if names.count(column) > 1:
            raise LineError(f"two columns are named {column}", line)
        if column not in names and (kind != "solved" or column not in ("goal", "budget")):
            raise LineError(f"the header has no {column} column", line)


class _Table(dict[tuple[str, ...], int]):
    """Reads rows under one header.

    A file has few distinct rows but for their seeds. So the table is a dictionary that remembers,
    for those other cells, the code and series packed in one number.
    """

    def __init__(self, header: list[str], numbers: dict[Series, int]) -> None:
        self._header, self._kind, self._numbers = header, _kind_of(header), numbers
        self._columns = [name for name in COLUMNS[self._kind] if name in header and name != "seed"]
        places = [header.index(name) for name in self._columns]
        self._others: Callable[[Any], Any] = itemgetter(*places)
        self._numberings: dict[int, Shuffle] = {}
        self._seed = itemgetter(header.index("seed"))
        self._width = max(*places, header.index("seed")) + 1
        # A spreadsheet may drop empty cells from the end of a row.
        self._least_width = self._width - (header[self._width - 1] == "budget")

    def __missing__(self, cells: tuple[str, ...]) -> int:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        series, code = read_result(self._kind, dict(zip(self._columns, cells, strict=True)))
        number = self._numbers.setdefault(series, len(self._numbers))
        self._numberings[number] = numbering_of(series.shuffle)
        self[cells] = packed = (code << _SERIES_BITS) | number
        return packed

    def read_plain(self, block: list[list[str]], first_line: int) -> Rows | None:
        """The quick way, with no Python code run for a row. None if any row is out of the way."""
        seeds = list(map(self._seed, block)) if min(map(len, block)) >= self._width else []
        if not "".join(seeds).isdecimal() or max(map(len, block)) > len(self._header):
            return None
        try:
            packed = np.fromiter(map(self.__getitem__, map(self._others, block)), np.int64)
            rows = _rows(np.fromiter(map(int, seeds), np.int64), packed)
        except (ValueError, OverflowError):
            return None
        rows["line"] = first_line + np.arange(len(rows))
        for number in np.unique(rows["series"]).tolist():
            own, numbering = rows["seed"][rows["series"] == number], self._numberings[number]
            if own.min() < numbering.first or own.max() > numbering.last_in_batch:
                return None
        return rows

    def read_carefully(self, block: list[list[str]], line: int) -> Rows:
        found = []
        for cells in block:
            try:
                if row := self._read_row(cells):
                    found.append((*row, line))
            except InputError as error:
                raise LineError(str(error), line) from None
            line += _lines_in(cells)
        seeds, packed, lines = np.array(found, np.int64).reshape(-1, 3).T
        rows = _rows(seeds, packed)
        rows["line"] = lines
        return rows

    def _read_row(self, cells: list[str]) -> tuple[int, int] | None:
        if not "".join(cells).strip(" \t\xa0\x1a"):
            return None
        if len(cells) < self._least_width or "".join(cells[len(self._header) :]).strip():
            found, wanted = counted(len(cells), "cell"), len(self._header)
            raise InputError(f"the row has {found} under {wanted} headings: it is cut or damaged")
        cells = [*cells, ""]
        if not self._seed(cells).isdecimal() and tidy(self._seed(cells)) == "seed":
            if [tidy(cell) for cell in self._others(cells)] == self._columns:
                return None  # the header again, where files were joined
            raise InputError("a second header has other columns: give the files separately")
        packed = self[self._others(cells)]
        shuffle = self._numberings[packed % (1 << _SERIES_BITS)]
        return shuffle.check_seed(read_whole(self._seed(cells), "seed"), in_batch=True), packed


def _rows(seeds: NDArray[np.int64], packed: NDArray[np.int64]) -> Rows:
    rows = np.zeros(len(seeds), SAVED_ROW)
    rows["seed"] = seeds
    rows["code"], rows["series"] = np.divmod(packed, 1 << _SERIES_BITS)
    return rows
