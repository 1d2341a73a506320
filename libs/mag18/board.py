"""The map as it stands: the face that each hex shows, and the stations in its cities.

A hex's sides are numbered clockwise from the south-west, 0 to 5. A set of sides is a mask with bit `1 << side`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, TypeAlias

from mag18.components import TILES, Hex, Stop, Terrain
from mag18.edition import Edition
from mag18.words import Colour, Company

Place: TypeAlias = tuple[str, int]
"""A stop on the map: its hex, and its number among that hex's stops."""

SIDES = range(6)


def opposite(side: int) -> int:
    """The side of the neighbouring hex that touches this one."""
    return (side + 3) % 6


def mask(sides: Iterable[int]) -> int:
    return sum(1 << side for side in set(sides))


class Face:
    """What a hex shows: its print, or a tile at one rotation. Each exists once, so faces compare by identity."""

    def __init__(
        self,
        tile: str | None,
        rotation: int,
        colour: Colour,
        terrain: Terrain | None,
        stops: tuple[Stop, ...],
        track: tuple[tuple[int, int], ...],
    ) -> None:
        self.tile, self.rotation, self.colour, self.stops, self.track = tile, rotation, colour, stops, track
        self.terrain = terrain
        self.stop_at = tuple(
            next((number for number, stop in enumerate(stops) if side in stop.edges), None) for side in SIDES
        )
        """By side: the number of the stop that it is joined to, if any."""
        self.onward = tuple(tuple(a + b - side for a, b in track if side in (a, b)) for side in SIDES)
        """By side: the other ends of the pieces of plain track that start there."""
        self.sides = mask(side for side in SIDES if self.onward[side] or self.stop_at[side] is not None)
        """The sides that have track."""

    def __repr__(self) -> str:
        return f"<tile {self.tile}, rotation {self.rotation}>" if self.tile else f"<printed {self.colour} hex>"


@cache
def printed_face(hex: Hex) -> Face:
    return Face(None, 0, hex.colour, hex.terrain, hex.stops, ())


@cache
def tile_face(tile: str, rotation: int, /) -> Face:
    def turned(side: int) -> int:
        return (side + rotation) % 6

    card = TILES[tile]
    stops = tuple(
        replace(
            stop,
            edges=tuple(map(turned, stop.edges)),
            draw_at=None if stop.draw_at is None else (stop.draw_at + rotation) % 6,
        )
        for stop in card.stops
    )
    track = tuple((turned(a), turned(b)) for a, b in card.track)
    return Face(tile, rotation, card.colour, card.terrain, stops, track)


@dataclass(frozen=True)
class Board:
    """Hashable, so that what is traced on a board can be cached."""

    edition: Edition
    faces: Mapping[str, Face]
    stations: Mapping[Place, tuple[Company, ...]]
    """Only cities with a station are listed."""

    @staticmethod
    def printed(edition: Edition) -> "Board":
        return Board(edition, {id: printed_face(hex) for id, hex in edition.hexes.items()}, {})

    @property
    def tiles(self) -> dict[str, tuple[str, int]]:
        """The tile and rotation on each hex that has one."""
        return {hex: (face.tile, face.rotation) for hex, face in self.faces.items() if face.tile}

    def tiles_left(self, tile: str) -> int:
        """The pieces in the supply that can show this tile (rule 7.9)."""
        piece = self.edition.pieces[tile]
        left = piece.count
        for face in piece.faces:
            left -= self._laid.get(face, 0)
        return left

    def stop(self, place: Place) -> Stop:
        return self.faces[place[0]].stops[place[1]]

    def stations_of(self, company: Company) -> list[Place]:
        return [place for place, companies in self.stations.items() if company in companies]

    def free_slots(self, place: Place) -> int:
        return self.stop(place).slots - len(self.stations.get(place, ()))

    def blocks(self, place: Place, company: Company) -> bool:
        """Whether this is a city whose slots are all filled, and none by the company (rule 8.4)."""
        companies = self.stations.get(place)
        return companies is not None and company not in companies and len(companies) >= self.stop(place).slots

    def with_station(self, place: Place, company: Company) -> "Board":
        stations = {**self.stations, place: (*self.stations.get(place, ()), company)}
        return Board(self.edition, self.faces, stations)

    def with_tile(self, hex: str, tile: str, rotation: int, cities: tuple[int, ...] = ()) -> "Board":
        """`cities` gives the new number of each city on the hex, if any changes."""
        stations = self.stations
        if cities:
            stations = {place: companies for place, companies in stations.items() if place[0] != hex}
            for old, new in enumerate(cities):
                if moved := self.stations.get((hex, old)):
                    stations[hex, new] = stations.get((hex, new), ()) + moved
        return Board(self.edition, {**self.faces, hex: tile_face(tile, rotation)}, stations)

    @cached_property
    def _laid(self) -> Mapping[str, int]:
        return Counter([face.tile for face in self.faces.values() if face.tile])

    @cached_property
    def _hash(self) -> int:
        return hash((*self.faces.values(), len(self.stations)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return _board, (self.edition, self.tiles, self.stations)


def _board(edition: Edition, tiles: dict[str, tuple[str, int]], stations: dict[Place, tuple[Company, ...]]) -> Board:
    laid = {hex: tile_face(*tile) for hex, tile in tiles.items()}
    return Board(edition, {**Board.printed(edition).faces, **laid}, stations)
