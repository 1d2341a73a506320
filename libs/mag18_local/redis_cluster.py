"""A real Redis Cluster on this machine's loopback, with the means to grow it and to break it."""

import asyncio
import re
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from redis import RedisError
from redis.asyncio import Redis
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from mag18_local.redis_files import RedisServerError
from mag18_local.redis_server import RedisServer

HOST = "127.0.0.1"
SETTLE_TIMEOUT_SECONDS = 60
POLL_SECONDS = 0.05
MIGRATE_BATCH_KEYS = 100
MIGRATE_TIMEOUT_MS = 10_000


def free_ports(count: int) -> list[int]:
    """Each is left in TIME_WAIT, so a server can take it, but for a minute the system gives it to nobody else."""
    ports = []
    for _ in range(count):
        with socket.create_server((HOST, 0)) as server, socket.create_connection(server.getsockname()):
            server.accept()[0].close()
            ports.append(server.getsockname()[1])
    return ports


class Node(RedisServer):
    """One server of the cluster. After `kill`, `start` brings it back as the same node."""

    def __init__(self, folder: Path, password: str, node_timeout_ms: int) -> None:
        self.port, self.bus_port = free_ports(2)
        self._password = password
        options = {
            "bind": HOST,
            "port": self.port,
            "requirepass": password,
            "masterauth": password,
            "cluster-enabled": "yes",
            "cluster-port": self.bus_port,
            "cluster-node-timeout": node_timeout_ms,
            "cluster-require-full-coverage": "no",  # One shard's trouble must not stop the others.
            "cluster-replica-validity-factor": 0,
            "cluster-allow-replica-migration": "no",
            "repl-diskless-sync-delay": 0,
        }
        arguments = [text for name, value in options.items() for text in (f"--{name}", str(value))]
        credentials = f":{quote(password, safe='')}@" if password else ""
        super().__init__(folder, f"redis://{credentials}{HOST}:{self.port}", *arguments)

    async def ask(self, *command: str | bytes | int) -> Any:
        async with Redis.from_url(self.url) as redis:
            send: Callable[..., Awaitable[Any]] = redis.execute_command
            return await send(*command)

    async def members(self) -> list[list[bytes]]:
        """The fields of each line of CLUSTER NODES: id, address, flags, primary's id, and from the ninth on, slots."""
        return [line.split() for line in (await self.ask("CLUSTER", "NODES")).splitlines()]

    async def cut_off(self) -> None:
        """Keep this replica from hearing its primary until `reconnect`. It can still be elected."""
        await self.ask("CONFIG", "SET", "masterauth", f"not {self._password}")
        await self.ask("CLIENT", "KILL", "TYPE", "master")

    async def reconnect(self) -> None:
        await self.ask("CONFIG", "SET", "masterauth", self._password)


