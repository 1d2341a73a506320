"""`client.tournaments`: hosting, entering and following tournaments."""

from collections.abc import AsyncGenerator, Iterable, Mapping
from contextlib import aclosing
from datetime import datetime
from typing import Any, Literal

from google.protobuf.message import Message

from mag18_api.convert import to_proto
from mag18_api.v1 import roster_pb2, tournament_settings_pb2
from mag18_api.v1 import tournament_service_pb2 as pb
from mag18_api.v1.tournament_view_pb2 import TournamentHistoryEntry, TournamentSummary, TournamentView
from mag18_client.connection import Connection
from mag18_competition.roster.report import RosterOptions
from mag18_competition.settings import TournamentSettings, with_changes

Format = Literal["audit", "standings", "tables"]

SEATING_SECONDS = 60.0
"""Nearly any command can end a round, and so wait for the next to be seated."""

ROSTER_SECONDS = 60.0

_DEFAULTS = TournamentSettings()
_UNSAID = RosterOptions()


class Tournaments:
    """Entrants, rounds, tables and seats are numbered from 1. A reason stays in the log for good."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def create(
        self,
        settings: TournamentSettings = _DEFAULTS,
        *,
        seed: int | None = None,
        referees: Iterable[str] = (),
        request_id: str = "",
    ) -> pb.TournamentResult:
        """You are its organiser. `referees` are account ids."""
        chosen = to_proto(settings, tournament_settings_pb2.TournamentSettings)
        request = pb.CreateTournamentRequest(request_id=request_id, settings=chosen, seed=seed, referees=referees)
        return await self._send(request, pb.CreateTournamentResponse)

    async def enter(
        self,
        tournament_id: str,
        roster: bytes,
        *,
        encoding: str = "",
        options: RosterOptions = _UNSAID,
        reason: str = "",
    ) -> pb.EnterPlayersResponse:
        """Enter everybody in a CSV file or a workbook, or nobody.

        The answer has their codes, which are not shown again, and a report of the columns and rows that were left out.
        """
        said = to_proto(options, roster_pb2.RosterOptions)
        request = pb.EnterPlayersRequest(
            tournament_id=tournament_id, roster=roster, encoding=encoding, options=said, reason=reason
        )
        return await self._connection.call(request, pb.EnterPlayersResponse, attempt_seconds=ROSTER_SECONDS)

    async def preview_roster(
        self, tournament_id: str, roster: bytes, *, encoding: str = "", options: RosterOptions = _UNSAID
    ) -> pb.PreviewRosterResponse:
        """Whom `enter` would enter, with its report and every faulty row. Nothing is stored."""
        said = to_proto(options, roster_pb2.RosterOptions)
        request = pb.PreviewRosterRequest(tournament_id=tournament_id, roster=roster, encoding=encoding, options=said)
        return await self._connection.call(request, pb.PreviewRosterResponse, attempt_seconds=ROSTER_SECONDS)

    async def add(
        self,
        tournament_id: str,
        name: str,
        *,
        email: str = "",
        rating: float | None = None,
        time_zone: str = "",
        reason: str = "",
    ) -> pb.EnterPlayersResponse:
        """Enter one player."""
        player = pb.PlayerDetails(name=name, email=email, rating=rating, time_zone=time_zone)
        request = pb.EnterPlayersRequest(tournament_id=tournament_id, player=player, reason=reason)
        return await self._connection.call(request, pb.EnterPlayersResponse)

    async def register(
        self, tournament_id: str, name: str = "", *, email: str = "", rating: float | None = None, time_zone: str = ""
    ) -> pb.RegisterEntrantResponse:
        """Enter yourself, by default under your handle."""
        player = pb.PlayerDetails(name=name, email=email, rating=rating, time_zone=time_zone)
        request = pb.RegisterEntrantRequest(tournament_id=tournament_id, player=player)
        return await self._connection.call(request, pb.RegisterEntrantResponse)

    async def claim(self, tournament_id: str, code: str) -> pb.ClaimEntryResponse:
        """Take up an entry, and with it accept all its seats."""
        request = pb.ClaimEntryRequest(tournament_id=tournament_id, code=code)
        return await self._connection.call(request, pb.ClaimEntryResponse)

    async def reissue(self, tournament_id: str, entrant: int) -> pb.EntryCode:
        request = pb.ReissueEntryCodeRequest(tournament_id=tournament_id, entrant=entrant)
        return (await self._connection.call(request, pb.ReissueEntryCodeResponse)).code

    async def erase(self, tournament_id: str, entrant: int) -> None:
        """Forget an entrant's name, email, time zone and code. Their results stay."""
        request = pb.EraseEntrantRequest(tournament_id=tournament_id, entrant=entrant)
        await self._connection.call(request, pb.EraseEntrantResponse)

    async def check_in(self, tournament_id: str, entrant: int = 0) -> pb.TournamentResult:
        """Yourself, unless another is named."""
        request = pb.CheckInEntrantRequest(tournament_id=tournament_id, entrant=entrant)
        return await self._send(request, pb.CheckInEntrantResponse)

    async def withdraw(self, tournament_id: str, entrant: int = 0, *, reason: str) -> pb.TournamentResult:
        """Yourself, unless another is named."""
        request = pb.WithdrawEntrantRequest(tournament_id=tournament_id, entrant=entrant, reason=reason)
        return await self._send(request, pb.WithdrawEntrantResponse)

    async def reinstate(self, tournament_id: str, entrant: int, *, reason: str) -> pb.TournamentResult:
        request = pb.ReinstateEntrantRequest(tournament_id=tournament_id, entrant=entrant, reason=reason)
        return await self._send(request, pb.ReinstateEntrantResponse)

    async def no_show(self, tournament_id: str, entrant: int, *, reason: str) -> pb.TournamentResult:
        """Take an entrant out of this round's unfinished games."""
        request = pb.RecordNoShowRequest(tournament_id=tournament_id, entrant=entrant, reason=reason)
        return await self._send(request, pb.RecordNoShowResponse)

    async def substitute(
        self, tournament_id: str, entrant: int, substitute: int | None = None, *, reason: str
    ) -> pb.TournamentResult:
        """Give an entrant's unfinished games to another, by default the first alternate."""
        request = pb.SubstituteEntrantRequest(
            tournament_id=tournament_id, entrant=entrant, substitute=substitute, reason=reason
        )
        return await self._send(request, pb.SubstituteEntrantResponse)

    async def penalise(self, tournament_id: str, entrant: int, points: float, *, reason: str) -> pb.TournamentResult:
        """A negative number gives points back."""
        request = pb.PenaliseEntrantRequest(tournament_id=tournament_id, entrant=entrant, points=points, reason=reason)
        return await self._send(request, pb.PenaliseEntrantResponse)

    async def advance(self, tournament_id: str, *, hold: bool = False) -> pb.TournamentResult:
        """Take the next step: open check-in, seat a round, or finish. A round on `hold` waits for `start`."""
        request = pb.AdvanceTournamentRequest(tournament_id=tournament_id, hold=hold)
        return await self._send(request, pb.AdvanceTournamentResponse)

    async def set_deadline(
        self, tournament_id: str, deadline: datetime, *, reason: str, round: int = 0
    ) -> pb.TournamentResult:
        request = pb.SetRoundDeadlineRequest(tournament_id=tournament_id, round=round, reason=reason)
        request.deadline.FromDatetime(deadline)
        return await self._send(request, pb.SetRoundDeadlineResponse)

    async def call_time(self, tournament_id: str, table: int, *, reason: str, round: int = 0) -> pb.TournamentResult:
        """Have a table scored as it stands, by default in the latest round in which it is in play."""
        request = pb.CallTableTimeRequest(tournament_id=tournament_id, round=round, table=table, reason=reason)
        return await self._send(request, pb.CallTableTimeResponse)

    async def enter_scores(
        self,
        tournament_id: str,
        round: int,
        table: int,
        scores: Iterable[int],
        *,
        forfeited_seats: Iterable[int] = (),
        restored_seats: Iterable[int] = (),
        end_game: bool = False,
        reason: str,
    ) -> pb.TournamentResult:
        """Type in a game played on cardboard, or correct a result. The scores are in seat order.

        Seats that had forfeited still do, unless restored. A game that is being played needs `end_game`.
        """
        request = pb.EnterTableScoresRequest(
            tournament_id=tournament_id,
            round=round,
            table=table,
            scores=scores,
            forfeited_seats=forfeited_seats,
            restored_seats=restored_seats,
            end_game=end_game,
            reason=reason,
        )
        return await self._send(request, pb.EnterTableScoresResponse)

    async def set_referees(self, tournament_id: str, referees: Iterable[str], *, reason: str) -> pb.TournamentResult:
        request = pb.SetTournamentRefereesRequest(tournament_id=tournament_id, referees=referees, reason=reason)
        return await self._send(request, pb.SetTournamentRefereesResponse)

    async def abandon(self, tournament_id: str, *, reason: str) -> pb.TournamentResult:
        request = pb.AbandonTournamentRequest(tournament_id=tournament_id, reason=reason)
        return await self._send(request, pb.AbandonTournamentResponse)

    async def change_settings(
        self, tournament_id: str, changes: Mapping[str, Any], *, reason: str
    ) -> pb.TournamentResult:
        """Such as `{"rounds": 4, "game.clock": None}`. Only those that touch no played round can be changed."""
        chosen = to_proto(with_changes(_DEFAULTS, changes), tournament_settings_pb2.TournamentSettings)
        request = pb.ChangeTournamentSettingsRequest(
            tournament_id=tournament_id, settings=chosen, fields=changes, reason=reason
        )
        return await self._send(request, pb.ChangeTournamentSettingsResponse)

    async def unclaim(self, tournament_id: str, entrant: int, *, reason: str) -> pb.EntryCode:
        """Free an entry from the account that claimed it, and give its new code."""
        request = pb.UnclaimEntryRequest(tournament_id=tournament_id, entrant=entrant, reason=reason)
        return (await self._connection.call(request, pb.UnclaimEntryResponse)).code

    async def next_season(self, tournament_id: str, title: str) -> pb.CreateNextSeasonResponse:
        """Create a finished league's next season. The answer has its id and the players' new codes."""
        request = pb.CreateNextSeasonRequest(tournament_id=tournament_id, title=title)
        return await self._connection.call(request, pb.CreateNextSeasonResponse, attempt_seconds=ROSTER_SECONDS)

    async def edit(
        self,
        tournament_id: str,
        entrant: int,
        *,
        reason: str,
        name: str | None = None,
        email: str | None = None,
        time_zone: str | None = None,
        rating: float | None = None,
        unrated: bool = False,
        division: int | None = None,
    ) -> pb.TournamentResult:
        """What is not given stays as it is."""
        request = pb.EditEntryRequest(
            tournament_id=tournament_id,
            entrant=entrant,
            reason=reason,
            name=name,
            email=email,
            time_zone=time_zone,
            rating=rating,
            unrated=unrated,
            division=division,
        )
        return await self._send(request, pb.EditEntryResponse)

    async def approve(self, tournament_id: str, entrant: int) -> pb.TournamentResult:
        """Admit somebody who has registered for a private tournament."""
        request = pb.ApproveEntrantRequest(tournament_id=tournament_id, entrant=entrant)
        return await self._send(request, pb.ApproveEntrantResponse)

    async def remove(self, tournament_id: str, entrant: int, *, reason: str) -> pb.TournamentResult:
        """Withdraw an entrant or turn down an applicant, and end their access."""
        request = pb.RemoveEntrantRequest(tournament_id=tournament_id, entrant=entrant, reason=reason)
        return await self._send(request, pb.RemoveEntrantResponse)

    async def disqualify(self, tournament_id: str, entrant: int, *, reason: str) -> pb.TournamentResult:
        """Withdraw an entrant and rank them last, even after the end. `reinstate` takes that back."""
        request = pb.DisqualifyEntrantRequest(tournament_id=tournament_id, entrant=entrant, reason=reason)
        return await self._send(request, pb.DisqualifyEntrantResponse)

    async def move(self, tournament_id: str, entrant: int, table: int, *, reason: str) -> pb.TournamentResult:
        """To a table of the latest round that has not begun."""
        request = pb.MoveEntrantRequest(tournament_id=tournament_id, entrant=entrant, table=table, reason=reason)
        return await self._send(request, pb.MoveEntrantResponse)

    async def swap(self, tournament_id: str, entrant: int, other: int, *, reason: str) -> pb.TournamentResult:
        """Have two entrants change places in the latest round, at tables that have not begun."""
        request = pb.SwapEntrantsRequest(tournament_id=tournament_id, entrant=entrant, other=other, reason=reason)
        return await self._send(request, pb.SwapEntrantsResponse)

    async def start(self, tournament_id: str) -> pb.TournamentResult:
        """Start the round that was seated and held."""
        request = pb.StartRoundRequest(tournament_id=tournament_id)
        return await self._send(request, pb.StartRoundResponse)

    async def take_back(
        self, tournament_id: str, round: int, *, reason: str, discard_results: bool = False
    ) -> pb.TournamentResult:
        """Take back the latest round, and end its games."""
        request = pb.TakeBackRoundRequest(
            tournament_id=tournament_id, round=round, reason=reason, discard_results=discard_results
        )
        return await self._send(request, pb.TakeBackRoundResponse)

    async def reseat(
        self, tournament_id: str, round: int, *, reason: str, discard_results: bool = False, hold: bool = False
    ) -> pb.TournamentResult:
        """Seat the latest round again, from the standings as they are now."""
        request = pb.ReseatRoundRequest(
            tournament_id=tournament_id, round=round, reason=reason, discard_results=discard_results, hold=hold
        )
        return await self._send(request, pb.ReseatRoundResponse)

    async def void(
        self, tournament_id: str, round: int, table: int, *, reason: str, replay: bool = False
    ) -> pb.TournamentResult:
        """Have a table count for nobody, or be played again."""
        request = pb.VoidTableResultRequest(
            tournament_id=tournament_id, round=round, table=table, reason=reason, replay=replay
        )
        return await self._send(request, pb.VoidTableResultResponse)

    async def withdraw_scores(self, tournament_id: str, round: int, table: int, *, reason: str) -> pb.TournamentResult:
        """Take back a table's typed scores."""
        request = pb.WithdrawTableScoresRequest(tournament_id=tournament_id, round=round, table=table, reason=reason)
        return await self._send(request, pb.WithdrawTableScoresResponse)

    async def retry(self, tournament_id: str, round: int, table: int, *, reason: str) -> pb.TournamentResult:
        """Ask again for what a table's game refused."""
        request = pb.RetryTableRequest(tournament_id=tournament_id, round=round, table=table, reason=reason)
        return await self._send(request, pb.RetryTableResponse)

    async def finish(self, tournament_id: str, *, reason: str) -> pb.TournamentResult:
        """Finish on the results so far. Tables still in play do not count."""
        request = pb.FinishTournamentRequest(tournament_id=tournament_id, reason=reason)
        return await self._send(request, pb.FinishTournamentResponse)

    async def resume(self, tournament_id: str, *, reason: str) -> pb.TournamentResult:
        """Take back the finish, so that more rounds can be played."""
        request = pb.ResumeTournamentRequest(tournament_id=tournament_id, reason=reason)
        return await self._send(request, pb.ResumeTournamentResponse)

    async def announce(self, tournament_id: str, text: str) -> pb.TournamentResult:
        """Put a text in the inbox of every entrant and referee."""
        request = pb.MakeAnnouncementRequest(tournament_id=tournament_id, text=text)
        return await self._send(request, pb.MakeAnnouncementResponse)

    async def get(self, tournament_id: str) -> TournamentView:
        """Its standings, tables and progress."""
        request = pb.GetTournamentRequest(tournament_id=tournament_id)
        return (await self._connection.call(request, pb.GetTournamentResponse)).view

    async def watch(self, tournament_id: str) -> AsyncGenerator[TournamentView]:
        """The view, now and after each change. It never ends, since results can be corrected."""
        request = pb.WatchTournamentRequest(tournament_id=tournament_id)
        async with aclosing(
            self._connection.watch(request, pb.WatchTournamentResponse, lambda answer: answer.view.version)
        ) as answers:
            async for answer in answers:
                yield answer.view

    async def list(self, *, mine: bool = False, page_size: int = 0) -> AsyncGenerator[TournamentSummary]:
        """The public tournaments, or those that you have a part in, newest first."""
        request = pb.ListTournamentsRequest(mine=mine, page_size=page_size)
        async for page in self._connection.pages(request, pb.ListTournamentsResponse):
            for summary in page.tournaments:
                yield summary

    async def history(
        self, tournament_id: str, *, page_size: int = 500, newest_first: bool = False
    ) -> AsyncGenerator[TournamentHistoryEntry]:
        request = pb.ListTournamentHistoryRequest(
            tournament_id=tournament_id, page_size=page_size, newest_first=newest_first
        )
        async for page in self._connection.pages(request, pb.ListTournamentHistoryResponse):
            for entry in page.entries:
                yield entry

    async def export(self, tournament_id: str, format: Format) -> bytes:
        """Its log and its games for `mag18 audit verify`, or its standings or tables as CSV."""
        kind = pb.TournamentExportFormat.Value(f"TOURNAMENT_EXPORT_FORMAT_{format.upper()}")
        request, data = pb.ExportTournamentRequest(tournament_id=tournament_id, format=kind), bytearray()
        async for answer in self._connection.watch(request, pb.ExportTournamentResponse):
            data[answer.chunk.offset :] = answer.chunk.data  # A stream that broke starts again from 0.
        return bytes(data)

    async def _send(self, request: Message, response: type[Message]) -> pb.TournamentResult:
        answer: Any = await self._connection.call(request, response, attempt_seconds=SEATING_SECONDS)
        result: pb.TournamentResult = answer.result
        return result
