from golfsolve.analysis.aims import deduced as deduced
