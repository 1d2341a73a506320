import pytest

from mag18_competition import commands as c
from mag18_competition.player import Player
from mag18_competition.seasons import next_entries
from mag18_competition.settings import PlacePoints, TieBreak, TournamentFormat, TournamentScoring
from mag18_competition.sheets import codes_sheet, standings_sheet, tables_sheet
from mag18_table.logic import FIRST_LOGIC, LATEST_LOGIC
from tests.mag18_competition.hosting import Host, meetings
from tests.mag18_competition.test_swiss import best_possible, quality

BY_SHARE = {"scoring": TournamentScoring.BY_SHARE_OF_WORTH}


@pytest.mark.parametrize(
    ("scores", "forfeited", "settings", "points"),
    [
        ((10, 40, 30, 20), (), {}, [0, 6, 4, 2]),
        ((30, 20, 10), (), {}, [6, 3, 0]),
        ((40, 40, 30, 30), (), {}, [5, 5, 1, 1]),
        ((40, 30, 20, 10), (1,), {}, [0, 6, 4, 2]),
        ((40, 30, 20, 10), (1, 2, 3, 4), {}, [0, 0, 0, 0]),
        ((9, 9, 9, 1), (4,), {"place_points": (PlacePoints((5, 3, 2, 1)),)}, [10 / 3] * 3 + [0]),
        ((40, 30, 20, 10), (2,), BY_SHARE, [40, 0, 20, 10]),
        ((60, 40, 20), (), BY_SHARE, [37.5, 25, 12.5]),
        ((0, 0, 0, 0), (), BY_SHARE, [25] * 4),
    ],
)
def test_a_table_is_scored(scores, forfeited, settings, points):
    host = Host(len(scores), rounds=1, **settings).start()
    host.result(host.tables[0], scores, forfeited)
    assert host.points(host.tables[0]) == points


@pytest.mark.parametrize(("settings", "points"), [({}, 3), (BY_SHARE, 25), ({"bye_points": 6}, 6)])
def test_a_bye_is_worth_an_average_result_unless_set(settings, points):
    host = Host(5, **settings).start()
    assert host.standing(*host.state.rounds[0].byes).points == points


@pytest.mark.parametrize(
    ("tie_breaks", "better", "behind_on"),
    [((), 0, "percent_of_winner"), ((TieBreak.TOTAL_WORTH, TieBreak.PERCENT_OF_WINNER), 1, "total_worth")],
)
def test_tie_breaks_count_in_the_order_stated_and_are_shown(tie_breaks, better, behind_on):
    host = Host(4, table_size=2, rounds=1, tie_breaks=tie_breaks).start()
    host.result(host.tables[0], (100, 90))
    host.result(host.tables[1], (1000, 500))
    assert host.ranking[2] == host.tables[better].entrants[1]
    assert host.standing(host.ranking[3]).behind_on == behind_on
    assert host.standing(host.ranking[2]).behind_on == "points"


def test_the_lot_breaks_the_last_tie():
    host = Host(2, rounds=1).start()
    host.result(host.tables[0], (7, 7))
    assert host.standing(host.ranking[1]).behind_on == "lot"


def test_a_penalty_takes_points_away_and_can_be_given_back():
    host = Host(4, rounds=1).start()
    host.play_round()
    host.do(c.PenaliseEntrant(1, 2.5, "Slow play"))
    assert (host.ranking, host.standing(1).points) == ([2, 1, 3, 4], 3.5)
    host.do(c.PenaliseEntrant(1, -2.5, "On appeal"))
    assert host.ranking == [1, 2, 3, 4]


def test_a_penalty_that_is_sent_twice_counts_once_unless_another_is_meant():
    host, late = Host(4, rounds=2, logic=FIRST_LOGIC).start(), c.PenaliseEntrant(1, 1, "Late")
    assert host.do(late) == host.do(late)
    host.logic = LATEST_LOGIC
    assert host.refusal(late).code == "ALREADY_PENALISED"
    host.play_round()
    for meant in (late, c.PenaliseEntrant(2, 1, "Late"), c.PenaliseEntrant(1, 1, "Late again")):
        host.do(meant)
    assert [entrant.penalty for entrant in host.state.entrants] == [4, 1, 0, 0]


