"""What a company's traces reach (rule 7.2).

A trace follows a piece of track, crosses a border, follows a piece of track, and so on, and crosses no border twice.
A flood fill gets that wrong, because it lets a trace turn round on a loop and come back through a junction. Listing
every trace takes too long on a crowded map. But a line that takes turns between two kinds of link is an *alternating
path*, and Edmonds' blossom search finds all that such paths reach in one pass.

The ban on passing a stop twice needs no care: a trace that did so could leave out the part in between.
"""

from collections.abc import Callable, Iterator, Mapping, Set

from mag18.board import SIDES, Board, Place, mask
from mag18.search.gates import GATES
from mag18.words import Company, StopKind

_EVERY_SIDE = mask(SIDES)
_START = -1
"""Stands, among the gates, for the stations where traces start."""


def reached_sides(board: Board, company: Company) -> Mapping[str, int]:
    """By hex, the mask of its sides that a trace arrives at. Hexes that no trace comes to are absent."""
    stations = board.stations_of(company)
    where = GATES[board.edition.name].where
    reached = {hex: _EVERY_SIDE for hex, _ in stations}
    for entry in _entries(board, company, stations):
        for hex, side in where[entry], where[entry ^ 1]:
            reached[hex] = reached.get(hex, 0) | 1 << side
    return reached


def reaches_side(board: Board, company: Company, hex: str, sides: int) -> bool:
    """Whether any side in the mask is reached."""
    stations = board.stations_of(company)
    if any(hex == home for home, _ in stations):
        return sides != 0
    gates = GATES[board.edition.name].of_hex[hex]
    borders = {gates[side] >> 1 for side in SIDES if sides >> side & 1}
    return any(entry >> 1 in borders for entry in _entries(board, company, stations))


def reached_stops(board: Board, company: Company) -> Set[Place]:
    """The cities that hold the company's stations, and every stop that a trace enters."""
    stations = board.stations_of(company)
    return {*stations, *_stops(board, company, stations)}


def reaches_stop(board: Board, company: Company, wanted: Callable[[Place], bool]) -> bool:
    """Whether any of the `reached_stops` is wanted."""
    stations = board.stations_of(company)
    return any(map(wanted, stations)) or any(map(wanted, _stops(board, company, stations)))


def has_line(board: Board, company: Company) -> bool:
    """Whether a trace from one of the company's stations enters some other stop, even a mine (rule 6.2)."""
    return any(stop != station for station in board.stations_of(company) for stop in _stops(board, company, [station]))


def _stops(board: Board, company: Company, starts: list[Place]) -> Iterator[Place]:
    where = GATES[board.edition.name].where
    for entry in _entries(board, company, starts):
        hex, side = where[entry]
        if (stop := board.faces[hex].stop_at[side]) is not None:
            yield hex, stop


def _entries(board: Board, company: Company, starts: list[Place]) -> Iterator[int]:
    """Each gate by which a trace from these cities can enter a hex, the nearest first."""
    of_hex, where = GATES[board.edition.name]
    tree = _Tree()
    came_from, entries = tree.came_from, tree.entries
    for entry in entries:
        if entry == _START:
            exits = [of_hex[hex][side] for hex, city in starts for side in board.stop((hex, city)).edges]
        else:
            yield entry
            hex, side = where[entry]
            gates, face = of_hex[hex], board.faces[hex]
            if (stop := face.stop_at[side]) is None:
                exits = [gates[onward] for onward in face.onward[side]]
            elif face.stops[stop].kind is StopKind.OFFBOARD or board.blocks((hex, stop), company):
                continue
            else:
                exits = [gates[onward] for onward in face.stops[stop].edges if onward != side]
        for exit in exits:
            if exit in came_from:
                tree.close_loop(entry, exit)
            elif exit ^ 1 not in came_from:
                came_from[exit ^ 1] = entry
                entries.append(exit ^ 1)


class _Tree:
    """The entries found so far, and how traces come to them."""

    def __init__(self) -> None:
        self.entries = [_START]
        self.came_from = {_START: _START}
        self._loop_of: dict[int, int] = {}
        """For an entry on a loop, an entry nearer to where that loop begins."""

    def close_loop(self, one: int, other: int) -> None:
        """Two traces meet head on. From where they parted, each can now be followed the other way: a *blossom*."""
        one, other = self._beginning(one), self._beginning(other)
        if one == other:
            return
        ways_back = self._way_back(one), self._way_back(other)
        parting = next(entry for entry in ways_back[0] if entry in ways_back[1])
        for way in ways_back:
            for entry in way[: way.index(parting)]:
                self._loop_of[entry] = self._loop_of[entry ^ 1] = parting
                self.came_from[entry ^ 1] = parting
                self.entries.append(entry ^ 1)

    def _beginning(self, entry: int) -> int:
        """Where the outermost loop round an entry begins, or the entry itself if it is on none."""
        while entry in self._loop_of:
            entry = self._loop_of[entry]
        return entry

    def _way_back(self, entry: int) -> list[int]:
        """The entries from here back to the start, each loop counting as one."""
        way = [entry]
        while entry != _START:
            entry = self._beginning(self.came_from[entry])
            way.append(entry)
        return way
