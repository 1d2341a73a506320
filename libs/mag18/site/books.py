"""The site numbers every certificate, tile and train. These keep its books (format, section 4)."""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

from mag18.components import MAJORS, TILES
from mag18.edition import Edition
from mag18.state import State
from mag18.words import Major, Seat, Step

POOL = None
DIRECTORS_CERTIFICATE = 0

ALIKE_HEXES = {
    "standard": ("C16 E10 E18 F13 F19 G16 H5 H17", "G10 G14 I14", "F23", "H27"),
    "two_player": ("B3 B15 C6 C14 D9 E10",),
}
"""The site counts printed hexes that look alike as copies of one tile. These are copies 1, 2, 3…; the rest are 0."""


class CertificateBook:
    """Who holds which numbered certificate of one major, in order of arrival (format, section 4.1)."""

    def __init__(self, major: Major) -> None:
        self._major = major
        self._held: defaultdict[Seat | None, list[int]] = defaultdict(list)
        self._held[POOL] = list(range(len(MAJORS[major].certificates)))

    def buy(self, seat: Seat, shares: int, director: Seat | None) -> list[str]:
        """The ids of the certificates that change hands. `director` is whoever directs afterwards."""
        bought = self._singles(POOL)[:1] if shares == 1 else [DIRECTORS_CERTIFICATE]
        self._move(bought, POOL, seat)
        self._appoint(director)
        return self._ids(bought)

    def sell(self, seat: Seat, shares: int, director: Seat | None) -> list[str]:
        """A director who keeps one share hands in everything, and takes one back from the pool."""
        sold = self._singles(seat)[:shares]
        lacking = shares - len(sold)
        if lacking:
            sold.append(DIRECTORS_CERTIFICATE)
        self._move(sold, seat, POOL)
        self._appoint(director)
        if lacking == 1:
            self._move(self._held[POOL][:1], POOL, seat)
        return self._ids(sold)

    def _appoint(self, director: Seat | None) -> None:
        holder = next(holder for holder, held in self._held.items() if DIRECTORS_CERTIFICATE in held)
        if holder != director:
            self._move(self._singles(director)[:2], director, holder)
            self._move([DIRECTORS_CERTIFICATE], holder, director)

    def _singles(self, holder: Seat | None) -> list[int]:
        return [number for number in self._held[holder] if number != DIRECTORS_CERTIFICATE]

    def _move(self, numbers: list[int], giver: Seat | None, taker: Seat | None) -> None:
        self._held[giver] = [number for number in self._held[giver] if number not in numbers]
        self._held[taker] += numbers

    def _ids(self, numbers: list[int]) -> list[str]:
        return [f"{self._major}_{number}" for number in numbers]


class TileBook:
    """Which copy of a tile lies on each hex, and the order of those in the supply (format, section 4.2)."""

    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._supply = {piece: list(range(piece.count)) for piece in edition.pieces.values()}
        self._laid: dict[str, tuple[str, int]] = {}
        self._printed = {hex: n for alike in ALIKE_HEXES[edition.name] for n, hex in enumerate(alike.split(), 1)}
        self._spoilt: set[tuple[str, int]] = set()

    def lay(self, hex: str, tile: str, by_supporter: bool) -> str:
        """The id of the copy that is laid. One that GSvS took off a K hex is avoided (rule 20.9)."""
        pieces = self._edition.pieces
        copy = min(self._supply[pieces[tile]], key=lambda copy: (tile, copy) in self._spoilt)
        self._supply[pieces[tile]].remove(copy)
        if old := self._laid.get(hex):
            self._supply[pieces[old[0]]].append(old[1])
            if by_supporter and self._edition.hexes[hex].label == "K" and TILES[old[0]].label is None:
                self._spoilt.add(old)
        self._laid[hex] = tile, copy
        return f"{tile}-{copy}"

    def city_id(self, hex: str, city: int) -> str:
        tile, copy = self._laid.get(hex) or (hex, self._printed.get(hex, 0))
        return f"{tile}-{copy}-{city}"


class Train(NamedTuple):
    """`made` tells apart two trains that were given the same id: the newer has the higher figure."""

    made: int
    size: int
    number: int

    @property
    def id(self) -> str:
        return f"{self.size}-{self.number}"


class TrainBook:
    """The stock list, and each minor's trains in order of arrival (format, section 4.3)."""

    def __init__(self, edition: Edition) -> None:
        self._made = count()
        self._newest: dict[str, Train] = {}
        self.stock = [self._make(size, 0) for size in edition.trains]
        self.held: defaultdict[int, list[Train]] = defaultdict(list)

    def next_new(self, size: int) -> Train:
        return next(train for train in self.stock if train.size == size)

    def buy_new(self, minor: int, size: int, number: int | None = None) -> Train:
        """Older versions of the site numbered trains otherwise, so a file's own `number` prevails."""
        train = self.next_new(size)
        place = self.stock.index(train)
        del self.stock[place]
        if place == len(self.stock) or self.stock[place].size != size:
            self.stock.insert(place, self._make(size, train.number + 1))
        if number is not None:
            train = train._replace(number=number)
        self.held[minor].append(train)
        return train

    def hand_over(self, train: Train, seller: int, buyer: int) -> None:
        self.held[seller].remove(train)
        self.held[buyer].append(train)

    def scrap(self, train: Train, minor: int) -> None:
        self.held[minor].remove(train)
        self.stock.insert(0, train)

    def has_lost_its_id(self, train: Train) -> bool:
        """Rule 20.8."""
        return self._newest[train.id] != train

    def unused_id(self, size: int) -> str:
        return next(id for number in count() if (id := f"{size}-{number}") not in self._newest)

    def site_skips_step(self, state: State) -> bool:
        """Whether the game waits in a train step that the site wrongly skips (rule 20.7)."""
        return (
            state.step is Step.BUY_TRAIN
            and state.cash[state.actor] < state.edition.trains[self.stock[0].size].price
            and not any(minor.trains for minor in state.minors.values() if minor.company != state.company)
        )

    def _make(self, size: int, number: int) -> Train:
        train = Train(next(self._made), size, number)
        self._newest[train.id] = train
        return train
