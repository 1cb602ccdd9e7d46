"""Formats the lines of a survey's CSV, and parses a line back into its measure and result.

A *result* is the bytes of an array row with its seed set to 0, as `results_of` gives them.
"""

import io
import os
import re
import select
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, Literal, TypeAlias

import numpy as np

from golfsolve.dealing.shuffles import Shuffle, find_shuffle
from golfsolve.errors import (
    InputError,
    RunError,
    as_closed_pipe,
    counted,
    located,
    option,
    printable,
    quoted,
)
from golfsolve.notation.games import named_variant
from golfsolve.surveys.base import DEAL_COLUMNS, Cells, Chunk, Measure, results_of, tidy

# Apart from their seeds, a survey's rows are much alike. So each distinct result is formatted or
# parsed only once, and this many are remembered.
MOST_REMEMBERED = 1 << 15

_FILE_OF_DEALS = re.compile("file-[0-9a-f]{12}")


def numbering_of(shuffle: str) -> Shuffle:
    """Return the shuffle that a CSV names. A file of deals gets a stand-in that counts from 1."""
    is_file = _FILE_OF_DEALS.fullmatch(shuffle)
    return Shuffle(shuffle, 1, 2**63 - 1, (), by_rows=False) if is_file else find_shuffle(shuffle)


def parse_row(kind: type[Measure], cells: Cells) -> tuple[Measure, bytes]:
    """Return a row's measure, and its result as `results_of` would give it."""
    variant, shuffle = named_variant(tidy(cells["variant"])), numbering_of(tidy(cells["shuffle"]))
    shuffle.check_variant(variant)
    measure, fields = kind.parse(variant, shuffle.name, cells)
    return measure, np.array((0, *fields), kind.ROW).tobytes()


class LineFormat(dict[bytes, bytes]):
    """A cache from each result of one measure to its CSV line, with `%d` in place of the seed."""

    def __init__(self, measure: Measure) -> None:
        self.measure = measure
        self.before_seed = f"{measure.variant.name},{measure.shuffle},".encode()
        self._results: dict[bytes, bytes] = {}  # by the part of the line after the seed

    def __missing__(self, result: bytes) -> bytes:
        if len(self) > MOST_REMEMBERED:
            self.clear()
            self._results.clear()
        measure = self.measure
        cells = measure.settings | measure.format(np.frombuffer(result, measure.ROW)[0])
        columns = measure.COLUMNS[measure.COLUMNS.index("seed") + 1 :]
        after_seed = ",".join(cells[column] for column in columns).encode() + b"\n"
        self._results[after_seed] = result
        self[result] = self.before_seed.replace(b"%", b"%%") + b"%d," + after_seed
        return self[result]

    def start(self, seed: int) -> bytes:
        """Return the line for a seed, up to its result."""
        return b"%b%d," % (self.before_seed, seed)

    def result_in(self, line: bytes, seed: int) -> bytes | None:
        """Return a line's result, if this measure would write exactly that line for a seed."""
        if not line.startswith(start := self.start(seed)):
            return None
        after_seed = line[len(start) :]
        if after_seed not in self._results:
            cells = line.decode(errors="replace").split(",")
            try:
                by_column = dict(zip(self.measure.COLUMNS, cells, strict=True))
                self[parse_row(type(self.measure), by_column)[1]]  # the lookup fills `_results`
            except (InputError, ValueError):
                return None
        return self._results.get(after_seed)


class CsvFormat:
    """The lines of one job: the header, and then for each seed a line for each measure."""

    def __init__(self, measures: Sequence[Measure]) -> None:
        self.lines = [LineFormat(measure) for measure in measures]
        self.header = ",".join(measures[0].COLUMNS).encode() + b"\n"
        self.longest_line = 256 + max(len(each.before_seed) for each in self.lines)

    def render(self, chunk: Chunk) -> bytes:
        """Return a chunk's lines."""
        seeds = np.repeat(chunk[self.lines[0].measure]["seed"], len(self.lines)).tolist()
        lines = [b""] * len(seeds)
        for number, each in enumerate(self.lines):
            results = results_of(chunk[each.measure])
            lines[number :: len(self.lines)] = map(each.__getitem__, results)
        return b"".join(lines) % tuple(seeds)


IfExists: TypeAlias = Literal["refuse", "resume", "replace"]

_SYNC_SECONDS = 2.0
_WHOLE_WRITE = getattr(select, "PIPE_BUF", 512)  # the largest atomic write to a pipe


class CsvOutput(ABC):
    """A CSV that is open for writing. It is left untouched until `begin` is called."""

    def __init__(self, file: BinaryIO, name: str, form: CsvFormat) -> None:
        self._file, self.name, self._form = file, name, form

    def begin(self) -> None:
        """Get ready for the first new row."""
        self._append(self._form.header)

    def write(self, chunk: Chunk) -> None:
        self._append(self._form.render(chunk))

    @abstractmethod
    def _append(self, lines: bytes) -> None:
        """Write some whole lines, or raise RunError."""


