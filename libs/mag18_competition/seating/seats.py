"""The order of play at each table, so that nobody keeps getting the same seat."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import permutations

from mag18_competition.seating.tables import Tables


def in_freshest_seats(tables: Tables, past: Iterable[list[int]]) -> Tables:
    """Order each table so that its players take the seats that they had least at the `past` tables."""
    taken = Counter((player, seat) for table in past for seat, player in enumerate(table))
    return [_freshest(table, taken) for table in tables]


def _freshest(table: list[int], taken: Counter[tuple[int, int]]) -> list[int]:
    times = [{player: taken[player, seat] for player in table} for seat in range(len(table))]
    return list(min(permutations(table), key=lambda order: sum(map(dict.__getitem__, times, order))))


def in_even_seats(tables: Tables, size: int) -> Tables:
    """Order a whole schedule's tables so that nobody repeats a seat before having had them all.

    This colours the edges between players and tables with seats, which is always possible when the
    tables are full (Kőnig's theorem). Smaller tables then close their gap as best they can.
    """
    # An end of an edge is a table (0, index), or a player in their nth run of `size` games (n, player).
    edges: defaultdict[tuple[int, int], dict[int, tuple[int, int]]] = defaultdict(dict)
    games: Counter[int] = Counter()
    for index, table in enumerate(tables):
        for player in table:
            ends = (1 + games[player] // size, player), (0, index)
            games[player] += 1
            seat, spare = (min(set(range(size)) - edges[end].keys()) for end in ends)
            _free_seat(edges, ends[1], seat, spare)
            edges[ends[0]][seat], edges[ends[1]][seat] = ends[1], ends[0]
    ordered = [[player for _, (_, player) in sorted(edges[0, i].items())] for i in range(len(tables))]
    taken = Counter((player, seat) for table in ordered for seat, player in enumerate(table))
    for table in ordered:
        if len(table) < size:
            taken.subtract((player, seat) for seat, player in enumerate(table))
            table[:] = _freshest(table, taken)
            taken.update((player, seat) for seat, player in enumerate(table))
    return ordered


def _free_seat(
    edges: dict[tuple[int, int], dict[int, tuple[int, int]]], start: tuple[int, int], seat: int, spare: int
) -> None:
    """Exchange `seat` and `spare` all along the path from `start` on which they alternate."""
    end: tuple[int, int] | None = start
    while end is not None:
        other = {seat: spare, spare: seat}
        following = edges[end].get(seat)
        edges[end] = {other.get(old, old): neighbour for old, neighbour in edges[end].items()}
        end, seat, spare = following, spare, seat
