"""Sums up saved surveys, as we wrote them or after a spreadsheet has saved them.

A deal counts once, however many files have it. The files are read one by one, in blocks of rows
that wait in a temporary file. The blocks are then merged in order of seed, so memory stays constant
if each file is in that order.
"""

import csv
import io
import pickle
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.errors import InputError, RunError, counted, in_file, printable
from golfsolve.game.rules import PLAYERS
from golfsolve.notation.games import natural_order
from golfsolve.notation.text import encoding_of, require_text, short_lines
from golfsolve.progress import no_progress
from golfsolve.surveys.base import Cells, Measure, Rows, parse_row, read_whole, shuffle_named, tidy
from golfsolve.surveys.csv_output import MOST_REMEMBERED
from golfsolve.surveys.grades import Graded
from golfsolve.surveys.measures import Hidden, Played, Solved
from golfsolve.surveys.scores import Scored, Summary

# A measure's rows, each followed by the `file` and the `line` that it came from.
SavedRows: TypeAlias = NDArray[np.void]
Block: TypeAlias = dict[Measure, SavedRows]

MEASURES: tuple[type[Measure], ...] = (Solved, Played, Hidden, Graded)
_DELIMITERS = ",;\t|"
_KNOWN_COLUMNS = {column for kind in MEASURES for column in kind.COLUMNS}
_MOST_TITLE_LINES = 100
_BLOCK_ROWS = 4096
_GATHERED_ROWS = 1 << 15  # rows to gather before sorting and tallying them
_BYTES_IN_MEMORY = 1 << 22  # of stored blocks, before the temporary file is needed
_NO_ORIGIN = bytes(12)  # room for the file and the line


class Saved(NamedTuple):
    """A file to be read."""

    name: str  # for messages
    open: Callable[[], io.BufferedReader]


def summarise(files: Sequence[Saved], progress: Callable[[int], object] = no_progress) -> Summary:
    """Return the summary of the deals in these files. `progress` is given the bytes read."""
    summary, places = Summary(_order), []  # each block's lowest seed, and its offset in the store
    numbers: dict[Measure, int] = {}  # a number is quicker to store than its measure

    def load(offset: int) -> Block:
        store.seek(offset)
        return {measures[n]: rows for n, rows in pickle.loads(zlib.decompress(pickle.load(store)))}

    try:
        with tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY) as store:
            for block in _read_blocks(files, progress):
                places.append((min(rows["seed"].min() for rows in block.values()), store.tell()))
                numbered = [(numbers.setdefault(m, len(numbers)), block[m]) for m in block]
                pickle.dump(zlib.compress(pickle.dumps(numbered), 1), store)
            measures = list(numbers)
            for block in _by_seed((seed, load(offset)) for seed, offset in sorted(places)):
                summary.add({m: _one_a_deal(m, rows, files) for m, rows in block.items()})
    except OSError as error:  # a failure to read a file is already an InputError
        cause = f"cannot keep the rows in a temporary file: {error.strerror}"
        raise RunError(f"{cause}. Make room, or set TMPDIR to another folder") from None
    if not places:
        names = ", ".join(file.name for file in files[:3])
        raise InputError("there are no deals under the header", file=names)
    return summary


def _order(measure: Measure) -> tuple[Any, ...]:
    """Return a key that sorts by kind, game, shuffle and player, with files of deals last."""
    game = natural_order(measure.variant), [*SHUFFLES, measure.shuffle].index(measure.shuffle)
    if isinstance(measure, Scored):
        return 0, game, measure.shuffle, (*PLAYERS, None).index(measure.player), measure.goal
    return MEASURES.index(type(measure)), getattr(measure, "goal", ""), game, measure.shuffle


# Reading a file


def _read_blocks(files: Sequence[Saved], progress: Callable[[int], object]) -> Iterator[Block]:
    """Yield the rows of every file in blocks, none of them empty."""
    for number, saved in enumerate(files):
        with (
            in_file(saved.name),
            saved.open() as raw,
            io.TextIOWrapper(raw, encoding_of(raw.peek(64)), errors="replace") as file,
        ):
            reader, reported = _RowReader(short_lines(file, "a batch file"), number), 0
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
            raise InputError(f"two columns are named {column}", line)
    if absent := missing(kind):
        raise InputError(f"the header has no {absent[0]} column", line)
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
            raise InputError(cause, line) from None
        except InputError as error:
            raise InputError(error.cause, line) from None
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
        measure, result = parse_row(self._kind, Cells(zip(self._columns, others, strict=True)))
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


def _by_seed(blocks: Iterable[tuple[int, Block]]) -> Iterator[Block]:
    """Regroup blocks, given in order of their lowest seeds, so that no two overlap in seeds."""
    gathered, size, enough = list[Block](), 0, _GATHERED_ROWS
    for lowest, block in blocks:
        if size >= enough:
            joined = _joined(gathered).items()
            yield {each: rows.compress(rows["seed"] < lowest) for each, rows in joined}
            gathered = [{each: rows.compress(rows["seed"] >= lowest) for each, rows in joined}]
            size = sum(map(len, gathered[0].values()))
            # Raise the threshold, or rows that are held back would be joined over and over.
            enough = 2 * size + _GATHERED_ROWS
        gathered.append(block)
        size += sum(map(len, block.values()))
    yield _joined(gathered)


def _one_a_deal(measure: Measure, rows: SavedRows, files: Sequence[Saved]) -> Rows:
    """Return the best row for each seed, in order of seed. Rows for one deal must agree."""
    if (np.diff(rows["seed"]) > 0).all():
        return rows
    order = np.lexsort((measure.preference(rows), rows["seed"]))
    is_best = np.diff(rows["seed"][order], prepend=-1) != 0
    best, others = rows.take(order[is_best]), rows.take(order[~is_best])
    rivals = best.take(np.searchsorted(best["seed"], others["seed"]))
    own = list(measure.ROW.names or ())  # the fields without the file and the line
    clashes = measure.contradict(rivals[own].astype(measure.ROW), others[own].astype(measure.ROW))
    if clashes.any():
        raise _contradiction(measure, [rivals[clashes][0], others[clashes][0]], files)
    return np.asarray(best)


def _contradiction(measure: Measure, pair: list[np.void], files: Sequence[Saved]) -> InputError:
    """Return the error that names two rows for one deal, and what each of them says."""
    claims = []
    for row in sorted(pair, key=lambda row: (row["file"], row["line"])):
        cells = ", ".join(f"{name} {cell}" for name, cell in measure.format(row).items() if cell)
        claims.append(f"{printable(files[row['file']].name)}, line {row['line']} says {cells}")
    deal = f"{measure.shuffle} seed {pair[0]['seed']} under {measure.variant.title}"
    return InputError(f"two rows contradict each other on {deal}: {'; but '.join(claims)}")
