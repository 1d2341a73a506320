"""Going on without a player who has gone silent."""

import pytest

from mag18.moves import EndGame
from mag18_api.views import view_of
from mag18_table import commands as c
from mag18_table import refusals as no
from mag18_table.commands import SeatPlan
from mag18_table.rating import rated_result
from mag18_table.settings import ExpiryPolicy, SlowClock
from mag18_table.state import EndReason
from tests.mag18_table.sitting import ADA, BOB, CYD, DAY, EVE, NOON, SECOND, started
from tests.mag18_table.test_rating import at_a_tournament
from tests.support import refused

YES, NO = c.AnswerProposal(True), c.AnswerProposal(False)


def wait_out(sitting, seat=1, days=3):
    sitting.wait(7 * DAY)
    sitting.send(BOB, c.WarnAbsentPlayer(seat))
    sitting.wait(days * DAY)
    return sitting


def test_a_warning_needs_seven_days_of_silence_and_a_vote_three_more():
    sitting = started()
    sitting.wait(7 * DAY - SECOND)
    assert view_of(sitting.table).seats[0].absence.warn_from.ToDatetime(NOON.tzinfo) == NOON + 7 * DAY
    with refused(no.TooSoonToWarn(1, "2026-01-12T12:00:00+00:00")):
        sitting.send(BOB, c.WarnAbsentPlayer(1))
    sitting.wait(SECOND)
    with refused(no.NotWarned(1)):
        sitting.send(BOB, c.ProposeForfeit(1))
    told = sitting.tell(BOB, c.WarnAbsentPlayer(1))
    assert told == "Bob warns Ada, who must decide by 2026-01-15 12:00 UTC or may lose the seat."
    assert view_of(sitting.table).seats[0].absence.absent_from.ToDatetime(NOON.tzinfo) == NOON + 10 * DAY
    sitting.wait(3 * DAY - SECOND)
    for too_soon in (c.WarnAbsentPlayer(1), c.ProposeForfeit(1)):
        with refused(no.UnderWarning):
            sitting.send(CYD, too_soon)
    sitting.wait(SECOND)
    assert sitting.tell(BOB, c.ProposeForfeit(1)) == "Bob proposes that Ada forfeit, and asks Ada and Cyd."
    assert sitting.tell(CYD, YES) == "Cyd agrees. The proposal is accepted. Ada forfeits."


@pytest.mark.parametrize(("sender", "seat"), [(BOB, 3), (ADA, 1)])
def test_only_another_player_who_holds_the_game_up_can_be_warned(sender, seat):
    sitting = started()
    sitting.wait(30 * DAY)
    with refused(no.NotAwaited(seat)):
        sitting.send(sender, c.WarnAbsentPlayer(seat))


def test_a_vote_to_end_neither_restarts_the_silence_nor_stands_in_the_way():
    sitting = started()
    sitting.wait(6 * DAY)
    sitting.send(CYD, c.PlayMove(EndGame()))
    sitting.send(BOB, YES)
    sitting.wait(DAY)
    sitting.send(BOB, c.WarnAbsentPlayer(1))
    sitting.wait(3 * DAY)
    sitting.send(BOB, c.ProposeReplacement(1, SeatPlan(EVE)))
    sitting.send(CYD, YES)
    assert (sitting.table.chair(1).invited, sitting.table.chair(1).invited_by, sitting.table.host) == (EVE, BOB, "")
    sitting.send(EVE, c.JoinGame())
    with refused(no.TooSoonToWarn):
        sitting.send(BOB, c.WarnAbsentPlayer(1))
    sitting.move()


def test_a_player_who_returns_keeps_the_seat_by_moving_or_by_saying_no():
    moving, voting = wait_out(started()), wait_out(started())
    moving.move()
    while moving.game.to_act != 1:
        moving.move()
    voting.send(BOB, c.ProposeForfeit(1))
    voting.send(ADA, NO)
    for sitting in (moving, voting):
        with refused(no.NotWarned(1)):
            sitting.send(BOB, c.ProposeForfeit(1))


def move_and_undo(sitting):
    version = sitting.table.version
    sitting.move()
    sitting.send(ADA, c.RequestUndo(version))


def propose_and_withdraw(sitting):
    sitting.send(ADA, c.ProposePause())
    sitting.send(ADA, c.WithdrawProposal())


def propose_in_vain(sitting):
    sitting.send(ADA, c.ProposePause())
    sitting.send(BOB, NO)


@pytest.mark.parametrize("dodge", [move_and_undo, propose_and_withdraw, propose_in_vain])
def test_what_leads_nowhere_starts_a_silence_afresh_only_once(dodge):
    sitting = wait_out(started(2, rated=True))
    dodge(sitting)
    sitting.wait(6 * DAY)
    dodge(sitting)
    with refused(no.TooSoonToWarn):
        sitting.send(BOB, c.WarnAbsentPlayer(1))
    sitting.wait(DAY)
    sitting.send(BOB, c.WarnAbsentPlayer(1))
    sitting.wait(2 * DAY)
    dodge(sitting)
    sitting.wait(DAY)
    sitting.send(BOB, c.ProposeForfeit(1))
    assert rated_result(sitting.table) == ((1, ADA, 2), (2, BOB, 1))


