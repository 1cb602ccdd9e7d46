"""The command line. Commands import NumPy and Numba only when run, so that help is quick."""

# The exit statuses other than 0
FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
