"""`mag18 events`."""

from contextlib import aclosing
from typing import Annotated

import typer

from mag18_api.event_kinds import word_for
from mag18_api.v1.feed_pb2 import FeedEvent
from mag18_cli import describing
from mag18_cli.output import print_json, printable
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_client import Client

app = typer.Typer()


@app.command()
def events(
    players: Annotated[list[str] | None, typer.Option("--player", metavar="HANDLE", help="Follow a player.")] = None,
    game_ids: Annotated[list[str] | None, typer.Option("--game", metavar="ID", help="Follow a game.")] = None,
    tournament_ids: Annotated[
        list[str] | None, typer.Option("--tournament", metavar="ID", help="Follow a tournament and its games.")
    ] = None,
    lobby: Annotated[bool, typer.Option("--lobby", help="Follow all public games as they come and go.")] = False,
    kinds: Annotated[list[str] | None, typer.Option("--kind", metavar="KIND", help="Only this, such as turn.")] = None,
    cursor: Annotated[str, typer.Option(help="Go on after the line of JSON that had this cursor.")] = "",
    limit: Annotated[int | None, typer.Option(min=1, help="Stop after so many events.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each message of the feed as a line of JSON.")] = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Print events as they happen: your own, or those of what you name. Repeat an option to name more."""

    async def calls(client: Client) -> None:
        count = 0
        messages = client.feed.watch(
            account_ids=players or (),
            game_ids=game_ids or (),
            tournament_ids=tournament_ids or (),
            lobby=lobby,
            kinds=kinds or (),
            cursor=cursor,
        )
        async with aclosing(messages):
            async for message in messages:
                count += message.HasField("event")
                if as_json:
                    print_json(message)
                elif message.HasField("event"):
                    print(_line(message.event), flush=True)
                if count == limit:
                    return

    ask(server, token, calls)


def _line(event: FeedEvent) -> str:
    players = ", ".join(player.handle or player.bot for player in event.players)
    where = event.round_name or (f"round {event.round}" if event.round else "")
    parts = describing.when(event.time), word_for(event.kind), event.game_id or event.tournament_id, where, players
    return printable("  ".join(filter(None, (*parts, event.text or event.chat.text))))
