"""What keeps a restore that is cut short from being served, and lets it be run again."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NoReturn

from mag18.refusal import Refused
from mag18_store.client import Script
from mag18_store.errors import RestoreRunning, StoreFailure, StoreNotEmpty
from mag18_store.fairness import batches
from mag18_store.store import PARTITIONS_KEY, SCAN_PAGE_KEYS, Store

LEASE_KEY = "data:restorer"
LEASE_SECONDS = 10.0
RENEWALS_PER_LEASE = 10

_HOLD = Script("""#!lua flags=allow-oom
if (redis.call('GET', KEYS[1]) or ARGV[1]) ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
""")


@asynccontextmanager
async def restoring(store: Store) -> AsyncIterator[None]:
    """Give the block an empty deployment, which nothing serves unless the block runs to its end."""
    async with _alone(store):
        if not await store.identity.is_restoring():
            for key in sorted(await store.scan("log:*") | await store.scan("side:*")):
                if key != PARTITIONS_KEY and not key.endswith(".feed"):
                    raise Refused(StoreNotEmpty(key))
        await store.identity.begin_restore()
        await _empty(store)
        yield
        await store.identity.finish_restore()


async def _empty(store: Store) -> None:
    """Remove what an earlier attempt wrote, and views of data that is gone."""
    for space in ("log", "side", "view"):
        keys = list(await store.scan(f"{space}:*") - {PARTITIONS_KEY})
        for some in batches(keys, SCAN_PAGE_KEYS):
            await asyncio.gather(*map(store.redis.unlink, some))


@asynccontextmanager
async def _alone(store: Store) -> AsyncIterator[None]:
    """Keep a second restore from emptying what this one writes. The lease of one that was killed is waited out."""
    holder, pause_seconds = secrets.token_hex(8), LEASE_SECONDS / RENEWALS_PER_LEASE

    async def hold(seconds: float) -> bool:
        return bool(await store.redis.run(_HOLD, [LEASE_KEY], [holder, round(seconds * 1000)]))

    async def keep_holding() -> NoReturn:
        while True:
            await asyncio.sleep(pause_seconds)
            with suppress(StoreFailure):
                await hold(LEASE_SECONDS)

    patience = time.monotonic() + LEASE_SECONDS + 2 * pause_seconds
    while not await hold(LEASE_SECONDS):
        if time.monotonic() > patience:
            raise Refused(RestoreRunning())
        await asyncio.sleep(pause_seconds)
    renewing = asyncio.create_task(keep_holding())
    try:
        yield
    finally:
        renewing.cancel()
        with suppress(StoreFailure):
            await hold(0.001)
