"""Rules 10.5 to 10.10, and the mine bonus of rule 11.2."""

import pytest

from mag18.moves import BuyRailCar, RunBest
from mag18.refusals import (
    MineNotAllowed,
    NoRunUsesCars,
    NotEnoughCash,
    NotInGame,
    RailCarAlreadyBought,
    RailCarUnused,
    TooManyStops,
)
from mag18.words import Major, Phase, Step
from tests.mag18.positions import (
    NORTH,
    TO_CITY_AND_OFFBOARD,
    TO_MINE_AND_TOWN,
    TO_OFFBOARD,
    TO_TWO_TOWNS,
    gains,
    idle_until,
    minor_at,
    play,
    route,
    run,
)

PLUS, OFFBOARD, MINE = BuyRailCar(Major.GC), BuyRailCar(Major.RABA), BuyRailCar(Major.SNW)


def at_run(*lines, **position):
    return minor_at(Step.RUN, lines=lines, **position)


def for_every_car(**position):
    return at_run(NORTH, TO_OFFBOARD, TO_MINE_AND_TOWN, trains=(2, 2), **position)


@pytest.mark.parametrize(("phase", "first"), list(zip(Phase, (10, 10, 20, 20), strict=True)))
def test_each_car_costs_ten_more_than_the_last_and_its_major_gets_it_all(phase, first):
    paid = {"SNW": first, "RABA": first + 10, "G&C": first + 20, "minor 10": -3 * first - 30}
    assert gains(for_every_car(phase=phase, cash=100), MINE, OFFBOARD, PLUS) == paid


def test_a_car_must_be_paid_for():
    assert for_every_car(cash=30).play(MINE).refusal(PLUS) is None
    assert for_every_car(cash=29).play(MINE).refusal(PLUS) == NotEnoughCash(needs=20, has=19)


def test_each_car_is_sold_once_in_a_turn_and_lasts_for_that_turn():
    game = for_every_car().play(PLUS)
    assert game.refusal(PLUS) == RailCarAlreadyBought(Major.GC)
    game = idle_until(game.play(RunBest()), lambda state: state.step is Step.RUN)
    assert (game.state.company, game.describe(PLUS).cost) == ("minor 10", 10)


def test_only_three_majors_sell_a_car():
    assert for_every_car().refusal(BuyRailCar(Major.SIK)) == NotInGame("SIK rail car")


def test_a_plus_train_visits_up_to_twice_its_number_of_stops():
    game = at_run(NORTH).play(PLUS)
    assert game.value_run([route(2, NORTH, to="E18")]).revenue == 60
    assert game.refusal(run(route(2, NORTH, to="D17"))) == TooManyStops(2, stops=5, cities=2)


def test_a_plus_train_visits_no_more_cities_and_offboards_than_its_number():
    game = at_run(NORTH, TO_CITY_AND_OFFBOARD).play(PLUS)
    assert game.refusal(run(route(2, "G18 H17 H19 H21 H23"))) is None
    assert game.refusal(run(route(2, TO_CITY_AND_OFFBOARD))) == TooManyStops(2, stops=3, cities=3)


def test_towns_may_fill_any_of_a_plus_trains_places():
    game = at_run(NORTH, TO_TWO_TOWNS).play(PLUS)
    assert game.refusal(run(route(2, "F17 G18 H17 H15 H13"))) is None


def test_the_plus_car_serves_one_train_whichever_needs_it():
    game = at_run(NORTH, TO_TWO_TOWNS, trains=(2, 2)).play(PLUS)
    short, long = route(2, "H17 G18"), route(2, TO_TWO_TOWNS)
    assert [each.cars for each in game.value_run([short, long]).routes] == [(), (Major.GC,)]
    assert game.refusal(run(route(2, "H17 G18 F17"), long)) == TooManyStops(2, stops=3, cities=1)


