"""Runs the quick players, those of `policies`, on deals and positions."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.cards import WILD
from golfsolve.game.layout import MOST_CARDS, MOST_PILES
from golfsolve.game.position import Position, Source
from golfsolve.game.ranks import (
    FACE_DOWN,
    KINDS,
    NO_CARD,
    RANK_CODES,
    Deals,
    accepted_ranks,
    as_ranks,
    bit_set,
    host_ranks,
    neighbours,
    ranks_of,
)
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, Integers, as_int, helper, kernel
from golfsolve.jit.vectors import bit_count, lowest_bit

# What a run of cards is worth to the weighted player.
#
# `benchmarks/tuning.py` fitted the weights to win the most deals, on seeds from 10^9 that nothing
# else uses. Those for Jokers, and for columns that are face down, are not fitted.


class Weights(NamedTuple):
    """The weights of the features that give a run its worth. Each card also counts 1."""

    # For each card of the run
    depth: float  # the length of the longest chain of cards under it
    depth_squared: float
    load: float  # the number of cards under it
    exposes: float  # each card that it exposes
    turns_up: float  # each of those that is face down
    scarce: float  # how scarce its hosts are
    needed: float  # the tableau cards that it can host, per card of its rank that is left
    # At the run's end
    coverage: float  # the chance that a draw gives a play
    carries_on: float  # the expected number of cards just turned up that can be played next
    # Only for a player who may *pass*: draw although it could play
    may_pass: float = 0.0  # a flag, not a weight: 1 if the player may pass
    strands: float = 0.0  # for each card: how scarce the hosts of its neighbouring ranks are
    unfinished: float = 0.0  # for stopping a run that could go on
    passing: float = 0.0  # for passing at once
    hurry: float = 0.0  # also for passing at once: the tableau's cards per card left in the stock
    # Not fitted
    joker: float = -2.0  # for playing a Joker
    noise: float = 0.0  # the most that is added at random to the worth of each first play


PLACES = Weights(0.118, 0.071, 0.466, 0.441, 0.596, 5.341, -1.762, 8.98, 0.976)
# Only the grades use these, so the tuning leaves them as they are.
COLUMNS = Weights(0.944, 0.126, 0.116, -0.416, 0.6, 4.193, -1.48, 5.806, 1.0)
# In columns it pays to pass, and so save a card that others will need. In TriPeaks it does not.
PATIENT = Weights(1.218, 0.03, -0.417, 2.579, 0.6, 25.202, -0.283, 12.157, 1.0)._replace(
    may_pass=1.0, strands=-22.204, unfinished=5.095, passing=1.678, hurry=-2.561
)

_ORDINARY_NOISE = 10.0  # about the usual difference in worth between two runs


def best_weights(variant: Variant) -> Weights:
    """Return the weights that win the most, for the expert's playouts."""
    return PATIENT if variant.layout.is_columns else PLACES


def ordinary_weights(variant: Variant) -> Weights:
    """Return the weights of the noisy player that grades deals. A change alters every grade."""
    return (COLUMNS if variant.layout.is_columns else PLACES)._replace(noise=_ORDINARY_NOISE)


# The *table*, the workspace in which compiled players hold a game, and the moves on it.
#
# A table holds only what a player sees. The hidden cards are in separate arrays, from which `draw`
# and `take` copy each card as it turns up. No function that chooses a move is given those arrays,
# so none can peek.

DRAW = MOST_PILES  # the move that draws; any other move is a pile, counted from 0
_CELLS = 256

