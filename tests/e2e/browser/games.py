"""Games at interesting positions, reached by bots and then imported."""

import re
from functools import cache

from mag18 import BuyTrainFromMinor, Game, GreedyBot, LayTile, Move, play_game
from mag18.rules.tiles import outcome_of
from mag18.site import write_export
from mag18_api.convert import from_proto
from mag18_table.commands import SeatPlan
from mag18_table.settings import TableSettings


@cache
def whole_game(players):
    return play_game([GreedyBot()] * players, seed=1)


def first_position(wanted, players=2):
    """The first position of a game between bots whose state is `wanted`."""
    game = Game.from_opening(whole_game(players).opening)
    for move, events in whole_game(players).history:
        if wanted(game.state):
            return game
        game = game.remember(move, events)
    raise LookupError("no such position")


async def seated_at(game, players, *, names=None, settings=None):
    """Store the game with a player or a bot's name in each seat, and give its view. The first is a player."""
    host, seats = players[0], game.state.edition.seats
    file = write_export(game, names or [f"Player {seat}" for seat in seats]).data
    plans = [SeatPlan(bot=each) if isinstance(each, str) else SeatPlan(each.account_id) for each in players]
    hotseat = players.count(host) > 1
    result = (
        await host.client.games.import_game(file, settings or TableSettings(), seats=plans, hotseat=hotseat)
    ).result
    for guest in players:
        if guest is not host and not isinstance(guest, str):
            result = await guest.client.games.join(result.game_id)
    return await host.client.views.get(result.game_id, min_version=result.version)


def as_offered(game, move):
    """Of the rotations of a tile that come to the same, the page offers the first."""
    if not isinstance(move, LayTile):
        return move
    outcomes = {
        lay: outcome_of(game.state.board, lay.hex, lay.tile, lay.rotation)
        for lay in game.legal_moves
        if isinstance(lay, LayTile) and (lay.hex, lay.supporter) == (move.hex, move.supporter)
    }
    return next(lay for lay, outcome in outcomes.items() if outcome == outcomes[move])


def draft(minor):
    return re.compile(f"^Draft minor {minor},")


async def two_at_a_table(visit, new_player, game):
    players = [await new_player(), await new_player()]
    view = await seated_at(game, players)
    return view, *[await visit(player, f"games/{view.game_id}") for player in players]


def others_trains(state):
    offers = [move for move in Game(state).legal_moves if isinstance(move, BuyTrainFromMinor)]
    return [move for move in offers if state.minors[move.seller].owner != state.to_act]


async def zones_sent(player, game_id):
    """The time zones that the game's log holds."""
    entries = [entry async for entry in player.client.views.history(game_id)]
    return {zone for entry in entries for zone in re.findall(r'time_zone: "(.+)"', str(entry))}


async def moves_since(player, view):
    entries = [entry async for entry in player.client.views.history(view.game_id)]
    played = [entry.command for entry in entries if entry.version > view.version]
    return [from_proto(command.play_move.move, Move) for command in played if command.HasField("play_move")]
