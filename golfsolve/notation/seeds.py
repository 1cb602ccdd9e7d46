"""Reads a deal's number as its program shows it: `24`, or PySolFC's `#ms24` and `#0032000`."""

import re

from golfsolve.dealing.shuffles import Shuffle, deal, find_shuffle
from golfsolve.errors import InputError, quoted
from golfsolve.game.position import Position
from golfsolve.notation.games import VariantName, find_variant

PYSOL_NUMBER = re.compile(r"(?:#?(ms)|#) ?([0-9]{1,40})", re.IGNORECASE)
_NUMBER = re.compile(
    r"(-?(?:[0-9]{1,40}|[0-9]{1,3}(?:[,_][0-9]{3}){1,12}))(?:(?:\.([0-9]{1,9}))?([kmg]))?"
)
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}


def read_number(text: str) -> int | None:
    """Parse a number such as `10,000` or `1.5M`. Return None unless it is a whole number."""
    if not (match := _NUMBER.fullmatch(text.strip().lower())):
        return None
    whole, decimals, multiple = match.groups("")
    digits = int(re.sub("[,_]", "", whole) + decimals)
    number, remainder = divmod(digits * _MULTIPLES[multiple], int(10 ** len(decimals)))
    return None if remainder else number


def settle_seed(seed: int | str, shuffle: str | None) -> tuple[int, Shuffle]:
    """Return a seed's number and its shuffle. A prefix of `#` or `ms` implies a PySolFC shuffle."""
    shown = PYSOL_NUMBER.fullmatch(seed.strip()) if isinstance(seed, str) else None
    if not shown:
        shuffler = find_shuffle(shuffle)
        return shuffler.check_seed(seed), shuffler
    shuffler = find_shuffle("pysol-ms" if shown[1] else "pysol")
    if shuffle is not None and find_shuffle(shuffle).name not in ("pysol", shuffler.name):
        raise InputError(f"{quoted(seed)} is a PySolFC number, so it cannot be one of {shuffle}")
    return shuffler.check_seed(int(shown[2])), shuffler


def numbered_deal(seed: int | str, variant: VariantName, shuffle: str | None = None) -> Position:
    """Return the opening position of a seed, in a game and a shuffle given by their names."""
    game = find_variant(variant)
    number, shuffler = settle_seed(seed, shuffle)
    return deal(number, game, shuffler)
