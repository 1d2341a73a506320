"""The runner passes true cases, and can fail. `make conformance` runs them all."""

import gzip
import json

import pytest

from tests.conformance.__main__ import main
from tests.conformance.case import check_case, load
from tests.conformance.compare import Difference

CODES = {
    "buy_after_sell": "SOLD_THIS_ROUND",
    "cannot_afford": "NOT_ENOUGH_CASH",
    "city_full": "CITY_FULL NO_SUCH_CITY",  # The site counts a mine as a full city.
    "dividend_not_multiple_of_10": "DIVIDEND_NOT_IN_TENS",
    "draft_over_quota": "DRAFT_QUOTA_FILLED",
    "draft_taken": "ALREADY_DRAFTED",
    "mine_without_snw": "MINE_NOT_ALLOWED",
    "no_new_director": "NO_NEW_DIRECTOR ALREADY_SOLD_THIS_TURN",
    "no_own_station": "NO_OWN_STATION",
    "no_terrain_token": "NO_TERRAIN_TOKEN",
    "over_60_percent": "OVER_HOLDING_LIMIT",
    "over_certificate_limit": "AT_CERTIFICATE_LIMIT",
    "own_train": "OWN_TRAIN",
    "partial_standard_dividend": "PARTIAL_DIVIDEND",
    "pass_not_allowed": "PASS_NOT_ALLOWED",
    "pass_over_certificate_limit": "MUST_SELL",
    "rail_car_bought_twice": "RAIL_CAR_ALREADY_BOUGHT",
    "rail_car_unused": "RAIL_CAR_UNUSED",
    "route_reuses_track": "TRACK_USED_TWICE",
    "second_mine": "MINE_NOT_ALLOWED",
    "second_sale_in_turn": "ALREADY_SOLD_THIS_TURN",
    "second_station_in_hex": "SECOND_STATION_ON_HEX",
    "second_upgrade": "SECOND_UPGRADE",
    "share_not_in_market": "NO_SHARE_IN_POOL",
    "share_not_owned": "SHARES_NOT_HELD",
    "stop_visited_twice": "STOP_VISITED_TWICE",
    "supporter_for_major": "SUPPORTER_ONLY_FOR_MINORS",
    "supporter_of_other_player": "SUPPORTER_NOT_HELD SUPPORTER_ONLY_FOR_MINORS",
    "supporter_used_twice": "SUPPORTER_ALREADY_USED",
    "third_lay": "NO_LAY_LEFT",
    "through_blocked_city": "THROUGH_BLOCKED_CITY",
    "through_offboard": "THROUGH_OFFBOARD",
    "tile_not_connected": "TILE_NOT_CONNECTED",
    "tile_used_up": "TILE_USED_UP",
    "too_few_stops": "TOO_FEW_STOPS",
    "too_many_stops": "TOO_MANY_STOPS",
    "track_across_lake": "TRACK_ACROSS_LAKE",
    "track_into_barrier": "TRACK_INTO_BARRIER TRACK_LEADS_NOWHERE",
    "track_lost": "TRACK_NOT_KEPT WRONG_ROTATION",
    "track_off_map": "TRACK_LEADS_NOWHERE",
    "train_for_nothing": "PRICE_TOO_LOW",
    "train_not_owned": "TRAIN_NOT_OWNED",
    "train_run_twice": "TRAIN_RUN_TWICE",
    "two_plus_trains": "TOO_MANY_STOPS",
    "unreachable_city": "CITY_NOT_REACHED",
    "unreachable_hex": "TILE_NOT_CONNECTED",
    "wrong_actor": "WRONG_ACTOR",
    "wrong_bank_price": "WRONG_FIGURE",
    "wrong_label": "WRONG_TILE_FAMILY",
    "wrong_phase": "TILE_NOT_IN_PHASE",
    "wrong_tile_kind": "WRONG_TILE_FAMILY",
}
"""Our codes for each reason that a case gives. Where there are two, some of its actions break both rules."""


@pytest.fixture
def case(shared):
    return load(shared / "conformance" / "real" / "plus_train_power.json.gz")


def first_with(case, field):
    return next(position for position in case["positions"] if position.get(field))


def difference(case):
    with pytest.raises(Difference) as caught:
        check_case(case)
    return str(caught.value)


def test_a_case_passes_with_each_illegal_action_refused_for_its_reason(shared):
    codes = check_case(load(shared / "conformance" / "games" / "3p-std-challenge-ciwl-supporters-greedy-53.json.gz"))
    assert len(codes) > 40
    assert [(reason, code) for reason, code in codes if code not in CODES[reason].split()] == []


def test_an_altered_cash_figure_is_reported(case):
    case["positions"][30]["minors"]["1"]["cash"] += 1
    cash = case["positions"][30]["minors"]["1"]["cash"]
    assert difference(case) == f"action 31: state.minors.1.cash: we have {cash - 1}, the case has {cash}"


def test_a_legal_move_removed_is_reported(case):
    removed = case["positions"][2]["legal"].pop()
    assert difference(case) == f"action 3: legal: we offer {json.dumps(removed)}, and the case does not"


def test_a_legal_move_added_is_reported(case):
    case["positions"][2]["legal"].append(["pass"])
    assert difference(case) == 'action 3: legal: we do not offer ["pass"]'


def test_a_legal_move_listed_as_illegal_is_reported(case):
    case["positions"][30]["illegal"] = [{"reason": "wrong_actor", "action": case["game"]["actions"][30]}]
    assert difference(case).startswith("action 31: illegal (wrong_actor): we accept")


@pytest.mark.parametrize("figure", ["total", "revenue", "subsidy"])
def test_an_altered_best_run_is_reported(case, figure):
    position = first_with(case, "best_run")
    position["best_run"][figure] += 10
    assert difference(case).startswith(f"action {position['action']}: best_run")


def test_an_altered_best_run_for_a_set_of_cars_is_reported(case):
    position = first_with(case, "best_by_cars")
    position["best_by_cars"][0]["best"] = None
    assert difference(case).startswith(f"action {position['action']}: best_by_cars[].total")


def test_an_altered_setup_is_reported(case):
    case["setup"]["prices"]["SIK"] += 5
    assert difference(case).startswith("setup.prices")


def test_an_altered_result_is_reported(case):
    case["game"]["result"]["1090"] += 1
    assert difference(case) == "result.1090: we have 140, the case has 141"


def test_an_id_that_the_site_would_not_give_is_reported(case):
    lay = next(action for action in case["game"]["actions"] if action["type"] == "lay_tile")
    lay["tile"] = lay["tile"].replace("-0", "-77")
    assert difference(case).startswith(f"action {lay['id']}: export.tile")


def test_the_last_line_counts_the_cases_and_the_status_shows_a_failure(case, tmp_path, capsys):
    def run():
        return main([str(tmp_path)]), capsys.readouterr().out.splitlines()

    assert run() == (1, ["0 passed, 0 failed"])
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "true.json.gz").write_bytes(gzip.compress(json.dumps(case).encode()))
    assert run() == (0, ["1 passed, 0 failed"])
    case["positions"][0]["phase"] = "green"
    (altered := tmp_path / "altered.json.gz").write_bytes(gzip.compress(json.dumps(case).encode()))
    failure = f'{altered}: action 1: state.phase: we have "yellow", the case has "green"'
    assert run() == (1, [failure, "1 passed, 1 failed"])
