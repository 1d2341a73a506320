"""A game's history, folded from its log when asked for."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from mag18.refusal import Refused
from mag18_api.convert import enum_numbers
from mag18_api.records import encode_record
from mag18_api.v1 import history_pb2
from mag18_api.v1.game_record_pb2 import GameRecord as RecordProto
from mag18_api.v1.history_pb2 import HistoryEntry
from mag18_api.v1.view_service_pb2 import ListHistoryRequest, ListHistoryResponse
from mag18_projection.naming import Naming
from mag18_runtime.account import ERASED_HANDLE
from mag18_runtime.games import GameLogs
from mag18_runtime.paging import page_size, page_token, position_in
from mag18_runtime.refusals import BadPageToken
from mag18_store.chain import Entry
from mag18_table.events import GameRecord, MovePlayed
from mag18_table.evolve import evolve
from mag18_table.history import LineKind, lines_of
from mag18_table.names import Names, accounts_in
from mag18_table.table import Table

ENTRIES_AT_A_TIME = 100
"""Other calls get their turn after this many."""
MOST_ENTRIES_SEARCHED = 1_000

_KINDS = enum_numbers(LineKind, history_pb2.LineKind.DESCRIPTOR)


class Addition(NamedTuple):
    """An entry, and the table that it was added to."""

    table: Table
    entry: Entry[GameRecord]


class History:
    def __init__(self, logs: GameLogs, naming: Naming) -> None:
        self._logs, self._naming = logs, naming

    async def additions(self, head: Table, after_version: int, to_version: int) -> AsyncIterator[list[Addition]]:
        """The entries between two versions, a few at a time."""
        table = Table(head.game_id)
        for start in range(0, to_version if after_version < to_version else 0, ENTRIES_AT_A_TIME):
            wanted = []
            for entry in await self._logs.entries(head.game_id, start, min(start + ENTRIES_AT_A_TIME, to_version)):
                if entry.version > after_version:
                    wanted.append(Addition(table, entry))
                table = evolve(table, entry.record, entry.time)
            if wanted:
                yield wanted

    async def tell(self, head: Table, additions: Sequence[Addition]) -> list[HistoryEntry]:
        """The entries with their lines, in today's names. `head` says which have been undone."""
        account_ids = set()
        for table, entry in additions:
            seated = [chair.account_id for chair in table.chairs]
            account_ids |= {entry.account_id, *seated, *accounts_in(entry.record)}
        names = await self._naming.names(head, account_ids)
        return [_told(head, addition, names) for addition in additions]

    async def page(self, head: Table, request: ListHistoryRequest) -> ListHistoryResponse:
        filters = (request.seat, request.account_id, request.company, request.round_name, request.kind)
        query, size = ("history", head.game_id, request.newest_first, filters), page_size(request.page_size)
        position = position_in(request.page_token, *query)
        if position and not (position.isdecimal() and len(position) < 10):
            raise Refused(BadPageToken())
        versions = range(head.version, 0, -1) if request.newest_first else range(1, head.version + 1)
        if position and int(position) not in versions:
            raise Refused(BadPageToken())
        left = versions[versions.index(int(position)) :] if position else versions
        window = left[: MOST_ENTRIES_SEARCHED if any(filters) else size]
        batches = [batch async for batch in self.additions(head, min(window) - 1, max(window))]
        found: list[HistoryEntry] = []
        for batch in batches[:: window.step]:
            told = await self.tell(head, batch[:: window.step])
            found += [entry for entry in told if _matches(entry, request)]
            if len(found) >= size:
                break
            await asyncio.sleep(0)
        following = (found[size - 1].version if len(found) >= size else window[-1]) + window.step
        token = page_token(str(following) if following in versions else "", *query)
        return ListHistoryResponse(entries=found[:size], next_page_token=token)


def _told(head: Table, addition: Addition, names: Names) -> HistoryEntry:
    table, entry = addition
    record = RecordProto.FromString(encode_record(entry.record))
    told = HistoryEntry(
        version=entry.version,
        account_id=entry.account_id,
        handle=entry.account_id and names.handles.get(entry.account_id, ERASED_HANDLE),
        role=record.role,
        command=record.command,
        events=record.events,
        undone=head.timeline.is_undone(entry.version) and any(isinstance(e, MovePlayed) for e in entry.record.events),
        receipt=entry.receipt,
    )
    told.time.FromDatetime(entry.time)
    for line in lines_of(table, entry.record, entry.account_id, names):
        told.lines.add(
            text=line.text,
            round_name=line.round,
            kind=_KINDS[line.kind],
            decision=line.role is not None,
            seats=line.seats,
            companies=line.companies,
        )
    return told


def _matches(entry: HistoryEntry, wanted: ListHistoryRequest) -> bool:
    return wanted.account_id in ("", entry.account_id) and any(
        wanted.seat in (0, *line.seats)
        and wanted.company in ("", *line.companies)
        and wanted.round_name in ("", line.round_name)
        and wanted.kind in (0, line.kind)
        for line in entry.lines
    )
