"""How the rest of the game may go: when the phases come, and what each major is paid in each operating round.

A forecast plays the minors' cash and trains forward without the map, taking their revenue, fees and habits from
experience. It does so several times, with rivals that are more or less eager for trains.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import NamedTuple, TypeAlias

from mag18.board import Board
from mag18.bots.expert.calendar import Calendar, is_yet_to_operate
from mag18.bots.expert.earnings import Trains
from mag18.bots.expert.tuned import Experience
from mag18.components import CONSTANTS
from mag18.edition import Edition
from mag18.state import State
from mag18.words import Colour, Major, Phase, Round

MAX_ROUNDS = 18
"""A forecast stops here, even if the game would go on."""

FADING = 0.8
"""The part of the difference between this game and the usual one that is left a round later."""

LAYS = {Colour.YELLOW: 1, Colour.GREEN: 2, Colour.BROWN: 3, Colour.GRAY: 4}


class FutureRound(NamedTuple):
    phase: Phase
    development: float
    turn: int
    """The number of the stock round before it."""
    income: dict[Major, float]


Future: TypeAlias = list[FutureRound]
"""It begins with what is left of the operating round in progress, or else with the next."""


class Survey(NamedTuple):
    """What the minors' runs would bring now: each minor's revenue, and each major's income from rail cars."""

    revenue: Mapping[int, float]
    cars: Mapping[Major, float]


def development(board: Board, minors: int) -> float:
    """How many tiles have been laid for each minor, replaced ones included."""
    return sum([LAYS[face.colour] for face in board.faces.values() if face.tile]) / minors


@lru_cache(64)
def name_of(trains: Trains) -> str:
    return "".join(map(str, trains))


def minors_in_play(state: State) -> int:
    return state.edition.players * state.edition.minor_quota


@lru_cache(256)
def _dice(seed: str, number: int) -> list[float]:
    """The same for every position, so that two forecasts differ only as their positions do."""
    dice = Random(f"{seed} {number}")
    return [dice.random() for _ in range(600)]


