"""The command line. Commands import NumPy, Numba and rich only when run, to keep `--help` quick."""
