"""Watches. However many follow a game, a process reads each of its entries once, and tells it at most once."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from mag18.refusal import Refused
from mag18_api.v1.choices_pb2 import SuggestedRun
from mag18_api.v1.history_pb2 import HistoryEntry
from mag18_api.v1.view_service_pb2 import WatchGameRequest, WatchGameResponse
from mag18_projection.queries.history import History, lines_in, tell
from mag18_projection.queries.views import Views
from mag18_projection.refusals import WatcherTooSlow
from mag18_runtime.callers import Caller
from mag18_shared.games import GameReader
from mag18_shared.runs import PublishedRuns
from mag18_store.errors import HistoryChanged, NoSuchVersion
from mag18_store.fairness import in_turns, take_turn
from mag18_store.feeds import LogFeed
from mag18_store.model import Snapshot
from mag18_store.reader import FEW_ENTRIES
from mag18_table.access import check_read
from mag18_table.state import Table

MAX_UPDATES_BEHIND = 256
CAUGHT_UP_AT_A_TIME = 64


@dataclass(frozen=True, slots=True)
class _Update:
    version: int
    entry: HistoryEntry | None = None
    runs: Sequence[SuggestedRun] = ()


class _Watcher:
    def __init__(self, request: WatchGameRequest) -> None:
        self.wants_lines, self.wants_runs = not request.skip_lines, not request.skip_suggested_runs
        self._updates: deque[_Update] = deque()
        self._ending: Exception | None = None
        self._changed = asyncio.Event()

    def send(self, update: _Update) -> None:
        if len(self._updates) >= MAX_UPDATES_BEHIND:
            self.end(Refused(WatcherTooSlow(MAX_UPDATES_BEHIND)))
        elif not self._ending and (update.entry or self.wants_runs):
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
        self.finding_runs: asyncio.Task[None] | None = None
        self.watchers: set[_Watcher] = set()

    def forget_runs(self) -> None:
        if self.finding_runs:
            self.finding_runs.cancel()
        self.runs, self.finding_runs = (), None

    def end(self, error: Exception) -> None:
        for watcher in self.watchers:
            watcher.end(error)


class Watches:
    def __init__(self, games: GameReader, views: Views, history: History, feed: LogFeed, runs: PublishedRuns) -> None:
        self._games, self._views, self._history, self._feed, self._published = games, views, history, feed, runs
        self._channels: dict[str, _Channel] = {}

    async def watch(self, request: WatchGameRequest, caller: Caller) -> AsyncGenerator[WatchGameResponse]:
        head, watcher = await self._views.head(request.game_id, caller), _Watcher(request)
        after_version = request.after_version if request.HasField("after_version") else head.version
        if after_version > head.version:
            raise Refused(NoSuchVersion(after_version, head.version))
        with self._subscription(head, watcher) as channel:
            while channel.head.version < head.version:
                await watcher.receive()
            async for update in self._updates(channel, watcher, after_version):
                check_read(channel.head.state, caller.account_id, caller.is_admin)
                runs = update.runs if watcher.wants_runs else ()
                response = WatchGameResponse(version=update.version, entry=update.entry, suggested_runs=runs)
                if request.include_view and update.version == channel.head.version:
                    receipt = update.entry.receipt if update.entry else None
                    runs = channel.runs if watcher.wants_runs else ()
                    response.view.CopyFrom(await self._views.view(channel.head, runs, receipt))
                response.server_time.GetCurrentTime()
                yield response

    async def _updates(self, channel: _Channel, watcher: _Watcher, after_version: int) -> AsyncIterator[_Update]:
        """What the watcher has missed, from the log, and then the channel's news."""
        watcher.clear()
        table, runs = channel.head.state, channel.runs
        if after_version == table.version:
            yield _Update(table.version, runs=runs)
        for start in range(after_version, table.version, CAUGHT_UP_AT_A_TIME):
            end = min(start + CAUGHT_UP_AT_A_TIME, table.version)
            steps = [step async for step in self._games.steps(table.game_id, start, end)]
            names = await self._history.names(table, steps)
            async for step in in_turns(steps):
                entry = tell(table, step, names, lines_in(step, names) if watcher.wants_lines else ())
                yield _Update(entry.version, entry, runs if entry.version == table.version else ())
        while True:
            update = await watcher.receive()
            if update.entry or update.version == channel.head.version:
                yield update

    @contextmanager
    def _subscription(self, head: Snapshot[Table], watcher: _Watcher) -> Iterator[_Channel]:
        game_id = head.state.game_id
        channel = self._channels.get(game_id)
        if channel is None or channel.task.done():
            channel = self._channels[game_id] = _Channel(head)
            channel.task = asyncio.create_task(self._follow(channel))
        channel.watchers.add(watcher)
        self._find_runs(channel)
        try:
            yield channel
        finally:
            channel.watchers.remove(watcher)
            if not channel.watchers:
                channel.task.cancel()
                channel.forget_runs()
                if self._channels.get(game_id) is channel:
                    del self._channels[game_id]

    async def _follow(self, channel: _Channel) -> None:
        """A failure, such as Redis's, ends every watch of the game, and each may resume."""
        game_id = channel.head.state.game_id
        try:
            with self._games.following(game_id):
                async for _ in self._feed.changes(game_id):
                    if (head := (await self._games.refresh(game_id)).head).hash != channel.head.hash:
                        await self._advance(channel, head)
        except Exception as error:
            channel.end(error)

    async def _advance(self, channel: _Channel, head: Snapshot[Table]) -> None:
        table, known = head.state, channel.head
        steps = [step async for step in self._games.steps(table.game_id, known.version, head.version)]
        if not steps or steps[0].before.hash != known.hash:
            raise Refused(HistoryChanged(self._games.model.kind))
        names = await self._history.names(table, steps)
        for step in steps:
            if len(steps) > FEW_ENTRIES:
                await take_turn()
            channel.head, told = step.after, dict[bool, _Update]()
            channel.forget_runs()
            for watcher in channel.watchers:
                if (with_lines := watcher.wants_lines) not in told:
                    entry = tell(table, step, names, lines_in(step, names) if with_lines else ())
                    told[with_lines] = _Update(entry.version, entry)
                watcher.send(told[with_lines])
        self._find_runs(channel)

    def _find_runs(self, channel: _Channel) -> None:
        if channel.head.state.is_to_run and not channel.finding_runs and any(w.wants_runs for w in channel.watchers):
            channel.finding_runs = asyncio.create_task(self._send_runs(channel, channel.head))

    async def _send_runs(self, channel: _Channel, head: Snapshot[Table]) -> None:
        try:
            channel.runs = await self._published.wait_for(head.state.game_id, head.hash) or ()
        except Exception as error:
            channel.end(error)
        for watcher in channel.watchers if channel.runs else ():
            watcher.send(_Update(head.version, runs=channel.runs))
