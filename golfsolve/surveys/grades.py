"""Deals graded by how hard they are for a simulated ordinary player to win."""

import logging
import math
import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import DealSource, Lot, Seeds, position_of, repeat_finder
from golfsolve.errors import RunError, counted, listed
from golfsolve.game.position import Move, Position
from golfsolve.game.ranks import deals_of
from golfsolve.game.solution import NO_LOWER_BOUND
from golfsolve.game.variants import Variant
from golfsolve.jit import Integers
from golfsolve.progress import Heartbeat
from golfsolve.surveys.base import (
    DEAL_COLUMNS,
    Cells,
    Mask,
    Measure,
    Rows,
    Tally,
    read_number,
    read_status,
    read_whole,
    score_limits,
    tidy,
)
from golfsolve.surveys.measures import Solved, statuses_of
from golfsolve.surveys.run import Chunks, Runner

WINNABLE_GRADES = ("easy", "medium", "hard")
GRADES = (*WINNABLE_GRADES, "lost", "unknown")
TRIES = 200  # by the ordinary player, at each deal


class Trial(NamedTuple):
    """The solver's and the ordinary player's results on some deals, with one entry for each."""

    scores: Integers  # the solver's
    bounds: Integers  # the solver's lower bounds
    wins: Integers  # how many of its tries the player won
    ease: Integers  # higher for an easier deal; only the order of these numbers matters


@dataclass(frozen=True)
class Graded(Measure):
    """Each deal's verdict and, if it can be won, its rank among the game's winnable deals."""

    # The ease of a fixed sample of winnable deals, ascending. The game determines it.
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

    @cached_property
    def solver(self) -> Solved:
        return Solved.with_defaults(self.variant, self.shuffle)

    @property
    def chunk_step(self) -> int:
        return self.solver.chunk_step

    @property
    def largest_chunk(self) -> int:
        return 256 if self.variant.is_small else 16

    def try_out(self, lot: Lot, heartbeat: Heartbeat) -> Trial:
        """Solve the deals, and let the ordinary player try each one that is not proven lost."""
        from golfsolve.hidden.quick import scores_of_deals

        deals = deals_of(lot.decks(self.variant), self.variant)
        scores, bounds = self.solver.solve(deals, heartbeat)
        played = np.ones((len(deals), TRIES), np.int64)
        if (hopeful := bounds <= 0).any():
            played[hopeful] = scores_of_deals(deals.among(hopeful), self.variant, "ordinary", TRIES)
        wins = (played <= 0).sum(axis=1)
        # Ease is ordered by wins first. Under rules A and B most winnable deals get no wins, so
        # near misses break the ties. A try's nearness halves for each card that it leaves, up to
        # 20, and `256 - played` separates the tries that leave more. The sum over the tries is
        # multiplied by four for each card, up to 10, that the solver's line leaves in the stock.
        nearness = ((1 << 20) >> np.clip(played, 0, 20)) + 256 - played
        spare_draws = np.clip(-scores, 0, 10)
        return Trial(scores, bounds, wins, (wins << 52) + (nearness.sum(axis=1) << 2 * spare_draws))

    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        scores, bounds, wins, ease = self.try_out(lot, heartbeat)
        # The difficulty is the percentage of the sample that is easier, with ties counting half.
        harder, no_easier = (np.searchsorted(self.scale, ease, side) for side in ("left", "right"))
        tenths = 1000 - 500 * (harder + no_easier) // max(len(self.scale), 1)
        statuses, won = statuses_of(scores, bounds), scores <= 0
        return self.new_rows(
            seed=lot.seeds,
            status=statuses,
            score=scores,
            win_share=wins / TRIES,
            difficulty=np.where(won, tenths / 10, math.nan),
            grade=np.where(won, _grade_of(tenths), statuses),
        )

    def format(self, row: np.void) -> dict[str, str]:
        difficulty = f"{row['difficulty']:.1f}" if row["status"] == "won" else ""
        decimals = {"win_share": f"{row['win_share']:.3f}", "difficulty": difficulty}
        return super().format(row) | decimals

    @classmethod
    def parse(cls, variant: Variant, shuffle: str, cells: Cells) -> tuple[Measure, tuple[Any, ...]]:
        status, score = read_status(cells), read_whole(cells["score"], "score")
        win_share = round(read_number(cells, "win_share", 0, 1) * TRIES) / TRIES
        difficulty, grade = math.nan, status
        if score <= 0:
            tenths = round(read_number(cells, "difficulty", 0, 100) * 10)
            difficulty, grade = tenths / 10, _grade_of(tenths)
        lowest, highest = score_limits(variant)
        score_fits = lowest <= score <= highest and (score <= 0) == (status == "won")
        if not score_fits or tidy(cells["grade"]) != grade:
            raise cls.impossible(variant, cells)
        return cls(variant, shuffle), (status, score, win_share, difficulty, grade)

    def new_tally(self) -> "GradeTally":
        return GradeTally(self)

    @property
    def order(self) -> tuple[Any, ...]:
        return 2, self.game_order


