"""`mag18 table`: getting a game together, and going on without an absent player."""

from collections.abc import Awaitable, Callable
from typing import Annotated

import typer

from mag18_api.v1.game_service_pb2 import CommandResult
from mag18_cli.output import printable
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_cli.seats import PLAYER_NAMES, GameId, PrivateOption, Seat, SeatsOption, is_hotseat, seat_plan
from mag18_cli.table_settings import (
    Bank,
    HolidayDays,
    Increment,
    MoveTime,
    OnExpiry,
    QuietFrom,
    QuietHours,
    Undo,
    Variants,
    clock_of,
)
from mag18_client import Client
from mag18_table.settings import ExpiryPolicy, TableSettings, UndoPolicy

app = typer.Typer(help="Get a game together, answer a vote, or go on without an absent player.")

Player = Annotated[str, typer.Option("--with", metavar="PLAYER", help=f"Who gets the seat: {PLAYER_NAMES}.")]
Title = Annotated[str, typer.Option(metavar="TEXT", help="What the game is called.")]
TimeZone = Annotated[str, typer.Option(metavar="ZONE", help="Yours, for quiet hours. By default, UTC.")]


@app.command()
def create(
    players: Annotated[int, typer.Option(min=2, max=6, help="The number of seats.")],
    min_players: Annotated[int | None, typer.Option(min=2, max=6, help="You may start with as few as this.")] = None,
    title: Title = "",
    seats: SeatsOption = None,
    draw_seating: Annotated[bool, typer.Option("--draw-seating", help="Shuffle the seats at the start.")] = False,
    private: PrivateOption = False,
    rated: Annotated[bool, typer.Option("--rated", help="It counts towards ratings.")] = False,
    options: Variants = None,
    undo: Undo = UndoPolicy.BY_AGREEMENT,
    bank: Bank = None,
    increment: Increment = None,
    move_time: MoveTime = None,
    quiet_from: QuietFrom = 22,
    quiet_hours: QuietHours = 0,
    holiday_days: HolidayDays = 0,
    on_expiry: OnExpiry = ExpiryPolicy.NEUTRAL_MOVE,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Create a game, and print its id. Unless the seats are named, you take the first."""
    clock = clock_of(bank, increment, move_time, quiet_from, quiet_hours, holiday_days)
    settings = TableSettings(tuple(options or ()), undo, clock, on_expiry, private, rated=rated)

    async def calls(client: Client) -> CommandResult:
        plans = [await seat_plan(client, player) for player in seats or ()]
        return await client.games.create(
            players,
            settings,
            seats=plans,
            draw_seating=draw_seating,
            hotseat=is_hotseat(plans),
            title=title,
            min_players=min_players or 0,
        )

    print(ask(server, token, calls).game_id)


@app.command()
def link(
    game_id: GameId,
    new: Annotated[bool, typer.Option("--new", help="Replace it, so that the old one seats nobody.")] = False,
    off: Annotated[bool, typer.Option("--off", help="End it, and make no other.")] = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Print the link that seats whoever has it, making one if there is none."""
    if new and off:
        raise typer.BadParameter("Choose --new or --off, not both.")

    async def calls(client: Client) -> str:
        kept = None if new else await client.games.link(game_id)
        return (kept or await client.games.new_link(game_id)).url

    if off:
        _send(server, token, lambda client: client.games.end_link(game_id))
    else:
        print(ask(server, token, calls))


@app.command()
def join(
    game: Annotated[str, typer.Argument(metavar="GAME", help="The game's id, or its invitation link.")],
    time_zone: TimeZone = "",
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Accept an invitation, or take an open seat. Prints the game's id."""
    print(ask(server, token, lambda client: client.games.join(game, time_zone=time_zone)).game_id)


@app.command()
def invite(game_id: GameId, player: Player, server: ServerOption = None, token: TokenOption = None) -> None:
    """Keep the first open seat for an account, or give it to a bot."""

    async def calls(client: Client) -> CommandResult:
        return await client.games.invite(game_id, await seat_plan(client, player))

    _send(server, token, calls)


@app.command()
def remove(game_id: GameId, seat: Seat, server: ServerOption = None, token: TokenOption = None) -> None:
    """Before the start, empty a seat of its player, its bot or its invitation."""
    _send(server, token, lambda client: client.games.remove(game_id, seat))


@app.command()
def title(
    game_id: GameId,
    text: Annotated[str, typer.Argument(metavar="TITLE", help="An empty one takes the title away.")],
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Name a game before its start."""
    ask(server, token, lambda client: client.games.set_title(game_id, text))


@app.command()
def start(game_id: GameId, server: ServerOption = None, token: TokenOption = None) -> None:
    """Start a game that has its players."""
    _send(server, token, lambda client: client.games.start(game_id))


@app.command()
def rematch(game_id: GameId, title: Title = "", server: ServerOption = None, token: TokenOption = None) -> None:
    """Invite a finished game's players to another, or join if one of them already has. Prints its id."""
    print(ask(server, token, lambda client: client.games.rematch(game_id, title=title)))


@app.command()
def warn(game_id: GameId, seat: Seat, server: ServerOption = None, token: TokenOption = None) -> None:
    """Warn a player who has held the game up for 7 days. They then have 3 days more."""
    _send(server, token, lambda client: client.games.warn_absent(game_id, seat))


@app.command()
def replace(
    game_id: GameId, seat: Seat, player: Player, server: ServerOption = None, token: TokenOption = None
) -> None:
    """Propose to give an absent player's seat to an account or a bot."""

    async def calls(client: Client) -> CommandResult:
        return await client.games.propose_replacement(game_id, seat, await seat_plan(client, player))

    _send(server, token, calls)


@app.command()
def forfeit(game_id: GameId, seat: Seat, server: ServerOption = None, token: TokenOption = None) -> None:
    """Propose to forfeit an absent player's seat."""
    _send(server, token, lambda client: client.games.propose_forfeit(game_id, seat))


@app.command()
def answer(
    game_id: GameId,
    accept: Annotated[bool, typer.Option("--yes/--no", help="Your answer.", show_default=False)],
    version: Annotated[
        int, typer.Option("--at", metavar="VERSION", min=1, max=2**31 - 1, help="A version at which you saw it open.")
    ],
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Answer an offer or a vote. `mag18 log` tells what is proposed, and at which version."""

    async def calls(client: Client) -> CommandResult:
        return await client.games.answer(await client.views.get(game_id, at_version=version), accept)

    _send(server, token, calls)


def _send(server: str | None, token: str | None, call: Callable[[Client], Awaitable[CommandResult]]) -> None:
    """Send a command, and print what the history says of it."""

    async def calls(client: Client) -> str:
        result = await call(client)
        async for entry in client.views.history(
            result.game_id, min_version=result.version, newest_first=True, page_size=10
        ):
            if entry.version == result.version:
                return " ".join(line.text for line in entry.lines)
        return ""

    print(printable(ask(server, token, calls)))
