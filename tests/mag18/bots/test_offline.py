from dataclasses import replace

import pytest

from mag18.bots import Bot, neutral_move, play_game
from mag18.events import TrainBought
from mag18.game import IllegalMove
from mag18.moves import BuyTrainFromMinor, EndGame, Pass
from mag18.words import Reason, Step
from tests.mag18.positions import happened, minor_at


class Idle(Bot):
    def choose(self, game):
        return neutral_move(game)


class Bidder(Idle):
    """Minor 1 offers minor 2, which is the other seat's, a forint for its train. Then it proposes to stop."""

    def choose(self, game):
        if (game.state.company, game.state.step) == ("minor 1", Step.BUY_TRAIN):
            return BuyTrainFromMinor(2, seller=2, price=1)
        return EndGame() if game.state.company == "minor 4" else super().choose(game)


class Generous(Idle):
    def accept_offer(self, game, move):
        return True


def test_a_train_changes_hands_only_if_its_owner_agrees():
    assert play_game([Bidder(), Generous()]).minors[1].trains == (2, 2)
    assert play_game([Bidder(), Idle()]).minors[1].trains == (2,)


def test_a_bot_whose_offer_is_declined_may_choose_once_more():
    class FallsBack(Bidder):
        def choose_instead(self, game, declined):
            return replace(declined, seller=4)

    class Insists(Bidder):
        def choose_instead(self, game, declined):
            return declined

    assert play_game([FallsBack(), Idle()]).minors[4].trains == ()
    assert happened(play_game([Insists(), Idle()]), TrainBought) == []


def test_by_default_a_bot_sells_for_the_price_of_a_new_train():
    game = minor_at(Step.BUY_TRAIN, cash=80)
    assert [Idle().accept_offer(game, BuyTrainFromMinor(2, 11, price)) for price in (79, 80)] == [False, True]


def test_a_game_ends_early_only_if_every_bot_agrees():
    class PlaysOn(Idle):
        def agree_to_end(self, game):
            return False

    assert play_game([Bidder(), Idle()]).last_events[-1].reason is Reason.ENDED_EARLY
    assert play_game([Bidder(), PlaysOn()]).last_events[-1].reason is Reason.LAST_SET_PLAYED


@pytest.mark.parametrize(
    ("choice", "error", "sentence"),
    [
        (Pass(), IllegalMove, "The draft step cannot be passed"),
        (BuyTrainFromMinor(2, 99, 1), IllegalMove, "belongs to the buy_train step"),
        (None, TypeError, "Stubborn chose None, which is not a move"),
    ],
)
def test_a_bad_choice_stops_the_game(choice, error, sentence):
    class Stubborn(Bot):
        def choose(self, game):
            return choice

    with pytest.raises(error, match=sentence):
        play_game([Stubborn(), Idle()])
