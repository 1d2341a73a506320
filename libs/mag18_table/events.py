"""What happens at a table. The events of the rules follow the `GameStarted` or `MovePlayed` that caused them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import auto
from typing import TypeAlias, get_args

from mag18 import events as rules
from mag18.events import RulesVersion
from mag18.moves import Move
from mag18.words import Seat, Word
from mag18_table.commands import Command, Origin, Role, SeatPlan
from mag18_table.logic import FIRST_LOGIC
from mag18_table.settings import TableSettings


class ProposalKind(Word):
    TRAIN = auto()
    UNDO = auto()
    END = auto()
    PAUSE = auto()
    REPLACE = auto()
    FORFEIT = auto()


class Outcome(Word):
    """How a proposal closed. It lapses when the position or the seats change under it."""

    ACCEPTED = auto()
    DECLINED = auto()
    WITHDRAWN = auto()
    EXPIRED = auto()
    LAPSED = auto()


@dataclass(frozen=True, slots=True)
class MovesOfSeat:
    seat: Seat
    moves: int


@dataclass(frozen=True, slots=True)
class Proposal:
    """An offer for a train, or a vote. Play waits until it closes."""

    kind: ProposalKind
    seat: Seat
    waiting_for: tuple[Seat, ...]
    move: Move | None = None
    to_version: int | None = None
    takes_back: tuple[MovesOfSeat, ...] = ()
    absent_seat: Seat | None = None
    replacement: SeatPlan | None = None


@dataclass(frozen=True, slots=True)
class GameCreated:
    host: str
    players: int
    settings: TableSettings
    draw_seating: bool
    hotseat: bool
    seed: int | None
    origin: Origin
    rules_version: RulesVersion
    min_players: int = 0
    rematch_of: str = ""
    commitment: bytes = b""


@dataclass(frozen=True, slots=True)
class RefereeNamed:
    account_id: str


@dataclass(frozen=True, slots=True)
class RefereeRemoved:
    account_id: str


@dataclass(frozen=True, slots=True)
class PlayerInvited:
    seat: Seat
    account_id: str
    invited_by: str = ""


@dataclass(frozen=True, slots=True)
class SeatTaken:
    """By an account or a bot. A time zone is kept only in a game with quiet hours."""

    seat: Seat
    account_id: str
    bot: str
    time_zone: str
    draw_value: str = ""


@dataclass(frozen=True, slots=True)
class SeatEmptied:
    """Its holder left or was `replaced`, or its invitation was declined, or it was emptied `by_host`."""

    seat: Seat
    account_id: str
    replaced: bool
    by_host: bool = False


@dataclass(frozen=True, slots=True)
class InvitationLinkSet:
    """Any earlier link has ended. The secret is no part of the log."""

    active: bool


@dataclass(frozen=True, slots=True)
class GameCancelled:
    """It never started."""


@dataclass(frozen=True, slots=True)
class GameStarted:
    """`seating` gives, for each seat from now on, the number that it had before the start."""

    seating: tuple[Seat, ...]
    secret: bytes = b""
    draw_values: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class MovePlayed:
    """To take the move back needs the agreement of `seat`, and of those `also_for`."""

    seat: Seat
    move: Move
    also_for: tuple[Seat, ...] = ()


@dataclass(frozen=True, slots=True)
class ProposalMade:
    proposal: Proposal


@dataclass(frozen=True, slots=True)
class ProposalAnswered:
    seat: Seat
    accept: bool


@dataclass(frozen=True, slots=True)
class ProposalClosed:
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class MovesUndone:
    """The position is again that of `to_version`, after the game's first `moves_kept` moves."""

    to_version: int
    moves_kept: int


@dataclass(frozen=True, slots=True)
class SeatConceded:
    """It resigned or was `forfeited`. From now on it makes neutral moves, and it ranks last."""

    seat: Seat
    forfeited: bool


@dataclass(frozen=True, slots=True)
class GamePaused:
    by_referee: bool


@dataclass(frozen=True, slots=True)
class GameResumed:
    """The pause is over."""


@dataclass(frozen=True, slots=True)
class ClockSet:
    """The seat has `left` as of this entry's time."""

    seat: Seat
    left: timedelta
    running: bool
    increments_returned: int = 0
    """How many increments the seat has just given back, for moves that were undone."""


@dataclass(frozen=True, slots=True)
class ClockExpired:
    """A `flagged` clock stays at zero until the seat moves or a referee acts."""

    seat: Seat
    flagged: bool


@dataclass(frozen=True, slots=True)
class HolidayTaken:
    seat: Seat
    days: int
    until: datetime


@dataclass(frozen=True, slots=True)
class AbsenceWarned:
    """Unless the seat decides by `until`, the others may replace it or forfeit it."""

    seat: Seat
    account_id: str
    until: datetime


TableEvent: TypeAlias = (
    MovePlayed
    | ClockSet
    | GameCreated
    | RefereeNamed
    | RefereeRemoved
    | PlayerInvited
    | SeatTaken
    | SeatEmptied
    | GameCancelled
    | GameStarted
    | ProposalMade
    | ProposalAnswered
    | ProposalClosed
    | MovesUndone
    | SeatConceded
    | GamePaused
    | GameResumed
    | ClockExpired
    | HolidayTaken
    | InvitationLinkSet
    | AbsenceWarned
)
TABLE_EVENTS = frozenset(get_args(TableEvent))

Event: TypeAlias = TableEvent | rules.Event


@dataclass(frozen=True, slots=True)
class GameRecord:
    """What one entry of a game's log holds, beside the time and the sender. It has at most one move."""

    role: Role
    command: Command
    events: tuple[Event, ...]
    logic_version: int = FIRST_LOGIC
    judged_at: datetime | None = None
    """The true time, where the entry's is later, since entries are in order and the host's clock was put back."""
