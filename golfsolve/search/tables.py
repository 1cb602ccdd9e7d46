"""What the searches look up: tables that are made once for a game, and once for each deal."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from golfsolve.game.cards import ACE, KING
from golfsolve.game.layout import MOST_CARDS
from golfsolve.game.ranks import KINDS, NO_CARD, RANK_CODES, RANK_COUNT, fits_of
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, Record, aligned, as_int, bit_set, helper, kernel
from golfsolve.jit.vectors import VECTOR_BYTES, load, maximum, store
from golfsolve.search.encoding import DIGITS, MOST_CHAINS, MOST_LEVELS, NEVER, pack, set_digits

# A card's *burden* is a guess at how much it is in the way. It only orders the search.
GAME = np.dtype(
    [
        ("must_play", "i8"),
        ("hosts_follow", "i8"),  # 1 in a reversed game with a stock: see `pruning`
        ("accepts", "i8", RANK_CODES),  # by the waste's rank, a bit for each rank that plays on it
        ("uncovers", "i8", MOST_LEVELS),  # 1 if the top card covers another
        ("burden", "i2", (MOST_LEVELS, RANK_CODES)),  # of the top card, by its rank
    ]
)

DEAL = np.dtype(
    [
        ("start", "i8"),  # the first state
        ("cards", "i8"),  # in its tableau
        ("stock_size", "i8"),
        ("last_ranks", "i8"),  # a bit for each rank that a win may end on: all, unless reversed
        ("height", "i8", MOST_CHAINS),  # of each chain at the start
        # By level
        ("top", "i8", MOST_LEVELS),  # the top card's rank
        ("facts", "i8", MOST_LEVELS),  # see below
        ("burden", "i8", MOST_LEVELS),  # of all the cards in the chain
        # By cards drawn and by rank: the cards drawn on reaching that rank's next host, or NEVER
        ("next_host", "u1", (NEVER + 1, RANK_CODES)),
    ]
)

# A level's *facts* are three bit sets of ranks in one integer, so that one OR gathers them for a
# whole tableau. From the low bits up, they hold the top card's rank; that rank again if taking the
# card uncovers another; and the rank of the chain's deepest card, if a win could end on that card.
UNCOVERING_SHIFT, ENDING_SHIFT = 16, 32

# For the pruning rule "supply". Each card must be played on a *host* of its own: the waste, a stock
# card or another tableau card. So for any *group* of ranks, the cards that accept one of them must
# be at least as many as the tableau cards in the group (Hall's condition). The surplus is the
# group's *slack*. It is a plain sum over cards, so one vector adds it up for 64 groups at once.
GROUPS = VECTOR_BYTES
SUPPLY = np.dtype(
    [
        # By rank
        ("hosts", "i1", (RANK_CODES, GROUPS)),  # 1 where the rank accepts some rank of the group
        ("members", "i1", (RANK_CODES, GROUPS)),  # 1 where the rank is in the group
        ("on_playing", "i1", (RANK_CODES, GROUPS)),  # the change in slack when a card is played
        # The slack that parts of the deal add
        ("of_chain", "i1", (MOST_LEVELS, GROUPS)),  # by level
        ("of_stock", "i1", (NEVER + 1, GROUPS)),  # by cards drawn
        ("spared", "i1", (MOST_CARDS + 1, GROUPS)),  # at most, by cards that stay in the tableau
        ("edges_hosted", "u2", RANK_CODES),  # the first 13 lanes of `hosts`, as bits
    ]
)

# The vectors come first, to keep them aligned.
TABLES = np.dtype([("supply", SUPPLY), ("digits", DIGITS), ("game", GAME), ("deal", DEAL)])


def new_tables(variant: Variant, hosts_follow: bool) -> Record:
    """Return a TABLES record for a game, ready for `set_deal`."""
    array = aligned((1,), TABLES)
    array.view(np.uint8)[:] = _game_tables(variant)
    tables = array[0]
    if hosts_follow:
        # In reverse, a card that is played has still to find its host, and can no longer be one.
        tables["game"]["hosts_follow"] = True
        tables["supply"]["on_playing"] = -tables["supply"]["hosts"]
    return tables


@lru_cache(maxsize=64)
def _game_tables(variant: Variant) -> Bytes:
    """Return the bytes of a TABLES record with all that a game's deals share."""
    array, layout, accepts = np.zeros(1, TABLES), variant.layout, fits_of(variant).accepts
    supply, digits, game, _ = array[0]
    set_digits(digits, layout)

    game["must_play"], game["accepts"] = variant.must_play, accepts
    for empty, next_chains in pairwise(digits["first_level"][: digits["chains"] + 1]):
        for beneath, level in enumerate(range(empty + 1, next_chains)):
            pile = digits["cell"][level] // layout.height
            game["uncovers"][level] = bool(beneath or layout.directly_beneath[pile])
            game["burden"][level, :KINDS] = [_burden(variant, beneath, r) for r in range(KINDS)]

    for lane, group in zip(range(GROUPS), _groups(variant), strict=True):
        supply["members"][group, lane] = 1
        supply["hosts"][:, lane] = (accepts & bit_set(group)) != 0
    supply["on_playing"] = supply["members"]  # it needs no host now, and is still one, on the waste
    supply["edges_hosted"] = supply["hosts"][:, :RANK_COUNT] @ (1 << np.arange(RANK_COUNT))
    return array.view(np.uint8)


