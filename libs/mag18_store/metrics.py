"""How far behind the consumers are. Every process that runs one reports the same figures for it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NoReturn

from prometheus_client import Gauge

from mag18_store.errors import StoreFailure

MEASURE_EVERY_S = 5.0

LAG = Gauge("mag18_consumer_lag_seconds", "The age of the oldest notice or job not yet dealt with.", ["consumer"])
SET_ASIDE = Gauge("mag18_set_aside_logs", "Games or tournaments that a consumer last failed on.", ["consumer"])


async def keep_measuring(gauge: Gauge, measure: Callable[[], Awaitable[float]]) -> NoReturn:
    while True:
        with suppress(StoreFailure):
            gauge.set(await measure())
        await asyncio.sleep(MEASURE_EVERY_S)
