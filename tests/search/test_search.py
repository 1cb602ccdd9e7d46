"""The search against the naive solver. Each of its two parts must be right without the other."""

import contextlib
import random
import subprocess
import sys
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
import stored
from golfsolve import InputError, Position, solve
from golfsolve.analysis.solve import each_next_move
from golfsolve.game.layout import Layout
from golfsolve.game.ranks import ranks_of
from golfsolve.game.solution import with_draws
from golfsolve.game.variants import Variant
from golfsolve.notation.games import find_variant
from golfsolve.search import encoding, memo, tables
from golfsolve.search import searcher as searcher_module
from golfsolve.search.pruning import RULES, sound_rules
from golfsolve.search.searcher import Runner, Searcher
from positions import NAMES, RNGS, board, in_random_games, positions, random_position
from running import key


@contextlib.contextmanager
def depth_first_alone():
    with (
        mock.patch.object(Runner, "run_beam", lambda *arguments: None),
        mock.patch.object(searcher_module, "_widest_beam", lambda variant: 0),
    ):
        yield


@contextlib.contextmanager
def beams_alone():
    """From one state wide, so that later beams, forward and reversed, must do the work."""

    def spend(self, target, most_nodes):
        assert most_nodes < 10**9, "the widest beam left the position open"
        self._best["nodes"] = self.nodes = self.nodes + most_nodes

    with (
        mock.patch.object(searcher_module, "FIRST_WIDTH", 1),
        mock.patch.object(Searcher, "_decide_from_both_ends"),
        mock.patch.object(searcher_module, "_widest_beam", lambda variant: 1 << 14),
        mock.patch.object(Runner, "continue_depth_first", spend),
    ):
        yield


def assert_sound(position, solution, best):
    assert naive.replay(position, solution.moves) == (solution.removed, solution.score)
    assert solution.score == best if solution.optimal else solution.score >= best
    assert solution.status in ("won" if best <= 0 else "lost", "unknown")
    assert (solution.status == "won") == (solution.score <= 0)


def assert_exact(position):
    best = naive.best_score(position)
    for engine in depth_first_alone, beams_alone, contextlib.nullcontext:
        with engine():
            for_score, for_win = solve(position, "score"), solve(position, "win")
        assert for_score.optimal
        assert for_win.status != "unknown"
        assert_sound(position, for_score, best)
        assert_sound(position, for_win, best)


def nodes(position, goal="win", rules=None):
    searcher = Searcher(position.variant, rules=rules)
    with depth_first_alone():
        searcher.solve(position, goal, None)
    return searcher.nodes


@settings(max_examples=400)
@given(in_random_games())
def test_any_game_equals_the_naive_solver_with_each_pruning_rule_on_and_off(position):
    assert_exact(position)
    best, sound = naive.best_score(position), sound_rules(position.variant)
    for rules in frozenset(), *(sound - {rule} for rule in sound), *({rule} for rule in sound):
        with depth_first_alone():
            solution = Searcher(position.variant, rules=frozenset(rules)).solve(
                position, "score", None
            )
        assert solution.optimal
        assert_sound(position, solution, best)


@settings(max_examples=150)
@given(in_random_games())
def test_any_game_in_mixed_radix(position):
    """As large layouts are numbered."""
    tables._game_tables.cache_clear()
    with mock.patch.object(encoding, "_split", lambda layout, _: (layout.chains, 0)):
        assert_exact(position)
    tables._game_tables.cache_clear()


@settings(max_examples=60)
@given(positions(["B+20x4+decks=2", "C+3x16", "C+32x2+decks=2", "B+decks=4+jokers=8", "C+50x1"]))
def test_games_at_the_limits(position):
    assert_exact(position)


@settings(max_examples=40)
@given(RNGS)
def test_sixty_four_places(rng):
    """Upside down, so that the last place is the first to be filled."""
    layout = Layout.graph([[p - 4, p - 3] if p >= 4 else [] for p in range(64)])
    assert_exact(random_position(rng, Variant("tall", "Tall", "C", layout, decks=2), most_cards=20))


def test_a_game_with_no_stock_whose_first_waste_card_is_not_turned_yet():
    for seed in range(12):
        deal = Position.from_seed(seed, "C+10x2+stock=0")
        assert_exact(replace(deal, waste=None, stock=(deal.waste,)))


