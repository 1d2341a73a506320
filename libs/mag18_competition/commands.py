"""What may be asked of a tournament. Entrants, rounds, tables and seats are all numbered from 1."""

from dataclasses import dataclass
from datetime import datetime

from mag18_competition.settings import TournamentSettings

RULES_VERSION = 1
"""Stands for how rounds are seated and scored, so that an auditor can judge an old log again."""


@dataclass(frozen=True)
class CreateTournament:
    settings: TournamentSettings
    seed: int
    referees: tuple[str, ...] = ()
    rules_version: int = RULES_VERSION


@dataclass(frozen=True)
class NewEntry:
    rating: float | None = None


@dataclass(frozen=True)
class EnterPlayers:
    """Enter all of these or none. A late entry needs a reason, and plays from the next round."""

    entries: tuple[NewEntry, ...]
    reason: str = ""


@dataclass(frozen=True)
class RegisterEntrant:
    """Enter oneself, before the first round of a tournament with open registration."""

    rating: float | None = None


@dataclass(frozen=True)
class ClaimEntry:
    """Take up an entry with one's own account, which accepts all its seats. The service has checked its code."""

    entrant: int


@dataclass(frozen=True)
class ReissueEntryCode:
    entrant: int


@dataclass(frozen=True)
class CheckInEntrant:
    entrant: int


@dataclass(frozen=True)
class WithdrawEntrant:
    """Give up the unfinished games and all later rounds. Results so far stand."""

    entrant: int
    reason: str


@dataclass(frozen=True)
class ReinstateEntrant:
    """Let a withdrawn entrant play again from the next round."""

    entrant: int
    reason: str


@dataclass(frozen=True)
class RecordNoShow:
    """Take an entrant out of this round's unfinished games, but not out of the tournament."""

    entrant: int
    reason: str


@dataclass(frozen=True)
class SubstituteEntrant:
    """Give an entrant's unfinished games, and their points, to another: by default the first alternate."""

    entrant: int
    reason: str
    substitute: int | None = None


@dataclass(frozen=True)
class PenaliseEntrant:
    """Take points away. A negative number gives them back."""

    entrant: int
    points: float
    reason: str


@dataclass(frozen=True)
class AdvanceTournament:
    """Take the next step: open check-in, seat a round, or finish."""


@dataclass(frozen=True)
class SetRoundDeadline:
    deadline: datetime
    reason: str


@dataclass(frozen=True)
class CallTableTime:
    """Have a table of this round scored as it stands."""

    table: int
    reason: str


@dataclass(frozen=True)
class EnterTableScores:
    """Type in a game played on cardboard, or correct a result. Typed scores stand over a game's own."""

    round: int
    table: int
    scores: tuple[int, ...]
    reason: str
    forfeited_seats: tuple[int, ...] = ()


@dataclass(frozen=True)
class SetTournamentReferees:
    referees: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class AbandonTournament:
    reason: str


@dataclass(frozen=True)
class RecordTableResult:
    """From the backend: a table's game has ended. Only a later version of the game replaces a result."""

    round: int
    table: int
    scores: tuple[int, ...]
    forfeited_seats: tuple[int, ...]
    game_version: int
    game_hash: bytes


@dataclass(frozen=True)
class FireTournamentDeadline:
    """From the backend: act on `Tournament.next_deadline`, if it has come."""


Command = (
    CreateTournament
    | EnterPlayers
    | RegisterEntrant
    | ClaimEntry
    | ReissueEntryCode
    | CheckInEntrant
    | WithdrawEntrant
    | ReinstateEntrant
    | RecordNoShow
    | SubstituteEntrant
    | PenaliseEntrant
    | AdvanceTournament
    | SetRoundDeadline
    | CallTableTime
    | EnterTableScores
    | SetTournamentReferees
    | AbandonTournament
    | RecordTableResult
    | FireTournamentDeadline
)
