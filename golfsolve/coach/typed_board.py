"""A board that a player types into `play` line by line, and mends if it is refused."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from golfsolve.coach.attempt import Attempt
from golfsolve.errors import InputError, counted, quoted
from golfsolve.game.variants import Variant

_MOST_LINES = 200
_LIKENESS = 0.7  # a new line replaces a refused one if they share this fraction of their words


class Board(NamedTuple):
    """A board that has been accepted."""

    attempt: Attempt
    notices: list[str]


class TypedBoard:
    """The lines typed so far. `read` turns a board's text into a game, or raises an InputError.

    After a refusal the lines are kept. Further lines may add to them, retype some of them, or
    retype the whole board.
    """

    def __init__(self, variant: Variant, read: Callable[[str], Board]) -> None:
        self._variant, self._read = variant, read
        self._refused: list[str] = []
        self._fresh: list[str] = []  # typed since the last refusal

    @property
    def lines(self) -> list[str]:
        return [*self._refused, *self._fresh]

    @property
    def was_just_refused(self) -> bool:
        return bool(self._refused) and not self._fresh

    def add(self, line: str) -> Board | None:
        """Add a line. Return the board if the lines now make a complete one, or else None."""
        if len(self.lines) == _MOST_LINES:
            raise InputError("that is more lines than a board has: `new` starts again")
        self._fresh.append(line)
        layout = self._variant.layout
        tallest = max(layout.piles if layout.is_columns else len(layout.row_widths), layout.height)
        for lines in self._ways_to_continue():
            with suppress(InputError):
                board = self._read("\n".join(lines))
                is_opening = board.attempt.history.start.cards_left == layout.size
                if is_opening or len(lines) >= tallest + 2:  # with the waste and the stock
                    self._refused, self._fresh = [], lines
                    return board
        return None

    def end(self) -> Board:
        """Return the board once the player ends it. If it is refused, keep its lines and raise."""
        if not self.lines:
            raise InputError("there is no board yet: type one, or `new SEED` for a numbered deal")
        for lines in self._ways_to_continue():
            with suppress(InputError):
                return self._read("\n".join(lines))
        self._refused, self._fresh = self._mended(), []
        return self._read("\n".join(self._refused))

    def retype(self, text: str) -> Board:
        """Replace a line, and return the board as `end` does. `text` is `2 K 9 A` for line 2."""
        number, _, line = text.partition(" ")
        lines, number = self.lines, number.rstrip(":")
        if not line.strip():
            raise InputError("`fix` takes a line's number and then its cards: fix 2 K 9 A 3 Q")
        if number not in map(str, range(1, len(lines) + 1)):
            found = f"the board has {counted(len(lines), 'line')}"
            raise InputError(f"there is no line {quoted(number)}: {found}")
        lines[int(number) - 1] = line.strip()
        self._refused, self._fresh = lines, []
        return self.end()

    def undo(self, count: int) -> None:
        """Drop the last lines."""
        if not self.lines:
            raise InputError("there is nothing to undo")
        kept = self.lines[:-count]
        self._refused, self._fresh = kept[: len(self._refused)], kept[len(self._refused) :]

    def _ways_to_continue(self) -> list[list[str]]:
        """Return the lists of lines to try as a board: the fresh ones alone, then all of them."""
        return [self._fresh, self.lines] if self._refused and self._fresh else [self.lines]

    def _mended(self) -> list[str]:
        """Return the lines that the player most likely means, when no list of them is a board.

        Fresh lines replace the whole board if there are enough of them. Otherwise each replaces the
        refused line that it resembles, or is added at the end.
        """
        if len(self._fresh) >= len(self._refused) > 1:
            return self._fresh
        lines, added = list(self._refused), []
        for line in self._fresh:
            scores = [_likeness(line, old) for old in lines]
            if scores and max(scores) >= _LIKENESS:
                lines[scores.index(max(scores))] = line
            else:
                added.append(line)
        return [*lines, *added]


def _likeness(line: str, other: str) -> float:
    """Return the share of words that two lines have in common, or 1 if their labels match."""
    from difflib import SequenceMatcher

    words, other_words = line.lower().split(), other.lower().split()
    if words[0].endswith(":") and words[0] == other_words[0]:
        return 1.0
    return SequenceMatcher(None, words, other_words).ratio()
