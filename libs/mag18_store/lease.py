"""One process at a time may write some keys, and one that dies holds nobody up for long."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, NoReturn, Protocol

from mag18_store.connection import RedisCommand
from mag18_store.errors import StoreFailure, StoreUnavailable
from mag18_store.store import Store

LEASE_SECONDS = 10
POLL_SECONDS = 0.1


class Write(Protocol):
    async def __call__(self, commands: Sequence[RedisCommand]) -> list[Any]:
        """Run commands as one. This raises `StoreFailure`, and runs none, if the lease has passed to another."""


class Lease:
    """The keys that it guards must share the hash tag of its own."""

    def __init__(self, store: Store, key: str) -> None:
        self._store, self._key = store, key

    @asynccontextmanager
    async def held(self) -> AsyncIterator[Write]:
        """Wait for the lease, and keep it for the length of a block."""
        holder, renewal = secrets.token_bytes(12), ("EXPIRE", self._key, LEASE_SECONDS)
        write, claim = partial(self._write, holder), ("HSET", self._key, "holder", holder)

        async def renew() -> NoReturn:
            while True:
                await asyncio.sleep(LEASE_SECONDS / 5)
                with suppress(StoreFailure):
                    await write([renewal])

        renewing = asyncio.create_task(renew())
        try:
            while not await self._store.transact([claim, renewal], only_if=(self._key, "holder", b"")):
                await asyncio.sleep(POLL_SECONDS)
            yield write
        finally:
            renewing.cancel()
            with suppress(StoreFailure):
                await write([("DEL", self._key)])

    async def _write(self, holder: bytes, commands: Sequence[RedisCommand]) -> list[Any]:
        replies = await self._store.transact(commands, only_if=(self._key, "holder", holder))
        if replies is None:
            raise StoreFailure(StoreUnavailable()) from TimeoutError("a lease ran out.")
        return replies
