"""Whatever anyone sends, in whatever order, a table stays sound, can go on, and is rebuilt by its records."""

from contextlib import suppress
from dataclasses import MISSING, fields
from datetime import timedelta
from functools import cache
from random import Random
from typing import get_args
from unittest.mock import patch

import pytest

from mag18.bots import neutral_move
from mag18.moves import BuyTrainFromMinor, EndGame, Move
from mag18.refusal import Refused
from mag18.words import Major, Step
from mag18_api.records import decode_record, encode_record
from mag18_table import commands as c
from mag18_table.automatic import bot_command, bot_to_decide, ordered_command
from mag18_table.clocks import next_deadline
from mag18_table.commands import Actor, Role, SeatPlan
from mag18_table.decide import COMMANDS, decide
from mag18_table.events import (
    AbsenceWarned,
    MovePlayed,
    Outcome,
    ProposalAnswered,
    ProposalClosed,
    ProposalKind,
    ProposalMade,
    SeatConceded,
    SeatEmptied,
    TableEvent,
)
from mag18_table.evolve import evolve
from mag18_table.history import lines_of
from mag18_table.names import Names
from mag18_table.orders import AlwaysPayAll, AlwaysRunBest, BuyUpTo, PassThisRound, PassWhenForced, give
from mag18_table.settings import MAX_TIME, ExpiryPolicy, LiveClock, SlowClock, UndoPolicy
from mag18_table.state import GameStatus, Table
from tests.mag18_table.sitting import ADA, ADMIN, DAY, EVE, HOUR, MINUTE, PLAYERS, REF, SECOND, created

SEEDS, STEPS = range(24), 500
VOTES = c.ProposeForfeit | c.ProposeReplacement | c.AnswerProposal
BY_PLAYERS = [kind for kind, (roles, _) in COMMANDS.items() if Role.PLAYER in roles and kind is not c.CreateGame]
WEIGHTS = {c.TakeHoliday: 3, c.RequestUndo: 2, c.ForfeitSeat: 0.5, c.EndPlay: 0.5, c.Resign: 0.1, c.CancelGame: 0.4}
PEOPLE = (*PLAYERS, EVE, REF, ADMIN)
CLOCKS = (None, LiveClock(HOUR), LiveClock(HOUR, MINUTE), SlowClock(HOUR), SlowClock(DAY, 22, 10, holiday_days=3))


def any_table(dice, clock):
    players = dice.randint(2, 4)
    seats = [dice.choice((*[account_id] * 4, SeatPlan(bot="random"), "")) for account_id in PLAYERS[:players]]
    return created(
        players,
        seats=seats,
        hotseat=dice.random() < 0.3,
        min_players=dice.choice((0, 2)),
        draw_seating=dice.random() < 0.5,
        private=dice.random() < 0.3,
        undo=dice.choice(list(UndoPolicy)),
        clock=clock,
        on_expiry=dice.choice(list(ExpiryPolicy)),
    )


def any_command(dice, sitting):
    """A sender and a command, which need not suit each other or the moment."""
    seat, version = dice.randint(0, 5), sitting.version - dice.choice((-1, 0, 1, 1, 2, 3, 8))
    plan = dice.choice((SeatPlan(dice.choice(PEOPLE)), SeatPlan(bot="random"), SeatPlan()))
    by_name = {"seat": seat, "to_version": version, "account_id": EVE, "time_zone": "Europe/Budapest"}
    by_type = {
        int: dice.randint(0, 2),
        bool: dice.random() < 0.4,
        SeatPlan: plan,
        timedelta: HOUR,
        Move: EndGame(),
        Move | None: None,
    }

    def any_of(kinds):
        """A field that has a default sometimes keeps it."""
        (kind,) = dice.choices(kinds, [WEIGHTS.get(kind, 1) for kind in kinds])
        given = (field for field in fields(kind) if field.default is MISSING or dice.random() < 0.7)
        return kind(**{f.name: by_name[f.name] if f.name in by_name else by_type[f.type] for f in given})

    by_backend = [c.ExpireClock(), c.PlayNeutralMove(), c.CreditOutage(sitting.now - HOUR, sitting.now - SECOND)]
    return dice.choice(
        [
            (dice.choice((REF, REF, ADMIN, ADA)), c.Intervene(any_of(get_args(c.RefereeAct)), "Because")),
            (Actor(dice.choice((Role.CLOCK, Role.NEUTRAL))), dice.choice(by_backend)),
            (Actor(Role.GUEST, dice.choice(PEOPLE)), c.JoinGame()),
            *[(dice.choice(PEOPLE), any_of(BY_PLAYERS))] * 4,
        ]
    )


