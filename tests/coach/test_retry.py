"""The coach's memory: `retry` and `fix`."""

import json
import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
import naive_aims
from golfsolve import Position, solve
from golfsolve.coach.advice import Coach
from golfsolve.coach.attempt import Attempt
from golfsolve.game.history import History, cards_by_location
from golfsolve.game.view import view_of
from golfsolve.notation.writing import board_json
from playing import CASES, app_folder_in, screens, states
from positions import RNGS, dealt_again, in_random_games, positions
from running import answers, golfsolve

PEAKS = ("play", "-v", "tripeaks")
OPENING = "a 3 q 7 q 6 10 4 2 6 a"  # of seed 1001
FOUR_MOVES = [OPENING, "27 20 26", "3", "d a"]
GAMES = in_random_games(most_cards=9) | positions(
    ["tripeaks", "tripeaks+must-play", "B+face-down", "thieves"], most_cards=9
)


@pytest.fixture(autouse=True)
def _app_folder(tmp_path, monkeypatch):
    for name, value in app_folder_in(tmp_path).items():
        monkeypatch.setenv(name, value)


def follow_the_advice(coach, real):
    """Retry until the coach wins or gives the deal up, and name what turns up."""
    cards = cards_by_location(real)
    coach.retry()
    while coach.view.cards_left and coach.outlook() != "lost":
        assert coach.attempt.number <= len(cards) + 2
        if needs := coach.view.needs:
            coach.name([cards[coach.game.top_location(needs[0])]])
        elif coach.outlook() == "retry":
            coach.retry()
        else:
            advised = {move.source for move in coach.advice().moves}
            assert advised == {move.source for move in coach.view.legal_moves()}
            coach.play(coach.advised_run())


@settings(max_examples=120)
@given(GAMES, st.booleans())
def test_retrying_wins_exactly_the_deals_that_can_be_won(real, is_dealt):
    coach = Coach(
        [Attempt.dealt(History(real)) if is_dealt else Attempt(History(view_of(real)))], "win"
    )
    follow_the_advice(coach, real)
    assert (not coach.view.cards_left) == (naive.best_score(real) <= 0)
    assert not any(naive_aims.end_of(real, coach.game.moves)[0]) or coach.view.cards_left


@settings(max_examples=40)
@given(GAMES, RNGS)
def test_advice_after_a_retry_uses_no_unseen_card(real, rng):
    coaches = [
        Coach([Attempt.dealt(History(each))], "win") for each in (real, dealt_again(real, rng))
    ]
    for coach in coaches:
        coach.retry()
    assert len({(c.view, c.advice(), c.outlook(), *c.advised_run()) for c in coaches}) == 1


def test_a_retry_remembers_the_cards_and_advises_as_solve_does():
    first, *_, played, again, undone = states(*PEAKS, lines=[*FOUR_MOVES, "retry", "undo"])[1:]
    assert (first["try"], first["outlook"], again["try"]) == (1, None, 2)
    assert (again["position"]["rows"][2][7], again["position"]["stock"][:2]) == ("3", ["A", "??"])
    line = solve(Position.parse(again["position"], "tripeaks"))
    assert (again["outlook"], again["reveals"]) == ("reveal", list(line.reveals))
    assert again["moves"][0]["from"] == line.moves[0].source
    assert undone == played


def test_undo_stops_at_the_start_of_a_try():
    found = states(*PEAKS, lines=[*FOUR_MOVES, "retry", "27", "undo 50"])
    assert found[-1] == found[-3]


def test_a_remembered_draw_may_still_be_named():
    *_, wrong, right = states(*PEAKS, lines=[*FOUR_MOVES, "retry", "d 4", "d a"])
    assert "was A, not 4" in wrong["error"]
    assert (right["error"], right["score"], len(right["position"]["stock"])) == (None, 28, 22)


