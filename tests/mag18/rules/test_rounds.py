"""Sections 6, 14 and 15: the order of play, the phases and the end."""

from itertools import groupby

import pytest

from mag18.bots import neutral_move
from mag18.events import CompanyTurnBegan, GameEnded
from mag18.moves import BuyTrain, BuyTrainFromMinor, EndGame, LayTile, Pass, ScrapTrain
from mag18.refusals import GameIsOver, WrongStep
from mag18.words import Major, Phase, Reason, Step, of_minor
from tests.mag18.positions import NORTH, changed, drafted, happened, idle_until, minor_at, play, stock_round, with_cash

YELLOW, GREEN, BROWN, GRAY = Phase


def buying(game, *trains):
    """The next minor with room buys these new trains, at no cost to itself."""
    for train in trains:
        game = idle_until(game, lambda state: state.step is Step.SCRAP or state.step is Step.BUY_TRAIN)
        game = with_cash(game, {game.state.actor: 500})
        if game.state.step is Step.SCRAP:
            game = play(game, *map(ScrapTrain, game.state.minor.trains))
        game = game.play(BuyTrain(train))
    return game


def until(game, round_name):
    return idle_until(game, lambda state: state.round_name == round_name)


def rounds_left(game):
    """The rounds from this one to the end, if nobody buys another train."""
    names = [game.state.round_name]
    while not game.is_over:
        game = game.play(neutral_move(game))
        names.append(game.state.round_name)
    return ", ".join(name for name, _ in groupby(names))


def test_minors_go_in_number_order_and_then_majors_in_market_order_as_the_round_began():
    game = drafted(2, seed=42)
    game = until(with_cash(game, {Major.LDSTEG: 200}), "SR 2")
    turns = [turn.company for turn in happened(game, CompanyTurnBegan)]
    assert turns == [*map(of_minor, (2, 3, 4, 6, 7)), "SIK", "RABA", "SKEV", "LdStEG"]


def test_a_minors_steps_come_in_order_and_a_pass_ends_only_one():
    game, steps = minor_at(Step.TRACK, lines=[NORTH]), []
    while game.state.company == "minor 10":
        steps.append((game.state.step, game.to_act))
        game = game.play(neutral_move(game))
    assert steps == [("track", 1), ("station", 1), ("scrap", 1), ("run", 1), ("buy_train", 1)]
    assert game.to_act == 2


def test_a_step_that_is_over_never_reopens():
    game = minor_at(Step.TRACK).play(Pass())
    assert game.refusal(LayTile("H17", "57", 0)) == WrongStep(Step.SCRAP, needs=Step.TRACK)


def test_the_track_step_waits_even_if_no_tile_can_be_laid():
    game = minor_at(Step.BUY_TRAIN, tiles={"D7": ("6", 2)}).play(Pass())
    assert (game.state.step, list(game.legal_moves)) == (Step.TRACK, [Pass()])


@pytest.mark.parametrize("trains", [(3, 4, 6), (6, 4, 3), (4, 6, 3)])
def test_the_first_3_4_and_6_train_each_advance_the_phase_in_any_order(trains):
    game, phases = drafted(), []
    for train in trains:
        game = buying(game, train)
        phases.append(game.state.phase)
    assert phases == [GREEN, BROWN, GRAY]


def test_a_2_train_or_a_second_of_a_type_advances_nothing():
    assert buying(drafted(), 2).state.phase is YELLOW
    assert buying(drafted(), 3, 3).state.phase is GREEN


def test_a_new_phase_applies_at_once_to_the_next_minor():
    game = minor_at(Step.BUY_TRAIN, cash=120, tiles={"D7": ("6", 0)}).play(BuyTrain(3))
    assert game.refusal(LayTile("D7", "619", 2)) is None


def test_idle_rounds_force_each_phase_and_the_last_is_followed_by_one_stock_round_and_three_operating_rounds():
    yellow = "OR 1.1, SR 2, OR 2.1, SR 3, OR 3.1"
    green = "SR 4, OR 4.1, OR 4.2, SR 5, OR 5.1"
    brown = "SR 6, OR 6.1, OR 6.2, SR 7, OR 7.1"
    assert rounds_left(drafted()) == f"{yellow}, {green}, {brown}, SR 8, OR 8.1, OR 8.2, OR 8.3"


def test_the_third_idle_round_advances_the_phase_and_resets_the_counter():
    game = until(drafted(), "SR 3")
    assert (game.state.idle_rounds, game.state.phase) == (2, YELLOW)
    game = until(game, "SR 4")
    assert (game.state.idle_rounds, game.state.phase) == (0, GREEN)


def test_any_new_train_resets_the_idle_counter_and_one_from_a_minor_does_not():
    game = idle_until(until(drafted(), "OR 3.1"), lambda state: state.step is Step.BUY_TRAIN)
    bought = until(buying(game, 2), "SR 4").state
    assert (bought.idle_rounds, bought.phase) == (0, YELLOW)
    assert until(game.play(BuyTrainFromMinor(2, 2, 1)), "SR 4").state.phase is GREEN


def test_a_forced_advance_uses_up_no_train_type():
    assert buying(until(drafted(), "OR 4.1"), 3).state.phase is BROWN


def test_a_phase_change_ends_the_set_and_several_bring_one_stock_round():
    game = buying(until(drafted(), "OR 4.1"), 3, 4)
    assert (game.state.round_name, game.state.phase) == ("OR 4.1", GRAY)
    assert rounds_left(game) == "OR 4.1, SR 5, OR 5.1, OR 5.2, OR 5.3"


def test_in_the_last_phase_a_purchase_advances_nothing_and_cuts_no_set_short():
    game = buying(until(drafted(), "OR 8.1"), 3)
    assert rounds_left(game) == "OR 8.1, OR 8.2, OR 8.3"


def test_with_two_players_brown_is_the_last_phase_and_has_three_operating_rounds():
    game = buying(drafted(2), 4, 3)
    assert game.state.phase is BROWN
    assert rounds_left(game) == "OR 1.1, SR 2, OR 2.1, OR 2.2, OR 2.3"


def test_a_score_is_cash_plus_shares_at_their_price_and_companies_cash_is_nothing():
    game = stock_round(cash=15, shares={Major.SIK: (3, 1)}, prices={Major.SIK: 152})
    game = with_cash(game, {"minor 11": 500, Major.SIK: 500}).play(EndGame())
    assert game.scores == {1: 15 + 3 * 152, 2: 152, 3: 0, 4: 0}
    assert game.last_events == (GameEnded(Reason.ENDED_EARLY, (471, 152, 0, 0)),)


def test_nothing_follows_the_end():
    game = until(drafted(2), "the end")
    assert happened(game, GameEnded) == [GameEnded(Reason.LAST_SET_PLAYED, game.state.scores)]
    assert (game.to_act, list(game.legal_moves)) == (None, [])
    assert game.refusal(Pass()) == game.refusal(EndGame()) == GameIsOver()


def test_a_game_ends_with_stock_round_100():
    def after_stock_round(number):
        return changed(stock_round(cash=70), turn=number).play(Pass())

    assert after_stock_round(99).state.round_name == "OR 99.1"
    assert after_stock_round(100).last_events[-1] == GameEnded(Reason.STOCK_ROUND_LIMIT, (70, 0, 0, 0))
