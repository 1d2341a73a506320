"""A started game with an account in each seat, and moves to play in it."""

from dataclasses import dataclass
from functools import cache

from mag18 import BuyTrainFromMinor, Game, RandomBot, play_game
from mag18_table.commands import SeatPlan
from mag18_table.settings import TableSettings
from tests.support.services import Player

SEED = 7


@cache
def scripted(players=3):
    """A whole game with the setup of `start_game`, in which nobody makes an offer."""
    return play_game([RandomBot(seat) for seat in range(players)], SEED)


@dataclass
class Started:
    """It has a `game_id` and a `version`, so the SDK takes it as a game. `game` is the library's copy."""

    game_id: str
    version: int
    players: list[Player]
    game: Game

    @property
    def acting(self):
        return self.players[self.game.to_act - 1]

    @property
    def next_move(self):
        return scripted(len(self.players)).history[len(self.game.history)].move

    async def play(self, move=None, **options):
        move = move or self.next_move
        result = await self.acting.client.games.play(self, move, **options)
        self.version, self.game = result.version, self.game.play(move)
        return result

    async def play_until(self, condition):
        while not condition(self.game):
            await self.play()


async def start_game(new_player, players=3, settings=TableSettings(), **options):  # noqa: B008
    host, *guests = seated = [await new_player() for _ in range(players)]
    seats = [SeatPlan(player.account_id) for player in seated]
    game_id = (await host.client.games.create(players, settings, seats=seats, seed=SEED, **options)).game_id
    for guest in guests:
        await guest.client.games.join(game_id)
    started = await host.client.games.start(game_id)
    return Started(game_id, started.version, seated, Game.new(players, SEED, settings.options))


async def play_to_offer(started):
    """Play on until the seat to act may offer for another player's train. Gives that offer, and the seller."""
    while True:
        game = started.game
        for move in game.legal_moves:
            if isinstance(move, BuyTrainFromMinor) and (owner := game.minors[move.seller].owner) != game.to_act:
                return move, started.players[owner - 1]
        await started.play()
