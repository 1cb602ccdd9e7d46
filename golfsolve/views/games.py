"""Prints the table of named games, or the description of one game."""

from collections.abc import Sequence

from rich.table import Table

from golfsolve.errors import counted
from golfsolve.game.cards import UNSEEN
from golfsolve.game.position import Position
from golfsolve.game.rules import RULES
from golfsolve.game.variants import Variant
from golfsolve.views import cards, parts
from golfsolve.views.terminal import show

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
    table = parts.table("Name", "Rule", "Cards", "Tableau", "Stock", right=(4,))
    for game in games:
        tableau = _shape(game) + (", face down" if game.face_down else "")
        table.add_row(game.name, game.rule, _deck(game), tableau, str(game.stock_size or "none"))
    show(table, "", *(f"Rule {rule}: {meaning}." for rule, meaning in RULES.items()), "")
    show(
        "To change a game, add changes to its name, as in -v B+6x6+must-play. They are",
        "6x5, rule=C, decks=2, jokers=2, stock=15, must-play, face-down and face-up.",
        "For a layout of your own, write a .toml game file.",
        "To see one game in full, name it: golfsolve games tripeaks",
    )


def show_game(game: Variant) -> None:
    """Draw a game's layout with its places numbered, and list its rules."""
    layout = game.layout
    cells = ["[]" if cell in game.face_up else UNSEEN for cell in range(layout.size)]
    facts = Table.grid(padding=(0, 2))
    facts.add_column()
    facts.add_column(overflow="fold")
    facts.add_row("Name", game.name + "".join(f", {alias}" for alias in game.aliases))
    facts.add_row("Rule", f"{game.rule}: one rank up or down; {RULES[game.rule]}")
    spare = f"; {game.out_of_play} out of play" if game.out_of_play else ""
    facts.add_row("Cards", _deck(game) + spare)
    facts.add_row("Tableau", _shape(game) + (", face down until exposed" if game.face_down else ""))
    facts.add_row("Waste", _FIRST_WASTE[game.first_waste])
    when = "only when no card can be played" if game.must_play else "at any time"
    stock = f"{counted(game.stock_size, 'card')}, drawn {when}" if game.stock_size else "none"
    facts.add_row("Stock", stock)
    if not layout.is_columns and not layout.picture:
        covers = [
            f"{place} is under {', '.join(str(cover + 1) for cover in own)}"
            for place, own in enumerate(layout.covered_by, 1)
            if own
        ]
        facts.add_row("Covers", "; ".join(covers) or "none")
    blank = Position(game, tuple(map(tuple, layout.in_piles(cells))), None, ())
    show(parts.heading(game.title), "", *cards.tableau(blank), "", facts, "")
