import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from golfsolve import InputError, Position
from golfsolve.notation.moves import read_moves
from positions import CHANGED, NAMES, RNGS
from running import DATA

SEED_0 = Position.from_seed(0, "B")  # QC on the waste; 2H 2C JC 8S KC 3S 3C exposed; TS 4C next


def play(text, position=SEED_0):
    return read_moves(text, position)


@pytest.mark.parametrize(
    "text",
    [
        "3 draw draw 6 1",
        "moves: 3\nd d 6 1",
        "My game\nJC (column 3)\n  2-3. draw x2 to 4C\n4. 3S (6)\nfrom 1",
        "JC, d, D, 3s, 2♥",
        "Tuesday, game 7\n1. JC\n2. draw\n3) stock\n4: 3S\n5. column 1\n",
        "play jc then draw x2; 3S -> 2H.",
        "JC from column 3\ndraw TS\ndraw 4C  # at last\n3S from 6\n2H",
        '"JC"\r\n"draw"\r\n"draw"\r\n6\r\n1\r\n'.encode("utf-16"),
        '[3, "draw", {"from": "stock", "card": "4C"}, {"card": "3S"}, {"from": 1}]',
    ],
)
def test_ways_to_jot_a_game(text):
    game = play(text)
    assert game.fault is None
    assert [move.source for move in game.history.moves] == [3, "stock", "stock", 6, 1]


@pytest.mark.parametrize(
    ("text", "legal_moves", "why"),
    [
        ("3 1", 1, "2H cannot go on JC"),
        ("8", 0, "there is no column 8"),
        ("0", 0, "there is no column 0"),
        ("JS", 0, "JS is not exposed"),
        ("TS", 0, "TS is in the stock"),
        ("JC JC", 1, "JC is not in the tableau"),
        ("draw x17", 16, "the stock is empty"),
        ("JC from 5", 0, "column 5 has KC on top, not JC"),
    ],
)
def test_illegal_moves_say_why(text, legal_moves, why):
    game = play(text)
    assert len(game.history.moves) == legal_moves
    assert why in game.fault.cause


def test_rules_particular_to_a_game():
    assert "nothing plays on a King" in play("KC 1", Position.from_seed(0, "A")).fault.cause
    assert "covered by 8C and KC" in play("1", Position.from_seed(24, "tripeaks")).fault.cause
    assert "no stock" in play("d", Position.from_seed(24, "black-hole")).fault.cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("drw\n3", "line 1: 'drw' is not a move"),
        ("banana", "line 1: 'banana' is not a move"),
        ("Monday 3 5\ndraw", "line 1: 'Monday' is not a move"),
        ("1,Kreuz\n2,draw", "line 1: 'Kreuz' is not a move"),
        ("3\nthe end", "line 2: 'end' is not a move"),
        ("d " * 4000, "over 1000 moves"),
        ('{"moves": [{"from": true}]}', "move 1 of its JSON"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_move_is_bad_input(text, cause):
    with pytest.raises(InputError, match=cause):
        play(text)


def test_a_title_is_no_move(notices):
    assert len(play("Game 7\n3").history.moves) == 1
    assert notices == ["line 1, 'Game 7', is read as a title"]


def test_a_card_exposed_twice_is_asked_about():
    position = Position.parse("Stock: -\nWaste: 4C\n5H\n5H\n" + "-\n" * 7, "double-golf")
    with pytest.raises(InputError, match="could mean columns 1 and 2"):
        play("5H", position)


@given(st.binary() | st.text(' \n0123dxAKHS.,)from[]{}":'))
def test_arbitrary_text_is_moves_or_our_error(content):
    with contextlib.suppress(InputError):
        assert len(play(content).history.moves) <= 51


@pytest.mark.parametrize("path", sorted((DATA / "moves").iterdir()), ids=lambda path: path.name)
def test_one_game_however_it_is_jotted(path):
    game = play(path.read_bytes())
    assert (game.fault, len(game.history.moves), game.history.now.score) == (None, 48, -3)


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        ("Play column 3. Then column 5. Draw.", None),
        ("Play column 5. Then draw. Then column 3.", [5, "stock", 3]),
        ("5. draw. 3.", [5, "stock", 3]),
        ("column #3", [3]),
        ("#5\ndraw\n#3", [5, "stock", 3]),
        ("5 #3 was better", [5]),
        ("JC col 3", [3]),
        ("3,JC", [3]),
        ("KC,5\ndraw\nJC\t3", [5, "stock", 3]),
        ("Move,Card\n1.0,KC\n2.0,draw\n3.0,JC", [5, "stock", 3]),
        ("Move,Column\n1,5\n2,draw\n3,3", [5, "stock", 3]),
        ("```csv\nCard,Move\nKC,1\ndraw,2\nJC,3\n```", [5, "stock", 3]),
        ("* 5 * d", [5, "stock"]),
        ("Deal 7\n5", [5]),
        ("Move 1: King of Clubs\nMove 2: draw a card", [5, "stock"]),
        ("K, d, J", [5, "stock", 3]),
    ],
)
def test_what_a_number_means(text, sources):
    game = play(text)
    if sources:
        assert (game.fault, [move.source for move in game.history.moves]) == (None, sources)
    else:
        assert (len(game.history.moves), "KC cannot go on JC" in game.fault.cause) == (1, True)


