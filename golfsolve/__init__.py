"""An exact, fast solver for Golf solitaire and its relatives.

The names in `__all__` are the whole public interface. The modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.0.0"
__all__ = [
    "InputError",
    "Move",
    "Odds",
    "Position",
    "RunError",
    "Solution",
    "odds",
    "solve",
    "solve_seeds",
]

from golfsolve.errors import InputError, RunError
from golfsolve.hidden_stock import Odds, odds
from golfsolve.position import Move, Position
from golfsolve.solver import Solution, solve

if TYPE_CHECKING:
    from golfsolve.batch import solve_seeds
else:

    def __getattr__(name: str) -> object:
        # This one needs NumPy, which `golfsolve --help` should not wait for.
        if name == "solve_seeds":
            return import_module("golfsolve.batch").solve_seeds
        raise AttributeError(f"module 'golfsolve' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
