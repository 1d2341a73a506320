"""What a tournament needs to know of its game beside the scores. No other game keeps this."""

from datetime import datetime, timedelta
from itertools import product

from mag18_table.commands import CreditOutage, EndPlay, Intervene, MoveForSeat, PlayMove, Role
from mag18_table.counted_time import counted_between
from mag18_table.events import GameRecord, SeatEmptied
from mag18_table.state import GameStatus, Table, Tally

_NOTHING = timedelta(0)


def tally_after(before: Table, after: Table, record: GameRecord, time: datetime) -> Tally:
    """Time counts against each seat that the table waits for, as it would on a clock, whether or not there is one."""
    used, of_replaced, was_played, reopened_at, ended_under, time_called, present, longest = before.tally
    times, turns, records = (list(each or [_NOTHING] * len(after.chairs)) for each in (used, present, longest))
    spans = [(before.updated_at or time, time)]
    if isinstance(outage := record.command, CreditOutage):
        spans = [(before.updated_at or time, outage.since), (outage.until, time)]
    for seat, span in product(before.waiting_for, spans):
        counted = counted_between(before.settings.clock, before.chairs[seat - 1], *span)
        times[seat - 1] += counted
        turns[seat - 1] += counted
        records[seat - 1] = max(records[seat - 1], turns[seat - 1])
    awaited = (*after.waiting_for, after.game and after.game.to_act)  # A proposal or a pause does not end a turn.
    turns = [turn if seat in awaited else _NOTHING for seat, turn in enumerate(turns, 1)]
    act = record.command.act if isinstance(record.command, Intervene) else record.command
    for event in record.events:
        if isinstance(event, SeatEmptied):
            of_replaced, times[event.seat - 1] = of_replaced + times[event.seat - 1], _NOTHING
            turns[event.seat - 1] = records[event.seat - 1] = _NOTHING
    if before.status is not after.status:
        reopened_at = after.version if before.status is GameStatus.FINISHED else reopened_at
        ended_under, time_called = record.logic_version, record.role is Role.TOURNAMENT and isinstance(act, EndPlay)
    was_played = was_played or isinstance(act, PlayMove | MoveForSeat)
    return Tally(
        tuple(times), of_replaced, was_played, reopened_at, ended_under, time_called, tuple(turns), tuple(records)
    )
