"""A deployment's Redis, be it one server or a cluster."""

import asyncio
import math
import re
import zlib
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Any, Literal, Self

from redis import RedisError
from redis.crc import REDIS_CLUSTER_HASH_SLOTS

from mag18.refusal import Refused
from mag18_store.archive import Archive
from mag18_store.client import Client, Script
from mag18_store.connection import Argument, RedisCommand
from mag18_store.errors import (
    ArchiveFailure,
    CannotOpenStore,
    CannotUseArchive,
    DataLost,
    PartitionsDiffer,
    ShardsChanging,
    StoreFailure,
)
from mag18_store.identity import Identity
from mag18_store.inspection import UNCONFIRMED, Inspector, risks_of
from mag18_store.keys import checked_id
from mag18_store.partitions import MAX_PARTITIONS, partition_tags
from mag18_store.topology import Address, Topology

PARTITIONS_KEY = "log:partitions"
SCAN_PAGE_KEYS, SCAN_PAGE_MEMBERS = 1000, 256

_TOGETHER = """
if ARGV[1] ~= '' and (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return false end
local replies, at = {}, 3
while at <= #ARGV do
  local length = tonumber(ARGV[at])
  replies[#replies + 1] = redis.call(unpack(ARGV, at + 1, at + length))
  at = at + length + 1
end
return replies
"""
_TRANSACT, _READ_TOGETHER = Script(f"#!lua{_TOGETHER}"), Script(f"#!lua flags=no-writes{_TOGETHER}")


@contextmanager
def failures_explained() -> Iterator[None]:
    """For a start or a tool, whose operator needs Redis's own words and not those meant for a player."""
    try:
        yield
    except StoreFailure as failure:
        if failure.__cause__ is None:
            raise
        if isinstance(failure, ArchiveFailure):
            raise Refused(CannotUseArchive(failure.explanation)) from failure
        raise Refused(CannotOpenStore(failure.explanation)) from failure
    except RedisError as error:
        raise Refused(CannotOpenStore(str(error))) from error


