"""A game's money as double-entry postings, and its figures round by round."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from mag18 import events as rules
from mag18.evolve import evolve, initial_state
from mag18.game import Game
from mag18.narration import holder_names
from mag18.spreadsheet import to_csv
from mag18.state import State
from mag18.words import Holder, Major, Purpose, Seat
from mag18_table.events import GameRecord, MovePlayed, MovesUndone, TableEvent

CSV_HEADER = (
    *("version", "time_utc", "round", "payer", "payee", "amount", "purpose"),
    *("reverses_version", "payer_balance", "payee_balance", "payer_name", "payee_name"),
)


@dataclass(frozen=True, slots=True)
class Posting:
    """One payment, with both balances after it. A reversal has the round and purpose of what it takes back."""

    version: int
    time: datetime
    round_name: str
    payer: Holder
    payee: Holder
    amount: int
    purpose: Purpose
    reverses_version: int | None
    payer_balance: int
    payee_balance: int


@dataclass(frozen=True, slots=True)
class SharePrice:
    major: Major
    price: int


@dataclass(frozen=True, slots=True)
class MinorRevenue:
    minor: int
    revenue: int


@dataclass(frozen=True, slots=True)
class RoundFigures:
    """How a round ended, or stands. `net_worths` are in seating order, and `revenues` are of the minors that ran."""

    round_name: str
    net_worths: tuple[int, ...]
    share_prices: tuple[SharePrice, ...]
    revenues: tuple[MinorRevenue, ...]


def ledger(entries: Iterable[tuple[GameRecord, datetime]]) -> list[Posting]:
    """The postings of a log, given from its first entry. An undo removes none: it posts reversals, newest first."""
    books = _Books()
    for version, (record, time) in enumerate(entries, 1):
        for event in record.events:
            books.enter(event, version, time)
    return books.postings


class _Books:
    _state: State

    def __init__(self) -> None:
        self.postings: list[Posting] = []
        self._balances: dict[Holder, int] = {}
        self._standing: list[Posting] = []
        self._before_move: list[tuple[State, int]] = []
        """For each move that stands: the position, and how many postings stood."""

    def enter(self, event: TableEvent | rules.Event, version: int, time: datetime) -> None:
        if isinstance(event, rules.GameSetUp):
            self._state = initial_state(event)
        elif isinstance(event, MovePlayed):
            self._before_move.append((self._state, len(self._standing)))
        elif isinstance(event, MovesUndone):
            self._state, kept = self._before_move[event.moves_kept]
            for undone in reversed(self._standing[kept:]):
                reversal = rules.Transferred(undone.payee, undone.payer, undone.amount, undone.purpose)
                self._post(reversal, version, time, undone.round_name, undone.version)
            del self._before_move[event.moves_kept :], self._standing[kept:]
        elif not isinstance(event, TableEvent):
            self._state = evolve(self._state, event)
            if isinstance(event, rules.Transferred):
                self._standing.append(self._post(event, version, time, self._state.round_name, None))

    def _post(self, paid: rules.Transferred, version: int, time: datetime, round: str, reverses: int | None) -> Posting:
        payer, payee, amount = str(paid.payer), str(paid.payee), paid.amount
        left = self._balances[payer] = self._balances.get(payer, 0) - amount
        held = self._balances[payee] = self._balances.get(payee, 0) + amount
        self.postings.append(Posting(version, time, round, payer, payee, amount, paid.purpose, reverses, left, held))
        return self.postings[-1]


def ledger_csv(postings: Iterable[Posting], seat_names: Mapping[Seat, str]) -> bytes:
    names = holder_names(seat_names)
    rows = (
        (
            *(each.version, f"{each.time:%Y-%m-%d %H:%M:%S}", each.round_name, each.payer, each.payee, each.amount),
            *(each.purpose, each.reverses_version, each.payer_balance, each.payee_balance),
            *(names.get(each.payer), names.get(each.payee)),
        )
        for each in postings
    )
    return to_csv(CSV_HEADER, rows)


def series(game: Game) -> Iterator[RoundFigures]:
    """Each round so far, from the draft on. Moves that were taken back leave no trace."""
    state = initial_state(game.state.setup)
    revenues: list[MinorRevenue] = []
    for event in game.events[1:]:
        if isinstance(event, rules.StockRoundBegan | rules.OperatingRoundBegan):
            yield _figures(state, revenues)
            revenues = []
        elif isinstance(event, rules.TrainsRan):
            revenues.append(MinorRevenue(event.minor, sum(route.revenue for route in event.routes)))
        state = evolve(state, event)
    yield _figures(state, revenues)


def _figures(state: State, revenues: list[MinorRevenue]) -> RoundFigures:
    prices = tuple(SharePrice(major.id, major.price) for major in state.majors.values())
    return RoundFigures(state.round_name, state.scores, prices, tuple(revenues))
