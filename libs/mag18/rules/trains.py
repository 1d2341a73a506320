"""Scrapping trains (section 9) and buying them (section 12)."""

from collections.abc import Iterator

from mag18.components import CONSTANTS, SUPPORTERS
from mag18.events import Event, TrainBought, TrainScrapped, Transferred
from mag18.moves import BuyTrain, BuyTrainFromMinor, Move, Pass, ScrapTrain
from mag18.refusal import Refusal
from mag18.refusals import NotInGame, OwnTrain, PriceTooLow, TrainNotOwned
from mag18.rules import phases, supporters
from mag18.rules.money import shortfall
from mag18.state import MinorState, State
from mag18.words import BANK, Purpose, Reason, Supporter, of_minor

LOWEST_PRICE = CONSTANTS.minimum_train_price_between_minors


def why_not_scrapping(state: State) -> Reason | None:
    """Rule 6.2."""
    return None if state.minor.trains else Reason.NO_TRAIN


def scrap_candidates(state: State) -> Iterator[Move]:
    yield from map(ScrapTrain, dict.fromkeys(state.minor.trains))
    yield Pass()


def train_may_be_scrapped(state: State, move: ScrapTrain) -> Refusal | None:
    """Any of the minor's trains, even its last (rule 9.1)."""
    return None if move.train in state.minor.trains else TrainNotOwned(state.minor.number, move.train)


def scrap(state: State, move: ScrapTrain) -> Iterator[Event]:
    yield TrainScrapped(state.minor.number, move.train)


def why_not_buying(state: State) -> Reason | None:
    """Rules 6.2 and 17.6."""
    if len(state.minor.trains) >= CONSTANTS.train_limit:
        return Reason.TRAIN_LIMIT
    if any(_sellers(state)):
        cheapest = LOWEST_PRICE
    else:
        cheapest = _price(state, min(state.edition.trains), discounted=supporters.at_hand(state, Supporter.KK))
    return None if state.cash[state.actor] >= cheapest else Reason.CANNOT_PAY


def _sellers(state: State) -> Iterator[MinorState]:
    return (minor for minor in state.minors.values() if minor.trains and minor.company != state.company)


def buy_candidates(state: State) -> Iterator[Move]:
    for supporter in supporters.choices(state, Supporter.KK):
        yield from (BuyTrain(train, supporter) for train in state.edition.trains)
    for seller in _sellers(state):
        yield from (BuyTrainFromMinor(train, seller.number, LOWEST_PRICE) for train in dict.fromkeys(seller.trains))
    yield Pass()


def _price(state: State, train: int, discounted: bool) -> int:
    """KK takes something off (rule 17.5)."""
    return state.edition.trains[train].price - (SUPPORTERS[Supporter.KK].discounts[train] if discounted else 0)


def new_train_may_be_bought(state: State, move: BuyTrain) -> Refusal | None:
    """Any type, in any phase (rule 12.2)."""
    if move.train not in state.edition.trains:
        return NotInGame(f"{move.train}-train")
    refusal = supporters.may_help(state, move.supporter, Supporter.KK)
    return refusal or shortfall(state, _price(state, move.train, discounted=move.supporter is not None))


def buy_new(state: State, move: BuyTrain) -> Iterator[Event]:
    """The supplier gets its part of the full price (rules 12.2 and 16.3), and the phase may change (rule 14.2)."""
    minor, card = state.minor, state.edition.trains[move.train]
    price = _price(state, move.train, discounted=move.supporter is not None)
    yield from supporters.record_use(state, move.supporter)
    yield TrainBought(minor.number, move.train, None, price)
    yield Transferred(minor.company, card.supplier, card.supplier_receives, Purpose.TRAIN)
    yield Transferred(minor.company, BANK, price - card.supplier_receives, Purpose.TRAIN)
    if move.train in state.unsold_trains:
        yield from phases.advance(state, Reason.FIRST_TRAIN_OF_TYPE)


def train_may_change_hands(state: State, move: BuyTrainFromMinor) -> Refusal | None:
    """Any train of another minor, for 1 Ft or more (rule 12.3). Asking its owner is the table's job."""
    if move.seller not in state.minors:
        return NotInGame(of_minor(move.seller))
    if move.seller == state.minor.number:
        return OwnTrain()
    if move.train not in state.minors[move.seller].trains:
        return TrainNotOwned(move.seller, move.train)
    return PriceTooLow(LOWEST_PRICE) if move.price < LOWEST_PRICE else shortfall(state, move.price)


def buy_from_minor(state: State, move: BuyTrainFromMinor) -> Iterator[Event]:
    yield TrainBought(state.minor.number, move.train, move.seller, move.price)
    yield Transferred(state.actor, of_minor(move.seller), move.price, Purpose.TRAIN)
