"""How the quick players choose among the cards that can be played.

The *random* player takes any of them. The *greedy* and the *weighted* player search the runs of
face-up cards, and start the best. The greedy player rates a run by its length. The weighted player
rates it by the features in `weights`, and is the only one that may draw when it could play. The
expert's playouts and the grading of deals both use the weighted player.
"""

from typing import Any

from golfsolve.game.cards import WILD
from golfsolve.game.layout import MOST_PILES
from golfsolve.game.ranks import FACE_DOWN, KINDS
from golfsolve.hidden.table import DRAW, lift, playable, put_back, random_below, top_cell
from golfsolve.jit import as_int, helper
from golfsolve.jit.vectors import bit_count, lowest_bit

RANDOM, GREEDY, WEIGHTED = range(3)


@helper
def _sum_over(counts: Any, ranks: int) -> int:
    """Add up the counts of some ranks, which are given as bits."""
    total = 0
    while ranks:
        total += counts[lowest_bit(ranks) & 15]
        ranks &= ranks - 1
    return total


@helper
def _scarcity(table: Any, rank: int) -> float:
    """Return the number of a rank's face-up tableau cards, over 1 + the hosts left for them."""
    hosts = table.hosts[rank]
    supply = _sum_over(table.unseen, hosts) + _sum_over(table.showing, hosts)
    return float(table.showing[rank] / (1 + supply))


@helper
def _card_worth(table: Any, cell: int, freed: int) -> float:
    """Return the worth of playing one card, which has exposed the `freed` piles."""
    weights, rank, depth = table.weights, as_int(table.cards[cell]), table.depth[cell]
    worth = 1.0 + depth * (weights.depth + depth * weights.depth_squared)
    worth += weights.load * table.load[cell] + weights.exposes * bit_count(freed)
    worth += weights.turns_up * bit_count(freed & table.tops[FACE_DOWN])
    if rank == WILD:
        return float(worth + weights.joker)
    below, above = as_int(table.neighbours[0, rank]), as_int(table.neighbours[1, rank])
    needing = table.showing[below] + table.showing[above]
    worth += weights.scarce * _scarcity(table, rank)
    worth += weights.needed * needing / (table.unseen[rank] + table.showing[rank])
    if weights.may_pass:
        worth += weights.strands * (_scarcity(table, below) + _scarcity(table, above))
    return float(worth)


@helper
def _end_worth(table: Any, waste: int) -> float:
    """Return the worth of ending a run on this waste card, by the chances of a play to follow."""
    hosts = 0
    for rank in range(KINDS):
        hosts |= table.hosts[rank] if table.tops[rank] & table.exposed else 0
    turned_up = bit_count(table.tops[FACE_DOWN] & table.exposed)
    worth: float = table.weights.coverage * _sum_over(table.unseen, hosts)
    if turned_up:
        fitting = _sum_over(table.unseen, table.accepts[waste])
        worth += table.weights.carries_on * turned_up * fitting
    return worth / max(as_int(table.unseen_cards), 1)


@helper
def _best_run(table: Any, first: int, weighted: bool, may_pass: bool, patience: int) -> float:
    """Return the worth of the best run that starts at a pile, trying at most `patience` cards."""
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
            goes_on = table.untried[length] != 0 and patience > 0
            if may_pass or not goes_on:
                if weighted:
                    worth += table.weights.unfinished * goes_on
                    worth += _end_worth(table, rank) if table.filled else 1e6
                best = max(best, worth)
        elif length:
            length -= 1
            put_back(table, table.run[length])
        else:
            return best


@helper
def choose(table: Any, piles: int, policy: int, patience: int) -> int:
    """Return a pile to play from, among the bits of `piles`, or DRAW. Ties are broken at random."""
    weights, weighted = table.weights, policy == WEIGHTED
    may_pass = weighted and weights.may_pass != 0 and table.stock_left > 0 and not table.must_play
    if not piles:
        return DRAW
    if piles & (piles - 1) == 0 and not may_pass:
        return as_int(lowest_bit(piles))
    chosen, best, ties = DRAW, -1e18, 0
    if may_pass:
        best = weights.passing + weights.hurry * table.cards_left / table.stock_left
        best += _end_worth(table, table.waste)
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        worth = _best_run(table, pile, weighted, may_pass, patience) if policy != RANDOM else 0.0
        if weights.noise:
            worth += weights.noise * random_below(table, 1024) / 1024
        if worth >= best:
            ties = ties + 1 if worth == best else 1
            best, chosen = worth, pile if random_below(table, ties) == 0 else chosen
    return chosen
