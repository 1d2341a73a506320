"""Games' titles. A title may name people, so it is kept outside the log, and erased with its author's account."""

import unicodedata
from typing import NamedTuple

from cachetools import TTLCache

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18_store import Store
from mag18_store.connection import RedisCommand

MAX_TITLE_CHARS = 80
CACHE_SECONDS, CACHED_TITLES = 5, 20_000
_JOINERS = "\u200c\u200d"
"""Of the invisible characters, only these are part of how words and emoji are written."""


@refusal(Kind.INVALID_ARGUMENT)
class BadTitle(Refusal):
    """A title has up to {limit} characters, and no control characters."""

    limit: int


class Title(NamedTuple):
    text: str
    author: str


def checked_title(typed: str) -> str:
    """In one line, without the invisible marks that come with pasted text or that could turn a line around."""
    shown = (each for each in typed if each in _JOINERS or unicodedata.category(each) != "Cf")
    text = " ".join(unicodedata.normalize("NFC", "".join(shown)).split())
    if len(text) > MAX_TITLE_CHARS or any(unicodedata.category(each) == "Cc" for each in text):
        raise Refused(BadTitle(MAX_TITLE_CHARS))
    return text


class Titles:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._settled: TTLCache[str, Title] = TTLCache(CACHED_TITLES, CACHE_SECONDS)

    def writes(self, game_id: str, title: Title) -> list[RedisCommand]:
        """All on the game's partition, so that they can be stored together with its first entry."""
        if not title.text:
            return [("DEL", self._key(game_id))]
        authored = self._authored(self._store.partition_of(game_id), title.author)
        return [("HSET", self._key(game_id), "text", title.text, "author", title.author), ("SADD", authored, game_id)]

    async def set(self, game_id: str, title: Title) -> None:
        await self._store.transact(self.writes(game_id, title))

    async def get(self, game_id: str, is_settled: bool) -> Title:
        """Once a game has started its title is settled, and is not read again for each move."""
        if is_settled and (title := self._settled.get(game_id)):
            return title
        key = self._key(game_id)
        text, author = await self._store.redis.call(key, ("HMGET", key, "text", "author"))
        title = Title((text or b"").decode(), (author or b"").decode())
        if is_settled:
            self._settled[game_id] = title
        return title

    async def erase(self, account_id: str) -> None:
        for partition in self._store.partitions:
            authored = self._authored(partition, account_id)
            for game_id in await self._store.redis.call(authored, ("SMEMBERS", authored)):
                await self._store.redis.delete(self._key(game_id.decode()))
            await self._store.redis.delete(authored)

    def _key(self, game_id: str) -> str:
        return self._store.key_of("side", "title", game_id)

    def _authored(self, partition: int, account_id: str) -> str:
        return self._store.key("side", partition, f"titled-by:{account_id}")
