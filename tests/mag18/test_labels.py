"""What a legal move is called, what it costs and whom it pays."""

import pytest

from mag18.game import Game
from mag18.moves import (
    BuyRailCar,
    BuyShare,
    BuyTrain,
    DraftMinor,
    DraftShare,
    EndGame,
    LayTile,
    PayDividend,
    PlaceStation,
    RunBest,
    ScrapTrain,
    SellShares,
    SpendTerrainToken,
)
from mag18.words import Major, Step, Supporter
from tests.mag18.positions import NORTH, major_at, minor_at, route, run, stock_round


def labels(game):
    return [each.label for each in game.legal_moves.described()]


def payments(game, move):
    return [(each.payer, each.payee, each.amount, each.purpose) for each in game.describe(move).payments]


@pytest.mark.parametrize(
    ("game", "move", "label", "cost"),
    [
        (Game.new(4), DraftMinor(13), "Draft minor 13, Déli Vasút", 0),
        (Game.new(4), DraftShare(Major.GC), "Draft a share of G&C", 0),
        (Game.new(4), EndGame(), "End the game", 0),
        (stock_round(cash=70), BuyShare(Major.SIK), "Buy 10% of SIK", 70),
        (stock_round(cash=70, options=["new_major"]), BuyShare(Major.CIWL), "Buy 20% of CIWL", 70),
        (stock_round(shares={Major.SIK: (4,)}), SellShares(Major.SIK, 2), "Sell 20% of SIK", 0),
        (minor_at(Step.TRACK, 6), LayTile("B17", "57", 1), "Lay tile 57 on B17, rotation 1", 10),
        (minor_at(Step.TRACK, 6), SpendTerrainToken(), "Spend a terrain token", 0),
        (minor_at(Step.STATION, lines=[NORTH]), PlaceStation("E18"), "Place a station in Debrecen (E18)", 40),
        (minor_at(Step.SCRAP), ScrapTrain(2), "Scrap a 2-train", 0),
        (minor_at(Step.RUN, lines=[NORTH]), BuyRailCar(Major.GC), "Buy the G&C rail car (plus train)", 10),
        (minor_at(Step.RUN, lines=[NORTH]), RunBest(), "Make the best run", 0),
        (minor_at(Step.RUN, lines=[NORTH]), run(route(2, "H17 G18")), "Run H17 to G18", 0),
        (minor_at(Step.RUN, lines=[NORTH]), run(), "Run no train", 0),
        (major_at(Step.DIVIDEND), PayDividend(30), "Pay a dividend of 30 Ft", 30),
        (major_at(Step.DIVIDEND), PayDividend(0), "Pay no dividend", 0),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_move_has_a_label_and_a_cost(game, move, label, cost):
    assert (game.describe(move).label, game.describe(move).cost) == (label, cost)


def test_a_supporter_and_the_meaning_of_a_pass_show_in_the_label():
    assert labels(minor_at(Step.BUY_TRAIN, cash=80, supporters=[Supporter.KK, Supporter.MA])) == [
        "Use MA on a 2-train: one train visits an extra town",
        "Buy a new 2-train",
        "Buy a new 2-train with KK",
        "Buy a 2-train from minor 11 for 1 Ft",
        "Finish buying trains",
    ]


def test_every_city_on_the_map_has_a_name_and_the_two_of_a_hex_are_told_apart():
    for players in 2, 4:
        names = labels(major_at(Step.STATION, players=players))
        assert len(set(names)) == len(names)
        assert [name for name in names if "None" in name] == []


def test_a_move_says_whom_it_pays():
    assert payments(minor_at(Step.BUY_TRAIN, cash=120), BuyTrain(3)) == [
        ("minor 10", "MAVAG", 60, "train"),
        ("minor 10", "bank", 60, "train"),
    ]


def test_what_the_bank_pays_for_a_minor_is_no_part_of_its_cost():
    game, lay = minor_at(Step.TRACK, 6).play(SpendTerrainToken()), LayTile("B17", "57", 0)
    assert (game.describe(lay).cost, payments(game, lay)) == (0, [("bank", "SIK", 10, "terrain")])


def test_another_minors_train_comes_with_its_highest_price():
    assert [each.max_price for each in minor_at(Step.BUY_TRAIN, cash=55).legal_moves.described()] == [55, None]
