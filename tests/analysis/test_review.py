import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from golfsolve import InputError, Move, Position, odds, review, simulate, solve
from golfsolve.game.view import view_of
from golfsolve.notation.games import find_variant
from positions import RNGS, positions
from running import DATA, answers, golfsolve

BOARD = DATA / "in-progress.txt"


@settings(max_examples=120)
@given(positions(["A", "B", "C", "thieves"], most_cards=8), RNGS, st.sampled_from(["win", "score"]))
def test_each_cost_is_the_naive_one_and_the_parts_add_up(start, rng, goal):
    position, moves, costs, sign = start, [], {}, 1 if goal == "win" else -1
    while legal := position.legal_moves():
        moves.append(rng.choice(legal))
        values = {move: sign * value for move, value in naive.move_values(position, goal).items()}
        if (cost := max(values.values()) - values[moves[-1].source]) > 1e-4:
            costs[len(moves)] = cost
        position = position.after(moves[-1])
    judged = review(start, moves, goal)
    assert {each.move: each.cost for each in judged.mistakes} == pytest.approx(costs, abs=1e-4)
    assert judged.exact
    result = float(not position.cards_left) if goal == "win" else position.score
    assert judged.start_value + sign * (judged.luck - judged.skill) == pytest.approx(result)
    assert review(view_of(start), moves, goal) == judged


@pytest.mark.slow
def test_one_pass_values_a_whole_real_game_as_odds_does():
    position = Position.from_seed(1, "C")
    for move in simulate(position, "greedy").moves[:9]:
        position = position.after(move)
    moves = simulate(position, "random").moves
    costs = {each.move: each.cost for each in review(position, moves, "score").mistakes}
    assert costs
    for number, move in enumerate(moves, 1):
        values = {each.source: each.value for each in odds(position, "score").moves}
        cost = values[move.source] - min(values.values())
        assert costs.get(number, 0) == pytest.approx(cost, abs=1e-4)
        position = position.after(move)


def test_the_experts_own_game_has_no_mistake():
    position = Position.from_seed(1004, "tripeaks")
    judged = review(position, simulate(position).moves)
    assert (judged.mistakes, judged.skill, judged.exact) == ((), 0, False)
    with pytest.raises(InputError, match="move 1 turns up a card"):
        review(view_of(position), ["stock"])


def test_a_view_of_tripeaks_is_reviewed_as_its_deal_is():
    deal = Position.from_seed(1002, "tripeaks")
    lost, won = simulate(deal, "random").moves, solve(deal).moves
    assert review(view_of(deal), lost) == review(deal, lost)
    assert review(view_of(deal), won) == review(deal, won)  # these name a card only by playing it
    with pytest.raises(InputError, match=r"not named: name it, as in Move.*shows="):
        review(view_of(deal), [Move(move.source, move.card) for move in lost])


@settings(max_examples=80)
@given(positions(["A", "B"], most_cards=8), RNGS)
def test_a_game_that_cannot_be_won_is_judged_by_the_naive_score(start, rng):
    position, moves, costs = start, [], {}
    while legal := position.legal_moves():
        moves.append(rng.choice(legal))
        if not max(naive.move_values(position, "win").values()):
            scores = naive.move_values(position, "score")
            costs[len(moves)] = scores[moves[-1].source] - min(scores.values())
        position = position.after(moves[-1])
    found = {each.move: each.cost for each in review(start, moves).score_mistakes}
    assert {move: found.get(move, 0) for move in costs} == pytest.approx(costs, abs=1e-4)


def test_the_leftmost_play_of_a_lost_game_can_be_a_mistake():
    columns = ((), (), ("9C", "JC", "TD"), ("TH",), ("TC", "KC"), ("JH",), ())
    start = Position(find_variant("A"), columns, "QS", ("4H", "AS", "2S", "6S", "3S"))
    [mistake] = review(start, [5]).score_mistakes
    assert (mistake.better, mistake.cost) == (Move(6, "JH"), pytest.approx(4))


