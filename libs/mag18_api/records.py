"""A game's records as the bytes that its log stores.

Most commands and events recur within a game and between games. Remembering the latest of them makes a rebuild quick,
and lets all the games in a process share one copy of each.
"""

from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message_factory import GetMessages
from google.protobuf.timestamp_pb2 import Timestamp

from mag18_api.convert import enum_numbers, parser, to_proto
from mag18_api.v1 import game_record_pb2 as pb
from mag18_api.v1.table_commands_pb2 import GameCommand
from mag18_api.v1.table_commands_pb2 import Role as RoleProto
from mag18_table.commands import Command, Role
from mag18_table.events import Event, GameRecord
from mag18_table.logic import FIRST_LOGIC

REMEMBERED = 20_000
REMEMBERED_WHOLE = 2_000
"""Half the records of a game with no clock repeat an earlier one."""

_ROLE_NUMBERS = enum_numbers(Role, RoleProto.DESCRIPTOR)
_ROLES = {number: role for role, number in _ROLE_NUMBERS.items() if role}


def _record_in_parts() -> Any:
    """A message that reads a `GameRecord` with its command and each event left as bytes, to look them up by."""
    file = FileDescriptorProto(name="parts", syntax="proto3")
    parts = file.message_type.add(name="Parts")
    for field in pb.GameRecord.DESCRIPTOR.fields:
        parts.field.add(
            name=field.name,
            number=field.number,
            type=FieldDescriptorProto.TYPE_BYTES if field.message_type else FieldDescriptorProto.TYPE_INT32,
            label=FieldDescriptorProto.LABEL_REPEATED if field.is_repeated else FieldDescriptorProto.LABEL_OPTIONAL,
        )
    return GetMessages([file])[parts.name]


_RecordInParts = _record_in_parts()


def encode_record(record: GameRecord) -> bytes:
    # Protobuf reads messages laid end to end as one message with all their fields.
    command = _encode_command(record.role, record.command, record.logic_version)
    return b"".join([command, *map(_encode_event, record.events), _encode_time(record.judged_at)])


@lru_cache(REMEMBERED_WHOLE)
def decode_record(data: bytes) -> GameRecord:
    record = _RecordInParts.FromString(data)
    command, events = _decode_command(record.command), tuple(map(_decode_event, record.events))
    judged_at = Timestamp.FromString(record.judged_at).ToDatetime(UTC) if record.judged_at else None
    return GameRecord(_ROLES[record.role], command, events, record.logic_version or FIRST_LOGIC, judged_at)


def clear_caches() -> None:
    for remembered in (_encode_command, _encode_event, decode_record, _decode_command, _decode_event):
        remembered.cache_clear()


@lru_cache(REMEMBERED)
def _encode_command(role: Role, command: Command, logic_version: int) -> bytes:
    sent = to_proto(command, GameCommand)
    return pb.GameRecord(role=_ROLE_NUMBERS[role], command=sent, logic_version=logic_version).SerializeToString()


@lru_cache(REMEMBERED)
def _encode_event(event: Event) -> bytes:
    return pb.GameRecord(events=[to_proto(event, pb.GameEvent)]).SerializeToString()


def _encode_time(judged_at: datetime | None) -> bytes:
    if judged_at is None:
        return b""
    record = pb.GameRecord()
    record.judged_at.FromDatetime(judged_at)
    return record.SerializeToString()


_decode_command = lru_cache(REMEMBERED)(parser(GameCommand, Command))
_decode_event = lru_cache(REMEMBERED)(parser(pb.GameEvent, Event))
