import errno
import io
import re
import subprocess
import tempfile

import numpy as np
import pytest

from golfsolve import InputError, Position, solve_deals, solve_seeds
from golfsolve.notation.deal_files import DealFile
from golfsolve.notation.decks import arrangement
from golfsolve.notation.games import find_variant
from running import COMMAND, DATA, answers, golfsolve, refusal


@pytest.fixture(scope="module")
def decks():
    return golfsolve("deal", 1000, "--count", 70).stdout


def only_decks(text):
    return text.splitlines()[1:]


def scores(csv):
    return [row.split(",")[3:] for row in csv.splitlines()[1:]]


def test_a_batch_of_decks_is_the_batch_of_their_seeds(decks, tmp_path):
    file, out = tmp_path / "decks.txt", tmp_path / "out.csv"
    file.write_text(decks)
    result = answers("batch", "--deals", file, "-o", out)
    whole = out.read_text()
    assert scores(whole) == scores(
        golfsolve("batch", "--start", 1000, "--count", 70, "-o", "-").stdout
    )
    assert [row.split(",")[2] for row in whole.splitlines()[1::3]] == [str(n) for n in range(1, 71)]
    assert golfsolve("batch", "--deals", "-", "-o", "-", "-j", 3, stdin=decks).stdout == whole
    assert [each["scores"] for each in answers("report", out)] == [
        each["scores"] for each in result
    ]

    out.write_text(whole[:2000])
    golfsolve("batch", "--deals", file, "-o", out, "--resume")
    assert out.read_text() == whole
    file.write_text(decks + "# edited")
    assert "another job" in refusal(
        "batch", "--deals", file, "--order", "rows,waste,stock", "-o", out, "--resume"
    )
    golfsolve("batch", "--deals", file, "-o", tmp_path / "other.csv")
    assert len(answers("report", out, tmp_path / "other.csv")) == 6


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("tripeaks+jokers=2+stock=15", ["--order", "stock-reversed,waste,rows-up"]),
        ("black-hole", ["--order", "columns"]),
        ("all-in-a-row", []),
        (str(DATA / "twin-peaks.toml"), ["--json"]),
    ],
    ids=lambda value: value[-12:] if isinstance(value, str) else "",
)
def test_any_games_deals_read_back(name, options, tmp_path):
    file, order = tmp_path / "decks.txt", options[1] if len(options) > 1 else None
    file.write_text(golfsolve("deal", 1000, "--count", 5, "-v", name, *options).stdout, "utf-16")
    for player in None, "greedy":
        found, expected = (
            solve_deals(file, name, player=player),
            solve_seeds(range(1000, 1005), name, player=player),
        )
        assert np.array_equal(found["score"], expected["score"])
    solved = answers("solve", file, "-v", name)
    assert [(each["seed"], each["score"]) for each in solved] == solve_deals(file, name, order)[
        ["seed", "score"]
    ].tolist()


def test_many_decks_are_dealt_as_few_are(decks):
    assert golfsolve("deal", 1000, "--count", 2100).stdout.startswith(decks)


def test_decks_as_a_spreadsheet_or_another_solver_keeps_them(decks, tmp_path):
    first, second, third = (line.split() for line in only_decks(decks)[:3])
    heading = ",".join(f"card{n}" for n in range(52))
    lines = [
        heading,
        ";".join(first),
        "",
        "".join(card[0] for card in second),
        str(third) + " # hard",
    ]
    (tmp_path / "d.csv").write_text("\r\n".join(lines))
    assert np.array_equal(
        solve_deals(tmp_path / "d.csv", "B", "rows")["score"],
        solve_seeds(range(1000, 1003), "B")["score"],
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda line: line[:-3], "found 51 cards"),
        (lambda line: line[:-2] + line[:2], "appears twice"),
        (lambda line: line[:-2] + "1X", "'1X' is not a card"),
        (lambda line: line[:-2] + "??", "has unknown cards"),
        (lambda line: line * 500, "far too long"),
        (
            lambda line: (
                '{"columns": [[], [], [], [], [], [], ["AS"]], "waste": "2S", "stock": []}'
            ),
            "in progress",
        ),
    ],
)
def test_a_bad_deck_is_named_before_any_row(decks, tmp_path, damage, cause):
    file, (*good, last) = tmp_path / "decks.txt", decks.splitlines()
    file.write_text("\n".join([*good, damage(last)]))
    error = refusal("batch", "--deals", file, "-o", tmp_path / "out.csv")
    assert "decks.txt, line 71: " in error
    assert cause in error
    assert list(tmp_path.iterdir()) == [file]
    with pytest.raises(InputError, match="line 71"):
        solve_deals(file, "B")


