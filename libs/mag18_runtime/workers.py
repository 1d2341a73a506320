"""Work that would hold up an event loop, done in worker processes that are shared fairly."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable
from time import monotonic
from typing import TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_process
from pydantic import Field

from mag18_runtime.settings import EnvironmentSettings
from mag18_store.fairness import FairQueue, working_for

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

WARM_SECONDS = 60

_CAN_WAIT = " can wait"
"""Counts all the work that can wait together, beside each owner's. No owner has a space in it."""


class WorkerSettings(EnvironmentSettings):
    workers: int = Field(2, ge=1)


class Workers:
    """Owners take turns, and the last worker is kept from any one of them, and from work that can wait.

    Workers start when they are first needed, and end when they have been idle for a while or their parent ends.
    """

    def __init__(self) -> None:
        self._free = WorkerSettings.load().workers
        self._share, self._held = max(self._free - 1, 1), Counter[str]()
        self._limiter = CapacityLimiter(math.inf)
        self._urgent = FairQueue[tuple[asyncio.Future[None], list[str]]]()
        self._can_wait = FairQueue[tuple[asyncio.Future[None], list[str]]]()
        self._warm_until = 0.0
        self._known_idle = 0

    async def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments, can_wait: bool = False) -> T:
        """The arguments and the result are pickled. Cancelling the call kills the worker, and so ends the work.

        A worker that is still starting is left to finish, or calls with short deadlines would never get one.
        """
        owner, turn = working_for.get(), asyncio.get_running_loop().create_future()
        holders = [owner, _CAN_WAIT] if can_wait else [owner]
        (self._can_wait if can_wait else self._urgent).put(owner, (turn, holders))
        self._hand_out()
        starting = None
        try:
            if not turn.done():
                self._keep_spare_warm(work)
            await turn
            if self._known_idle:
                self._known_idle -= 1
            else:
                await asyncio.shield(starting := self._start(work))
            result = await to_process.run_sync(work, *arguments, cancellable=True, limiter=self._limiter)
            self._known_idle += 1
            return result
        finally:
            if starting and not starting.done():
                starting.add_done_callback(lambda _: self._give_back(holders))
            elif not turn.cancelled():
                self._give_back(holders)

    def _start(self, work: object) -> asyncio.Task[bool]:
        """Start a worker, unless one is idle. To be sent `work` is to import it."""
        return asyncio.create_task(to_process.run_sync(bool, work, limiter=self._limiter))

    def _give_back(self, holders: list[str]) -> None:
        self._free += 1
        self._held -= Counter(holders)
        self._hand_out()

    def _hand_out(self) -> None:
        def has_room(holder: str) -> bool:
            return self._held[holder] < self._share

        while self._free:
            waiting = self._urgent.take(has_room) or (self._can_wait.take(has_room) if has_room(_CAN_WAIT) else None)
            if waiting is None:
                return
            turn, holders = waiting
            if not turn.cancelled():
                self._free -= 1
                self._held.update(holders)
                turn.set_result(None)

    def _keep_spare_warm(self, work: object) -> None:
        """While one owner's work queues, the next to come should not have to wait for a process to start."""
        if self._free and monotonic() > self._warm_until:
            self._warm_until = monotonic() + WARM_SECONDS
            # It takes as many calls at once to reach every worker.
            self._warming = asyncio.gather(*(self._start(work) for _ in range(self._free)), return_exceptions=True)
