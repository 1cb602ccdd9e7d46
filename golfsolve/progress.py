"""How long work reports its progress, and how it is stopped."""

from collections.abc import Callable
from typing import TypeAlias

# Long work calls one of these a few times a second, and it may raise an exception to stop the work.
Heartbeat: TypeAlias = Callable[[], None]
Progress: TypeAlias = Callable[[float], None]  # is given the fraction of the work that is done


def no_progress(share: float = 0.0) -> None:
    """Do nothing. This is the Heartbeat or Progress of work that nobody watches."""
