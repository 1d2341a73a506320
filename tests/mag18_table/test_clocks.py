"""Whose clock runs, for how long, and what happens when it runs out."""

from datetime import UTC, datetime

import pytest

from mag18.moves import EndGame
from mag18_table import refusals as no
from mag18_table.clocks import next_deadline, warning_time
from mag18_table.commands import (
    Actor,
    AddTime,
    AnswerProposal,
    CreditOutage,
    ExpireClock,
    JoinGame,
    MoveForSeat,
    PausePlay,
    PlayMove,
    ReplacePlayer,
    RequestUndo,
    ResumePlay,
    Rewind,
    Role,
    SeatPlan,
    TakeHoliday,
)
from mag18_table.events import ClockExpired, Outcome, ProposalClosed
from mag18_table.settings import MAX_TIME, ExpiryPolicy, LiveClock, SlowClock
from tests.mag18_table.sitting import (
    ADA,
    BOB,
    CYD,
    DAY,
    EVE,
    HOUR,
    MINUTE,
    NOON,
    OFFER,
    SECOND,
    created,
    shopping,
    started,
)
from tests.support import refused

LIVE, SLOW = LiveClock(10 * MINUTE, increment=MINUTE), SlowClock(DAY, holiday_days=3)
CLOCK = Actor(Role.CLOCK)
YES, NO = AnswerProposal(True), AnswerProposal(False)


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def test_a_game_has_no_clock_unless_it_is_given_one():
    sitting = started()
    sitting.wait(1000 * DAY)
    assert (sitting.running, sitting.tick()) == ([], None)


@pytest.mark.parametrize(
    ("last_good", "first_bad"),
    [
        (LiveClock(SECOND), LiveClock(SECOND / 2)),
        (LiveClock(MAX_TIME), LiveClock(MAX_TIME + SECOND)),
        (LiveClock(HOUR, 0 * SECOND), LiveClock(HOUR, -SECOND)),
        (SlowClock(DAY, quiet_from_hour=23), SlowClock(DAY, quiet_from_hour=24)),
        (SlowClock(DAY, quiet_hours=16), SlowClock(DAY, quiet_hours=17)),
        (SlowClock(DAY, holiday_days=60), SlowClock(DAY, holiday_days=61)),
    ],
)
def test_a_clock_has_limits(last_good, first_bad):
    created(clock=last_good)
    with refused(no.OutOfRange):
        created(clock=first_bad)


def test_clocks_are_full_and_still_until_the_start():
    sitting = created(clock=LIVE)
    sitting.wait(DAY)
    assert (sitting.running, sitting.left(1)) == ([], LIVE.bank)


def test_a_live_clock_spends_the_bank_of_the_seat_to_act_and_adds_the_increment():
    sitting = started(clock=LIVE)
    sitting.wait(3 * MINUTE)
    sitting.move()
    sitting.wait(4 * MINUTE)
    assert [sitting.left(seat) for seat in (1, 2, 3)] == [8 * MINUTE, 6 * MINUTE, 10 * MINUTE]
    assert (sitting.running, next_deadline(sitting.table)) == ([2], sitting.now + 6 * MINUTE)


def test_a_slow_clock_gives_each_decision_the_whole_limit():
    sitting = started(clock=SLOW)
    for _ in range(8):
        assert next_deadline(sitting.table) == sitting.now + DAY
        sitting.wait(23 * HOUR)
        sitting.move()


def test_a_bots_seat_has_no_clock():
    assert started(seats=(SeatPlan(bot="random"), BOB, CYD), clock=LIVE).running == []


@pytest.mark.parametrize("clock", [LIVE, SLOW])
def test_a_clock_expires_at_its_deadline_and_not_before(clock):
    sitting = started(clock=clock)
    sitting.now = sitting.deadline(1) - SECOND / 10**6
    assert sitting.tick() is None
    with refused(no.ClockHasNotExpired):
        sitting.send(CLOCK, ExpireClock())
    sitting.now = sitting.deadline(1)
    assert sitting.tick()[0] == ClockExpired(1, flagged=False)
    assert (sitting.moves, sitting.running, sitting.tick()) == (1, [2], None)


def test_a_player_cannot_expire_a_clock():
    sitting = started(clock=LIVE)
    sitting.wait(DAY)
    with refused(no.WrongRole):
        sitting.send(BOB, ExpireClock())


def test_a_late_move_stands_if_it_comes_before_the_expiry():
    sitting = started(clock=LIVE, on_expiry=ExpiryPolicy.FORFEIT)
    sitting.wait(LIVE.bank + SECOND)
    sitting.move()
    assert (sitting.tick(), sitting.left(1)) == (None, LIVE.increment)


def test_by_the_forfeit_policy_the_seat_ranks_last_and_is_played_neutrally():
    sitting = started(clock=LIVE, on_expiry=ExpiryPolicy.FORFEIT)
    sitting.wait(LIVE.bank)
    sitting.tick()
    assert (sitting.table.chair(1).forfeited, sitting.table.places, sitting.running) == (True, (3, 1, 1), [])
    sitting.tick()
    assert sitting.running == [2]


