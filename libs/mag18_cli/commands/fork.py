"""`mag18 fork`."""

from typing import Annotated

import typer

from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_cli.seats import PrivateOption, SeatsOption, is_hotseat, seat_plan
from mag18_client import Client
from mag18_table.settings import TableSettings

app = typer.Typer()


@app.command()
def fork(
    game_id: Annotated[str, typer.Argument(metavar="GAME", help="The game's id.")],
    at_version: Annotated[
        int | None,
        typer.Option(
            "--at", metavar="VERSION", min=1, max=2**31 - 1, help="The version to copy; by default the latest."
        ),
    ] = None,
    players: SeatsOption = None,
    private: PrivateOption = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Copy a game as it stood into a new one, and print its id. Unless others are named, you take every seat."""

    async def calls(client: Client) -> str:
        version = at_version or (await client.views.get(game_id)).version
        seats = [await seat_plan(client, player) for player in players or ()]
        settings = TableSettings(private=private)
        return (await client.games.fork(game_id, version, settings, seats=seats, hotseat=is_hotseat(seats))).game_id

    print(ask(server, token, calls))