def test_a_stock_of_over_127_cards():
    position = Position.from_seed(3, "A+2x3+decks=4+jokers=1")
    cards = [card for column in position.columns for card in column]
    stock = sorted(position.stock, key=lambda s: naive.fits(position.variant, s, cards[-1]))
    assert_exact(replace(position, stock=tuple(stock)))


@pytest.mark.parametrize("rule", RULES)
def test_each_pruning_rule_is_reached_and_saves_work(rule):
    game, goal = ("all-in-a-row", "win") if rule == "walk" else ("C+5x3", "score")
    deals, every = (
        [Position.from_seed(n, game) for n in range(1000, 1004)],
        frozenset(RULES),
    )
    with_it, without_it = (sum(nodes(e, goal, c) for e in deals) for c in (every, every - {rule}))
    assert with_it < without_it


def test_fewer_draws_do_not_dominate_where_the_player_must_play():
    positions = [board("B+must-play", "3", "5 46", stock) for stock in ("76", "676")]
    assert [solve(position).status for position in positions] == ["won", "lost"]
    assert "more_draws" not in sound_rules(positions[0].variant)


def test_an_idle_twin_may_be_the_only_win_where_the_player_must_play():
    position = board("B+must-play", "4", "5 45 367", "63")
    assert_exact(position)
    assert (solve(position).status, solve(position.after(2)).status) == ("won", "lost")


@pytest.mark.slow
def test_custom_games_key():
    for row in key("custom-games.csv"):
        position = Position.from_seed(int(row["seed"]), row["variant"])
        solution = solve(position)
        assert solution.optimal
        assert naive.replay(position, solution.moves) == (int(row["removed"]), int(row["score"]))


@settings(max_examples=150)
@given(in_random_games() | positions(), st.sampled_from(["win", "score"]))
def test_each_next_move_is_right(position, goal):
    with depth_first_alone():
        searcher = Searcher(position.variant)
        lines = each_next_move(searcher, position, searcher.solve(position, goal, None), goal, None)
    assert {line.moves[0] for line in lines} == set(position.legal_moves())
    for line in lines:
        best = naive.best_score(position.after(line.moves[0]))
        assert line.status == ("won" if best <= 0 else "lost")
        assert line.score == best or (goal == "win" and not line.optimal)


def test_the_searcher_lets_reversed_beams_win_and_refute():
    verdicts, run_reversed = [], Searcher._run_reversed_beam

    def watched(self, width):
        run_reversed(self, width)
        verdicts.append(
            "won" if self._other_score <= 0 else self._reversed.lower_bound > 0 and "lost"
        )

    with beams_alone(), mock.patch.object(Searcher, "_run_reversed_beam", watched):
        for position, best in stored.solved("few ranks"):
            assert_sound(position, solve(position, "win"), best)
    assert {"won", "lost"} <= set(verdicts)


@pytest.mark.slow
@pytest.mark.parametrize("name", stored.POSITIONS)
def test_the_stored_scores_are_the_naive_solvers(name):
    for position, best in stored.solved(name):
        assert naive.best_score(position) == best


@pytest.mark.parametrize(("rule", "runs_reversed"), [("A", False), ("B", True)])
def test_a_reversed_beam_runs_only_where_a_win_can_be_reversed(rule, runs_reversed):
    position = Position.from_seed(1497, f"double-golf+rule={rule}")
    with mock.patch.object(Searcher, "_run_reversed_beam") as run_reversed:
        solution = solve(position, budget=500_000)
    assert run_reversed.called == runs_reversed
    assert naive.replay(position, solution.moves) == (solution.removed, solution.score)


@settings(max_examples=600)
@given(
    positions(
        ["all-in-a-row", "black-hole", "black-hole+rule=B", "black-hole+jokers=2"],
        most_cards=14,
        wander=0.9,
    )
)
def test_the_reverse_of_a_game_with_no_stock_gives_the_verdict_by_itself(position):
    searcher, best = Searcher(position.variant), naive.best_score(position)
    forward = searcher._forward

    def stand_aside(target, most_nodes):
        forward.nodes += most_nodes

    with depth_first_alone(), mock.patch.object(forward, "continue_depth_first", stand_aside):
        solution = searcher.solve(position, "win", None)
    assert solution.status != "unknown"
    assert_sound(position, solution, best)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=120)
