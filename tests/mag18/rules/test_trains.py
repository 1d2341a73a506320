"""Sections 9 and 12."""

import pytest

from mag18.moves import BuyTrain, BuyTrainFromMinor, Pass, ScrapTrain
from mag18.refusals import NotEnoughCash, NotInGame, OwnTrain, PriceTooLow, TrainNotOwned, WrongStep
from mag18.words import Phase, Reason, Step, Supporter
from tests.mag18.positions import gains, minor_at, play, run, why_ended


def at_purchase(**position):
    return minor_at(Step.BUY_TRAIN, **position)


def after_run(**position):
    return minor_at(Step.RUN, lines=["H17 G18"], **position).play(run())


def test_a_minor_may_scrap_any_of_its_trains_even_its_last_and_gets_nothing():
    game = minor_at(Step.SCRAP, trains=(2, 3))
    assert gains(game, ScrapTrain(3), ScrapTrain(2)) == {}
    assert game.play(ScrapTrain(3)).minors[10].trains == (2,)
    assert play(game, ScrapTrain(3), ScrapTrain(2)).minors[10].trains == ()
    assert game.refusal(ScrapTrain(4)) == TrainNotOwned(10, 4)


def test_scrapping_comes_before_the_run_and_at_no_other_time():
    assert at_purchase().refusal(ScrapTrain(2)) == WrongStep(Step.BUY_TRAIN, needs=Step.SCRAP)


@pytest.mark.parametrize(
    ("train", "price", "supplier"), [(2, 80, "LdStEG"), (3, 120, "MAVAG"), (4, 200, "LdStEG"), (6, 320, "MAVAG")]
)
def test_every_type_is_on_sale_from_the_start_and_its_supplier_gets_half(train, price, supplier):
    assert gains(at_purchase(cash=price), BuyTrain(train)) == {
        "minor 10": -price,
        supplier: price / 2,
        "bank": price / 2,
    }
    assert at_purchase(cash=price - 1).refusal(BuyTrain(train)) == NotEnoughCash(needs=price, has=price - 1)


def test_there_is_no_5_train():
    assert at_purchase(cash=500).refusal(BuyTrain(5)) == NotInGame("5-train")


def test_a_minor_buys_while_it_has_fewer_than_two_trains():
    game = at_purchase(cash=500, trains=()).play(BuyTrain(3))
    assert game.refusal(BuyTrain(2)) is None
    game = game.play(BuyTrain(2))
    assert (game.minors[10].trains, why_ended(game, Step.BUY_TRAIN)) == ((2, 3), Reason.TRAIN_LIMIT)


def test_a_minor_need_not_own_a_train():
    assert at_purchase(cash=500, trains=()).play(Pass()).state.company == "minor 11"


def test_no_train_rusts():
    game = at_purchase(cash=520, trains=(), phase=Phase.GREEN)
    assert play(game, BuyTrain(4), BuyTrain(6)).minors[11].trains == (2,)


def test_another_minors_train_even_its_last_costs_from_one_forint_to_all_the_buyers_cash():
    game = at_purchase(cash=50, other_trains=(6,))
    assert gains(game, BuyTrainFromMinor(6, 11, 1)) == {"minor 10": -1, "minor 11": 1}
    assert gains(game, BuyTrainFromMinor(6, 11, 50)) == {"minor 10": -50, "minor 11": 50}
    assert game.refusal(BuyTrainFromMinor(6, 11, 0)) == PriceTooLow(1)
    assert game.refusal(BuyTrainFromMinor(6, 11, 51)) == NotEnoughCash(needs=51, has=50)


def test_a_train_that_changes_hands_changes_no_phase():
    game = at_purchase(other_trains=(3, 3)).play(BuyTrainFromMinor(3, 11, 1))
    assert (game.minors[10].trains, game.minors[11].trains, game.state.phase) == ((2, 3), (3,), Phase.YELLOW)


def test_the_seller_must_be_another_minor_that_has_the_train():
    game = at_purchase()
    assert game.refusal(BuyTrainFromMinor(2, 10, 1)) == OwnTrain()
    assert game.refusal(BuyTrainFromMinor(3, 11, 1)) == TrainNotOwned(11, 3)
    assert game.refusal(BuyTrainFromMinor(2, 14, 1)) == NotInGame("minor 14")


def test_the_step_waits_for_one_forint_while_another_minor_owns_a_train():
    assert after_run(cash=1).state.step is Step.BUY_TRAIN
    assert why_ended(after_run(cash=0), Step.BUY_TRAIN) is Reason.CANNOT_PAY


@pytest.mark.parametrize(("supporters", "needed"), [((), 80), ((Supporter.KK,), 70)])
def test_when_no_other_minor_owns_a_train_the_step_waits_for_the_price_of_a_2_train(supporters, needed):
    def with_only(cash):
        game = minor_at(Step.SCRAP, cash=cash, trains=(6,), other_trains=(), supporters=supporters)
        return game.play(ScrapTrain(6))

    assert with_only(needed).state.step is Step.BUY_TRAIN
    assert why_ended(with_only(needed - 1), Step.BUY_TRAIN) is Reason.CANNOT_PAY


def test_a_scrapped_train_comes_back_only_as_a_new_one_at_full_price():
    game = minor_at(Step.SCRAP, cash=120, trains=(3,)).play(ScrapTrain(3))
    assert gains(game, BuyTrain(3)) == {"minor 10": -120, "MAVAG": 60, "bank": 60}
