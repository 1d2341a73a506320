"""The seating and the results in docs/audit-format.md, worked out from that page and by the project's own code."""

import json
import re
from collections import Counter
from hashlib import sha256
from itertools import combinations, permutations
from random import Random

import pytest

from mag18_competition.settings import TournamentFormat
from tests.mag18_audit.test_format import PAGE
from tests.mag18_competition.hosting import Host

VECTORS = [json.loads(value) for value in re.findall(r"\| `(\[.*\])` \|", PAGE.partition("### Results")[2])]


def dice(*purpose):
    throw = Random(int.from_bytes(sha256(" ".join(map(str, purpose)).encode()).digest())).random
    return lambda items: sorted(items, key=lambda _: throw())


def by_rating(seed, ratings):
    shuffled = dice(seed, "round", 1, "ratings")(range(1, len(ratings) + 1))
    return sorted(shuffled, key=lambda number: -(ratings[number - 1] or 0))


def seated(host):
    return [list(table.entrants) for table in host.tables]


@pytest.mark.parametrize(("seed", "ratings"), [(1, [None] * 7), (9, [1500, None, 1700, 1500, 900] * 2)])
def test_the_page_seats_a_first_swiss_round(seed, ratings):
    count = -(-len(ratings) // 4)
    there_and_back, tables = [*range(count), *reversed(range(count))], [[] for _ in range(count)]
    for at, number in enumerate(by_rating(seed, ratings)):
        tables[there_and_back[at % (2 * count)]].append(number)
    tables = [dice(seed, "round", 1, at)(table) for at, table in enumerate(tables)]
    assert tables == seated(Host(len(ratings), seed=seed, ratings=ratings).start())


@pytest.mark.parametrize("sizes", [[7], [7, 8]])
def test_the_page_seats_a_league(sizes):
    field, shuffled, tables = by_rating(1, [None] * sum(sizes)), dice(1, "round", 1), []
    for size in sizes:
        group, field = shuffled(field[:size]), field[size:]

        def unevenness(steps, size=size):
            return sum(count**2 for count in Counter((a - b) % size for a, b in permutations(steps, 2)).values())

        steps = min(((0, *rest) for rest in combinations(range(1, size), 3)), key=unevenness)
        tables += [[group[(game + step) % size] for step in steps] for game in range(size)]
    assert tables == seated(Host(sum(sizes), format=TournamentFormat.LEAGUE).start())


def test_the_vectors_are_what_a_tournament_does():
    host = Host(7).start()
    first = seated(host)
    host.result(host.tables[0], (300, 800, 600), forfeited=(2,))
    host.result(host.tables[1], (900, 700, 700, 500))
    points = [host.standing(number).points for number in range(1, 8)]
    assert [points[number - 1] for table in first for number in table] == [3, 0, 6, 6, 3, 3, 0]
    others = [seated(Host(7, format=format).start()) for format in (TournamentFormat.LEAGUE, TournamentFormat.HEATS)]
    assert [first, points, host.ranking, seated(host), *others] == VECTORS[:6]
