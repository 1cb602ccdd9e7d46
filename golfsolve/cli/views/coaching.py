"""The screens of `play`. One turn of a one-deck game fits 80 by 24."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from golfsolve.analysis.coach import Coach
from golfsolve.analysis.odds import Odds
from golfsolve.cli.session import HELP, Session
from golfsolve.cli.terminal import show
from golfsolve.cli.views import cards, parts
from golfsolve.cli.views.odds import action
from golfsolve.cli.views.review import fair_views
from golfsolve.errors import counted, printable
from golfsolve.game.position import Position
from golfsolve.game.rules import Goal

_SLIPS_SHOWN, _STOCK_SHOWN = 5, 16


def prompt(session: Session) -> str:
    if not session.coach:
        return "board> "
    needs, word = session.coach.game.now.needs, session.variant.layout.pile_word
    if not needs:
        return "> "
    if needs == ["stock"]:
        return "Card drawn> "
    return f"Turned up in {word}{'s' if needs[1:] else ''} {' and '.join(map(str, needs))}> "


def show_reply(session: Session, command: str | None, error: str | None) -> None:
    if error:
        sentence = error[0].upper() + error[1:] if error[1:2].islower() else error
        show(Group(Text(f"{printable(sentence)}.", "yellow")))
    elif command == "help":
        table = Table.grid(padding=(0, 3))
        for typed, meaning in HELP.items():
            table.add_row(Text(typed, "bold"), meaning)
        show(table)
    if session.notices:
        show(Group(*(Text(printable(remark), "dim") for remark in session.notices)))


def turn(session: Session, hinting: bool) -> list[RenderableType]:
    coach = session.coach
    if not coach:
        return [Group(*_board_help(session))]
    view, odds = coach.view, coach.advice()
    if not odds:  # the prompt asks for the card
        return ["First name the card that turned up, or undo."] if hinting else []
    is_test = not coach.game.start.stock_hidden and not coach.peek
    advising = bool(odds.moves) and (hinting or not is_test)
    marks = {move.source: cards.PLAYABLE for move in odds.moves if move.source != "stock"}
    if advising and odds.moves[0].source != "stock":
        marks[odds.moves[0].source] = cards.ADVISED
    piles = _piles(view, advising and odds.moves[0].source == "stock")
    views: list[RenderableType] = ["", _heading(session, coach)]
    views += [*cards.tableau(view, marks), "", piles]
    if coach.is_over:
        views.append(Group(*_ending(coach)))
    else:
        views.append(_advice(coach, view, odds, advising))
    if hinting and len(odds.moves) > 1:
        views += _hints(odds, coach.goal)
    if not coach.game.steps and not hinting:
        how = "`hint` advises" if is_test else "Enter takes the >advice<"
        views.append(Text(f"Type the number of a * card, or d to draw. {how}. See `help`.", "dim"))
    return views


def _hints(odds: Odds, goal: Goal) -> list[str]:
    hints = []
    for move in odds.moves:
        name = "draw" if move.source == "stock" else f"{move.card} ({move.source})"
        hints.append(f"{name} {parts.value(move.value, goal, odds.exact, 1)}")
    return [",  ".join(hints[first : first + 4]) for first in range(0, len(hints), 4)]


def _board_help(session: Session) -> list[str]:
    game = session.variant
    is_columns = game.layout.is_columns
    shape = "each column, its exposed card last" if is_columns else "each row, from the top"
    lines = [
        f"Type the board of {game.title}: a line for {shape},",
        "and then one like `Waste: 4C`. Suits may be left out.",
    ]
    if session.peek:
        lines.append("Give the `Stock:` too, next card first.")
    elif game.face_down:
        lines.append(
            "?? is a card face down. At the start, one line will do:\n"
            "the cards that show, and then the waste card."
        )
    lines.append("In mid-game, list the whole waste pile, top card last. An empty line ends it.")
    return lines


def _heading(session: Session, coach: Coach) -> Text:
    seed = session.origin["seed"]
    words = [session.variant.title]
    words += [] if seed is None else [f"seed {seed}"]
    words += [] if coach.is_over else [f"move {len(coach.game.moves) + 1}"]
    return parts.heading(", ".join([*words, f"{counted(coach.game.now.cards_left, 'card')} left"]))


def _piles(view: Position, is_advised: bool) -> Text:
    line = Text.assemble(" Waste: ", cards.card(view.waste, True) if view.waste else "empty", "   ")
    if view.variant.stock_size:
        label = Text(">Stock<", "bold reverse") if is_advised else Text(" Stock:")
        stock = Text(" ").join(map(cards.card, view.stock[:_STOCK_SHOWN])) or Text("empty")
        stock += " ..." if len(view.stock) > _STOCK_SHOWN else ""
        count = counted(len(view.stock), "card")
        line += Text.assemble(label, " ", count if view.stock_hidden else stock)
    return line


def _advice(coach: Coach, view: Position, odds: Odds, advising: bool) -> Text:
    figure = parts.value(odds.value, coach.goal, odds.exact, 1) + parts.estimate_mark(odds.exact)
    outlook = f"{'Chance to win' if coach.goal == 'win' else 'Expected score'}: {figure}."
    if coach.goal == "win" and coach.peek and odds.value:
        outlook = "This game can be won."
    elif coach.goal == "win" and odds.exact and not odds.value:
        outlook = "It cannot be won now: play for score."
    return Text.assemble((f"{action(view, odds)}. " if advising else "", "bold"), outlook)


def _ending(coach: Coach) -> list[RenderableType]:
    now = coach.game.now
    result = ("No move is left", "bold") if now.cards_left else ("You won", "bold green")
    views: list[RenderableType] = [Text.assemble(result, f", with a score of {now.score}.")]
    views += fair_views(coach.game, coach.review(), coach.goal, _SLIPS_SHOWN)
    if best := coach.best_possible():
        score = f"the best score is {parts.at_most(best.score, best.optimal)}"
        verdicts = {"won": "could be won", "lost": "could not be won", "unknown": "was not decided"}
        views.append(f"Knowing every card, this deal {verdicts[best.status]}: {score}.")
    return [*views, Text("undo, save FILE, new SEED or quit", "dim")]
