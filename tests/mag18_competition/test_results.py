"""What goes amiss at a table, played through to the points and the champion."""

from datetime import timedelta

import pytest

from mag18_competition import BACKEND
from mag18_competition import commands as c
from mag18_competition import events as e
from mag18_competition import refusals as no
from mag18_competition.instructions import creation, id_of, interventions, result_of
from mag18_competition.settings import TournamentScoring
from mag18_competition.state import RoundTableStatus, TournamentStatus
from mag18_table import commands as at_table
from mag18_table.clocks import is_charged_for
from mag18_table.commands import Actor, Role
from mag18_table.logic import FIRST_LOGIC, LATEST_LOGIC
from tests.mag18_competition.hosting import START, Host
from tests.mag18_table.sitting import DAY, HOUR, MINUTE, Sitting


def kinds(events):
    return [type(event) for event in events]


def winner_is(entrant, table):
    return tuple(1000 + (number == entrant) for number in table.entrants)


def real_game(host):
    sitting = Sitting("cup-1-1", host.now)
    for command in (creation("cup", host.tables[0].game, {}), at_table.StartGame()):
        sitting.send(BACKEND, command)
    return sitting


def end_as_told(host, sitting):
    sitting.now = host.now
    for act in interventions(host.tables[0].game, {}):
        sitting.send(BACKEND, act)
    return host.do(result_of(sitting.table, b""), BACKEND)


def test_a_reopened_game_has_no_result_and_its_replay_decides_who_plays_the_final():
    host = Host(4, table_size=2, rounds=1, final=True).start()
    first, second = host.tables
    overturned, rightful = first.entrants
    host.result(first, winner_is(overturned, first))
    assert kinds(host.reopen(first)) == [e.TableReopened]
    assert (host.reopen(first), host.result(first), host.points(first)) == ((), (), [0, 0])
    host.result(second)
    assert (len(host.state.rounds), host.refusal(c.AdvanceTournament())) == (1, no.RoundUnfinished(1, 1))
    host.result(first, winner_is(rightful, first), version=3)
    assert host.seated == sorted([rightful, min(second.entrants)])


def test_a_game_reopened_after_the_final_was_seated_holds_the_finish_and_the_organiser_can_reseat():
    host = Host(4, table_size=2, rounds=1, final=True).start()
    first = host.tables[0]
    overturned, rightful = sorted(first.entrants)
    host.play_round()
    host.reopen(first)
    host.result(host.tables[0], winner_is(overturned, host.tables[0]))
    assert (host.state.status, host.view().progress.reopened_tables) == (TournamentStatus.UNDER_WAY, 1)
    events = host.result(first, winner_is(rightful, first), version=3)
    assert e.QualifiersChanged(2, (rightful,), (overturned,)) in events
    assert (host.state.status, host.view().progress.qualifiers_changed) == (TournamentStatus.UNDER_WAY, True)
    assert host.refusal(c.ReseatRound(2, "Wrong finalist")) == no.RoundHasResults(2)
    host.do(c.ReseatRound(2, "Wrong finalist", discard_results=True))
    assert host.do(c.ReseatRound(2, "A second click")) == ()
    [final] = host.tables
    assert (id_of("cup", final.game), host.view().progress.qualifiers_changed) == ("cup-2-1-2", False)
    assert host.do(c.RecordTableResult(2, 1, (1, 2), (), 9, b""), BACKEND) == ()
    host.result(final, winner_is(rightful, final))
    assert (host.state.status, host.ranking[0]) == (TournamentStatus.FINISHED, rightful)


def test_the_organiser_may_let_a_final_stand_though_a_correction_changed_who_qualified():
    host = Host(4, table_size=2, rounds=1, final=True).start()
    host.play_round()
    assert kinds(host.do(c.PenaliseEntrant(1, 7, "Rude"))) == [e.EntrantPenalised, e.QualifiersChanged]
    host.play_round()
    assert not host.state.is_over
    assert (host.start().state.status, host.ranking[0]) == (TournamentStatus.FINISHED, 1)


def test_a_reopened_game_takes_back_the_finish_and_gets_a_new_deadline_and_time_can_be_called_on_it():
    host = Host(2, rounds=2, round_time=DAY).start()
    [table] = host.tables
    host.play_round()
    host.play_round()
    host.now += 5 * DAY
    assert kinds(host.reopen(table)) == [e.TableReopened, e.TournamentResumed, e.RoundDeadlineSet]
    assert host.state.next_deadline == START + 6 * DAY
    assert kinds(host.fire()) == [e.RoundDeadlinePassed, e.TableTimeCalled]
    host.reopen(table, version=4)
    assert host.do(c.CallTableTime(1, "Enough")) == (e.TableTimeCalled(1, 1, "Enough"),)
    assert kinds(host.result(table, version=5)) == [e.TableResultRecorded, e.TournamentFinished]