# Sets of piles are bits. A card's cell is `pile * height + cards under it in the pile`.
TABLE = np.dtype(
    [
        # The game
        ("piles", "i8"),
        ("height", "i8"),
        ("must_play", "i8"),
        ("accepts", "i8", RANK_CODES),  # by the waste's rank, a bit for each rank
        ("neighbours", "u1", (2, RANK_CODES)),
        ("hosts", "i8", RANK_CODES),  # by rank, a bit for each rank that accepts it
        ("covered_by", "i8", MOST_PILES),
        ("covers", "i8", MOST_PILES),
        ("depth", "f8", _CELLS),  # by cell, the length of the longest chain of cards under it
        ("load", "f8", _CELLS),  # by cell, the number of cards under it
        ("weights", [(name, "f8") for name in Weights._fields]),
        # What the player sees
        ("cards", "u1", _CELLS),
        ("heights", "u1", MOST_PILES),
        ("tops", "i8", RANK_CODES),  # by rank, the piles that have it on top
        ("filled", "i8"),  # the piles that are not empty
        ("exposed", "i8"),
        ("waste", "i8"),
        ("cards_left", "i8"),
        ("stock_left", "i8"),
        ("unseen", "i8", RANK_CODES),  # by rank, how many cards are unseen
        ("showing", "i8", RANK_CODES),  # by rank, how many cards are face up in the tableau
        ("unseen_cards", "i8"),
        # Working memory for choosing a move
        ("random", "i8"),
        ("run", "i8", MOST_CARDS + 1),
        ("untried", "i8", MOST_CARDS + 1),
        ("worth", "f8", MOST_CARDS + 1),
    ]
)


def new_table(variant: Variant) -> NDArray[np.void]:
    """Return an array of one TABLE, with its game filled in."""
    return _template(variant).copy()


@lru_cache(maxsize=64)
def _template(variant: Variant) -> NDArray[np.void]:
    tables, layout, accepts = np.zeros(1, TABLE), variant.layout, accepted_ranks(variant)
    table = tables[0]
    table["piles"], table["height"] = layout.piles, layout.height
    table["must_play"] = variant.must_play
    table["accepts"], table["neighbours"] = accepts, neighbours(variant)
    table["hosts"] = host_ranks(variant)
    table["covered_by"][: layout.piles] = list(map(bit_set, layout.covered_by))
    table["covers"][: layout.piles] = list(map(bit_set, layout.directly_beneath))
    under = np.arange(layout.size) % layout.height
    table["depth"][: layout.size] = under if layout.is_columns else layout.depths
    table["load"][: layout.size] = under if layout.is_columns else list(map(len, layout.beneath))
    return tables


@helper
def random_below(table: Any, count: int) -> int:
    """Return a random number below `count`, by Knuth's linear congruential generator."""
    table.random = table.random * 6364136223846793005 + 1442695040888963407
    return as_int((((table.random >> 33) & 0x7FFFFFFF) * count) >> 31)


@helper
def top_cell(table: Any, pile: int) -> int:
    """Return the cell of a pile's top card."""
    return as_int((pile * table.height + table.heights[pile] - 1) & (_CELLS - 1))


@helper
def set_up(table: Any, cells: Bytes, waste: int, stock_left: int, unseen: Bytes, salt: int) -> None:
    """Lay out a view. The player's random choices are seeded by what it sees, and by `salt`."""
    seed = salt * 1024 + waste
    for rank in range(RANK_CODES):
        table.tops[rank] = table.showing[rank] = table.unseen[rank] = 0
    for rank in unseen:
        table.unseen[rank] += 1
    table.filled = table.exposed = table.cards_left = 0
    for pile in range(table.piles):
        height, rank = 0, NO_CARD
        while height < table.height and cells[pile * table.height + height] != NO_CARD:
            rank = as_int(cells[pile * table.height + height])
            table.cards[pile * table.height + height] = rank
            table.showing[rank] += 1
            seed = (seed + rank + 16 * pile + 1) * -0x61C8864680B583EB
            seed ^= (seed >> 32) & 0xFFFFFFFF
            height += 1
        table.heights[pile] = height
        table.cards_left += height
        table.filled |= as_int(height > 0) << pile
        table.tops[rank] |= as_int(height > 0) << pile
    for pile in range(table.piles):
        if not table.filled & table.covered_by[pile]:
            table.exposed |= table.filled & (1 << pile)
    table.waste, table.stock_left, table.unseen_cards = waste, stock_left, len(unseen)
    table.random = seed + stock_left


@helper
def playable(table: Any, waste: int) -> int:
    """Return a bit for each pile whose top card is exposed, is known, and goes on `waste`."""
    fitting = table.tops[table.neighbours[0, waste]] | table.tops[table.neighbours[1, waste]]
    fitting = ~table.tops[FACE_DOWN] if waste == WILD else fitting | table.tops[WILD]
    return as_int(fitting & table.exposed if waste != NO_CARD else 0)


