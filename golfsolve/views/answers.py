"""Prints the answer of `seed` or `solve`: the cards, the verdict, the next moves and the line."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from golfsolve.analysis.aims import Challenge, PointsSolution, RemovalSolution
from golfsolve.analysis.simulate import Game
from golfsolve.errors import counted, printable
from golfsolve.game.cards import UNSEEN
from golfsolve.game.position import Move, Position, cards_removed
from golfsolve.game.rules import RULES
from golfsolve.game.solution import Solution
from golfsolve.game.variants import Variant
from golfsolve.notation.games import short_names
from golfsolve.notation.writing import board_json, move_json
from golfsolve.views import cards, text
from golfsolve.views.terminal import show

_RULES = RULES | {"C": "Kings and Aces connect"}  # short enough to share a line
_MOST_LISTED = 6  # of the cards left: more are only counted
_WHOLE_DEAL = {
    "won": "The whole deal can be won.",
    "lost": "The whole deal cannot be won.",
    "unknown": "Whether the whole deal can be won depends on the unknown cards.",
}


class Answer(NamedTuple):
    """What was found for one position in one game."""

    position: Position
    best: Solution | Game
    next_moves: Sequence[Solution | Game]  # the best line that starts with each legal move
    verdict: str | None = None  # replaces the words after the game's title
    line_title: str | None = None  # replaces the heading of the line
    remarks: Sequence[str] = ()  # printed after the line


def answer_json(answer: Answer, every_move: bool) -> dict[str, Any]:
    """Return an answer's JSON fields. `next_moves` is among them only with `every_move`."""

    def figures(found: Solution | Game) -> dict[str, Any]:
        return {name: value for name, value in vars(found).items() if name != "moves"}

    fields = figures(answer.best) | {"position": board_json(answer.position)}
    fields["moves"] = list(map(move_json, answer.best.moves))
    if every_move:
        fields["next_moves"] = [move_json(way.moves[0]) | figures(way) for way in answer.next_moves]
    return fields


def show_answers(
    title: str, answers: Sequence[Answer], player: str | None, challenge: Challenge | None = None
) -> None:
    """Print one deal's answer in each game. Games that lay out the same cards share one drawing."""
    answers = [_reworded(answer, challenge) for answer in answers]
    names = short_names(answer.position.variant for answer in answers)
    for _, group in groupby(answers, key=_laid_out):
        alike = list(group)
        drawing = cards.drawing(alike[0].position)
        show(text.heading(title), "", *drawing, "", *_findings(alike, names, player), "")
    if len(answers) > text.FEW_GAMES:  # the first verdicts have scrolled away
        rows = [[names[answer.position.variant], _verdict(answer)] for answer in answers]
        show(*text.table(["Game", "Answer"], rows))


def _laid_out(answer: Answer) -> tuple[object, ...]:
    """Return a key that is equal for answers whose drawings are the same."""
    position = answer.position
    return position.variant.layout, position.columns, position.waste, position.stock


def _findings(
    alike: Sequence[Answer], names: dict[Variant, str], player: str | None
) -> Iterator[str]:
    """Yield the lines that follow the drawing."""
    for_points = isinstance(alike[0].best, PointsSolution)
    usual = [each for each in alike if each.verdict is None]
    titles = [names[each.position.variant] for each in alike]
    yield from (f"{title}: {_verdict(each)}" for title, each in zip(titles, alike, strict=True))
    if usual:
        yield from map(text.dim, _key([each.position.variant for each in usual]))
    if player:
        yield f"Played by the {player} player, who sees only what the table shows."
    if for_points and any(_stops_short(each.best) for each in usual):
        yield "The deal can be won, but for fewer points. --goal win shows that line."
    if any(each.next_moves for each in alike):
        kept = "most points" if for_points else "best score"
        yield from ["", text.heading(f"The {kept} after each possible next move")]
        yield from _next_moves(alike, titles)

    usual_title = "The line with the most points" if for_points else "The best line"
    for answer in alike:
        position, best = answer.position, answer.best
        title = answer.line_title or ("The player's moves" if player else usual_title)
        if len(alike) > 1:
            title = f"{names[position.variant]}: {title[0].lower()}{title[1:]}"
        yield from ["", text.heading(title), *_run_table(position, best.moves)]
        if answer.verdict is None:
            yield from _cards_left(position, best.moves)
        if answer.remarks:
            yield from ["", *map(printable, answer.remarks)]
    if not all(_is_proven(found) for each in usual for found in (each.best, *each.next_moves)):
        yield from ["", text.BOUND_NOTE]
        yield "To search further, try --goal score or a larger --budget."


