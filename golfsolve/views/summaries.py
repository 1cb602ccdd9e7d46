"""The text that sums up a survey: its deals, win rates, comparisons and distributions."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import TypeAlias, TypeVar

from click import style

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.errors import counted, listed, printable, quoted
from golfsolve.game.layout import GOLF
from golfsolve.game.rules import HOLES, PAR
from golfsolve.game.variants import Variant
from golfsolve.notation.games import base_title, changes_between, short_names
from golfsolve.surveys import wolter
from golfsolve.surveys.base import Measure, Tally
from golfsolve.surveys.grades import WINNABLE_GRADES, Graded, GradeTally
from golfsolve.surveys.measures import Hidden, Played, Solved, ValueTally
from golfsolve.surveys.scores import Interval, ScoreTally, Versus, wilson_interval
from golfsolve.version import __version__
from golfsolve.views import text

T = TypeVar("T")
Names: TypeAlias = dict[Measure, str]
Columns: TypeAlias = Sequence[ScoreTally]  # the tallies that stand side by side in a table
Game: TypeAlias = tuple[Variant, str]  # with its shuffle

MOST_COLUMNS = 4  # games; with more, each has a row instead
_LABEL_WIDTH, _NARROWEST_COLUMN = 18, 20  # characters, in the main table
_MOST_DECIMALS = 3
# The fewest decimals of a mean. With none, 34.8 cards removed would read as 35: a win every time.
_MEAN_DECIMALS = 1
_FEW_REPEATS = 0.02  # a smaller share of the deals is not worth a mention


def summary_lines(
    tallies: Sequence[Tally],
    deals_file: str | None = None,
    csv_file: str | None = None,
    bar: str = "#",
) -> list[str]:
    """Return a summary. It names any file of deals and any CSV, and draws its bars with `bar`."""
    names = titles([tally.measure for tally in tallies])
    scored = [tally for tally in tallies if isinstance(tally, ScoreTally)]
    in_rows = has_many_games(scored)
    in_columns = [] if in_rows else scored
    tables = list(_in_tables(in_columns, names))
    paragraphs = [
        list(_which_deals(tallies, deals_file, csv_file)),
        _row_for_each_game(scored) if in_rows else [],
        *(_win_rates(columns, names) for columns in tables),
        list(_notes_on_win_rates(scored)),
        _values([tally for tally in tallies if isinstance(tally, ValueTally)], names),
        *(list(_grades(tally, names)) for tally in tallies if isinstance(tally, GradeTally)),
        list(_comparisons(in_columns, names)),
        *(_distribution(columns, names, bar) for columns in tables),
        _worst_deals(in_columns, names),
        [text.dim(f"Made by golfsolve {__version__}.")],
    ]
    return [line for paragraph in paragraphs if paragraph for line in ("", *paragraph)][1:]


def wolter_lines(checks: Sequence[wolter.Check]) -> list[str]:
    """Say whether our figures match Wolter's, and then show them side by side."""
    is_sample = checks[0].tally.deals < wolter.DEALS
    verdict = "Some figures do NOT match"
    if all(check.matches for check in checks):
        verdict = f"Every figure {'that a sample can judge ' * is_sample}matches"
    rows = [["", *[text.dim("Wolter"), text.dim("Ours")] * len(checks)]]
    for figures in zip(*(check.figures for check in checks), strict=True):
        rows.append([figures[0].figure])
        for each in figures:
            ours = f"{each.ours:.1f}" if isinstance(each.ours, float) else str(each.ours)
            mismatch = style(f"{ours} MISMATCH", "red", bold=True)
            rows[-1] += [str(each.published), mismatch if each.matches is False else ours]
    rows.append(["Deals won"])
    for check in checks:
        rows[-1] += ["", f"{check.tally.count_by('status')['won']:,}"]
    games = [cell for check in checks for cell in (f"  {check.tally.measure.variant.title}", "")]
    lines = [text.heading(f"{verdict} Jan Wolter's study of Golf (2013)."), ""]
    lines += text.table(["", *games[:-1]], rows, right=range(1, len(rows[0])))
    if is_sample:
        ends = (check.figures[0].interval or () for check in checks)
        spans = listed("{:.1f} to {:.1f}%".format(*each) for each in ends)
        note = f"his win rates must lie in its {wolter.SAMPLE_CONFIDENCE} intervals: {spans}"
        lines += ["", *text.wrapped(f"This is a sample, so the means are not judged, and {note}.")]
    return lines


