"""Clocks. One runs for each seat that the table is waiting for, if an account holds it."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from mag18.refusal import Refused
from mag18_table import commands, moves
from mag18_table.context import CommandContext
from mag18_table.counted_time import counted_between, when_counted
from mag18_table.events import (
    ClockExpired,
    ClockSet,
    Event,
    GameRecord,
    HolidayTaken,
    MovePlayed,
    Outcome,
    ProposalClosed,
    SeatEmptied,
)
from mag18_table.logic import FIRST_LOGIC
from mag18_table.refusals import ClockHasNotExpired, NoClock, NoHolidayLeft, NothingToCredit, refuse_if
from mag18_table.settings import (
    MAX_HOLIDAY_DAYS,
    MAX_TIME,
    ExpiryPolicy,
    LiveClock,
    SlowClock,
    check_range,
    check_time,
    full_time,
)
from mag18_table.state import Chair, GameStatus, Table

_NOTHING = timedelta(0)


def time_left(table: Table, chair: Chair, now: datetime) -> timedelta:
    since = chair.clock.running_since
    spent = counted_between(table.settings.clock, chair, since, now) if since else _NOTHING
    return max(chair.clock.left - spent, _NOTHING)


def deadline(table: Table, chair: Chair) -> datetime | None:
    """When the seat's clock will run out, if it is running and has not been flagged."""
    clock = chair.clock
    if clock.running_since is None or clock.flagged:
        return None
    return when_counted(table.settings.clock, chair, clock.running_since, clock.left)


def next_deadline(table: Table) -> datetime | None:
    return min(filter(None, (deadline(table, chair) for chair in table.chairs)), default=None)


def warning_time(table: Table, chair: Chair) -> datetime | None:
    """When the seat's running clock will be down to a quarter of its full time, unless it already was."""
    clock, spare = chair.clock, chair.clock.left - full_time(table.settings.clock) / 4
    if clock.running_since is None or spare <= _NOTHING:
        return None
    return when_counted(table.settings.clock, chair, clock.running_since, spare)


def follow_play(before: Table, after: Table, record: GameRecord, now: datetime) -> Iterator[ClockSet]:
    """Stop, start and top up the clocks as an entry's events require."""
    if after.game is None or after.copying:
        return
    for chair in after.chairs:
        runs = chair.seat in after.waiting_for and bool(chair.account_id) and not chair.is_out
        had = time_left(after, chair, now)
        left = min(_topped_up(before, after, record, chair, had), MAX_TIME)
        if chair.clock.moves_to_repeat and (returned := _with_increments_returned(before, after, chair, left, runs)):
            yield returned
        elif left != had or runs != (chair.clock.running_since is not None):
            yield ClockSet(chair.seat, left, runs)


