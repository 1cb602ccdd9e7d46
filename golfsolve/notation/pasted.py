"""Finds the board or the moves in an answer that we printed, and that was pasted back whole.

An answer is a heading, a drawing of the cards, a verdict for each game, and tables of moves.
"""

import re
from collections.abc import Callable
from itertools import pairwise, takewhile

from golfsolve.errors import InputError
from golfsolve.game.variants import Variant
from golfsolve.notation.text import Lines

_HEADING = re.compile(r"\s*(Seed [0-9]+ \([a-z-]+\)|.*, deal [0-9]+( \(.*\))?)\s*")
_NUMBERS = re.compile(r"[0-9\s]*[0-9]\s*")
_RUN_TABLE = re.compile(r"\s*Moves(: none\s*$|\s+(Draw\s+Then play|Play) \()")
_RUN = re.compile(r"\s*[0-9]+(-[0-9]+)?\.\s")
_VERDICT = re.compile(r".*: (won|lost|unknown|not won), .*removed, score ")


def pasted_board(lines: Lines, variant: Variant, is_prose: Callable[[str], bool]) -> Lines | None:
    """Return the lines of an answer's drawing, or None if the text is not an answer.

    A drawing starts with a line of pile numbers. It ends before the verdict, or before the first
    line of prose after its waste card.
    """
    if any(_VERDICT.match(text) or _RUN_TABLE.match(text) for _, text in lines):
        lines = _own_answer(lines, variant)
    texts = [text for _, text in lines]
    waste = next((n for n, text in enumerate(texts) if text.lstrip().startswith("Waste:")), 0)
    numbered = [n for n, text in enumerate(texts[:waste]) if _NUMBERS.fullmatch(text)]
    numbers = {word for n in numbered for word in texts[n].split()}
    is_drawing = numbers >= {str(pile + 1) for pile in range(variant.layout.piles)}
    for end, text in enumerate(texts):
        if _VERDICT.match(text) or (is_drawing and end > waste and is_prose(text)):
            return lines[min(numbered, default=0) : end]
    return None


def _is_about(variant: Variant, text: str) -> bool:
    """Say whether a line starts with the title of this game."""
    return text.lstrip().startswith(f"{variant.title}: ")


def _own_answer(lines: Lines, variant: Variant) -> Lines:
    """Pick this game's answer from those for several games."""
    starts = [n for n, (_, text) in enumerate(lines) if _HEADING.fullmatch(text)]
    answers = [lines[start:end] for start, end in pairwise([*starts, len(lines)])]
    if len(answers) < 2:
        return answers[0] if answers else lines
    own = [each for each in answers if any(_is_about(variant, text) for _, text in each)]
    if len(own) != 1:
        raise InputError(f"it has several answers, and not just one for {variant.title}")
    return own[0]


def pasted_moves(lines: Lines, variant: Variant) -> Lines:
    """Return the rows of an answer's only table of runs, or of the one under this game's title.

    A text that is not an answer is returned whole.
    """
    if not any(_RUN_TABLE.match(text) for _, text in lines):
        return lines
    lines = [line for line in _own_answer(lines, variant) if line[1].strip()]
    tables = [n for n, (_, text) in enumerate(lines) if _RUN_TABLE.match(text)]
    if len(tables) > 1:
        tables = [n for n in tables if n and _is_about(variant, lines[n - 1][1])]
    if len(tables) != 1:
        raise InputError(f"it has several lines of moves, and not just one for {variant.title}")
    rest = list(takewhile(lambda line: not _RUN_TABLE.match(line[1]), lines[tables[0] + 1 :]))
    # Keep every line up to the last valid row, so that a damaged row is reported, not skipped.
    return rest[: max((n for n, (_, text) in enumerate(rest, 1) if _RUN.match(text)), default=0)]
