"""The text that sums up a survey: its deals, win rates, comparisons and distributions."""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TextIO, TypeAlias

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.errors import counted, listed, printable
from golfsolve.game.layout import GOLF
from golfsolve.game.rules import HOLES
from golfsolve.surveys.base import Measure, Tally
from golfsolve.surveys.grades import WINNABLE_GRADES, GradeTally
from golfsolve.surveys.measures import ValueTally
from golfsolve.surveys.scores import ScoreTally, Versus
from golfsolve.surveys.stats import Interval, wilson_interval
from golfsolve.surveys.wolter import DEALS, SAMPLE_CONFIDENCE, Comparison
from golfsolve.views import parts
from golfsolve.views.terminal import show

Names: TypeAlias = dict[Measure, str]
Paragraph: TypeAlias = list[RenderableType]
Columns: TypeAlias = Sequence[ScoreTally]  # the tallies that share a table
Cell: TypeAlias = Callable[[ScoreTally], str]  # gives one row's text for a column

_MOST_DECIMALS = 3
# The fewest decimals of a mean. With none, 34.8 cards removed would read as 35: a win every time.
_MEAN_DECIMALS = 1
_KINDS: dict[type[Tally], str] = {ValueTally: " with the stock face down", GradeTally: " graded"}


def titles(measures: Sequence[Measure]) -> Names:
    """Return a name for each measure: its game, any player, and its shuffle if shuffles differ."""
    one_shuffle = len({measure.shuffle for measure in measures}) == 1
    games = Counter(game.title for game in {measure.variant for measure in measures})

    def title(measure: Measure) -> str:
        game = measure.variant
        name = game.title if games[game.title] == 1 else game.name
        shuffle = "" if one_shuffle else f"({measure.shuffle})"
        return printable(" ".join(filter(None, [name, shuffle, measure.played_by])))

    return {measure: title(measure) for measure in measures}


def show_summaries(
    tallies: Sequence[Tally],
    stream: TextIO | None = None,
    deals_file: str | None = None,
    csv_file: str | None = None,
) -> None:
    """Print a summary, naming the file that the deals came from and the CSV written, if any."""
    names = titles([tally.measure for tally in tallies])
    scored = [tally for tally in tallies if isinstance(tally, ScoreTally)]
    valued = [tally for tally in tallies if isinstance(tally, ValueTally)]
    graded = [tally for tally in tallies if isinstance(tally, GradeTally)]
    tables = list(_in_tables(scored))
    paragraphs: list[Paragraph] = [
        list(_which_deals(tallies, names, deals_file, csv_file)),
        *(_win_rates(columns, names) for columns in tables),
        list(_notes_on_win_rates(scored)),
        _values(valued, names),
        *(_grades(tally, names) for tally in graded),
        list(_comparisons(tables, names)),
        *(_distribution(columns, names, stream) for columns in tables),
        _worst_deals(scored, names),
    ]
    spaced = [part for paragraph in paragraphs if paragraph for part in ("", *paragraph)]
    show(*spaced[1:], stream=stream)


def _in_tables(tallies: Sequence[ScoreTally]) -> Iterator[Columns]:
    """Group the tallies by their tableau's size, or by game if there are players to compare."""
    several_players = len({tally.measure.player for tally in tallies}) > 1

    def table_of(tally: ScoreTally) -> object:
        return tally.measure.variant if several_players else tally.measure.variant.tableau_size

    for _, alike in groupby(tallies, table_of):
        yield from parts.screenfuls(list(alike))


# Figures, to the precision of the sample


def _decimals(interval: Interval, fewest: int = 0) -> int:
    """Return how many decimals to print: up to the first digit of the interval's half-width."""
    margin = max((interval[1] - interval[0]) / 2, 10**-_MOST_DECIMALS)
    return max(-math.floor(math.log10(margin)), fewest)


def _fixed(number: float, decimals: int, sign: str = "") -> str:
    return f"{round(number, decimals) + 0.0:{sign}.{decimals}f}"  # adding 0.0 turns -0.0 into 0.0


def _span(interval: Interval, fewest_decimals: int = 0, sign: str = "") -> str:
    return " to ".join(_fixed(end, _decimals(interval, fewest_decimals), sign) for end in interval)


def _percentages(interval: Interval) -> Interval:
    return 100 * interval[0], 100 * interval[1]


