"""Section 5, and market order (rule 2.5)."""

import pytest

from mag18.events import PriceMoved, StockTurnEnded
from mag18.moves import BuyDirectorCertificate, BuyShare, Pass, SellShares
from mag18.refusals import (
    AlreadySoldThisTurn,
    AtCertificateLimit,
    DirectorCertificateNotForSale,
    MustSell,
    NoNewDirector,
    NoShareInPool,
    NotEnoughCash,
    NotInGame,
    OverHoldingLimit,
    SharesNotHeld,
    SoldThisRound,
)
from mag18.words import Major, Round
from tests.mag18.positions import gains, happened, idle_until, offered, play, stock_round

SIK, SKEV, RABA, SNW = Major.SIK, Major.SKEV, Major.RABA, Major.SNW


def test_a_share_costs_its_price_which_goes_to_the_bank_and_does_not_move():
    game = stock_round(cash=70, others_cash=70)
    assert gains(game, BuyShare(SIK)) == {"seat 1": -70, "bank": 70}
    sik = game.play(BuyShare(SIK)).majors[SIK]
    assert (sik.shares[1], sik.pool, sik.price) == (1, 9, 70)
    assert stock_round(cash=69).refusal(BuyShare(SIK)) == NotEnoughCash(needs=70, has=69)


def test_a_purchase_ends_the_turn_and_a_sale_does_not():
    game = stock_round(cash=500, others_cash=70, shares={SKEV: (1,)})
    assert game.play(BuyShare(SIK)).to_act == 2
    assert game.play(SellShares(SKEV, 1)).to_act == 1


def test_a_player_who_can_neither_sell_nor_buy_is_not_asked():
    game = stock_round(cash=70, shares={SKEV: (0, 0, 0, 1)}).play(Pass())
    assert game.to_act == 4
    assert [turn.reason for turn in happened(game, StockTurnEnded)] == ["passed", *["no_trade_possible"] * 2]


def test_a_turn_ends_by_itself_after_a_sale_that_leaves_nothing_to_do():
    game = stock_round(others_cash=70, shares={SIK: (1,)}, prices={SIK: 60})
    assert game.play(SellShares(SIK, 1)).to_act == 2


def test_a_block_sells_at_the_current_price_which_then_falls_one_space():
    game = stock_round(shares={SIK: (3, 4)})
    assert gains(game, SellShares(SIK, 3)) == {"seat 1": 210, "bank": -210}
    sik = game.play(SellShares(SIK, 3)).majors[SIK]
    assert (sik.price, sik.pool) == (65, 6)


@pytest.mark.parametrize("shares", [-1, 0, 4])
def test_a_sale_is_of_one_or_more_of_the_shares_held(shares):
    game = stock_round(shares={SIK: (3, 4)})
    assert offered(game, SellShares) == [SellShares(SIK, 1), SellShares(SIK, 2), SellShares(SIK, 3)]
    assert game.refusal(SellShares(SIK, shares)) == SharesNotHeld(SIK, shares, holds=3)


def test_a_major_may_be_sold_once_in_a_turn_and_again_in_the_next():
    game = stock_round(shares={SIK: (3, 4)}).play(SellShares(SIK, 1))
    assert game.refusal(SellShares(SIK, 1)) == AlreadySoldThisTurn(SIK)
    assert play(game, Pass(), Pass()).refusal(SellShares(SIK, 1)) is None


def test_a_share_may_be_sold_in_the_round_in_which_it_was_bought():
    assert stock_round(cash=70).play(BuyShare(SIK)).refusal(SellShares(SIK, 1)) is None


def test_a_director_keeps_two_shares_until_another_player_holds_two():
    game = stock_round(shares={SIK: (3, 1, 1)})
    assert game.refusal(SellShares(SIK, 1)) is None
    assert game.refusal(SellShares(SIK, 2)) == NoNewDirector(SIK)
    assert stock_round(shares={SIK: (3, 2)}).refusal(SellShares(SIK, 3)) is None


def test_whoever_sold_a_major_may_not_buy_it_until_the_next_round():
    game = stock_round(cash=200, others_cash=200, shares={SIK: (1,)})
    game = play(game, SellShares(SIK, 1), BuyShare(SKEV))
    assert game.refusal(BuyShare(SIK)) is None
    game = play(game, Pass(), Pass(), Pass())
    assert game.refusal(BuyShare(SIK)) == SoldThisRound(SIK)
    game = idle_until(game, lambda state: state.round_name == "SR 3" and state.to_act == 1)
    assert game.refusal(BuyShare(SIK)) is None


def test_a_player_may_hold_sixty_percent_but_no_more():
    assert stock_round(cash=70, shares={SIK: (5,)}).refusal(BuyShare(SIK)) is None
    assert stock_round(cash=70, shares={SIK: (6,)}).refusal(BuyShare(SIK)) == OverHoldingLimit(SIK, 60)


def test_the_last_share_in_the_pool_may_be_bought():
    assert stock_round(cash=70, shares={SIK: (0, 6, 3)}).refusal(BuyShare(SIK)) is None
    assert stock_round(cash=70, shares={SIK: (0, 6, 4)}).refusal(BuyShare(SIK)) == NoShareInPool(SIK)


def test_a_major_that_is_not_in_the_game_cannot_be_traded():
    game = stock_round(cash=70)
    assert game.refusal(BuyShare(Major.CIWL)) == game.refusal(SellShares(Major.CIWL, 1)) == NotInGame("major CIWL")


