"""Schedules that mathematics hands us, for players numbered from 0."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations, product

from mag18_competition.seating.tables import Tables

MAX_ORDER = 64  # With more tables than this, a search has no trouble.

# Fields of order p ** n: p, and what x ** n equals there, lowest coefficient first.
PRIME_POWERS = {
    4: (2, (1, 1)),
    8: (2, (1, 1, 0)),
    9: (3, (1, 1)),
    16: (2, (1, 1, 0, 0)),
    25: (5, (2, 0)),
    27: (3, (2, 1, 0)),
    32: (2, (1, 0, 1, 0, 0)),
}


def cyclic_group(players: int, size: int) -> Tables:
    """As many games as players: everybody takes each seat once and meets rivals as evenly as can be.

    Each table is the one before moved on by one player. Where a difference set exists, such as
    for seven players at tables of four, all pairs meet equally often.
    """
    return [[(game + step) % players for step in _evenest_steps(players, size)] for game in range(players)]


@cache
def _evenest_steps(players: int, size: int) -> tuple[int, ...]:
    def unevenness(steps: tuple[int, ...]) -> int:
        differences = Counter((a - b) % players for a, b in permutations(steps, 2))
        return sum(count * count for count in differences.values())

    return min(((0, *rest) for rest in combinations(range(1, players), size - 1)), key=unevenness)


def round_robin(players: int) -> list[Tables]:
    """Tables of two at which every pair meets once. In an odd field each player sits out one round."""
    circle = players - 1 + players % 2
    return [
        [[(turn + step) % circle, (turn - step) % circle] for step in range(1, circle // 2 + 1)]
        + ([[turn, circle]] if circle < players else [])
        for turn in range(circle)
    ]


def parallel_lines(tables: int, size: int) -> list[Tables]:
    """Rounds without a rematch, or none at all unless the number of tables is a small field's order.

    Players are the points of a grid with `size` columns over that field, and a round is all the lines of
    one slope. In a square grid the columns make one round more: five rounds for 16 players.
    """
    prime, polynomial = PRIME_POWERS.get(tables, (tables, (1,)))
    if not size <= tables <= MAX_ORDER or any(prime % divisor == 0 for divisor in range(2, prime)):
        return []
    elements = list(product(range(prime), repeat=len(polynomial)))
    number = {element: index for index, element in enumerate(elements)}

    def height(start: tuple[int, ...], slope: tuple[int, ...], column: tuple[int, ...]) -> int:
        for digit in column:
            start = tuple((a + digit * b) % prime for a, b in zip(start, slope, strict=True))
            slope = tuple((a + slope[-1] * b) % prime for a, b in zip((0, *slope), polynomial, strict=False))
        return number[start]

    rounds = [
        [[x * tables + height(start, slope, elements[x]) for x in range(size)] for start in elements]
        for slope in elements
    ]
    if tables == size:
        rounds.append([list(range(x * tables, (x + 1) * tables)) for x in range(size)])
    return rounds
