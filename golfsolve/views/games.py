"""Prints the list of games, the description of one, and its deals as decks."""

from collections.abc import Sequence
from typing import Any

from golfsolve.dealing.shuffles import Shuffle, deal
from golfsolve.errors import counted, notice
from golfsolve.game.cards import ALL_CARDS, UNSEEN
from golfsolve.game.position import Position
from golfsolve.game.rules import RULES
from golfsolve.game.variants import VARIANTS, Variant
from golfsolve.notation.decks import Order, deck_line, order_line, written_order
from golfsolve.notation.games import short_names
from golfsolve.views import cards
from golfsolve.views.terminal import show, write
from golfsolve.views.text import FEW_GAMES, heading, labelled, table

_WORTH_COMPILING = 2000  # from this many deals on, the compiled shuffle repays its loading
_HOW_TO_CHANGE = """\
To change a game, add changes to its name, as in -v B+6x6+must-play. They are
6x5, rule=C, decks=2, jokers=2, stock=15, must-play, face-down and face-up.
A range, as in stock=8..16, makes a game for each number.
For a layout of your own, write a .toml game file.
To see one game in full, name it: golfsolve games tripeaks"""
_FIRST_WASTE = {
    "dealt": "starts with one dealt card",
    "AS": "starts with the Ace of Spades",
    "any": "starts empty, and takes any card first",
}


def _shape(game: Variant) -> str:
    layout = game.layout
    if layout.is_columns:
        return f"{counted(layout.piles, 'column')} of {layout.height}"
    return counted(layout.piles, "place")


def _deck(game: Variant) -> str:
    decks = counted(game.decks, "deck")
    return f"{decks}, {counted(game.jokers, 'Joker')}" if game.jokers else decks


def show_games(games: Sequence[Variant]) -> None:
    """Describe a few games in full, or list many. Given none, list the named games."""
    if not games:
        rules = (f"Rule {rule}: {meaning}." for rule, meaning in RULES.items())
        show(*_list({game: game.name for game in VARIANTS}), "", *rules, "", _HOW_TO_CHANGE)
    elif len(games) > FEW_GAMES:
        show(*_list(short_names(games)))
    else:
        show(*(line for game in games for line in _description(game)))


def _list(names: dict[Variant, str]) -> list[str]:
    rows = []
    for game, name in names.items():
        tableau = _shape(game) + (", face down" if game.face_down else "")
        rows.append([name, game.rule, _deck(game), tableau, str(game.stock_size or "none")])
    return table(["Name", "Rule", "Cards", "Tableau", "Stock"], rows, right=[4])


def _description(game: Variant) -> list[str]:
    """Draw a game's layout with its places numbered, and list its rules."""
    layout = game.layout
    cells = ["[]" if cell in game.face_up else UNSEEN for cell in range(layout.size)]
    spare = f"; {game.out_of_play} out of play" if game.out_of_play else ""
    when = "only when no card can be played" if game.must_play else "at any time"
    facts = {
        "Name": ", ".join([game.name, *game.aliases]),
        "Rule": f"{game.rule}: one rank up or down; {RULES[game.rule]}",
        "Cards": _deck(game) + spare,
        "Tableau": _shape(game) + (", face down until exposed" if game.face_down else ""),
        "Waste": _FIRST_WASTE[game.first_waste],
        "Stock": f"{counted(game.stock_size, 'card')}, drawn {when}" if game.stock_size else "none",
    }
    lines = table((), facts.items())
    if not layout.is_columns and not layout.picture:
        covers = [
            f"{place} is under {', '.join(str(cover + 1) for cover in own)}"
            for place, own in enumerate(layout.covered_by, 1)
            if own
        ]
        lines += labelled("Covers  ", covers or ["none"], ";")
    blank = Position(game, tuple(map(tuple, layout.in_piles(cells))), None, ())
    return [heading(game.title), "", *cards.tableau(blank), "", *lines, ""]


def game_json(game: Variant) -> dict[str, Any]:
    """Return the JSON fields that describe a game."""
    layout = game.layout
    shape: dict[str, Any] = {"columns": layout.piles, "height": layout.height}
    if not layout.is_columns:
        covers = [[cover + 1 for cover in own] for own in layout.covered_by]
        shape = {"rows": layout.row_widths, "covers": covers}
    names = ("title", "aliases", "rule", "decks", "jokers", "must_play", "face_down")
    fields = {"variant": game.name} | {name: getattr(game, name) for name in names}
    return fields | {"tableau": game.tableau_size, "stock": game.stock_size, **shape}


def show_decks(seeds: range, game: Variant, shuffle: Shuffle, order: Order) -> None:
    """Print a line that names the order of the cards, and then each deal's cards on a line."""
    write(order_line(order) + "\n")
    if not seeds[_WORTH_COMPILING - 1 :]:
        write("".join(deck_line(deal(seed, game, shuffle), order) + "\n" for seed in seeds))
        return
    import numpy as np

    from golfsolve.dealing.sources import Seeds

    names, indexes = np.array(ALL_CARDS, object), written_order(game, order)
    while some := seeds[:_WORTH_COMPILING]:
        decks = Seeds(shuffle).lot(np.array(some)).decks(game)
        write("".join(" ".join(deck) + "\n" for deck in names[decks[:, indexes]].tolist()))
        seeds = seeds[_WORTH_COMPILING:]


def note_repeats(seeds: range, shuffle: Shuffle) -> None:
    """Give a notice if some of these seeds deal the same cards as an earlier one."""
    if not seeds[1:]:
        return
    from golfsolve.dealing.sources import count_repeats

    if repeats := count_repeats(shuffle, seeds):
        verb = "repeats" if repeats == 1 else "repeat"
        notice(
            f"{repeats:,} of these deals {verb} an earlier one: seeds such as 12 and 1212 shuffle "
            "alike." + " From seed 1000 on that is rare." * (seeds.start < 1000)
        )