def test_a_reopened_game_keeps_check_in_open_and_is_forfeited_by_whoever_has_left():
    host = Host(3, check_in_time=HOUR).start()
    for _ in range(2):
        for number in (1, 2, 3):
            host.do(c.CheckInEntrant(number))
        if not host.state.rounds:
            host.start().play_round()
    host.do(c.WithdrawEntrant(3, "Gone home"))
    assert kinds(host.reopen(host.tables[0])) == [e.TableReopened, e.TableSeatForfeited]
    assert host.state.next_deadline is None
    host.ending(host.tables[0], version=3)
    host.fire()
    assert (host.seated, host.standing(3).points) == ([1, 2], 0)


@pytest.mark.parametrize("moves", [0, 1, 6])
def test_whoever_never_moves_forfeits_at_the_deadline_and_nobody_wins(moves):
    host = Host(4, rounds=1, round_time=DAY).start()
    sitting = real_game(host)
    sitting.move(moves)
    staller = host.tables[0].entrants[sitting.game.to_act - 1]
    host.fire()
    end_as_told(host, sitting)
    assert [(row.points, row.wins) for row in host.view().standings] == [(4, 0)] * 3 + [(0, 0)]
    assert host.ranking[-1] == staller
    assert [seat.entrant for seat in host.view().rounds[0].tables[0].seats if seat.stalled] == [staller]


def test_a_leader_who_stalls_forfeits_and_the_rest_are_scored_as_they_stand():
    host = Host(3, rounds=1, round_time=4 * HOUR).start()
    sitting = real_game(host)
    while sitting.game.state.turn == 1:
        sitting.wait(MINUTE)
        sitting.move()
    staller = sitting.game.to_act
    host.fire()
    result, _ = end_as_told(host, sitting)
    assert (result.stalled_seats, result.hardly_began, sum(result.seconds_used)) == ((staller,), False, 4 * 3600)
    assert sum(row.wins for row in host.view().standings) >= 1


@pytest.mark.parametrize(
    ("ending", "stalled"),
    [
        ({"seconds_used": (2000, 1000, 1000)}, ()),
        ({"seconds_used": (2001, 1000, 1000)}, (1,)),
        ({"seconds_used": (300, 0, 0)}, ()),
        ({"seconds_used": (0, 301, 0)}, (2,)),
        ({"seconds_used": (2001, 0, 0), "seconds_of_replaced": 9000}, ()),
        ({"seconds_used": (9000, 1, 1), "time_called": False}, ()),
        ({"seconds_used": (1500, 1000, 0), "account_ids": None}, ()),
    ],
)
def test_a_seat_forfeits_for_more_than_twice_the_others_time_and_more_than_five_minutes(ending, stalled):
    host = Host(3).start()
    [table] = host.tables
    if "account_ids" in ending:
        ending = ending | {"account_ids": (*table.game.requested.account_ids[:2], "")}
    host.do(c.CallTableTime(1, "The hall closes"))
    assert host.ending(table, **{"time_called": True} | ending)[0].stalled_seats == stalled


@pytest.mark.parametrize(
    ("sat", "moves_at_last", "forfeits"), [(22, False, False), (30, False, True), (30, True, True)]
)
def test_a_leader_who_sits_out_the_end_of_an_even_game_forfeits(sat, moves_at_last, forfeits):
    host = Host(3, rounds=1, round_time=4 * HOUR).start()
    sitting = real_game(host)
    while sitting.now < START + 4 * HOUR - sat * MINUTE:
        sitting.wait(MINUTE / 2)
        sitting.move()
    staller = sitting.game.to_act
    sitting.wait((sat - 1) * MINUTE)
    while moves_at_last and sitting.game.to_act == staller:
        sitting.move()
    host.fire()
    result, _ = end_as_told(host, sitting)
    own, total = result.seconds_used[staller - 1], sum(result.seconds_used)
    assert (total - own) / 2 < own < total - own
    assert result.stalled_seats == (staller,) * forfeits


@pytest.mark.parametrize(
    ("used", "longest"), [((5000, 4000, 4000), (2000, 1000, 60)), ((4000, 4000, 4000), (2000, 60, 60))]
)
def test_one_long_turn_is_no_stalling_if_another_took_half_as_long_or_the_seat_was_quick_otherwise(used, longest):
    host = Host(3, round_time=4 * HOUR).start()
    host.fire()
    result = host.ending(host.tables[0], time_called=True, seconds_used=used, longest_turn_seconds=longest)[0]
    assert result.stalled_seats == ()