def _percent_span(interval: Interval, deals: int) -> str:
    """Format an interval of chances in percent: "over X%" if it reaches 100, "under X%" if 0."""
    low, high = _percentages(interval)
    one_deal = max(round(math.log10(deals)) - 2, 0)  # the decimals of one deal's share
    decimals = min(_decimals((low, high)), one_deal)
    step = 10**-decimals
    if round(high, decimals) == 100 and low >= step:
        return f"over {parts.rounded_bound(min(low, 100 - step), decimals, up=False)}%"
    if round(low, decimals) == 0 and high <= 100 - step:
        return f"under {parts.rounded_bound(max(high, step), decimals, up=True)}%"
    return f"{_span((low, high))}%"


def win_rate_text(tally: ScoreTally) -> str:
    """Return the win rate, marked as a bound if some deals are unknown."""
    decimals = _decimals(_percentages(tally.interval))
    if tally.count_by("status")["unknown"]:
        return f">= {parts.rounded_bound(100 * tally.win_rate, decimals, up=False)}%"
    if tally.win_rate in (0, 1):
        return "all" if tally.win_rate else "none"
    return parts.percent(tally.win_rate, decimals)


def _mean_removed(tally: ScoreTally) -> str:
    mean, decimals = tally.mean("removed"), _decimals(tally.score_interval, _MEAN_DECIMALS)
    if tally.unproven_removed:
        return f">= {parts.rounded_bound(mean, decimals, up=False)}"
    return _fixed(mean, decimals)


def mean_score_text(tally: ScoreTally) -> str:
    """Return the mean score, marked as a bound if some scores are not proven."""
    mean, decimals = tally.mean("score"), _decimals(tally.score_interval, _MEAN_DECIMALS)
    if tally.unproven:
        return f"<= {parts.rounded_bound(mean, decimals, up=True)}"
    return _fixed(mean, decimals)


def _round_chance(tally: ScoreTally, which: int) -> str:
    """Return one of `round_chances`, as precisely as if the sample were played as rounds.

    Par is set for Golf's tableau, so any other gets no figure. Nor does a sample of a few rounds.
    """
    if tally.measure.variant.tableau_size != GOLF.size or tally.deals < 100 or tally.unproven:
        return ""
    chance, rounds = tally.round_chances()[which], tally.deals / HOLES
    return parts.sampled(chance, _decimals(_percentages(wilson_interval(chance * rounds, rounds))))


# The paragraphs, in the order in which they are printed


def _which_deals(
    tallies: Sequence[Tally], names: Names, deals_file: str | None, csv_file: str | None
) -> Iterator[RenderableType]:
    """Yield a heading for each distinct set of deals, and then the remarks on them."""
    alike: defaultdict[tuple[str, int], list[Tally]] = defaultdict(list)
    for tally in tallies:
        alike[_describe_deals(tally, deals_file), tally.seeds_checksum].append(tally)
    for (description, _), own in alike.items():
        whose = listed(names[tally.measure] + _KINDS.get(type(tally), "") for tally in own)
        yield parts.heading(description if len(alike) == 1 else f"{description}: {whose}")
    if len(alike) > 1:
        yield "These are different deals, so luck explains some of the gaps between the figures."
    if repeats := max(tally.repeats or 0 for tally in tallies):
        many = f"{repeats:,}" if len(alike) == 1 else f"Up to {repeats:,}"
        verb = "repeats" if repeats == 1 else "repeat"
        yield f"{many} of them {verb} an earlier deal: seeds such as 12 and 1212 shuffle alike."
    if csv_file:
        yield f"The rows are in {printable(csv_file)}."


def _describe_deals(tally: Tally, deals_file: str | None) -> str:
    first, last, shuffle = tally.first_seed, tally.last_seed, tally.measure.shuffle
    numbers = f" {first:,}" if first == last else f"s {first:,} to {last:,}"
    if shuffle in SHUFFLES:
        deals = f"{SHUFFLES[shuffle].title} seed{numbers}"
    else:
        deals = f"Deal{numbers} of {deals_file or shuffle}"
    return deals if tally.deals == last - first + 1 else f"{deals}, {tally.deals:,} of them"


