"""The cards and advice that `play` shows each turn. A one-deck game fits an 80 by 24 screen."""

import textwrap
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from click import style

from golfsolve.analysis.odds import Odds
from golfsolve.coach.advice import Coach
from golfsolve.coach.attempt import Attempt
from golfsolve.coach.session import HELP, Session, Settings
from golfsolve.coach.typed import one_card
from golfsolve.errors import as_flags, counted, listed, printable
from golfsolve.game.cards import UNSEEN, could_be
from golfsolve.game.position import Move, Position, Source
from golfsolve.views import cards, parts
from golfsolve.views.styled import aligned, labelled, show_lines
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


class Before(NamedTuple):
    """How the game stood when the line was typed."""

    attempt: Attempt | None
    asked_for_a_draw: bool

    @classmethod
    def of(cls, session: Session) -> "Before":
        coach = session.coach
        return cls(coach.attempt, asks_for_a_draw(coach)) if coach else cls(None, False)


def show_reply(
    session: Session, before: Before, line: str, command: str | None, error: str | None
) -> None:
    """Print why a line was refused or what it did, and any notices."""
    if error:
        lines = [style(part, "yellow") for part in wrapped(sentence(error))]
    elif command == "help":
        lines = [*aligned([(style(typed, bold=True), meaning) for typed, meaning in HELP.items()])]
    else:
        lines = wrapped(_what_happened(session, before.attempt, command))
    if before.asked_for_a_draw and not command and one_card(line):
        typed = printable(line.strip())
        mend = f"`d {typed}`" if error else f"`undo` and then `d {typed}`"
        lines.append(f"If {typed} is the card that you drew, type {mend}.")
    elif error and not command and (coach := session.coach):
        lines += _play_that_was_meant(line.strip(), coach.view)
    if error and not session.coach and session.board.was_just_refused:
        lines += _kept_lines(session.board.lines)
    notices = (sentence(as_flags(notice)) for notice in session.notices)
    show_lines([*lines, *(style(part, dim=True) for each in notices for part in wrapped(each))])


def _play_that_was_meant(typed: str, view: Position) -> list[str]:
    """Return a tip if the typed number, read as a pile, is also the rank of a playable card."""
    card, word = typed.isdigit() and one_card(typed), view.variant.layout.pile_word
    plays = (move for move in view.legal_moves() if move.source != "stock" and move.card)
    meant = next((move for move in plays if card and could_be(card, str(move.card))), None)
    if not meant or view.needs:
        return []
    return [f"A number names a {word}. To play the {meant.card}, type {meant.source}."]


def _kept_lines(lines: Sequence[str]) -> list[str]:
    example = min(len(lines), 2)
    return [
        "This is kept:" if len(lines) == 1 else "These lines are kept:",
        *(f"{number:>3}  {printable(line)}" for number, line in enumerate(lines, 1)),
        f"To retype one line, such as line {example}, type `fix {example}` followed by its cards.",
        "You can also add a missing line, or retype the whole board. `new` clears it.",
    ]


def _what_happened(session: Session, before: Attempt | None, command: str | None) -> str:
    """Describe the moves that a line made or took back."""
    if not (session.coach and before) or command not in (None, "run", "undo", "retry"):
        return ""
    now = session.coach.attempt
    if now.number != before.number:
        return _restarted(now) if command == "retry" else "Took back the retry."
    old, new = before.as_seen, now.as_seen
    word = new.start.variant.layout.pile_word
    if command == "undo":
        undone = len(old.steps) - len(new.steps)
        return f"Took back {counted(undone, 'move') if undone else 'the card that you named'}."
    return _moves_in_words(new.moves[len(old.steps) :], word)


def _restarted(attempt: Attempt) -> str:
    start = attempt.history.start
    if attempt.dealt_view:
        return "The deal starts again."
    if start.cards_left < start.variant.tableau_size:
        return (
            "This try starts from the board that you gave, so go back to that in your game. "
            "If you can only restart the whole deal, type `new` and give its opening."
        )
    return "Restart the deal in your game too."


def _moves_in_words(moves: Sequence[Move], pile_word: str) -> str:
    phrases = []
    for is_draw, group in groupby(moves, lambda move: move.source == "stock"):
        if is_draw:
            phrases.append("drew " + listed(_the(move) for move in group))
        else:
            plays = (f"{_the(move)} from {pile_word} {move.source}" for move in group)
            phrases.append("played " + listed(plays))
    return f"You {', then '.join(phrases)}." if phrases else ""


def _the(move: Move) -> str:
    return f"the {move.card}" if move.card else "a card"
