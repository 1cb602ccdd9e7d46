"""The options that commands share, and how numbers may be typed."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

import click

from golfsolve.errors import InputError, quoted
from golfsolve.shuffles import SHUFFLES
from golfsolve.variants import GOALS, VARIANTS, Variant, find_variants

F = TypeVar("F", bound=Callable[..., Any])

_NUMBER = re.compile(
    r"(-?(?:[0-9]{1,40}|[0-9]{1,3}(?:[,_][0-9]{3}){1,12}))(?:(\.[0-9]{1,9})?([kmg]))?"
)
_MULTIPLES = {None: 1, "k": 10**3, "m": 10**6, "g": 10**9}
_NAMES = ", ".join(variant.name for variant in VARIANTS)


class Number(click.ParamType):  # type: ignore[type-arg]
    """A whole number: 10000, 10_000, 10,000, 10k, 1.5M."""

    name = "number"

    def __init__(self, least: int | None = None, most: int | None = None) -> None:
        self.least, self.most = least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        match = _NUMBER.fullmatch(str(value).strip().lower())
        exact = (
            match
            and Fraction(re.sub("[,_]", "", match[1]) + (match[2] or "")) * _MULTIPLES[match[3]]
        )
        if exact is None or exact.denominator != 1:
            self.fail(f"{quoted(value)} is not a whole number, such as 250, 10,000 or 10k")
        number = int(exact)
        if self.least is not None and number < self.least:
            self.fail(f"{number} is too small: the least is {self.least}")
        if self.most is not None and number > self.most:
            self.fail(f"{number:,} is too large: the most is {self.most:,}")
        return number


def _some_variants(context: click.Context, option: Any, lists: tuple[str, ...]) -> Any:
    return find_variants(lists or ["A,B,C"])


def _one_variant(default: str | None) -> Callable[..., Variant]:
    def choose(context: click.Context, option: Any, lists: tuple[str, ...]) -> Variant:
        chosen = find_variants(lists or ([default] if default else []))
        if len(chosen) != 1:
            raise InputError(f"{context.info_name} needs exactly one --variant, such as -v B")
        return chosen[0]

    return choose


def one_variant(default: str | None = None, names: str = _NAMES) -> Callable[[F], F]:
    told = f"The game: {names}.  " + (f"[default: {default}]" if default else "[required]")
    callback = _one_variant(default)
    return click.option(
        "--variant", "-v", multiple=True, callback=callback, metavar="NAME", help=told
    )


def _choice(name: str, choices: Any, **settings: Any) -> Callable[[F], F]:
    return click.option(name, type=click.Choice(list(choices), case_sensitive=False), **settings)


variants = click.option(
    "--variant",
    "-v",
    "variants",
    multiple=True,
    callback=_some_variants,
    metavar="NAMES",
    help=f"The games, as a comma list: {_NAMES}.  [default: A,B,C]",
)
shuffle = _choice(
    "--shuffle", SHUFFLES, default="politaire", show_default=True, help="Whose deal numbers."
)
goal = _choice(
    "--goal",
    GOALS,
    help="Prove the best score, or stop at the verdict.  "
    "[default: score for A, B, C and TriPeaks, else win]",
)
hidden_goal = _choice(
    "--goal", GOALS, default="win", show_default=True, help="The chance to win, or the mean score."
)
engine = _choice(
    "--engine",
    ("auto", "dfs", "sweep"),
    default="auto",
    show_default=True,
    help="The search, or the faster sweep for A, B and C.",
)
budget = click.option(
    "--budget",
    type=Number(1),
    help="Most search nodes for one deal.  [default: none for A, B, C and TriPeaks, else 200M]",
)
jobs = click.option("--jobs", "-j", type=Number(1, 1024), help="Threads.  [default: one a core]")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
rows = click.option("--rows", is_flag=True, help="Each line of the board is a row, not a column.")
plot = click.option("--plot", metavar="FILE", help="Draw charts to a PNG, SVG or PDF file.")
force = click.option("--force", is_flag=True, help="Replace an existing file.")


def position(command: F) -> F:
    """A position as FILE or --seed."""
    seed = click.option("--seed", type=Number(), help="A numbered deal, in place of FILE.")
    decorated: F = click.argument("file", required=False)(seed(shuffle(rows(command))))
    return decorated
