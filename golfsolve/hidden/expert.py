"""The expert: it values each move of a view by the best method that it can afford.

It is given views and nothing else. Work is counted in tableaus, nodes and playouts, never in
seconds, so it answers the same on any machine.

When it plays, it keeps a lattice for the moves that follow, and so achieves that lattice's value.
When it advises it makes a new one for each view, since a focused lattice underrates the moves that
it did not expect. So advice depends on the view alone, and play on the views of the game so far.
"""

import math
from dataclasses import replace
from functools import cache
from itertools import chain, product
from typing import Literal

import numpy as np

from golfsolve.game.cards import UNSEEN, WILD, rank_of
from golfsolve.game.position import Position, Source
from golfsolve.game.ranks import (
    FACE_DOWN,
    RANK_CODES,
    RANK_COUNT,
    Ranks,
    as_ranks,
    fits_of,
    ranks_of,
)
from golfsolve.game.rules import Goal
from golfsolve.game.variants import CLASSIC, MOST_JOKERS, Variant
from golfsolve.game.view import lacks_played_cards
from golfsolve.hidden import Advice, Values, endgame, exactly
from golfsolve.hidden.focus import MOST_KEPT_ROWS
from golfsolve.hidden.lattice import Lattice, count_rows
from golfsolve.hidden.odometer import count_tableaus
from golfsolve.hidden.planner import LANES, ExactPlan, MixedPlan, Plan, count_pools
from golfsolve.hidden.playouts import rank_by_playouts, value_by_playouts
from golfsolve.jit import Integers
from golfsolve.progress import Heartbeat, no_progress
from golfsolve.search.searcher import Searcher

# Each method's limit of work for one move. The pairs are tableaus times possible pools, or for the
# focus and the mixed planner tableaus times draws left.
LATTICE_PAIRS = 15_000_000
FOCUS_PAIRS = 1 << 25
EXACT_PAIRS = 300_000
MIXED_PAIRS = 5_100_000
SEARCH_NODES = 500_000
ENDGAME_NODES = 1 << 18
SURE_WIN_NODES = 100_000
_NO_WIN_NODES = 20_000
# With more Jokers a win can seldom be ruled out, and the search's byte counters could overflow.
_MOST_WILD_CARDS = 32
# An endgame this small is searched with no limit on the nodes.
_FEW_CARDS, _FEW_DRAWS = 4, 3
_FEWEST_KEPT = 7_500  # tableaus; with room for fewer, a focused lattice loses to the planner
KEPT_BYTES = 64 << 20  # of a lattice, for the later moves of a game
_STALE = 16  # a kept focus is made anew when the lattice has shrunk by this factor, which is cheap
_TIE = 1e-6  # values are single precision, so a smaller relative difference is a tie
_NEAREST = 1e-4  # the closest that an estimate may come to 0 or 1, which only a proof may give
# The planner and the playouts underrate the chance to win, so a weighted sum of `correction_terms`
# is added to their log odds. `benchmarks/tuning.py` fits these weights to the expert's real wins.
# It gives -0.4 for the last, where -0.5 matches the wins in a far larger sample of TriPeaks.
# The focused lattice needs none, since its value is what the expert achieves.
CORRECTIONS = {"planner": (1.47, 0.22), "face-up": (0.6, 0.013), "face-down": (0.56, -0.5)}
# A trivial view, on which `prepare` runs each method to load its kernels.
_TINY = Position(CLASSIC[0], (("5",), *[()] * 6), "4", ("6",), stock_hidden=True)


