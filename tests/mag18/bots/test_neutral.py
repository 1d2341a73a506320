import pytest

from mag18.bots import neutral_move
from mag18.moves import (
    BuyRailCar,
    DraftMinor,
    DraftShare,
    DraftSupporter,
    Pass,
    PayDividend,
    RunBest,
    SellShares,
    UseSupporter,
)
from mag18.search import best
from mag18.words import Major, Step, Supporter
from tests.mag18.positions import NORTH, TO_OFFBOARD, drafted, idle_until, major_at, minor_at, stock_round

OFFBOARD = BuyRailCar(Major.RABA)
THROUGH_THE_MINE = "B17 A18 B19 B21 B23"


def neutral_moves_of_the_run_step(game):
    game = idle_until(game, lambda state: state.step is not Step.RUN)
    return [played.move for played in game.history[1:]]


@pytest.mark.parametrize("step", [Step.TRACK, Step.STATION, Step.SCRAP, Step.BUY_TRAIN])
def test_it_passes_wherever_it_may(step):
    assert neutral_move(minor_at(step, cash=500, lines=[NORTH], supporters=list(Supporter))) == Pass()
    assert neutral_move(stock_round(cash=500)) == Pass()


def test_in_the_draft_it_takes_minors_by_number_then_shares_then_supporters():
    picks = [played.move for played in drafted(6, options=["supporters"]).history]
    assert picks[:12] == list(map(DraftMinor, range(1, 13)))
    assert (picks[12], picks[-6]) == (DraftShare(Major.RABA), DraftSupporter(Supporter.KK))


def test_over_the_limit_it_sells_one_share_of_the_cheapest_major_that_it_may():
    shares = {Major.RABA: (6,), Major.SKEV: (5,), Major.SIK: (2,)}
    game = stock_round(players=6, shares=shares, prices={Major.SIK: 55, Major.RABA: 60})
    assert neutral_move(game) == SellShares(Major.RABA, 1)
    assert neutral_move(game.play(SellShares(Major.RABA, 1))) == Pass()


def test_a_major_pays_out_everything():
    assert neutral_move(major_at(Step.DIVIDEND, cash=130)) == PayDividend(130)


def test_a_minor_makes_its_best_run_and_buys_no_car_of_its_own_accord():
    assert neutral_move(minor_at(Step.RUN, lines=[NORTH, TO_OFFBOARD])) == RunBest()


def test_choosing_the_best_run_takes_no_search(monkeypatch):
    game = minor_at(Step.RUN, lines=[NORTH, TO_OFFBOARD]).play(OFFBOARD)
    monkeypatch.setattr(best, "_best_routes", None)
    assert neutral_move(game) == RunBest()


def test_it_buys_just_the_car_that_completes_the_turn():
    game = minor_at(Step.RUN, 6, cash=100, lines=[THROUGH_THE_MINE, "B17 B15 C16"]).play(OFFBOARD)
    assert BuyRailCar(Major.GC) in game.legal_moves
    assert neutral_moves_of_the_run_step(game) == [BuyRailCar(Major.SNW), RunBest()]


def test_it_uses_the_supporter_that_completes_the_turn():
    short_of_cash = minor_at(Step.RUN, 6, cash=20, lines=[THROUGH_THE_MINE], supporters=[Supporter.SMFVR])
    finish = [UseSupporter(Supporter.SMFVR), BuyRailCar(Major.SNW), RunBest()]
    assert neutral_moves_of_the_run_step(short_of_cash.play(OFFBOARD)) == finish
    line = "H17 G18 F17 E16 D17 C18 B19 B21 B23"
    short_of_a_stop = minor_at(Step.RUN, trains=(2, 4), lines=[line], supporters=[Supporter.MA])
    assert neutral_moves_of_the_run_step(short_of_a_stop.play(OFFBOARD)) == [UseSupporter(Supporter.MA, 4), RunBest()]
