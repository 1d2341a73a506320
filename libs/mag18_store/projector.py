"""A projector follows logs into a read model, and has no other effect."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from mag18.refusal import Refused
from mag18_store.chain import Record
from mag18_store.client import Script
from mag18_store.errors import HistoryChanged, ListsNotReady, StoreFailure
from mag18_store.fairness import batches
from mag18_store.feeds import KEPT_ANNOUNCEMENTS
from mag18_store.follower import Follower
from mag18_store.head import Head
from mag18_store.model import Snapshot, State
from mag18_store.read_model import ReadModel, Row
from mag18_store.reader import Reader

REBUILT_AT_ONCE = 16
REBUILD_LEASE_SECONDS = 300
"""After this long without a sign of life, a rebuild is taken to have died."""
CHECK_WHOLE_EVERY_SECONDS = 2.0
HEAD_BYTES = 36

# A checkpoint is a head, and after it the log's listings, so that the script knows which to take out of the index.
_SAVE = Script(f"""#!lua
local heads, feed, set_aside, rebuilding = unpack(KEYS, 1, 4)
local id, head, value, listings, is_live, tracked = unpack(ARGV)
local is_latest = string.sub(redis.call('HGET', heads, id) or '', 1, 36) == head
local function version(packed) return packed == '' and 0 or struct.unpack('>I4', packed) end
local function entries(text)
  local found = {{}}
  for position, topics in string.gmatch(text, '([^\\t\\n]+)\\t([^\\n]*)') do
    for topic in string.gmatch(topics, '%S+') do found[topic .. ' ' .. position] = topic end
  end
  return found
