"""`report`: the summary of saved batches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from golfsolve.cli import options
from golfsolve.cli.files import check_chart_path, display_name, open_input
from golfsolve.cli.survey import Survey
from golfsolve.errors import in_file
from golfsolve.views.terminal import progress, write_json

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
