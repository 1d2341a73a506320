"""Every decision that a player can make. A move is always made for whoever is to act.

The rules carry a move's fields into the position and its files. So NumPy's integers, lists and the names of majors and
supporters become the types declared here, and a number that is not an integer raises `TypeError`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import index
from typing import Any, TypeAlias

from mag18.words import Major, Supporter

_WORDS: Mapping[object, Major | Supporter] = {word: word for word in (*Major, *Supporter)}


def _word(name: object) -> object:
    """A name that is no word is left for the rules to refuse."""
    return _WORDS.get(name, name)


_MAKE_PLAIN: Mapping[str, Callable[[Any], object]] = {
    **dict.fromkeys(("minor", "shares", "rotation", "city", "train", "seller", "price", "total"), index),
    **dict.fromkeys(("major", "car", "supporter"), _word),
    **dict.fromkeys(("hexes", "routes"), tuple),
    **dict.fromkeys(("hex", "tile"), str),
}
_ALREADY_PLAIN = frozenset({int, tuple, Major, Supporter, type(None)})


class _Plain:
    __slots__: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in self.__slots__:
            if type(value := getattr(self, name)) not in _ALREADY_PLAIN:
                object.__setattr__(self, name, _MAKE_PLAIN[name](value))


@dataclass(frozen=True, slots=True)
class Pass:
    """End a turn in a stock round (rule 5.2), or the current step of a company's turn (rule 6.2)."""


@dataclass(frozen=True, slots=True)
class DraftMinor(_Plain):
    """Take a minor in the draft (rule 4.1)."""

    minor: int


@dataclass(frozen=True, slots=True)
class DraftShare(_Plain):
    """Take a single share in the draft (rule 4.1)."""

    major: Major


@dataclass(frozen=True, slots=True)
class DraftSupporter(_Plain):
    """Take a supporter in the draft (rule 17.5)."""

    supporter: Supporter


@dataclass(frozen=True, slots=True)
class BuyShare(_Plain):
    """Buy a single share from the pool (rule 5.4)."""

    major: Major


@dataclass(frozen=True, slots=True)
class BuyDirectorCertificate(_Plain):
    """Buy a director's certificate that is alone in the pool (rule 17.4)."""

    major: Major


@dataclass(frozen=True, slots=True)
class SellShares(_Plain):
    """Sell a block of shares of one major (rule 5.3)."""

    major: Major
    shares: int


@dataclass(frozen=True, slots=True)
class LayTile(_Plain):
    """Lay a tile (section 7). With `supporter` GSvS it is the extra upgrade of rule 17.5."""

    hex: str
    tile: str
    rotation: int
    supporter: Supporter | None = None

    def __post_init__(self) -> None:
        if type(self.rotation) is not int or self.supporter:  # Searches make these by the thousand.
            _Plain.__post_init__(self)


@dataclass(frozen=True, slots=True)
class SpendTerrainToken:
    """Have the bank pay the next terrain cost of this turn (rule 7.8)."""


@dataclass(frozen=True, slots=True)
class PlaceStation(_Plain):
    """Place a station (section 8). With `supporter` DDSG it costs half."""

    hex: str
    city: int = 0
    supporter: Supporter | None = None


@dataclass(frozen=True, slots=True)
class ScrapTrain(_Plain):
    """Scrap a train (rule 9.1). A train is named by its number of stops."""

    train: int


@dataclass(frozen=True, slots=True)
class BuyRailCar(_Plain):
    """Buy the rail car that a major sells, for this turn (rule 10.5)."""

    car: Major


@dataclass(frozen=True, slots=True)
class Route(_Plain):
    """A train, and every hex that it passes through from its first stop to its last (rule 10.2)."""

    train: int
    hexes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RunTrains(_Plain):
    """Run these routes (rule 10.1). A train with no route stays idle."""

    routes: tuple[Route, ...] = ()


@dataclass(frozen=True, slots=True)
class RunBest:
    """Make the best run with the rail cars now held. Among the legal moves it stands for every run."""


@dataclass(frozen=True, slots=True)
class BuyTrain(_Plain):
    """Buy a new train (rule 12.2). With `supporter` KK it costs less."""

    train: int
    supporter: Supporter | None = None


@dataclass(frozen=True, slots=True)
class BuyTrainFromMinor(_Plain):
    """Buy another minor's train (rule 12.3). Among the legal moves the lowest price stands for every price."""

    train: int
    seller: int
    price: int


@dataclass(frozen=True, slots=True)
class PayDividend(_Plain):
    """Pay this total out of the major's cash (rule 13.1)."""

    total: int


@dataclass(frozen=True, slots=True)
class UseSupporter(_Plain):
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
