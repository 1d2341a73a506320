"""Views, watches, lists and history. All but lists are made from the logs, and so never lag behind a command."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import NamedTuple

from cachetools import TTLCache

from mag18_api.convert import to_proto
from mag18_api.v1 import tournament_record_pb2
from mag18_api.v1 import tournament_service_pb2 as pb
from mag18_api.v1 import tournament_view_pb2 as view_pb
from mag18_api.v1.log_pb2 import Receipt
from mag18_competition.events import Event
from mag18_competition.narration import accounts_in, entrants_in, narrate
from mag18_competition.reasons import without_reasons
from mag18_competition.roles import is_member
from mag18_runtime.callers import Caller
from mag18_runtime.paging import numbers_in, page_size, page_token, position_in
from mag18_shared.account import ERASED_HANDLE
from mag18_shared.directory import Directory
from mag18_shared.tournament_lists import MEMBER, PUBLIC, TournamentLists
from mag18_shared.tournaments import Stored, TournamentReader, may_see_roster
from mag18_store.feeds import LogFeed
from mag18_store.model import Snapshot
from mag18_tournament.entrant_store import Entrants
from mag18_tournament.long_work import LongWork
from mag18_tournament.queries.rendering import as_message

CACHED_VIEWS, CACHE_SECONDS = 64, 1.0
WATCH_PAUSE_SECONDS = 0.25
HISTORY_PAGE_BYTES = 2**20


class Shown(NamedTuple):
    view: view_pb.TournamentView
    receipt: Receipt | None


class Views:
    def __init__(
        self,
        logs: TournamentReader,
        entrants: Entrants,
        lists: TournamentLists,
        directory: Directory,
        long_work: LongWork,
    ) -> None:
        self._logs, self._entrants, self._lists, self._directory = logs, entrants, lists, directory
        self._views: TTLCache[tuple[bytes, bool], asyncio.Task[Shown]] = TTLCache(CACHED_VIEWS, CACHE_SECONDS)
        self._long_work, self.feed = long_work, LogFeed(logs.logs)

    async def message(self, head: Snapshot[Stored], caller: Caller) -> Shown:
        """Made once for all who ask at about the same time. It is not kept long, since a name may be erased."""
        with_roster = may_see_roster(head.state.tournament, caller)
        if (making := self._views.get((head.hash, with_roster))) is None:
            making = self._views[head.hash, with_roster] = asyncio.create_task(self._message(head, with_roster))
        return await asyncio.shield(making)

    async def watch(self, tournament_id: str, version: int, caller: Caller) -> AsyncIterator[Shown]:
        async for _ in self.feed.changes(tournament_id):
            head = await self._logs.read(tournament_id, caller)
            if head.version != version:
                version = head.version
                yield await self.message(head, caller)
                await asyncio.sleep(WATCH_PAUSE_SECONDS)

    async def tournaments(self, request: pb.ListTournamentsRequest, caller: Caller) -> pb.ListTournamentsResponse:
        if request.mine:
            caller.require_token()
        size = page_size(request.page_size)
        owner = caller.account_id if request.mine else ""
        topic, after = MEMBER.format(owner) if owner else PUBLIC, position_in(request.page_token, "tournaments", owner)
        positions = await self._lists.positions([topic], after, size + 1, backwards=True)
        return pb.ListTournamentsResponse(
            tournaments=[row.summary for row in await self._lists.rows(positions[:size])],
            next_page_token=page_token(positions[size - 1] if positions[size:] else "", "tournaments", owner),
        )

    async def history(
        self, request: pb.ListTournamentHistoryRequest, caller: Caller
    ) -> pb.ListTournamentHistoryResponse:
        tournament_id, page = request.tournament_id, pb.ListTournamentHistoryResponse()
        query = "tournament history backwards" if request.newest_first else "tournament history", tournament_id
        (last_told,) = numbers_in(request.page_token, *query)
        head, size_bytes = await self._logs.read(tournament_id, caller), 0
        takes_part = caller.is_admin or is_member(head.state.tournament, caller.account_id)
        size = page_size(request.page_size)
        if request.newest_first:
            upto = min(last_told - 1, head.version) if last_told else head.version
            entries = (await self._logs.entries(tournament_id, max(upto - size, 0), upto))[::-1]
        else:
            entries = await self._logs.entries(tournament_id, last_told, last_told + size)
        for entry in entries:
            record = entry.record if takes_part else without_reasons(entry.record)
            told = page.entries.add(
                version=entry.version,
                time=entry.time,
                account_id=entry.account_id,
                handle=(await self._directory.handles([entry.account_id])).get(entry.account_id),
                app=await self._directory.app(entry.account_id, entry.app_id),
                record=to_proto(record, tournament_record_pb2.TournamentRecord),
                lines=await self.lines(tournament_id, record.events),
            )
            last_told, size_bytes = entry.version, size_bytes + told.ByteSize()
            if size_bytes > HISTORY_PAGE_BYTES:
                break
        if last_told > 1 if request.newest_first else last_told < head.version:
            page.next_page_token = page_token(str(last_told), *query)
        return page

    async def lines(self, tournament_id: str, events: Sequence[Event]) -> list[str]:
        names = await self._entrants.names(tournament_id, entrants_in(events))
        return list(narrate(events, names, await self._directory.handles(accounts_in(events))))

    async def names(self, stored: Stored, with_roster: bool) -> Mapping[int, str]:
        """The entrants' names, or else the handles of those who have one."""
        if with_roster:
            return await self._entrants.names(stored.tournament_id, stored.tournament.numbers)
        accounts = {each.number: each.account_id for each in stored.tournament.entrants if each.account_id}
        handles = await self._directory.handles(accounts.values())
        return {number: handles[each] for number, each in accounts.items() if handles[each] != ERASED_HANDLE}

    async def _message(self, head: Snapshot[Stored], with_roster: bool) -> Shown:
        tournament_id, state = head.state.tournament_id, head.state.tournament
        names = await self.names(head.state, with_roster)
        shown = await self._long_work.show(state, as_message, tournament_id, head.version, names)
        message = view_pb.TournamentView.FromString(shown)
        accounts = (*state.game_referees, *(each.account_id or "" for each in state.entrants))
        message.handles.update(await self._directory.handles(accounts))
        if not with_roster:
            message.ClearField("announcements")
            for entrant in message.entrants:
                entrant.ClearField("rating")
        return Shown(message, await self._logs.receipt(tournament_id, head))
