"""What each line typed to `play` does. Nothing here prints."""

import os
import shlex
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from golfsolve.analysis.coach import Coach
from golfsolve.cli.files import replace_file
from golfsolve.cli.options import Seed
from golfsolve.errors import InputError, counted, printable
from golfsolve.game.history import History
from golfsolve.game.position import Position
from golfsolve.game.rules import Goal
from golfsolve.game.variants import Variant
from golfsolve.notation.boards import read_board
from golfsolve.notation.decks import Order
from golfsolve.notation.saved_games import saved_text
from golfsolve.notation.seeds import settle_seed
from golfsolve.notation.text import LONGEST_LINE

HELP = {
    "Enter": "take the advice",
    "3, 7H, K, d": "play from a column or a place, play a card, or draw",
    "7, kh": "when asked, name the card that turned up",
    "hint": "show what each move is worth",
    "undo [N]": "go back a step, or N",
    "save FILE": "keep the game for `play FILE` or `check FILE`",
    "new [SEED]": "start again, from a seed or from a board that you type",
    "quit": "leave",
}
_SHORT = {"h": "hint", "u": "undo", "?": "help", "exit": "quit"}
_MOST_BOARD_LINES = 200
_UNNUMBERED = {"shuffle": None, "seed": None}


class Session:
    def __init__(
        self,
        variant: Variant,
        shuffle: str | None,
        goal: Goal,
        peek: bool,
        rows: bool,
        order: Order | None,
    ) -> None:
        self.variant, self.goal, self.peek = variant, goal, peek
        self._shuffle = shuffle
        self._board = partial(
            read_board, variant=variant, hidden_stock=not peek, rows=rows, order=order
        )
        self.coach: Coach | None = None
        self.origin: dict[str, Any] = _UNNUMBERED
        self.board_lines: list[str] = []  # typed so far, while there is no game
        self.notices: list[str] = []
        self._saved: tuple[str, History] | None = None  # the file that is this game's own

    def begin(
        self, game: History, origin: dict[str, Any] | None = None, file: str | None = None
    ) -> None:
        self.coach, self.origin = Coach(game, self.goal, self.peek), origin or _UNNUMBERED
        self.board_lines, self._saved = [], (os.path.realpath(file), game) if file else None

    def deal(self, seed: int | str) -> None:
        number, numbering = settle_seed(seed, self._shuffle)
        position = Position.from_seed(number, self.variant, numbering.name)
        self.begin(History(position), {"shuffle": numbering.name, "seed": number})

    def read(self, line: str) -> str | None:
        """Act on a line, and give the command that it was, if any. An error changes nothing."""
        if len(line.encode(errors="replace")) > LONGEST_LINE:
            raise InputError("that line is far too long")
        word, _, rest = line.strip().replace("\t", " ").partition(" ")
        command, rest, self.notices = _SHORT.get(word.lower(), word.lower()), rest.strip(), []
        if command in ("hint", "help", "quit") and not rest:
            return command
        if command == "new":
            self._new(rest)
        elif command == "undo":
            self._undo(rest)
        elif command == "save":
            self._save(rest)
        elif self.coach:
            self.coach.take(line)
            return None
        else:
            self._add_board_line(line)
            return None
        return command

    def _new(self, text: str) -> None:
        if not text:
            self.coach, self.board_lines = None, []
        elif len(text.split()) == 1 and len(text) < 30 and text[0] != "{":
            try:
                self.deal(Seed().convert(text, None, None))
            except click.BadParameter as error:
                raise InputError(error.message) from None
        else:
            self._lay(*self._board(text))

    def _lay(self, position: Position, notices: list[str]) -> None:
        self.begin(History(position))
        self.notices = notices

    def _add_board_line(self, line: str) -> None:
        """A board ends by itself once it is surely whole, and else at an empty line."""
        lines, layout = [*self.board_lines, line], self.variant.layout
        if len(lines) > _MOST_BOARD_LINES:
            raise InputError("that is more lines than a board has: `new` starts again")
        if not line.strip() or line.lstrip().startswith("{"):
            self._lay(*self._board("\n".join(self.board_lines) if not line.strip() else line))
            return
        self.board_lines = lines
        with suppress(InputError):
            position, notices = self._board("\n".join(lines))
            tall = layout.piles if layout.is_columns else len(layout.row_widths)
            if position.cards_left == layout.size or len(lines) >= max(tall, layout.height) + 2:
                self._lay(position, notices)

    def _undo(self, count: str) -> None:
        if count and not (count.isascii() and count.isdigit() and len(count) < 6 and int(count)):
            raise InputError("undo takes a number of steps, or nothing")
        if self.coach:
            self.coach.undo(int(count or 1))
        elif self.board_lines:
            del self.board_lines[-int(count or 1) :]
        else:
            raise InputError("there is nothing to undo")

    def _save(self, text: str) -> None:
        name = text.removeprefix("--force ").removesuffix(" --force").strip().strip("'\"")
        if not self.coach or not name or "\0" in name:
            raise InputError("save needs a game, and a file's name: save game.json")
        path = Path(os.path.expanduser(name))  # noqa: PTH111
        is_own = self._saved and self._saved[0] == os.path.realpath(path)
        if os.path.lexists(path) and not is_own and "--force" not in text.split():
            shown = printable(name)
            raise InputError(f"{shown} exists: `save --force {shown}` replaces it")
        replace_file(path, saved_text(self.coach.game, self.origin).encode())
        self._saved = os.path.realpath(path), self.coach.game
        self.notices = [f"Saved {counted(len(self.coach.game.moves), 'move')} in {name}."]

    def carrying_on(self) -> list[str]:
        """What to run and type to be here again. It shows no card that the player cannot see."""
        command = ["golfsolve", "play", "-v", self.variant.name]
        if self.peek:
            command.append("--peek")
        if self.goal == "score":
            command += ["--goal", "score"]
        if not self.coach:
            return _instructions(command, self.board_lines) if self.board_lines else []
        game, seed, shuffle = self.coach.game, self.origin["seed"], self.origin["shuffle"]
        if self.coach.is_over:
            return []
        if self._saved:
            file, kept = self._saved[0], self._saved[1].steps
            if game.steps[: len(kept)] == kept:
                return _instructions([*command, file], _typed(game, len(kept)))
        if seed is not None:
            command += ["--seed", str(seed)]
            command += [] if shuffle == "politaire" else ["--shuffle", shuffle]
            return _instructions(command, _typed(game))
        start = game.start if self.peek else game.start.view()
        return _instructions(command, [*start.text().splitlines(), *_typed(game)])


def _typed(game: History, first_step: int = 0) -> list[str]:
    """The moves on one line, with any cards that the player had to name."""
    words = []
    for step in game.steps[first_step:]:
        source, card = step.move.source, step.move.card
        words += ["d" if source == "stock" else f"col {source}", *step.shows]
        if source == "stock" and card and game.start.stock_hidden:
            words.append(card)
    return [" ".join(words)] if words else []


def _instructions(command: list[str], typed: list[str]) -> list[str]:
    return [f"To carry on, run `{shlex.join(command)}`{' and type:' if typed else '.'}", *typed]
