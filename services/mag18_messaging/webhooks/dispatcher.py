"""Follows the events of each partition, and puts each in the outbox of every webhook that wants it."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from mag18_api.v1.feed_pb2 import FeedEvent
from mag18_api.v1.inbox_service_pb2 import WEBHOOK_STYLE_JSON
from mag18_messaging.feed.news import DECISIONS, GAME, LOBBY, QUESTIONS, TOURNAMENT, News
from mag18_messaging.feed.store import PAGE_EVENTS, POSITIONS_PER_MILLISECOND, EventStore
from mag18_messaging.webhooks.outbox import Outbox
from mag18_messaging.webhooks.store import INBOX, Hook, HookId, HookStore
from mag18_store import Store
from mag18_store.errors import StoreFailure
from mag18_store.fairness import in_turns
from mag18_store.keys import TRANSIENT
from mag18_store.logs import Logs

TICK_SECONDS = 0.5


class Dispatcher:
    """Replicas may do the same work, since an outbox takes no event twice."""

    def __init__(
        self, store: Store, events: EventStore, hooks: HookStore, outbox: Outbox, delay_seconds: float
    ) -> None:
        self._store, self._events, self._hooks, self._outbox = store, events, hooks, outbox
        self._delay_seconds = delay_seconds

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_deleting())
            for partition in self._store.partitions:
                tasks.create_task(self._keep_dispatching(partition))

    async def _keep_dispatching(self, partition: int) -> NoReturn:
        marks = self._marks_key(partition)
        while True:
            with suppress(StoreFailure):
                saved = await self._store.redis.call(marks, ("HGET", marks, "dispatched")) or b""
                if found := await self._events.read_all(partition, int(saved or 0)):
                    await self._dispatch(partition, found)
                    done = ("HSET", marks, "dispatched", str(found[-1][0]))
                    await self._store.transact([done], only_if=(marks, "dispatched", saved))
                if len(found) == PAGE_EVENTS:
                    continue
            await asyncio.sleep(-asyncio.get_running_loop().time() % TICK_SECONDS)

    async def _dispatch(self, partition: int, found: Sequence[tuple[int, News]]) -> None:
        topics = list({topic for _, news in found for topic in news.topics} - {LOBBY})
        followers = dict(zip(topics, await asyncio.gather(*map(self._hooks.following, topics)), strict=True))
        offered = defaultdict[HookId, list[tuple[int, FeedEvent]]](list)
        for position, (event, its_topics) in found:
            asked = {HookId(player.account_id, INBOX) for player in event.players if event.kind in DECISIONS}
            for hook_id in asked.union(*(followers.get(topic, ()) for topic in its_topics)):
                offered[hook_id].append((position, event))
        async for hook in in_turns(filter(None, await asyncio.gather(*map(self._hooks.get, offered)))):
            if wanted := [(*each, self._delay(hook, each[1])) for each in offered[hook.id] if _wants(hook, *each)]:
                await self._outbox.put(hook, partition, wanted)

    def _delay(self, hook: Hook, event: FeedEvent) -> float:
        """A chat message waits, so that a player who is at the board, or has a standing order, is not disturbed."""
        return self._delay_seconds if hook.shown.style != WEBHOOK_STYLE_JSON and event.kind in QUESTIONS else 0

    async def _keep_deleting(self) -> NoReturn:
        while True:
            await asyncio.sleep(self._events.refresh_seconds)
            for partition in self._store.partitions:
                with suppress(StoreFailure):
                    await self._delete_archived(Logs(self._store, "game"), GAME, partition)
                    await self._delete_archived(Logs(self._store, "tournament"), TOURNAMENT, partition)

    async def _delete_archived(self, logs: Logs, topic: str, partition: int) -> None:
        """The webhooks of an archived log go once its last events have."""
        marks, before_seconds = self._marks_key(partition), time.time() - self._events.retention_seconds
        position = await self._store.redis.call(marks, ("HGET", marks, logs.kind))
        async for reached, heads in logs.archived_since(partition, position, until_seconds=before_seconds):
            for log_id in heads:
                for hook_id in await self._hooks.following(topic.format(log_id)):
                    if await logs.archived(log_id):
                        await self._hooks.delete(hook_id)
            await self._store.redis.hset(marks, logs.kind, reached)

    def _marks_key(self, partition: int) -> str:
        return self._store.key("side", partition, f"webhooks.marks.{TRANSIENT}")


def _wants(hook: Hook, position: int, event: FeedEvent) -> bool:
    is_later = position // POSITIONS_PER_MILLISECOND >= hook.shown.created_at.ToMilliseconds()
    return is_later and (not hook.shown.kinds or event.kind in hook.shown.kinds)
