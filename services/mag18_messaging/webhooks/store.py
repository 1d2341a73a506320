"""Each account's webhooks, in that account's partition, and for each subject the webhooks that follow it."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18_api.v1.inbox_service_pb2 import Webhook, WebhookSubject
from mag18_api.v1.webhook_service_pb2 import Mentions
from mag18_messaging.feed.news import ACCOUNT, DECISIONS, GAME, TOURNAMENT
from mag18_store import Store
from mag18_store.client import Script
from mag18_store.keys import TRANSIENT, checked_id

INBOX = "inbox"
"""The id of the webhook that `SetWebhook` sets. It posts what its owner must decide, and is in no index."""
MAX_WEBHOOKS = 20

_TOPICS = {"account_id": ACCOUNT, "game_id": GAME, "tournament_id": TOURNAMENT}

_CREATE = Script(f"""#!lua
local owned, hook = unpack(KEYS)
if redis.call('EXISTS', hook) == 1 then return 1 end
if redis.call('SCARD', owned) >= {MAX_WEBHOOKS} then return 0 end
redis.call('SADD', owned, ARGV[1])
return redis.call('HSET', hook, unpack(ARGV, 2))
""")


@refusal(Kind.RESOURCE_EXHAUSTED)
class TooManyWebhooks(Refusal):
    """An account may have {limit} webhooks. Delete one first."""

    limit: int


class HookId(NamedTuple):
    owner: str
    webhook_id: str

    def __str__(self) -> str:
        return f"{self.owner} {self.webhook_id}"

    @classmethod
    def parse(cls, text: bytes) -> "HookId":
        return cls(*text.decode().split())


class HookKeys(NamedTuple):
    record: str
    log: str
    outbox: str
    progress: str
    due: str
    """This one is shared by the partition."""


@dataclass(frozen=True)
class Hook:
    id: HookId
    shown: Webhook
    url: str = field(repr=False)
    secret: bytes = field(default=b"", repr=False)
    token_id: str = ""
    """The limited token that made it, if one did. It lasts only as long as that."""

    @property
    def subject(self) -> tuple[str, str]:
        """Its kind, such as "game_id", and its id."""
        name = self.shown.subject.WhichOneof("subject") or ""
        return name, getattr(self.shown.subject, name)

    @property
    def topic(self) -> str:
        return _TOPICS[self.subject[0]].format(self.subject[1])


class HookStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def keys(self, hook_id: HookId) -> HookKeys:
        record = self._store.key_of("side", "webhook", hook_id.owner)
        if hook_id.webhook_id != INBOX:
            record += f":{checked_id(hook_id.webhook_id)}"
        due = self.due_key(self._store.partition_of(hook_id.owner))
        return HookKeys(record, f"{record}.log", f"{record}.outbox.{TRANSIENT}", f"{record}.progress.{TRANSIENT}", due)

    def due_key(self, partition: int) -> str:
        return self._store.key("side", partition, f"webhooks.due.{TRANSIENT}")

    async def get(self, hook_id: HookId) -> Hook | None:
        key, names = self.keys(hook_id).record, ("url", "secret", "token", "shown", "delivered", "failed", "stopped")
        url, secret, token_id, *parts = await self._store.redis.call(key, ("HMGET", key, *names))
        if not url:
            return None
        # Protobuf reads messages laid end to end as one message with all their fields.
        shown = Webhook.FromString(b"".join(filter(None, parts)))
        shown.webhook_id = hook_id.webhook_id
        if shown.delivered_at.ToNanoseconds() > shown.failed_at.ToNanoseconds():
            shown.ClearField("failure")
        if hook_id.webhook_id == INBOX:
            shown.MergeFrom(Webhook(subject=WebhookSubject(account_id=hook_id.owner), kinds=DECISIONS))
        return Hook(hook_id, shown, url.decode(), secret or b"", (token_id or b"").decode())

    async def owned_by(self, owner: str) -> list[Hook]:
        ids = [INBOX, *map(bytes.decode, await self._members(self._owned_key(owner)))]
        found = await asyncio.gather(*(self.get(HookId(owner, each)) for each in ids))
        return sorted(filter(None, found), key=lambda hook: hook.shown.created_at.ToNanoseconds())

    async def following(self, topic: str) -> list[HookId]:
        return list(map(HookId.parse, await self._members(self._followers_key(topic))))

    async def replace(self, hook: Hook) -> None:
        keys = self.keys(hook.id)
        await self._store.transact([("DEL", *keys[:4]), ("HSET", keys.record, *_fields(hook))])

    async def create(self, hook: Hook) -> Hook | None:
        """The webhook as it is stored, which is the earlier one if its id is taken."""
        keys = [self._owned_key(hook.id.owner), self.keys(hook.id).record]
        if not await self._store.redis.run(_CREATE, keys, [hook.id.webhook_id, *_fields(hook)]):
            raise Refused(TooManyWebhooks(MAX_WEBHOOKS))
        if (stored := await self.get(hook.id)) and not stored.shown.stopped:
            await self._store.redis.sadd(self._followers_key(stored.topic), str(hook.id))
        return stored

    async def stop(self, hook: Hook, reason: str) -> None:
        """Its owner can still see it, its log and the reason."""
        keys = self.keys(hook.id)
        await self._store.redis.srem(self._followers_key(hook.topic), str(hook.id))
        writes = [
            ("HSET", keys.record, "stopped", Webhook(stopped=reason).SerializeToString()),
            ("DEL", keys.outbox, keys.progress),
            ("ZREM", keys.due, str(hook.id)),
        ]
        await self._store.transact(writes, only_if=(keys.record, "url", hook.url.encode()))

    async def delete(self, hook_id: HookId) -> None:
        if hook := await self.get(hook_id):
            await self._store.redis.srem(self._followers_key(hook.topic), str(hook_id))
        keys, disown = self.keys(hook_id), ("SREM", self._owned_key(hook_id.owner), hook_id.webhook_id)
        await self._store.transact([("DEL", *keys[:4]), ("ZREM", keys.due, str(hook_id)), disown])

    async def mentions(self, account_id: str) -> Mentions:
        key = self._mentions_key(account_id)
        return Mentions.FromString(await self._store.redis.call(key, ("GET", key)) or b"")

    async def set_mentions(self, account_id: str, mentions: Mentions) -> None:
        key, value = self._mentions_key(account_id), mentions.SerializeToString()
        await self._store.redis.call(key, ("SET", key, value) if value else ("DEL", key))

    async def erase(self, account_id: str) -> None:
        for hook in await self.owned_by(account_id):
            await self.delete(hook.id)
        for hook_id in await self.following(ACCOUNT.format(account_id)):
            if other := await self.get(hook_id):
                await self.stop(other, "The account that it followed was erased.")
        await self.set_mentions(account_id, Mentions())

    async def _members(self, key: str) -> list[bytes]:
        return list(await self._store.redis.call(key, ("SMEMBERS", key)))

    def _owned_key(self, owner: str) -> str:
        return self._store.key_of("side", "webhooks-of", owner)

    def _followers_key(self, topic: str) -> str:
        kind, _, subject_id = topic.partition(":")
        return self._store.key_of("side", f"webhooks-on:{kind}", subject_id)

    def _mentions_key(self, account_id: str) -> str:
        return self._store.key_of("side", "mentions", account_id)


def _fields(hook: Hook) -> tuple[str | bytes, ...]:
    return "url", hook.url, "secret", hook.secret, "token", hook.token_id, "shown", hook.shown.SerializeToString()
