"""Logs as states: load, decide, append, with a cache that makes the usual case one round trip."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic
from weakref import WeakValueDictionary

from cachetools import LRUCache

from mag18.refusal import Refused
from mag18_api.v1 import log_pb2
from mag18_store import errors
from mag18_store.chain import Entry, Record, seal, unseal
from mag18_store.lane import Command
from mag18_store.logs import Head, Logs, publish_key
from mag18_store.model import Model, Snapshot, State
from mag18_store.signing import PrivateKey
from mag18_store.store import Store

MAX_REQUEST_ID_CHARS = 128
MAX_RECORD_BYTES = 1 << 20
MAX_ATTEMPTS = 50


@dataclass(frozen=True, slots=True)
class Request(Generic[State, Record]):
    """A command for a log, with who sent it."""

    account_id: str
    request_id: str
    """Empty if the request will never be repeated."""
    decide: Callable[[State, datetime], Sequence[Record] | Awaitable[Sequence[Record]]]
    """The records to store at a state and time: usually one, maybe none. It raises `Refused` to refuse,
    and may be called more than once. While it is awaited, the process writes nothing else to the log."""
    is_repeat: Callable[[Sequence[Record]], bool]
    """Whether records stored earlier under this request id came from this same command."""
    expected_version: int | None = None
    authorise: Callable[[State], object] | None = None
    """Raises `Refused` for a sender who may not even be told that their version is stale."""
    side_writes: Callable[[Sequence[Record]], Sequence[Command]] | None = None
    """Commands on `side:` keys of the log's partition, run together with storing these records or not at all."""


@dataclass(frozen=True, slots=True)
class Outcome(Generic[State, Record]):
    """What a request did. A repeated request gets the outcome that it had the first time."""

    entries: Sequence[Entry[Record]]
    before: Snapshot[State]
    after: Snapshot[State]


