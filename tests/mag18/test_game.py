"""A game as a value."""

import pickle
import tracemalloc
from copy import deepcopy
from dataclasses import fields, is_dataclass

import numpy as np
import pytest

from mag18.bots import BUILT_IN, GreedyBot, RandomBot, play_game
from mag18.events import RulesVersion
from mag18.evolve import evolve
from mag18.game import MOVES_PER_KEPT_POSITION, Game, IllegalMove
from mag18.moves import (
    BuyTrainFromMinor,
    DraftMinor,
    EndGame,
    LayTile,
    Pass,
    PayDividend,
    Route,
    RunBest,
    RunTrains,
    SellShares,
)
from mag18.refusal import Refused
from mag18.refusals import GameIsOver, WrongStep
from mag18.site import write_export
from mag18.words import Major, Step, of_minor, of_seat
from tests.mag18.positions import NORTH, TO_OFFBOARD, gains, minor_at, play, raised, route, run


@pytest.fixture(scope="module")
def finished():
    return play_game([GreedyBot(), RandomBot()], seed=3)


def test_playing_gives_a_new_game_and_leaves_the_old_one():
    game = Game.new(3)
    assert game.play(DraftMinor(1)).minors[1].owner == 1
    assert (game.minors[1].owner, game.history) == (None, [])


def test_a_position_that_is_reached_in_two_ways_is_one_key():
    def drafted(*minors):
        return play(Game.new(3), *map(DraftMinor, minors))

    one, other, different = drafted(1, 2, 3, 4, 5, 6), drafted(6, 2, 3, 4, 5, 1), drafted(2, 1, 3, 4, 5, 6)
    assert one.history != other.history
    assert one == other != different
    assert len({one, other, different}) == len({one.state, other.state, different.state}) == 2
    assert one != one.state


def test_each_position_of_a_game_has_its_own_hash_which_its_copies_share(finished):
    games = [finished.rewind(moves) for moves in range(len(finished.history) + 1)]
    assert len(set(map(hash, games))) == len(games)
    for game in games[::50]:
        assert {game, Game(game.state), deepcopy(game), pickle.loads(pickle.dumps(game))} == {game}


def test_what_is_not_a_move_is_a_type_error():
    with pytest.raises(TypeError, match=r"^'pass' is not a move$"):
        Game.new(3).play("pass")


def test_moves_made_of_numpys_integers_lists_and_names_give_the_same_game_and_file():
    def loose(value):
        if is_dataclass(value):
            return type(value)(*(loose(getattr(value, field.name)) for field in fields(value)))
        if isinstance(value, tuple):
            return [*map(loose, value)]
        return np.int32(value) if isinstance(value, int) else value and str(value)

    plain, game = Game.new(3, 2**30, ["supporters"]), Game.new(np.int32(3), np.int32(2**30), "supporters")
    for _ in range(400):
        move = RandomBot().choose(plain)
        if move == RunBest():
            move = RunTrains(tuple(Route(route.train, route.hexes) for route in plain.best_run().routes))
        plain, game = plain.play(move), game.play(loose(move))
    assert repr(game.history) == repr(plain.history)
    assert write_export(game, "ABC").data == write_export(plain, "ABC").data


@pytest.mark.parametrize("bot", BUILT_IN.values())
def test_a_built_in_bot_says_that_a_finished_game_is_over(bot, finished):
    with pytest.raises(Refused, match="is over"):
        bot().choose(finished)


@pytest.mark.parametrize(
    "move", [(PayDividend,), (BuyTrainFromMinor, 2, 11), (SellShares, Major.SIK), (LayTile, "H27", "57")]
)
def test_a_number_in_a_move_must_be_an_integer(move):
    kind, *fields = move
    with pytest.raises(TypeError, match="integer"):
        kind(*fields, 20 / 2)


@pytest.mark.parametrize("call", [Game.play, Game.describe])
def test_an_illegal_move_raises_its_refusal(call):
    with pytest.raises(IllegalMove, match=r"^The draft step cannot be passed \(rule 6.2\).$") as caught:
        call(Game.new(3), Pass())
    assert (caught.value.refusal.code, caught.value.refusal.facts) == ("PASS_NOT_ALLOWED", {"step": "draft"})


