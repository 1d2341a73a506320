"""`mag18 events` and `mag18 webhook`."""

import asyncio
import json

from mag18_cli.main import run
from tests.support import eventually
from tests.support.receiver import SECRET


async def test_events_are_printed_and_webhooks_managed(serve, receiver, capsys):
    async with serve() as backend:
        ada = await backend.new_player("Ada")

        async def mag18(*arguments, status=0):
            options = "--server", backend.runtime.grpc_address, "--token", ada.token
            capsys.readouterr()
            assert await asyncio.to_thread(run, [*arguments, *options]) == status
            return capsys.readouterr()[status].strip()

        webhook_id, secret = (await mag18("webhook", "add", "--url", receiver.url, "--player", "ada")).split()
        cursor = (await anext(ada.client.feed.watch())).cursor
        game_id = (await ada.client.games.create(2)).game_id
        await ada.client.games.cancel(game_id)
        since = "events", "--cursor", cursor, "--limit", "1"
        assert (await mag18(*since, "--kind", "game-cancelled")).endswith(f"game_cancelled  {game_id}  Ada")
        assert json.loads((await mag18(*since, "--lobby", "--json")).splitlines()[-1])["event"]["game_id"] == game_id
        assert "game_created, " in await mag18("events", "--kind", "created", status=1)

        async def is_logged():
            return (await mag18("webhook", "log", webhook_id)).count("Delivered.") == 2

        await eventually(is_logged)
        listed = await mag18("webhook", "list")
        assert (webhook_id in listed, SECRET in listed, secret[:6]) == (True, False, "whsec_")
        await mag18("webhook", "mention", "--slack", "U012AB3CD")
        await mag18("webhook", "delete", webhook_id)
        assert "NO_SUCH_WEBHOOK" in await mag18("webhook", "delete", webhook_id, status=1)
        assert (await ada.client.webhooks.list()).mentions.slack_user_id == "U012AB3CD"
