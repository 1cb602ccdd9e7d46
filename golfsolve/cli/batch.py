"""The `batch` command, which solves or plays many deals, sums them up and can write a CSV."""

from contextlib import ExitStack
from typing import Any

import click

from golfsolve.cli import options
from golfsolve.cli.files import check_chart_path
from golfsolve.cli.report import present
from golfsolve.cli.survey import Survey
from golfsolve.game.variants import Variant, table_order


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
