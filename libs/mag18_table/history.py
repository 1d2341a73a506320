"""An entry of a game's log as lines of a game record, for people."""

from collections.abc import Iterator, Mapping
from enum import auto
from itertools import islice
from typing import Any, NamedTuple, get_args

from mag18 import events as rules
from mag18.evolve import initial_state
from mag18.frozen import replace
from mag18.moves import BuyTrain, LayTile, PlaceStation
from mag18.narration import Sentence, decider_of, narrate
from mag18.state import MINOR_NUMBERS
from mag18.words import Company, Holder, Major, Reason, Seat, Step, Word, of_minor, of_seat
from mag18_table import commands, events
from mag18_table.commands import Role
from mag18_table.events import GameRecord, Outcome
from mag18_table.names import Names
from mag18_table.narration import TableNarrator
from mag18_table.state import Table

BEFORE_THE_START = "Lobby"
"""Stands for the round until the game starts."""


class LineKind(Word):
    """What a line is about."""

    TABLE = auto()
    PROPOSAL = auto()
    UNDO = auto()
    CLOCK = auto()
    ROUND = auto()
    DRAFT = auto()
    STOCK = auto()
    TRACK = auto()
    STATION = auto()
    RUN = auto()
    TRAIN = auto()
    DIVIDEND = auto()
    SUPPORTER = auto()


class Line(NamedTuple):
    """A decision has the `role` in which it was made, and what followed by itself has none."""

    text: str
    round: str
    kind: LineKind
    role: Role | None
    seats: tuple[Seat, ...] = ()
    companies: tuple[Company, ...] = ()


_EVENTS_OF_KIND: Mapping[LineKind, tuple[type, ...]] = {
    LineKind.PROPOSAL: (events.ProposalMade, events.ProposalAnswered, events.ProposalClosed),
    LineKind.UNDO: (events.MovesUndone,),
    LineKind.CLOCK: (events.ClockSet, events.ClockExpired, events.HolidayTaken, events.AbsenceWarned),
    LineKind.ROUND: (
        *(rules.GameSetUp, rules.DraftEnded, rules.StockRoundBegan, rules.StockRoundEnded),
        *(rules.OperatingRoundBegan, rules.PhaseChanged, rules.GameEnded),
    ),
    LineKind.DRAFT: (rules.MinorDrafted, rules.ShareDrafted, rules.SupporterDrafted),
    LineKind.STOCK: (
        rules.SharesBought,
        rules.SharesSold,
        rules.DirectorChanged,
        rules.PriceMoved,
        rules.StockTurnEnded,
    ),
    LineKind.TRACK: (rules.TileLaid, rules.TerrainTokenActivated),
    LineKind.STATION: (rules.StationPlaced,),
    LineKind.RUN: (rules.RailCarBought, rules.TrainsRan),
    LineKind.TRAIN: (rules.TrainScrapped, rules.TrainBought),
    LineKind.DIVIDEND: (rules.DividendPaid,),
    LineKind.SUPPORTER: (rules.SupporterUsed,),
}
_KINDS = {event: kind for kind, of_kind in _EVENTS_OF_KIND.items() for event in of_kind}
_STEP_KINDS = {
    Step.TRACK: LineKind.TRACK,
    Step.STATION: LineKind.STATION,
    Step.SCRAP: LineKind.TRAIN,
    Step.RUN: LineKind.RUN,
    Step.BUY_TRAIN: LineKind.TRAIN,
}
_MARKS = {
    Role.BOT: "by a bot",
    Role.STANDING_ORDER: "by standing order",
    Role.CLOCK: "by the clock",
    Role.NEUTRAL: "neutral move",
    Role.TOURNAMENT: "by the tournament",
    Role.GUEST: "by the invitation link",
}
_COMPANIES = {*MINOR_NUMBERS, *Major}
_TOLD_AT_THE_TABLE = events.TABLE_EVENTS - {events.MovePlayed}
_SEAT_FIELDS = ("seat", "director", "priority")
_NAMING_FIELDS = {
    event: [field for field in (*_SEAT_FIELDS, "minor", "seller", "company", "major") if field in event.__match_args__]
    for event in get_args(rules.Event)
}
_BY_THE_ACTOR = (rules.StepEnded, rules.DividendPaid)
_ENDINGS = (rules.StepEnded, rules.StockTurnEnded)
_ROUTINE = (rules.PlayerTurnBegan, rules.CompanyTurnBegan, rules.OperatingRoundEnded)


