"""The routes that one train can run, richest first.

A route passes through a station, so it is two *arms* that start there, and one of them has at most half of its other
cities. There are few such short arms. The search lists them all, then grows the other arm leg by leg, always
continuing the unfinished route with the best *prospect*.

A prospect is what the best *walk* from there would add. A walk keeps to the train's allowance and never turns straight
back, but it may come round to a stop again. So it is quick to work out, never too low, and usually close.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple, TypeAlias

from mag18.search.duties import Allowance, Duty
from mag18.search.network import BORDERS, Leg, Network
from mag18.words import StopKind

HOPELESS = -(1 << 28)
"""The prospect where no walk meets the duty. It stays negative whatever a route adds to it."""

Arm: TypeAlias = tuple[Leg, ...]


class Line(NamedTuple):
    """A route as two arms. Each begins with the station's own leg."""

    score: int
    borders: int
    short_arm: Arm
    long_arm: Arm

    @property
    def hexes(self) -> tuple[str, ...]:
        """From whichever end comes first in dictionary order."""
        back, forth = ([hex for leg in arm for hex in leg.hexes] for arm in (self.short_arm, self.long_arm))
        hexes = (*reversed(back), self.long_arm[0].place[0], *forth)
        return min(hexes, hexes[::-1])


IDLE = Line(0, 0, (), ())


class _Draft(NamedTuple):
    """An unfinished route."""

    rank: int
    serial: int
    score: int
    taken: int
    left: Allowance
    short_arm: Arm
    long_arm: Arm


def short_arms(network: Network, duty: Duty) -> Iterator[tuple[int, int, Allowance, Arm]]:
    full = duty.allowance.after[StopKind.CITY]
    keep = full.cities - full.cities // 2
    earlier = 0
    for station in network.stations:
        earlier |= station.mask
        arms = [(station.score, earlier, full, (station,))]
        for score, taken, left, arm in arms:
            if left.offboards < 2:
                yield score, taken, left, arm
            for leg in network.onward(arm[-1]):
                after = left.after.get(leg.kind)
                if after and after.cities >= keep and not leg.mask & taken:
                    arms.append((score + leg.score, taken | leg.mask, after, (*arm, leg)))


class Lines:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._prospects: dict[Allowance, dict[Leg, int]] = defaultdict(dict)
        self._starts: dict[Duty, list] = {}

    def prospect(self, leg: Leg, left: Allowance) -> int:
        known = self._prospects[left]
        best = known.get(leg)
        if best is None:
            best = 0 if left.met else HOPELESS
            if left.after:
                for next_leg in leg.onward or self._network.onward(leg):
                    if after := left.after.get(next_leg.kind):
                        score = next_leg.score + self.prospect(next_leg, after)
                        if score > best:
                            best = score
            known[leg] = best
        return best

    def starts(self, duty: Duty) -> list:
        if duty not in self._starts:
            starts = [
                (-score - self.prospect(arm[0], left), -n, score, taken, left, arm, arm[:1])
                for n, (score, taken, left, arm) in enumerate(short_arms(self._network, duty))
            ]
            self._starts[duty] = sorted([start for start in starts if start[0] < 0])
        return self._starts[duty]

    def richest_first(self, duty: Duty, crossed: int = 0, floor: int = 0) -> Iterator[Line]:
        heap = [start for start in self.starts(duty) if -start[0] >= floor and not start[3] & crossed]
        serial = count(1)
        spare = duty.most_stops - duty.fewest_stops
        while heap:
            _, _, score, taken, left, short_arm, long_arm = heappop(heap)
            if left is None:
                yield Line(score, taken & BORDERS, short_arm, long_arm)
                continue
            if left.met and left.stops <= spare and score >= floor:
                heappush(heap, (-score, next(serial), score, taken, None, short_arm, long_arm))
            if not left.after:
                continue
            barred = taken | crossed
            for leg in self._network.onward(long_arm[-1]):
                if not leg.mask & barred and (after := left.after.get(leg.kind)):
                    hope = score + leg.score + self.prospect(leg, after)
                    if hope >= floor:
                        heappush(heap, (-hope, next(serial), score + leg.score, taken | leg.mask, after, short_arm, (*long_arm, leg)))
        if duty.may_idle and floor <= 0:
            yield IDLE
