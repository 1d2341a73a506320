"""How much a request may hold, as `limits.proto` declares it. Each check is cheap beside the step that it guards."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from mag18.refusal import Refused
from mag18_api.v1 import limits_pb2
from mag18_runtime.refusals import FieldTooLong, ListTooLong, MalformedRequest, RequestTooLarge

MAX_BYTES_BESIDES_FILES = 64 * 2**10
MAX_CHARS = 5_000


@dataclass(frozen=True, slots=True)
class FieldLimits:
    """A limit is 0 where there is none."""

    items: int
    length: int
    holds_messages: bool


@cache
def limits_of(field: FieldDescriptor) -> FieldLimits:
    declared: Any = field.GetOptions().Extensions
    by_default = MAX_CHARS if field.type == FieldDescriptor.TYPE_STRING else 0
    length = declared[limits_pb2.max_length] or by_default
    return FieldLimits(declared[limits_pb2.max_items], length, field.message_type is not None)


class RequestReader:
    """Reads one RPC's requests: first the size, then the bytes, then the lengths."""

    def __init__(self, request: Descriptor) -> None:
        self._type = GetMessageClass(request)
        files = [field for field in request.fields if field.type == FieldDescriptor.TYPE_BYTES]
        self.file_bytes = sum(limits_of(field).length for field in files)
        self.max_bytes = MAX_BYTES_BESIDES_FILES + self.file_bytes
        self._bytes_in_files = _file_counter(files)

    def check_size(self, data: bytes) -> None:
        if len(data) > self.max_bytes:
            raise Refused(RequestTooLarge(self.max_bytes))

    def read(self, data: bytes) -> Message:
        self.check_size(data)
        try:
            beyond = len(data) - MAX_BYTES_BESIDES_FILES
            if beyond > 0 and beyond > self._bytes_in_files(data):
                raise Refused(RequestTooLarge(MAX_BYTES_BESIDES_FILES))
            request = self._type.FromString(data)
        except DecodeError:
            raise Refused(MalformedRequest(self._type.DESCRIPTOR.name)) from None
        _check_lengths(request)
        return request


def check_items(field: FieldDescriptor, count: int) -> None:
    if count > (limit := limits_of(field).items) > 0:
        raise Refused(ListTooLong(field.name, limit))


def _check_lengths(message: Message) -> None:
    for field, value in message.ListFields():
        limits = limits_of(field)
        if field.is_repeated:
            check_items(field, len(value))
        for item in value if field.is_repeated else (value,):
            if limits.length:
                if len(item) > limits.length:
                    raise Refused(FieldTooLong(field.name, limits.length))
            elif limits.holds_messages:
                _check_lengths(item)


def _file_counter(files: list[FieldDescriptor]) -> Callable[[bytes], int]:
    """Parses the files alone, so that the room for one cannot be filled with a million things to build."""
    proto = descriptor_pb2.FileDescriptorProto(name="files.proto", syntax="proto3")
    message = proto.message_type.add(name="Files")
    for field in files:
        message.field.add(name=field.name, number=field.number, type="TYPE_BYTES")
    file = descriptor_pool.DescriptorPool().AddSerializedFile(proto.SerializeToString())
    only_files = GetMessageClass(file.message_types_by_name["Files"])
    return lambda data: sum(len(value) for _, value in only_files.FromString(data).ListFields())
