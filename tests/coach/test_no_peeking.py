"""Advice never peeks: changing hidden cards among themselves changes none of it."""

import json
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from golfsolve import Position, odds, review, simulate
from golfsolve.coach.session import Session, Settings
from golfsolve.game.view import view_of
from golfsolve.notation.writing import board_json
from golfsolve.views.coaching import state_json, turn
from playing import CASES, states
from positions import RNGS, dealt_again, positions
from running import answers, golfsolve

LEVELS = positions(["tripeaks", "tripeaks+must-play", "B+face-down", "elevator"], most_cards=9)
PEAKS = ("-v", "tripeaks")


def twins(level, rng):
    """A position with every card known, and one that looks the same to its player."""
    return [replace(each, unseen=()) for each in (level, dealt_again(level, rng))]


@settings(max_examples=60)
@given(LEVELS, RNGS, st.sampled_from(["win", "score"]))
def test_in_python_and_in_odds(level, rng, goal):
    found = set()
    for position in twins(level, rng):
        text, game = position.text(), position.variant.name
        view = Position.parse(text, game, hidden_stock=True)
        built = replace(position, stock_hidden=True)
        printed = golfsolve("odds", "-", "-v", game, "--goal", goal, stdin=text).stdout
        found.add((*(odds(each, goal) for each in (position, view, built)), view, printed))
    assert len(found) == 1


@settings(max_examples=80)
@given(LEVELS, RNGS, st.booleans(), st.sampled_from([None, "5=1", "K=2"]))
def test_in_play_before_and_after_a_retry(level, rng, as_dealt, remove):
    def dialogue(position):
        session = Session(Settings(position.variant, as_dealt=as_dealt, remove=remove))
        for line in json.dumps(board_json(position)), "hint", "retry", "hint":
            reply = session.read(line)
            assert not reply.error
            yield state_json(session, reply._replace(notices=())), turn(session)

    first, second = (list(dialogue(each)) for each in twins(level, rng))
    assert first == second


def test_a_level_gets_the_advice_of_its_seed_and_asks_for_each_card():
    [by_seed] = states("play", *PEAKS, "--seed", 550000, lines=[])
    first, asking = states("play", *PEAKS, CASES / "level.txt", lines=["23 20 d 3D 21"])
    assert first == by_seed | {"seed": None}
    assert (asking["needs"], asking["position"]["rows"][2][1]) == ([11], "??")


def test_check_judges_a_level_as_its_seed_whatever_its_stock_says(tmp_path):
    deal = Position.from_seed(550000, "tripeaks")
    moves = simulate(deal, "greedy").moves[:12]
    named = ", ".join(f"draw {m.card}" if m.source == "stock" else m.card for m in moves)
    job = ("check", *PEAKS, "--hidden-stock", "--moves", named)
    [by_seed] = answers(*job, "--seed", 550000)
    assert by_seed["start_value"] == odds(deal).value == review(view_of(deal), moves).start_value
    tableau = (CASES / "level.txt").read_text().partition("Stock:")[0]
    for stock in " ".join(deal.stock), " ".join(sorted(deal.stock)), "23 cards":
        assert answers(*job, "-", stdin=f"{tableau}Stock: {stock}") == [by_seed]
