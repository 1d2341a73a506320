"""CPU time in *yardsticks*, so that figures from different machines, or from one noisy machine, can be compared.

One yardstick is the CPU time of `sum(i * i for i in range(10_000_000))`.
"""

from collections.abc import Callable
from statistics import median
from time import process_time

from mag18.search import clear_caches

SLICES = 100
"""The yardstick is sampled a slice at a time, so that there is always a sample from just beside the work."""

SECONDS_BETWEEN_SAMPLES = 0.03


class Stopwatch:
    def __init__(self) -> None:
        self.yardstick_seconds: list[float] = []
        self._sample()

    def time(self, work: Callable[[], object]) -> float:
        """The yardsticks that the work takes, starting with nothing cached. Freeing the cache is part of the work."""
        clear_caches()
        self._sample_if_due()
        started = process_time()
        work()
        clear_caches()
        seconds = process_time() - started
        self._sample_if_due()
        return seconds / median(self.yardstick_seconds[-3:])

    def typical(self, work: Callable[[], object], repeats: int = 9) -> float:
        return median(self.time(work) for _ in range(repeats))

    def _sample_if_due(self) -> None:
        if process_time() - self._sampled_at > SECONDS_BETWEEN_SAMPLES:
            self._sample()

    def _sample(self) -> None:
        started = process_time()
        sum(i * i for i in range(0, 10_000_000, SLICES))
        self._sampled_at = process_time()
        self.yardstick_seconds.append((self._sampled_at - started) * SLICES)
