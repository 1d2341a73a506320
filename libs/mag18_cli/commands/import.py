"""`mag18 import`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mag18.site import MAX_BYTES, read_export
from mag18_api.v1.game_service_pb2 import ImportGameResponse
from mag18_cli.files import read_bounded
from mag18_cli.output import printable
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_cli.seats import PrivateOption, SeatsOption, is_hotseat, seat_plan
from mag18_client import Client
from mag18_table.settings import TableSettings

app = typer.Typer()


@app.command()
def import_game(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A game exported from 18xx.games.")],
    players: SeatsOption = None,
    private: PrivateOption = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Store an 18xx.games export, judging every move, and print the game's id.

    To play on in an unfinished game, name its players in the file's order. Each is invited.
    """
    data = read_bounded(file, MAX_BYTES)
    imported = read_export(data)  # The server judges it too, but a file that it would refuse need not be sent.

    async def calls(client: Client) -> ImportGameResponse:
        seats = [await seat_plan(client, player) for player in players or ()]
        settings = TableSettings(private=private)
        return await client.games.import_game(data, settings, seats=seats, hotseat=is_hotseat(seats))

    print(ask(server, token, calls).result.game_id)
    old_rules = [f"Old rules: {', '.join(imported.old_rules)}."] if imported.old_rules else []
    for note in (*old_rules, *imported.notes):
        print(printable(note), file=sys.stderr)
