"""The whole public interface: every name that `golfsolve` itself offers, and nothing else."""

from golfsolve.analysis.odds import Odds as Odds
from golfsolve.analysis.odds import odds as odds
from golfsolve.analysis.review import review as review
from golfsolve.analysis.simulate import simulate as simulate
from golfsolve.analysis.solve import next_moves as next_moves
from golfsolve.analysis.solve import solve as solve
from golfsolve.errors import InputError as InputError
from golfsolve.errors import RunError as RunError
from golfsolve.game.position import Move as Move
from golfsolve.game.solution import Solution as Solution
from golfsolve.notation.positions import Position as Position
from golfsolve.surveys.arrays import grade as grade
from golfsolve.surveys.arrays import solve_deals as solve_deals
from golfsolve.surveys.arrays import solve_seeds as solve_seeds
