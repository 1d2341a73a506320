"""What is agreed before a game begins."""

from dataclasses import dataclass
from datetime import timedelta
from enum import auto
from typing import TypeAlias

from mag18.refusal import Refusal
from mag18.words import Option, Word
from mag18_table.refusals import OutOfRange

MAX_TIME = timedelta(days=90)
MAX_QUIET_HOURS = 16
MAX_HOLIDAY_DAYS = 60


class UndoPolicy(Word):
    """`FREE` allows an undo while nobody else has decided since. `BY_AGREEMENT` also asks those who have."""

    OFF = auto()
    FREE = auto()
    BY_AGREEMENT = auto()


class ExpiryPolicy(Word):
    """What happens when the clock of the seat to act runs out."""

    NEUTRAL_MOVE = auto()
    FORFEIT = auto()
    FLAG = auto()


@dataclass(frozen=True, slots=True)
class LiveClock:
    """Each seat has a `bank` of time, and gains the `increment` with each move."""

    bank: timedelta
    increment: timedelta = timedelta(0)


@dataclass(frozen=True, slots=True)
class SlowClock:
    """Each decision has a `limit`. A player's clock stops in their quiet hours, local time, and on holiday."""

    limit: timedelta
    quiet_from_hour: int = 0
    quiet_hours: int = 0
    holiday_days: int = 0


Clock: TypeAlias = LiveClock | SlowClock


@dataclass(frozen=True, slots=True)
class TableSettings:
    options: tuple[Option, ...] = ()
    undo: UndoPolicy = UndoPolicy.BY_AGREEMENT
    clock: Clock | None = None
    on_expiry: ExpiryPolicy = ExpiryPolicy.NEUTRAL_MOVE
    private: bool = False
    rated: bool = False
    public_chat: bool = False
    """Whether the result is to count towards the players' ratings."""
    require_signatures: bool = False


def full_time(clock: Clock | None) -> timedelta:
    """What a seat's clock starts with."""
    if clock is None:
        return timedelta(0)
    return clock.bank if isinstance(clock, LiveClock) else clock.limit


def check_clock(clock: Clock | None) -> Refusal | None:
    if isinstance(clock, LiveClock):
        return check_time("bank", clock.bank) or check_time("increment", clock.increment, least_seconds=0)
    if isinstance(clock, SlowClock):
        return (
            check_time("limit", clock.limit)
            or check_range("quiet_from_hour", clock.quiet_from_hour, 0, 23)
            or check_range("quiet_hours", clock.quiet_hours, 0, MAX_QUIET_HOURS)
            or check_range("holiday_days", clock.holiday_days, 0, MAX_HOLIDAY_DAYS)
        )
    return None


def check_time(what: str, time: timedelta, least_seconds: int = 1) -> Refusal | None:
    return check_range(f"{what} in seconds", time.total_seconds(), least_seconds, int(MAX_TIME.total_seconds()))


def check_range(what: str, value: float, least: int, most: int) -> Refusal | None:
    return None if least <= value <= most else OutOfRange(what, least, most)
