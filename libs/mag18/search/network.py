"""The track as a minor's trains see it: stops, joined by *legs* that run from one stop to the next.

Legs are traced only when a search comes to them, so a short train costs little on a large map.

What a route has taken up is one bit mask, with a bit for each border that it crosses and for each stop that it visits.
What it is worth is one number, its *score*: `FORINT` points for each forint, less one for each border.
"""

from itertools import count

from mag18.board import Place
from mag18.rules.routes import Terms
from mag18.search.gates import BORDER_COUNT, GATES
from mag18.words import StopKind

FORINT = BORDER_COUNT
"""No run crosses this many borders, so its length only ever decides between equal earnings."""

BORDERS = (1 << BORDER_COUNT) - 1
"""The bits of a mask that stand for borders."""


class Leg:
    """Track from one stop to the next. `hexes`, `kind`, `mask` and `score` count its end, and not its start."""

    __slots__ = ("end", "hexes", "kind", "mask", "score", "start")

    def __init__(self, start: Place, hexes: tuple[str, ...], end: Place, kind: StopKind, mask: int, score: int) -> None:
        self.start, self.hexes, self.end, self.kind, self.mask, self.score = start, hexes, end, kind, mask, score


class Network(dict[Leg, list[Leg]]):
    """For each leg, the legs that a route may take after it (points 4 and 5 of rule 10.2).

    The trains and rail cars of the terms play no part. Threads may share one: nothing is stored until it is complete.
    """

    def __init__(self, terms: Terms) -> None:
        self._terms, self._board, self._company = terms, terms.board, terms.company
        self._stop_bits = count(BORDER_COUNT)
        self._stops: dict[Place, Leg] = {}
        self._legs: dict[Place, list[Leg]] = {}
        self.stations = [self._stop(place) for place in terms.board.stations_of(terms.company)]
        """The cities that hold the minor's stations."""

    def __missing__(self, leg: Leg) -> list[Leg]:
        legs = [onward for onward in self._legs_from(leg.end) if onward.end != leg.start and not onward.mask & leg.mask]
        return self.setdefault(leg, legs)

    def _stop(self, place: Place) -> Leg:
        """A stop, as a leg of no length."""
        if place in self._stops:
            return self._stops[place]
        kind, score = self._board.stop(place).kind, self._terms.value(place) * FORINT
        return self._stops.setdefault(place, Leg(place, (), place, kind, 1 << next(self._stop_bits), score))

    def _legs_from(self, place: Place) -> list[Leg]:
        if place in self._legs:
            return self._legs[place]
        start = self._board.stop(place)
        if start.kind is StopKind.OFFBOARD or self._board.blocks(place, self._company):
            return []
        legs = []
        faces, (of_hex, where) = self._board.faces, GATES[self._board.edition.name]
        open_ends: list[tuple[int, int, tuple[str, ...]]] = [(of_hex[place[0]][side], 0, ()) for side in start.edges]
        for gate, crossed, hexes in open_ends:
            border = 1 << (gate >> 1)
            if crossed & border:
                continue
            hex, side = where[gate ^ 1]
            face, crossed, hexes = faces[hex], crossed | border, (*hexes, hex)
            if (number := face.stop_at[side]) is None:
                open_ends += [(of_hex[hex][onward], crossed, hexes) for onward in face.onward[side]]
            else:
                stop = self._stop((hex, number))
                legs.append(Leg(place, hexes, stop.end, stop.kind, crossed | stop.mask, stop.score - len(hexes)))
        return self._legs.setdefault(place, legs)
