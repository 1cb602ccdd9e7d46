"""The table of named games, and one game in full."""

from collections.abc import Sequence

from rich.table import Table

from golfsolve.cli.terminal import show
from golfsolve.cli.views import cards, parts
from golfsolve.errors import counted
from golfsolve.game.cards import UNSEEN
from golfsolve.game.position import Position
from golfsolve.game.rules import RULES
from golfsolve.game.variants import Variant

_FIRST_WASTE = {
    "dealt": "a card is dealt to it",
    "AS": "the Ace of Spades",
    "any": "any card starts",
}


def _shape(game: Variant) -> str:
    layout = game.layout
    if layout.is_columns:
        return f"{counted(layout.piles, 'column')} of {layout.height}"
    return counted(layout.piles, "place")


def _deck(game: Variant) -> str:
    return counted(game.decks, "deck") + f", {counted(game.jokers, 'Joker')}" * bool(game.jokers)


def show_games(games: Sequence[Variant]) -> None:
    table = parts.table("Name", "Rule", "Cards", "Tableau", "Stock", right=(4,))
    for game in games:
        tableau = _shape(game) + ", face down" * game.face_down
        table.add_row(game.name, game.rule, _deck(game), tableau, str(game.stock_size or "none"))
    show(table, "", *(f"Rule {rule}: {meaning}." for rule, meaning in RULES.items()), "")
    show(
        "Change one after a +: 6x5, rule=C, decks=2, jokers=2, stock=15, must-play,",
        "face-down or face-up, as in -v B+6x6+must-play. Or write a .toml game file.",
        "`golfsolve games tripeaks` describes and draws one.",
    )


def show_game(game: Variant) -> None:
    layout = game.layout
    columns = [["[]"] * layout.height for _ in range(layout.piles)]
    for cell in set(range(layout.size)) - game.face_up:
        columns[cell // layout.height][cell % layout.height] = UNSEEN
    facts = Table.grid(padding=(0, 2))
    facts.add_column()
    facts.add_column(overflow="fold")
    facts.add_row("Name", game.name + "".join(f", {alias}" for alias in game.aliases))
    facts.add_row("Rule", f"{game.rule}: one rank up or down, and {RULES[game.rule]}")
    facts.add_row(
        "Cards", _deck(game) + f"; {game.out_of_play} out of play" * bool(game.out_of_play)
    )
    facts.add_row("Tableau", _shape(game) + ", face down until exposed" * game.face_down)
    facts.add_row("Waste", _FIRST_WASTE[game.first_waste])
    drawing = ", drawn only when no card can be played" if game.must_play else ", drawn at any time"
    facts.add_row(
        "Stock", counted(game.stock_size, "card") + drawing if game.stock_size else "none"
    )
    if not layout.is_columns and not layout.picture:
        under = [
            (p, ", ".join(str(c + 1) for c in by)) for p, by in enumerate(layout.covers, 1) if by
        ]
        facts.add_row(
            "Covers", "; ".join(f"{place} is under {by}" for place, by in under) or "none"
        )
    blank = Position(game, tuple(map(tuple, columns)), None, ())
    show(parts.heading(game.title), "", *cards.tableau(blank), "", facts, "")