def _key(games: Sequence[Variant]) -> list[str]:
    """Say what the games' rules and scores mean. For one game that takes one line."""
    rules = sorted({game.rule for game in games})
    if_won = ", or minus the stock if won" if any(game.stock_size for game in games) else ""
    sentences = [f"Rule {rule}: {_RULES[rule]}." for rule in rules]
    sentences.append(f"Score: cards left{if_won}.")
    return [" ".join(sentences[first : first + 2]) for first in range(0, len(sentences), 2)]


def _is_proven(found: Solution | Game) -> bool:
    return isinstance(found, Game) or found.optimal


def _stops_short(found: Solution | Game) -> bool:
    """Say whether the line leaves cards behind in a deal that may still be winnable.

    That happens to a simulated player, and to a line that gives up a win for more points.
    """
    return found.score > 0 and (isinstance(found, Game) or found.status == "won")


def _status(found: Solution | Game) -> str:
    status: str = "won" if isinstance(found, Game) else found.status
    return text.verdict("not won" if _stops_short(found) else status)


def _verdict(answer: Answer) -> str:
    if answer.verdict is not None:
        return printable(answer.verdict)
    best = answer.best
    removed = text.at_least(counted(best.removed, "card"), _is_proven(best) or best.score <= 0)
    figures = f"{removed} removed, score {text.at_most(best.score, _is_proven(best))}"
    if isinstance(best, PointsSolution):
        figures += f", {counted(best.points, 'point')}"
    return f"{_status(best)}, {figures}"


def _next_moves(alike: Sequence[Answer], titles: Sequence[str]) -> list[str]:
    """Lay out a table with a row for each next move and a column for each game."""
    by_move = [{found.moves[0]: found for found in each.next_moves} for each in alike]
    rows = []
    for move in dict.fromkeys(move for own in by_move for move in own):
        name = _draws([move]) if move.source == "stock" else text.describe(move, alike[0].position)
        rows.append([name, *(_outlook(own.get(move)) for own in by_move)])
    return text.table(["Move", *titles], rows)


def _outlook(found: Solution | Game | None) -> str:
    """Return the table cell for a next move: the score or points it leads to, and the verdict."""
    if found is None:
        return text.dim("not legal")
    if isinstance(found, PointsSolution):
        return f"{found.points:>6,} {_status(found)}"
    return f"{text.at_most(found.score, _is_proven(found)):>3} {_status(found)}"


# The line of moves


