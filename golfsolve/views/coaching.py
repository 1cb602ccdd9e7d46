"""The cards and advice that `play` shows each turn. A one-deck game fits an 80 by 24 screen."""

import textwrap
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from click import style

from golfsolve.analysis.odds import Odds
from golfsolve.coach.game import Coach
from golfsolve.coach.session import Session, Settings
from golfsolve.errors import counted, listed, printable
from golfsolve.game.cards import UNSEEN
from golfsolve.game.position import Move, Position, Source
from golfsolve.views import cards, parts
from golfsolve.views.styled import labelled, show_lines
from golfsolve.views.terminal import show, with_spinner

if TYPE_CHECKING:
    from rich.console import RenderableType

_MISTAKES_SHOWN, _STOCK_SHOWN = 5, 16
_DEAL_VERDICTS = {"won": "could be won", "lost": "could not be won", "unknown": "was not decided"}


def sentence(message: str) -> str:
    """Give a message a full stop, and a capital unless it starts with a card or a quotation."""
    text = printable(message.removesuffix("."))
    return (text[0].upper() + text[1:] if text[1:2].islower() else text) + "."


def wrapped(text: str) -> list[str]:
    """Break a paragraph into lines of at most 80 characters, at spaces only."""
    return textwrap.wrap(text, 80, break_long_words=False, break_on_hyphens=False)


def prompt(session: Session) -> str:
    """Return the prompt, which asks for whatever the coach is waiting for."""
    coach = session.coach
    if not coach:
        return "board> "
    if session.awaits_board_end:
        return "The board is complete. Press Enter to start> "
    if needs := coach.view.needs:
        if needs == ["stock"]:
            return "Which card did you draw? > "
        return f"Which card{'s' if needs[1:] else ''} turned up in {_piles(needs, coach.view)}? > "
    return "Draw, and type d and the card, as in `d 4`> " if asks_for_a_draw(coach) else "> "


def asks_for_a_draw(coach: Coach) -> bool:
    """Say whether the advice is to draw a card that the player will have to name."""
    odds, view = coach.advice(), coach.view
    is_draw = bool(odds and odds.moves and odds.moves[0].source == "stock")
    return is_draw and not coach.attempt.dealt_view and bool(view.begin("stock").needs)


def _piles(piles: Sequence[Source], view: Position) -> str:
    return f"{view.variant.layout.pile_word}{'s' if piles[1:] else ''} {listed(piles)}"


def show_turn(session: Session, is_hint: bool) -> None:
    """Print the table with the advice, or how to type a board if there is no game yet."""
    coach = session.coach
    if not coach:
        show_lines(_board_help(session.settings))
    elif coach.view.needs == ["stock"]:  # the table has not changed, and the prompt asks
        show_lines(["First name the card that you drew, or undo."] if is_hint else [])
    else:
        show_lines(with_spinner("Thinking", partial(_turn, session, coach, is_hint)))
        if coach.is_over:
            show(*with_spinner("Reviewing", partial(_ending, coach)))


def _board_help(settings: Settings) -> list[str]:
    game = settings.variant
    shape = (
        "each column, its exposed card last" if game.layout.is_columns else "each row, top first"
    )
    how = f"Type the board of {game.title}: a line for {shape}, and then one like `Waste: 4C`. "
    how += "Suits may be left out. An empty line ends the board."
    tips = []
    if settings.peek or settings.as_dealt:
        tips.append("Add a line like `Stock: 3 K 7`, next card first.")
    elif game.face_down:
        tips.append(
            "?? is a card face down, and - one that is gone. At the start of a game one line will "
            "do: the cards that show, from the left, and then the waste card."
        )
    if game.stock_size and not (settings.peek or settings.as_dealt):
        tips.append("In the middle of a game, add a line like `Stock: 12 cards`.")
    return [line for paragraph in (how, *tips) for line in wrapped(paragraph)]


def _turn(session: Session, coach: Coach, is_hint: bool) -> list[str]:
    view, odds, attempt = coach.view, coach.advice(), coach.attempt
    # When the program deals, the player finds the moves: advice waits for a hint or a retry.
    is_advising = is_hint or not attempt.dealt_view or attempt.number > 1
    is_spent = coach.outlook() == "retry" and view.unknown_count  # no move is of any use
    run = coach.advised_run() if is_advising and not is_spent else []
    marks = {pile: cards.ASKED for pile in view.needs if pile != "stock"}
    if odds:
        marks |= {move.source: cards.PLAYABLE for move in odds.moves if move.source != "stock"}
    if run and run[0].source != "stock":
        marks[run[0].source] = cards.ADVISED
    lines = ["", _heading(session, coach), *cards.tableau(view, marks), ""]
    lines.append(_waste_and_stock(view, bool(run) and run[0].source == "stock"))
    if not odds or not odds.moves:
        return lines

    lines += _advice(run, view, _outlook(coach, odds))
    if is_hint:
        lines += _hints(coach, odds)
    elif not coach.game.steps and attempt.number == 1:
        draw = "`d 4` if you drew a 4" if view.stock_hidden and is_advising else "d to draw"
        how = (
            "Enter makes the >advised< move, and `run` all of them"
            if is_advising
            else "`hint` advises"
        )
        tip = f"Type the number above a * card{f', or {draw}' if view.stock else ''}."
        more = "`retry` uses the stock's order" if attempt.typed_stock else "See also `help`"
        lines += [style(line, dim=True) for line in (tip, *wrapped(f"{how}. {more}."))]
    return lines


