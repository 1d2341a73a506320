"""A consumer group on one stream in each partition: each message reaches some live member at least once."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from typing import NoReturn

import structlog
from redis import ResponseError

from mag18_store.client import Client, Script
from mag18_store.errors import StoreFailure
from mag18_store.store import Store

Message = tuple[bytes, list[bytes]]
"""A message's id, and its fields and values in turn."""

BLOCK_MS = 2000
BATCH_MESSAGES = 100
OUTAGE_PAUSE_SECONDS = 0.2
ACKNOWLEDGE_EVERY_SECONDS = 0.2

log = structlog.get_logger()

_PRELUDE = """
local stream, group = KEYS[1], ARGV[1]
local function each(...)
  local found = {}
  for _, flat in ipairs(redis.call('XINFO', ...)) do
    local fields = {}
    for at = 1, #flat, 2 do fields[flat[at]] = flat[at + 1] end
    found[#found + 1] = fields
  end
  return ipairs(found)
end
local function oldest_unfinished(info)
  if info.pending > 0 then return redis.call('XPENDING', stream, info.name)[2] end
  local unread = redis.call('XRANGE', stream, '(' .. info['last-delivered-id'], '+', 'COUNT', 1)[1]
  return unread and unread[1]
end
local function milliseconds(id) return tonumber(string.match(id, '%d+')) end
"""

_TIDY = Script(f"""#!lua flags=allow-oom{_PRELUDE}
for _, member in each('CONSUMERS', stream, group) do
  if member.pending == 0 and member.idle > tonumber(ARGV[2]) then
    redis.call('XGROUP', 'DELCONSUMER', stream, group, member.name)
  end
end
local keep_from
for _, info in each('GROUPS', stream) do
  local oldest = oldest_unfinished(info)
  if oldest then keep_from = math.min(milliseconds(oldest), keep_from or math.huge) end
end
if keep_from then return redis.call('XTRIM', stream, 'MINID', string.format('%d', keep_from)) end
return redis.call('XTRIM', stream, 'MAXLEN', 0)
""")

_LAG_MS = Script(f"""#!lua flags=no-writes{_PRELUDE}
if redis.call('EXISTS', stream) == 0 then return 0 end
local ours = {{pending = 0, ['last-delivered-id'] = '0-0'}}
for _, info in each('GROUPS', stream) do
  if info.name == group then ours = info end
end
local oldest, now = oldest_unfinished(ours), redis.call('TIME')
return oldest and math.max(0, now[1] * 1000 + now[2] / 1000 - milliseconds(oldest)) or 0
""")


class Group:
    def __init__(
        self, store: Store, name: str, streams: Sequence[str], claim_after_seconds: float, beat_seconds: float = 0
    ) -> None:
        """`streams` are the keys by partition. What is unacknowledged for `claim_after_seconds` is given out again."""
        self._store, self._name, self._streams = store, name, streams
        self._partitions = {stream.encode(): partition for partition, stream in enumerate(streams)}
        self._claim_after_seconds, self._beat_seconds = claim_after_seconds, beat_seconds
        self._member = secrets.token_hex(8)
        self._finished: dict[int, list[bytes]] = {}

    async def run(self, deliver: Callable[[int, Message], Awaitable[None]]) -> None:
        """Pass on messages with their partitions, for ever. While `deliver` waits, no more are taken."""
        async with asyncio.TaskGroup() as tasks:
            for partitions in self._store.read_groups():
                tasks.create_task(self._read(partitions, deliver))
            tasks.create_task(self._keep_house(deliver))
            tasks.create_task(self._keep_acknowledging())

    def acknowledge(self, partition: int, message_ids: Iterable[bytes]) -> None:
        """Say soon, together with others, that these are finished with. If that is lost, they are given out again."""
        for message_id in message_ids:
            self._finished.setdefault(partition, []).append(message_id)

    def acknowledgement(self, partition: int, message_ids: Sequence[bytes]) -> tuple[str | bytes, ...]:
        return ("XACK", self._streams[partition], self._name, *message_ids)

    async def lag_seconds(self) -> float:
        """The age of the oldest message that the group has not finished with."""
        lags_ms = (self._store.redis.run(_LAG_MS, [stream], [self._name]) for stream in self._streams)
        return float(max(await asyncio.gather(*lags_ms))) / 1000

    async def _read(self, partitions: Sequence[int], deliver: Callable[[int, Message], Awaitable[None]]) -> None:
        streams = [self._streams[partition] for partition in partitions]
        command = ("XREADGROUP", "GROUP", self._name, self._member, "COUNT", BATCH_MESSAGES, "BLOCK", BLOCK_MS)

        async def read(client: Client) -> None:
            await asyncio.gather(*map(self._join, streams))
            while True:
                found = await client.call(streams[0], (*command, "STREAMS", *streams, *">" * len(streams)))
                for stream, messages in (found or {}).items():
                    for message in messages:
                        await deliver(self._partitions[stream], message)
                if self._beat_seconds:  # All readers wake together, so that their work shares round trips.
                    await asyncio.sleep(-asyncio.get_running_loop().time() % self._beat_seconds)

        await keep_reading(self._store, read)

    async def _keep_acknowledging(self) -> NoReturn:
        async def send(partition: int, message_ids: list[bytes]) -> None:
            with suppress(StoreFailure):
                await self._store.redis.call(self._streams[partition], self.acknowledgement(partition, message_ids))

        while True:
            await asyncio.sleep(min(ACKNOWLEDGE_EVERY_SECONDS, self._claim_after_seconds / 4))
            finished, self._finished = self._finished, {}
            await asyncio.gather(*map(send, finished, finished.values()))

    async def _join(self, stream: str) -> None:
        try:
            await self._store.redis.call(stream, ("XGROUP", "CREATE", stream, self._name, 0, "MKSTREAM"))
        except ResponseError as error:
            if "BUSYGROUP" not in str(error):
                raise

    async def _keep_house(self, deliver: Callable[[int, Message], Awaitable[None]]) -> NoReturn:
        """Take over what dead members left, forget those members, and trim what every group is done with."""
        idle_ms = round(self._claim_after_seconds * 1000)
        while True:
            await asyncio.sleep(self._claim_after_seconds / 2)
            for partition, stream in enumerate(self._streams):
                with suppress(StoreFailure, ResponseError):  # The reader meets the same trouble, and reports it.
                    cursor = None
                    while cursor != b"0-0":
                        claim = ("XAUTOCLAIM", stream, self._name, self._member, idle_ms, cursor or 0)
                        cursor, messages, _ = await self._store.redis.call(stream, claim)
                        for message in messages:
                            await deliver(partition, message)
                    await self._store.redis.run(_TIDY, [stream], [self._name, idle_ms + BLOCK_MS])


async def keep_reading(store: Store, read: Callable[[Client], Awaitable[None]]) -> None:
    """Run an endless read on a connection of its own, and start it again whenever Redis fails it."""
    reported = ""
    async with store.blocking_client() as client:
        while True:
            try:
                await read(client)
            except (StoreFailure, ResponseError) as error:  # The latter if the stream was deleted.
                if str(error) != reported:
                    log.warning("a feed was interrupted, and will resume", cause=(reported := str(error)))
                await asyncio.sleep(OUTAGE_PAUSE_SECONDS)
