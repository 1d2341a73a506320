"""Section 16. Minor 4 is at home on E10 of the small map."""

import pytest

from mag18.components import TILES
from mag18.game import Game
from mag18.moves import BuyRailCar, BuyTrain
from mag18.refusals import NotInGame, RailCarUnused
from mag18.words import Colour, Major, Step
from tests.mag18.positions import gains, minor_at, offered, route, run

RABA_CAR = BuyRailCar(Major.RABA)
TO_THE_OFFBOARD, TO_A_TOWN = "E10 F11", "E10 F9"


def at(step, **position):
    return minor_at(step, 4, players=2, **position)


def test_two_players_have_seven_minors_and_four_majors():
    game = Game.new(2)
    assert list(game.minors) == [1, 2, 3, 4, 6, 7, 11]
    assert list(game.majors) == ["RABA", "SIK", "SKEV", "LdStEG"]


def test_the_small_map_has_no_mine_barrier_or_k_city_and_its_gray_hexes_are_towns():
    hexes = Game.new(2).state.edition.hexes.values()
    assert {hex.id: hex.label for hex in hexes if hex.label} == {"C8": "B", "E6": "OO"}
    assert not any(hex.barrier_edges for hex in hexes)
    gray = {hex.id: (stop.kind, stop.revenue) for hex in hexes for stop in hex.stops if hex.colour is Colour.GRAY}
    assert gray == {"a11": ("town", 10), "A4": ("town", 10)}


def test_there_is_no_gray_or_k_tile_and_only_one_l17():
    board = Game.new(2).state.board
    assert not any(TILES[tile].colour is Colour.GRAY or TILES[tile].label == "K" for tile in board.edition.pieces)
    assert board.tiles_left("L17") == 1


def test_there_is_no_6_train():
    assert at(Step.BUY_TRAIN, cash=500).refusal(BuyTrain(6)) == NotInGame("6-train")


@pytest.mark.parametrize(("train", "price"), [(2, 80), (3, 120), (4, 200)])
def test_ldsteg_gets_a_quarter_of_every_new_train_or_by_house_rule_half(train, price):
    assert gains(at(Step.BUY_TRAIN, cash=200), BuyTrain(train))["LdStEG"] == price / 4
    assert gains(at(Step.BUY_TRAIN, cash=200, options=["supplier_gets_half"]), BuyTrain(train))["LdStEG"] == price / 2


def test_the_only_rail_car_is_rabas():
    game = at(Step.RUN, lines=[TO_THE_OFFBOARD, TO_A_TOWN])
    assert offered(game, BuyRailCar) == [RABA_CAR]
    assert game.refusal(BuyRailCar(Major.GC)) == NotInGame("G&C rail car")


def test_the_car_gives_the_offboard_bonus_unless_it_makes_a_plus_train():
    game = at(Step.RUN, lines=[TO_THE_OFFBOARD, TO_A_TOWN]).play(RABA_CAR)
    assert game.value_run([route(2, TO_THE_OFFBOARD)]).revenue == 20 + 10 + 20
    assert game.value_run([route(2, "F9 E10 F11")]).revenue == 10 + 20 + 10
    assert game.refusal(run(route(2, TO_A_TOWN))) == RailCarUnused(Major.RABA)


def test_once_one_train_is_a_plus_train_the_other_gets_no_bonus():
    game = at(Step.RUN, trains=(2, 2), lines=[TO_THE_OFFBOARD, "F9 E10 D11 D13"]).play(RABA_CAR)
    routes = [route(2, TO_THE_OFFBOARD), route(2, "F9 E10 D11 D13")]
    assert [each.revenue for each in game.value_run(routes).routes] == [30 + 10, 10 + 30 + 10]
