"""Reads a game of the user's own from a TOML file."""

import re
import sys
from pathlib import Path
from typing import Any

from golfsolve.errors import InputError, listed, notice, printable, quoted
from golfsolve.game.layout import Layout
from golfsolve.game.rules import RULES, one_of
from golfsolve.notation.text import decode

NAME = re.compile("[a-z][a-z0-9-]{0,39}")
_LARGEST_FILE = 100_000  # bytes
_KEYS = {
    **{"name": str, "rule": str, "layout": str, "covers": list},
    **{"decks": int, "jokers": int, "stock": int, "must_play": bool, "face_down": bool},
}
_EXAMPLE = {"name": "my-game", "rule": "C", "layout": "6x5"}
_KINDS = {str: "text in quotes", list: "a list", int: "a whole number", bool: "true or false"}
_NOTHING_COVERS = (
    "no place covers another, so every card is exposed from the start. To cover an o, draw an o "
    "on the very next line, directly below it or one character to its side"
)


def read_columns(text: str) -> Layout | None:
    """Return the layout that text such as `6x5` names, or None for any other text."""
    size = re.fullmatch(r"([0-9]{1,9})[ -]?[x\u00d7][ -]?([0-9]{1,9})", text.strip().lower())
    return Layout.columns(int(size[1]), int(size[2])) if size else None


def read_game_file(path: Path) -> tuple[str, dict[str, Any]]:
    """Return the game's name, and its other fields as `Variant` takes them."""
    with path.open("rb") as file:
        content = file.read(_LARGEST_FILE + 1)
    if len(content) > _LARGEST_FILE:
        raise InputError("it is over 100 kB, which is too large for a game file")
    fields = _parse(decode(content))
    for key, value in fields.items():
        if key not in _KEYS:
            import difflib

            near = difflib.get_close_matches(key[:40].lower(), _KEYS, 1)
            advice = f"did you mean {near[0]}?" if near else f"choose from {', '.join(_KEYS)}"
            raise InputError(f"unknown key {quoted(key)}: {advice}")
        if type(value) is not _KEYS[key]:
            raise InputError(f"{key} must be {_KINDS[_KEYS[key]]}")
    missing = [key for key in ("name", "rule") if key not in fields]
    missing += ["layout"] * (not fields.keys() & {"layout", "covers"})
    if missing:
        needed = listed(f"a {key}" for key in missing)
        example = listed(f'{key} = "{_EXAMPLE[key]}"' for key in missing)
        raise InputError(f"a game file needs {needed}, on lines such as {example}")
    if "layout" in fields and "covers" in fields:
        raise InputError("a game file needs one of layout and covers, and not both")
    name = fields.pop("name")
    if not name.isascii() or not NAME.fullmatch(name.lower()):
        allowed = "up to 40 English letters, digits and hyphens, starting with a letter"
        raise InputError(f"the name {quoted(name)} cannot be used: a name is {allowed}")
    fields["rule"] = one_of(tuple(RULES), fields["rule"], "rule")
    if "covers" in fields:
        fields["layout"] = _read_covers(fields.pop("covers"))
    else:
        fields["layout"] = read_columns(fields["layout"]) or _read_picture(fields["layout"])
        if len(fields["layout"].row_widths) > 1 and not any(fields["layout"].covered_by):
            notice(_NOTHING_COVERS)
    return name.lower(), fields


def _parse(text: str) -> dict[str, Any]:
    """Parse TOML, accepting a word processor's curly quotes and no-break spaces."""
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        return dict(tomllib.loads(text.translate(str.maketrans("\u201c\u201d\xa0", '"" '))))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"it is not valid TOML: {printable(error)[:200]}") from None
    except (RecursionError, ValueError):
        raise InputError("its TOML is nested too deeply, or has too long a number") from None


def _read_picture(picture: str) -> Layout:
    """Return the layout of a picture that has an `o` for each place."""
    lines = [line.rstrip() for line in picture.lower().split("\n")]
    drawn = [number for number, line in enumerate(lines) if line]
    lines = lines[drawn[0] : drawn[-1] + 1] if drawn else []
    # Tabs that indent every line alike do not affect the picture, so they are allowed.
    while lines and all(line[:1] in ("\t", "") for line in lines):
        lines = [line[1:] for line in lines]
    for number, line in enumerate(lines, 1):
        if stray := re.search("[^o .]", line):
            cause = "draw each place as an o among spaces, or give columns, as in 6x5"
            raise InputError(f"line {number} of the layout has {quoted(stray[0])}: {cause}")
    return Layout.pictured([[x for x, mark in enumerate(line) if mark == "o"] for line in lines])


def _read_covers(covers: list[Any]) -> Layout:
    """Return the layout of a list that gives, for each place, the places that cover it."""
    for place, own in enumerate(covers, 1):
        if not isinstance(own, list) or any(type(cover) is not int for cover in own):
            raise InputError(f"entry {place} of covers is not a list of places, such as [2, 3]")
    return Layout.graph([[cover - 1 for cover in own] for own in covers])
