"""Logs as stored bytes: a stream each, and for each partition an index of heads, deadlines and a feed.

An archived log has no stream, and its head is in a second index. It is read like any other.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from datetime import datetime, timedelta
from itertools import chain
from typing import Any

from mag18_store.archive import Archived
from mag18_store.chain import EPOCH, hash_of
from mag18_store.client import Script
from mag18_store.connection import RedisCommand
from mag18_store.fairness import take_turn
from mag18_store.head import Head
from mag18_store.signing import PublicKey
from mag18_store.store import Store

PUBLIC_KEYS_KEY = "side:public-keys"
PAGE_ENTRIES = 256
"""Few enough that whoever shares the connection hardly waits for a page."""
MAX_FEED_NOTICES = 10_000
MARKED = "marked"
"""Added to the hint in each notice of a log that is in its partition's set of marks."""

_APPEND = Script(f"""#!lua
local log, heads, deadlines, feed, hinted_feed, marks, archived = unpack(KEYS)
local id, expected, head, version, hint, deadline, first_entry = unpack(ARGV, 1, 7)
first_entry = tonumber(first_entry)
local live = redis.call('HGET', heads, id)
local record = not live and redis.call('HGET', archived, id)
if string.sub(live or string.sub(record or '', 41), 1, 36) ~= expected then return 0 end
if record then
  if #ARGV - first_entry + 1 < tonumber(version) then return record end
  redis.call('HDEL', archived, id)
elseif #ARGV - first_entry + 1 > version - (expected == '' and 0 or struct.unpack('>I4', expected)) then
  return 0
end
local side = 8
while side < first_entry do
  redis.call(unpack(ARGV, side + 1, side + ARGV[side]))
  side = side + ARGV[side] + 1
end
for at = first_entry, #ARGV do
  redis.call('XADD', log, (version - #ARGV + at) .. '-0', 'e', ARGV[at])
end
redis.call('HSET', heads, id, head)
if deadline == '' then redis.call('ZREM', deadlines, id) else redis.call('ZADD', deadlines, deadline, id) end
if redis.call('SISMEMBER', marks, id) == 1 then hint = hint .. ' {MARKED}' end
for _, stream in ipairs({{feed, hint ~= '' and hinted_feed or nil}}) do
  redis.call('XADD', stream, 'MAXLEN', '~', {MAX_FEED_NOTICES}, '*', 'id', id, 'version', version, 'hint', hint)
end
return 1
""")

_DROP = Script("""#!lua flags=allow-oom
local log, heads, archived, order = unpack(KEYS)
local id, record, version = unpack(ARGV)
if redis.call('HGET', heads, id) ~= string.sub(record, 41) or redis.call('XLEN', log) ~= tonumber(version) then
  return 0
end
redis.call('HSET', archived, id, record)
redis.call('XADD', order, '*', 'id', id)
redis.call('HDEL', heads, id)
redis.call('UNLINK', log)
return 1
""")

# These look in both places at once, since a log may be on its way from either to the other.
_PAGE_OR_RECORD = Script("""#!lua flags=no-writes
return redis.call('HGET', KEYS[2], ARGV[1]) or redis.call('XRANGE', KEYS[1], ARGV[2], '+', 'COUNT', ARGV[3])
""")
_HEADS = Script("""#!lua flags=no-writes
local found = {}
for at, id in ipairs(ARGV) do
  found[at] = redis.call('HGET', KEYS[1], id) or string.sub(redis.call('HGET', KEYS[2], id) or '', 41)
end
return found
""")


