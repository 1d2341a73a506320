"""The recent events: a stream in each partition, and an index of it by topic.

An event is added together with whatever caused it, by one plain command. Whoever reads next updates the index.
A position is an entry's stream id as one number. Those grow with Redis's clock, so none comes twice after a failover.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn

from pydantic import Field

from mag18.refusal import Refusal, Refused, refusal
from mag18_api.v1.feed_pb2 import FeedEvent
from mag18_messaging.feed.news import News
from mag18_runtime.settings import EnvironmentSettings
from mag18_store import Store
from mag18_store.client import Script
from mag18_store.connection import RedisCommand
from mag18_store.errors import StoreFailure
from mag18_store.feeds import ViewFeed
from mag18_store.keys import TRANSIENT

PAGE_EVENTS = 100
BYTES_PER_LISTING = 250
"""An event has a listing in the index for each of its topics. This includes a share of the event itself."""
POSITIONS_PER_MILLISECOND = 10**10

_PRELUDE = f"""#!lua flags=allow-oom
local stream, index, marks = unpack(KEYS)
local function position(id) return string.format('%015d%010d', string.match(id, '(%d+)-(%d+)')) end
local function id_at(at) return string.format('%d-%d', string.sub(at, 1, 15), string.sub(at, 16)) end
local function list(entry, command, ...)
  local count, arguments = 0, {{...}}
  local last = #arguments + 1
  for topic in string.gmatch(entry[2][2], '[^: ]+:(%S+)') do
    arguments[last] = topic .. ' ' .. position(entry[1])
    redis.call(command, index, unpack(arguments))
    count = count + 1
  end
  return count
end
local indexed, kept_after = unpack(redis.call('HMGET', marks, 'indexed', 'kept-after'))
if not indexed then
  indexed = position(redis.call('XADD', stream, '*', 'topics', '', 'event', ''))
  kept_after = indexed
  redis.call('HSET', marks, 'indexed', indexed, 'kept-after', kept_after)
end
local new, room = redis.call('XRANGE', stream, '(' .. id_at(indexed), '+', 'COUNT', {PAGE_EVENTS}), 500
local has_more = #new == {PAGE_EVENTS}
for _, entry in ipairs(new) do
  if room <= 0 then has_more = true break end
  room, indexed = room - list(entry, 'ZADD', 0), position(entry[1])
