"""Forks and imports."""

from mag18.moves import DraftMinor
from mag18_table import refusals as no
from mag18_table.commands import (
    Actor,
    AddTime,
    Intervene,
    InvitePlayer,
    JoinGame,
    Origin,
    PlayMove,
    RequestUndo,
    Resign,
    Role,
    SeatPlan,
)
from mag18_table.copies import CopyPlan, copy_commands, fork_plan
from mag18_table.settings import LiveClock, TableSettings
from tests.mag18_table.sitting import ADA, ADMIN, BOB, DAY, EVE, HOUR, Sitting, started
from tests.support import refused

COPY = Actor(Role.COPY, EVE)


def forked(source, **plan):
    fork = Sitting("fork")
    origin = Origin(forked_from="game", forked_at_version=source.version)
    for command in copy_commands(source.game, origin, fork_plan(source.table, CopyPlan(**plan), EVE)):
        fork.send(COPY, command)
    return fork


def test_a_fork_has_the_moves_that_stand_and_nothing_of_the_table():
    source = started(clock=LiveClock(HOUR))
    source.send(ADA, RequestUndo(source.move() - 1))
    source.move(60)
    source.send(BOB, Resign())
    fork = forked(source)
    assert (fork.game.state, fork.moves) == (source.game.state, 60)
    assert [(chair.account_id, chair.is_out) for chair in fork.table.chairs] == [(EVE, False)] * 3
    assert (fork.table.referees, fork.table.settings.clock) == ((), None)
    fork.send(EVE, RequestUndo(0))
    assert fork.moves == 0


def test_a_fork_of_a_private_game_is_private():
    assert [forked(started(private=private)).table.settings.private for private in (False, True)] == [False, True]


def test_a_forks_other_players_must_accept_and_its_host_fills_the_empty_seats():
    fork = forked(started(), seats=(SeatPlan(BOB), SeatPlan(EVE)))
    with refused(no.NotSeated):
        fork.send(BOB, PlayMove(DraftMinor(1)))
    fork.send(BOB, JoinGame())
    fork.send(EVE, InvitePlayer(SeatPlan(bot="random")))
    assert [chair.account_id or chair.bot for chair in fork.table.chairs] == [BOB, EVE, "random"]


def test_a_forks_clocks_start_with_the_first_thing_done_in_it():
    fork = forked(started(), settings=TableSettings(clock=LiveClock(HOUR)))
    fork.wait(DAY)
    assert (fork.running, fork.left(1)) == ([], HOUR)
    fork.send(ADMIN, Intervene(AddTime(1, HOUR), "A hard position"))
    assert fork.deadline(1) == fork.now + 2 * HOUR


def test_moves_are_copied_only_until_play_goes_on():
    fork = forked(started())
    fork.move()
    with refused(no.WrongRole):
        fork.send(COPY, PlayMove(DraftMinor(2)))