def test_saying_no_to_the_vote_lifts_a_warning_only_once():
    sitting = started()
    for _ in range(2):
        wait_out(sitting).send(BOB, c.ProposeForfeit(1))
        sitting.send(ADA, NO)
    sitting.send(BOB, c.ProposeForfeit(1))
    sitting.send(CYD, YES)
    assert sitting.table.chair(1).forfeited


def test_after_an_undo_only_the_wait_for_the_players_own_move_counts():
    sitting = started(2)
    move_and_undo(sitting)
    version = wait_out(sitting, days=2).table.version
    sitting.move()
    sitting.wait(30 * DAY)
    sitting.send(BOB, c.ProposePause())
    with refused(no.NotWarned(1)):
        sitting.send(BOB, c.ProposeForfeit(1))
    sitting.send(BOB, c.WithdrawProposal())
    sitting.send(ADA, c.RequestUndo(version))
    assert view_of(sitting.table).seats[0].absence.absent_from.ToDatetime(NOON.tzinfo) == NOON + 40 * DAY


def test_a_player_who_has_undone_starts_afresh_once_the_game_gets_further():
    sitting = started(2)
    move_and_undo(sitting)
    wait_out(sitting).move()
    while sitting.game.to_act != 1:
        sitting.move()
    with refused(no.NotWarned(1)):
        sitting.send(BOB, c.ProposeForfeit(1))


def test_nobody_can_be_made_absent_by_a_vote_that_they_can_no_longer_answer():
    sitting = started()
    sitting.send(ADA, c.ProposePause())
    sitting.wait(7 * DAY)
    sitting.send(ADA, c.WarnAbsentPlayer(2))
    sitting.send(ADA, c.WithdrawProposal())
    sitting.wait(3 * DAY)
    sitting.move()
    with refused(no.NotWarned(2)):
        sitting.send(ADA, c.ProposeForfeit(2))


def test_all_who_are_present_must_agree_and_a_no_leaves_the_warning_standing():
    sitting = wait_out(started())
    sitting.send(BOB, c.ProposeForfeit(1))
    with refused(no.ProposalIsOpen):
        sitting.send(CYD, c.ProposeReplacement(1, SeatPlan(bot="greedy")))
    sitting.send(CYD, NO)
    sitting.send(CYD, c.ProposeReplacement(1, SeatPlan(bot="greedy")))
    sitting.send(BOB, YES)
    assert sitting.table.chair(1).bot == "greedy"


def test_a_second_absent_player_is_warned_in_turn_and_then_not_waited_for():
    sitting = wait_out(started())
    sitting.send(BOB, c.ProposeForfeit(1))
    wait_out(sitting, seat=3).send(BOB, c.ProposeForfeit(1))
    assert (sitting.table.proposal, [chair.is_out for chair in sitting.table.chairs]) == (None, [True, False, False])


def test_a_newcomer_who_never_comes_does_not_stop_the_game_but_one_who_does_ends_the_vote():
    sitting = wait_out(started())
    sitting.send(BOB, c.ProposeReplacement(1, SeatPlan(EVE)))
    sitting.send(CYD, YES)
    assert view_of(sitting.table).seats[0].absence.HasField("absent_from")
    sitting.send(BOB, c.ProposeForfeit(1))
    sitting.send(EVE, c.JoinGame())
    assert (sitting.table.proposal, sitting.table.waiting_for) == (None, (1,))


@pytest.mark.parametrize(
    ("plan", "refusal"),
    [(SeatPlan(), no.NobodyNamed), (SeatPlan(bot="wise"), no.UnknownBot), (SeatPlan(CYD), no.OneSeatEach)],
)
def test_a_replacement_that_could_not_be_made_is_not_put_to_a_vote(plan, refusal):
    with refused(refusal):
        wait_out(started()).send(BOB, c.ProposeReplacement(1, plan))


def test_walking_away_from_a_rated_game_is_a_loss():
    sitting = wait_out(started(2, rated=True))
    sitting.send(BOB, c.ProposeForfeit(1))
    assert sitting.table.ending.reason is EndReason.CONCEDED
    assert rated_result(sitting.table) == ((1, ADA, 2), (2, BOB, 1))


def test_the_players_are_told_that_a_bot_would_leave_their_game_unrated():
    told = wait_out(started(rated=True)).tell(BOB, c.ProposeReplacement(1, SeatPlan(bot="greedy")))
    assert told == "Bob proposes to give seat 1 to the greedy bot, which leaves the game unrated, and asks Ada and Cyd."


def test_a_clock_governs_until_it_is_flagged_and_a_holiday_is_no_silence():
    sitting = started(clock=SlowClock(14 * DAY, holiday_days=10), on_expiry=ExpiryPolicy.FLAG)
    sitting.wait(14 * DAY)
    with refused(no.NotAwaited(1)):
        sitting.send(BOB, c.WarnAbsentPlayer(1))
    sitting.tick()
    sitting.send(BOB, c.WarnAbsentPlayer(1))
    sitting.send(ADA, c.TakeHoliday(10))
    sitting.wait(10 * DAY)
    with refused(no.TooSoonToWarn):
        sitting.send(BOB, c.WarnAbsentPlayer(1))
    wait_out(sitting).send(BOB, c.ProposeForfeit(1))


def test_a_tournament_leaves_it_to_its_referees():
    with refused(no.LeftToReferees):
        wait_out(at_a_tournament())
