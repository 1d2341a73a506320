"""Every move that the backend makes itself: for clocks, conceded seats, bots and standing orders.

Each is an ordinary command with an expected version, so it is stored once however many replicas try. It leaves a
notice of its own, which brings about the next.
"""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import NoReturn

import structlog

from mag18.game import Game
from mag18.refusal import Refused
from mag18_game.games import Games
from mag18_game.orders import OrderBook
from mag18_game.outages import Outages
from mag18_runtime.games import GameLogs
from mag18_runtime.workers import Workers
from mag18_store.errors import LogFull, StaleVersion, StoreFailure
from mag18_table.automatic import bot_command, bot_to_decide, due_command, ordered_command
from mag18_table.commands import Actor, Command, Role
from mag18_table.refusals import ClockHasNotExpired, NothingToCredit
from mag18_table.table import Table

TICK_SECONDS = 0.5
SWEEP_SECONDS = 60
GAMES_AT_ONCE = 32
EVERY_DEADLINE = datetime.max.replace(tzinfo=UTC)
NOTHING_TO_DO = (StaleVersion, ClockHasNotExpired, NothingToCredit, LogFull)
"""Another command came first, an outage has just been credited, or only a referee can still act."""

log = structlog.get_logger()


class Automation:
    def __init__(self, logs: GameLogs, games: Games, orders: OrderBook, outages: Outages, workers: Workers) -> None:
        self._logs, self._games, self._orders, self._outages, self._workers = logs, games, orders, outages, workers
        self._store = logs.logs.store
        self._room = asyncio.Semaphore(GAMES_AT_ONCE)
        self._in_hand: dict[str, asyncio.Task[None]] = {}
        self._unseen: set[str] = set()

    async def advance(self, table: Table) -> None:
        """Send the one automatic command that the table is waiting for, if there is one."""
        if due := await self._due(table):
            try:
                await self._games.submit(table.game_id, *due, expected_version=table.version)
            except Refused as refused:
                if not isinstance(refused.refusal, NOTHING_TO_DO):
                    raise

    async def _due(self, table: Table) -> tuple[Command, Actor] | None:
        await self._outages.beat(self._store.partition_of(table.game_id))
        now = datetime.now(UTC)
        if credit := self._outages.credit_for(table, now):
            return credit, Actor(Role.CLOCK)
        if chair := bot_to_decide(table):
            position = Game(table.started_game().state)
            return await self._workers.run(bot_command, chair.bot, position, table.proposal), Actor(Role.BOT)
        if table.waiting_for:
            ordered = ordered_command(table, await self._orders.read(table, table.waiting_for[0]))
            return ordered or due_command(table, now)
        await self._orders.forget_if_over(table)
        return None

    async def keep_time(self) -> NoReturn:
        """Beat, and look at each game whose deadline has come."""
        while True:
            for partition in self._store.partitions:
                with suppress(StoreFailure):
                    await self._outages.beat(partition)
                    self._look_at(await self._logs.logs.due(partition, datetime.now(UTC)))
                    if partition in self._outages.discovered:
                        self._look_at(await self._logs.logs.due(partition, EVERY_DEADLINE, limit=-1))
                        self._outages.discovered.remove(partition)
            await asyncio.sleep(TICK_SECONDS)

    async def sweep_orders(self) -> NoReturn:
        """Now and then, look at every game with standing orders, in case a notice was lost."""
        while True:
            for partition in self._store.partitions:
                with suppress(StoreFailure):
                    self._look_at(await self._logs.logs.marked(partition))
            await asyncio.sleep(SWEEP_SECONDS)

    def look_soon(self, game_id: str) -> None:
        """For a change that is not in the log, and so leaves no notice."""
        self._look_at([game_id])

    def _look_at(self, game_ids: Iterable[str]) -> None:
        """A look that is under way may have read the game already, so another follows it."""
        for game_id in game_ids:
            self._unseen.add(game_id)
            if game_id not in self._in_hand:
                self._in_hand[game_id] = asyncio.create_task(self._look(game_id))

    async def _look(self, game_id: str) -> None:
        try:
            while game_id in self._unseen:
                async with self._room:
                    self._unseen.remove(game_id)
                    await self.advance((await self._logs.load(game_id)).state)
        except StoreFailure:
            pass
        except Exception:
            log.exception("an automatic move failed", game_id=game_id)
        finally:
            del self._in_hand[game_id]

    async def stop(self) -> None:
        looks = list(self._in_hand.values())
        for look in looks:
            look.cancel()
        await asyncio.gather(*looks, return_exceptions=True)
