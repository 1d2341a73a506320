"""Every way in which a tournament says no."""

from mag18.refusal import Kind, Refusal, refusal


@refusal(Kind.INVALID_ARGUMENT)
class TextOutOfBounds(Refusal):
    """The {what} must have 1 to {most} characters."""

    what: str
    most: int


@refusal(Kind.INVALID_ARGUMENT)
class ListedTwice(Refusal):
    """The same {what} is listed twice."""

    what: str


@refusal(Kind.INVALID_ARGUMENT)
class FaultyPlayerDetail(Refusal):
    """The {what} {text} {fault}."""

    what: str
    text: str
    fault: str


@refusal(Kind.INVALID_ARGUMENT)
class RowTooLong(Refusal):
    """It has more cells than the header. Put quotes around a cell that holds the separator."""


@refusal(Kind.INVALID_ARGUMENT)
class UnreadableRoster(Refusal):
    """The roster cannot be read: {cause}."""

    cause: str


@refusal(Kind.INVALID_ARGUMENT)
class FaultyRosterRows(Refusal):
    """Nobody was entered. {faults}"""

    lines: tuple[int, ...]
    faults: str


@refusal(Kind.INVALID_ARGUMENT)
class WrongNumberOfScores(Refusal):
    """That table has {seats} seats, and needs one score for each."""

    seats: int


@refusal(Kind.PERMISSION_DENIED)
class TournamentRoleNeeded(Refusal):
    """Only the tournament's {role} may do that."""

    role: str


@refusal(Kind.PERMISSION_DENIED)
class NotEntered(Refusal):
    """You are not an entrant of this tournament."""


@refusal(Kind.NOT_FOUND)
class NoSuchTournament(Refusal):
    """There is no such tournament."""


@refusal(Kind.NOT_FOUND)
class NoSuchEntrant(Refusal):
    """There is no entrant number {entrant}."""

    entrant: int


@refusal(Kind.NOT_FOUND)
class NoSuchRoundTable(Refusal):
    """There is no table {table} in round {round}."""

    round: int
    table: int


@refusal(Kind.NOT_FOUND)
class UnknownEntryCode(Refusal):
    """That code is wrong, already used, or replaced by a newer one."""


@refusal(Kind.ALREADY_EXISTS)
class TournamentExists(Refusal):
    """That tournament has already been created."""


@refusal(Kind.ALREADY_EXISTS)
class AlreadyEntered(Refusal):
    """You are already in this tournament, as entrant {entrant}."""

    entrant: int


@refusal(Kind.ALREADY_EXISTS)
class EntrantNameTaken(Refusal):
    """Somebody of that name is already entered."""


@refusal(Kind.RESOURCE_EXHAUSTED)
class TournamentFull(Refusal):
    """A tournament takes at most {most} entrants."""

    most: int


@refusal()
class TournamentOver(Refusal):
    """The tournament is over."""


@refusal()
class EntriesClosed(Refusal):
    """This tournament is not open for registration. The organiser can still enter you."""


@refusal()
class EntryAlreadyClaimed(Refusal):
    """Entrant {entrant} has already claimed their entry."""

    entrant: int


@refusal()
class EntryUnclaimed(Refusal):
    """Entrant {entrant} must claim their code before joining a game."""

    entrant: int


@refusal()
class EntrantHasWithdrawn(Refusal):
    """Entrant {entrant} has withdrawn."""

    entrant: int


@refusal()
class EntrantHasNotWithdrawn(Refusal):
    """Entrant {entrant} has not withdrawn."""

    entrant: int


@refusal()
class EntrantNotPlaying(Refusal):
    """Entrant {entrant} has no game left to play in this round."""

    entrant: int


@refusal()
class SubstituteIsSeated(Refusal):
    """Entrant {entrant} already has a seat in this round."""

    entrant: int


@refusal()
class NoAlternateLeft(Refusal):
    """No alternate is available. Name a substitute."""


@refusal()
class CheckInNotOpen(Refusal):
    """Check-in is not open."""


@refusal()
class TooFewEntrants(Refusal):
    """A round needs at least two players, and has {players}."""

    players: int


@refusal()
class RoundUnfinished(Refusal):
    """{tables} of the tables in round {round} still have no result."""

    round: int
    tables: int


@refusal()
class NoRoundInPlay(Refusal):
    """No round is being played."""


@refusal()
class TableNotInPlay(Refusal):
    """Table {table} of round {round} is not being played."""

    round: int
    table: int


@refusal()
class GameIsInPlay(Refusal):
    """The game at table {table} of round {round} is being played. To end it and use your scores, add --end-game."""

    round: int
    table: int


@refusal()
class TableHasBegun(Refusal):
    """Table {table} of round {round} has begun, so its seats cannot be rearranged."""

    round: int
    table: int


@refusal()
class TableIsOnCardboard(Refusal):
    """Table {table} of round {round} is played on cardboard. Type in its scores."""

    round: int
    table: int


@refusal()
class NoTypedScores(Refusal):
    """Table {table} of round {round} has no typed scores."""

    round: int
    table: int


@refusal()
class NothingToVoid(Refusal):
    """Table {table} of round {round} has no result to void."""

    round: int
    table: int


@refusal()
class NothingToRetry(Refusal):
    """The game at table {table} of round {round} has refused nothing."""

    round: int
    table: int


@refusal()
class RoundIsHeld(Refusal):
    """Round {round} is seated, and waits to be started."""

    round: int


@refusal()
class NoRoundIsHeld(Refusal):
    """No round waits to be started."""


@refusal()
class NotTheLatestRound(Refusal):
    """Only the latest round can be taken back or reseated. Round {round} is not seated, or later ones must go first."""

    round: int


@refusal()
class RoundHasResults(Refusal):
    """Round {round} has results. To lose them, add --discard-results."""

    round: int


@refusal()
class LeagueSeatsAreFixed(Refusal):
    """In a league everybody takes each seat once, so entrants can be swapped but not moved."""


@refusal()
class SettingIsFixed(Refusal):
    """The setting {field} cannot be changed, since {cause}."""

    field: str
    cause: str


@refusal(Kind.INVALID_ARGUMENT)
class UnknownSetting(Refusal):
    """Name the settings to change, from: {fields}."""

    fields: tuple[str, ...]


@refusal()
class EntryIsNotClaimed(Refusal):
    """No account holds the entry of entrant {entrant}."""

    entrant: int


@refusal()
class EntrantIsPending(Refusal):
    """Entrant {entrant} has not been approved."""

    entrant: int


@refusal()
class TournamentNotFinished(Refusal):
    """The tournament is not finished."""


@refusal()
class NoRoundSeated(Refusal):
    """No round has been seated. To call the tournament off, abandon it."""


@refusal()
class NotALeague(Refusal):
    """Only a league has a next season."""


@refusal(Kind.ALREADY_EXISTS)
class NextSeasonExists(Refusal):
    """This league has a next season of that title: {tournament_id}. To create another, give another title."""

    tournament_id: str


@refusal(Kind.ALREADY_EXISTS)
class AlreadyPenalised(Refusal):
    """Entrant {entrant} has just had this very penalty. If a second is meant, give another reason."""

    entrant: int
