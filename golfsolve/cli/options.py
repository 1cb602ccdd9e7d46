"""The options that commands share, and how numbers may be typed."""

import glob
import re
from collections.abc import Callable, Sequence
from functools import partial, reduce, wraps
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.errors import InputError, quoted
from golfsolve.game.rules import GOALS, PLAYERS
from golfsolve.game.variants import VARIANTS, Variant, table_order
from golfsolve.notation import decks
from golfsolve.notation.games import find_variants
from golfsolve.notation.seeds import PYSOL_NUMBER, read_number

F = TypeVar("F", bound=Callable[..., Any])

_TYPED_GAMES = "golfsolve.typed_games"  # a key of the Click context's `meta`
NO_LIMIT = "[default: no limit in small games such as Golf and TriPeaks, else 200M]"
ORDER_PARTS = (
    "List three parts: the tableau (rows, rows-up, columns or columns-up), waste, and stock or "
    "stock-reversed."
)
_NAMES = "a name that `golfsolve games` lists, one with changes such as B+6x6, or a .toml file"


class Number(click.ParamType):  # type: ignore[type-arg]
    """A whole number: 10000, 10_000, 10,000, 10k, 1.5M."""

    name = "number"

    def __init__(self, least: int | None = None, most: int | None = None) -> None:
        self.least, self.most = least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        number = read_number(str(value))
        if number is None:
            self.fail(f"{quoted(value)} is not a whole number, such as 250, 10,000 or 10k")
        if self.least is not None and number < self.least:
            self.fail(f"{number} is too small: the least is {self.least}")
        if self.most is not None and number > self.most:
            self.fail(f"{number:,} is too large: the most is {self.most:,}")
        return number


