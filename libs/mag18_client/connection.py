"""Calls that are safe to repeat, repeated until they are answered.

A request's type names its RPC, since no two RPCs share one.
"""

import asyncio
import random
import secrets
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from copy import deepcopy
from functools import cache
from typing import Any, TypeVar, cast

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from mag18_api.tokens import ids_in
from mag18_client.channels import Channels
from mag18_client.errors import ApiError
from mag18_client.receipts import ReceiptBook
from mag18_client.signing import Signer

T = TypeVar("T")
Request = TypeVar("Request", bound=Message)
Response = TypeVar("Response", bound=Message)

ATTEMPT_SECONDS = 15.0
FIRST_PAUSE_SECONDS, MAX_PAUSE_SECONDS = 0.05, 2.0
HEALTHY_STREAM_SECONDS = 10.0
MAX_SIGNINGS = 5

# How a broken connection or a dying server shows, when no service gives a reason.
_BREAKS = frozenset({"CANCELLED", "DEADLINE_EXCEEDED", "INTERNAL", "UNKNOWN"})


def new_request_id() -> str:
    return secrets.token_urlsafe(12)


class Connection:
    """One token's use of some channels."""

    def __init__(
        self,
        channels: Channels,
        token: str | None,
        retry_seconds: float,
        receipts: ReceiptBook | None = None,
        signer: Signer | None = None,
    ) -> None:
        if token and not (token.isascii() and token.strip().isprintable()):
            raise ApiError("A token is one line of plain ASCII.", grpc.StatusCode.UNAUTHENTICATED, "BAD_TOKEN")
        self.channels, self.receipts, self.signer = channels, receipts, signer
        self.account_id, _ = ids_in((token or "").strip())
        self._metadata = (("authorization", f"Bearer {token.strip()}"),) if token else ()
        self._retry_seconds = retry_seconds

    def as_token(self, token: str | None) -> "Connection":
        return Connection(self.channels, token, self._retry_seconds, self.receipts, self.signer)

    async def call(
        self, request: Message, response: type[Response], *, attempt_seconds: float = ATTEMPT_SECONDS
    ) -> Response:
        """Make a unary call. An empty `request_id` is filled in, and is the same in every attempt."""
        sent: Any = request
        if getattr(request, "request_id", None) == "" or (self.signer and self.signer.signs(request)):
            sent = deepcopy(request)
        if getattr(request, "request_id", None) == "":
            sent.request_id = new_request_id()
        channel, path = self.channels.route(_method(request.DESCRIPTOR))
        rpc = channel.unary_unary(path, type(request).SerializeToString, response.FromString)
        answer: Response = await self.send(sent, lambda: rpc(sent, metadata=self._metadata, timeout=attempt_seconds))
        return answer

    async def send(self, request: Message, attempt: Callable[[], Awaitable[Response]]) -> Response:
        """Sign a request if it is a command, make attempts at it, and keep the receipts in its answer."""
        signer = self.signer if self.signer and self.signer.signs(request) else None
        for signings_left in reversed(range(MAX_SIGNINGS)):
            if signer:
                signer.sign(request, self.account_id)
            try:
                answer = await self._retry(type(request), attempt)
                break
            except ApiError as error:
                if not (signer and signer.should_sign_again(request, error) and signings_left):
                    raise
                if error.code == "COMMITMENT_NOT_SEEN":  # The host knew the old id before it showed its commitment.
                    cast(Any, request).request_id = new_request_id()
        self._keep(request, answer)
        return answer

    def _keep(self, request: Message, answer: Message) -> None:
        if self.signer:
            self.signer.see(answer)
        if self.receipts:
            self.receipts.keep(request, answer)

    async def pages(self, request: Message, response: type[Response]) -> AsyncGenerator[Response]:
        """Each page of a list, following `next_page_token`."""
        sent: Any = deepcopy(request)
        while True:
            page: Any = await self.call(sent, response)
            yield page
            if not page.next_page_token:
                return
            sent.page_token = page.next_page_token

    async def watch(
        self, request: Message, response: type[Response], version_of: Callable[[Response], int] | None = None
    ) -> AsyncGenerator[Response]:
        """Follow a server stream until the server finishes it, opening it again whenever it breaks.

        With `version_of`, it resumes at `after_version` = the version of the last message. A request that has a
        `cursor` resumes at the last message's. Any other starts again.
        A stream that has an end, such as a rebuild, is given `retry_seconds` from its first break, and no more unless
        its cursor moves on: its first messages are no sign that it will get further than before.
        """
        sent: Any = deepcopy(request)
        method = _method(request.DESCRIPTOR)
        channel, path = self.channels.route(method)
        is_endless, has_broken = method.name.startswith("Watch"), False
        rpc = channel.unary_stream(path, type(request).SerializeToString, response.FromString)
        patience = _Patience(self._retry_seconds)
        while True:
            stream, opened_at, delivered = rpc(sent, metadata=self._metadata), time.monotonic(), False
            opened_from = getattr(sent, "cursor", None)
            try:
                async for message in stream:
                    self.channels.has_answered = delivered = True
                    if version_of:
                        sent.after_version = version_of(message)
                    elif hasattr(sent, "cursor"):
                        sent.cursor = cast(Any, message).cursor
                    self._keep(request, message)
                    yield message
                return
            except grpc.aio.AioRpcError as error:
                if delivered or time.monotonic() - opened_at > HEALTHY_STREAM_SECONDS:
                    self.channels.has_answered = True
                    if is_endless or not has_broken or getattr(sent, "cursor", None) != opened_from:
                        patience = _Patience(self._retry_seconds)
                has_broken = True
                await patience.wait_out(self._explain(type(request), error))
            finally:
                stream.cancel()

    def open_stream(
        self, request: type[Request], response: type[Response]
    ) -> "grpc.aio.StreamStreamCall[Request, Response]":
        """A bare two-way stream. Use it inside `send`, and open another when it breaks."""
        channel, path = self.channels.route(_method(request.DESCRIPTOR))
        rpc: grpc.aio.StreamStreamMultiCallable[Request, Response] = channel.stream_stream(
            path, request.SerializeToString, response.FromString
        )
        return rpc(metadata=self._metadata)

    async def _retry(self, request: type[Message], attempt: Callable[[], Awaitable[T]]) -> T:
        """Repeat an attempt at the RPC that takes `request`, while it fails in a way that time may cure."""
        patience = _Patience(self._retry_seconds)
        while True:
            try:
                answer = await attempt()
            except grpc.aio.AioRpcError as error:
                await patience.wait_out(self._explain(request, error))
            except ApiError as error:
                await patience.wait_out(error)
            else:
                self.channels.has_answered = True
                return answer

    def _explain(self, request: type[Message], failure: grpc.aio.AioRpcError) -> ApiError:
        """What went wrong. A server that has never answered is a wrong address, and not worth waiting for."""
        error = ApiError.from_grpc(failure)
        if error.code == "UNAVAILABLE" and not self.channels.has_answered:
            address = self.channels.address_of(_method(request.DESCRIPTOR))
            facts = {"server": address, "cause": str(error)}
            raise ApiError(f"No server answers at {address}.", error.status, "UNREACHABLE", facts) from failure
        self.channels.has_answered |= error.code not in _BREAKS
        return error


class _Patience:
    """The pauses between attempts: growing, with jitter, and for a limited time in all."""

    def __init__(self, seconds: float) -> None:
        self._ends_at = time.monotonic() + seconds
        self._pause_seconds = FIRST_PAUSE_SECONDS

    async def wait_out(self, error: ApiError) -> None:
        """Pause before the next attempt, or raise `error` if there should be none."""
        hint = error.retry_after_seconds
        may_pass = hint is not None or error.status is grpc.StatusCode.UNAVAILABLE or error.code in _BREAKS
        pause = (hint or 0) + self._pause_seconds * random.uniform(0.5, 1)
        if not may_pass or time.monotonic() + pause > self._ends_at:
            raise error from None
        self._pause_seconds = min(2 * self._pause_seconds, MAX_PAUSE_SECONDS)
        await asyncio.sleep(pause)


@cache
def _method(request: Any) -> MethodDescriptor:
    services = request.file.services_by_name.values()
    methods: list[MethodDescriptor] = [method for service in services for method in service.methods]
    (method,) = (method for method in methods if method.input_type is request)
    return method
