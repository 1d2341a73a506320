"""Logs as states, now or at any version. A process has one reader for each kind of log."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Generic
from weakref import WeakValueDictionary

from cachetools import LRUCache

from mag18.refusal import Refused
from mag18_api.v1.log_pb2 import Receipt
from mag18_store.chain import Entry, Record, hash_of, unseal
from mag18_store.errors import HistoryChanged, NoSuchLog, NoSuchVersion
from mag18_store.fairness import in_turns
from mag18_store.logs import PAGE_ENTRIES, Logs
from mag18_store.model import Model, Snapshot, State, Step, step_from
from mag18_store.store import Store

FEW_ENTRIES = 16
"""This many are folded at once. More must take turns with other work."""
RECENT_STEPS = 64

_MARK_BYTES = 4


class Folded(Generic[State]):
    """A log as far as a reader has folded it."""

    def __init__(self, log_id: str, initial: State) -> None:
        self.log_id, self.head = log_id, Snapshot(initial)
        self.kept = [self.head]
        self.is_void = False
        """Whether a failover has taken back some of what is here."""
        self._request_marks = bytearray()

    def add(self, step: Step[State, Record], kept_every: int) -> None:
        self.head = step.after
        self._request_marks += _mark(step.entry.account_id, step.entry.request_id)
        if not step.after.version % kept_every:
            self.kept.append(step.after)

    def likely_versions(self, account_id: str, request_id: str) -> Iterator[int]:
        """The versions that this request stored and, very rarely, some that it did not."""
        mark, offset = _mark(account_id, request_id), -1
        while (offset := self._request_marks.find(mark, offset + 1)) >= 0:
            if offset % _MARK_BYTES == 0:
                yield offset // _MARK_BYTES + 1


class Reader(Generic[State, Record]):
    """Folds each entry once, and keeps the logs that were used last, up to `cache_bytes`."""

    def __init__(self, store: Store, model: Model[State, Record], cache_bytes: int) -> None:
        self.store, self.model, self.logs = store, model, Logs(store, model.kind)
        self._cache = LRUCache[str, Folded[State]](cache_bytes, lambda folded: model.size_bytes(folded.head.state))
        self._locks = WeakValueDictionary[str, asyncio.Lock]()
        self._recent: dict[str, deque[Step[State, Record]]] = {}
        self._followers = Counter[str]()

    async def load(self, log_id: str) -> Snapshot[State]:
        """The state at the head, for one round trip that brings only the entries that the cache lacks."""
        return (await self._existing(log_id)).head

    async def load_at(self, log_id: str, version: int) -> Snapshot[State]:
        folded = await self._reaching(log_id, version)
        if version == folded.head.version:
            return folded.head
        snapshot = folded.kept[version // self.model.kept_every]
        async for step in self._steps_from(log_id, snapshot, version):
            snapshot = step.after
        return snapshot

    async def steps(
        self, log_id: str, after_version: int, to_version: int, start: Snapshot[State] | None = None
    ) -> AsyncIterator[Step[State, Record]]:
        """The entries between two versions, with their states. A long loop over them takes turns by itself.

        A caller that has kept the state at the first version saves some folding by giving it as `start`.
        """
        recent = [step for step in self._recent.get(log_id, ()) if after_version < step.after.version <= to_version]
        if len(recent) >= to_version - after_version:
            for step in recent:
                yield step
            return
        start = start or (await self._reaching(log_id, to_version)).kept[after_version // self.model.kept_every]
        async for step in self._steps_from(log_id, start, to_version):
            if step.after.version > after_version:
                yield step

    async def fold_afresh(self, log_id: str, to_version: int) -> Snapshot[State]:
        """From the stored entries alone, for a rebuild or a check. The cache is neither used nor filled."""
        snapshot = Snapshot(self.model.initial(log_id))
        async for step in self._steps_from(log_id, snapshot, to_version):
            snapshot = step.after
        return snapshot

    async def entries(self, log_id: str, after_version: int = 0, to_version: int | None = None) -> list[Entry[Record]]:
        stored = await self.logs.read(log_id, after_version, to_version)
        if len(stored) <= FEW_ENTRIES:
            return [unseal(log_id, sealed, self.model.decode) for sealed in stored]
        return [unseal(log_id, sealed, self.model.decode) async for sealed in in_turns(stored)]

    async def receipt(self, log_id: str, snapshot: Snapshot[State]) -> Receipt | None:
        """None if a failover has taken the snapshot's entry back meanwhile."""
        latest = await self.entries(log_id, snapshot.version - 1, snapshot.version)
        return latest[0].receipt if latest and latest[0].hash == snapshot.hash else None

    @contextmanager
    def following(self, log_id: str) -> Iterator[None]:
        """Keep a log's latest steps at hand meanwhile, so that `steps` need neither read nor fold them again."""
        self._recent.setdefault(log_id, deque(maxlen=RECENT_STEPS))
        self._followers[log_id] += 1
        try:
            yield
        finally:
            self._followers[log_id] -= 1
            if not self._followers[log_id]:
                del self._recent[log_id], self._followers[log_id]

    def cached(self, log_id: str) -> Folded[State] | None:
        """It may be behind the head."""
        return self._cache.get(log_id)

    async def refresh(self, log_id: str) -> Folded[State]:
        """The log up to its head, which is at version 0 if there is no such log."""
        folded = self._cache.get(log_id)
        if folded and await self._read_on(folded, FEW_ENTRIES):
            return folded
        async with self._locks.setdefault(log_id, asyncio.Lock()):  # So that a crowd folds a log once.
            folded = self._cache.get(log_id)
            while True:
                if folded is None or folded.is_void:
                    folded = Folded(log_id, self.model.initial(log_id))
                if await self._read_on(folded, PAGE_ENTRIES):
                    return folded

    def extend(self, folded: Folded[State], steps: list[Step[State, Record]]) -> None:
        """Take in steps that have just been stored, unless they have been read meanwhile."""
        for step in steps:
            if step.before.hash == folded.head.hash:
                self._add(folded, step)
        self._remember(folded)

    async def _existing(self, log_id: str) -> Folded[State]:
        folded = await self.refresh(log_id)
        if not folded.head.version:
            raise Refused(NoSuchLog(self.model.kind, log_id))
        return folded

    async def _reaching(self, log_id: str, version: int) -> Folded[State]:
        folded = self._cache.get(log_id)
        if folded is None or folded.head.version < version:
            folded = await self._existing(log_id)
        if not 0 <= version <= folded.head.version:
            raise Refused(NoSuchVersion(version, folded.head.version))
        return folded

    async def _steps_from(
        self, log_id: str, snapshot: Snapshot[State], to_version: int
    ) -> AsyncIterator[Step[State, Record]]:
        while snapshot.version < to_version:
            stored = await self.logs.page(log_id, snapshot.version, min(to_version - snapshot.version, PAGE_ENTRIES))
            if not stored or unseal(log_id, stored[0], bytes).previous_hash != snapshot.hash:
                raise Refused(HistoryChanged(self.model.kind))
            async for sealed in in_turns(stored):
                step = step_from(snapshot, unseal(log_id, sealed, self.model.decode), self.model)
                snapshot = step.after
                yield step

    async def _read_on(self, folded: Folded[State], count: int) -> bool:
        """Fold up to `count` more entries, and say whether that has reached the head."""
        start = folded.head
        stored = await self.logs.after(folded.log_id, start.version, start.hash, count)
        if stored is None:
            self._make_void(folded)
        elif len(stored) <= FEW_ENTRIES:
            for version, sealed in enumerate(stored, start.version + 1):
                self._take_in(folded, version, sealed)
        else:
            async for version, sealed in in_turns(enumerate(stored, start.version + 1)):
                self._take_in(folded, version, sealed)
        if stored:
            self._remember(folded)
        return not folded.is_void and len(stored or ()) < count

    def _take_in(self, folded: Folded[State], version: int, sealed: bytes) -> None:
        """Another caller may have got further meanwhile, and after a failover, by another way."""
        head = folded.head
        if version == head.version + 1 and not folded.is_void:
            self._add(folded, step_from(head, unseal(folded.log_id, sealed, self.model.decode), self.model))
        elif version == head.version and hash_of(sealed) != head.hash:
            self._make_void(folded)

    def _add(self, folded: Folded[State], step: Step[State, Record]) -> None:
        folded.add(step, self.model.kept_every)
        if (recent := self._recent.get(folded.log_id)) is not None:
            if recent and recent[-1].after.hash != step.before.hash:
                recent.clear()
            recent.append(step)

    def _remember(self, folded: Folded[State]) -> None:
        if not folded.is_void:
            with suppress(ValueError):  # It outweighs the whole cache.
                self._cache[folded.log_id] = folded

    def _make_void(self, folded: Folded[State]) -> None:
        folded.is_void = True
        if self._cache.get(folded.log_id) is folded:
            del self._cache[folded.log_id]


def _mark(account_id: str, request_id: str) -> bytes:
    """Four bytes for each entry are all the memory that it costs to recognise a repeated request."""
    # Python's hash differs in each process, so no client can choose ids that collide.
    return (hash((account_id, request_id)) % (1 << 8 * _MARK_BYTES)).to_bytes(_MARK_BYTES)
