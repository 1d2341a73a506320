"""A club's chat bot: python examples/club_bot.py SERVER GATEWAY_URL STATE_FILE, with its channel in CLUB_WEBHOOK_URL.

It posts to the channel as Discord expects. Private messages come in and go out as lines of "USER TEXT" on standard
input and output, which is where your chat's library goes. Users say `link`, `moves GAME` and `play NUMBER`.
"""

import asyncio
import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx

from mag18_api.v1.feed_pb2 import FEED_EVENT_KIND_TURN, FeedEvent
from mag18_client import ApiError, AppTokens, Client

NAME = "Club bot"


class ClubBot:
    def __init__(self, client: Client, gateway_url: str, state_file: Path) -> None:
        self.client, self.gateway_url, self.state_file = client, gateway_url, state_file
        self.state = json.loads(state_file.read_text()) if state_file.exists() else {"cursor": "", "users": {}}
        self.menus: dict[str, Any] = {}
        self.renewing, self.tasks = asyncio.Lock(), asyncio.TaskGroup()

    async def run(self) -> None:
        async with self.tasks:
            self.announcing = self.tasks.create_task(self.announce())
            while line := await asyncio.to_thread(sys.stdin.readline):
                self.tasks.create_task(self.answer(*[*line.split(), "", "", ""][:3]))

    async def announce(self) -> None:
        while account_ids := [user["account_id"] for user in self.state["users"].values()]:
            kinds, cursor = ["turn", "game_finished"], self.state["cursor"]
            try:
                async for message in self.client.feed.watch(account_ids=account_ids, kinds=kinds, cursor=cursor):
                    if message.HasField("event") and not message.event.private:
                        await self.post(message.event)
                    self.save(cursor=message.cursor)
            except ApiError as error:
                print("Watching again after:", error, file=sys.stderr)
                self.save(cursor="" if error.code == "CURSOR_EXPIRED" else self.state["cursor"])
                await asyncio.sleep(5)

    async def post(self, event: FeedEvent) -> None:
        ranked = sorted(event.players, key=lambda player: player.place)
        text = "The game is over: " + ", ".join(f"`{each.handle or each.bot}` {each.score} Ft" for each in ranked)
        if event.kind == FEED_EVENT_KIND_TURN:
            text = f"`{ranked[0].handle}`, it is your turn ({event.round_name})"
        page = f"{self.gateway_url}/games/{event.game_id}"
        picture = {"image": {"url": f"{page}/board.png?version={event.version}"}}
        body = {"content": f"{text}. <{page}>", "embeds": [picture], "allowed_mentions": {"parse": []}}
        async with httpx.AsyncClient() as http:
            for pause_seconds in (0, 2, 10, 60):
                await asyncio.sleep(pause_seconds)
                with suppress(httpx.HTTPError):
                    if (await http.post(os.environ["CLUB_WEBHOOK_URL"], json=body)).is_success:
                        return

    async def answer(self, user: str, command: str, argument: str) -> None:
        try:
            if command == "link":
                reply = await self.link(user)
            elif command == "moves" and user in self.state["users"]:
                view = await (await self.acting_for(user)).views.get(argument)
                menu = [(f"Run for {run.total} Ft", run.moves) for run in view.suggested_runs]
                menu += [(legal.label, [legal.move]) for legal in view.legal_moves]
                self.menus[user] = view, {str(number): moves for number, (_, moves) in enumerate(menu, 1)}
                reply = "; ".join(f"{number}. {label}" for number, (label, _) in enumerate(menu, 1)) or "No moves."
            elif command == "play" and user in self.menus and argument in self.menus[user][1]:
                seen, moves = self.menus.pop(user)  # If the game has moved on since, the move is refused.
                for move in moves[argument]:
                    seen = await (await self.acting_for(user)).games.play(seen, move)
                reply = "Done."
            else:
                reply = "Say `link`, then `moves GAME`, then `play NUMBER`."
        except ApiError as error:
            is_unlinked = error.code == "BAD_TOKEN" or error.facts.get("error") == "invalid_grant"
            reply = "I may no longer act for you. Say `link`." if is_unlinked else str(error)
        print(user, reply, flush=True)

    async def link(self, user: str) -> str:
        sign_in = await self.client.apps.start_sign_in(NAME, scopes=["read", "play"], gateway_url=self.gateway_url)
        print(user, f"Open {sign_in.url} and enter {sign_in.user_code}", flush=True)
        tokens = await sign_in.wait()
        account = (await self.client.as_token(tokens.token).accounts.who_am_i()).account
        now = await anext(self.client.feed.watch(account_ids=[account.account_id]))
        self.keep(user, account.account_id, tokens)
        self.save(cursor=self.state["cursor"] or now.cursor)
        self.announcing.cancel()
        self.announcing = self.tasks.create_task(self.announce())
        return f"Linked to {account.handle}."

    async def acting_for(self, user: str) -> Client:
        async with self.renewing:  # A refresh token works only once.
            if (link := self.state["users"][user])["expires"] < time.time() + 3600:
                self.keep(user, link["account_id"], await self.client.apps.renew(NAME, link["refresh"]))
        return self.client.as_token(self.state["users"][user]["token"])

    def keep(self, user: str, account_id: str, tokens: AppTokens) -> None:
        link = {"token": tokens.token, "refresh": tokens.refresh_token, "expires": tokens.expires_at.timestamp()}
        self.save(users=self.state["users"] | {user: {"account_id": account_id, **link}})

    def save(self, **changes: object) -> None:
        self.state |= changes
        (draft := self.state_file.with_suffix(".new")).write_text(json.dumps(self.state))
        draft.replace(self.state_file)


if __name__ == "__main__":
    os.umask(0o077)  # The state holds users' tokens.
    server, gateway_url, state_file = sys.argv[1:]
    asyncio.run(ClubBot(Client(server, os.environ.get("MAG18_TOKEN")), gateway_url, Path(state_file)).run())
