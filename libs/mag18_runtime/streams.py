"""The streams that are open in a process, by account or, for callers without a token, by address."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import NoReturn

from mag18.refusal import Refusal, Refused
from mag18_runtime.callers import Authenticator, Caller
from mag18_runtime.open_files import keeping_open
from mag18_runtime.refusals import ServerStopping, TokenMissing, TooManyStreams
from mag18_runtime.registration import Registration
from mag18_runtime.telemetry import OPEN_STREAMS
from mag18_store.errors import StoreFailure
from mag18_store.fairness import batches

RECHECK_SECONDS = 2.0
RECHECKED_AT_ONCE = 100


@dataclass(eq=False)
class _Stream:
    token: str
    caller: Caller | None
    deadline: asyncio.Timeout
    ending: Refusal | None = None


class OpenStreams:
    """Counts the open streams, and ends those that may not go on."""

    def __init__(self, limit: int, anonymous_limit: int) -> None:
        self._limit, self._anonymous_limit = limit, anonymous_limit
        self._by_owner: dict[str, set[_Stream]] = {}
        self._stopping = False

    @asynccontextmanager
    async def hold(self, owner: str, token: str, caller: Caller | None, peer: str) -> AsyncIterator[None]:
        """Run a stream, which is cancelled and refused if it has to end."""
        if self._stopping:
            raise Refused(ServerStopping())
        held = self._by_owner.setdefault(owner, set())
        if len(held) >= (limit := self._limit if token else self._anonymous_limit):
            raise Refused(TooManyStreams(limit))
        stream = _Stream(token, caller, asyncio.timeout(None))
        held.add(stream)
        try:
            with keeping_open(peer), OPEN_STREAMS.track_inprogress():
                async with stream.deadline:
                    yield
        except TimeoutError:
            if stream.ending is None:
                raise
            raise Refused(stream.ending) from None
        finally:
            held.remove(stream)
            if not held:
                del self._by_owner[owner]

    async def keep_checking(self, accounts: Authenticator, registration: Registration) -> NoReturn:
        """End each stream whose token is revoked or loses a scope, and each without one if registration closes."""
        while True:
            await asyncio.sleep(RECHECK_SECONDS)
            owners = list(self._by_owner)
            for some in batches(owners, RECHECKED_AT_ONCE):
                await asyncio.gather(*(self._check(accounts, registration, owner) for owner in some))

    def end_all(self) -> None:
        self._stopping = True
        for owner, held in self._by_owner.items():
            for stream in held:
                self._end(owner, stream, ServerStopping())

    async def _check(self, accounts: Authenticator, registration: Registration, owner: str) -> None:
        streams = list(self._by_owner.get(owner, ()))
        for token, caller in {(stream.token, stream.caller) for stream in streams if stream.caller}:
            try:
                if token:
                    (await accounts.authenticate(token)).require(*caller.scopes)
                elif not await registration.is_open():
                    raise Refused(TokenMissing())
            except StoreFailure:
                return  # Without Redis, the streams have nothing new to tell either.
            except Refused as refused:
                for stream in streams:
                    if (stream.token, stream.caller) == (token, caller):
                        self._end(owner, stream, refused.refusal)

    def _end(self, owner: str, stream: _Stream, reason: Refusal) -> None:
        if stream.ending is None and stream in self._by_owner.get(owner, ()):
            stream.ending = reason
            stream.deadline.reschedule(asyncio.get_running_loop().time())
