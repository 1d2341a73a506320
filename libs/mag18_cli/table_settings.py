"""The options that give a table's settings, for one game or for a tournament's."""

from datetime import timedelta
from typing import Annotated

import typer

from mag18.words import Option
from mag18_cli.spans import span_option
from mag18_table.settings import (
    MAX_HOLIDAY_DAYS,
    MAX_QUIET_HOURS,
    Clock,
    ExpiryPolicy,
    LiveClock,
    SlowClock,
    UndoPolicy,
)

Variants = Annotated[list[Option] | None, typer.Option("--option", help="A variant. May be repeated.")]
Undo = Annotated[UndoPolicy, typer.Option(help="When moves may be taken back.")]
OnExpiry = Annotated[ExpiryPolicy, typer.Option(help="When a clock runs out.")]
Bank = Annotated[timedelta | None, span_option("A live clock: each player's time for a game.")]
Increment = Annotated[timedelta | None, span_option("With --bank: the time gained with each move.")]
MoveTime = Annotated[timedelta | None, span_option("A slow clock: the time for each decision.")]
QuietFrom = Annotated[int, typer.Option(min=0, max=23, help="The local hour at which quiet hours begin.")]
QuietHours = Annotated[int, typer.Option(min=0, max=MAX_QUIET_HOURS, help="With --move-time: each night.")]
HolidayDays = Annotated[int, typer.Option(min=0, max=MAX_HOLIDAY_DAYS, help="With --move-time: a game.")]


def clock_of(
    bank: timedelta | None,
    increment: timedelta | None,
    move_time: timedelta | None,
    quiet_from: int,
    quiet_hours: int,
    holiday_days: int,
) -> Clock | None:
    if (bank and move_time) or (increment and not bank) or ((quiet_hours or holiday_days) and not move_time):
        raise typer.BadParameter("A clock is --bank with --increment, or --move-time with quiet hours and holidays.")
    if move_time is not None:
        return SlowClock(move_time, quiet_from, quiet_hours, holiday_days)
    return None if bank is None else LiveClock(bank, increment or timedelta(0))
