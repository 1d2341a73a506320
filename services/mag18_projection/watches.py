"""Watches. However many follow a game, a process reads and tells each of its entries once."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NoReturn

from mag18.refusal import Refused
from mag18_api.v1.choices_pb2 import SuggestedRun
from mag18_api.v1.history_pb2 import HistoryEntry
from mag18_api.v1.view_service_pb2 import WatchGameRequest, WatchGameResponse
from mag18_projection.history import Addition, History
from mag18_projection.refusals import HistoryChanged, WatcherTooSlow
from mag18_projection.views import Views, is_to_run
from mag18_runtime.callers import Caller
from mag18_runtime.games import GameLogs
from mag18_store.errors import NoSuchVersion, StoreFailure
from mag18_store.model import Snapshot
from mag18_store.views import LogFeed, ViewFeed
from mag18_table.access import check_read
from mag18_table.table import Table

MOST_UPDATES_BEHIND = 256
SWEEP_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class _Update:
    version: int
    entry: HistoryEntry | None = None
    runs: Sequence[SuggestedRun] = ()


class _Watcher:
    def __init__(self) -> None:
        self._updates: deque[_Update] = deque()
        self._ending: Exception | None = None
        self._changed = asyncio.Event()

    def send(self, update: _Update) -> None:
        if len(self._updates) >= MOST_UPDATES_BEHIND:
            self.end(Refused(WatcherTooSlow(MOST_UPDATES_BEHIND)))
        elif not self._ending:
            self._updates.append(update)
            self._changed.set()

    def clear(self) -> None:
        self._updates.clear()

    def end(self, error: Exception) -> None:
        self.clear()
        self._ending = self._ending or error
        self._changed.set()

    async def receive(self) -> _Update:
        while not self._updates:
            if self._ending:
                raise self._ending
            self._changed.clear()
            await self._changed.wait()
        return self._updates.popleft()


class _Channel:
    """One game, followed for as long as anyone watches it. Its watchers have been sent everything up to `head`."""

    task: asyncio.Task[None]

    def __init__(self, head: Snapshot[Table]) -> None:
        self.head = head
        self.runs: Sequence[SuggestedRun] = ()
        self.watchers: set[_Watcher] = set()

    def send(self, update: _Update) -> None:
        for watcher in self.watchers:
            watcher.send(update)


class Watches:
    def __init__(self, logs: GameLogs, views: Views, history: History, games: LogFeed, runs: ViewFeed) -> None:
        self._logs, self._views, self._history = logs, views, history
        self._games_feed, self._runs_feed = games, runs
        self._channels: dict[str, _Channel] = {}

    async def watch(self, request: WatchGameRequest, caller: Caller) -> AsyncGenerator[WatchGameResponse]:
        head = await self._views.head(request.game_id, caller)
        after_version = request.after_version if request.HasField("after_version") else head.version
        if after_version > head.version:
            raise Refused(NoSuchVersion(after_version, head.version))
        with self._subscription(head) as (channel, watcher):
            while channel.head.version < head.version:
                await watcher.receive()
            async for update in self._updates(channel, watcher, after_version):
                check_read(channel.head.state, caller.account_id, caller.is_admin)
                response = WatchGameResponse(version=update.version, entry=update.entry, suggested_runs=update.runs)
                if request.include_view and update.version == channel.head.version:
                    receipt = update.entry.receipt if update.entry else None
                    response.view.CopyFrom(await self._views.view(channel.head, channel.runs, receipt))
                response.server_time.GetCurrentTime()
                yield response

    async def keep_sweeping(self) -> NoReturn:
        """Wake any watched game whose notice was missed."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            with suppress(StoreFailure):
                heads = await self._logs.logs.heads_of(list(self._channels))
                watched = heads.keys() & self._channels.keys()
                self._games_feed.wake([id for id in watched if heads[id].hash != self._channels[id].head.hash])

    async def _updates(self, channel: _Channel, watcher: _Watcher, after_version: int) -> AsyncIterator[_Update]:
        """What the watcher has missed, from the log, and then the channel's news."""
        watcher.clear()
        table, runs = channel.head.state, channel.runs
        if after_version == table.version:
            yield _Update(table.version, runs=runs)
        async for additions in self._history.additions(table, after_version, table.version):
            for entry in await self._history.tell(table, additions):
                yield _Update(entry.version, entry, runs if entry.version == table.version else ())
        while True:
            update = await watcher.receive()
            if update.entry or update.version == channel.head.version:
                yield update

    @contextmanager
    def _subscription(self, head: Snapshot[Table]) -> Iterator[tuple[_Channel, _Watcher]]:
        game_id, watcher = head.state.game_id, _Watcher()
        channel = self._channels.get(game_id)
        if channel is None or channel.task.done():
            channel = self._channels[game_id] = _Channel(head)
            channel.task = asyncio.create_task(self._follow(channel))
        channel.watchers.add(watcher)
        try:
            yield channel, watcher
        finally:
            channel.watchers.remove(watcher)
            if not channel.watchers:
                channel.task.cancel()
                if self._channels.get(game_id) is channel:
                    del self._channels[game_id]

    async def _follow(self, channel: _Channel) -> None:
        """A failure, such as Redis's, ends every watch of the game, and each may resume."""
        try:
            async with asyncio.TaskGroup() as tasks:
                waiting_for_runs = None
                async for _ in self._games_feed.changes(channel.head.state.game_id):
                    moved = await self._advance(channel)
                    if moved and waiting_for_runs:
                        waiting_for_runs.cancel()
                        waiting_for_runs = None
                    if not waiting_for_runs and is_to_run(channel.head.state):
                        waiting_for_runs = tasks.create_task(self._send_runs(channel, channel.head))
        except* Exception as failures:
            for watcher in channel.watchers:
                watcher.end(failures.exceptions[0])

    async def _advance(self, channel: _Channel) -> bool:
        head = channel.head
        entries = await self._logs.entries(head.state.game_id, head.version - 1)
        if not entries or entries[0].hash != head.hash:
            raise Refused(HistoryChanged())
        additions = []
        for entry in entries[1:]:
            additions.append(Addition(head.state, entry))
            head = head.after(self._logs.model, [entry])
        if additions:
            told = await self._history.tell(head.state, additions)
            channel.head, channel.runs = head, ()
            for each in told:
                channel.send(_Update(each.version, each))
        return bool(additions)

    async def _send_runs(self, channel: _Channel, head: Snapshot[Table]) -> None:
        async for _ in self._runs_feed.changes(head.state.game_id):
            if (runs := await self._views.runs(head)) and channel.head is head:
                channel.runs = runs
                channel.send(_Update(head.version, runs=runs))
                return
