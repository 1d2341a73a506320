import hashlib
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from mag18 import (
    BuyTrainFromMinor,
    DraftMinor,
    EndGame,
    Game,
    GreedyBot,
    Major,
    Pass,
    PayDividend,
    Refused,
    Step,
    play_game,
)
from mag18_learning import ACTIONS, Answer, BuyTrainForAllCash, PayAllCash, env
from mag18_learning.actions import legal_actions, move_of, nearest_action
from tests.mag18.positions import major_at

EXAMPLE = Path(__file__).parents[2] / "examples" / "learning.py"
EVERY_VARIANT = ["standard_divs", "new_minors_challenge", "new_major", "supporters"]

# PettingZoo gives this advice to every environment with a mask, its own apart.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent probably)")


def allowed(table):
    return [ACTIONS[number] for number in np.flatnonzero(table.last()[0]["action_mask"])]


def take(table, action):
    table.step(ACTIONS.index(action))


def at_the_first_train_step():
    """Minor 1 belongs to seat 1 and has 50 Ft. Minor 2 belongs to seat 2, and minor 4 to seat 1."""
    table = env(2)
    table.reset(0)
    while table.game.state.step is not Step.BUY_TRAIN:
        take(table, allowed(table)[0])
    return table


@pytest.mark.parametrize(("players", "options"), [(2, []), (4, []), (6, EVERY_VARIANT)])
def test_pettingzoos_own_tests_pass(players, options):
    api_test(env(players, options), num_cycles=200)
    seed_test(lambda: env(players, options), num_cycles=50)


def test_the_action_numbers_never_change():
    assert len(ACTIONS) == len(set(ACTIONS)) == 13395
    assert hashlib.sha256(repr(ACTIONS).encode()).hexdigest()[:16] == "fe49225b96e396c8"


@pytest.mark.parametrize(("players", "options"), [(2, []), (3, EVERY_VARIANT)])
def test_masked_actions_play_a_game_to_an_end_where_the_winner_gains_what_the_others_lose(players, options):
    table, dice, rewards, scores = env(players, options), Random(1), {}, {}
    table.reset(1)
    for agent in table.agent_iter(20_000):
        observation, rewards[agent], terminated, _, info = table.last()
        assert table.observation_space(agent).contains(observation)
        scores[agent] = info.get("score")
        table.step(None if terminated else dice.choice(np.flatnonzero(observation["action_mask"])))
    assert not table.agents
    assert sorted(scores.values()) == sorted(table.game.scores.values())
    assert rewards[max(scores, key=scores.get)] == pytest.approx(1 - 1 / players)
    assert sum(rewards.values()) == pytest.approx(0)


def test_bots_play_the_same_game_through_the_environment_as_without_it():
    table, bot = env(2), GreedyBot()
    table.reset(3)
    while not table.game.is_over:
        table.step(table.action_for(bot.choose(table.game)))
    assert table.game.state == play_game([bot, bot], seed=3).state


def test_only_the_selected_agent_has_actions_and_each_sees_itself_first():
    table = env(3)
    table.reset(0)
    take(table, DraftMinor(5))
    seen = [table.observe(agent) for agent in table.agents]
    assert [bool(each["action_mask"].any()) for each in seen] == [False, True, False]
    fifth_minors = [table.split(each["observation"])["minors"][4] for each in seen]
    assert [row[-6:].argmax() for row in fifth_minors] == [0, 2, 1]
    assert fifth_minors[0][:9].tolist() == [1, 0, 0, 0.5, 3, 1, 0, 0, 0]


def test_a_train_is_offered_at_each_listed_price_that_the_minor_can_pay_and_for_all_its_cash():
    offers = [action for action in allowed(at_the_first_train_step()) if getattr(action, "seller", None) == 2]
    assert offers == [*(BuyTrainFromMinor(2, 2, price) for price in (1, 20, 40)), BuyTrainForAllCash(2, 2)]


def test_another_players_train_changes_hands_only_when_its_owner_accepts():
    table = at_the_first_train_step()
    take(table, BuyTrainForAllCash(2, 2))
    assert (table.agent_selection, allowed(table)) == ("seat_2", [Answer(False), Answer(True)])
    assert table.split(table.last()[0]["observation"])["offer"][-1] == 0.5
    assert table.game.minors[2].trains == (2,)
    take(table, Answer(True))
    assert (table.game.minors[1].trains, table.game.state.cash["minor 2"]) == ((2, 2), 100)


def test_after_a_declined_offer_a_minor_may_buy_only_from_its_owner_until_its_turn_ends():
    def owners():
        return {table.game.minors[action.seller].owner for action in allowed(table) if hasattr(action, "seller")}

    table = at_the_first_train_step()
    take(table, BuyTrainFromMinor(2, 2, 1))
    take(table, Answer(False))
    assert (table.agent_selection, owners()) == ("seat_1", {1})
    take(table, Pass())
    while table.game.state.step is not Step.BUY_TRAIN:
        take(table, Pass())
    assert owners() == {1, 2}


def test_a_rich_major_may_pay_any_listed_dividend_or_everything():
    game = major_at(Step.DIVIDEND, cash=450)
    assert [*legal_actions(game, True)][-2:] == [PayDividend(400), PayAllCash()]
    assert move_of(PayAllCash(), game.state) == PayDividend(450)
    assert [nearest_action(PayDividend(total), game.state) for total in (440, 450)] == [PayDividend(400), PayAllCash()]


@pytest.mark.parametrize("action", [None, -1, len(ACTIONS), ACTIONS.index(Pass())])
def test_an_action_outside_the_mask_is_refused_and_changes_nothing(action):
    table = env()
    table.reset(0)
    with pytest.raises(ValueError, match="mask of seat_1 does not allow"):
        table.step(action)
    assert table.game.state == Game.new(4).state


def test_what_the_environment_cannot_do_is_refused_in_words():
    with pytest.raises(Refused, match="supporters"):
        env(2, ["supporters"])
    with pytest.raises(ValueError, match="No action stands for EndGame"):
        env().action_for(EndGame())
    with pytest.raises(TypeError, match="`action_for` gives the one for DraftMinor"):
        env().step(DraftMinor(1))


def test_one_seed_settles_every_later_game():
    def prices():
        table = env()
        table.reset(7)
        return [table.reset() or [table.game.majors[major].price for major in list(Major)[:7]] for _ in range(2)]

    first, second = prices()
    assert first != second
    assert prices() == [first, second]


def test_the_example_learns_from_its_games():
    printed = subprocess.run([sys.executable, EXAMPLE, "2"], capture_output=True, text=True, check=True).stdout
    assert printed.count("DraftMinor") == 7


def test_the_rest_of_the_package_needs_no_pettingzoo():
    without = "import sys; sys.modules.update(pettingzoo=None, gymnasium=None, numpy=None); import mag18_cli.main"
    subprocess.run([sys.executable, "-c", without], check=True)
