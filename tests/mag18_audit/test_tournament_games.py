"""A tournament's log against those of its games, when the host signs whatever suits it."""

import re
from dataclasses import replace

import pytest

from mag18.events import RulesVersion
from mag18.words import OldRule
from mag18_audit import examine, verify
from mag18_competition import BACKEND
from mag18_competition import commands as c
from mag18_competition.instructions import REASON, creation
from mag18_table import commands as do
from mag18_table.commands import Role
from tests.mag18_audit.forging import DAY, FIRST, HOUR, SECOND, TRUSTED, Event, fails_at


@pytest.fixture
def event():
    return Event()


def doubts(file):
    return " ".join(verify(file, TRUSTED).verdict.hosts_word)


def first_seat(event):
    return event.host.state.table(1, 1).entrants[0]


@pytest.mark.parametrize(
    "act",
    [do.ForfeitSeat(1), do.EndPlay(), do.ReplacePlayer(1, do.SeatPlan("eve")), do.NameReferee("eve"), do.MoveForSeat()],
    ids=lambda act: type(act).__name__,
)
def test_an_act_by_the_tournament_must_have_been_ordered(event, act):
    event.at(FIRST).send("", do.Intervene(act, REASON), Role.TOURNAMENT)
    with fails_at(3, "never ordered", FIRST):
        verify(event.file(), TRUSTED)


def test_a_forfeit_that_was_never_ordered_fails_though_its_result_was_recorded_and_names_its_victim(event):
    game = event.at(FIRST).send("", do.Intervene(do.ForfeitSeat(2), REASON), Role.TOURNAMENT)
    event.hear(FIRST)
    (false,) = examine(event.file(), TRUSTED).false
    assert (false.failure.log_id, false.seat, false.account_id) == (FIRST, 2, game.table.chair(2).account_id)


@pytest.mark.parametrize(
    ("game_id", "act", "reason"),
    [(FIRST, do.ForfeitSeat(2), REASON), (SECOND, do.ForfeitSeat(1), REASON), (FIRST, do.ForfeitSeat(1), "Cheating")],
    ids=["another seat", "another table", "another reason"],
)
def test_an_order_covers_nothing_but_itself(event, game_id, act, reason):
    event.host.do(c.WithdrawEntrant(first_seat(event), "Ill"))
    event.at(game_id).send("", do.Intervene(act, reason), Role.TOURNAMENT)
    with fails_at(3, "never ordered", game_id):
        verify(event.file(), TRUSTED)


def test_an_order_is_carried_out_only_once(event):
    event.host.do(c.CallTableTime(1, "Late"))
    event.tell()
    event.referee(FIRST, do.Rewind(0))
    verify(event.file(), TRUSTED)
    event.at(FIRST).send("", do.Intervene(do.EndPlay(), REASON), Role.TOURNAMENT)
    with fails_at(5, "never ordered", FIRST):
        verify(event.file(), TRUSTED)


def test_an_order_cannot_be_given_afterwards(event):
    event.at(FIRST).send("", do.Intervene(do.EndPlay(), REASON), Role.TOURNAMENT)
    event.host.now += HOUR
    event.host.do(c.CallTableTime(1, "Late"))
    with fails_at(3, "before the tournament ordered it", FIRST):
        verify(event.file(), TRUSTED)


def test_a_result_cannot_be_recorded_before_the_game_ended(event):
    event.host.now += HOUR
    event.referee(FIRST)
    event.host.now -= HOUR
    event.hear(FIRST)
    with fails_at(None, f"before the game {FIRST} reached", "cup"):
        verify(event.file(time=event.host.now + DAY), TRUSTED)


def test_a_file_verifies_at_every_step_between_an_order_and_its_result_and_says_what_is_on_its_way(event):
    event.host.do(c.WithdrawEntrant(first_seat(event), "Ill"))
    assert f"{FIRST} does not hold ForfeitSeat(seat=1)" in doubts(event.file())
    event.tell()
    assert "yet to hear the latest from round 1, table 1" in doubts(event.file())
    event.hear(FIRST)
    assert "table 1" not in doubts(event.file())
    event.referee(FIRST, do.Rewind(0))
    assert "yet to hear the latest from round 1, table 1" in doubts(event.file())


def test_an_order_that_was_ignored_is_reported_even_after_the_result(event):
    event.host.do(c.WithdrawEntrant(first_seat(event), "Ill"))
    event.host.now += DAY
    assert f"{FIRST} does not hold ForfeitSeat(seat=1)" in doubts(event.finish().file())


