"""The move made for a player who makes none: a clock has run out, or the seat has resigned."""

from mag18.game import Game
from mag18.moves import BuyRailCar, Move, Pass, PayDividend, RunBest, SellShares, UseSupporter
from mag18.words import Step, Supporter


def neutral_move(game: Game) -> Move:
    """A pass, or where the rules allow none:

    - in the draft, the first legal pick: minors by number, then shares in standard order, then supporters;
    - over the certificate limit, one share of the last major in market order that may be sold;
    - in the run step, `RunBest`, or first the supporter or rail car without which no run uses the cars held;
    - as a dividend, all the major's cash.

    It depends on the position alone and searches for no best run, so that an auditor can check it quickly.
    """
    state = game.state
    match state.step:
        case Step.DRAFT:
            return game.legal_moves[0]
        case Step.STOCK:
            moves: list[Move] = [Pass(), *(SellShares(major, 1) for major in reversed(state.market_order))]
            return next(move for move in moves if game.refusal(move) is None)
        case Step.RUN:
            return RunBest() if _can_run(game) else _towards_a_run(game)
        case Step.DIVIDEND:
            return PayDividend(state.cash[state.actor])
    return Pass()


def _can_run(game: Game) -> bool:
    return game.refusal(RunBest()) is None


def _towards_a_run(game: Game) -> Move:
    """Rule 10.10 sees to it that each of these leaves a way to finish the turn. One that is enough comes first."""
    helps: list[Move] = [
        *(UseSupporter(Supporter.MA, train) for train in game.state.minor.trains),
        *map(BuyRailCar, game.state.edition.rail_cars),
        UseSupporter(Supporter.SMFVR),
    ]
    legal = [move for move in helps if game.refusal(move) is None]
    return next((move for move in legal if _can_run(game.play(move))), legal[0])
