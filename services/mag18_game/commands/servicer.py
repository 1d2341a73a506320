"""The RPCs of GameService. Each turns its request into a command and the outcome into an answer."""

from collections.abc import AsyncIterator, Callable
from typing import Any

from mag18.refusal import Refused
from mag18.words import OldRule
from mag18_api.convert import MalformedField, enum_numbers, from_proto, to_proto
from mag18_api.v1 import game_service_pb2 as pb
from mag18_api.v1 import orders_pb2, words_pb2
from mag18_competition.impartiality import check_may_rule_at_tables
from mag18_game.commands.beside_the_log import BesideTheLog
from mag18_game.commands.create_game import GameCreator
from mag18_game.commands.give_orders import OrderTaker
from mag18_game.commands.move_stream import answer_each
from mag18_game.commands.results import result_of
from mag18_game.commands.submit import Games
from mag18_game.order_store import OrderBook
from mag18_runtime.callers import Caller, Scope, needs
from mag18_runtime.command_rpcs import add_command_rpcs
from mag18_runtime.concurrency import Lane
from mag18_runtime.runtime import Runtime
from mag18_shared.tournaments import TournamentReader
from mag18_store.fairness import take_turn
from mag18_table import commands
from mag18_table.access import own_seat
from mag18_table.copies import CopyPlan
from mag18_table.seating import accounts_named

_OLD_RULES = enum_numbers(OldRule, words_pb2.OldRule.DESCRIPTOR)


class GameServicer(BesideTheLog):
    """An RPC that is named for a command, and has no method here, sends that command and answers with its result."""

    def __init__(
        self,
        runtime: Runtime,
        games: Games,
        creator: GameCreator,
        order_book: OrderBook,
        order_taker: OrderTaker,
        orders_changed: Callable[[str], None],
    ) -> None:
        super().__init__(runtime)
        self._games, self._creator, self._queues = games, creator, runtime.admission.queues
        self._order_book, self._order_taker, self._orders_changed = order_book, order_taker, orders_changed
        self._tournaments = runtime.shared(TournamentReader)

    async def _send(self, kind: type[commands.Command], request: Any, caller: Caller) -> pb.CommandResult:
        """A request has the fields of its command, and of the options that apply to it."""
        command = from_proto(request, kind)
        version = _expected_version(request)
        if account_ids := accounts_named(command):
            await self._creator.check_accounts(account_ids)
        if isinstance(command, commands.Intervene):
            await self._check_impartial(request.game_id, caller)
        dry_run = getattr(request, "dry_run", False)
        secret = getattr(request, "link_secret", "")
        link = await self._links.check(request.game_id, caller.account_id, secret) if secret else None
        outcome = await self._games.submit(request.game_id, command, caller, request.request_id, version, dry_run, link)
        if with_legal_moves := getattr(request, "with_legal_moves", False):
            await take_turn()
        return result_of(outcome, with_legal_moves)

    async def _check_impartial(self, game_id: str, caller: Caller) -> None:
        table = (await self._logs.read(game_id, caller)).state
        tournament_id, may_rule = (
            table.created.origin.tournament_id,
            caller.is_admin or caller.account_id in table.referees,
        )
        if tournament_id and table.settings.rated and may_rule:
            check_may_rule_at_tables((await self._tournaments.load(tournament_id)).state.tournament, caller.account_id)

    @needs(Scope.PLAY)
    async def CreateGame(self, request: pb.CreateGameRequest, caller: Caller) -> pb.CreateGameResponse:
        command = from_proto(request, commands.CreateGame)
        outcome = await self._creator.create(command, caller, request.request_id, request.title)
        return pb.CreateGameResponse(result=result_of(outcome))

    @needs(Scope.PLAY)
    async def SetInvitationLink(
        self, request: pb.SetInvitationLinkRequest, caller: Caller
    ) -> pb.SetInvitationLinkResponse:
        result = await self._send(commands.SetInvitationLink, request, caller)
        table = (await self._logs.load_at(request.game_id, result.version)).state
        return pb.SetInvitationLinkResponse(result=result, link=await self._links.of(table))

    @needs(Scope.PLAY)
    def PlayMoves(
        self, requests: AsyncIterator[pb.PlayMovesRequest], caller: Caller
    ) -> AsyncIterator[pb.PlayMovesResponse]:
        async def play(request: pb.PlayMovesRequest) -> pb.CommandResult:
            async with self._queues.turn(caller.account_id, Lane.MOVES):
                return await self._send(commands.PlayMove, request, caller.sending(request))

        return answer_each(requests, play)

    @needs(Scope.PLAY)
    async def SetStandingOrders(
        self, request: pb.SetStandingOrdersRequest, caller: Caller
    ) -> pb.SetStandingOrdersResponse:
        given = await self._order_taker.give(request, caller)
        self._orders_changed(request.game_id)
        return pb.SetStandingOrdersResponse(orders=[to_proto(order, orders_pb2.StandingOrder) for order in given])

    @needs(Scope.PLAY)
    async def GetStandingOrders(
        self, request: pb.GetStandingOrdersRequest, caller: Caller
    ) -> pb.GetStandingOrdersResponse:
        table = (await self._logs.read(request.game_id, caller)).state
        given = await self._order_book.read(table, own_seat(table, caller.account_id, request.seat or None))
        return pb.GetStandingOrdersResponse(orders=[to_proto(order, orders_pb2.StandingOrder) for order, _ in given])

    @needs(Scope.PLAY)
    async def ImportGame(self, request: pb.ImportGameRequest, caller: Caller) -> pb.ImportGameResponse:
        plan = from_proto(request, CopyPlan)
        outcome, imported = await self._creator.import_file(
            request.file, plan, caller, request.request_id, request.title
        )
        old_rules = [_OLD_RULES[rule] for rule in imported.old_rules]
        return pb.ImportGameResponse(result=result_of(outcome), old_rules=old_rules, notes=imported.notes)

    @needs(Scope.PLAY)
    async def ForkGame(self, request: pb.ForkGameRequest, caller: Caller) -> pb.ForkGameResponse:
        plan = from_proto(request, CopyPlan)
        outcome = await self._creator.fork(
            request.game_id, request.at_version, plan, caller, request.request_id, request.title
        )
        return pb.ForkGameResponse(result=result_of(outcome))


add_command_rpcs(GameServicer, pb, commands.Command, GameServicer._send, lambda _: Scope.PLAY)


def _expected_version(request: Any) -> int | None:
    """Moves, undos and answers must name one. Other commands apply at the head."""
    field = request.DESCRIPTOR.fields_by_name.get("expected_version")
    if field is None or (field.has_presence and not request.HasField(field.name)):
        return None
    if request.expected_version < 1:
        raise Refused(MalformedField(field.name, "the version that the game was at when this was decided on"))
    return int(request.expected_version)
