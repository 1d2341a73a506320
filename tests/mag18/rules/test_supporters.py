"""Rules 17.5 and 17.6, with the cases of section 20 that 18xx.games mishandles."""

import pytest

from mag18.components import SUPPORTERS
from mag18.moves import (
    BuyRailCar,
    BuyShare,
    BuyTrain,
    LayTile,
    Pass,
    PlaceStation,
    ScrapTrain,
    SpendTerrainToken,
    UseSupporter,
)
from mag18.refusals import (
    AtCertificateLimit,
    NoLayLeft,
    NoRunUsesCars,
    NotEnoughCash,
    SupporterAlreadyUsed,
    SupporterCannotDoThat,
    SupporterNotHeld,
    SupporterOnlyForMinors,
    TileNotInPhase,
    TileUsedUp,
    TooManyStops,
    TrainNotOwned,
    WrongStep,
    WrongTileFamily,
)
from mag18.words import Major, Phase, Reason, Step, Supporter
from tests.mag18.positions import (
    NORTH,
    TO_CITY_AND_OFFBOARD,
    TO_TWO_TOWNS,
    gains,
    idle_until,
    major_at,
    minor_at,
    offered,
    play,
    route,
    run,
    stock_round,
    why_ended,
    with_cash,
)

KK, FJ, SMFVR, GSVS, DDSG, MA = Supporter
GIFT, TOKEN, EXTEND = UseSupporter(SMFVR), UseSupporter(FJ), UseSupporter(MA, 2)
PLUS = BuyRailCar(Major.GC)
EXTRA_UPGRADE = LayTile("H17", "14", 0, GSVS)


def helped(supporter, step, minor=10, **position):
    return minor_at(step, minor, supporters=[supporter], **position)


def test_a_supporter_counts_as_a_certificate_and_scores_nothing():
    game = stock_round(players=6, cash=70, supporters=[KK], shares={Major.RABA: (6,), Major.SKEV: (4,)})
    assert game.refusal(BuyShare(Major.SIK)) == AtCertificateLimit(9, 9)
    assert stock_round(supporters=[KK]).scores[1] == 0


def test_a_supporter_serves_only_its_holder():
    game = helped(SMFVR, Step.BUY_TRAIN)
    assert game.refusal(GIFT) is None
    assert game.play(Pass()).refusal(GIFT) == SupporterNotHeld(SMFVR)


def test_a_supporter_is_used_once_in_an_operating_round():
    game = helped(SMFVR, Step.BUY_TRAIN).play(GIFT)
    assert game.refusal(GIFT) == SupporterAlreadyUsed(SMFVR)
    assert idle_until(game, lambda state: state.round_name == "OR 3.1").refusal(GIFT) is None


def test_a_supporter_serves_no_major_and_no_player():
    assert major_at(Step.DIVIDEND, supporters=[SMFVR]).refusal(GIFT) == SupporterOnlyForMinors()
    assert stock_round(supporters=[SMFVR]).refusal(GIFT) == SupporterOnlyForMinors()


@pytest.mark.parametrize(
    ("step", "move"),
    [
        (Step.TRACK, UseSupporter(KK)),
        (Step.TRACK, UseSupporter(MA)),
        (Step.TRACK, UseSupporter(SMFVR, 2)),
        (Step.TRACK, LayTile("H17", "57", 0, FJ)),
        (Step.TRACK, LayTile("H17", "57", 0, GSVS)),
        (Step.STATION, PlaceStation("E18", 0, KK)),
        (Step.BUY_TRAIN, BuyTrain(2, DDSG)),
    ],
)
def test_a_supporter_does_only_its_own_job(step, move):
    refusal = helped(move.supporter, step, cash=100).refusal(move)
    assert refusal == SupporterCannotDoThat(move.supporter, SUPPORTERS[move.supporter].effect)


@pytest.mark.parametrize("pair", [(FJ, SMFVR), (FJ, MA), (SMFVR, MA)])
def test_a_player_who_holds_two_of_fj_smfvr_and_ma_may_use_both(pair):
    game = minor_at(Step.TRACK, players=3, supporters=pair)
    uses = offered(game, UseSupporter)
    assert [use.supporter for use in uses] == list(pair)
    assert play(game, *uses).state.operating.supporters_used == set(pair)


