"""How the greedy bot runs, buys and scraps trains.

It scraps a train only to buy a bigger one. So it buys a limited number, and its games come to an end (rule 14.3).
"""

from mag18.components import CONSTANTS
from mag18.game import Game
from mag18.moves import BuyRailCar, BuyTrain, Move, ScrapTrain, UseSupporter
from mag18.rules.routes import Run
from mag18.search.reach import reached_stops
from mag18.state import State
from mag18.suggestions import run_of
from mag18.words import Supporter


def runs(game: Game) -> dict[Move, float]:
    """Free help first, then each rail car that earns more than it costs, then the best run."""
    state = game.state
    for free in UseSupporter(Supporter.SMFVR), UseSupporter(Supporter.MA, max(state.minor.trains)):
        if game.refusal(free) is None:
            return {free: 1}
    run = game.best_run()
    if run is None:
        return {}
    # Trying one car at a time takes half the searches of trying every set, and seldom earns less.
    for purchase in map(BuyRailCar, reversed(state.edition.rail_cars)):
        if game.refusal(purchase) is None and _gain(game, purchase, run) > 0:
            return {purchase: 1}
    return {run_of(run.routes): 1}


def _gain(game: Game, purchase: BuyRailCar, without: Run) -> int:
    """In the last phase only revenue matters, since a minor's cash scores nothing (rule 15.2)."""
    run = game.play(purchase).best_run()
    if run is None:
        return 0
    if game.state.last_turn:
        return run.revenue - without.revenue
    return run.total - without.total - game.describe(purchase).cost


def purchases(game: Game) -> dict[Move, float]:
    """The biggest new train that the minor has the stops for, if it is bigger than the one that it owns."""
    state = game.state
    if is_last_round(state):
        return {}
    owned, biggest = max(state.minor.trains, default=0), _biggest_useful_train(state)
    return {
        move: move.train + 0.5 * bool(move.supporter)
        for move in game.legal_moves
        if isinstance(move, BuyTrain) and owned < move.train <= biggest
    }


def scraps(game: Game) -> dict[Move, float]:
    """Make room when the minor can already pay for a train bigger than both of its own, and has time to run it."""
    state = game.state
    trains, cash = state.minor.trains, state.cash[state.actor]
    if len(trains) < CONSTANTS.train_limit or (state.turn == state.last_turn and state.operating.number > 1):
        return {}
    bigger = [size for size, card in state.edition.trains.items() if size > trains[1] and card.price <= cash]
    return {ScrapTrain(trains[0]): 1} if bigger and bigger[0] <= _biggest_useful_train(state) else {}


def _biggest_useful_train(state: State) -> int:
    """One for the stops that the minor reaches, and for one more that it should reach next turn."""
    return len(reached_stops(state.board, state.actor)) + 1


def is_last_round(state: State) -> bool:
    return state.turn == state.last_turn and state.operating.number == state.operating.rounds_in_set
