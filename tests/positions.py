"""Random games, and random positions that are small but have real play in them."""

from dataclasses import replace

from hypothesis import strategies as st

from golfsolve import Position
from golfsolve.game.layout import Layout
from golfsolve.game.variants import VARIANTS, Variant
from golfsolve.game.view import view_of
from golfsolve.notation.games import find_variant
from naive import RANKS, fits

NAMES = [variant.name for variant in VARIANTS]
CHANGED = [
    "B+6x6",
    "A+must-play",
    "C+3x16",
    "tripeaks+jokers=2+stock=15",
    "B+face-down",
    "B+20x4+decks=2",
]
RNGS = st.randoms(use_true_random=True)


def random_game(rng, most_cards=12):
    """Any cover graph or columns, with any rules."""
    places = rng.randint(2, most_cards)
    if rng.random() < 0.4:
        count = rng.randint(1, min(places, 6))
        layout = Layout.columns(count, places // count)
    else:
        order, density = rng.sample(range(places), places), rng.choice([0.1, 0.25, 0.5])
        later = {place: order[n + 1 :] for n, place in enumerate(order)}
        layout = Layout.graph(
            [[c for c in later[p] if rng.random() < density] for p in range(places)]
        )
    return Variant(
        "random",
        "Random",
        rng.choice("ABC"),
        layout,
        decks=rng.choice([1, 1, 2, 4]),
        jokers=rng.choice([0, 0, 2, 8]),
        stock=rng.randint(0, 7),
        must_play=rng.random() < 0.4,
        first_waste=rng.choice(["dealt", "dealt", "any"]),
    )


def random_position(rng, name, most_cards=12, most_stock=5, ranks=None, wander=None):
    """Cards come from an arc of `ranks` ranks. Each continues a run with chance `wander`."""
    variant = find_variant(name)
    layout = variant.layout
    first, ranks = rng.randrange(13), ranks or rng.choice([3, 5, 8, 13])
    wander = rng.choice([0, 0.8, 1]) if wander is None else wander
    deck = [RANKS[(first + i) % 13] + suit for i in range(ranks) for suit in "SHCD"] * variant.decks
    deck += ["JK"] * variant.jokers
    rng.shuffle(deck)
    most_stock = min(most_stock, variant.stock_size, len(deck) - 2)  # leaves a waste and a tableau
    stock = [deck.pop() for _ in range(rng.randint(0, most_stock))]
    waste = card = deck.pop()

    # Build the tableau from the bottom up, so that a run laid in reverse can be played.
    run = []
    for _ in range(min(rng.randint(most_cards // 2, most_cards), len(deck), layout.size)):
        onward = [each for each in deck if fits(variant, card, each)]
        card = rng.choice(onward if onward and rng.random() < wander else deck)
        deck.remove(card)
        run.append(card)
    columns = [[] for _ in range(layout.piles)]
    in_use = range(layout.piles)
    if layout.is_columns and layout.piles > 3:
        in_use = rng.sample(in_use, rng.randint(3, min(layout.piles, 9)))
    for card in reversed(run):
        places = [c for c in in_use if len(columns[c]) < layout.height]
        places = [c for c in places if all(columns[under] for under in layout.directly_beneath[c])]
        if places:
            columns[rng.choice(places)].append(card)
    is_unplayed = sum(map(len, columns)) + len(stock) == variant.cards_dealt
    if variant.first_waste == "any" and (rng.random() < 0.3 or is_unplayed):
        waste = None
    return Position(variant, tuple(map(tuple, columns)), waste, tuple(stock))


def positions(names=NAMES, **shape):
    return st.builds(
        lambda rng, name: random_position(rng, name, **shape), RNGS, st.sampled_from(names)
    )


def in_random_games(**shape):
    return RNGS.map(lambda rng: random_position(rng, random_game(rng), **shape))


@st.composite
def games_in_progress(draw, names=NAMES + CHANGED):
    """A real deal after some legal moves, with its whole waste pile."""
    position = Position.from_seed(draw(st.integers(0, 10**6)), draw(st.sampled_from(names)))
    rng, pile = draw(RNGS), [position.waste] * bool(position.waste)
    for _ in range(draw(st.integers(0, 120))):
        if moves := position.legal_moves():
            position = position.after(rng.choice(moves[:-1] or moves).source)
            pile.append(position.waste)
    return position, pile


def board(name, waste, columns, stock=""):
    """From ranks run together, as in `board("B", "5", "46 K", "T9")`."""
    variant, piles = find_variant(name), [tuple(column) for column in columns.split()]
    empty = [()] * (variant.layout.piles - len(piles))
    return Position(variant, (*piles, *empty), waste, tuple(stock))


def dealt_again(position, rng):
    """The same to its player, but with the unseen cards elsewhere."""
    view = view_of(position)
    pool = rng.sample(view.pool, len(view.pool))
    columns = tuple(tuple(pool.pop() if c == "??" else c for c in pile) for pile in view.columns)
    size = len(view.stock)
    return replace(position, columns=columns, stock=tuple(pool[:size]), unseen=tuple(pool[size:]))
