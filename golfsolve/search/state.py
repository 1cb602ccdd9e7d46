"""The search's state, and the workspace that its kernels share with `runner`.

The search packs a position into one integer, its *state*:

    bit  62 ................ 12   11 ...... 8   7 ......... 0
         the tableau's number     waste's rank   cards drawn

The tableau is split into *chains*: cards that can only be removed in order, as in a column. The
digits of the tableau's number are the chains' heights. The stock is drawn in order, and suits never
matter, so within one deal two positions with the same state have the same future. A chain at one
height is a *level*, and most tables are indexed by level. docs/engines.md works through an example.
"""

import numpy as np

from golfsolve.game.layout import MOST_CARDS, TABLEAU_BITS
from golfsolve.game.ranks import RANK_CODES
from golfsolve.jit.vectors import VECTOR_BYTES

WASTE_SHIFT = 8
TABLEAU_SHIFT = 12
DRAWN_MASK = (1 << WASTE_SHIFT) - 1
WASTE_MASK = (1 << TABLEAU_SHIFT) - 1 - DRAWN_MASK
TABLEAU_MASK = -1 << TABLEAU_SHIFT
NEVER = DRAWN_MASK  # as a number of draws: more than any stock holds

MOST_CHAINS = TABLEAU_BITS  # each chain takes at least one bit
LEVELS = MOST_CARDS + MOST_CHAINS
STACK = 5000  # the depth-first stack holds at most one state per card and chain
RATINGS = 1024  # how many different ratings the beam's bucket sort tells apart
GROUPS = VECTOR_BYTES

# Every game that `Variant` accepts fits in a state.
assert TABLEAU_SHIFT + TABLEAU_BITS <= 63
assert MOST_CARDS < NEVER

# A level's *facts* are three bit sets of ranks in one integer. From the low bits up, they hold the
# top card's rank; that rank again if taking the card uncovers another; and the rank of the chain's
# deepest card if it covers nothing, and so could be the last card played.
UNCOVERING_SHIFT, ENDING_SHIFT = 16, 32

# The search's tables and working memory. The vectors, in which each lane is one group, come first
# to keep them aligned. `tables` explains groups, slack and burden.
WORKSPACE = np.dtype(
    [
        ("supplies", "i1", (RANK_CODES, GROUPS)),  # 1 where a rank accepts some rank of the group
        ("demands", "i1", (RANK_CODES, GROUPS)),  # 1 where a rank is in the group
        ("taking", "i1", (RANK_CODES, GROUPS)),  # the change in slack on taking a card
        ("chain_slack", "i1", (LEVELS, GROUPS)),  # `supplies` - `demands`, summed over the chain
        ("stock_slack", "i1", (NEVER + 1, GROUPS)),  # the stock's supply, by cards drawn
        ("unplayed_slack", "i1", (MOST_CARDS + 1, GROUPS)),  # gained if n cards stay unplayed
        ("play_slack", "i1", (MOST_CHAINS, GROUPS)),  # after each of `plays`
        # The rules of the game, and the pruning rules in use
        ("must_play", "i8"),
        ("backward", "i8"),
        ("prunes_twins", "i8"),
        ("prunes_draws", "i8"),
        ("prunes_more_draws", "i8"),
        ("prunes_supply", "i8"),
        ("prunes_walk", "i8"),
        ("accepts", "i8", RANK_CODES),  # by the waste's rank, a bit for each rank
        ("walk_ends", "i8", RANK_CODES),  # by rank, the first 13 lanes of `supplies` as bits
        # The layout
        ("chains", "i8"),
        ("height_bits", "i8"),  # bits per chain's height; 0 if each chain has its own radix
        ("strides", "i8", MOST_CHAINS),  # what one card adds to the state
        ("chain_offsets", "i8", MOST_CHAINS + 1),  # each chain's level at height 0
        ("cell", "i8", LEVELS),  # where the top card is in the tableau's array
        ("places", "i8", LEVELS),  # a bit for each place that the chain still fills
        ("covered_by", "i8", LEVELS),  # a bit for each place that covers the top card
        ("uncovers", "i8", LEVELS),  # 1 if the top card covers another
        ("card_burden", "i2", (LEVELS, RANK_CODES)),  # of the top card, by its rank
        # The deal. The chains' tables are indexed by level, and the stock's by cards drawn.
        ("start", "i8"),  # the first state
        ("cards", "i8"),
        ("stock_size", "i8"),
        ("top", "i8", LEVELS),  # the top card's rank
        ("facts", "i8", LEVELS),
        ("burden", "i8", LEVELS),  # of all the cards in the chain
        ("next_draw", "u1", (NEVER + 1, RANK_CODES)),  # cards drawn on reaching a rank's next host
        # Both searches. A line is kept as its states, indexed by the number of cards left.
        ("target", "i8"),  # only a line with this score or less is of interest
        ("best_score", "i8"),
        ("best_line", "i8", MOST_CARDS + 1),
        ("nodes", "i8"),
        ("levels", "u2", MOST_CHAINS),  # each chain's level in the state being expanded
        ("plays", "i8", MOST_CHAINS),  # the states that can follow that one
        ("play_burdens", "i8", MOST_CHAINS),  # of the cards that those plays take
        # The depth-first search
        ("buckets", "i8"),  # how many buckets of the transposition table are in use
        ("evictions", "i8"),  # since the table last grew
        ("line", "i8", MOST_CARDS + 1),
        ("pending", "i8"),  # how many states are on the stack
        ("stack", "i8", STACK),
        ("stack_cards", "i8", STACK),  # the cards left in each
        ("priorities", "i8", STACK),
        # The beam
        ("beam_cards", "i8"),  # the cards left in the current layer
        ("beam_size", "i8"),  # the states in it
        ("beam_dropped", "i8"),  # whether a state was dropped because its layer was full
        ("first_rated", "i4", RATINGS),  # by rating, the head of its list of candidates
    ]
)

# Why a kernel returned. `beam.beam` and `depth_first.search` say what each means.
PAUSED, EXHAUSTED, REACHED, CROWDED, INCONCLUSIVE = range(5)
