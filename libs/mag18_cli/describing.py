"""A game's view or summary in a few words, as `mag18 show` and `mag18 games` both give them."""

from google.protobuf.timestamp_pb2 import Timestamp

from mag18_api.v1 import table_events_pb2 as table
from mag18_api.v1.app_pb2 import APP_KIND_DEVICE, APP_KIND_INSTALLED, APP_KIND_WEBSITE, App
from mag18_api.v1.rating_service_pb2 import Rating
from mag18_api.v1.view_pb2 import GameSummary, GameView

_ENDINGS = {
    table.END_REASON_PLAYED_OUT: "played out",
    table.END_REASON_AGREED: "ended by agreement",
    table.END_REASON_CONCEDED: "conceded",
    table.END_REASON_REFEREE: "ended by a referee",
    table.END_REASON_TIME_CALLED: "ended by its tournament",
}


def word(enum_name: str, prefix: str) -> str:
    return enum_name.removeprefix(prefix).lower().replace("_", " ")


def when(time: Timestamp) -> str:
    return f"{time.ToDatetime():%Y-%m-%d %H:%M:%S}"


def rating(estimate: Rating) -> str:
    return f"{estimate.value:.0f} ± {estimate.uncertainty:.0f}"


def status(game: GameView | GameSummary) -> str:
    return "paused" if game.HasField("pause") else word(table.GameStatus.Name(game.status), "GAME_STATUS_")


def notes(game: GameView | GameSummary) -> str:
    """Whether it is rated or hotseat, and why it ended."""
    return ", ".join(filter(None, ("rated" * game.rated, "hotseat" * game.hotseat, _ENDINGS.get(game.end_reason))))


def waiting_for(game: GameView | GameSummary) -> str:
    seats = [game.seats[seat - 1] for seat in game.waiting_for]
    names = ", ".join(f"{seat.name} (flagged)" if seat.clock.flagged else seat.name for seat in seats)
    if game.HasField("proposal"):
        return f"{names}, on a proposal: {word(table.ProposalKind.Name(game.proposal.kind), 'PROPOSAL_KIND_')}"
    return names


def app_name(app: App) -> str:
    """Only a website's name is vouched for, so no other may look like one."""
    if app.kind == APP_KIND_DEVICE:
        return f'an app that calls itself "{app.name}"'
    return {APP_KIND_WEBSITE: app.name, APP_KIND_INSTALLED: f"an installed app at {app.name}"}.get(app.kind, "an app")
