"""Play without seeing: the lattice, the planner, playouts and the simulated players."""

from typing import NamedTuple, TypeAlias

from golfsolve.game.position import Source

Values: TypeAlias = dict[Source, float]  # by legal move: its chance to win, or its expected score


class Advice(NamedTuple):
    """What the moves of a view are worth."""

    values: Values  # best first
    exact: frozenset[Source]  # the moves whose values are exact, not estimated