end
if #new > 0 then redis.call('HSET', marks, 'indexed', indexed) end
"""

_READ = Script(f"""{_PRELUDE}
local after, reached, found = ARGV[1], indexed, {{}}
if after == '' then return {{reached, has_more and 1 or 0, found}} end
if after < kept_after then return false end
local function shorten()
  table.sort(found)
  local distinct = {{}}
  for _, at in ipairs(found) do
    if at ~= distinct[#distinct] and #distinct < {PAGE_EVENTS} then distinct[#distinct + 1] = at end
  end
  found = distinct
  if #found == {PAGE_EVENTS} then reached, has_more = found[#found], true end
end
for at = 2, after < reached and #ARGV or 0 do
  local topic = ARGV[at] .. ' '
  local from, to = '(' .. topic .. after, '[' .. topic .. reached
  for _, listing in ipairs(redis.call('ZRANGE', index, from, to, 'BYLEX', 'LIMIT', 0, {PAGE_EVENTS})) do
    found[#found + 1] = string.sub(listing, #topic + 1)
  end
  if #found >= 2 * {PAGE_EVENTS} then shorten() end
end
shorten()
for number, at in ipairs(found) do
  found[number] = {{at, redis.call('XRANGE', stream, id_at(at), id_at(at))[1][2][4]}}
end
return {{reached, has_more and 1 or 0, found}}
""")

_TRIM = Script(f"""{_PRELUDE}
local now = redis.call('TIME')
local function ago(milliseconds) return string.format('%015d', now[1] * 1000 + now[2] / 1000 - milliseconds) end
local function may_go(at)
  return at < ago(ARGV[1]) or (at < ago(ARGV[2]) and redis.call('ZCARD', index) > tonumber(ARGV[3]))
end
local last, room = nil, 500
for _ = 1, {PAGE_EVENTS} do
  local entry = redis.call('XRANGE', stream, last and '(' .. id_at(last) or '-', id_at(indexed), 'COUNT', 1)[1]
  if not entry or room <= 0 or not may_go(position(entry[1])) then break end
  room, last = room - list(entry, 'ZREM'), position(entry[1])
end
if not last then return has_more end
redis.call('XTRIM', stream, 'MINID', id_at(last))
redis.call('XDEL', stream, id_at(last))
if last > kept_after then redis.call('HSET', marks, 'kept-after', last) end
return true
""")


class FeedSettings(EnvironmentSettings):
    event_retention_seconds: float = Field(86_400, ge=1, le=366 * 86_400)
    event_memory_mb: float = Field(128, gt=0, le=2**20)


@refusal()
class CursorExpired(Refusal):
    """Events after this cursor are no longer kept. Watch without one, and then read how things stand."""


class Page(NamedTuple):
    events: list[tuple[int, FeedEvent]]
    """With their positions."""
    reached: int
    has_more: bool


class EventStore:
    def __init__(self, store: Store, settings: FeedSettings) -> None:
        self._store, self.retention_seconds = store, settings.event_retention_seconds
        self._most_listings = int(settings.event_memory_mb * 2**20 / BYTES_PER_LISTING / len(store.partitions))
        self.refresh_seconds = min(60, self.retention_seconds / 4)
        """How often a watcher gets a newer cursor. Events are kept that much longer."""
        self.feed = _StreamFeed(store, "events")

    def additions(self, news: Iterable[News]) -> list[RedisCommand]:
        """The commands that add events, each to the partition of its game or else its tournament."""
        commands: list[RedisCommand] = []
        for event, topics in news:
            partition = self._store.partition_of(event.game_id or event.tournament_id)
            fields = ("topics", " ".join(in_partition(partition, topics)), "event", event.SerializeToString())
            commands.append(("XADD", self.feed.key(partition), "*", *fields))
        return commands

    async def end(self, partition: int) -> int:
        while True:
            reached, has_more, _ = await self._store.redis.run(_READ, self._keys(partition), [""])
            if not has_more:
                return int(reached)

    async def read(self, partition: int, after: int, topics: Sequence[str]) -> Page:
        """The next events that have any of these topics."""
        reply = await self._store.redis.run(_READ, self._keys(partition), [f"{after:025}", *topics])
        if not reply:
            raise Refused(CursorExpired())
        reached, has_more, found = reply
        events = [(int(position), FeedEvent.FromString(event)) for position, event in found]
        return Page(events, max(after, int(reached)), bool(has_more))

    async def read_all(self, partition: int, after: int) -> list[tuple[int, News]]:
        """The next events that are still kept, whatever their topics, with their positions."""
        key, start = self.feed.key(partition), "({}-{}".format(*divmod(after, POSITIONS_PER_MILLISECOND))
        found = []
        for entry_id, fields in await self._store.redis.call(key, ("XRANGE", key, start, "+", "COUNT", PAGE_EVENTS)):
            milliseconds, number = map(int, entry_id.split(b"-"))
            topics = [topic.partition(":")[2] for topic in fields[1].decode().split()]
            found.append(
                (milliseconds * POSITIONS_PER_MILLISECOND + number, News(FeedEvent.FromString(fields[3]), topics))
            )
        return found

    async def run(self) -> NoReturn:
        while True:
            await asyncio.sleep(min(5, self.refresh_seconds))
            for partition in self._store.partitions:
                with suppress(StoreFailure):
                    await self.trim(partition)

    async def trim(self, partition: int) -> None:
        """Keep the events within their age and their memory. No flood takes those that an open watch still needs."""
        longest_seconds, shortest_seconds = self.retention_seconds + self.refresh_seconds, 2 * self.refresh_seconds
        limits = (round(longest_seconds * 1000), round(shortest_seconds * 1000), self._most_listings)
        while await self._store.redis.run(_TRIM, self._keys(partition), limits):
            pass

    def _keys(self, partition: int) -> list[str]:
        index, marks = (self._store.key("side", partition, f"events.{name}.{TRANSIENT}") for name in ("index", "marks"))
        return [self.feed.key(partition), index, marks]


def in_partition(partition: int, topics: Iterable[str]) -> list[str]:
    """Topics as `EventStore.feed` wakes them, so that a watcher knows where to look."""
    return [f"{partition}:{topic}" for topic in topics]


class _StreamFeed(ViewFeed):
    def key(self, partition: int) -> str:
        return self._store.key("side", partition, f"events.{TRANSIENT}")
