import pytest

from mag18 import (
    BuyRailCar,
    BuyTrain,
    DraftSupporter,
    LayTile,
    Major,
    Option,
    Pass,
    PayDividend,
    Step,
    Supporter,
)
from mag18.board import Board
from mag18.site import legs
from tests.mag18.site.files import (
    action_refused,
    at,
    busy_game,
    file_of,
    first,
    new_game,
    play_until,
    position,
    read,
    refusal_of,
    saving,
    then,
)

BY_MINOR_1 = {"entity": "1", "entity_type": "minor"}
MINE_CAR = {"type": "special_buy", **BY_MINOR_1, "description": "Mine Access [SNW]", "cost": 10}


@pytest.mark.parametrize(
    ("type", "change", "code"),
    [
        ("bid", {"entity": 2}, "WRONG_ACTOR"),
        ("bid", {"price": 5}, "WRONG_FIGURE"),
        ("bid", {"minor": "16", "corporation": None}, "NOT_IN_GAME"),
        ("pass", {"entity": "SIK", "entity_type": "corporation"}, "WRONG_ACTOR"),
        ("pass", {"entity": "MA", "entity_type": "company"}, "WRONG_ACTOR"),
        ("lay_tile", {"rotation": 6}, "WRONG_ROTATION"),
        ("lay_tile", {"entity": "GSvS", "entity_type": "company"}, "SUPPORTER_NOT_HELD"),
        ("special_buy", {"cost": 5}, "WRONG_FIGURE"),
        ("buy_train", {"price": 75, "variant": "2", "train": "2-12"}, "WRONG_FIGURE"),
        ("buy_shares", {"shares": ["SIK_7", "SIK_8"], "percent": None}, "NOT_ONE_CERTIFICATE"),
        ("buy_shares", {"shares": ["SIK_0"], "percent": 20}, "DIRECTOR_CERTIFICATE_NOT_FOR_SALE"),
        ("buy_shares", {"shares": ["SIK_7", "SNW_8"]}, "BAD_FIELD"),
        ("buy_shares", {"percent": 15}, "BAD_FIELD"),
        ("buy_shares", {"share_price": 1}, "WRONG_FIGURE"),
    ],
)
def test_an_action_that_the_site_would_believe_is_refused_by_its_id(type, change, code):
    file = file_of(busy_game())
    action = first(file, type)
    action.update(change)
    assert action_refused(file) == (action["id"], code)


@pytest.mark.parametrize("figure", ["revenue", "subsidy"])
def test_what_a_route_earns_is_worked_out_and_compared(figure):
    file = file_of(busy_game())
    run = first(file, "run_routes")
    route = run["routes"][0]
    route[figure] += 10
    assert str(refusal_of(file)) == (
        f"Action {run['id']} is refused with WRONG_FIGURE: The file gives the {figure} of train {route['train']} "
        f"as {route[figure]} Ft, but it is {route[figure] - 10} Ft (rule 20.10)."
    )
    del route[figure]
    assert position(read(file).game) == position(busy_game())


def test_a_run_may_not_name_one_train_twice():
    file = file_of(busy_game())
    run = first(file, "run_routes")
    run["routes"] *= 2
    assert action_refused(file) == (run["id"], "TRAIN_RUN_TWICE")


def test_each_leg_may_be_written_in_either_direction():
    file = file_of(busy_game())
    routes = [route for action in file["actions"] for route in action.get("routes", ())]
    assert any(len(route["connections"]) > 1 for route in routes)
    for index, leg in enumerate(leg for route in routes for leg in route["connections"]):
        if index % 3:
            leg.reverse()
    assert position(read(file).game) == position(busy_game())


def test_legs_join_by_stop_and_not_by_hex():
    """Both cities of Buda & Pest are on this route, so by hex the first leg could run either way."""
    board = Board.printed(new_game().state.edition).with_tile("E12", "L33", 2)
    north, south = (
        new_game().state.edition.hexes["E12"].neighbours[stop.edges[0]] for stop in board.faces["E12"].stops
    )
    assert legs.join(board, [["E12", north, south, "E12"], ["A2", north, "E12"]]) == (
        *("E12", south, north, "E12"),
        *(north, "A2"),
    )


