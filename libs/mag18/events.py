"""Facts in the past tense. Each holds all that `evolve` needs, so that no rule is consulted twice."""

from dataclasses import dataclass
from typing import TypeAlias

from mag18.words import Company, Holder, Major, OldRule, Option, Phase, Purpose, Reason, Seat, Step, Supporter


@dataclass(frozen=True, slots=True)
class RulesVersion:
    """The rules that a game is judged by: a numbered version, with any older rules switched back on."""

    number: int = 1
    old_rules: tuple[OldRule, ...] = ()


@dataclass(frozen=True, slots=True)
class StartPrice:
    major: Major
    price: int


@dataclass(frozen=True, slots=True)
class GameSetUp:
    """A game's first event: what was chosen, and what the seed drew (section 3)."""

    players: int
    options: tuple[Option, ...]
    rules_version: RulesVersion
    seed: int
    start_prices: tuple[StartPrice, ...]
    removed_minors: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Transferred:
    """The only event that moves money (rule 1.5)."""

    payer: Holder
    payee: Holder
    amount: int
    purpose: Purpose


@dataclass(frozen=True, slots=True)
class PlayerTurnBegan:
    """In the draft or in a stock round."""

    seat: Seat
    step: Step


@dataclass(frozen=True, slots=True)
class MinorDrafted:
    seat: Seat
    minor: int
    train: int


@dataclass(frozen=True, slots=True)
class ShareDrafted:
    seat: Seat
    major: Major


@dataclass(frozen=True, slots=True)
class SupporterDrafted:
    seat: Seat
    supporter: Supporter


@dataclass(frozen=True, slots=True)
class DraftEnded:
    priority: Seat
    removed_minors: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class StockRoundBegan:
    number: int


@dataclass(frozen=True, slots=True)
class SharesBought:
    seat: Seat
    major: Major
    shares: int


@dataclass(frozen=True, slots=True)
class SharesSold:
    seat: Seat
    major: Major
    shares: int


@dataclass(frozen=True, slots=True)
class DirectorChanged:
    major: Major
    director: Seat


@dataclass(frozen=True, slots=True)
class PriceMoved:
    major: Major
    old_price: int
    price: int
    reason: Reason


@dataclass(frozen=True, slots=True)
class StockTurnEnded:
    """`passes` counts the turns in a row with no sale and no purchase, this one included (rule 5.9)."""

    seat: Seat
    passes: int
    reason: Reason


@dataclass(frozen=True, slots=True)
class StockRoundEnded:
    priority: Seat


@dataclass(frozen=True, slots=True)
class OperatingRoundBegan:
    """`majors` is the order in which they follow the minors (rule 6.1)."""

    number: int
    rounds_in_set: int
    majors: tuple[Major, ...]


@dataclass(frozen=True, slots=True)
class CompanyTurnBegan:
    """`seat` decides for the company. A major may have no director."""

    company: Company
    seat: Seat | None
    step: Step


@dataclass(frozen=True, slots=True)
class StepEnded:
    """With no `next_step`, the company's turn is over."""

    step: Step
    reason: Reason
    next_step: Step | None


@dataclass(frozen=True, slots=True)
class TerrainTokenActivated:
    """It is `spent` from the minor's own, unless FJ gave it."""

    minor: int
    spent: bool


@dataclass(frozen=True, slots=True)
class TileLaid:
    """`cities` gives the new number of each city on the hex, if any changes (rule 7.10).

    An `extra` tile is outside the turn's allowance. `token_used` means that the bank paid for the terrain.
    """

    minor: int
    hex: str
    tile: str
    rotation: int
    upgrade: bool
    extra: bool
    token_used: bool
    cities: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class StationPlaced:
    company: Company
    hex: str
    city: int


@dataclass(frozen=True, slots=True)
class TrainScrapped:
    minor: int
    train: int


@dataclass(frozen=True, slots=True)
class RailCarBought:
    minor: int
    car: Major


@dataclass(frozen=True, slots=True)
class ValuedRoute:
    """A route and what it earns. `stops` are the hexes of its stops, and `cars` the rail cars that serve it.

    `revenue` is shared with the owner and includes every bonus of rule 10.4. `subsidy` goes wholly to the minor:
    it is the mine bonus. CIWL is paid `ciwl_bonus` besides (rule 17.4).
    """

    train: int
    hexes: tuple[str, ...]
    stops: tuple[str, ...]
    cars: tuple[Major, ...]
    revenue: int
    subsidy: int
    ciwl_bonus: int


@dataclass(frozen=True, slots=True)
class TrainsRan:
    minor: int
    routes: tuple[ValuedRoute, ...]


@dataclass(frozen=True, slots=True)
class TrainBought:
    """A new train has no `seller`."""

    minor: int
    train: int
    seller: int | None
    price: int


@dataclass(frozen=True, slots=True)
class DividendPaid:
    major: Major
    total: int
    reason: Reason


@dataclass(frozen=True, slots=True)
class SupporterUsed:
    """MA names the `train` that it extends."""

    supporter: Supporter
    minor: int
    train: int | None = None


@dataclass(frozen=True, slots=True)
class PhaseChanged:
    """When the last phase begins, `last_turn` is the number of the game's last stock round (rule 15.1)."""

    phase: Phase
    reason: Reason
    last_turn: int | None


@dataclass(frozen=True, slots=True)
class OperatingRoundEnded:
    """`idle_rounds` is the counter of rule 14.3 as it now stands."""

    idle_rounds: int


@dataclass(frozen=True, slots=True)
class GameEnded:
    """`scores` are in seating order (rule 15.2)."""

    reason: Reason
    scores: tuple[int, ...]


Event: TypeAlias = (
    GameSetUp
    | Transferred
    | PlayerTurnBegan
    | MinorDrafted
    | ShareDrafted
    | SupporterDrafted
    | DraftEnded
    | StockRoundBegan
    | SharesBought
    | SharesSold
    | DirectorChanged
    | PriceMoved
    | StockTurnEnded
    | StockRoundEnded
    | OperatingRoundBegan
    | CompanyTurnBegan
    | StepEnded
    | TerrainTokenActivated
    | TileLaid
    | StationPlaced
    | TrainScrapped
    | RailCarBought
    | TrainsRan
    | TrainBought
    | DividendPaid
    | SupporterUsed
    | PhaseChanged
    | OperatingRoundEnded
    | GameEnded
)