@pytest.mark.parametrize(("players", "limit"), [(2, 10), (3, 18), (4, 14), (5, 11), (6, 9)])
def test_a_player_may_buy_up_to_the_certificate_limit_and_a_directors_certificate_counts_as_one(players, limit):
    def holding(certificates):
        singles = [len(range(start, certificates, 4)) for start in range(4)]
        shares = {major: (count + 1,) for major, count in zip((RABA, SKEV, Major.LDSTEG, SIK), singles, strict=True)}
        return stock_round(cash=70, players=players, shares=shares)

    assert holding(limit - 1).refusal(BuyShare(SIK)) is None
    assert holding(limit).refusal(BuyShare(SIK)) == AtCertificateLimit(limit, limit)


def test_the_limit_stops_even_a_purchase_that_would_leave_the_count_unchanged():
    game = stock_round(cash=70, players=6, shares={RABA: (6,), SKEV: (4,), SIK: (1,)})
    assert game.refusal(BuyShare(SIK)) == AtCertificateLimit(9, 9)


def test_the_first_to_hold_two_shares_directs_and_cannot_buy_the_certificate_outright():
    game = stock_round(cash=500, shares={SIK: (1, 1)})
    assert game.majors[SIK].director is None
    assert game.refusal(BuyDirectorCertificate(SIK)) == DirectorCertificateNotForSale(SIK)
    assert game.play(BuyShare(SIK)).majors[SIK].director == 1


def test_a_larger_holding_takes_the_directorship_and_a_tie_does_not():
    game = stock_round(cash=140, shares={SIK: (1, 2)}).play(BuyShare(SIK))
    assert game.majors[SIK].director == 2
    assert play(game, Pass(), BuyShare(SIK)).majors[SIK].director == 1


def test_a_director_who_sells_down_to_a_tie_stays():
    game = stock_round(shares={SIK: (4, 2)})
    assert game.play(SellShares(SIK, 2)).majors[SIK].director == 1
    assert game.play(SellShares(SIK, 3)).majors[SIK].director == 2


def test_of_several_largest_holders_the_first_after_the_outgoing_director_takes_over():
    game = play(stock_round(shares={SIK: (2, 2, 3, 2)}), Pass(), Pass(), SellShares(SIK, 2))
    assert game.majors[SIK].director == 4


def test_losing_a_directorship_can_force_a_sale():
    game = stock_round(others_cash=70, players=6, shares={RABA: (6,), SKEV: (4,), SIK: (2, 2)})
    game = play(game, Pass(), BuyShare(SIK), Pass(), Pass(), Pass(), Pass())
    assert game.refusal(Pass()) == MustSell(10, 9)
    assert game.play(SellShares(RABA, 1)).refusal(Pass()) is None


def test_the_round_ends_when_all_have_passed_in_a_row():
    game = play(stock_round(cash=70, others_cash=70), Pass(), Pass(), Pass())
    assert game.play(Pass()).state.round_name == "OR 2.1"
    game = play(game, BuyShare(SIK), Pass(), Pass(), Pass())
    assert game.state.round_name == "SR 2"
    assert game.play(Pass()).state.round_name == "OR 2.1"


def test_a_turn_with_a_sale_is_no_pass():
    game = stock_round(cash=70, others_cash=70, shares={SIK: (1,)})
    game = play(game, SellShares(SIK, 1), Pass(), Pass(), Pass(), Pass())
    assert (game.state.round_name, game.to_act) == ("SR 2", 1)


def test_priority_goes_to_the_player_after_the_last_to_trade_or_else_stays():
    def priority_after(*moves):
        game = play(stock_round(cash=70, others_cash=70, shares={SIK: (0, 0, 1)}), *moves)
        return idle_until(game, lambda state: state.round is Round.OPERATING).state.priority

    assert priority_after() == 1
    assert priority_after(Pass(), BuyShare(SIK)) == 3
    assert priority_after(Pass(), BuyShare(SIK), SellShares(SIK, 1)) == 4


def test_sold_out_majors_rise_one_space_in_market_order():
    game = stock_round(shares={SKEV: (6, 4), SIK: (6, 4), SNW: (0, 0, 6, 3), RABA: (0, 0, 4, 6)}, prices={RABA: 65})
    game = idle_until(game, lambda state: state.round is Round.OPERATING)
    assert [(rise.major, rise.price) for rise in happened(game, PriceMoved)] == [(SIK, 75), (SKEV, 75), (RABA, 70)]
    assert game.state.market_order == ("SIK", "SKEV", "G&C", "SNW", "LdStEG", "MAVAG", "RABA")


def test_a_major_that_arrives_at_a_price_goes_behind_those_already_there():
    game = stock_round(others_cash=70, shares={RABA: (1,)}, prices={SKEV: 65}).play(SellShares(RABA, 1))
    assert game.state.market_order[-2:] == (SKEV, RABA)


def test_a_major_at_the_end_of_the_row_keeps_its_price_and_its_place():
    game = stock_round(others_cash=70, shares={RABA: (1,)}, prices={RABA: 55, SKEV: 55}).play(SellShares(RABA, 1))
    assert (game.majors[RABA].price, game.state.market_order[-2:]) == (55, (RABA, SKEV))
