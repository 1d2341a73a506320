"""Where chat is kept: beside a game's log, so that it makes no move stale and can be erased."""

from collections.abc import Callable

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18_api.v1.chat_service_pb2 import ChatMessage
from mag18_store import Store
from mag18_store.connection import RedisCommand
from mag18_store.errors import RequestIdReused
from mag18_store.feeds import ViewFeed

MAX_MESSAGES = 2_000
"""For each account in each game."""


@refusal(Kind.RESOURCE_EXHAUSTED)
class ChatIsFull(Refusal):
    """An account may post {limit} messages in a game."""

    limit: int


class ChatStore:
    """A game's messages are a stream. Each account's request ids in it lead to its messages, for retries and erasure.

    The latest version is kept apart from the stream, so that an erased message's is never used again.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.feed = ViewFeed(store, "chat")

    async def post(
        self,
        game_id: str,
        account_id: str,
        request_id: str,
        text: str,
        also: Callable[[ChatMessage], list[RedisCommand]],
    ) -> ChatMessage:
        """`also` gives the commands to be run together with storing the message."""
        redis, head, requests = self._store.redis, self._head(game_id), self._requests(game_id, account_id)
        await redis.sadd(self._games(account_id), game_id)
        while True:
            latest = await redis.call(head, ("HGET", head, "version")) or b""
            if first := await self.posted(game_id, account_id, request_id, text):
                return first
            if await redis.hlen(requests) >= MAX_MESSAGES:
                raise Refused(ChatIsFull(MAX_MESSAGES))
            message = ChatMessage(version=int(latest or 0) + 1, account_id=account_id, text=text)
            message.time.GetCurrentTime()
            writes = [
                ("XADD", self._messages(game_id), f"{message.version}-0", "m", message.SerializeToString()),
                ("HSET", head, "version", message.version),
                ("HSET", requests, request_id, message.version),
                self.feed.announcement(game_id),
                *also(message),
            ]
            if await self._store.transact(writes, only_if=(head, "version", latest)) is not None:
                return message

    async def posted(self, game_id: str, account_id: str, request_id: str, text: str) -> ChatMessage | None:
        """The message that this request has posted already, if any."""
        version = await self._store.redis.hget(self._requests(game_id, account_id), request_id)
        if version is None:
            return None
        [message] = await self.read(game_id, int(version) - 1, 1)
        if message.text != text:
            raise Refused(RequestIdReused(message.version))
        return message

    async def read(self, game_id: str, past_version: int, count: int, backwards: bool = False) -> list[ChatMessage]:
        """The messages after a version or, going backwards, before it. With 0, from the very start or end."""
        key, bound = self._messages(game_id), f"({past_version}-0"
        span = ("XREVRANGE", key, bound if past_version else "+", "-") if backwards else ("XRANGE", key, bound, "+")
        stored = await self._store.redis.call(key, (*span, "COUNT", count))
        return [ChatMessage.FromString(message) for _, (_, message) in stored]

    async def version(self, game_id: str) -> int:
        return int(await self._store.redis.hget(self._head(game_id), "version") or 0)

    async def erase(self, account_id: str) -> None:
        redis, games = self._store.redis, self._games(account_id)
        for game_id in map(bytes.decode, await redis.call(games, ("SMEMBERS", games))):
            requests = self._requests(game_id, account_id)
            if versions := await redis.call(requests, ("HVALS", requests)):
                deletion = ("XDEL", self._messages(game_id), *(version + b"-0" for version in versions))
                await self._store.transact([deletion, ("DEL", requests)])
        await redis.delete(games)

    def _messages(self, game_id: str) -> str:
        return self._store.key_of("side", "chat", game_id)

    def _head(self, game_id: str) -> str:
        return self._store.key_of("side", "chat-head", game_id)

    def _requests(self, game_id: str, account_id: str) -> str:
        return f"{self._store.key_of('side', 'chat-requests', game_id)}:{account_id}"

    def _games(self, account_id: str) -> str:
        return self._store.key_of("side", "chatted-in", account_id)