class Store:
    """Every reply that a store gives has been confirmed by `replicas_required` replicas of its shard.

    `redis` has the ordinary commands, and `redis.run` runs a `Script`.
    """

    def __init__(self, topology: Topology, partitions: int, replicas_required: int | None, archive: Archive) -> None:
        self.archive = archive
        self._topology, self._replicas_required = topology, replicas_required
        self._tags = partition_tags(partitions)
        self._inspector = inspector = Inspector(topology, replicas_required)
        self._unconfirmed = Client(topology, inspector.data_only)
        self._unchecked = Client(topology, inspector.replicas_only)
        self.partitions = range(partitions)
        self.redis = Client(topology, inspector.fully)
        id_keys = [self.key("data", partition, "id") for partition in self.partitions]
        self.identity = Identity(self._unchecked, id_keys, inspector.expected_ids)

    @classmethod
    async def open(
        cls,
        url: str,
        partitions: int = 16,
        replicas_required: int | None = None,
        *,
        archive_url: str | None = None,
        served_before: str | None = None,
        checked: bool = True,
    ) -> Self:
        """Connect to a redis://, rediss:// or unix:// URL: a lone server, or any nodes of a cluster.

        By default every replica that is in touch is required. Data that is not whole is refused, now and
        later (see `identity`), unless `checked` is false, which is for the tools that mend it.
        """
        if not 1 <= partitions <= MAX_PARTITIONS:
            raise Refused(CannotOpenStore(f"the number of partitions must be from 1 to {MAX_PARTITIONS}."))
        try:
            topology = Topology(url)
            await topology.refresh()
        except (RedisError, TimeoutError, TypeError, ValueError) as error:
            raise Refused(CannotOpenStore(str(error) or "it did not answer in time.")) from error
        store = cls(topology, partitions, replicas_required, Archive(archive_url))
        async with AsyncExitStack() as unless_open:
            unless_open.push_async_callback(store.close)
            with failures_explained():
                await store._agree_on_partitions()
                if checked:
                    await store.identity.establish(served_before)
            unless_open.pop_all()
        return store

    async def close(self) -> None:
        for each in (self.redis, self._unconfirmed, self._unchecked, self._topology):
            await each.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def partition_of(self, owner_id: str) -> int:
        """The partition of a log, or of anything else with an id. A malformed id is refused."""
        return zlib.crc32(checked_id(owner_id).encode()) % len(self.partitions)

    def key(self, space: str, partition: int, name: str) -> str:
        """A key in a partition. The space is "log", "view" or "side"."""
        return f"{space}:{{{self._tags[partition]}}}:{name}"

    def key_of(self, space: str, name: str, owner_id: str) -> str:
        """The key of one thing, such as a game's view, in that thing's partition."""
        return self.key(space, self.partition_of(owner_id), f"{name}:{owner_id}")

    async def transact(
        self, commands: Sequence[RedisCommand], *, only_if: tuple[str, str, bytes] | None = None, reads: bool = False
    ) -> list[Any] | None:
        """Run commands such as `("HSET", key, field, value)` as one, and give their raw replies.

        The keys must share a hash tag. With `only_if=(key, field, value)`, do nothing and give None
        unless that field of that hash has that value; an empty value stands for a missing field.
        With `reads`, no command may write, and a full Redis still answers.
        """
        key, field, value = only_if or (str(commands[0][1]), "", b"")
        arguments: list[Argument] = [field, value]
        for command in commands:
            arguments += (len(command), *command)
        keys = list(dict.fromkeys([key, *(str(command[1]) for command in commands)]))
        replies: list[Any] | None = await self.redis.run(_READ_TOGETHER if reads else _TRANSACT, keys, arguments)
        return replies

    async def ping(self) -> None:
        """Raise `StoreFailure` unless every partition is whole and can be written to, with replication if required."""
        self.redis.inspect_again()
        self._unchecked.inspect_again()
        keys = [self.key("view", partition, "touched") for partition in self.partitions]
        try:
            await asyncio.gather(*(self.redis.set(key, "", ex=1) for key in keys))
        except StoreFailure as failure:
            if isinstance(failure.refusal, DataLost):
                with suppress(StoreFailure):
                    await self.identity.note_loss()
            raise

    async def warnings(self) -> list[str]:
        """What in the servers' configuration, or ours, could lose data."""
        found: list[str] = []
        for address in self._topology.primaries:
            ask = partial(self._ask, address)
            found += await risks_of(ask)
            if self._replicas_required == 0 and await self._inspector.has_replicas(ask):
                found.append(UNCONFIRMED)
        return list(dict.fromkeys(found))

    async def memory_ratio(self) -> float:
        """How much of its `maxmemory` the fullest shard has used. A shard with no such limit counts as 0."""
        reports = await self._ask_every_shard("INFO", "memory")
        sizes = (dict(re.findall(rb"^(used_memory|maxmemory):(\d+)", report, re.MULTILINE)) for report in reports)
        return max(int(size[b"used_memory"]) / (int(size.get(b"maxmemory", 0)) or math.inf) for size in sizes)

    async def scan(self, pattern: str) -> set[str]:
        """Every key that matches, from every shard. This walks the whole database."""
        layout = await self._settled_layout()
        keys: set[str] = set()
        for address in self._topology.primaries:
            cursor = None
            while cursor != b"0":
                command = ("SCAN", cursor or 0, "MATCH", pattern, "COUNT", SCAN_PAGE_KEYS)
                cursor, page = await self._unconfirmed.call_server(address, "", command)
                keys.update(key.decode() for key in page)
        if await self._settled_layout() != layout:
            raise Refused(ShardsChanging())
        return keys

    async def scan_key(self, command: Literal["HSCAN", "ZSCAN"], key: str) -> AsyncIterator[dict[str, bytes]]:
        """A hash or a sorted set, a page at a time. A member may appear twice if others are added meanwhile."""
        cursor = None
        while cursor != b"0":
            cursor, page = await self.redis.call(key, (command, key, cursor or 0, "COUNT", SCAN_PAGE_MEMBERS))
            if page:
                yield {name.decode(): value for name, value in zip(page[::2], page[1::2], strict=True)}

    def read_groups(self) -> list[Sequence[int]]:
        """The partitions that one blocking read can cover: all together, or on a cluster each alone."""
        return [[partition] for partition in self.partitions] if self._topology.is_cluster else [self.partitions]

    @asynccontextmanager
    async def blocking_client(self) -> AsyncIterator[Client]:
        """A connection of the caller's own, for reads that block for up to 2 s. Replies are not confirmed."""
        client = Client(self._topology, self._inspector.data_only)
        try:
            yield client
        finally:
            await client.close()

    async def _agree_on_partitions(self) -> None:
        configured = len(self.partitions)
        stored = await self._unchecked.get(PARTITIONS_KEY)  # Read first, since a full Redis refuses any SET.
        stored = stored or await self._unchecked.call(PARTITIONS_KEY, ("SET", PARTITIONS_KEY, configured, "NX", "GET"))
        if stored and int(stored) != configured:
            raise Refused(PartitionsDiffer(int(stored), configured))

    async def _ask(self, address: Address, commands: Sequence[RedisCommand]) -> list[Any]:
        calls = (self._unconfirmed.call_server(address, "", command) for command in commands)
        return await asyncio.gather(*calls, return_exceptions=True)

    async def _ask_every_shard(self, *command: Argument) -> list[Any]:
        return [await self._unconfirmed.call_server(address, "", command) for address in self._topology.primaries]

    async def _settled_layout(self) -> dict[bytes, list[bytes]]:
        """Each primary's ranges of slots by its own account, provided that they are whole and at rest."""
        if not self._topology.is_cluster:
            return {}
        with suppress(RedisError, TimeoutError):  # If no node answers, the next question fails too.
            await self._topology.refresh()
        lines = b"".join(await self._ask_every_shard("CLUSTER", "NODES")).splitlines()
        layout = {node[0]: node[8:] for node in (line.split() for line in lines if b"myself" in line)}
        ranges = [text.split(b"-") for texts in layout.values() for text in texts]
        moving = any(ends[0].startswith(b"[") for ends in ranges)
        if moving or sum(int(ends[-1]) + 1 - int(ends[0]) for ends in ranges) != REDIS_CLUSTER_HASH_SLOTS:
            raise Refused(ShardsChanging())
        return layout
