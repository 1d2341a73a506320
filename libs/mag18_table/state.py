"""The state of a table: what a game's log folds into."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import auto
from typing import NamedTuple

from mag18.game import Game
from mag18.labels import LegalMove
from mag18.moves import BuyTrainFromMinor, Move
from mag18.refusal import Refused
from mag18.setup import CURRENT_RULES
from mag18.words import Seat, Step, Word
from mag18_table.commands import Origin
from mag18_table.events import GameCreated, GamePaused, Proposal
from mag18_table.logic import FIRST_LOGIC
from mag18_table.pace import Pace
from mag18_table.refusals import OutOfRange, WrongStatus
from mag18_table.settings import TableSettings
from mag18_table.timeline import Timeline

MAX_PROPOSALS_BETWEEN_MOVES = 5
"""For each seat. A proposal holds up play and runs other players' clocks."""


class GameStatus(Word):
    WAITING = auto()
    PLAYING = auto()
    FINISHED = auto()
    CANCELLED = auto()


class EndReason(Word):
    PLAYED_OUT = auto()
    AGREED = auto()
    CONCEDED = auto()
    """All but one of the seats resigned or forfeited."""
    REFEREE = auto()
    TIME_CALLED = auto()
    """By the game's tournament."""
    CANCELLED = auto()


class Ending(NamedTuple):
    time: datetime
    reason: EndReason


class Silence(NamedTuple):
    """The table has waited for the seat, without a break, `since` then."""

    seat: Seat
    since: datetime
    warned_until: datetime | None = None


class Stall(NamedTuple):
    """The seat has had its one fresh start by an undo or a proposal, and the game has got no further since."""

    seat: Seat
    moves: int
    """The most that have stood."""
    silence: Silence
    """It goes on whenever the table waits for the seat's move."""


@dataclass(frozen=True)
class SeatClock:
    """The seat had `left` at `running_since`, or has it now if the clock is stopped."""

    left: timedelta = timedelta(0)
    running_since: datetime | None = None
    flagged: bool = False
    holiday_days_taken: int = 0
    holiday_until: datetime | None = None
    moves_to_repeat: int = 0
    """How many of its own moves the seat has had taken back, and still has the time for."""


@dataclass(frozen=True)
class Chair:
    """A seat, and whoever is in it."""

    seat: Seat
    account_id: str = ""
    bot: str = ""
    invited: str = ""
    invited_by: str = ""
    time_zone: str = ""
    resigned: bool = False
    forfeited: bool = False
    clock: SeatClock = SeatClock()
    draw_value: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.account_id or self.bot)

    @property
    def is_open(self) -> bool:
        return self.is_empty and not self.invited

    @property
    def is_out(self) -> bool:
        return self.resigned or self.forfeited


class Tally(NamedTuple):
    """Of a tournament's game."""

    time_used: tuple[timedelta, ...] = ()
    """By each seat's present holder."""
    time_of_replaced: timedelta = timedelta(0)
    was_played: bool = False
    """Whether any move was chosen, and not made for a seat that had conceded or run out of time."""
    reopened_at: int = 0
    """The version at which a referee last took back the game's end."""
    ended_under: int = FIRST_LOGIC
    """Once it is over, the logic of the entry that ended it."""
    time_called: bool = False
    """Whether the tournament ended it."""
    present_turns: tuple[timedelta, ...] = ()
    """The part of `time_used` since the turn came to each seat."""
    longest_turns: tuple[timedelta, ...] = ()


