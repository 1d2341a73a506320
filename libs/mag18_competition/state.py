"""A tournament as its events leave it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from mag18.refusal import Refused
from mag18_competition import events as e
from mag18_competition.commands import EntrantRating
from mag18_competition.refusals import NoSuchEntrant, NoSuchRoundTable
from mag18_competition.settings import TournamentSettings
from mag18_table.commands import RefereeAct
from mag18_table.draws import NO_CHANCE, Chance
from mag18_table.logic import FIRST_LOGIC
from mag18_table.settings import TableSettings

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class TournamentStatus(StrEnum):
    ENTERING = auto()
    UNDER_WAY = auto()
    FINISHED = auto()
    ABANDONED = auto()

    @property
    def is_over(self) -> bool:
        return self in (TournamentStatus.FINISHED, TournamentStatus.ABANDONED)


class RoundTableStatus(StrEnum):
    WAITING = auto()
    """For its round to start, for somebody to claim their code, or for a referee since its game was refused."""
    PLAYING = auto()
    TIME_CALLED = auto()
    SCORED = auto()
    DISSOLVED = auto()
    VOID = auto()


_OPEN = (RoundTableStatus.WAITING, RoundTableStatus.PLAYING, RoundTableStatus.TIME_CALLED)


class Penalty(NamedTuple):
    points: float
    reason: str
    round: int
    """The latest that had been seated."""


@dataclass(frozen=True)
class Entrant:
    number: int
    rating: float | None
    account_id: str | None
    registered_by: str | None = None
    division: int = 0
    pending: bool = False
    withdrawn: bool = False
    disqualified: bool = False
    penalty: float = 0
    claimed_at: datetime = _LONG_AGO
    draw_value: str = ""
    last_penalty: Penalty | None = None

    @property
    def is_active(self) -> bool:
        return not (self.withdrawn or self.pending)


class Holder(NamedTuple):
    """An account that the tournament put in a seat, to play for an entrant."""

    seat: int
    account_id: str | None
    entrant: int
    waited: timedelta = timedelta(0)
    """How long the table waited for them to claim their entry."""


@dataclass(frozen=True)
class TableGame:
    """A table's game, as far as the tournament has told it and heard from it."""

    requested: e.TableGameRequested
    settings: TableSettings
    referees: tuple[str, ...]
    holders: tuple[Holder, ...]
    """All that it has had, the latest last."""
    told_at: datetime
    acts: tuple[RefereeAct, ...] = ()
    dropped_acts: frozenset[int] = frozenset()
    """The numbers of those that were refused or overtaken, and must not be tried any more."""
    round_length: timedelta | None = None
    """How long the round had run, if its deadline ended the game."""
    heard_version: int = 0
    """That of its latest result or reopening."""
    played: e.TableResultRecorded | None = None

    def holder(self, seat: int) -> Holder:
        return next(holder for holder in reversed(self.holders) if holder.seat == seat)


@dataclass(frozen=True)
class RoundTable:
    round: int
    number: int
    group: int
    entrants: tuple[int, ...]
    """In seat order."""
    ready_since: datetime
    """When its round started, or its players last changed."""
    progress: RoundTableStatus = RoundTableStatus.WAITING
    """Its status but for typed scores."""
    game: TableGame | None = None
    forfeited_seats: tuple[int, ...] = ()
    """Those that the game was told to forfeit. Only the result's own list counts for points."""
    ready_entrants: tuple[int, ...] = ()
    """Of a dissolved table."""
    typed: e.TableScoresEntered | None = None
    refusals: tuple[e.TableGameRefused, ...] = ()
    """Those that still need a referee."""

    @property
    def status(self) -> RoundTableStatus:
        return RoundTableStatus.SCORED if self.typed else self.progress

    @property
    def has_game(self) -> bool:
        return self.game is not None

    @property
    def game_is_open(self) -> bool:
        return self.game is not None and self.progress is RoundTableStatus.PLAYING

    @property
    def played(self) -> e.TableResultRecorded | None:
        return self.game.played if self.game else None

    @property
    def result(self) -> e.TableResultRecorded | e.TableScoresEntered | None:
        return self.typed or (self.played if self.progress is RoundTableStatus.SCORED else None)

    @property
    def byes(self) -> tuple[int, ...]:
        return self.ready_entrants if self.status is RoundTableStatus.DISSOLVED else ()

    @property
    def is_settled(self) -> bool:
        return self.typed is not None or self.progress not in _OPEN


@dataclass(frozen=True)
class Round:
    seated: e.RoundSeated
    """As first drawn. The other fields follow what happened since."""
    tables: tuple[RoundTable, ...]
    byes: tuple[int, ...]
    alternates: tuple[int, ...]
    absent: frozenset[int]
    """Those who had not checked in for it, or were no-shows."""
    field: frozenset[int]
    """Those who could have been drawn."""
    started_at: datetime | None
    deadline: datetime | None
    deadline_passed: bool = False
    qualifiers: e.QualifiersChanged | None = None
    """Set while its seating differs from the standings as corrected."""

    @property
    def number(self) -> int:
        return self.seated.round

    @property
    def stage(self) -> e.TournamentStage:
        return self.seated.stage

    @property
    def unsettled_tables(self) -> list[RoundTable]:
        return [table for table in self.tables if not table.is_settled]

    @property
    def open_deadline(self) -> datetime | None:
        return self.deadline if self.deadline and not self.deadline_passed and self.unsettled_tables else None