class Repository(Generic[State, Record]):
    """The logs of one `Model`. Without a `key` it can only read."""

    def __init__(
        self,
        store: Store,
        model: Model[State, Record],
        key: PrivateKey | None = None,
        *,
        cache_size: int = 10_000,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.logs = Logs(store, model.kind)
        self.model = model
        self._key = key
        self._key_is_published = False
        self._clock = clock
        self._cache: LRUCache[str, Snapshot[State]] = LRUCache(cache_size, lambda s: model.weight(s.state))
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def load(self, log_id: str) -> Snapshot[State]:
        """The state at the head, for one round trip that brings only the entries that the cache lacks."""
        if log_id in self._cache:
            snapshot = await self._refresh(log_id)
        else:
            async with self._lock(log_id):  # So that a crowd folds a log once.
                snapshot = await self._refresh(log_id)
        if not snapshot.version:
            raise Refused(errors.NoSuchLog(self.model.kind, log_id))
        return snapshot

    async def load_at(self, log_id: str, version: int) -> Snapshot[State]:
        """The state at any version, folded afresh unless that is the head."""
        head = await self.load(log_id)
        if not 0 <= version <= head.version:
            raise Refused(errors.NoSuchVersion(version, head.version))
        return head if version == head.version else await self._fold(log_id, version)

    async def entries(self, log_id: str, after_version: int = 0, to_version: int | None = None) -> list[Entry[Record]]:
        stored = await self.logs.read(log_id, after_version, to_version)
        return [unseal(log_id, sealed, self.model.decode) for sealed in stored]

    async def create(self, log_id: str, request: Request[State, Record]) -> Outcome[State, Record]:
        """Start a log with the records that the request decides at the model's initial state."""
        return await self._handle(log_id, request, creating=True, dry_run=False)

    async def submit(
        self, log_id: str, request: Request[State, Record], *, dry_run: bool = False
    ) -> Outcome[State, Record]:
        """Decide at the head and append, all or nothing, even if the caller is cancelled meanwhile.

        A dry run stores nothing, and its entries have no signature.
        """
        return await self._handle(log_id, request, creating=False, dry_run=dry_run)

    async def _handle(
        self, log_id: str, request: Request[State, Record], *, creating: bool, dry_run: bool
    ) -> Outcome[State, Record]:
        if len(request.request_id) > MAX_REQUEST_ID_CHARS:
            raise Refused(errors.RequestIdTooLong(MAX_REQUEST_ID_CHARS))
        async with self._lock(log_id):
            # Bet that the cache is current. The append checks that; any other answer needs a look first.
            snapshot = self._cache.get(log_id)
            checked = dry_run or snapshot is None
            if snapshot is None or dry_run:
                snapshot = await self._refresh(log_id)
            for _ in range(MAX_ATTEMPTS):
                if first_outcome := await self._first_outcome(log_id, snapshot, request):
                    return first_outcome
                now = max(self._clock(), snapshot.time)
                try:
                    records = await self._decide(log_id, snapshot, request, now, creating)
                except Refused:
                    if checked:
                        raise
                    records = ()
                if records or checked:
                    stored, outcome = self._seal(log_id, snapshot, request, records, now, dry_run)
                    side_writes = request.side_writes(records) if request.side_writes else ()
                    if dry_run or not stored or await self._append(log_id, stored, outcome, side_writes):
                        return outcome
                snapshot, checked = await self._refresh(log_id), True
        raise Refused(errors.LogBusy())

    async def _decide(
        self, log_id: str, head: Snapshot[State], request: Request[State, Record], now: datetime, creating: bool
    ) -> Sequence[Record]:
        if creating and head.version:
            raise Refused(errors.LogExists(self.model.kind, log_id))
        if not creating and not head.version:
            raise Refused(errors.NoSuchLog(self.model.kind, log_id))
        if request.authorise:
            request.authorise(head.state)
        if request.expected_version is not None and request.expected_version != head.version:
            raise Refused(errors.StaleVersion(request.expected_version, head.version))
        decided = request.decide(head.state, now)
        records = await decided if isinstance(decided, Awaitable) else decided
        if head.version + len(records) > self.model.max_entries:
            raise Refused(errors.LogFull(self.model.kind, self.model.max_entries))
        return records

    def _seal(
        self,
        log_id: str,
        head: Snapshot[State],
        request: Request[State, Record],
        records: Sequence[Record],
        now: datetime,
        dry_run: bool,
    ) -> tuple[list[bytes], Outcome[State, Record]]:
        assert self._key, "this repository can only read"
        stored: list[bytes] = []
        entries: list[Entry[Record]] = []
        for version, record in enumerate(records, start=head.version + 1):
            encoded = self.model.encode(record)
            if len(encoded) > MAX_RECORD_BYTES:
                raise Refused(errors.RecordTooLarge(len(encoded), MAX_RECORD_BYTES))
            entry = log_pb2.Entry(
                version=version,
                previous_hash=entries[-1].hash if entries else head.hash,
                request_id=request.request_id,
                account_id=request.account_id,
                record=encoded,
            )
            entry.time.FromDatetime(now)
            # A signature for what was never stored would be a false receipt.
            stored.append(seal(None if dry_run else self._key, log_id, entry))
            entries.append(unseal(log_id, stored[-1], lambda _: record))  # noqa: B023 - called at once
        return stored, Outcome(entries, head, head.after(self.model, entries))

    async def _append(
        self, log_id: str, stored: list[bytes], outcome: Outcome[State, Record], side_writes: Sequence[Command]
    ) -> bool:
        if self._key and not self._key_is_published:
            await publish_key(self.logs.store, self._key.public)
            self._key_is_published = True
        before, after = outcome.before, outcome.after
        head = Head(after.version, after.hash, self.model.hint(after.state))
        deadline = self.model.deadline(after.state)
        expected = Head(before.version, before.hash)
        appended = await self.logs.append(log_id, expected, stored, head, deadline, side_writes)
        if appended:
            self._remember(log_id, after)
        return appended

    async def _first_outcome(
        self, log_id: str, head: Snapshot[State], request: Request[State, Record]
    ) -> Outcome[State, Record] | None:
        sender = (request.account_id, request.request_id)
        versions = list(head.likely_versions(*sender)) if request.request_id else []
        if not versions:
            return None
        likely = await self.entries(log_id, versions[0] - 1, versions[-1])
        entries = [entry for entry in likely if (entry.account_id, entry.request_id) == sender]
        if not entries:
            return None
        if not request.is_repeat([entry.record for entry in entries]):
            raise Refused(errors.RequestIdReused(entries[0].version))
        before = await self._fold(log_id, entries[0].version - 1)
        return Outcome(entries, before, before.after(self.model, entries))

    async def _refresh(self, log_id: str) -> Snapshot[State]:
        cached = self._cache.get(log_id)
        # The cached head is read again, to see by its hash that no failover has taken it back.
        overlap = await self.entries(log_id, cached.version - 1) if cached else []
        if cached and overlap and overlap[0].hash == cached.hash:
            snapshot = cached.after(self.model, overlap[1:])
        else:
            snapshot = await self._fold(log_id, None)
        if snapshot is not cached and self._cache.get(log_id) is cached:  # Else another has learnt more.
            self._remember(log_id, snapshot)
        return snapshot

    async def _fold(self, log_id: str, to_version: int | None) -> Snapshot[State]:
        entries = await self.entries(log_id, 0, to_version)
        return Snapshot(self.model.initial(log_id)).after(self.model, entries)

    def _remember(self, log_id: str, snapshot: Snapshot[State]) -> None:
        if not snapshot.version:
            self._cache.pop(log_id, None)
            return
        with suppress(ValueError):  # It outweighs the whole cache.
            self._cache[log_id] = snapshot

    def _lock(self, log_id: str) -> asyncio.Lock:
        return self._locks.setdefault(log_id, asyncio.Lock())
