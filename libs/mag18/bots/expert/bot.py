"""The bot itself, which hands each step to the module for it."""

from collections.abc import Callable, Mapping

from mag18.bots.bot import Bot, step_to_decide
from mag18.bots.expert import dividends, draft, runs, stations, stock, track, trains
from mag18.bots.expert.outlook import Outlook
from mag18.bots.expert.tuned import TUNED
from mag18.game import Game
from mag18.moves import BuyTrainFromMinor, Move
from mag18.words import Step

DECISIONS: Mapping[Step, Callable[[Outlook], Move]] = {
    Step.DRAFT: draft.pick,
    Step.STOCK: stock.trade,
    Step.TRACK: track.lay,
    Step.STATION: stations.place,
    Step.SCRAP: trains.scrap,
    Step.RUN: runs.run,
    Step.BUY_TRAIN: trains.buy,
    Step.DIVIDEND: dividends.pay,
}


class ExpertBot(Bot):
    """Forecasts the rest of the game, and makes the move that should leave it furthest ahead at the end.

    It chooses from its seed and the position alone, and its thinking is bounded in steps.
    """

    tuned = TUNED

    def choose(self, game: Game) -> Move:
        return DECISIONS[step_to_decide(game)](Outlook(game, game.state.seat, self.seed, self.tuned))

    def accept_offer(self, game: Game, move: BuyTrainFromMinor) -> bool:
        owner = game.minors[move.seller].owner
        return owner is not None and trains.is_worth_selling(Outlook(game, owner, self.seed, self.tuned), move)

    def agree_to_end(self, game: Game) -> bool:
        """Not when that would hand the win to the player who asks."""
        scores = game.scores
        return scores.pop(game.state.seat) <= max(scores.values())
