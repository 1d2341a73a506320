"""Only a few of one caller's calls run at once, so that however many they send, a bystander's call is soon next."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, auto

from mag18.refusal import Refused
from mag18_runtime.refusals import TooManyWaiting
from mag18_runtime.request_limits import MAX_BYTES_BESIDES_FILES

RETRY_SECONDS = 0.5
BURST_CALLS, LULL_SECONDS, MAX_LULL_WAITS = 6, 0.02, 50
MAX_SECONDS_TO_OPEN = 0.02
"""A watch holds its place until its first answer, or this long if it has nothing to say."""


class Lane(Enum):
    """A caller's calls queue by kind, so that its moves never wait behind its own reads."""

    MOVES = auto()
    DOWNLOADS = auto()
    WATCHES = auto()
    OTHER = auto()


AT_ONCE = {Lane.MOVES: 64, Lane.DOWNLOADS: 4, Lane.WATCHES: 1, Lane.OTHER: 4}
"""A move is cheap and mostly waits for Redis, so it takes many at once to keep a process busy."""


@dataclass(slots=True)
class _Queue:
    places: asyncio.Semaphore
    unanswered: int = 0
    backlog: int = 0
    """The calls that have come and are not answered, and those that were refused."""
    settled: int = 0

    async def let_burst_in(self) -> None:
        """gRPC accepts calls one by one, in order. Work on a burst as it comes would keep others behind it."""
        self.settled = min(self.settled, self.backlog)
        if self.backlog > self.settled + BURST_CALLS:
            for _ in range(MAX_LULL_WAITS):
                before = self.backlog
                await asyncio.sleep(LULL_SECONDS)
                if self.backlog <= before:
                    break
            self.settled = self.backlog


@dataclass(slots=True)
class _Place:
    places: asyncio.Semaphore
    task: object = field(default_factory=asyncio.current_task)
    is_held: bool = False

    async def take(self) -> None:
        await self.places.acquire()
        self.is_held = True

    def leave(self) -> None:
        if self.is_held:
            self.is_held = False
            self.places.release()


_place = ContextVar[_Place | None]("place", default=None)


class CallQueues:
    def __init__(self, max_unanswered: int) -> None:
        self._max_unanswered = max_unanswered
        self._queues: dict[tuple[str, Lane], _Queue] = {}

    @asynccontextmanager
    async def turn(self, owner: str, lane: Lane, request_bytes: int = 0) -> AsyncIterator[Callable[[], None]]:
        """Wait behind the owner's earlier calls, and then run. A file weighs as the calls that would fill as much.

        The block is given a way to end its turn early.
        """
        key, weight = (owner, lane), 1 + request_bytes // MAX_BYTES_BESIDES_FILES
        if (queue := self._queues.get(key)) is None:
            queue = self._queues[key] = _Queue(asyncio.Semaphore(AT_ONCE[lane]))
        queue.backlog += 1
        if queue.unanswered >= self._max_unanswered:
            raise Refused(TooManyWaiting(self._max_unanswered, RETRY_SECONDS))
        queue.unanswered += weight
        _place.set(place := _Place(queue.places))

        def end() -> None:
            nonlocal weight
            place.leave()
            queue.unanswered -= weight
            queue.backlog -= bool(weight)
            if weight and not queue.unanswered:
                del self._queues[key]
            weight = 0

        try:
            await place.take()
            if lane is not Lane.MOVES:
                await queue.let_burst_in()
            yield end
        finally:
            end()
            _place.set(None)  # Or the task and its context would keep each other alive.


@asynccontextmanager
async def standing_aside() -> AsyncIterator[None]:
    """Put this around a long wait, such as for a game's next version, so that the caller's other calls go on.

    The call then queues again. Outside a call, or in a task that a call started, this does nothing.
    """
    place = _place.get()
    if place is None or not place.is_held or place.task is not asyncio.current_task():
        yield
        return
    place.leave()
    yield
    await place.take()
