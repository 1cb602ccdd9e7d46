"""The version, apart from `__init__` so that any module may import it."""

__version__ = "2.0.0"
