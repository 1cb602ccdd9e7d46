"""Finds the game that a name or a game file stands for, and gives each game one canonical name.

A name is a base and its changes, as in `B+6x6+must-play`. The base is a named game, the path of a
game file, or a game file spelled out as `twin-peaks@LAYOUT`. So the name in a CSV or in JSON
describes the whole game, and needs no other file. LAYOUT has three forms:

- `6x5` is columns.
- `p2.5` is a picture. Dots separate its lines, and each line is a hexadecimal number with a bit set
  for each place.
- `c2-3..` lists, between dots, the places that cover each place. Here 2 and 3 cover place 1.

Where several games may be given, a number in a change may be a range, as in `B+5..8x5`.
"""

import math
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeAlias

from golfsolve.errors import InputError, in_file, listed, notice, printable, quoted
from golfsolve.game.layout import GOLF, Layout
from golfsolve.game.rules import RULES, one_of
from golfsolve.game.variants import VARIANTS, Variant, table_order
from golfsolve.notation.text import decode

VariantName: TypeAlias = str | PathLike[str] | Variant

_BY_NAME = {
    name.lower(): variant for variant in VARIANTS for name in (variant.name, *variant.aliases)
}
_AMBIGUOUS = {
    "golf": "A in the classic game and Aisleriot, but B in Politaire, PySolFC and KPat",
    "relaxed": "B in some rule books, but C in PySolFC",
}
_FILE = re.compile(r"(.*\.toml)(\+[^/\\]*)?", re.IGNORECASE | re.DOTALL)
_COUNT = re.compile(r"(decks|jokers|stock)=(-?[0-9]{1,9})")
_FLAGS = {
    "must-play": ("must_play", True),
    "face-down": ("face_down", True),
    "face-up": ("face_down", False),
}
_CHANGEABLE = ("rule", "decks", "jokers", "stock", "must_play", "face_down")  # besides the layout
_CHANGES = "6x5, rule=, decks=, jokers=, stock=, must-play, face-down or face-up"
_RANGE = re.compile(r"((?<![0-9])[0-9]*\.\.[0-9.]*)")
LONGEST_NAME = 8192
MOST_IN_RANGES = 200  # games


def find_variant(name: VariantName) -> Variant:
    """Return the game that a name, in any letter case, or the path of a game file stands for."""
    if isinstance(name, Variant):
        return name
    text = fspath(name) if isinstance(name, PathLike) else str(name)
    game, *others = _games_in(text)
    if others:
        raise InputError(f"{quoted(text)} is a range of games, where one game is needed")
    return game


def find_variants(lists: Iterable[str]) -> tuple[Variant, ...]:
    """Return the games in some comma-separated lists, each once, in the order given."""
    names = (name for each in lists for name in ([each] if _is_file(each) else each.split(",")))
    return tuple(dict.fromkeys(game for name in names for game in _games_in(name)))


def _games_in(name: str) -> list[Variant]:
    """Return the one game that a name or a path stands for, or the several if it has ranges."""
    if not (file := _FILE.fullmatch(name.strip())):
        base, plus, changes = name.partition("+")
        return _over_ranges(plus + changes, lambda each: named_variant(base + each))
    with in_file(file[1]):
        base, settings = read_game_file(Path(file[1]))
        return _over_ranges(
            file[2] or "",
            lambda each: _make(base, settings | _read_changes(_plain(each).split("+")[1:])),
        )