@pytest.mark.parametrize(
    ("seed", "text", "legal_moves", "why"),
    [
        (560003, "4", 0, "QC cannot go on 5S"),  # though a Four could be played
        (0, "draw JC", 0, "the stock has TS on top, not JC"),  # though JC could follow the draw
        (0, "d J", 0, "the stock has TS on top, not J"),
        (0, "draw,JC", 0, "the stock has TS on top, not JC"),
        (0, "draw x2 3S", 1, "the stock has 4C on top, not 3S"),
        (0, "1,JC", 0, "2H cannot go on QC"),
        (0, "KC 5", 1, "5C cannot go on KC"),
        (0, "JC shows 2H", 0, "it turns up 6D, not 2H"),
    ],
)
def test_an_illegal_move_is_not_read_again_as_another(seed, text, legal_moves, why):
    game = play(text, Position.from_seed(seed, "B"))
    assert (len(game.history.moves), why in game.fault.cause) == (legal_moves, True)


@pytest.mark.parametrize("text", ["draw, JC", "draw then JC", "draw\nJC", "draw TS JC", "d 3"])
def test_a_play_after_a_draw(text):
    assert [move.source for move in play(text).history.moves] == ["stock", 3]


def test_a_card_that_shows_is_not_played():
    position = Position.parse("Stock: -\nWaste: 4C\n6H 5H\n" + "-\n" * 6, "B")
    for text, count in ("5H shows 6H", 1), ("5H col 1", 1), ("5H 1", 2), ("5H\n1", 2), ("5 (1)", 1):
        game = play(text, position)
        assert (len(game.history.moves), game.fault) == (count, None)


FORMS = [
    "{source}",
    "column {source}.",
    "{card} from {source}",
    "{card} col {source}",
    "{n}. {card} ({source})",
    "{source},{card}",
]


@st.composite
def jotted(draw):
    rng, name = draw(RNGS), draw(st.sampled_from(NAMES + CHANGED))
    start = position = Position.from_seed(rng.randrange(10**6), name)
    form, moves, words = draw(st.sampled_from(FORMS)), [], []
    while (legal := position.legal_moves()) and len(moves) < 40:
        moves.append(move := rng.choice(legal[:-1] or legal))
        drawing = "{n}. " * ("{n}" in form) + rng.choice(["draw", "Draw {card}"])
        words.append(
            (drawing if move.source == "stock" else form).format(n=len(moves), **vars(move))
        )
        position = position.after(move)
    return start, tuple(moves), "\n".join(words)


@settings(max_examples=300)
@given(jotted())
def test_any_game_in_any_form_reads_back(game):
    start, moves, text = game
    found = play(text, start)
    assert (found.fault, found.history.moves) == (None, moves)


@settings(max_examples=400)
@given(
    jotted(), st.data(), st.sampled_from(["{0}X", "X{0}", "ß", "%", "{0}%", "999", "{0} banana"])
)
def test_a_damaged_token_is_never_misread(game, data, damage):
    start, moves, text = game
    token = data.draw(st.sampled_from([*re.finditer(r"\w+", text), re.search("$", text)]))
    damaged = text[: token.start()] + damage.format(token[0]) + text[token.end() :]
    with contextlib.suppress(InputError):
        found = read_moves(damaged, start)
        assert found.fault or found.history.moves == moves


ENDGAME = Position.parse("Talon: 5C\nFoundations: 4D\n5H\n6S\n" + "-\n" * 5, "B")
FOOTER = "Total number of states checked is 3.\nThis scan generated 3 states.\n"
AT_MOST = "At most 2 cards could be played.\n"


def as_the_c_program_prints(board):
    moves = [("Move a card from stack 0 to the foundations", "5H"), ("Deal talon", "5C")]
    moves += [("Move a card from stack 1 to the foundations", "6S")]
    steps = (f"{move}\n\nInfo: Card moved is {card}\n\n\n{'=' * 20}\n\n" for move, card in moves)
    return f"Solved!\n{board}{board.join(steps)}{board}\n\n{'-' * 20}\n{FOOTER}"


@pytest.mark.parametrize(
    "text",
    [
        as_the_c_program_prints(""),
        as_the_c_program_prints("\n[START BOARD]\nFoundations: 4D\nTalon: 5C\n:\n[END BOARD]\n"),
        f"Iteration: 100\n{as_the_c_program_prints('')}{AT_MOST}",
        f"[= Starting file a =]\n{as_the_c_program_prints('')}[= END of file a =]\n",
        f"Solved!\n5H\nDeal talon 5C\n6S\n{AT_MOST}{FOOTER}",
        "Solved!\nMove 5H from stack 0 to foundations 0\n\nFoundations: [ 4D -> 5H ]\n"
        ": [ 5H -> ]\n: 6S\n\nDeal talon 5C\nMove 6S from stack 1 to foundations 0\n",
    ],
    ids=["C", "C with boards", "C with figures", "C with a file", "Perl", "Perl with boards"],
)
def test_a_solution_of_black_hole_solver(text, notices):
    game = read_moves(text, ENDGAME)
    assert [move.source for move in game.history.moves] == [1, "stock", 2]
    assert (game.fault, notices) == (None, [])
    assert play(text.replace("6S", "6H"), ENDGAME).fault


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Unsolved!\n{FOOTER}", "found no solution"),
        (f"Intractable!\n{FOOTER}", "found no solution"),
        (f"Solved!\n{FOOTER}", "listed no moves"),
        (as_the_c_program_prints("") * 2, "several boards"),
        ("Solved!\nMove 5H from stack 0 to foundations 1", "only one foundation"),
        (as_the_c_program_prints("").replace("Deal talon", "Deal tallon"), "line 9: .* not a move"),
    ],
    ids=lambda text: text[:12],
)
def test_other_answers_of_black_hole_solver_get_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        play(text, ENDGAME)
