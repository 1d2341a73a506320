"""Section 13, standard dividends (rule 17.1), and when a major's steps wait (rule 6.3)."""

import pytest

from mag18.events import DividendPaid, PriceMoved
from mag18.moves import Pass, PayDividend
from mag18.refusals import DividendNotInTens, NotEnoughCash, PartialDividend, PassNotAllowed
from mag18.words import Major, Reason, Step
from tests.mag18.positions import gains, happened, idle_until, major_at, minor_at, with_cash

SIK = Major.SIK


def at_dividend(**position):
    return major_at(Step.DIVIDEND, **position)


def after_the_minors(cash, held, **table):
    """The game once the last minor is done, with SIK first among the majors."""
    game = minor_at(Step.BUY_TRAIN, shares={SIK: held}, prices={SIK: 100}, **table)
    return idle_until(with_cash(game, {SIK: cash}), lambda state: not state.minor_is_operating)


def test_a_major_may_pay_out_its_whole_treasury_but_no_more():
    game = at_dividend(cash=30)
    assert list(game.legal_moves) == [PayDividend(0), PayDividend(10), PayDividend(20), PayDividend(30)]
    assert game.refusal(PayDividend(40)) == NotEnoughCash(needs=40, has=30)
    assert game.refusal(Pass()) == PassNotAllowed(Step.DIVIDEND)


@pytest.mark.parametrize("total", [-10, 5, 11])
def test_a_dividend_is_a_multiple_of_ten(total):
    assert at_dividend().refusal(PayDividend(total)) == DividendNotInTens(total)


def test_each_share_gets_a_tenth_the_pools_going_to_the_bank_and_the_rest_stays():
    game = at_dividend(cash=100, held=(4, 0, 1))
    assert gains(game, PayDividend(70)) == {"SIK": -70, "seat 1": 28, "seat 3": 7, "bank": 35}


@pytest.mark.parametrize(
    ("players", "totals", "price"),
    [
        (4, [0], 65),
        (4, [10, 20], 70),
        (4, [30, 50], 75),
        (4, [60, 100], 80),
        (4, [110, 200], 85),
        (4, [210, 900], 90),
        (2, [0], 65),
        (2, [10], 70),
        (2, [20, 40], 75),
        (2, [50, 80], 80),
        (2, [90, 120], 85),
        (2, [130, 900], 90),
    ],
)
def test_the_total_paid_moves_the_price(players, totals, price):
    game = at_dividend(cash=900, players=players)
    assert {game.play(PayDividend(total)).majors[SIK].price for total in totals} == {price}


@pytest.mark.parametrize(("players", "price", "total", "end"), [(4, 380, 210, 400), (2, 280, 210, 300), (4, 55, 0, 55)])
def test_a_price_stops_at_the_end_of_the_row(players, price, total, end):
    game = at_dividend(cash=210, players=players, prices={SIK: price})
    assert game.play(PayDividend(total)).majors[SIK].price == end


def test_a_major_with_no_director_places_no_station_and_pays_out_everything():
    game = after_the_minors(cash=60, held=(1,))
    assert happened(game, DividendPaid)[0] == DividendPaid(SIK, 60, Reason.NO_DIRECTOR)
    assert (game.state.cash["seat 1"], game.majors[SIK].price) == (6, 120)


def test_a_director_is_asked_from_ten_forints_and_a_major_with_none_falls():
    assert after_the_minors(cash=10, held=(0, 2)).to_act == 2
    game = after_the_minors(cash=0, held=(0, 2))
    assert happened(game, DividendPaid)[0] == DividendPaid(SIK, 0, Reason.NO_CASH)
    assert happened(game, PriceMoved)[0] == PriceMoved(SIK, 100, 95, Reason.DIVIDEND)


def test_a_majors_station_step_waits_while_it_has_a_station_and_the_cash():
    assert after_the_minors(cash=40, held=(2,)).state.step is Step.STATION
    assert after_the_minors(cash=30, held=(2,)).state.step is Step.DIVIDEND
    assert after_the_minors(cash=500, held=(2,), stations={"E18": [SIK], "C16": [SIK]}).state.step is Step.DIVIDEND


def test_a_majors_station_step_waits_even_if_no_city_has_room():
    board = minor_at(Step.TRACK).state.board
    empty = [(hex, city) for hex, face in board.faces.items() for city in range(len(face.stops))]
    game = after_the_minors(cash=40, held=(2,), stations={city: ["SKEV"] for city in empty if board.free_slots(city)})
    assert (game.state.step, list(game.legal_moves)) == (Step.STATION, [Pass()])


def test_standard_dividends_are_all_or_nothing_and_move_the_price_as_usual():
    game = at_dividend(cash=60, options=["standard_divs"])
    assert list(game.legal_moves) == [PayDividend(0), PayDividend(60)]
    assert game.refusal(PayDividend(50)) == PartialDividend(60)
    assert game.play(PayDividend(60)).majors[SIK].price == 80
