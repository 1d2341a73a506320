"""How the consumers and the archive fare. Every process that runs a consumer reports the same figures for it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NoReturn

from prometheus_client import Counter, Gauge

from mag18_store.errors import StoreFailure

MEASURE_EVERY_SECONDS = 5.0

LAG = Gauge("mag18_consumer_lag_seconds", "The age of the oldest notice or job not yet dealt with.", ["consumer"])
SET_ASIDE = Gauge("mag18_set_aside_logs", "Games or tournaments that a consumer last failed on.", ["consumer"])
ARCHIVED_LOGS = Counter("mag18_archived_logs", "Games and tournaments moved to the archive.")
ARCHIVE_FAULTS = Counter("mag18_archive_faults", "Times that the archive failed a reader or a writer.", ["fault"])
for fault in ("unavailable", "damaged", "not_archived"):
    ARCHIVE_FAULTS.labels(fault)  # An alert sees no increase from a series that was not there.


async def keep_measuring(gauge: Gauge, measure: Callable[[], Awaitable[float]]) -> NoReturn:
    while True:
        with suppress(StoreFailure):
            gauge.set(await measure())
        await asyncio.sleep(MEASURE_EVERY_SECONDS)