# Names


def game_of(measure: Measure) -> Game:
    return measure.variant, measure.shuffle


def has_many_games(tallies: Sequence[Tally]) -> bool:
    return len({tally.measure.variant for tally in tallies}) > MOST_COLUMNS


def game_titles(games: Sequence[Game], names: dict[Variant, str] | None = None) -> dict[Game, str]:
    """Return each game's short name, or one of `names`, with its shuffle if the shuffles differ."""
    names = names or short_names(variant for variant, _ in games)
    shuffles_differ = len({shuffle for _, shuffle in games}) > 1
    return {(v, shuffle): names[v] + f" ({shuffle})" * shuffles_differ for v, shuffle in games}


def titles(measures: Sequence[Measure]) -> Names:
    """Return a name for each measure: its game, and any player."""
    games = game_titles(list(map(game_of, measures)))
    return {each: f"{games[game_of(each)]} {_played_by(each)}".rstrip() for each in measures}


def _played_by(measure: Measure) -> str:
    """Return what follows the game's title, such as the "expert" of "Golf-A expert"."""
    if not isinstance(measure, Played):
        return ""
    return f"{measure.player} for score" if measure.goal == "score" else measure.player


def way_of_playing(measure: Measure) -> str:
    ways = {Solved: "Every card known", Hidden: "Stock face down", Graded: "Graded"}
    return ways.get(type(measure), _played_by(measure).capitalize())


def row_names(tallies: Sequence[Tally]) -> tuple[str, dict[Game, str]]:
    """Return a heading and a name for each game. Changes to one game are named by what differs."""
    games = list(dict.fromkeys(game_of(tally.measure) for tally in tallies))
    variants = [variant for variant, _ in games]
    changes = changes_between(variants)
    if len(set(map(base_title, variants))) > 1 or not all(changes.values()):
        return "Game", game_titles(games)
    shared = set.intersection(*(set(variant.title.split("+")) for variant in variants))
    heading = "+".join(part for part in variants[0].title.split("+") if part in shared)
    return heading, game_titles(games, changes)


# Figures, to the precision of the sample


def _decimals(interval: Interval, fewest: int = 0) -> int:
    """Return how many decimals to print: up to the first digit of the interval's half-width."""
    margin = max((interval[1] - interval[0]) / 2, 10**-_MOST_DECIMALS)
    return max(-math.floor(math.log10(margin)), fewest)


def _fixed(number: float, decimals: int, sign: str = "") -> str:
    return f"{round(number, decimals) + 0.0:{sign}.{decimals}f}"  # adding 0.0 turns -0.0 into 0.0


def _bound(figure: float, decimals: int, up: bool) -> str:
    """Write a bound, rounded so that it still holds: `up` for an upper bound, else down."""
    scaled = round(figure * 10**decimals, 6)
    return _fixed((math.ceil if up else math.floor)(scaled) / 10**decimals, decimals)


def _span(interval: Interval, fewest_decimals: int = 0, sign: str = "") -> str:
    return " to ".join(_fixed(end, _decimals(interval, fewest_decimals), sign) for end in interval)


def _percentages(interval: Interval) -> Interval:
    return 100 * interval[0], 100 * interval[1]


def _percent_span(tally: ScoreTally | ValueTally) -> str:
    """Format a chance's interval in percent: "over X%" if it reaches 100, "under X%" if 0."""
    low, high = _percentages(tally.interval)
    one_deal = max(round(math.log10(tally.deals)) - 2, 0)  # the decimals of one deal's share
    decimals = min(_decimals((low, high)), one_deal)
    step = 10**-decimals
    if round(high, decimals) == 100 and low >= step:
        return f"over {_bound(min(low, 100 - step), decimals, up=False)}%"
    if round(low, decimals) == 0 and high <= 100 - step:
        return f"under {_bound(max(high, step), decimals, up=True)}%"
    return f"{_span((low, high))}%"


