"""Work that one service asks of another, kept until it is done."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

import structlog

from mag18.refusal import Refused
from mag18_store.client import Script
from mag18_store.connection import RedisCommand
from mag18_store.errors import QueueFull, StoreFailure
from mag18_store.groups import Group, Message
from mag18_store.metrics import LAG, keep_measuring
from mag18_store.store import Store

MAX_WAITING_JOBS = 10_000

log = structlog.get_logger()

_PUT = Script("""#!lua
if redis.call('XLEN', KEYS[1]) >= tonumber(ARGV[1]) then return false end
return redis.call('XADD', KEYS[1], '*', 'id', ARGV[2], 'job', ARGV[3])
""")


class WorkQueue:
    """Each job is done at least once, in no set order, so doing one twice must be harmless."""

    def __init__(self, store: Store, name: str, *, space: str = "side", retry_after_seconds: float = 5) -> None:
        """A job that fails, or is not done within `retry_after_seconds`, is given out again."""
        self._store, self._name = store, name
        self._streams = [store.key(space, partition, f"{name}.queue") for partition in store.partitions]
        self._group = Group(store, "workers", self._streams, retry_after_seconds)

    def key(self, log_id: str) -> str:
        return self._streams[self._store.partition_of(log_id)]

    async def put(self, log_id: str, job: bytes = b"") -> None:
        """Ask for some work on a log, which need not exist yet."""
        if not await self._store.redis.run(_PUT, [self.key(log_id)], [MAX_WAITING_JOBS, log_id, job]):
            raise Refused(QueueFull())

    async def run(
        self, do: Callable[[str, bytes], Awaitable[Sequence[RedisCommand] | None]], *, concurrency: int = 16
    ) -> None:
        """Call `do(log_id, job)` until cancelled. To give a job up for good, it must return and not raise.

        It may give commands on keys of the log's partition, to be run as the job is struck off.
        """
        room = asyncio.Semaphore(concurrency)
        in_hand: set[tuple[int, bytes]] = set()

        async def work(partition: int, message: Message) -> None:
            job_id, (_, log_id, _, job) = message
            done = [self._group.acknowledgement(partition, [job_id]), ("XDEL", self._streams[partition], job_id)]
            try:
                await self._store.transact([*(await do(log_id.decode(), job) or ()), *done])
            except StoreFailure:
                pass
            except Exception:
                log.exception("a job failed, and will be tried again", consumer=self._name, log_id=log_id.decode())
            finally:
                in_hand.remove((partition, job_id))
                room.release()

        async def deliver(partition: int, message: Message) -> None:
            if (partition, message[0]) not in in_hand:
                in_hand.add((partition, message[0]))
                await room.acquire()
                tasks.create_task(work(partition, message))

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._group.run(deliver))
            tasks.create_task(keep_measuring(LAG.labels(self._name), self.lag_seconds))

    async def lag_seconds(self) -> float:
        """The age of the oldest job not yet done."""
        return await self._group.lag_seconds()
