"""Redis commands, each sent to the server that holds its key and answered only once it is safe."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, Literal

from redis import exceptions as redis_errors
from redis.client import default_response_callbacks
from redis.commands import core
from redis.event import EventDispatcher

from mag18_store.connection import Argument, Ask, BatchingConnection, RedisCommand
from mag18_store.errors import StoreFailure, StoreFull, StoreUnavailable
from mag18_store.keys import hash_tag
from mag18_store.topology import Address, Topology

RESHARDING_PAUSE_SECONDS = 0.02
MAX_REDIRECTS = 100

_PARSERS = default_response_callbacks(None, True)
_OUTAGES = (redis_errors.ClusterDownError, redis_errors.ReadOnlyError)
_OUTAGE_PREFIXES = ("BUSY ", "MISCONF ", "NOREPLICAS ", "UNBLOCKED ")


class Script:
    """A Lua script. One that writes should start with `#!lua`, so that a full Redis refuses it whole."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Client(
    core.AsyncBasicKeyCommands,
    core.HashCommands,
    core.ListCommands,
    core.SetCommands,
    core.SortedSetCommands,
    core.StreamCommands,
):
    """redis-py's commands on keys, which answer in bytes and raise `StoreFailure` when Redis fails.

    A command goes where its first argument points, so all its keys need one hash tag. Callers share
    a connection: commands are pipelined by themselves, and none may block.
    """

    # What redis-py's command classes expect of a client.
    _is_async_client: Literal[True] = True
    _event_dispatcher = EventDispatcher()

    def __init__(self, topology: Topology, inspect: Callable[[Address, Ask], Awaitable[int]]) -> None:
        self._topology, self._inspect = topology, inspect
        self._connections: dict[Address, BatchingConnection] = {}

    async def execute_command(self, *command: Any, **options: Any) -> Any:
        name, key, *arguments = command
        reply = await self.call(key.decode() if isinstance(key, bytes) else key, (*name.split(), key, *arguments))
        options.pop("keys", None)
        return _PARSERS[name](reply, **options) if name in _PARSERS else reply

    async def run(self, script: Script, keys: Sequence[str], arguments: Sequence[Argument] = ()) -> Any:
        """Run a script on keys that share a hash tag."""
        tag = f"{{{hash_tag(keys[0])}}}"
        assert all([tag in key for key in keys[1:]]), f"a cluster would keep {keys} apart"  # noqa: C419 - quicker
        try:
            return await self.call(keys[0], ("EVALSHA", script.sha, len(keys), *keys, *arguments))
        except redis_errors.NoScriptError:
            return await self.call(keys[0], ("EVAL", script.source, len(keys), *keys, *arguments))

    async def call(self, key: str, command: RedisCommand) -> Any:
        """The raw reply to any command, from the server that holds `key`."""
        for _ in range(MAX_REDIRECTS):
            try:
                return await self.call_server(self._topology.owner(key), key, command)
            except redis_errors.MovedError as moved:
                self._topology.move(moved.slot_id, (moved.host or self._topology.owner(key)[0], moved.port))
            except (redis_errors.AskError, redis_errors.TryAgainError):
                # The slot is moving. A partition's keys are of use only together, so wait for the last.
                await asyncio.sleep(RESHARDING_PAUSE_SECONDS)
        raise StoreFailure(StoreUnavailable()) from TimeoutError("a slot is still moving between shards.")

    async def call_server(self, address: Address, key: str, command: RedisCommand) -> Any:
        if address not in self._connections:
            connection = self._topology.connection(address)
            self._connections[address] = BatchingConnection(connection, partial(self._inspect, address), self._topology)
        try:
            return await self._connections[address].send(key, command)
        except redis_errors.OutOfMemoryError as error:
            raise StoreFailure(StoreFull()) from error
        except redis_errors.ResponseError as error:
            if isinstance(error, _OUTAGES) or str(error).startswith(_OUTAGE_PREFIXES):
                self._topology.suspect()
                raise StoreFailure(StoreUnavailable()) from error
            raise

    def inspect_again(self) -> None:
        """A server can be emptied, or gain a replica, under a connection that stays open."""
        for connection in self._connections.values():
            connection.is_inspected = False

    async def close(self) -> None:
        while self._connections:
            await self._connections.popitem()[1].close()
