"""`play`, which deals or coaches a game or a round, and `course`, which scores a round."""

import os
from functools import partial
from typing import Any

import click

from golfsolve.cli import options
from golfsolve.cli.inputs import display_name, game_of, read_small_file, refuse_unused
from golfsolve.errors import InputError, in_file, notice, notices_to
from golfsolve.game.rules import HOLES
from golfsolve.game.variants import Variant
from golfsolve.notation.games import find_variant
from golfsolve.notation.seeds import numbered_deal, settle_seed
from golfsolve.views.terminal import with_spinner, write_json

_HOLES = options.Number(1, 2 * HOLES)


@click.command()
@click.argument("file", type=options.FILE, required=False, metavar="[GAME | FILE]")
@options.one_variant(unless_saved=True, note="default: GAME, the one that FILE names, or it asks")
@click.option(
    "--seed",
    metavar="SEED",
    help="Deal this number. `random` picks one, and `winnable` one that can be won.",
)
@click.option(
    "--holes", type=_HOLES, help="Play a round of 1 to 18 deals, from --seed on or a random one."
)
@options.goal(help="What the advice plays for.  [default: score in a round, and else win]")
@options.remove(help="Play a challenge: remove N cards of a rank, as in K=2.")
@click.option("--peek", is_flag=True, help="See every card, and step through the best line.")
@click.option(
    "--as-dealt",
    is_flag=True,
    help="Turn up the cards of a complete board, so that you need not name them.",
)
@options.shuffle
@options.arrangement
@options.json_flag(help="Answer each line with one JSON object.")
def play(
    file: str | None, variant: Variant | None, seed: str | None, as_json: bool, **chosen: Any
) -> None:
    """Play a deal, or be coached through the game on your table.

    With --seed or --holes the program deals, and advises when you type `hint`. With a board, from
    FILE or typed in, it advises each move and asks you for each card that turns up. FILE may also
    be a saved game. With nothing at all, it asks what you want to play.

    If you are stuck on a deal that you can restart, type `retry`. The coach remembers the cards,
    and leads you to a win if there is one. Type `help` for the other commands.

    \b
    golfsolve play
    golfsolve play board.txt -v B
    golfsolve play tripeaks --seed winnable
    golfsolve play -v A --holes 9
    golfsolve play tripeaks --remove K=2
    """
    from golfsolve.coach.session import Session, Settings
    from golfsolve.views import dialogue

    name = variant and options.variant_as_typed(variant)
    if file and file != "-" and not variant and not os.path.lexists(file):
        name, variant, file = file, _game_named(file), None
    if file == "-" or (file is not None and seed is not None):
        raise InputError("give a FILE, --seed N or neither: standard input is for the moves")
    if not variant and file is None and dialogue.at_terminal() and not as_json:
        variant = find_variant(name := dialogue.ask_for_game())
        is_settled = seed or chosen["holes"] or chosen["as_dealt"] or any(chosen["given"])
        if not is_settled:
            way = dialogue.ask_how_to_play(may_be_a_round=chosen["remove"] is None)
            seed = None if way == "coach" else "random"
            chosen["holes"] = HOLES if way == "round" else None
    if chosen["holes"] and file is None and seed is None:
        seed = "random"
    refuse_unused(file, seed, chosen["shuffle"])
    variant, keep = game_of(file, variant), [*options.other_files(), "-"]
    session = Session(Settings(variant, for_a_program=as_json, keep=keep, **chosen))
    notices: list[str] = []
    if seed is not None:
        with_spinner("Dealing", partial(session.deal, seed))
    elif file is not None:
        content = read_small_file(file)
        # At a terminal the table would be drawn over the notices, so they are shown with it.
        listener = notices.append if dialogue.at_terminal() and not as_json else notice
        with in_file(display_name(file)), notices_to(listener):
            session.open(file, content)
    if as_json:
        dialogue.serve(session)
    else:
        dialogue.converse(session, name or variant.name, notices)


def _game_named(name: str) -> Variant:
    """Return the game of a name that no file has."""
    try:
        return find_variant(name)
    except InputError as error:
        is_a_path = "." in name or os.sep in name
        cause = "there is no such file" + ("" if is_a_path else f", and {error}")
        raise InputError(cause, file=name) from None


@click.command()
@click.option("--holes", type=_HOLES, default=HOLES, help="How many deals, up to 18.  [default: 9]")
@click.option("--start", type=options.Seed(), default=1000, help="The first seed.  [default: 1000]")
@options.several_variants()
@options.shuffle
@options.player
@options.goal(help="What --player expert plays for. The solver plays for score.  [default: win]")
@options.budget(
    help="Settle for the best score found after searching this many positions of a hole.  "
    + options.NO_LIMIT
)
@options.as_json
def course(
    holes: int,
    start: int | str,
    variants: tuple[Variant, ...],
    shuffle: str | None,
    player: str | None,
    goal: str | None,
    budget: int | None,
    as_json: bool,
) -> None:
    """Score a round of nine or eighteen holes.

    Each hole is a deal, played as well as it can be with every card known, or by a --player who
    does not peek. Par is 5 a hole, and a total of zero or less wins the round. To play a round
    yourself, use `play --holes 9`.
    """
    from golfsolve.analysis.course import Scorecard, play_hole
    from golfsolve.views.review import course_json, show_course

    options.refuse_for_player(player, goal)
    if goal == "win" and not player:
        raise InputError("--goal win needs a --player: the solver always plays a hole for score")
    first, shuffler = settle_seed(start, shuffle)
    seeds, shuffle = range(first, first + holes), shuffler.name
    # Dealing them all first means that a bad seed is refused before any work is done.
    deals = {game: [numbered_deal(seed, game, shuffle) for seed in seeds] for game in variants}
    hole = partial(play_hole, player=player, goal=goal, budget=budget)
    cards = with_spinner("Playing", lambda: [Scorecard(v, [*map(hole, deals[v])]) for v in deals])
    if as_json:
        for card in cards:
            write_json(course_json(card, seeds, shuffle, player, goal))
    else:
        show_course(cards, seeds, shuffle, player)
