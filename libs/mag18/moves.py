"""Every decision that a player can make. A move is always made for whoever is to act.

A sum or a number of shares that is not an integer raises `TypeError`, since the rules would carry it into the cash.
"""

from dataclasses import dataclass
from operator import index
from typing import TypeAlias

from mag18.words import Major, Supporter


@dataclass(frozen=True, slots=True)
class Pass:
    """End a turn in a stock round (rule 5.2), or the current step of a company's turn (rule 6.2)."""


@dataclass(frozen=True, slots=True)
class DraftMinor:
    """Take a minor in the draft (rule 4.1)."""

    minor: int


@dataclass(frozen=True, slots=True)
class DraftShare:
    """Take a single share in the draft (rule 4.1)."""

    major: Major


@dataclass(frozen=True, slots=True)
class DraftSupporter:
    """Take a supporter in the draft (rule 17.5)."""

    supporter: Supporter


@dataclass(frozen=True, slots=True)
class BuyShare:
    """Buy a single share from the pool (rule 5.4)."""

    major: Major


@dataclass(frozen=True, slots=True)
class BuyDirectorCertificate:
    """Buy a director's certificate that is alone in the pool (rule 17.4)."""

    major: Major


@dataclass(frozen=True, slots=True)
class SellShares:
    """Sell a block of shares of one major (rule 5.3)."""

    major: Major
    shares: int

    def __post_init__(self) -> None:
        index(self.shares)


@dataclass(frozen=True, slots=True)
class LayTile:
    """Lay a tile (section 7). With `supporter` GSvS it is the extra upgrade of rule 17.5."""

    hex: str
    tile: str
    rotation: int
    supporter: Supporter | None = None


@dataclass(frozen=True, slots=True)
class SpendTerrainToken:
    """Have the bank pay the next terrain cost of this turn (rule 7.8)."""


@dataclass(frozen=True, slots=True)
class PlaceStation:
    """Place a station (section 8). With `supporter` DDSG it costs half."""

    hex: str
    city: int = 0
    supporter: Supporter | None = None


@dataclass(frozen=True, slots=True)
class ScrapTrain:
    """Scrap a train (rule 9.1). A train is named by its number of stops."""

    train: int


@dataclass(frozen=True, slots=True)
class BuyRailCar:
    """Buy the rail car that a major sells, for this turn (rule 10.5)."""

    car: Major


@dataclass(frozen=True, slots=True)
class Route:
    """A train, and every hex that it passes through from its first stop to its last (rule 10.2)."""

    train: int
    hexes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RunTrains:
    """Run these routes (rule 10.1). A train with no route stays idle."""

    routes: tuple[Route, ...] = ()


@dataclass(frozen=True, slots=True)
class RunBest:
    """Make the best run with the rail cars now held. Among the legal moves it stands for every run."""


@dataclass(frozen=True, slots=True)
class BuyTrain:
    """Buy a new train (rule 12.2). With `supporter` KK it costs less."""

    train: int
    supporter: Supporter | None = None


@dataclass(frozen=True, slots=True)
class BuyTrainFromMinor:
    """Buy another minor's train (rule 12.3). Among the legal moves the lowest price stands for every price."""

    train: int
    seller: int
    price: int

    def __post_init__(self) -> None:
        index(self.price)


@dataclass(frozen=True, slots=True)
class PayDividend:
    """Pay this total out of the major's cash (rule 13.1)."""

    total: int

    def __post_init__(self) -> None:
        index(self.total)


@dataclass(frozen=True, slots=True)
class UseSupporter:
    """Use FJ, SMFvR or MA (rule 17.5). MA names the `train` that it extends."""

    supporter: Supporter
    train: int | None = None


@dataclass(frozen=True, slots=True)
class EndGame:
    """Stop the game and score it as it stands. It is always possible and never listed."""


Move: TypeAlias = (
    Pass
    | DraftMinor
    | DraftShare
    | DraftSupporter
    | BuyShare
    | BuyDirectorCertificate
    | SellShares
    | LayTile
    | SpendTerrainToken
    | PlaceStation
    | ScrapTrain
    | BuyRailCar
    | RunTrains
    | RunBest
    | BuyTrain
    | BuyTrainFromMinor
    | PayDividend
    | UseSupporter
    | EndGame
)
