"""What a connection asks its server before it carries any command: is this our data, and are there replicas?"""

import re
from typing import Any

from redis import exceptions as redis_errors

from mag18_store.connection import Ask
from mag18_store.errors import StoreFailure
from mag18_store.identity import mismatch
from mag18_store.topology import Address, Topology

# `redis-cli --rdb` is listed as a replica too, but listens on no port.
_REPLICA = re.compile(rb"^slave\d+:.*port=[1-9]", re.MULTILINE)
# One that is still loading its copy has confirmed no offset. `lag` is the seconds since it was last heard from.
_IN_TOUCH = re.compile(rb"^slave\d+:.*state=online,offset=[1-9]\d*,lag=[012]\b", re.MULTILINE)
_RISKS = {
    b"maxmemory_policy:noeviction": "Redis may evict keys: set maxmemory-policy to noeviction.",
    b"aof_enabled:1": "Redis keeps no append-only file: set appendonly to yes.",
}
_SYNCING = {"appendfsync": "always", "no-appendfsync-on-rewrite": "no"}
UNCONFIRMED = "Redis has replicas, and a failover can lose acknowledged moves: unset MAG18_REPLICAS_REQUIRED."


class Inspector:
    def __init__(self, topology: Topology, replicas_required: int | None) -> None:
        """With no number of replicas given, all that are in touch are required, since any may be elected."""
        self._topology, self._replicas_required = topology, replicas_required
        self._had_replicas = False
        self.expected_ids: dict[str, str] = {}

    async def fully(self, address: Address, ask: Ask) -> int:
        await self.data_only(address, ask)
        return await self.replicas_only(address, ask)

    async def data_only(self, _: Address, ask: Ask) -> int:
        """Fail unless every partition that this server holds has the id that we know."""
        expected = dict(self.expected_ids)
        replies = await ask([("GET", key) for key in expected]) if expected else []
        for data_id, reply in zip(expected.values(), replies, strict=True):
            if not _is_elsewhere(reply) and (found := _answer(reply or b"").decode()) != data_id:
                raise StoreFailure(mismatch(found))
        return 0

    async def replicas_only(self, _: Address, ask: Ask) -> int:
        if self._replicas_required is not None:
            return self._replicas_required
        if not await self.has_replicas(ask):
            return 0
        [report] = await ask([("INFO", "replication")])
        return max(1, len(_IN_TOUCH.findall(_answer(report))))

    async def has_replicas(self, ask: Ask) -> bool:
        """A replica that is out of touch counts, since a failover to it is just what loses moves."""
        if self._topology.is_cluster:
            [nodes] = await ask([("CLUSTER", "NODES")])
            lines = [line.split() for line in _answer(nodes).splitlines()]
            own_id = next(node_id for node_id, _, flags, *_ in lines if b"myself" in flags)
            return any(primary_id == own_id for _, _, _, primary_id, *_ in lines)
        [report] = await ask([("INFO", "replication")])
        self._had_replicas |= bool(_REPLICA.search(_answer(report)))  # A lone server forgets one that has left.
        return self._had_replicas


async def risks_of(ask: Ask) -> list[str]:
    """What in one server's configuration could lose data."""
    report, settings = await ask([("INFO", "memory", "persistence"), ("CONFIG", "GET", "*appendfsync*")])
    risks = [risk for safe, risk in _RISKS.items() if safe not in _answer(report)]
    if isinstance(settings, Exception):  # Managed services turn CONFIG off.
        return [*risks, "Redis does not say whether it syncs every write to disk: check that appendfsync is always."]
    values = settings if isinstance(settings, dict) else dict(zip(settings[::2], settings[1::2], strict=True))
    for name, safe in _SYNCING.items():
        if values.get(name.encode()) != safe.encode():
            risks.append(f"A power cut can lose acknowledged moves: set {name} to {safe}.")
    return risks


def _is_elsewhere(reply: Any) -> bool:
    if isinstance(reply, redis_errors.ClusterDownError):
        return "not served" in str(reply)
    return isinstance(reply, redis_errors.AskError)  # MOVED is one too.


def _answer(reply: bytes | Exception) -> bytes:
    if isinstance(reply, Exception):
        raise reply
    return reply
