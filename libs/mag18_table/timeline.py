"""Which versions of a log hold a move that still stands, and whose decision it was."""

from typing import NamedTuple

from mag18.words import Seat

_NO_MOVE, _UNDONE = 0, 1
_MARKS = [bytes((mark,)) for mark in range(256)]
_WITHOUT_SEAT = [bytes(mark for mark in range(256) if not mark >> seat & 1) for seat in range(8)]


class Timeline(NamedTuple):
    """One byte a version, since thousands of tables are kept in memory. A move has a bit for each seat it binds."""

    marks: bytes = b""
    last_undo_version: int = 0
    shared: tuple[tuple[int, Seat], ...] = ()
    """The version and the mover of each move that binds several seats."""

    @property
    def version(self) -> int:
        return len(self.marks)

    def extended(self) -> "Timeline":
        return Timeline(self.marks + _MARKS[_NO_MOVE], self.last_undo_version, self.shared)

    def extended_by_move(self, seat: Seat, others: tuple[Seat, ...] = ()) -> "Timeline":
        if others:
            return self.extended().with_move(seat, others)
        return Timeline(self.marks + _MARKS[1 << seat], self.last_undo_version, self.shared)

    def with_move(self, seat: Seat, others: tuple[Seat, ...] = ()) -> "Timeline":
        """The latest version holds a move that binds these seats."""
        mark = 1 << seat
        for other in others:
            mark |= 1 << other
        shared = (*self.shared, (self.version, seat)) if others else self.shared
        return Timeline(self.marks[:-1] + _MARKS[mark], self.last_undo_version, shared)

    def with_undo(self, to_version: int) -> "Timeline":
        """The latest version takes back every move after `to_version`."""
        undone = len(self.marks[to_version:-1].lstrip(bytes((_NO_MOVE,))))
        kept = self.marks[: self.version - 1 - undone]
        shared = tuple(move for move in self.shared if move[0] <= to_version)
        return Timeline(kept + bytes([_UNDONE] * undone + [_NO_MOVE]), self.version, shared)

    def is_undone(self, version: int) -> bool:
        """Whether the position at this version has been taken back, and with it any move made there."""
        return version > 0 and self.marks[version - 1] == _UNDONE

    def moves_up_to(self, version: int) -> int:
        marks = self.marks[:version]
        return len(marks) - marks.count(_NO_MOVE) - marks.count(_UNDONE)

    def move_versions(self, after: int = 0) -> list[int]:
        """The version of each move that stands, oldest first."""
        return [version for version, mark in enumerate(self.marks[after:], after + 1) if mark > _UNDONE]

    def own_moves_after(self, version: int, seat: Seat) -> int:
        """How many of the moves that stand after this version bind this seat alone."""
        return self.marks.count(1 << seat, version)

    def moves_after(self, version: int, seat: Seat) -> int:
        """How many of the moves that stand after this version the seat made, whomever else they bind."""
        return self.own_moves_after(version, seat) + sum(at > version and mover == seat for at, mover in self.shared)

    def turn_began(self, seat: Seat) -> int:
        """The version of the latest move that stands and is not this seat's alone, or 0."""
        return len(self.marks.rstrip(bytes((_NO_MOVE, _UNDONE, 1 << seat))))

    def deciders_after(self, version: int) -> set[Seat]:
        """The seats bound by the moves that stand after this version."""
        return {Seat(seat) for mark in set(self.marks[version:]) for seat in range(1, 8) if mark >> seat & 1}

    def latest_move_of(self, seat: Seat) -> int:
        """The version of the last move that stands and binds this seat, or 0."""
        return len(self.marks.rstrip(_WITHOUT_SEAT[seat]))
