"""`report`: the summary of saved batches."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from golfsolve.cli import options
from golfsolve.cli.files import check_chart_path, display_name
from golfsolve.cli.terminal import progress, write_json
from golfsolve.errors import in_file

if TYPE_CHECKING:
    from golfsolve.stats import Summary


@click.command()
@click.argument("files", metavar="CSV...", nargs=-1, required=True)
@options.plot
@options.force
@options.as_json
def report(files: tuple[str, ...], plot: str | None, force: bool, as_json: bool) -> None:
    """Sum up and chart saved batches.

    The files may be shards of one survey, may overlap, and may have been through a spreadsheet.
    A deal counts once; - is standard input.
    """
    from golfsolve.records.merge import Source, summarise

    check_chart_path(plot, force, files)
    with ExitStack() as stack:
        sources = [Source(display_name(file), _rereadable(file, stack)) for file in files]
        with progress("Reading", sum(path.stat().st_size for _, path in sources)) as advance:
            summaries = summarise(sources, advance)
    present(summaries, as_json, plot)


def _rereadable(file: str, stack: ExitStack) -> Path:
    """The file, or a passing copy of what a pipe gives."""
    import shutil
    import tempfile

    with in_file(display_name(file)):
        if file != "-" and not Path(file).is_fifo():
            Path(file).stat()  # a missing file is named before any other is read
            return Path(file)
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "batch.csv"
        with (
            sys.stdin.buffer if file == "-" else Path(file).open("rb") as source,
            copy.open("wb") as target,
        ):
            shutil.copyfileobj(source, target)
        return copy


def present(
    summaries: Sequence[Summary], as_json: bool, plot: str | None, stream: TextIO | None = None
) -> None:
    """Print summaries, and draw their charts even if nobody is reading."""
    try:
        if as_json:
            for summary in summaries:
                write_json(summary.as_json(), stream)
        else:
            from golfsolve.cli.views.summaries import show_summaries

            show_summaries(summaries, stream)
    finally:
        draw(summaries, plot)


def draw(summaries: Sequence[Summary], plot: str | None) -> None:
    if plot is not None:
        from golfsolve.cli.views.charts import save_charts

        save_charts(summaries, Path(plot))
