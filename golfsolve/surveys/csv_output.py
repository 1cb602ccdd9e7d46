"""Writes a survey's CSV so that, whatever happens, it holds whole rows and can be resumed.

A *result* here is the bytes of an array row with its seed set to 0, as `results_of` gives them.
"""

import io
import os
import select
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, Literal, TypeAlias

import numpy as np

from golfsolve.errors import InputError, RunError, as_closed_pipe, counted, option, quoted
from golfsolve.files import OutputFile, cannot_write
from golfsolve.game.variants import table_order
from golfsolve.surveys.base import DEAL_COLUMNS, Cells, Chunk, Measure, parse_row, results_of

# Apart from their seeds, a survey's rows are much alike. So each distinct result is formatted or
# parsed only once, and this many are remembered.
MOST_REMEMBERED = 1 << 15
_ROWS_READ_AT_ONCE = 1 << 15
_SYNC_SECONDS = 2.0
_WHOLE_WRITE = getattr(select, "PIPE_BUF", 512)  # the largest atomic write to a pipe

IfExists: TypeAlias = Literal["refuse", "resume", "replace"]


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
        row, columns = np.frombuffer(result, self.measure.ROW)[0], self.measure.COLUMNS
        for measure in *self.measure.resumes, self.measure:
            cells = measure.settings | measure.format(row)
            after_seed = ",".join(cells[n] for n in columns[len(DEAL_COLUMNS) :]).encode() + b"\n"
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
                by_column = Cells(zip(self.measure.COLUMNS, cells, strict=True))
                self[parse_row(type(self.measure), by_column)[1]]  # the lookup fills `_results`
            except (InputError, ValueError):
                return None
        return self._results.get(after_seed)


class CsvOutput:
    """A CSV that goes to standard output, a pipe or a device. Nothing is written before `begin`.

    It has a header, and then for each seed a line for each measure.
    """

    def __init__(self, file: BinaryIO, name: str, measures: Sequence[Measure]) -> None:
        self._file, self.name = file, name
        self._header = ",".join(measures[0].COLUMNS).encode() + b"\n"
        # The games have a fixed order, so a file resumes however they are typed.
        in_order = sorted(measures, key=lambda measure: table_order(measure.variant))
        self._formats = [LineFormat(measure) for measure in in_order]

    def begin(self) -> None:
        """Get ready for the first new row."""
        self._append(self._header)

    def write(self, chunk: Chunk) -> None:
        width = len(self._formats)
        seeds = np.repeat(chunk[self._formats[0].measure]["seed"], width).tolist()
        lines = [b""] * len(seeds)
        for number, each in enumerate(self._formats):
            lines[number::width] = map(each.__getitem__, results_of(chunk[each.measure]))
        self._append(b"".join(lines) % tuple(seeds))

    def _append(self, lines: bytes) -> None:
        """Write some whole lines, or raise RunError."""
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
            raise RunError(cannot_write(self.name, error.strerror)) from None


