"""What every measure offers to the code that runs, saves and sums up a survey."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golfsolve.dealing.shuffles import SHUFFLES, Shuffle, find_shuffle
from golfsolve.dealing.sources import Lot, RepeatedDecks, RepeatedSeeds, StoredDecks
from golfsolve.errors import InputError, quoted
from golfsolve.game.variants import Variant
from golfsolve.notation.games import named_variant
from golfsolve.progress import Heartbeat
from golfsolve.version import __version__

Rows: TypeAlias = NDArray[np.void]  # a structured array of some measure's `ROW`, a row a deal
Mask: TypeAlias = NDArray[np.bool_]

DEAL_COLUMNS = ("variant", "shuffle", "seed")
MILLION = 10**6  # a fraction in a row has six decimals, and is summed in whole millionths

# A worker is sent some deals, a `Lot`, and sends back a chunk: their rows, by measure. No two
# chunks of a survey share a seed.
Chunk: TypeAlias = Mapping["Measure", Rows]
Parsed: TypeAlias = tuple["Measure", tuple[Any, ...]]


@dataclass(frozen=True)
class Measure(ABC):
    """One question, such as the best score, about every deal of one game and one shuffle."""

    variant: Variant
    shuffle: str  # a shuffle's name, or `file-` and the checksum of a file of deals

    ROW: ClassVar[np.dtype[np.void]]  # `seed` comes first. The public functions return this type.
    COLUMNS: ClassVar[tuple[str, ...]]  # of the CSV
    OPTIONAL_COLUMNS: ClassVar[tuple[str, ...]] = ()  # a saved file can be read without these
    SOMETIMES_EMPTY: ClassVar[tuple[str, ...]] = ()  # columns whose cells can be empty
    ACTIVITY: ClassVar[str] = "Solving"  # the label of a progress bar

    # Computing rows

    @property
    def chunk_step(self) -> int:
        """The number of deals that a chunk should be a multiple of."""
        return 1

    @property
    def largest_chunk(self) -> int:
        """About a second's worth of deals, and at least one, so that a crash loses little."""
        return 1

    @abstractmethod
    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        """Return a row for each deal of the lot."""

    def new_rows(self, **fields: Any) -> Rows:
        """Return rows made from one array, or one value, for each field."""
        rows = np.zeros(len(fields["seed"]), self.ROW)
        for name, values in fields.items():
            rows[name] = values
        return rows

    # Formatting and parsing rows

    @property
    def settings(self) -> dict[str, str]:
        """The CSV cells that are the same in every row, by column."""
        columns = (name for name in self.COLUMNS if name not in (self.ROW.names or ()))
        cells = {name: str(getattr(self, name) or "") for name in columns}
        return cells | {"variant": self.variant.name}

    @property
    def resumes(self) -> Sequence["Measure"]:
        """The other measures whose saved rows this one may continue."""
        return []

    def format(self, row: np.void) -> dict[str, str]:
        """Return the CSV cells that hold a row's result, by column."""
        return {name: str(row[name]).lower() for name in self._result_columns()}

    @classmethod
    @abstractmethod
    def parse(cls, variant: Variant, shuffle: str, cells: "Cells") -> Parsed:
        """Return the measure that a CSV row's settings describe, and the row's result fields.

        Raises InputError if no deal of the game could have that row.
        """

    @classmethod
    def impossible(cls, variant: Variant, cells: "Cells") -> InputError:
        """Return the error for cells that can each be read, but contradict each other."""
        shown = (f"{name} {quoted(cells.word(name))[1:-1]}" for name in cls._result_columns())
        return InputError(f"no deal of {variant.title} can have {', '.join(shown)}")

    @classmethod
    def _result_columns(cls) -> list[str]:
        fields = cls.ROW.names or ()
        return [name for name in cls.COLUMNS if name in fields and name != "seed"]

    # Merging several rows for one deal

    def preference(self, rows: Rows) -> NDArray[Any]:
        """Return a sort key for each row. Of one deal's rows, the one with the lowest is kept."""
        return np.zeros(len(rows))

    def contradict(self, kept: Rows, others: Rows) -> Mask:
        """Return, pair by pair, whether two rows for one deal cannot both be true."""
        return np.not_equal(results_of(kept), results_of(others), dtype=bool)

    # Summing rows up

    @abstractmethod
    def new_tally(self, decks: StoredDecks | None = None) -> "Tally":
        """Return an empty tally for this measure's rows."""


