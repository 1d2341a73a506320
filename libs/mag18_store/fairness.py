"""Sharing a process among those whom it works for, so that nobody's backlog holds up anybody else."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextvars import ContextVar
from itertools import islice
from time import perf_counter
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

T = TypeVar("T")

TURN_SECONDS = 0.002
LOOP_ROUNDS_BETWEEN_TURNS = 64
"""gRPC takes several rounds of the event loop to accept each call, so this many pass between two slices."""

working_for = ContextVar("working_for", default="")
"""Whose work the running task does: an account, an address, or when empty, the backend's own."""


class FairQueue(Generic[T]):
    """Takes its owners in turn, and each one's items in order."""

    def __init__(self) -> None:
        self._by_owner: dict[str, deque[T]] = {}

    def put(self, owner: str, item: T) -> None:
        self._by_owner.setdefault(owner, deque()).append(item)

    def take(self, may_go: Callable[[str], bool] = lambda owner: True) -> T | None:
        if (owner := next(filter(may_go, self._by_owner), None)) is None:
            return None
        items = self._by_owner.pop(owner)
        item = items.popleft()
        if items:
            self._by_owner[owner] = items
        return item


class _Turns:
    def __init__(self) -> None:
        self._waiting = FairQueue[asyncio.Future[None]]()
        self._is_busy = False

    def take(self, loop: asyncio.AbstractEventLoop) -> asyncio.Future[None]:
        turn = loop.create_future()
        self._waiting.put(working_for.get(), turn)
        if not self._is_busy:
            self._pass_on(loop, 0)
        return turn

    def _pass_on(self, loop: asyncio.AbstractEventLoop, rounds_left: int) -> None:
        while not rounds_left and (turn := self._waiting.take()):
            if not turn.cancelled():
                turn.set_result(None)
                rounds_left = LOOP_ROUNDS_BETWEEN_TURNS
        self._is_busy = rounds_left > 0
        if self._is_busy:
            loop.call_soon(self._pass_on, loop, rounds_left - 1)


_TURNS = WeakKeyDictionary[asyncio.AbstractEventLoop, _Turns]()


def take_turn() -> asyncio.Future[None]:
    """Await this before each few milliseconds of long work. One such slice runs at a time, for each owner in turn."""
    loop = asyncio.get_running_loop()
    if (turns := _TURNS.get(loop)) is None:
        turns = _TURNS[loop] = _Turns()
    return turns.take(loop)


async def in_turns(items: Iterable[T]) -> AsyncIterator[T]:
    """The items, with a new turn taken whenever making them and working on them has used one up."""
    await take_turn()
    ends_at = perf_counter() + TURN_SECONDS
    for item in items:
        yield item
        if perf_counter() > ends_at:
            await take_turn()
            ends_at = perf_counter() + TURN_SECONDS


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