def _table(title: str, columns: Columns, names: Names, rows: Iterable[tuple[str, Cell]]) -> Table:
    """Return a table with a column for each tally, and each row that has anything to show."""
    headings = [names[tally.measure] for tally in columns]
    table = parts.table(title, *headings, right=range(1, len(columns) + 1))
    for label, cell in rows:
        if any(cells := list(map(cell, columns))):
            table.add_row(label, *cells)
    return table


def _win_rates(columns: Columns, names: Names) -> Paragraph:
    def count(status: str) -> Cell:
        return lambda tally: f"{tally.count_by('status')[status]:,}"

    def score_interval(tally: ScoreTally) -> str:
        return "" if tally.unproven else _span(tally.score_interval, _MEAN_DECIMALS)

    any_unknown = any(tally.count_by("status")["unknown"] for tally in columns)
    statuses = ("won", "lost", "unknown") if any_unknown else ("won",)
    rows: list[tuple[str, Cell]] = [
        ("Deals", lambda tally: f"{tally.deals:,}"),
        *((status.title(), count(status)) for status in statuses),
        ("Win rate", win_rate_text),
        ("  95% interval", lambda tally: _percent_span(tally.interval, tally.deals)),
        ("Mean cards removed", _mean_removed),
        ("Mean score", mean_score_text),
        ("  95% interval", score_interval),
        ("9 holes: round won", lambda tally: _round_chance(tally, 0)),
        ("9 holes: par made", lambda tally: _round_chance(tally, 1)),
    ]
    return [_table("", columns, names, rows)]


def _notes_on_win_rates(tallies: Sequence[ScoreTally]) -> Iterator[str]:
    players = {tally.measure.player for tally in tallies}
    if None in players:
        which = "This is" if len(players) == 1 else "A column with no player is"
        yield f"{which} best play knowing every card, even the order of the stock."
    if players - {None}:
        yield "A player sees only the cards that are face up."
    if any(tally.unproven for tally in tallies):
        yield parts.BOUND_NOTE
    if any(tally.count_by("status")["unknown"] for tally in tallies):
        yield "Unknown deals ran out of budget. The interval allows for either verdict."


def _values(tallies: Sequence[ValueTally], names: Names) -> Paragraph:
    table = parts.table("Game", "Deals", "Figure", "Mean", "95% interval", right=(1, 3, 4))
    for tally in tallies:
        if tally.measure.goal == "win":
            mean = parts.percent(tally.mean, _decimals(_percentages(tally.interval)))
            cells = "chance to win", mean, _percent_span(tally.interval, tally.deals)
        else:
            mean = _fixed(tally.mean, _decimals(tally.interval, _MEAN_DECIMALS))
            cells = "expected score", mean, _span(tally.interval, _MEAN_DECIMALS)
        table.add_row(names[tally.measure], f"{tally.deals:,}", *cells)
    return [parts.heading("Best play with the stock face down"), table] if tallies else []


def _grades(tally: GradeTally, names: Names) -> Paragraph:
    table = parts.table("Grade", "Deals", "Share", "An ordinary player wins", right=(1, 2, 3))
    for grade, wins in tally.win_shares.items():
        count, won = tally.counts[grade], "never" if grade == "lost" else parts.sampled(wins, 1)
        table.add_row(grade, f"{count:,}", parts.percent(count / tally.deals, 0), won)
    title = parts.heading(f"{names[tally.measure]}: {tally.deals:,} graded, by simulated play")
    if not tally.rests_on_near_misses:
        return [title, table]
    never_won = tally.never_won
    winnable = counted(sum(tally.counts[grade] for grade in WINNABLE_GRADES), "winnable deal")
    shares = listed(f"{count:,} {grade}" for grade, count in never_won.items() if count)
    return [
        title,
        table,
        "",
        f"The ordinary player never won {sum(never_won.values()):,} of the {winnable} ({shares}).",
        "Their grades rest on near misses: how close that player came to winning.",
    ]


def _comparisons(tables: Iterable[Columns], names: Names) -> Iterator[str]:
    """Yield the lines that compare tallies deal by deal, or say why two neighbours cannot be."""
    for columns in tables:
        for left, tally in zip([None, *columns], columns, strict=False):
            if versus := tally.versus:
                yield from _comparison(versus, names)
            if left and not (versus and versus.other == left.measure):
                pair = f"{names[tally.measure]} and {names[left.measure]}"
                yield f"{pair} share no decided deals, so they are not compared deal by deal."


