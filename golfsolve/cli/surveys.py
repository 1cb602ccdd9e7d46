"""What `batch`, `grade` and `reproduce` share: their deals, their workers and their CSV."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from golfsolve.cli import options
from golfsolve.cli.files import check_chart_path, display_name, file_notices, open_input
from golfsolve.dealing.shuffles import find_shuffle
from golfsolve.errors import InputError, RunError, counted, in_file, located
from golfsolve.game.rules import one_of
from golfsolve.game.variants import CLASSIC, Variant, table_order
from golfsolve.notation.deal_files import stored_decks
from golfsolve.notation.decks import Order
from golfsolve.notation.seeds import settle_seed
from golfsolve.notation.writing import board_json, move_json
from golfsolve.views.terminal import notice, progress, with_spinner, write_json

if TYPE_CHECKING:
    from golfsolve.dealing.sources import DealSource
    from golfsolve.surveys.base import Chunk, Measure, Tally
    from golfsolve.surveys.csv_output import CsvOutput
    from golfsolve.surveys.run import Runner
    from golfsolve.surveys.scores import Summary


@dataclass(frozen=True)
class Survey:
    """The options of a run over many deals: which deals, where to compute, and where to write."""

    start: int | str | None = None
    shuffle: str | None = None
    deals: str | None = None
    order: Order | None = None
    jobs: int | None = None
    scheduler: str | None = None
    output: str | None = None
    resume: bool = False
    force: bool = False

    def __post_init__(self) -> None:
        if self.resume and self.force:
            raise InputError("--resume continues a file and --force replaces it: choose one")
        if self.resume and self.output is None:
            raise InputError("--resume needs the file to continue: add -o FILE")
        if self.deals is None and self.order:
            raise InputError("--order is for the decks of a file: add --deals FILE")
        if self.deals is not None and (self.shuffle or isinstance(self.start, str)):
            raise InputError("--deals gives the cards itself, so it cannot go with a shuffle")
        with suppress(OSError):
            if self.deals and self.output and Path(self.deals).samefile(self.output):
                raise located("the CSV would replace the deals: give it another name", self.output)

    def source(
        self, variants: Sequence[Variant], count: int | None, stack: ExitStack
    ) -> tuple[DealSource, range]:
        """Return the source of the deals, and their seeds. A `count` of None takes every deal.

        The deals of a file have their numbers in it, from 1, as their seeds.
        """
        from golfsolve.dealing.sources import Seeds

        if self.deals is None:
            first, numbering = None, find_shuffle(self.shuffle)
            if self.start is not None:
                first, numbering = settle_seed(self.start, self.shuffle)
            seeds = numbering.batch_seeds(first, count)
            for variant in variants:
                numbering.check_variant(variant)
            return Seeds(numbering), seeds
        with (
            in_file(display_name(self.deals)),
            open_input(self.deals) as file,
            progress("Reading", None),
        ):
            decks = stored_decks(file, variants, self.order, partial(file_notices, self.deals))
        stack.enter_context(closing(decks))
        first = 1 if self.start is None else int(self.start)
        if not 1 <= first <= decks.count:
            cause = f"--start {first} is out of range: its deals run from 1 to {decks.count:,}"
            raise located(cause, display_name(self.deals))
        return decks, range(first, decks.count + 1)[:count]

    def open_csv(self, measures: Sequence[Measure], stack: ExitStack) -> CsvOutput | None:
        """Open the CSV that -o names, if any. It stays open until `stack` is closed."""
        from golfsolve.surveys.csv_output import IfExists, open_output

        if self.output is None:
            return None
        if_exists: IfExists = "resume" if self.resume else "replace" if self.force else "refuse"
        return stack.enter_context(open_output(self.output, measures, if_exists))

    def runner(self, stack: ExitStack) -> Runner:
        """Return the function that computes chunks, on this machine's threads or a Dask cluster."""
        from golfsolve.surveys.run import run_chunks

        if self.scheduler is None:
            return partial(run_chunks, jobs=self.jobs)
        from golfsolve.surveys.cluster import connect

        return partial(stack.enter_context(connect(self.scheduler)).run_chunks, jobs=self.jobs)

    def run(
        self, measures: Sequence[Measure], source: DealSource, seeds: range, label: str
    ) -> Summary:
        """Measure every deal that the CSV does not have yet, and return the summary of them all."""
        from golfsolve.surveys.csv_output import CsvFile
        from golfsolve.surveys.run import write_and_tally
        from golfsolve.surveys.scores import Summary

        summary, count = Summary(), seeds.stop - seeds.start

        def show_progress(chunk: Chunk) -> None:
            advance(len(chunk[measures[0]]))

        def take_saved(chunk: Chunk) -> None:
            summary.add(chunk)
            show_progress(chunk)

        with ExitStack() as stack:
            csv = self.open_csv(measures, stack)
            if isinstance(csv, CsvFile) and self.resume:
                with progress("Reading", count, "deals") as advance:
                    seeds = csv.read_back(seeds, take_saved)
            chunks = self.runner(stack)(measures, source, seeds)
            saved, began = summary.deals, time.monotonic()
            if saved:
                notice(f"{self.output} has {saved:,} of the {counted(count, 'deal')} already.")
            with progress(label, count, "deals", saved) as advance:
                write_and_tally(chunks, summary, csv, show_progress)
        if sys.stderr.isatty() and count > saved:
            notice(f"{counted(count - saved, 'deal')} took {time.monotonic() - began:,.1f} s.")
        return summary

    def show(self, tallies: Sequence[Tally], stream: TextIO) -> None:
        """Print the summary as text, with the names of this survey's files."""
        from golfsolve.views.summaries import show_summaries

        csv_file = None if self.output == "-" else self.output
        show_summaries(tallies, stream, self.deals and display_name(self.deals), csv_file)

    @property
    def summary_stream(self) -> TextIO:
        """Where the summary goes: to standard error if the rows go to standard output."""
        return sys.stderr if self.output == "-" else sys.stdout


