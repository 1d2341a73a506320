"""What may be asked of a tournament. Entrants, rounds, tables and seats are all numbered from 1."""

from dataclasses import dataclass
from datetime import datetime

from mag18_competition.settings import TournamentSettings

RULES_VERSION = 1
"""Stands for how rounds are seated and scored, so that an auditor can judge an old log again."""
ERASED = "Erased."
"""The reason for which an entrant who is erased from a private tournament is removed."""


@dataclass(frozen=True)
class CreateTournament:
    settings: TournamentSettings
    seed: int
    referees: tuple[str, ...] = ()
    rules_version: int = RULES_VERSION
    previous_season: str = ""
    commitment: bytes = b""
    seed_is_chosen: bool = False
    """Whether the commitment hides a seed. With a commitment, `seed` is 0."""


@dataclass(frozen=True)
class NewEntry:
    rating: float | None = None
    division: int = 0


@dataclass(frozen=True)
class EnterPlayers:
    """Enter all of these or none. A late entry needs a reason, and plays from the next round."""

    entries: tuple[NewEntry, ...]
    reason: str = ""


@dataclass(frozen=True)
class RegisterEntrant:
    """Enter oneself, before the first round of a tournament with open registration. A private one needs approval."""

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
    """Let a withdrawn or disqualified entrant play again from the next round."""

    entrant: int
    reason: str


@dataclass(frozen=True)
class RecordNoShow:
    """Take an entrant out of this round's unfinished games, but not out of the tournament."""

    entrant: int
    reason: str


@dataclass(frozen=True)
class SubstituteEntrant:
    """Give an entrant's unfinished games, and their points, to another.

    Only a semi-final or final has alternates, and there the first is the default.
    """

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

    hold: bool = False
    """Whether the round, once seated, waits for `StartRound`."""


@dataclass(frozen=True)
class SetRoundDeadline:
    deadline: datetime
    reason: str
    round: int = 0
    """By default, the latest that has a table in play."""


@dataclass(frozen=True)
class CallTableTime:
    """Have a table scored as it stands."""

    table: int
    reason: str
    round: int = 0
    """By default, the latest in which that table is in play."""


@dataclass(frozen=True)
class EnterTableScores:
    """Type in a game played on cardboard, or correct a result. Seats that had forfeited still do, unless restored."""

    round: int
    table: int
    scores: tuple[int, ...]
    reason: str
    forfeited_seats: tuple[int, ...] = ()
    restored_seats: tuple[int, ...] = ()
    end_game: bool = False


@dataclass(frozen=True)
class SetTournamentReferees:
    referees: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class AbandonTournament:
    reason: str


@dataclass(frozen=True)
class ChangeTournamentSettings:
    """Take the `fields` of these settings, such as "rounds" or "game.clock", and keep the rest as they are."""

    settings: TournamentSettings
    fields: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class EditEntry:
    entrant: int
    reason: str
    rating: float | None = None
    unrated: bool = False
    division: int | None = None
    details: tuple[str, ...] = ()
    """Which of the details outside the log are changed with it, such as "name"."""


@dataclass(frozen=True)
class UnclaimEntry:
    """Free an entry from its account, which also loses its seats in the games in play."""

    entrant: int
    reason: str


@dataclass(frozen=True)
class ApproveEntrant:
    """Admit somebody who has registered for a private tournament."""

    entrant: int


@dataclass(frozen=True)
class RemoveEntrant:
    """Withdraw an entrant, or turn down an applicant, and free the entry from its account."""

    entrant: int
    reason: str


@dataclass(frozen=True)
class DisqualifyEntrant:
    """Withdraw an entrant and rank them last, even after the end. Their opponents' results stand."""

    entrant: int
    reason: str


@dataclass(frozen=True)
class MoveEntrant:
    """Give an entrant the last seat at a table of the latest round. No table that this changes may have a game."""

    entrant: int
    table: int
    reason: str


@dataclass(frozen=True)
class SwapEntrants:
    """Each takes the other's seats, bye or place as an alternate in the latest round."""

    entrant: int
    other: int
    reason: str


@dataclass(frozen=True)
class StartRound:
    """Start the round that was seated and held."""


@dataclass(frozen=True)
class TakeBackRound:
    """Take back the latest round, and end its games. It is named so that a second click takes back no other."""

    round: int
    reason: str
    discard_results: bool = False


@dataclass(frozen=True)
class ReseatRound:
    """Take back the latest round, and seat it from the standings as they are now."""

    round: int
    reason: str
    discard_results: bool = False
    hold: bool = False


@dataclass(frozen=True)
class VoidTableResult:
    """The table counts for nobody, unless it is to `replay` in a new game."""

    round: int
    table: int
    reason: str
    replay: bool = False


@dataclass(frozen=True)
class WithdrawTableScores:
    """The table is again as it would be without its typed scores."""

    round: int
    table: int
    reason: str


@dataclass(frozen=True)
class RetryTable:
    """Ask again for what the table's game refused."""

    round: int
    table: int
    reason: str


@dataclass(frozen=True)
class FinishTournament:
    """Finish on the results so far. Tables that are still in play do not count."""

    reason: str


@dataclass(frozen=True)
class ResumeTournament:
    """Take back the finish, so that more rounds can be played."""

    reason: str


@dataclass(frozen=True)
class MakeAnnouncement:
    text: str


@dataclass(frozen=True)
class GameEnding:
    """How a game ended, beside its scores. The lists are in seat order."""

    account_ids: tuple[str, ...]
    """Empty for a seat that a bot holds, or nobody."""
    seconds_used: tuple[float, ...]
    seconds_of_replaced: float = 0
    was_played: bool = True
    hardly_began: bool = False
    time_called: bool = False
    reopened_at: int = 0
    longest_turn_seconds: tuple[float, ...] = ()


@dataclass(frozen=True)
class RecordTableResult:
    """From the backend: a table's game has ended. Only a later version of the game replaces a result."""

    round: int
    table: int
    scores: tuple[int, ...]
    forfeited_seats: tuple[int, ...]
    game_version: int
    game_hash: bytes
    attempt: int = 0
    """How many games the table had before this one."""
    ending: GameEnding | None = None
    """None for a game that ended under the first logic."""


@dataclass(frozen=True)
class RecordTableReopened:
    """From the backend: a referee has taken back the end of a table's game, at this version."""

    round: int
    table: int
    game_version: int
    attempt: int = 0


@dataclass(frozen=True)
class EntrantRating:
    entrant: int
    rating: float


@dataclass(frozen=True)
class RecordRatings:
    """The deployment's ratings of those entrants who have one."""

    ratings: tuple[EntrantRating, ...]


@dataclass(frozen=True)
class RecordGameRefusal:
    """From the backend: a table's game has refused the act of this number, or with 0, to be created."""

    round: int
    table: int
    attempt: int
    act: int
    code: str
    message: str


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
    | ChangeTournamentSettings
    | EditEntry
    | UnclaimEntry
    | ApproveEntrant
    | RemoveEntrant
    | DisqualifyEntrant
    | MoveEntrant
    | SwapEntrants
    | StartRound
    | TakeBackRound
    | ReseatRound
    | VoidTableResult
    | WithdrawTableScores
    | RetryTable
    | FinishTournament
    | ResumeTournament
    | MakeAnnouncement
    | RecordTableResult
    | RecordTableReopened
    | RecordGameRefusal
    | RecordRatings
    | FireTournamentDeadline
)