def test_an_event_whose_finalists_all_forfeit_has_no_champion():
    host = Host(4, table_size=2, rounds=1, final=True).start()
    host.play_round()
    host.result(host.tables[0], forfeited=(1, 2))
    assert (host.state.status, host.view().champion) == (TournamentStatus.FINISHED, 0)
    host.do(c.EnterTableScores(2, 1, (1, 2), reason="On appeal", restored_seats=(1,)))
    assert host.view().champion == host.tables[0].entrants[0]


def test_reseating_a_final_leaves_out_its_no_show():
    host = Host(6, table_size=2, rounds=1, final=True, manual_start=True).start()
    host.do(c.StartRound())
    host.play_round()
    no_show, penalised = host.tables[0].entrants
    host.do(c.RecordNoShow(no_show, "Gone home"))
    host.do(c.PenaliseEntrant(penalised, 7, "Rude"))
    host.do(c.ReseatRound(2, "After the penalty"))
    assert len(host.seated) == 2
    assert not {no_show, penalised} & set(host.seated)


def test_an_outage_counts_against_nobody_in_a_game_with_no_clock():
    host = Host(4, rounds=1, round_time=4 * HOUR).start()
    sitting = real_game(host)
    outage = at_table.CreditOutage(START + MINUTE, START + 4 * HOUR)
    host.fire()
    sitting.now = host.now
    sitting.send(Actor(Role.CLOCK), outage)
    assert not is_charged_for(sitting.table, outage)
    result, _ = end_as_told(host, sitting)
    assert (result.seconds_used, result.stalled_seats) == ((60, 0, 0, 0), ())


def test_claiming_at_the_last_moment_is_stalling_too():
    host = Host(4, rounds=1, unclaimed={2}, round_time=DAY).start()
    host.now += DAY - 10 * MINUTE
    host.claim(2)
    sitting = real_game(host)
    host.fire()
    end_as_told(host, sitting)
    assert [host.standing(number).points for number in (1, 2, 3, 4)] == [4, 0, 4, 4]


@pytest.mark.parametrize(("scoring", "points"), list(zip(TournamentScoring, (3, 25), strict=True)))
def test_time_called_in_the_draft_gives_no_lead_and_no_win(scoring, points):
    host = Host(4, rounds=1, scoring=scoring).start()
    host.ending(host.tables[0], (80, 70, 0, 0), time_called=True, hardly_began=True)
    assert {(row.points, row.wins, row.percent_of_winner) for row in host.view().standings} == {(points, 0, 0)}


@pytest.mark.parametrize("holder", ["", "stranger"])
def test_a_seat_that_a_bot_or_a_stranger_finishes_earns_nothing(holder):
    host = Host(3, rounds=1).start()
    [table] = host.tables
    host.ending(table, (900, 200, 100), account_ids=(holder, *table.game.requested.account_ids[1:]))
    assert host.points(table) == [0, 6, 3]


def test_a_substitute_who_came_after_the_end_does_not_get_the_points():
    host = Host(3, table_size=2, rounds=1).start()
    [table], [spare] = host.tables, host.state.rounds[0].byes
    host.do(c.SubstituteEntrant(table.entrants[0], "Ill", spare))
    host.ending(table, (900, 100), account_ids=table.game.requested.account_ids)
    assert host.points(table) == [6, 0]


def test_typed_scores_keep_a_forfeit_until_it_is_lifted():
    host = Host(3, rounds=1).start()
    [table] = host.tables
    host.do(c.WithdrawEntrant(table.entrants[0], "Gone"))
    for _ in range(2):
        host.do(c.EnterTableScores(1, 1, (900, 200, 100), "Agreed", end_game=True))
        assert host.points(table) == [0, 6, 3]
    host.do(c.EnterTableScores(1, 1, (900, 200, 100), "On appeal", restored_seats=(1,)))
    assert host.points(table) == [6, 3, 0]


@pytest.mark.parametrize(
    ("ending", "points"),
    [({}, [0, 6]), ({"was_played": False}, [6, 0]), ({"time_called": True}, [6, 0]), ({"hardly_began": True}, [6, 0])],
)
def test_typed_scores_end_no_game_unasked_and_give_way_if_it_is_played(ending, points):
    host = Host(2, rounds=1).start()
    [table] = host.tables
    assert kinds(host.do(c.EnterTableScores(1, 1, (2, 1), "Cardboard"))) == [e.TableScoresEntered, e.TournamentFinished]
    host.ending(table, (1, 2), **ending)
    assert host.points(table) == points


