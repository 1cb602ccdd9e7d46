"""Makes the search's workspace for a game, with the tables that all its deals share.

Some of the tables serve the pruning rule "supply". Each card must be played on a *host* of its own:
the waste, a stock card or another tableau card. So for any *group* of ranks, the cards that accept
one of them must be at least as many as the tableau cards in the group (Hall's condition). The
surplus is the group's *slack*. It is a plain sum over cards, so the search adds up 64 groups in one
vector. Any group gives a sound bound, and `_groups` picks those that are likely to run short.
"""

from functools import lru_cache
from itertools import accumulate
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.cards import ACE, KING
from golfsolve.game.layout import TABLEAU_BITS, Layout
from golfsolve.game.ranks import KINDS, RANK_COUNT, accepted_ranks, aligned, bit_set
from golfsolve.game.tableaus import chain_tables
from golfsolve.game.variants import Variant
from golfsolve.search.soundness import Prunings
from golfsolve.search.state import GROUPS, STACK, TABLEAU_SHIFT, WORKSPACE

_FEW_PLACES = 28  # up to here, a bit for each place is quicker than dividing by chains' radices


def new_workspace(variant: Variant, prunings: Prunings, backward: bool) -> NDArray[np.void]:
    """Return an array of one WORKSPACE record, with the game and its pruning rules filled in."""
    workspace = aligned((1,), WORKSPACE)
    workspace.view(np.uint8)[:] = _template(variant).view(np.uint8)
    for rule in prunings:
        workspace[f"prunes_{rule}"] = True
    if backward:
        assert variant.is_reversible
        # In reverse, a card that is taken has still to find its host, and can no longer be one.
        workspace["backward"], workspace["prunes_walk"], workspace["taking"] = (
            True,
            False,
            -workspace["supplies"],
        )
    return workspace


def _groups(variant: Variant) -> list[list[int]]:
    """Return the groups: sequences of alternate ranks, such as 3, 5, 7, which compete for hosts.

    A Joker supplies every group and is in none. A group has at most 7 ranks, and at most 7 others
    supply them, so even four decks and eight Jokers keep its slack within a signed byte.
    """
    ranks = range(RANK_COUNT)
    if variant.rule == "C":
        # The groups of six come first, for `plays._can_walk`: the slack of group j is how often
        # the remaining plays must step between ranks j and j + 1.
        sizes = (6, 1, 2, 3, 4)
        groups = [[(j + 2 + 2 * i) % RANK_COUNT for i in range(n)] for n in sizes for j in ranks]
    else:
        groups = [list(range(low, high + 1, 2)) for low in ranks for high in ranks[low::2]]
        ends = ([0], [0, 2], [1], [1, 3])
        groups += [low + [KING - rank for rank in high] for low in ends for high in ends]
    # Both branches make 65 groups, and a vector has 64 lanes. Leaving one out only prunes less.
    return groups[:-1]


def _burden(variant: Variant, beneath: int, rank: int) -> int:
    """Guess how much it helps to be rid of a card that has this many cards beneath it.

    The burden only orders the search, and prunes nothing. Aces and Kings weigh more where they have
    only one neighbouring rank.
    """
    burden = 14 * beneath - 15 * (beneath == 0)
    if variant.rule != "C" and rank in (ACE, KING):
        burden += 44 + 6 * beneath
    return burden


def _numbering(layout: Layout) -> tuple[tuple[tuple[int, ...], ...], int]:
    """Return the chains, and the bits for each one's height, or 0 if each has its own radix."""
    if not layout.is_columns and layout.piles <= _FEW_PLACES:
        return tuple((place,) for place in range(layout.piles)), 1
    bits = layout.height.bit_length()
    return layout.chains, bits * (layout.is_columns and bits * layout.piles < TABLEAU_BITS)


def _set_layout(work: Any, variant: Variant) -> None:
    """Fill in how the workspace numbers tableaus, and the tables that describe the layout."""
    layout = variant.layout
    chains, bits = _numbering(layout)
    radices = [1 << bits if bits else len(chain) + 1 for chain in chains]
    *strides, states = accumulate(radices, mul, initial=1 << TABLEAU_SHIFT)
    assert states < 1 << 63
    assert layout.size * len(chains) < STACK
    work["chains"], work["height_bits"] = len(chains), bits
    work["strides"][: len(chains)] = strides

    tables = chain_tables(layout, chains)
    is_level = np.arange(tables.cells.shape[1]) <= tables.lengths[:, None]
    offsets = np.cumsum([0, *(tables.lengths + 1)])
    work["chain_offsets"][: len(offsets)] = offsets
    work["cell"][: offsets[-1]] = tables.cells[is_level]
    work["places"][: offsets[-1]] = tables.places[is_level]
    work["covered_by"][: offsets[-1]] = tables.covered_by[is_level]

    for offset, chain in zip(offsets, chains, strict=False):
        for beneath, cell in enumerate(chain):
            level, pile = offset + beneath + 1, cell // layout.height
            work["uncovers"][level] = bool(beneath or layout.directly_beneath[pile])
            work["card_burden"][level, :KINDS] = [
                _burden(variant, beneath, rank) for rank in range(KINDS)
            ]


@lru_cache(maxsize=64)
def _template(variant: Variant) -> NDArray[np.void]:
    """Return a game's workspace with no pruning rule on. Each search takes a copy."""
    workspace = np.zeros(1, WORKSPACE)
    work = workspace[0]
    work["must_play"], work["accepts"] = variant.must_play, accepted_ranks(variant)
    for lane, group in zip(range(GROUPS), _groups(variant), strict=True):
        work["demands"][group, lane] = 1
        work["supplies"][:, lane] = (work["accepts"] & bit_set(group)) != 0
    work["taking"] = work["demands"]
    work["walk_ends"] = work["supplies"][:, :RANK_COUNT] @ (1 << np.arange(RANK_COUNT))
    _set_layout(work, variant)
    return workspace