def lines_of(table: Table, record: GameRecord, account_id: str, names: Names) -> list[Line]:
    """The lines of the entry that `account_id` added to `table`. There is at least one."""
    if table.copying and record.role is not Role.COPY:
        table = replace(table, copying=False)
    narrator = TableNarrator(table, record, account_id, names)
    lines = [*_table_lines(narrator), *_rules_lines(narrator)]
    mark = _mark(record, account_id, names)
    return [line._replace(text=f"{line.text} [{mark}]") if line.role and mark else line for line in lines]


def _mark(record: GameRecord, account_id: str, names: Names) -> str:
    """Says who decided, if the seat's holder did not."""
    is_referee = record.role in (Role.REFEREE, Role.ADMIN)
    mark = f"by {record.role} {names.of_account(account_id)}" if is_referee else _MARKS.get(record.role, "")
    return f"{mark}: {record.command.reason}" if isinstance(record.command, commands.Intervene) else mark


def _table_lines(narrator: TableNarrator) -> Iterator[Line]:
    table, record = narrator.table, narrator.record
    own: list[Any] = [event for event in record.events if event.__class__ in _TOLD_AT_THE_TABLE]
    if record.events and not own:
        return
    round = table.game.state.round_name if table.game else BEFORE_THE_START
    if not record.events:
        yield Line("Nothing changes.", round, LineKind.TABLE, record.role)
    for event in own:
        if text := narrator.tell(event):
            follows = isinstance(event, events.ProposalClosed) and event.outcome is not Outcome.WITHDRAWN
            kind = _KINDS.get(event.__class__, LineKind.TABLE)
            yield Line(f"{text}.", round, kind, None if follows else record.role, narrator.seats_of(event))


def _rules_lines(narrator: TableNarrator) -> Iterator[Line]:
    table, record = narrator.table, narrator.record
    caused: list[Any] = [event for event in record.events if event.__class__ not in events.TABLE_EVENTS]
    if not caused:
        return
    state = table.game.state if table.game else initial_state(caused[0])
    told = (event for event in caused if not isinstance(event, rules.Transferred))
    decisions = sum([not _is_routine(event) for event in islice(told, _decisions(record))])
    for number, sentence in enumerate(narrate(state, caused, narrator.seat_names, skip=_is_routine)):
        role = record.role if number < decisions else None
        yield Line(sentence.text, sentence.state.round_name, _kind(sentence.event), role, *_concerned(sentence))


def _decisions(record: GameRecord) -> int:
    """How many sentences tell the move itself. A supporter that helps has one of its own."""
    played = next((event for event in record.events if isinstance(event, events.MovePlayed)), None)
    if played is None or isinstance(record.command, commands.AnswerProposal):
        return 0
    return 2 if isinstance(played.move, LayTile | PlaceStation | BuyTrain) and played.move.supporter else 1


def _is_routine(event: rules.Event) -> bool:
    """Whether the lines around it say as much."""
    return event.reason is Reason.DONE if isinstance(event, _ENDINGS) else isinstance(event, _ROUTINE)


def _kind(event: rules.Event) -> LineKind:
    return _STEP_KINDS[event.step] if isinstance(event, rules.StepEnded) else _KINDS[event.__class__]


def _concerned(sentence: Sentence) -> tuple[tuple[Seat, ...], tuple[Company, ...]]:
    """The seats and companies that a sentence names or pays. A company that acts brings in whoever decides for it."""
    _, event, payments, state = sentence
    seats, acting, holders = list[Seat | None](), list[Company](), set[Holder]()
    for field in _NAMING_FIELDS[event.__class__]:
        if not (value := getattr(event, field)):
            continue
        if field in _SEAT_FIELDS:
            seats.append(value)
        elif field == "major":
            holders.add(value)
        else:
            acting.append(value if field == "company" else of_minor(value))
    if isinstance(event, _BY_THE_ACTOR):
        acting.append(state.actor)
    seats += [decider_of(state, company) for company in acting]
    for payment in payments:
        holders.update((payment.payer, payment.payee))
    companies = holders.union(acting) & _COMPANIES
    return (
        tuple([seat for seat in state.edition.seats if seat in seats or (payments and of_seat(seat) in holders)]),
        tuple([str(company) for company in state.cash if company in companies] if companies else ()),
    )
