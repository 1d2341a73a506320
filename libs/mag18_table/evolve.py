"""`evolve` folds one entry into a table, and consults no rule."""

import dataclasses
from datetime import datetime, timedelta
from typing import Any, assert_never

from mag18 import events as rules
from mag18.frozen import replace
from mag18.game import Game
from mag18.state import State
from mag18.words import Seat
from mag18_table import events as ev
from mag18_table.commands import PlayMove, RequestUndo, Role
from mag18_table.ending import ending_after
from mag18_table.logic import FIRST_LOGIC
from mag18_table.settings import LiveClock, full_time
from mag18_table.silence import silences_after
from mag18_table.stalls import with_stall
from mag18_table.state import Chair, SeatClock, Silence, Table
from mag18_table.tally import tally_after

_HOSTS = (Role.PLAYER, Role.COPY)
"""The first logic did not record who invites. In these roles it could only be the host."""


def evolve(table: Table, record: ev.GameRecord, time: datetime, position: State | None = None) -> Table:
    """`position` is the one after the record's move, if whoever judged that has it at hand."""
    time, before = record.judged_at or time, table
    own: list[Any] = []
    caused: list[Any] = []
    for event in record.events:
        (own if event.__class__ in ev.TABLE_EVENTS else caused).append(event)
    if _is_lone_move(table, own):
        table = _after_lone_move(table, record, time, own[0], tuple(caused), position)
    else:
        table = _after_events(table, record, time, own, caused, position)
    if table.created.origin.tournament_id:
        return replace(table, tally=tally_after(before, table, record, time))
    return table


def _is_lone_move(table: Table, own: list[ev.TableEvent]) -> bool:
    """Whether all that happens at the table is a move, with nothing else pending."""
    if len(own) != 1 or own[0].__class__ is not ev.MovePlayed or table.stall or table.proposal or table.pause:
        return False
    return not table.chairs[own[0].seat - 1].clock.moves_to_repeat


def _after_lone_move(
    table: Table,
    record: ev.GameRecord,
    time: datetime,
    move: ev.MovePlayed,
    caused: tuple[rules.Event, ...],
    position: State | None,
) -> Table:
    """What `_after_events` would give, for one copy of the table in place of three. Most entries are of this kind."""
    game = table.started_game().remember(move.move, caused, position)
    to_act = game.to_act
    after = replace(
        table,
        game=game,
        timeline=table.timeline.extended_by_move(move.seat, move.also_for),
        updated_at=time,
        copying=table.copying and record.role is Role.COPY,
        logic_version=record.logic_version,
        pace=table.pace.after_move(move.seat, _time_taken(table, record, time)),
        proposers=(),
        silences=(Silence(to_act, time),) if to_act else (),
    )
    return after if to_act else replace(after, ending=ending_after(after, record, time))


def _after_events(
    before: Table,
    record: ev.GameRecord,
    time: datetime,
    own: list[ev.TableEvent],
    caused: list[rules.Event],
    position: State | None,
) -> Table:
    table = replace(
        before,
        timeline=before.timeline.extended(),
        updated_at=time,
        copying=before.copying and record.role is Role.COPY,
        logic_version=record.logic_version,
    )
    for event in own:
        if isinstance(event, ev.MovePlayed):
            table = _play(table, event, tuple(caused), position, _time_taken(before, record, time))
            continue
        if isinstance(event, ev.MovesUndone):
            table = _owing_moves(table, event.to_version, record)
        if isinstance(event, ev.PlayerInvited) and record.logic_version == FIRST_LOGIC and record.role in _HOSTS:
            event = dataclasses.replace(event, invited_by=table.host)
        table = _apply(table, event, caused, time)
    silences, stall = with_stall(before, table, record, time, silences_after(before, table, record, time))
    table = replace(table, silences=silences, stall=stall)
    return table if table.status is before.status else replace(table, ending=ending_after(table, record, time))


def _time_taken(before: Table, record: ev.GameRecord, time: datetime) -> timedelta | None:
    """Only a move that the player made has one."""
    is_own = record.command.__class__ is PlayMove and record.role is Role.PLAYER
    return time - before.updated_at if is_own and before.updated_at else None


def set_clock(table: Table, event: ev.ClockSet, time: datetime) -> Table:
    clock, since = table.chair(event.seat).clock, time if event.running else None
    flagged = clock.flagged and not event.left
    owed = clock.moves_to_repeat - event.increments_returned
    return _with_clock(table, event.seat, left=event.left, running_since=since, flagged=flagged, moves_to_repeat=owed)


def _play(
    table: Table, event: ev.MovePlayed, caused: tuple[rules.Event, ...], position: State | None, took: timedelta | None
) -> Table:
    game = table.started_game().remember(event.move, caused, position)
    if to_repeat := table.chairs[event.seat - 1].clock.moves_to_repeat:
        table = _with_clock(table, event.seat, moves_to_repeat=to_repeat - 1)
    timeline, pace = table.timeline.with_move(event.seat, event.also_for), table.pace.after_move(event.seat, took)
    return replace(table, game=game, timeline=timeline, pace=pace, proposers=())


