"""Follow every log of a kind, keeping a result and the version that it reflects in step."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, NoReturn

import structlog

from mag18_store.chain import Record
from mag18_store.errors import StoreFailure
from mag18_store.groups import OUTAGE_PAUSE_S, Group, Message
from mag18_store.lane import Command
from mag18_store.logs import Head
from mag18_store.metrics import LAG, SET_ASIDE, keep_measuring
from mag18_store.model import Snapshot, State
from mag18_store.repository import Repository

SWEEP_REQUEST = ("id", "", "version", 0, "hint", "")
"""The notice that asks every consumer of a feed to sweep its partition."""

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Change(Generic[State]):
    """A log has gone from `saved_version`, which is 0 the first time and in a rebuild, to `head`."""

    log_id: str
    saved_version: int
    head: Snapshot[State]


class Consumer(Generic[State, Record]):
    """Calls `handle` for each log that has moved on. All processes that use one `name` share the work.

    `handle` gives the commands that store its result, on keys of the log's partition. They are run together
    with saving the version, and only if nobody saved another meanwhile. Anything else that it does may be
    done twice, so must be idempotent. If it raises, the log is set aside until its next entry or sweep.
    A log is skipped while `wants` says no to the hint at its head. With `beat_s`, notices are taken in batches
    that far apart, which costs less.
    """

    def __init__(
        self,
        repository: Repository[State, Record],
        name: str,
        handle: Callable[[Change[State]], Awaitable[Sequence[Command]]],
        *,
        wants: Callable[[str], bool] = lambda hint: True,
        concurrency: int = 64,
        sweep_every_s: float = 60,
        claim_after_s: float = 5,
        beat_s: float = 0,
    ) -> None:
        self._repository, self._handle, self._wants = repository, handle, wants
        self._logs, self._store = repository.logs, repository.logs.store
        self._name = f"{self._logs.kind}.{name}"
        self._sweep_every_s = sweep_every_s
        feeds = list(map(self._logs.feed_key if wants("") else self._logs.hinted_feed_key, self._store.partitions))
        self._group = Group(self._store, name, feeds, claim_after_s, beat_s)
        self._tasks = asyncio.TaskGroup()
        self._room = asyncio.Semaphore(concurrency)
        self._in_hand: set[str] = set()
        self._notices: dict[str, set[bytes]] = {}
        self._unswept: set[int] = set()
        self._sweep_wanted = asyncio.Event()

    async def run(self) -> None:
        """Work until cancelled, through any outage of Redis. A consumer runs only once."""
        async with self._tasks:
            self._tasks.create_task(self._group.run(self._on_notice))
            self._tasks.create_task(self._sweep_forever())
            self._tasks.create_task(keep_measuring(LAG.labels(self._name), self.lag_s))
            self._tasks.create_task(keep_measuring(SET_ASIDE.labels(self._name), self._count_set_aside))

    async def sweep(self) -> None:
        """Bring every log up to date once and return, without `run`: this is how a rebuild waits for its end."""
        try:
            async with asyncio.TaskGroup() as tasks:
                for partition in self._store.partitions:
                    tasks.create_task(self._catch_up_partition(partition))
        except* StoreFailure as failures:
            raise failures.exceptions[0] from None

    async def lag_s(self) -> float:
        """The age of the oldest notice not yet dealt with."""
        return await self._group.lag_s()

    async def set_aside(self) -> list[str]:
        """The logs whose last handling failed."""
        by_partition = await asyncio.gather(*map(self._set_aside_in, self._store.partitions))
        return sorted(log_id for log_ids in by_partition for log_id in log_ids)

    async def _count_set_aside(self) -> int:
        keys = (self._key(partition, "set-aside") for partition in self._store.partitions)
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
                    await asyncio.sleep(OUTAGE_PAUSE_S)
                    self._request_sweep(partition)
            else:
                self._group.acknowledge(partition, notice_ids)
        self._in_hand.remove(log_id)
        self._room.release()

    async def _catch_up(self, log_id: str) -> None:
        partition = self._store.partition_of(log_id)
        try:
            while not await self._try_to_catch_up(log_id, partition):
                pass
        except StoreFailure:
            raise
        except Exception:
            log.exception("set aside", consumer=self._name, log_id=log_id)
            await self._store.redis.sadd(self._key(partition, "set-aside"), log_id)

    async def _try_to_catch_up(self, log_id: str, partition: int) -> bool:
        versions = self._key(partition, "versions")
        saved = Head.from_bytes(await self._store.redis.call(versions, ("HGET", versions, log_id)))
        head = await self._repository.load(log_id)
        set_aside = self._key(partition, "set-aside")
        if saved.hash == head.hash:
            await self._store.redis.srem(set_aside, log_id)  # Another process succeeded where one failed.
            return True
        # A saved version that is not behind the head was taken back by a failover: start again.
        result = await self._handle(Change(log_id, saved.version if saved.version < head.version else 0, head))
        done = ("HSET", versions, log_id, bytes(Head(head.version, head.hash)))
        commands = [*result, done, ("SREM", set_aside, log_id)]
        is_saved = await self._store.transact(commands, only_if=(versions, log_id, bytes(saved))) is not None
        if is_saved and log.is_enabled_for(logging.DEBUG):
            for entry in await self._repository.entries(log_id, saved.version, head.version):
                place = {"log_id": log_id, "version": entry.version, "request_id": entry.request_id}
                log.debug("followed", consumer=self._name, **place)
        return is_saved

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
                        await self._schedule(log_id, set())
                except StoreFailure:
                    await asyncio.sleep(OUTAGE_PAUSE_S)
                    self._request_sweep(partition)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._sweep_every_s):
                    await self._sweep_wanted.wait()

    async def _catch_up_partition(self, partition: int) -> None:
        for log_id in await self._behind(partition):
            async with self._room:
                await self._catch_up(log_id)

    async def _behind(self, partition: int) -> set[str]:
        versions = self._key(partition, "versions")
        behind = await self._set_aside_in(partition)
        async for heads in self._logs.heads(partition):
            saved = await self._store.redis.call(versions, ("HMGET", versions, *heads))
            for (log_id, head), packed in zip(heads.items(), saved, strict=True):
                if Head.from_bytes(packed).hash != head.hash and self._wants(head.hint):
                    behind.add(log_id)
        return behind

    async def _set_aside_in(self, partition: int) -> set[str]:
        key = self._key(partition, "set-aside")
        return {log_id.decode() for log_id in await self._store.redis.call(key, ("SMEMBERS", key))}

    def _key(self, partition: int, name: str) -> str:
        return self._store.key("view", partition, f"{self._name}.{name}")
