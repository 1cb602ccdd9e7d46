"""What grading needs besides its measure: a scale, a choice of deals, and their winning lines."""

import logging
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import DealSource, Lot, Seeds, position_of
from golfsolve.errors import RunError, counted, listed
from golfsolve.game.position import Move, Position
from golfsolve.game.solution import NO_LOWER_BOUND
from golfsolve.game.variants import Variant
from golfsolve.progress import Heartbeat
from golfsolve.surveys.measures.base import Mask, Rows
from golfsolve.surveys.measures.graded import Graded
from golfsolve.surveys.repeats import repeat_finder
from golfsolve.surveys.run import Chunks, Runner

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
