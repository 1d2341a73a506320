"""How long players take to move once their turn has come."""

from datetime import timedelta
from math import log2
from statistics import median_low
from typing import NamedTuple

from mag18.words import Seat

_STEPS_TO_DOUBLE = 7
_MAX_SEATS = 6


class Pace(NamedTuple):
    """A time is one byte, on a scale whose steps are a tenth apart.

    Of a seat's moves in a row only the first is timed, since in slow play the rest say nothing of the wait.
    """

    times: tuple[bytes, ...] = (b"",) * _MAX_SEATS
    timed_seat: int = 0

    def after_move(self, seat: Seat, took: timedelta | None) -> "Pace":
        """A move that the seat's holder did not make has no time."""
        if seat == self.timed_seat:
            return self
        if took is None:
            return Pace(self.times)
        step = min(round(_STEPS_TO_DOUBLE * log2(max(1000 * took.total_seconds(), 1))), 255)
        return Pace(self._with(seat, self.times[seat - 1] + bytes((step,))), seat)

    def without(self, seat: Seat) -> "Pace":
        return Pace(self._with(seat, b""))

    def usual_time(self, seat: Seat) -> timedelta | None:
        """The median, to within 5%."""
        steps = self.times[seat - 1]
        return timedelta(milliseconds=round(2 ** (median_low(steps) / _STEPS_TO_DOUBLE))) if steps else None

    def _with(self, seat: Seat, steps: bytes) -> tuple[bytes, ...]:
        return (*self.times[: seat - 1], steps, *self.times[seat:])
