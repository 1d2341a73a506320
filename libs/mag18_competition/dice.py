"""Chance that repeats exactly, on every machine and Python version."""

from collections.abc import Iterable
from hashlib import sha256
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """The draws that a tournament's seed gives for one purpose, such as `Dice(seed, "seats", 3)`."""

    def __init__(self, seed: int, *purpose: str | int) -> None:
        digest = sha256(" ".join(map(str, (seed, *purpose))).encode()).digest()
        # Of all that `Random` offers, Python promises only that `random()` keeps its sequence.
        self._random = Random(int.from_bytes(digest, "big")).random

    def below(self, limit: int) -> int:
        return int(self._random() * limit)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())