def test_run_best_stands_for_every_run_and_the_lowest_price_for_every_price():
    moves = minor_at(Step.RUN, lines=["H17 G18"]).legal_moves
    assert (list(moves), run(route(2, "H17 G18")) in moves, run(route(2, "H17")) in moves) == ([RunBest()], True, False)
    moves = minor_at(Step.BUY_TRAIN, cash=50).legal_moves
    assert list(moves) == [BuyTrainFromMinor(2, 11, 1), Pass()]
    assert (BuyTrainFromMinor(2, 11, 50) in moves, BuyTrainFromMinor(2, 11, 51) in moves) == (True, False)


def test_ending_the_game_is_possible_but_never_offered():
    game = Game.new(3)
    assert EndGame() not in game.legal_moves
    assert "pass" not in game.legal_moves
    assert game.play(EndGame()).is_over


def test_a_game_is_rebuilt_from_its_events(finished):
    game = Game.from_opening(finished.opening)
    for move, events in finished.history:
        game = game.remember(move, events)
    assert (game.state, game.events) == (finished.state, finished.events)


def test_rewinding_gives_the_game_as_it_stood(finished):
    moves = [played.move for played in finished.history[:100]]
    rewound, replayed = finished.rewind(100), play(Game.new(2, seed=3), *moves)
    assert (rewound.state, rewound.history) == (replayed.state, replayed.history)


def test_a_whole_game_survives_pickling(finished):
    copy = pickle.loads(pickle.dumps(finished))
    assert (copy.state, copy.history) == (finished.state, finished.history)


def test_runs_are_valued_only_in_the_run_step(finished):
    assert raised(Game.new(3).best_run) == WrongStep(Step.DRAFT, needs=Step.RUN)
    assert raised(finished.value_run, []) == GameIsOver()
    assert finished.suggested_runs() == ()


def test_each_affordable_set_of_cars_that_can_be_used_is_suggested_with_its_gain():
    game = minor_at(Step.RUN, cash=29, lines=[NORTH, TO_OFFBOARD])
    suggested = [(each.cars, each.total, each.cost, each.net_gain) for each in game.suggested_runs()]
    assert suggested == [((Major.GC,), 60, 10, 20), ((Major.RABA,), 50, 10, 10), ((), 30, 0, 0)]
    assert gains(game, *game.suggested_runs()[0].moves)["seat 1"] == 30


def test_an_undo_gives_the_earlier_position_for_the_cost_of_a_few_moves(monkeypatch):
    games, bot = [Game.new(3, seed=7)], RandomBot()
    while len(games) < 100:
        games.append(games[-1].play(bot.choose(games[-1])))
    replayed = []
    monkeypatch.setattr("mag18.game.evolve", lambda state, events: evolve(state, each_noted(events, replayed)))
    for moves, earlier in enumerate(games):
        replayed.clear()
        rewound = games[-1].rewind(moves)
        assert (rewound.state, rewound.history) == (earlier.state, earlier.history)
        since = earlier.moves_after(max(moves - MOVES_PER_KEPT_POSITION, 0))
        assert len(replayed) <= sum(len(played.events) for played in since) + len(earlier.opening)


def each_noted(events, notes):
    for event in events:
        notes.append(event)
        yield event


def test_refused_moves_leave_nothing_behind():
    game = Game.new(3, seed=7)
    tracemalloc.start()
    try:
        for number in range(1000, 6000):
            assert game.refusal(DraftMinor(number))
            assert (of_minor(number), of_seat(number)) == (f"minor {number}", f"seat {number}")
        assert tracemalloc.get_traced_memory()[0] < 50_000
    finally:
        tracemalloc.stop()


def test_the_number_of_the_rules_version_reaches_the_rules(monkeypatch):
    monkeypatch.setattr("mag18.setup.CURRENT_RULES", RulesVersion(2))
    games = [Game.new(3, rules_version=RulesVersion(number)) for number in (1, 2)]
    for copy in (
        lambda game: game,
        lambda game: Game.from_opening(game.opening),
        lambda g: pickle.loads(pickle.dumps(g)),
    ):
        assert [copy(game).state.edition.rules_version.number for game in games] == [1, 2]