class Tally(ABC):
    """The summary of one measure's rows. It grows chunk by chunk, and keeps no rows."""

    def __init__(self, measure: Measure, decks: StoredDecks | None = None) -> None:
        """Start an empty tally. If the deals are a file's, `decks` has their cards and names."""
        self.measure, self._decks = measure, decks
        self.deals = self.first_seed = self.last_seed = 0
        self.seeds_checksum = 0  # tells apart sets with the same first seed, last seed and count
        self._seen: RepeatedSeeds | RepeatedDecks | None = None
        if decks:
            self._seen = RepeatedDecks(decks, measure.variant)
        elif measure.shuffle in SHUFFLES:
            self._seen = RepeatedSeeds(SHUFFLES[measure.shuffle])
        self.repeats = 0  # of an earlier deal; a file's deals cannot be compared without the file

    def name_of(self, seed: int) -> str | None:
        """Return the name or number that a deal has in its file, if any."""
        return self._decks.name_of(seed) if self._decks else None

    def add(self, rows: Rows) -> None:
        """Count one or more rows. Seeds must ascend, within a call and from one to the next."""
        seeds = np.ascontiguousarray(rows["seed"])
        if not self.deals:
            self.first_seed = int(seeds[0])
        self.last_seed = int(seeds[-1])
        self.deals += len(seeds)
        self.seeds_checksum = (self.seeds_checksum + int(seeds @ seeds)) % 2**64
        is_repeat = self._seen.find(seeds) if self._seen else np.zeros(len(seeds), bool)
        self.repeats += int(is_repeat.sum())
        self._count(rows, is_repeat)

    def as_json(self) -> dict[str, Any]:
        return {
            "variant": self.measure.variant.name,
            "shuffle": self.measure.shuffle,
            "first_seed": self.first_seed,
            "last_seed": self.last_seed,
            "repeats": self.repeats if self._seen else None,
            "deals": self.deals,
            "versus": None,
            **self._figures(),
            "version": __version__,
        }

    @abstractmethod
    def _count(self, rows: Rows, is_repeat: Mask) -> None:
        """Add one or more rows to the measure's own figures."""

    @abstractmethod
    def _figures(self) -> Mapping[str, Any]:
        """Return the measure's own JSON fields."""


def results_of(rows: Rows) -> NDArray[np.object_]:
    """Return each row as bytes, with its seed set to 0, so that equal results have equal bytes."""
    plain = rows.copy()
    plain["seed"] = 0
    return plain.view(f"V{rows.itemsize}").astype(object)


def six_decimals(number: Any) -> Any:
    return np.rint(number * MILLION) / MILLION + 0.0  # adding 0.0 turns -0.0 into 0.0


def score_limits(variant: Variant) -> tuple[int, int]:
    """Return the lowest and the highest score that a deal can have."""
    return -variant.stock_size, variant.tableau_size


# Reading the cells of a CSV, in any spelling that a spreadsheet leaves

# Spreadsheets turn `true` into a Boolean, and save that in the user's language.
_TRUE = "true 1 yes wahr vrai verdadero verdadeiro vero waar sant sand prawda истина"
_FALSE = "false 0 no falsch faux falso onwaar falskt falsk usann fałsz ложь"
_TRUTH = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)

# Thousands may be grouped, and a whole number may have gained decimals. `1.000` could be either,
# so it is refused.
_WHOLE = re.compile(r"([-+]?(?:[0-9]{1,20}|[1-9][0-9]{0,2}(?:[, '_][0-9]{3}){1,6}))(?:[.,]00?)?")
_FILE_OF_DEALS = re.compile("file-[0-9a-f]{12}")
_EXPONENT = re.compile(r"[0-9.,]+e[-+]?[0-9]+")


def tidy(cell: str) -> str:
    """Return a cell in lower case, with plain spaces and minus signs.

    It also drops the marks with which spreadsheets keep a number as text: `'12` and `="12"`.
    """
    return " ".join(cell.replace("\ufeff", "").split()).replace("\u2212", "-").strip("'\"=").lower()


def read_whole(cell: str, column: str) -> int:
    """Return a whole number. `column` is its name in an error."""
    text = tidy(cell)
    if match := _WHOLE.fullmatch(text):
        return int(re.sub("[, '_]", "", match[1]))
    if _EXPONENT.fullmatch(text):
        advice = "a spreadsheet wrote it with an exponent, so go back to the original file"
        raise InputError(f"the {column} {quoted(cell)} may have lost digits: {advice}")
    raise InputError(f"the {column} {quoted(cell)} is not a plain whole number")


class Cells(dict[str, str]):
    """One row's cells, by column. Each method reads a cell, or raises InputError."""

    def word(self, column: str) -> str:
        return tidy(self[column])

    def whole(self, column: str) -> int:
        return read_whole(self[column], column)

    def number(self, column: str, lowest: int, highest: int) -> float:
        """Return a number that may have a decimal comma, or be a percentage."""
        text = self.word(column)
        try:
            number = float(text.replace(",", ".").removesuffix("%")) / (100 if "%" in text else 1)
        except ValueError:
            raise InputError(f"the {column} {quoted(text)} is not a number") from None
        if not lowest <= number <= highest:
            raise InputError(f"the {column} {quoted(text)} is not from {lowest} to {highest}")
        return float(six_decimals(number))

    def status(self) -> str:
        if (status := self.word("status")) not in ("won", "lost", "unknown"):
            raise InputError(f"the status {quoted(self['status'])} is not won, lost or unknown")
        return status

    def truth(self, column: str) -> bool:
        if (word := self.word(column)) not in _TRUTH:
            raise InputError(f"{column} is {quoted(self[column])}, not true or false")
        return _TRUTH[word]


def shuffle_named(shuffle: str) -> Shuffle:
    """Return the shuffle that a CSV names. A file of deals gets a stand-in that counts from 1."""
    is_file = _FILE_OF_DEALS.fullmatch(shuffle)
    return Shuffle(shuffle, 1, 2**63 - 1, (), by_rows=False) if is_file else find_shuffle(shuffle)


def parse_row(kind: type[Measure], cells: Cells) -> tuple[Measure, bytes]:
    """Return a row's measure, and its result as `results_of` would give it."""
    variant, shuffle = named_variant(cells.word("variant")), shuffle_named(cells.word("shuffle"))
    shuffle.check_variant(variant)
    measure, fields = kind.parse(variant, shuffle.name, cells)
    return measure, np.array((0, *fields), kind.ROW).tobytes()
