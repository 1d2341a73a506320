import pytest

from mag18_competition import commands as c
from mag18_competition.player import Player
from mag18_competition.settings import PlacePoints, TieBreak, TournamentScoring
from mag18_competition.sheets import codes_sheet, standings_sheet, tables_sheet
from tests.mag18_competition.hosting import Host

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
