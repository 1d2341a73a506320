"""The searches done the slow and obvious way, sharing no code with `mag18.search`."""

from contextlib import suppress
from itertools import product
from typing import NamedTuple

from mag18.board import Place, opposite
from mag18.moves import Route
from mag18.refusal import Refused
from mag18.rules.routes import value_run
from mag18.words import StopKind


class Trace(NamedTuple):
    hexes: tuple[str, ...]
    borders: frozenset[frozenset[str]]
    stops: tuple[Place, ...]
    ends_at_stop: bool


def traces(board, company, start):
    """Every trace from a stop, word for word as rule 7.2 has it."""

    def leave(trace, side):
        hex = trace.hexes[-1]
        next_hex = board.edition.hexes[hex].neighbours[side]
        border, face, entry = frozenset([hex, next_hex]), board.faces[next_hex], opposite(side)
        if border in trace.borders:
            return
        trace = Trace((*trace.hexes, next_hex), trace.borders | {border}, trace.stops, ends_at_stop=False)
        yield trace
        for ends in face.track:
            if entry in ends:
                yield from leave(trace, sum(ends) - entry)
        for number, stop in enumerate(face.stops):
            if entry in stop.edges and (place := (next_hex, number)) not in trace.stops:
                yield (arrived := trace._replace(stops=(*trace.stops, place), ends_at_stop=True))
                if stop.kind is not StopKind.OFFBOARD and not board.blocks(place, company):
                    for onward in stop.edges:
                        yield from leave(arrived, onward)

    for side in board.stop(start).edges:
        yield from leave(Trace((start[0],), frozenset(), (start,), ends_at_stop=True), side)


def lines(board, company):
    """Every line of track between two stops that visits one of the company's stations, in its earlier spelling."""
    stations = set(board.stations_of(company))
    for hex, face in board.faces.items():
        for number in range(len(face.stops)):
            for trace in traces(board, company, (hex, number)):
                if trace.ends_at_stop and stations.intersection(trace.stops) and trace.hexes <= trace.hexes[::-1]:
                    yield trace


def legal_runs(terms, lines):
    """Give each train each line, or none, and keep what the rules accept."""
    choices = [
        [None, *[line for line in lines if len(line.stops) <= 2 * train + 2]]  # A plus train, MA and a mine.
        for train in terms.trains
    ]
    for chosen in product(*choices):
        running = [(train, line) for train, line in zip(terms.trains, chosen, strict=True) if line]
        if len(running) < 2 or running[0][1].borders.isdisjoint(running[1][1].borders):
            with suppress(Refused):
                routes = sorted((train, line.hexes) for train, line in running)
                yield value_run(terms, [Route(*route) for route in routes])


def best_run(terms, lines):
    def rank(run):
        routes = [(route.train, route.hexes) for route in run.routes]
        return -run.total, sum(len(hexes) - 1 for _, hexes in routes), routes

    return min(legal_runs(terms, lines), key=rank, default=None)
