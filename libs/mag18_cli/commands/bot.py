"""`mag18 bot`: an author's own bot at an account's games."""

import asyncio
import os
import sys
from typing import Annotated

import typer

from mag18.bots import Bot
from mag18_api.v1.inbox_service_pb2 import INBOX_KIND_INVITATION, NOTICE_KIND_CHECK_IN, InboxItem
from mag18_api.v1.table_events_pb2 import GAME_STATUS_FINISHED
from mag18_cli.bots import BOT_FAILURES, BOT_NAMES, fault_of, load_bot
from mag18_cli.output import printable
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_client import ApiError, Client, play_seats

app = typer.Typer()


@app.command()
def bot(
    name: Annotated[str, typer.Argument(metavar="BOT", help=f"One of {BOT_NAMES}.")],
    game_ids: Annotated[
        list[str] | None, typer.Option("--game", metavar="GAME", help="Play only this game, and stop when it is over.")
    ] = None,
    join: Annotated[bool, typer.Option(help="Without --game: whether to accept invitations.")] = True,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Have a bot decide for an account in all its games, and check in for its tournaments, until it is stopped.

    Prints a line as each game ends.
    """
    bot_class = load_bot(name)

    async def calls(client: Client) -> None:
        async with asyncio.TaskGroup() as games:
            for game_id in dict.fromkeys(game_ids or ()):
                games.create_task(_play(client, game_id, bot_class))
            if not game_ids:
                await _follow_inbox(client, games, bot_class, join)

    ask(server, token, calls)


async def _follow_inbox(client: Client, games: asyncio.TaskGroup, bot_class: type[Bot], join: bool) -> None:
    playing: set[str] = set()

    async def attend(item: InboxItem) -> None:
        """One game that goes wrong must not cost the bot its others."""
        try:
            if item.kind == INBOX_KIND_INVITATION:
                await client.games.join(item.game_id)
            elif (await client.views.get(item.game_id)).status == GAME_STATUS_FINISHED:
                return  # The inbox lags, so it may name a game that has just been reported.
            await _play(client, item.game_id, bot_class)
        except ApiError as error:
            print(printable(f"mag18: {item.game_id}: {error} [{error.code}]"), file=sys.stderr)
        except typer.TyperException as error:
            print(printable(f"mag18: {error.format_message()}"), file=sys.stderr)
        finally:
            playing.remove(item.game_id)

    async for change in client.inbox.watch():
        for notice in change.notices:
            if notice.kind == NOTICE_KIND_CHECK_IN:
                games.create_task(_check_in(client, notice.tournament_id))
        for item in change.items:
            if item.game_id not in playing and (join or item.kind != INBOX_KIND_INVITATION):
                playing.add(item.game_id)
                games.create_task(attend(item))


async def _check_in(client: Client, tournament_id: str) -> None:
    try:
        await client.tournaments.check_in(tournament_id)
    except ApiError as error:
        print(printable(f"mag18: {tournament_id}: {error} [{error.code}]"), file=sys.stderr)


async def _play(client: Client, game_id: str, bot_class: type[Bot]) -> None:
    try:
        game = await play_seats(client, game_id, bot_class())
    except BOT_FAILURES as error:
        if isinstance(error, ApiError) or os.environ.get("MAG18_TRACEBACK"):
            raise
        raise typer.TyperException(f"{game_id}: {fault_of(error)}") from error
    scores = game and ", ".join(f"seat {seat:d} {score}" for seat, score in game.scores.items())
    print(f"{game_id}: {f'finished: {scores}' if game else 'no seat to play'}", flush=True)