def _sampled(share: float, decimals: int) -> str:
    """Write a sampled chance as a percentage, but never 0% or 100%, which no sample can prove."""
    return text.percent(min(max(share, 1e-12), 1 - 1e-12), decimals)


def win_rate_text(tally: ScoreTally) -> str:
    """Return the win rate, marked as a bound if some deals are unknown."""
    decimals = _decimals(_percentages(tally.interval))
    if tally.count_by("status")["unknown"]:
        return f">= {_bound(100 * tally.win_rate, decimals, up=False)}%"
    if tally.win_rate in (0, 1):
        return "all" if tally.win_rate else "none"
    return text.percent(tally.win_rate, decimals)


def _mean_removed(tally: ScoreTally) -> str:
    mean, decimals = tally.mean("removed"), _decimals(tally.score_interval, _MEAN_DECIMALS)
    if tally.unproven_removed:
        return f">= {_bound(mean, decimals, up=False)}"
    return _fixed(mean, decimals)


def mean_score_text(tally: ScoreTally) -> str:
    """Return the mean score, marked as a bound if some scores are not proven."""
    mean, decimals = tally.mean("score"), _decimals(tally.score_interval, _MEAN_DECIMALS)
    return f"<= {_bound(mean, decimals, up=True)}" if tally.unproven else _fixed(mean, decimals)


def _round_chance(tally: ScoreTally, which: int) -> str:
    """Return one of `round_chances`, as precisely as if the sample had been played as rounds.

    Par is set for Golf's tableau, so any other gets no figure. Nor does a sample of a few rounds.
    """
    if tally.measure.variant.tableau_size != GOLF.size or tally.deals < 100 or tally.unproven:
        return ""
    chance, rounds = tally.round_chances()[which], tally.deals / HOLES
    interval = _percentages(wilson_interval(chance * rounds, rounds))
    if (decimals := _decimals(interval, fewest=-1)) >= 0:
        return _sampled(chance, decimals)
    tens = 10 * round(10 * chance)
    return {0: "<10%", 100: ">90%"}.get(tens, f"about {tens}%")


def _win_rate_gap(versus: Versus) -> tuple[str, str]:
    """Return the gap in percentage points, and its interval."""
    ends = _percentages(versus.win_rate_interval)
    return _fixed(100 * versus.win_rate_gap, _decimals(ends), "+"), _span(ends, sign="+")


# The paragraphs, in the order in which they are printed


def _which_deals(
    tallies: Sequence[Tally], deals_file: str | None, csv_file: str | None
) -> Iterator[str]:
    """Yield a heading for each distinct set of deals, and then the remarks on them."""
    alike: defaultdict[tuple[str, int], list[Tally]] = defaultdict(list)
    for tally in tallies:
        alike[_describe_deals(tally, deals_file), tally.seeds_checksum].append(tally)
    for (description, _), own in alike.items():
        whose = f": {_tell_apart(own, tallies)}" if len(alike) > 1 else ""
        yield from map(text.heading, text.wrapped(description + whose))
    if len(alike) > 1:
        yield "These are different deals, so luck explains some of the gaps between the figures."
    most = max(tallies, key=lambda tally: tally.repeats / tally.deals)
    if most.repeats >= _FEW_REPEATS * most.deals:
        many = f"{most.repeats:,}" if len(alike) == 1 else f"Up to {most.repeats:,}"
        why = ": seeds such as 12 and 1212 shuffle alike" * (most.measure.shuffle in SHUFFLES)
        yield f"{many} of them repeat{'s' * (most.repeats == 1)} an earlier deal{why}."
        if why and most.first_seed < 1000:
            yield "With --start 1000, few do."
    if csv_file:
        yield f"The rows are in {printable(csv_file)}."


