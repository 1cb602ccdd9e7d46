"""What each line typed to `play` does.

The readers of boards and files are imported where they are used, so a dealt game starts sooner.
"""

import os
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from golfsolve.analysis.aims import Challenge, find_challenge
from golfsolve.coach import typed
from golfsolve.coach.advice import Coach, can_be_won
from golfsolve.coach.attempt import Attempt, Origin, Round
from golfsolve.coach.typed import Board, TypedBoard, where_named
from golfsolve.errors import (
    AmbiguousError,
    InputError,
    RunError,
    counted,
    notice,
    notices_to,
    option,
    printable,
    quoted,
)
from golfsolve.files import OutputFile
from golfsolve.game.history import History
from golfsolve.game.position import IllegalMoveError
from golfsolve.game.rules import Goal
from golfsolve.game.validation import require_complete
from golfsolve.game.variants import Variant
from golfsolve.game.view import lists_its_stock, view_of
from golfsolve.notation.decks import UNSTATED, Arrangement
from golfsolve.notation.seeds import PYSOL_NUMBER, numbered_deal, read_number, settle_seed
from golfsolve.notation.text import LONGEST_LINE

HELP = {
    "Enter": "take the advice, if it is shown",
    "3, 7H, K, d": "play from a column or a place, play a card, or draw",
    "d 4": "draw, and say that the card you drew is a 4",
    "7, kh": "when asked, name the card that turned up",
    "run": "take the advice until an unseen card turns up",
    "hint": "show what each move is worth",
    "undo [N]": "go back a step, or N",
    "fix 14 2": "correct a mistyped card: place 14 (or that column's top) is a 2",
    "fix waste 2": "correct the waste card; `fix stock 5 2` the stock's fifth card",
    "retry": "restart the deal, remembering every card that you have seen",
    "next": "in a round, start the next hole",
    "save FILE": "keep the game for `play FILE` or `check FILE`",
    "new [SEED]": "start again, from a seed, `random`, `winnable` or a board you type",
    "quit": "leave",
}
_ALIASES = {"h": "hint", "u": "undo", "n": "next", "?": "help", "exit": "quit", "restart": "retry"}
_LONGEST_SEED = 30  # characters; a longer word after `new` is a deck
_RANDOM_SEEDS = range(1, 1_000_000)  # every shuffle has these, and they are short enough to retype
_PILE_LINE = re.compile(r"\s*(stock|talon|waste|unseen)\s*:", re.IGNORECASE)


@dataclass(frozen=True)
class Settings:
    """The options of `play`, which hold for every game of a session."""

    variant: Variant
    shuffle: str | None = None
    goal: Goal | None = None  # by default the score in a round, and else the win
    holes: int | None = None
    remove: str | None = None
    peek: bool = False
    as_dealt: bool = False
    given: Arrangement = UNSTATED  # how a board lists its cards
    for_a_program: bool = False  # a program is always given the advice, and gets no prompts
    keep: Sequence[str] = ()  # the files that `save` must never replace

    def __post_init__(self) -> None:
        if self.peek and self.as_dealt:
            raise InputError("--peek shows the cards that --as-dealt hides: choose one")
        if self.challenge and (self.holes or self.goal):
            other = "a round" if self.holes else option("goal")
            raise InputError(f"{option('remove')} is its own goal: it does not go with {other}")

    @property
    def challenge(self) -> Challenge | None:
        return None if self.remove is None else find_challenge(self.remove, self.variant)

    def read_board(self, content: str | bytes) -> Board:
        """Read a board's text, and return a first try at it, with any notices."""
        from golfsolve.notation.boards import read_board

        notices: list[str] = []
        is_hidden = not (self.peek or self.as_dealt)
        with notices_to(notices.append):
            position = read_board(content, self.variant, is_hidden, self.given)
        if self.peek:
            return Board(Attempt(History(position)), notices)
        if self.as_dealt:
            require_complete(position)
            return Board(Attempt.dealt(History(position)), notices)
        if view_of(position) != position:
            notices += ["face-down cards stay hidden: --as-dealt turns them up, --peek shows all"]
        elif lists_its_stock(lambda: read_board(content, self.variant, False, self.given)):
            notices += ["the advice ignores the order of the stock, unless you give --peek"]
        return Board(Attempt.coached(History(position)), notices)


class Reply(NamedTuple):
    """What came of a typed line."""

    command: str | None = None  # None for a move, a card, a line of a board, or a refused line
    error: str | None = None
    notices: Sequence[str] = ()