@helper
def lift(table: Any, pile: int) -> int:
    """Take a top card off, turning nothing up, and return the piles with a newly exposed card."""
    bit, cell = 1 << pile, top_cell(table, pile)
    table.tops[table.cards[cell]] &= ~bit
    table.heights[pile] -= 1
    if table.heights[pile]:
        table.tops[table.cards[cell - 1]] |= bit
        return bit
    table.filled &= ~bit
    freed, under = 0, table.covers[pile]
    while under:
        other = lowest_bit(under) & (MOST_PILES - 1)
        freed |= as_int((table.filled & table.covered_by[other]) == 0) << other
        under &= under - 1
    table.exposed = (table.exposed & ~bit) | freed
    return freed


@helper
def put_back(table: Any, pile: int) -> None:
    """Undo `lift`."""
    bit = 1 << pile
    if table.heights[pile]:
        table.tops[table.cards[top_cell(table, pile)]] &= ~bit
    table.heights[pile] += 1
    table.tops[table.cards[top_cell(table, pile)]] |= bit
    table.filled |= bit
    table.exposed = (table.exposed & ~table.covers[pile]) | bit


@helper
def take(table: Any, pile: int, dealt_cells: Bytes) -> None:
    """Play a pile's top card, and turn up any cards that this exposes."""
    table.waste = as_int(table.cards[top_cell(table, pile)])
    table.showing[table.waste] -= 1
    table.cards_left -= 1
    turning = lift(table, pile) & table.tops[FACE_DOWN]
    table.tops[FACE_DOWN] &= ~turning
    while turning:
        other = lowest_bit(turning) & (MOST_PILES - 1)
        cell = top_cell(table, other)
        table.cards[cell] = rank = dealt_cells[cell]
        table.tops[rank] |= 1 << other
        table.showing[rank] += 1
        table.unseen[rank] -= 1
        table.unseen_cards -= 1
        turning &= turning - 1


@helper
def draw(table: Any, dealt_stock: Bytes) -> None:
    """Turn the stock's next card onto the waste."""
    table.waste = as_int(dealt_stock[len(dealt_stock) - table.stock_left])
    table.stock_left -= 1
    table.unseen[table.waste] -= 1
    table.unseen_cards -= 1


# How the quick players choose among the cards that can be played.
#
# The *random* player takes any of them. The *greedy* and the *weighted* player search the runs of
# face-up cards, and start the best. The greedy player rates a run by its length. The weighted
# player rates it by the features in `weights`, and is the only one that may draw when it could
# play. The expert's playouts and the grading of deals both use the weighted player.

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


# Kernels in which a player of `policies` plays whole games, on real deals or sampled ones.


@helper
def _play_on(
    table: Any, cells: Bytes, stock: Bytes, policy: int, patience: int, line: Bytes
) -> int:
    """Play to the end and return the score. The moves go in `line`, unless that is empty."""
    count = 0
    while table.cards_left:
        piles = playable(table, table.waste)
        if not (piles or table.stock_left):
            break
        move = choose(table, piles, policy, patience)
        if move == DRAW:
            draw(table, stock)
        else:
            take(table, move, cells)
        if len(line):
            line[count] = move
            count += 1
    return as_int(table.cards_left or -table.stock_left)


@kernel
def play_deals(
    tables: NDArray[np.void],
    views: Bytes,
    wastes: Bytes,
    unseen: Bytes,
    cells: Bytes,
    stocks: Bytes,
    policy: int,
    patience: int,
    line: Bytes,
    scores: Integers,
) -> None:
    """Play each deal, and fill `scores` by deal and attempt. Attempts differ in random choices.

    `views`, `wastes` and `unseen` are what the player knows of each deal, and must agree with
    `cells` and `stocks`, where the cards really lie. `line` is empty, or has room for every move.
    """
    table: Any = tables[0]
    for deal in range(len(scores)):
        for attempt in range(scores.shape[1]):
            waste, stock = as_int(wastes[deal]), stocks[deal]
            set_up(table, views[deal], waste, len(stock), unseen[deal], attempt)
            scores[deal, attempt] = _play_on(table, cells[deal], stock, policy, patience, line)


@kernel
def first_choice(
    tables: NDArray[np.void], view: Bytes, waste: int, stock_size: int, unseen: Bytes, patience: int
) -> int:
    """Return the weighted player's move. The view must have a legal move."""
    table: Any = tables[0]
    set_up(table, view, waste, stock_size, unseen, as_int(0))
    return choose(table, playable(table, waste), as_int(WEIGHTED), patience)


