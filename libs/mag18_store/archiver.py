"""Moves the logs that are over and have been quiet for long enough from Redis to the archive."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NoReturn

import structlog

from mag18_store.archive import Archived
from mag18_store.chain import hash_of, unseal
from mag18_store.errors import ArchiveFailure, StoreFailure
from mag18_store.fairness import batches
from mag18_store.head import Head
from mag18_store.logs import Logs
from mag18_store.metrics import ARCHIVE_FAULTS, ARCHIVED_LOGS
from mag18_store.packing import fingerprint_of, pack

AT_ONCE = 8
SWEEPS_PER_WAIT = 10
LEAST_PAUSE_SECONDS, MAX_PAUSE_SECONDS, PAUSE_AFTER_FAILURE_SECONDS = 0.5, 3600, 10

log = structlog.get_logger()


class Archiver:
    """Any number may run at once, and each may be killed at any step: only the last step changes Redis."""

    def __init__(self, logs: Logs, is_over: Callable[[str, Head], Awaitable[bool]], after_seconds: float) -> None:
        self._logs, self._archive, self._is_over = logs, logs.store.archive, is_over
        self._after = timedelta(seconds=after_seconds)
        self._pause_seconds = min(max(after_seconds / SWEEPS_PER_WAIT, LEAST_PAUSE_SECONDS), MAX_PAUSE_SECONDS)

    async def run(self) -> NoReturn:
        while True:
            pause_seconds = min(self._pause_seconds, PAUSE_AFTER_FAILURE_SECONDS)
            with suppress(StoreFailure):
                await self.sweep()
                pause_seconds = self._pause_seconds
            await asyncio.sleep(pause_seconds)

    async def sweep(self) -> None:
        partitions = self._logs.store.partitions
        try:
            for partition in random.sample(partitions, len(partitions)):  # So that replicas seldom meet.
                async for heads in self._logs.heads(partition):
                    await self._move_all(await self._due(heads))
        except ArchiveFailure as failure:
            self._archive.report(failure)
            raise

    async def _due(self, heads: dict[str, Head]) -> list[tuple[str, Head]]:
        async def is_due(log_id: str, head: Head) -> bool:
            if not await self._is_over(log_id, head):
                return False
            last = await self._logs.page(log_id, head.version - 1, 1)
            return bool(last) and unseal(log_id, last[0], bytes).time + self._after <= datetime.now(UTC)

        return [(log_id, head) for log_id, head in heads.items() if await self._sparing_others(is_due, log_id, head)]

    async def _move_all(self, due: list[tuple[str, Head]]) -> None:
        if not due:
            return
        # Objects must not be split between two places, as after a change of address.
        await (self._archive.check_marker() if await self._logs.count_archived() else self._archive.mark())
        for batch in batches(due, AT_ONCE):
            moves = (self._sparing_others(self._move, *each) for each in batch)
            for outcome in await asyncio.gather(*moves, return_exceptions=True):
                if isinstance(outcome, BaseException):
                    raise outcome

    async def _move(self, log_id: str, head: Head) -> bool:
        entries = await self._logs.read(log_id, 0, head.version)
        if len(entries) != head.version or hash_of(entries[-1]) != head.hash:
            raise ValueError("Its entries do not lead to its head.")
        archived = Archived(self._logs.kind, log_id, head, fingerprint_of(entries))
        if not await self._archive.keep(archived, await pack(entries)):
            raise ValueError("Its object was read back altered.")
        is_moved = await self._logs.drop(archived)
        ARCHIVED_LOGS.inc(is_moved)
        return is_moved

    async def _sparing_others(self, work: Callable[[str, Head], Awaitable[bool]], log_id: str, head: Head) -> bool:
        """A damaged log stays in Redis, and does not keep the rest there."""
        try:
            return await work(log_id, head)
        except StoreFailure:
            raise
        except Exception:
            ARCHIVE_FAULTS.labels("not_archived").inc()
            log.exception("not archived", kind=self._logs.kind, log_id=log_id)
            return False
