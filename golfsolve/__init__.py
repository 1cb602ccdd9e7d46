"""An exact, fast solver for Golf solitaire and its relatives."""

__version__ = "1.0.0"
