"""`reproduce`: solve the deals of Jan Wolter's study, and compare our figures with his."""

from contextlib import suppress

import click

from golfsolve.cli import options
from golfsolve.cli.files import check_chart_path
from golfsolve.cli.report import draw
from golfsolve.cli.survey import Survey
from golfsolve.errors import InputError, RunError
from golfsolve.game.variants import CLASSIC, Variant
from golfsolve.views.terminal import with_spinner, write_json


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