class Session:
    """A player's dialogue with the coach. It has no coach while a board is being typed."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.origin = settings, Origin()
        self.coach: Coach | None = None
        self.round: Round | None = None
        self.board = TypedBoard(settings.variant, self._read_board)
        # True from when a typed board is complete until play begins. The player may yet add a line
        # such as `Stock: 12 cards`, or type the empty line that ends a board.
        self.awaits_board_end = False
        self.ambiguity: AmbiguousError | None = None  # of a board that waits for a choice
        self._ambiguous_text = self._board_text = ""  # of that board, and of the one read last
        self._hinted: Attempt | None = None  # the game as it stood at the last `hint`
        self._files: dict[Path, bytes] = {}  # where this game was opened or saved, and with what

    @property
    def attempt(self) -> Attempt | None:
        return self.coach.attempt if self.coach else None

    @property
    def is_hinted(self) -> bool:
        return self._hinted is not None and self._hinted is self.attempt

    @property
    def shows_advice(self) -> bool:
        """Whether the advice is shown. If the program deals, it waits for a hint or a retry."""
        attempt = self.attempt
        is_own_game = attempt and attempt.dealt_view and attempt.number == 1
        return self.settings.for_a_program or self.is_hinted or not is_own_game

    @property
    def scores(self) -> list[int]:
        """The scores of the round's holes that are over."""
        if not (self.round and self.coach):
            return []
        return [*self.round.earlier_scores, *[self.coach.view.score] * self.coach.is_over]

    @property
    def has_more_holes(self) -> bool:
        return self.round is not None and self.round.hole < self.round.holes

    def prepare(self, in_full: bool = True) -> None:
        """Load the kernels that any game of this session can need, or else those needed soon."""
        Coach([self._dealt(Origin(None, 0))], "win").prepare(in_full)

    def read(self, line: str) -> Reply:
        """Act on a typed line. A line that is refused leaves the game unchanged."""
        notices: list[str] = []
        try:
            with notices_to(notices.append):
                command = self._obey(line)
        except AmbiguousError as error:
            self.ambiguity, self._ambiguous_text = error, self._board_text
            return Reply(error=f"{error.args[0]}. Type the number of the choice that fits")
        except (InputError, RunError) as error:
            return Reply(error=str(error))
        self.ambiguity = None
        return Reply(command, None, notices)

    def _obey(self, line: str) -> str | None:
        if len(line.encode(errors="replace")) > LONGEST_LINE:
            raise InputError("that line is far too long")
        word, _, rest = line.strip().replace("\t", " ").partition(" ")
        command, rest = _ALIASES.get(word.lower(), word.lower()), rest.strip()
        with_text = {"new": self._new, "undo": self._undo, "save": self._save, "fix": self._fix}
        alone = {"run": self._run, "retry": self._retry, "next": self._next, "hint": self._hint}
        if self.ambiguity and command.isdigit() and len(command) < 3 and not rest:
            self._choose(self.ambiguity, command)
            command = "new"
        elif command in with_text:
            with_text[command](rest)
        elif command in alone and not rest:
            alone[command](self._in_game(command))
        elif command not in ("help", "quit") or rest:
            if not self.coach or (self.awaits_board_end and _PILE_LINE.match(line)):
                self._add_board_line(line)
            else:
                self._play_line(self.coach, line)
            return None
        self.awaits_board_end = False
        return command

    # Starting a game

    def deal(self, seed: str) -> None:
        """Start a game or a round from a seed as it was typed, which may be random or winnable."""
        holes = self.settings.holes
        first, shuffler = settle_seed(self._chosen_seed(seed), self.settings.shuffle)
        shuffler.check_seed(first + (holes or 1) - 1)
        origin = Origin(shuffler.name, first)
        self._begin([self._dealt(origin)], origin, Round(holes) if holes else None)

    def _chosen_seed(self, text: str) -> int | str:
        word, variant = text.strip().lower(), self.settings.variant
        if word == "random":
            return random.choice(_RANDOM_SEEDS)
        if word == "winnable":
            if (self.settings.holes or 1) > 1:
                raise InputError("a round's seeds run in order, so they cannot be `winnable`")
            seeds = random.sample(_RANDOM_SEEDS, 2000 if variant.is_small else 200)
            for seed in seeds:
                deal = numbered_deal(seed, variant, self.settings.shuffle)
                if can_be_won(deal, self.settings.challenge):
                    return seed
            raise InputError(f"no win was found in {len(seeds):,} random deals")
        number = read_number(word)
        if number is None and not PYSOL_NUMBER.fullmatch(word):
            raise InputError(f"{quoted(text)} is not a seed: give a number, random or winnable")
        return word if number is None else number

    def _dealt(self, origin: Origin) -> Attempt:
        assert origin.seed is not None
        game = History(numbered_deal(origin.seed, self.settings.variant, origin.shuffle))
        return Attempt(game) if self.settings.peek else Attempt.dealt(game)

    def open(self, file: str, content: bytes) -> None:
        """Start from the contents of a saved game or a board."""
        from golfsolve.coach.saved_games import read_saved_game
        from golfsolve.notation.deal_files import games_named

        settings = self.settings
        if not (saved := read_saved_game(content, settings.variant, settings.peek)):
            if settings.holes:
                raise InputError(f"it is a board, and {option('holes')} is for seeds")
            self._begin_board(settings.read_board(content))
            return
        if (named := games_named(content)) and settings.variant not in named:
            raise InputError(f"it is a game of {named[0].title}: leave out --variant")
        if settings.given != UNSTATED:
            raise InputError(f"it is a saved game, and {settings.given} is for a board")
        if settings.as_dealt and not saved.tries[-1].dealt_view:
            raise InputError("it is a game whose cards you name: leave out --as-dealt")
        if saved.fault:
            number = len(saved.tries[-1].history.moves) + 1
            raise InputError(f"move {number} is illegal: {saved.fault.cause}")
        holes = saved.round.holes if saved.round else None
        if settings.holes not in (None, holes):
            raise InputError(f"it is not a round of {counted(settings.holes or 0, 'hole')}")
        if settings.goal is None and settings.remove is None:
            settings = replace(settings, goal=saved.goal, remove=saved.remove)
        keep = [name for name in settings.keep if name != file]
        self.settings = replace(settings, holes=holes, shuffle=saved.origin.shuffle, keep=keep)
        # A file may name cards that its player has not seen turn up yet.
        tries = [
            Attempt.coached(each.history) if each.history.start.stock_hidden else each
            for each in saved.tries
        ]
        self._begin(tries, saved.origin, saved.round)
        self._files = {_real_path(file): content}

    def _begin(self, tries: Sequence[Attempt], origin: Origin, holes: Round | None = None) -> None:
        goal = self.settings.goal or ("score" if holes else "win")
        self.coach = Coach(tries, goal, self.settings.challenge)
        self.origin, self.round = origin, holes
        self._files = {}

    def _begin_board(self, board: Board) -> None:
        self._begin([board.attempt], Origin())
        for remark in board.notices:
            notice(remark)

    def _read_board(self, text: str) -> Board:
        self._board_text = text
        return self.settings.read_board(text)

    def _choose(self, ambiguity: AmbiguousError, number: str) -> None:
        """Start the ambiguous board, read in the way that has this number."""
        choices = {str(n): choice for n, choice in enumerate(ambiguity.choices, 1)}
        if number not in choices:
            raise InputError(f"there is no choice {quoted(number)}: type 1 to {len(choices)}")
        settings = replace(self.settings, given=choices[number].arrangement)
        self._begin_board(settings.read_board(self._ambiguous_text))

    def _new(self, text: str) -> None:
        if not text:
            self.coach, self.origin, self.round = None, Origin(), None
            self.board = TypedBoard(self.settings.variant, self._read_board)
        elif len(text.split()) == 1 and len(text) < _LONGEST_SEED and text[0] != "{":
            self.deal(text)
        else:
            self._begin_board(self._read_board(text))

    def _next(self, coach: Coach) -> None:
        if not self.round or self.origin.seed is None:
            raise InputError("`next` is for a round of --holes: `new random` deals again")
        if not coach.is_over:
            raise InputError("this hole is not over: play on until no move is left")
        if not self.has_more_holes:
            raise InputError("the round is over: `new random` starts another")
        origin, files = self.origin._replace(seed=self.origin.seed + 1), self._files
        self._begin([self._dealt(origin)], origin, Round(self.round.holes, tuple(self.scores)))
        self._files = files

    def _add_board_line(self, line: str) -> None:
        if not line.strip():
            self._begin_board(self.board.end())
        elif board := self.board.amend(line) if self.coach else self.board.add(line):
            self._begin_board(board)
            self.awaits_board_end = True

    # Playing

    def _in_game(self, command: str) -> Coach:
        if not self.coach:
            raise InputError(f"`{command}` needs a game: type a board first, or `new random`")
        return self.coach

    def _play_line(self, coach: Coach, line: str) -> None:
        """Name the cards that have turned up, or make moves. An empty line takes the advice."""
        if _PILE_LINE.match(line):
            raise InputError("the game has begun: `fix` corrects a card, and `new` takes a board")
        if self.awaits_board_end and not line.strip() and not self.settings.for_a_program:
            notice("the game has started")
        elif coach.view.needs:
            cards = typed.read_turned_up(line, coach.view)
            try:
                coach.name(cards)
            except InputError as error:
                raise InputError(f"{error}{where_named(cards, coach.game)}") from None
        else:
            self._require_a_move(coach)
            if line.strip():
                coach.extend(typed.read_typed_moves(line, coach.attempt))
            elif self.shows_advice and (advice := coach.advice()):
                coach.play(advice.moves[:1])
            else:
                raise InputError("type a move, or `hint`: Enter takes advice only once it is shown")
        self.awaits_board_end = False

    def _require_a_move(self, coach: Coach) -> None:
        if coach.is_over and self.has_more_holes:
            raise InputError("this hole is over: type `next` to start the next one")
        if coach.is_over:
            ways = "undo, new or quit" if self.round else "retry, undo, save, new or quit"
            raise InputError(f"the game is over: type {ways}")

    def _run(self, coach: Coach) -> None:
        if coach.view.needs:
            raise InputError("first name the card that turned up")
        self._require_a_move(coach)
        coach.play(coach.advised_run())

    def _hint(self, coach: Coach) -> None:
        self._hinted = coach.attempt

    def _undo(self, steps: str) -> None:
        if steps and not re.fullmatch("0*[1-9][0-9]{0,4}", steps):
            raise InputError("`undo` takes a number of steps, or nothing")
        (self.coach or self.board).undo(int(steps or 1))

    def _retry(self, coach: Coach) -> None:
        if self.round:
            raise InputError("a round has only one try at each hole")
        coach.retry()

    def _fix(self, text: str) -> None:
        if not (coach := self.coach):
            self._begin_board(self.board.retype(text))
            return
        if coach.attempt.dealt_view or self.origin.seed is not None:
            raise InputError("the program deals these cards, so there is none to correct")
        fixes, before = typed.read_fixes(text, coach.game), coach.game.cards()
        try:
            coach.fix(fixes)
        except InputError as error:
            others = where_named([*fixes.values()], coach.game)
            if isinstance(error, IllegalMoveError):
                others = ". Take that move back with `undo` first"
            raise InputError(f"nothing is changed, because then {error}{others}") from None
        for location, card in fixes.items():
            where = typed.location_name(location, self.settings.variant)
            notice(f"{where} is now {card}, not {before[location]}")

    # Saving

    def _save(self, text: str) -> None:
        name = re.sub(r"^--force(\s|$)|\s--force$", "", text).strip().strip("'\"")
        if not self.coach or not name or "\0" in name:
            raise InputError("`save` needs a game and a file's name, as in `save game.json`")
        self._write(os.path.expanduser(name), "--force" in text.split())  # noqa: PTH111 - no error
        moves = counted(len(self.coach.game.moves), "move")
        notice(f"Saved {'the round' if self.round else moves} in {name}.")

    def _content(self) -> bytes:
        from golfsolve.coach.saved_games import SavedGame, saved_text

        tries, settings = self._in_game("save").tries, self.settings
        saved = SavedGame(tries, self.origin, self.round, settings.goal, settings.remove)
        return saved_text(saved).encode()

    def _write(self, name: str, force: bool = False) -> None:
        """Save the game. Unless forced, replace only what this session left in that file."""
        path, content = _real_path(name), self._content()
        remedy = f"`save --force {printable(name)}` replaces it"
        last = self._files.get(path)
        OutputFile(name, force, self.settings.keep, lambda old: old == last, remedy).write(content)
        self._files[path] = content

    def kept_in(self, folder: Path | None) -> Path | None:
        """Return a file that holds the game as it now stands. If none does, save it in `folder`.

        There it replaces its own earlier save, or else gets a new name.
        """
        own = [path for path, content in self._files.items() if _holds(path, content)]
        path = next((path for path in own if self._files[path] == self._content()), None)
        if path or not folder:
            return path
        folder.mkdir(parents=True, exist_ok=True)
        name = re.sub(r"\W+", "-", self.settings.variant.title.lower())[:40]
        new = (folder / f"{name}-{number}.json" for number in count(1))
        path = next((path for path in own if path.parent == folder.resolve()), None)
        path = path or next(path for path in new if not os.path.lexists(path))
        self._write(str(path))
        return path


def _real_path(name: str) -> Path:
    return Path(os.path.realpath(name))


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False