@given(data=st.data())
def test_equals_the_naive_solver(name, data):
    assert_exact(data.draw(positions([name])))


@settings(max_examples=200)
@given(positions(ranks=3, most_cards=9, most_stock=2))
def test_twins_rule(position):
    assert_exact(position)


def test_twins_leave_one_order_of_equal_cards():
    assert nodes(board("double-putt", "4", "5 5 5 5 4 4 4 4")) == 9


@settings(max_examples=150)
@given(positions(["A", "B", "C", "double-golf"], ranks=8, most_cards=12, most_stock=12, wander=0))
def test_draw_rules_with_a_long_stock(position):
    assert_exact(position)


@settings(max_examples=200)
@given(positions(["A", "B", "panther-creek"], ranks=6, most_cards=14, most_stock=4, wander=0.5))
def test_supply_rule_where_ranks_run_short(position):
    assert_exact(position)


def test_supply_sees_two_kings_with_one_queen_at_once():
    assert nodes(board("B", "5", "K654 K345 Q J", "T9")) == 1


@settings(max_examples=300)
@given(
    positions(
        ["black-hole", "all-in-a-row", "C", "tripeaks"], most_cards=16, most_stock=1, wander=0.9
    )
)
def test_walk_rule(position):
    assert_exact(position)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["black-hole", "all-in-a-row"])
def test_walk_rule_on_walks_right_round_the_circle(name):
    rng = random.Random(13)
    for _ in range(40):
        assert_exact(random_position(rng, name, most_cards=34, ranks=13, wander=0.97))


def test_walk_sees_ranks_that_cannot_be_reached_at_once():
    # The Nines and Tens could supply each other, if only play could get to them.
    assert nodes(board("black-hole", "A", "9T2 T93 2")) == 1


REVERSIBLE = [name for name in NAMES if find_variant(name).is_reversible]


@settings(max_examples=600)
@given(positions(REVERSIBLE, most_cards=14), st.booleans())
def test_a_reversed_beam_gives_the_same_verdict(position, pruning):
    searcher = Searcher(position.variant, rules=None if pruning else frozenset())
    searcher._ranks = ranks_of(position)
    reverse = searcher._set_reversed()
    reverse.run_beam(1 << 15, 0, 10**9)
    won = naive.best_score(position) <= 0
    assert (reverse.score <= 0, reverse.lower_bound > 0) == (won, not won)
    if won:
        moves, end = with_draws(position, reverse.best_line()[::-1])
        assert naive.replay(position, moves) == (position.cards_left, end.score)


@pytest.mark.parametrize(
    ("name", "seed", "status"),
    [("double-golf", 932, "lost"), ("panther-creek", 1539, "lost"), ("panther-creek", 934, "won")],
)
def test_deals_that_are_hard_only_forward(name, seed, status):
    position = Position.from_seed(seed, name)
    solution = solve(position, budget=500_000)
    assert solution.status == status
    assert naive.replay(position, solution.moves) == (solution.removed, solution.score)


def test_supply_counts_do_not_overflow_with_four_decks():
    """Sixteen of each of seven ranks is the most that one group can count."""
    rng = random.Random(4)
    for name in "panther-creek", "lincoln-greens":
        cards = [*"A3579JK" * 16]
        rng.shuffle(cards)
        columns = " ".join("".join(cards[top : top + 10]) for top in range(0, 112, 10))
        position = board(name, "2", columns, "4")
        assert_exact(position)


@settings(max_examples=150)
@given(positions(most_cards=14), st.sampled_from(["win", "score"]), st.integers(1, 60))
def test_a_budget_never_gives_a_false_proof(position, goal, budget):
    assert_sound(position, solve(position, goal, budget), naive.best_score(position))
    searcher = Searcher(position.variant)
    searcher.solve(position, goal, budget)
    assert searcher.nodes <= budget


@pytest.mark.parametrize(("first", "most"), [(1, 1), (1, 64)])
def test_a_full_or_growing_memo_changes_no_proof(monkeypatch, first, most):
    monkeypatch.setattr(memo, "FIRST_SIZE", first)
    monkeypatch.setattr(memo, "LARGEST_SIZE", most)
    rng = random.Random(most)
    for name in NAMES * 8:
        assert_exact(random_position(rng, name, most_cards=14))


