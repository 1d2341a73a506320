"""Word that a view or a log has changed, for whoever waits on it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from time import monotonic
from typing import NoReturn

from mag18_store.client import Client
from mag18_store.connection import RedisCommand
from mag18_store.errors import StoreFailure
from mag18_store.groups import BLOCK_MS, keep_reading
from mag18_store.head import Head
from mag18_store.logs import Logs
from mag18_store.store import Store

KEPT_ANNOUNCEMENTS = 1000
LINGER_SECONDS = 3.0
"""A process stops listening when nobody in it has waited for this long."""
LOOK_AT_HEADS_EVERY_SECONDS = 2.0


class ViewFeed:
    """Wakes those who wait on a topic, such as a game's id, in every process.

    It says only when to look, so the reader of a view never has a gap: it reads what is there.
    """

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._name = store, name
        self._waiting: dict[str, set[Callable[[], None]]] = {}
        self._wanted, self._wanted_at = asyncio.Event(), 0.0

    def key(self, partition: int) -> str:
        return self._store.key("view", partition, f"{self._name}.feed")

    def announcement(self, log_id: str) -> RedisCommand:
        """The command that wakes a log's id. Run it with the writes that it is about."""
        stream = self.key(self._store.partition_of(log_id))
        return ("XADD", stream, "MAXLEN", "~", KEPT_ANNOUNCEMENTS, "*", "topics", log_id)

    async def changes(self, *topics: str) -> AsyncIterator[None]:
        """Yield at once, and again whenever a topic may have changed since the last time. Needs `run`."""
        changed = asyncio.Event()
        with self.calling(changed.set, *topics):
            while True:
                changed.clear()
                yield
                await changed.wait()

    @contextmanager
    def calling(self, wake: Callable[[], None], *topics: str) -> Iterator[None]:
        """Meanwhile, call `wake` whenever a topic may have changed. Several feeds may share one."""
        for topic in topics:
            self._waiting.setdefault(topic, set()).add(wake)
        self._wanted.set()
        try:
            yield
        finally:
            self._wanted_at = monotonic()
            for topic in topics:
                self._waiting[topic].remove(wake)
                if not self._waiting[topic]:
                    del self._waiting[topic]

    async def run(self) -> None:
        """Listen until cancelled, once for the whole process."""
        async with asyncio.TaskGroup() as tasks:
            for partitions in self._store.read_groups():
                tasks.create_task(keep_reading(self._store, partial(self._listen, list(map(self.key, partitions)))))

    async def _listen(self, streams: list[str], client: Client) -> None:
        await self._wanted.wait()
        ends = await asyncio.gather(*(client.call(each, ("XREVRANGE", each, "+", "-", "COUNT", 1)) for each in streams))
        positions = {stream: last[0][0] if last else 0 for stream, last in zip(streams, ends, strict=True)}
        self._wake(list(self._waiting))  # Anything may have happened while nobody was listening.
        while self._waiting or monotonic() - self._wanted_at < LINGER_SECONDS:
            read = ("XREAD", "BLOCK", BLOCK_MS, "STREAMS", *positions, *positions.values())
            for key, announcements in (await client.call(streams[0], read) or {}).items():
                positions[key.decode()] = announcements[-1][0]
                if len(announcements) >= KEPT_ANNOUNCEMENTS:  # Earlier ones may have been trimmed.
                    self._wake(list(self._waiting))
                for _, (_, topics, *_) in announcements:
                    self._wake(topics.decode().split())
        self._wanted.clear()

    def _wake(self, topics: Iterable[str]) -> None:
        for topic in topics:
            for wake in self._waiting.get(topic, ()):
                wake()


class LogFeed(ViewFeed):
    """Wakes a log's id as soon as it grows, ahead of any projector."""

    def __init__(self, logs: Logs) -> None:
        super().__init__(logs.store, logs.kind)
        self._logs = logs

    def key(self, partition: int) -> str:
        return self._logs.feed_key(partition)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(super().run())
            tasks.create_task(self._keep_looking())

    async def _keep_looking(self) -> NoReturn:
        """A notice may be trimmed before it is read, and a failover leaves none."""
        seen: dict[str, Head] = {}
        while True:
            await asyncio.sleep(LOOK_AT_HEADS_EVERY_SECONDS)
            with suppress(StoreFailure):
                before, seen = seen, await self._logs.heads_of(list(self._waiting))
                self._wake([log_id for log_id, head in seen.items() if head != before.get(log_id)])
