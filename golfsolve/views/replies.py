"""What `play` says about the line that was just typed, before it shows the table again."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from click import style

from golfsolve.coach.attempt import Attempt
from golfsolve.coach.session import HELP, Session
from golfsolve.coach.typed_moves import one_card
from golfsolve.errors import as_flags, counted, listed, printable
from golfsolve.game.cards import could_be
from golfsolve.game.position import Move, Position
from golfsolve.views.coaching import asks_for_a_draw, sentence, wrapped
from golfsolve.views.styled import aligned, show_lines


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