def test_fj_smfvr_and_ma_never_make_a_step_wait():
    game = minor_at(Step.TRACK, cash=0, supporters=[FJ, SMFVR, MA])
    game = play(game, LayTile("H17", "57", 0), Pass())
    assert game.state.company == "minor 11"


@pytest.mark.parametrize(
    ("train", "price", "supplier", "half"),
    [(2, 70, "LdStEG", 40), (3, 105, "MAVAG", 60), (4, 180, "LdStEG", 100), (6, 290, "MAVAG", 160)],
)
def test_kk_takes_something_off_every_type_of_train_at_the_banks_expense(train, price, supplier, half):
    purchase = BuyTrain(train, KK)
    assert purchase in offered(helped(KK, Step.BUY_TRAIN, cash=price), BuyTrain)
    paid = {"minor 10": -price, supplier: half, "bank": price - half}
    assert gains(helped(KK, Step.BUY_TRAIN, cash=price), purchase) == paid
    assert helped(KK, Step.BUY_TRAIN, cash=price - 1).refusal(purchase) == NotEnoughCash(price, price - 1)


def test_kk_is_optional_and_good_for_one_train():
    game = helped(KK, Step.BUY_TRAIN, cash=500, trains=())
    assert game.play(BuyTrain(2)).refusal(BuyTrain(2, KK)) is None
    assert game.play(BuyTrain(2, KK)).refusal(BuyTrain(2, KK)) == SupporterAlreadyUsed(KK)


def test_fj_makes_a_token_active_without_spending_one():
    game = helped(FJ, Step.TRACK, 6).play(TOKEN)
    assert gains(game, LayTile("B17", "57", 0)) == {"bank": -10, "SIK": 10}
    assert game.minors[6].terrain_tokens == 1
    assert helped(FJ, Step.SCRAP).refusal(TOKEN) == WrongStep(Step.SCRAP, needs=Step.TRACK)


def test_fj_is_wasted_if_a_token_is_active_already():
    game = play(helped(FJ, Step.TRACK, 6), SpendTerrainToken(), TOKEN, LayTile("B17", "57", 1))
    assert gains(game, LayTile("B19", "9", 1))["minor 6"] == -10 - 30


@pytest.mark.parametrize("step", [Step.TRACK, Step.STATION, Step.SCRAP, Step.RUN, Step.BUY_TRAIN])
def test_smfvr_has_the_bank_pay_the_minor_ten_in_any_step(step):
    assert gains(helped(SMFVR, step, lines=[NORTH]), GIFT) == {"minor 10": 10, "bank": -10}


def test_smfvrs_money_counts_towards_a_car_that_another_needs():
    game = helped(SMFVR, Step.RUN, 6, cash=20, lines=["B17 A18 B19 B21 B23"]).play(BuyRailCar(Major.RABA))
    assert list(game.legal_moves) == [GIFT]


def with_gsvs(**position):
    return helped(GSVS, Step.TRACK, **{"phase": Phase.GREEN, "tiles": {"H17": ("57", 0), "G18": ("4", 0)}} | position)


@pytest.mark.parametrize("place", [0, 1, 2])
def test_gsvs_gives_an_upgrade_with_no_fee_before_between_or_after_the_minors_own_lays(place):
    lays = [LayTile("G18", "88", 0), LayTile("I16", "9", 0)]
    lays.insert(place, EXTRA_UPGRADE)
    assert gains(with_gsvs(), *lays) == {"minor 10": -10, "SKEV": 10}
    assert why_ended(play(with_gsvs(), *lays), Step.TRACK) is Reason.DONE


def test_gsvs_keeps_the_track_step_waiting_from_green_on_but_gives_no_third_lay():
    lays = LayTile("I16", "9", 0), LayTile("F19", "57", 0)
    assert why_ended(play(with_gsvs(phase=Phase.YELLOW), *lays), Step.TRACK) is Reason.DONE
    assert with_gsvs(cash=0).play(lays[0]).state.step is Step.TRACK
    assert play(with_gsvs(), *lays).refusal(LayTile("E20", "9", 0)) == NoLayLeft()


