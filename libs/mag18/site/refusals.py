"""Why a file cannot be read, and what the site cannot express."""

from mag18.refusal import Kind, Refusal, refusal
from mag18.words import Major, OldRule, Option


@refusal(Kind.INVALID_ARGUMENT)
class FileOverLimit(Refusal):
    """The file has more than {limit} {unit}, which is the limit for an import."""

    limit: int
    unit: str


@refusal(Kind.INVALID_ARGUMENT)
class NotAnExport(Refusal):
    """The file is not an 18xx.games export: {cause}."""

    cause: str


@refusal(Kind.INVALID_ARGUMENT)
class FileCutOff(Refusal):
    """The file is cut off before its end. On 18xx.games, use Copy and not Download, which stops at a # in the chat."""


@refusal(Kind.INVALID_ARGUMENT)
class AnotherTitle(Refusal):
    """The file is a game of {title}, not of 18Mag."""

    title: str


@refusal(Kind.INVALID_ARGUMENT)
class GameArchived(Refusal):
    """The game is archived: the file has no actions left to replay."""


@refusal(Kind.INVALID_ARGUMENT)
class BadField(Refusal):
    """The field {field} is wrong: {cause}."""

    field: str
    cause: str


@refusal(Kind.INVALID_ARGUMENT)
class ActionRefused(Refusal):
    """Action {action} is refused with {cause_code}: {cause}"""

    action: int
    cause_code: str
    cause: str

    @staticmethod
    def because(action: int, cause: Refusal) -> "ActionRefused":
        return ActionRefused(action, cause.code, str(cause))


@refusal(Kind.NOT_FOUND)
class NoSuchAction(Refusal):
    """The file has no action {action} that is a move and has not been undone."""

    action: int


@refusal()
class WrongActor(Refusal):
    """It is made by {actor}, but it is the turn of {to_act}."""

    actor: str
    to_act: str


@refusal(rule="20.10")
class WrongFigure(Refusal):
    """The file gives {what} as {claimed} Ft, but it is {actual} Ft."""

    what: str
    claimed: int
    actual: int


@refusal(rule="5.4")
class NotOneCertificate(Refusal):
    """A purchase is one certificate, not {percent}% of {major}."""

    major: Major
    percent: int


@refusal(rule="10.1")
class TrainRunTwice(Refusal):
    """Train {train} is given two routes."""

    train: str


@refusal(rule="10.2")
class RouteInPieces(Refusal):
    """The route's leg from {hex} to {other_hex} does not join the leg before it."""

    hex: str
    other_hex: str


@refusal(rule="7.9")
class TileOnMap(Refusal):
    """Tile {tile} is on the map already."""

    tile: str


@refusal(Kind.INVALID_ARGUMENT)
class NamesDoNotFit(Refusal):
    """An export needs {players} different names, one for each seat."""

    players: int


@refusal()
class RuleNotOnSite(Refusal):
    """The game is played with {name}, which 18xx.games does not have."""

    name: Option | OldRule


@refusal(rule="20.7")
class StepSkippedOnSite(Refusal):
    """18xx.games skips this train step of minor {minor}, so it cannot replay a move made there."""

    minor: int


@refusal(rule="20.8")
class TrainIdTakenOnSite(Refusal):
    """18xx.games has given the id {train} to a newer train, so it cannot name this one."""

    train: str
