"""The cells of a batch's CSV, in the spellings that a spreadsheet leaves."""

import re
from collections.abc import Mapping

from golfsolve.errors import InputError, quoted
from golfsolve.records.rows import value_code
from golfsolve.results import Result, Series, possible_results
from golfsolve.shuffles import find_shuffle
from golfsolve.variants import find_goal, find_variant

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


def read_result(cells: Mapping[str, str]) -> tuple[Series, int]:
    """A row's series and code, from its cells but the seed."""
    row = {column: tidy(cell) for column, cell in cells.items()}
    variant, shuffle = find_variant(row["variant"]), find_shuffle(row["shuffle"])
    shuffle.check_variant(variant)
    if "value" in row:
        series = Series(variant, shuffle.name, find_goal(row["goal"]))
        return series, _read_value(row["value"], series)

    if "goal" in row:
        find_goal(row["goal"])
    # The budget is not used, so a spreadsheet may round it.
    if row.get("budget") and not re.fullmatch(r"[0-9][0-9.,' _]*(e\+?[0-9]+)?", row["budget"]):
        raise InputError(f"the budget {quoted(cells['budget'])} is not a number")
    if row["status"] not in ("won", "lost", "unknown"):
        raise InputError(f"the status {quoted(cells['status'])} is not won, lost or unknown")
    if row["optimal"] not in _TRUTH:
        raise InputError(f"optimal is {quoted(cells['optimal'])}, not true or false")
    removed, score = (read_whole(cells[column], column) for column in ("removed", "score"))
    claimed = (row["status"], removed, score, _TRUTH[row["optimal"]])
    for code, result in possible_results(variant).items():
        if result == claimed:
            return Series(variant, shuffle.name), code
    told = ", ".join(f"{column} {row[column]}" for column in Result._fields)
    raise InputError(f"no deal of {variant.title} can have {told}")


def _read_value(text: str, series: Series) -> int:
    try:
        number = float(text.replace(",", ".").removesuffix("%"))
    except ValueError:
        raise InputError(f"the value {quoted(text)} is not a number") from None
    code = value_code(number / 100 if text.endswith("%") else number, series)
    if code is None:
        least, most = series.value_limits
        raise InputError(f"the value {quoted(text)} is not from {least} to {most}")
    return code