def test_legs_that_do_not_meet_are_refused():
    file = file_of(busy_game())
    run = first(file, "run_routes")
    run["routes"][0]["connections"].append(["H27", "H25"])
    assert action_refused(file) == (run["id"], "ROUTE_IN_PIECES")


def test_one_copy_of_a_tile_cannot_lie_on_two_hexes():
    file = file_of(busy_game())
    lay = next(action for action in file["actions"] if action.get("tile") == "L32-1")
    lay["tile"] = "L32-0"
    assert action_refused(file) == (lay["id"], "TILE_ON_MAP")


def test_a_city_is_named_by_the_tile_that_now_lies_on_its_hex():
    game = play_until(new_game(), at(Step.TRACK)).play(LayTile("E12", "L33", 2))
    game = play_until(game, at(Step.TRACK, minor=3)).play(LayTile("E10", "57", 0)).play(LayTile("D11", "7", 5))
    file = file_of(play_until(game, at(Step.STATION)))
    station = {"type": "place_token", "entity": "3", "entity_type": "minor"}
    assert read(then(file, station | {"city": "L33-0-1"})).game.state.board.stations["E12", 1] == ("minor 3",)
    assert action_refused(then(file, station | {"city": "E12-0-1"}))[1] == "NOT_IN_GAME"
    assert action_refused(then(file, station | {"city": "L33-0-1", "tokener": "4"}))[1] == "WRONG_ACTOR"


def test_all_three_kinds_of_dividend_are_read_in_any_game():
    game = play_until(busy_game(), at(Step.DIVIDEND))
    major, cash = game.state.company, game.state.cash[game.state.company]
    for fields, total in (
        ({"kind": "payout"}, cash),
        ({"kind": "withhold"}, 0),
        ({"kind": "variable", "amount": 10}, 10),
    ):
        file = then(file_of(game), {"type": "dividend", "entity": major, "entity_type": "corporation", **fields})
        assert read(file).game.history[-1].move == PayDividend(total)


def test_a_rail_car_that_no_run_could_use_is_dropped_with_all_that_follows():
    game = play_until(busy_game(), at(Step.RUN, minor=1))
    assert game.refusal(BuyRailCar(Major.SNW)).code == "NO_RUN_USES_CARS"
    file = file_of(game)
    id = len(file["actions"]) + 1
    imported = read(then(file, MINE_CAR, MINE_CAR | {"description": "[RABA]", "cost": 20}))
    assert position(imported.game) == position(game)
    assert imported.notes[0].startswith(f"Action {id} and all after it are dropped.")
    ran = then(file, MINE_CAR, {"type": "run_routes", **BY_MINOR_1, "routes": []})
    assert action_refused(ran) == (id, "NO_RUN_USES_CARS")


def test_a_new_train_at_the_reduced_price_is_a_use_of_kk_only_if_kk_is_at_hand():
    game = new_game(options=[Option.SUPPORTERS]).play(DraftSupporter(Supporter.KK))
    with_kk = BuyTrain(3, Supporter.KK)
    game = play_until(game, lambda game: with_kk in game.legal_moves, otherwise=saving)
    file = file_of(game.play(with_kk))
    assert (file["actions"][-1]["entity_type"], file["actions"][-1]["price"]) == ("minor", 105)
    assert read(file).game.history[-1].move == with_kk
    file["actions"][-1]["price"] = 106
    assert action_refused(file)[1] in ("WRONG_FIGURE", "NOT_ENOUGH_CASH")


def test_nothing_but_chat_may_follow_the_end():
    file = then(file_of(new_game()), {"type": "end_game", "entity": "SIK", "entity_type": "corporation"})
    assert read(then(file, {"type": "message"})).game.is_over
    assert action_refused(then(file, file["actions"][0] | {"id": 2})) == (2, "GAME_IS_OVER")


def test_an_unfinished_game_can_be_played_on():
    game = read(file_of(busy_game())).game
    assert position(game.play(Pass())) == position(busy_game().play(Pass()))