@pytest.mark.slow
def test_drawing_through_a_hopeless_deal_is_a_mistake():
    job = ("play", "--seed", 281, "-v", "A")
    judged = answers(*job, stdin="d x16")[-1]["review"]
    assert sum(each["cost"] for each in judged["score_mistakes"]) == pytest.approx(35 - 30, abs=1)
    text = golfsolve(*job, stdin="d x16").stdout
    assert "no mistake" not in text
    assert re.search(r"out of reach, \d+ moves cost you \w+ [\d.]+ strokes", text)


def test_command():
    job = ("check", BOARD, "-v", "B", "--moves", "-")
    [fair] = answers(*job, "--hidden-stock", stdin="draw")
    assert (fair["start_value"], fair["exact"]) == (0.7, True)
    [mistake] = fair["mistakes"]
    assert (mistake["move"], mistake["better"]) == (1, {"from": 3, "card": "6C"})
    assert fair["skill"] == mistake["cost"] == pytest.approx(0.7 - 11 / 30)
    assert "cost you 33.3% of a win" in golfsolve(*job, "--hidden-stock", stdin="draw").stdout
    assert "--hidden-stock" in golfsolve(*job, stdin="draw").stdout


def test_named_draws_supply_a_stock_that_the_board_lacks(tmp_path):
    game = "B+3x15"
    position, board = Position.from_seed(1000, game), tmp_path / "board.txt"
    board.write_text(position.text().partition("\n")[2])
    moves = simulate(position, "greedy").moves
    named = "\n".join(f"draw {m.card}" if m.source == "stock" else m.card for m in moves)
    job = ("-v", game, "--moves", "-", "--hidden-stock", "--estimate")
    assert answers("check", board, *job, stdin=named) == answers(
        "check", "--seed", 1000, *job, stdin=named
    )
    assert (
        "name it, as in 'draw 7H'" in golfsolve("check", board, *job, stdin="draw", status=2).stderr
    )
    as_json = json.dumps([{"from": move.source, "card": move.card} for move in moves])
    assert answers("check", board, *job, stdin=as_json)[0]["legal"]


@pytest.mark.parametrize(
    ("seed", "game"),
    [(1004, "tripeaks"), pytest.param(2, "B", marks=pytest.mark.slow)],
)
def test_the_text_lists_only_clear_costs_and_its_figures_add_up(seed, game):
    played = simulate(Position.from_seed(seed, game), "random")
    moves = json.dumps([{"from": move.source, "card": move.card} for move in played.moves])
    job = ("check", "--seed", seed, "-v", game, "--moves", "-", "--hidden-stock")
    [fair], text = answers(*job, stdin=moves), golfsolve(*job, stdin=moves).stdout

    def figure(before):
        found = re.search(before + r"(?:about |roughly )?([-+\d.]+)%", text)
        return float(found[1]) if found else 0

    rows = re.findall(r"^ *(\d+) .* ([\d.]+)%$", text, re.MULTILINE)
    clear = [each["move"] for each in fair["mistakes"] if each["exact"] or each["cost"] > 0.05]
    assert [int(number) for number, _ in rows] == clear
    assert clear
    assert game == "B" or len(clear) < len(fair["mistakes"])
    cost = figure("cost you ")
    assert cost == pytest.approx(sum(float(each) for _, each in rows) + figure("to call, "))
    assert figure("start: ") - cost + figure("chance by ") == pytest.approx(100 * played.won)


def test_the_text_of_a_review_for_score():
    job = ("check", BOARD, "-v", "B", "--moves", "-", "--hidden-stock", "--goal", "score")
    [fair], text = answers(*job, stdin="draw"), golfsolve(*job, stdin="draw").stdout
    assert f"Expected score at the start: {fair['start_value']:.2f}." in text
    assert f"Mistakes cost you {fair['skill']:.2f} strokes." in text
    assert ("saved you" if fair["luck"] > 0 else "turned up cost you") in text
