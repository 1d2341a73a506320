"""The map's signs, each drawn around the origin."""

from collections.abc import Mapping, Sequence

from mag18.components import Terrain
from mag18.state import MINOR_NUMBERS
from mag18.svg.geometry import APOTHEM, OFFBOARD_DISTANCE, RADIUS, SLOT_RADIUS, slot_points, towards
from mag18.svg.markup import SERIF, at, box, line, tag, text, xy
from mag18.svg.palette import GROUNDS, INK, LAKE, LIVERIES, RED, ROCK, WATER, WHITE
from mag18.words import Colour, Company, Phase

_TERRAIN = {
    "mountain": tag("path", d="M-9,5L-3,-7L1,0L4,-4L9,5Z", fill=ROCK),
    "water": line("M-8,-2q2,-4 4,0t4,0t4,0t4,0M-8,3q2,-4 4,0t4,0t4,0t4,0", WATER, 1.6),
}


def station(company: Company) -> str:
    """A minor's shows its number. A major's shows its name, within a ring."""
    colour, lettering = LIVERIES[company]
    disc = tag("circle", r=SLOT_RADIUS - 1.5, fill=colour)
    if company in MINOR_NUMBERS:
        return disc + text(MINOR_NUMBERS[company], 14, fill=lettering, font_weight="bold")
    ring = line("M-8,-6A10,10 0 0 1 8,-6M-8,6A10,10 0 0 0 8,6", lettering, 0.8)
    name = text(company, 8.5, fill=lettering, font_weight="bold", textLength=20, lengthAdjust="spacingAndGlyphs")
    return disc + ring + name


def home(minor: int) -> str:
    """Where a minor that is still in the draft would start."""
    ring = tag("circle", r=SLOT_RADIUS - 3, fill="none", stroke=RED, stroke_dasharray="2 1.5")
    return tag("g", ring, text(minor, 12, fill=RED), data_home=minor)


def city(slots: int, stations: Sequence[Company]) -> str:
    points = slot_points(slots)
    hull = f"M{xy(*points, points[0])}Z"
    return "".join(
        [
            line(hull, INK, 2 * SLOT_RADIUS + 3, stroke_linecap="round"),
            line(hull, WHITE, 2 * SLOT_RADIUS, stroke_linecap="round"),
            *(
                at(point, tag("circle", r=SLOT_RADIUS - 1.5, fill=WHITE, stroke=INK, stroke_width=0.5))
                for point in points
            ),
            *(at(point, station(each), data_company=each) for point, each in zip(points, stations, strict=False)),
        ]
    )


def town(built: bool) -> str:
    return tag("circle", r=7 if built else 5.5, fill=INK, stroke=WHITE, stroke_width=2) + tag("circle", r=2, fill=WHITE)


def arrowhead(side: int) -> str:
    """The end of the track into an off-board."""
    base, across = towards(side, OFFBOARD_DISTANCE + 1), towards(side + 1.5, 7)
    return tag("polygon", points=xy(base + across, base - across, towards(side, OFFBOARD_DISTANCE - 10)))


def mine() -> str:
    """A hammer and pick."""
    handles, heads = line("M-7,7L5,-5M7,7L-5,-5", INK, 1.8), line("M1,-8L8,-1M-1,-8L-8,-1", INK, 3.4)
    return tag("circle", r=SLOT_RADIUS, fill=WHITE, stroke=INK, stroke_width=1.5) + handles + heads


def value(forints: int | str) -> str:
    badge = box(complex(6 + 6 * len(str(forints)), 14), rx=7, fill=WHITE, stroke=INK, stroke_width=0.8)
    return badge + text(forints, 10.5, font_weight="bold")


def values_by_phase(revenue: Mapping[Phase, int], now: Phase | None) -> str:
    """A box for each phase. That of the present one is larger."""
    boxes = {}
    for place, (phase, forints) in enumerate(revenue.items()):
        size, weight = (17 + 20j, "bold") if phase is now else (15 + 14j, None)
        frame = box(size, fill=GROUNDS[Colour(phase)], stroke=INK, stroke_width=1.5 if weight else 0.6)
        figure = text(forints, 12 if weight else 9.5, font_weight=weight)
        boxes[phase] = at(15.5 * (place - (len(revenue) - 1) / 2), frame, figure)
    return "".join(boxes[phase] for phase in sorted(boxes, key=lambda phase: phase is now))


def terrain_size(terrain: Terrain) -> complex:
    return complex(18 * len(terrain.kinds), 24)


def terrain_cost(terrain: Terrain) -> str:
    offset = (len(terrain.kinds) - 1) / 2
    signs = [at(complex(18 * (place - offset), -5), _TERRAIN[kind]) for place, kind in enumerate(terrain.kinds)]
    return "".join(signs) + text(terrain.cost, 10.5, 7j)


def label(letters: str) -> str:
    return text(letters, 12, font_family=SERIF, font_weight="bold")


def barrier(side: int) -> str:
    wall = f"M{xy(towards(side - 0.5, RADIUS), towards(side + 0.5, RADIUS))}"
    return line(wall, RED, 6, stroke_linecap="round") + line(wall, WHITE, 2, stroke_dasharray="2 4")


def lake() -> str:
    """Balaton, from the corner after side 0 to the corner after side 3 (rule 7.6)."""
    reach = APOTHEM + 5
    shore = f"M{-reach:.0f},0C-34,-12 -14,-6 0,-9S36,-11 {reach:.0f},0C36,10 16,6 0,9S-36,10 {-reach:.0f},0Z"
    name = text("Balaton", 11, font_family=SERIF, font_style="italic", fill="#1c4b68")
    return tag("g", tag("path", d=shore, fill=LAKE, stroke=WATER), name, transform="rotate(-30)")
