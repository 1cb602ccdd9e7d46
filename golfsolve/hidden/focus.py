"""Picks the part of the lattice that good play is likely to visit.

The mixed planner's values are biased, but it knows which tableaus matter. So we follow its play
forward from the view, and share the chance of each position among its moves, most to the best. A
tableau's *weight* is the chance of reaching it times its value: about what would be lost without
it. The lattice keeps the tableaus whose weight is worth their rows.

Nothing here needs to be right: a poor choice only lowers the values that the lattice finds.
"""

import math

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.position import Position
from golfsolve.game.ranks import NO_CARD, RANK_CODES, as_ranks, fits_of, ranks_of
from golfsolve.game.rules import Goal
from golfsolve.hidden.odometer import MOST_CHAINS, Odometer, ring_slot
from golfsolve.hidden.planner import LANES, WHOLE, MixedPlan
from golfsolve.jit import Bytes, Integers, Record, as_int, helper, kernel
from golfsolve.jit.vectors import Vector, lanes_below, load, lowest_bit, maximum, minimum, store

# By goal, the weight that a tableau needs for each of its rows. Halving it makes the lattice take
# about a third longer, and leaves about half the error.
LEAST_WEIGHT = {"win": 1.2e-8, "score": 6e-8}
MOST_KEPT_ROWS = 20_000_000  # over all tableaus: this bounds the time and the memory
_OVERHEAD = 100  # what any tableau costs, in rows
# Shares of the weight that a tableau needs. A play with less than _FAINT is not followed, and the
# smallest stocks are left out for as long as they add up to less than _THIN.
_FAINT, _THIN = 0.03, 0.15
# The planner's player may never draw a card that the real one is sure to, so it would overlook the
# lines that wait for such cards. It is given this many draws for each real one.
_OPTIMISM = 1.375
_RUN_PLAYS = 128  # the most plays that are tried in valuing one

_DRAW, _LANES = MOST_CHAINS, 32
# A vector has a lane for each number of draws left.
_VECTOR = np.dtype([("lanes", "f4", _LANES)])
_WORKSPACE = [
    # The current tableau
    ("values", "f4", (_DRAW + 1, _LANES)),  # the planner's, by move
    ("likings", "f4", (MOST_CHAINS, _LANES)),  # how much likelier each play is than the draw
    ("on_waste", "f4", (RANK_CODES, _LANES)),  # the chance of being here, by the waste's rank
    ("to_draw", "f4", (RANK_CODES, _LANES)),  # the share of that which draws
    ("drawing", "f4", _LANES),  # the chance of arriving by a play, and then drawing
    ("again", "f4", _LANES),  # the share of those who have just drawn that draw again
    ("drawn", "f4", _LANES),  # the chance of having just drawn here
    ("weights", "f4", _LANES),
    ("faint", "f4", _LANES),
    ("planned", "u2", _LANES),
    ("run", "i8", (_RUN_PLAYS + 1, 2)),  # tableaus and wastes that a run can lead to
    # The rules and the position
    ("hosts", "i8", RANK_CODES),  # by rank, a bit for each rank that accepts it
    ("chances", "f4", RANK_CODES),  # of drawing each rank
    ("waste", "i8"),
    ("draws", "i8"),
    ("stroke", "i8"),  # the planner's unit of score, or 0 when playing to win
    ("lanes", "u1", _LANES),  # by draws left, the planner's lane that stands for them
    ("thin", "f4"),
]


