"""Bots that play and watch game after game through the proxy, and keep all that they are told."""

import asyncio
import itertools
import time
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass, field
from random import Random

from mag18_client import ApiError
from mag18_client.choosing import play_out
from mag18_competition.settings import TournamentSettings
from mag18_table.commands import SeatPlan
from tests.support import running
from tests.support.services import create_player

PATIENCE_SECONDS = 120


@dataclass(eq=False)
class Record:
    """What the clients of one game were told. Times are by version."""

    game_id: str
    tournament_id: str
    first_move: int = 0
    acknowledged: list = field(default_factory=list)
    watched: list = field(default_factory=list)
    sent_at: dict[int, float] = field(default_factory=dict)
    seen_at: dict[int, float] = field(default_factory=dict)


class Players:
    """Odd tables play in tournaments and even ones in the lobby. Games take turns at unary calls and the stream."""

    def __init__(self, admin, seed, most_players, pause_seconds):
        self._admin, self._seed, self._most_players, self._pause_seconds = admin, seed, most_players, pause_seconds
        self.records, self.in_play, self.failures = [], [], []
        self.moves = 0
        self.may_start_games = True

    async def keep_playing(self, table):
        """Play at one table until no more games may start, or a call fails for good."""
        dice = Random(f"{self._seed} {table}")
        try:
            accounts = [await create_player(self._admin) for _ in range(self._most_players)]
            for number in itertools.takewhile(lambda _: self.may_start_games, itertools.count(table)):
                seated = accounts[: dice.randint(2, self._most_players)]
                start = self._start_in_tournament if table % 2 else self._start_in_lobby
                await self._play(await start(seated, dice.randrange(10_000)), seated, dice, on_stream=number % 2)
        except* (ApiError, TimeoutError) as failures:
            self.failures += [
                f"Table {table} gave up: {getattr(each, 'code', '')} {each!r}" for each in failures.exceptions
            ]

    async def _start_in_lobby(self, seated, seed):
        host, *guests = (each.client.games for each in seated)
        created = await host.create(len(seated), seats=[SeatPlan(each.account_id) for each in seated], seed=seed)
        for guest in guests:
            await guest.join(created.game_id)
        await host.start(created.game_id)
        return Record(created.game_id, "")

    async def _start_in_tournament(self, seated, seed):
        settings = TournamentSettings(open_registration=True, table_size=len(seated), rounds=1)
        tournament_id = (await self._admin.tournaments.create(settings, seed=seed)).tournament_id
        for each in seated:
            await each.client.tournaments.register(tournament_id)
        await self._admin.tournaments.advance(tournament_id)
        (table,) = (await self._admin.tournaments.get(tournament_id)).rounds[0].tables
        async with asyncio.timeout(PATIENCE_SECONDS):
            while table.game_id not in [
                game.game_id async for game in self._admin.views.list_games(tournament_id=tournament_id)
            ]:
                await asyncio.sleep(0.05)
        return Record(table.game_id, tournament_id)

    async def _play(self, record, seated, dice, on_stream):
        clients = {each.account_id: each.client for each in seated}
        game = await self._admin.views.get(record.game_id)
        record.first_move = game.version + 1
        self.records.append(record)
        self.in_play.append(record)
        async with AsyncExitStack() as stack:
            stack.callback(self.in_play.remove, record)
            movers = {seat.seat: clients[seat.holder.account_id].games for seat in game.seats}
            if on_stream:
                movers = {seat: await stack.enter_async_context(games.stream()) for seat, games in movers.items()}
            await stack.enter_async_context(running(self._watch(record)))
            record.sent_at[record.first_move] = time.monotonic()
            async for result in play_out(game, movers, dice):
                record.acknowledged.append(result.receipt)
                await asyncio.sleep(self._pause_seconds if self.may_start_games else 0)
                record.sent_at[result.version + 1] = time.monotonic()
                self.moves += 1
            async with asyncio.timeout(PATIENCE_SECONDS):
                while result.version not in record.seen_at:
                    await asyncio.sleep(0.05)

    async def _watch(self, record):
        async with aclosing(self._admin.views.watch(record.game_id, after_version=0)) as updates:
            async for update in updates:
                if update.HasField("entry"):
                    record.watched.append(update.entry.receipt)
                    record.seen_at[update.version] = time.monotonic()
