"""The weakest opponent."""

from collections import defaultdict

from mag18.bots.bot import Bot, step_to_decide
from mag18.game import Game
from mag18.moves import BuyTrainFromMinor, Move, ScrapTrain


class RandomBot(Bot):
    """Draws a kind of move, and then a move of that kind, so that a pass is as likely as a tile.

    It makes no offers to other players, and scraps a train only when it has two.
    """

    def choose(self, game: Game) -> Move:
        step_to_decide(game)
        kinds: dict[type, list[Move]] = defaultdict(list)
        for move in game.legal_moves:
            if _is_considered(game, move):
                kinds[type(move)].append(move)
        dice = self.dice(game)
        return dice.choice(dice.choice(list(kinds.values())))


def _is_considered(game: Game, move: Move) -> bool:
    match move:
        case BuyTrainFromMinor(seller=seller):
            return game.minors[seller].owner == game.to_act
        case ScrapTrain():
            return len(game.state.minor.trains) > 1
    return True