def test_a_spent_try_and_a_lost_deal_say_so():
    keys = ["d x23", "retry", "d x23"]
    *_, spent = states(*PEAKS, "--seed", 1001, lines=keys)
    assert spent["outlook"] == "retry"
    assert "`retry`" in spent["notices"][0]
    assert "type `retry`" in screens(*PEAKS, "--seed", 1001, lines=keys)
    lost = ("play", "-v", "A+stock=3", "--seed", 98270)
    assert states(*lost, lines=["d x3", "retry"])[-1]["outlook"] == "lost"
    assert "No try can win" in screens(*lost, lines=["d x3", "retry"])


def test_a_retry_relies_on_a_typed_stock_only_with_peek():
    board, keys = (*PEAKS, CASES / "nine-unknown.txt"), ["d 3", "retry"]
    assert states(*board, lines=keys)[-1]["position"]["stock"] == ["3", *["??"] * 22]
    assert states(*board, "--peek", lines=keys)[-1]["position"]["stock"][:3] == ["3", "2", "8"]


@pytest.mark.parametrize("is_dealt", [False, True])
def test_after_a_retry_run_goes_on_until_an_unseen_card_turns_up(is_dealt):
    deal, play = Position.from_seed(0, "A+4x4+stock=6"), ("play", "-v", "A+4x4+stock=6")
    start = ["new 0"] if is_dealt else [json.dumps(board_json(view_of(deal)))]
    draws = ["d" if is_dealt else f"d {card}" for card in deal.stock]
    after_three = states(*play, lines=[*start, *draws[:3], "retry", "run"])[-1]
    assert len(after_three["position"]["stock"]) == 6 - 4
    assert after_three["needs"] == ([] if is_dealt else ["stock"])
    last = states(*play, lines=[*start, *draws, "retry", "run"])[-1]
    assert (last["over"], last["score"]) == (True, solve(deal).score)


def test_undo_takes_back_a_retry_even_after_a_fix_and_a_reopening(tmp_path):
    slip = [OPENING, "27 20 26", "9", "d a"]
    states(*PEAKS, lines=[*slip, "retry", "fix 17 3", f"save {tmp_path / 'game'}"])
    undone = states("play", tmp_path / "game", lines=["undo"])[-1]
    assert by_rank(undone) == by_rank(states(*PEAKS, lines=FOUR_MOVES)[-1])


@pytest.mark.parametrize(
    ("start", "keys"),
    [
        (PEAKS, [*FOUR_MOVES, "retry", "27", "d", "d"]),
        ((*PEAKS, "--seed", 1001), ["27 20 26 d", "retry", "27"]),
        ((*PEAKS, CASES / "midgame.txt"), ["d 4", "retry", "14"]),
        ((*PEAKS, CASES / "nine-unknown.txt", "--peek"), ["run"]),
    ],
)
def test_a_saved_game_keeps_what_is_remembered(start, keys, tmp_path):
    saved = tmp_path / "game.json"
    *_, before, _, retried = states(*start, lines=[*keys, f"save {saved}", "retry"])
    assert not before["error"]
    assert states("play", saved, lines=["retry"]) == [before, retried]
    assert answers("check", saved)[0]["legal"]
    printed = golfsolve(*start, stdin="\n".join(keys)).stdout
    command, typed = re.search("(?s)run `golfsolve (.*?)`[^\n]*\n(.*)", printed).groups()
    again = states(*shlex.split(command), lines=typed.splitlines())[-1]
    assert again["position"] == before["position"]


def by_rank(state):
    """A state with no suits and no notices. A correction can leave fewer suits known."""
    position = Position.parse(state["position"], "tripeaks")
    fields = state | {"notices": [], "position": [position.cells(), position.pool]}
    return re.sub(r'"(.)[CDHS]"', r'"\1"', json.dumps(fields))


