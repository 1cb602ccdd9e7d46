"""Sums up saved surveys, as we wrote them or after a spreadsheet has saved them.

A deal counts once, however many files have it. Files in order of seed are merged as streams. Memory
then stays constant, and only files whose seeds overlap are open together. If a file turns out to be
in another order, all rows are held at once.
"""

import csv
import heapq
import io
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import chain, islice
from operator import itemgetter
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golfsolve.errors import InputError, LineError, RunError, counted, in_file, located, printable
from golfsolve.notation.text import encoding_of, require_text, short_lines
from golfsolve.surveys.base import Measure, Rows, parse_row, read_whole, shuffle_named, tidy
from golfsolve.surveys.csv_output import MOST_REMEMBERED
from golfsolve.surveys.grades import Graded
from golfsolve.surveys.measures import Hidden, Played, Solved
from golfsolve.surveys.scores import Summary

# A measure's rows, each followed by the `file` and the `line` that it came from.
SavedRows: TypeAlias = NDArray[np.void]
Block: TypeAlias = dict[Measure, SavedRows]

MEASURES: tuple[type[Measure], ...] = (Solved, Played, Hidden, Graded)
_DELIMITERS = ",;\t|"
_KNOWN_COLUMNS = {column for kind in MEASURES for column in kind.COLUMNS}
_MOST_TITLE_LINES = 100
_BLOCK_ROWS = 4096
_NO_ORIGIN = bytes(12)  # room for the file and the line


def read_blocks(
    raw: io.BufferedReader, file_number: int, progress: Callable[[int], None]
) -> Generator[Block, None, None]:
    """Yield the file's rows in blocks, none of them empty. `progress` gets each block's bytes."""
    with io.TextIOWrapper(raw, encoding_of(raw.peek(64)), errors="replace") as file:
        reader, reported = _RowReader(short_lines(file, "a batch file"), file_number), 0
        while (block := reader.read_block()) is not None:
            if raw.seekable():
                progress(raw.tell() - reported)
                reported = raw.tell()
            if block:
                yield block


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Read up to the header, and return its line number, its delimiter and the columns' names."""
    for number, line in enumerate(islice(lines, _MOST_TITLE_LINES), 1):
        require_text(line)
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = [tidy(cell).replace(" ", "_") for cell in cells]
            if len(_KNOWN_COLUMNS.intersection(names)) >= 3:
                return number, delimiter, names
    example = ",".join(MEASURES[0].COLUMNS)
    raise InputError(f"it is not a batch file: found no header like {example}")


def _kind_of(header: list[str], line: int) -> type[Measure]:
    """Return the measure whose columns a header has. It may have others as well."""

    def missing(kind: type[Measure]) -> list[str]:
        return [name for name in kind.COLUMNS if name not in (*header, *kind.OPTIONAL_COLUMNS)]

    kind = min(MEASURES, key=lambda kind: (len(missing(kind)), -len({*header} & {*kind.COLUMNS})))
    for column in kind.COLUMNS:
        if header.count(column) > 1:
            raise LineError(f"two columns are named {column}", line)
    if absent := missing(kind):
        raise LineError(f"the header has no {absent[0]} column", line)
    return kind


# The cached result of parsing a row's cells, apart from its seed. It holds the row as NumPy bytes,
# the lowest and the highest seed of its shuffle, and the list that gathers its measure's rows.
# For speed that list is flat: bytes, seed and line number, for one row after another.
_Parsed: TypeAlias = tuple[bytes, int, int, list[Any]]


