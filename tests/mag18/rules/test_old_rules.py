"""The switches that let an old game be judged as it was played."""

import pytest

from mag18.events import RulesVersion
from mag18.game import Game
from mag18.moves import LayTile, SellShares
from mag18.words import Major, OldRule, Step
from tests.mag18.positions import TO_CITY_AND_OFFBOARD, drafted, gains, idle_until, minor_at, route, run, stock_round


def version(*old_rules):
    return RulesVersion(old_rules=old_rules)


@pytest.mark.parametrize(("players", "priority"), [(2, 1), (3, 1), (4, 1), (5, 5), (6, 5)])
def test_priority_after_the_draft_once_went_a_seat_further(players, priority):
    assert drafted(players, rules_version=version(OldRule.LATE_PRIORITY)).state.priority == priority


def test_the_ciwl_bonus_once_went_wholly_to_the_minor():
    line = "J15 I16 " + TO_CITY_AND_OFFBOARD
    game = minor_at(Step.RUN, trains=(4,), lines=[line], options=["new_major"], old_rules=[OldRule.CIWL_BONUS_TO_MINOR])
    assert gains(game, run(route(4, line))) == {"seat 1": 35, "minor 10": 35 + 30, "CIWL": 30, "bank": -130}


@pytest.mark.parametrize(("old_rules", "cost"), [([], 10), ([OldRule.FREE_SZOLNOK], 0)])
def test_szolnok_once_had_no_terrain_cost(old_rules, cost):
    game = minor_at(Step.TRACK, stations={"E14": ["minor 10"]}, old_rules=old_rules)
    assert game.describe(LayTile("E14", "57", 0)).cost == cost


def test_a_major_could_once_be_sold_twice_in_a_turn_falling_each_time():
    game = stock_round(shares={Major.SIK: (2, 3)}, old_rules=[OldRule.REPEATED_SALES])
    assert gains(game, SellShares(Major.SIK, 1), SellShares(Major.SIK, 1))["seat 1"] == 70 + 65


def test_on_18xx_games_a_forced_last_phase_gives_an_extra_set():
    game = idle_until(Game.new(2, rules_version=version(OldRule.EXTRA_FINAL_SET)), lambda state: False)
    assert game.state.round_name == "OR 7.3"
    assert idle_until(Game.new(2), lambda state: False).state.round_name == "OR 6.3"