def _run_table(position: Position, moves: Sequence[Move]) -> list[str]:
    """Lay out moves with a row for each run. `check` reads this back, and finds it by its headings.

    Moves  Draw           Then play (column)
       1.                 KC (5)
     2-3.  draw TS        JC (3)
     4-7.  draw x2 to 6C  7C (6)  8S (4)
    """
    if not moves:
        return ["Moves: none"]
    layout, has_draws = position.variant.layout, any(move.source == "stock" for move in moves)
    play_width = len(f"KC ({layout.piles})  ")
    number_width = max(len("Moves"), 2 * len(str(len(moves))) + 2)

    headings = ["Draw", "Then play"] if has_draws else ["Play"]
    headings[-1] += f" ({layout.pile_word})"
    draws_width = max(text.width(_draws(row)) for row in _rows(moves, len(moves)))
    room = text.SCREEN_WIDTH - number_width - draws_width - len("  ") * has_draws
    rows, last = [], 0
    for row in _rows(moves, room // play_width):
        first, last = last + 1, last + len(row)
        numbers = text.dim(f"{first}." if first == last else f"{first}-{last}.")
        plays = [move for move in row if move.source != "stock"]
        cells = (f"{cards.coloured(move.card or UNSEEN)} ({move.source})" for move in plays)
        run = "".join(text.padded(cell, play_width) for cell in cells).rstrip()
        rows.append([numbers, _draws(row), run] if has_draws else [numbers, run])
    return text.table(["Moves".rjust(number_width), *headings], rows, right=[0])


def _rows(moves: Sequence[Move], most_plays: int) -> list[list[Move]]:
    """Return each run with the draws that come before it. A long run takes several rows."""
    rows: list[list[Move]] = [[]]
    for move in moves:
        plays = cards_removed(rows[-1])
        if plays == most_plays or (plays and move.source == "stock"):
            rows.append([])
        rows[-1].append(move)
    return rows


def _draws(row: Sequence[Move]) -> str:
    """Write a row's draws as one, with the card that the last of them turns up."""
    if not (draws := [move for move in row if move.source == "stock"]):
        return ""
    card = draws[-1].card or UNSEEN
    # "draw 3" would look like three cards.
    name = ("the " if len(card) == 1 else "") + cards.coloured(card)
    return f"draw {name}" if len(draws) == 1 else f"draw x{len(draws)} to {name}"


def _cards_left(position: Position, moves: Sequence[Move]) -> list[str]:
    """List the cards that are still in the tableau after the moves, or count them if many are."""
    if (count := position.cards_left - cards_removed(moves)) > _MOST_LISTED:
        return [f"Left: {count} cards"]
    played, piles = [move.source for move in moves], []
    for number, column in enumerate(position.columns, 1):
        if left := column[: len(column) - played.count(number)]:
            where = f"{position.variant.layout.pile_word} {number}"
            piles.append(f"{' '.join(map(cards.coloured, left))} in {where}")
    return text.labelled("Left:", piles, ",") if piles else []


# Lines that aim to turn up a card, or to remove cards of one rank


def _reworded(answer: Answer, challenge: Challenge | None) -> Answer:
    """Return the answer, with its own verdict, title and remarks if the usual ones mislead."""
    best = answer.best
    if not isinstance(best, Solution):
        return answer
    if challenge and isinstance(best, RemovalSolution):
        is_met = best.removed_of_rank == challenge.most_possible(answer.position)
        if is_met or not best.reveals:
            return _for_challenge(answer, best, challenge)
    if not answer.position.unknown_count:
        return answer
    if best.reveals:
        return _for_reveal(answer, best, challenge)
    if best.status == "lost":
        remark = "No line can turn up an unknown card (??), so those cannot change the result."
        return answer._replace(remarks=[remark])
    if best.status == "unknown":
        verdict = "unknown: the budget ran out before any line turned up a ??"
        return answer._replace(next_moves=(), verdict=verdict, remarks=["Try a larger --budget."])
    remarks = ["The known cards are enough to win."]
    if any(move.card == UNSEEN for move in best.moves):
        remarks.append("A stock card that is not known yet (??) might allow a better score.")
    verdict = f"won, {counted(best.removed, 'card')} removed, score {best.score}"
    return answer._replace(next_moves=(), verdict=verdict, remarks=remarks)


def _for_reveal(answer: Answer, best: Solution, challenge: Challenge | None) -> Answer:
    """Return the answer, reworded for a line that turns up an unknown card."""
    variant, cards = answer.position.variant, "cards" if best.reveals[1:] else "card"
    aim = f"remove {challenge.counted(challenge.cards)}" if challenge else "win"
    unknown = f"the unknown {cards} in {text.where(best.reveals, variant)}"
    how = "Play this line, which turns up" if best.moves else "You can already see"
    write = "Then write" if best.moves else "Write"
    remarks = [f"{how} {unknown}.", f"{write} the {cards} over the ??, and ask again."]
    if best.moves and not variant.is_small:
        remarks.append("This game is large, so the search had a budget: a shorter line may exist.")
    verdict = f"unknown: the cards known so far are not enough to {aim}"
    title = f"The way to an unknown card, in {counted(len(best.moves), 'move')}"
    return Answer(answer.position, best, (), verdict, title, remarks)


def _for_challenge(answer: Answer, best: RemovalSolution, challenge: Challenge) -> Answer:
    """Return the answer, reworded for a line that removes cards of one rank (--remove)."""
    removed, moves = challenge.counted(best.removed_of_rank), counted(len(best.moves), "move")
    verdict = f"{removed} removed in {moves}"
    if best.removed_of_rank < challenge.cards:
        most = f"only {removed} can be removed, in {moves}"
        verdict = most if best.removed_of_rank else f"{removed} can be removed"
    remarks = [_WHOLE_DEAL[best.status]]
    if not best.optimal:
        remarks.append("A card that is not known yet (??) might allow a shorter line.")
    return Answer(answer.position, best, (), verdict, "The shortest line", remarks)
