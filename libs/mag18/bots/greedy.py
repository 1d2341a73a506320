"""An opponent that takes what looks best now, by rules of thumb."""

from collections.abc import Callable, Mapping

from mag18.bots import building, investing, running
from mag18.bots.bot import Bot, step_to_decide
from mag18.bots.neutral import neutral_move
from mag18.game import Game
from mag18.moves import Move
from mag18.words import Step

ADVICE: Mapping[Step, Callable[[Game], Mapping[Move, float]]] = {
    Step.DRAFT: investing.picks,
    Step.STOCK: investing.trades,
    Step.TRACK: building.lays,
    Step.STATION: building.stations,
    Step.SCRAP: running.scraps,
    Step.RUN: running.runs,
    Step.BUY_TRAIN: running.purchases,
    Step.DIVIDEND: investing.dividends,
}
"""For each step, some legal moves and roughly what each gains."""


class GreedyBot(Bot):
    """Builds towards revenue, runs its best, trades up to bigger trains, and buys the shares that should rise.

    It makes the move that gains most, or the neutral move if none gains. The seed settles ties.
    """

    def choose(self, game: Game) -> Move:
        gains = ADVICE[step_to_decide(game)](game)
        most = max(gains.values(), default=0)
        if most <= 0:
            return neutral_move(game)
        best = [move for move, gain in gains.items() if gain == most]
        return self.dice(game).choice(best) if len(best) > 1 else best[0]
