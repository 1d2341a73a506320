"""Compares dataclasses with their protos, all the way down, without the converter's help."""

from dataclasses import fields, is_dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Union, get_args, get_origin, get_type_hints


def unpaired(hint, message):
    """Every field, member of a union or value of an enum that only one side has."""
    members = _members(hint)
    if len(members) > 1:
        ours = {member.__name__: member for member in members}
        theirs = {field.message_type.name: field.message_type for field in message.fields}
        yield from (f"{message.name}: {name}" for name in ours.keys() ^ theirs.keys())
        for name in ours.keys() & theirs.keys():
            yield from unpaired(ours[name], theirs[name])
        return
    hints, ours = get_type_hints(members[0]), {field.name for field in fields(members[0])}
    yield from (f"{message.name}.{name}" for name in ours ^ set(message.fields_by_name))
    for name in ours & set(message.fields_by_name):
        yield from _unpaired_within(hints[name], message.fields_by_name[name])


def _unpaired_within(hint, field):
    if (get_origin(hint) is tuple) != field.is_repeated:
        yield f"{field.containing_type.name}.{field.name}: repeated"
    hint = get_args(hint)[0] if get_origin(hint) is tuple else hint
    member = _members(hint)[0]
    if is_dataclass(member):
        yield from unpaired(hint, field.message_type)
    elif field.enum_type:
        assert issubclass(member, Enum)
        unspecified, *values = (value.name for value in field.enum_type.values)
        theirs = {value.removeprefix(unspecified.removesuffix("UNSPECIFIED")) for value in values}
        yield from (f"{field.enum_type.name}: {name}" for name in theirs ^ set(member.__members__))


def _members(hint):
    allowed = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return [member for member in allowed if member is not NoneType]
