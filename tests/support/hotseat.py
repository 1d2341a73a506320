"""A game that one client plays alone, with moves picked from those that the server lists."""

from mag18_client.choosing import play_out
from mag18_table.commands import SeatPlan


async def started_game(client):
    """The view of a new game of two, in which the client holds both seats."""
    me = SeatPlan((await client.accounts.who_am_i()).account.account_id)
    created = await client.games.create(2, seats=[me, me], hotseat=True, seed=18)
    started = await client.games.start(created.game_id)
    return await client.views.get(started.game_id, min_version=started.version)


def play_alone(client, game, dice):
    return play_out(game, dict.fromkeys((1, 2), client.games), dice)
