"""What an HTTP client sees: JSON, and errors that can be read without decoding a proto."""

import json
from typing import Any, TypeVar

import grpc
from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from google.protobuf import any_pb2, json_format
from google.protobuf.message import Message
from google.rpc import status_pb2
from protobuf import wkt

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18_runtime.statuses import status_of

M = TypeVar("M", bound=Message)


@refusal(Kind.UNAVAILABLE)
class BackendUnreachable(Refusal):
    """The gateway cannot reach the service. Try again shortly, with the same request id."""


@refusal(Kind.INVALID_ARGUMENT)
class MalformedJson(Refusal):
    """That is not a {expected} in JSON: {cause}"""

    expected: str
    cause: str


class JsonCodec:
    """Proto JSON that refuses unknown fields, and writes zeros and empty lists so that no client need guess them."""

    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        fields = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()

    def decode(self, data: bytes | bytearray, message_class: type[M]) -> M:
        expected = message_class.DESCRIPTOR.name
        if data.lstrip()[:1] not in (b"{", b""):
            raise refused(MalformedJson(expected, "it must be an object."))
        try:
            return json_format.Parse(data.decode() or "{}", message_class())
        except (json_format.ParseError, UnicodeDecodeError) as error:
            raise refused(MalformedJson(expected, " ".join(str(error).split()))) from None


def refused(reason: Refusal) -> ConnectError:
    grpc_code, _, status = status_of(Refused(reason))
    return _error(grpc_code, status.message, status)


def passed_on(error: grpc.aio.AioRpcError) -> ConnectError:
    details = (error.trailing_metadata() or grpc.aio.Metadata()).get("grpc-status-details-bin")
    if details is None and error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
        return refused(BackendUnreachable())  # gRPC's own words would give away the backend's addresses.
    return _error(error.code(), error.details() or "", status_pb2.Status.FromString(details or b""))


def _error(grpc_code: grpc.StatusCode, sentence: str, status: status_pb2.Status) -> ConnectError:
    code = Code[grpc_code.name.replace("CANCELLED", "CANCELED")]
    return ConnectError(code, sentence, map(_ReadableDetail, status.details))


class _ReadableDetail(ErrorDetail):
    """Connect sends a detail as base64, and its `value` as plain JSON under "debug"."""

    def __init__(self, detail: any_pb2.Any) -> None:
        super().__init__(wkt.Any(type_url=detail.type_url, value=detail.value))
        self._fields = json_format.MessageToDict(detail)
        del self._fields["@type"]

    def value(self, *_: Any) -> Any:
        return wkt.Struct.from_json(json.dumps(self._fields))