@click.command()
@click.option(
    "--count", type=options.Number(1), help="How many deals.  [default: 10k, or all of --deals]"
)
@options.variants
@options.goal
@options.budget
@options.players
@click.option(
    "--hidden-stock",
    is_flag=True,
    help="Find each deal's exact chance to win with the stock face down, as `odds` does.",
)
@options.engine
@options.survey
@options.plot
@options.as_json
def batch(
    count: int | None,
    variants: tuple[Variant, ...],
    goal: str | None,
    budget: int | None,
    players: tuple[str, ...],
    hidden_stock: bool,
    engine: str,
    plot: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Solve or play many deals, and sum them up.

    It prints each game's win rate and scores, and compares the games on the same deals. With -o it
    also writes a row for each deal, and with --resume it continues a file that is unfinished.

    \b
    golfsolve batch --count 10k -o deals.csv
    golfsolve batch -v tripeaks --player random,greedy
    """
    from golfsolve.surveys.measures import choose_measure

    survey = Survey(**settings)
    other_files = [*filter(None, [survey.output, survey.deals])]
    check_chart_path(plot, survey.resume or survey.force, other_files)
    with ExitStack() as stack:
        source, seeds = survey.source(variants, count or (None if survey.deals else 10_000), stack)
        measures = [
            choose_measure(variant, source.name, goal, budget, engine, hidden_stock, player)
            for variant in sorted(variants, key=table_order)
            for player in players or [None]
        ]
        summary = survey.run(measures, source, seeds, "Playing" if players else "Solving")
    present(summary.tallies, as_json, plot, survey)


if TYPE_CHECKING:
    from golfsolve.dealing.sources import DealSource
    from golfsolve.surveys.base import Chunk, Rows
    from golfsolve.surveys.csv_output import CsvFile
    from golfsolve.surveys.grades import Graded, Selection
    from golfsolve.surveys.run import Chunks

_CHECKED_AGAIN = 256  # how many seeds are graded again, to check a file resumed with --only


@click.command()
@click.option(
    "--count",
    type=options.Number(1),
    help="How many deals to grade or, with --only, to keep.  [default: 1,000, or all of --deals]",
)
@options.one_variant()
@click.option(
    "--only",
    metavar="GRADES",
    help="Keep only these grades, as a comma list: easy, medium, hard, lost, unknown. "
    "A deal that comes up again is skipped.",
)
@options.survey
@click.option(
    "--json", "as_json", is_flag=True, help="Print each deal with its cards and solution."
)
def grade(
    count: int | None, variant: Variant, only: str | None, as_json: bool, **settings: Any
) -> None:
    """Grade deals as easy, medium or hard.

    A simulated ordinary player tries each winnable deal 200 times. Its difficulty, from 0 to 100,
    is its rank among the winnable deals of its game. The easiest third are easy, and so on.

    \b
    golfsolve grade -v tripeaks --count 1000 --only easy,hard --json > levels.jsonl
    """
    from golfsolve.surveys import grades
    from golfsolve.surveys.csv_output import CsvFile
    from golfsolve.surveys.grades import GRADES, Graded
    from golfsolve.surveys.run import write_and_tally
    from golfsolve.surveys.scores import Summary

    survey = Survey(**settings)
    names = [] if only is None else only.split(",")
    wanted = [one_of(GRADES, name.strip(), "grade") for name in names]
    if as_json and survey.output == "-":
        raise InputError("--json and -o - would both write to standard output: choose one")
    count = count or (None if survey.deals else 1000)
    gave_up = None
    with ExitStack() as stack:
        source, seeds = survey.source([variant], None if wanted else count, stack)
        measure, summary = Graded(variant, source.name), Summary()
        csv, run = survey.open_csv([measure], stack), survey.runner(stack)
        with progress("Setting the scale", grades.SAMPLE_SIZE, "deals") as advance:
            measure = grades.with_scale(measure, run, advance)
        total = count if wanted else len(seeds)
        new_selection = partial(grades.Selection, wanted, source, variant)
        selection = new_selection()

        def print_levels(chunk: Chunk) -> None:
            if as_json:
                _print_levels(measure, source, chunk[measure])

        def take_saved(chunk: Chunk) -> None:
            selection.accepts(chunk[measure])  # it remembers these deals, so none is kept again
            summary.add(chunk)
            print_levels(chunk)

        def after_each(chunk: Chunk) -> None:
            print_levels(chunk)
            advance(len(chunk[measure]))

        if isinstance(csv, CsvFile) and survey.resume:
            # The whole file is checked before any of its deals is printed.
            if wanted:
                _check_selection(csv, seeds, count, new_selection, partial(run, [measure], source))
            else:
                csv.read_back(seeds, lambda chunk: None)
            seeds = csv.read_back(seeds, take_saved, may_skip=bool(wanted))
            if summary.deals:
                notice(f"{csv.name} has {counted(summary.deals, 'deal')} already.")
        chunks = run([measure], source, seeds)
        if wanted:
            limit = None if survey.deals else grades.MOST_IN_A_ROW
            chunks = selection.filter(chunks, count and count - summary.deals, limit)
        try:
            with progress("Grading", total, "deals", summary.deals) as advance:
                write_and_tally(chunks, summary, csv, after_each)
        except grades.GaveUpError as error:
            gave_up = error
    if summary.deals:
        survey.show(summary.tallies, sys.stderr if as_json else survey.summary_stream)
    if gave_up:
        raise RunError(f"found {summary.deals:,} of {counted(count or 0, 'deal')}, and {gave_up}")
    if summary.deals < (count or 1):
        notice(
            f"There are no more deals to try, so it stopped at {counted(summary.deals, 'deal')}."
        )


def _check_selection(
    csv: CsvFile,
    seeds: range,
    count: int | None,
    new_selection: Callable[[], Selection],
    regrade: Callable[[range], Chunks],
) -> None:
    """Refuse a saved file that this job's --only and --count would not have written.

    A file does not say why it skips a seed, so its first seeds are graded again and compared with
    its rows. A saved row that repeats an earlier deal is allowed, since its grade is still correct.
    """
    saved, fresh = new_selection(), new_selection()
    first_saved: list[bytes] = []
    saved_grades: Counter[str] = Counter()

    def first_kept(chunk: Chunk, selection: Selection) -> list[bytes]:
        [rows] = chunk.values()
        early = rows[rows["seed"] - seeds.start < _CHECKED_AGAIN]
        return [row.tobytes() for row in early[selection.accepts(early)]]

    def look_at(chunk: Chunk) -> None:
        [rows] = chunk.values()
        saved_grades.update(rows["grade"].tolist())
        first_saved.extend(first_kept(chunk, saved))

    rest = csv.read_back(seeds, look_at, may_skip=True)
    again = regrade(range(seeds.start, min(rest.start, seeds.start + _CHECKED_AGAIN)))
    first_fresh = [row for chunk in again for row in first_kept(chunk, fresh)]
    if first_saved != first_fresh or not set(saved_grades) <= set(saved.grades):
        cause = "it is from a job with another --only or --start, or rows are missing"
        raise located(f"cannot resume: {cause}", csv.name)
    if count and saved_grades.total() > count:
        cause = f"it goes past the {counted(count, 'deal')} asked for: raise --count"
        raise located(f"cannot resume: {cause}", csv.name)


def _print_levels(measure: Graded, source: DealSource, rows: Rows) -> None:
    """Print each row as JSON, with its position and its winning line."""
    from golfsolve.surveys.grades import with_lines

    for row, position, moves in with_lines(measure, source, rows):
        fields = measure.settings | dict(zip(measure.ROW.names or (), row.item(), strict=True))
        if moves is None:
            fields["difficulty"] = None  # JSON has no NaN
        line = {"position": board_json(position), "moves": moves and list(map(move_json, moves))}
        write_json(fields | line)


if TYPE_CHECKING:
    from golfsolve.surveys.base import Tally


@click.command()
@click.argument("files", metavar="CSV...", type=options.FILE, nargs=-1, required=True)
@options.plot
@options.force
@options.as_json
def report(files: tuple[str, ...], plot: str | None, force: bool, as_json: bool) -> None:
    """Sum up and chart saved batches.

    It reads the CSV files that batch, grade and reproduce write, even after a spreadsheet has saved
    them. A deal that is in several files counts once. The name - stands for standard input.

    \b
    golfsolve report deals.csv --plot deals.png
    """
    from golfsolve.surveys.csv_input import Saved, summarise

    check_chart_path(plot, force, files)
    saved, size = [], 0
    for file in dict.fromkeys(files):
        with in_file(display_name(file)):  # a missing file is named before any other is read
            size += 0 if file == "-" else Path(file).stat().st_size
        is_pipe = file == "-" or not Path(file).is_file()
        saved.append(Saved(display_name(file), partial(open_input, file), is_pipe))
    with progress("Reading", size or None) as advance:
        tallies = summarise(saved, advance).tallies
    present(tallies, as_json, plot)


def present(
    tallies: Sequence[Tally], as_json: bool, plot: str | None, survey: Survey | None = None
) -> None:
    """Print a summary as text or JSON, and save any chart, even if the output pipe has closed."""
    survey = survey or Survey()
    try:
        if as_json:
            for tally in tallies:
                write_json(tally.as_json(), survey.summary_stream)
        else:
            survey.show(tallies, survey.summary_stream)
    finally:
        draw(tallies, plot)


def draw(tallies: Sequence[Tally], plot: str | None) -> None:
    """Save the chart, if one was asked for."""
    if plot is not None:
        from golfsolve.views.charts import save_charts

        save_charts(tallies, Path(plot))


@click.command()
@click.option(
    "--count",
    type=options.Number(1, 100_000),
    help="Solve only a sample of his 100,000 deals, and check that his win rates fit it.",
)
@options.variants
@options.engine
@options.jobs
@options.output
@options.resume
@options.plot
@options.force
@options.as_json
def reproduce(
    count: int | None,
    variants: tuple[Variant, ...],
    engine: str,
    jobs: int | None,
    output: str | None,
    resume: bool,
    plot: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Recompute Jan Wolter's published figures.

    In 2013 Wolter solved Politaire's seeds 0 to 99,999 under the rules A, B and C. This solves the
    same deals, sums them up, and sets our figures beside his. A mismatch gives exit status 1.
    """
    from golfsolve.dealing.shuffles import SHUFFLES
    from golfsolve.dealing.sources import Seeds
    from golfsolve.surveys import wolter
    from golfsolve.surveys.measures import Solved
    from golfsolve.surveys.scores import ScoreTally

    if not all(variant in CLASSIC for variant in variants):
        raise InputError("Wolter's table has only A, B and C")
    variants = tuple(each for each in CLASSIC if each in variants)
    measures = [Solved.with_defaults(variant, "politaire", engine=engine) for variant in variants]
    survey = Survey(jobs=jobs, output=output, resume=resume, force=force)
    check_chart_path(plot, resume or force, [output] if output else [])
    source, seeds = Seeds(SHUFFLES["politaire"]), range(count or wolter.DEALS)
    summary = survey.run(measures, source, seeds, "Solving")
    tallies = [tally for tally in summary.tallies if isinstance(tally, ScoreTally)]
    comparisons = with_spinner(
        "Solving his named seeds", lambda: list(map(wolter.compare, tallies))
    )
    matches = [all(each.matches is not False for each in own) for own in comparisons]

    stream = survey.summary_stream
    with suppress(BrokenPipeError):  # a mismatch must still give exit status 1
        if as_json:
            for tally, own, matched in zip(tallies, comparisons, matches, strict=True):
                figures = [each._asdict() for each in own]
                write_json({**tally.as_json(), "matches": matched, "published": figures}, stream)
        else:
            from golfsolve.views.summaries import show_comparisons

            survey.show(tallies, stream)
            show_comparisons(tallies, comparisons, all(matches), stream)
    draw(tallies, plot)
    if not all(matches):
        raise RunError("our figures do not match the published ones")