@pytest.mark.parametrize("clock", [LIVE, SLOW])
@pytest.mark.parametrize("remedy", [lambda sitting: sitting.move(), lambda sitting: sitting.referee(AddTime(1, HOUR))])
def test_by_the_flag_policy_a_seat_is_flagged_once_until_it_moves_or_is_given_time(clock, remedy):
    sitting = started(clock=clock, on_expiry=ExpiryPolicy.FLAG)
    sitting.wait(DAY)
    assert sitting.tick() == (ClockExpired(1, flagged=True),)
    sitting.wait(DAY)
    assert (sitting.tick(), sitting.moves, sitting.table.chair(1).clock.flagged) == (None, 0, True)
    remedy(sitting)
    assert not sitting.table.chair(1).clock.flagged


@pytest.mark.parametrize("clock", [LIVE, SLOW])
def test_while_an_offer_is_open_the_sellers_clock_runs_and_the_buyer_keeps_what_they_had(clock):
    sitting = shopping(clock=clock)
    sitting.wait(MINUTE)
    had = sitting.left(1)
    sitting.send(ADA, PlayMove(OFFER))
    assert sitting.running == [2]
    sitting.wait(MINUTE)
    sitting.send(BOB, NO)
    assert (sitting.running, sitting.left(1)) == ([1], had)


def test_while_a_vote_is_open_the_clocks_of_those_yet_to_answer_run():
    sitting = started(clock=LIVE)
    sitting.send(BOB, PlayMove(EndGame()))
    assert sitting.running == [1, 3]
    sitting.send(ADA, YES)
    assert sitting.running == [3]


@pytest.mark.parametrize("policy", ExpiryPolicy)
def test_an_offer_that_is_not_answered_in_time_fails_and_costs_nothing_more(policy):
    sitting = shopping(clock=SLOW, on_expiry=policy)
    sitting.send(ADA, PlayMove(OFFER))
    sitting.wait(DAY)
    assert sitting.tick()[:2] == (ClockExpired(2, flagged=False), ProposalClosed(Outcome.EXPIRED))
    assert (sitting.game.minors[11].trains, sitting.running, sitting.left(2)) == ((2,), [1], DAY)


@pytest.mark.parametrize("clock", [LIVE, SLOW])
def test_a_pause_stops_the_clock_where_it_stood(clock):
    sitting = started(clock=clock)
    sitting.wait(MINUTE)
    had = sitting.left(1)
    sitting.referee(PausePlay())
    sitting.wait(30 * DAY)
    assert sitting.tick() is None
    sitting.referee(ResumePlay())
    assert sitting.deadline(1) == sitting.now + had


@pytest.mark.parametrize(("clock", "step", "left"), [(LIVE, MINUTE, 7 * MINUTE), (SLOW, HOUR, 22 * HOUR)])
def test_moving_and_undoing_makes_no_time(clock, step, left):
    sitting = started(clock=clock)
    for _ in range(3):
        sitting.wait(step)
        sitting.send(ADA, RequestUndo(sitting.move() - 1))
    assert sitting.left(1) == left


def test_once_an_undone_move_is_made_up_for_moves_earn_time_again():
    sitting = started(clock=LIVE)
    sitting.send(ADA, RequestUndo(sitting.move() - 1))
    while sitting.table.timeline.own_moves_after(0, 1) < 2:
        sitting.move()
    assert sitting.left(1) == LIVE.bank + 2 * LIVE.increment


def test_five_agreed_undos_leave_every_live_clock_as_it_began():
    sitting = started(clock=LiveClock(60 * SECOND, 30 * SECOND))
    for _ in range(5):
        sitting.move(2)
        sitting.send(ADA, RequestUndo(0))
        sitting.send(BOB, YES)
    assert [sitting.left(seat) for seat in (1, 2, 3)] == [60 * SECOND] * 3
    sitting.move()
    assert sitting.left(1) == 90 * SECOND


def test_an_undo_leaves_time_to_move_and_the_next_move_then_earns_nothing():
    sitting = started(clock=LiveClock(60 * SECOND, 30 * SECOND))
    sitting.wait(59 * SECOND)
    for left in (31, 21, 11):
        sitting.send(ADA, RequestUndo(sitting.move() - 1))
        assert sitting.left(1) == left * SECOND
        sitting.wait(10 * SECOND)


def test_a_move_that_a_referee_made_for_a_seat_earns_no_time_once_it_is_undone():
    sitting = started(clock=LIVE)
    sitting.referee(MoveForSeat())
    sitting.send(ADA, RequestUndo(0))
    sitting.send(BOB, YES)
    sitting.send(CYD, YES)
    assert [sitting.left(seat) for seat in (1, 2, 3)] == [LIVE.bank] * 3


