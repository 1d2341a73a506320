"""The station step (section 8)."""

from collections.abc import Iterator

from mag18.board import Board, Place
from mag18.components import CONSTANTS, SUPPORTERS
from mag18.events import Event, StationPlaced
from mag18.moves import Move, Pass, PlaceStation
from mag18.refusal import Refusal
from mag18.refusals import CityFull, CityNotReached, NoSuchCity, SecondStationOnHex
from mag18.rules import supporters
from mag18.rules.money import pay, shortfall
from mag18.rules.steps import end_step
from mag18.search.reach import reached_stops, reaches_stop
from mag18.state import State
from mag18.words import BANK, Company, Major, Purpose, Reason, StopKind, Supporter


def why_not_waiting(state: State) -> Reason | None:
    """Rules 6.2, 6.3 and 17.6. A major waits even if no city has room."""
    board, company = state.board, state.actor if state.to_act else None
    if company is None:
        return Reason.NO_DIRECTOR
    if not _prices_left(state):
        return Reason.NO_STATION_LEFT
    if state.cash[company] < _price(state, discounted=supporters.at_hand(state, Supporter.DDSG)):
        return Reason.CANNOT_PAY
    if state.minor_is_operating and not reaches_stop(board, company, lambda place: _has_room(board, company, place)):
        return Reason.NO_CITY_IN_REACH
    return None


def _prices_left(state: State) -> tuple[int, ...]:
    prices = CONSTANTS.minor_station_prices if state.minor_is_operating else CONSTANTS.major_station_prices
    return prices[len(state.board.stations_of(state.actor)) :]


def _price(state: State, discounted: bool) -> int:
    """Rule 8.1. DDSG halves it (rule 17.5)."""
    discount_percent = SUPPORTERS[Supporter.DDSG].discount_percent if discounted else 0
    return _prices_left(state)[0] * (100 - discount_percent) // 100


def _has_station_on(board: Board, company: Company, hex: str) -> bool:
    return any(company in board.stations.get((hex, city), ()) for city in range(len(board.faces[hex].stops)))


def _has_room(board: Board, company: Company, place: Place) -> bool:
    return board.free_slots(place) > 0 and not _has_station_on(board, company, place[0])


def city_has_room(state: State, move: PlaceStation) -> Refusal | None:
    """A station needs an empty slot, on a hex where the company has none (rule 8.1)."""
    board, place = state.board, (move.hex, move.city)
    stops = board.faces[move.hex].stops if move.hex in board.faces else ()
    if not 0 <= move.city < len(stops) or stops[move.city].kind is not StopKind.CITY:
        return NoSuchCity(*place)
    if _has_station_on(board, state.actor, move.hex):
        return SecondStationOnHex(state.actor, move.hex)
    return None if board.free_slots(place) else CityFull(*place)


def station_is_affordable(state: State, move: PlaceStation) -> Refusal | None:
    refusal = supporters.may_help(state, move.supporter, Supporter.DDSG)
    return refusal or shortfall(state, _price(state, discounted=move.supporter is not None))


def city_is_reached(state: State, move: PlaceStation) -> Refusal | None:
    """A minor must reach the city (rule 8.2). A major may choose any (rule 8.3)."""
    place = (move.hex, move.city)
    if state.minor_is_operating and not reaches_stop(state.board, state.actor, place.__eq__):
        return CityNotReached(*place)
    return None


STATION_RULES = (city_has_room, station_is_affordable, city_is_reached)


def legal_stations(state: State) -> Iterator[PlaceStation]:
    """Every station that `STATION_RULES` accept, with the reach traced only once."""
    board, company = state.board, state.actor
    if state.minor_is_operating:
        places = sorted(reached_stops(board, company))
    else:
        places = [(hex, number) for hex, face in board.faces.items() for number in range(len(face.stops))]
    for supporter in supporters.choices(state, Supporter.DDSG):
        moves = [PlaceStation(hex, city, supporter) for hex, city in places if _has_room(board, company, (hex, city))]
        if moves and station_is_affordable(state, moves[0]) is None:
            yield from moves


def candidates(state: State) -> Iterator[Move]:
    """The moves of the station step other than `legal_stations`."""
    yield Pass()


def place(state: State, move: PlaceStation) -> Iterator[Event]:
    """SKEV gets half of what a minor pays (rule 8.2), and nothing from a major (rule 8.3)."""
    company, price = state.actor, _price(state, discounted=move.supporter is not None)
    fee = price // 2 if state.minor_is_operating else 0
    yield from supporters.record_use(state, move.supporter)
    yield StationPlaced(company, move.hex, move.city)
    yield from pay(company, Major.SKEV, fee, Purpose.STATION)
    yield from pay(company, BANK, price - fee, Purpose.STATION)
    yield end_step(state, Reason.DONE)