class _RowReader:
    """Reads the rows under one header."""

    def __init__(self, lines: Iterator[str], file_number: int) -> None:
        self._header_line, delimiter, self._header = _find_header(lines)
        self._kind, self._file_number = _kind_of(self._header, self._header_line), file_number
        # Without `strict`, a stray quote in a column of notes would swallow the rest of the file.
        self._reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        self._columns = [n for n in self._kind.COLUMNS if n in self._header and n != "seed"]
        self._seed_index = self._header.index("seed")
        indexes = [self._header.index(name) for name in self._columns]
        self._other_cells: Callable[[list[str]], tuple[str, ...]] = itemgetter(*indexes)
        # A spreadsheet may drop empty cells from the end of a row.
        last = max(*indexes, self._seed_index)
        self._fewest_cells = last + (self._header[last] not in self._kind.SOMETIMES_EMPTY)
        self._row_type = np.dtype([*self._kind.ROW.descr, ("file", "i4"), ("line", "i8")])
        self._parsed: dict[tuple[str, ...], _Parsed] = {}
        self._found: dict[Measure, list[Any]] = {}

    def read_block(self) -> Block | None:
        """Return the next rows, or None at the end of the file."""
        # This loop is most of a report's time, so an ordinary row calls none of our functions.
        reader, width, offset = self._reader, len(self._header), self._header_line + 1
        seed_index, other_cells, remembered = self._seed_index, self._other_cells, self._parsed.get
        line = first_line = offset + reader.line_num
        try:
            for cells in islice(reader, _BLOCK_ROWS):
                parsed = remembered(other_cells(cells)) if len(cells) == width else None
                if parsed := parsed or self._parse(cells):
                    result, lowest, highest, found = parsed
                    text = cells[seed_index]
                    is_plain = text.isdecimal() and len(text) < 20
                    seed = int(text) if is_plain else read_whole(text, "seed")
                    if not lowest <= seed <= highest:
                        shuffle = shuffle_named(tidy(cells[self._header.index("shuffle")]))
                        shuffle.check_seed(seed, in_batch=True)  # raises, and names the range
                    found += result, seed, line
                line = offset + reader.line_num
        except csv.Error as error:
            cause = f"a quote is out of place, or the row is damaged: {error}"
            raise LineError(cause, line) from None
        except InputError as error:
            raise LineError(error.cause, line) from None
        if line == first_line:
            return None
        return {measure: self._take(found) for measure, found in self._found.items() if found}

    def _parse(self, cells: list[str]) -> _Parsed | None:
        """Parse a row that is not cached or has an unusual length. Return None if it is no deal."""
        if not "".join(cells).strip(" \t\xa0\x1a"):
            return None
        if len(cells) < self._fewest_cells or "".join(cells[len(self._header) :]).strip():
            size, wanted = counted(len(cells), "cell"), len(self._header)
            raise InputError(f"the row has {size} under {wanted} headings: it is cut or damaged")
        others = self._other_cells([*cells, ""])
        if others in self._parsed:
            return self._parsed[others]
        if tidy(cells[self._seed_index]) == "seed":
            if list(map(tidy, others)) == self._columns:
                return None  # the header again, where files were joined
            raise InputError("a second header has other columns: give the files separately")
        if len(self._parsed) > MOST_REMEMBERED:
            self._parsed.clear()
        measure, result = parse_row(self._kind, dict(zip(self._columns, others, strict=True)))
        shuffle, found = shuffle_named(measure.shuffle), self._found.setdefault(measure, [])
        self._parsed[others] = result + _NO_ORIGIN, shuffle.first, shuffle.last_in_batch, found
        return self._parsed[others]

    def _take(self, found: list[Any]) -> SavedRows:
        """Return one measure's rows as an array, and empty its list."""
        rows = np.frombuffer(bytearray().join(found[0::3]), self._row_type)
        rows["seed"], rows["line"] = (np.fromiter(found[n::3], np.int64) for n in (1, 2))
        rows["file"] = self._file_number
        found.clear()
        return rows


# Merging several files

_GATHERED_ROWS = 1 << 15  # rows to gather before sorting and tallying them

BytesRead: TypeAlias = Callable[[int], None]
Blocks: TypeAlias = Generator[Block, None, None]


class Saved(NamedTuple):
    """A file to be read."""

    name: str  # for messages
    open: Callable[[], io.BufferedReader]
    is_pipe: bool = False  # if so, it can be read only once


class _OutOfOrderError(Exception):
    """A file has a seed below some that were already tallied."""


def summarise(files: Sequence[Saved], progress: BytesRead = lambda size: None) -> Summary:
    """Return the summary of the deals in these files."""
    copies: dict[int, IO[bytes]] = {}

    def blocks(number: int, progress: BytesRead = progress) -> Blocks:
        if number in copies:
            yield from _replay(copies[number])
            return
        with in_file(files[number].name), files[number].open() as file:
            yield from read_blocks(file, number, progress)

    with ExitStack() as stack:
        first_seeds = []
        for number, file in enumerate(files):
            if file.is_pipe:
                copies[number] = stack.enter_context(_copy(blocks(number), file.name))
            with closing(blocks(number, lambda size: None)) as peek:
                if first := next(peek, None):
                    first_seeds.append((_lowest_seed(first), number))
        if not first_seeds:
            names = ", ".join(file.name for file in files[:3])
            raise located("there are no deals under the header", names)

        streams = [stack.enter_context(closing(blocks(number))) for number in range(len(files))]
        with suppress(_OutOfOrderError):
            return _tally(_in_order_of_seed(streams, first_seeds), files)
        for stream in streams:
            stream.close()
        return _tally([_joined(chain.from_iterable(map(blocks, range(len(files)))))], files)


