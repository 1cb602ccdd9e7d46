"""The command line. Commands import NumPy, Numba and rich only when run, so that help is quick."""