end
local new = entries(listings)
local function save(checkpoints, rows, index)
  local saved, changed, is_tracked = redis.call('HGET', checkpoints, id) or '', {{}}, false
  if is_latest or version(saved) < version(head) then
    local old = entries(string.sub(saved, 37))
    for entry, topic in pairs(old) do
      is_tracked = is_tracked or topic == tracked
      if not new[entry] then redis.call('ZREM', index, entry); changed[#changed + 1] = topic end
    end
    for entry, topic in pairs(new) do
      is_tracked = is_tracked or topic == tracked
      if not old[entry] then redis.call('ZADD', index, 0, entry); changed[#changed + 1] = topic end
    end
    is_tracked = is_tracked and (saved ~= head .. listings or redis.call('HGET', rows, id) ~= value)
    redis.call('HSET', rows, id, value)
    redis.call('HSET', checkpoints, id, head .. listings)
  end
  return version(saved), changed, is_tracked
end
if redis.call('EXISTS', rebuilding) == 1 then save(unpack(KEYS, 8, 10)) end
redis.call('SREM', set_aside, id)
if is_live == '0' then return 0 end
local saved_version, changed, is_tracked = save(unpack(KEYS, 5, 7))
if is_tracked then redis.call('HSET', KEYS[11], id, head) end
if #changed > 0 then
  redis.call('XADD', feed, 'MAXLEN', '~', {KEPT_ANNOUNCEMENTS}, '*', 'topics', table.concat(changed, ' '))
end
return saved_version
""")

# Two rebuilds at once fill the same generation. Each goes through every log, so the first to end may switch.
_BEGIN = Script(f"""#!lua
local rebuilding = KEYS[1]
local now = string.format('%d%06d', unpack(redis.call('TIME')))
if redis.call('SET', rebuilding, now, 'NX', 'EX', {REBUILD_LEASE_SECONDS}) then
  redis.call('UNLINK', unpack(KEYS, 2))
end
return redis.call('GET', rebuilding)
""")

_SWITCH = Script("""#!lua flags=allow-oom
local rebuilding, whole = KEYS[1], KEYS[2]
if redis.call('GET', rebuilding) == ARGV[1] then
  for at = 3, 5 do
    redis.call('UNLINK', KEYS[at])
    if redis.call('EXISTS', KEYS[at + 3]) == 1 then redis.call('RENAME', KEYS[at + 3], KEYS[at]) end
  end
  redis.call('RENAME', rebuilding, whole)
  redis.call('PERSIST', whole)
end
return tonumber(redis.call('GET', whole) or 0) >= tonumber(ARGV[1])
""")


def noted_in(checkpoint: bytes) -> tuple[int, set[str]]:
    """The version that a row reflects, and its entries in the index."""
    lines = (line.split("\t") for line in checkpoint[36:].decode().splitlines())
    listings = {position: topics.split() for position, topics in lines}
    return Head.from_bytes(checkpoint[:36]).version, Row(b"", listings).index_entries


class Projector(Follower[State, Record]):
    """Keeps the row that `project` gives for each log's state. A row and its checkpoint are saved together."""

    def __init__(
        self,
        reader: Reader[State, Record],
        name: str,
        read_model: ReadModel,
        project: Callable[[State], Row],
        **options: Any,
    ) -> None:
        super().__init__(reader, name, **options)
        self._read_model, self._project = read_model, project
        self._keys = [
            (
                self._logs.heads_key(partition),
                read_model.feed.key(partition),
                self._set_aside_key(partition),
                read_model.key(partition, "rebuilding"),
                *read_model.generation(partition),
                *read_model.generation(partition, "next."),
                read_model.key(partition, "changes"),
            )
            for partition in self._store.partitions
        ]

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(super().run())
            tasks.create_task(self._keep_whole())

    def checkpoints_key(self, partition: int) -> str:
        return self._read_model.generation(partition).checkpoints

    async def rebuild(self, after_each_log: Callable[[], None] = lambda: None) -> None:
        """Make the read model again from the logs. Readers have the old one until the new one is whole."""
        for partition in self._store.partitions:
            await self._rebuild(partition, after_each_log)

    async def catch_up(self, log_id: str) -> None:
        """Save a log's row now, for a writer who must find it there. The projector need not be running here."""
        await self._follow(log_id, self._store.partition_of(log_id))

    async def _follow(self, log_id: str, partition: int) -> range:
        head = await self._reader.load(log_id)
        return range(await self._save(log_id, partition, head, is_live=True) + 1, head.version + 1)

    async def _behind(self, partition: int) -> set[str]:
        return await super()._behind(partition) if await self._is_whole(partition) else set()

    async def _save(self, log_id: str, partition: int, head: Snapshot[State], *, is_live: bool) -> int:
        """During a rebuild, what is followed goes into both generations, so that the new one is never behind."""
        row = self._project(head.state)
        listings = "\n".join([f"{position}\t{' '.join(topics)}" for position, topics in row.listings.items()])
        arguments = (
            log_id,
            bytes(Head(head.version, head.hash)),
            row.value,
            listings,
            int(is_live),
            self._read_model.tracked,
        )
        return int(await self._store.redis.run(_SAVE, self._keys[partition], arguments))

    async def _rebuild(self, partition: int, after_each_log: Callable[[], None]) -> None:
        redis, model = self._store.redis, self._read_model
        rebuilding, following = model.key(partition, "rebuilding"), model.generation(partition, "next.")
        began = await redis.run(_BEGIN, [rebuilding, *following])
        async for page in self._logs.all_heads(partition):
            heads = list(page.items())
            for some in batches(heads, REBUILT_AT_ONCE):
                await asyncio.gather(*(self._rebuild_row(*each, partition, after_each_log) for each in some))
                await redis.expire(rebuilding, REBUILD_LEASE_SECONDS)
        keys = [rebuilding, model.key(partition, "whole"), *model.generation(partition), *following]
        if not await redis.run(_SWITCH, keys, [began]):
            raise StoreFailure(ListsNotReady())

    async def _rebuild_row(self, log_id: str, head: Head, partition: int, when_done: Callable[[], None]) -> None:
        try:
            try:
                snapshot = await self._reader.fold_afresh(log_id, head.version)
            except Refused as refused:
                if not isinstance(refused.refusal, HistoryChanged):
                    raise
                snapshot = await self._reader.load(log_id)
            await self._save(log_id, partition, snapshot, is_live=False)
        except StoreFailure:
            raise
        except Exception:
            await self._keep_row(log_id, partition)
            await self._put_aside(log_id, partition)
        when_done()

    async def _keep_row(self, log_id: str, partition: int) -> None:
        """A log that cannot be read stays in its lists, as it last was."""
        checkpoints, rows, _ = self._read_model.generation(partition)
        replies = await self._store.transact([("HGET", checkpoints, log_id), ("HGET", rows, log_id)])
        saved, value = replies or (None, None)
        if value and saved and len(saved) >= HEAD_BYTES:
            arguments = (log_id, saved[:HEAD_BYTES], value, saved[HEAD_BYTES:], 0)
            await self._store.redis.run(_SAVE, self._keys[partition], arguments)

    async def _keep_whole(self) -> NoReturn:
        """Make what is missing, as at the first start, after a restore, or when someone has dropped it."""
        while True:
            with suppress(StoreFailure):
                for partition, is_whole in enumerate(
                    await asyncio.gather(*map(self._is_whole, self._store.partitions))
                ):
                    if not is_whole and not await self._is_whole(partition):
                        await self._rebuild(partition, lambda: None)
            await asyncio.sleep(CHECK_WHOLE_EVERY_SECONDS)

    async def _is_whole(self, partition: int) -> bool:
        key = self._read_model.key(partition, "whole")
        return bool(await self._store.redis.call(key, ("EXISTS", key)))
