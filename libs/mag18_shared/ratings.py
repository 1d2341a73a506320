"""The read model of ratings, profiles and statistics. The projection service writes it, and tournaments read it too.

All its keys share a slot, since a rating depends on games in every partition. Only a game's end touches them.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from mag18_api.v1.streams_pb2 import RatingStep
from mag18_store import Store
from mag18_store.connection import RedisCommand
from mag18_store.errors import ListsNotReady, StoreFailure
from mag18_store.read_model import POLL_SECONDS, WAIT_UNTIL_WHOLE_SECONDS

T = TypeVar("T")
Ask: TypeAlias = Callable[[Sequence[RedisCommand]], Awaitable[list[Any]]]

PREFIX = "view:{ratings}:"
STATE, SHOWN = f"{PREFIX}state", "shown"
"""That field names the generation to read and then its revision. It is missing while there is nothing whole."""
HUNDREDTHS = 100
DEVIATIONS = 2


@dataclass(frozen=True)
class Generation:
    """The keys of one of the two generations. docs/storage.md says what each holds."""

    name: str

    @classmethod
    def shown_as(cls, shown: bytes) -> "Generation":
        return cls(shown.decode().partition(" ")[0])

    def key(self, part: str) -> str:
        return f"{PREFIX}{self.name}:{part}"

    def history(self, account_id: str) -> str:
        return self.key(f"history:{account_id}")

    def counts(self, account_id: str = "") -> str:
        """An account's, or the deployment's."""
        return self.key(f"counts:{account_id}")

    def board(self, *, bots: bool) -> str:
        return self.key("bots" if bots else "people")


def conservative(step: RatingStep) -> int:
    """What a player is ranked by, in hundredths."""
    return step.value - DEVIATIONS * step.uncertainty


class _Moved(Exception):
    pass


class Ratings:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def read(self, reading: Callable[[Generation, Ask], Awaitable[T]]) -> T:
        """What `reading` makes of one whole revision. It is called again if the next one comes meanwhile."""

        async def ask(commands: Sequence[RedisCommand]) -> list[Any]:
            replies = await self._store.transact(commands, only_if=(STATE, SHOWN, shown), reads=True)
            if replies is None:
                raise _Moved
            return replies

        for _ in range(round(WAIT_UNTIL_WHOLE_SECONDS / POLL_SECONDS)):
            if shown := await self._store.redis.call(STATE, ("HGET", STATE, SHOWN)):
                with suppress(_Moved):
                    return await reading(Generation.shown_as(shown), ask)
            await asyncio.sleep(POLL_SECONDS)
        raise StoreFailure(ListsNotReady())

    async def conservative(self, account_ids: Sequence[str]) -> dict[str, float]:
        """The conservative rating of each of these accounts that has one."""
        latest = await self.read(lambda keys, ask: ask([("LINDEX", keys.history(each), -1) for each in account_ids]))
        steps = zip(account_ids, latest, strict=True)
        return {each: conservative(RatingStep.FromString(step)) / HUNDREDTHS for each, step in steps if step}
