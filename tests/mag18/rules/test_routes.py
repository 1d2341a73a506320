"""Rules 10.1 to 10.4: which runs are legal, and what they earn."""

import pytest

from mag18.moves import BuyRailCar, Pass, Route, RunBest, ScrapTrain
from mag18.refusals import (
    NoOwnStation,
    NoTrackBetween,
    PassNotAllowed,
    RouteEndsAtNoStop,
    StopVisitedTwice,
    ThroughBlockedCity,
    ThroughOffboard,
    TooFewStops,
    TooManyStops,
    TrackUsedTwice,
    TrainNotOwned,
)
from mag18.words import Major, Phase, Reason, Step
from tests.mag18.positions import (
    NORTH,
    TO_CITY_AND_OFFBOARD,
    TO_MINE_AND_TOWN,
    TO_OFFBOARD,
    gains,
    minor_at,
    play,
    route,
    run,
    why_ended,
)


def at_run(*lines, **position):
    return minor_at(Step.RUN, lines=lines, **position)


def revenue(game, *routes):
    return game.value_run(routes).revenue


def test_the_run_cannot_be_passed_but_may_be_of_no_train():
    game = at_run(NORTH)
    assert game.refusal(Pass()) == PassNotAllowed(Step.RUN)
    assert gains(game, run()) == {}
    assert game.play(run()).state.step is Step.BUY_TRAIN


def test_the_owner_and_the_minor_each_get_half_of_the_revenue():
    assert gains(at_run(NORTH), run(route(2, "H17 G18"))) == {"bank": -30, "seat 1": 15, "minor 10": 15}


def test_run_best_makes_the_run_that_earns_most():
    game = at_run(NORTH, TO_CITY_AND_OFFBOARD, trains=(2, 4))
    assert game.best_run().revenue == (20 + 20) + (20 + 10 + 10 + 20)
    assert gains(game, RunBest())["seat 1"] == 50


def test_each_train_owned_runs_once():
    two = route(2, "H17 G18"), route(2, TO_OFFBOARD)
    assert at_run(NORTH, TO_OFFBOARD, trains=(2, 2)).refusal(run(*two)) is None
    assert at_run(NORTH, TO_OFFBOARD).refusal(run(*two)) == TrainNotOwned(10, 2)
    assert at_run(NORTH).refusal(run(route(3, "H17 G18"))) == TrainNotOwned(10, 3)


@pytest.mark.parametrize("hexes", ["", "H17", "H17 I18 I20"])
def test_a_route_needs_two_stops_that_are_not_mines(hexes):
    assert at_run(TO_MINE_AND_TOWN).play(BuyRailCar(Major.SNW)).refusal(run(route(2, hexes))) == TooFewStops()


def test_a_route_needs_one_of_the_minors_stations_anywhere_along_it():
    game = at_run(NORTH, TO_OFFBOARD, trains=(3,))
    assert game.refusal(run(route(3, "G18 H17 I16 J15"))) is None
    assert game.refusal(run(route(3, "G18 F17 E18"))) == NoOwnStation()


def test_a_route_starts_and_ends_at_stops():
    game = at_run(TO_OFFBOARD)
    assert game.refusal(run(route(2, "H17 I16"))) == RouteEndsAtNoStop("I16")
    assert game.refusal(run(route(2, "I16 H17"))) == RouteEndsAtNoStop("I16")


@pytest.mark.parametrize(
    ("hexes", "gap"),
    [("H17 F17", "H17 F17"), ("H17 G16", "H17 G16"), ("H17 G18 F19", "G18 F19"), ("Z9 H17", "Z9 H17")],
)
def test_a_route_follows_the_track_and_skips_no_hex(hexes, gap):
    assert at_run(NORTH).refusal(run(route(2, hexes))) == NoTrackBetween(*gap.split())


def test_a_route_cannot_turn_back_at_a_junction():
    game = at_run("H17 H15 H13", "G16 H15 H13", trains=(3,))
    assert game.refusal(run(route(3, "H17 H15 H13"))) is None
    assert game.refusal(run(route(3, "H17 H15 G16"))) == NoTrackBetween("H15", "G16")


def test_a_route_cannot_switch_at_a_crossing():
    game = at_run("H17 H15 H13", "G16 H15 I14")
    assert game.refusal(run(route(2, "H17 H15 G16"))) == NoTrackBetween("H15", "G16")


