"""What `play` shows each turn, as text or as JSON. A one-deck game fits an 80 by 24 screen."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import Any

from click import style

from golfsolve.analysis.course import Scorecard, expert_and_best
from golfsolve.analysis.odds import Odds
from golfsolve.coach.advice import Coach
from golfsolve.coach.attempt import Attempt
from golfsolve.coach.session import HELP, Reply, Session, Settings
from golfsolve.coach.typed import one_card
from golfsolve.errors import AmbiguousError, as_flags, counted, listed, printable
from golfsolve.game.cards import UNSEEN, could_be
from golfsolve.game.position import Move, Position
from golfsolve.game.rules import PAR, RULES
from golfsolve.notation.seeds import numbered_deal
from golfsolve.notation.writing import board_json
from golfsolve.views import cards, text
from golfsolve.views.odds import VALUE_NAMES, odds_json, stated
from golfsolve.views.review import against_par, fair_review_lines, review_json, scorecard_lines
from golfsolve.views.text import SCREEN_WIDTH, dim, heading, labelled, wrapped

_STOCK_SHOWN, _MOVES_TOLD, _CHOICES_IN_ONE_COLUMN = 16, 3, 18
_MISTAKES_LISTED, _MISTAKES_LISTED_IN_A_ROUND = 5, 1
_DEAL_VERDICTS = {"won": "could be won", "lost": "could not be won", "unknown": "was not decided"}


def state_json(session: Session, reply: Reply) -> dict[str, Any]:
    """Return the object that `play --json` prints after each line."""
    coach, holes, notices = session.coach, session.round, list(map(as_flags, reply.notices))
    outlook, line = coach and coach.outlook(), coach and coach.line()
    if coach and coach.attempt.number > 1 and outlook in ("retry", "lost"):
        notices.append(_no_way_on(coach, outlook))
    fields = {
        "variant": session.settings.variant.name,
        "seed": session.origin.seed,
        "position": coach and board_json(coach.view),
        "needs": coach.view.needs if coach else [],
        **odds_json(coach.advice() if coach else None),
        "over": bool(coach and coach.is_over),
        "score": coach and coach.view.score,
        "try": coach and coach.attempt.number,
        "outlook": outlook,
        "reveals": line.reveals if line else [],
        "round": None,
        "notices": notices,
        "error": reply.error and as_flags(reply.error),
    }
    if ambiguity := session.ambiguity:
        fields["choices"] = [
            {"option": as_flags(option), "waste": waste, "draw": draw, "exposed": exposed}
            for option, _, waste, draw, exposed in ambiguity.choices
        ]
    if holes:
        scores = {"scores": session.scores, "total": sum(session.scores), "par": PAR * holes.holes}
        fields["round"] = {"hole": holes.hole, "holes": holes.holes, **scores}
    if coach and coach.challenge:
        fields["removed_of_rank"] = coach.challenge.removed_by(*coach.game.moves)
    if coach and coach.is_over:
        best = coach.best_possible()
        fields |= {"review": review_json(coach.review()), "status": best and best.status}
    return fields | {"help": HELP} if reply.command == "help" else fields


# The prompt


def prompt(session: Session) -> str:
    """Return the prompt, which asks for whatever the coach is waiting for."""
    coach = session.coach
    if session.ambiguity:
        return "Which choice? > "
    if not coach:
        return "board> "
    if session.awaits_board_end:
        return "The board is complete. Press Enter to start> "
    if coach.is_over and session.has_more_holes:
        return "Type n for the next hole> "
    if needs := coach.view.needs:
        if needs == ["stock"]:
            return "Which card did you draw? > "
        piles = text.where(needs, coach.view.variant)
        return f"Which card{'s' if needs[1:] else ''} turned up in {piles}? > "
    return "Draw a card. If it is a 4, type `d 4`> " if asks_for_a_draw(session) else "> "


def asks_for_a_draw(session: Session) -> bool:
    """Say whether the advice is to draw a card that the player will have to name."""
    if not (coach := session.coach) or coach.attempt.dealt_view:
        return False
    odds = coach.advice()
    is_draw = odds and odds.moves and odds.moves[0].source == "stock"
    return bool(is_draw and coach.view.begin("stock").needs)


# The table and the advice


def turn(session: Session, message: Sequence[str] = (), is_thinking: bool = False) -> list[str]:
    """Return the table, the message, and then the advice or the game's result.

    While the coach `is_thinking`, leave out all that would have to be worked out.
    """
    if not (coach := session.coach):
        return [*message, *_board_help(session.settings)]
    view = coach.view
    odds = coach.advice() if session.shows_advice and not is_thinking else None
    is_spent = odds and coach.outlook() == "retry" and view.unknown_count  # no move is of any use
    run = coach.advised_run() if odds and odds.moves and not is_spent else []
    marks = {pile: cards.ASKED for pile in view.needs if pile != "stock"}
    if not (view.needs or coach.is_over):
        marks = {pile: cards.PLAYABLE for pile, card in view.exposed() if view.accepts(card)}
    if run and run[0].source != "stock":
        marks[run[0].source] = cards.ADVISED
    lines = [_heading(session, coach), *cards.tableau(view, marks), ""]
    lines += [_waste_and_stock(view, bool(run) and run[0].source == "stock"), *message]
    if is_thinking or view.needs:
        return lines
    if coach.is_over:
        return lines + (_end_of_hole(session, coach) if session.round else _end_of_game(coach))
    if odds:
        lines += _advice(run, view, _outlook(coach, odds))
    if odds and session.is_hinted:
        return lines + _hints(coach, odds)
    is_first_move = not (coach.game.steps or coach.attempt.number > 1 or session.scores)
    if not (is_first_move or odds or marks):
        lines.append(dim("No card can be played: d draws."))
    return lines + _tips(session, coach) if is_first_move else lines


def _board_help(settings: Settings) -> list[str]:
    game = settings.variant
    shape = "column, its exposed card last" if game.layout.is_columns else "row, top first"
    how = f"Type the board of {game.title}: a line for each {shape}, and then one like "
    how += "`Waste: 4C`. Suits may be left out. An empty line ends the board."
    tips = []
    if settings.peek or settings.as_dealt:
        tips.append("Add a line like `Stock: 3 K 7`, next card first.")
    elif game.face_down:
        tips.append(
            "?? is a card face down, and - one that is gone. At the start of a game one line will "
            "do: the cards that show, from the left, and then the waste card."
        )
    if game.stock_size and not (settings.peek or settings.as_dealt):
        tips.append("In the middle of a game, add a line like `Stock: 12 cards`.")
    tips.append("Or type `new random` to be dealt a game.")
    return [line for paragraph in (how, *tips) for line in wrapped(paragraph)]


def _tips(session: Session, coach: Coach) -> list[str]:
    """Tell a new player the rule, and what to type."""
    view, rule = coach.view, RULES[coach.view.variant.rule]
    names_draws = view.stock_hidden and not coach.attempt.dealt_view
    draw = "`d 4` if you drew a 4" if names_draws else "d to draw"
    tips = [f"Type the number above a * card{f', or {draw}' if view.stock else ''}."]
    if session.shows_advice:
        tips.append("Enter makes the >advised< move, and `run` all of them. See also `help`.")
    else:
        rule = f"A card plays on the next rank up or down, and {rule}. "
        rule += "Your score is the cards left" + f", and par is {PAR}" * bool(session.round) + "."
        tips = [*wrapped(rule), f"{tips[0]} `hint` advises. See also `help`."]
    return list(map(dim, tips))


def _heading(session: Session, coach: Coach) -> str:
    words, (shuffle, seed), holes = [session.settings.variant.title], session.origin, session.round
    if holes:
        so_far = f" ({against_par(holes.earlier_scores)})" if holes.earlier_scores else ""
        words.append(f"hole {holes.hole} of {holes.holes}{so_far}")
    if seed is not None:
        words.append(f"seed {seed}" if shuffle == "politaire" else f"{shuffle} seed {seed}")
    if coach.attempt.number > 1:
        words.append(f"try {coach.attempt.number}")
    if not (coach.is_over or coach.view.needs):
        words.append(f"move {len(coach.game.moves) + 1}")
    wanted = coach.still_wanted
    left = f"{counted(coach.view.cards_left, 'card')} left"
    return heading(", ".join([*words, f"{wanted.counted(wanted.cards)} to go" if wanted else left]))


def _waste_and_stock(view: Position, is_advised: bool) -> str:
    waste = f" Waste: {cards.coloured(view.waste, True) if view.waste else 'empty'}"
    if not view.variant.stock_size:
        return waste
    label = text.highlighted(">Stock<") if is_advised else " Stock:"
    stock = " ".join(map(cards.coloured, view.stock[:_STOCK_SHOWN]))
    stock += " ..." if len(view.stock) > _STOCK_SHOWN else ""
    if view.stock_hidden or set(view.stock) == {UNSEEN}:
        stock = counted(len(view.stock), "card")
    return f"{waste}   {label} {stock if view.stock else 'empty'}"


def _advice(run: Sequence[Move], view: Position, outlook: str) -> list[str]:
    """Return the advised moves in bold, then the `outlook` sentence, on one line if both fit."""
    steps = _steps(run)
    if play := next((move for move in run if move.source != "stock"), None):
        steps[steps.index(_steps([play])[0])] = f"play {text.describe(play, view)}"
    if steps[1:] and steps[-1].startswith("draw"):
        steps[-1] = f"and {steps[-1]}"
    if steps[1:] and not steps[1].startswith("and"):
        steps[1] = f"then {steps[1]}"
    action = sentence(", ".join(steps)) if run else ""
    if action and len(action) + len(outlook) < SCREEN_WIDTH:
        return [f"{heading(action)} {outlook}"]
    lines = wrapped(action.replace(" (", "_("))  # so that a card and its pile stay together
    return [*(heading(line.replace("_(", " (")) for line in lines), *wrapped(outlook)]


def _steps(moves: Sequence[Move]) -> list[str]:
    """Name moves in short: `7C (1)` for a play, and `draw x3` for three draws together."""
    steps = []
    for is_draw, group in groupby(moves, lambda move: move.source == "stock"):
        own = [f"{move.card} ({move.source})" for move in group]
        steps += [f"draw x{len(own)}" if own[1:] else "draw"] if is_draw else own
    return steps


def _outlook(coach: Coach, odds: Odds) -> str:
    """Say what the player can hope for: a chance, an expected score, or where the line leads."""
    outlook, line, asked = coach.outlook(), coach.line(), coach.challenge
    if not (outlook and line):
        if asked and coach.is_hopeless():
            return sentence(_no_way_on(coach, "lost"))
        if asked:
            return "No sure way yet, so the advice plays to clear the tableau."
        if coach.goal == "win" and odds.exact and not odds.value:
            return "It cannot be won now: the advice plays for the score."
        return f"{VALUE_NAMES[coach.goal]}: {stated(odds, coach.goal, 1)}."
    moves = counted(len(line.moves), "move")
    if outlook == "reveal":
        where = text.where(line.reveals, coach.view.variant)
        return f"No sure win yet: {moves} will turn up an unknown card in {where}."
    if outlook == "win" and asked:
        return f"This is sure to meet the challenge, in {moves}."
    if outlook == "win":
        return f"This is a sure win, in {moves}, with a score of {line.score}."
    if outlook == "unknown":
        return "The search found no win, but it could not rule one out."
    if asked or (outlook == "retry" and coach.view.unknown_count):
        return sentence(_no_way_on(coach, outlook))
    score = text.at_most(line.score, line.optimal)
    if outlook == "lost":
        return f"No try can win from this start. The best score from here is {score}."
    return f"This try cannot win, and its best score is {score}: type `retry` to start again."


def _no_way_on(coach: Coach, outlook: str) -> str:
    """Say that no try can win, or for the outlook "retry" that only another one can."""
    asked = coach.challenge
    aim = f"remove {asked.counted(asked.cards)}" if asked else "win"
    if outlook == "lost":
        return f"no try can {aim} from this starting position"
    return f"this try can neither {aim} nor turn up an unknown card: type `retry`"


def _hints(coach: Coach, odds: Odds) -> list[str]:
    """List what each move is worth, and the whole way to a sure win or to an unknown card."""
    line, hints = coach.line(), []
    for move in odds.moves:
        worth = stated(move, coach.goal, 1)
        if line and coach.goal == "win":
            worth = "wins" if move.value else "loses" if move.exact else "may lose"
        hints.append(f"{_steps([move])[0]} {worth}")
    have_values = not line.reveals if line else not coach.challenge
    lines = labelled("Moves:", hints, ",") if have_values and hints[1:] else []
    # The advice itself stops at the first unknown card that turns up.
    if line and line.status != "lost" and len(line.moves) > len(coach.advised_run()):
        lines += labelled("The way there:", _steps(line.moves), ",")
    return lines


# The end of a game


def _end_of_game(coach: Coach) -> list[str]:
    """Return the result, the review of a first try, and what a retry could still do."""
    start, best = coach.attempt.as_seen.start, coach.best_possible()
    lines, is_first_try = [_result(coach)], coach.attempt.number == 1
    can_be_judged = start.stock_hidden or (is_first_try and not start.unknown_count)
    if can_be_judged and (review := coach.review()):
        lines += fair_review_lines(start, review, coach.goal, _MISTAKES_LISTED)
    if best and not coach.challenge:
        verdict = [] if coach.is_won else [f"this deal {_DEAL_VERDICTS[best.status]}"]
        if facts := verdict + [f"the best score is {best.score}"] * best.optimal:
            lines.append(f"Knowing every card, {': '.join(facts)}.")
    if not (coach.is_won or coach.is_hopeless()):
        lines.append("Type `retry` to restart the deal with the cards that you have seen.")
    elif not coach.is_won and (coach.challenge or not best):
        lines += wrapped(f"The cards that you have seen prove that {_no_way_on(coach, 'lost')}.")
    return [*lines, dim("You can type undo, save FILE, new random or quit")]


def _result(coach: Coach) -> str:
    result = style("You won", "green", bold=True) if coach.is_won else heading("No move is left")
    result += f" on try {coach.attempt.number}" if coach.attempt.number > 1 else ""
    if not (asked := coach.challenge):
        return f"{result}, with a score of {coach.view.score}."
    removed, moves = asked.removed_by(*coach.game.moves), counted(len(coach.game.moves), "move")
    return f"{result}: {asked.counted(removed)} removed, in {moves}."


def _end_of_hole(session: Session, coach: Coach) -> list[str]:
    """Return the hole's result and short review, the scorecard so far, and at last the verdict."""
    variant, (shuffle, seed), scores = session.settings.variant, session.origin, session.scores
    review = coach.review()
    assert review and shuffle and seed is not None
    seeds = range(seed + 1 - len(scores), seed + 1)
    others = [expert_and_best(numbered_deal(n, variant, shuffle), coach.goal) for n in seeds]
    expert, best = zip(*others, strict=True)
    judged = fair_review_lines(coach.view, review, coach.goal, _MISTAKES_LISTED_IN_A_ROUND)
    lines = [_result(coach), *filter(None, judged)]
    lines += scorecard_lines(scores, expert, Scorecard(variant, list(best)))
    if session.has_more_holes:
        return lines
    total, par = sum(scores), PAR * len(scores)
    verdict = f"The round {'made' if total <= par else 'missed'} par, which is {par}."
    if total <= 0:
        verdict = "You won the round, with a total of zero or less."
    again = f"`new random` starts another round, and `new {seeds[0]}` this one again."
    return [*lines, "", heading(verdict), dim(again)]