@dataclass(frozen=True)
class CheckIn:
    opened_at: datetime
    closes_at: datetime
    hold: bool
    present: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Announcement:
    time: datetime
    text: str


class Draw(NamedTuple):
    round: int
    secret: bytes
    seed: int
    entrants: int
    """How many there were."""


@dataclass(frozen=True)
class Tournament:
    settings: TournamentSettings
    seed: int
    """That of the first round, and of the lot in the standings."""
    rules_version: int
    organiser: str
    referees: tuple[str, ...]
    previous_season: str = ""
    commitment: bytes = b""
    seed_is_chosen: bool = False
    draws: tuple[Draw, ...] = ()
    """All that were revealed, those of rounds that were taken back too."""
    chance: Chance = NO_CHANCE
    """What came with the command that is being judged. No state that is kept has it."""
    status: TournamentStatus = TournamentStatus.ENTERING
    entrants: tuple[Entrant, ...] = ()
    rounds: tuple[Round, ...] = ()
    check_in: CheckIn | None = None
    postponed: bool = False
    finishing: bool = False
    """Whether it is to finish as soon as every table is settled."""
    retired_games: tuple[TableGame, ...] = ()
    """Those that no longer count, since their round was taken back or their table played again."""
    recorded_ratings: tuple[EntrantRating, ...] | None = None
    announcements: tuple[Announcement, ...] = ()
    created_at: datetime = _LONG_AGO
    now: datetime = _LONG_AGO
    logic_version: int = FIRST_LOGIC
    """Like `now`, that of the latest entry or, while a command is judged, of the one to come."""
    ended_under: int | None = None
    """The logic under which it was first over. It is ranked by that for good."""

    @property
    def is_over(self) -> bool:
        return self.status.is_over

    @property
    def is_first_logic(self) -> bool:
        return self.logic_version == FIRST_LOGIC

    @property
    def seed_is_secret(self) -> bool:
        """Whether the next round cannot be worked out from the log."""
        return bool(self.commitment) and not (self.seed_is_chosen and self.draws)

    def draw_of(self, round: int) -> Draw | None:
        return next((draw for draw in reversed(self.draws) if draw.round == round), None)

    def seed_of(self, round: int) -> int:
        return draw.seed if (draw := self.draw_of(round)) else self.seed

    @property
    def game_referees(self) -> tuple[str, ...]:
        """The accounts that have a referee's powers, here and in the tournament's games."""
        return tuple(dict.fromkeys((self.organiser, *self.referees)))

    @property
    def numbers(self) -> range:
        """Those of its entrants."""
        return range(1, len(self.entrants) + 1)

    @property
    def ratings(self) -> dict[int, float]:
        """Those that count for seeding, by entrant."""
        if self.settings.seed_by_ratings:
            return {each.entrant: each.rating for each in self.recorded_ratings or ()}
        return {each.number: each.rating for each in self.entrants if each.rating is not None}

    @property
    def tables(self) -> list[RoundTable]:
        return [table for round in self.rounds for table in round.tables]

    @property
    def games(self) -> list[TableGame]:
        """Every game that it has asked for."""
        return [*(table.game for table in self.tables if table.game), *self.retired_games]

    @property
    def unsettled_tables(self) -> list[RoundTable]:
        """Those of the latest round, and any earlier one that was reopened."""
        return [table for round in self.rounds for table in round.unsettled_tables]

    @property
    def next_deadline(self) -> datetime | None:
        """When the backend should send `FireTournamentDeadline`. A reopened table keeps a check-in from closing."""
        if self.check_in and not self.unsettled_tables:
            return self.check_in.closes_at
        deadlines = (round.open_deadline for round in self.rounds)
        return None if self.is_over else min(filter(None, deadlines), default=None)

    def entrant(self, number: int) -> Entrant:
        if not 1 <= number <= len(self.entrants):
            raise Refused(NoSuchEntrant(number))
        return self.entrants[number - 1]

    def entrant_of(self, account_id: str) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant.account_id == account_id), None)

    def table(self, round: int, number: int) -> RoundTable:
        if not (1 <= round <= len(self.rounds) and 1 <= number <= len(self.rounds[round - 1].tables)):
            raise Refused(NoSuchRoundTable(round, number))
        return self.rounds[round - 1].tables[number - 1]

    def retired_game(self, round: int, table: int, attempt: int) -> TableGame | None:
        return next((game for game in self.retired_games if place_of(game) == (round, table, attempt)), None)


def place_of(game: TableGame) -> tuple[int, int, int]:
    return game.requested.round, game.requested.table, game.requested.attempt
