"""What each move is worth with the stock known: the next moves, or those of a game played."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from golfsolve.position import Move, Position
from golfsolve.solver import Finding, examine


class Analysis(NamedTuple):
    position: Position
    best: Finding
    next_moves: list[Finding] | None  # the best line that begins with each legal move, best first


@dataclass(frozen=True)
class Slip:
    """A move that is proven to cost strokes."""

    number: int  # from 1, counting draws
    played: Move
    before: Finding
    after: Finding

    @property
    def better(self) -> Move:
        return self.before.moves[0]

    @property
    def cost(self) -> int:
        """At least this, and exactly this if both findings are optimal."""
        return self.after.floor - self.before.score

    @property
    def exact(self) -> bool:
        return self.before.optimal and self.after.optimal

    @property
    def lost_the_game(self) -> bool:
        return self.before.status == "won" and self.after.status == "lost"


@dataclass(frozen=True)
class Review:
    at_start: Finding
    at_end: Finding
    slips: tuple[Slip, ...]

    @property
    def losing_move(self) -> int | None:
        return next((slip.number for slip in self.slips if slip.lost_the_game), None)


def _after(
    position: Position, known: Finding, move: Move, goal: str | None, budget: int | None
) -> Finding:
    """The finding after a move. No move can beat the floor of the position that it leaves."""
    if known.moves[:1] == (move,):
        return replace(known, moves=known.moves[1:])
    return examine(position.after(move.source), goal, budget, known.floor)


def analyse(
    position: Position, goal: str | None, budget: int | None, every_move: bool = False
) -> Analysis:
    best = examine(position, goal, budget)
    if not every_move:
        return Analysis(position, best, None)
    lines = []
    for move in position.legal_moves():
        after = _after(position, best, move, goal, budget)
        lines.append(replace(after, moves=(move, *after.moves)))
    lines.sort(key=lambda line: (line.score, line.moves[:1] != best.moves[:1]))
    return Analysis(position, best, lines)


def review(
    position: Position, moves: Sequence[Move], goal: str | None, budget: int | None
) -> Review:
    """Judge each move of a legal game."""
    findings = [examine(position, goal, budget)]
    for move in moves:
        findings.append(_after(position, findings[-1], move, goal, budget))
        position = position.after(move.source)

    # A search that stopped short may have missed a line that a later one, or the player, found.
    for number in range(len(moves), 0, -1):
        before, after = findings[number - 1], findings[number]
        if after.score < before.score:
            line = (moves[number - 1], *after.moves)
            findings[number - 1] = replace(before, score=after.score, moves=line)

    steps = (Slip(n, move, findings[n - 1], findings[n]) for n, move in enumerate(moves, 1))
    return Review(findings[0], findings[-1], tuple(step for step in steps if step.cost > 0))
