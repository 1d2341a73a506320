"""Word that a view has changed, for whoever waits on it; and throwing all views away."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from functools import partial
from weakref import WeakValueDictionary

from mag18_store.client import Client
from mag18_store.consumer import SWEEP_REQUEST
from mag18_store.groups import BLOCK_MS, keep_reading
from mag18_store.keys import hash_tag
from mag18_store.lane import Command
from mag18_store.logs import Logs
from mag18_store.store import Store

KEPT_ANNOUNCEMENTS = 1000


class ViewFeed:
    """Wakes those who wait on a topic, such as a game's id or an account's, in every process.

    It says only when to look, so the reader of a view never has a gap: it reads what is there.
    """

    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self._streams = [store.key("view", partition, f"{name}.feed") for partition in store.partitions]
        self._waiting: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    def announcement(self, log_id: str, *other_topics: str) -> Command:
        """The command that wakes the log's id and other topics. Run it with the writes that it is about."""
        stream = self._streams[self._store.partition_of(log_id)]
        return ("XADD", stream, "MAXLEN", "~", KEPT_ANNOUNCEMENTS, "*", "topics", " ".join((log_id, *other_topics)))

    async def changes(self, topic: str) -> AsyncIterator[None]:
        """Yield at once, and again whenever the topic may have changed since the last time. Needs `run`."""
        while True:
            changed = self._waiting.setdefault(topic, asyncio.Event())
            yield
            await changed.wait()

    async def run(self) -> None:
        """Listen until cancelled, once for the whole process."""
        async with asyncio.TaskGroup() as tasks:
            for partitions in self._store.read_groups():
                streams = [self._streams[partition] for partition in partitions]
                tasks.create_task(keep_reading(self._store, partial(self._listen, streams)))

    async def _listen(self, streams: list[str], client: Client) -> None:
        positions = {}
        for stream in streams:
            last = await client.call(stream, ("XREVRANGE", stream, "+", "-", "COUNT", 1))
            positions[stream] = last[0][0] if last else 0
        self.wake(list(self._waiting))  # Anything may have happened while nobody was listening.
        while True:
            read = ("XREAD", "BLOCK", BLOCK_MS, "STREAMS", *positions, *positions.values())
            for key, announcements in (await client.call(streams[0], read) or {}).items():
                positions[key.decode()] = announcements[-1][0]
                if len(announcements) >= KEPT_ANNOUNCEMENTS:  # Earlier ones may have been trimmed.
                    self.wake(list(self._waiting))
                for _, (_, topics, *_) in announcements:
                    self.wake(topics.decode().split())

    def wake(self, topics: Sequence[str]) -> None:
        for topic in topics:
            if changed := self._waiting.pop(topic, None):
                changed.set()


class LogFeed(ViewFeed):
    """Wakes a log's id as soon as it grows, ahead of any consumer.

    A notice may be trimmed before it is read, so whoever waits must also look at the heads now and then.
    """

    def __init__(self, logs: Logs) -> None:
        super().__init__(logs.store, logs.kind)
        self._streams = [logs.feed_key(partition) for partition in logs.store.partitions]


async def drop_views(store: Store) -> int:
    """Delete every `view:` key and say how many. Running consumers then start again from version 0.

    A partition's keys go in one command, so that no result is ever parted from its saved version.
    """
    by_tag = defaultdict(list)
    for key in await store.scan("view:*"):
        by_tag[hash_tag(key)].append(key)
    dropped = 0
    for keys in by_tag.values():
        dropped += await store.redis.unlink(*keys)
    await request_sweeps(store)
    return dropped


async def request_sweeps(store: Store) -> None:
    for feed in await store.scan("log:*.feed"):
        await store.redis.call(feed, ("XADD", feed, "*", *SWEEP_REQUEST))
