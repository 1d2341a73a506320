"""A complete bot. Try it with `mag18 selfplay examples/bot.py random`."""

from mag18 import Bot, BuyShare, BuyTrain, Game, LayTile, Move, Pass, PayDividend, Step


class Investor(Bot):
    """Lays the cheapest track, runs its best, buys the biggest train and the dearest share, and pays out."""

    def choose(self, game: Game) -> Move:
        if game.state.step is Step.RUN:
            return game.suggested_runs()[0].moves[0]
        moves = list(game.legal_moves)
        self.dice(game).shuffle(moves)
        return max(moves, key=lambda move: self.appeal(game, move))

    def appeal(self, game: Game, move: Move) -> float:
        match move:
            case LayTile():
                return 100 - game.describe(move).cost
            case BuyTrain(train):
                return train
            case BuyShare(major):
                return game.majors[major].price
            case PayDividend(total):
                return total
        return 0 if move == Pass() else -1
