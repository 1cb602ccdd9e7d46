"""What each pruning rule needs of a game."""

from collections.abc import Callable
from typing import TypeAlias

from golfsolve.game.variants import Variant

Prunings: TypeAlias = frozenset[str]

# Whether each pruning rule is sound in a game. `search.plays` gives the reasons.
PRUNING_NEEDS: dict[str, Callable[[Variant], bool]] = {
    "twins": lambda game: True,
    "draws": lambda game: True,
    "more_draws": lambda game: game.fewer_draws_dominate,
    "supply": lambda game: True,
    "walk": lambda game: game.ranks_form_a_circle,
}


def sound_prunings(variant: Variant) -> Prunings:
    """Return the pruning rules that are sound in this game."""
    return frozenset(rule for rule, holds in PRUNING_NEEDS.items() if holds(variant))