def _copy(blocks: Blocks, name: str) -> IO[bytes]:
    """Keep a pipe's rows in a temporary file. It has no name, so a kill leaves nothing behind."""
    try:
        with ExitStack() as on_failure:
            copy = on_failure.enter_context(tempfile.TemporaryFile())
            for block in blocks:
                pickle.dump(block, copy)
            copy.flush()
            on_failure.pop_all()
            return copy
    except OSError as error:  # a failure to read the pipe is already an InputError
        cause = f"cannot keep a copy of {printable(name)} in a temporary file: {error.strerror}"
        raise RunError(f"{cause}. Make room, or set TMPDIR to another folder") from None


def _replay(copy: IO[bytes]) -> Iterator[Block]:
    """Yield the blocks that `_copy` kept."""
    copy.seek(0)
    with suppress(EOFError):
        while True:
            yield pickle.load(copy)


def _lowest_seed(block: Block) -> int:
    return min(int(rows["seed"].min()) for rows in block.values())


def _size(block: Block) -> int:
    return sum(map(len, block.values()))


def _joined(blocks: Iterable[Block]) -> Block:
    """Return one block with all the rows of several."""
    parts = defaultdict(list)
    for block in blocks:
        for measure, rows in block.items():
            parts[measure].append(rows)
    # Joining the bytes is several times faster than NumPy's copy, which goes field by field.
    return {
        measure: np.frombuffer(b"".join(map(np.ndarray.tobytes, own)), own[0].dtype)
        for measure, own in parts.items()
    }


def _in_order_of_seed(
    streams: Sequence[Blocks], first_seeds: list[tuple[int, int]]
) -> Iterator[Block]:
    """Yield all the rows in blocks, each with higher seeds than any block before it."""
    # A heap of the files, by the seed that each has reached. The one furthest behind is read next.
    # If every file is sorted, no unread row has a seed below the one on top of the heap.
    reached = sorted(first_seeds)
    gathered, size, enough, yielded_below = [], 0, _GATHERED_ROWS, 0
    while reached:
        _, number = heapq.heappop(reached)
        if (block := next(streams[number], None)) is None:
            continue
        if _lowest_seed(block) < yielded_below:
            raise _OutOfOrderError
        heapq.heappush(reached, (max(int(rows["seed"][-1]) for rows in block.values()), number))
        gathered.append(block)
        size += _size(block)
        if size >= enough:
            joined, yielded_below = _joined(gathered).items(), max(yielded_below, reached[0][0])
            yield {each: rows.compress(rows["seed"] < yielded_below) for each, rows in joined}
            rest = {each: rows.compress(rows["seed"] >= yielded_below) for each, rows in joined}
            gathered, size = [rest], _size(rest)
            # Raise the threshold, or rows held back at one seed would be joined over and over.
            enough = 2 * size + _GATHERED_ROWS
    yield _joined(gathered)


def _tally(blocks: Iterable[Block], files: Sequence[Saved]) -> Summary:
    summary = Summary()
    for block in blocks:
        summary.add({each: _one_a_deal(each, rows, files) for each, rows in block.items()})
    return summary


def _one_a_deal(measure: Measure, rows: SavedRows, files: Sequence[Saved]) -> Rows:
    """Return the best row for each seed, in order of seed. Rows for one deal must agree."""
    if (np.diff(rows["seed"]) > 0).all():
        return rows
    order = np.lexsort((measure.preference(rows), rows["seed"]))
    is_best = np.diff(rows["seed"][order], prepend=-1) != 0
    best, others = rows.take(order[is_best]), rows.take(order[~is_best])
    rivals = best.take(np.searchsorted(best["seed"], others["seed"]))
    clashes = measure.contradict(_bare(measure, rivals), _bare(measure, others))
    if clashes.any():
        raise _contradiction(measure, [rivals[clashes][0], others[clashes][0]], files)
    return np.asarray(best)


def _bare(measure: Measure, rows: SavedRows) -> Rows:
    """Return rows without their file and line."""
    return rows[list(measure.ROW.names or ())].astype(measure.ROW)


def _contradiction(measure: Measure, pair: list[np.void], files: Sequence[Saved]) -> InputError:
    """Return the error that names two rows for one deal, and what each of them says."""
    claims = []
    for row in sorted(pair, key=lambda row: (row["file"], row["line"])):
        cells = ", ".join(f"{name} {cell}" for name, cell in measure.format(row).items() if cell)
        claims.append(f"{printable(files[row['file']].name)}, line {row['line']} says {cells}")
    deal = f"{measure.shuffle} seed {pair[0]['seed']} under {measure.variant.title}"
    return InputError(f"two rows contradict each other on {deal}: {'; but '.join(claims)}")
