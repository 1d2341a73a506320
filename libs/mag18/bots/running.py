"""How the greedy bot runs, buys and scraps trains.

It scraps a train only to buy a bigger one. So it buys a limited number, and its games come to an end (rule 14.3).
"""

from mag18.components import CONSTANTS
from mag18.game import Game
from mag18.moves import BuyTrain, Move, ScrapTrain, UseSupporter
from mag18.search.reach import reached_stops
from mag18.state import State
from mag18.words import Supporter


def runs(game: Game) -> dict[Move, float]:
    """Free help first, then the next move of the most gainful run."""
    state = game.state
    for help in UseSupporter(Supporter.SMFVR), UseSupporter(Supporter.MA, max(state.minor.trains)):
        if game.refusal(help) is None:
            return {help: 1}
    suggestions = game.suggested_runs()
    if state.last_turn:
        # The minor's own cash will score nothing (rule 15.2).
        suggestions = tuple(sorted(suggestions, key=lambda run: -run.revenue))
    return {run.moves[0]: 1 for run in suggestions[:1]}


def purchases(game: Game) -> dict[Move, float]:
    """The biggest new train that the minor has the stops for, and with KK if it may."""
    state = game.state
    if is_last_round(state):
        return {}
    smallest, biggest = max(state.minor.trains, default=0), _biggest_useful_train(state)
    return {
        move: move.train + 0.5 * bool(move.supporter)
        for move in game.legal_moves
        if isinstance(move, BuyTrain) and min(smallest, 3) <= move.train <= biggest
    }


def scraps(game: Game) -> dict[Move, float]:
    """Make room when the minor can already pay for a much better train, and has rounds left to run it."""
    state = game.state
    trains, cash = state.minor.trains, state.cash[state.actor]
    if len(trains) < CONSTANTS.train_limit or (state.turn == state.last_turn and state.operating.number > 1):
        return {}
    better = [size for size, card in state.edition.trains.items() if size >= trains[0] + 2 and card.price <= cash]
    return {ScrapTrain(trains[0]): 1} if better and better[0] <= _biggest_useful_train(state) else {}


def _biggest_useful_train(state: State) -> int:
    return max(len(reached_stops(state.board, state.actor)), min(state.edition.trains))


def is_last_round(state: State) -> bool:
    return state.turn == state.last_turn and state.operating.number == state.operating.rounds_in_set