@pytest.mark.parametrize(
    "change",
    [{"seed": 5}, {"referees": ("eve",)}, {"rules_version": RulesVersion(old_rules=(next(iter(OldRule)),))}],
    ids=lambda change: next(iter(change)),
)
def test_a_game_in_play_must_be_the_one_that_was_asked_for(event, change):
    event.begin(FIRST, replace(creation("cup", event.host.state.games[0], {}), **change))
    with fails_at(1, "that the tournament gave it", FIRST):
        verify(event.file(), TRUSTED)


def test_a_game_that_was_never_asked_for_fails(event):
    event.begin("cup-1-1-2", creation("cup", event.host.state.games[0], {}))
    with fails_at(1, "never asked for", "cup-1-1-2"):
        verify(event.file(), TRUSTED)


def test_ending_a_game_is_no_move_and_the_standings_say_why_points_do_not_order_them(event):
    event.host.do(c.EnterTableScores(1, 1, (9, 5), "On paper", end_game=True))
    event.tell()
    event.hear(FIRST)
    event.host.do(c.DisqualifyEntrant(first_seat(event), "Cheated"))
    told = "\n".join(verify(event.file(), TRUSTED).describe())
    assert f"Its game {FIRST} is finished after 0 moves" in told
    assert "gets the unverified scores 9, 5, whatever its game shows" in told
    assert re.search(r"4\. .*: 6 points, disqualified\n", told)


def test_typed_scores_are_shown_beside_the_game_that_they_replace(event):
    event.at(FIRST).play().play()
    event.host.do(c.EnterTableScores(1, 1, (9, 5), "On paper"))
    assert f"[9, 5] that a referee typed for round 1, table 1. Its game {FIRST} is playing after 2" in doubts(
        event.file()
    )


@pytest.mark.parametrize("as_refused", [False, True])
def test_a_game_that_is_hidden_behind_typed_scores_is_reported_and_fails_with_a_receipt(event, as_refused):
    played = event.at(FIRST).play()
    if as_refused:
        event.host.do(c.RecordGameRefusal(1, 1, 0, 0, "LOG_FULL", "No."), BACKEND)
        with fails_at(1, "could not be created", FIRST):
            verify(event.file(), TRUSTED)
    event.host.do(c.EnterTableScores(1, 1, (9, 5), "On paper"))
    file = event.file([event.games[SECOND]])
    assert f"since they had not begun: {FIRST}." in doubts(file)
    for others in ([], [event.games[SECOND].receipt(1)]):
        with fails_at(3, "left out", FIRST):
            verify(file, TRUSTED, [played.receipt(3), *others])


def test_a_made_up_receipt_for_a_missing_game_is_not_held_against_the_host(event):
    kept = event.games[FIRST].receipt(1)
    kept.receipt.log_id = "cup-7-7"
    with fails_at(1, "proves nothing", "cup-7-7"):
        verify(event.file(), TRUSTED, [kept])


def test_each_bad_game_is_named_and_the_tournament_is_not_blamed_for_lacking_it(event):
    file = event.finish().file()
    del file.logs[1].entries[1], file.logs[2].entries[2]
    found = {(each.failure.log_id, each.failure.version) for each in examine(file, TRUSTED).false}
    assert found == {(FIRST, 2), (SECOND, 3)}


def test_a_tournaments_game_alone_says_that_the_orders_are_the_hosts_word(event):
    game = event.at(FIRST).send("", do.Intervene(do.ForfeitSeat(1), REASON), Role.TOURNAMENT)
    assert "That the tournament cup asked for this game, and ordered 1 act" in doubts(game.audit_file())


def test_the_tournaments_verdict_has_each_entrant_and_what_referees_did_in_its_games(event):
    report = verify(event.finish().file(), TRUSTED)
    printed = "\n".join(report.findings["cup"].describe())
    assert f"Referees' acts in its games:\n  {FIRST}, version 4" in printed
    entrants = {each["entrant"]: each["unsigned_moves"] for each in report.as_json()["logs"][0]["entrants"]}
    assert (entrants[first_seat(event)], sum(entrants.values()), report.as_json()["unsigned_moves"]) == (1, 2, 2)


def test_a_result_that_typed_scores_replace_is_not_counted_as_its_games():
    event = Event().finish()
    event.host.do(c.EnterTableScores(1, 1, (500, 400), reason="Agreed"))
    report = verify(event.file(), TRUSTED, player="ada")
    lines = list(report.describe())
    assert "Tables: 2. Those that count with their game's own result: 1." in lines
    assert lines[lines.index("You, unless the host has changed the names:") + 1].startswith("  Entrant 1, Ada: ")
    assert "Proved: none." not in lines
