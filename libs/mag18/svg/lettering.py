"""Finding room on a hex for its name, values and signs."""

from collections.abc import Sequence
from math import hypot

from mag18.board import SIDES, Face
from mag18.svg.geometry import APOTHEM, SLOT_RADIUS, curves, sites, slot_points, towards
from mag18.svg.markup import SERIF, at, box, text
from mag18.svg.palette import INK, WHITE
from mag18.words import StopKind

NAME_SIZE = 11.5
NAME_HEIGHT = 12
MAX_NAME_WIDTH = 76
TRACK_CLEARANCE = 5
FIT = "spacingAndGlyphs"

STOP_WEIGHT = 8
"""How much worse it is to cover a stop or other lettering than track."""

RIM = [towards(step / 2 + 2.5, distance) for distance in (37, 31, 25) for step in range(12)]
ROWS = [complex(x, y) for x in (0, -8, 8, -16, 16) for y in (22, -22, 26, -26, 29, -29, 15, -15, 35, -35, 0)]


class Room:
    """What is taken on one hex, as discs. Each thing that is placed takes the clearest spot that is left."""

    def __init__(self, face: Face) -> None:
        self._track = [(point, TRACK_CLEARANCE + 0.0) for curve in curves(face) for point in curve.points()]
        self._taken: list[tuple[complex, float]] = []
        for stop, site in zip(face.stops, sites(face), strict=True):
            radius = 9 if stop.kind is StopKind.TOWN else SLOT_RADIUS + 2
            self._taken += [(site.point + slot, radius) for slot in slot_points(stop.slots or 1)]
            if stop.kind is StopKind.OFFBOARD:
                self._taken += [(curve.end * 0.9, 7) for curve in site.approaches.values()]

    def take(self, point: complex, size: complex) -> None:
        """Keep later things off a box."""
        spare = max(size.real - size.imag, 0) / 2
        self._taken += [(point + spare * step / 3, size.imag / 2 + 1) for step in range(-3, 4)]

    def place(self, sign: str, size: complex, near: complex) -> str:
        return at(self._spot(size, [near, *RIM], near), sign)

    def place_name(self, name: str, crowded: bool) -> str:
        """Where track leaves no gap for a name, it stands on a board, as at a station."""
        lines = name.replace(" & ", " &\n").splitlines() if crowded or _width(name) > MAX_NAME_WIDTH else [name]
        scale = 1 if len(lines) == 1 else 0.8
        widths, height = [min(_width(line) * scale, MAX_NAME_WIDTH) for line in lines], NAME_HEIGHT * scale
        size = complex(max(widths), height * len(lines))
        spot = self._spot(size, ROWS, 22j)
        board = box(size + 4, rx=1.5, fill=WHITE, stroke=INK, stroke_width=0.5)
        letters = [
            text(
                line, NAME_SIZE * scale, 1j * (height * (row + 0.5) - size.imag / 2), textLength=width, lengthAdjust=FIT
            )
            for row, (line, width) in enumerate(zip(lines, widths, strict=True))
        ]
        return at(spot, board if _covered(spot, size, self._track) else "", *letters, font_family=SERIF)

    def _spot(self, size: complex, spots: Sequence[complex], near: complex) -> complex:
        def harm(spot: complex) -> float:
            covered = _covered(spot, size, self._track) + STOP_WEIGHT * _covered(spot, size, self._taken)
            return covered + 3 * _overhang(spot, size) + abs(spot - near) / 15

        spot = min(spots, key=harm)
        self.take(spot, size)
        return spot


def _width(name: str) -> float:
    return sum(3.6 if letter in "ijlrtfí " else 6.4 for letter in name) + 2


def _covered(spot: complex, size: complex, discs: Sequence[tuple[complex, float]]) -> float:
    """How deep a box reaches into the discs, in all."""
    depth = 0.0
    for point, radius in discs:
        across, down = abs(point.real - spot.real) - size.real / 2, abs(point.imag - spot.imag) - size.imag / 2
        if across < radius and down < radius:
            depth += max(radius - hypot(max(across, 0), max(down, 0)), 0)
    return depth


_NORMALS = [towards(side, 1) for side in SIDES]


def _overhang(spot: complex, size: complex) -> float:
    """How far a box sticks out of the hex."""
    reaches = (
        (spot * normal.conjugate()).real + (size.real * abs(normal.real) + size.imag * abs(normal.imag)) / 2
        for normal in _NORMALS
    )
    return max(max(reaches) - APOTHEM, 0)
