"""The quick players. Each picks among the cards that can be played, and draws only when stuck.

*Greedy* and the *weighted* player look down every run of cards that are face up. To greedy a run is
worth its length. The weighted player, whom the expert's playouts and the grades rest on, adds up
the features below. `benchmarks/tuning.py` fits their weights.
"""

from typing import Any

from golfsolve.engines.players.table import lift, playable, put_back, random_below, top_cell
from golfsolve.engines.ranks import FACE_DOWN, KINDS
from golfsolve.engines.vectors import bit_count, lowest_bit
from golfsolve.game.cards import WILD
from golfsolve.game.layout import MOST_PILES
from golfsolve.jit import as_int, helper

RANDOM, GREEDY, WEIGHTED = range(3)

# For each card of a run: that it is one; the longest chain under it, and that squared; all the
# cards under it; the cards that it exposes; those of them that are face down; how scarce the cards
# are that it could go on; and how much the tableau needs it as a card to go on.
CARD, DEPTH, DEPTH_SQUARED, LOAD, EXPOSES, TURNS_UP, SCARCE, NEEDED = range(8)
# At the run's end: the chance that a draw gives a play, and that a card just turned up goes on.
COVERAGE, CARRIES_ON = 8, 9
JOKER, NOISE = 10, 11  # for using one; and the most that is added at random to each first card


@helper
def _sum_over(counts: Any, ranks: int) -> int:
    total = 0
    while ranks:
        total += counts[lowest_bit(ranks) & 15]
        ranks &= ranks - 1
    return total


@helper
def _card_worth(table: Any, cell: int, freed: int) -> float:
    weights, rank, depth = table.weights, table.cards[cell], table.depth[cell]
    worth = weights[CARD] + depth * (weights[DEPTH] + depth * weights[DEPTH_SQUARED])
    worth += weights[LOAD] * table.load[cell] + weights[EXPOSES] * bit_count(freed)
    worth += weights[TURNS_UP] * bit_count(freed & table.tops[FACE_DOWN])
    if rank == WILD:
        return float(worth + weights[JOKER])
    hosts = table.hosts[rank]
    supply = _sum_over(table.unseen, hosts) + _sum_over(table.showing, hosts)
    needing = table.showing[table.neighbours[0, rank]] + table.showing[table.neighbours[1, rank]]
    worth += weights[SCARCE] * table.showing[rank] / (1 + supply)
    worth += weights[NEEDED] * needing / (table.unseen[rank] + table.showing[rank])
    return float(worth)


@helper
def _end_worth(table: Any, waste: int) -> float:
    hosts = 0
    for rank in range(KINDS):
        hosts |= table.hosts[rank] if table.tops[rank] & table.exposed else 0
    turned_up = bit_count(table.tops[FACE_DOWN] & table.exposed)
    worth: float = table.weights[COVERAGE] * _sum_over(table.unseen, hosts)
    if turned_up:
        going_on = _sum_over(table.unseen, table.accepts[waste])
        worth += table.weights[CARRIES_ON] * turned_up * going_on
    return worth / max(as_int(table.unseen_cards), 1)


@helper
def best_run(table: Any, first: int, weighted: bool, patience: int) -> float:
    """The worth of the best run that begins at this pile, of the first `patience` cards tried."""
    best, length = -1e9, 0
    table.untried[0], table.worth[0] = 1 << first, 0.0
    while True:
        untried = table.untried[length]
        if untried and patience:
            patience -= 1
            pile = lowest_bit(untried) & (MOST_PILES - 1)
            table.untried[length], table.run[length] = untried & (untried - 1), pile
            cell = top_cell(table, pile)
            freed, rank = lift(table, pile), as_int(table.cards[cell])
            worth = table.worth[length] + (_card_worth(table, cell, freed) if weighted else 1.0)
            length += 1
            table.untried[length], table.worth[length] = playable(table, rank), worth
            if not table.untried[length] or not patience:
                if weighted:
                    worth += _end_worth(table, rank) if table.filled else 1e6
                best = max(best, worth)
        elif length:
            length -= 1
            put_back(table, table.run[length])
        else:
            return best


@helper
def choose(table: Any, piles: int, policy: int, patience: int) -> int:
    """One of these piles. Ties fall at random."""
    if piles & (piles - 1) == 0:
        return as_int(lowest_bit(piles))
    chosen, best, ties = 0, -1e18, 0
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        worth = best_run(table, pile, policy == WEIGHTED, patience) if policy != RANDOM else 0.0
        if table.weights[NOISE]:
            worth += table.weights[NOISE] * random_below(table, 1024) / 1024
        if worth >= best:
            ties = ties + 1 if worth == best else 1
            best, chosen = worth, pile if random_below(table, ties) == 0 else chosen
    return chosen
