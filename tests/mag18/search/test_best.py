from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations, count, islice
from random import Random

import pytest

from mag18.search import clear_caches
from mag18.search.best import best_run, best_runs, can_run
from mag18.words import Major
from tests.mag18.search import plainly
from tests.mag18.search.positions import (
    RIVAL,
    STANDARD,
    TWO_PLAYER,
    US,
    WITH_CIWL,
    WITH_OLD_CIWL,
    drawn,
    random_board,
    random_terms,
    terms_on,
)

# Along row G, a city with two towns to the west and two to the east.
TOWNS_EACH_WAY = drawn({"G20": ("57", 1)} | dict.fromkeys(["G16", "G18", "G22", "G24"], ("4", 1)), {"G20": US})


def hexes_of(run):
    return [route.hexes for route in run.routes]


def car_sets(edition):
    return [frozenset(cars) for size in range(4) for cars in combinations(edition.rail_cars, size)]


def test_with_no_route_the_best_run_is_to_run_nothing_unless_a_car_was_bought():
    terms = terms_on(drawn({}, {"F13": US}), (2,))
    assert best_run(terms).routes == ()
    assert can_run(terms)
    assert best_run(replace(terms, cars=frozenset([Major.RABA]))) is None
    assert not can_run(replace(terms, cars=frozenset([Major.RABA])))


def test_one_plus_car_makes_only_one_plus_train():
    run = best_run(terms_on(TOWNS_EACH_WAY, (2, 2), [Major.GC]))
    assert sorted(len(route.stops) for route in run.routes) == [2, 3]
    assert run.total == 70


def test_ma_lengthens_the_other_train():
    run = best_run(terms_on(TOWNS_EACH_WAY, (2, 2), [Major.GC], extended_train=2))
    assert [len(route.stops) for route in run.routes] == [3, 3]


def test_a_train_gives_up_its_own_best_route_if_the_two_then_earn_more():
    assert hexes_of(best_run(terms_on(TOWNS_EACH_WAY, (6,)))) == [("G16", "G18", "G20", "G22", "G24")]
    assert hexes_of(best_run(terms_on(TOWNS_EACH_WAY, (3, 6)))) == [("G16", "G18", "G20"), ("G20", "G22", "G24")]


def test_of_equal_runs_the_best_crosses_the_fewest_sides():
    board = drawn({"G16": ("4", 1), "G18": ("9", 1), "G20": ("57", 1), "G22": ("4", 1)}, {"G20": US})
    assert hexes_of(best_run(terms_on(board, (2,)))) == [("G20", "G22")]


def test_of_equal_runs_of_one_length_the_best_comes_first_by_its_hexes():
    assert hexes_of(best_run(terms_on(TOWNS_EACH_WAY, (2,)))) == [("G18", "G20")]


def test_a_route_may_end_at_a_blocked_city_but_not_pass_it():
    board = drawn({"G16": ("57", 1), "G18": ("57", 1), "G20": ("57", 1)}, {"G20": US, "G18": RIVAL})
    assert hexes_of(best_run(terms_on(board, (3,)))) == [("G18", "G20")]


def test_a_car_that_cannot_be_used_alone_may_be_usable_with_another():
    tiles = {"B15": ("57", 1), "B17": ("4", 1), "B19": ("4", 1), "B21": ("9", 1)}
    terms = terms_on(drawn(tiles, {"B15": US}), (2,), [Major.RABA])
    assert not can_run(terms)
    assert can_run(replace(terms, cars=frozenset([Major.RABA, Major.GC])))


def test_two_cars_may_need_a_train_each():
    tiles = {"B17": ("5", 3), "B19": ("9", 1), "B21": ("9", 1), "C16": ("57", 1), "C18": ("9", 1), "C20": ("4", 1)}
    board = drawn(tiles | {"C22": ("4", 1)}, {"B17": US, "C16": US})
    assert not can_run(terms_on(board, (2,), [Major.RABA, Major.GC]))
    assert can_run(terms_on(board, (2, 2), [Major.RABA, Major.GC]))


def small_positions(edition, hexes, upgrades):
    """Those with enough lines to make a choice, and few enough to try every pair."""
    for seed in count():
        random = Random(seed)
        terms = random_terms(random, random_board(random, edition, hexes, upgrades))
        lines = list(islice(plainly.lines(terms.board, US), 41))
        if 4 <= len(lines) <= 40:
            yield seed, terms, lines


@pytest.mark.parametrize(
    "edition", [STANDARD, TWO_PLAYER, WITH_CIWL, WITH_OLD_CIWL], ids=["standard", "two_player", "ciwl", "old_ciwl"]
)
@pytest.mark.parametrize(("hexes", "upgrades"), [(30, 0), (12, 1), (7, 3)])
def test_the_best_run_is_what_trying_every_run_finds(edition, hexes, upgrades):
    for seed, terms, lines in islice(small_positions(edition, hexes, upgrades), 20):
        together = best_runs(terms, car_sets(edition))
        for cars in car_sets(edition):
            with_cars = replace(terms, cars=cars)
            expected = plainly.best_run(with_cars, lines)
            assert together[cars] == expected, (seed, cars)
            clear_caches()
            assert can_run(with_cars) == (expected is not None), (seed, cars)
            assert best_run(with_cars) == expected, (seed, cars)


def test_threads_that_ask_about_one_position_get_the_same_answers():
    terms = terms_on(random_board(Random(1), WITH_CIWL, hexes=60, upgrades=2), (4, 6))
    questions = [replace(terms, cars=cars) for cars in car_sets(WITH_CIWL)]
    alone = list(map(best_run, questions))
    clear_caches()
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(best_run, questions)) == alone
