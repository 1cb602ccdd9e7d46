"""A game by a simulated player, who sees only what the table shows."""

from dataclasses import dataclass
from functools import reduce

from golfsolve.errors import InputError
from golfsolve.game.history import History
from golfsolve.game.position import Move, Position, cards_removed
from golfsolve.game.rules import PLAYERS, Goal, Player, find_goal, one_of
from golfsolve.game.validation import require_position
from golfsolve.game.view import following, view_of
from golfsolve.progress import Heartbeat, no_progress


@dataclass(frozen=True)
class Game:
    """How one game went. A loss proves nothing about the deal."""

    won: bool
    removed: int
    score: int
    moves: tuple[Move, ...]


def simulate(position: Position, player: str = "expert", goal: str | None = "win") -> Game:
    """Let "random", "greedy", "ordinary" or "expert" play. Only the expert heeds the goal."""
    require_position(position)
    if position.stock_hidden:
        raise InputError("a player needs a real deal to play, with its stock in order: use odds")
    return play_game(position, one_of(PLAYERS, player, "player"), find_goal(goal or "win"))


def play_game(
    position: Position, player: Player, goal: Goal, heartbeat: Heartbeat = no_progress
) -> Game:
    """Play a game to its end, given a position and options that have been checked."""
    if player == "expert":
        game = _by_expert(position, goal, heartbeat)
    else:
        from golfsolve.hidden.quick import line_of

        game = reduce(History.after, line_of(position, player)[0], History(position))
    return Game(not game.now.cards_left, cards_removed(game.moves), game.now.score, game.moves)


def _by_expert(position: Position, goal: Goal, heartbeat: Heartbeat) -> History:
    """Let the expert play. It is shown only the view, and the real cards as they turn up."""
    from golfsolve.hidden.expert import Expert

    game, view, expert = History(position), view_of(position), Expert(position.variant, heartbeat)
    while moves := view.legal_moves():
        source = expert.choose(view, goal) if moves[1:] else moves[0].source
        game = game.after(source)
        view = following(view, source, game.now)
    return game
