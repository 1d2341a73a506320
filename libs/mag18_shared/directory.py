"""The accounts in Redis. Every service reads them here, and the accounts service alone writes them."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import NoReturn

import structlog
from cachetools import TTLCache

from mag18.refusal import Refused
from mag18_api.convert import MalformedField
from mag18_api.tokens import ids_in
from mag18_api.v1 import app_pb2
from mag18_runtime.callers import Caller
from mag18_runtime.refusals import BadToken, NoSuchAccount
from mag18_shared.account import ERASED_HANDLE, Account, fold_handle, sha256
from mag18_store import Store
from mag18_store.client import Script
from mag18_store.errors import StoreFailure
from mag18_store.keys import is_id

CACHE_SECONDS = 1.0
CACHED_ACCOUNTS = 10_000
MAX_TYPED_HANDLE_CHARS = 128
ERASURES_KEY = "side:{erasures}:accounts"
ERASURES_DONE_KEY = "side:{erasures}:done"
MARKS_KEY = "side:{bots}:marked"
"""The accounts that have been marked as bots or unmarked, each with the number of its latest such change."""

_ANNOUNCE_MARK = Script("""#!lua
local latest = redis.call('ZRANGE', KEYS[1], -1, -1)[1]
return redis.call('ZADD', KEYS[1], 1 + (latest and redis.call('ZSCORE', KEYS[1], latest) or 0), ARGV[1])
""")

log = structlog.get_logger()


class Directory:
    """A change made by another process, such as a revocation, can take `CACHE_SECONDS` to be noticed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._recent: TTLCache[str, Account] = TTLCache(CACHED_ACCOUNTS, CACHE_SECONDS)

    async def authenticate(self, secret: str) -> Caller:
        account_id, token_id = ids_in(secret)
        account = self._recent.get(account_id)
        caller = account.caller(token_id, secret) if account else None
        if caller is None:  # The token may be newer than the cache.
            account, _ = await self.read(account_id)
            caller = account.caller(token_id, secret) if account else None
        if caller is None:
            raise Refused(BadToken())
        return caller

    async def handles(self, account_ids: Iterable[str]) -> dict[str, str]:
        """The handle of each account. An erased or unknown one has a placeholder, and an empty id is left out."""
        accounts = {account_id: self._recent.get(account_id) for account_id in account_ids if account_id}
        missing = [account_id for account_id, account in accounts.items() if account is None]
        for account_id, (account, _) in zip(missing, await asyncio.gather(*map(self.read, missing)), strict=True):
            accounts[account_id] = account
        return {key: account.handle if account else ERASED_HANDLE for key, account in accounts.items()}

    async def app(self, account_id: str, app_id: str) -> app_pb2.App | None:
        """The app that an entry names, if it names one. It has only its id once the account is erased."""
        if not app_id:
            return None
        account = self._recent.get(account_id)
        if account is None or not (app_id in account.apps or account.erased):  # The app may be newer than the cache.
            account, _ = await self.read(account_id)
        app = account.apps.get(app_id) if account else None
        return app.message(app_id) if app else app_pb2.App(app_id=app_id)

    async def recent(self, account_id: str) -> Account | None:
        """An account as it was within `CACHE_SECONDS`."""
        return self._recent.get(account_id) or (await self.read(account_id))[0]

    async def id_of(self, handle: str) -> str:
        """The id of the account with this handle, in any case. An unknown handle is refused."""
        account_id = await self.holder_of(handle)
        if account_id is None:
            raise Refused(NoSuchAccount(handle))
        return account_id

    async def id_named(self, typed: str) -> str:
        """For a filter: the account with this id, even if it is erased, or else with this handle."""
        name = typed.strip().removeprefix("@")
        return name if is_id(name) and (await self.read(name))[0] else await self.id_of(name)

    async def get(self, account_id: str) -> Account:
        """An account as it is now. An unknown or erased one is refused."""
        account, _ = await self.read(account_id)
        if account is None or account.erased:
            raise Refused(NoSuchAccount(account_id))
        return account

    async def check_id(self, account_id: str) -> None:
        """For an account that a command names. A log holds ids alone, so a handle will not do."""
        try:
            await self.get(account_id)
        except Refused:
            if await self.holder_of(account_id):
                expected = "an account's id, which GetAccount gives, and not its handle"
                raise Refused(MalformedField("account_id", expected)) from None
            raise

    async def follow_erasures(self, name: str, erase: Callable[[str], Awaitable[object]]) -> NoReturn:
        """Call `erase` with the id of each erased account, at least once, so that a service drops its side data.

        Give this to `runtime.spawn`. Replicas share their progress under `name`.
        """
        redis = self._store.redis
        while True:
            await asyncio.sleep(CACHE_SECONDS / 2)
            try:
                with suppress(StoreFailure):
                    done = int(await redis.hget(ERASURES_DONE_KEY, name) or 0)
                    if account_ids := await self.erased_since(done, 100):
                        await asyncio.sleep(2 * CACHE_SECONDS)  # Until no cached token can write any more.
                        for account_id in account_ids:
                            await erase(account_id)
                        await redis.hset(ERASURES_DONE_KEY, name, done + len(account_ids))
            except Exception:
                log.exception("erasure failed, and will be tried again", follower=name)

    async def read(self, account_id: str) -> tuple[Account | None, bytes]:
        """An account, with its stored bytes for `write`."""
        key = self._account_key(account_id)
        stored: bytes = await self._store.redis.call(key, ("HGET", key, "record")) or b""
        if not stored:
            return None, stored
        account = self._recent[account_id] = Account.model_validate_json(stored)
        return account, stored

    async def write(self, account: Account, replacing: bytes) -> bool:
        """Store an account, unless someone else has since it was read."""
        key = self._account_key(account.account_id)
        command = ("HSET", key, "record", account.model_dump_json())
        written = await self._store.transact([command], only_if=(key, "record", replacing))
        self._recent.pop(account.account_id, None)
        return written is not None

    async def discard(self, account_id: str) -> None:
        """Remove a new account that did not get its handle."""
        await self._store.redis.delete(self._account_key(account_id))

    async def holder_of(self, handle: str) -> str | None:
        if len(handle) > MAX_TYPED_HANDLE_CHARS:
            return None
        holder = await self._store.redis.hget(self._handle_key(handle), "account_id")
        return _text(holder) if holder else None

    async def claim(self, handle: str, account_id: str) -> bool:
        """Give an account a handle, unless another has it."""
        await self._store.redis.hsetnx(self._handle_key(handle), "account_id", account_id)
        return await self.holder_of(handle) == account_id

    async def announce_erasure(self, account: Account) -> None:
        """Tell the other services to forget an account, and free its handle."""
        await self._store.redis.rpush(ERASURES_KEY, account.account_id)
        key = self._handle_key(account.handle)
        await self._store.transact([("DEL", key)], only_if=(key, "account_id", account.account_id.encode()))

    async def erased_since(self, done: int, limit: int) -> list[str]:
        """The accounts that were erased after the first so many."""
        return list(map(_text, await self._store.redis.lrange(ERASURES_KEY, done, done + limit - 1)))

    async def announce_mark(self, account_id: str) -> None:
        """Tell the leaderboards to look again at whether an account is a bot."""
        await self._store.redis.run(_ANNOUNCE_MARK, [MARKS_KEY], [account_id])

    async def marked_since(self, done: int, limit: int) -> dict[str, int]:
        """The accounts that were announced after this number, each with its own."""
        command = ("ZRANGE", MARKS_KEY, f"({done}", "+inf", "BYSCORE", "LIMIT", 0, limit, "WITHSCORES")
        marks = await self._store.redis.call(MARKS_KEY, command)
        return {account_id.decode(): int(number) for account_id, number in marks}

    async def bots_among(self, account_ids: Iterable[str]) -> set[str]:
        accounts = await asyncio.gather(*map(self.read, account_ids))
        return {account.account_id for account, _ in accounts if account and account.bot}

    def _account_key(self, account_id: str) -> str:
        return self._store.key_of("side", "account", account_id)

    def _handle_key(self, handle: str) -> str:
        return self._store.key_of("side", "handle", sha256(fold_handle(handle)))


def _text(reply: bytes | str) -> str:
    return reply.decode() if isinstance(reply, bytes) else reply