@pytest.mark.parametrize("command", [("batch", "--deals", "-"), ("report", "-"), ("solve", "-")])
@pytest.mark.parametrize("flow", [b"y\n", b"y", b"\n", b"\0"])
def test_endless_input_is_refused(command, flow):
    with subprocess.Popen(
        [*COMMAND, *command], stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
    ) as process:
        with pytest.raises(BrokenPipeError):
            for _ in range(100):
                process.stdin.write(flow * 100_000)
        assert process.wait() == 2


def test_the_csv_never_replaces_the_deals(decks, tmp_path):
    (file := tmp_path / "decks.txt").write_text(decks)
    assert "already uses that file" in refusal("batch", "--deals", file, "-o", file, "--force")
    assert file.read_text() == decks


def test_one_board_is_never_taken_for_many_deals(decks):
    for path in (DATA / "same-deal").iterdir():
        given = "rows" if path.name == "one-line.txt" else None
        assert [deal.number for deal in deals_in(path.read_bytes(), given)] == [None]
    for text in decks, decks.replace(" ", ""):
        assert [deal.number for deal in deals_in(text.encode(), None)] == [*range(1, 71)]


@pytest.mark.parametrize("name", ["decks-hash-number.txt", "decks-named.txt", "decks-sheet.csv"])
def test_numbered_and_named_decks(name):
    rows = solve_deals(DATA / "other-programs" / name, "tripeaks", "rows")[
        ["seed", "score"]
    ].tolist()
    assert rows == [(1, -3), (2, -13), (3, -7), (4, -3)]


def deals_in(content, order="rows,waste,stock"):
    given = arrangement(order=order)
    return list(DealFile(io.BytesIO(content), [find_variant("B")], given).deals())


def positions_in(text):
    """Read a file of Golf deals as `solve` does."""
    return [deal.positions[0] for deal in deals_in(text.encode())]


NAMINGS = [
    *("#{n} {deck}", "{n}. {deck}", "{n}\t{deck}", "Deal #{n}: {deck}", "Sunny beach: {deck}"),
    *('{n},easy,"{deck}",3 stars', "| {n} | {deck} |", "Level {n}\n{deck}", "{n}\n{deck}"),
]


@pytest.mark.parametrize("has_suits", [True, False])
@pytest.mark.parametrize("naming", NAMINGS)
def test_a_name_is_never_part_of_its_deck(decks, naming, has_suits):
    lines = only_decks(decks if has_suits else re.sub("[SHCD]", "", decks))[:15]
    named = "\n".join(naming.format(n=n, deck=deck) for n, deck in enumerate(lines, 1))
    assert positions_in(named) == positions_in("\n".join(lines))
    name = re.search(r"[^,.:|\t\n ][^,.:|\t\n]*", naming)[0].split(" {deck}")[0].strip()
    assert [deal.name for deal in deals_in(named.encode())] == [
        name.format(n=n) for n in range(1, 16)
    ]


@pytest.mark.parametrize("naming", NAMINGS[:4])
@pytest.mark.parametrize("number", [1, 3])
def test_a_slip_in_a_named_deck_is_not_blamed_on_its_name(decks, naming, number):
    lines = [naming.format(n=n, deck=deck) for n, deck in enumerate(only_decks(decks)[:3], 1)]
    lines[number - 1] = lines[number - 1][:-3]
    with pytest.raises(InputError, match=f"line {number}: found 51 cards"):
        positions_in("\n".join(lines))


@pytest.mark.parametrize("mark", ["#", "# ", "# 2 "])
def test_a_deck_after_a_bare_number_sign_is_a_comment(decks, mark):
    for text in decks, re.sub("[SHCD]", "", decks):
        first, second, third = only_decks(text)[:3]  # the first starts with a Two
        assert len(positions_in(f"{mark}{first}\n{second}\n{third}")) == 2


def test_a_deck_whose_name_is_a_spreadsheets_error_is_no_comment(decks):
    first, second = only_decks(decks)[:2]
    assert len(positions_in(f"#N/A,{first}\n#REF!,{second}")) == 2