def _tell_apart(some: Sequence[Tally], tallies: Sequence[Tally]) -> str:
    """Name some of the tallies by their games, or by how they are played, or if need be by both."""
    games = game_titles([game_of(tally.measure) for tally in tallies])
    facts = {t: (games[game_of(t.measure)], way_of_playing(t.measure).lower()) for t in tallies}
    for which in 0, 1:
        own = dict.fromkeys(facts[tally][which] for tally in some)
        if sum(each[which] in own for each in facts.values()) == len(some):
            return listed(own)
    return listed("{} ({})".format(*facts[tally]) for tally in some)


def _describe_deals(tally: Tally, deals_file: str | None) -> str:
    first, last, shuffle = tally.first_seed, tally.last_seed, tally.measure.shuffle
    numbers = f" {first:,}" if first == last else f"s {first:,} to {last:,}"
    if shuffle in SHUFFLES:
        deals = f"{SHUFFLES[shuffle].title} seed{numbers}"
    else:
        deals = f"Deal{numbers} of {deals_file or shuffle}"
    return deals if tally.deals == last - first + 1 else f"{deals}, {tally.deals:,} of them"


def _row_for_each_game(tallies: Sequence[ScoreTally]) -> list[str]:
    """Return a table for many games. If they are played in several ways, each has one column."""
    heading, games = row_names(tallies)
    above = {game: previous for previous, game in pairwise(games)}
    ways = {way_of_playing(tally.measure) for tally in tallies}
    columns: defaultdict[str, dict[Game, str]] = defaultdict(dict)  # the cells under each label
    for tally in tallies:
        game, versus, gap = game_of(tally.measure), tally.versus, ""
        rate = f"{win_rate_text(tally)} ({_percent_span(tally).removesuffix('%')})"
        if len(ways) > 1:
            columns[way_of_playing(tally.measure)][game] = rate
            continue
        if versus and versus.deals and game_of(versus.other) == above.get(game):
            gap = "{} ({})".format(*_win_rate_gap(versus))
        columns["Win rate"][game] = rate
        columns["Points over the row above"][game] = gap
        columns["Mean score"][game] = mean_score_text(tally)
    labels = [label for label, cells in columns.items() if any(cells.values())]
    rows = [[games[game], *(columns[label].get(game, "") for label in labels)] for game in games]
    title = "Win rates, with 95% intervals" + (f": {ways.pop().lower()}" if len(ways) == 1 else "")
    return [text.heading(title), *text.table([heading, *labels], rows, range(1, len(labels) + 1))]


