"""Checking a run and working out what it earns (rules 10.1 to 10.4, 10.6 to 10.9, 16.7 and 17.4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mag18.board import Board, Place, opposite
from mag18.components import CONSTANTS, MAJORS, PhaseCard
from mag18.events import ValuedRoute
from mag18.moves import Route
from mag18.refusal import Refused
from mag18.refusals import (
    MineNotAllowed,
    NoOwnStation,
    NoTrackBetween,
    RailCarUnused,
    RouteEndsAtNoStop,
    StopVisitedTwice,
    ThroughBlockedCity,
    ThroughOffboard,
    TooFewStops,
    TooManyStops,
    TrackUsedTwice,
    TrainNotOwned,
)
from mag18.state import State
from mag18.words import Company, Major, StopKind, of_minor


@dataclass(frozen=True)
class Terms:
    """All that decides which runs a minor may make, and what they earn."""

    board: Board
    minor: int
    phase: PhaseCard
    trains: tuple[int, ...]
    cars: frozenset[Major]
    extended_train: int | None

    @staticmethod
    def of(state: State) -> "Terms":
        minor, turn = state.minor, state.this_turn
        return Terms(state.board, minor.number, state.phase_card, minor.trains, turn.cars, turn.extended_train)

    @property
    def company(self) -> Company:
        return of_minor(self.minor)

    @property
    def plus_car(self) -> Major:
        """The rail car that makes a plus train (rules 10.6 and 16.7)."""
        return Major.RABA if self.board.edition.raba_car_is_also_plus else Major.GC

    @property
    def ciwl_bonus(self) -> int:
        """What a route with an off-board at both ends earns besides (rule 17.4)."""
        return self.phase.ciwl_bonus if Major.CIWL in self.board.edition.majors else 0

    def value(self, place: Place) -> int:
        """What a stop earns, majors' stations included (rule 10.4)."""
        value = self.board.stop(place).value(self.phase.name)
        for company in self.board.stations.get(place, ()):
            if company in MAJORS:
                value += CONSTANTS.major_station_bonus
        return value


@dataclass(frozen=True, slots=True)
class Run:
    """A legal run with its value."""

    routes: tuple[ValuedRoute, ...]

    @property
    def revenue(self) -> int:
        return sum([route.revenue for route in self.routes])

    @property
    def subsidy(self) -> int:
        return sum([route.subsidy for route in self.routes])

    @property
    def total(self) -> int:
        return self.revenue + self.subsidy


class _Line(NamedTuple):
    """A route that follows the track, with the stops that it visits."""

    route: Route
    places: list[Place]
    kinds: list[StopKind]
    stops: int
    cities: int


def value_run(terms: Terms, routes: Sequence[Route]) -> Run:
    """What the routes earn. Raises `Refused` unless they make a legal run."""
    idle = list(terms.trains)
    crossed: set[tuple[str, str]] = set()
    lines = []
    for route in routes:
        if route.train not in idle:
            raise Refused(TrainNotOwned(terms.minor, route.train))
        idle.remove(route.train)
        lines.append(_line(terms, route, _follow(terms.board, route.hexes, crossed)))
    served = _give_out_cars(terms, lines)
    return Run(tuple([_value(terms, line, served) for line in lines]))


def _follow(board: Board, hexes: tuple[str, ...], crossed: set[tuple[str, str]]) -> list[Place]:
    """The stops along a line of hexes, which must follow the track over sides not yet `crossed` (rule 10.3)."""
    if len(hexes) < 2:
        raise Refused(TooFewStops())
    faces, printed = board.faces, board.edition.hexes
    places = []
    hex, came_in = hexes[0], None
    for next_hex in hexes[1:]:
        if hex not in printed or next_hex not in printed[hex].neighbours:
            raise Refused(NoTrackBetween(hex, next_hex))
        face, side = faces[hex], printed[hex].neighbours.index(next_hex)
        stop = face.stop_at[side]
        if came_in is None:
            joined = face.sides >> side & 1 == 1
        else:
            joined = side in face.onward[came_in] if stop is None else stop == face.stop_at[came_in]
        if not joined or not faces[next_hex].sides >> opposite(side) & 1:
            raise Refused(NoTrackBetween(hex, next_hex))
        if (hex, next_hex) in crossed or (next_hex, hex) in crossed:
            raise Refused(TrackUsedTwice(hex, next_hex))
        crossed.add((hex, next_hex))
        if stop is not None:
            places.append((hex, stop))
        elif came_in is None:
            raise Refused(RouteEndsAtNoStop(hex))
        hex, came_in = next_hex, opposite(side)
    assert came_in is not None
    if (stop := faces[hex].stop_at[came_in]) is None:
        raise Refused(RouteEndsAtNoStop(hex))
    return [*places, (hex, stop)]


