"""How a field divides into tables."""

from collections.abc import Sequence
from itertools import islice

Tables = list[list[int]]


def table_sizes(players: int, size: int) -> list[int]:
    """Full tables, then tables one smaller. Whoever is still left over has a bye.

    >>> table_sizes(10, 4), table_sizes(5, 4), table_sizes(3, 6)
    ([4, 3, 3], [4], [3])
    """
    if players <= size:
        return [players]
    smaller = -players % size
    full = (players + smaller) // size - smaller
    if size == 2 or full < 0:
        return [size] * (players // size)
    return [size] * full + [size - 1] * smaller


def cut(players: Sequence[int], sizes: Sequence[int]) -> Tables:
    """Fill one table after another, so that neighbours sit together."""
    queue = iter(players)
    return [list(islice(queue, size)) for size in sizes]


def snake(players: Sequence[int], count: int) -> Tables:
    """Deal to `count` tables there and back, so that the strongest are kept apart."""
    tables: Tables = [[] for _ in range(count)]
    for index, player in enumerate(players):
        lap, step = divmod(index, count)
        tables[-1 - step if lap % 2 else step].append(player)
    return tables


def refill(tables: Tables, players: Sequence[int], sizes: Sequence[int]) -> Tables:
    """Seat `players` at tables of `sizes`, leaving as many as possible where `tables` has them."""
    present = set(players)
    stayers = sorted(([p for p in table if p in present] for table in tables), key=len, reverse=True)
    stayers += [[] for _ in sizes]
    kept = [table[:size] for table, size in zip(stayers, sizes, strict=False)]
    seated = {player for table in kept for player in table}
    queue = (player for player in players if player not in seated)
    return [[*table, *islice(queue, size - len(table))] for table, size in zip(kept, sizes, strict=True)]