def test_gsvs_upgrades_to_brown_but_not_to_gray_nor_ahead_of_the_phase():
    to_brown = LayTile("H17", "611", 0, GSVS)
    assert with_gsvs(phase=Phase.BROWN, tiles={"H17": ("14", 0)}).refusal(to_brown) is None
    assert with_gsvs(tiles={"H17": ("14", 0)}).refusal(to_brown) == TileNotInPhase("611", "brown", "green")
    to_gray = with_gsvs(phase=Phase.GRAY, tiles={"H17": ("611", 0)}).refusal(LayTile("H17", "455", 0, GSVS))
    assert isinstance(to_gray, SupporterCannotDoThat)


def test_gsvs_pays_the_cost_on_l32_which_a_token_can_cover():
    game = helped(GSVS, Step.TRACK, 7, phase=Phase.GREEN).play(LayTile("G10", "L32", 4))
    upgrade = LayTile("G10", "8859", 0, GSVS)
    assert gains(game, upgrade) == {"minor 7": -20, "SIK": 20}
    assert gains(game, SpendTerrainToken(), upgrade) == {"bank": -20, "SIK": 20}


def test_the_yellow_tile_that_gsvs_lifts_from_a_k_hex_may_go_on_any_city():
    the_other_sixes = dict.fromkeys(["C8", "C12", "C16", "D9", "E10", "E14"], ("6", 1))
    tiles = the_other_sixes | {"H23": ("6", 2), "G22": ("58", 3)}
    game, on_a_plain_city = helped(GSVS, Step.TRACK, 12, phase=Phase.GREEN, tiles=tiles), LayTile("F23", "6", 0)
    assert game.refusal(on_a_plain_city) == TileUsedUp("6")
    assert game.refusal(LayTile("H23", "15", 1, GSVS)) == WrongTileFamily("H23", "15")
    assert game.play(LayTile("H23", "236", 2, GSVS)).refusal(on_a_plain_city) is None


def test_the_house_rule_on_second_tiles_leaves_gsvs_alone():
    assert with_gsvs(options=["second_tile_yellow"]).play(LayTile("I16", "9", 0)).refusal(EXTRA_UPGRADE) is None


@pytest.mark.parametrize(("placed", "price"), [({}, 20), ({"C16": ["minor 10"]}, 40)])
def test_ddsg_halves_a_station_and_skev_gets_half_of_that(placed, price):
    game = helped(DDSG, Step.STATION, cash=price, lines=[NORTH], stations=placed)
    assert gains(game, PlaceStation("E18", 0, DDSG)) == {"minor 10": -price, "SKEV": price / 2, "bank": price / 2}
    assert game.refusal(PlaceStation("E18")) == NotEnoughCash(needs=2 * price, has=price)


def test_with_ddsg_half_the_price_makes_the_station_step_wait():
    assert helped(DDSG, Step.TRACK, cash=20, lines=[NORTH]).play(Pass()).state.step is Step.STATION
    assert helped(DDSG, Step.TRACK, cash=19, lines=[NORTH]).play(Pass()).state.step is Step.SCRAP


def test_ddsg_makes_even_a_major_wait_which_can_only_pass():
    game = with_cash(helped(DDSG, Step.BUY_TRAIN, shares={Major.SIK: (2,)}), {Major.SIK: 20})
    game = idle_until(game, lambda state: state.company == Major.SIK)
    assert (game.state.step, list(game.legal_moves)) == (Step.STATION, [Pass()])
    assert game.refusal(PlaceStation("E18", 0, DDSG)) == SupporterOnlyForMinors()


def with_ma(*lines, **position):
    return helped(MA, Step.RUN, lines=lines, **position)


def test_ma_lets_the_train_it_names_visit_one_more_stop():
    game = with_ma(NORTH, trains=(2, 3)).play(EXTEND)
    assert game.refusal(run(route(2, NORTH, to="F17"))) is None
    assert game.refusal(run(route(2, NORTH, to="E18"))) == TooManyStops(2, stops=4, cities=2)
    assert game.refusal(run(route(3, NORTH, to="E18"))) == TooManyStops(3, stops=4, cities=2)
    assert with_ma(NORTH).refusal(UseSupporter(MA, 3)) == TrainNotOwned(10, 3)


