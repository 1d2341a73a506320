"""A search that swaps players between tables until as few as possible meet again."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import permutations

from mag18_competition.dice import Dice
from mag18_competition.seating.tables import Tables

# The search is bounded in swaps weighed, never in time, so that it repeats exactly.
STEPS_PER_SEAT = 1_000
MAX_STEPS = 500_000
REACH_IN_TABLES = 8
UPHILL_ONE_IN = 40
REMATCH_COST = 10_000  # Dearer than any move up or down the tables.
WARM_UP_COSTS = (2, 3, 4, 6, 8, 12, 16, 24, 32)
WARM_UP_SWEEPS = 4


def avoid_rematches(
    rounds: list[Tables], past: Iterable[list[int]], dice: Dice, *, keep_order: bool = False
) -> list[Tables]:
    """Rearrange `rounds` so that few pairs meet twice, in them or counting the `past` tables.

    A third meeting is worse than a second. With `keep_order`, players also stay near their first table.
    """
    search = _Search(rounds, past, dice, keep_order)
    seats = sum(len(table) for tables in rounds for table in tables)
    if keep_order:  # While rematches are cheap, only short moves pay, so those are tried first.
        for rematch_cost in sorted(WARM_UP_COSTS * WARM_UP_SWEEPS):
            search.sweep(rematch_cost)
        search.steps = 0
    best, least = search.snapshot(), search.cost
    while search.steps < min(STEPS_PER_SEAT * seats, MAX_STEPS) and search.sweep(REMATCH_COST):
        if search.cost < least:
            best, least = search.snapshot(), search.cost
    return best


class _Search:
    def __init__(self, rounds: list[Tables], past: Iterable[list[int]], dice: Dice, keep_order: bool) -> None:
        self.rounds, self.dice = rounds, dice
        self.home = {p: index for index, table in enumerate(rounds[0]) for p in table} if keep_order else {}
        self.cost = self.steps = 0
        self.met: defaultdict[int, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
        for table in (*past, *(table for tables in rounds for table in tables)):
            for player, rival in permutations(table, 2):
                self.met[player][rival] += 1

    def snapshot(self) -> list[Tables]:
        return [[list(table) for table in tables] for tables in self.rounds]

    def sweep(self, rematch_cost: int) -> bool:
        """Try to move everybody who is badly seated. False once nothing is left to gain."""
        unsettled = False
        for tables in self.rounds:
            for here, table in enumerate(tables if len(tables) > 1 else ()):
                self.steps += 1
                for seat in self.dice.shuffled(range(len(table))):
                    player = table[seat]
                    rematch = self.meetings(player, table) >= len(table)
                    if (rematch or self.home.get(player, here) != here) and self.steps < MAX_STEPS:
                        change, _, there, other_seat = self.best_swap(tables, here, player, rematch_cost)
                        sideways = change < rematch_cost // 2
                        if change < 0 or (rematch and (sideways or not self.dice.below(UPHILL_ONE_IN))):
                            self.swap(table, seat, tables[there], other_seat)
                            self.cost += change
                        unsettled |= rematch or change < 0
        return unsettled

    def meetings(self, player: int, table: list[int]) -> int:
        return sum(map(self.met[player].__getitem__, table))

    def best_swap(self, tables: Tables, here: int, player: int, rematch_cost: int) -> tuple[int, int, int, int]:
        """The cheapest swap with a table nearby: its change in cost, a lot for ties, a table and a seat."""
        ours, swaps = tables[here], []
        left_behind = self.meetings(player, ours) - len(ours) + 1
        first = max(0, min(here - REACH_IN_TABLES, len(tables) - 2 * REACH_IN_TABLES - 1))
        for there, theirs in enumerate(tables[first : first + 2 * REACH_IN_TABLES + 1], first):
            if there == here:
                continue
            joined = self.meetings(player, theirs) - left_behind + len(theirs) - 1
            for seat, other in enumerate(theirs):
                gained = self.meetings(other, ours) - self.meetings(other, theirs)
                change = (joined + gained - 2 * self.met[player][other]) * rematch_cost
                if self.home:  # The change in both players' squared distance from home.
                    change += 2 * (there - here) * (self.home[other] - self.home[player])
                swaps.append((change, self.dice.below(MAX_STEPS), there, seat))
        self.steps += len(swaps)
        return min(swaps)

    def swap(self, ours: list[int], seat: int, theirs: list[int], other_seat: int) -> None:
        player, other = ours[seat], theirs[other_seat]
        for table, leaver, joiner in ((ours, player, other), (theirs, other, player)):
            for rival in table:
                if rival != leaver:
                    self.met[rival][leaver] = self.met[leaver][rival] = self.met[leaver][rival] - 1
                    self.met[rival][joiner] = self.met[joiner][rival] = self.met[joiner][rival] + 1
        ours[seat], theirs[other_seat] = other, player
