"""Cheap proofs that a view is certainly won or certainly lost, whatever its unseen cards are."""

from dataclasses import replace
from functools import cache
from itertools import chain, product

import numpy as np

from golfsolve.game.cards import UNSEEN, WILD
from golfsolve.game.position import Position, Source
from golfsolve.game.ranks import (
    FACE_DOWN,
    RANK_CODES,
    RANK_COUNT,
    Ranks,
    accepted_ranks,
    as_ranks,
    ranks_of,
)
from golfsolve.game.variants import MOST_JOKERS, Variant
from golfsolve.jit import Integers
from golfsolve.progress import Heartbeat
from golfsolve.search.searcher import Searcher

SURE_WIN_NODES = 100_000
_NO_WIN_NODES = 20_000
# With more Jokers a win can seldom be ruled out, and the search's byte counters could overflow.
_MOST_WILD_CARDS = 32


class SureWins:
    """Finds lines that clear the tableau with no draw.

    It remembers each line that it finds, in case a later search along that line runs out of nodes.
    """

    def __init__(self, variant: Variant, heartbeat: Heartbeat) -> None:
        self._searcher = Searcher(variant, heartbeat)
        self._next_moves: dict[Position, Source] = {}

    def first_move(self, view: Position) -> Source | None:
        """Return the first move of such a line, or None if none is found."""
        if any(UNSEEN in column for column in view.columns):
            return None
        position = Position(view.variant, view.columns, view.waste, ())
        if not lacks_hosts(position):
            found, now = self._searcher.solve(position, "win", SURE_WIN_NODES), position
            for move in found.moves if found.status == "won" else ():
                self._next_moves[now] = move.source
                now = now.begin(move.source)
        return self._next_moves.get(position)


@cache
def _groups(variant: Variant) -> tuple[Integers, Integers]:
    """Return, by group and rank, whether the rank is in the group, and whether it hosts the group.

    Each group has ranks two apart, such as 3, 5 and 7, since those compete for the same hosts.
    """
    members = np.zeros((RANK_COUNT**2, RANK_CODES), np.int64)
    for group, (first, more) in enumerate(product(range(RANK_COUNT), repeat=2)):
        members[group, (first + 2 * np.arange(more + 1)) % RANK_COUNT] = 1
    accepts = (accepted_ranks(variant)[:, None] >> np.arange(RANK_CODES)) & 1
    return members, np.minimum(members @ accepts.T, 1)


def lacks_hosts(view: Position) -> bool:
    """Say whether some group of ranks has more cards in the tableau than hosts, so no line wins.

    Each card needs a host of its own (Hall's condition). The hosts are the face-up tableau cards,
    as many unseen cards as can still turn up, and the waste if one of the group can go on it now.
    """
    members, hosts = _groups(view.variant)
    showing = np.bincount(as_ranks(chain(*view.columns)), minlength=RANK_CODES)
    unseen = np.bincount(as_ranks(view.pool), minlength=RANK_CODES)
    playable = as_ranks(card for _, card in view.exposed() if view.accepts(card))
    supply = hosts @ showing + np.minimum(hosts @ unseen, len(view.stock) + showing[FACE_DOWN])
    supply += members[:, playable].any(axis=1)
    return bool((members @ showing > supply).any())


def loses_with_any_cards(view: Position, heartbeat: Heartbeat) -> bool:
    """Say whether a short search proves the game lost even if every unseen card is a Joker.

    Must-play is ignored too. A line that wins the real game would also win this easier one.
    """
    tableau, waste, stock = ranks_of(view)
    if len(stock) + (tableau == FACE_DOWN).sum() > _MOST_WILD_CARDS:
        return False
    tableau[tableau == FACE_DOWN] = WILD
    wild = Ranks(tableau, waste, np.full_like(stock, WILD))
    searcher = Searcher(replace(view.variant, jokers=MOST_JOKERS, must_play=False), heartbeat)
    return searcher.search(wild, "win", _NO_WIN_NODES)[1] > 0