def _over_ranges(changes: str, make: Callable[[str], Variant]) -> list[Variant]:
    """Make a game from the changes for each number in a range, or each combination of several."""
    if ".." not in changes:
        return [make(changes)]
    choices: list[Sequence[object]] = []
    for index, piece in enumerate(_RANGE.split(changes)):  # text and ranges alternate
        if index % 2 == 0:
            choices.append([piece])
        elif not (ends := re.fullmatch(r"([0-9]{1,9})\.\.([0-9]{1,9})", piece)):
            raise InputError(f"the range {quoted(piece)} needs a number at each end, as in 8..23")
        elif numbers := range(int(ends[1]), int(ends[2]) + 1):
            choices.append(numbers)
        else:
            raise InputError(f"the range {piece} runs backward: write {ends[2]}..{ends[1]}")
        if math.prod(map(len, choices)) > MOST_IN_RANGES:
            raise InputError(f"{quoted(changes)} is too many games: the most is {MOST_IN_RANGES}")
    games = []
    for pieces in product(*choices):
        each = "".join(map(str, pieces))
        try:
            games.append(make(each))
        except InputError as error:
            raise InputError(f"with {quoted(each)}: {error}") from None
    return games


@lru_cache(maxsize=1024)
def named_variant(name: str) -> Variant:
    """Return the game that a name stands for. It opens no file, so the name may be untrusted."""
    if len(name) > LONGEST_NAME:
        raise InputError(f"unknown variant {quoted(name)}: no name is that long")
    base, *changes = _plain(name).split("+")
    own_name, at, layout = base.partition("@")
    if at and NAME.fullmatch(own_name):
        return _make(own_name, {"layout": _read_layout(layout)} | _read_changes(changes))
    if base in _BY_NAME:
        return _change(_BY_NAME[base], _read_changes(changes))
    if meanings := _AMBIGUOUS.get(base.removesuffix("-golf")):
        rules = ", ".join(f"{rule} ({meaning})" for rule, meaning in RULES.items())
        raise InputError(f"variant {quoted(name)} is ambiguous: it is {meanings}. Choose {rules}")
    choices = ", ".join(variant.name for variant in VARIANTS)
    raise InputError(f"unknown variant {quoted(name)}: choose from {choices}, or a .toml game file")


def _is_file(text: str) -> bool:
    """Say whether the text names an existing game file, whose path may hold commas."""
    file = _FILE.fullmatch(text)
    return file is not None and os.path.isfile(file[1])  # noqa: PTH113 - it never raises


def _plain(name: str) -> str:
    """Put a name in lower case, with hyphens for its spaces and underscores."""
    tight = re.sub(r"\s*([+=])\s*", r"\1", name.strip().lower())
    return re.sub(r"[\s_]+", "-", tight)


def _read_changes(changes: Iterable[str]) -> dict[str, Any]:
    """Turn changes such as `jokers=2` into fields of `Variant`."""
    settings: dict[str, Any] = {}
    for change in changes:
        value: Any
        if change in _FLAGS:
            key, value = _FLAGS[change]
        elif count := _COUNT.fullmatch(change):
            key, value = count[1], int(count[2])
        elif change.startswith("rule="):
            key, value = "rule", one_of(tuple(RULES), change.removeprefix("rule="), "rule")
        elif columns := read_columns(change):
            key, value = "layout", columns
        else:
            raise InputError(f"unknown change {quoted(change)}: choose from {_CHANGES}")
        if settings.setdefault(key, value) != value:
            raise InputError(f"the change {quoted(change)} contradicts an earlier one")
    return settings


def _change(base: Variant, settings: dict[str, Any]) -> Variant:
    """Return a named game with settings applied. Its name gains those that make a difference."""
    game = replace(base, **settings, aliases=())
    if replace(game, stock=base.stock).stock_size == game.stock_size:
        game = replace(game, stock=base.stock)
    changes = [] if game.layout == base.layout else [_spell_layout(game.layout)]
    changes += _spell_changes(game, base)
    spelled = "".join(f"+{change}" for change in changes)
    return replace(game, name=base.name + spelled, title=base.title + spelled) if changes else base


def _make(name: str, settings: dict[str, Any]) -> Variant:
    """Build a game of the user's own, with a name that encodes its layout and every setting."""
    if "rule" not in settings:
        raise InputError(f"the game {name} needs a rule: A, B or C")
    game = Variant(name, name, **settings)
    if game.stock is not None and not game.out_of_play:
        game = replace(game, stock=None)
    words = [f"{name}@{_spell_layout(game.layout)}", f"rule={game.rule}"]
    usual = Variant(name, name, game.rule, GOLF)
    return replace(game, name="+".join(words + _spell_changes(game, usual)))