def test_one_labelled_board_is_a_file_of_one_deal():
    board = DATA / "other-programs" / "board-to-grade.txt"
    assert solve_deals(board, "tripeaks")["score"].tolist() == [-8]
    assert "1 graded" in golfsolve("grade", "--deals", board, "-v", "tripeaks").stdout


@pytest.mark.parametrize("room", [0, 10_000])
def test_a_full_temporary_disk_is_not_blamed_on_the_file(decks, monkeypatch, room):
    class FullDisk(io.RawIOBase):
        def writable(self):
            return True

        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    # With room in its buffer, the file fails only when it is flushed.
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: io.BufferedWriter(FullDisk(), room + 1))
    error = golfsolve("batch", "--deals", "-", stdin=decks, status=1).stderr.splitlines()[-1]
    assert error.startswith("Error: cannot keep the decks in a temporary file: No space left")


def test_a_sheet_under_a_title_and_in_colour(decks):
    lines = [f"{n},\x1b[1m{deck}\x1b[0m" for n, deck in enumerate(only_decks(decks)[:2], 1)]
    positions = positions_in("\n".join(["sep=,", "My levels", "id,deck", *lines]))
    assert positions == [Position.from_seed(seed, "B") for seed in (1000, 1001)]


def test_a_file_states_its_order_once_for_every_reader(tmp_path):
    first, second = (
        golfsolve("deal", seed, "--count", 2, "--order", order).stdout
        for seed, order in ((1000, "columns,waste,stock"), (1002, "stock-reversed,waste,rows-up"))
    )
    assert first.startswith("# order: columns,waste,stock\n")
    expected = [Position.from_seed(seed, "B") for seed in range(1000, 1004)]
    in_a_sheet = first.replace(" ", ";").replace(
        "#;order:;columns,waste,stock", '"# order: columns,waste,stock";;'
    )
    for text in first + second, in_a_sheet + second:
        assert [deal.positions[0] for deal in deals_in(text.encode(), None)] == expected
    assert Position.parse(second.rsplit("\n", 2)[0], "B") == expected[2]
    for command in ("solve", "-"), ("batch", "--deals", "-"), ("grade", "--deals", "-"):
        error = refusal(*command, "-v", "B", "--order", "rows,waste,stock", stdin=first)
        assert "line 1: --order rows,waste,stock contradicts the file's order columns" in error
    agreeing = golfsolve("batch", "--deals", "-", "-o", "-", "--order", "columns", stdin=first)
    assert agreeing.stdout == golfsolve("batch", "--deals", "-", "-o", "-", stdin=first).stdout


def test_decks_with_no_order_are_refused_and_offered_the_old_default_first(decks, tmp_path):
    (file := tmp_path / "decks.txt").write_text("\n".join(only_decks(decks)))
    for command in ("solve", file), ("batch", "--deals", file), ("grade", "--deals", file):
        assert refusal(*command, "-v", "B").splitlines()[2].split()[:2] == [
            "--order",
            "rows,waste,stock",
        ]
    with pytest.raises(InputError, match="order='rows,waste,stock'"):
        solve_deals(file, "B")


def test_damaged_json_is_not_blamed_on_a_missing_game():
    first, second = golfsolve("deal", 1000, "--count", 2, "--json").stdout.splitlines()
    assert "line 1: it is not valid JSON" in refusal("odds", "-", stdin=first[:-1] + ",}")
    damaged = f"{first}\n{second[:-1]},}}"
    for options in (), ("-v", "A"):
        assert "line 2: it is not valid JSON" in refusal(
            "batch", "--deals", "-", *options, stdin=damaged
        )


def test_json_is_solved_as_the_game_that_it_names():
    golf, peaks = (
        golfsolve("deal", 1000, "-v", game, "--json").stdout for game in ("C", "tripeaks")
    )

    def games(text, *options):
        return [each["variant"] for each in answers("solve", "-", *options, stdin=text)]

    assert games(golf) == ["C"]
    assert games(golf + peaks) == ["C", "tripeaks"]
    assert games(golfsolve("seed", 1000, "-v", "A,C", "--json").stdout) == ["A", "C"]
    assert games(golf, "-v", "B") == ["B"]
    notice = golfsolve("solve", "-", "-v", "B", stdin=golf).stderr
    assert "it names Golf-C, but is read as Golf-B" in notice
    assert not golfsolve("solve", "-", "-v", "C", stdin=golf).stderr