def test_after_an_agreed_undo_every_slow_clock_is_full():
    sitting = started(clock=SLOW)
    sitting.move(2)
    sitting.wait(20 * HOUR)
    sitting.send(CYD, RequestUndo(0))
    sitting.wait(20 * HOUR)
    sitting.send(BOB, YES)
    sitting.send(ADA, YES)
    assert [sitting.left(seat) for seat in (1, 2, 3)] == [DAY] * 3


def test_a_rewind_gives_back_no_time_and_costs_no_increment():
    sitting = started(clock=LIVE)
    sitting.wait(5 * MINUTE)
    sitting.move()
    sitting.referee(Rewind(0))
    sitting.move()
    assert sitting.left(1) == 7 * MINUTE


@pytest.mark.parametrize(
    ("time_zone", "start", "deadline"),
    [
        ("", "2026-01-05 10:00", "2026-01-05 22:00"),
        ("", "2026-01-05 10:01", "2026-01-06 08:01"),
        ("", "2026-01-06 03:00", "2026-01-06 20:00"),
        ("Europe/Budapest", "2026-01-05 12:00", "2026-01-06 10:00"),
        ("Asia/Kathmandu", "2026-01-05 17:00", "2026-01-06 14:15"),
        ("UTC+05:30", "2026-01-05 17:00", "2026-01-06 14:30"),
        ("gmt-3:30", "2026-01-06 02:00", "2026-01-06 23:30"),
        ("Europe/Budapest", "2026-03-28 12:00", "2026-03-29 09:00"),  # Summer time begins: a night of 9 hours.
        ("Europe/Budapest", "2026-10-24 12:00", "2026-10-25 11:00"),  # It ends: a night of 11 hours.
    ],
)
def test_a_clock_stops_for_the_quiet_hours_of_its_players_time_zone(time_zone, start, deadline):
    clock = SlowClock(12 * HOUR, quiet_from_hour=22, quiet_hours=10)
    sitting = started(clock=clock, time_zone=time_zone, now=utc(start))
    assert sitting.deadline(1) == utc(deadline)
    sitting.now = utc(deadline) - SECOND
    assert sitting.left(1) == SECOND


def test_a_time_zone_is_stored_only_where_there_are_quiet_hours():
    assert started(clock=SLOW, time_zone="Europe/Budapest").table.chair(1).time_zone == ""


def test_holidays_put_off_a_deadline_until_the_allowance_is_spent():
    sitting = started(clock=SLOW)
    sitting.wait(HOUR)
    sitting.send(ADA, TakeHoliday(1))
    sitting.wait(HOUR)
    with refused(no.NoHolidayLeft(2)):
        sitting.send(ADA, TakeHoliday(3))
    sitting.send(ADA, TakeHoliday(2))
    assert (sitting.deadline(1), sitting.left(1)) == (NOON + 4 * DAY, 23 * HOUR)
    with refused(no.NoHolidayLeft(0)):
        started(clock=LIVE).send(ADA, TakeHoliday(1))


def test_a_holiday_covers_a_turn_that_comes_during_it():
    sitting = started(clock=SLOW)
    sitting.send(BOB, TakeHoliday(2))
    sitting.wait(HOUR)
    sitting.move()
    assert sitting.deadline(2) == NOON + 3 * DAY


@pytest.mark.parametrize(("clock", "full"), [(LIVE, LIVE.bank), (SLOW, DAY)])
def test_a_newcomer_to_a_seat_that_ran_out_of_time_has_a_full_clock_from_when_they_accept(clock, full):
    sitting = started(clock=clock, on_expiry=ExpiryPolicy.FLAG)
    sitting.wait(DAY)
    sitting.tick()
    sitting.referee(ReplacePlayer(1, SeatPlan(EVE)))
    sitting.wait(DAY)
    sitting.send(EVE, JoinGame())
    assert sitting.deadline(1) == sitting.now + full


def test_a_holiday_leaves_with_its_player():
    sitting = started(clock=SLOW)
    sitting.send(ADA, TakeHoliday(3))
    sitting.referee(ReplacePlayer(1, SeatPlan(EVE)))
    sitting.send(EVE, JoinGame())
    sitting.send(EVE, TakeHoliday(1))
    assert sitting.deadline(1) == NOON + 2 * DAY


def test_an_outage_is_given_back_once_even_if_the_deadline_fell_in_it():
    sitting = started(clock=LIVE)
    outage = CreditOutage(NOON + MINUTE, NOON + DAY)
    sitting.wait(DAY + 2 * MINUTE)
    sitting.send(CLOCK, outage)
    assert (sitting.left(1), sitting.tick()) == (7 * MINUTE, None)
    with refused(no.NothingToCredit):
        sitting.send(CLOCK, outage)


def test_a_warning_is_due_with_a_quarter_of_the_time_left_unless_there_was_less():
    sitting = started(clock=LiveClock(HOUR))
    assert [warning_time(sitting.table, chair) for chair in sitting.table.chairs] == [NOON + 45 * MINUTE, None, None]
    sitting.wait(45 * MINUTE)
    while sitting.move() and sitting.running != [1]:
        pass
    assert warning_time(sitting.table, sitting.table.chair(1)) is None
