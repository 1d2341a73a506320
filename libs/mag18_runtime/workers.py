"""Work that would hold up an event loop, done in worker processes."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_process
from pydantic import Field

from mag18_runtime.settings import EnvironmentSettings

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")


class WorkerSettings(EnvironmentSettings):
    workers: int = Field(2, ge=1)


class Workers:
    """Workers start when they are first needed, and end when they have been idle for a while or their parent ends."""

    def __init__(self) -> None:
        self._limiter = CapacityLimiter(WorkerSettings.load().workers)

    async def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """The arguments and the result are pickled. Cancelling the call kills the worker, and so ends the work."""
        return await to_process.run_sync(work, *arguments, cancellable=True, limiter=self._limiter)