@pytest.mark.parametrize(
    ("slip", "fix"),
    [
        ([OPENING, "27 20 26", "9", "d a"], "fix 17 3"),
        ([OPENING, "27 20 26", "3", "d j"], "fix waste a"),
        ([OPENING, "27 20 26", "3", "d j"], "fix stock 1 A"),
        ([OPENING, "27 20 26", "3", "d j"], "fix J A"),
        ([OPENING.replace("7", "8"), *FOUR_MOVES[1:]], "FIX place 22 to 7"),
        ([OPENING[:-1] + "3", *FOUR_MOVES[1:]], "fix first waste a"),
        ([OPENING.replace("q 7", "7 q"), *FOUR_MOVES[1:]], "fix 21 q, 22 7"),
    ],
)
@pytest.mark.parametrize("later", [[], ["retry", "27"]])
def test_a_fix_is_as_if_the_card_had_been_typed_rightly(slip, fix, later):
    if later and fix == "fix waste a":
        later = [*later, "d"]
    *_, fixed = states(*PEAKS, lines=[*slip, *later, fix])
    assert fixed["error"] is None
    assert by_rank(fixed) == by_rank(states(*PEAKS, lines=[*FOUR_MOVES, *later])[-1])


def test_a_fix_in_a_column():
    board = (CASES / "drew-a-4.keys").read_text().splitlines()[:-1]
    columns = states("play", "-v", "B+stock=1", lines=[*board, "4", "fix 4 8, 4.1 J"])[-1][
        "position"
    ]
    assert columns["columns"][3] == ["J", "T", "6", "8"]


def test_a_refused_fix_names_the_cause_and_changes_nothing():
    causes = {
        "fix 27 9": "move 1 would be illegal: 9 cannot go on A",
        "fix 1 K": "not named yet",
        "fix 99 K": "no card at '99'",
        "fix stock 0 K": "no card at",
        "fix 17 banana": "not a card",
        "fix q k": "place 21 or place 23",
        "fix 17 ??": "move 4 would be illegal",
        "fix 17 a, 22 a": "too many Aces",
        "fix": "fix 14 2",
    }
    before, *refused = states(*PEAKS, lines=[*FOUR_MOVES, *causes])[len(FOUR_MOVES) :]
    for cause, state in zip(causes.values(), refused, strict=True):
        assert cause in state["error"]
        assert state | {"error": None} == before
    assert "deals these cards" in states(*PEAKS, "--seed", 1, lines=["fix 1 K"])[-1]["error"]


def test_a_card_that_cannot_turn_up_points_to_the_slip():
    keys = [OPENING, "27 20 26", "a", "d a", "d", "a", "fix 17 3", "a"]
    *_, refused, _, named = states(*PEAKS, lines=keys)
    assert "no Aces are left" in refused["error"]
    assert "place 17" in refused["error"]
    assert (named["error"], named["position"]["waste"][0]) == (None, "A")


@pytest.mark.parametrize("draw", [["d9"], ["d", "d 9"], ["d", "draw 9"], ["d", "D9"]])
def test_a_drawn_card_may_be_typed_the_same_way_at_either_prompt(draw):
    last = states(*PEAKS, lines=[OPENING, *draw])[-1]
    assert (last["error"], last["needs"], last["position"]["waste"]) == (None, [], "9")


def test_a_rank_that_is_read_as_a_place_says_which_number_plays_it():
    text = screens(*PEAKS, lines=[OPENING, "2"])
    assert "Place 2 is still covered.\nA number names a place. To play the 2, type 27." in text


def test_a_spent_try_with_unknown_cards_advises_no_move():
    text = screens(*PEAKS, "--seed", 1001, lines=["d x23", "retry", "d x23"])
    assert "QC*" in text.rpartition("try 2")[2]
    assert "Stock: empty\nThis try can neither win" in text


def test_a_sure_win_is_shown_whole():
    advice = screens(*PEAKS, "--seed", 1001, "--peek", lines=[]).partition("Play")[2]
    places = re.findall(r"(?:place\s|\()(\d+)", advice)
    line = solve(Position.from_seed(1001, "tripeaks")).moves
    assert list(map(int, places)) == [move.source for move in line if move.source != "stock"]


def test_a_fix_that_a_move_forbids_names_the_way_out():
    *_, refused, alone = states(*PEAKS, lines=[OPENING, "27", "fix 27 9", "fix 24"])
    assert "`undo`" in refused["error"]
    assert "say which card to correct" in alone["error"]