class Seed(Number):
    """A whole number, or a PySolFC number such as `#ms24`, which stays text for `settle_seed`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_pysol_number = PYSOL_NUMBER.fullmatch(str(value).strip())
        return value if is_pysol_number else super().convert(value, param, ctx)


# A file's name, which the shell can complete. It is not checked until the file is opened.
FILE = click.Path(readable=False)
FILE.name = "file"


def is_typed(flag: str) -> bool:
    """Say whether an option was typed on the command line, and not left to its default."""
    context = click.get_current_context()
    names = (str(each.name) for each in context.command.params if flag in each.opts)
    return any(context.get_parameter_source(name) is ParameterSource.COMMANDLINE for name in names)


def refuse(*flags: str, because: str) -> None:
    """Raise an InputError if any of these options was typed, since it would have no effect.

    `because` completes a sentence that starts with the option: "is for a board, not a seed".
    """
    for flag in filter(is_typed, flags):
        raise InputError(f"{flag} {because}")


def refuse_for_player(player: str | None, goal: str | None) -> None:
    """Refuse the options that this simulated player, if there is one, would ignore."""
    if player:
        refuse("--budget", "--points", "--remove", because="is for the solver, not for a --player")
    if player not in (None, "expert") and goal == "score":
        refuse("--goal", because="score is heeded only by the expert player")


def other_files(besides: str | None = None) -> list[str]:
    """Return the files on the command line, game files included, but not that of one option.

    They are what the file of that option, such as "--plot", must never replace.
    """
    context, names = click.get_current_context(), list[str]()
    for each in context.command.params:
        given = context.params.get(str(each.name))
        if given and each.type is FILE and besides not in each.opts:
            names += [given] if isinstance(given, str) else given
    for games in context.meta.get(_TYPED_GAMES, ()):
        for game in games, *games.split(","):  # a path may hold commas
            names += re.findall(r"(?is)^.*\.toml", game.strip())
    return names


def complete_variant(context: click.Context, option: Any, typed: str) -> list[Any]:
    """List the games and game files that begin as typed; if none do, let the shell find files."""
    earlier, comma, last = typed.rpartition(",")
    names = [each.name for each in VARIANTS if each.name.lower().startswith(last.lower())]
    files = sorted(glob.glob(glob.escape(last) + "*"))  # noqa: PTH207 - Path would drop a typed ./
    names += [file for file in files if file.lower().endswith(".toml")]
    return [earlier + comma + name for name in names] or FILE.shell_complete(context, option, typed)


game_names = partial(
    click.option, "--variant", "-v", multiple=True, metavar="GAME", shell_complete=complete_variant
)


def _variant_option(name: str, choose: Callable[..., Any], help_text: str) -> Callable[[F], F]:
    """Return a `--variant` option that fills the parameter `name`, and is kept as it was typed."""

    def remember(context: click.Context, option: Any, lists: tuple[str, ...]) -> Any:
        context.meta[_TYPED_GAMES] = lists
        return choose(lists)

    return game_names(name, callback=remember, help=help_text)


def needs_a_variant() -> InputError:
    """Return the error for a command that was given no game, or several."""
    command = click.get_current_context().info_name
    return InputError(f"{command} needs exactly one --variant, such as -v B")


def one_variant(
    default: str | None = None, *, unless_saved: bool = False, note: str = ""
) -> Callable[[F], F]:
    """Return the `--variant` option for a command that takes one game.

    With `unless_saved` the option may be left out, since a saved file can name its own game.
    A `note` replaces what --help says in brackets about leaving it out.
    """

    def choose(lists: tuple[str, ...]) -> Variant | None:
        chosen = find_variants(lists or ([default] if default else []))
        if len(chosen) > 1 or not (chosen or unless_saved):
            raise needs_a_variant()
        return next(iter(chosen), None)

    needed = "required, unless a JSON file names it" if unless_saved else "required"
    note = note or (f"default: {default}" if default else needed)
    return _variant_option("variant", choose, f"The game: {_NAMES}.  [{note}]")


def in_table_order(lists: Sequence[str]) -> tuple[Variant, ...]:
    """Return the games in some comma lists, in the order of `VARIANTS` unless one has a range.

    A program may read a command's JSON lines by their position.
    """
    games, has_range = find_variants(lists), re.search(r"[0-9]\s*\.\.", ",".join(lists))
    return games if has_range else tuple(sorted(games, key=table_order))


def several_variants(*, as_typed: bool = False, default: str = "A,B,C") -> Callable[[F], F]:
    """Return the `--variant` option for a command that takes any number of games.

    `default` words the default for --help.
    """
    find = find_variants if as_typed else in_table_order
    games = f"The games, as a comma list. Each is {_NAMES}."
    ranges = f"A range, as in B+stock=8..12, makes several.  [default: {default}]"
    return _variant_option("variants", lambda lists: find(lists or ["A,B,C"]), f"{games} {ranges}")


def variant_as_typed(variant: Variant) -> str:
    """Return the command's one `--variant` as it was given, such as a game file's path."""
    return next(iter(click.get_current_context().meta.get(_TYPED_GAMES, ())), variant.name)


def _at_most_one(context: click.Context, option: click.Option, given: tuple[str, ...]) -> Any:
    """Refuse an option that is given twice, where Click would silently keep only the last."""
    if len(given) > 1:
        raise InputError(f"{option.opts[0]} can be given only once")
    return given[0] if given else None


def choice(name: str, choices: Any, **settings: Any) -> Callable[[F], F]:
    """Return an option that takes one of some words, in any letter case."""
    return click.option(name, type=click.Choice(list(choices), case_sensitive=False), **settings)


shuffle = choice("--shuffle", SHUFFLES, help="Whose deal numbers to follow.  [default: politaire]")
goal = partial(choice, "--goal", GOALS)
budget = partial(click.option, "--budget", type=Number(1))
remove = partial(click.option, "--remove", metavar="RANK=N", multiple=True, callback=_at_most_one)
json_flag = partial(click.option, "--json", "as_json", is_flag=True)
as_json = json_flag(help="Print JSON, with one object on each line.")
solver_budget = budget(help=f"Give up on a deal after searching this many positions.  {NO_LIMIT}")
order = click.option(
    "--order",
    metavar="PARTS",
    help="The order of the cards in a deck with no labels, such as rows,waste,stock. "
    + ORDER_PARTS,
)
player = choice(
    "--player",
    PLAYERS,
    help="Let a simulated player, who sees no hidden card, play in place of the solver.",
)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """Combine several options into one decorator, in the order that `--help` lists them."""
    return lambda command: reduce(lambda inner, outer: outer(inner), decorators[::-1], command)


def arrangement(command: Callable[..., None]) -> Callable[..., None]:
    """Add --rows, --columns and --order, and hand them to the command as one argument, `given`."""

    @click.option("--rows", is_flag=True, help="Each line of the tableau is a row.")
    @click.option("--columns", is_flag=True, help="Each line of the tableau is a column.")
    @order
    @wraps(command)
    def combined(rows: bool, columns: bool, order: str | None, **others: Any) -> None:
        command(given=decks.arrangement(rows, columns, order), **others)

    return combined