class _CsvStream(CsvOutput):
    """Standard output, a pipe or a device. What has been written cannot be taken back."""

    def _append(self, lines: bytes) -> None:
        # Each write is small and ends a line, so an interruption never leaves half a row.
        start = 0
        try:
            while start < len(lines):
                end = lines.rfind(b"\n", start, start + _WHOLE_WRITE) + 1
                end = end or lines.index(b"\n", start) + 1
                start += self._file.write(lines[start:end])
                self._file.flush()
        except OSError as error:
            if isinstance(closed := as_closed_pipe(error), BrokenPipeError):
                raise closed from None
            raise RunError(f"cannot write {printable(self.name)}: {error.strerror}") from None


class CsvFile(CsvOutput):
    """A regular file, opened without a buffer. It can be read back, and cut to whole rows."""

    def __init__(self, file: BinaryIO, name: str, form: CsvFormat) -> None:
        super().__init__(file, name, form)
        self._size = 0  # in bytes, of the lines to keep
        self._synced = time.monotonic()
        self.begun = False

    def read_back(
        self, seeds: range, take: Callable[[Chunk], None], may_skip: bool = False
    ) -> range:
        """Give `take` the rows that the file has, and return the seeds that are still to do."""
        with open(self._file.fileno(), "rb", closefd=False) as buffered:
            buffered.seek(0)
            done, self._size = scan(buffered, self.name, self._form, seeds, take, may_skip)
        return seeds[done:]

    def begin(self) -> None:
        self.begun = True
        with self._reporting_failure():
            self._cut()
        if not self._size:
            super().begin()

    def sync(self) -> None:
        """Make sure that the rows so far have reached the disk."""
        with self._reporting_failure():
            os.fsync(self._file.fileno())
        self._synced = time.monotonic()

    def _cut(self) -> None:
        if self._file.seek(0, io.SEEK_END) != self._size:
            self._file.truncate(self._size)
            self._file.seek(self._size)

    def _append(self, lines: bytes) -> None:
        with self._reporting_failure():
            written = 0
            try:
                while written < len(lines):
                    written += self._file.write(lines[written:])
            finally:
                self._size += lines.rfind(b"\n", 0, written) + 1
                if written < len(lines):
                    self._cut()
        if time.monotonic() > self._synced + _SYNC_SECONDS:
            self.sync()

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"cannot write {printable(self.name)}: {error.strerror}"
            advice = f"Its rows are whole, and {option('resume', True)} continues it"
            raise RunError(f"{cause}. {advice}") from None


@contextmanager
def open_output(name: str, measures: Sequence[Measure], if_exists: IfExists) -> Iterator[CsvOutput]:
    """Open a CSV, or standard output for `-`. Only a CsvFile is ever opened to be resumed."""
    form = CsvFormat(measures)
    exists = os.path.exists(name)  # noqa: PTH110 - unlike Path's method, this never raises
    if name != "-" and (not exists or Path(name).is_file()):
        with _open_file(name, form, if_exists) as output:
            yield output
    elif if_exists == "resume":
        raise located("only a regular file can be resumed", name)
    elif name == "-":
        yield _CsvStream(sys.stdout.buffer, "standard output", form)
    else:
        with _open(name, "wb") as file:
            yield _CsvStream(file, name, form)


@contextmanager
def _open_file(name: str, form: CsvFormat, if_exists: IfExists) -> Iterator[CsvFile]:
    """Open and lock a regular file. A new file is removed again if `begin` is never called."""
    is_new = not os.path.lexists(name)
    with ExitStack() as stack:
        file = stack.enter_context(_open(name, "x+b" if is_new else "r+b"))
        stack.enter_context(_lock(name))
        if not is_new and if_exists == "refuse":
            resume, force = option("resume", True), option("force", True)
            raise located(f"it exists: {resume} continues it, and {force} replaces it", name)
        output = CsvFile(file, name, form)
        try:
            yield output
            output.sync()
        finally:
            file.close()  # Windows cannot remove a file that is open
            if is_new and not output.begun:
                with suppress(OSError):
                    Path(name).unlink()


def _open(name: str, mode: str) -> BinaryIO:
    try:
        return io.FileIO(name, mode)
    except FileNotFoundError:
        raise located("cannot write it: its folder does not exist", name or "''") from None
    except OSError as error:
        raise located(f"cannot write it: {error.strerror}", name) from None