@dataclass(frozen=True)
class Table:
    """`Table(game_id)` is a game that has not been created."""

    game_id: str
    created: GameCreated = GameCreated("", 0, TableSettings(), False, False, None, Origin(), CURRENT_RULES)
    created_at: datetime | None = None
    updated_at: datetime | None = None
    host: str = ""
    """The creator, unless they have been replaced."""
    chairs: tuple[Chair, ...] = ()
    referees: tuple[str, ...] = ()
    removed: frozenset[str] = frozenset()
    """The accounts that the host has taken a seat from."""
    link_version: int = 0
    """The version at which the invitation link was made, or 0 if there is none."""
    cancelled: bool = False
    game: Game | None = None
    timeline: Timeline = Timeline()
    copying: bool = True
    """Whether every entry so far belongs to an import or a fork."""
    proposal: Proposal | None = None
    proposal_version: int = 0
    """The version at which the latest proposal was made."""
    silences: tuple[Silence, ...] = ()
    stall: Stall | None = None
    proposers: tuple[Seat, ...] = ()
    """Who has made each proposal since the latest move."""
    pause: GamePaused | None = None
    tally: Tally = Tally()
    pace: Pace = Pace()
    ending: Ending | None = None
    rated_accounts: tuple[str, ...] = ()
    """Who began a rated game in each seat. There are none once a built-in bot has taken one."""
    logic_version: int = FIRST_LOGIC
    """That of the latest entry."""

    @property
    def version(self) -> int:
        return self.timeline.version

    @property
    def settings(self) -> TableSettings:
        return self.created.settings

    @property
    def is_copy(self) -> bool:
        """Whether it is an import or a fork, which starts by itself and may have empty seats."""
        return bool(self.created.origin.imported or self.created.origin.forked_from)

    @property
    def status(self) -> GameStatus:
        if self.game is None:
            return GameStatus.CANCELLED if self.cancelled else GameStatus.WAITING
        return GameStatus.FINISHED if self.game.is_over else GameStatus.PLAYING

    def require(self, status: GameStatus) -> None:
        if self.status is not status:
            raise Refused(WrongStatus(self.status, needs=status))

    def started_game(self) -> Game:
        """The game, finished or not. Raises `Refused` before the start."""
        if self.game is None:
            raise Refused(WrongStatus(self.status, needs=GameStatus.PLAYING))
        return self.game

    @property
    def is_to_run(self) -> bool:
        return self.game is not None and self.game.state.step is Step.RUN

    def chair(self, seat: int) -> Chair:
        if not 1 <= seat <= len(self.chairs):
            raise Refused(OutOfRange("seat", 1, len(self.chairs)))
        return self.chairs[seat - 1]

    def chairs_of(self, account_id: str) -> list[Chair]:
        return [chair for chair in self.chairs if account_id and chair.account_id == account_id]

    def chairs_in_play(self) -> Iterator[Chair]:
        return (chair for chair in self.chairs if not chair.is_out)

    @property
    def waiting_for(self) -> tuple[Seat, ...]:
        """The seats that must decide now: those asked by an open proposal, or else the one to act."""
        if self.proposal:
            return self.proposal.waiting_for
        to_act = self.game.to_act if self.game and not self.pause else None
        return (to_act,) if to_act else ()

    def may_propose(self, seat: Seat) -> bool:
        return self.proposers.count(seat) < MAX_PROPOSALS_BETWEEN_MOVES

    def others_than(self, seat: Seat, seats: Iterable[Seat]) -> tuple[Seat, ...]:
        """Those of `seats` whose agreement `seat` would need: the ones in play that its holder does not also hold."""
        own = {seat, *(chair.seat for chair in self.chairs_of(self.chair(seat).account_id))}
        return tuple(sorted(other for other in set(seats) - own if not self.chair(other).is_out))

    def legal_moves(self) -> tuple[LegalMove, ...]:
        """What the seat to act may send. There is nothing while play waits."""
        if self.game is None or self.pause or self.proposal:
            return ()
        return tuple([legal for legal in self.game.legal_moves.described() if self.admits(legal.move)])

    def admits(self, move: Move) -> bool:
        """Whether a move that the rules allow can be sent. An offer cannot, unless it may be made and answered."""
        if not isinstance(move, BuyTrainFromMinor):
            return True
        state = self.started_game().state
        buyer, seller = state.seat, state.minors[move.seller].owner
        if seller is None or seller == buyer:
            return True
        if self.chair(seller).is_out or self.chair(seller).is_empty:
            return False
        return self.may_propose(buyer) or not self.others_than(buyer, [seller])

    @property
    def places(self) -> tuple[int, ...]:
        """Each seat's place as the game stands. Equal scores share one (rule 15.2), and so do all who conceded."""
        scores = self.started_game().scores
        return places_by([-1 if chair.is_out else scores[chair.seat] for chair in self.chairs])


def places_by(merits: Sequence[int]) -> tuple[int, ...]:
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)