def _heading(session: Session, coach: Coach) -> str:
    words, seed = [session.settings.variant.title], session.origin.seed
    words += [] if seed is None else [f"seed {seed}"]
    words += [f"try {coach.attempt.number}"] if coach.attempt.number > 1 else []
    if not (coach.is_over or coach.view.needs):
        words.append(f"move {len(coach.game.moves) + 1}")
    words.append(f"{counted(coach.view.cards_left, 'card')} left")
    return style(printable(", ".join(words)), bold=True)


def _waste_and_stock(view: Position, is_advised: bool) -> str:
    waste = f" Waste: {cards.coloured(view.waste, True) if view.waste else 'empty'}"
    if not view.variant.stock_size:
        return waste
    label = style(">Stock<", bold=True, reverse=True) if is_advised else " Stock:"
    stock = " ".join(map(cards.coloured, view.stock[:_STOCK_SHOWN]))
    stock += " ..." if len(view.stock) > _STOCK_SHOWN else ""
    if view.stock_hidden or set(view.stock) == {UNSEEN}:
        stock = counted(len(view.stock), "card")
    return f"{waste}   {label} {stock if view.stock else 'empty'}"


def _advice(run: Sequence[Move], view: Position, outlook: str) -> list[str]:
    """Return the advised moves in bold, then the `outlook` sentence, on one line if both fit."""
    plays, word = [move for move in run if move.source != "stock"], view.variant.layout.pile_word
    action = "Draw." if run else ""
    if plays:
        steps = [f"{plays[0].card} from {word} {plays[0].source}"]
        steps += [f"{move.card} ({move.source})" for move in plays[1:]]
        ending = ", and draw." if len(run) > len(plays) else "."
        action = f"Play {steps[0]}{', then ' if steps[1:] else ''}{', '.join(steps[1:])}{ending}"
    if action and len(action) + len(outlook) < 80:
        return [f"{style(action, bold=True)} {outlook}"]
    return [*(style(line, bold=True) for line in wrapped(action)), *wrapped(outlook)]


def _outlook(coach: Coach, odds: Odds) -> str:
    """Say what the player can hope for: a chance, an expected score, or where the line leads."""
    outlook, line = coach.outlook(), coach.line()
    if not line:
        if coach.goal == "win" and odds.exact and not odds.value:
            return "It cannot be won now: play for score, or `retry`."
        what = "Chance to win" if coach.goal == "win" else "Expected score"
        return f"{what}: {parts.value(odds.value, coach.goal, odds.exact, 1)}."
    moves, score = counted(len(line.moves), "move"), parts.at_most(line.score, line.optimal)
    if outlook == "reveal":
        where = "the stock" if "stock" in line.reveals else _piles(line.reveals, coach.view)
        return f"No sure win yet: {moves} will turn up an unknown card in {where}."
    if outlook == "win":
        return f"This is a sure win, in {moves}, with a score of {line.score}."
    if outlook == "unknown":
        return "The search found no win, but it could not rule one out."
    if outlook == "lost":
        return f"No try can win from this start. The best score from here is {score}."
    if coach.view.unknown_count:
        return "This try can neither win nor turn up an unknown card: type `retry`."
    return f"This try cannot win, and its best score is {score}: type `retry` to start again."


def _hints(coach: Coach, odds: Odds) -> list[str]:
    """List what each move is worth, and the whole way to a sure win or to an unknown card."""

    def name(move: Move) -> str:
        return "draw" if move.source == "stock" else f"{move.card} ({move.source})"

    line = coach.line()
    way: list[str] = []
    if line and (line.reveals or line.status == "won"):
        way = [*labelled("The way there:", _with_commas(list(map(name, line.moves))))]
    if line and line.reveals:
        return way
    hints = []
    for move in odds.moves:
        worth = parts.value(move.value, coach.goal, move.exact, 1)
        if line and coach.goal == "win":
            worth = "wins" if move.value else "loses" if odds.exact else "may lose"
        hints.append(f"{name(move)} {worth}")
    return [*(labelled("Moves:", _with_commas(hints)) if len(hints) > 1 else ()), *way]


def _with_commas(items: list[str]) -> list[str]:
    return [f"{item}," for item in items[:-1]] + items[-1:]


def _ending(coach: Coach) -> list["RenderableType"]:
    """Return the result, the review of a first try, and what a retry could still do."""
    from rich.text import Text

    from golfsolve.views.review import fair_review_lines

    view, attempt = coach.view, coach.attempt
    result = ("No move is left", "bold") if view.cards_left else ("You won", "bold green")
    on_try = f" on try {attempt.number}" if attempt.number > 1 else ""
    views: list[RenderableType] = [
        Text.assemble(result, f"{on_try}, with a score of {view.score}.")
    ]
    if attempt.as_seen.start.stock_hidden or not (on_try or attempt.as_seen.start.unknown_count):
        views += fair_review_lines(coach.game.start, coach.review(), coach.goal, _MISTAKES_SHOWN)
    if best := coach.best_possible():
        score = f": the best score is {best.score}" if best.optimal else ""
        status = best.status if view.cards_left else "won"  # the search may have missed this win
        views.append(f"Knowing every card, this deal {_DEAL_VERDICTS[status]}{score}.")
    if view.cards_left and not best and coach.is_hopeless():
        views.append("The cards that you have seen prove that no try can win from this start.")
    elif view.cards_left and not (best and best.status == "lost"):
        views.append("Type `retry` to restart the deal with the cards that you have seen.")
    return [*views, Text("You can type undo, save FILE, new SEED or quit", "dim")]