def meddle(dice, sitting):
    """A command that its first sender may not give is now and then tried by each of the players."""
    sender, command = any_command(dice, sitting)
    is_passed_on = type(command) in BY_PLAYERS and (not sitting.game or dice.random() < 0.3)
    for each in (sender, *PLAYERS * is_passed_on):
        with suppress(Refused):
            return sitting.send(each, command)
    return None


def go_silent(dice, sitting):
    """A seat that is awaited says nothing, and the others try what they can, in time or too soon."""
    seat = dice.choice(sitting.table.waiting_for)
    others = [chair.account_id for chair in sitting.table.chairs if chair.seat != seat]
    plan = dice.choice((SeatPlan(dice.choice(PEOPLE)), SeatPlan(bot="random")))
    vote = dice.choice((c.ProposeForfeit(seat), c.ProposeReplacement(seat, plan)))
    for command, days in ((c.WarnAbsentPlayer(seat), 7), (vote, 3)):
        sitting.wait(dice.choice((days, days, days - 1)) * DAY)
        with suppress(Refused):
            sitting.send(dice.choice(others), command)


def go_on(dice, sitting):
    """Do what the table waits for, which must never be refused. A referee is needed only where one has meddled."""
    table = sitting.table
    empty = next((chair for chair in table.chairs if chair.is_empty and not chair.is_out), None)
    if table.status is GameStatus.FINISHED:
        sitting.referee(c.Rewind(table.timeline.move_versions()[-1] - 1))
    elif empty and empty.invited:
        sitting.send(empty.invited, c.JoinGame(empty.seat))
    elif empty:
        sitting.referee(c.ReplacePlayer(empty.seat, SeatPlan(f"newcomer{sitting.version}")))
    elif table.status is GameStatus.WAITING:
        sitting.send(table.host or next(filter(None, (chair.account_id for chair in table.chairs)), ADA), c.StartGame())
    elif table.pause and not table.pause.by_referee and dice.random() < 0.5 and (held := holders(table)):
        sitting.send(dice.choice(held), c.ResumeGame())
    elif table.pause:
        sitting.referee(c.ResumePlay())
    elif chair := bot_to_decide(table):
        sitting.send(Actor(Role.BOT), bot_command(chair.bot, table.game, table.proposal))
    elif not sitting.tick():
        decide_for(dice, sitting, table.chair(dice.choice(table.waiting_for)))


def holders(table):
    return [chair.account_id for chair in table.chairs if chair.account_id and not chair.is_out]


def decide_for(dice, sitting, chair):
    table = sitting.table
    state = table.game.state
    instructions = [BuyUpTo(Major.SIK, 3), PassThisRound(), PassWhenForced(), AlwaysPayAll(Major.SIK)]
    if state.step is Step.RUN and state.seat == chair.seat:
        instructions.append(AlwaysRunBest(state.minor.number, with_rail_cars=True, stop_if_route_changes=True))
    orders = give(table, chair.seat, (dice.choice(instructions),))
    if ordered := ordered_command(table, orders):
        sitting.send(ordered[1], ordered[0])
    elif table.proposal and (proposer := table.chair(table.proposal.seat).account_id) and dice.random() < 0.15:
        sitting.send(proposer, c.WithdrawProposal())
    elif table.proposal:
        sitting.send(chair.account_id, c.AnswerProposal(dice.random() < 0.7))
    else:
        legal = [move for move in table.game.legal_moves if table.admits(move)]
        offers = [move for move in legal if isinstance(move, BuyTrainFromMinor)]
        move = dice.choice([neutral_move(table.game), dice.choice(legal), *offers[:1]])
        sitting.send(chair.account_id, c.PlayMove(move))


