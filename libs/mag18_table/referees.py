"""A referee's acts. Each needs a reason, and is recorded under the referee's name."""

from collections.abc import Iterator
from typing import assert_never

from mag18.moves import EndGame
from mag18.refusal import Refused
from mag18_table import clocks, commands, events, moves, seating
from mag18_table.commands import Role
from mag18_table.context import CommandContext
from mag18_table.events import Event
from mag18_table.refusals import GameIsNotPaused, NotAdmin, NotReferee, RefereeIsPlaying, refuse_if
from mag18_table.settings import check_range
from mag18_table.state import GameStatus

MAX_REASON_CHARS = 500


def intervene(context: CommandContext, command: commands.Intervene) -> Iterator[Event]:
    table, actor, act = context.table, context.actor, command.act
    if actor.role is Role.REFEREE and actor.account_id not in table.referees:
        raise Refused(NotReferee())
    plays = actor.account_id in table.rated_accounts or table.chairs_of(actor.account_id)
    if table.settings.rated and actor.account_id and plays:
        raise Refused(RefereeIsPlaying())
    reason_length = len(command.reason) if command.reason.strip() else 0
    refuse_if(check_range("length of the reason", reason_length, 1, MAX_REASON_CHARS))
    match act:
        case commands.ReplacePlayer():
            yield from _replace_player(context, act)
        case commands.MoveForSeat():
            yield from moves.impose(context, act.move)
        case commands.Rewind():
            yield from moves.lapse_proposal(table)
            yield moves.undo_to(table, act.to_version)
        case commands.PausePlay():
            table.require(GameStatus.PLAYING)
            yield from moves.lapse_proposal(table)
            yield events.GamePaused(by_referee=True)
        case commands.ResumePlay():
            refuse_if(None if table.pause else GameIsNotPaused())
            yield events.GameResumed()
        case commands.AddTime():
            yield from clocks.add_time(context, act)
        case commands.ForfeitSeat():
            yield from moves.concede(context, table.chair(act.seat), forfeited=True)
        case commands.EndPlay():
            is_waiting = table.status is GameStatus.WAITING
            yield from [events.GameCancelled()] if is_waiting else moves.impose(context, EndGame())
        case commands.NameReferee():
            refuse_if(NotAdmin() if actor.role is Role.REFEREE else None)
            refuse_if(check_range("number of referees", len(table.referees) + 1, 0, seating.MAX_REFEREES))
            if act.account_id not in table.referees:
                yield events.RefereeNamed(act.account_id)
        case commands.RemoveReferee():
            refuse_if(NotAdmin() if actor.role is Role.REFEREE else None)
            if act.account_id in table.referees:
                yield events.RefereeRemoved(act.account_id)
        case _:
            assert_never(act)


def _replace_player(context: CommandContext, act: commands.ReplacePlayer) -> Iterator[Event]:
    table = context.table
    chair = table.chair(act.seat)
    if table.status is not GameStatus.WAITING:
        table.require(GameStatus.PLAYING)
    yield from moves.lapse_proposal(table)
    yield from seating.replace_holder(context, chair, act.player, context.actor.account_id)
