"""A `mag18.Bot` at a server's game. It is shown the same `Game` as offline, folded from the game's watch."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import aclosing, suppress
from contextvars import copy_context
from datetime import UTC, datetime, timedelta
from functools import partial
from threading import Thread
from time import monotonic
from typing import Any, TypeVar

from mag18.bots import Bot, ClockReading
from mag18.bots.bot import next_choice
from mag18.bots.clock import clock_reader
from mag18.game import Game
from mag18.moves import BuyTrainFromMinor, Move
from mag18_client.client import Client
from mag18_client.errors import ApiError
from mag18_client.move_stream import MoveStream
from mag18_client.views import after_entry
from mag18_table.automatic import agrees
from mag18_table.clocks import time_left
from mag18_table.settings import LiveClock
from mag18_table.state import Chair, GameStatus, Table

T = TypeVar("T")


async def play_seats(client: Client, game_id: str, bot: Bot) -> Game | None:
    """Decide for the account's seats in a game until it is over, and give the finished game.

    Gives None if the game is called off, or the account holds no seat in it any more. The bot thinks in a thread,
    which is not waited for once the game is over.
    """
    account_id = (await client.accounts.who_am_i()).account.account_id
    known_version = (await client.views.get(game_id)).version
    tables, clock = asyncio.Queue[Table | None](), _ServerClock()

    async def watch() -> Game | None:
        table = Table(game_id)
        updates = client.views.watch(game_id, after_version=0, skip_lines=True, skip_suggested_runs=True)
        async with aclosing(updates):
            async for update in updates:
                clock.hear(update.server_time.ToDatetime(UTC))
                if not update.HasField("entry"):
                    continue
                table = after_entry(table, update.entry)
                if table.version < known_version:
                    continue
                if table.status is GameStatus.FINISHED:
                    return table.game
                if table.cancelled or not table.chairs_of(account_id):
                    break
                tables.put_nowait(table)
        return None

    async with client.games.stream() as moves:
        watching = asyncio.create_task(watch())
        watching.add_done_callback(lambda _: tables.put_nowait(None))
        player = _Player(client, moves, bot, clock, watching)
        try:
            with suppress(_NoLongerAsked):
                while table := await tables.get():
                    chairs = table.chairs_of(account_id) if tables.empty() else []  # Only the latest position asks.
                    await player.follow(
                        table, [each for each in chairs if each.seat in table.waiting_for and not each.is_out]
                    )
            return await watching
        except ApiError as error:
            if error.code != "NO_SUCH_GAME":  # As a private game is, to a player who has been replaced.
                raise
            return None
        finally:
            watching.cancel()
            await asyncio.gather(watching, return_exceptions=True)


class _NoLongerAsked(Exception):
    """The watch ended while the bot was thinking."""


def _in_own_thread(work: Callable[[], T]) -> asyncio.Future[T]:
    """In a pool's few threads games would wait for each other, and the program's exit for a bot that hangs."""
    outcome = Future[T]()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except StopIteration as error:  # An asyncio future cannot hold one, and would never be done.
            outcome.set_exception(RuntimeError("the bot raised StopIteration").with_traceback(error.__traceback__))
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=copy_context().run, args=[run], daemon=True).start()
    return asyncio.wrap_future(outcome)


class _ServerClock:
    """The server's time, whatever this machine's clock says."""

    def __init__(self) -> None:
        self._at_zero = datetime.min.replace(tzinfo=UTC)

    def hear(self, time: datetime) -> None:
        """A message may have waited to be read, so the one that puts the time latest is believed."""
        self._at_zero = max(self._at_zero, time - timedelta(seconds=monotonic()))

    def now(self) -> datetime:
        return self._at_zero + timedelta(seconds=monotonic())


class _Player:
    def __init__(
        self, client: Client, moves: MoveStream, bot: Bot, clock: _ServerClock, watching: asyncio.Future[Game | None]
    ) -> None:
        self._games, self._moves, self._bot = client.games, moves, bot
        self._tried: list[Move] = []
        self._server_clock, self._watching = clock, watching

    async def follow(self, table: Table, asked: list[Chair]) -> None:
        if not table.proposers:
            self._tried.clear()
        try:
            if table.proposal and any(chair.seat == table.proposal.absent_seat for chair in asked):
                await self._games.answer(table, accept=False)
            elif asked and table.proposal:
                answer = partial(agrees, self._bot, table.started_game(), table.proposal)
                await self._games.answer(table, await self._think(answer, table, asked))
            elif asked:
                await self._move(table, asked)
        except ApiError as error:
            if error.code != "STALE_VERSION":  # The watch will bring what has happened meanwhile.
                raise

    async def _move(self, table: Table, asked: list[Chair]) -> None:
        move = await self._think(partial(next_choice, self._bot, table.started_game(), self._tried), table, asked)
        self._tried.append(move)
        try:
            await self._moves.play(table, move)
        except ApiError as error:
            if not isinstance(move, BuyTrainFromMinor) or error.code not in ("SEAT_IS_OUT", "SEAT_IS_EMPTY"):
                raise
            await self._move(table, asked)

    async def _think(self, decide: Callable[[], T], table: Table, asked: list[Chair]) -> T:
        def with_clock() -> T:
            clock_reader.set(partial(self._read_clock, table, asked) if table.settings.clock else None)
            return decide()

        thinking = _in_own_thread(with_clock)
        try:
            either: list[asyncio.Future[Any]] = [thinking, self._watching]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not thinking.done():
                raise _NoLongerAsked
            return thinking.result()
        finally:
            thinking.cancel()

    def _read_clock(self, table: Table, asked: list[Chair]) -> ClockReading:
        """One answer may stand for several of the account's seats, and is due by the shortest of their clocks."""
        clock, left = table.settings.clock, min(time_left(table, chair, self._server_clock.now()) for chair in asked)
        if isinstance(clock, LiveClock):
            return ClockReading(left, clock.increment, per_decision=False)
        return ClockReading(left, timedelta(0), per_decision=True)
