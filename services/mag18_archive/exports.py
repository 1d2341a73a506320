"""ExportService: games as files and figures, made from their logs when asked for."""

from collections.abc import AsyncIterator

from mag18.refusal import Kind, Refused
from mag18_api.convert import to_proto
from mag18_api.v1 import export_service_pb2 as pb
from mag18_api.views import summary_of
from mag18_archive.game_files import GameFiles, check_format
from mag18_archive.ledger import ledger_page
from mag18_runtime.callers import Caller, Scope, needs, open_to_anyone, public
from mag18_runtime.runtime import Runtime
from mag18_runtime.workers import Workers
from mag18_shared.exporting import Exporter, chunks
from mag18_shared.game_search import GameSearch
from mag18_shared.games import GameReader
from mag18_store.fairness import batches, in_turns
from mag18_store.keys import checked_id
from mag18_store.logs import Logs
from mag18_table.ledger import series

IDS_PER_ANSWER = 1_000


class Exports:
    def __init__(self, runtime: Runtime, games: GameReader) -> None:
        self._store, self._signer, self._exporter = runtime.store, runtime.signer, Exporter(runtime)
        self._games, self._search, workers = games, GameSearch(runtime), Workers()
        self._files, self._bulk_files = GameFiles(runtime, workers), GameFiles(runtime, workers, can_wait=True)

    @public
    async def ExportGame(self, request: pb.ExportGameRequest, caller: Caller) -> AsyncIterator[pb.ExportGameResponse]:
        table = (await self._games.read(request.game_id, caller)).state
        check_format(request)
        for part in await self._files.parts(summary_of(table), request.format):
            yield part

    @public
    async def ExportGames(
        self, request: pb.ExportGamesRequest, caller: Caller
    ) -> AsyncIterator[pb.ExportGamesResponse]:
        """A game is made into a file only once the one before has been sent."""
        check_format(request)
        reached = request.cursor
        async for game, cursor in self._search.every(request.filter, caller, reached, request.format):
            try:
                parts = await self._bulk_files.parts(game, request.format)
                answers = [pb.ExportGamesResponse(part=part, cursor=reached) for part in parts]
            except Refused as refused:
                if (refusal := refused.refusal).kind in (Kind.UNAVAILABLE, Kind.RESOURCE_EXHAUSTED):
                    raise
                answers = [pb.ExportGamesResponse(refusal=pb.ExportProblem(code=refusal.code, sentence=str(refusal)))]
            answers[0].game.CopyFrom(game)
            answers[-1].last, answers[-1].cursor, reached = True, cursor, cursor
            for answer in answers:
                yield answer

    @public
    async def ListLedger(self, request: pb.ListLedgerRequest, caller: Caller) -> pb.ListLedgerResponse:
        return await ledger_page(self._games, (await self._games.read(request.game_id, caller)).version, request)

    @public
    async def GetSeries(self, request: pb.GetSeriesRequest, caller: Caller) -> pb.GetSeriesResponse:
        table = (await self._games.read(request.game_id, caller)).state
        rounds = [to_proto(each, pb.RoundFigures) async for each in in_turns(series(table.game) if table.game else ())]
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
                async for heads in Logs(self._store, kind).all_heads(partition):
                    log_ids.update(heads)
            ordered = sorted(log_ids)
            for batch in batches(ordered, IDS_PER_ANSWER):
                yield pb.ScanLogsResponse(kind=kind, log_ids=batch)

    @needs(Scope.ADMIN)
    async def ExportLog(self, request: pb.ExportLogRequest, caller: Caller) -> AsyncIterator[pb.ExportLogResponse]:
        logs = Logs(self._store, checked_id(request.kind))
        for chunk in chunks(await self._files.nameless_audit_file(logs, request.log_id)):
            yield pb.ExportLogResponse(chunk=chunk)
