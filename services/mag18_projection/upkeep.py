"""Rebuilding the stored read models, and comparing them with what the logs give."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable

from google.protobuf.message import DecodeError

from mag18_api.v1.view_pb2 import GameSummary
from mag18_api.v1.view_service_pb2 import CheckViewsResponse, RebuildViewsResponse, ViewDifference
from mag18_api.views import summary_of
from mag18_projection.indexes import Indexes, index_entries
from mag18_runtime.games import GameLogs
from mag18_store.consumer import Consumer
from mag18_store.errors import StoreFailure
from mag18_store.model import Snapshot
from mag18_store.views import drop_views
from mag18_table.events import GameRecord
from mag18_table.table import Table

PROGRESS_SECONDS = 0.25
LAG_ALLOWED_SECONDS = 10.0


class Upkeep:
    def __init__(self, logs: GameLogs, indexes: Indexes, consumer: Consumer[Table, GameRecord]) -> None:
        self._logs, self._store, self._indexes, self._consumer = logs, logs.logs.store, indexes, consumer

    async def rebuild(self) -> AsyncIterator[RebuildViewsResponse]:
        """If the caller hangs up, the running consumers finish the work."""
        await asyncio.shield(drop_views(self._store))
        sweep = asyncio.create_task(self._consumer.sweep())
        try:
            while not sweep.done():
                yield await self._progress()
                await asyncio.wait([sweep], timeout=PROGRESS_SECONDS)
            await sweep
        finally:
            sweep.cancel()
        last = await self._progress()
        last.set_aside.extend(await self._consumer.set_aside())
        yield last

    async def check(self) -> AsyncIterator[CheckViewsResponse]:
        report = CheckViewsResponse(total=await self._count(self._logs.logs.heads_key))
        reported_at = time.monotonic()
        for partition in self._store.partitions:
            entries = await self._entries_by_game(partition)
            heads = {id: head async for page in self._logs.logs.heads(partition) for id, head in page.items()}
            due_at = time.monotonic() + LAG_ALLOWED_SECONDS
            for game_id in sorted(entries.keys() - heads.keys()):
                report.differences.add(game_id=game_id, description="It has read models but no log.")
            for game_id, head in heads.items():
                if fault := await self._fault(game_id, head.version, entries[game_id], due_at):
                    report.differences.append(ViewDifference(game_id=game_id, description=fault))
                report.done += 1
                report.total = max(report.total, report.done)
                if time.monotonic() - reported_at > PROGRESS_SECONDS:
                    yield report
                    report, reported_at = CheckViewsResponse(done=report.done, total=report.total), time.monotonic()
        yield report

    async def _progress(self) -> RebuildViewsResponse:
        done = await self._count(self._indexes.summaries_key)
        return RebuildViewsResponse(done=done, total=await self._count(self._logs.logs.heads_key))

    async def _count(self, key_of: Callable[[int], str]) -> int:
        keys = map(key_of, self._store.partitions)
        return sum(await asyncio.gather(*(self._store.redis.call(key, ("HLEN", key)) for key in keys)))

    async def _entries_by_game(self, partition: int) -> defaultdict[str, set[str]]:
        """What the index holds for each game that it or the summaries know of."""
        entries: defaultdict[str, set[str]] = defaultdict(set)
        async for game_id in self._scan("HSCAN", self._indexes.summaries_key(partition)):
            entries[game_id] = set()
        async for entry in self._scan("ZSCAN", self._indexes.index_key(partition)):
            entries[entry.rpartition(" ")[2]].add(entry)
        return entries

    async def _scan(self, command: str, key: str) -> AsyncIterator[str]:
        cursor = None
        while cursor != b"0":
            cursor, page = await self._store.redis.call(key, (command, key, cursor or 0, "COUNT", 1000))
            for name in page[::2]:
                yield name.decode()

    async def _fault(self, game_id: str, head_version: int, seen: set[str], due_at: float) -> str | None:
        """A game in play is compared at whatever version its summary has reached, which must soon be the head's."""
        partition = self._store.partition_of(game_id)
        summaries, index = self._indexes.summaries_key(partition), self._indexes.index_key(partition)
        fresh = Snapshot(Table(game_id))
        while True:
            stored = await self._store.redis.call(summaries, ("HGET", summaries, game_id))
            try:
                summary = GameSummary.FromString(stored or b"")
            except DecodeError:
                return "Its summary cannot be read."
            if summary.version < head_version:
                if time.monotonic() > due_at:
                    return f"Its summary is at version {summary.version}, and its log at {head_version}."
                await asyncio.sleep(PROGRESS_SECONDS / 5)
                continue
            try:
                fresh = fresh.after(self._logs.model, await self._logs.entries(game_id, fresh.version, summary.version))
                expected = summary_of(fresh.state)
            except StoreFailure:
                raise
            except Exception as error:
                return f"Its log cannot be folded: {error!r}."
            if summary != expected:
                names = GameSummary.DESCRIPTOR.fields_by_name
                wrong = [name for name in names if getattr(summary, name) != getattr(expected, name)]
                return f"Its summary differs from its log in: {', '.join(wrong)}."
            due = index_entries(expected)
            asked = sorted(due | seen)
            replies = await self._store.transact([("ZMSCORE", index, *asked)], only_if=(summaries, game_id, stored))
            if replies:
                held = {entry for entry, score in zip(asked, replies[0], strict=True) if score}
                wrong = sorted({entry.split()[1] for entry in held ^ due})
                return f"The index is wrong about it under: {', '.join(wrong)}." if wrong else None
