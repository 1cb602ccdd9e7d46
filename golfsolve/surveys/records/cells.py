"""The cells of a batch's CSV, in the spellings that a spreadsheet leaves."""

import re
from collections.abc import Mapping

from golfsolve.dealing.shuffles import Shuffle, find_shuffle
from golfsolve.errors import InputError, quoted
from golfsolve.game.rules import PLAYERS, find_goal, one_of
from golfsolve.notation.games import named_variant
from golfsolve.surveys.results import (
    MILLIONTHS,
    PLAYS,
    Graded,
    Kind,
    Series,
    possible_results,
    proven,
)

_DEAL = ("variant", "shuffle", "seed")
COLUMNS: dict[Kind, tuple[str, ...]] = {
    "solved": (*_DEAL, "status", "removed", "score", "optimal", "goal", "budget"),
    "played": (*_DEAL, "player", "goal", "removed", "score"),
    "hidden": (*_DEAL, "goal", "value"),
    "graded": (*_DEAL, "status", "score", "win_share", "difficulty", "grade"),
}
_FILE_NAME = re.compile("file-[0-9a-f]{12}")

# Spreadsheets turn `true` into a truth value, and save that in their own language.
_TRUE = "true 1 yes wahr vrai verdadero verdadeiro vero waar sant sand prawda истина"
_FALSE = "false 0 no falsch faux falso onwaar falskt falsk usann fałsz ложь"
_TRUTH = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)

# Thousands may be grouped, and a whole number may have gained decimals. `1.000` could be either.
_WHOLE = re.compile(r"([-+]?(?:[0-9]{1,20}|[1-9][0-9]{0,2}(?:[, '_][0-9]{3}){1,6}))(?:[.,]00?)?")
_EXPONENT = re.compile(r"[0-9.,]+e[-+]?[0-9]+")


def tidy(cell: str) -> str:
    """Lower case, with plain spaces and minus signs, and without a spreadsheet's text marks."""
    return " ".join(cell.replace("\ufeff", "").split()).replace("\u2212", "-").strip("'\"=").lower()


def read_whole(cell: str, column: str) -> int:
    text = tidy(cell)
    if match := _WHOLE.fullmatch(text):
        return int(re.sub("[, '_]", "", match[1]))
    if _EXPONENT.fullmatch(text):
        advice = "a spreadsheet wrote it with an exponent, so go back to the original file"
        raise InputError(f"the {column} {quoted(cell)} may have lost digits: {advice}")
    raise InputError(f"the {column} {quoted(cell)} is not a plain whole number")


def numbering_of(shuffle: str) -> Shuffle:
    """A file's deals count from 1."""
    is_file = _FILE_NAME.fullmatch(shuffle)
    return Shuffle(shuffle, 1, 2**63 - 1, (), by_rows=False) if is_file else find_shuffle(shuffle)


def read_result(kind: Kind, cells: Mapping[str, str]) -> tuple[Series, int]:
    """A row's series and code, from its cells but the seed."""
    row = {column: tidy(cell) for column, cell in cells.items()}
    variant, shuffle = named_variant(row["variant"]), numbering_of(row["shuffle"])
    shuffle.check_variant(variant)
    series, goal = Series(variant, shuffle.name, kind), find_goal(row.get("goal", "score"))
    if kind == "hidden":
        series = series._replace(goal=goal)
        return series, round(_read_figure(row, "value", *series.value_limits) * MILLIONTHS)
    if kind != "played" and row["status"] not in ("won", "lost", "unknown"):
        raise InputError(f"the status {quoted(cells['status'])} is not won, lost or unknown")

    score, results = read_whole(cells["score"], "score"), possible_results(variant)
    if kind == "graded":
        wins = round(_read_figure(row, "win_share", 0, 1) * PLAYS)
        tenths = round(_read_figure(row, "difficulty", 0, 100) * 10) if score <= 0 else 0
        deal = Graded(score, row["status"] == "unknown", wins, tenths)
        least, most = series.value_limits
        if least <= score <= most and (deal.status, deal.grade) == (row["status"], row["grade"]):
            return series, deal.code
    elif kind == "played":
        series = series._replace(goal=goal, player=one_of(PLAYERS, row["player"], "player"))
        removed, found = read_whole(cells["removed"], "removed"), results.get(proven(score))
        if found and (found.score, found.removed) == (score, removed):
            return series, proven(score)
    else:
        # The budget is not used, so a spreadsheet may round it.
        if row.get("budget") and not re.fullmatch(r"[0-9][0-9.,' _]*(e\+?[0-9]+)?", row["budget"]):
            raise InputError(f"the budget {quoted(cells['budget'])} is not a number")
        if row["optimal"] not in _TRUTH:
            raise InputError(f"optimal is {quoted(cells['optimal'])}, not true or false")
        removed = read_whole(cells["removed"], "removed")
        claimed = row["status"], removed, score, _TRUTH[row["optimal"]]
        for code, found in results.items():
            if (found.status, found.removed, found.score, found.optimal) == claimed:
                return series, code
    figures = [column for column in COLUMNS[kind][3:] if column not in ("player", "goal", "budget")]
    told = ", ".join(f"{column} {quoted(row[column])[1:-1]}" for column in figures)
    raise InputError(f"no deal of {variant.title} can have {told}")


def _read_figure(row: Mapping[str, str], column: str, least: int, most: int) -> float:
    text = row[column]
    try:
        number = float(text.replace(",", ".").removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        raise InputError(f"the {column} {quoted(text)} is not a number") from None
    if not least <= number <= most:
        raise InputError(f"the {column} {quoted(text)} is not from {least} to {most}")
    return number
