"""The track as a minor's trains see it: stops, joined by *legs* that run from one stop to the next.

Legs are traced only when a search comes to them, so a short train costs little on a large map.

What a route has taken up is one bit mask, with a bit for each border that it crosses and for each stop that it visits.
What it is worth is one number, its *score*: `FORINT` points for each forint, less one for each border.
"""

from mag18.board import Place
from mag18.rules.routes import Terms
from mag18.search.gates import BORDER_COUNT, GATES
from mag18.words import StopKind

FORINT = BORDER_COUNT
"""No run crosses this many borders, so its length only ever decides between equal earnings."""

BORDERS = (1 << BORDER_COUNT) - 1
"""The bits of a mask that stand for borders."""


class Leg:
    """Track that passes through `hexes` and arrives at a stop. The hex that it starts from is left out."""

    __slots__ = ("hexes", "kind", "mask", "onward", "place", "score")

    def __init__(self, hexes: tuple[str, ...], place: Place, kind: StopKind, mask: int, score: int) -> None:
        self.hexes, self.place, self.kind, self.mask, self.score = hexes, place, kind, mask, score
        self.onward: list[Leg] | None = None
        """Kept here by `Network.onward`."""


class Network:
    """Depends on the board, the minor and the phase of its terms, and not on trains or rail cars."""

    def __init__(self, terms: Terms) -> None:
        self._terms, self._board, self._company = terms, terms.board, terms.company
        self._stops: dict[Place, Leg] = {}
        self._legs: dict[Place, list[Leg]] = {}
        self.stations = [self._stop(place) for place in terms.board.stations_of(terms.company)]
        """A leg of no length into each city that holds one of the minor's stations."""

    def onward(self, leg: Leg) -> list[Leg]:
        """The legs that a route may take after this one (points 4 and 5 of rule 10.2)."""
        if leg.onward is None:
            if leg.kind is StopKind.OFFBOARD or self._board.blocks(leg.place, self._company):
                leg.onward = []
            else:
                leg.onward = [next_leg for next_leg in self._legs_from(leg.place) if not next_leg.mask & leg.mask]
        return leg.onward

    def _stop(self, place: Place) -> Leg:
        if place not in self._stops:
            bit = 1 << BORDER_COUNT + len(self._stops)
            self._stops[place] = Leg((), place, self._board.stop(place).kind, bit, self._terms.value(place) * FORINT)
        return self._stops[place]

    def _legs_from(self, place: Place) -> list[Leg]:
        if place in self._legs:
            return self._legs[place]
        legs = self._legs[place] = []
        faces, (of_hex, where) = self._board.faces, GATES[self._board.edition.name]
        ends: list[tuple[int, int, tuple[str, ...]]]
        ends = [(of_hex[place[0]][side], 0, ()) for side in self._board.stop(place).edges]
        for gate, crossed, hexes in ends:
            border = 1 << (gate >> 1)
            if crossed & border:
                continue
            hex, side = where[gate ^ 1]
            face, crossed, hexes = faces[hex], crossed | border, (*hexes, hex)
            if (number := face.stop_at[side]) is None:
                ends += [(of_hex[hex][onward], crossed, hexes) for onward in face.onward[side]]
            else:
                stop = self._stop((hex, number))
                legs.append(Leg(hexes, stop.place, stop.kind, crossed | stop.mask, stop.score - len(hexes)))
        return legs
