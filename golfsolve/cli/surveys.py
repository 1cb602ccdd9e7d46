"""The commands that measure many deals: `batch`, `grade`, `report` and `reproduce`.

Each imports `surveys` only when it runs, so that `--help` and completion do not load NumPy.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from golfsolve.cli import options
from golfsolve.cli.inputs import display_name, open_input
from golfsolve.dealing.shuffles import find_shuffle
from golfsolve.errors import InputError, RunError, counted, in_file, notice, quoted
from golfsolve.files import OutputFile
from golfsolve.game.rules import ENGINES, PLAYERS, one_of
from golfsolve.game.variants import CLASSIC, Variant
from golfsolve.notation.deal_files import DealFile
from golfsolve.notation.decks import arrangement
from golfsolve.notation.games import find_variants
from golfsolve.notation.seeds import settle_seed
from golfsolve.views.terminal import progress, show, with_spinner, write_json

if TYPE_CHECKING:
    from golfsolve.dealing.sources import DealSource
    from golfsolve.surveys.base import Chunk, Tally
    from golfsolve.surveys.csv_output import IfExists
    from golfsolve.surveys.run import Survey


def _read_players(context: click.Context, option: Any, lists: tuple[str, ...]) -> Any:
    chosen = {one_of(PLAYERS, name.strip(), "player") for each in lists for name in each.split(",")}
    return tuple(player for player in PLAYERS if player in chosen)


def _read_percent(context: click.Context, option: Any, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    ends = re.fullmatch(r"([0-9]{1,3})%? ?\.\. ?([0-9]{1,3})%?", text.strip())
    if not ends or not int(ends[1]) <= int(ends[2]) <= 100:
        form = "two whole percentages from 0 to 100, the lower first, as in 40..60"
        raise InputError(f"--win-share takes {form}, not {quoted(text)}")
    return int(ends[1]), int(ends[2])


_deals = options.together(
    click.option(
        "--start",
        type=options.Seed(),
        help="The first seed, or with --deals the first deal's number.  "
        "[default: the shuffle's first seed, or 1]",
    ),
    options.shuffle,
    click.option(
        "--deals",
        type=options.FILE,
        help="Take the deals from this file, one on each line, instead of from seeds. Bare decks "
        "need --order, or a first line `# order: ...`.",
    ),
    options.order,
)
_engine = options.choice(
    "--engine",
    ENGINES,
    default="auto",
    show_default=True,
    help="`dfs` searches any game, and `sweep` is faster in small ones. `auto` chooses.",
)
_jobs = click.option(
    "--jobs",
    "-j",
    type=options.Number(1, 1024),
    help="How many threads to keep busy.  [default: all that there are]",
)
_scheduler = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on a Dask cluster, such as tcp://127.0.0.1:8786. It needs the extra `cluster`.",
)
_csv = options.together(
    click.option(
        "--output",
        "-o",
        type=options.FILE,
        help="Write a CSV with a row for each deal, to a file or to - for standard output.",
    ),
    click.option(
        "--resume", is_flag=True, help="Continue the CSV file, or start it if it is not there."
    ),
    click.option("--force", is_flag=True, help="Replace an output file that exists."),
)
_PLOT_HELP = "Draw charts to a PNG, SVG or PDF file. It needs the extra `plot`."
_plot = click.option(
    "--plot", type=options.FILE, help=f"{_PLOT_HELP} --resume redraws a chart that golfsolve made."
)


@dataclass
class _Job(ExitStack):
    """The options that these commands share. What it opens for them is closed on leaving it."""

    start: int | str | None = None
    shuffle: str | None = None
    deals: str | None = None
    order: str | None = None
    jobs: int | None = None
    scheduler: str | None = None
    output: str | None = None
    resume: bool = False
    force: bool = False
    plot: str | None = None
    _chart: OutputFile | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        super().__init__()
        if self.resume:
            options.refuse("--force", because="replaces what --resume continues: choose one")
        if self.output is None:
            options.refuse("--resume", because="needs the file to continue: add -o FILE")
        if self.output in (None, "-") and self.plot is None:
            options.refuse("--force", because="has no file to replace, since none is written")
        if self.deals is None:
            options.refuse("--order", because="is for the decks of a file: add --deals FILE")
        elif self.shuffle or isinstance(self.start, str):
            raise InputError("--deals gives the cards itself, so it cannot go with a shuffle")
        if self.plot is not None:
            self._chart = self._checked_chart(self.plot)

    def _checked_chart(self, name: str) -> OutputFile:
        """Return the chart's file, or refuse it before any work is done."""
        if Path(name).suffix.lower() not in (".png", ".svg", ".pdf"):
            raise InputError("a chart's name must end in .png, .svg or .pdf", file=name)
        if not find_spec("matplotlib"):
            cause = 'install the extra "plot", or pip install matplotlib'
            raise InputError(f"--plot needs matplotlib: {cause}")
        chart = OutputFile(name, self.force, options.other_files("--plot"))
        if self.resume:
            from golfsolve.views.charts import is_our_chart

            remedy = "It is not marked as a chart of golfsolve's, so remove it or give another name"
            chart = OutputFile(name, keep=chart.keep, is_ours=is_our_chart, remedy=remedy)
        chart.check()
        return chart

    def source(
        self, games: Sequence[Variant], count: int | None
    ) -> tuple[Sequence[Variant], DealSource, range]:
        """Return the games, the source of their deals, and the seeds. No `count` takes them all.

        A file's deals have their numbers, from 1, as seeds. Unless -v was typed, a file may name
        its own games.
        """
        from golfsolve.dealing.sources import Seeds

        if self.deals is None:
            if not games:
                raise options.needs_a_variant()
            first, shuffle = None, find_shuffle(self.shuffle)
            if self.start is not None:
                first, shuffle = settle_seed(self.start, self.shuffle)
            for game in games:
                shuffle.check_variant(game)
            return games, Seeds(shuffle), shuffle.batch_seeds(first, count)
        with in_file(display_name(self.deals)), open_input(self.deals) as opened:
            typed = games if options.is_typed("--variant") else ()
            file = DealFile(opened, typed, arrangement(order=self.order), games or CLASSIC)
            if not games and len(file.variants) != 1:  # `grade` has no default, and takes one game
                raise options.needs_a_variant()
            with progress("Reading", None):
                decks = self.enter_context(closing(file.stored()))
        first = 1 if self.start is None else int(self.start)
        if not 1 <= first <= decks.count:
            cause = f"--start {first} is out of range: its deals run from 1 to {decks.count:,}"
            raise InputError(cause, file=display_name(self.deals))
        return file.variants, decks, range(first, decks.count + 1)[:count]

    def run(self, survey: Survey) -> list[Tally]:
        """Give a survey this job's CSV, workers and progress bar, and return its tallies."""
        from golfsolve.surveys.csv_output import CsvFile, open_output
        from golfsolve.surveys.run import Workers, connect

        with ExitStack() as stack:
            if self.output is not None:
                mode: IfExists = "resume" if self.resume else "replace" if self.force else "refuse"
                keep = options.other_files("--output")
                csv = open_output(self.output, survey.measures, mode, keep)
                survey.csv = stack.enter_context(csv)
            if self.scheduler is None:
                survey.workers = Workers(self.jobs)
            else:
                survey.workers = stack.enter_context(connect(self.scheduler, self.jobs))
            if self.output != "-" or not sys.stdout.isatty():  # or rows would scroll over the bar
                survey.meter = progress
            try:
                return survey.summarise()
            except KeyboardInterrupt:
                if isinstance(survey.csv, CsvFile) and survey.csv.begun:
                    notice(f"{survey.csv.name} has the rows so far, and --resume continues it.")
                raise

    @property
    def stream(self) -> TextIO:
        """Where the summary goes: to standard error if the rows go to standard output."""
        return sys.stderr if self.output == "-" else sys.stdout

    def summary(self, tallies: Sequence[Tally]) -> list[str]:
        """Return the summary as text, with the names of this job's files."""
        from golfsolve.views.summaries import summary_lines

        csv_file = None if self.output == "-" else self.output
        bar = "█" if self.stream.encoding.lower().startswith("utf") else "#"
        return summary_lines(tallies, self.deals and display_name(self.deals), csv_file, bar)

    def present(self, tallies: Sequence[Tally], as_json: bool) -> None:
        """Print the summary, and draw any chart even if the output pipe has closed."""
        try:
            if as_json:
                for tally in tallies:
                    write_json(tally.as_json(), self.stream)
            else:
                show(*self.summary(tallies), stream=self.stream)
        finally:
            self.draw(tallies)

    def draw(self, tallies: Sequence[Tally]) -> None:
        if self._chart:
            from golfsolve.views.charts import chart_of

            self._chart.write(chart_of(tallies, Path(self._chart.name).suffix[1:].lower()))