@kernel
def play_out(
    tables: NDArray[np.void],
    view: Bytes,
    waste: int,
    stock_size: int,
    unseen: Bytes,
    moves: Integers,
    patience: int,
    salt: int,
    cells: Bytes,
    scores: Integers,
) -> None:
    """Fill `scores` with playouts, by sampled deal and first move. The moves must be legal.

    `unseen` is shuffled in place for each deal: its first cards are the stock, and the next lie
    face down. `salt` picks the shuffles, and `cells` is working memory.
    """
    table: Any = tables[0]
    set_up(table, view, waste, stock_size, unseen, salt)
    # `set_up` reseeds the table's generator for each playout, so the shuffles keep their own state.
    shuffle_state = table.random
    for sample in range(len(scores)):
        table.random = shuffle_state
        for card in range(len(unseen) - 1, 0, -1):
            other = random_below(table, card + 1)
            unseen[card], unseen[other] = unseen[other], unseen[card]
        shuffle_state, dealt = table.random, stock_size
        for cell in range(len(view)):
            if view[cell] == FACE_DOWN:
                cells[cell] = unseen[dealt]
                dealt += 1
        stock = unseen[:stock_size]
        for number in range(len(moves)):
            set_up(table, view, waste, stock_size, unseen, sample)
            if moves[number] == DRAW:
                draw(table, stock)
            else:
                take(table, moves[number], cells)
            score = _play_on(table, cells, stock, as_int(WEIGHTED), patience, cells[:0])
            scores[sample, number] = score


# The ordinary player, which is used to grade deals, is a weighted one with noise in its choices.
Quick: TypeAlias = Literal["random", "greedy", "weighted", "ordinary"]

WEIGHTED_PATIENCE = 10
# Each player's policy and its *patience*: the most plays that it tries in searching the runs from
# one first card. With a dozen columns, finding the very longest run would be solving the game.
_POLICIES = {
    "random": (RANDOM, 0),
    "greedy": (GREEDY, 1000),
    "weighted": (WEIGHTED, WEIGHTED_PATIENCE),
    "ordinary": (WEIGHTED, 40),
}
_NO_LINE = np.empty(0, np.uint8)


def table_for(variant: Variant, player: Quick) -> NDArray[np.void]:
    """Return a new workspace for this game (see `table`), with the player's weights."""
    tables = new_table(variant)
    tables[0]["weights"] = (ordinary_weights if player == "ordinary" else best_weights)(variant)
    return tables


def scores_of_deals(deals: Deals, variant: Variant, player: Quick, attempts: int = 1) -> Integers:
    """Play each deal `attempts` times, and return the scores by deal and attempt."""
    cells = deals.tableaus.reshape(len(deals), -1)
    covered = np.array([cell not in variant.face_up for cell in range(variant.tableau_size)])
    views = np.where(covered, np.uint8(FACE_DOWN), cells)
    unseen = np.hstack([cells[:, covered], deals.stocks, deals.out_of_play])
    scores = np.empty((len(deals), attempts), np.int64)
    known = (views, deals.wastes, np.ascontiguousarray(unseen))
    dealt, policy = (cells, deals.stocks), _POLICIES[player]
    play_deals(table_for(variant, player), *known, *dealt, *policy, _NO_LINE, scores)
    return scores


def line_of(position: Position, player: Quick, attempts: int = 1) -> tuple[list[Source], Integers]:
    """Play a known position, and return the last attempt's moves and every attempt's score."""
    view, (cells, waste, stock) = position.view(), ranks_of(position)
    seen = ranks_of(view).tableau.reshape(1, -1)
    known = seen, np.array([waste], np.uint8), as_ranks(view.pool)[None]
    line = np.full(cells.size + len(stock), DRAW + 1, np.uint8)
    scores = np.empty((1, attempts), np.int64)
    dealt, policy = (cells.reshape(1, -1), stock[None]), _POLICIES[player]
    play_deals(table_for(position.variant, player), *known, *dealt, *policy, line, scores)
    moves = [move for move in line.tolist() if move <= DRAW]
    return ["stock" if move == DRAW else move + 1 for move in moves], scores[0]