@contextmanager
def _lock(name: str) -> Iterator[None]:
    """Lock a CSV against other writers. The system frees the lock however the process ends.

    The lock is on a file beside the CSV, since on Windows a lock would also shut out readers.
    """
    from filelock import FileLock, Timeout

    csv = Path(name).resolve()
    path = csv.with_name(f".{csv.name}.lock")
    # A "soft" lock would outlive a killed job, and then keep it from being resumed.
    lock = FileLock(path, blocking=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except Timeout:
        raise located("another golfsolve is writing it", name) from None
    except OSError:
        pass  # a file system without locks, as some clusters have, is no reason to stop
    try:
        yield
    finally:
        with suppress(OSError):  # on Windows, filelock removes it instead
            path.unlink()
        lock.release()


_CHUNK_SEEDS = 8192
_WRITTEN_BY = {  # the job that writes a file, by its last column
    "budget": f"a batch without {option('hidden_stock', True)} or {option('player')}",
    "score": f"a batch with {option('player')}",
    "value": f"a batch with {option('hidden_stock', True)}",
    "grade": "grade",
}


def scan(
    file: BinaryIO,
    name: str,
    form: CsvFormat,
    seeds: range,
    take: Callable[[Chunk], None],
    may_skip: bool = False,
) -> tuple[int, int]:
    """Check every line, and give `take` the rows of each seed that has all of its lines.

    Returns how many of the seeds are done, and how many bytes of the file to keep. `may_skip`
    allows gaps between seeds, for a job of one measure that writes only some of its deals.
    """

    def refusal(cause: str, line_number: int) -> InputError:
        return located(f"cannot resume: {cause}", name, line_number)

    def is_torn(line: bytes, start: bytes) -> bool:
        """Return whether an interrupted write could have left this line as the file's end."""
        # After a power cut, some file systems leave zeros where data had not reached the disk.
        written = line.rstrip(b"\0")
        goes_on = start.endswith(b",") and written.startswith(start)
        begins_well = goes_on or start.startswith(written)
        if not begins_well or b"\n" in line or len(written) == form.longest_line:
            return False
        return not any(more.strip(b"\0") for more in iter(partial(file.read, 1 << 16), b""))

    lines = iter(partial(file.readline, form.longest_line), b"")
    header = next(lines, b"")
    if header != form.header:
        if is_torn(header, form.header):
            return 0, 0
        raise refusal(_header_difference(header), 1)

    width = len(form.lines)
    results: list[bytes] = []
    whole_seeds: list[int] = []
    size = whole_size = len(header)
    done = 0
    for index, line in enumerate(lines):
        seed, expected = seeds.start + done, form.lines[index % width]
        if may_skip:
            if is_torn(line, expected.before_seed):
                break
            written = line.removeprefix(expected.before_seed).partition(b",")[0]
            seed = max(seed, int(written) if written.isdigit() else 0)
        if (result := expected.result_in(line, seed)) is None:
            if is_torn(line, expected.start(seed)):
                break
            raise refusal(_row_difference(line, expected.measure, seed, done > 0), index + 2)
        if seed >= seeds.stop:
            asked = counted(seeds.stop - seeds.start, "deal")
            raise refusal(f"it goes past the {asked} asked for: raise {option('count')}", index + 2)
        results.append(result)
        size += len(line)
        if len(results) % width == 0:
            whole_size, done = size, seed + 1 - seeds.start
            whole_seeds.append(seed)
            if len(whole_seeds) == _CHUNK_SEEDS:
                take(_as_chunk(form, whole_seeds, results))
                whole_seeds, results = [], []
    take(_as_chunk(form, whole_seeds, results))
    return done, whole_size


def _as_chunk(form: CsvFormat, seeds: list[int], results: list[bytes]) -> Chunk:
    """Return the rows of these seeds, from their results in the order of the file."""
    chunk = {}
    for number, each in enumerate(form.lines):
        own = results[number :: len(form.lines)][: len(seeds)]
        chunk[each.measure] = rows = np.frombuffer(bytearray().join(own), each.measure.ROW)
        rows["seed"] = seeds
    return chunk


def _header_difference(header: bytes) -> str:
    columns = tuple(header.decode(errors="replace").removesuffix("\n").split(","))
    if columns[:3] == DEAL_COLUMNS and columns[-1] in _WRITTEN_BY:
        return f"it is from {_WRITTEN_BY[columns[-1]]}"
    return "it is not a batch file as golfsolve wrote it"


def _row_difference(line: bytes, measure: Measure, seed: int, is_midway: bool) -> str:
    """Say how a line differs from what the job would have written in its place."""
    text = line.decode(errors="replace").removesuffix("\n")
    cells, expected = text.split(","), measure.settings | {"seed": str(seed)}
    if len(cells) == len(measure.COLUMNS) and text.isprintable():
        for column, found in zip(measure.COLUMNS, cells, strict=True):
            if (wanted := expected.get(column, found)) != found:
                if column == "seed" and is_midway:
                    cause = "rows are missing or out of order"
                    return f"{cause}: seed {seed} should be next, but this is seed {quoted(found)}"
                theirs, ours = (quoted(each or "none", 200) for each in (found, wanted))
                return f"it is from another job, with {column} {theirs} where this one has {ours}"
    return f"the row {quoted(text, 70)} is damaged"
