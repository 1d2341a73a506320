"""What is in the box: `components.json` as typed tables, checked on load.

`docs/components.md` explains each key. Money is in forints.
"""

from dataclasses import dataclass, field
from importlib.resources import files
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from mag18.words import Colour, Major, Option, Phase, StopKind, Supporter

Side = Annotated[int, Field(ge=0, le=5)]
EditionName = Literal["standard", "two_player"]


@dataclass(frozen=True)
class Constants:
    minor_starting_cash: int
    minor_starting_train: int
    start_prices: tuple[int, ...]
    holding_limit_percent: int
    train_limit: int
    second_tile_fee: int
    minor_station_prices: tuple[int, ...]
    major_station_prices: tuple[int, ...]
    major_station_bonus: int
    rail_car_price_step: int
    dividend_unit: int
    minimum_train_price_between_minors: int
    idle_rounds_to_force_phase: int


@dataclass(frozen=True)
class PlayerCount:
    players: int
    edition: EditionName
    certificate_limit: int
    draft_minors: int
    draft_minors_challenge: int | None
    draft_shares: int
    draft_supporters: int | None
    shares_offered_per_major: int


@dataclass(frozen=True)
class Variant:
    id: Option
    players: tuple[int, ...]
    excludes: tuple[Option, ...] = ()
    adds_minors: tuple[int, ...] = ()
    adds_majors: tuple[Major, ...] = ()
    removes_random_minors: int = 0


@dataclass(frozen=True)
class Home:
    hex: str
    city: int


@dataclass(frozen=True)
class MinorCard:
    id: int
    name: str
    terrain_tokens: int
    home: dict[EditionName, Home]


@dataclass(frozen=True)
class MajorCard:
    id: Major
    name: str
    colour: str
    certificates: tuple[int, ...]
    earns_from: str

    @property
    def share_percent(self) -> int:
        return self.certificates[-1]

    @property
    def shares(self) -> int:
        return 100 // self.certificates[-1]


@dataclass(frozen=True)
class SupporterCard:
    id: Supporter
    name: str
    effect: str
    discounts: dict[int, int] = field(default_factory=dict)
    amount: int = 0
    tile_colours: tuple[Colour, ...] = ()
    discount_percent: int = 0
    extra_towns: int = 0


@dataclass(frozen=True)
class Stop:
    kind: StopKind
    revenue: int | dict[Phase, int]
    edges: tuple[Side, ...]
    slots: int = 0
    draw_at: float | None = None

    def value(self, phase: Phase) -> int:
        return self.revenue if isinstance(self.revenue, int) else self.revenue[phase]


@dataclass(frozen=True)
class Terrain:
    cost: int
    kinds: tuple[Literal["water", "mountain"], ...]


@dataclass(frozen=True)
class Tile:
    id: str
    colour: Colour
    stops: tuple[Stop, ...]
    track: tuple[tuple[Side, Side], ...]
    label: str | None = None
    terrain: Terrain | None = None
    fixed_rotation: int | None = None


@dataclass(frozen=True, eq=False)
class Hex:
    id: str
    row: int
    column: int
    colour: Colour
    stops: tuple[Stop, ...]
    neighbours: tuple[str | None, ...]
    open_edges: tuple[Side, ...]
    name: str | None = None
    label: str | None = None
    terrain: Terrain | None = None
    barrier_edges: tuple[Side, ...] = ()
    lake_shores: tuple[tuple[Side, ...], ...] = ()


@dataclass(frozen=True)
class PhaseCard:
    name: Phase
    tile_colours: tuple[Colour, ...]
    operating_rounds: int
    first_rail_car_price: int
    offboard_bonus: int
    mine_bonus: int = 0
    ciwl_bonus: int = 0


@dataclass(frozen=True)
class TrainCard:
    stops: int
    price: int
    supplier: Major
    supplier_receives: int
    first_sale_advances_phase: bool


@dataclass(frozen=True)
class DividendMove:
    to: int | None
    spaces: int


@dataclass(frozen=True)
class Piece:
    """Physical tiles that show one of `faces` at a time (rule 7.9)."""

    faces: tuple[str, ...]
    count: int


@dataclass(frozen=True)
class PrintedEdition:
    minors: tuple[int, ...]
    majors: tuple[Major, ...]
    rail_cars: tuple[Major, ...]
    market: tuple[int, ...]
    phases: tuple[PhaseCard, ...]
    trains: tuple[TrainCard, ...]
    dividend_moves: tuple[DividendMove, ...]
    tile_supply: tuple[Piece, ...]
    hexes: tuple[Hex, ...]


@dataclass(frozen=True)
class Box:
    constants: Constants
    player_counts: tuple[PlayerCount, ...]
    variants: tuple[Variant, ...]
    minors: tuple[MinorCard, ...]
    majors: tuple[MajorCard, ...]
    supporters: tuple[SupporterCard, ...]
    tiles: tuple[Tile, ...]
    editions: dict[EditionName, PrintedEdition]


BOX = TypeAdapter(Box).validate_json(files("mag18").joinpath("components.json").read_bytes())

CONSTANTS = BOX.constants
PLAYER_COUNTS = {count.players: count for count in BOX.player_counts}
VARIANTS = {variant.id: variant for variant in BOX.variants}
MINORS = {minor.id: minor for minor in BOX.minors}
MAJORS = {major.id: major for major in BOX.majors}
SUPPORTERS = {supporter.id: supporter for supporter in BOX.supporters}
TILES = {tile.id: tile for tile in BOX.tiles}
