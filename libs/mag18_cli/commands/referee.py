"""`mag18 referee`: a referee's acts."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Annotated

import typer
from google.protobuf import json_format

from mag18.moves import Move
from mag18_api.convert import from_proto
from mag18_api.v1 import moves_pb2
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_cli.seats import PLAYER_NAMES, GameId, Seat, seat_plan
from mag18_client import Client
from mag18_table import commands
from mag18_table.commands import RefereeAct
from mag18_table.settings import MAX_TIME

app = typer.Typer(
    help="Act as a game's referee, or as an admin in any game. To find stalled games, see `mag18 games --help`."
)

Reason = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. It is stored with the act for good.")]


@app.command()
def replace(
    game_id: GameId,
    seat: Seat,
    player: Annotated[str, typer.Option("--with", metavar="PLAYER", help=f"Who gets it: {PLAYER_NAMES}.")],
    reason: Reason,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Take a seat from its player, and invite another or give it to a bot."""

    async def act(client: Client) -> RefereeAct:
        return commands.ReplacePlayer(seat, await seat_plan(client, player))

    _intervene(game_id, act, reason, server, token)


@app.command()
def move(
    game_id: GameId,
    reason: Reason,
    move: Annotated[
        str | None, typer.Option(metavar="JSON", help="""Such as '{"pass": {}}'. By default, the neutral move.""")
    ] = None,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Move for the seat to act."""
    try:
        chosen = None if move is None else from_proto(json_format.Parse(move, moves_pb2.Move()), Move)
    except json_format.ParseError as error:
        raise typer.BadParameter(str(error), param_hint="--move") from None
    _intervene(game_id, commands.MoveForSeat(chosen), reason, server, token)


@app.command()
def rewind(
    game_id: GameId,
    to_version: Annotated[int, typer.Option("--to", metavar="VERSION", min=0, max=2**31 - 1, help="0 is the start.")],
    reason: Reason,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Take back every move after a version. This reopens a finished game."""
    _intervene(game_id, commands.Rewind(to_version), reason, server, token)


@app.command()
def pause(game_id: GameId, reason: Reason, server: ServerOption = None, token: TokenOption = None) -> None:
    """Stop play and the clocks until a referee resumes."""
    _intervene(game_id, commands.PausePlay(), reason, server, token)


@app.command()
def resume(game_id: GameId, reason: Reason, server: ServerOption = None, token: TokenOption = None) -> None:
    """End a pause."""
    _intervene(game_id, commands.ResumePlay(), reason, server, token)


@app.command()
def add_time(
    game_id: GameId,
    seat: Seat,
    minutes: Annotated[int, typer.Option(min=1, max=MAX_TIME // timedelta(minutes=1), help="How much to add.")],
    reason: Reason,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Add time to a seat's clock."""
    _intervene(game_id, commands.AddTime(seat, timedelta(minutes=minutes)), reason, server, token)


@app.command()
def forfeit(
    game_id: GameId, seat: Seat, reason: Reason, server: ServerOption = None, token: TokenOption = None
) -> None:
    """Put a seat out of the game. It makes neutral moves from now on, and ranks last."""
    _intervene(game_id, commands.ForfeitSeat(seat), reason, server, token)


@app.command()
def end(game_id: GameId, reason: Reason, server: ServerOption = None, token: TokenOption = None) -> None:
    """End the game and score it as it stands, or call it off if it has not started."""
    _intervene(game_id, commands.EndPlay(), reason, server, token)


@app.command()
def name(
    game_id: GameId,
    handle: Annotated[str, typer.Argument(metavar="HANDLE", help="The new referee.")],
    reason: Reason,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """As an admin, make an account a referee of the game."""

    async def act(client: Client) -> RefereeAct:
        return commands.NameReferee((await client.accounts.find(handle)).account_id)

    _intervene(game_id, act, reason, server, token)


@app.command()
def remove(
    game_id: GameId,
    handle: Annotated[str, typer.Argument(metavar="HANDLE", help="The referee.")],
    reason: Reason,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """As an admin, take a referee's powers in the game away."""

    async def act(client: Client) -> RefereeAct:
        return commands.RemoveReferee((await client.accounts.find(handle)).account_id)

    _intervene(game_id, act, reason, server, token)


def _intervene(
    game_id: str,
    act: RefereeAct | Callable[[Client], Awaitable[RefereeAct]],
    reason: str,
    server: str | None,
    token: str | None,
) -> None:
    """An act that names an account is a function, which looks it up."""

    async def calls(client: Client) -> int:
        return (await client.games.intervene(game_id, await act(client) if callable(act) else act, reason)).version

    print(f"Recorded as version {ask(server, token, calls)}.")
