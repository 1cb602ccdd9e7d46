"""Our figures beside Wolter's."""

from collections.abc import Sequence
from typing import TextIO

from rich.text import Text

from golfsolve.surveys.measures.scores import ScoreTally
from golfsolve.surveys.wolter import DEALS, SAMPLE_CONFIDENCE, Comparison
from golfsolve.views import parts
from golfsolve.views.terminal import show

_MARKS = {True: Text("match", "green"), False: Text("MISMATCH", "bold red"), None: Text()}


def show_comparisons(
    tallies: Sequence[ScoreTally],
    comparisons: Sequence[Sequence[Comparison]],
    all_match: bool,
    stream: TextIO,
) -> None:
    """Print Wolter's table with our figures beside his, and say whether they all match."""
    deals = tallies[0].deals
    table = parts.table("Game", "Figure", "Published", "Ours", "", "", right=(2, 3))
    for tally, (won, *others) in zip(tallies, comparisons, strict=True):
        detail = f"{tally.count_by('status')['won']:,} wins"
        if won.interval:
            detail = "{:.1f} to {:.1f}%".format(*won.interval)
        rates = f"{won.published:.1f}%", f"{won.ours:.1f}%"
        table.add_row(tally.measure.variant.title, "Won", *rates, detail, _MARKS[won.matches])
        for each in others:
            ours = f"{each.ours:.1f}" if isinstance(each.ours, float) else str(each.ours)
            table.add_row("", each.figure, str(each.published), ours, "", _MARKS[each.matches])
    title = parts.heading("Jan Wolter's published figures (2013), and ours")
    notes = []
    if deals < DEALS:
        notes.append(
            f"This is a sample: win rates are judged by their {SAMPLE_CONFIDENCE} interval."
        )
    if all_match:
        notes.append(f"Every figure {'that was judged ' if deals < DEALS else ''}matches.")
    show("", title, "", table, "", *notes, stream=stream)