def test_sheets_show_standings_tables_and_codes():
    host = Host(2, rounds=1, tie_breaks=(TieBreak.OPPONENTS_POINTS,)).start()
    first, second = host.tables[0].entrants
    host.do(c.EnterTableScores(1, 1, (900, 800), "Cardboard"))
    header, rows = standings_sheet(host.view({first: "Ann"}))
    assert header[:6] == ["Rank", "Entrant", "Name", "Points", "Opponents points", "Behind on"]
    assert rows == [
        [1, first, "Ann", 6, 0, "", 1, 0, 0, 1, "no"],
        [2, second, f"Entrant {second}", 0, 6, "points", 1, 0, 0, 1, "no"],
    ]
    seat = tables_sheet(host.view({first: "Ann"}))[1][0]
    assert seat == [1, "qualifying", 1, 1, first, "Ann", "scored", 900, 1, 6, "no", "cup-1-1"]
    assert codes_sheet("cup", [(1, Player("Ann", "a@b.org"), "CODE")])[1] == [[1, "Ann", "a@b.org", "cup", "CODE"]]


def test_opponents_count_by_their_points_for_each_game_played_and_no_penalty_lowers_that():
    host = Host(3, table_size=2, rounds=3, format=TournamentFormat.HEATS, bye_points=5).start()
    while not host.state.is_over:
        host.play_round()
    host.do(c.PenaliseEntrant(1, 10, "Rude"))
    assert [host.standing(number).opponents_points for number in (1, 2, 3)] == [1.5, 3, 4.5]


def test_whoever_withdrew_without_playing_ranks_below_all_who_stayed():
    host = Host(4, rounds=1)
    host.do(c.WithdrawEntrant(1, "Cannot come"))
    assert host.ranking[-1] == 1
    host.start().play_round()
    host.do(c.PenaliseEntrant(4, 1, "Late"))
    assert (host.ranking, host.standing(1).behind_on) == ([2, 3, 4, 1], "withdrawn")


def test_a_bye_has_its_points_in_the_tables():
    header, rows = tables_sheet(Host(5).start().view())
    assert [row[header.index("Points")] for row in rows if "bye" in row] == [3]


def test_only_the_best_results_count():
    host = Host(2, rounds=3, best_results=2).start()
    for scores in ({1: 10, 2: 20}, {1: 30, 2: 20}, {1: 40, 2: 20}):
        host.result(host.tables[0], tuple(map(scores.get, host.tables[0].entrants)))
    assert [(row.points, row.games, row.total_worth) for row in host.view().standings] == [(12, 3, 70), (6, 3, 40)]
    assert [(row[0], row[4]) for row in tables_sheet(host.view())[1] if row[-1] == "no"] == [(1, 1), (3, 2)]


def league(**settings):
    """The three highest rated draw all their games, and entrant 4 wins both in the second group."""
    host = Host(6, ratings=[6, 5, 4, 3, 2, 1], format=TournamentFormat.LEAGUE, table_size=2, **settings).start()
    for table in host.tables:
        host.result(table, tuple(9 - number for number in table.entrants) if table.group == 2 else (5, 5))
    return host


def test_each_league_group_has_its_own_standings_and_the_top_group_gives_the_champion():
    rows = league().view().standings
    assert [(row.group, row.group_rank, row.points, row.next_group) for row in rows] == [
        *((1, 1, 6, 1), (1, 2, 6, 1), (1, 3, 6, 2)),
        *((2, 1, 12, 1), (2, 2, 6, 2), (2, 3, 0, 2)),
    ]
    assert rows[3].behind_on == "group"


def test_the_winners_of_the_groups_qualify_first():
    assert league(final=True).seated == [league().ranking[0], 4]


def test_the_next_season_seats_the_promoted_whatever_their_rating():
    old = league()
    entries = next_entries(old.state)
    new = Host(1, format=TournamentFormat.LEAGUE, table_size=2)
    new.do(c.EnterPlayers(tuple(entries.values())))
    numbers = dict(enumerate(entries, 2))
    new.start()
    groups = [{numbers.get(row.entrant) for row in new.view().standings if row.group == n} for n in (1, 2)]
    assert groups == [{*old.ranking[:2], 4}, {old.ranking[2], 5, 6, None}]


@pytest.mark.parametrize(("logic", "beyond_the_least"), [(FIRST_LOGIC, 12), (LATEST_LOGIC, 0)])
def test_a_tournament_seats_swiss_with_the_least_worst_gap_that_needs_no_rematch(logic, beyond_the_least):
    host = Host(12, seed=4, table_size=2, rounds=7, logic=logic).start()
    for _ in range(6):
        host.play_round()
    points = {row.entrant: row.points for row in host.view().standings}
    met = meetings(table.entrants for table in host.state.tables if table.round < 7)
    rematches, gap = best_possible(points, points, [2] * 6, met)
    assert quality([table.entrants for table in host.tables], points, met) == (rematches, gap + beyond_the_least)


def test_the_sheet_gives_no_place_in_a_final_that_is_still_in_play():
    host = Host(4, table_size=2, rounds=1, final=True).start()
    host.play_round()
    header, rows = standings_sheet(host.view())
    assert [row[header.index("Final place")] for row in rows] == ["no result", "no result", "", ""]
