"""gRPC health: serving while Redis can be written to."""

import asyncio
from collections.abc import Sequence
from typing import NoReturn

import structlog
from grpc_health.v1.health import aio
from grpc_health.v1.health_pb2 import HealthCheckResponse

from mag18.refusal import Refused
from mag18_runtime.telemetry import REDIS_UP
from mag18_store import Store

CHECK_SECONDS = 1.0
PROCESS = "process"
"""Serving whatever the state of Redis. Routing by this lets an outage be explained, and spares the other shards."""

log = structlog.get_logger()


class Health:
    def __init__(self, store: Store, service_names: Sequence[str]) -> None:
        self.servicer = aio.HealthServicer()
        self._store, self._names = store, ("", *service_names)
        self._problem = ""

    async def check(self) -> None:
        try:
            await self._store.ping()
            problem = ""
        except Refused as refused:
            problem = refused.refusal.code
        if problem != self._problem:
            log.warning("not serving" if problem else "serving again", code=problem or self._problem)
        self._problem = problem
        REDIS_UP.set(not problem)
        await self.servicer.set(PROCESS, HealthCheckResponse.SERVING)
        for name in self._names:
            await self.servicer.set(name, HealthCheckResponse.NOT_SERVING if problem else HealthCheckResponse.SERVING)

    async def keep_checking(self) -> NoReturn:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            await self.check()