def _groups(variant: Variant) -> list[list[int]]:
    """Return the groups: sequences of alternate ranks, such as 3, 5, 7, which compete for hosts.

    Any group gives a sound bound, and these are the likeliest to run short. A Joker hosts every
    group and is in none. A group has at most 7 ranks, and at most 7 others host them, so even four
    decks and eight Jokers keep its slack within a signed byte.
    """
    ranks = range(RANK_COUNT)
    if variant.rule == "C":
        sizes = (6, 1, 2, 3, 4)  # the groups of six come first, for `pruning._can_walk`
        groups = [[(j + 2 + 2 * i) % RANK_COUNT for i in range(n)] for n in sizes for j in ranks]
    else:
        groups = [list(range(low, high + 1, 2)) for low in ranks for high in ranks[low::2]]
        ends = ([0], [0, 2], [1], [1, 3])
        groups += [low + [KING - rank for rank in high] for low in ends for high in ends]
    # Both branches make 65 groups, and a vector has 64 lanes. Leaving one out only prunes less.
    return groups[:-1]


def _burden(variant: Variant, beneath: int, rank: int) -> int:
    """Guess how much it helps to be rid of a card that has this many cards beneath it.

    Aces and Kings weigh more where they have only one neighbouring rank.
    """
    burden = 14 * beneath - 15 * (beneath == 0)
    if variant.rule != "C" and rank in (ACE, KING):
        burden += 44 + 6 * beneath
    return burden


@kernel
def set_deal(tables: Record, cells: Bytes, waste: int, stock: Bytes, last_ranks: int) -> None:
    """Fill in the tables for one position of their game.

    `cells` is the flattened tableau, and `stock` starts with the next card to be drawn.
    """
    tables.deal.last_ranks = last_ranks
    tables.deal.start = pack(_read_tableau(tables, cells), waste, as_int(0))
    _read_stock(tables, stock)
    _count_spared(tables)


@helper
def _read_tableau(tables: Record, cells: Bytes) -> int:
    """Count the cards, fill the tables that are indexed by level, and return the tableau's number.

    The rows for an empty chain are never written, and stay zero.
    """
    digits, game, deal, supply = tables.digits, tables.game, tables.deal, tables.supply
    tableau = deal.cards = 0
    for chain in range(digits.chains):
        bottom, height = digits.first_level[chain] + 1, 0
        ending = ((1 - game.uncovers[bottom]) << cells[digits.cell[bottom]]) & deal.last_ranks
        for level in range(bottom, digits.first_level[chain + 1]):
            rank = as_int(cells[digits.cell[level]])
            if rank == NO_CARD:
                break
            uncovering = game.uncovers[level] << rank
            deal.facts[level] = 1 << rank | uncovering << UNCOVERING_SHIFT | ending << ENDING_SHIFT
            deal.top[level] = rank
            deal.burden[level] = deal.burden[level - 1] + game.burden[level, rank]
            own_slack = load(supply.hosts, rank) - load(supply.members, rank)
            store(supply.of_chain, level, load(supply.of_chain, level - 1) + own_slack)
            height += 1
        deal.height[chain] = height
        deal.cards += height
        tableau += height * digits.stride[chain]
    return tableau


@helper
def _read_stock(tables: Record, stock: Bytes) -> None:
    """Fill `of_stock` and `next_host`, from the stock's last card to its first."""
    deal, supply = tables.deal, tables.supply
    deal.stock_size = size = len(stock)
    store(supply.of_stock, size, 0)
    for rank in range(KINDS):
        deal.next_host[size, rank] = deal.next_host[NEVER, rank] = NEVER
    for drawn in range(size - 1, -1, -1):
        card, later = stock[drawn], drawn + 1
        store(supply.of_stock, drawn, load(supply.of_stock, later) + load(supply.hosts, card))
        for rank in range(KINDS):
            accepted = (tables.game.accepts[card] >> rank) & 1
            deal.next_host[drawn, rank] = later if accepted else deal.next_host[later, rank]


@helper
def _count_spared(tables: Record) -> None:
    """Fill `spared`: for each n, the most slack that a group gains if up to n cards stay unplayed.

    A line that does not win leaves cards in the tableau, and those need no hosts. What stays is the
    bottom of each chain, so this is a knapsack problem with one choice for each chain.
    """
    deal, supply = tables.deal, tables.supply
    for staying in range(deal.cards + 1):
        store(supply.spared, staying, 0)
    for chain in range(tables.digits.chains):
        empty = tables.digits.first_level[chain]
        for staying in range(deal.cards, 0, -1):
            most = load(supply.spared, staying)
            for height in range(1, min(deal.height[chain], staying) + 1):
                elsewhere = load(supply.spared, staying - height)
                most = maximum(most, elsewhere - load(supply.of_chain, empty + height))
            store(supply.spared, staying, most)
