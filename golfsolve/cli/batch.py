"""`batch`: many numbered deals, to a CSV and a summary."""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

import click

from golfsolve.cli import options
from golfsolve.cli.files import check_chart_path
from golfsolve.cli.report import present
from golfsolve.cli.terminal import notice, progress
from golfsolve.errors import InputError, counted
from golfsolve.shuffles import SHUFFLES
from golfsolve.variants import Variant


@click.command()
@click.option("--count", type=options.Number(1), default="10k", show_default=True, help="Deals.")
@click.option("--start", type=options.Number(), help="First seed.  [default: the shuffle's first]")
@options.variants
@options.shuffle
@options.goal
@options.budget
@click.option(
    "--hidden-stock", is_flag=True, help="Value each deal as `odds` does; the goal defaults to win."
)
@options.engine
@options.jobs
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
@click.option("--output", "-o", metavar="FILE", help="Write a CSV; - is standard output.")
@click.option("--resume", is_flag=True, help="Continue the CSV, or start it if it is not there.")
@options.force
@options.plot
@options.as_json
def batch(
    count: int,
    start: int | None,
    variants: tuple[Variant, ...],
    shuffle: str,
    goal: str | None,
    budget: int | None,
    hidden_stock: bool,
    engine: str,
    jobs: int | None,
    scheduler: str | None,
    output: str | None,
    resume: bool,
    force: bool,
    plot: str | None,
    as_json: bool,
) -> None:
    """Solve many numbered deals, and sum them up."""
    from golfsolve.batch import plan, run_chunks, usable_cores
    from golfsolve.records.output import IfExists, open_output
    from golfsolve.records.rows import RowFormat
    from golfsolve.results import Integers
    from golfsolve.stats import add_chunk, new_summary

    tasks = [plan(variant, shuffle, goal, budget, engine, hidden_stock) for variant in variants]
    seeds = SHUFFLES[shuffle].batch_seeds(start, count)
    if resume and force:
        raise InputError("--resume continues a file and --force replaces it: choose one")
    if resume and output is None:
        raise InputError("--resume needs the file to continue: add -o FILE")
    check_chart_path(plot, resume or force, [output] if output else [])
    summaries = [new_summary(task.series) for task in tasks]

    def take(advance: Callable[[int], None], chunk: Integers, codes: Integers) -> None:
        add_chunk(summaries, chunk, codes)
        advance(len(chunk))

    with ExitStack() as stack:
        csv = None
        if output is not None:
            if_exists: IfExists = "resume" if resume else "replace" if force else "refuse"
            csv = stack.enter_context(open_output(output, RowFormat(tasks), if_exists))
            if resume:
                with progress("Reading", count, "deals") as advance:
                    seeds = csv.read_back(seeds, partial(take, advance))
        if scheduler is not None:
            from golfsolve.cluster import connect

            chunks = stack.enter_context(connect(scheduler)).run_chunks(tasks, seeds, jobs)
        else:
            chunks = run_chunks(tasks, seeds, jobs or usable_cores())
        stack.enter_context(closing(chunks))

        kept, began = summaries[0].deals, time.monotonic()
        if kept:
            notice(f"{output} has {kept:,} of the {counted(count, 'deal')} already.")
        if csv:
            csv.begin()
        with progress("Solving", count, "deals", kept) as advance:
            for chunk, codes in chunks:
                if csv:
                    csv.write(chunk, codes)
                take(advance, chunk, codes)

    if sys.stderr.isatty() and count > kept:
        notice(f"Solved {counted(count - kept, 'deal')} in {time.monotonic() - began:,.1f} s.")
    present(summaries, as_json, plot, sys.stderr if output == "-" else sys.stdout)
