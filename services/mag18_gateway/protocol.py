"""Each RPC by the Connect and gRPC-Web protocols: its encodings, its size limit, and our words for a bad request."""

import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from connectrpc.code import Code
from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18_api.v1 import account_service_pb2 as accounts
from mag18_gateway.forwarding import Forwarder
from mag18_gateway.json_answers import JsonWriters
from mag18_gateway.json_requests import MAX_JSON_BESIDES_FILES, JsonReader
from mag18_gateway.streaming import GZIP_LEVEL, kept_alive
from mag18_gateway.wire import Explained, error_response, refused
from mag18_runtime.addresses import calling_from, network_of
from mag18_runtime.refusals import RequestTooLarge
from mag18_runtime.request_limits import RequestReader
from mag18_store.fairness import take_turn, working_for

READ_AT_ONCE_BYTES = 2048
"""A longer request is read in its address's turn, so that many of them hold up nobody else."""

Context = RequestContext[Any, Any]

_WHO_AM_I = accounts.DESCRIPTOR.services_by_name["AccountService"].methods_by_name["WhoAmI"]
_CALL_TYPES = "application/json, application/proto, application/grpc-web+proto"
_STREAM_TYPES = "application/connect+json, application/connect+proto, application/grpc-web+proto"


@refusal(Kind.INVALID_ARGUMENT)
class WrongContentType(Refusal):
    """Send this call with one of these as its Content-Type: {accepted}."""

    accepted: str


@refusal(Kind.INVALID_ARGUMENT)
class CalledAStream(Refusal):
    """{rpc} is a stream. Use a Connect client, or send one of {accepted}, with five bytes before each message."""

    rpc: str
    accepted: str


@refusal(Kind.INVALID_ARGUMENT)
class MalformedBody(Refusal):
    """The body cannot be unpacked. Gzip must be one whole file, and a stream's request has five bytes in front."""


@refusal(Kind.UNIMPLEMENTED)
class NoSuchRpc(Refusal):
    """The gateway has no RPC {rpc}. /openapi.json lists those that it has. One that streams its requests needs gRPC."""

    rpc: str


def no_such_rpc(request: Request) -> Response:
    return error_response(NoSuchRpc(request.scope["path"].removeprefix("/")), 404, {})


class ServiceApp:
    """One proto service, as an ASGI application. A browser cannot stream requests, so such RPCs are for gRPC alone."""

    def __init__(self, service: ServiceDescriptor, forwarder: Forwarder, json: JsonWriters, max_bytes: int) -> None:
        self.path = f"/{service.full_name}"
        methods = [method for method in service.methods if not method.client_streaming]
        self._rpcs = {method.name: _Rpc(method, forwarder, json, max_bytes).app() for method in methods}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._rpcs.get(scope["path"].rpartition("/")[2]) or no_such_rpc(Request(scope))
        await app(scope, receive, send)


@dataclass(frozen=True, slots=True)
class _Unread:
    data: bytes
    read: Callable[[bytes], Message]

    async def request(self) -> Message:
        if len(self.data) > READ_AT_ONCE_BYTES:
            working_for.set(network_of(calling_from.get()))
            await take_turn()
        try:
            return self.read(self.data)
        except Refused as error:
            raise refused(error.refusal) from None


class _Codec:
    """Answers come from the backend as protobuf bytes, and requests are read once it is their turn."""

    def __init__(self, name: str, read: Callable[[bytes], Message], write: Callable[[bytes], bytes]) -> None:
        self._name, self._read, self.encode = name, read, write

    def name(self) -> str:
        return self._name

    def decode(self, data: bytes | bytearray, _: type) -> _Unread:
        return _Unread(bytes(data), self._read)


class _OneGzipFile(GzipCompression):
    """The library unpacks any number of files in a row, in a time that grows with its square."""

    def decompress(self, data: bytes | bytearray | memoryview, read_max_bytes: int | None = None) -> bytes:
        assert read_max_bytes
        unpacker = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
        if len(unpacked := unpacker.decompress(data, read_max_bytes + 1)) > read_max_bytes:
            raise refused(RequestTooLarge(read_max_bytes))
        if data and (unpacker.unused_data or not unpacker.eof):
            raise refused(MalformedBody())
        return unpacked


class _OwnWords:
    """An interceptor that replaces the library's complaints about a body."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes

    async def on_start(self, ctx: Context) -> None:
        pass

    async def on_end(self, token: None, ctx: Context, error: Exception | None, /) -> None:
        if isinstance(error, ConnectError) and not isinstance(error, Explained):
            if error.code is Code.RESOURCE_EXHAUSTED:
                raise refused(RequestTooLarge(self._max_bytes))
            if error.code not in (Code.CANCELED, Code.DEADLINE_EXCEEDED):
                raise refused(MalformedBody())


class _Rpc(ConnectASGIApplication[None]):
    def __init__(self, method: MethodDescriptor, forwarder: Forwarder, json: JsonWriters, max_bytes: int) -> None:
        self._method, self._forwarder, reader = method, forwarder, JsonReader(method.input_type)
        max_bytes = min(max_bytes, reader.max_bytes)
        codecs: list[Any] = [
            _Codec("proto", RequestReader(method.input_type).read, bytes),
            _Codec("json", reader.read, json.writer(method.output_type)),
        ]
        super().__init__(
            service=None,
            endpoints=lambda _: {self.path: self._endpoint()},
            interceptors=[_OwnWords(max_bytes)],
            read_max_bytes=max_bytes,
            compressions=[_OneGzipFile(GZIP_LEVEL)],
            codecs=codecs,
        )

    @property
    def path(self) -> str:
        return f"/{self._method.containing_service.full_name}/{self._method.name}"

    def app(self) -> ASGIApp:
        return kept_alive(self._answer) if self._method.server_streaming else self._answer

    async def _answer(self, scope: Any, receive: Any, send: Send) -> None:
        """Connect answers a wrong content type with an empty 415, which is replaced here."""
        is_unsupported = False

        async def send_unless_unsupported(message: Any) -> None:
            nonlocal is_unsupported
            is_unsupported |= message.get("status") == 415
            if not is_unsupported:
                await send(message)

        await self(scope, receive, send_unless_unsupported)
        if is_unsupported:
            is_stream = self._method.server_streaming
            reason = CalledAStream(self._method.name, _STREAM_TYPES) if is_stream else WrongContentType(_CALL_TYPES)
            headers = {"accept-post": _STREAM_TYPES if is_stream else _CALL_TYPES}
            await error_response(reason, 415, headers)(scope, receive, send)

    def _endpoint(self) -> Any:
        is_stream = self._method.server_streaming
        info = MethodInfo(
            name=self._method.name,
            service_name=self._method.containing_service.full_name,
            input=_Unread,
            output=bytes,
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if is_stream else StreamType.UNARY,
        )
        return Endpoint.server_stream(info, self._stream) if is_stream else Endpoint.unary(info, self._call)

    async def _call(self, body: _Unread, context: Context) -> bytes:
        if len(body.data) > MAX_JSON_BESIDES_FILES:  # A large file is not read for a caller with no good token.
            await self._forwarder.call(_WHO_AM_I, accounts.WhoAmIRequest(), _authorization(context))
        return await self._forwarder.call(self._method, await body.request(), _authorization(context))

    async def _stream(self, body: _Unread, context: Context) -> AsyncIterator[bytes]:
        answers = self._forwarder.stream(self._method, await body.request(), _authorization(context))
        async with aclosing(answers):
            async for answer in answers:
                yield answer


def _authorization(context: Context) -> str:
    return context.request_headers.get("authorization") or ""