def test_ma_gives_no_further_city():
    game = with_ma(TO_CITY_AND_OFFBOARD).play(EXTEND)
    assert game.refusal(run(route(2, TO_CITY_AND_OFFBOARD))) == TooManyStops(2, stops=3, cities=3)


def test_ma_extends_only_one_of_two_trains_alike():
    game = with_ma(NORTH, TO_TWO_TOWNS, trains=(2, 2)).play(EXTEND)
    assert game.refusal(run(route(2, "H17 G18"), route(2, TO_TWO_TOWNS))) is None
    assert game.refusal(run(route(2, "H17 G18 F17"), route(2, TO_TWO_TOWNS))) == TooManyStops(2, stops=3, cities=1)


def test_ma_and_the_plus_car_on_one_train_give_twice_its_stops_and_one():
    game = play(with_ma(NORTH, TO_TWO_TOWNS), EXTEND, PLUS)
    assert game.refusal(run(route(2, NORTH, to="D17"))) is None
    assert game.refusal(run(route(2, "H13 H15 " + NORTH, to="D17"))) == TooManyStops(2, stops=6, cities=2)
    assert game.best_run().revenue == 70


@pytest.mark.parametrize("trains", [(2, 2), (2, 3)])
def test_ma_and_the_plus_car_may_serve_different_trains_listed_in_either_order(trains):
    game = play(with_ma(NORTH, TO_TWO_TOWNS, trains=trains), EXTEND, PLUS)
    extended, plus = route(2, TO_TWO_TOWNS), route(trains[1], NORTH, to="E18")
    assert [each.cars for each in game.value_run([extended, plus]).routes] == [(), (Major.GC,)]
    assert [each.cars for each in game.value_run([plus, extended]).routes] == [(Major.GC,), ()]


def test_ma_cannot_serve_both_the_plus_train_and_the_other():
    game = play(with_ma(NORTH, TO_TWO_TOWNS, trains=(2, 2)), EXTEND, PLUS)
    assert isinstance(game.refusal(run(route(2, TO_TWO_TOWNS), route(2, NORTH, to="D17"))), TooManyStops)


def test_a_route_that_is_long_thanks_to_ma_alone_counts_as_using_the_plus_car():
    assert play(with_ma(TO_TWO_TOWNS), EXTEND, PLUS).refusal(run(route(2, TO_TWO_TOWNS))) is None


def test_ma_counts_towards_a_car_and_must_then_name_a_train_that_can_use_it():
    five_stops = "H17 G18 F17 E16 D17 C18 B19 B21 B23"
    unaided = minor_at(Step.RUN, lines=[five_stops], trains=(2, 4), cash=10)
    assert unaided.refusal(BuyRailCar(Major.RABA)) == NoRunUsesCars((Major.RABA,))
    game = with_ma(five_stops, trains=(2, 4), cash=10).play(BuyRailCar(Major.RABA))
    assert game.refusal(EXTEND) == NoRunUsesCars((Major.RABA,))
    assert list(game.legal_moves) == [UseSupporter(MA, 4)]


@pytest.mark.parametrize(("step", "moves"), [(Step.BUY_TRAIN, [EXTEND]), (Step.RUN, [EXTEND, run()])])
def test_ma_ends_with_the_turn_even_if_no_run_follows(step, moves):
    game = play(helped(MA, step, cash=1, lines=[TO_TWO_TOWNS]), *moves, Pass())
    game = idle_until(game, lambda state: state.step is Step.RUN)
    assert game.refusal(run(route(2, TO_TWO_TOWNS))) == TooManyStops(2, stops=3, cities=1)


def test_ma_may_be_used_before_the_run_step_and_goes_with_its_train_if_that_is_scrapped():
    game = helped(MA, Step.SCRAP, trains=(2, 3), lines=[NORTH]).play(EXTEND)
    assert game.play(Pass()).refusal(run(route(2, NORTH, to="F17"))) is None
    assert play(game, ScrapTrain(2), Pass()).best_run().revenue == 20 + 10 + 10
