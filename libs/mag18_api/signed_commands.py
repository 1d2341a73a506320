"""The command that a request asks for, as its sender signs it, and whether a log holds that very command."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError, Message

from mag18.refusal import Refused
from mag18_api.convert import from_proto
from mag18_api.v1.orders_pb2 import StandingOrder
from mag18_api.v1.table_commands_pb2 import GameCommand
from mag18_api.v1.tournament_commands_pb2 import TournamentCommand
from mag18_competition import commands as tournament
from mag18_table import commands as game
from mag18_table.commands import Role
from mag18_table.orders import Instruction

REMEMBERED = 20_000
MAX_REMEMBERED_BYTES = 256

JOINING = (game.JoinGame, tournament.RegisterEntrant, tournament.ClaimEntry)
"""An account sends these from any device, and its keys in the log begin with that device's."""

_UNIONS: Mapping[str, tuple[Any, object]] = {
    "game": (GameCommand, game.Command),
    "tournament": (TournamentCommand, tournament.Command),
}
_FILLED_IN: Mapping[type, tuple[str, ...]] = {
    game.CreateGame: ("rules_version",),
    tournament.CreateTournament: ("rules_version", "commitment", "seed_is_chosen"),
    tournament.EnterPlayers: ("entries",),
    tournament.ClaimEntry: ("entrant",),
    tournament.EditEntry: ("details",),
}
"""What the server works out from something that no log may hold, such as a code or a roster."""
_OF_ONESELF = (tournament.CheckInEntrant, tournament.WithdrawEntrant)


class SignedOrder(NamedTuple):
    instruction: Instruction
    seat: int | None


def command_of(request: Any) -> GameCommand | TournamentCommand | None:
    """A request that is named for a command has that command's fields."""
    build = _builder(request.DESCRIPTOR)
    return build(request) if build else None


def is_signed_as(kind: str, signed: bytes, command: Any, role: Role) -> bool:
    """Whether a command in a log of this kind is the one that these bytes ask for."""
    sent = (_remembered if len(signed) <= MAX_REMEMBERED_BYTES else _read)(kind, signed)
    if sent is None or sent.command.__class__ is not command.__class__:
        return False
    if sent.command == command:
        return True
    filled = {name: getattr(command, name) for name in _FILLED_IN.get(command.__class__, ()) if name not in sent.fields}
    if isinstance(command, _OF_ONESELF) and role is Role.PLAYER and "entrant" not in sent.fields:
        filled = {"entrant": command.entrant}
    if isinstance(command, tournament.EnterTableScores):  # The game's resignations follow the seats that were named.
        command = replace(command, forfeited_seats=command.forfeited_seats[: len(sent.command.forfeited_seats)])
    return bool(replace(sent.command, **filled) == command)


def read_command(kind: str, signed: bytes) -> Any:
    """None if the bytes are no command."""
    return sent.command if (sent := _read(kind, signed)) else None


def read_order(signed: bytes) -> SignedOrder | None:
    try:
        order = _parsed(StandingOrder, signed)
        return SignedOrder(from_proto(order.instruction, Instruction), order.seat or None)
    except (DecodeError, Refused):
        return None


class _Sent(NamedTuple):
    command: Any
    fields: frozenset[str]
    """Those that are set."""


def _read(kind: str, signed: bytes) -> _Sent | None:
    union, into = _UNIONS[kind]
    try:
        message = _parsed(union, signed)
        if not (member := message.WhichOneof("kind")):
            return None
        inner = getattr(message, member)
        if "settings" in inner.DESCRIPTOR.fields_by_name:
            inner.settings.SetInParent()  # With none, every setting has its default.
        return _Sent(from_proto(message, into), frozenset(field.name for field, _ in inner.ListFields()))
    except (DecodeError, Refused):
        return None


_remembered = lru_cache(REMEMBERED)(_read)


def _parsed(kind: Any, signed: bytes) -> Any:
    """Encoders differ a little. Far more bytes than the message needs would carry something else into the log."""
    message = kind.FromString(signed)
    message.DiscardUnknownFields()
    if len(signed) > 2 * message.ByteSize() + 16:
        raise DecodeError
    return message


@cache
def _builder(request: Descriptor) -> Callable[[Any], Any] | None:
    name = request.name.removesuffix("Request").replace("PlayMoves", "PlayMove")
    for union, _ in _UNIONS.values():
        for member in union.DESCRIPTOR.fields:
            if member.message_type.name == name:
                return lambda sent: union(**{member.name: _fields(sent, member.message_type)})
    return None


def _fields(request: Message, command: Descriptor) -> dict[str, Any]:
    fields = {field.name: value for field, value in request.ListFields()}
    if command.name == tournament.CreateTournament.__name__:
        fields.pop("seed", None)  # It stays secret while entries are open.
    if command.name == tournament.RegisterEntrant.__name__ and "player" in fields:
        return _fields(fields["player"], command)
    return {name: value for name, value in fields.items() if name in command.fields_by_name}
