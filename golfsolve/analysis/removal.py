from golfsolve.analysis.aims import Challenge as Challenge
from golfsolve.analysis.aims import RemovalSolution as RemovalSolution
