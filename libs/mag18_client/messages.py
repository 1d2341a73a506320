"""Arguments that may be given as a dataclass or as the proto that an answer held."""

from typing import TypeVar

from google.protobuf.message import Message

from mag18_api.convert import to_proto

M = TypeVar("M", bound=Message)


def as_proto(value: object, message_type: type[M]) -> M:
    return value if isinstance(value, message_type) else to_proto(value, message_type)
