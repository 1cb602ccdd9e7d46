"""Ways to start `play`, rounds, challenges, and the games that version 1.2 saved."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive_aims
from golfsolve import Position, solve
from golfsolve.analysis.aims import Challenge
from golfsolve.coach.advice import Coach
from golfsolve.coach.attempt import Attempt
from golfsolve.game.history import History
from golfsolve.game.view import view_of
from golfsolve.notation.writing import board_json
from naive import RANKS
from playing import CASES, screens, states
from positions import RNGS, in_random_games, positions
from running import answers, golfsolve, refusal

SMALL = "B+4x3+stock=6"
ROUND = ("play", "-v", SMALL, "--seed", 10, "--holes", 2)
SAVED_BY_1_2 = json.loads((CASES / "saved-by-1.2.json").read_text())


def test_a_games_name_stands_for_the_option_unless_a_file_has_it(tmp_path):
    by_option = states("play", "-v", "tripeaks", "--seed", 3, lines=[])
    assert states("play", "tripeaks", "--seed", 3, lines=[], cwd=tmp_path) == by_option
    states("play", "-v", SMALL, "--seed", 1, lines=["save tripeaks"], cwd=tmp_path)
    assert states("play", "tripeaks", lines=[], cwd=tmp_path)[0]["seed"] == 1


def test_a_random_seed_is_shown_and_a_winnable_one_can_be_won():
    game = "A+3x2+stock=3"
    found = states("play", game, "--seed", "random", lines=["new random", *["new Winnable"] * 4])
    deals = [Position.from_seed(state["seed"], game) for state in found]
    assert len(set(deals)) > 3
    for state, deal in zip(found, deals, strict=True):
        assert Position.parse(state["position"], game, hidden_stock=True) == view_of(deal)
    assert [solve(deal).status for deal in deals[2:]] == ["won"] * 4
    assert states("play", game, lines=["new 10k"])[-1]["seed"] == 10_000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play", "--variant"),
        ("play tripeeks", "no such file, and"),
        ("play B --seed soon", "random or winnable"),
        ("play B --holes 19", "too large"),
        ("play B --holes 2 --seed winnable", "in order"),
        (f"play B --holes 2 --seed {2**63 - 1}", "out of range"),
        ("play A+20x2+stock=0 --seed winnable", "no win was found"),
        ("play B --holes 2 --remove K=1", "a round"),
        ("play B --goal win --remove K=1", "--goal"),
        ("play B --remove K", "as in K=2"),
        ("play B --seed 1 --rows", "--rows"),
        ("play level.txt -v tripeaks --holes 2", "--holes"),
        ("play level.txt -v tripeaks --shuffle pysol", "--shuffle"),
        ("play saved-by-1.2/level.json --columns", "--columns"),
        ("play saved-by-1.2/level.json --as-dealt", "--as-dealt"),
        ("check saved-by-1.2/level.json --rows", "--rows"),
        ("check saved-by-1.2/level.json --budget 5", "--budget"),
        ("check --seed 1 -v B --moves - --as-dealt", "--hidden-stock"),
        ("check --seed 1 -v B --moves - --order rows,waste,stock", "--order"),
        ("course --player greedy --goal score", "--goal"),
    ],
)
def test_what_cannot_apply_is_refused(arguments, cause):
    assert cause in refusal(*arguments.split(), cwd=CASES)


def test_a_round_in_json(tmp_path):
    keys = ["next", "retry", "d x6", "d"]
    first, *refused, drawn, _ = states(*ROUND, lines=keys)
    assert first["round"] == {"hole": 1, "holes": 2, "scores": [], "total": 0, "par": 10}
    assert first["value"] == answers("odds", *ROUND[1:5], "--goal", "score")[0]["value"]
    assert all(state["error"] and state | {"error": None} == first for state in refused)

    hole = [""] * 18  # more than any game needs
    *_, over, second, _ = states(*ROUND, lines=[*hole, "next", f"save {tmp_path / 'round'}"])
    assert over["round"]["scores"] == second["round"]["scores"] == [over["score"]]
    assert (second["seed"], second["round"]["hole"], drawn["round"]["hole"]) == (11, 2, 1)
    reopened, *_, last, again = states("play", tmp_path / "round", lines=[*hole, "next", "new 10"])
    assert (reopened, again) == (second, first)
    assert "round is over" in last["error"]
    assert last["round"]["total"] == over["score"] + last["score"]


def test_a_long_round_that_is_won_fits_the_screen():
    game = "C+2x1+stock=30"
    text = screens("play", game, "--seed", 1, "--holes", 18, "--peek", lines=["run", "next"] * 18)
    card = text[text.rindex("made no difference") :]
    assert max(map(len, card.splitlines())) <= 80
    rows = {
        name: " ".join(re.findall(f"(?m)^{name} (.*)", card)).split() for name in ("You", "Best")
    }
    [course] = answers("course", "-v", game, "--start", 1, "--holes", 18)
    assert rows["You"][:19] == rows["Best"][:19] == [*map(str, [*course["holes"], course["total"]])]
    assert "You won the round" in card


@pytest.mark.parametrize("at_once", [False, True])
@settings(max_examples=160)
@given(
    in_random_games(most_cards=9).filter(lambda deal: deal.variant.first_waste == "dealt")
    | positions(["tripeaks", "B", "B+face-down", "tripeaks+stock=0"], most_cards=9),
    RNGS,
    st.integers(1, 3),
)
def test_retrying_meets_exactly_the_challenges_that_can_be_met(at_once, deal, rng, count):
    ranks = [RANKS.index(card[0]) for card in deal.cells().values() if card != "JK"]
    rank = rng.choice(ranks or [0])
    count = min(count, max(ranks.count(rank), 1))
    coach = Coach([Attempt.dealt(History(deal))], "win", Challenge(rank, count))
    if at_once:  # so that the solver's lines must turn up every card that matters
        coach.retry()
    while not coach.is_won and coach.outlook() != "lost":
        assert coach.attempt.number < 30
        if coach.is_over or coach.outlook() == "retry":
            coach.retry()
        else:
            run = coach.advised_run()
            assert run[0].source == coach.advice().moves[0].source
            coach.play(run)
    at_start, end = naive_aims.count(deal.columns, rank), naive_aims.end_of(deal, coach.game.moves)
    reached = naive_aims.fewest_moves_to_each_tableau(deal)
    can_be_met = any(at_start - naive_aims.count(each, rank) >= count for each in reached)
    assert coach.is_won == can_be_met == (at_start - naive_aims.count(end[0], rank) >= count)


def test_a_challenge_is_coached_and_saved(tmp_path):
    start, deal = ("play", "tripeaks", "--remove", "A=1"), Position.from_seed(1002, "tripeaks")
    shortest = solve(deal, remove="A=1").moves
    first, last = states(*start, "--seed", 1002, "--peek", lines=["run"])
    assert (first["outlook"], first["value"], first["removed_of_rank"]) == ("win", 1, 0)
    assert (last["over"], last["removed_of_rank"], last["moves"]) == (True, 1, [])
    text = screens(*start, "--seed", 1002, "--peek", lines=["run"])
    assert f"You won: 1 Ace removed, in {len(shortest)} moves." in text

    keys = [json.dumps(board_json(view_of(deal))), "d 4", "retry", f"save {tmp_path / 'game'}"]
    *_, retried, _ = states(*start, lines=keys)
    assert states("play", tmp_path / "game", lines=[]) == [retried]
    assert "No try can remove 5 Aces" in screens(*start[:3], "A=5", "--seed", 1, lines=["hint"])


@pytest.mark.parametrize("name", SAVED_BY_1_2)
def test_a_game_that_1_2_saved_opens_where_it_stopped(name):
    then, file = SAVED_BY_1_2[name], CASES / "saved-by-1.2" / name
    state, retried = states("play", file, lines=["retry"])
    if name == "level.json":  # there the advice used the face-down cards, and showed them
        [by_seed] = states("play", "tripeaks", "--seed", 550000, lines=["23 20 d"])[1:]
        then = then | {"position": by_seed["position"]}
    assert state.items() >= then.items()
    assert retried["try"] == then["try"] + 1
    assert json.loads(golfsolve("check", file, "--json").stdout)["score"] == then["score"]


def test_the_typed_stock_that_1_2_saved_counts_only_with_peek():
    file = CASES / "saved-by-1.2" / "typed-stock.json"
    assert states("play", file, lines=["retry"])[-1]["position"]["stock"][:2] == ["3", "??"]
    assert states("play", file, "--peek", lines=[])[0]["position"]["stock"][:2] == ["2", "8"]
