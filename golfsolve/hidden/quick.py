"""The quick players: compiled, and fast enough to play millions of games.

The *random* player takes any card that can be played. The *greedy* and the *weighted* player search
the runs of face-up cards, and start the best. The greedy player rates a run by its length. The
weighted player rates it by the features in `Weights`, and is the only one that may draw when it
could play. It plays the expert's playouts. The *ordinary* player, which grades deals, is a weighted
one with noise in its choices.

A player holds its game in a *sight*, a record of only what it sees. The hidden cards are in other
arrays, from which `_draw` and `_take` copy each card as it turns up. No function that chooses a
move is given those arrays, so none can peek.
"""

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
    as_ranks,
    fits_of,
    ranks_of,
)
from golfsolve.game.variants import Variant
from golfsolve.game.view import view_of
from golfsolve.jit import Bytes, Integers, Record, as_int, bit_set, helper, kernel
from golfsolve.jit.vectors import bit_count, lowest_bit

Quick: TypeAlias = Literal["random", "greedy", "weighted", "ordinary"]

DRAW = MOST_PILES  # the move that draws; any other move is a pile, counted from 0
_CELLS = 256
# A player's *patience* is the most plays that it tries in searching the runs from one first card.
# With a dozen columns, finding the very longest run would be solving the game.
_PATIENCE = {"random": 0, "greedy": 1000, "weighted": 10, "ordinary": 40}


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


# `benchmarks/tuning.py` fitted these to win the most deals, on seeds from 10^9 that nothing else
# uses. The weights for Jokers, and for columns that are face down, are not fitted.
PLACES = Weights(0.118, 0.071, 0.466, 0.441, 0.596, 5.341, -1.762, 8.98, 0.976)
# Only the ordinary player uses these. A change to them, or to PLACES, alters every grade.
COLUMNS = Weights(0.944, 0.126, 0.116, -0.416, 0.6, 4.193, -1.48, 5.806, 1.0)
# In columns it pays to pass, and so save a card that others will need. In TriPeaks it does not.
PATIENT = Weights(1.218, 0.03, -0.417, 2.579, 0.6, 25.202, -0.283, 12.157, 1.0)._replace(
    may_pass=1.0, strands=-22.204, unfinished=5.095, passing=1.678, hurry=-2.561
)

_ORDINARY_NOISE = 10.0  # about the usual difference in worth between two runs


