"""The old home of `lattice_lacks`, until its importers have switched."""

from golfsolve.hidden import lattice_lacks as lattice_lacks