def test_a_correction_stands_until_it_is_withdrawn_or_the_game_is_played_on():
    host = Host(2, rounds=1).start()
    [table], typed = host.tables, c.EnterTableScores(1, 1, (2, 1), "A ruling")
    host.ending(table, (1, 2))
    host.do(typed)
    host.ending(table, (1, 2), version=2)
    assert host.points(table) == [6, 0]
    host.do(c.WithdrawTableScores(1, 1, "Wrong table"))
    assert (host.points(table), host.refusal(c.WithdrawTableScores(1, 1, "Again"))) == ([0, 6], no.NoTypedScores(1, 1))
    host.do(typed)
    host.ending(table, (5, 5), version=4, reopened_at=3)
    assert (host.points(table), host.state.status) == ([3, 3], TournamentStatus.FINISHED)


def test_a_finalist_who_went_home_is_not_champion_when_the_event_finishes_early():
    host = Host(4, table_size=2, rounds=1, final=True).start()
    host.play_round()
    leader, other = host.ranking[:2]
    host.do(c.WithdrawEntrant(leader, "Gone home"))
    host.do(c.FinishTournament("The hall closes"))
    assert (host.state.is_over, host.ranking[:2]) == (True, [other, leader])


def test_whoever_forfeits_a_semi_final_gets_no_seat_in_the_final_before_somebody_who_played():
    host = Host(8, table_size=2, rounds=1, semi_final_tables=2, final=True).start()
    host.play_round()
    given_up, played = sorted(host.tables, key=lambda table: host.ranking[0] not in table.entrants)
    host.result(given_up, forfeited=(1, 2))
    host.result(played)
    assert host.seated == sorted(played.entrants)


def test_a_void_table_counts_for_nobody_and_can_be_played_again():
    host = Host(2, rounds=1).start()
    [table] = host.tables
    host.result(table, (2, 1))
    host.do(c.VoidTableResult(1, 1, "Collusion"))
    host.result(table, (2, 1), version=2)
    assert (host.points(table), host.standing(1).games, host.state.is_over) == ([0, 0], 0, True)
    again = c.VoidTableResult(1, 1, "A fresh start", replay=True)
    assert kinds(host.do(again)) == [e.TableResultVoided, e.TournamentResumed, e.TableGameRequested]
    assert host.refusal(again) == no.NothingToVoid(1, 1)
    host.result(table, (1, 2))
    assert (host.ranking[0], host.state.is_over) == (table.entrants[1], True)


def test_a_game_that_cannot_be_created_waits_for_a_referee_or_the_deadline():
    host = Host(2, rounds=1, round_time=DAY).start()
    refusal = c.RecordGameRefusal(1, 1, 0, 0, "UNKNOWN_TIME_ZONE", "No such zone.")
    assert (kinds(host.do(refusal, BACKEND)), host.do(refusal, BACKEND)) == ([e.TableGameRefused], ())
    assert (host.view().progress.refused_tables, host.tables[0].status) == (1, RoundTableStatus.WAITING)
    assert kinds(host.do(c.RetryTable(1, 1, "Mended"))) == [e.TableRetried, e.TableGameRequested]
    host.do(c.RecordGameRefusal(1, 1, 1, 0, "UNKNOWN_TIME_ZONE", "No such zone."), BACKEND)
    assert kinds(host.fire()) == [e.RoundDeadlinePassed, e.TableDissolved, e.TournamentFinished]


def test_a_refused_call_of_time_leaves_the_table_in_play_and_can_be_retried():
    host = Host(2).start()
    host.do(c.CallTableTime(1, "Late"))
    host.do(c.RecordGameRefusal(1, 1, 0, 1, "LOG_FULL", "It is full."), BACKEND)
    assert host.tables[0].status is RoundTableStatus.PLAYING
    host.do(c.RetryTable(1, 1, "Once more"))
    game = host.tables[0].game
    assert (game.acts, game.dropped_acts) == ((at_table.EndPlay(),) * 2, {1})
    assert host.refusal(c.RetryTable(1, 1, "Again")) == no.NothingToRetry(1, 1)


def test_an_event_that_ended_under_the_first_logic_keeps_its_results_and_an_unfinished_one_is_put_right():
    finished, unfinished = (
        Host(4, rounds=rounds, round_time=timedelta(1), logic=FIRST_LOGIC).start() for rounds in (1, 2)
    )
    for host in (finished, unfinished):
        host.play_round()
        host.do(c.PenaliseEntrant(1, 3, "Rude"))
    before = finished.view().standings
    for host in (finished, unfinished):
        host.logic = LATEST_LOGIC
        host.do(c.MakeAnnouncement("Upgraded"))
    assert finished.view().standings == before
    assert (finished.standing(4).opponents_points, unfinished.standing(4).opponents_points) == (3, 4)
