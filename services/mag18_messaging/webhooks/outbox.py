"""What each webhook has yet to post, by the time it is due, and the log of its attempts.

One sender at a time holds a webhook, so a slow receiver has one request waiting on it and delays only its own.
"""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from mag18_api.v1.feed_pb2 import FeedEvent
from mag18_api.v1.inbox_service_pb2 import Webhook
from mag18_api.v1.webhook_service_pb2 import Delivery
from mag18_messaging.webhooks.store import Hook, HookId, HookStore
from mag18_store import Store
from mag18_store.client import Script

MAX_WAITING, LOGGED = 1_000, 100
POSITION_DIGITS = 25

# An item is a position, which keeps events that are due together in order, a digit that counts attempts, and the event.
_PRELUDE = """#!lua
local record, log, outbox, progress, due = unpack(KEYS)
local hook, time = ARGV[1], redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function plan()
  local first = redis.call('ZRANGE', outbox, 0, 0, 'WITHSCORES')
  if #first == 0 then return redis.call('ZREM', due, hook) end
  redis.call('ZADD', due, math.max(first[2], redis.call('HGET', progress, 'held-until') or 0), hook)
end
"""

# Replicas may offer the same events, but each does so in order.
_PUT = Script(f"""{_PRELUDE}
if redis.call('EXISTS', record) == 0 or redis.call('HEXISTS', record, 'stopped') == 1 then return {{}} end
local partition, most, dropped = ARGV[2], tonumber(ARGV[3]), {{}}
local latest = redis.call('HGET', progress, partition) or ''
for at = 4, #ARGV, 2 do
  local position = string.sub(ARGV[at], 1, {POSITION_DIGITS})
  if position > latest then
    latest = position
    if redis.call('ZCARD', outbox) >= most then dropped[#dropped + 1] = ARGV[at]
    else redis.call('ZADD', outbox, now + ARGV[at + 1], ARGV[at]) end
  end
end
redis.call('HSET', progress, partition, latest)
plan()
return dropped
""")

_TAKE = Script(f"""{_PRELUDE}
local first = redis.call('ZRANGE', outbox, '-inf', now, 'BYSCORE', 'LIMIT', 0, 1)[1]
if tonumber(redis.call('HGET', progress, 'held-until') or 0) > now then first = nil end
if first then redis.call('HSET', progress, 'holder', ARGV[2], 'held-until', now + ARGV[3]) end
plan()
return first or false
""")

_SETTLE = Script(f"""{_PRELUDE}
local holder, item, again, retry_ms, rest_ms = unpack(ARGV, 2)
if redis.call('HGET', progress, 'holder') ~= holder then return 0 end
if again ~= item then redis.call('ZREM', outbox, item) end
if again ~= '' then redis.call('ZADD', outbox, 'NX', now + retry_ms, again) end
redis.call('HSET', progress, 'holder', '', 'held-until', now + rest_ms)
plan()
""")

_DUE = Script("""#!lua flags=no-writes
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
return redis.call('ZRANGE', KEYS[1], '-inf', now, 'BYSCORE', 'LIMIT', 0, ARGV[1])
""")


class Taken(NamedTuple):
    hook_id: HookId
    holder: str
    item: bytes

    @property
    def attempt(self) -> int:
        """Which this will be, from 1."""
        return self.item[POSITION_DIGITS] + 1

    @property
    def event(self) -> FeedEvent:
        return _event_in(self.item)


class Outbox:
    def __init__(self, store: Store, hooks: HookStore) -> None:
        self._store, self._hooks = store, hooks

    async def put(self, hook: Hook, partition: int, events: Sequence[tuple[int, FeedEvent, float]]) -> None:
        """Add events of one partition, in order, each with its position and the seconds that it must wait."""
        arguments: list[str | bytes | int] = [str(hook.id), partition, MAX_WAITING]
        for position, event, delay_seconds in events:
            arguments += b"%0*d\0" % (POSITION_DIGITS, position) + event.SerializeToString(), _ms(delay_seconds)
        for event in map(_event_in, await self._store.redis.run(_PUT, self._hooks.keys(hook.id), arguments)):
            failure = f"It was dropped, since {MAX_WAITING} others were waiting."
            await self.note(hook, Delivery(event_id=event.event_id, kind=event.kind, failure=failure))

    async def due(self, partition: int, limit: int) -> list[HookId]:
        return list(map(HookId.parse, await self._store.redis.run(_DUE, [self._hooks.due_key(partition)], [limit])))

    async def take(self, hook_id: HookId, hold_seconds: float) -> Taken | None:
        """The webhook's next event, if one is due and nobody holds it. Unless it is settled, it comes again."""
        holder = secrets.token_hex(8)
        item = await self._store.redis.run(_TAKE, self._hooks.keys(hook_id), [str(hook_id), holder, _ms(hold_seconds)])
        return Taken(hook_id, holder, item) if item else None

    async def finish(self, taken: Taken, rest_seconds: float = 0) -> None:
        """The event is done with. During a rest, the webhook posts nothing at all."""
        await self._settle(taken, b"", 0, rest_seconds)

    async def retry(self, taken: Taken, after_seconds: float, rest_seconds: float) -> None:
        again = taken.item[:POSITION_DIGITS] + bytes([taken.attempt]) + taken.item[POSITION_DIGITS + 1 :]
        await self._settle(taken, again, after_seconds, rest_seconds)

    async def put_back(self, taken: Taken, rest_seconds: float) -> None:
        """The event was not tried, and keeps its place."""
        await self._settle(taken, taken.item, 0, rest_seconds)

    async def note(self, hook: Hook, delivery: Delivery) -> None:
        """Nothing is noted on a webhook that has been changed, deleted or erased meanwhile."""
        keys, outcome = self._hooks.keys(hook.id), Webhook(failure=delivery.failure)
        delivery.time.GetCurrentTime()
        (outcome.failed_at if delivery.failure else outcome.delivered_at).CopyFrom(delivery.time)
        writes = [
            ("HSET", keys.record, "failed" if delivery.failure else "delivered", outcome.SerializeToString()),
            ("LPUSH", keys.log, delivery.SerializeToString()),
            ("LTRIM", keys.log, 0, LOGGED - 1),
        ]
        await self._store.transact(writes, only_if=(keys.record, "url", hook.url.encode()))

    async def deliveries(self, hook_id: HookId) -> list[Delivery]:
        key = self._hooks.keys(hook_id).log
        return list(map(Delivery.FromString, await self._store.redis.call(key, ("LRANGE", key, 0, -1))))

    async def waiting(self, hook_id: HookId) -> int:
        return await self._store.redis.zcard(self._hooks.keys(hook_id).outbox)

    async def _settle(self, taken: Taken, again: bytes, after_seconds: float, rest_seconds: float) -> None:
        arguments = (str(taken.hook_id), taken.holder, taken.item, again, _ms(after_seconds), _ms(rest_seconds))
        await self._store.redis.run(_SETTLE, self._hooks.keys(taken.hook_id), arguments)


def _event_in(item: bytes) -> FeedEvent:
    return FeedEvent.FromString(item[POSITION_DIGITS + 1 :])


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
