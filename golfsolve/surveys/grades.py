"""Grades deals by how hard they are for a simulated ordinary player, and chooses levels.

A winnable deal's *ease* is a number made from that player's tries. The game's *scale* is the sorted
ease of a fixed sample of winnable deals, and a deal's *difficulty* is its percentile on the scale.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Lot, Seeds, StoredDecks, deal_hashes, position_of
from golfsolve.errors import InputError, counted, listed, notice, option, whole_number
from golfsolve.game.ranks import deals_of
from golfsolve.game.variants import Variant
from golfsolve.jit import Integers
from golfsolve.notation.writing import board_json, move_json
from golfsolve.progress import Heartbeat
from golfsolve.surveys.base import (
    DEAL_COLUMNS,
    MILLION,
    Cells,
    Chunk,
    Mask,
    Measure,
    Parsed,
    Rows,
    Tally,
    score_limits,
    six_decimals,
)
from golfsolve.surveys.csv_output import CsvFile
from golfsolve.surveys.measures import Solved, choose_measure, statuses_of
from golfsolve.surveys.run import Chunks, Survey
from golfsolve.version import __version__

WINNABLE_GRADES = ("easy", "medium", "hard")
GRADES = (*WINNABLE_GRADES, "lost", "unknown")
FLOORS = {"easy": 0.5, "medium": 0.1}  # the least win share that a deal of each grade has
TRIES, MOST_TRIES = 200, 10_000  # by the ordinary player, at each deal
MOST_IN_A_ROW = 20_000  # a search for levels gives up after passing over this many seeds

# The scale is made of the first winnable deals among these Politaire seeds.
_SAMPLE_SIZE, _SAMPLE_SEEDS = 1000, range(10**15, 10**15 + 20_000)
_ENOUGH_TO_JUDGE = 100  # winnable deals
_WINS_SHIFT = 48  # an ease has the wins in its high bits, above what breaks their ties
_MOST_LISTED = 30  # deals in a summary
_ROWS_CHECKED, _SHARES_CHECKED = 256, 32  # how much of a resumed file is graded again


@dataclass(frozen=True)
class Graded(Measure):
    """Each deal's verdict and, if it can be won, its rank among the game's winnable deals."""

    tries: int = TRIES
    scale: tuple[int, ...] = field(default=(), compare=False, repr=False)

    ROW = np.dtype(
        [
            ("seed", "i8"),
            ("status", "U7"),
            ("score", "i4"),
            ("win_share", "f8"),
            ("difficulty", "f8"),  # NaN unless the deal is won
            ("grade", "U7"),
        ]
    )
    COLUMNS = (*DEAL_COLUMNS, "status", "score", "win_share", "difficulty", "grade")
    SOMETIMES_EMPTY = ("difficulty",)
    ACTIVITY = "Grading"

    def __post_init__(self) -> None:
        if not 1 <= whole_number(self.tries, "tries") <= MOST_TRIES:
            raise InputError(f"{option('tries')} must be from 1 to {MOST_TRIES:,}")

    @cached_property
    def solver(self) -> Solved:
        return cast(Solved, choose_measure(self.variant, self.shuffle))

    @property
    def chunk_step(self) -> int:
        return min(self.solver.chunk_step, self.largest_chunk)

    @property
    def largest_chunk(self) -> int:
        return math.ceil((256 if self.variant.is_small else 16) * min(TRIES / self.tries, 1))

    def try_out(self, lot: Lot, heartbeat: Heartbeat) -> tuple[Integers, Integers, Integers]:
        """Return the solver's scores and lower bounds, and each deal's ease: higher is easier."""
        from golfsolve.hidden.quick import scores_of_deals

        variant, tries = self.variant, self.tries
        deals = deals_of(lot.decks(variant), variant)
        scores, bounds = self.solver.solve(deals, heartbeat)
        played = np.ones((len(deals), tries), np.int64)
        if (hopeful := bounds <= 0).any():
            played[hopeful] = scores_of_deals(deals.among(hopeful), variant, "ordinary", tries)
        wins = (played <= 0).sum(axis=1)
        # Under rules A and B most winnable deals get no wins, so near misses break the ties. A
        # try's nearness halves for each card that it leaves, up to 20, and `256 - played` separates
        # the tries that leave more. The sum, scaled to 200 tries, is multiplied by four for each
        # card, up to 10, that the solver's line leaves in the stock.
        nearness = ((1 << 20) >> np.clip(played, 0, 20)) + 256 - played
        tie_break = (nearness.sum(axis=1) * TRIES // tries) << 2 * np.clip(-scores, 0, 10)
        return scores, bounds, (wins << _WINS_SHIFT) + tie_break

    def rate(self, ease: Integers) -> tuple[Any, Any]:
        """Return the win share and the difficulty that go with each ease."""
        # The difficulty is the percentage of the sample that is easier, with ties counting half.
        harder, no_easier = (np.searchsorted(self.scale, ease, side) for side in ("left", "right"))
        tenths = 1000 - 500 * (harder + no_easier) // max(len(self.scale), 1)
        return six_decimals((ease >> _WINS_SHIFT) / self.tries), tenths / 10

    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        scores, bounds, ease = self.try_out(lot, heartbeat)
        win_shares, difficulties = self.rate(ease)
        statuses, won = statuses_of(scores, bounds), scores <= 0
        return self.new_rows(
            seed=lot.seeds,
            status=statuses,
            score=scores,
            win_share=win_shares,
            difficulty=np.where(won, difficulties, math.nan),
            grade=np.where(won, grade_of(win_shares, difficulties), statuses),
        )

    def format(self, row: np.void) -> dict[str, str]:
        share = f"{row['win_share']:.6f}".removesuffix("000")
        difficulty = f"{row['difficulty']:.1f}" if row["status"] == "won" else ""
        return super().format(row) | {"win_share": share, "difficulty": difficulty}

    @classmethod
    def parse(cls, variant: Variant, shuffle: str, cells: Cells) -> Parsed:
        status, score = cells.status(), cells.whole("score")
        win_share = cells.number("win_share", 0, 1)
        difficulty, grade, possible = math.nan, cells.word("grade"), [status]
        if score <= 0:
            difficulty = round(cells.number("difficulty", 0, 100) * 10) / 10
            # Files of versions 1.1 and 1.2 have grades with no floors.
            possible = [grade_of(win_share, difficulty), grade_of(1.0, difficulty)]
        lowest, highest = score_limits(variant)
        score_fits = lowest <= score <= highest and (score <= 0) == (status == "won")
        if not score_fits or grade not in possible:
            raise cls.impossible(variant, cells)
        return cls(variant, shuffle), (status, score, win_share, difficulty, grade)

    def new_tally(self, decks: StoredDecks | None = None) -> "GradeTally":
        return GradeTally(self, decks)


def grade_of(win_share: Any, difficulty: Any) -> Any:
    """Return each winnable deal's grade: its third of the scale, or harder if it misses a floor."""
    third = np.minimum(difficulty * 3 // 100, 2).astype(int)
    floors_missed = sum(win_share < floor for floor in FLOORS.values())
    return np.take(WINNABLE_GRADES, np.maximum(third, floors_missed))


@dataclass(frozen=True)
class _Sampled(Graded):
    """Measures the ease of each winnable deal. Unlike a grade, that needs no scale."""

    ROW = np.dtype([("seed", "i8"), ("ease", "i8")])

    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        scores, _, ease = self.try_out(lot, heartbeat)
        return self.new_rows(seed=lot.seeds, ease=ease)[scores <= 0]


class GradeTally(Tally):
    """How many deals have each grade, and how often the ordinary player wins them."""

    measure: Graded

    def __init__(self, measure: Graded, decks: StoredDecks | None = None) -> None:
        super().__init__(measure, decks)
        self.counts = dict.fromkeys(GRADES, 0)
        self.never_won = dict.fromkeys(WINNABLE_GRADES, 0)  # by the ordinary player
        self.rows: list[np.void] = []  # every row, if they are few enough to list
        self._millionths = Counter[str]()  # the sum of the win shares, by grade

    def _count(self, rows: Rows, is_repeat: Mask) -> None:
        self.rows = [*self.rows, *rows] if self.deals <= _MOST_LISTED else []
        for grade in GRADES:
            shares = rows["win_share"][rows["grade"] == grade]
            self.counts[grade] += len(shares)
            self._millionths[grade] += round(shares.sum() * MILLION)
            if grade in self.never_won:
                self.never_won[grade] += int((shares == 0).sum())

    @property
    def win_shares(self) -> dict[str, float]:
        """The share of its tries that the player won, for each grade that has a deal."""
        return {g: self._millionths[g] / (MILLION * n) for g, n in self.counts.items() if n}

    @property
    def rare_grades(self) -> dict[str, float]:
        """The grades that under a tenth of the game's winnable deals have, with their shares.

        The scale's sample shows that. So do a saved file's rows, if it has no gaps.
        """
        counts = Counter[str]()
        if self.measure.scale:
            counts.update(grade_of(*self.measure.rate(np.array(self.measure.scale))).tolist())
        elif self.deals > self.last_seed - self.first_seed:
            counts.update({grade: self.counts[grade] for grade in WINNABLE_GRADES})
        if counts.total() < _ENOUGH_TO_JUDGE:
            return {}
        shares = {grade: counts[grade] / counts.total() for grade in WINNABLE_GRADES}
        return {grade: share for grade, share in shares.items() if share < 0.1}

    def _figures(self) -> dict[str, Any]:
        return {"grades": self.counts, "win_shares": self.win_shares, "never_won": self.never_won}


@dataclass(frozen=True)
class Wanted:
    """What a level must have: one of some grades, and a win share within any limits."""

    grades: Sequence[str] = GRADES
    percent: tuple[int, int] | None = None  # the lowest and highest win share, of a winnable deal

    def matches(self, rows: Rows) -> Mask:
        wanted = np.isin(rows["grade"], self.grades)
        if self.percent:
            wanted &= (rows["status"] == "won") & self._in_range(rows["win_share"])
        return wanted

    def _in_range(self, shares: Any) -> Any:
        lowest, highest = self.percent or (0, 100)
        return (lowest / 100 <= shares) & (shares <= highest / 100)

    def check(self, tries: int) -> None:
        """Raise InputError if no deal could be wanted, whatever its cards."""
        shares = six_decimals(np.arange(tries + 1) / tries)
        if not len(shares := shares[self._in_range(shares)]):
            cause = f"no share of {tries:,} tries is in that range"
            raise InputError(f"{cause}: raise {option('tries')}")
        floors = [FLOORS.get(grade, 0) for grade in self.grades if grade in WINNABLE_GRADES]
        if self.percent and min(floors, default=2) > shares.max():
            needs = f"easy needs {FLOORS['easy']:.0%} and medium {FLOORS['medium']:.0%}"
            raise InputError(f"no deal is {self}: {needs if floors else 'it must be winnable'}")

    def __str__(self) -> str:
        words = [] if self.grades == GRADES and self.percent else [listed(self.grades, "or")]
        words += ["won in {}% to {}% of tries".format(*self.percent)] if self.percent else []
        return " and ".join(words)


@dataclass
class Grading(Survey):
    """A survey of one `Graded` measure. With `wanted`, it keeps only such deals, and each once."""

    wanted: Wanted | None = None
    count: int | None = None  # with `wanted`, how many deals to keep
    gave_up: bool = field(default=False, init=False)  # after MOST_IN_A_ROW seeds with none to keep
    _kept: set[int] = field(default_factory=set, init=False)  # the hashes of those deals

    @property
    def measure(self) -> Graded:
        return cast(Graded, self.measures[0])

    def run(self) -> Chunks:
        scale = self._scale()
        if len(scale) < _ENOUGH_TO_JUDGE:
            few = f"{counted(len(scale), 'winnable deal')} in a sample of {len(_SAMPLE_SEEDS):,}"
            notice(f"This game has {few}, so difficulty is rough.")
        self.measures = [replace(self.measure, scale=tuple(scale.tolist()))]
        return super().run()

    def levels(self, chunk: Chunk) -> Iterator[dict[str, Any]]:
        """Yield each row as JSON, with its position and, if it is won, a line with its score."""
        from golfsolve.search.searcher import Searcher

        measure, rows = self.measure, chunk[self.measure]
        variant, solver, searcher = measure.variant, measure.solver, Searcher(measure.variant)
        for row, deck in zip(rows, self.source.lot(rows["seed"]).decks(variant), strict=True):
            fields = dict(zip(measure.ROW.names or (), row.item(), strict=True))
            position, score, moves = position_of(deck, variant), fields["score"], None
            if score <= 0:
                if solver.goal == "score" or solver.engine == "sweep":
                    # The score is proven best, so the search may stop on reaching it.
                    line = searcher.solve(position, "score", None, score)
                else:
                    line = searcher.solve(position, solver.goal, solver.budget)
                assert line.score == score
                moves = list(map(move_json, line.moves))
            else:
                fields["difficulty"] = None  # JSON has no NaN
            fields["name"] = self.decks and self.decks.name_of(fields["seed"])
            yield measure.settings | fields | {"position": board_json(position), "moves": moves}

    # The scale

    def _scale(self) -> Integers:
        """Return the game's scale, from the cache if it is there."""
        from golfsolve.jit import cache

        recipe = __version__, self.measure.variant.name, self.measure.tries
        name = f"scale-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:32]}.kernel"
        if (saved := cache.read(name)) is None:
            saved = np.sort(np.array(self._sample(), "<i8")).tobytes()
            with suppress(OSError):  # it is then made again next time
                cache.write(name, saved)
        return np.frombuffer(saved, "<i8")

    def _sample(self) -> list[int]:
        """Return the ease of each deal in the game's sample."""
        sampled, ease = _Sampled(self.measure.variant, "politaire", self.measure.tries), list[int]()
        chunks = self.workers.chunks([sampled], Seeds(SHUFFLES["politaire"]), _SAMPLE_SEEDS)
        meter = self.meter("Setting this game's scale, once", _SAMPLE_SIZE, "deals", 0)
        with meter as advance, closing(chunks):
            for chunk in chunks:
                ease += chunk[sampled]["ease"].tolist()
                advance(len(chunk[sampled]))
                if len(ease) >= _SAMPLE_SIZE:
                    break
        return ease[:_SAMPLE_SIZE]

    # Choosing levels

    @property
    def total(self) -> int | None:
        return self.count if self.wanted else super().total

    def _choose(self, rows: Rows, kept: set[int]) -> Mask:
        """Return which rows are wanted and are not among the deals `kept`, and add them to it."""
        if not self.wanted:
            return np.ones(len(rows), bool)
        chosen = self.wanted.matches(rows)
        hashes = deal_hashes(self.source.lot(rows["seed"][chosen]), self.measure.variant)
        for index, deal in zip(np.flatnonzero(chosen), hashes.tolist(), strict=True):
            chosen[index] = deal not in kept
            kept.add(deal)
        return chosen

    def _new_chunks(self, seeds: range | Integers, done: int) -> Chunks:
        limit = MOST_IN_A_ROW if self.wanted and not self.decks else None
        passed_over = 0
        with closing(super()._new_chunks(seeds, done)) as chunks:
            while done != self.count and not self.gave_up and (chunk := next(chunks, None)):
                rows, kept = chunk[self.measure], []
                for index, is_chosen in enumerate(self._choose(rows, self._kept).tolist()):
                    passed_over = 0 if is_chosen else passed_over + 1
                    kept += [index] * is_chosen
                    self.gave_up = passed_over == limit
                    if done + len(kept) == self.count or self.gave_up:
                        break
                done += len(kept)
                yield {self.measure: rows[kept]}

    # Resuming. A file records neither its tries nor why it skips a seed, so some of its deals are
    # graded again. The whole file is checked before any of its rows is used.

    def _saved_chunks(self, csv: CsvFile, seeds: range) -> Iterator[Chunk]:
        self._check_saved(csv, seeds)
        for chunk in csv.read_back(seeds, may_skip=bool(self.wanted)):
            self._choose(chunk[self.measure], self._kept)
            yield chunk

    def _check_saved(self, csv: CsvFile, seeds: range) -> None:
        """Refuse a file whose rows this job would not have written."""
        first = telling = np.empty(0, Graded.ROW)
        count, all_wanted = 0, True
        for chunk in csv.read_back(seeds, may_skip=bool(self.wanted)):
            rows = chunk[self.measure]
            won = rows[rows["status"] == "won"]
            if (won["grade"] != grade_of(won["win_share"], won["difficulty"])).any():
                raise csv.refusal(
                    "its grades ignore the win shares that easy and medium need, so they are from "
                    f"an earlier golfsolve. To grade again, give {option('force', True)} instead"
                )
            count += len(rows)
            all_wanted &= not self.wanted or bool(self.wanted.matches(rows).all())
            first = np.concatenate([first, rows])[:_ROWS_CHECKED]
            # A share of 0 or 1 may well come out the same with any number of tries.
            telling = np.concatenate([telling, rows[rows["win_share"] % 1 > 0]])[:_SHARES_CHECKED]
        if not count:
            return
        fields = ["seed", "win_share"]
        again = self._grade_again(telling["seed"])
        if [row for rows in again for row in rows[fields].tolist()] != telling[fields].tolist():
            raise csv.refusal(f"it is from a job with another {option('tries')}")
        # A file may have a deal twice, so both sides leave out the repeats.
        again, kept = self._grade_again(range(seeds.start, first["seed"][-1] + 1)), set[int]()
        fresh = [row for rows in again for row in rows[self._choose(rows, kept)][fields].tolist()]
        if not all_wanted or fresh != first[self._choose(first, set())][fields].tolist():
            options = listed(map(option, ["only", "win_share", "tries", "start"]), "or")
            raise csv.refusal(f"it is from a job with another {options}, or rows are missing")
        if self.count and count > self.count:
            raise csv.goes_past(self.count)

    def _grade_again(self, seeds: range | Integers) -> Iterator[Rows]:
        with closing(self.workers.chunks(self.measures, self.source, seeds)) as chunks:
            yield from (chunk[self.measure] for chunk in chunks)
