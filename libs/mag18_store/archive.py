"""Finished logs in object storage, each as one object that never changes."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple, Self
from weakref import WeakValueDictionary

import structlog
from cachetools import TTLCache

from mag18.refusal import Refused
from mag18_store.errors import ArchivedLogDamaged, ArchiveFailure, ArchiveUnavailable
from mag18_store.head import Head
from mag18_store.metrics import ARCHIVE_FAULTS
from mag18_store.objects import Objects
from mag18_store.packing import Fingerprint, unpack

MARKER = "mag18-archive"
"""An object that tells the archive from an empty place, such as a volume that is not mounted."""
CACHED_BYTES, CACHED_SECONDS = 32 * 2**20, 300

log = structlog.get_logger()


class Archived(NamedTuple):
    """What Redis keeps of an archived log: enough to find its object, and to know if that has changed."""

    kind: str
    log_id: str
    head: Head
    fingerprint: Fingerprint

    @classmethod
    def from_record(cls, kind: str, log_id: str, record: bytes) -> Self:
        return cls(kind, log_id, Head.from_bytes(record[40:]), Fingerprint(record[:32], int.from_bytes(record[32:40])))

    @property
    def record(self) -> bytes:
        return self.fingerprint.digest + self.fingerprint.size.to_bytes(8) + bytes(self.head)

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.log_id[:2]}/{self.log_id}.{self.head.hash.hex()}.gz"


class Found(NamedTuple):
    packed: bytes
    entries: Sequence[bytes]


class Archive:
    """With no URL there is no archive, and whatever needs one is refused."""

    def __init__(self, url: str | None) -> None:
        self._objects = Objects(url) if url else None
        self._cache: TTLCache[Archived, Sequence[bytes]] = TTLCache(
            CACHED_BYTES, CACHED_SECONDS, getsizeof=lambda entries: min(sum(map(len, entries)), CACHED_BYTES)
        )
        self._locks = WeakValueDictionary[Archived, asyncio.Lock]()
        self._reported = ""

    @property
    def exists(self) -> bool:
        return self._objects is not None

    async def entries(self, archived: Archived) -> Sequence[bytes]:
        """Kept for a while, since a reader takes them a page at a time."""
        async with self._locks.setdefault(archived, asyncio.Lock()):
            if (entries := self._cache.get(archived)) is None:
                entries = self._cache[archived] = (await self.fetch(archived)).entries
            return entries

    async def fetch(self, archived: Archived) -> Found:
        """From the storage itself. A fault is counted and logged."""
        try:
            found = await self.require(archived)
        except ArchiveFailure as failure:
            self.report(failure)
            raise
        except Refused:
            ARCHIVE_FAULTS.labels("damaged").inc()
            log.error("an archived log is missing or altered", object=archived.name)
            raise
        self._reported = ""
        return found

    async def require(self, archived: Archived) -> Found:
        """For a command, which tells of a fault in its own words."""
        if found := await self.find(archived):
            return found
        await self.check_marker()
        raise Refused(ArchivedLogDamaged(archived.kind, archived.log_id))

    async def find(self, archived: Archived) -> Found | None:
        """None if its object is missing or altered."""
        packed = await self._storage.get(archived.name, archived.fingerprint.most_packed_bytes)
        entries = await unpack(packed, archived.fingerprint) if packed else None
        return Found(packed, entries) if packed and entries else None

    async def keep(self, archived: Archived, packed: bytes) -> bool:
        """Write the object, or mend it, and read it back. Say whether what was read is the log, byte for byte."""
        for replace in (False, True):
            await self._storage.put(archived.name, packed, replace=replace)
            if await self.find(archived):
                return True
        return False

    async def mark(self) -> None:
        await self._storage.put(MARKER, b"")

    async def check_marker(self) -> None:
        if await self._storage.get(MARKER, 0) is None:
            cause = f"MAG18_ARCHIVE_URL names a place with no `{MARKER}` in it, so the archived logs are elsewhere."
            raise ArchiveFailure(ArchiveUnavailable()) from OSError(cause)

    def report(self, failure: ArchiveFailure) -> None:
        """Count every failure, and log each new cause."""
        ARCHIVE_FAULTS.labels("unavailable").inc()
        if not self._reported:
            log.warning("the archive is out of reach", cause=failure.explanation)
        self._reported = failure.explanation

    @property
    def _storage(self) -> Objects:
        if self._objects is None:
            raise ArchiveFailure(ArchiveUnavailable()) from OSError("MAG18_ARCHIVE_URL is not set for this process.")
        return self._objects
