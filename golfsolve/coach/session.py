"""What each line typed to `play` does. Nothing here prints."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import click

from golfsolve.cli.options import Seed
from golfsolve.coach.advice import Coach
from golfsolve.coach.attempt import Attempt, Origin
from golfsolve.coach.typed import (
    Board,
    TypedBoard,
    location_name,
    read_fixes,
    read_turned_up,
    read_typed_moves,
)
from golfsolve.errors import InputError, counted, listed, notices_to, printable
from golfsolve.game.cards import UNSEEN, Card, plural, rank_of
from golfsolve.game.history import History
from golfsolve.game.position import IllegalMoveError, Position
from golfsolve.game.rules import Goal
from golfsolve.game.validation import require_complete
from golfsolve.game.variants import Variant
from golfsolve.notation.decks import Arrangement
from golfsolve.notation.seeds import numbered_deal, settle_seed
from golfsolve.notation.text import LONGEST_LINE

HELP = {
    "Enter": "take the advice",
    "3, 7H, K, d": "play from a column or a place, play a card, or draw",
    "d 4": "draw, and say that the card you drew is a 4",
    "7, kh": "when asked, name the card that turned up",
    "run": "take the advice until it draws, or a card turns up",
    "hint": "show what each move is worth",
    "undo [N]": "go back a step, or N",
    "fix 14 2": "correct a mistyped card: place 14 (or that column's top) is a 2",
    "fix waste 2": "correct the waste card; `fix stock 5 2` the stock's fifth card",
    "retry": "restart the deal, remembering every card that you have seen",
    "save FILE": "keep the game for `play FILE` or `check FILE`",
    "new [SEED]": "start another game, from a seed or from a board that you type",
    "quit": "leave",
}
_ALIASES = {"h": "hint", "u": "undo", "?": "help", "exit": "quit", "restart": "retry"}
_LONGEST_SEED = 30  # characters; a longer word after `new` is a deck
_PILE_LINE = re.compile(r"\s*(stock|talon|waste|unseen)\s*:", re.IGNORECASE)


@dataclass(frozen=True)
class Settings:
    """The options of `play`, which hold for every game of a session."""

    variant: Variant
    shuffle: str | None
    goal: Goal
    peek: bool
    as_dealt: bool
    given: Arrangement

    def read_board(self, content: str | bytes) -> Board:
        """Read a board's text, and return a first `Attempt` at it, with any notices."""
        if self.peek or self.as_dealt:
            position, notices = self._read(content, hidden_stock=False)
            if self.peek:
                return Board(Attempt(History(position)), notices)
            require_complete(position)
            return Board(Attempt.dealt(History(position)), notices)
        view, notices = self._read(content, hidden_stock=True)
        attempt = Attempt(History(view))
        with suppress(InputError):  # the board need not list its stock
            stock = self._read(content, hidden_stock=False)[0].stock
            if len(stock) == len(view.stock) and set(stock) - {UNSEEN}:
                attempt = replace(attempt, typed_stock=stock)
        return Board(attempt, notices)

    def _read(self, content: str | bytes, hidden_stock: bool) -> tuple[Position, list[str]]:
        from golfsolve.notation.boards import read_board

        notices: list[str] = []
        with notices_to(notices.append):
            return read_board(content, self.variant, hidden_stock, self.given), notices