def test_pausing_changes_nothing(monkeypatch):
    deals = [Position.from_seed(seed, name) for name in NAMES for seed in (1000, 1001)]
    whole = [solve(position) for position in deals]
    monkeypatch.setattr(searcher_module, "SLICE", 5000)
    assert [solve(position) for position in deals] == whole


@pytest.mark.parametrize("name", NAMES)
def test_whole_deals_replay(name):
    for seed in range(1000, 1012):
        position = Position.from_seed(seed, name)
        solution = solve(position)
        assert solution.status != "unknown"
        assert naive.replay(position, solution.moves) == (solution.removed, solution.score)


def test_golf_key():
    for row in key("politaire-golf.csv")[:150]:
        position = Position.from_seed(int(row["seed"]), row["variant"])
        solution = solve(position)
        assert (solution.status, solution.optimal) == (row["status"], True)
        assert naive.replay(position, solution.moves) == (int(row["removed"]), int(row["score"]))


@pytest.mark.slow
def test_pysol_verdicts_with_every_win_replayed():
    for row in key("pysol-verdicts.csv"):
        position = Position.from_seed(int(row["seed"]), row["variant"], "pysol")
        solution = solve(position, "win")
        assert solution.status == row["status"], row
        assert naive.replay(position, solution.moves) == (solution.removed, solution.score)


@pytest.mark.parametrize(("seed", "removed"), [(98270, [1, 1, 35]), (79848, [5, 5, 5])])
def test_wolters_named_seeds(seed, removed):
    assert [solve(Position.from_seed(seed, name)).removed for name in "ABC"] == removed


@settings(max_examples=25)
@given(st.integers(0, 2**63 - 1), st.permutations(range(7)))
def test_looser_rules_never_do_worse_and_column_order_does_not_matter(seed, order):
    deals = [Position.from_seed(seed, name) for name in "ABC"]
    a, b, c = solutions = [solve(position) for position in deals]
    assert a.removed <= b.removed <= c.removed
    for position, solution in zip(deals, solutions, strict=True):
        reordered = replace(position, columns=tuple(position.columns[i] for i in order))
        assert solve(reordered).score == solution.score


def test_out_of_budget_is_unknown_with_a_line():
    position = Position.from_seed(993, "panther-creek")
    solution = solve(position, budget=5000)
    assert (solution.status, solution.optimal) == ("unknown", False)
    assert naive.replay(position, solution.moves) == (solution.removed, solution.score)
    assert solution.removed > 100


def test_a_deal_with_no_card_to_play():
    solutions = [solve(Position.from_seed(3745395, name)) for name in "ABC"]
    assert {(s.status, s.score, s.optimal, s.moves) for s in solutions} == {("lost", 35, True, ())}


def test_an_empty_tableau_is_won():
    solution = solve(board("B", "5", "", "T9"))
    assert (solution.status, solution.score, solution.optimal, solution.moves) == (
        "won",
        -2,
        True,
        (),
    )


def test_after_prepare_no_search_loads_a_kernel():
    program = (
        "from golfsolve import *; from golfsolve import jit\n"
        "from golfsolve.search.searcher import Searcher\n"
        "Searcher(Position.from_seed(1, 'B').variant).prepare(); del jit._load\n"
        "for game in 'B', 'tripeaks', 'all-in-a-row', 'double-golf':\n"
        "    for seed in range(1000, 1004): solve(Position.from_seed(seed, game))"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_node_signature():
    """Any change to the search shows here. It may change unproven results, so mean it."""
    totals = {}
    for name in "B", "black-hole", "all-in-a-row", "tripeaks", "panther-creek":
        variant = find_variant(name)
        searcher, totals[name] = Searcher(variant), 0
        for seed in range(1000, 1010):
            searcher.solve(Position.from_seed(seed, name), variant.default_goal, None)
            totals[name] += searcher.nodes
    assert totals == {
        "B": 366234,
        "black-hole": 66046,
        "all-in-a-row": 117060,
        "tripeaks": 202886,
        "panther-creek": 123189,
    }


@pytest.mark.parametrize("options", [{"goal": "best"}, {"budget": 0}, {"budget": 1.5}])
def test_bad_options(options):
    with pytest.raises(InputError, match=next(iter(options))):
        solve(Position.from_seed(1, "A"), **options)
