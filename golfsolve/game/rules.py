"""The rules for Kings, the goals and the players, and the ways of scoring."""

from typing import Literal, NamedTuple, TypeAlias, TypeVar

from golfsolve.errors import InputError, listed, quoted

T = TypeVar("T", bound=str)

Rule: TypeAlias = Literal["A", "B", "C"]
RULES: dict[Rule, str] = {
    "A": "nothing plays on a King",
    "B": "a Queen plays on a King",
    "C": "an Ace also plays on a King, and a King on an Ace",
}

Goal: TypeAlias = Literal["score", "win"]
GOALS: tuple[Goal, ...] = ("score", "win")

Player: TypeAlias = Literal["random", "greedy", "ordinary", "expert"]
PLAYERS: tuple[Player, ...] = ("random", "greedy", "ordinary", "expert")

# For a batch. Once chosen, "auto" means the search, which may hand a hard deal to the sweep.
Engine: TypeAlias = Literal["auto", "dfs", "sweep"]
ENGINES: tuple[Engine, ...] = ("auto", "dfs", "sweep")

HOLES, PAR = 9, 5  # the holes in a round, and par for one hole


class Scoring(NamedTuple):
    """A way of counting points in TriPeaks. A draw ends a run."""

    first_card: int  # what the first card of a run earns
    step: int  # each card of a run earns this much more than the one before
    draw: int  # what a draw earns, which is never positive
    peaks: tuple[int, int, int]  # the bonuses for the first, second and third peak cleared
    stops_at_zero: bool = False  # whether a draw never takes the total below zero


SCORINGS = {
    "collection": Scoring(100, 200, 0, (500, 1000, 5000)),
    "classic": Scoring(1, 1, -5, (15, 15, 30)),
    "aisleriot": Scoring(1, 1, -5, (15, 15, 30), stops_at_zero=True),
}


def one_of(choices: tuple[T, ...], name: object, what: str) -> T:
    """Return the choice with this name, in any letter case, or raise an InputError about `what`."""
    for choice in choices:
        if isinstance(name, str) and choice.lower() == name.lower():
            return choice
    raise InputError(f"unknown {what} {quoted(name)}: choose {listed(choices, 'or')}")


def find_goal(name: object) -> Goal:
    """Return the goal with this name, in any letter case."""
    return one_of(GOALS, name, "goal")