def _in_tables(tallies: Sequence[ScoreTally], names: Names) -> Iterator[Columns]:
    """Group the tallies by their tableau's size, or by game if there are players to compare."""
    several_players = len({tally.measure.player for tally in tallies}) > 1

    def table_of(tally: ScoreTally) -> object:
        return tally.measure.variant if several_players else tally.measure.variant.tableau_size

    for own in (list(alike) for _, alike in groupby(tallies, table_of)):
        width = max(_NARROWEST_COLUMN, *(len(names[tally.measure]) + 2 for tally in own))
        side_by_side = max((text.SCREEN_WIDTH - _LABEL_WIDTH) // width, 1)
        yield from _divided(own, math.ceil(len(own) / side_by_side))


def _win_rates(columns: Columns, names: Names) -> list[str]:
    def score_interval(tally: ScoreTally) -> str:
        return "" if tally.unproven else _span(tally.score_interval, _MEAN_DECIMALS)

    counts = [tally.count_by("status") for tally in columns]
    statuses = ("won", "lost", "unknown") if any(each["unknown"] for each in counts) else ("won",)
    rows = [
        ["Deals", *(f"{tally.deals:,}" for tally in columns)],
        *([status.title(), *(f"{each[status]:,}" for each in counts)] for status in statuses),
        ["Win rate", *map(win_rate_text, columns)],
        ["  95% interval", *map(_percent_span, columns)],
        ["Mean cards removed", *map(_mean_removed, columns)],
        ["Mean score", *map(mean_score_text, columns)],
        ["  95% interval", *map(score_interval, columns)],
        ["9 holes: round won", *(_round_chance(tally, 0) for tally in columns)],
        ["9 holes: par made", *(_round_chance(tally, 1) for tally in columns)],
    ]
    headings = ["", *(names[tally.measure] for tally in columns)]
    return text.table(headings, [row for row in rows if any(row[1:])], range(1, len(headings)))


def _notes_on_win_rates(tallies: Sequence[ScoreTally]) -> Iterator[str]:
    players = {tally.measure.player for tally in tallies}
    if None in players:
        which = "This is" if len(players) == 1 else "With no player, it is"
        yield f"{which} best play knowing every card, even the order of the stock."
    if players - {None}:
        yield "A player sees only the cards that are face up."
    if not has_many_games(tallies) and any(_round_chance(tally, 0) for tally in tallies):
        yield f"A round of 9 deals is won if its scores total 0 or less. Par is {HOLES * PAR}."
    if any(tally.unproven for tally in tallies):
        yield text.BOUND_NOTE
    if any(tally.count_by("status")["unknown"] for tally in tallies):
        yield "Unknown deals ran out of budget. The interval allows for either verdict."


def _values(tallies: Sequence[ValueTally], names: Names) -> list[str]:
    rows = []
    for tally in tallies:
        if tally.measure.goal == "win":
            mean = text.percent(tally.mean, _decimals(_percentages(tally.interval)))
            cells = "chance to win", mean, _percent_span(tally)
        else:
            mean = _fixed(tally.mean, _decimals(tally.interval, _MEAN_DECIMALS))
            cells = "expected score", mean, _span(tally.interval, _MEAN_DECIMALS)
        rows.append([names[tally.measure], f"{tally.deals:,}", *cells])
    table = text.table(["Game", "Deals", "Figure", "Mean", "95% interval"], rows, right=(1, 3, 4))
    return [text.heading("Best play with the stock face down"), *table] if rows else []


def _grades(tally: GradeTally, names: Names) -> Iterator[str]:
    yield text.heading(f"{names[tally.measure]}: {tally.deals:,} graded, by simulated play")
    rows = []
    for grade, wins in tally.win_shares.items():
        count, won = tally.counts[grade], "never" if grade == "lost" else _sampled(wins, 1)
        rows.append([grade, f"{count:,}", text.percent(count / tally.deals, 0), won])
    yield from text.table(["Grade", "Deals", "Of all", "An ordinary player wins"], rows, (1, 2, 3))

    notes = ["A grade ranks a deal among the winnable deals of its own game."]
    if rare := tally.rare_grades:
        shares = listed(f"{text.percent(share, 0)} are {grade}" for grade, share in rare.items())
        notes.append(f"Some grades are rare in this game: of its winnable deals, {shares}.")
        notes.append("To choose levels by how often they are won, use --win-share.")
    never_won = sum(tally.never_won.values())
    winnable = sum(tally.counts[grade] for grade in WINNABLE_GRADES)
    if 3 * never_won > winnable:
        deals = f"{never_won:,} of the {counted(winnable, 'winnable deal')}"
        notes.append(f"The player never won {deals}, so near misses set their difficulty.")
    yield from ["", *text.wrapped(" ".join(notes))]

    yield from _each_grade(tally)


def _each_grade(tally: GradeTally) -> Iterator[str]:
    """Yield a table with a row for each deal, if the deals are few."""
    rows = []
    for row in tally.rows:
        figures = [f"{row['win_share']:.1%}", f"{row['difficulty']:.1f}"]
        shown = figures if row["status"] == "won" else ["", ""]
        name = printable(tally.name_of(int(row["seed"])) or "")
        rows.append([str(row["seed"]), str(row["grade"]), *shown, name])
    if rows:
        deal = "Seed" if tally.measure.shuffle in SHUFFLES else "Deal"
        headings = [deal, "Grade", "Win share", "Difficulty"] + ["Name"] * any(r[-1] for r in rows)
        yield from ["", *text.table(headings, rows, right=(0, 2, 3))]


def _comparisons(tallies: Sequence[ScoreTally], names: Names) -> Iterator[str]:
    """Yield the lines that compare tallies deal by deal, or say why two neighbours cannot be."""
    for left, tally in pairwise(tallies):
        if (versus := tally.versus) and versus.deals:
            yield from _comparison(versus, names)
            continue
        other, reason = left.measure, "they deal different cards"
        if versus:
            other = versus.other
            reason = "no deal has a verdict in both" if versus.shared else "they share no seed"
        pair = f"{names[tally.measure]} and {names[other]}"
        yield from text.wrapped(f"{pair} are not compared deal by deal, since {reason}.")


def _comparison(versus: Versus, names: Names) -> Iterator[str]:
    other = names[versus.other]
    wins, loses = (f"{n:,}" if n else "none" for n in (versus.only_this, versus.only_other))
    deals = counted(versus.deals, "deal")
    yield from text.wrapped(f"{names[versus.this]} against {other}, on the same {deals}:")
    yield f"  It wins {wins} that the other loses, and loses {loses} that the other wins."
    yield "  Win rate: {} percentage points (95% interval {}).".format(*_win_rate_gap(versus))
    if versus.scores_are_proven:
        ends = versus.score_interval
        gap = _fixed(versus.score_gap, _decimals(ends, _MEAN_DECIMALS), "+")
        yield f"  Mean score: {gap} (95% interval {_span(ends, _MEAN_DECIMALS, '+')})."


def _distribution(columns: Columns, names: Names, bar: str) -> list[str]:
    """Return a short table of the cards removed, with bars, for games with one size of tableau."""
    distributions = [tally.count_by("removed") for tally in columns]
    count_width = len(f"{max(tally.deals for tally in columns):,}")
    longest_bar = max({1: 40, 2: 22}.get(len(columns), 13) - count_width, 1)  # to fit the screen

    def cell(count: int, deals: int) -> str:
        share = text.percent(count / deals, 1 if deals >= 1000 else 0)
        drawn = bar * round(longest_bar * count / deals)
        figures = f"{count:>{count_width},} {share:>6}"
        return f"{figures} {drawn and style(drawn, 'cyan')}" if count else ""

    rows = []
    for group in _groups(distributions, columns[0].measure.variant.tableau_size):
        if any(counts := [sum(each[removed] for removed in group) for each in distributions]):
            label = str(group[0]) if len(group) == 1 else f"{group[-1]} to {group[0]}"
            rows.append([label, *(cell(n, t.deals) for n, t in zip(counts, columns, strict=True))])
    headings = (names[t.measure] + " (lower bounds)" * bool(t.unproven_removed) for t in columns)
    return text.table(["Removed", *headings], rows, right=(0,))


def _groups(distributions: Sequence[Counter[int]], tableau_size: int) -> list[Sequence[int]]:
    """Return the numbers of cards that each row of a distribution covers, from a win downwards.

    A win has a row to itself. The 4% of deals that remove fewest cards share three wide rows.
    """

    def end_of_tail(counts: Counter[int]) -> int:
        so_far, tail = 0, 0.04 * counts.total()
        return next(n for n in sorted(counts) if (so_far := so_far + counts[n]) > tail)

    fewest, body_end = min(map(min, distributions)), min(map(end_of_tail, distributions))
    body, tail = range(tableau_size - 1, body_end - 1, -1), range(body_end - 1, fewest - 1, -1)
    return [[tableau_size], *_divided(body, 12), *_divided(tail, 3)]


def _divided(items: Sequence[T], most_parts: int) -> list[Sequence[T]]:
    size = max(math.ceil(len(items) / most_parts), 1)
    return [items[start : start + size] for start in range(0, len(items), size)]


def _worst_deals(tallies: Sequence[ScoreTally], names: Names) -> list[str]:
    """List the worst losses. They can be ranked only if the score of every loss is proven."""
    lines = []
    for tally in tallies:
        losses = []
        for seed, result in tally.worst_distinct:
            name = tally.name_of(seed)
            deal = f"{seed} {quoted(name)}" if name and name != str(seed) else seed
            losses += [f"{deal} ({result.score})"] * (result.score > 0)
        if losses and not tally.unproven_removed:
            lines += text.labelled(f"  {names[tally.measure]}:", losses, ",")
    what = "seeds" if all(tally.measure.shuffle in SHUFFLES for tally in tallies) else "deals"
    return [text.heading(f"Worst {what} (cards left)"), *lines] if lines else []
