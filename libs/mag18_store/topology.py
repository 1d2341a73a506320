"""Which server holds which key: the only one, or a primary of a Redis Cluster."""

import asyncio
import random
import re
from contextlib import suppress
from typing import Any

from redis import RedisError
from redis.asyncio.connection import AbstractConnection, Connection, SSLConnection, parse_url
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from mag18_store.connection import CONNECT_TIMEOUT_SECONDS
from mag18_store.timeouts import RunningTimeout
from mag18_store.tls import NamedConnection

Address = tuple[str, int]

REFRESH_INTERVAL_SECONDS = 0.1


class Topology:
    def __init__(self, url: str) -> None:
        """Several URLs of one cluster may be joined by commas. The first has the password and options."""
        seeds: list[dict[str, Any]] = [dict(parse_url(u.strip())) for u in re.split(r",(?=\s*rediss?://)", url)]
        self._options = seeds[0]
        self._seeds: list[Address] = [(seed.get("host", "localhost"), seed.get("port", 6379)) for seed in seeds]
        self._nodes = set(self._seeds)
        self._owners = self._seeds[:1] * REDIS_CLUSTER_HASH_SLOTS
        self._refreshing: asyncio.Task[None] | None = None
        self._hostnames: dict[Address, str] = {}
        self.is_cluster = False
        self.demotions = 0

    @property
    def primaries(self) -> set[Address]:
        return set(self._owners)

    def owner(self, key: str) -> Address:
        return self._owners[key_slot(key.encode())]

    def move(self, slot: int, address: Address) -> None:
        self._owners[slot] = address

    def connection(self, address: Address) -> AbstractConnection:
        options: dict[str, Any] = {**self._options, "socket_timeout": None}  # We time whole exchanges.
        if "path" not in options:
            options["host"], options["port"] = address
        kind: type[AbstractConnection] = options.pop("connection_class", Connection)
        return NamedConnection(self._names(address), **options) if kind is SSLConnection else kind(**options)

    async def refresh(self) -> None:
        """Ask the known nodes in random order, lest one that is cut off mislead us for ever."""
        *others, last = random.sample(list(self._nodes), len(self._nodes))
        for address in others:
            with suppress(RedisError, TimeoutError):
                return await self._learn_from(address)
        return await self._learn_from(last)

    def suspect(self) -> None:
        """Something failed, perhaps because a replica has taken over. Find out in the background."""
        if self.is_cluster and (self._refreshing is None or self._refreshing.done()):
            self._refreshing = asyncio.create_task(self._refresh_quietly())

    async def close(self) -> None:
        if self._refreshing:
            self._refreshing.cancel()
            await asyncio.wait([self._refreshing])

    def _names(self, address: Address) -> list[str]:
        """What a node's certificate may name: the host that it announces, a host in the URL, or its address."""
        if address in self._seeds and not self.is_cluster:
            return [address[0]]
        names = (self._hostnames.get(address), *(host for host, _ in self._seeds), address[0])
        return list(dict.fromkeys(filter(None, names)))

    async def _refresh_quietly(self) -> None:
        with suppress(RedisError, TimeoutError):
            await self.refresh()
        await asyncio.sleep(REFRESH_INTERVAL_SECONDS)

    async def _learn_from(self, address: Address) -> None:
        connection = self.connection(address)
        try:
            async with RunningTimeout(CONNECT_TIMEOUT_SECONDS):
                await connection.send_command("INFO", "cluster")
                if b"cluster_enabled:1" not in await connection.read_response():
                    return
                await connection.send_command("CLUSTER", "SLOTS")
                ranges = await connection.read_response()
        finally:
            await connection.disconnect(nowait=True)
        self.is_cluster = True
        self._nodes = set(self._seeds)
        for first, last, *nodes in ranges:
            # A node that names no host means the one that we reached it by.
            addresses = [(host.decode() if host else address[0], port) for host, port, *_ in nodes]
            self._owners[first : last + 1] = addresses[:1] * (last + 1 - first)
            self._nodes.update(addresses)
            for node_address, (_, _, _, *details) in zip(addresses, nodes, strict=True):
                self._hostnames[node_address] = _hostname(*details)


def _hostname(details: dict[bytes, bytes] | list[bytes] | None = None) -> str:
    pairs = dict(zip(details[::2], details[1::2], strict=True)) if isinstance(details, list) else details or {}
    return pairs.get(b"hostname", b"").decode()
