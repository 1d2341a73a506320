"""Undos and proposals that lead nowhere start a player's silence afresh only once, until the game gets further."""

from datetime import datetime, timedelta

from mag18.words import Seat
from mag18_table import events as ev
from mag18_table.commands import Role
from mag18_table.state import Silence, Stall, Table


def with_stall(
    before: Table, after: Table, record: ev.GameRecord, time: datetime, silences: tuple[Silence, ...]
) -> tuple[tuple[Silence, ...], Stall | None]:
    """The table's silences and stall after a record. `silences` are what they would be with no stall."""
    if not (before.stall or before.proposal or after.timeline.last_undo_version == after.version):
        return silences, None
    stall = before.stall
    if stall is None or _is_over(stall, before, after, record):
        seat = _turned_back(before, record)
        return silences, Stall(seat, _moves(before), Silence(seat, time)) if seat else None
    silence = _gone_on(stall, before, record, time)
    if after.started_game().to_act == stall.seat:
        silences = tuple(silence if each.seat == stall.seat else each for each in silences)
    return silences, stall._replace(silence=silence)


def _turned_back(before: Table, record: ev.GameRecord) -> Seat | None:
    """The seat for which this record brings back a decision that it was already faced with."""
    if record.role not in (Role.PLAYER, Role.BOT) or before.game is None:
        return None
    acting = before.game.to_act
    sides = {event.seat for event in record.events if isinstance(event, ev.ProposalAnswered)}
    for event in record.events:
        if isinstance(event, ev.MovesUndone):
            people = _people(before, event)
            return None if len(people) > 1 else next(iter(people), acting)
        if isinstance(event, ev.ProposalClosed) and event.outcome in (ev.Outcome.WITHDRAWN, ev.Outcome.DECLINED):
            return acting if before.proposal and acting in {before.proposal.seat, *sides} else None
    return None


def _is_over(stall: Stall, before: Table, after: Table, record: ev.GameRecord) -> bool:
    """It ends with a move further than before, and with one of another person's, made or taken back."""
    for event in record.events:
        match event:
            case ev.MovePlayed(seat) if _moves(after) > stall.moves or (seat != stall.seat and _is_person(after, seat)):
                return True
            case ev.MovesUndone() if _turned_back(before, record) is None or _people(before, event) - {stall.seat}:
                return True
            case ev.HolidayTaken() | ev.SeatEmptied() if event.seat == stall.seat:
                return True
    return False


def _gone_on(stall: Stall, before: Table, record: ev.GameRecord, time: datetime) -> Silence:
    """Only the time counts in which the table waited for the seat, with the move its to make."""
    silence = stall.silence
    if before.started_game().to_act != stall.seat or stall.seat not in before.waiting_for:
        away = time - before.updated_at if before.updated_at else timedelta(0)
        return Silence(stall.seat, silence.since + away, silence.warned_until and silence.warned_until + away)
    for event in record.events:
        if isinstance(event, ev.AbsenceWarned) and event.seat == stall.seat:
            return silence._replace(warned_until=event.until)
    return silence


def _people(table: Table, undo: ev.MovesUndone) -> set[Seat]:
    return {seat for seat in table.timeline.deciders_after(undo.to_version) if _is_person(table, seat)}


def _is_person(table: Table, seat: Seat) -> bool:
    return bool(table.chair(seat).account_id) and not table.chair(seat).is_out


def _moves(table: Table) -> int:
    return table.timeline.moves_up_to(table.version)
