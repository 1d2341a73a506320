"""Garbage collection for a process that holds many long-lived objects."""

import gc


def tune_garbage_collection() -> None:
    """Call once everything is imported and built.

    A full collection walks every cached game and stalls the process. Game states are immutable and hold no
    cycles, so reference counting frees them, and the collector can afford to come seldom.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 1_000)