def _spell_changes(game: Variant, base: Variant) -> list[str]:
    """Spell each way in which a game differs from its base, apart from the layout."""
    own = {key: getattr(game, key) for key in _CHANGEABLE}
    return _spell_settings({key: own[key] for key in own if own[key] != getattr(base, key)})


def _spell_settings(settings: dict[str, Any]) -> list[str]:
    flags = {setting: flag for flag, setting in _FLAGS.items()}
    spelled = (each for each in settings.items() if each != ("must_play", False))  # it has no flag
    return [flags.get((key, value), f"{key}={value}") for key, value in spelled]


def _spell_layout(layout: Layout) -> str:
    if layout.is_columns:
        return f"{layout.piles}x{layout.height}"
    if layout.picture:
        return "p" + ".".join(f"{sum(1 << x for x in line):x}" for line in layout.picture)
    return "c" + ".".join("-".join(str(cover + 1) for cover in own) for own in layout.covered_by)


def _read_layout(code: str) -> Layout:
    parts = code[1:].split(".")
    if re.fullmatch(r"p[0-9a-f]{1,32}(\.[0-9a-f]{1,32})*", code):
        lines = [int(part, 16) for part in parts]
        return Layout.pictured([[x for x in range(n.bit_length()) if n >> x & 1] for n in lines])
    if code[:1] == "c" and all(re.fullmatch(r"([0-9]{1,2}(-[0-9]{1,2})*)?", p) for p in parts):
        return Layout.graph([[int(n) - 1 for n in part.split("-") if n] for part in parts])
    if columns := read_columns(code):
        return columns
    raise InputError(f"{quoted(code)} is not a layout")


# Game files, which are TOML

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


# Telling several games apart


def base_title(game: Variant) -> str:
    """Return a game's title without its changes."""
    return game.title.partition("+")[0]


def _settings(game: Variant) -> dict[str, Any]:
    return {
        "columns": game.layout.piles if game.layout.is_columns else 0,
        "depth": game.layout.height,
        **{key: getattr(game, key) for key in ("rule", "decks", "jokers")},
        "stock": game.stock_size,
        **{key: getattr(game, key) for key in ("must_play", "face_down")},
    }


def natural_order(game: Variant) -> tuple[Any, ...]:
    """Return a sort key like `table_order`'s, but one that puts `stock=8` before `stock=10`."""
    return table_order(game)[0], base_title(game), *_settings(game).values(), game.name


def differences(games: Sequence[Variant]) -> dict[str, dict[Variant, Any]]:
    """Return each setting in which some games differ, with every game's value."""
    settings = {game: _settings(game) for game in games}
    found = {key: {game: settings[game][key] for game in games} for key in settings[games[0]]}
    if all(game.stock is None for game in games):
        del found["stock"]  # it is the rest of the deck, so its size follows from the others
    return {key: values for key, values in found.items() if len(set(values.values())) > 1}


def changes_between(games: Sequence[Variant]) -> dict[Variant, str]:
    """Spell the changes that tell each of some games from the others, such as `6x5+stock=8`."""
    differing = differences(games)
    layouts_differ = len({game.layout for game in games}) > 1

    def spell(game: Variant) -> list[str]:
        own = {key: values[game] for key, values in differing.items() if key in _CHANGEABLE}
        return [_spell_layout(game.layout)] * layouts_differ + _spell_settings(own)

    return {game: "+".join(spell(game)) for game in games}


def short_names(games: Iterable[Variant]) -> dict[Variant, str]:
    """Return each game's title, and add what differs where a game file gave several one title."""
    by_title: dict[str, list[Variant]] = {}
    for game in dict.fromkeys(games):
        by_title.setdefault(game.title, []).append(game)
    return {
        game: f"{title}+{changes}" if changes else title
        for title, namesakes in by_title.items()
        for game, changes in changes_between(namesakes).items()
    }