def _line(terms: Terms, route: Route, places: list[Place]) -> _Line:
    """Points 1 to 4 of rule 10.2."""
    board, company = terms.board, terms.company
    kinds = [board.stop(place).kind for place in places]
    stops = len(kinds) - kinds.count(StopKind.MINE)
    if len(set(places)) < len(places):
        raise Refused(StopVisitedTwice(max(places, key=places.count)[0]))
    if stops < 2:
        raise Refused(TooFewStops())
    if not any(company in board.stations.get(place, ()) for place in places):
        raise Refused(NoOwnStation())
    for place, kind in zip(places[1:-1], kinds[1:-1], strict=True):
        if kind is StopKind.OFFBOARD:
            raise Refused(ThroughOffboard(place[0]))
        if board.blocks(place, company):
            raise Refused(ThroughBlockedCity(place[0]))
    return _Line(route, places, kinds, stops, stops - kinds.count(StopKind.TOWN))


def _give_out_cars(terms: Terms, lines: list[_Line]) -> dict[Major, _Line]:
    """The line that each rail car serves. Every car must serve one (rule 10.9)."""
    served = {}
    mines = [line for line in lines for _ in range(len(line.kinds) - line.stops)]
    if len(mines) > (Major.SNW in terms.cars):
        raise Refused(MineNotAllowed())
    if mines:
        served[Major.SNW] = mines[0]
    if (plus := _plus_train(terms, lines)) and terms.plus_car in terms.cars:
        served[terms.plus_car] = plus
    if Major.RABA in terms.cars:
        for line in lines:
            if StopKind.OFFBOARD in line.kinds:
                served.setdefault(Major.RABA, line)
    if len(served) < len(terms.cars):
        raise Refused(RailCarUnused(min(terms.cars - served.keys())))
    return served


def _plus_train(terms: Terms, lines: list[_Line]) -> _Line | None:
    """The line that a plus car would serve, once every line is found to fit its train (rules 10.6 and 17.5)."""
    long = [line for line in lines if line.stops > line.route.train]
    if not long:
        return None

    def fits(line: _Line, plus: bool, extended: bool) -> bool:
        size = line.route.train
        limit = size * (2 if plus and terms.plus_car in terms.cars else 1)
        return line.cities <= size and line.stops <= limit + (extended and size == terms.extended_train)

    for line in long:
        others = [other for other in long if other is not line]
        if fits(line, plus=True, extended=not others) and all(fits(other, False, True) for other in others):
            return line
    worst = next((line for line in long if not fits(line, True, True)), long[-1])
    raise Refused(TooManyStops(worst.route.train, worst.stops, worst.cities))


def _value(terms: Terms, line: _Line, served: dict[Major, _Line]) -> ValuedRoute:
    """Rules 10.4, 10.7, 10.8, 16.7 and 17.4."""
    cars = tuple(sorted([car for car, serves in served.items() if serves is line]))
    revenue = sum(map(terms.value, line.places))
    subsidy = terms.phase.mine_bonus if Major.SNW in cars else 0
    if Major.RABA in cars and not (terms.plus_car is Major.RABA and line.stops > line.route.train):
        revenue += terms.phase.offboard_bonus
    ciwl_bonus = terms.ciwl_bonus if line.kinds[0] is line.kinds[-1] is StopKind.OFFBOARD else 0
    if terms.board.edition.ciwl_bonus_is_revenue:
        revenue += ciwl_bonus
    else:
        subsidy += ciwl_bonus
    stops = tuple([hex for hex, _ in line.places])
    return ValuedRoute(line.route.train, line.route.hexes, stops, cars, revenue, subsidy, ciwl_bonus)