# What a typed line did


def reply_lines(
    session: Session, reply: Reply, line: str, before: Attempt | None, was_to_draw: bool
) -> list[str]:
    """Say why a line was refused or what it did, and give any notices.

    `before` is the game as it stood when the line was typed, and `was_to_draw` says whether the
    prompt then asked for a draw.
    """
    command, error, coach = reply.command, reply.error, session.coach
    if error:
        lines = [style(part, "yellow") for part in wrapped(sentence(error))]
    elif command == "help":
        lines = text.table((), [(heading(typed), HELP[typed]) for typed in _commands(session)])
    else:
        lines = wrapped(_what_happened(before, coach.attempt, command)) if coach and before else []
    if ambiguity := session.ambiguity:
        lines += _choices(ambiguity)
    elif was_to_draw and not command and one_card(line):
        typed = printable(line.strip())
        mend = f"`d {typed}`" if error else f"`undo` and then `d {typed}`"
        lines.append(f"If {typed} is the card that you drew, type {mend}.")
    elif error and coach:
        lines += _play_that_was_meant(line.strip(), coach.view)
    elif error and session.board.was_just_refused:
        lines += _kept_lines(session.board.lines)
    return lines + [dim(part) for each in reply.notices for part in wrapped(sentence(each))]


def _choices(ambiguity: AmbiguousError) -> list[str]:
    """Number the ways to read a board. Many stand side by side, so that the first stay in view."""
    head, *rows = ambiguity.table([str(number + 1) for number in range(len(ambiguity.choices))])
    if len(rows) <= _CHOICES_IN_ONE_COLUMN:
        return [head, *rows]
    half, width = (len(rows) + 1) // 2, SCREEN_WIDTH // 2 - 1
    pairs = zip_longest([head, *rows[:half]], [head, *rows[half:]], fillvalue="")
    return [f"{left[:width]:{width}} {right[:width]}" for left, right in pairs]


