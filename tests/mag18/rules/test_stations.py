"""Section 8."""

import pytest

from mag18.moves import Pass, PlaceStation
from mag18.refusals import CityFull, CityNotReached, NoSuchCity, NotEnoughCash, SecondStationOnHex, WrongStep
from mag18.words import Reason, Step
from tests.mag18.positions import NORTH, TO_TWO_TOWNS, gains, major_at, minor_at, offered, why_ended

DEBRECEN, EGER = PlaceStation("E18"), PlaceStation("C16")


def at_station(**position):
    return minor_at(Step.STATION, lines=[NORTH], **position)


def after_track(**position):
    return minor_at(Step.TRACK, **position).play(Pass())


def test_a_minor_pays_forty_and_then_eighty_half_of_it_to_skev():
    assert gains(at_station(cash=40), DEBRECEN) == {"minor 10": -40, "SKEV": 20, "bank": 20}
    second = at_station(cash=80, stations={"E18": ["minor 10"]})
    assert gains(second, EGER) == {"minor 10": -80, "SKEV": 40, "bank": 40}
    assert at_station(cash=39).refusal(DEBRECEN) == NotEnoughCash(needs=40, has=39)


def test_a_company_places_one_station_in_a_turn():
    assert at_station(cash=500).play(DEBRECEN).refusal(EGER) == WrongStep(Step.SCRAP, needs=Step.STATION)


def test_a_minor_must_reach_the_city():
    assert {station.hex for station in offered(at_station(), PlaceStation)} == {"E18", "C16", "B17"}
    assert at_station().refusal(PlaceStation("E10")) == CityNotReached("E10", 0)


def test_a_station_needs_an_empty_slot():
    assert at_station(stations={"E18": ["SIK"]}, tiles={"E18": ("15", 0)}).refusal(DEBRECEN) is None
    assert at_station(stations={"E18": ["SIK"]}).refusal(DEBRECEN) == CityFull("E18", 0)


@pytest.mark.parametrize("blocker", ["minor 11", "SIK"])
def test_a_city_is_blocked_once_others_fill_all_its_slots(blocker):
    assert at_station(stations={"E18": [blocker]}, tiles={"E18": ("15", 0)}).refusal(EGER) is None
    assert at_station(stations={"E18": [blocker]}).refusal(EGER) == CityNotReached("C16", 0)


def test_a_company_may_not_have_two_stations_on_one_hex():
    game = major_at(Step.STATION, cash=80, stations={("G14", 0): ["SIK"]})
    assert game.refusal(PlaceStation("G10", 1)) is None
    assert game.refusal(PlaceStation("G14", 1)) == SecondStationOnHex("SIK", "G14")


@pytest.mark.parametrize(
    ("hex", "city"), [("G18", 0), ("I20", 0), ("J15", 0), ("E16", 0), ("E18", 1), ("E18", -1), ("Z9", 0)]
)
def test_only_a_city_takes_a_station(hex, city):
    assert major_at(Step.STATION).refusal(PlaceStation(hex, city)) == NoSuchCity(hex, city)


def test_a_major_may_choose_a_city_with_no_track_and_pays_the_bank_forty_and_then_eighty():
    assert gains(major_at(Step.STATION), DEBRECEN) == {"SIK": -40, "bank": 40}
    assert gains(major_at(Step.STATION, cash=90, stations={"E18": ["SIK"]}), EGER) == {"SIK": -80, "bank": 80}


def test_the_step_waits_for_a_minor_that_has_a_station_the_cash_and_a_city():
    assert after_track(cash=40, lines=[NORTH]).state.step is Step.STATION
    assert why_ended(after_track(cash=39, lines=[NORTH]), Step.STATION) is Reason.CANNOT_PAY
    assert why_ended(after_track(lines=[TO_TWO_TOWNS]), Step.STATION) is Reason.NO_CITY_IN_REACH
    all_placed = after_track(cash=500, lines=[NORTH], stations={"E18": ["minor 10"], "C16": ["minor 10"]})
    assert why_ended(all_placed, Step.STATION) is Reason.NO_STATION_LEFT