def check_sound(sitting):
    table = sitting.table
    held = [account_id for chair in table.chairs for account_id in (chair.account_id, chair.invited) if account_id]
    assert table.created.hotseat or len(held) == len(set(held))
    assert bool(table.waiting_for) == (table.status is GameStatus.PLAYING and not table.pause)
    assert table.status is GameStatus.PLAYING or not (table.pause or table.proposal)
    asked = [table.chair(seat) for seat in table.waiting_for]
    assert not table.proposal or not any(chair.is_empty or chair.is_out for chair in asked)
    timed = [chair.seat for chair in asked if table.settings.clock and chair.account_id and not chair.is_out]
    assert sitting.running == timed
    assert (next_deadline(table) is None) == all(table.chair(seat).clock.flagged for seat in timed)
    assert all(0 * SECOND <= sitting.left(chair.seat) <= MAX_TIME for chair in table.chairs)
    assert tuple(silence.seat for silence in table.silences) == table.waiting_for
    assert bool(table.ending) == (table.status in (GameStatus.FINISHED, GameStatus.CANCELLED))
    assert not table.game or len(table.chairs) == len(table.game.scores)
    assert table.timeline.moves_up_to(table.version) == (sitting.moves if table.game else 0)


@cache
def meddled_with(seed):
    dice = Random(seed)
    sitting = any_table(dice, CLOCKS[seed % len(CLOCKS)])
    for _ in range(STEPS):
        sitting.wait(dice.choice((*[SECOND] * 30, MINUTE, 10 * MINUTE)) * (2000 if dice.random() < 0.004 else 1))
        if sitting.table.proposal and dice.random() < 0.05:
            sitting.wait(2 * DAY)
        if sitting.table.status is GameStatus.CANCELLED:
            break
        if sitting.table.waiting_for and not next_deadline(sitting.table) and dice.random() < 0.08:
            go_silent(dice, sitting)
        elif dice.random() < (0.5 if sitting.game else 0.15):
            go_on(dice, sitting)
        else:
            meddle(dice, sitting)
        check_sound(sitting)
    return sitting


@pytest.mark.parametrize("seed", SEEDS)
def test_no_run_of_commands_gets_a_table_stuck_and_its_records_alone_rebuild_it(seed):
    sitting = meddled_with(seed)
    table = Table("game")
    for record, actor, time in sitting.log:
        stored = decode_record(encode_record(record))
        assert decide(table, stored.command, actor, time).record == stored
        table = evolve(table, stored, time)
    assert vars(table) | {"game": None} == vars(sitting.table) | {"game": None}
    assert (table.game and table.game.state) == (sitting.game and sitting.game.state)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_short_way_for_a_lone_move_gives_the_same_table(seed):
    table = Table("game")
    for record, _, time in meddled_with(seed).log:
        with patch("mag18_table.evolve._is_lone_move", return_value=False):
            the_long_way = evolve(table, record, time)
        table = evolve(table, record, time)
        assert table == the_long_way


@pytest.mark.parametrize("seed", SEEDS)
def test_the_others_take_a_players_seat_only_with_consent_or_after_a_warning_that_went_unheeded(seed):
    table, warned, agreed = Table("game"), {}, set()
    for record, actor, time in meddled_with(seed).log:
        assert lines_of(table, record, actor.account_id, Names())
        for event in record.events:
            if isinstance(event, AbsenceWarned):
                warned[event.seat] = time
            elif isinstance(event, ProposalMade):
                agreed.clear()
            elif isinstance(event, ProposalAnswered):
                agreed.add(event.seat)
            elif isinstance(event, SeatConceded | SeatEmptied) and isinstance(record.command, VOTES):
                is_unheeded = time - warned.get(event.seat, time) >= 3 * DAY
                assert is_unheeded or event.seat in agreed or table.chair(event.seat).is_empty
            if isinstance(event, MovePlayed | ProposalAnswered):
                warned.pop(event.seat, None)
        table = evolve(table, record, time)


def test_the_random_commands_bring_about_every_kind_of_event_proposal_and_outcome():
    events = [event for seed in SEEDS for record, _, _ in meddled_with(seed).log for event in record.events]
    assert set(map(type, events)) >= set(get_args(TableEvent))
    assert {event.proposal.kind for event in events if isinstance(event, ProposalMade)} == set(ProposalKind)
    assert {event.outcome for event in events if isinstance(event, ProposalClosed)} == set(Outcome)
