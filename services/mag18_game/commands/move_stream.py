"""Many moves on one two-way stream. A slow one holds up no other, and a refused one does not end the stream."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable

import structlog

from mag18.refusal import Refused
from mag18_api.v1 import game_service_pb2 as pb
from mag18_runtime.statuses import status_of
from mag18_runtime.telemetry import CALL_SECONDS, REFUSALS

MAX_UNANSWERED = 256
"""With this many moves in hand, a stream is not read until the caller has taken an answer."""

RPC = "GameService/PlayMoves"

log = structlog.get_logger()


async def answer_each(
    requests: AsyncIterator[pb.PlayMovesRequest], play: Callable[[pb.PlayMovesRequest], Awaitable[pb.CommandResult]]
) -> AsyncIterator[pb.PlayMovesResponse]:
    room, latency = asyncio.Semaphore(MAX_UNANSWERED), CALL_SECONDS.labels(RPC)
    answers = asyncio.Queue[pb.PlayMovesResponse | None]()

    async def answer(request: pb.PlayMovesRequest) -> None:
        try:
            with latency.time():
                answers.put_nowait(pb.PlayMovesResponse(request_id=request.request_id, result=await play(request)))
            log.debug("answered", rpc=RPC)
        except Refused as refused:
            status, code, details = status_of(refused)
            REFUSALS.labels(RPC, code).inc()
            log.debug("refused", rpc=RPC, code=code)
            facts = refused.refusal.facts
            refusal = pb.Refusal(code=code, facts=facts, sentence=details.message, status=status.value[0])
            answers.put_nowait(pb.PlayMovesResponse(request_id=request.request_id, refusal=refusal))

    async def read() -> None:
        try:
            async with asyncio.TaskGroup() as moves:
                async for request in requests:
                    await room.acquire()
                    moves.create_task(answer(request))
        except* Refused as malformed:
            raise malformed.exceptions[0] from None
        finally:
            answers.put_nowait(None)

    reader = asyncio.create_task(read())
    try:
        while response := await answers.get():
            yield response
            room.release()
        await reader
    finally:
        reader.cancel()