class Session:
    """A player's dialogue with the coach. It has no coach while a board is being typed."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.origin = settings, Origin()
        self.coach: Coach | None = None
        self.board = TypedBoard(settings.variant, settings.read_board)
        self.notices: list[str] = []  # about the line that was typed last
        # True from when a typed board is complete until play begins. The player may yet add a line
        # such as `Stock: 12 cards`, or type the empty line that ends a board.
        self.awaits_board_end = False
        # The file that this game was loaded from or last saved to, and the attempt that it holds.
        self.saved: tuple[Path, Attempt] | None = None

    def begin(
        self, attempt: Attempt, origin: Origin | None = None, file: str | None = None
    ) -> None:
        """Start a game. `file` is the saved game that it comes from."""
        self.coach, self.origin = Coach(attempt, self.settings.goal), origin or Origin()
        self.saved = (Path(os.path.realpath(file)), attempt) if file else None

    def deal(self, seed: int | str) -> None:
        """Start a game from a numbered deal."""
        number, numbering = settle_seed(seed, self.settings.shuffle)
        self.begin(self._dealt(number, numbering.name), Origin(numbering.name, number))

    def _dealt(self, seed: int, shuffle: str | None) -> Attempt:
        game = History(numbered_deal(seed, self.settings.variant, shuffle))
        return Attempt(game) if self.settings.peek else Attempt.dealt(game)

    def prepare(self) -> None:
        """Load the kernels that the game needs. If no game has begun, a sample deal stands in."""
        (self.coach or Coach(self._dealt(0, None), self.settings.goal)).prepare()

    def read(self, line: str) -> str | None:
        """Act on a typed line, and return its command's name, or None if it was no command.

        Raise an InputError if the line is refused. The game is then unchanged.
        """
        self.notices = []
        if len(line.encode(errors="replace")) > LONGEST_LINE:
            raise InputError("that line is far too long")
        word, _, rest = line.strip().replace("\t", " ").partition(" ")
        command, rest = _ALIASES.get(word.lower(), word.lower()), rest.strip()
        with_text = {"new": self._new, "undo": self._undo, "save": self._save, "fix": self._fix}
        alone = {"run": self._run, "retry": self._retry}
        if command in with_text:
            with_text[command](rest)
        elif command in alone and not rest:
            alone[command]()
        elif command not in ("hint", "help", "quit") or rest:
            adds_a_pile = self.awaits_board_end and self.board.lines and _PILE_LINE.match(line)
            if self.coach and not adds_a_pile:
                self._play_line(self.coach, line)
            else:
                self._add_board_line(line)
            return None
        self.awaits_board_end = False
        return command

    # Boards

    def _new(self, text: str) -> None:
        if not text:
            self.coach = None
            self._forget_typed_lines()
        elif len(text.split()) == 1 and len(text) < _LONGEST_SEED and text[0] != "{":
            try:
                self.deal(Seed().convert(text, None, None))
            except click.BadParameter as error:
                raise InputError(error.message) from None
        else:
            self._begin_board(self.settings.read_board(text))

    def _forget_typed_lines(self) -> None:
        self.board = TypedBoard(self.settings.variant, self.settings.read_board)

    def _begin_board(self, board: Board) -> None:
        self.begin(board.attempt)
        self.notices = board.notices

    def _add_board_line(self, line: str) -> None:
        if not line.strip():
            self._begin_board(self.board.end())
            return
        board: Board | None
        if line.lstrip().startswith("{"):
            board = self.settings.read_board(line)
            self._forget_typed_lines()
        else:
            board, self.coach = self.board.add(line), None
        self.awaits_board_end = board is not None
        if board:
            self._begin_board(board)

    # Moves

    def _in_game(self, command: str) -> Coach:
        if not self.coach:
            raise InputError(f"`{command}` needs a game: type a board first, or `new SEED`")
        return self.coach

    def _play_line(self, coach: Coach, line: str) -> None:
        """Name the cards that have turned up, or make moves. An empty line takes the advice."""
        if coach.view.needs:
            cards = read_turned_up(line, coach.view)
            try:
                coach.name(cards)
            except InputError as error:
                raise InputError(f"{error}{_where_named(cards, coach.game)}") from None
        elif line.strip():
            _require_a_move(coach)
            coach.extend(read_typed_moves(line, coach.attempt))
        else:
            _require_a_move(coach)
            advice = coach.advice()
            coach.play(advice.moves[:1] if advice else ())
        self.awaits_board_end = False

    def _run(self) -> None:
        coach = self._in_game("run")
        if coach.view.needs:
            raise InputError("first name the card that turned up")
        _require_a_move(coach)
        coach.play(coach.advised_run())

    def _undo(self, count: str) -> None:
        if count and not re.fullmatch("0*[1-9][0-9]{0,4}", count):
            raise InputError("`undo` takes a number of steps, or nothing")
        (self.coach or self.board).undo(int(count or 1))

    def _retry(self) -> None:
        coach = self._in_game("retry")
        if coach.attempt.typed_stock and coach.attempt.with_typed_stock():
            self.notices = ["the stock is taken to lie in the order that the board lists it"]
        elif coach.attempt.typed_stock and UNSEEN in coach.game.learned().stock:
            self.notices = ["the stock was not listed in order, so only the cards drawn are known"]
        coach.retry()

    def _fix(self, text: str) -> None:
        if not self.coach:
            self._begin_board(self.board.retype(text))
            return
        coach, variant = self.coach, self.settings.variant
        if coach.attempt.dealt_view or self.origin.seed is not None:
            raise InputError("the program deals these cards, so there is none to correct")
        fixes, before = read_fixes(text, coach.game), coach.game.cards()
        try:
            coach.fix(fixes)
        except InputError as error:
            others = _where_named([*fixes.values()], coach.game)
            if isinstance(error, IllegalMoveError):
                others = ". Take that move back with `undo` first"
            raise InputError(f"nothing is changed, because then {error}{others}") from None
        self.notices = [
            f"{location_name(location, variant)} is now {card}, not {before[location]}"
            for location, card in fixes.items()
        ]

    # Saving

    def _save(self, text: str) -> None:
        name = re.sub(r"^--force(\s|$)|\s--force$", "", text).strip().strip("'\"")
        if not self.coach or not name or "\0" in name:
            raise InputError("`save` needs a game and a file's name, as in `save game.json`")
        path = Path(os.path.expanduser(name))  # noqa: PTH111 - it never raises
        is_own = self.saved and self.saved[0] == Path(os.path.realpath(path))
        if os.path.lexists(path) and not is_own and "--force" not in text.split():
            shown = printable(name)
            raise InputError(f"{shown} exists: `save --force {shown}` replaces it")
        self.save_to(path)
        self.notices = [f"Saved {counted(len(self.coach.game.moves), 'move')} in {name}."]

    def save_to(self, path: Path) -> None:
        """Write the game to a file, replacing any that is there, and record it in `saved`."""
        from golfsolve.cli.files import replace_file
        from golfsolve.coach.saved_games import saved_text

        attempt = self._in_game("save").attempt
        replace_file(path, saved_text(attempt, self.origin).encode())
        self.saved = Path(os.path.realpath(path)), attempt


def _require_a_move(coach: Coach) -> None:
    if coach.is_over:
        raise InputError("the game is over: type retry, undo, save, new or quit")


def _where_named(cards: list[Card], game: History) -> str:
    """Return a sentence to append to an error, if one of `cards` has a rank that is used up.

    It says where every card of that rank was named, to help find a typo. Otherwise return "".
    """
    variant, named = game.start.variant, game.cards().items()
    for rank in (rank_of(card) for card in cards if card != UNSEEN):
        locations = [
            location for location, card in named if card != UNSEEN and rank_of(card) == rank
        ]
        if locations and len(locations) == variant.copies(rank):
            where = listed(location_name(location, variant) for location in locations)
            return f". The {plural(rank)} are in {where}: `fix` corrects one that was mistyped"
    return ""
