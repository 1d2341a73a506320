"""Greedy bots with simple improvements, to tune and measure the expert against."""

from cachetools import LRUCache, cached

from mag18 import (
    BuyShare,
    BuyTrain,
    DraftMinor,
    Game,
    GreedyBot,
    Major,
    Move,
    Pass,
    Phase,
    SellShares,
    Step,
)
from mag18.bots import neutral_move
from mag18.bots.expert.tuned import TUNED
from mag18.components import MAJORS
from mag18.events import DividendPaid


class SharpBot(GreedyBot):
    """Drafts minors in the expert's order, buys a second 2-train early, and tries every set of rail cars."""

    def choose(self, game: Game) -> Move:
        state = game.state
        if state.step is Step.RUN and not state.supporters and (runs := game.suggested_runs()):
            return (max(runs, key=lambda run: run.revenue) if state.last_turn else runs[0]).moves[0]
        move = super().choose(game)
        if isinstance(move, DraftMinor):
            worth = TUNED.maps[state.edition.name].minors
            picks = [each for each in game.legal_moves if isinstance(each, DraftMinor)]
            return max(picks, key=lambda pick: worth[pick.minor])
        if move == Pass() and state.phase is Phase.YELLOW and game.refusal(BuyTrain(2)) is None:
            return BuyTrain(2)
        return move


class RolloutBot(SharpBot):
    """Also plays the game to its end once in each stock round, and holds the shares that gained most there."""

    def choose(self, game: Game) -> Move:
        state = game.state
        if state.step is not Step.STOCK:
            return super().choose(game)
        gains = {major: worth - state.majors[major].price for major, worth in _rollout(game).items()}
        if best := _best_purchase(game, gains):
            return BuyShare(best)
        for major in sorted(gains, key=gains.__getitem__):
            if game.refusal(sale := SellShares(major, 1)) is None and (after := game.play(sale)).to_act == state.seat:
                better = _best_purchase(after, gains) if after.state.step is Step.STOCK else None
                if better and gains[better] > 1.5 * gains[major] + 30:
                    return sale
        return neutral_move(game)


def _best_purchase(game: Game, gains: dict[Major, float]) -> Major | None:
    """By the gain for each forint, until there is cash to spare."""
    state = game.state
    is_rich = state.cash[state.actor] > 150 * (state.edition.certificate_limit - state.certificates(state.seat))
    offered = [major for major, gain in gains.items() if gain > 0 and game.refusal(BuyShare(major)) is None]
    return max(offered, key=lambda major: gains[major] / (1 if is_rich else state.majors[major].price), default=None)


@cached(LRUCache(1), key=lambda game: (game.state.setup, game.state.turn, game.state.board))
def _rollout(game: Game) -> dict[Major, float]:
    """What one share of each major brings if greedy bots play on. The bots at one table share the work."""
    game, bot = Game(game.state), GreedyBot()
    while not game.is_over:
        game = game.play(bot.choose(game))
    worth = {id: float(major.price) for id, major in game.majors.items()}
    for event in game.events:
        if isinstance(event, DividendPaid):
            worth[event.major] += event.total / MAJORS[event.major].shares
    return worth
