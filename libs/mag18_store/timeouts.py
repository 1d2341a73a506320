"""A time limit for Redis, which this process's own stalls do not use up."""

import asyncio
from types import TracebackType

TICK_SECONDS = 0.5


class RunningTimeout:
    """Like `asyncio.timeout`, but a stall of the event loop counts as one tick, however long it was.

    A reply that could not be read meanwhile is no sign that Redis is down.
    """

    def __init__(self, seconds: float) -> None:
        self._ticks_left, self._timeout = round(seconds / TICK_SECONDS), asyncio.timeout(None)

    async def __aenter__(self) -> None:
        await self._timeout.__aenter__()
        self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._timer.cancel()
        await self._timeout.__aexit__(kind, error, trace)

    def _tick(self) -> None:
        loop = asyncio.get_running_loop()
        self._ticks_left -= 1
        if self._ticks_left > 0:
            self._timer = loop.call_later(TICK_SECONDS, self._tick)
        else:
            self._timeout.reschedule(loop.time())
