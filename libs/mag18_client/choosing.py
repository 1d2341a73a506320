"""Players that know no rules: they pick among the legal moves that the server lists. They cost next to nothing."""

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Iterable, Mapping
from random import Random
from typing import Protocol

from mag18_api.v1.choices_pb2 import LegalMove
from mag18_api.v1.game_service_pb2 import CommandResult
from mag18_api.v1.moves_pb2 import Move
from mag18_api.v1.view_pb2 import GameView
from mag18_client.versions import GameRef

APPETITE: Mapping[str, float] = {
    "buy_share": 8,
    "lay_tile": 8,
    "buy_train": 6,
    "run_best": 4,
    "place_station": 2,
    "sell_shares": 0.1,
    "scrap_train": 0.05,
    "buy_train_from_minor": 0,  # It would be an offer, and wait for an answer.
}
"""How likely each kind of move is, against 1 for a pass or any other."""


class Mover(Protocol):
    """`client.games`, or one of its streams."""

    def play(self, game: GameRef, move: Move, *, with_legal_moves: bool) -> Awaitable[CommandResult]: ...


def pick(legal_moves: Iterable[LegalMove], dice: Random) -> Move:
    """Draw a kind of move, and then a move of that kind."""
    kinds: dict[str, list[Move]] = defaultdict(list)
    for legal in legal_moves:
        kinds[str(legal.move.WhichOneof("kind"))].append(legal.move)
    (moves,) = dice.choices(list(kinds.values()), [APPETITE.get(kind, 1) for kind in kinds])
    return dice.choice(moves)


async def play_out(
    game: GameView | CommandResult, movers: Mapping[int, Mover], dice: Random
) -> AsyncIterator[CommandResult]:
    """Play every seat, each through its own mover, until there is no move to make. Gives the result of each."""
    while game.legal_moves:
        game = await movers[game.waiting_for[0]].play(game, pick(game.legal_moves, dice), with_legal_moves=True)
        yield game
