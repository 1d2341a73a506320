"""From a backup to a deployment, or to its archive alone."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, product
from typing import IO, Any, NamedTuple

from mag18.refusal import Refused
from mag18_store.archive import Archived
from mag18_store.backup import ITEMS_PER_COMMAND, OBJECTS_AT_ONCE, stream_writes
from mag18_store.backup_file import Contents, Object, Write, read_backup
from mag18_store.errors import ArchivedLogDamaged, DamagedBackup, PartitionsDiffer
from mag18_store.fairness import batches
from mag18_store.follower import request_sweeps
from mag18_store.logs import Logs, kinds_in
from mag18_store.packing import fingerprint_of, pack, unpack
from mag18_store.restoring import restoring
from mag18_store.store import Store


class Mending(NamedTuple):
    found: int
    """How many archived logs the backup had. They are now sound."""
    still_damaged: list[ArchivedLogDamaged]


async def restore(store: Store, file: IO[bytes], after_each_key: Callable[[], None] = lambda: None) -> Contents:
    """Fill an empty or half restored deployment, once the whole file has been checked. Its views are then rebuilt.

    What was archived goes to this deployment's archive or, if it has none, to Redis.
    """
    contents = Contents()
    with read_backup(file) as (partitions, items):
        if partitions != len(store.partitions):
            raise Refused(PartitionsDiffer(partitions, len(store.partitions)))
        async with restoring(store):
            for kind, run in groupby(items, type):
                if kind is Write:
                    await _write(store, run, after_each_key)
                elif kind is Object:
                    if store.archive.exists:
                        await store.archive.mark()
                    for some in batches(run, OBJECTS_AT_ONCE):
                        await asyncio.gather(*(_restore_object(store, each, after_each_key) for each in some))
                else:
                    contents = next(run)
            await request_sweeps(store)
    return contents


async def mend_archive(store: Store, file: IO[bytes], after_each_log: Callable[[], None] = lambda: None) -> Mending:
    """Write each archived log's object again where it is missing or altered, and check those that the backup lacks.

    Redis is left as it is, so the backend may be running.
    """
    found = set[tuple[str, str]]()
    with read_backup(file) as (_, items):
        await store.archive.mark()
        for some in batches(_logs_among(items), OBJECTS_AT_ONCE):
            outcomes = await asyncio.gather(*(_mend(store, *each) for each in some))
            for (kind, log_id, _copy), is_sound in zip(some, outcomes, strict=True):
                if is_sound:
                    found.add((kind, log_id))
                after_each_log()
    return Mending(len(found), await _damaged(store, but_for=found))


async def _damaged(store: Store, but_for: set[tuple[str, str]]) -> list[ArchivedLogDamaged]:
    damaged = set[tuple[str, str]]()

    async def check(logs: Logs, log_id: str) -> None:
        archived = None if (logs.kind, log_id) in but_for else await logs.archived(log_id)
        if archived and not await store.archive.find(archived):
            damaged.add((logs.kind, log_id))

    for kind, partition in product(await kinds_in(store), store.partitions):
        logs = Logs(store, kind)
        async for _, page in logs.archived_since(partition):
            for some in batches(page, OBJECTS_AT_ONCE):
                await asyncio.gather(*(check(logs, log_id) for log_id in some))
    return [ArchivedLogDamaged(*each) for each in sorted(damaged)]


async def _write(store: Store, writes: Iterable[Write], after_each_key: Callable[[], None]) -> None:
    for _, of_key in groupby(writes, lambda write: write.key):
        for some in batches(of_key, ITEMS_PER_COMMAND):
            await store.transact([(command, key, *arguments) for command, key, arguments in some])
            after_each_key()


async def _restore_object(store: Store, copy: Object, when_done: Callable[[], None]) -> None:
    archived, packed = copy
    logs, log_id = Logs(store, archived.kind), archived.log_id
    partition = store.partition_of(log_id)
    if store.archive.exists:
        await _keep(store, archived, packed)
        record = ("HSET", logs.archived_key(partition), log_id, archived.record)
        await store.transact([record, ("XADD", logs.archived_order_key(partition), "*", "id", log_id)])
        when_done()
    elif entries := await unpack(packed, archived.fingerprint):
        head = Write("HSET", logs.heads_key(partition), [log_id.encode(), bytes(archived.head)])
        await _write(store, [*stream_writes(logs, log_id, entries), head], when_done)
    else:
        raise Refused(DamagedBackup())


def _logs_among(items: Iterable[Any]) -> Iterator[tuple[str, str, Object | list[bytes]]]:
    """Each log's kind and id, with its object or, if it was still in Redis then, its entries."""
    for key, run in groupby(items, lambda item: item.key if isinstance(item, Write) else ""):
        if key.startswith("log:") and key.count(":") == 3:
            kind, log_id = key.split(":")[2:]
            yield kind, log_id, [write.arguments[-1] for write in run]
        else:
            yield from ((each.archived.kind, each.archived.log_id, each) for each in run if isinstance(each, Object))


async def _mend(store: Store, kind: str, log_id: str, copy: Object | list[bytes]) -> bool:
    archived = await Logs(store, kind).archived(log_id)
    fingerprint = copy.archived.fingerprint if isinstance(copy, Object) else fingerprint_of(copy)
    if not archived or archived.fingerprint != fingerprint:
        return False
    await _keep(store, archived, copy.packed if isinstance(copy, Object) else await pack(copy))
    return True


async def _keep(store: Store, archived: Archived, packed: bytes) -> None:
    if not await store.archive.keep(archived, packed):
        raise Refused(ArchivedLogDamaged(archived.kind, archived.log_id))