@pytest.mark.parametrize(("phase", "bonus"), list(zip(Phase, (20, 20, 30, 30), strict=True)))
def test_the_offboard_bonus_is_earned_once_however_many_offboards_the_run_visits(phase, bonus):
    game = at_run(TO_OFFBOARD, TO_CITY_AND_OFFBOARD, trains=(2, 4), phase=phase)
    both_ends = [route(4, "J15 I16 " + TO_CITY_AND_OFFBOARD)]
    both_trains = [route(2, TO_OFFBOARD), route(4, TO_CITY_AND_OFFBOARD)]
    for routes in both_ends, both_trains:
        assert game.play(OFFBOARD).value_run(routes).revenue == game.value_run(routes).revenue + bonus


@pytest.mark.parametrize(("phase", "bonus"), list(zip(Phase, (30, 30, 50, 50), strict=True)))
def test_a_mine_adds_nothing_to_a_route_and_its_bonus_goes_wholly_to_the_minor(phase, bonus):
    game = at_run(TO_MINE_AND_TOWN, phase=phase).play(MINE)
    assert gains(game, run(route(2, TO_MINE_AND_TOWN))) == {"seat 1": 15, "minor 10": 15 + bonus, "bank": -30 - bonus}


def test_a_route_may_end_at_a_mine():
    assert for_every_car().play(MINE).value_run([route(2, "G18 H17 I18 I20")]).subsidy == 30


def test_no_route_enters_a_mine_without_the_car():
    assert at_run(TO_MINE_AND_TOWN).refusal(run(route(2, TO_MINE_AND_TOWN))) == MineNotAllowed()


def test_the_mine_car_is_for_one_visit_by_one_train():
    game = at_run("G18 H17 H19 I20", TO_MINE_AND_TOWN, trains=(2, 2)).play(MINE)
    assert game.refusal(run(route(2, TO_MINE_AND_TOWN))) is None
    assert game.refusal(run(route(2, TO_MINE_AND_TOWN), route(2, "G18 H17 H19 I20"))) == MineNotAllowed()


def test_one_train_may_carry_every_car():
    game = play(for_every_car(cash=60), PLUS, OFFBOARD, MINE)
    (only,) = game.value_run([route(2, "J15 I16 " + TO_MINE_AND_TOWN)]).routes
    assert (set(only.cars), only.revenue, only.subsidy) == ({"G&C", "RABA", "SNW"}, 10 + 30 + 10 + 20, 30)


@pytest.mark.parametrize("purchase", [PLUS, OFFBOARD, MINE])
def test_every_car_bought_must_be_used(purchase):
    game = for_every_car().play(purchase)
    assert game.refusal(run()) == game.refusal(run(route(2, "H17 G18"))) == RailCarUnused(purchase.car)


def test_a_mine_does_not_make_a_route_long_enough_for_the_plus_car():
    game = play(for_every_car(), PLUS, MINE)
    assert game.refusal(run(route(2, TO_MINE_AND_TOWN))) == RailCarUnused(Major.GC)


@pytest.mark.parametrize("purchase", [PLUS, OFFBOARD, MINE])
def test_a_car_that_no_run_could_use_is_not_sold(purchase):
    game = at_run("H17 G18")
    assert game.refusal(purchase) == NoRunUsesCars((purchase.car,))
    assert list(game.legal_moves) == [RunBest()]


def test_two_cars_that_no_run_could_use_together_are_not_both_sold():
    game = at_run("H17 H15 H13 H11", "H17 H15 I16 J15").play(OFFBOARD)
    assert game.refusal(PLUS) == NoRunUsesCars((Major.GC, Major.RABA))


def test_a_car_is_sold_if_a_further_car_that_the_minor_can_afford_makes_it_usable():
    through_the_mine = "B17 A18 B19 B21 B23"
    assert at_run(through_the_mine, minor=6, cash=29).refusal(OFFBOARD) == NoRunUsesCars((Major.RABA,))
    game = at_run(through_the_mine, minor=6, cash=30).play(OFFBOARD)
    assert game.best_run() is None
    assert game.refusal(RunBest()) == NoRunUsesCars((Major.RABA,))
    assert list(game.legal_moves) == [MINE]
    assert game.play(MINE).best_run().total == 20 + 30 + 20 + 30