@click.command()
@click.option(
    "--count", type=options.Number(1), help="How many deals.  [default: 10k, or all of --deals]"
)
@options.several_variants(as_typed=True, default="A,B,C, or the game that --deals names")
@options.goal(
    help="`score` proves the best score, and `win` only whether the deal can be won. For the "
    "expert or with --hidden-stock, it is what to play for.  [default: score when solving small "
    "games such as Golf and TriPeaks, and win otherwise]",
)
@options.solver_budget
@click.option(
    "--player",
    "players",
    multiple=True,
    callback=_read_players,
    metavar="NAMES",
    help=f"Let simulated players play, as a comma list: {', '.join(PLAYERS)}.",
)
@click.option(
    "--hidden-stock",
    is_flag=True,
    help="Find each deal's exact chance to win, or expected score, with the stock face down.",
)
@options.together(_engine, _deals, _jobs, _scheduler, _csv, _plot, options.as_json)
def batch(
    count: int | None,
    variants: tuple[Variant, ...],
    goal: str | None,
    budget: int | None,
    players: tuple[str, ...],
    hidden_stock: bool,
    engine: str,
    as_json: bool,
    **shared: Any,
) -> None:
    """Solve or play many deals, and sum them up.

    It prints each game's win rate and scores, and compares the games on the same deals. With -o it
    also writes a row for each deal. A range in a game's name gives a game for each number.

    \b
    golfsolve batch --count 10k -o deals.csv
    golfsolve batch -v tripeaks+stock=8..23 --player ordinary --plot stock.png
    """
    from golfsolve.surveys.measures import choose_measure
    from golfsolve.surveys.run import Survey

    with _Job(**shared) as job:
        if goal == "score" and players and "expert" not in players and not job.resume:
            raise InputError("--goal score is heeded only by the expert player")
        games, source, seeds = job.source(variants, count or (None if job.deals else 10_000))
        measures = [
            choose_measure(game, source.name, goal, budget, engine, hidden_stock, player)
            for game in games
            for player in players or [None]
        ]
        job.present(job.run(Survey(measures, source, seeds)), as_json)


