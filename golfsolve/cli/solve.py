"""`seed` and `solve`: the commands that solve one deal at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from golfsolve.analysis.aims import deduced
from golfsolve.analysis.simulate import simulate
from golfsolve.analysis.solve import Question, analyse, settle_question
from golfsolve.cli import BAD_INPUT, options
from golfsolve.cli.inputs import display_name, open_input
from golfsolve.errors import InputError, in_file, notice
from golfsolve.game.position import Position
from golfsolve.game.rules import SCORINGS
from golfsolve.game.variants import Variant
from golfsolve.notation.decks import Arrangement
from golfsolve.notation.seeds import numbered_deal, settle_seed
from golfsolve.views.answers import Answer, answer_json, show_answers
from golfsolve.views.terminal import complain, with_spinner, write_json

if TYPE_CHECKING:
    from golfsolve.notation.deal_files import Deal


_request_options = options.together(
    options.goal(
        help="`score` proves the best score, and `win` stops at the verdict, which is faster. With "
        "--player expert it is what to play for. With --points, `win` counts only winning lines.  "
        "[default: score when solving small games such as Golf and TriPeaks, and win otherwise]",
    ),
    options.solver_budget,
    options.choice(
        "--points", SCORINGS, help="Find the line with the most TriPeaks points, by this scoring."
    ),
    options.remove(help="Find the fewest moves that remove N cards of a rank, as in K=2."),
    options.player,
    options.as_json,
)


@dataclass(frozen=True)
class _Request:
    """The options that `seed` and `solve` share."""

    variants: tuple[Variant, ...]
    goal: str | None
    budget: int | None
    points: str | None
    remove: str | None
    player: str | None
    as_json: bool

    def __post_init__(self) -> None:
        options.refuse_for_player(self.player, self.goal)
        if self.remove is not None:
            options.refuse("--goal", because="does not go with --remove, which is its own goal")
        if options.is_typed("--variant"):  # so a bad option is refused once, not for each file
            for variant in self.variants:
                self._question(variant)

    def _question(self, variant: Variant) -> Question:
        return settle_question(variant, self.goal, self.budget, self.points, self.remove)

    def answer(
        self, heading: str, positions: list[Position], origin: dict[str, Any], every_move: bool
    ) -> None:
        """Solve or play one deal, and print the answer. `positions` has the deal in each game.

        `origin` holds the JSON fields that say where the deal came from. With `every_move`, each
        legal next move is solved too.
        """

        def work(position: Position) -> Answer:
            if self.player:
                return Answer(position, simulate(position, self.player, self.goal), ())
            best, *next_moves = analyse(position, self._question(position.variant), every_move)
            return Answer(position, best, next_moves)

        challenge = self._question(positions[0].variant).challenge
        label = "Playing" if self.player else "Solving"
        answers = with_spinner(label, lambda: list(map(work, positions)))
        if not self.as_json:
            show_answers(heading, answers, self.player, challenge)
            return
        if self.player:
            origin = origin | {"player": self.player, "goal": self.goal or "win"}
        for answer in answers:
            fields = answer_json(answer, every_move and not self.player)
            write_json({"variant": answer.position.variant.name, **origin, **fields})


@click.command()
@click.argument("number", metavar="SEED", type=options.Seed())
@options.several_variants()
@options.shuffle
@_request_options
def seed(number: int | str, shuffle: str | None, **settings: Any) -> None:
    """Solve a numbered deal, and show the moves.

    SEED is the deal's number. The solver knows every card, even the order of the stock, so `lost`
    means that no line of moves wins. A lower score is better.

    A PySolFC number can be typed as that program shows it, such as ms24 or '#ms24'.

    \b
    golfsolve seed 1000
    golfsolve seed 1004 -v tripeaks --points classic
    golfsolve seed 1000 -v B --player expert
    """
    request, (number, shuffler) = _Request(**settings), settle_seed(number, shuffle)
    positions = [numbered_deal(number, each, shuffler.name) for each in request.variants]
    origin = {"shuffle": shuffler.name, "seed": number}
    request.answer(f"Seed {number} ({shuffler.name})", positions, origin, every_move=False)


@click.command()
@click.argument("files", type=options.FILE, metavar="FILE...", nargs=-1, required=True)
@options.several_variants(default="the games that a JSON file names, or else A,B,C")
@options.arrangement
@_request_options
def solve(files: tuple[str, ...], given: Arrangement, **settings: Any) -> None:
    """Solve boards that you typed or saved.

    A board is an opening or a game in progress. `golfsolve deal 1000` prints one to copy: the
    stock, the waste card, and a line for each column with its exposed card last. Suits may be left
    out. A FILE may also have many deals, one on each line, and - reads standard input.

    The answer has the best line, and the best score after each possible next move.

    Write ?? for a card that you do not know yet. If the known cards cannot win, the answer is the
    shortest way to turn up an unknown one.

    \b
    golfsolve solve board.txt -v B
    golfsolve solve decks.txt -v tripeaks --order rows,waste,stock --json
    """
    request, refused = _Request(**settings), False
    asked = request.variants if options.is_typed("--variant") else ()
    with suppress(BrokenPipeError):
        for number, file in enumerate(files):
            if file == "-" and file in files[:number]:  # it can be read only once
                continue
            try:
                for count, name, positions in _deals(file, asked, given):
                    origin = {"file": file, "shuffle": None, "seed": count, "name": name}
                    heading = display_name(file) + (f", deal {count}" if count else "")
                    heading += f" ({name})" if name and name != str(count) else ""
                    request.answer(heading, positions, origin, every_move=True)
            except InputError as error:
                complain(error)
                refused = True
    if refused:
        raise click.exceptions.Exit(BAD_INPUT)


def _deals(file: str, variants: tuple[Variant, ...], given: Arrangement) -> Iterator["Deal"]:
    """Yield a file's deals. Only an error in reading them gets the file's name."""
    from golfsolve.notation.deal_files import DealFile

    with in_file(display_name(file)), open_input(file) as opened:
        for deal in DealFile(opened, variants, given).deals():
            yield deal._replace(positions=[deduced(each, notice) for each in deal.positions])
