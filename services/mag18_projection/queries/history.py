"""A game's history, told from its log when asked for."""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn, TypeAlias

from mag18.refusal import Refused
from mag18_api.convert import MalformedField, enum_numbers, set_time
from mag18_api.v1 import history_pb2
from mag18_api.v1.app_pb2 import App
from mag18_api.v1.game_record_pb2 import GameRecord as RecordProto
from mag18_api.v1.history_pb2 import HistoryEntry
from mag18_api.v1.view_service_pb2 import ListHistoryRequest, ListHistoryResponse
from mag18_runtime.paging import numbers_in, page_size, page_token
from mag18_runtime.refusals import BadPageToken
from mag18_shared.account import ERASED_HANDLE
from mag18_shared.directory import Directory
from mag18_shared.games import GameReader
from mag18_shared.naming import Naming
from mag18_store.fairness import in_turns
from mag18_store.model import Step
from mag18_table.events import GameRecord, MovePlayed
from mag18_table.filters import COMPANY_NAMES, ROUND_NAMES, company_named, round_named
from mag18_table.history import Line, LineKind, lines_of
from mag18_table.names import Names, accounts_in
from mag18_table.state import Table

GameStep: TypeAlias = Step[Table, GameRecord]

MAX_ENTRIES_SEARCHED = 200
"""For one page with a filter, unless the page itself is larger."""

_KINDS = enum_numbers(LineKind, history_pb2.LineKind.DESCRIPTOR)


class EntryNames(NamedTuple):
    people: Names
    apps: dict[str, App]


class History:
    def __init__(self, games: GameReader, naming: Naming, directory: Directory) -> None:
        self._games, self._naming, self._directory = games, naming, directory

    async def names(self, head: Table, steps: Sequence[GameStep]) -> EntryNames:
        """Today's names of all whom these entries may mention."""
        account_ids = {chair.account_id for step in steps[:1] for chair in step.before.state.chairs}
        for _, entry, _ in steps:
            account_ids |= {entry.account_id, *accounts_in(entry.record)}
        senders = {(entry.account_id, entry.app_id) for _, entry, _ in steps if entry.app_id}
        return EntryNames(await self._naming.names(head, account_ids), await self._naming.apps(senders))

    async def page(self, head: Table, request: ListHistoryRequest) -> ListHistoryResponse:
        await self._understand(request, head)
        filters = (request.seat, request.account_id, request.company, request.round_name, request.kind)
        query, size = ("history", head.game_id, request.newest_first, filters), page_size(request.page_size)
        versions = range(head.version, 0, -1) if request.newest_first else range(1, head.version + 1)
        (start,) = numbers_in(request.page_token, *query, first=(versions[0],))
        if start not in versions:
            raise Refused(BadPageToken())
        window = versions[versions.index(start) :][: max(size, MAX_ENTRIES_SEARCHED) if any(filters) else size]
        steps = [step async for step in self._games.steps(head.game_id, min(window) - 1, max(window))]
        names, page, last = await self.names(head, steps), ListHistoryResponse(), window[-1]
        async for step in in_turns(steps[:: window.step]):
            if request.account_id not in ("", step.entry.account_id):
                continue
            lines = lines_in(step, names)
            if not any(filters) or any(_matches(line, request) for line in lines):
                page.entries.append(tell(head, step, names, lines))
            if len(page.entries) == size:
                last = step.entry.version
                break
        page.next_page_token = page_token(str(last + window.step) if last + window.step in versions else "", *query)
        return page

    async def _understand(self, request: ListHistoryRequest, head: Table) -> None:
        """Write each filter as the lines do, or refuse it."""
        if not 0 <= request.seat <= len(head.chairs):
            _refuse("seat", f"from 1 to {len(head.chairs)}")
        if request.kind not in _KINDS.values():
            _refuse("kind", f"one of {', '.join(LineKind)}")
        if request.company:
            request.company = company_named(request.company) or _refuse("company", COMPANY_NAMES)
        if request.round_name:
            request.round_name = round_named(request.round_name) or _refuse("round_name", ROUND_NAMES)
        if request.account_id:
            request.account_id = await self._directory.id_named(request.account_id)


def _refuse(field: str, expected: str) -> NoReturn:
    raise Refused(MalformedField(f"ListHistoryRequest.{field}", expected))


def tell(head: Table, step: GameStep, names: EntryNames, lines: Sequence[Line]) -> HistoryEntry:
    """`head` says whether the entry has been undone."""
    entry = step.entry
    record = RecordProto.FromString(entry.encoded)
    told = HistoryEntry(
        version=entry.version,
        account_id=entry.account_id,
        handle=entry.account_id and names.people.handles.get(entry.account_id, ERASED_HANDLE),
        app=names.apps.get(entry.app_id),
        role=record.role,
        command=record.command,
        events=record.events,
        logic_version=entry.record.logic_version,
        undone=head.timeline.is_undone(entry.version) and any(isinstance(e, MovePlayed) for e in entry.record.events),
        receipt=entry.receipt,
    )
    set_time(told.time, entry.time)
    if entry.record.judged_at:
        set_time(told.judged_at, entry.record.judged_at)
    for text, round_name, kind, role, seats, companies in lines:
        told.lines.add(
            text=text,
            round_name=round_name,
            kind=_KINDS[kind],
            decision=role is not None,
            seats=seats,
            companies=companies,
        )
    return told


def lines_in(step: GameStep, names: EntryNames) -> list[Line]:
    return lines_of(step.before.state, step.entry.record, step.entry.account_id, names.people)


def _matches(line: Line, wanted: ListHistoryRequest) -> bool:
    return (
        wanted.kind in (0, _KINDS[line.kind])
        and wanted.seat in (0, *line.seats)
        and wanted.company in ("", *line.companies)
        and wanted.round_name in ("", line.round)
    )
