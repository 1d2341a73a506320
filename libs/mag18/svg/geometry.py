"""Where things lie on a hex, whose centre is the origin, and where a hex lies on the map."""

from cmath import rect
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from math import radians, sqrt
from typing import NamedTuple

from mag18.board import SIDES, Face
from mag18.components import Hex, Stop
from mag18.svg.markup import xy
from mag18.words import StopKind

RADIUS = 50
APOTHEM = RADIUS * sqrt(3) / 2
SLOT_RADIUS = 13
DOUBLE_CITY_DISTANCE = 26
UNBUILT_CITY_DISTANCE = 29
OFFBOARD_DISTANCE = 35

HANDLES = {1: 0.385 * RADIUS, 2: 0.536 * RADIUS, 3: 0.577 * RADIUS}
"""By how many sides apart its ends are: the length of the handles that make a Bézier curve a circular arc."""


def towards(side: float, distance: float) -> complex:
    """A point in the direction of a side. Side 2.5 is the corner after side 2."""
    return rect(distance, radians(120 + 60 * side))


def centre(hex: Hex) -> complex:
    return complex(hex.column * APOTHEM, hex.row * RADIUS * 1.5)


def outline(radius: float = RADIUS) -> str:
    return xy(*(towards(side + 0.5, radius) for side in SIDES))


class Curve(NamedTuple):
    """A cubic Bézier curve."""

    start: complex
    first_handle: complex
    second_handle: complex
    end: complex

    def until(self, part: float) -> "Curve":
        """The curve from its start to this part of the way, by de Casteljau's method."""
        points, firsts = list(self), []
        while points:
            firsts.append(points[0])
            points = [a + (b - a) * part for a, b in pairwise(points)]
        return Curve(*firsts)

    def points(self) -> list[complex]:
        return [self.until(step / 8).end for step in range(9)]


def path(curves: Iterable[Curve]) -> str:
    return "".join(f"M{xy(start)}C{xy(*rest)}" for start, *rest in curves)


def arc(side: int, other: int) -> Curve:
    """Track from one side to another, which meets both squarely."""
    inner = APOTHEM - HANDLES[min((side - other) % 6, (other - side) % 6)]
    return Curve(towards(side, APOTHEM), towards(side, inner), towards(other, inner), towards(other, APOTHEM))


class Site(NamedTuple):
    """Where a stop is, and its track from each side."""

    point: complex
    approaches: dict[int, Curve]


@cache
def sites(face: Face) -> tuple[Site, ...]:
    return tuple(map(_site, face.stops))


def curves(face: Face) -> list[Curve]:
    """All the track of a face."""
    approaches = [curve for site in sites(face) for curve in site.approaches.values()]
    return [arc(*piece) for piece in face.track] + approaches


def passage(face: Face, sides: tuple[int, ...]) -> list[Curve]:
    """The track of a train that crosses these sides: two, or one at the end of its route."""
    plain = [arc(*piece) for piece in face.track if set(piece) == set(sides)]
    return plain + [site.approaches[side] for site in sites(face) for side in sides if side in site.approaches]


def slot_points(slots: int) -> list[complex]:
    """The centres of a city's slots, around its own."""
    distance, first_side = {1: (0, 0), 2: (1, 1), 3: (1.155, 2.5), 4: (1.414, 1.75)}[slots]
    return [towards(first_side + slot * 6 / slots, distance * SLOT_RADIUS) for slot in range(slots)]


def _site(stop: Stop) -> Site:
    if stop.kind is StopKind.OFFBOARD:
        return Site(0j, {side: _spoke(side, towards(side, OFFBOARD_DISTANCE)) for side in stop.edges})
    distance = DOUBLE_CITY_DISTANCE if stop.edges else UNBUILT_CITY_DISTANCE
    point = 0j if stop.draw_at is None else towards(stop.draw_at, distance)
    if len(stop.edges) == 2 and (stop.kind is StopKind.TOWN or stop.draw_at is not None):
        return _site_on_arc(*stop.edges, near=point)
    return Site(point, {side: _spoke(side, point) for side in stop.edges})


def _site_on_arc(side: int, other: int, near: complex) -> Site:
    there, back = arc(side, other), arc(other, side)
    part = min((step / 20 for step in range(4, 17)), key=lambda part: abs(there.until(part).end - near))
    return Site(there.until(part).end, {side: there.until(part), other: back.until(1 - part)})


def _spoke(side: int, end: complex) -> Curve:
    start, handle = towards(side, APOTHEM), towards(side, APOTHEM - 6)
    return Curve(start, handle, (handle + end) / 2, end)
