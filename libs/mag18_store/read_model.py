"""A read model: a row for each log, and an index that lists logs by topic. A `Projector` writes it."""

import asyncio
import heapq
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from mag18_store.client import Script
from mag18_store.errors import ListsNotReady, StoreFailure
from mag18_store.fairness import in_turns
from mag18_store.feeds import ViewFeed
from mag18_store.store import Store

WAIT_UNTIL_WHOLE_SECONDS = 3.0
POLL_SECONDS = 0.05

_POSITIONS = Script("""#!lua flags=no-writes
local whole, index = unpack(KEYS)
if redis.call('EXISTS', whole) == 0 then return false end
local after, limit, backwards = unpack(ARGV, 1, 3)
local found = {}
for at = 4, #ARGV do
  local topic = '(' .. ARGV[at] .. ' '
  if backwards == '1' then
    local from = topic .. (after == '' and '~' or after)
    found[at - 3] = redis.call('ZREVRANGEBYLEX', index, from, topic, 'LIMIT', 0, limit)
  else
    found[at - 3] = redis.call('ZRANGEBYLEX', index, topic .. after, topic .. '~', 'LIMIT', 0, limit)
  end
end
return found
""")

_CHANGES = Script("""#!lua flags=no-writes
local whole, rebuilding, changes = unpack(KEYS)
local found = {}
for at, id in ipairs(redis.call('HRANDFIELD', changes, ARGV[1])) do
  found[at] = {id, redis.call('HGET', changes, id)}
end
return {redis.call('GET', whole) or '', redis.call('EXISTS', rebuilding), found}
""")

_SETTLED = Script("""#!lua flags=allow-oom
for at = 1, #ARGV, 2 do
  if redis.call('HGET', KEYS[1], ARGV[at]) == ARGV[at + 1] then redis.call('HDEL', KEYS[1], ARGV[at]) end
end
""")


class Changes(NamedTuple):
    """What is new in a partition."""

    generation: bytes
    """Empty until the partition is whole."""
    is_rebuilding: bool
    heads: dict[str, bytes]


class Row(NamedTuple):
    """All that a read model holds of one log."""

    value: bytes
    listings: Mapping[str, Collection[str]]
    """The topics that list the log at each of its positions. A topic has no spaces. A position is printable ASCII
    that sorts as the list should, and ends with a space and the log's id."""

    @property
    def index_entries(self) -> set[str]:
        return {f"{topic} {position}" for position, topics in self.listings.items() for topic in topics}


class Generation(NamedTuple):
    """The keys of a read model in one partition."""

    checkpoints: str
    rows: str
    listings: str


def id_at(position: str) -> str:
    return position.rpartition(" ")[2]


class ReadModel:
    """`feed` wakes each topic under which something has changed.

    A model that is made from this one can follow the rows that are, or just were, under the topic `tracked`. It gets
    them from `changes` until it has `settled` them, and starts again when a partition has a new generation.
    """

    def __init__(self, store: Store, name: str, tracked: str = "") -> None:
        self._store, self._name, self.tracked = store, name, tracked
        self.feed = ViewFeed(store, name)

    def key(self, partition: int, part: str) -> str:
        return self._store.key("view", partition, f"{self._name}.{part}")

    def generation(self, partition: int, prefix: str = "") -> Generation:
        return Generation(*[self.key(partition, prefix + part) for part in Generation._fields])

    async def positions(self, topics: Sequence[str], after: str, limit: int, *, backwards: bool = False) -> list[str]:
        """What comes next under these topics, after a position or from the start. A partial list is never given."""
        for _ in range(round(WAIT_UNTIL_WHOLE_SECONDS / POLL_SECONDS)):
            keys = (
                [self.key(partition, "whole"), self.key(partition, "listings")] for partition in self._store.partitions
            )
            arguments = (after, str(limit), str(int(backwards)), *topics)
            found = await asyncio.gather(*(self._store.redis.run(_POSITIONS, each, arguments) for each in keys))
            if None not in found:
                lists = ((entry.decode().partition(" ")[2] for entry in each) for each in chain(*found) if each)
                return list(islice(heapq.merge(*lists, reverse=backwards), limit))
            await asyncio.sleep(POLL_SECONDS)
        raise StoreFailure(ListsNotReady())

    async def changes(self, partition: int, limit: int) -> Changes:
        keys = [self.key(partition, part) for part in ("whole", "rebuilding", "changes")]
        generation, is_rebuilding, heads = await self._store.redis.run(_CHANGES, keys, [limit])
        return Changes(generation, bool(is_rebuilding), {log_id.decode(): head for log_id, head in heads})

    async def settled(self, partition: int, changes: Changes) -> None:
        """A log that has changed again meanwhile will be given again."""
        if changes.heads:
            heads = [each for log_id, head in changes.heads.items() for each in (log_id.encode(), head)]
            await self._store.redis.run(_SETTLED, [self.key(partition, "changes")], heads)

    async def has_changed(self, log_id: str) -> bool:
        key = self.key(self._store.partition_of(log_id), "changes")
        return bool(await self._store.redis.call(key, ("HEXISTS", key, log_id)))

    async def all_values(self) -> AsyncIterator[tuple[str, bytes]]:
        """Every row, with its log's id. A long loop over them takes turns by itself."""
        for partition in self._store.partitions:
            async for page in self._store.scan_key("HSCAN", self.generation(partition).rows):
                async for row in in_turns(page.items()):
                    yield row

    async def values(self, log_ids: Iterable[str]) -> dict[str, bytes]:
        """The value in the row of each of these logs that has one."""
        by_key = defaultdict(list)
        for log_id in log_ids:
            by_key[self.key(self._store.partition_of(log_id), "rows")].append(log_id)
        replies = await asyncio.gather(*(self._store.redis.call(k, ("HMGET", k, *ids)) for k, ids in by_key.items()))
        found = zip(chain(*by_key.values()), chain(*replies), strict=True)
        return {log_id: value for log_id, value in found if value is not None}
