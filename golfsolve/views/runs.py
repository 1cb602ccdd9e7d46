"""A line of moves as a table with a row for each run, in the notation that `check` reads.

    Moves  Draw           Then play (column)
       1.                 KC (5)
     2-3.  draw TS        JC (3)
     4-7.  draw x2 to 6C  7C (6)  8S (4)

`notation.pasted` finds such a table by its first line.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from golfsolve.game.cards import UNSEEN
from golfsolve.game.position import Move, Position
from golfsolve.views import cards
from golfsolve.views.text import SCREEN_WIDTH, dim, labelled, padded, table, width


def run_table(position: Position, moves: Sequence[Move]) -> list[str]:
    """Lay out moves that start from a position. Each row begins with its moves' numbers."""
    if not moves:
        return ["Moves: none"]
    layout, has_draws = position.variant.layout, any(move.source == "stock" for move in moves)
    play_width = len(f"KC ({layout.piles})  ")
    number_width = max(len("Moves"), 2 * len(str(len(moves))) + 2)

    headings = ["Draw", "Then play"] if has_draws else ["Play"]
    headings[-1] += f" ({layout.pile_word})"
    rows = []
    draws_width = max(width(_draws(draws)) for draws, _ in _rows(moves, len(moves)))
    room = SCREEN_WIDTH - number_width - draws_width - len("  ") * has_draws
    number = 1
    for draws, plays in _rows(moves, room // play_width):
        last = number + len(draws) + len(plays) - 1
        numbers = f"{number}." if last == number else f"{number}-{last}."
        run = "".join(padded(_play(move), play_width) for move in plays)
        row = [dim(numbers), _draws(draws), run.rstrip()]
        rows.append(row if has_draws else row[::2])
        number = last + 1
    return table(["Moves".rjust(number_width), *headings], rows, right=[0])


def _rows(moves: Sequence[Move], most_plays: int) -> Iterator[tuple[list[Move], list[Move]]]:
    """Yield each run with the draws that come before it. A long run takes several rows."""
    draws: list[Move] = []
    for is_draw, group in groupby(moves, lambda move: move.source == "stock"):
        if is_draw:
            draws = list(group)
            continue
        plays = list(group)
        for start in range(0, len(plays), most_plays):
            yield draws, plays[start : start + most_plays]
            draws = []
    if draws:
        yield draws, []


def _play(move: Move) -> str:
    return f"{cards.coloured(move.card or UNSEEN)} ({move.source})"


def _draws(draws: Sequence[Move]) -> str:
    """Write consecutive draws as one, with the card that the last of them turns up."""
    if not draws:
        return ""
    card = draws[-1].card or UNSEEN
    # "draw 3" would look like three cards.
    name = ("the " if len(card) == 1 else "") + cards.coloured(card)
    return f"draw {name}" if len(draws) == 1 else f"draw x{len(draws)} to {name}"


def cards_left(position: Position, moves: Sequence[Move]) -> list[str]:
    """List the cards that are still in the tableau after the moves, and where they lie."""
    played, piles = [move.source for move in moves], []
    for number, column in enumerate(position.columns, 1):
        if left := column[: len(column) - played.count(number)]:
            where = f"{position.variant.layout.pile_word} {number}"
            piles.append(f"{' '.join(map(cards.coloured, left))} in {where}")
    return labelled("Left:", piles, ",") if piles else []
