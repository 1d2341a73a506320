"""ExportService: games as files and figures, made from their logs when asked for."""

from collections.abc import AsyncIterator, Sequence

from mag18.refusal import Refused
from mag18.site import write_export
from mag18.words import Seat, of_seat
from mag18_api.convert import MalformedField, to_proto
from mag18_api.v1 import export_service_pb2 as pb
from mag18_audit.file import write_audit_file
from mag18_projection.naming import Naming
from mag18_runtime.callers import Caller, Scope, needs, open_to_anyone
from mag18_runtime.exporting import Exporter, chunks
from mag18_runtime.games import GameLogs
from mag18_runtime.paging import page_size, page_token, position_in
from mag18_runtime.refusals import BadPageToken
from mag18_runtime.runtime import Runtime
from mag18_runtime.workers import Workers
from mag18_store.chain import Entry, unseal
from mag18_store.keys import checked_id
from mag18_store.logs import Logs
from mag18_table.events import GameRecord
from mag18_table.ledger import Posting, ledger, ledger_csv, series
from mag18_table.names import accounts_in
from mag18_table.table import Table

IDS_PER_ANSWER = 1_000
POSTINGS_PER_PAGE, MOST_POSTINGS_PER_PAGE = 1_000, 10_000


def serve_exports(runtime: Runtime, games: GameLogs) -> None:
    runtime.serve(Exports(runtime, games), pb.DESCRIPTOR.services_by_name["ExportService"])


class Exports:
    def __init__(self, runtime: Runtime, games: GameLogs) -> None:
        self._store, self._signer, self._exporter = runtime.store, runtime.signer, Exporter(runtime)
        self._games, self._naming, self._workers = games, Naming(runtime.store, runtime.directory), Workers()

    @needs(Scope.READ)
    async def ExportGame(self, request: pb.ExportGameRequest, caller: Caller) -> AsyncIterator[pb.ExportGameResponse]:
        table = (await self._games.read(request.game_id, caller)).state
        response = pb.ExportGameResponse(version=table.version)
        match request.format:
            case pb.EXPORT_FORMAT_18XX:
                data = await self._site_file(table, response)
            case pb.EXPORT_FORMAT_AUDIT:
                data = await self._audit_file(table, response)
            case pb.EXPORT_FORMAT_LEDGER:
                data = ledger_csv(await self._ledger(table), await self._seat_names(table))
            case _:
                raise Refused(MalformedField("ExportGameRequest.format", "one of 18xx, audit, ledger"))
        for chunk in chunks(data):
            response.chunk.CopyFrom(chunk)
            yield response
            response = pb.ExportGameResponse(version=response.version)

    @needs(Scope.READ)
    async def ListLedger(self, request: pb.ListLedgerRequest, caller: Caller) -> pb.ListLedgerResponse:
        size = page_size(request.page_size, default=POSTINGS_PER_PAGE, limit=MOST_POSTINGS_PER_PAGE)
        position = position_in(request.page_token, "ledger", request.game_id) or "0"
        if not (position.isdecimal() and len(position) < 10):
            raise Refused(BadPageToken())
        table = (await self._games.read(request.game_id, caller)).state
        postings, start, end = await self._ledger(table), int(position), int(position) + size
        return pb.ListLedgerResponse(
            postings=[to_proto(posting, pb.Posting) for posting in postings[start:end]],
            next_page_token=page_token(str(end) if end < len(postings) else "", "ledger", request.game_id),
            version=table.version,
        )

    @needs(Scope.READ)
    async def GetSeries(self, request: pb.GetSeriesRequest, caller: Caller) -> pb.GetSeriesResponse:
        table = (await self._games.read(request.game_id, caller)).state
        rounds = [to_proto(figures, pb.RoundFigures) for figures in series(table.game)] if table.game else []
        return pb.GetSeriesResponse(rounds=rounds, version=table.version)

    @open_to_anyone
    async def ListKeys(self, request: pb.ListKeysRequest, caller: Caller | None) -> pb.ListKeysResponse:
        keys = [key.to_proto() for key in await self._exporter.keys()]
        return pb.ListKeysResponse(keys=keys, current_key_id=self._signer.key_id)

    @needs(Scope.ADMIN)
    async def ScanLogs(self, request: pb.ScanLogsRequest, caller: Caller) -> AsyncIterator[pb.ScanLogsResponse]:
        """Both the indexes and the streams are walked, since either may have lost a log."""
        keys = [key.split(":")[2:] for key in await self._store.scan("log:{*")]
        for kind in sorted({name.partition(".")[0] for name, *_ in keys}):
            log_ids = {key[1] for key in keys if key[0] == kind}
            for partition in self._store.partitions:
                async for heads in Logs(self._store, kind).heads(partition):
                    log_ids.update(heads)
            ordered = sorted(log_ids)
            for at in range(0, len(ordered), IDS_PER_ANSWER):
                yield pb.ScanLogsResponse(kind=kind, log_ids=ordered[at : at + IDS_PER_ANSWER])

    @needs(Scope.ADMIN)
    async def ExportLog(self, request: pb.ExportLogRequest, caller: Caller) -> AsyncIterator[pb.ExportLogResponse]:
        log = await self._exporter.audited(Logs(self._store, checked_id(request.kind)), request.log_id)
        for chunk in chunks(write_audit_file([log], await self._exporter.keys(), {})):
            yield pb.ExportLogResponse(chunk=chunk)

    async def _site_file(self, table: Table, response: pb.ExportGameResponse) -> bytes:
        game, names = table.started_game(), await self._seat_names(table)
        seated = [names.get(chair.seat, of_seat(chair.seat)) for chair in table.chairs]
        export = await self._workers.run(write_export, game, seated)
        response.notes.extend(export.notes)
        for problem in export.problems:
            response.problems.add(action_id=problem.action_id, code=problem.refusal.code, sentence=str(problem))
        return export.data

    async def _audit_file(self, table: Table, response: pb.ExportGameResponse) -> bytes:
        log = await self._exporter.audited(self._games.logs, table.game_id)
        response.version = log.statement.version
        accounts = _accounts([unseal(log.log_id, stored, self._games.model.decode) for stored in log.entries])
        names = await self._naming.names(table, accounts)
        log.imported_names.extend(names.imported.values())
        return write_audit_file([log], await self._exporter.keys(), await self._exporter.handles(accounts))

    async def _ledger(self, table: Table) -> list[Posting]:
        entries = await self._games.entries(table.game_id, 0, table.version)
        return ledger((entry.record, entry.time) for entry in entries)

    async def _seat_names(self, table: Table) -> dict[Seat, str]:
        return (await self._naming.names(table, [chair.account_id for chair in table.chairs])).of_seats(table)


def _accounts(entries: Sequence[Entry[GameRecord]]) -> set[str]:
    return {account_id for entry in entries for account_id in (entry.account_id, *accounts_in(entry.record))}
