"""Later Swiss rounds and heats, worked out from the words of docs/audit-format.md and by the project's own code."""

from collections import Counter
from hashlib import sha256
from itertools import chain, combinations, cycle, islice, permutations, product
from random import Random

import pytest

from mag18_competition.commands import WithdrawEntrant
from mag18_competition.seating.heats import redrawn, schedule
from mag18_competition.seating.tables import table_sizes
from mag18_competition.settings import TournamentFormat
from tests.mag18_audit.test_format_of_tournaments import VECTORS, seated
from tests.mag18_competition.hosting import Host

POWERS = {
    4: (2, [1, 1]),
    8: (2, [1, 1, 0]),
    9: (3, [1, 1]),
    16: (2, [1, 1, 0, 0]),
    25: (5, [2, 0]),
    27: (3, [2, 1, 0]),
    32: (2, [1, 0, 1, 0, 0]),
}


class Dice:
    def __init__(self, *words):
        self.throw = Random(int.from_bytes(sha256(" ".join(map(str, words)).encode()).digest())).random

    def below(self, limit):
        return int(self.throw() * limit)

    def shuffle(self, items):
        return sorted(items, key=lambda _: self.throw())


def cut(players, sizes):
    queue = iter(players)
    return [list(islice(queue, size)) for size in sizes]


def largest_first(tables):
    return sorted(tables, key=lambda table: -len(table))


def meetings(tables):
    return Counter(pair for table in tables for pair in permutations(table, 2))


def freshest(table, past):
    taken = Counter(place for each in past for place in enumerate(each))
    return list(min(permutations(table), key=lambda order: sum(taken[place] for place in enumerate(order))))


def less_the_byes(players, byes, sizes):
    staying = sorted(players, key=lambda player: -byes.count(player))[: sum(sizes)]
    return [player for player in players if player in staying]


