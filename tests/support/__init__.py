"""Helpers that any test may use."""

import asyncio
import inspect
import time
from contextlib import asynccontextmanager, contextmanager

import pytest

from mag18.refusal import Refused
from mag18_local.redis_cluster import free_ports

__all__ = ["eventually", "free_ports", "refused", "running"]


async def eventually(check, timeout_seconds=60):
    """Call `check`, plain or async, until it gives something true, and give that."""
    deadline = time.monotonic() + timeout_seconds
    while True:
        result = check()
        if result := (await result if inspect.isawaitable(result) else result):
            return result
        assert time.monotonic() < deadline, f"still {result!r} after {timeout_seconds} s"
        await asyncio.sleep(0.01)


@asynccontextmanager
async def running(*coroutines):
    """Run endless coroutines for the length of a block, and fail if one of them failed."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        for task in tasks:
            if not task.cancelled():
                task.result()


@contextmanager
def refused(expected):
    """The block must be refused with this very refusal or, given a class, with any of that class."""
    with pytest.raises(Refused) as caught:
        yield
    refusal = caught.value.refusal
    assert (type(refusal) if isinstance(expected, type) else refusal) == expected
