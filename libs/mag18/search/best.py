"""The best run."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import cycle

from mag18.moves import Route
from mag18.rules.routes import Run, Terms, value_run
from mag18.search.duties import Duty, plans
from mag18.search.lines import IDLE, Line, Lines
from mag18.search.network import FORINT, Network
from mag18.words import Major


def can_run(terms: Terms) -> bool:
    return not terms.cars or best_run(terms) is not None


def best_run(terms: Terms) -> Run | None:
    return _best_run(terms, Lines(Network(terms)))


def best_runs(terms: Terms, car_sets: Iterable[frozenset[Major]]) -> dict[frozenset[Major], Run | None]:
    lines = Lines(Network(terms))
    return {cars: _best_run(replace(terms, cars=cars), lines) for cars in car_sets}


def _best_run(terms: Terms, lines: Lines) -> Run | None:
    best, ties = -1, []
    hopes = []
    for duties, bonus in plans(terms, terms.cars):
        tops = [lines.starts(d) for d in duties]
        if all(t or d.may_idle for t, d in zip(tops, duties)):
            hopes.append((bonus * FORINT + sum(-t[0][0] for t in tops if t), duties, bonus * FORINT))
    for hope, duties, bonus in sorted(hopes, reverse=True):
        if hope < best:
            break
        for score, found in _runs(lines, duties, best - bonus):
            if score + bonus > best:
                best, ties = score + bonus, []
            ties.append(sorted([(duty.train, line.hexes) for duty, line in found if line is not IDLE]))
    return value_run(terms, [Route(*route) for route in min(ties)]) if ties else None


def _runs(lines: Lines, duties: tuple[Duty, ...], floor: int) -> Iterator[tuple[int, list[tuple[Duty, Line]]]]:
    floor = max(floor, 0)
    if not duties:
        yield 0, []
        return
    if len(duties) == 1:
        for line in lines.richest_first(duties[0], 0, floor):
            if line.score < floor:
                return
            floor = line.score
            yield floor, [(duties[0], line)]
        return
    queues = [lines.richest_first(duty) for duty in duties]
    heads = [next(queue, None) for queue in queues]
    for one, other in cycle([(0, 1), (1, 0)]):
        line, rival = heads[one], heads[other]
        if line is None or rival is None or line.score + rival.score < floor:
            return
        for partner in lines.richest_first(duties[other], line.borders, max(floor - line.score, 0)):
            if line.score + partner.score < floor:
                break
            floor = line.score + partner.score
            yield floor, [(duties[one], line), (duties[other], partner)]
        heads[one] = next(queues[one], None)
