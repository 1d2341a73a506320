"""Handing out the rail cars and MA before any route is looked for.

Once each has been given to a train, every train has a *duty*: fixed limits, and things that its route must include.
The bonuses are then fixed too. The best run is the best that any such *plan* allows.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from mag18.components import SUPPORTERS
from mag18.rules.routes import Terms
from mag18.words import Major, StopKind, Supporter


class Allowance:
    """What is left of a duty part of the way along a route. Each exists once, so they compare by identity."""

    __slots__ = ("after", "cities", "met", "offboards", "stops")

    def __init__(self, stops: int, cities: int, mines: int, offboards: int) -> None:
        self.stops = stops
        """How many more stops the route may visit, mines apart."""
        self.cities = cities
        """How many of them may be cities or off-boards."""
        self.offboards = offboards
        """How many more off-boards it must visit."""
        self.met = not mines and not offboards
        """Whether the route may end here."""
        self.after: dict[StopKind, Allowance] = {}
        """What is left after one more stop, for each kind that there is room for."""
        if mines:
            self.after[StopKind.MINE] = _allowance(stops, cities, mines - 1, offboards)
        if stops:
            self.after[StopKind.TOWN] = _allowance(stops - 1, min(cities, stops - 1), mines, offboards)
        if cities:
            self.after[StopKind.CITY] = _allowance(stops - 1, cities - 1, mines, offboards)
            self.after[StopKind.OFFBOARD] = _allowance(stops - 1, cities - 1, mines, max(offboards - 1, 0))


_allowance = cache(Allowance)


class Duty(NamedTuple):
    """What one train may and must do."""

    train: int
    plus: bool = False
    extended: bool = False
    mine: bool = False
    offboards: int = 0

    @property
    def most_stops(self) -> int:
        """Rules 10.6 and 17.5."""
        return self.train * (2 if self.plus else 1) + self.extended * SUPPORTERS[Supporter.MA].extra_towns

    @property
    def spare_stops(self) -> int:
        """How many of them may go unused: a route has two at least, and a plus train's exceeds its number."""
        return self.most_stops - (self.train + 1 if self.plus else 2)

    @property
    def may_idle(self) -> bool:
        return not (self.plus or self.mine or self.offboards)

    @property
    def allowance(self) -> Allowance:
        return _allowance(self.most_stops, self.train, int(self.mine), self.offboards)


class Plan(NamedTuple):
    """A duty for each train, and the bonuses in forints that they earn together."""

    duties: tuple[Duty, ...]
    bonus: int


def plans(terms: Terms) -> Iterator[Plan]:
    """Every way to put all the rail cars to use (rule 10.9), with and without CIWL's bonus for each train."""
    for plus, offboard in _uses(terms):
        mine = Major.SNW in terms.cars
        bonus = offboard * terms.phase.offboard_bonus + mine * terms.phase.mine_bonus
        for duties in _share_out(terms.trains, terms.extended_train, plus, mine, offboard, terms.ciwl_bonus > 0):
            yield Plan(duties, bonus + terms.ciwl_bonus * [duty.offboards for duty in duties].count(2))


def _uses(terms: Terms) -> list[tuple[bool, bool]]:
    """Whether there is a plus train, and whether there is an off-board bonus."""
    if terms.plus_car is Major.RABA and Major.RABA in terms.cars:
        return [(True, False), (False, True)]  # Rule 16.7: one or the other.
    return [(Major.GC in terms.cars, Major.RABA in terms.cars)]


@cache
def _share_out(
    trains: tuple[int, ...], extended_train: int | None, plus: bool, mine: bool, offboard: bool, ciwl: bool
) -> list[tuple[Duty, ...]]:
    """Each way once, although trains of one type could swap their duties."""
    everyone = range(len(trains))
    extended = trains.index(extended_train) if extended_train in trains else None
    takers = [everyone if held else [None] for held in (plus, mine, offboard)]
    red_to_red = product([False, True] if ciwl else [False], repeat=len(trains))
    ways = set()
    for (has_plus, has_mine, has_offboard), both_ends in product(product(*takers), red_to_red):
        duties = [
            Duty(train, n == has_plus, n == extended, n == has_mine, 2 if both_ends[n] else int(n == has_offboard))
            for n, train in enumerate(trains)
        ]
        ways.add(tuple(sorted(duties)))
    return sorted(ways)
