"""The new major (rule 17.4)."""

import pytest

from mag18.game import Game
from mag18.moves import BuyDirectorCertificate, BuyRailCar, BuyShare, DraftShare, PayDividend
from mag18.refusals import DirectorCertificateNotForSale, NoShareInPool, NotEnoughCash, OverHoldingLimit
from mag18.words import Major, Phase, Step
from tests.mag18.positions import TO_CITY_AND_OFFBOARD, gains, major_at, minor_at, route, run, stock_round

CIWL = Major.CIWL
VARIANT = ["new_major"]
RED_TO_RED = "J15 I16 " + TO_CITY_AND_OFFBOARD


def holding(*held, cash=140):
    return stock_round(cash, others_cash=70, options=VARIANT, shares={CIWL: held})


def test_ciwl_comes_last_has_five_shares_and_is_in_the_draft():
    game = Game.new(4, options=VARIANT)
    assert (list(game.majors)[-1], game.majors[CIWL].pool) == (CIWL, 5)
    assert DraftShare(CIWL) in game.legal_moves


def test_a_share_of_twenty_percent_costs_and_scores_the_market_price():
    assert gains(holding(), BuyShare(CIWL)) == {"seat 1": -70, "bank": 70}
    assert holding(2, cash=0).scores[1] == 140


def test_sixty_percent_is_three_shares():
    assert holding(2).refusal(BuyShare(CIWL)) is None
    assert holding(3).refusal(BuyShare(CIWL)) == OverHoldingLimit(CIWL, 60)


def test_each_share_gets_a_fifth_of_a_dividend():
    game = major_at(Step.DIVIDEND, CIWL, held=(2, 1), options=VARIANT)
    assert gains(game, PayDividend(30)) == {"CIWL": -30, "seat 1": 12, "seat 2": 6, "bank": 12}


def test_the_directors_certificate_is_for_sale_at_twice_the_price_once_it_is_alone_in_the_pool():
    purchase = BuyDirectorCertificate(CIWL)
    assert holding(1, 1).refusal(purchase) == DirectorCertificateNotForSale(CIWL)
    game = holding(1, 1, 1)
    assert game.refusal(BuyShare(CIWL)) == NoShareInPool(CIWL)
    assert gains(game, purchase) == {"seat 1": -140, "bank": 140}
    ciwl = game.play(purchase).majors[CIWL]
    assert (ciwl.director, ciwl.shares[1], ciwl.pool) == (1, 3, 0)
    assert holding(1, 1, 1, cash=139).refusal(purchase) == NotEnoughCash(needs=140, has=139)


def test_two_single_shares_in_the_pool_are_not_the_directors_certificate():
    assert holding(1, 2).refusal(BuyDirectorCertificate(CIWL)) == DirectorCertificateNotForSale(CIWL)
    assert holding(1, 2).refusal(BuyShare(CIWL)) is None


def at_run(**position):
    return minor_at(Step.RUN, trains=(4,), lines=[RED_TO_RED], **position)


@pytest.mark.parametrize(("phase", "bonus"), list(zip(Phase, (30, 30, 50, 50), strict=True)))
def test_a_route_between_offboards_earns_a_shared_bonus_and_the_bank_pays_ciwl_the_same(phase, bonus):
    move = run(route(4, RED_TO_RED))
    plain, with_ciwl = gains(at_run(phase=phase), move), gains(at_run(phase=phase, options=VARIANT), move)
    assert with_ciwl["seat 1"] == with_ciwl["minor 10"] == plain["seat 1"] + bonus / 2
    assert with_ciwl["CIWL"] == bonus


def test_one_offboard_earns_no_such_bonus():
    assert "CIWL" not in gains(at_run(options=VARIANT), run(route(4, TO_CITY_AND_OFFBOARD)))


def test_the_bonus_adds_to_rabas():
    game = at_run(options=VARIANT).play(BuyRailCar(Major.RABA))
    assert game.value_run([route(4, RED_TO_RED)]).revenue == (10 + 20 + 20 + 20) + 20 + 30
