"""An exact, fast solver for Golf solitaire and its relatives.

The names in `__all__` are the whole public interface. The modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.1.0"

# Each loads when it is first asked for, so that `golfsolve --help` waits for none.
_HOMES = {
    "errors": ("InputError", "RunError"),
    "game.position": ("Move", "Position"),
    "game.solution": ("Solution",),
    "analysis.solve": ("next_moves", "solve"),
    "analysis.odds": ("Odds", "odds"),
    "analysis.simulate": ("simulate",),
    "analysis.review": ("review",),
    "surveys.arrays": ("grade", "solve_deals", "solve_seeds"),
}
__all__ = [
    "InputError",
    "Move",
    "Odds",
    "Position",
    "RunError",
    "Solution",
    "grade",
    "next_moves",
    "odds",
    "review",
    "simulate",
    "solve",
    "solve_deals",
    "solve_seeds",
]

if TYPE_CHECKING:
    from golfsolve.analysis.odds import Odds, odds
    from golfsolve.analysis.review import review
    from golfsolve.analysis.simulate import simulate
    from golfsolve.analysis.solve import next_moves, solve
    from golfsolve.errors import InputError, RunError
    from golfsolve.game.position import Move, Position
    from golfsolve.game.solution import Solution
    from golfsolve.surveys.arrays import grade, solve_deals, solve_seeds
else:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"golfsolve.{home}"), name)
        raise AttributeError(f"module 'golfsolve' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