class CsvFile(CsvOutput):
    """A regular file, opened without a buffer. It can be read back, and cut to whole rows."""

    def __init__(
        self, file: BinaryIO, name: str, measures: Sequence[Measure], is_resumed: bool
    ) -> None:
        super().__init__(file, name, measures)
        self._longest_line = 256 + max(len(each.before_seed) for each in self._formats)
        self.is_resumed, self.begun = is_resumed, False
        self.seeds_done = 0  # how many of the job's seeds `read_back` has passed
        self._size = 0  # in bytes, of the lines to keep
        self._synced = time.monotonic()

    def read_back(self, seeds: range, may_skip: bool = False) -> Iterator[Chunk]:
        """Check every line, and yield the rows of each seed that has all of its lines.

        `may_skip` allows gaps between seeds, for a job of one measure that keeps only some deals.
        """
        width = len(self._formats)
        self.seeds_done = self._size = 0
        with open(self._file.fileno(), "rb", closefd=False) as file:
            file.seek(0)
            lines = iter(partial(file.readline, self._longest_line), b"")
            if (header := next(lines, b"")) != self._header:
                if _is_torn(header, self._header, file, self._longest_line):
                    return
                columns = self._header.decode().strip()
                raise self.refusal(f"it is not this job's file, whose header is {columns}", 1)
            size = self._size = len(header)
            whole_seeds: list[int] = []
            results: list[bytes] = []
            for index, line in enumerate(lines):
                seed, expected = seeds.start + self.seeds_done, self._formats[index % width]
                if may_skip:
                    written = line.removeprefix(expected.before_seed).partition(b",")[0]
                    seed = max(seed, int(written) if written.isdigit() else 0)
                if (result := expected.result_in(line, seed)) is None:
                    start = expected.before_seed if may_skip else expected.start(seed)
                    if _is_torn(line, start, file, self._longest_line):
                        break
                    cause = _row_difference(line, expected.measure, seed, self.seeds_done > 0)
                    raise self.refusal(cause, index + 2)
                if seed >= seeds.stop:
                    raise self.goes_past(seeds.stop - seeds.start, index + 2)
                results.append(result)
                size += len(line)
                if len(results) % width == 0:
                    self._size, self.seeds_done = size, seed + 1 - seeds.start
                    whole_seeds.append(seed)
                    if len(results) >= _ROWS_READ_AT_ONCE:
                        yield self._chunk_of(whole_seeds, results)
                        whole_seeds, results = [], []
            yield self._chunk_of(whole_seeds, results)

    def _chunk_of(self, seeds: list[int], results: list[bytes]) -> Chunk:
        """Return the rows of these seeds, from their results in the order of the lines."""
        chunk = {}
        for number, each in enumerate(self._formats):
            own = results[number :: len(self._formats)][: len(seeds)]
            chunk[each.measure] = rows = np.frombuffer(bytearray().join(own), each.measure.ROW)
            rows["seed"] = seeds
        return chunk

    def refusal(self, cause: str, line: int | None = None) -> InputError:
        """Return the error for a file that this job cannot continue."""
        return InputError(f"cannot resume: {cause}", line, self.name)

    def goes_past(self, count: int, line: int | None = None) -> InputError:
        """Return the error for a file that has more than `count` deals."""
        asked = counted(count, "deal")
        return self.refusal(f"it goes past the {asked} asked for: raise {option('count')}", line)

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
            advice = f"Its rows are whole, and {option('resume', True)} continues it"
            raise RunError(cannot_write(self.name, f"{error.strerror}. {advice}")) from None


@contextmanager
def open_output(
    name: str, measures: Sequence[Measure], if_exists: IfExists, keep: Sequence[str] = ()
) -> Iterator[CsvOutput]:
    """Open a CSV, or standard output for `-`. It is never one of the files in `keep`.

    A new file is removed again if `begin` is never called.
    """
    # Unlike Path's methods, these never raise.
    is_special = os.path.exists(name) and not os.path.isfile(name)  # noqa: PTH110, PTH113
    if name == "-" or is_special:
        if if_exists == "resume":
            raise InputError("only a regular file can be resumed", file=name)
        if name == "-":
            yield CsvOutput(sys.stdout.buffer, "standard output", measures)
            return
        try:
            stream = io.FileIO(name, "w")
        except OSError as error:
            raise InputError(cannot_write(name, error.strerror)) from None
        with stream:
            yield CsvOutput(stream, name, measures)
        return
    remedy = f"{option('resume', True)} continues it, and {option('force', True)} replaces it"
    file = OutputFile(name, if_exists != "refuse", keep, remedy=remedy).open()
    is_new, output = "x" in file.mode, CsvFile(file, name, measures, if_exists == "resume")
    try:
        yield output
        output.sync()
    finally:
        file.close()  # Windows cannot remove a file that is open
        if is_new and not output.begun:
            with suppress(OSError):
                Path(name).unlink()


def _is_torn(line: bytes, start: bytes, rest: BinaryIO, longest_line: int) -> bool:
    """Say whether a write of a line with this `start`, if cut short, could have left this end."""
    # After a power cut, some file systems leave zeros where data had not reached the disk.
    written = line.rstrip(b"\0")
    goes_on = start.endswith(b",") and written.startswith(start)
    if not (goes_on or start.startswith(written)) or b"\n" in line or len(written) == longest_line:
        return False
    return not any(more.strip(b"\0") for more in iter(partial(rest.read, 1 << 16), b""))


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
