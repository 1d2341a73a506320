"""Every way in which the table can say no."""

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18.words import Seat


def refuse_if(refused: Refusal | None) -> None:
    if refused:
        raise Refused(refused)


@refusal(Kind.INVALID_ARGUMENT)
class OutOfRange(Refusal):
    """The {what} must be from {least} to {most}."""

    what: str
    least: float
    most: float


@refusal(Kind.INVALID_ARGUMENT)
class UnknownBot(Refusal):
    """There is no built-in bot of that name. There are: {bots}."""

    bots: tuple[str, ...]


@refusal(Kind.INVALID_ARGUMENT)
class AccountAndBot(Refusal):
    """A seat is for an account or for a bot, not both."""


@refusal(Kind.INVALID_ARGUMENT)
class UnknownTimeZone(Refusal):
    """That is not the name of a time zone, such as Europe/Budapest."""


@refusal(Kind.INVALID_ARGUMENT)
class SeatNotNamed(Refusal):
    """You hold several seats, so say which one you mean."""


@refusal(Kind.NOT_FOUND)
class NoSuchGame(Refusal):
    """There is no game {game_id} that you may see."""

    game_id: str


@refusal(Kind.ALREADY_EXISTS)
class GameExists(Refusal):
    """That game has been created already."""


@refusal(Kind.PERMISSION_DENIED)
class NotSeated(Refusal):
    """Only a player of this game may do that."""


@refusal(Kind.PERMISSION_DENIED)
class NotYourTurn(Refusal):
    """Seat {to_act} is to act, and it is not yours."""

    to_act: Seat


@refusal(Kind.PERMISSION_DENIED)
class NotYourSeat(Refusal):
    """Seat {seat} is not yours."""

    seat: int


@refusal(Kind.PERMISSION_DENIED)
class NotYourMinor(Refusal):
    """You do not own {minor}."""

    minor: str


@refusal(Kind.PERMISSION_DENIED)
class NotHost(Refusal):
    """Only the account that created this game may do that."""


@refusal(Kind.PERMISSION_DENIED)
class NotReferee(Refusal):
    """Only a referee of this game may do that."""


@refusal(Kind.PERMISSION_DENIED)
class NotAdmin(Refusal):
    """Only an admin may name or remove a referee once the game has been created."""


@refusal(Kind.PERMISSION_DENIED)
class WrongRole(Refusal):
    """That cannot be done in the role {role}."""

    role: str


@refusal(Kind.PERMISSION_DENIED)
class NotAsked(Refusal):
    """The proposal is not waiting for an answer from you."""


@refusal(Kind.PERMISSION_DENIED)
class NotYourProposal(Refusal):
    """Only seat {seat}, which made the proposal, may withdraw it."""

    seat: Seat


@refusal()
class WrongLogicVersion(Refusal):
    """Logic version {version} cannot judge this. The log has reached version {reached}, and this release knows up to
    version {latest}."""

    version: int
    reached: int
    latest: int


@refusal()
class WrongStatus(Refusal):
    """That needs a game that is {needs}, and this one is {status}."""

    status: str
    needs: str


@refusal()
class NoSeatForYou(Refusal):
    """No such seat is open, and you are not invited to one."""


@refusal()
class NoEmptySeat(Refusal):
    """There is no such empty seat to invite a player to."""


@refusal()
class OneSeatEach(Refusal):
    """An account may have several seats only in a game created as hotseat."""


@refusal()
class SeatIsEmpty(Refusal):
    """Nobody has taken seat {seat} yet."""

    seat: Seat


@refusal()
class SeatIsOut(Refusal):
    """Seat {seat} has resigned or forfeited."""

    seat: Seat


@refusal()
class GameIsPaused(Refusal):
    """The game is paused."""


@refusal()
class GameIsNotPaused(Refusal):
    """The game is not paused."""


@refusal()
class ProposalIsOpen(Refusal):
    """Play waits until the open proposal has been answered by seat {waiting_for}."""

    waiting_for: tuple[Seat, ...]


@refusal()
class NoProposal(Refusal):
    """No offer or vote is open."""


@refusal(Kind.RESOURCE_EXHAUSTED)
class TooManyProposals(Refusal):
    """A seat may make {limit} proposals between one move and the next."""

    limit: int


@refusal()
class UndoIsOff(Refusal):
    """This game is played without undo."""


@refusal()
class OthersHaveDecided(Refusal):
    """In this game an undo may not take back a decision of another seat, and this one concerns seat {seats}."""

    seats: tuple[Seat, ...]


@refusal()
class NothingToUndo(Refusal):
    """No move has been made since version {version}."""

    version: int


@refusal()
class VersionWasUndone(Refusal):
    """The position at version {version} has been undone, so the game cannot return to it."""

    version: int


@refusal()
class NoClock(Refusal):
    """This game has no clock."""


@refusal()
class NoHolidayLeft(Refusal):
    """You have {days_left} days of holiday left in this game."""

    days_left: int


@refusal()
class ClockHasNotExpired(Refusal):
    """No clock has run out."""


@refusal()
class NothingToCredit(Refusal):
    """No clock ran during that outage."""


@refusal(Kind.INVALID_ARGUMENT)
class CannotBeRated(Refusal):
    """A rated game cannot {what}."""

    what: str


@refusal(Kind.PERMISSION_DENIED)
class RefereeIsPlaying(Refusal):
    """Nobody may both play in a rated game or tournament and referee or organise it."""


@refusal(Kind.PERMISSION_DENIED)
class BadInvitationLink(Refusal):
    """That invitation link is wrong or has been replaced, or its table has no seat for you. Ask the host."""


@refusal(Kind.PERMISSION_DENIED)
class RemovedByHost(Refusal):
    """The host has removed you from this table, so you need an invitation to join it again."""


@refusal(Kind.INVALID_ARGUMENT)
class NobodyNamed(Refusal):
    """Name the account or the bot that is to have the seat."""


@refusal()
class NotAwaited(Refusal):
    """Seat {seat} is not another player's that holds this game up: the game does not wait for it, or its clock runs."""

    seat: Seat


@refusal()
class TooSoonToWarn(Refusal):
    """Seat {seat} has not been silent for long enough. You may warn it from {time}."""

    seat: Seat
    time: str


@refusal()
class NotWarned(Refusal):
    """Seat {seat} must be warned first."""

    seat: Seat


@refusal()
class UnderWarning(Refusal):
    """Seat {seat} has been warned, and has until {time}."""

    seat: Seat
    time: str


@refusal()
class LeftToReferees(Refusal):
    """In a tournament's game, only a referee deals with an absent player."""


@refusal(Kind.DATA_LOSS)
class WrongSecret(Refusal):
    """The host's secret for this draw is not the one that it committed to."""
