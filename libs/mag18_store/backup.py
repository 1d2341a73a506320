"""A copy of everything that cannot be rebuilt, the archived logs included."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from typing import IO, Any

from mag18.refusal import Refused
from mag18_store.backup_file import Contents, Object, Write, write_backup
from mag18_store.client import Script
from mag18_store.errors import ArchivedLogDamaged
from mag18_store.fairness import batches
from mag18_store.head import Head
from mag18_store.keys import TRANSIENT
from mag18_store.logs import Logs, kinds_in
from mag18_store.reactor import CHECKPOINTS
from mag18_store.store import Store

ITEMS_PER_COMMAND = 1000
OBJECTS_AT_ONCE = 32

_WRITERS = {b"string": "SET", b"hash": "HSET", b"set": "SADD", b"list": "RPUSH", b"zset": "ZADD", b"stream": "XADD"}

_READ_KEYS = Script("""#!lua flags=no-writes
local readers = {
  none = function() return {} end,
  string = function(key) return {redis.call('GET', key)} end,
  hash = function(key) return redis.call('HGETALL', key) end,
  set = function(key) return redis.call('SMEMBERS', key) end,
  list = function(key) return redis.call('LRANGE', key, 0, -1) end,
  zset = function(key) return redis.call('ZRANGE', key, 0, -1, 'WITHSCORES') end,
  stream = function(key) return redis.call('XRANGE', key, '-', '+') end,
}
local found = {}
for at, key in ipairs(KEYS) do
  local type = redis.call('TYPE', key).ok
  found[at] = {type, readers[type](key), redis.call('PEXPIRETIME', key)}
end
return found
""")

_HEAD_AND_DEADLINE = Script("""#!lua flags=no-writes
return {redis.call('HGET', KEYS[1], ARGV[1]), redis.call('ZSCORE', KEYS[2], ARGV[1])}
""")


async def backup(
    store: Store,
    file: IO[bytes],
    after_each_log: Callable[[], None] = lambda: None,
    leave_out: Callable[[ArchivedLogDamaged], None] | None = None,
) -> Contents:
    """Copy a live deployment. Each log is whole up to a head that it had meanwhile.

    An archived log that is damaged stops the backup, unless there is a `leave_out` to be told of it.
    """
    copy = _Copy(store, after_each_log, leave_out)
    await write_backup(file, len(store.partitions), copy.items(), copy.contents)
    return copy.contents


def stream_writes(logs: Logs, log_id: str, entries: Sequence[bytes]) -> Iterator[Write]:
    key = logs.log_key(log_id)
    return (Write("XADD", key, [b"%d-0" % version, b"e", entry]) for version, entry in enumerate(entries, start=1))


class _Copy:
    def __init__(
        self, store: Store, after_each_log: Callable[[], None], leave_out: Callable[[ArchivedLogDamaged], None] | None
    ) -> None:
        self._store, self._after_each_log, self._leave_out = store, after_each_log, leave_out
        self.contents = Contents()

    async def items(self) -> AsyncIterator[Write | Object]:
        kinds = await kinds_in(self._store)
        for partition in self._store.partitions:
            for kind in kinds:
                async for item in self._logs_in(Logs(self._store, kind), partition):
                    yield item
        # Last, so that every account and public key that the logs mention is there.
        for key in sorted(await self._store.scan("side:*")):
            if key.endswith(f".{CHECKPOINTS}"):  # One could vouch for an effect on a log that was copied before it.
                continue
            if key.endswith(f".{TRANSIENT}"):
                continue
            [(redis_type, items, expiry_ms)] = await self._store.redis.run(_READ_KEYS, [key])
            self.contents.side_keys += bool(items)
            for write in _writes(key, redis_type, items, expiry_ms):
                yield write

    async def _logs_in(self, logs: Logs, partition: int) -> AsyncIterator[Write | Object]:
        keys = [logs.heads_key(partition), logs.deadlines_key(partition)]
        heads, deadlines = await self._store.redis.run(_READ_KEYS, keys)
        copied = dict(zip(map(bytes.decode, heads[1][::2]), heads[1][1::2], strict=True))
        for log_id, head in copied.items():
            for write in await self._stream(logs, log_id, head):
                yield write
        for write in (*_writes(keys[0], *heads), *_writes(keys[1], *deadlines)):
            yield write
        async for _, page in logs.archived_since(partition):
            log_ids = [log_id for log_id in page if log_id not in copied]
            copied |= dict.fromkeys(log_ids)
            for batch in batches(log_ids, OBJECTS_AT_ONCE):
                some = (self._archived(logs, log_id, keys) for log_id in batch)
                for items in await asyncio.gather(*some):
                    for item in items:
                        yield item

    async def _archived(self, logs: Logs, log_id: str, keys: Sequence[str]) -> Sequence[Write | Object]:
        while not (archived := await logs.archived(log_id)):  # It has come back since the heads were read.
            head, due = await self._store.redis.run(_HEAD_AND_DEADLINE, keys, [log_id])
            if head:
                writes = [*await self._stream(logs, log_id, head), Write("HSET", keys[0], [log_id.encode(), head])]
                return [*writes, Write("ZADD", keys[1], [due, log_id.encode()])] if due else writes
            if not (await logs.head(log_id)).version:
                return []
        try:
            packed = (await self._store.archive.require(archived)).packed
        except Refused as refused:
            if not (self._leave_out and isinstance(refused.refusal, ArchivedLogDamaged)):
                raise
            self._leave_out(refused.refusal)
            return []
        self._count(archived.head.version)
        return [Object(archived, packed)]

    async def _stream(self, logs: Logs, log_id: str, head: bytes) -> Iterator[Write]:
        entries = await logs.read(log_id, 0, Head.from_bytes(head).version)
        self._count(len(entries))
        return stream_writes(logs, log_id, entries)

    def _count(self, entries: int) -> None:
        self.contents.logs += 1
        self.contents.entries += entries
        self._after_each_log()


def _writes(key: str, redis_type: bytes, items: list[Any], expiry_ms: int) -> Iterator[Write]:
    if redis_type == b"stream":
        commands = [[message_id, *fields] for message_id, fields in items]
    else:
        ordered = items[::-1] if redis_type == b"zset" else items  # ZADD takes each score before its member.
        commands = [ordered[at : at + ITEMS_PER_COMMAND] for at in range(0, len(items), ITEMS_PER_COMMAND)]
    for arguments in commands:
        yield Write(_WRITERS[redis_type], key, arguments)
    if expiry_ms > 0:
        yield Write("PEXPIREAT", key, [b"%d" % expiry_ms])