class LocalCluster:
    def __init__(self, folder: Path, replicas: int, password: str, node_timeout_ms: int) -> None:
        self.nodes: list[Node] = []
        self._folder, self._replicas = folder, replicas
        self._password, self._node_timeout_ms = password, node_timeout_ms

    @property
    def url(self) -> str:
        """Names every node, so a store can be opened while any of them is down."""
        return ",".join(node.url for node in self.nodes)

    async def shard_of(self, key: str) -> list[Node]:
        """The primary that holds a key, then its replicas, as the first node to answer sees it.

        CLUSTER SLOTS would leave out a replica until gossip says that it has copied something.
        """
        slot, by_port = key_slot(key.encode()), {node.port: node for node in self.nodes}
        for node in self.nodes:
            try:
                ranges, lines = await node.ask("CLUSTER", "SLOTS"), await node.members()
            except RedisError:
                continue
            _, port, primary_id, *_ = next(primary for low, high, primary, *_ in ranges if low <= slot <= high)
            addresses = [line[1] for line in lines if line[3] == primary_id and b"fail" not in line[2]]
            return [by_port[port], *(by_port[int(re.split(rb"[:@]", address)[1])] for address in addresses)]
        raise RedisServerError("No node of the cluster answers.")

    async def add_shard(self) -> Node:
        """Add a primary with its replicas and no slots. Give it some with `move_slot`."""
        [primary] = await self._add_shards([range(0)])
        return primary

    async def move_slot(self, key: str, target: Node) -> None:
        """Move the slot of a key to another primary while clients use it, as `redis-cli --cluster` does."""
        source, slot = (await self.shard_of(key))[0], key_slot(key.encode())
        source_id, target_id = await source.ask("CLUSTER", "MYID"), await target.ask("CLUSTER", "MYID")
        await target.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        await source.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        migrate = ("MIGRATE", HOST, target.port, "", 0, MIGRATE_TIMEOUT_MS)
        login = ("AUTH", self._password) if self._password else ()
        while keys := await source.ask("CLUSTER", "GETKEYSINSLOT", slot, MIGRATE_BATCH_KEYS):
            await source.ask(*migrate, *login, "KEYS", *keys)
        for node in (target, source):
            await node.ask("CLUSTER", "SETSLOT", slot, "NODE", target_id)

    async def settle(self) -> None:
        """Wait until every node is up, agrees on the slots and, if a replica, is in touch with its primary."""
        await _until(self._is_settled)

    async def _add_shards(self, slots_by_shard: list[range]) -> list[Node]:
        shards = [[await self._start_node() for _ in range(1 + self._replicas)] for _ in slots_by_shard]
        for epoch, ((primary, *_), slots) in enumerate(zip(shards, slots_by_shard, strict=True), start=1):
            if slots:
                await primary.ask("CLUSTER", "ADDSLOTSRANGE", slots[0], slots[-1])
                await primary.ask("CLUSTER", "SET-CONFIG-EPOCH", epoch)
        for at, node in enumerate(self.nodes):
            for other in self.nodes[:at]:  # Gossip would introduce them too, but slowly.
                await node.ask("CLUSTER", "MEET", HOST, other.port, other.bus_port)
        for primary, *replicas in shards:
            primary_id = await primary.ask("CLUSTER", "MYID")
            for replica in replicas:
                await _until(partial(replica.ask, "CLUSTER", "REPLICATE", primary_id))
        await self.settle()
        return [primary for primary, *_ in shards]

    async def _start_node(self) -> Node:
        node = Node(self._folder / f"node-{len(self.nodes)}", self._password, self._node_timeout_ms)
        await node.start()
        self.nodes.append(node)
        return node

    async def _is_settled(self) -> bool:
        opinions = set()
        for node in self.nodes:
            role, *_, link = (await node.ask("ROLE"))[:4]
            if role == b"slave" and link != b"connected":
                return False
            if b"cluster_state:ok" not in await node.ask("CLUSTER", "INFO"):
                return False
            lines = await node.members()
            if len(lines) != len(self.nodes) or any(b"fail" in line[2] for line in lines):
                return False
            opinions.add(frozenset((line[0], line[3], *line[8:]) for line in lines))  # Id, primary, slots.
        return len(opinions) == 1


@asynccontextmanager
async def local_cluster(
    folder: Path, *, shards: int = 3, replicas: int = 2, password: str = "", node_timeout_ms: int = 2000
) -> AsyncIterator[LocalCluster]:
    """Run a new cluster in an empty folder. A failover needs at least three shards, to vote on it."""
    if any(folder.glob("node-*")):
        raise RedisServerError(f"{folder} already holds a cluster. Delete it, or name another folder.")
    cluster = LocalCluster(folder, replicas, password, node_timeout_ms)
    bounds = [REDIS_CLUSTER_HASH_SLOTS * shard // shards for shard in range(shards + 1)]
    try:
        await cluster._add_shards(list(map(range, bounds, bounds[1:])))
        yield cluster
    finally:
        await asyncio.gather(*(node.stop() for node in cluster.nodes))


async def _until(check: Callable[[], Awaitable[object]]) -> None:
    failure = None
    for _ in range(round(SETTLE_TIMEOUT_SECONDS / POLL_SECONDS)):
        try:
            if await check():
                return
        except RedisError as error:
            failure = error
        await asyncio.sleep(POLL_SECONDS)
    raise RedisServerError(f"The cluster did not settle within {SETTLE_TIMEOUT_SECONDS} s.") from failure
