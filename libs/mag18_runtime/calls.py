"""The one wrapper around every handler: it admits the call, runs it, and reports how it went."""

import asyncio
import re
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, nullcontext
from typing import Any, NoReturn

import grpc
import structlog
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from mag18.refusal import Refused
from mag18_api.headers import STREAM_ACCEPTED
from mag18_runtime.addresses import FORWARDED_FOR, GATEWAY_KEY, calling_from, host_of, network_of
from mag18_runtime.admission import Admission
from mag18_runtime.callers import ANYONE, Access, Authenticator, Caller
from mag18_runtime.concurrency import MAX_SECONDS_TO_OPEN, Lane
from mag18_runtime.refusals import MalformedRequestId, TokenMissing
from mag18_runtime.registration import Registration
from mag18_runtime.request_limits import RequestReader
from mag18_runtime.settings import CannotStart
from mag18_runtime.statuses import INTERNAL_ERROR, status_of
from mag18_runtime.telemetry import CALL_SECONDS, REFUSALS
from mag18_store.fairness import working_for

MAX_REQUEST_ID_CHARS = 64

_REQUEST_ID = re.compile(rf"[!-~]{{1,{MAX_REQUEST_ID_CHARS}}}")

log = structlog.get_logger()

Context = grpc.aio.ServicerContext[Any, Any]


def checked_request_id(request_id: str) -> str:
    """The id if it is well formed, or a new one for a caller who sent none and so cannot retry safely.

    A request's own `request_id` has been through this. Call it for one that is nested in a request.
    """
    if not request_id:
        return secrets.token_urlsafe(12)
    if not _REQUEST_ID.fullmatch(request_id):
        raise Refused(MalformedRequestId(MAX_REQUEST_ID_CHARS))
    return request_id


class Rpc:
    """One method of a servicer, as gRPC calls it."""

    def __init__(
        self,
        servicer: object,
        method: MethodDescriptor,
        accounts: Authenticator,
        registration: Registration,
        admission: Admission,
    ) -> None:
        self._name = f"{method.containing_service.name}/{method.name}"
        handler: Any = getattr(servicer, method.name, None)
        if not hasattr(handler, "access"):
            raise CannotStart(f"{self._name} has no handler that says who may call it.")
        self._handler: Callable[[Any, Caller | None], Any] = handler
        self._access: Access = handler.access
        self._method, self._accounts, self._admission = method, accounts, admission
        self._registration = registration
        self._lane = _lane_of(method)
        self._reader = RequestReader(method.input_type)
        self._has_request_id = "request_id" in method.input_type.fields_by_name
        self._has_signature = "signature" in method.input_type.fields_by_name
        REFUSALS.labels(self._name, INTERNAL_ERROR)  # Prometheus sees a counter rise only if it has seen it at 0.

    def grpc_handler(self) -> "grpc.RpcMethodHandler[Any, Any]":
        if self._method.client_streaming:
            return grpc.stream_stream_rpc_method_handler(self._stream)
        if self._method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(self._stream)
        self._latency = CALL_SECONDS.labels(self._name)
        return grpc.unary_unary_rpc_method_handler(self._unary)

    async def _unary(self, data: bytes, context: Context) -> bytes:
        started = time.perf_counter()
        try:
            owner, _, caller = await self._admit(context)
            self._reader.check_size(data)
            async with self._admission.queues.turn(owner, self._lane, len(data)):
                request = self._parse(data)
                sender = caller.sending(request) if caller and self._has_signature else caller
                response: Message = await self._handler(request, sender)
            log.debug("answered", rpc=self._name)
            return response.SerializeToString()
        except Exception as error:
            await self._fail(context, error)
        finally:
            self._latency.observe(time.perf_counter() - started)

    async def _stream(self, data: bytes | AsyncIterator[bytes], context: Context) -> None:
        try:
            owner, token, caller = await self._admit(context)
            request = self._parse(data) if isinstance(data, bytes) else self._paced(data, owner, caller)
            turn = self._admission.queues.turn(owner, self._lane) if isinstance(data, bytes) else nullcontext()
            async with (
                self._admission.streams.hold(owner, token, caller, context.peer()),
                turn as end_turn,
                aclosing(self._handler(request, caller)) as responses,
            ):
                if self._method.client_streaming and not await _sent(context.send_initial_metadata([STREAM_ACCEPTED])):
                    return
                end_opening = end_turn if self._lane is Lane.WATCHES else None
                if end_opening:
                    asyncio.get_running_loop().call_later(MAX_SECONDS_TO_OPEN, end_opening)
                async for response in responses:
                    if end_opening:
                        end_opening()
                    if not await _sent(context.write(response.SerializeToString())):
                        return
        except Exception as error:
            await self._fail(context, error)

    async def _admit(self, context: Context) -> tuple[str, str, Caller | None]:
        """Whose limits the call counts against, its token, and who holds that."""
        headers = {name: str(value) for name, value in context.invocation_metadata() or ()}
        token = _token(headers.get("authorization"))
        if not token and self._access.token_required:
            raise Refused(TokenMissing())
        caller = await self._accounts.authenticate(token) if token else None
        address = self._admission.proxies.caller_address(
            host_of(context.peer()), headers.get(FORWARDED_FOR, ""), headers.get(GATEWAY_KEY, "")
        )
        owner = caller.account_id if caller else network_of(address)
        await self._admission.charge(owner, caller)
        calling_from.set(address)
        working_for.set(owner)
        if caller:
            caller.require(*self._access.scopes)
        elif self._access.public:
            if not await self._registration.is_open():
                raise Refused(TokenMissing())
            caller = ANYONE
        return owner, token, caller

    def _parse(self, data: bytes) -> Message:
        request: Any = self._reader.read(data)
        if self._has_request_id:
            request.request_id = checked_request_id(request.request_id)
            structlog.contextvars.bind_contextvars(request_id=request.request_id)
        parsed: Message = request
        return parsed

    async def _paced(self, messages: AsyncIterator[bytes], owner: str, caller: Caller | None) -> AsyncIterator[Message]:
        async for data in messages:
            await self._admission.pace(owner, caller)
            yield self._parse(data)

    async def _fail(self, context: Context, error: Exception) -> NoReturn:
        grpc_code, code, status = status_of(error)
        REFUSALS.labels(self._name, code).inc()
        if isinstance(error, Refused):
            log.debug("refused", rpc=self._name, code=code)
        else:
            log.error("failed", rpc=self._name, exc_info=error)
        details = (("grpc-status-details-bin", status.SerializeToString()),)
        await context.abort(grpc_code, status.message, details)


def _lane_of(method: MethodDescriptor) -> Lane:
    """A stream of answers that has an end is a download."""
    if "move" in method.input_type.fields_by_name:
        return Lane.MOVES
    if not method.server_streaming or method.client_streaming:
        return Lane.OTHER
    return Lane.WATCHES if method.name.startswith("Watch") else Lane.DOWNLOADS


def _token(authorization: str | None) -> str:
    if authorization is None:
        return ""
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise Refused(TokenMissing())
    return token.strip()


async def _sent(sending: Awaitable[None]) -> bool:
    """False if the caller has just hung up."""
    try:
        await sending
    except grpc.aio.InternalError:
        return False
    return True