def _comparison(versus: Versus, names: Names) -> Iterator[str]:
    other = names[versus.other]
    wins, loses = (f"{n:,}" if n else "none" for n in (versus.only_this, versus.only_other))
    yield f"{names[versus.this]} against {other}, on the same {counted(versus.deals, 'deal')}:"
    yield f"  It wins {wins} that {other} loses, and loses {loses} that {other} wins."
    ends = _percentages(versus.win_rate_interval)
    gap = _fixed(100 * versus.win_rate_gap, _decimals(ends), "+")
    yield f"  Win rate: {gap} percentage points (95% interval {_span(ends, sign='+')})."
    if versus.scores_are_proven:
        ends = versus.score_interval
        gap = _fixed(versus.score_gap, _decimals(ends, _MEAN_DECIMALS), "+")
        yield f"  Mean score: {gap} (95% interval {_span(ends, _MEAN_DECIMALS, '+')})."


def _distribution(columns: Columns, names: Names, stream: TextIO | None) -> Paragraph:
    bar = "█" if (stream or sys.stdout).encoding.lower().startswith("utf") else "#"
    return [distribution_table(columns, names, bar)]


def _worst_deals(tallies: Sequence[ScoreTally], names: Names) -> Paragraph:
    """List the worst losses. They can be ranked only if the score of every loss is proven."""
    lines: Paragraph = []
    for tally in tallies:
        losses = [f"{seed} ({r.score})" for seed, r in tally.worst_distinct if r.score > 0]
        if losses and not tally.unproven_removed:
            lines.append(f"  {names[tally.measure]}: {', '.join(losses)}")
    return [parts.heading("Worst seeds (cards left)"), *lines] if lines else []


_TAIL_SHARE = 0.04  # the tail is this share of the deals: those that remove the fewest cards
_BODY_ROWS, _TAIL_ROWS = 12, 3
_COUNT_AND_BAR = 13  # characters, so that three columns fit a screen of 80


def distribution_table(
    tallies: Sequence[ScoreTally], names: Mapping[Measure, str], bar: str
) -> Table:
    """Return the table for games with one size of tableau. `bar` is the character of the bars."""
    headings = (
        names[tally.measure] + (" (lower bounds)" if tally.unproven_removed else "")
        for tally in tallies
    )
    table = parts.table("Cards\nremoved", *headings, right=(0,))
    distributions = [tally.count_by("removed") for tally in tallies]
    count_width = len(f"{max(tally.deals for tally in tallies):,}")
    longest_bar = max(_COUNT_AND_BAR - count_width, 1)

    def cell(count: int, deals: int) -> Text:
        share = parts.percent(count / deals, 1 if deals >= 1000 else 0)
        length = round(longest_bar * count / deals)
        return Text.assemble(f"{count:>{count_width},} {share:>6} ", (bar * length, "cyan"))

    for row in _rows(distributions, tallies[0].measure.variant.tableau_size):
        counts = [sum(each[removed] for removed in row) for each in distributions]
        if any(counts):
            label = str(row[0]) if len(row) == 1 else f"{row[-1]} to {row[0]}"
            cells = (cell(n, t.deals) if n else "" for n, t in zip(counts, tallies, strict=True))
            table.add_row(label, *cells)
    return table


def _rows(distributions: Sequence[Counter[int]], tableau_size: int) -> list[range]:
    """Return the numbers of cards that each row covers, from a win downwards.

    A win has a row to itself. The few deals that remove fewest cards share a few wide rows.
    """
    fewest = min(map(min, distributions))
    body_end = min(map(_end_of_tail, distributions))
    body, tail = range(tableau_size - 1, body_end - 1, -1), range(body_end - 1, fewest - 1, -1)
    win = range(tableau_size, tableau_size + 1)
    return [win, *_divided(body, _BODY_ROWS), *_divided(tail, _TAIL_ROWS)]


def _end_of_tail(counts: Counter[int]) -> int:
    """Return the fewest cards removed by any deal outside the tail."""
    ascending, so_far, tail = sorted(counts), 0, _TAIL_SHARE * counts.total()
    return next(removed for removed in ascending if (so_far := so_far + counts[removed]) > tail)


def _divided(numbers: range, most_parts: int) -> list[range]:
    size = max(math.ceil(len(numbers) / most_parts), 1)
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]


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
