"""A tournament as a file."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

from mag18.refusal import Refused
from mag18_api.convert import MalformedField
from mag18_api.v1 import tournament_service_pb2 as pb
from mag18_api.v1.audit_pb2 import AuditedLog
from mag18_api.v1.export_service_pb2 import Chunk
from mag18_audit.file import FileInParts
from mag18_competition.commands import EditEntry
from mag18_competition.instructions import id_of
from mag18_competition.refusals import NotEntered
from mag18_competition.roles import is_member
from mag18_competition.sheets import standings_sheet, tables_sheet
from mag18_runtime.callers import Caller
from mag18_shared.exporting import Exporter, chunks
from mag18_shared.tournaments import Stored, TournamentReader, may_see_roster
from mag18_store.chain import unseal
from mag18_store.fairness import in_turns
from mag18_store.head import Head
from mag18_store.logs import Logs
from mag18_store.model import Snapshot
from mag18_tournament.entrant_store import Entrants
from mag18_tournament.long_work import LongWork
from mag18_tournament.queries.rendering import as_csv
from mag18_tournament.queries.views import Views

_SHEETS = {pb.TOURNAMENT_EXPORT_FORMAT_STANDINGS: standings_sheet, pb.TOURNAMENT_EXPORT_FORMAT_TABLES: tables_sheet}


class Exports:
    def __init__(
        self,
        logs: TournamentReader,
        games: Logs,
        entrants: Entrants,
        views: Views,
        long_work: LongWork,
        exporter: Exporter,
    ) -> None:
        self._logs, self._games, self._entrants = logs, games, entrants
        self._views, self._long_work, self._exporter = views, long_work, exporter

    async def file(self, request: pb.ExportTournamentRequest, caller: Caller) -> AsyncIterator[Chunk]:
        head = await self._logs.read(request.tournament_id, caller)
        if sheet := _SHEETS.get(request.format):
            state = head.state.tournament
            names = await self._views.names(head.state, may_see_roster(state, caller))
            for chunk in chunks(await self._long_work.show(state, as_csv, request.tournament_id, names, sheet)):
                yield chunk
            return
        if request.format != pb.TOURNAMENT_EXPORT_FORMAT_AUDIT:
            raise Refused(MalformedField("ExportTournamentRequest.format", "one of audit, standings, tables"))
        caller.require_token()
        if not (caller.is_admin or is_member(head.state.tournament, caller.account_id)):
            raise Refused(NotEntered())
        offset = 0
        async for part in self._audit_file(request.tournament_id):
            for chunk in chunks(part, offset):
                yield chunk
            offset += len(part)

    async def _audit_file(self, tournament_id: str) -> AsyncIterator[bytes]:
        head, games, names, time = await self._moment(tournament_id)
        state, exporter, file = head.state.tournament, self._exporter, FileInParts()
        own = await exporter.audited(self._logs.logs, tournament_id, Head(head.version, head.hash), time)
        own.entrant_names.update(names)
        accounts = {*state.game_referees, *await _senders(own)}
        yield file.add(own)
        for game_id, game_head in games.items():
            if game_head.version:
                game = await exporter.audited(self._games, game_id, game_head, time)
                accounts |= await _senders(game)
                yield file.add(game)
        yield file.close(await exporter.keys(), await exporter.handles(accounts), exporter.signer, time)

    async def _moment(self, tournament_id: str) -> tuple[Snapshot[Stored], dict[str, Head], dict[int, str], datetime]:
        """The tournament and its games' heads, such that each log holds the cause of all that the others hold.

        The games are read after the tournament, so they have every result that it has heard. If it gave an order
        meanwhile, they might have that too, so they are read again. So are the names, if one was corrected.
        """
        head = await self._logs.load(tournament_id)
        while True:
            orders = _orders(head.state)
            games, time = await self._games.heads_of(orders), datetime.now(UTC)
            names = await self._entrants.names(tournament_id, head.state.tournament.numbers)
            later = await self._logs.load(tournament_id)
            if _orders(later.state) == orders and not await self._was_edited(head, later):
                return head, {game_id: games[game_id] for game_id in orders}, names, time
            head = later

    async def _was_edited(self, head: Snapshot[Stored], later: Snapshot[Stored]) -> bool:
        entries = await self._logs.entries(head.state.tournament_id, head.version, later.version)
        return any(isinstance(entry.record.command, EditEntry) for entry in entries)


def _orders(stored: Stored) -> dict[str, int]:
    """How many acts have been ordered in each game that was asked for."""
    return {id_of(stored.tournament_id, game): len(game.acts) for game in stored.tournament.games}


async def _senders(log: AuditedLog) -> set[str]:
    return {unseal(log.log_id, stored, bytes).account_id async for stored in in_turns(log.entries)}