def focus(view: Position, goal: Goal, rows: int) -> tuple[Odometer, Integers, Integers]:
    """Return a view's tableaus, the numbers of those to keep, and each one's fewest draws left.

    `rows` is how many rows a tableau has.
    """
    plan = MixedPlan(view, goal, saves_draws=True)
    least = LEAST_WEIGHT[goal] * WHOLE * (rows + _OVERHEAD)
    if goal == "win":
        # A poor deal has little weight anywhere, and a good one has many lines to spare.
        chance = min(max([*plan.values(view).values(), 0.001]), 0.99)
        least *= math.sqrt(chance / (1 - chance))
    weights, fewest = _weigh(view, plan, plan.unit * (goal == "score"), least)
    weights[[0, -1]], fewest[[0, -1]] = np.inf, 0
    numbers = np.flatnonzero(weights > least)
    if len(numbers) > (most := MOST_KEPT_ROWS // rows):
        numbers = np.sort(numbers[np.argsort(-weights[numbers], kind="stable")[:most]])
    # A game that will be lost still has a score, which it makes as the stock runs out.
    return plan.odometer, numbers, fewest[numbers] * np.int64(goal == "win")


def _weigh(
    view: Position, plan: MixedPlan, stroke: int, least: float
) -> tuple[NDArray[np.float32], Bytes]:
    """Run `follow_planner`, and return what it fills in."""
    odometer, draws = plan.odometer, len(view.stock)
    work, tops = odometer.new_workspace(_WORKSPACE), odometer.listing.tops
    work["hosts"], work["waste"] = fits_of(view.variant).hosts, ranks_of(view).waste
    work["chances"] = np.bincount(as_ranks(view.stock), minlength=RANK_CODES) / max(draws, 1)
    work["draws"], work["stroke"] = draws, stroke
    work["faint"], work["thin"] = least * _FAINT, least * _THIN
    work["lanes"] = np.minimum(np.arange(_LANES) * _OPTIMISM + 0.5, plan.draws.shape[1] * LANES - 1)
    rings, arrived = np.empty(odometer.ring_size, _VECTOR), np.zeros(len(tops), np.int32)
    weights, fewest = np.zeros(len(tops), np.float32), np.zeros(len(tops), np.uint8)
    follow_planner(work, tops, plan.draws.view(np.uint16), rings, arrived, weights, fewest)
    return weights, fewest


@helper
def _set_values(work: Record, move: int, planned: Vector) -> None:
    """Set a move's values from the planner's."""
    store(work.planned, (), planned)
    for left in range(work.draws + 1):
        work.values[move, left] = work.planned[work.lanes[left]]


@helper
def _value_play(
    work: Record, tops: Bytes, draws: NDArray[np.uint16], tableau: int, chain: int
) -> None:
    """Set a play's values to those of the best tableau in which to stop its run and draw."""
    work.run[0, 0], work.run[0, 1] = tableau - work.strides[chain], tops[tableau, chain]
    best, tried, found = load(draws, work.run[0, 0]), 0, 1
    while tried < found:
        after, waste = work.run[tried, 0], work.run[tried, 1]
        best, tried = maximum(best, load(draws, after)), tried + 1
        for other in range(work.chains):
            rank = tops[after, other]
            work.run[found, 0], work.run[found, 1] = after - work.strides[other], rank
            found += (work.hosts[rank] >> waste) & as_int(found < _RUN_PLAYS)
    _set_values(work, chain, best)


@helper
def _like(work: Record, chain: int) -> None:
    """Set how much likelier a play is than the draw.

    That is about the fifth power of the ratio of their odds, or e^4 for each stroke between their
    scores. The limits keep it within single precision.
    """
    play, draw = load(work.values, chain), load(work.values, _DRAW)
    if work.stroke:
        liking = minimum(maximum((play - draw) / (8 * work.stroke) + 1, 0.5), 2)
        for _ in range(5):
            liking *= liking
    else:
        ratio = (play + 1) / (draw + 1) * ((draw - 1.1 * WHOLE) / (play - 1.1 * WHOLE))
        ratio = minimum(maximum(ratio, 0.01), 100)
        liking = ratio * ratio * ratio * ratio * ratio
    store(work.likings, chain, liking)


@helper
def _share_out(work: Record, tops: Bytes, tableau: int) -> None:
    """Add the draws to `on_waste`, and then leave in it only the chance that goes on to draw.

    A play's chance is that of the draw, on the wastes that accept it, times its liking.
    """
    store(work.to_draw, (), 1)
    for chain in range(work.chains):
        hosts = as_int(work.hosts[tops[tableau, chain]])
        while hosts:
            waste, hosts = lowest_bit(hosts), hosts & (hosts - 1)
            store(work.to_draw, waste, load(work.to_draw, waste) + load(work.likings, chain))
    store(work.drawn, (), 0)
    drawing = again = load(work.drawn, ())
    for waste in range(NO_CARD + 1):
        share = (load(work.drawn, ()) + 1) / load(work.to_draw, waste)
        store(work.to_draw, waste, share)
        drawing += share * load(work.on_waste, waste)
        again += share * work.chances[waste]
    store(work.drawing, (), drawing)
    store(work.again, (), again)
    drawn = np.float32(0)
    for left in range(work.draws, 0, -1):
        work.drawn[left - 1] = drawn = work.drawing[left] + work.again[left] * drawn
    for waste in range(NO_CARD + 1):
        here = load(work.on_waste, waste) + load(work.drawn, ()) * work.chances[waste]
        store(work.on_waste, waste, here * load(work.to_draw, waste))
    store(work.weights, (), (drawing + again * load(work.drawn, ())) * load(work.values, _DRAW))


@kernel
def follow_planner(
    work: Record,
    tops: Bytes,
    draws: NDArray[np.uint16],
    rings: NDArray[np.void],
    arrived: NDArray[np.int32],
    weights: NDArray[np.float32],
    fewest: Bytes,
) -> None:
    """Fill in each tableau's weight, and the fewest draws left with which it has much weight.

    `draws` has the planner's values of drawing. A play's chance waits in its chain's ring, and
    `arrived` has a bit for each chain whose ring holds something for a tableau.
    """
    first = len(tops) - 1
    for tableau in range(first, 0, -1):
        if not arrived[tableau] and tableau != first:
            continue
        store(work.on_waste, (), 0)
        work.on_waste[work.waste, work.draws] = tableau == first
        _set_values(work, as_int(_DRAW), load(draws, tableau))
        for chain in range(work.chains):
            if (arrived[tableau] >> chain) & 1:
                waste = tops[tableau + work.strides[chain], chain]
                chance = load(rings[ring_slot(work, chain, tableau)].lanes, ())
                store(work.on_waste, waste, load(work.on_waste, waste) + chance)
            if tops[tableau, chain] != NO_CARD:
                _value_play(work, tops, draws, tableau, chain)
                _like(work, chain)
                if tableau == first:  # every legal move is to be valued, not just the best
                    work.likings[chain, work.draws] = 1
        _share_out(work, tops, tableau)

        for chain in range(work.chains):
            hosts, stride = as_int(work.hosts[tops[tableau, chain]]), work.strides[chain]
            if not hosts:
                continue
            chance = load(work.on_waste, RANK_CODES - 1)  # zeros
            while hosts:
                chance, hosts = chance + load(work.on_waste, lowest_bit(hosts)), hosts & (hosts - 1)
            chance *= load(work.likings, chain)
            weight = chance * load(work.values, chain)
            store(work.weights, (), load(work.weights, ()) + weight)
            if lanes_below(load(work.faint, ()), weight):
                after = tableau - stride
                arrived[after] |= 1 << chain
                store(rings[ring_slot(work, chain, after)].lanes, (), chance)

        total = np.float32(0)
        for left in range(work.draws + 1):
            total += work.weights[left]
            fewest[tableau] += total < work.thin
        weights[tableau] = total
