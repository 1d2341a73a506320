"""The RPCs of GameService that add nothing to a log: titles, links, the plan of a rematch, and private notes."""

from mag18.refusal import Refused
from mag18_api.v1 import game_service_pb2 as pb
from mag18_api.views import summary_of
from mag18_game.commands.rematches import Rematches
from mag18_game.links import Links
from mag18_game.note_store import NoteStore
from mag18_runtime.callers import Caller, Scope, needs
from mag18_runtime.runtime import Runtime
from mag18_shared.directory import Directory
from mag18_shared.games import GameReader
from mag18_shared.naming import Naming
from mag18_shared.titles import Title, Titles, checked_title
from mag18_store.errors import NoSuchLog
from mag18_store.keys import checked_id
from mag18_table.access import check_host, members
from mag18_table.refusals import BadInvitationLink
from mag18_table.state import GameStatus


class BesideTheLog:
    def __init__(self, runtime: Runtime) -> None:
        self._logs, directory = runtime.shared(GameReader), runtime.shared(Directory)
        self._titles, self._notes = runtime.shared(Titles), runtime.shared(NoteStore)
        self._links, self._rematches = Links(runtime), Rematches(self._logs, directory)
        self._naming = Naming(runtime.store, directory)

    @needs(Scope.PLAY)
    async def SetTitle(self, request: pb.SetTitleRequest, caller: Caller) -> pb.SetTitleResponse:
        table, text = (await self._logs.read(request.game_id, caller)).state, checked_title(request.title)
        if text or not caller.is_admin:
            check_host(table, caller.account_id)
        if text:
            table.require(GameStatus.WAITING)
        await self._titles.set(request.game_id, Title(text, caller.account_id))
        return pb.SetTitleResponse(title=text)

    @needs(Scope.PLAY)
    async def GetInvitationLink(
        self, request: pb.GetInvitationLinkRequest, caller: Caller
    ) -> pb.GetInvitationLinkResponse:
        table = (await self._logs.read(request.game_id, caller)).state
        check_host(table, caller.account_id)
        return pb.GetInvitationLinkResponse(link=await self._links.of(table))

    @needs(Scope.READ)
    async def PreviewInvitation(
        self, request: pb.PreviewInvitationRequest, caller: Caller
    ) -> pb.PreviewInvitationResponse:
        """A member may look with any link, so that one who opens it a second time finds the game."""
        admits = await self._links.check(request.game_id, caller.account_id, request.link_secret)
        try:
            table = (await self._logs.load(request.game_id)).state
        except Refused as refused:
            raise Refused(BadInvitationLink()) if isinstance(refused.refusal, NoSuchLog) else refused from None
        if not (admits(table) or caller.account_id in members(table)):
            raise Refused(BadInvitationLink())
        game = summary_of(table)
        await self._naming.fill_in(game)
        return pb.PreviewInvitationResponse(game=game)

    @needs(Scope.PLAY)
    async def PlanRematch(self, request: pb.PlanRematchRequest, caller: Caller) -> pb.PlanRematchResponse:
        return await self._rematches.plan(request.game_id, caller)

    @needs(Scope.PLAY)
    async def SetNote(self, request: pb.SetNoteRequest, caller: Caller) -> pb.SetNoteResponse:
        """A note stays its writer's to read and to delete, even once they may no longer see the game."""
        if request.text:
            await self._logs.read(request.game_id, caller)
        expected = request.expected_revision if request.HasField("expected_revision") else None
        note = await self._notes.set(caller.account_id, checked_id(request.game_id), request.text, expected)
        return pb.SetNoteResponse(note=note)

    @needs(Scope.PLAY)
    async def GetNote(self, request: pb.GetNoteRequest, caller: Caller) -> pb.GetNoteResponse:
        note = await self._notes.get(caller.account_id, checked_id(request.game_id))
        if not note.text:  # A mistyped id must not look like a note that has been lost.
            await self._logs.read(request.game_id, caller)
        return pb.GetNoteResponse(note=note)
