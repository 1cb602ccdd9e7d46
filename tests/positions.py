"""Random positions that are small, but have real play in them."""

from hypothesis import strategies as st

from golfsolve import Position
from golfsolve.variants import VARIANTS, find_variant
from naive import COVERS, RANKS, fits

NAMES = [variant.name for variant in VARIANTS]


def random_position(rng, name, most_cards=12, most_stock=5, ranks=None, wander=None):
    """Cards come from an arc of `ranks` ranks. Each continues a run with chance `wander`."""
    variant = find_variant(name)
    first, ranks = rng.randrange(13), ranks or rng.choice([3, 5, 8, 13])
    wander = rng.choice([0, 0.8, 1]) if wander is None else wander
    deck = [RANKS[(first + i) % 13] + suit for i in range(ranks) for suit in "SHCD"] * variant.decks
    rng.shuffle(deck)
    stock = [deck.pop() for _ in range(rng.randint(0, min(most_stock, variant.stock_size)))]
    waste = card = deck.pop()

    # Build the tableau from the bottom up, so that a run laid in reverse can be played.
    run = []
    for _ in range(min(rng.randint(most_cards // 2, most_cards), len(deck))):
        onward = [each for each in deck if fits(name, card, each)]
        card = rng.choice(onward if onward and rng.random() < wander else deck)
        deck.remove(card)
        run.append(card)
    columns = [[] for _ in range(variant.columns)]
    in_use = range(variant.columns)
    if not variant.peaks:
        in_use = rng.sample(in_use, rng.randint(3, min(variant.columns, 9)))
    for card in reversed(run):
        places = [c for c in in_use if len(columns[c]) < variant.height]
        if variant.peaks:
            beneath = {c: [p for p, over in COVERS.items() if c + 1 in over] for c in places}
            places = [c for c in places if all(columns[p - 1] for p in beneath[c])]
        if places:
            columns[rng.choice(places)].append(card)
    if name == "all-in-a-row" and rng.random() < 0.3:
        waste = None
    return Position(variant, tuple(map(tuple, columns)), waste, tuple(stock))


def positions(names=NAMES, **shape):
    rngs = st.randoms(use_true_random=True)
    return st.builds(
        lambda rng, name: random_position(rng, name, **shape), rngs, st.sampled_from(names)
    )


@st.composite
def games_in_progress(draw, names=NAMES):
    """A real deal after some legal moves, with its whole waste pile."""
    position = Position.from_seed(draw(st.integers(0, 10**6)), draw(st.sampled_from(names)))
    rng, pile = draw(st.randoms(use_true_random=True)), [position.waste] * bool(position.waste)
    for _ in range(draw(st.integers(0, 120))):
        if moves := position.legal_moves():
            position = position.after(rng.choice(moves[:-1] or moves).source)
            pile.append(position.waste)
    return position, pile