@click.command()
@click.option(
    "--count",
    type=options.Number(1),
    help="How many deals to grade or, with --only or --win-share, to keep.  "
    "[default: 1,000, or all of --deals]",
)
@options.one_variant(unless_saved=True)
@click.option(
    "--only",
    metavar="GRADES",
    help="Keep only these grades, as a comma list: easy, medium, hard, lost, unknown.",
)
@click.option(
    "--win-share",
    metavar="LOW..HIGH",
    callback=_read_percent,
    help="Keep only winnable deals that the player wins in this percentage of its tries.",
)
@click.option(
    "--tries",
    type=options.Number(),
    default=200,
    show_default=True,
    help="How often the player tries each deal, up to 10k.",
)
@options.together(_deals, _jobs, _scheduler, _csv)
@options.json_flag(help="Print each deal with its cards and solution.")
def grade(
    count: int | None,
    variant: Variant | None,
    only: str | None,
    win_share: tuple[int, int] | None,
    tries: int,
    as_json: bool,
    **shared: Any,
) -> None:
    """Grade deals as easy, medium or hard.

    A simulated ordinary player tries each winnable deal. A deal's difficulty, from 0 to 100, is its
    rank among the winnable deals of its game, and each grade is a third of that scale. But an easy
    deal must be won in half of the tries, and a medium one in a tenth. With --only or --win-share,
    no deal is kept twice.

    \b
    golfsolve grade -v tripeaks --count 100 --only easy,hard --json
    golfsolve grade -v tripeaks --count 20 --win-share 40..60 --json
    """
    from golfsolve.surveys.grades import GRADES, MOST_IN_A_ROW, Graded, Grading, Wanted

    def print_levels(chunk: Chunk) -> None:
        for level in grading.levels(chunk) if as_json else ():
            write_json(level)

    grades = None if only is None else [one_of(GRADES, n.strip(), "grade") for n in only.split(",")]
    wanted = Wanted(grades or GRADES, win_share) if only or win_share else None
    with _Job(**shared) as job:
        if job.output == "-":
            options.refuse("--json", because="and -o - would both use standard output: choose one")
        count = count or (None if job.deals else 1000)
        games, source, seeds = job.source([variant] if variant else [], None if wanted else count)
        measure = Graded(games[0], source.name, tries)
        if wanted:
            wanted.check(tries)
        grading = Grading([measure], source, seeds, watch=print_levels, wanted=wanted, count=count)
        if tallies := job.run(grading):
            show(*job.summary(tallies), stream=sys.stderr if as_json else job.stream)
    found = sum(tally.deals for tally in tallies)
    if grading.gave_up:
        raise RunError(
            f"found {found:,} of {counted(count or 0, 'deal')}, and stopped at the limit: "
            f"{MOST_IN_A_ROW:,} deals in a row were not {wanted}"
        )
    if found < (count or 1):
        notice(f"There are no more deals to try, so it stopped at {found:,}.")


