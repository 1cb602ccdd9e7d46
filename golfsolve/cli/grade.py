"""The `grade` command, which sorts winnable deals by how hard they are to win."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from golfsolve.cli import options
from golfsolve.cli.survey import Survey
from golfsolve.errors import InputError, RunError, counted, located
from golfsolve.game.rules import one_of
from golfsolve.game.variants import Variant
from golfsolve.notation.writing import board_json, move_json
from golfsolve.views.terminal import notice, progress, write_json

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
