"""Sections 2 and 3, and which options go together."""

import pytest

from mag18.components import MINORS
from mag18.events import RulesVersion
from mag18.game import Game
from mag18.refusals import OptionNotForPlayerCount, OptionsConflict, UnknownRulesVersion, WrongPlayerCount
from mag18.words import Option, Phase
from tests.mag18.positions import raised


def test_the_majors_stand_in_standard_order():
    assert list(Game.new(4).majors) == ["RABA", "G&C", "SNW", "SIK", "SKEV", "LdStEG", "MAVAG"]


def test_the_minors_have_the_homes_and_terrain_tokens_of_the_rulebook():
    homes = "E12 D19 E10 G14 H27 B17 G10 H5 I14 H17 D7 H23 I2 F23 C8 F19"
    assert [minor.home["standard"].hex for minor in MINORS.values()] == homes.split()
    tokens = {number: minor.terrain_tokens for number, minor in Game.new(4).minors.items() if minor.terrain_tokens}
    assert tokens == {5: 3, 6: 1, 7: 1, 12: 2, 13: 1}


def test_the_market_is_one_row_from_55_to_400():
    assert Game.new(4).state.edition.market == (
        *range(55, 101, 5),
        *range(110, 141, 10),
        *(152, 164, 178, 192, 208, 224, 242),
        *range(260, 401, 20),
    )


def test_a_game_begins_in_yellow_with_no_money_no_director_and_every_share_in_the_pool():
    game = Game.new(4)
    assert (game.state.phase, game.state.round_name, game.to_act) == (Phase.YELLOW, "Draft", 1)
    assert set(game.state.cash.values()) == {0}
    assert {(major.director, major.pool) for major in game.majors.values()} == {(None, 10)}


@pytest.mark.parametrize(
    ("seed", "players", "options", "prices", "removed"),
    [
        (0, 4, "", [60, 70, 80, 65, 80, 75, 70], ()),
        (1, 4, "", [80, 70, 60, 75, 65, 80, 60], ()),
        (2147483649, 4, "", [80, 70, 60, 75, 65, 80, 60], ()),
        (10, 4, "", [70, 60, 65, 65, 70, 75, 80], ()),
        (76622, 5, "", [60, 80, 80, 60, 65, 70, 70], ()),
        (1762198060, 3, "", [60, 65, 70, 75, 65, 80, 75], ()),
        (144021, 4, "new_major", [60, 80, 60, 65, 75, 70, 70, 75], ()),
        (42, 2, "", [70, 75, 70, 65], ()),
        (42, 4, "new_minors_challenge", [70, 75, 70, 65, 60, 60, 80], ()),
        (42, 4, "new_minors_simple", [80, 70, 65, 60, 80, 75, 60], (6, 11, 16)),
        (2147483647, 4, "new_minors_simple new_major", [75, 65, 60, 65, 70, 70, 80, 80], (2, 13, 16)),
    ],
)
def test_a_seed_deals_what_it_deals_on_18xx_games(seed, players, options, prices, removed):
    game = Game.new(players, seed, options.split())
    assert [major.price for major in game.majors.values()] == prices
    assert game.state.setup.removed_minors == removed


def test_majors_dealt_the_same_price_take_their_places_in_standard_order():
    assert Game.new(4, seed=0).state.market_order == ("SNW", "SKEV", "LdStEG", "G&C", "MAVAG", "SIK", "RABA")


def test_two_to_six_may_play():
    assert [len(Game.new(players).scores) for players in (2, 6)] == [2, 6]
    assert raised(Game.new, 1) == WrongPlayerCount(1)
    assert raised(Game.new, 7) == WrongPlayerCount(7)


@pytest.mark.parametrize("option", ["new_minors_challenge", "new_minors_simple", "new_major", "supporters"])
def test_two_players_may_choose_no_variant_but_standard_dividends(option):
    assert Game.new(2, options=["standard_divs"]).state.setup.options == (Option.STANDARD_DIVS,)
    assert Game.new(3, options=[option]).state.setup.options == (option,)
    assert raised(Game.new, 2, options=[option]) == OptionNotForPlayerCount(option, 2)


def test_only_the_two_kinds_of_new_minors_exclude_each_other():
    challenge, simple = Option.NEW_MINORS_CHALLENGE, Option.NEW_MINORS_SIMPLE
    for left_out in challenge, simple:
        assert len(Game.new(4, options=set(Option) - {left_out}).state.setup.options) == 7
    assert raised(Game.new, 4, options=[simple, challenge]) == OptionsConflict(challenge, simple)


def test_the_order_and_repetition_of_options_mean_nothing():
    twice = Game.new(4, options=["supporters", "new_major", "supporters"])
    assert twice.state == Game.new(4, options=["new_major", "supporters"]).state


def test_rules_from_the_future_are_refused():
    assert raised(Game.new, 4, rules_version=RulesVersion(2)) == UnknownRulesVersion(2, latest=1)