def test_a_route_visits_no_stop_twice():
    game = at_run("H17 G18 G16 H17", trains=(4,))
    assert game.refusal(run(route(4, "H17 G18 G16"))) is None
    assert game.refusal(run(route(4, "H17 G18 G16 H17"))) == StopVisitedTwice("H17")


def test_the_two_cities_of_a_double_hex_are_separate_stops():
    game = at_run(minor=4, trains=(3,), tiles={"G14": ("8859", 0), "H13": ("3", 2), "G12": ("7", 4)})
    assert revenue(game, route(3, "G14 H13 G12 G14")) == 40 + 10 + 40


def test_a_route_may_end_at_a_blocked_city_but_not_pass_it():
    game = at_run(NORTH, trains=(6,), stations={"E18": ["minor 11"]})
    assert game.refusal(run(route(6, NORTH, to="E18"))) is None
    assert game.refusal(run(route(6, NORTH, to="D17"))) == ThroughBlockedCity("E18")


def test_a_route_may_end_at_an_offboard_but_not_pass_it():
    game = at_run(TO_OFFBOARD, trains=(3,), tiles={"I14": ("L32", 3)})
    assert game.refusal(run(route(3, TO_OFFBOARD))) is None
    assert game.refusal(run(route(3, "H17 I16 J15 I14"))) == ThroughOffboard("J15")


@pytest.mark.parametrize(("train", "cities"), [(2, 1), (3, 2), (4, 2), (6, 3)])
def test_a_train_visits_at_most_its_number_of_stops_towns_included(train, cities):
    game, hexes = at_run(NORTH, trains=(train,)), tuple(NORTH.split())
    assert game.refusal(run(Route(train, hexes[:train]))) is None
    assert game.refusal(run(Route(train, hexes[: train + 1]))) == TooManyStops(train, train + 1, cities)


def test_two_trains_may_share_stops_and_each_earns_them_in_full():
    game = at_run("H17 G18 G16 H17", trains=(2, 3))
    assert revenue(game, route(2, "H17 G18"), route(3, "H17 G16 G18")) == 30 + 50


def test_no_hex_side_is_crossed_twice_in_a_run_in_either_direction():
    game = at_run(NORTH, trains=(2, 2))
    assert game.refusal(run(route(2, "H17 G18"), route(2, "G18 H17"))) == TrackUsedTwice("G18", "H17")


def test_two_trains_cannot_take_the_two_branches_of_a_junction():
    game = at_run("H17 H15 H13", "H17 H15 G16", trains=(2, 2))
    assert game.refusal(run(route(2, "H17 H15 H13"), route(2, "H17 H15 G16"))) == TrackUsedTwice("H17", "H15")


def test_two_trains_may_use_separate_tracks_of_one_tile():
    game = at_run("H17 H15 H13", "G16 H15 I14", trains=(2, 2), stations={"G16": ["minor 10"]})
    assert revenue(game, route(2, "H17 H15 H13"), route(2, "G16 H15 I14")) == 30 + 50


@pytest.mark.parametrize(("phase", "value"), list(zip(Phase, (10, 20, 30, 40), strict=True)))
def test_an_offboard_pays_its_value_for_the_phase(phase, value):
    assert revenue(at_run(TO_OFFBOARD, phase=phase), route(2, TO_OFFBOARD)) == 20 + value


def test_each_majors_station_adds_ten_to_its_city_and_a_minors_nothing():
    def earned(*companies):
        return revenue(at_run("H17 G16", tiles={"G16": ("14", 2)}, stations={"G16": companies}), route(2, "H17 G16"))

    assert [earned("minor 11"), earned("SIK"), earned("SIK", "SKEV")] == [50, 60, 70]


def test_the_step_waits_for_a_minor_with_a_train_and_some_other_stop_even_a_mine():
    def after_scrapping(line, *moves):
        return play(minor_at(Step.SCRAP, lines=[line]), *moves)

    assert after_scrapping("H17 I18 I20", Pass()).state.step is Step.RUN
    assert why_ended(after_scrapping("H17 H15", Pass()), Step.RUN) is Reason.NO_STOP_IN_REACH
    assert why_ended(after_scrapping(NORTH, ScrapTrain(2)), Step.RUN) is Reason.NO_TRAIN
