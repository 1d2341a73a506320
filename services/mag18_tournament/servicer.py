"""The RPCs of TournamentService. Each turns its request into a command and the outcome into an answer."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from google.protobuf.timestamp_pb2 import Timestamp

from mag18.refusal import Refused
from mag18.spreadsheet import to_csv
from mag18_api.convert import MalformedField, from_proto, to_proto
from mag18_api.v1 import tournament_service_pb2 as pb
from mag18_api.v1.roster_pb2 import RosterReport
from mag18_api.v1.tournament_record_pb2 import TournamentEvent
from mag18_competition import Tournament, TournamentSettings
from mag18_competition import commands as c
from mag18_competition.player import Player
from mag18_competition.refusals import NotEntered
from mag18_competition.roles import FOR_THE_ORGANISER
from mag18_competition.sheets import codes_sheet
from mag18_runtime.callers import Caller, Scope, needs, public
from mag18_runtime.command_rpcs import add_command_rpcs
from mag18_shared.directory import Directory
from mag18_shared.tournaments import TournamentReader
from mag18_tournament.commands.entry import Code, Entry
from mag18_tournament.commands.rosters import RosterFile
from mag18_tournament.commands.submit import TournamentOutcome, Tournaments
from mag18_tournament.queries.exports import Exports
from mag18_tournament.queries.views import Views


class TournamentServicer:
    """An RPC that is named for a command, and has no method here, sends that command and answers with its result."""

    def __init__(
        self,
        logs: TournamentReader,
        tournaments: Tournaments,
        entry: Entry,
        views: Views,
        exports: Exports,
        directory: Directory,
    ) -> None:
        self._logs, self._tournaments, self._entry = logs, tournaments, entry
        self._views, self._exports, self._directory = views, exports, directory

    async def _send(self, kind: type[c.Command], request: Any, caller: Caller) -> pb.TournamentResult:
        """A request has the fields of its command."""
        if kind in (c.CheckInEntrant, c.WithdrawEntrant) and not request.entrant:
            head = await self._logs.read(request.tournament_id, caller)
            request.entrant = _own_number(head.state.tournament, caller)
        if kind is c.ChangeTournamentSettings:
            request.settings.SetInParent()  # A setting that goes back to its default needs no value.
        command = from_proto(request, kind)
        return await self._result(
            await self._tournaments.submit(request.tournament_id, command, caller, request.request_id)
        )

    async def _result(self, outcome: TournamentOutcome) -> pb.TournamentResult:
        tournament_id = outcome.after.state.tournament_id
        events = [event for entry in outcome.entries for event in entry.record.events]
        return pb.TournamentResult(
            tournament_id=tournament_id,
            version=outcome.after.version,
            events=[to_proto(event, TournamentEvent) for event in events],
            receipt=outcome.entries[-1].receipt if events else None,
            lines=await self._views.lines(tournament_id, events),
        )

    @needs(Scope.ORGANISE)
    async def CreateTournament(
        self, request: pb.CreateTournamentRequest, caller: Caller
    ) -> pb.CreateTournamentResponse:
        settings, seed = (
            from_proto(request.settings, TournamentSettings),
            request.seed if request.HasField("seed") else None,
        )
        outcome = await self._tournaments.create(settings, seed, tuple(request.referees), caller, request.request_id)
        return pb.CreateTournamentResponse(result=await self._result(outcome))

    @needs(Scope.ORGANISE)
    async def EnterPlayers(self, request: pb.EnterPlayersRequest, caller: Caller) -> pb.EnterPlayersResponse:
        if request.roster and request.HasField("player"):
            raise Refused(MalformedField("EnterPlayersRequest.player", "unset beside a roster"))
        who = from_proto(request.player, Player) if request.HasField("player") else RosterFile.of(request)
        outcome, codes, roster = await self._entry.enter(
            request.tournament_id, who, request.reason, caller, request.request_id
        )
        sheet = to_csv(*codes_sheet(request.tournament_id, codes))
        result, report = await self._result(outcome), to_proto(roster.report, RosterReport) if roster else None
        return pb.EnterPlayersResponse(result=result, codes=map(_code, codes), codes_csv=sheet, report=report)

    @needs(Scope.ORGANISE)
    async def PreviewRoster(self, request: pb.PreviewRosterRequest, caller: Caller) -> pb.PreviewRosterResponse:
        roster = await self._entry.preview(request.tournament_id, RosterFile.of(request), caller)
        return to_proto(roster, pb.PreviewRosterResponse)

    @needs(Scope.PLAY)
    async def RegisterEntrant(self, request: pb.RegisterEntrantRequest, caller: Caller) -> pb.RegisterEntrantResponse:
        who = from_proto(request.player, Player)
        who = replace(who, name=who.name or (await self._directory.get(caller.account_id)).handle)
        outcome = await self._entry.register(request.tournament_id, who, caller, request.request_id)
        number = _own_number(outcome.after.state.tournament, caller)
        return pb.RegisterEntrantResponse(result=await self._result(outcome), entrant=number)

    @needs(Scope.PLAY)
    async def ClaimEntry(self, request: pb.ClaimEntryRequest, caller: Caller) -> pb.ClaimEntryResponse:
        outcome = await self._entry.claim(request.tournament_id, request.code, caller, request.request_id)
        number = _own_number(outcome.after.state.tournament, caller)
        return pb.ClaimEntryResponse(result=await self._result(outcome), entrant=number)

    @needs(Scope.ORGANISE)
    async def ReissueEntryCode(
        self, request: pb.ReissueEntryCodeRequest, caller: Caller
    ) -> pb.ReissueEntryCodeResponse:
        command = c.ReissueEntryCode(request.entrant)
        outcome, code = await self._entry.new_code(request.tournament_id, command, caller, request.request_id)
        return pb.ReissueEntryCodeResponse(result=await self._result(outcome), code=_code(code))

    @needs(Scope.ORGANISE)
    async def UnclaimEntry(self, request: pb.UnclaimEntryRequest, caller: Caller) -> pb.UnclaimEntryResponse:
        command = c.UnclaimEntry(request.entrant, request.reason)
        outcome, code = await self._entry.new_code(request.tournament_id, command, caller, request.request_id)
        return pb.UnclaimEntryResponse(result=await self._result(outcome), code=_code(code))

    @needs(Scope.ORGANISE)
    async def ApproveEntrant(self, request: pb.ApproveEntrantRequest, caller: Caller) -> pb.ApproveEntrantResponse:
        outcome = await self._entry.approve(request.tournament_id, request.entrant, caller, request.request_id)
        return pb.ApproveEntrantResponse(result=await self._result(outcome))

    @needs(Scope.ORGANISE)
    async def EditEntry(self, request: pb.EditEntryRequest, caller: Caller) -> pb.EditEntryResponse:
        details = {name: getattr(request, name) for name in ("name", "email", "time_zone") if request.HasField(name)}
        command = from_proto(request, c.EditEntry)
        outcome = await self._entry.edit(request.tournament_id, command, details, caller, request.request_id)
        return pb.EditEntryResponse(result=await self._result(outcome))

    @needs(Scope.ORGANISE)
    async def CreateNextSeason(
        self, request: pb.CreateNextSeasonRequest, caller: Caller
    ) -> pb.CreateNextSeasonResponse:
        outcome, codes = await self._entry.next_season(request.tournament_id, request.title, caller, request.request_id)
        result = await self._result(outcome)
        sheet = to_csv(*codes_sheet(result.tournament_id, codes))
        return pb.CreateNextSeasonResponse(result=result, codes=map(_code, codes), codes_csv=sheet)

    @needs(Scope.ORGANISE)
    async def EraseEntrant(self, request: pb.EraseEntrantRequest, caller: Caller) -> pb.EraseEntrantResponse:
        await self._entry.erase(request.tournament_id, request.entrant, caller)
        return pb.EraseEntrantResponse()

    @public
    async def GetTournament(self, request: pb.GetTournamentRequest, caller: Caller) -> pb.GetTournamentResponse:
        view, receipt = await self._views.message(await self._logs.read(request.tournament_id, caller), caller)
        return pb.GetTournamentResponse(view=view, server_time=_now(), receipt=receipt)

    @public
    async def WatchTournament(
        self, request: pb.WatchTournamentRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchTournamentResponse]:
        async for view, receipt in self._views.watch(request.tournament_id, request.after_version, caller):
            yield pb.WatchTournamentResponse(view=view, server_time=_now(), receipt=receipt)

    @public
    async def ListTournaments(self, request: pb.ListTournamentsRequest, caller: Caller) -> pb.ListTournamentsResponse:
        return await self._views.tournaments(request, caller)

    @needs(Scope.READ)
    async def ListTournamentHistory(
        self, request: pb.ListTournamentHistoryRequest, caller: Caller
    ) -> pb.ListTournamentHistoryResponse:
        return await self._views.history(request, caller)

    @public
    async def ExportTournament(
        self, request: pb.ExportTournamentRequest, caller: Caller
    ) -> AsyncIterator[pb.ExportTournamentResponse]:
        async for chunk in self._exports.file(request, caller):
            yield pb.ExportTournamentResponse(chunk=chunk)


def _scope_of(kind: type) -> Scope:
    return Scope.ORGANISE if issubclass(kind, FOR_THE_ORGANISER) else Scope.PLAY


add_command_rpcs(TournamentServicer, pb, c.Command, TournamentServicer._send, _scope_of)


def _now() -> Timestamp:
    now = Timestamp()
    now.GetCurrentTime()
    return now


def _own_number(tournament: Tournament, caller: Caller) -> int:
    entrant = tournament.entrant_of(caller.account_id)
    if entrant is None:
        raise Refused(NotEntered())
    return entrant.number


def _code(code: Code) -> pb.EntryCode:
    number, player, secret = code
    return pb.EntryCode(entrant=number, name=player.name, email=player.email, code=secret)
