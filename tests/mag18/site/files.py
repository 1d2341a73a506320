"""Games played to order, and their files as values that a test can alter."""

import json
from collections import defaultdict
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from mag18 import BuyTrainFromMinor, Game, GreedyBot, Refused, RunBest, RunTrains, Step
from mag18.bots import neutral_move
from mag18.events import RulesVersion
from mag18.site import read_export, write_export
from tests.conformance import notation

NAMES = ("Anna", "Béla", "Csaba", "Dóra", "Előd", "Fűzi")


def new_game(players=3, seed=1, options=(), old_rules=()):
    return Game.new(players, seed, options, RulesVersion(old_rules=tuple(old_rules)))


def play_until(game, reached, *preferred, otherwise=neutral_move):
    """Play the first legal of the `preferred` moves, or else `otherwise(game)`, until `reached(game)`."""
    while not reached(game):
        game = game.play(next((move for move in preferred if game.refusal(move) is None), None) or otherwise(game))
    return game


def saving(game):
    """Build as the greedy bot does, and otherwise keep every train and forint."""
    return GreedyBot().choose(game) if game.state.step is Step.TRACK else neutral_move(game)


def at(step, minor=None):
    return lambda game: game.state.step is step and (minor is None or game.state.company == f"minor {minor}")


def in_round(name):
    return lambda game: game.state.round_name == name


def is_over(game):
    return game.is_over


@cache
def busy_game(options=()):
    """Three bots up to the fourth stock round, which is far enough for most kinds of action."""
    return play_until(new_game(options=options), in_round("SR 4"), otherwise=GreedyBot().choose)


def random_game(players, seed, options, moves):
    """Unlike the bots, this scraps freely, buys other players' trains and sometimes runs nothing."""
    game, dice = new_game(players, seed, options), Random(seed)
    for _ in range(moves):
        kinds = defaultdict(list)
        for move in game.legal_moves:
            kinds[type(move)].append(move)
        if not kinds:
            break
        if game.state.step is Step.SCRAP and dice.random() < seed % 3 / 2:
            kinds = {"keep": [neutral_move(game)]}
        move = dice.choice(dice.choice(list(kinds.values())))
        if isinstance(move, BuyTrainFromMinor):
            move = replace(move, price=dice.randint(1, game.describe(move).max_price))
        if move == RunBest() and dice.random() < 0.1 and RunTrains() in game.legal_moves:
            move = RunTrains()
        game = game.play(move)
    return game


def export(game):
    return write_export(game, NAMES[: game.state.edition.players])


def file_of(game):
    return json.loads(export(game).data)


def first(file, type):
    return next(action for action in file["actions"] if action["type"] == type)


def then(file, *actions):
    """The file with further actions, numbered on."""
    numbered = [{"id": id, **action} for id, action in enumerate(actions, len(file["actions"]) + 1)]
    return file | {"actions": file["actions"] + numbered}


def read(file):
    return read_export(file if isinstance(file, bytes) else json.dumps(file).encode())


def refusal_of(file):
    with pytest.raises(Refused) as caught:
        read(file)
    assert str(caught.value.refusal).isprintable()
    return caught.value.refusal


def action_refused(file):
    """The id of the action that is refused, and the code of the cause."""
    refusal = refusal_of(file)
    return refusal.action, refusal.cause_code


def position(game):
    return notation.position(game.state, game.state.edition.seats) | {"tiles": game.state.board.tiles}
