"""`client.games`: everything that changes a game."""

from collections.abc import Iterable, Sequence
from typing import Any

from google.protobuf.message import Message

from mag18.events import RulesVersion
from mag18.moves import Move
from mag18_api.convert import to_proto
from mag18_api.v1 import events_pb2, moves_pb2, orders_pb2, table_commands_pb2, table_settings_pb2
from mag18_api.v1 import game_service_pb2 as pb
from mag18_client.connection import Connection, new_request_id
from mag18_client.messages import as_proto
from mag18_client.move_stream import MoveStream
from mag18_client.versions import GameRef, Versions
from mag18_table.commands import RefereeAct, SeatPlan
from mag18_table.orders import Instruction
from mag18_table.settings import TableSettings

_DEFAULTS = TableSettings()


class Games:
    """Where a method takes `game`, pass the view or result that you decided on, and it is refused with STALE_VERSION
    if the game has moved on since. Pass only the game's id, and it applies to whatever position is the latest.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection, self._versions = connection, Versions()

    async def create(
        self,
        players: int,
        settings: TableSettings = _DEFAULTS,
        *,
        seats: Iterable[SeatPlan] = (),
        draw_seating: bool = False,
        hotseat: bool = False,
        referees: Iterable[str] = (),
        seed: int | None = None,
        rules_version: RulesVersion | None = None,
        request_id: str = "",
    ) -> pb.CommandResult:
        """`seats` plans the first seats and leaves the rest open. With no plan, you take the first."""
        request = pb.CreateGameRequest(
            request_id=request_id,
            players=players,
            draw_seating=draw_seating,
            referees=referees,
            seed=seed,
            rules_version=to_proto(rules_version, events_pb2.RulesVersion) if rules_version else None,
            **_table(settings, seats, hotseat),
        )
        return await self._send(request, pb.CreateGameResponse)

    async def join(self, game_id: str, *, seat: int | None = None, time_zone: str = "") -> pb.CommandResult:
        return await self._send(
            pb.JoinGameRequest(game_id=game_id, seat=seat, time_zone=time_zone), pb.JoinGameResponse
        )

    async def leave(self, game_id: str) -> pb.CommandResult:
        """Give up a seat before the start, or decline an invitation."""
        return await self._send(pb.LeaveGameRequest(game_id=game_id), pb.LeaveGameResponse)

    async def invite(self, game_id: str, player: SeatPlan, *, seat: int | None = None) -> pb.CommandResult:
        request = pb.InvitePlayerRequest(
            game_id=game_id, player=to_proto(player, table_commands_pb2.SeatPlan), seat=seat
        )
        return await self._send(request, pb.InvitePlayerResponse)

    async def start(self, game_id: str) -> pb.CommandResult:
        return await self._send(pb.StartGameRequest(game_id=game_id), pb.StartGameResponse)

    async def cancel(self, game_id: str) -> pb.CommandResult:
        return await self._send(pb.CancelGameRequest(game_id=game_id), pb.CancelGameResponse)

    async def play(
        self,
        game: GameRef,
        move: Move | moves_pb2.Move,
        *,
        with_legal_moves: bool = False,
        dry_run: bool = False,
        request_id: str = "",
    ) -> pb.CommandResult:
        """Buying another player's train makes an offer instead, and `EndGame` opens a vote."""
        sent = as_proto(move, moves_pb2.Move)
        request = pb.PlayMoveRequest(
            request_id=request_id, move=sent, with_legal_moves=with_legal_moves, dry_run=dry_run
        )
        return await self._send_for(game, request, pb.PlayMoveResponse)

    def stream(self) -> MoveStream:
        """For many moves: `async with client.games.stream() as moves: await moves.play(game, move)`."""
        return MoveStream(self._connection, self._versions)

    async def undo(self, game: GameRef, to_version: int) -> pb.CommandResult:
        """Return to a version's position, or open a vote if others must agree."""
        return await self._send_for(game, pb.RequestUndoRequest(to_version=to_version), pb.RequestUndoResponse)

    async def answer(self, game: GameRef, accept: bool) -> pb.CommandResult:
        """Accept or decline the open offer or vote."""
        return await self._send_for(game, pb.AnswerProposalRequest(accept=accept), pb.AnswerProposalResponse)

    async def withdraw(self, game_id: str) -> pb.CommandResult:
        """Take back your own offer or vote."""
        return await self._send(pb.WithdrawProposalRequest(game_id=game_id), pb.WithdrawProposalResponse)

    async def propose_pause(self, game_id: str) -> pb.CommandResult:
        return await self._send(pb.ProposePauseRequest(game_id=game_id), pb.ProposePauseResponse)

    async def resume(self, game_id: str) -> pb.CommandResult:
        return await self._send(pb.ResumeGameRequest(game_id=game_id), pb.ResumeGameResponse)

    async def resign(self, game_id: str, *, seat: int | None = None) -> pb.CommandResult:
        return await self._send(pb.ResignRequest(game_id=game_id, seat=seat), pb.ResignResponse)

    async def take_holiday(self, game_id: str, days: int) -> pb.CommandResult:
        return await self._send(pb.TakeHolidayRequest(game_id=game_id, days=days), pb.TakeHolidayResponse)

    async def intervene(self, game: GameRef, act: RefereeAct, reason: str) -> pb.CommandResult:
        """Make a referee's act."""
        request = pb.InterveneRequest(act=to_proto(act, table_commands_pb2.RefereeAct), reason=reason)
        if isinstance(game, str):
            request.game_id = game
            return await self._send(request, pb.InterveneResponse)
        return await self._send_for(game, request, pb.InterveneResponse)

    async def set_orders(
        self, game_id: str, instructions: Iterable[Instruction], *, seat: int | None = None
    ) -> Sequence[orders_pb2.StandingOrder]:
        """Replace your standing orders. The first that has a move makes it."""
        sent = [to_proto(instruction, orders_pb2.Instruction) for instruction in instructions]
        request = pb.SetStandingOrdersRequest(game_id=game_id, seat=seat, instructions=sent)
        return (await self._connection.call(request, pb.SetStandingOrdersResponse)).orders

    async def orders(self, game_id: str, *, seat: int | None = None) -> Sequence[orders_pb2.StandingOrder]:
        """Your standing orders, with why any has stopped."""
        request = pb.GetStandingOrdersRequest(game_id=game_id, seat=seat)
        return (await self._connection.call(request, pb.GetStandingOrdersResponse)).orders

    async def import_game(
        self, file: bytes, settings: TableSettings = _DEFAULTS, *, seats: Iterable[SeatPlan] = (), hotseat: bool = False
    ) -> pb.ImportGameResponse:
        """Store an 18xx.games export. `seats` says who plays on, in the file's order of players."""
        request = pb.ImportGameRequest(file=file, **_table(settings, seats, hotseat))
        return await self._connection.call(request, pb.ImportGameResponse, attempt_seconds=120)

    async def fork(
        self,
        game_id: str,
        at_version: int,
        settings: TableSettings = _DEFAULTS,
        *,
        seats: Iterable[SeatPlan] = (),
        hotseat: bool = False,
    ) -> pb.CommandResult:
        """Copy a game as it stood into a new one. Unless `seats` names others, you take every seat."""
        request = pb.ForkGameRequest(game_id=game_id, at_version=at_version, **_table(settings, seats, hotseat))
        return await self._send(request, pb.ForkGameResponse)

    async def _send(self, request: Message, response: type[Any]) -> pb.CommandResult:
        result: pb.CommandResult = (await self._connection.call(request, response)).result
        return result

    async def _send_for(self, game: GameRef, request: Any, response: type[Any]) -> pb.CommandResult:
        request.request_id = request.request_id or new_request_id()

        async def attempt(game_id: str, version: int) -> pb.CommandResult:
            request.game_id, request.expected_version = game_id, version
            return await self._send(request, response)

        return await self._versions.send(game, attempt)


def _table(settings: TableSettings, seats: Iterable[SeatPlan], hotseat: bool) -> dict[str, Any]:
    return {
        "settings": to_proto(settings, table_settings_pb2.TableSettings),
        "seats": [to_proto(plan, table_commands_pb2.SeatPlan) for plan in seats],
        "hotseat": hotseat,
    }