class Swiss:
    def __init__(self, standings, ticks, past, dice):
        self.players, self.past, self.dice = sorted(standings, key=lambda each: -ticks[each]), past, dice
        self.n, self.ticks, self.steps = len(standings), [ticks[player] for player in self.players], 0
        self.met = meetings([[self.players.index(each) for each in table if each in standings] for table in past])

    def gap(self, table):
        return (self.ticks[min(table)] - self.ticks[max(table)]) ** 12 * self.n**2 + max(table) - min(table)

    def cost(self, table):
        if (key := tuple(table)) not in self.costs:
            rematch = 1 + len(self.tables) * self.gap([0, self.n - 1])
            self.costs[key] = self.gap(table) + rematch * sum(self.met[pair] for pair in combinations(table, 2))
        return self.costs[key]

    def total(self):
        return sum(map(self.cost, self.tables))

    def seat(self, sizes):
        waiting, self.tables, self.costs = list(range(self.n)), [], {}
        while waiting:
            table = []
            for _ in range(sizes[0]):
                table.append(min(waiting, key=lambda each: sum(self.met[each, mate] for mate in table)))
                waiting.remove(table[-1])
            self.tables.append(sorted(table))
            waiting, sizes = waiting[::-1], sizes[:0:-1]
        count, idle = len(self.tables), 0
        while idle < 30 and len(self.tables) > 1:
            before = self.total()
            for at in sorted(range(len(self.tables)), key=lambda at: -self.cost(self.tables[at]))[:count]:
                if self.cost(self.tables[at]) >= self.n and self.steps < 300_000:
                    self.chain(at)
            count, idle = max(8, count // 4), 0 if self.total() < before else idle + 1
        tables = [self.dice.shuffle(self.players[each] for each in table) for table in sorted(self.tables)]
        return [freshest(table, self.past) for table in tables]

    def chain(self, start):
        at_random, touched, partners, points = self.dice.below(4), [start], [], [(self.total(), self.tables)]
        while len(partners) < 8 and points[-1][0] >= points[0][0]:
            here = max(touched, key=lambda at: self.cost(self.tables[at]))
            movers = self.dice.shuffle(each for each in self.tables[here] if each not in partners)
            options = [each for mover in movers[: 1 + bool(partners)] for each in self.options(here, mover, partners)]
            if not options:
                break
            option = options[self.dice.below(len(options))] if len(partners) < at_random else min(options)
            *_, partner, there, changed = option
            self.tables = [changed.get(at, table) for at, table in enumerate(self.tables)]
            touched, partners, points = [*touched, there], [*partners, partner], [*points, (self.total(), self.tables)]
        self.tables = min(reversed(points), key=lambda point: point[0])[1]

    def options(self, here, mover, partners):
        mates = [each for each in self.tables[here] if each != mover]
        for other in range(max(mates[0] - 24, 0), min(mates[-1] + 25, self.n)):
            self.steps += 1
            there = next(at for at, table in enumerate(self.tables) if other in table)
            if there != here and other not in partners:
                changed = {at: sorted({*self.tables[at]} ^ {mover, other}) for at in (here, there)}
                change = sum(self.cost(table) - self.cost(self.tables[at]) for at, table in changed.items())
                yield change, mover, other, there, changed


class Search:
    def __init__(self, rounds, past, dice, homes=False):
        self.rounds, self.dice, self.steps, self.cost = rounds, dice, 0, 0
        self.met = meetings(chain(past, *rounds))
        self.home = {player: at for at, table in enumerate(rounds[0]) for player in table} if homes else {}

    def result(self):
        for weight in (2, 3, 4, 6, 8, 12, 16, 24, 32) if self.home else ():
            for _ in range(4):
                self.sweep(weight)
        self.steps, goes_on, seen = 0, True, []
        most = min(500_000, 1_000 * sum(map(len, chain(*self.rounds))))
        while True:
            seen.append((self.cost, [[list(table) for table in tables] for tables in self.rounds]))
            if not (goes_on and self.steps < most):
                return min(seen, key=lambda each: each[0])[1]
            goes_on = self.sweep(10_000)

    def sweep(self, weight):
        goes_on = False
        for tables in self.rounds:
            for here, table in enumerate(tables) if len(tables) > 1 else ():
                self.steps += 1
                for at in self.dice.shuffle(range(len(table))):
                    rematch = any(self.met[table[at], mate] > 1 for mate in table)
                    if (rematch or self.home.get(table[at], here) != here) and self.steps < 500_000:
                        goes_on |= self.attempt(tables, here, at, rematch, weight) or rematch
        return goes_on

    def attempt(self, tables, here, at, rematch, weight):
        first = max(0, min(here - 8, len(tables) - 17))
        swaps = [
            (self.change(tables, here, at, there, place, weight), self.dice.below(500_000), there, place)
            for there in range(first, min(first + 17, len(tables)))
            for place in range(len(tables[there]))
            if there != here
        ]
        self.steps += len(swaps)
        change, _, there, place = min(swaps)
        if not (change < 0 or (rematch and (change < weight // 2 or self.dice.below(40) == 0))):
            return False
        self.met.subtract(meetings([tables[here], tables[there]]))
        tables[here][at], tables[there][place] = tables[there][place], tables[here][at]
        self.met.update(meetings([tables[here], tables[there]]))
        self.cost += change
        return True

    def change(self, tables, here, at, there, place, weight):
        total, player, other = 0, tables[here][at], tables[there][place]
        for old, new, leaver, joiner in ((here, there, player, other), (there, here, other, player)):
            mates = (mate for mate in tables[old] if mate != leaver)
            total += weight * sum(self.met[joiner, mate] - self.met[leaver, mate] + 1 for mate in mates)
            total += (new - self.home[leaver]) ** 2 - (old - self.home[leaver]) ** 2 if self.home else 0
        return total


def mend(tables, past, dice, homes=False):
    (tables,) = Search([tables], past, dice, homes).result()
    return [freshest(table, past) for table in [dice.shuffle(table) for table in tables]]


def lines(q, s):
    prime, top = POWERS.get(q, (q, [0]))
    elements = list(product(range(prime), repeat=len(top)))

    def value(b, m, j):
        terms = [*b, *[0] * len(top)]
        for (i, one), (k, other) in product(enumerate(m), enumerate(j)):
            terms[i + k] += one * other
        while len(terms) > len(top):
            highest = terms.pop()
            for i, each in enumerate(top):
                terms[len(terms) - len(top) + i] += highest * each
        return elements.index(tuple(term % prime for term in terms))

    rounds = [[[j * q + value(b, m, elements[j]) for j in range(s)] for b in elements] for m in elements]
    return rounds + [cut(range(q * q), [q] * q)] * (q == s)


def pattern(n, sizes, count, dice):
    q, s, c, everybody = len(sizes), sizes[0], n - 1 + n % 2, cycle(range(n))
    if s == 2:
        rounds = [[[(t + k) % c, (t - k) % c] for k in range(1, c // 2 + 1)] + [[t, c]] * (n - c) for t in range(c)]
    elif sum(sizes) == n and s <= q <= 64 and (q in POWERS or all(q % each for each in range(2, q))):
        rounds = [[[each for each in table if each < n] for table in tables] for tables in lines(q, s)]
        rounds = [tables if min(map(len, tables)) == sizes[-1] else cut(range(n), sizes) for tables in rounds]
    else:
        rounds = [cut(dice.shuffle(islice(everybody, sum(sizes))), sizes) for _ in range(count)]
    return [[list(table) for table in tables] for tables in islice(cycle(rounds), count)]


def with_seats(tables, s):
    seats, games = {}, Counter()  # By table and run.
    for table, players in enumerate(tables):
        for player in players:
            run = player, games[player] // s
            games[player] += 1
            a, b = (min({*range(s)} - {seats[key] for key in seats if end in key}) for end in (run, table))
            path, end = [], table
            while step := [key for key in seats if end in key and seats[key] == (a, b)[len(path) % 2]]:
                path += step
                end = step[0][len(path) % 2]
            seats |= {key: a + b - seats[key] for key in path} | {(table, run): a}
    by_seat = sorted(seats, key=seats.get)
    tables = [[run[0] for table, run in by_seat if table == at] for at in range(len(tables))]
    for at, table in enumerate(tables):
        tables[at] = freshest(table, tables[:at] + tables[at + 1 :]) if len(table) < s else table
    return tables


def plan(n, size, count, seed):
    sizes, dice, entrants = table_sizes(n, size), Dice(seed, "pattern"), Dice(seed, "heats").shuffle(range(1, n + 1))
    tables = with_seats([*chain(*Search(pattern(n, sizes, count, dice), [], dice).result())], sizes[0])
    heats = cut(([entrants[each] for each in table] for table in tables), [len(sizes)] * count)
    return list(map(largest_first, heats))


def played(players, size, rounds, **settings):
    """The tournament, with all its rounds but the last played, and its past and byes."""
    host, past, byes = Host(players, table_size=size, rounds=rounds, manual_rounds=True, **settings), [], []
    for _ in range(rounds - 1):
        past += seated(host.start())
        byes += host.state.rounds[-1].byes
        host.play_round()
    return host, past, byes


@pytest.mark.parametrize(("players", "size", "rounds"), [(14, 4, 3), (7, 2, 4), (31, 3, 3)])
@pytest.mark.parametrize("logic", [1, 2])
def test_the_page_seats_a_later_swiss_round(players, size, rounds, logic):
    host, past, byes = played(players, size, rounds, logic=logic)
    sizes = table_sizes(players, size)
    standings = less_the_byes(host.ranking, byes, sizes)
    if logic == 1:
        tables = mend(cut(standings, sizes), past, Dice(1, "round", rounds, "rematches"), homes=True)
    else:
        ticks = {each: round(host.standing(each).points * 60_000) for each in standings}
        tables = Swiss(standings, ticks, past, Dice(1, "round", rounds, "swiss")).seat(sizes)
    assert tables == seated(host.start())


@pytest.mark.parametrize(
    ("players", "size", "rounds"), [(7, 2, 3), (6, 2, 5), (5, 4, 3), (15, 4, 5), (18, 3, 4), (26, 3, 4), (75, 3, 2)]
)
def test_the_page_plans_heats_and_draws_the_later_ones(players, size, rounds):
    first, *left = planned = plan(players, size, rounds, 7)
    assert planned == schedule(tuple(range(1, players + 1)), size, rounds, 7)
    stand_in = dict(zip(chain(*first), chain(*largest_first(Dice(2, "tables").shuffle(first))), strict=True))
    later = [left.pop(Dice(seed, "heat").below(len(left))) for seed in range(2, rounds + 1)]
    later = [[[stand_in.get(each, each) for each in table] for table in heat] for heat in later]
    assert [first, *later] == redrawn(planned, range(2, rounds + 1))


@pytest.mark.parametrize(("players", "size"), [(15, 4), (13, 4), (8, 2)])
def test_the_page_mends_a_heat(players, size):
    host, past, byes = played(players, size, 3, format=TournamentFormat.HEATS)
    host.do(WithdrawEntrant(2, "Went home"))
    sizes = table_sizes(players - 1, size)
    field = less_the_byes(Dice(1, "round", 3).shuffle([1, *range(3, players + 1)]), byes, sizes)
    due = largest_first([each for each in table if each in field] for table in plan(players, size, 3, 1)[2])
    kept = [table[:most] for table, most in zip(due + [[]] * players, sizes, strict=False)]
    rest = (each for each in field if each not in chain(*kept))
    tables = [[*table, *islice(rest, most - len(table))] for table, most in zip(kept, sizes, strict=True)]
    assert mend(tables, past, Dice(1, "round", 3, "rematches")) == seated(host.start())


def test_the_vectors_are_what_a_tournament_does():
    swiss, _, _ = played(14, 4, 3)
    heats, past, _ = played(15, 4, 3, format=TournamentFormat.HEATS)
    heats.do(WithdrawEntrant(2, "Went home"))
    assert [seated(swiss.start()), past[4:], seated(heats.start())] == VECTORS[6:]