def _grade_of(tenths: int | Integers) -> Any:
    """Return the grade of each difficulty, given in tenths. A grade covers a third of the scale."""
    return np.take(WINNABLE_GRADES, tenths * 3 // 1000, mode="clip")


class GradeTally(Tally):
    """How many deals have each grade, and how often the ordinary player wins them."""

    def __init__(self, measure: Graded) -> None:
        super().__init__(measure)
        self.counts = dict.fromkeys(GRADES, 0)
        self.never_won = dict.fromkeys(WINNABLE_GRADES, 0)  # by the ordinary player
        self._wins = Counter[str]()

    def _count(self, rows: Rows, is_repeat: Mask) -> None:
        for grade in GRADES:
            shares = rows["win_share"][rows["grade"] == grade]
            self.counts[grade] += len(shares)
            self._wins[grade] += round(shares.sum() * TRIES)
            if grade in self.never_won:
                self.never_won[grade] += int((shares == 0).sum())

    @property
    def rests_on_near_misses(self) -> bool:
        """Whether near misses, and not wins alone, decided which deals are graded hard."""
        every_hard_one = 0 < self.never_won["hard"] == self.counts["hard"]
        return every_hard_one or self.never_won["easy"] + self.never_won["medium"] > 0

    @property
    def win_shares(self) -> dict[str, float]:
        """The share of its tries that the player won, for each grade that has a deal."""
        return {grade: self._wins[grade] / (TRIES * n) for grade, n in self.counts.items() if n}

    def _figures(self) -> dict[str, Any]:
        return {
            "deals": self.deals,
            "grades": self.counts,
            "win_shares": self.win_shares,
            "never_won": self.never_won,
        }


# A deal is graded by where its ease (see `Graded.try_out`) ranks on the game's *scale*: the sorted
# ease of the first SAMPLE_SIZE winnable deals among these Politaire seeds.
SAMPLE_SIZE, _SAMPLE_SEEDS = 1000, range(10**15, 10**15 + 20_000)
_ENOUGH_TO_JUDGE = 100  # winnable deals; with fewer, the scale is called rough
_PATIENCE = 3.0  # seconds of work on the scale before a notice says what takes so long
MOST_IN_A_ROW = 20_000  # a search for certain grades gives up after rejecting this many in a row

_log = logging.getLogger("golfsolve")


class GaveUpError(RunError):
    """A search for deals of certain grades met too many others in a row."""


@dataclass(frozen=True)
class _Sampled(Graded):
    """Measures the ease of each winnable deal. Unlike a grade, that needs no scale."""

    ROW = np.dtype([("seed", "i8"), ("ease", "i8")])

    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        trial = self.try_out(lot, heartbeat)
        return self.new_rows(seed=lot.seeds, ease=trial.ease)[trial.scores <= 0]


def with_scale(
    measure: Graded, run: Runner, found: Callable[[int], None] = lambda n: None
) -> Graded:
    """Sample the game's deals, and return the measure with its scale filled in.

    To report progress, `found` is called with the number of deals that each chunk adds.
    """
    sampled = _Sampled(measure.variant, "politaire")
    reason = (
        f"A grade is a rank among {SAMPLE_SIZE:,} winnable deals of {measure.variant.title}. "
        "Solving and playing that sample comes first, however few deals are graded."
    )
    explanation = threading.Timer(_PATIENCE, _log.info, [reason])
    ease: list[int] = []
    with closing(run([sampled], Seeds(SHUFFLES["politaire"]), _SAMPLE_SEEDS)) as chunks:
        explanation.start()
        try:
            for chunk in chunks:
                new = chunk[sampled]["ease"][: SAMPLE_SIZE - len(ease)].tolist()
                ease += new
                found(len(new))
                if len(ease) == SAMPLE_SIZE:
                    break
        finally:
            explanation.cancel()
    if len(ease) < _ENOUGH_TO_JUDGE:
        few = f"{counted(len(ease), 'winnable deal')} in a sample of {len(_SAMPLE_SEEDS):,}"
        _log.info(f"This game has {few}, so difficulty is rough.")
    return replace(measure, scale=tuple(sorted(ease)))


class Selection:
    """Chooses the deals that have one of some grades, and never the same deal twice."""

    def __init__(self, grades: Collection[str], source: DealSource, variant: Variant) -> None:
        self.grades = grades
        self._find_repeats = repeat_finder(source, variant)

    def accepts(self, rows: Rows) -> Mask:
        """Return which rows to keep, and remember their deals. Calls must come in order of seed."""
        wanted = np.isin(rows["grade"], list(self.grades))
        wanted[wanted] = ~self._find_repeats(rows["seed"][wanted])
        return wanted

    def filter(self, chunks: Chunks, count: int | None, limit: int | None) -> Chunks:
        """Yield chunks of the first `count` accepted deals. Fail if `limit` in a row are not."""
        passed_over = 0
        with closing(chunks):
            for chunk in chunks if count != 0 else ():
                [(measure, rows)] = chunk.items()
                kept = []
                for index, is_kept in enumerate(self.accepts(rows).tolist()):
                    passed_over = 0 if is_kept else passed_over + 1
                    if is_kept:
                        kept.append(index)
                    if len(kept) == count or passed_over == limit:
                        break
                yield {measure: rows[kept]}
                if passed_over == limit:
                    cause = f"{limit:,} deals in a row were not {listed(self.grades, 'or')}"
                    raise GaveUpError(f"stopped at the limit: {cause}")
                if count and not (count := count - len(kept)):
                    return


def with_lines(
    measure: Graded, source: DealSource, rows: Rows
) -> Iterator[tuple[np.void, Position, tuple[Move, ...] | None]]:
    """Yield each row with its position and, if it is won, a line that achieves its score."""
    from golfsolve.search.searcher import Searcher

    variant, solver = measure.variant, measure.solver
    searcher, decks = Searcher(variant), source.lot(rows["seed"]).decks(variant)
    for row, deck in zip(rows, decks, strict=True):
        position, score, moves = position_of(deck, variant), int(row["score"]), None
        if score <= 0:
            # A small game's score is already proven best, so the search may stop on reaching it.
            lower_bound = score if variant.is_small else NO_LOWER_BOUND
            line = searcher.solve(position, solver.goal, solver.budget, lower_bound)
            assert line.score == score
            moves = line.moves
        yield row, position, moves