@click.command()
@click.argument("files", metavar="CSV...", type=options.FILE, nargs=-1, required=True)
@click.option("--plot", type=options.FILE, help=_PLOT_HELP)
@click.option("--force", is_flag=True, help="Replace the chart's file if it exists.")
@options.as_json
def report(files: tuple[str, ...], plot: str | None, force: bool, as_json: bool) -> None:
    """Sum up and chart saved batches.

    It reads the CSV files that batch, grade and reproduce write, even after a spreadsheet has saved
    them. A deal that is in several files counts once. The name - stands for standard input.

    \b
    golfsolve report deals.csv --plot deals.png
    """
    from golfsolve.surveys.csv_input import Saved, summarise

    job, files = _Job(plot=plot, force=force), tuple(dict.fromkeys(files))
    saved, size = [Saved(display_name(file), partial(open_input, file)) for file in files], 0
    for file in files:
        with in_file(file):  # a missing file is named before any other is read
            size += 0 if file == "-" else Path(file).stat().st_size
    with progress("Reading", size or None) as advance:
        tallies = summarise(saved, advance).tallies
    job.present(tallies, as_json)


@click.command()
@click.option(
    "--count",
    type=options.Number(1, 100_000),
    help="Solve only a sample of his deals, and check that his win rates fit it.  [default: 100k]",
)
@options.game_names("names", help="Which of A, B and C, as a comma list.  [default: all three]")
@options.together(_engine, _jobs, _csv, _plot, options.as_json)
def reproduce(
    count: int | None, names: tuple[str, ...], engine: str, as_json: bool, **shared: Any
) -> None:
    """Recompute Jan Wolter's published figures.

    In 2013 Wolter solved Politaire's seeds 0 to 99,999 under the rules A, B and C. This solves the
    same deals, sets our figures beside his, and sums them up. A mismatch gives exit status 1.

    \b
    golfsolve reproduce              # all of them, in under a minute
    golfsolve reproduce --count 10k
    """
    from golfsolve.surveys import wolter
    from golfsolve.surveys.measures import choose_measure
    from golfsolve.surveys.run import Survey
    from golfsolve.views.summaries import wolter_lines

    variants = find_variants(names) or CLASSIC
    if not set(variants) <= set(CLASSIC):
        raise InputError("Wolter's table has only A, B and C")
    measures = [choose_measure(variant, "politaire", engine=engine) for variant in variants]
    job = _Job(**shared)
    _, source, seeds = job.source(variants, count or wolter.DEALS)
    tallies = job.run(Survey(measures, source, seeds))
    checks = with_spinner("Solving his named seeds", lambda: list(map(wolter.compare, tallies)))
    with suppress(BrokenPipeError):  # a mismatch must still give exit status 1
        if as_json:
            for check in checks:
                write_json(check.as_json(), job.stream)
        else:
            show(*wolter_lines(checks), "", *job.summary(tallies), stream=job.stream)
    job.draw(tallies)
    if not all(check.matches for check in checks):
        raise RunError("our figures do not match the published ones")