# Sets of piles are bits. A card's cell is `pile * height + cards under it in the pile`.
_SIGHT = np.dtype(
    [
        # The game and the player
        ("is_weighted", "i8"),
        ("patience", "i8"),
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


def new_sight(variant: Variant, player: Quick) -> Record:
    """Return a sight with its game and its player filled in."""
    sight = _rules(variant).copy()[0]
    sight["patience"], sight["is_weighted"] = _PATIENCE[player], player in ("weighted", "ordinary")
    if player == "ordinary":
        weights = (COLUMNS if variant.layout.is_columns else PLACES)._replace(noise=_ORDINARY_NOISE)
    else:
        weights = PATIENT if variant.layout.is_columns else PLACES
    sight["weights"] = weights
    return sight


@lru_cache(maxsize=256)
def _rules(variant: Variant) -> NDArray[np.void]:
    sights, layout = np.zeros(1, _SIGHT), variant.layout
    sight = sights[0]
    sight["piles"], sight["height"] = layout.piles, layout.height
    sight["must_play"] = variant.must_play
    sight["accepts"], sight["hosts"], sight["neighbours"], _ = fits_of(variant)
    sight["covered_by"][: layout.piles] = list(map(bit_set, layout.covered_by))
    sight["covers"][: layout.piles] = list(map(bit_set, layout.directly_beneath))
    under = np.arange(layout.size) % layout.height
    sight["depth"][: layout.size] = under if layout.is_columns else layout.depths
    sight["load"][: layout.size] = under if layout.is_columns else list(map(len, layout.beneath))
    return sights


def scores_of_deals(deals: Deals, variant: Variant, player: Quick, attempts: int = 1) -> Integers:
    """Play each deal `attempts` times, and return the scores by deal and attempt."""
    cells = deals.tableaus.reshape(len(deals), -1)
    covered = np.array([cell not in variant.face_up for cell in range(variant.tableau_size)])
    views = np.where(covered, np.uint8(FACE_DOWN), cells)
    unseen = np.hstack([cells[:, covered], deals.stocks, deals.out_of_play])
    scores, no_line = np.empty((len(deals), attempts), np.int64), np.empty(0, np.uint8)
    known = (views, deals.wastes, np.ascontiguousarray(unseen))
    play_deals(new_sight(variant, player), *known, cells, deals.stocks, no_line, scores)
    return scores


def line_of(position: Position, player: Quick, attempts: int = 1) -> tuple[list[Source], Integers]:
    """Play a known position, and return the last attempt's moves and every attempt's score."""
    view, (cells, waste, stock) = view_of(position), ranks_of(position)
    seen = ranks_of(view).tableau.reshape(1, -1)
    known = seen, np.array([waste], np.uint8), as_ranks(view.pool)[None]
    line = np.full(cells.size + len(stock), DRAW + 1, np.uint8)
    scores, dealt = np.empty((1, attempts), np.int64), (cells.reshape(1, -1), stock[None])
    play_deals(new_sight(position.variant, player), *known, *dealt, line, scores)
    moves = [move for move in line.tolist() if move <= DRAW]
    return ["stock" if move == DRAW else move + 1 for move in moves], scores[0]


# Making moves


@helper
def _random_below(sight: Record, count: int) -> int:
    """Return a random number below `count`, by Knuth's linear congruential generator."""
    sight.random = sight.random * 6364136223846793005 + 1442695040888963407
    return as_int((((sight.random >> 33) & 0x7FFFFFFF) * count) >> 31)


@helper
def _top_cell(sight: Record, pile: int) -> int:
    """Return the cell of a pile's top card."""
    return as_int((pile * sight.height + sight.heights[pile] - 1) & (_CELLS - 1))


@helper
def _set_up(
    sight: Record, cells: Bytes, waste: int, stock_left: int, unseen: Bytes, salt: int
) -> None:
    """Lay out a view. The player's random choices are seeded by what it sees, and by `salt`."""
    seed = salt * 1024 + waste
    for rank in range(RANK_CODES):
        sight.tops[rank] = sight.showing[rank] = sight.unseen[rank] = 0
    for rank in unseen:
        sight.unseen[rank] += 1
    sight.filled = sight.exposed = sight.cards_left = 0
    for pile in range(sight.piles):
        height, rank = 0, NO_CARD
        while height < sight.height and cells[pile * sight.height + height] != NO_CARD:
            rank = as_int(cells[pile * sight.height + height])
            sight.cards[pile * sight.height + height] = rank
            sight.showing[rank] += 1
            seed = (seed + rank + 16 * pile + 1) * -0x61C8864680B583EB
            seed ^= (seed >> 32) & 0xFFFFFFFF
            height += 1
        sight.heights[pile] = height
        sight.cards_left += height
        sight.filled |= as_int(height > 0) << pile
        sight.tops[rank] |= as_int(height > 0) << pile
    for pile in range(sight.piles):
        if not sight.filled & sight.covered_by[pile]:
            sight.exposed |= sight.filled & (1 << pile)
    sight.waste, sight.stock_left, sight.unseen_cards = waste, stock_left, len(unseen)
    sight.random = seed + stock_left


@helper
def _playable(sight: Record, waste: int) -> int:
    """Return a bit for each pile whose top card is exposed, is known, and goes on `waste`."""
    fitting = sight.tops[sight.neighbours[0, waste]] | sight.tops[sight.neighbours[1, waste]]
    fitting = ~sight.tops[FACE_DOWN] if waste == WILD else fitting | sight.tops[WILD]
    return as_int(fitting & sight.exposed if waste != NO_CARD else 0)


@helper
def _lift(sight: Record, pile: int) -> int:
    """Take a top card off, turning nothing up, and return the piles with a newly exposed card."""
    bit, cell = 1 << pile, _top_cell(sight, pile)
    sight.tops[sight.cards[cell]] &= ~bit
    sight.heights[pile] -= 1
    if sight.heights[pile]:
        sight.tops[sight.cards[cell - 1]] |= bit
        return bit
    sight.filled &= ~bit
    freed, under = 0, sight.covers[pile]
    while under:
        other = lowest_bit(under) & (MOST_PILES - 1)
        freed |= as_int((sight.filled & sight.covered_by[other]) == 0) << other
        under &= under - 1
    sight.exposed = (sight.exposed & ~bit) | freed
    return freed


@helper
def _put_back(sight: Record, pile: int) -> None:
    """Undo `_lift`."""
    bit = 1 << pile
    if sight.heights[pile]:
        sight.tops[sight.cards[_top_cell(sight, pile)]] &= ~bit
    sight.heights[pile] += 1
    sight.tops[sight.cards[_top_cell(sight, pile)]] |= bit
    sight.filled |= bit
    sight.exposed = (sight.exposed & ~sight.covers[pile]) | bit


@helper
def _take(sight: Record, pile: int, dealt_cells: Bytes) -> None:
    """Play a pile's top card, and turn up any cards that this exposes."""
    sight.waste = as_int(sight.cards[_top_cell(sight, pile)])
    sight.showing[sight.waste] -= 1
    sight.cards_left -= 1
    turning = _lift(sight, pile) & sight.tops[FACE_DOWN]
    sight.tops[FACE_DOWN] &= ~turning
    while turning:
        other = lowest_bit(turning) & (MOST_PILES - 1)
        cell = _top_cell(sight, other)
        sight.cards[cell] = rank = dealt_cells[cell]
        sight.tops[rank] |= 1 << other
        sight.showing[rank] += 1
        sight.unseen[rank] -= 1
        sight.unseen_cards -= 1
        turning &= turning - 1


@helper
def _draw(sight: Record, dealt_stock: Bytes) -> None:
    """Turn the stock's next card onto the waste."""
    sight.waste = as_int(dealt_stock[len(dealt_stock) - sight.stock_left])
    sight.stock_left -= 1
    sight.unseen[sight.waste] -= 1
    sight.unseen_cards -= 1


# Choosing a move


@helper
def _sum_over(counts: Any, ranks: int) -> int:
    """Add up the counts of some ranks, which are given as bits."""
    total = 0
    while ranks:
        total += counts[lowest_bit(ranks) & 15]
        ranks &= ranks - 1
    return total


@helper
def _scarcity(sight: Record, rank: int) -> float:
    """Return the number of a rank's face-up tableau cards, over 1 + the hosts left for them."""
    hosts = sight.hosts[rank]
    supply = _sum_over(sight.unseen, hosts) + _sum_over(sight.showing, hosts)
    return float(sight.showing[rank] / (1 + supply))


@helper
def _card_worth(sight: Record, cell: int, freed: int) -> float:
    """Return the worth of playing one card, which has exposed the `freed` piles."""
    weights, rank, depth = sight.weights, as_int(sight.cards[cell]), sight.depth[cell]
    worth = 1.0 + depth * (weights.depth + depth * weights.depth_squared)
    worth += weights.load * sight.load[cell] + weights.exposes * bit_count(freed)
    worth += weights.turns_up * bit_count(freed & sight.tops[FACE_DOWN])
    if rank == WILD:
        return float(worth + weights.joker)
    below, above = as_int(sight.neighbours[0, rank]), as_int(sight.neighbours[1, rank])
    needing = sight.showing[below] + sight.showing[above]
    worth += weights.scarce * _scarcity(sight, rank)
    worth += weights.needed * needing / (sight.unseen[rank] + sight.showing[rank])
    if weights.may_pass:
        worth += weights.strands * (_scarcity(sight, below) + _scarcity(sight, above))
    return float(worth)


@helper
def _end_worth(sight: Record, waste: int) -> float:
    """Return the worth of ending a run on this waste card, by the chances of a play to follow."""
    hosts = 0
    for rank in range(KINDS):
        hosts |= sight.hosts[rank] if sight.tops[rank] & sight.exposed else 0
    turned_up = bit_count(sight.tops[FACE_DOWN] & sight.exposed)
    worth: float = sight.weights.coverage * _sum_over(sight.unseen, hosts)
    if turned_up:
        fitting = _sum_over(sight.unseen, sight.accepts[waste])
        worth += sight.weights.carries_on * turned_up * fitting
    return worth / max(as_int(sight.unseen_cards), 1)


@helper
def _best_run(sight: Record, first: int, weighted: bool, may_pass: bool) -> float:
    """Return the worth of the best run that starts at a pile, within the player's patience."""
    best, length, patience = -1e9, 0, sight.patience
    sight.untried[0], sight.worth[0] = 1 << first, 0.0
    while True:
        untried = sight.untried[length]
        if untried and patience:
            patience -= 1
            pile = lowest_bit(untried) & (MOST_PILES - 1)
            sight.untried[length], sight.run[length] = untried & (untried - 1), pile
            cell = _top_cell(sight, pile)
            freed, rank = _lift(sight, pile), as_int(sight.cards[cell])
            worth = sight.worth[length] + (_card_worth(sight, cell, freed) if weighted else 1.0)
            length += 1
            sight.untried[length], sight.worth[length] = _playable(sight, rank), worth
            goes_on = sight.untried[length] != 0 and patience > 0
            if may_pass or not goes_on:
                if weighted:
                    worth += sight.weights.unfinished * goes_on
                    worth += _end_worth(sight, rank) if sight.filled else 1e6
                best = max(best, worth)
        elif length:
            length -= 1
            _put_back(sight, sight.run[length])
        else:
            return best


@helper
def _choose(sight: Record, piles: int) -> int:
    """Return a pile to play from, among the bits of `piles`, or DRAW. Ties are broken at random."""
    weights, weighted = sight.weights, sight.is_weighted != 0
    may_pass = weighted and weights.may_pass != 0 and sight.stock_left > 0 and not sight.must_play
    if not piles:
        return DRAW
    if piles & (piles - 1) == 0 and not may_pass:
        return as_int(lowest_bit(piles))
    chosen, best, ties = DRAW, -1e18, 0
    if may_pass:
        best = weights.passing + weights.hurry * sight.cards_left / sight.stock_left
        best += _end_worth(sight, sight.waste)
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        worth = _best_run(sight, pile, weighted, may_pass) if sight.patience else 0.0
        if weights.noise:
            worth += weights.noise * _random_below(sight, 1024) / 1024
        if worth >= best:
            ties = ties + 1 if worth == best else 1
            best, chosen = worth, pile if _random_below(sight, ties) == 0 else chosen
    return chosen


# Playing whole games, on real deals or sampled ones


@helper
def _play_on(sight: Record, cells: Bytes, stock: Bytes, line: Bytes) -> int:
    """Play to the end and return the score. The moves go in `line`, unless that is empty."""
    count = 0
    while sight.cards_left:
        piles = _playable(sight, sight.waste)
        if not (piles or sight.stock_left):
            break
        move = _choose(sight, piles)
        if move == DRAW:
            _draw(sight, stock)
        else:
            _take(sight, move, cells)
        if len(line):
            line[count] = move
            count += 1
    return as_int(sight.cards_left or -sight.stock_left)


@kernel
def play_deals(
    sight: Record,
    views: Bytes,
    wastes: Bytes,
    unseen: Bytes,
    cells: Bytes,
    stocks: Bytes,
    line: Bytes,
    scores: Integers,
) -> None:
    """Play each deal, and fill `scores` by deal and attempt. Attempts differ in random choices.

    `views`, `wastes` and `unseen` are what the player knows of each deal, and must agree with
    `cells` and `stocks`, where the cards really lie. `line` is empty, or has room for every move.
    """
    for deal in range(len(scores)):
        for attempt in range(scores.shape[1]):
            waste, stock = as_int(wastes[deal]), stocks[deal]
            _set_up(sight, views[deal], waste, len(stock), unseen[deal], attempt)
            scores[deal, attempt] = _play_on(sight, cells[deal], stock, line)


@kernel
def first_choice(sight: Record, view: Bytes, waste: int, stock_size: int, unseen: Bytes) -> int:
    """Return the player's move. The view must have a legal move."""
    _set_up(sight, view, waste, stock_size, unseen, as_int(0))
    return _choose(sight, _playable(sight, waste))


@kernel
def play_out(
    sight: Record,
    view: Bytes,
    waste: int,
    stock_size: int,
    unseen: Bytes,
    moves: Integers,
    salt: int,
    cells: Bytes,
    scores: Integers,
) -> None:
    """Fill `scores` with playouts, by sampled deal and first move. The moves must be legal.

    `unseen` is shuffled in place for each deal: its first cards are the stock, and the next lie
    face down. `salt` picks the shuffles, and `cells` is working memory.
    """
    _set_up(sight, view, waste, stock_size, unseen, salt)
    # `_set_up` reseeds the generator for each playout, so the shuffles keep their own state.
    shuffle_state = sight.random
    for sample in range(len(scores)):
        sight.random = shuffle_state
        for card in range(len(unseen) - 1, 0, -1):
            other = _random_below(sight, card + 1)
            unseen[card], unseen[other] = unseen[other], unseen[card]
        shuffle_state, dealt = sight.random, stock_size
        for cell in range(len(view)):
            if view[cell] == FACE_DOWN:
                cells[cell] = unseen[dealt]
                dealt += 1
        stock = unseen[:stock_size]
        for number in range(len(moves)):
            _set_up(sight, view, waste, stock_size, unseen, sample)
            if moves[number] == DRAW:
                _draw(sight, stock)
            else:
                _take(sight, moves[number], cells)
            scores[sample, number] = _play_on(sight, cells, stock, cells[:0])