def _with_increments_returned(
    before: Table, after: Table, chair: Chair, left: timedelta, runs: bool
) -> ClockSet | None:
    """An undo takes back what its moves earned. It leaves time to move, and the next moves make up for the rest."""
    clock = after.settings.clock
    is_undo = chair.clock.moves_to_repeat > before.chair(chair.seat).clock.moves_to_repeat
    if not (is_undo and after.logic_version > FIRST_LOGIC and isinstance(clock, LiveClock) and clock.increment):
        return None
    count = min(chair.clock.moves_to_repeat, (left - min(clock.increment, clock.bank) / 2) // clock.increment)
    return ClockSet(chair.seat, left - count * clock.increment, runs, count) if count > 0 else None


def _topped_up(before: Table, after: Table, record: GameRecord, chair: Chair, left: timedelta) -> timedelta:
    """A move in place of one that the seat took back earns nothing, or moving and undoing would make time."""
    clock, seat = after.settings.clock, chair.seat
    moved = any(isinstance(event, MovePlayed) and event.seat == seat for event in record.events)
    repeats = before.chair(seat).clock.moves_to_repeat > 0
    replaced = any(isinstance(event, SeatEmptied) and event.replaced and event.seat == seat for event in record.events)
    if isinstance(clock, LiveClock):
        if replaced and not left:
            return clock.bank
        return left + clock.increment if moved and not repeats and chair.account_id and not chair.is_out else left
    if moved:
        return left if repeats and left else full_time(clock)
    # The seat to act keeps what it has through a pause or a proposal, and so does one that takes its own move back.
    to_act = after.started_game().to_act
    is_new_position = after.game is not before.game and not (
        seat == to_act and isinstance(record.command, commands.RequestUndo)
    )
    has_answered = chair.clock.running_since is not None and seat != to_act and seat not in after.waiting_for
    return max(left, full_time(clock)) if replaced or is_new_position or has_answered else left


def expire(context: CommandContext, command: commands.ExpireClock) -> Iterator[Event]:
    """An unanswered proposal fails. Otherwise the game's policy applies."""
    table, policy = context.table, context.table.settings.on_expiry
    due = next_deadline(table)
    if due is None or context.now < due:
        raise Refused(ClockHasNotExpired())
    chair = next(chair for chair in table.chairs if deadline(table, chair) == due)
    yield ClockExpired(chair.seat, flagged=policy is ExpiryPolicy.FLAG and not table.proposal)
    if table.proposal:
        yield ProposalClosed(Outcome.EXPIRED)
    elif policy is ExpiryPolicy.NEUTRAL_MOVE:
        yield from moves.impose(context)
    elif policy is ExpiryPolicy.FORFEIT:
        yield from moves.concede(context, chair, forfeited=True)


def ran_during(table: Table, outage: commands.CreditOutage) -> list[Chair]:
    """The seats whose clocks have been charged for some of an outage."""
    return [chair for chair, since in _running(table) if since < outage.until]


def is_charged_for(table: Table, outage: commands.CreditOutage) -> bool:
    """A tournament's game counts each seat's time even with no clock."""
    if table.settings.clock is None and table.created.origin.tournament_id and table.updated_at:
        return bool(table.waiting_for) and table.updated_at < outage.until
    return bool(ran_during(table, outage))


def _running(table: Table) -> list[tuple[Chair, datetime]]:
    return [(each, since) for each in table.chairs if (since := each.clock.running_since) and not each.clock.flagged]


def credit_outage(context: CommandContext, command: commands.CreditOutage) -> Iterator[Event]:
    """A credited clock runs from now, so the same outage cannot be credited twice.

    Where the host's clock was put back, the outage ends before it began, and the table's time may go back with it.
    """
    table = context.table
    goes_back = context.now < (table.updated_at or context.now)
    chairs = [chair for chair, _ in _running(table)] if goes_back else ran_during(table, command)
    is_in_order = command.since < command.until or context.logic_version > FIRST_LOGIC
    if not (goes_back or is_charged_for(table, command)) or not is_in_order or command.until > context.now:
        raise Refused(NothingToCredit())
    for chair in chairs:
        spent_since = counted_between(table.settings.clock, chair, command.until, context.now)
        yield ClockSet(chair.seat, max(time_left(table, chair, command.since) - spent_since, _NOTHING), running=True)


def take_holiday(context: CommandContext, command: commands.TakeHoliday) -> Iterator[Event]:
    """It begins at once, or when the holiday now being taken ends."""
    table, now, chairs = context.table, context.now, context.own_chairs()
    table.require(GameStatus.PLAYING)
    refuse_if(check_range("number of days", command.days, 1, MAX_HOLIDAY_DAYS))
    allowance = table.settings.clock.holiday_days if isinstance(table.settings.clock, SlowClock) else 0
    for chair in chairs:
        if command.days > (days_left := allowance - chair.clock.holiday_days_taken):
            raise Refused(NoHolidayLeft(days_left))
        yield _with_more_time(context, chair, _NOTHING)
        yield HolidayTaken(
            chair.seat, command.days, max(chair.clock.holiday_until or now, now) + timedelta(command.days)
        )


def add_time(context: CommandContext, act: commands.AddTime) -> Iterator[Event]:
    table = context.table
    table.require(GameStatus.PLAYING)
    refuse_if(check_time("time", act.time) if table.settings.clock else NoClock())
    yield _with_more_time(context, table.chair(act.seat), act.time)


def _with_more_time(context: CommandContext, chair: Chair, more: timedelta) -> ClockSet:
    left = min(time_left(context.table, chair, context.now) + more, MAX_TIME)
    return ClockSet(chair.seat, left, running=chair.clock.running_since is not None)
