"""The version, apart from `__init__` so that any module may import it."""

__version__ = "1.2.0"