def _apply(table: Table, event: ev.TableEvent, caused: list[rules.Event], time: datetime) -> Table:
    assert not isinstance(event, ev.MovePlayed)
    match event:
        case ev.ClockSet():
            return set_clock(table, event, time)
        case ev.GameCreated():
            clock = SeatClock(full_time(event.settings.clock))
            chairs = tuple(Chair(Seat(seat), clock=clock) for seat in range(1, event.players + 1))
            return replace(table, created=event, created_at=time, host=event.host, chairs=chairs)
        case ev.RefereeNamed():
            return replace(table, referees=(*table.referees, event.account_id))
        case ev.RefereeRemoved():
            return replace(table, referees=tuple(other for other in table.referees if other != event.account_id))
        case ev.PlayerInvited():
            return _with_chair(table, event.seat, invited=event.account_id, invited_by=event.invited_by)
        case ev.SeatTaken():
            holder = {"account_id": event.account_id, "bot": event.bot, "time_zone": event.time_zone}
            table = replace(table, rated_accounts=_rated_accounts(table, event))
            return _with_chair(table, event.seat, invited="", invited_by="", draw_value=event.draw_value, **holder)
        case ev.SeatEmptied():
            host = "" if event.replaced and event.account_id == table.host else table.host
            if event.by_host and table.chair(event.seat).account_id not in ("", host):
                table = replace(table, removed=table.removed | {event.account_id})
            clock = table.chair(event.seat).clock
            clock = SeatClock(clock.left, clock.running_since, clock.flagged)  # Holidays go with the player.
            return _with(replace(table, host=host, pace=table.pace.without(event.seat)), Chair(event.seat, clock=clock))
        case ev.InvitationLinkSet():
            return replace(table, link_version=table.version if event.active else 0)
        case ev.GameCancelled():
            return replace(table, cancelled=True)
        case ev.GameStarted():
            chairs = tuple(replace(table.chair(old), seat=Seat(new)) for new, old in enumerate(event.seating, 1))
            rated = tuple(chair.account_id for chair in chairs) if table.settings.rated else ()
            return replace(table, chairs=chairs, game=Game.from_opening(caused), rated_accounts=rated, link_version=0)
        case ev.ProposalMade():
            proposers = (*table.proposers, event.proposal.seat)
            return replace(table, proposal=event.proposal, proposal_version=table.version, proposers=proposers)
        case ev.ProposalAnswered():
            assert table.proposal is not None
            waiting_for = tuple(seat for seat in table.proposal.waiting_for if seat != event.seat)
            return replace(table, proposal=dataclasses.replace(table.proposal, waiting_for=waiting_for))
        case ev.ProposalClosed():
            return replace(table, proposal=None)
        case ev.MovesUndone():
            game = table.started_game().rewind(event.moves_kept)
            return replace(table, game=game, timeline=table.timeline.with_undo(event.to_version), proposers=())
        case ev.SeatConceded():
            return _with_chair(table, event.seat, resigned=not event.forfeited, forfeited=event.forfeited)
        case ev.GamePaused():
            return replace(table, pause=event)
        case ev.GameResumed():
            return replace(table, pause=None)
        case ev.ClockExpired():
            return _with_clock(table, event.seat, flagged=event.flagged)
        case ev.HolidayTaken():
            days = table.chair(event.seat).clock.holiday_days_taken + event.days
            return _with_clock(table, event.seat, holiday_days_taken=days, holiday_until=event.until)
        case ev.AbsenceWarned():
            return table  # `silences_after` keeps it.
    assert_never(event)


def _rated_accounts(table: Table, taken: ev.SeatTaken) -> tuple[str, ...]:
    """A tournament seats its players unasked, so one who stands in before the seat's first move begins the game."""
    rated = table.rated_accounts
    if taken.bot or not rated:
        return ()
    stands_in = table.created.origin.tournament_id and not table.timeline.latest_move_of(taken.seat)
    if stands_in and taken.account_id not in rated:
        return (*rated[: taken.seat - 1], taken.account_id, *rated[taken.seat :])
    return rated


def _owing_moves(table: Table, to_version: int, record: ev.GameRecord) -> Table:
    """A referee's rewind costs nobody anything. The first logic overlooked an undo that others had agreed to."""
    if (
        record.role in (Role.PLAYER, Role.BOT)
        and record.logic_version > FIRST_LOGIC
        and isinstance(table.settings.clock, LiveClock)
    ):
        count = table.timeline.moves_after
    elif isinstance(record.command, RequestUndo):
        count = table.timeline.own_moves_after
    else:
        return table
    for chair in table.chairs:
        undone = count(to_version, chair.seat)
        table = _with_clock(table, chair.seat, moves_to_repeat=chair.clock.moves_to_repeat + undone)
    return table


def _with(table: Table, changed: Chair) -> Table:
    return replace(table, chairs=tuple([changed if chair.seat == changed.seat else chair for chair in table.chairs]))


def _with_chair(table: Table, seat: Seat, **changes: Any) -> Table:
    return _with(table, replace(table.chair(seat), **changes))


def _with_clock(table: Table, seat: Seat, **changes: Any) -> Table:
    return _with_chair(table, seat, clock=replace(table.chair(seat).clock, **changes))
