"""The best run for each set of rail cars that a minor can pay for."""

from dataclasses import dataclass

from mag18.events import ValuedRoute
from mag18.moves import BuyRailCar, Move, Route, RunTrains
from mag18.rules.routes import Terms
from mag18.rules.runs import affordable_car_sets, cost_of_cars
from mag18.search.best import best_runs
from mag18.state import State
from mag18.words import Major, Step


@dataclass(frozen=True, slots=True)
class SuggestedRun:
    """The best run that uses exactly `cars`. To make it, play `moves` in order.

    `total` is revenue plus subsidy, and `cost` the price of the cars not yet bought. `net_gain` is the total less
    that cost, less the total of the best run with no further car.
    """

    cars: tuple[Major, ...]
    routes: tuple[ValuedRoute, ...]
    revenue: int
    subsidy: int
    total: int
    cost: int
    net_gain: int
    moves: tuple[Move, ...]


def suggest_runs(state: State) -> tuple[SuggestedRun, ...]:
    """By falling net gain, then fewest cars. A set that no run can use is left out. Empty outside the run step."""
    if state.step is not Step.RUN:
        return ()
    held = state.this_turn.cars
    car_sets = list(affordable_car_sets(state, held))
    runs = best_runs(Terms.of(state), car_sets)
    plain = runs[held]
    suggestions = [
        SuggestedRun(
            cars=tuple(sorted(cars)),
            routes=run.routes,
            revenue=run.revenue,
            subsidy=run.subsidy,
            total=run.total,
            cost=(cost := cost_of_cars(state, cars)),
            net_gain=run.total - cost - (plain.total if plain else 0),
            moves=(*map(BuyRailCar, sorted(cars - held)), run_of(run.routes)),
        )
        for cars in car_sets
        if (run := runs[cars])
    ]
    return tuple(sorted(suggestions, key=lambda suggestion: -suggestion.net_gain))


def run_of(routes: tuple[ValuedRoute, ...]) -> RunTrains:
    """The move that runs these routes."""
    return RunTrains(tuple(Route(route.train, route.hexes) for route in routes))
