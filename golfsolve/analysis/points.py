from golfsolve.analysis.aims import PointsSolution as PointsSolution
from golfsolve.analysis.aims import find_scoring as find_scoring
from golfsolve.analysis.aims import points_of as points_of
