import pytest
from hypothesis import given

from golfsolve import InputError
from golfsolve.notation.games import find_variant, find_variants, named_variant, short_names
from positions import RNGS, random_game
from running import DATA

TWIN = (DATA / "twin-peaks.toml").read_text()
HEAD = 'name = "x"\nrule = "B"\n'


@pytest.fixture
def game_file(tmp_path):
    def read(text, changes="", encoding="utf-8"):
        (tmp_path / "a,b+c.toml").write_bytes(text.encode(encoding))
        [game] = find_variants([f"{tmp_path / 'a,b+c.toml'}{changes}"])
        return game

    return read


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        ("b+7x5", "B"),
        ("B+stock=16+decks=1+face-up", "B"),
        ("a + MUST_PLAY", "A+must-play"),
        ("c+decks=2+9x5", "C+9x5+decks=2"),
        ("three-peaks+stock=15+jokers=2+face-up", "tripeaks+jokers=2+stock=15+face-up"),
        ("dead-king-golf+rule=c", "A+rule=C"),
        ("thieves+jokers=0", "thieves+jokers=0"),
    ],
)
def test_a_game_is_spelled_one_way(typed, spelled):
    assert find_variant(typed).name == spelled
    assert find_variant(spelled) == find_variant(typed)


def test_a_list_is_in_the_order_given():
    names = [game.name for game in find_variants(["thieves,B+6x6,b", "A+must-play,B+7x5"])]
    assert names == ["thieves", "B+6x6", "B", "A+must-play"]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("tripeaks+stock=21..23", "tripeaks+stock=21 tripeaks+stock=22 tripeaks"),
        ("B+6..7x4..5", "B+6x4 B+6x5 B+7x4 B"),
        ("A+jokers=1..1+must-play", "A+jokers=1+must-play"),
        ("x@c2-3..+rule=C+decks=1..2", "x@c2-3..+rule=C x@c2-3..+rule=C+decks=2"),
    ],
)
def test_a_range_is_a_game_for_each_number(typed, names):
    assert [game.name for game in find_variants([typed])] == names.split()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("B+stock=9..8", "runs backward: write 8..9"),
        ("B+stock=8..", "a number at each end"),
        ("B+stock=..", "a number at each end"),
        ("B+stock=1...3", "a number at each end"),
        ("B+stock=0..200", "the most is 200"),
        ("B+1..999999999x1..999999999", "the most is 200"),
        ("B+stock=8..20", r"with '\+stock=17': too few cards"),
        ("B+stock=8..9", "where one game is needed"),
    ],
)
def test_a_range_that_will_not_do(typed, cause):
    with pytest.raises(InputError, match=cause):
        find_variant(typed)


def test_games_from_one_file_keep_its_short_name(tmp_path):
    (path := tmp_path / "1..2.toml").write_text(TWIN)
    games = find_variants([f"{path}+stock=39..40,{path}+must-play,B"])
    assert list(short_names(games).values()) == [
        *("twin-peaks+stock=39", "twin-peaks+stock=40", "twin-peaks+stock=40+must-play", "Golf-B")
    ]
    assert short_names(games[:1]) == {games[0]: "twin-peaks"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_picture(game_file, encoding):
    game = game_file(TWIN.replace("\n", "\r\n"), encoding=encoding)
    assert game.layout.covered_by[:6] == ((2, 3), (4, 5), (6, 7), (7, 8), (9, 10), (10, 11))
    assert (game.title, game.jokers, game.face_down, game.stock_size) == ("twin-peaks", 1, True, 40)
    assert named_variant(game.name) == game != game_file(TWIN, "+jokers=2")


@given(RNGS)
def test_a_name_is_the_whole_game(tmp_path_factory, rng):
    game, path = random_game(rng, 30), tmp_path_factory.getbasetemp() / "any.toml"
    layout = f"covers = {[[c + 1 for c in own] for own in game.layout.covered_by]}"
    if game.layout.is_columns:
        layout = f'layout = "{game.layout.piles}x{game.layout.height}"'
    rules = (
        f"decks = {game.decks}\njokers = {game.jokers}\nmust_play = {str(game.must_play).lower()}"
    )
    path.write_text(f'name = "Mine"\nrule = "{game.rule}"\nstock = {game.stock}\n{rules}\n{layout}')
    found = find_variant(path)
    assert named_variant(found.name.upper()) == found
    for field in "layout", "rule", "deck", "stock_size", "must_play":
        assert getattr(found, field) == getattr(game, field)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "covers = [[2], [3], [1]]", "cycle: . -> . -> . -> ."),
        (HEAD + "covers = [[1]]", "cycle"),
        (HEAD + "covers = [[4], []]", "covered by 4, which is no place"),
        (HEAD + "covers = [[true]]", "entry 1 of covers"),
        (HEAD + "covers = []", "at least one"),
        (HEAD + f"covers = {[[]] * 65}", "at most 64"),
        (HEAD + f"decks = 2\ncovers = {[[]] * 60}", "too large"),
        (HEAD + 'layout = "6x5"\njoker = 1', "unknown key 'joker': did you mean jokers"),
        (HEAD + 'layout = "6x5"\njokers = "1"', "jokers must be a whole number"),
        (HEAD + 'layout = "o x"', "line 1 of the layout has 'x'"),
        (HEAD + 'layout = ""', "at least one"),
        (HEAD + 'layout = "9x9"', "too few cards"),
        (HEAD, "needs a layout, on lines such as"),
        ('rule = "B"\nlayout = "6x5"', "needs a name"),
        ('name = "=x"\nrule = "B"\nlayout = "6x5"', "starting with a letter"),
        ('name = "x"\nrule = "D"\nlayout = "6x5"', "unknown rule"),
        ("name = twin", "not valid TOML"),
        ("a = " + "[" * 5000, "TOML"),
        ("#" * 200_000, "over 100 kB"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_game_file_gets_its_cause(game_file, text, cause):
    with pytest.raises(InputError, match=f"toml: .*{cause}"):
        game_file(text)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("B+wrap", "unknown change"), ("B+6x6+5x5", "contradicts"), ("absent.toml", "cannot read")],
)
def test_a_bad_name_gets_its_cause(name, cause):
    with pytest.raises(InputError, match=cause):
        find_variant(name)


def test_a_name_from_a_file_opens_no_file():
    with pytest.raises(InputError, match="unknown variant"):
        named_variant(str(DATA / "twin-peaks.toml"))