class Expert:
    """Advises on views of one variant. It keeps its latest plans, and every sure win it finds."""

    def __init__(self, variant: Variant, heartbeat: Heartbeat = no_progress) -> None:
        self._heartbeat = heartbeat
        self._plans: dict[Goal, Plan] = {}
        self._lattices: dict[Goal, Lattice] = {}
        self._sees_no_win = False  # in the lattice that was kept last
        self._sure_wins = SureWins(variant, heartbeat)

    def prepare(self, view: Position, in_full: bool) -> None:
        """Load the kernels of every method that this view, or any after it, can need.

        Unless `in_full`, leave out the lattice if it can serve only once more cards are seen.
        """
        Searcher(view.variant).prepare()
        ExactPlan(_TINY, "win")
        if view.pool:
            MixedPlan(_TINY, "win")
            endgame.endgame_values(_TINY, "win", 0)
        if view.pool and not _fits_planner(view):
            rank_by_playouts(_TINY, "win")
        if view.pool and not view.variant.must_play and (in_full or not view.unseen):
            Lattice([_TINY], "win", no_progress, focused=True)

    def choose(self, view: Position, goal: Goal) -> Source:
        """Return the move to play. The views must be those of one game, in their order."""
        if sure := self._sure_wins.first_move(view):
            return sure
        found = self._by_kept_lattice(view, goal) or self._value_moves(view, goal, "play")
        return next(iter(self._rank(view, goal, found).values))

    def advise(self, view: Position, goal: Goal) -> Advice:
        """Return the value of every legal move, best first. The view must have a legal move."""
        ranked = self._rank(view, goal, self._value_moves(view, goal, "advice"))
        values = ranked.values | self._estimates(view, goal, ranked)
        # The estimates must not overrule the ranking, so cap them at the value of its first move.
        chosen, sign = next(iter(values)), 1 if goal == "win" else -1
        if chosen not in ranked.exact:
            values = {m: sign * min(sign * v, sign * values[chosen]) for m, v in values.items()}
        values = dict(sorted(values.items(), key=lambda pair: -sign * pair[1]))
        exact = ranked.exact
        if lacks_played_cards(view):
            # Some of its unseen cards are really in the waste, so only a certainty is still exact.
            exact &= {move for move, value in values.items() if goal == "win" and value in (0, 1)}
        return self.with_sure_wins(view, goal, Advice(ranked.method, values, exact))

    def with_sure_wins(self, view: Position, goal: Goal, advice: Advice) -> Advice:
        """Put first the plays that clear the tableau with no draw, at their exact value."""
        if not (first := self._sure_wins.first_move(view)):
            return advice
        plays = (source for source in advice.values if source not in (first, "stock"))
        sure = [first, *(each for each in plays if self._sure_wins.first_move(view.begin(each)))]
        values = dict.fromkeys(sure, 1.0 if goal == "win" else -float(len(view.stock)))
        values |= {source: value for source, value in advice.values.items() if source not in sure}
        return advice._replace(values=values, exact=advice.exact | set(sure))

    def _rank(self, view: Position, goal: Goal, found: Advice) -> Advice:
        """Return the moves' values, best first. Expected score may break a tie in the chance."""
        if goal == "score":
            return found._replace(values=dict(sorted(found.values.items(), key=lambda p: p[1])))
        if found.method in ("focus", "planner", "playouts"):
            found = self._with_sure_losses(view, found)
        values, best = found.values, max(found.values.values())
        tied = [source for source, value in values.items() if value >= best * (1 - _TIE)]
        scores = dict.fromkeys(values, 0.0)
        if len(tied) > 1 and (found.method == "exact" or not 0 < best < 0.95):
            scores = self._value_moves(view, "score", "tie").values
            values |= dict.fromkeys(tied, best)
        # Of two moves valued at 0, one that is only estimated so may yet win.
        is_lost = {source: source in found.exact and not values[source] for source in values}
        order = sorted(values, key=lambda each: (-values[each], is_lost[each], scores[each]))
        return found._replace(values={source: values[source] for source in order})

    def _with_sure_losses(self, view: Position, found: Advice) -> Advice:
        """Set to exactly 0 the chance of each move that is proven to lose, whatever turns up."""
        finds_no_win = not any(found.values.values())
        if lacks_hosts(view) or (finds_no_win and loses_with_any_cards(view, self._heartbeat)):
            return exactly(dict.fromkeys(found.values, 0.0))
        lost = [move for move in found.values if move != "stock" and lacks_hosts(view.begin(move))]
        values = found.values | dict.fromkeys(lost, 0.0)
        if found.method != "playouts" and not any(values.values()):
            # These methods see chances far below 1 in 1,000. Holding out for one that they cannot
            # see would cost many cards, so all moves stay estimates, and the score decides.
            return Advice(found.method, values)
        return Advice(found.method, values, frozenset(lost))

    def _estimates(self, view: Position, goal: Goal, ranked: Advice) -> Values:
        """Return the values to show to the player for the moves that are not exact."""
        values = {move: value for move, value in ranked.values.items() if move not in ranked.exact}
        if ranked.method == "playouts" and values:
            values = value_by_playouts(view, goal, list(values))
        if goal == "win":
            return {move: corrected(view, ranked.method, value) for move, value in values.items()}
        least, most = -len(view.stock), view.cards_left
        return {m: min(max(value, least), most - (m != "stock")) for m, value in values.items()}

    def _value_moves(
        self, view: Position, goal: Goal, purpose: Literal["advice", "play", "tie"]
    ) -> Advice:
        """Value the moves by the first method that is cheap enough. A tie-break gets less work."""
        assert view.stock_hidden
        self._heartbeat()
        rows, is_tie_break = count_rows(view), purpose == "tie"
        has_lattice = not is_tie_break and rows < math.inf
        if _is_face_up(view):
            most_pairs = EXACT_PAIRS // (4 if has_lattice or is_tie_break else 1)
            if _pairs(view, LANES) <= most_pairs:
                return exactly(self._by_plan(ExactPlan, view, goal))
            if not view.stock or len(set(map(rank_of, view.pool))) == 1:
                return _by_search(view, goal, self._heartbeat)
        if has_lattice and _pairs(view, 200) <= LATTICE_PAIRS:
            return exactly(self._by_lattice(view, goal, purpose == "play", focused=False))
        if values := _by_endgame(view, goal, ENDGAME_NODES // (8 if is_tie_break else 1)):
            return exactly(values)
        if has_lattice and _fits_focus(view, rows):
            return Advice("focus", self._by_lattice(view, goal, purpose == "play", focused=True))
        if _fits_planner(view):
            return Advice("planner", self._by_plan(MixedPlan, view, goal))
        return Advice("playouts", rank_by_playouts(view, goal))

    def _by_lattice(self, view: Position, goal: Goal, keep: bool, focused: bool) -> Values:
        self._lattices.pop(goal, None)  # frees its memory first
        spare = KEPT_BYTES if keep else 0
        lattice = Lattice([view], goal, lambda _: self._heartbeat(), focused, spare)
        values = lattice.values(view)
        assert values
        if keep:
            self._lattices[goal] = lattice
            self._sees_no_win = goal == "win" and not any(values.values())
        return values

    def _by_kept_lattice(self, view: Position, goal: Goal) -> Advice | None:
        """Return the values that an earlier move's lattice has, unless new ones are called for."""
        if not (lattice := self._lattices.get(goal)):
            return None
        values = lattice.values(view)
        if lattice.is_exact:
            return exactly(values) if values else None
        # A focus grows stale as luck carries play away from the likely lines.
        if _pairs(view, 1) * _STALE <= _pairs(lattice.view, 1):
            return None
        if self._sees_no_win:
            return Advice("focus", {move.source: 0.0 for move in view.legal_moves()})
        # Otherwise chances of 0 may only mean that play has left the focus.
        return Advice("focus", values) if values and any(values.values()) else None

    def _by_plan(self, kind: type[ExactPlan | MixedPlan], view: Position, goal: Goal) -> Values:
        latest = self._plans.get(goal)
        if not (isinstance(latest, kind) and latest.serves(view)):
            self._plans[goal] = kind(view, goal)
        return self._plans[goal].values(view)


def _is_face_up(view: Position) -> bool:
    return not any(UNSEEN in column for column in view.columns)


def _fits_planner(view: Position) -> bool:
    # In a layout of places, most of the odometer's numbers are not tableaus, and cost little.
    most_pairs = MIXED_PAIRS if view.variant.layout.is_columns else 3 * MIXED_PAIRS
    return _is_face_up(view) and count_tableaus(view) * max(len(view.stock), LANES) <= most_pairs


def _fits_focus(view: Position, rows: float) -> bool:
    tableaus, draws = count_tableaus(view), len(view.stock)
    # In a layout of places, only about this share of the numbers are tableaus that matter.
    to_keep = min(tableaus // (1 if view.variant.layout.is_columns else 64), _FEWEST_KEPT)
    return tableaus * max(draws, LANES) <= FOCUS_PAIRS and to_keep * rows <= MOST_KEPT_ROWS


def _pairs(view: Position, fewest_pools: int) -> int:
    """Count the pairs of a tableau and a pool. Any tableau costs as much as `fewest_pools` do."""
    return count_tableaus(view) * max(count_pools(view), fewest_pools)


def _by_endgame(view: Position, goal: Goal, most_nodes: int) -> Values | None:
    """Return exact values if the endgame is small enough, and else None."""
    if view.cards_left <= _FEW_CARDS and len(view.stock) <= _FEW_DRAWS:
        return endgame.endgame_values(view, goal, math.inf)
    if endgame.fits_endgame(view) and endgame.expected_nodes(view) <= most_nodes / 4:
        return endgame.endgame_values(view, goal, most_nodes)
    return None


def _by_search(view: Position, goal: Goal, heartbeat: Heartbeat) -> Advice:
    """Solve the position after each move, given that nothing is left to chance."""
    known = replace(view, stock=view.pool[: len(view.stock)], stock_hidden=False, unseen=())
    searcher, values, exact = Searcher(view.variant, heartbeat), {}, set()
    nodes = SEARCH_NODES if goal == "win" else SEARCH_NODES // 25
    for move in known.legal_moves():
        found = searcher.solve(known.after(move), goal, nodes)
        chance = {"won": 1.0, "lost": 0.0, "unknown": 0.5}[found.status]
        values[move.source] = chance if goal == "win" else float(found.score)
        if found.status != "unknown" if goal == "win" else found.optimal:
            exact.add(move.source)
    return Advice("exact" if len(exact) == len(values) else "search", values, frozenset(exact))


# Cheap proofs that a view is certainly won or certainly lost, whatever its unseen cards are


class SureWins:
    """Finds lines that clear the tableau with no draw.

    It remembers each line that it finds, in case a later search along that line runs out of nodes.
    """

    def __init__(self, variant: Variant, heartbeat: Heartbeat) -> None:
        self._searcher = Searcher(variant, heartbeat)
        self._next_moves: dict[Position, Source] = {}

    def first_move(self, view: Position) -> Source | None:
        """Return the first move of such a line, or None if none is found."""
        if not _is_face_up(view):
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
    accepts = (fits_of(variant).accepts[:, None] >> np.arange(RANK_CODES)) & 1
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


# Correcting rough chances


def correction_terms(view: Position, method: str, chance: float) -> tuple[str, tuple[float, ...]]:
    """Return the correction that a rough chance needs, and the terms that predict its error."""
    if method == "planner":
        # The planner draws with replacement, so a card that it needs may never come. That is exact
        # with one draw left, and the error grows with the share of the unseen cards to be drawn.
        share = (len(view.stock) - 1) / max(len(view.pool) - 1, 1)
        return "planner", (share**2, share**2 * log_odds(chance))
    # The expert plays better than the player in its playouts, and more so the more cards are face
    # up. With three or fewer there is little to choose. Hidden cards cut its plans short.
    face_down = sum(column.count(UNSEEN) for column in view.columns)
    choice = max(math.log((view.cards_left - face_down) / 3), 0)
    if face_down:
        return "face-down", (choice, choice * face_down / view.cards_left)
    return "face-up", (choice, choice**2)


def corrected(view: Position, method: str, chance: float) -> float:
    """Turn a method's estimate into the chance that the expert really wins. It is never 0 or 1."""
    if method in ("planner", "playouts"):
        name, terms = correction_terms(view, method, chance)
        shift = sum(weight * term for weight, term in zip(CORRECTIONS[name], terms, strict=True))
        chance = 1 / (1 + math.exp(-log_odds(chance) - shift))
    return _unproven(chance)


def log_odds(chance: float) -> float:
    return math.log(_unproven(chance) / (1 - _unproven(chance)))


def _unproven(chance: float) -> float:
    return min(max(chance, _NEAREST), 1 - _NEAREST)