class Forecaster:
    def __init__(self, state: State, experience: Experience, survey: Survey | None = None) -> None:
        self._state, self._experience = state, experience
        self._count = minors_in_play(state)
        self._development = development(state.board, self._count)
        self._cheapest = min(card.price for card in state.edition.trains.values())
        self._loyal = {number for number in state.minors if favours_small_trains(state, number)}
        self._usual: dict[tuple[Phase, int], tuple[dict[Major, float], float, dict[str, float]]] = {}
        self._car_surplus: dict[Major, float] = {}
        self._revenue_surplus: dict[int, float] = {}
        if survey:
            fees, _, revenue = self._usual_round(state.phase, 0)
            self._car_surplus = {car: paid - fees[car] for car, paid in survey.cars.items()}
            self._revenue_surplus = {
                number: earned - revenue[name_of(state.minors[number].trains)]
                for number, earned in survey.revenue.items()
            }

    def _usual_round(self, phase: Phase, ahead: int) -> tuple[dict[Major, float], float, dict[str, float]]:
        """Each major's fees from all the minors, what one minor spends, and the revenue by trains."""
        if (phase, ahead) not in self._usual:
            reached = self._development + ahead * self._experience.pace
            fees = {major: self._experience.fees[phase][major].at(reached) for major in self._state.majors}
            # A mine's bonus is about twice its car's price, and CIWL is paid by the bank.
            spent = sum(fees.values()) - 2 * fees.get(Major.SNW, 0) - fees.get(Major.CIWL, 0)
            revenue = {name: trend.at(reached) for name, trend in self._experience.revenue[phase].items()}
            totals = {major: fee * self._count for major, fee in fees.items()}
            self._usual[phase, ahead] = totals, spent, revenue | {"": 0}
        return self._usual[phase, ahead]

    def futures(self, seed: str, count: int, sold: frozenset[int] = frozenset()) -> list[Future]:
        """`sold` are types of train that are bought before anything else happens."""
        return [[*self._play(iter(_dice(seed, n)), 0.6 + 0.8 * (n + 0.5) / count, sold)] for n in range(count)]

    def _play(self, dice: Iterator[float], eagerness: float, sold: frozenset[int]) -> Iterator[FutureRound]:
        state = self._state
        minors, cash, waiting = self._minors()
        calendar = Calendar(state)
        for type_sold in sold:
            calendar.buy(type_sold)
        luck = {major: 0.7 + 0.6 * next(dice) for major in state.majors}
        for ahead in range(MAX_ROUNDS):
            phase, fading = calendar.phase, FADING**ahead
            fees, spent, revenue = self._usual_round(phase, ahead)
            share = len(waiting) / len(minors)
            income = {
                major: share
                * max(fee + fading * self._car_surplus.get(major, 0), 0)
                * (luck[major] + next(dice) / 2 - 0.25)
                for major, fee in fees.items()
            }
            for number, trains in minors.items():
                roll = next(dice) / eagerness
                if number not in waiting:
                    continue
                earned = revenue[name_of(trains)] + fading * self._revenue_surplus.get(number, 0)
                cash[number] = max(cash[number] + earned / 2 - spent, 0)
                # A minor that scraps a train loses about two fifths of its run.
                at_hand = cash[number] - (len(trains) == CONSTANTS.train_limit) * earned / 5
                if at_hand < self._cheapest:
                    continue
                affordable = biggest_affordable(state.edition, int(at_hand))
                if size := self._purchase(situations(calendar.stage, trains, affordable, number in self._loyal), roll):
                    card = state.edition.trains[size]
                    minors[number], cash[number] = tuple(sorted([*trains[-1:], size])), at_hand - card.price
                    income[card.supplier] += card.supplier_receives
                    calendar.buy(size)
            yield FutureRound(phase, self._development + ahead * self._experience.pace, calendar.turn, income)
            if not calendar.end_round():
                return
            waiting = set(minors)

    def _minors(self) -> tuple[dict[int, Trains], dict[int, float], set[int]]:
        """Their trains, their cash, and those that have yet to operate in this round."""
        state = self._state
        if state.round is Round.DRAFT:
            numbers = range(self._count)
            cash: dict[int, float] = dict.fromkeys(numbers, CONSTANTS.minor_starting_cash)
            return dict.fromkeys(numbers, (CONSTANTS.minor_starting_train,)), cash, set(numbers)
        trains = {number: minor.trains for number, minor in state.minors.items()}
        cash = {number: state.cash[minor.company] for number, minor in state.minors.items()}
        return trains, cash, {number for number in trains if is_yet_to_operate(state, number)}

    def _purchase(self, situations: tuple[str, str], roll: float) -> int | None:
        habits = self._experience.purchases
        for size, chance in habits.get(situations[0], habits.get(situations[1], {})).items():
            if (roll := roll - chance) < 0:
                return size
        return None


def favours_small_trains(state: State, minor: int) -> bool:
    """Whether its owner has more shares of the supplier of 2- and 4-trains than of the other."""
    owner = state.minors[minor].owner if minor in state.minors else None
    if owner is None or Major.MAVAG not in state.majors:
        return False
    return state.majors[Major.LDSTEG].shares[owner] > state.majors[Major.MAVAG].shares[owner] + 1


@lru_cache(2048)
def situations(stage: str, trains: Trains, affordable: int, favours_small: bool) -> tuple[str, str]:
    """Keys of `Experience.purchases`: a full one, and a short one for when that was seldom seen."""
    short = f"scraps {trains[0] if len(trains) == CONSTANTS.train_limit else 0}, affords {affordable}"
    return f"{short}, {stage}{', favours LdStEG' * favours_small}", short


@lru_cache(4096)
def biggest_affordable(edition: Edition, cash: int) -> int:
    """0 if none is."""
    return max([size for size, card in edition.trains.items() if card.price <= cash], default=0)