class Logs:
    """The logs of one kind, such as "game", as stored bytes. A `Reader` gives them meaning."""

    def __init__(self, store: Store, kind: str) -> None:
        self.store, self.kind = store, kind

    def log_key(self, log_id: str) -> str:
        return self.store.key_of("log", self.kind, log_id)

    def heads_key(self, partition: int) -> str:
        return self.store.key("log", partition, f"{self.kind}.heads")

    def archived_key(self, partition: int) -> str:
        """A hash of the archived logs, each with its `Archived.record`."""
        return self.store.key("log", partition, f"{self.kind}.archived")

    def archived_order_key(self, partition: int) -> str:
        """A stream with a log's id for each time that it was archived."""
        return self.store.key("log", partition, f"{self.kind}.archived.order")

    def deadlines_key(self, partition: int) -> str:
        return self.store.key("log", partition, f"{self.kind}.deadlines")

    def feed_key(self, partition: int) -> str:
        return self.store.key("log", partition, f"{self.kind}.feed")

    def hinted_feed_key(self, partition: int) -> str:
        """The notices that have a hint, once more, so that a consumer which wants no others is not woken by them."""
        return self.store.key("log", partition, f"{self.kind}.hinted.feed")

    def marks_key(self, partition: int) -> str:
        """A set of log ids, for a consumer that wants some logs for a reason that is not in the log."""
        return self.store.key("side", partition, f"{self.kind}.marks")

    async def marked(self, partition: int) -> list[str]:
        key = self.marks_key(partition)
        return [log_id.decode() for log_id in await self.store.redis.call(key, ("SMEMBERS", key))]

    async def append(
        self,
        log_id: str,
        after: Head,
        entries: Sequence[bytes],
        head: Head,
        deadline: datetime | None,
        side_writes: Sequence[RedisCommand] = (),
    ) -> bool:
        """Store entries that lead from `after` to `head`, unless the log no longer ends at `after`.

        An archived log comes back to Redis in the same step.
        """
        assert entries
        assert after.version + len(entries) == head.version
        partition = self.store.partition_of(log_id)
        keys = (self.heads_key, self.deadlines_key, self.feed_key, self.hinted_feed_key, self.marks_key)
        index = [self.log_key(log_id), *[key(partition) for key in keys], self.archived_key(partition)]
        due = _microseconds(deadline) if deadline else ""
        index += dict.fromkeys([str(command[1]) for command in side_writes])
        side = [argument for command in side_writes for argument in (len(command), *command)]
        fixed = (log_id, bytes(after)[:36], bytes(head), head.version, head.hint, due)
        arguments = (*fixed, len(fixed) + len(side) + 2, *side)
        reply = await self.store.redis.run(_APPEND, index, (*arguments, *entries))
        if isinstance(reply, bytes):
            earlier = await self.store.archive.entries(Archived.from_record(self.kind, log_id, reply))
            reply = await self.store.redis.run(_APPEND, index, (*arguments, *earlier, *entries))
        return bool(reply == 1)

    async def drop(self, archived: Archived) -> bool:
        """Let Redis forget a log that the archive holds, unless it has moved on."""
        partition = self.store.partition_of(archived.log_id)
        keys = [key(partition) for key in (self.heads_key, self.archived_key, self.archived_order_key)]
        arguments = (archived.log_id, archived.record, archived.head.version)
        return bool(await self.store.redis.run(_DROP, [self.log_key(archived.log_id), *keys], arguments))

    async def archived(self, log_id: str) -> Archived | None:
        key = self.archived_key(self.store.partition_of(log_id))
        record = await self.store.redis.call(key, ("HGET", key, log_id))
        return Archived.from_record(self.kind, log_id, record) if record else None

    async def page(self, log_id: str, after_version: int, count: int) -> list[bytes]:
        """The stored bytes of up to `count` entries."""
        return await self._entries_in(await self._find(log_id, after_version, count), after_version, count)

    async def after(self, log_id: str, version: int, entry_hash: bytes, count: int) -> list[bytes] | None:
        """Like `page`, but None unless the log still has this entry, which a failover may have taken back."""
        if not version:
            return await self.page(log_id, 0, count)
        found = await self._find(log_id, version - 1, count + 1)
        if isinstance(found, Archived) and found.head.hash == entry_hash:
            return []
        stored = await self._entries_in(found, version - 1, count + 1)
        return stored[1:] if stored and hash_of(stored[0]) == entry_hash else None

    async def read(self, log_id: str, after_version: int = 0, to_version: int | None = None) -> list[bytes]:
        """The stored bytes of the entries after one version, up to another or to the head."""
        entries: list[bytes] = []
        while True:
            done = after_version + len(entries)
            count = PAGE_ENTRIES if to_version is None else min(to_version - done, PAGE_ENTRIES)
            page = await self.page(log_id, done, count) if count > 0 else []
            entries += page
            if len(page) < PAGE_ENTRIES:
                return entries
            await take_turn()

    async def count(self) -> int:
        return await self._count(self.heads_key) + await self.count_archived()

    async def count_archived(self) -> int:
        return await self._count(self.archived_key)

    async def head(self, log_id: str) -> Head:
        return (await self.heads_of([log_id]))[log_id]

    async def heads_of(self, log_ids: Iterable[str]) -> dict[str, Head]:
        """The heads of many logs, for one command a partition."""
        by_keys = defaultdict(list)
        for log_id in log_ids:
            partition = self.store.partition_of(log_id)
            by_keys[self.heads_key(partition), self.archived_key(partition)].append(log_id)
        replies = await asyncio.gather(*(self.store.redis.run(_HEADS, keys, ids) for keys, ids in by_keys.items()))
        return dict(zip(chain(*by_keys.values()), map(Head.from_bytes, chain(*replies)), strict=True))

    async def all_heads(self, partition: int) -> AsyncIterator[dict[str, Head]]:
        """Like `heads`, with the archived logs too. None is missed, whichever way it moves meanwhile."""
        async for heads in self.heads(partition):
            yield heads
        async for _, heads in self.archived_since(partition):
            yield heads

    async def archived_since(
        self, partition: int, position: bytes | None = None, *, until_seconds: float | None = None
    ) -> AsyncIterator[tuple[bytes, dict[str, Head]]]:
        """The logs that have been archived after a position, a page at a time, each page with the position after it.

        `until_seconds`, in seconds since 1970, leaves out those that were archived later.
        """
        end = "+" if until_seconds is None else int(until_seconds * 1000)
        key, position = self.archived_order_key(partition), position or b"0"
        while page := await self.store.redis.call(key, ("XRANGE", key, b"(" + position, end, "COUNT", PAGE_ENTRIES)):
            position = bytes(page[-1][0])
            yield position, await self.heads_of([fields[1].decode() for _, fields in page])

    async def heads(self, partition: int) -> AsyncIterator[dict[str, Head]]:
        """A partition's logs in Redis, a page at a time. One may appear twice if others are created meanwhile."""
        async for page in self.store.scan_key("HSCAN", self.heads_key(partition)):
            yield {log_id: Head.from_bytes(head) for log_id, head in page.items()}

    async def due(self, partition: int, now: datetime, limit: int = 100) -> list[str]:
        """The logs in a partition whose deadline has come, the earliest first."""
        key = self.deadlines_key(partition)
        command = ("ZRANGE", key, "-inf", _microseconds(now), "BYSCORE", "LIMIT", 0, limit)
        return [log_id.decode() for log_id in await self.store.redis.call(key, command)]

    async def _find(self, log_id: str, after_version: int, count: int) -> list[bytes] | Archived:
        key = self.log_key(log_id)
        found: Any = await self.store.redis.call(key, ("XRANGE", key, after_version + 1, "+", "COUNT", count))
        if not found:
            keys = (key, self.archived_key(self.store.partition_of(log_id)))
            found = await self.store.redis.run(_PAGE_OR_RECORD, keys, (log_id, after_version + 1, count))
            if isinstance(found, bytes):
                return Archived.from_record(self.kind, log_id, found)
        return [fields[1] for _, fields in found]

    async def _entries_in(self, found: list[bytes] | Archived, after_version: int, count: int) -> list[bytes]:
        if not isinstance(found, Archived):
            return found
        return list((await self.store.archive.entries(found))[after_version : after_version + count])

    async def _count(self, index: Callable[[int], str]) -> int:
        keys = map(index, self.store.partitions)
        return sum(await asyncio.gather(*(self.store.redis.call(key, ("HLEN", key)) for key in keys)))


async def kinds_in(store: Store) -> list[str]:
    """The kinds of log that a deployment has. This walks the whole database."""
    indexes = await store.scan("log:*.heads") | await store.scan("log:*.archived.order")
    return sorted({key.rpartition(":")[2].partition(".")[0] for key in indexes})


async def publish_key(store: Store, key: PublicKey) -> None:
    """Add to the keys that have ever signed here. None is removed, so old entries can still be checked."""
    await store.redis.hset(PUBLIC_KEYS_KEY, key.key_id, key.key)


async def published_keys(store: Store) -> list[PublicKey]:
    keys = await store.redis.call(PUBLIC_KEYS_KEY, ("HVALS", PUBLIC_KEYS_KEY))
    return [PublicKey(key) for key in sorted(keys)]


def _microseconds(time: datetime) -> int:
    return (time - EPOCH) // timedelta(microseconds=1)