def _commands(session: Session) -> list[str]:
    """Return the keys of HELP that are of use in this game."""
    is_dealt = session.attempt and session.attempt.dealt_view
    unused = ("retry" if session.round else "next", *(("d 4", "7, kh", "fix") if is_dealt else ()))
    return [typed for typed in HELP if not typed.startswith(unused)]


def sentence(message: str) -> str:
    """Give a message a full stop, and a capital unless it starts with a card or a quotation."""
    words = printable(as_flags(message).removesuffix("."))
    return (words[0].upper() + words[1:] if words[1:2].islower() else words) + "."


def _play_that_was_meant(typed: str, view: Position) -> list[str]:
    """Return a tip if the typed number, read as a pile, is also the rank of a playable card."""
    card, word = typed.isdigit() and one_card(typed), view.variant.layout.pile_word
    plays = (move for move in view.legal_moves() if move.source != "stock" and move.card)
    meant = next((move for move in plays if card and could_be(card, str(move.card))), None)
    if not meant or view.needs:
        return []
    return [f"A number names a {word}. To play the {meant.card}, type {meant.source}."]


def _kept_lines(lines: Sequence[str]) -> list[str]:
    example = min(len(lines), 2)
    return [
        "This is kept:" if len(lines) == 1 else "These lines are kept:",
        *(f"{number:>3}  {printable(line)}" for number, line in enumerate(lines, 1)),
        f"To retype one line, such as line {example}, type `fix {example}` followed by its cards.",
        "You can also add a missing line, or retype the whole board. `new` clears it.",
    ]


def _what_happened(before: Attempt, now: Attempt, command: str | None) -> str:
    """Describe the moves that a line made or took back."""
    if command not in (None, "run", "undo", "retry"):
        return ""
    if now.number != before.number:
        return _restarted(now) if command == "retry" else "Took back the retry."
    old, new = before.as_seen, now.as_seen
    if command == "undo":
        undone = len(old.steps) - len(new.steps)
        return f"Took back {counted(undone, 'move') if undone else 'the card that you named'}."
    made = [_in_words(move, new.now) for move in new.moves[len(old.steps) :]]
    if len(made) > _MOVES_TOLD:
        return f"You made {len(made)} moves."
    return f"You {listed(made)}." if made else ""


def _restarted(attempt: Attempt) -> str:
    start = attempt.history.start
    if attempt.dealt_view:
        return "The deal starts again."
    if start.cards_left < start.variant.tableau_size:
        return (
            "This try starts from the board that you gave, so go back to that in your game. "
            "If you can only restart the whole deal, type `new` and give its opening."
        )
    return "Restart the deal in your game too."


def _in_words(move: Move, view: Position) -> str:
    if move.source == "stock":
        return f"drew the {move.card}" if move.card else "drew a card"
    return f"played the {text.describe(move, view)}"
