"""What a projector and a reactor share: hearing of each log that has moved on, and catching up with it."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Generic, NoReturn

import structlog

from mag18_store.chain import Record
from mag18_store.errors import ArchiveFailure, StoreFailure
from mag18_store.fairness import take_turn
from mag18_store.groups import OUTAGE_PAUSE_SECONDS, Group, Message
from mag18_store.head import Head
from mag18_store.metrics import LAG, SET_ASIDE, keep_measuring
from mag18_store.model import State
from mag18_store.reader import Reader
from mag18_store.store import Store

SWEEP_REQUEST = ("id", "", "version", 0, "hint", "")
"""The notice that asks every follower of a feed to sweep its partition."""
ARCHIVED_UP_TO = "#archived"
"""Among a follower's checkpoints: how far it has dealt with the archived logs, in the order of their archiving."""

log = structlog.get_logger()


class Follower(ABC, Generic[State, Record]):
    """All processes that use one `name` share the work.

    A notice makes a follower react sooner. If one is lost, the next sweep finds the log ahead of its checkpoint. A log
    that cannot be followed is set aside until its next entry or sweep, and one is skipped while `wants` says no to the
    hint at its head. With `beat_seconds`, notices are taken in batches that far apart, which costs less.
    """

    def __init__(
        self,
        reader: Reader[State, Record],
        name: str,
        *,
        wants: Callable[[str], bool] = lambda hint: True,
        concurrency: int = 64,
        sweep_every_seconds: float = 60,
        claim_after_seconds: float = 5,
        beat_seconds: float = 0,
    ) -> None:
        self._reader, self._wants = reader, wants
        self._logs, self._store = reader.logs, reader.store
        self._name = f"{self._logs.kind}.{name}"
        self._sweep_every_seconds = sweep_every_seconds
        feeds = list(map(self._logs.feed_key if wants("") else self._logs.hinted_feed_key, self._store.partitions))
        self._group = Group(self._store, name, feeds, claim_after_seconds, beat_seconds)
        self._tasks = asyncio.TaskGroup()
        self._room = asyncio.Semaphore(concurrency)
        self._in_hand: set[str] = set()
        self._notices: dict[str, set[bytes]] = {}
        self._unswept: set[int] = set()
        self._sweep_wanted = asyncio.Event()

    @abstractmethod
    def checkpoints_key(self, partition: int) -> str:
        """A hash that has, for each log, the head that it was last followed to."""

    @abstractmethod
    async def _follow(self, log_id: str, partition: int) -> range:
        """Catch up with a log, take it out of those set aside, and give the versions that this has dealt with."""

    async def run(self) -> None:
        """Work until cancelled, through any outage of Redis. A follower runs only once."""
        async with self._tasks:
            self._tasks.create_task(self._group.run(self._on_notice))
            self._tasks.create_task(self._sweep_forever())
            self._tasks.create_task(keep_measuring(LAG.labels(self._name), self.lag_seconds))
            self._tasks.create_task(keep_measuring(SET_ASIDE.labels(self._name), self._count_set_aside))

    async def lag_seconds(self) -> float:
        """The age of the oldest notice not yet dealt with."""
        return await self._group.lag_seconds()

    async def set_aside(self) -> list[str]:
        """The logs whose last handling failed."""
        by_partition = await asyncio.gather(*map(self._set_aside_in, self._store.partitions))
        return sorted(log_id for log_ids in by_partition for log_id in log_ids)

    async def _count_set_aside(self) -> int:
        keys = (self._set_aside_key(partition) for partition in self._store.partitions)
        return sum(await asyncio.gather(*map(self._store.redis.scard, keys)))

    async def _on_notice(self, partition: int, notice: Message) -> None:
        notice_id, (_, log_id, _, _, _, hint) = notice
        if not log_id:
            self._request_sweep(partition)
        if log_id and self._wants(hint.decode()):
            await self._schedule(log_id.decode(), {notice_id})
        else:
            self._group.acknowledge(partition, [notice_id])

    async def _schedule(self, log_id: str, notice_ids: set[bytes]) -> None:
        """Give the log a worker once there is room, or add to the work of the one that it has."""
        if log_id not in self._in_hand:
            await self._room.acquire()
            if log_id in self._in_hand:
                self._room.release()
            else:
                self._in_hand.add(log_id)
                self._tasks.create_task(self._work_on(log_id))
        self._notices.setdefault(log_id, set()).update(notice_ids)

    async def _work_on(self, log_id: str) -> None:
        partition = self._store.partition_of(log_id)
        while (notice_ids := self._notices.pop(log_id, None)) is not None:
            try:
                await self._catch_up(log_id)
            except StoreFailure:
                if not notice_ids:  # A notice left unacknowledged comes back by itself.
                    await asyncio.sleep(OUTAGE_PAUSE_SECONDS)
                    self._request_sweep(partition)
            else:
                self._group.acknowledge(partition, notice_ids)
        self._in_hand.remove(log_id)
        self._room.release()

    async def _catch_up(self, log_id: str) -> None:
        partition = self._store.partition_of(log_id)
        try:
            versions = await self._follow(log_id, partition)
            if versions and log.is_enabled_for(logging.DEBUG):
                for entry in await self._reader.entries(log_id, versions[0] - 1, versions[-1]):
                    place = {"log_id": log_id, "version": entry.version, "request_id": entry.request_id}
                    log.debug("followed", consumer=self._name, **place)
        except Exception as error:
            if isinstance(error, StoreFailure) and not isinstance(error, ArchiveFailure):
                raise
            await self._put_aside(log_id, partition)

    async def _put_aside(self, log_id: str, partition: int) -> None:
        log.exception("set aside", consumer=self._name, log_id=log_id)
        await self._store.redis.sadd(self._set_aside_key(partition), log_id)

    def _request_sweep(self, partition: int) -> None:
        self._unswept.add(partition)
        self._sweep_wanted.set()

    async def _sweep_forever(self) -> NoReturn:
        while True:
            partitions, self._unswept = self._unswept or set(self._store.partitions), set()
            self._sweep_wanted.clear()
            for partition in partitions:
                try:
                    for log_id in await self._behind(partition):
                        await take_turn()
                        await self._schedule(log_id, set())
                except StoreFailure:
                    await asyncio.sleep(OUTAGE_PAUSE_SECONDS)
                    self._request_sweep(partition)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._sweep_every_seconds):
                    await self._sweep_wanted.wait()

    async def _behind(self, partition: int) -> set[str]:
        """An archived log is looked at until it has been followed to its end, and then costs a sweep nothing."""
        redis, checkpoints = self._store.redis, self.checkpoints_key(partition)
        set_aside, behind = await self._set_aside_in(partition), set[str]()
        position = await redis.call(checkpoints, ("HGET", checkpoints, ARCHIVED_UP_TO))
        async for reached, heads in self._logs.archived_since(partition, position):
            behind |= await self._behind_among(heads, checkpoints) - set_aside
            if not behind:
                await redis.hset(checkpoints, ARCHIVED_UP_TO, reached)
        async for heads in self._logs.heads(partition):
            behind |= await self._behind_among(heads, checkpoints)
        return behind | set_aside

    async def _behind_among(self, heads: Mapping[str, Head], checkpoints: str) -> set[str]:
        saved = await self._store.redis.call(checkpoints, ("HMGET", checkpoints, *heads))
        await take_turn()
        return {
            log_id
            for (log_id, head), packed in zip(heads.items(), saved, strict=True)
            if Head.from_bytes(packed).hash != head.hash and self._wants(head.hint)
        }

    async def _set_aside_in(self, partition: int) -> set[str]:
        key = self._set_aside_key(partition)
        return {log_id.decode() for log_id in await self._store.redis.call(key, ("SMEMBERS", key))}

    def _set_aside_key(self, partition: int) -> str:
        return self._store.key("view", partition, f"{self._name}.set-aside")


async def request_sweeps(store: Store) -> None:
    for feed in await store.scan("log:*.feed"):
        await store.redis.call(feed, ("XADD", feed, "*", *SWEEP_REQUEST))
