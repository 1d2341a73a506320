"""What a referee may do, and who is one."""

from mag18.moves import DraftMinor, Pass
from mag18.refusals import PassNotAllowed
from mag18_table import refusals as no
from mag18_table.access import may_read
from mag18_table.commands import (
    Actor,
    AddTime,
    EndPlay,
    ForfeitSeat,
    Intervene,
    JoinGame,
    LeaveGame,
    MoveForSeat,
    NameReferee,
    PausePlay,
    ProposePause,
    RemoveReferee,
    ReplacePlayer,
    Resign,
    ResumeGame,
    ResumePlay,
    Role,
    SeatPlan,
)
from mag18_table.referees import MAX_REASON_CHARS
from mag18_table.settings import LiveClock
from mag18_table.state import GameStatus
from tests.mag18_table.sitting import ADA, ADMIN, BOB, CYD, EVE, HOUR, MINUTE, REF, created, started
from tests.support import refused


def test_only_a_referee_or_an_admin_intervenes_and_under_their_own_name():
    sitting = started()
    pause = Intervene(PausePlay(), "Lunch")
    for sender in (ADA, EVE, Actor(Role.REFEREE, EVE)):
        with refused(no.NotReferee):
            sitting.send(sender, pause)
    with refused(no.WrongRole):
        sitting.send(Actor(Role.TOURNAMENT), pause)
    sitting.send(REF, pause)
    sitting.send(ADMIN, Intervene(ResumePlay(), "Lunch is over"))
    assert [actor for _, actor, _ in sitting.log[-2:]] == [Actor(Role.REFEREE, REF), Actor(Role.ADMIN, ADMIN)]


def test_an_act_needs_a_reason():
    sitting = started()
    for reason in ("", " \n", "x" * (MAX_REASON_CHARS + 1)):
        with refused(no.OutOfRange):
            sitting.referee(PausePlay(), reason)
    sitting.referee(PausePlay(), "x" * MAX_REASON_CHARS)


def test_after_creation_only_an_admin_names_or_removes_a_referee():
    sitting = started()
    for act in (NameReferee(EVE), RemoveReferee(REF)):
        with refused(no.NotAdmin):
            sitting.referee(act)
    for _ in range(2):
        sitting.send(ADMIN, Intervene(NameReferee(EVE), "Ref is away"))
    assert sitting.table.referees == (REF, EVE)
    sitting.send(ADMIN, Intervene(RemoveReferee(REF), "Ref has left"))
    with refused(no.NotReferee):
        sitting.referee(PausePlay())


def test_a_replaced_player_is_out_at_once_and_the_newcomer_must_accept():
    sitting = started(private=True)
    sitting.referee(ReplacePlayer(1, SeatPlan(EVE)))
    assert (may_read(sitting.table, ADA), sitting.table.chair(1).account_id) == (False, "")
    sitting.send(EVE, JoinGame())
    sitting.move()
    assert sitting.log[-1][1] == Actor(Role.PLAYER, EVE)


def test_a_seat_left_empty_in_play_is_not_open_to_anyone():
    sitting = started()
    sitting.referee(ReplacePlayer(1, SeatPlan(EVE)))
    sitting.send(EVE, LeaveGame())
    with refused(no.NoSeatForYou):
        sitting.send(ADA, JoinGame())
    with refused(no.OneSeatEach):
        sitting.referee(ReplacePlayer(1, SeatPlan(BOB)))
    sitting.referee(ReplacePlayer(1, SeatPlan(bot="random")))
    assert sitting.table.chair(1).bot == "random"


def test_a_hotseat_player_may_decline_a_further_seat_and_keep_their_own():
    sitting = started(hotseat=True)
    sitting.referee(ReplacePlayer(1, SeatPlan(BOB)))
    sitting.send(BOB, LeaveGame())
    assert [(chair.account_id, chair.invited) for chair in sitting.table.chairs] == [("", ""), (BOB, ""), (CYD, "")]


def test_a_replacement_brings_a_resigned_seat_back_into_play():
    sitting = started()
    sitting.send(ADA, Resign())
    sitting.referee(ReplacePlayer(1, SeatPlan(EVE)))
    assert (sitting.table.chair(1).is_out, sitting.tick()) == (False, None)


def test_a_referee_moves_for_a_seat_within_the_rules():
    sitting = started()
    with refused(PassNotAllowed):
        sitting.referee(MoveForSeat(Pass()))
    sitting.referee(MoveForSeat(DraftMinor(3)))
    sitting.referee(MoveForSeat())
    assert (sitting.game.minors[3].owner, sitting.game.minors[1].owner) == (1, 2)


def test_a_referees_pause_lapses_a_vote_and_only_a_referee_ends_it():
    sitting = started()
    sitting.send(ADA, ProposePause())
    sitting.referee(PausePlay())
    assert sitting.table.waiting_for == ()
    with refused(no.NotReferee):
        sitting.send(ADA, ResumeGame())
    sitting.referee(ResumePlay())
    assert sitting.table.waiting_for == (1,)


def test_a_pause_outlasts_a_referees_move_but_not_the_game():
    sitting = started()
    sitting.referee(PausePlay())
    sitting.referee(MoveForSeat())
    assert sitting.table.pause
    sitting.referee(EndPlay())
    assert not sitting.table.pause


def test_a_referee_adds_time_to_a_clock_that_exists():
    sitting = started(clock=LiveClock(HOUR))
    sitting.wait(10 * MINUTE)
    for seat in (1, 2):
        sitting.referee(AddTime(seat, HOUR))
    assert (sitting.left(1), sitting.left(2), sitting.running) == (110 * MINUTE, 2 * HOUR, [1])
    for act in (AddTime(4, HOUR), AddTime(1, -HOUR)):
        with refused(no.OutOfRange):
            sitting.referee(act)
    with refused(no.NoClock):
        started().referee(AddTime(1, HOUR))


def test_a_referee_forfeits_a_seat_once():
    sitting = started()
    sitting.referee(ForfeitSeat(2))
    assert sitting.table.places == (1, 3, 1)
    with refused(no.SeatIsOut(2)):
        sitting.referee(ForfeitSeat(2))


def test_a_referee_ends_a_game_or_cancels_one_that_has_not_started():
    for sitting, status in ((started(clock=LiveClock(HOUR)), GameStatus.FINISHED), (created(), GameStatus.CANCELLED)):
        sitting.referee(EndPlay())
        assert (sitting.table.status, sitting.running) == (status, [])
        with refused(no.WrongStatus):
            sitting.referee(EndPlay())
