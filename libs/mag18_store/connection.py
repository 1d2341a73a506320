"""One connection to one server, shared by any number of callers.

Commands that arrive while a batch is under way go out together as the next, so they share one round trip,
one fsync and one WAIT. Nothing is ever sent twice: a command whose fate is unknown fails.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, cast

import hiredis
from redis import exceptions as redis_errors
from redis.asyncio.connection import AbstractConnection

from mag18_store.errors import NotReplicated, StoreFailure, StoreOverloaded, StoreUnavailable
from mag18_store.keys import hash_tag
from mag18_store.timeouts import RunningTimeout

Argument = bytes | str | int | float
RedisCommand = tuple[Argument, ...]
Ask = Callable[[Sequence[RedisCommand]], Awaitable[list[Any]]]
"""Sends commands to one server. An error is given in its reply's place."""

CONNECT_TIMEOUT_SECONDS = 2.0
REPLY_TIMEOUT_SECONDS = 5.0
REPLICATION_TIMEOUT_MS = 1500
TOUCH_LIFETIME_SECONDS = 60
MAX_BATCH_COMMANDS = 500
MAX_WAITING_COMMANDS = 50_000

_pack_plain = cast(Callable[[RedisCommand], bytes], hiredis.pack_command)  # Its stub allows only tuples of one.


def _pack(command: RedisCommand) -> bytes:
    try:
        return _pack_plain(command)
    except TypeError:  # hiredis takes no subclass of int.
        return _pack_plain(tuple([int(each) if isinstance(each, int) else each for each in command]))


@dataclass(slots=True)
class _Call:
    key: str
    packed: bytes
    reply: asyncio.Future[Any]


class Servers(Protocol):
    """What all the connections of a store share."""

    demotions: int
    """How often a server has turned out to be a replica. Its name may lead to the new primary by now."""

    def suspect(self) -> None:
        """Something failed."""


class BatchingConnection:
    def __init__(
        self, connection: AbstractConnection, inspect: Callable[[Ask], Awaitable[int]], servers: Servers
    ) -> None:
        """`inspect` runs before a new connection is used. It fails, or gives the number of replicas required."""
        self._connection, self._inspect, self._servers = connection, inspect, servers
        self._replicas_required = self._demotions_seen = 0
        self.is_inspected = False
        self._waiting: list[_Call] = []
        self._arrived = asyncio.Event()
        self._sender = asyncio.create_task(self._send_forever())

    def send(self, key: str, command: RedisCommand) -> asyncio.Future[Any]:
        """The reply to a command about `key`. Cancelling the wait does not cancel the command."""
        if len(self._waiting) >= MAX_WAITING_COMMANDS:
            raise StoreFailure(StoreOverloaded())
        call = _Call(key, _pack(command), self._sender.get_loop().create_future())
        self._waiting.append(call)
        self._arrived.set()
        return call.reply

    async def close(self) -> None:
        self._sender.cancel()
        await asyncio.wait([self._sender])
        self._fail_all(None)
        await self._connection.disconnect(nowait=True)

    async def _send_forever(self) -> None:
        while True:
            while not self._waiting:
                self._arrived.clear()
                await self._arrived.wait()
            batch = self._waiting[:MAX_BATCH_COMMANDS]
            try:
                replies = await self._exchange(batch)
            except Exception as error:  # Whatever it was, this task must live and every caller must hear.
                await self._connection.disconnect(nowait=True)
                self._fail_all(error)
                self._servers.suspect()
                continue
            del self._waiting[: len(batch)]
            for call, reply in zip(batch, replies, strict=True):
                if call.reply.done():
                    continue
                if isinstance(reply, Exception):
                    call.reply.set_exception(reply)
                else:
                    call.reply.set_result(reply)

    def _fail_all(self, cause: Exception | None) -> None:
        """Those still queueing fail too, so that nobody waits out one time-out after another."""
        failed, self._waiting = self._waiting, []
        for call in failed:
            if not call.reply.done():
                is_explained = isinstance(cause, StoreFailure)
                failure = StoreFailure(cause.refusal if isinstance(cause, StoreFailure) else StoreUnavailable())
                failure.__cause__ = None if is_explained else cause
                call.reply.set_exception(failure)

    async def _exchange(self, batch: list[_Call]) -> list[Any]:
        await self._connect()
        if not self.is_inspected:
            self._replicas_required = await self._inspect(self._ask)
            self.is_inspected = True
        confirmation = self._confirmation(batch) if self._replicas_required else []
        packed = b"".join([*(call.packed for call in batch), *map(_pack, confirmation)])
        async with RunningTimeout(REPLY_TIMEOUT_SECONDS):
            await self._connection.send_packed_command(packed)
            replies = [await self._read() for _ in batch]
            if not confirmation:
                return replies
            *touched, replicas = [await self._read() for _ in confirmation]
        if b"OK" in touched and isinstance(replicas, int) and replicas >= self._replicas_required:
            return replies
        self.is_inspected = False  # By the next batch, fewer replicas may be in touch.
        self._servers.suspect()
        full = [reply for reply in touched if isinstance(reply, redis_errors.OutOfMemoryError)]
        return [
            reply if isinstance(reply, Exception) else full[0] if full else StoreFailure(NotReplicated())
            for reply in replies
        ]

    def _confirmation(self, batch: list[_Call]) -> list[RedisCommand]:
        """WAIT covers only what precedes the connection's last write, so a batch must end with one.

        Any write will do, but a slot that is moving turns it away, so there is one for each slot in use.
        """
        keys = {f"view:{{{hash_tag(call.key)}}}:touched" for call in batch}
        touches: list[RedisCommand] = [("SET", key, "", "EX", TOUCH_LIFETIME_SECONDS) for key in keys]
        return [*touches, ("WAIT", self._replicas_required, REPLICATION_TIMEOUT_MS)]

    async def _connect(self) -> None:
        """Connect, or connect again if the server hung up while we were idle or has become a replica."""
        try:
            is_current = self._demotions_seen == self._servers.demotions
            if is_current and self._connection.is_connected and not await self._connection.can_read():
                return
        except redis_errors.ConnectionError:
            pass
        self.is_inspected, self._demotions_seen = False, self._servers.demotions
        await self._connection.disconnect(nowait=True)
        async with RunningTimeout(CONNECT_TIMEOUT_SECONDS):
            await self._connection.connect_check_health()

    async def _ask(self, commands: Sequence[RedisCommand]) -> list[Any]:
        async with RunningTimeout(REPLY_TIMEOUT_SECONDS):
            await self._connection.send_packed_command(b"".join(map(_pack, commands)))
            return [await self._read() for _ in commands]

    async def _read(self) -> Any:
        try:
            return await self._connection.read_response()
        except redis_errors.ResponseError as error:
            if isinstance(error, redis_errors.ReadOnlyError | redis_errors.MasterDownError):
                self._servers.demotions += 1
            elif isinstance(error, redis_errors.MovedError | redis_errors.ClusterDownError):
                self.is_inspected = False  # By the next batch, the server may hold slots that we have not seen there.
            return error
