"""What waits for an account, across its games."""

from contextlib import aclosing
from datetime import timedelta

import pytest

from mag18 import EndGame
from mag18_api.v1 import inbox_service_pb2 as pb
from mag18_messaging import inbox
from mag18_shared.game_lists import GameLists
from mag18_table.commands import SeatPlan
from mag18_table.settings import SlowClock, TableSettings
from tests.mag18_game.tables import serving
from tests.mag18_projection.reading import differences
from tests.support import eventually, games
from tests.support.games import play_to_offer


@pytest.fixture
async def backend(store, redis_url):
    async with serving(redis_url) as backend:
        yield backend


async def inbox_shows(player, *expected):
    """Wait until the inbox has these kinds of item for these games, in this order. Gives the items."""
    items = []

    async def matches():
        items[:] = [item async for item in player.client.inbox.list()]
        return [(item.kind, item.game_id) for item in items] == list(expected)

    await eventually(matches)
    return items


async def test_an_inbox_lists_turns_and_invitations_with_the_longest_wait_first(start_game):
    game = await start_game(2, TableSettings(clock=SlowClock(timedelta(days=1))))
    ada, bob = game.players
    seats = [SeatPlan(bob.account_id), SeatPlan(ada.account_id)]
    other = await bob.client.games.create(2, TableSettings(private=True), seats=seats)
    turn, invitation = await inbox_shows(
        ada, (pb.INBOX_KIND_TURN, game.game_id), (pb.INBOX_KIND_INVITATION, other.game_id)
    )
    assert (turn.version, turn.seat, turn.round_name, invitation.seat) == (game.version, 1, "Draft", 2)
    assert turn.deadline.ToDatetime() - turn.updated_at.ToDatetime() == timedelta(days=1)
    pages = ada.client.connection.pages(pb.ListInboxRequest(page_size=1), pb.ListInboxResponse)
    assert [list(page.items) async for page in pages] == [[turn], [invitation]]
    await bob.client.games.cancel(other.game_id)
    await inbox_shows(ada, (pb.INBOX_KIND_TURN, game.game_id))


async def test_an_offer_and_a_vote_wait_for_those_who_are_asked(start_game):
    game = await start_game(2)
    offer, seller = await play_to_offer(game)
    await game.acting.client.games.play(game, offer)
    await inbox_shows(seller, (pb.INBOX_KIND_OFFER, game.game_id))
    await inbox_shows(game.acting)
    await seller.client.games.answer(game.game_id, False)
    await seller.client.games.play(game.game_id, EndGame())
    await inbox_shows(game.acting, (pb.INBOX_KIND_VOTE, game.game_id))


async def test_a_watch_sends_what_waits_now_and_then_the_changes(start_game):
    game = await start_game(2)
    ada, bob = game.players
    await inbox_shows(ada, (pb.INBOX_KIND_TURN, game.game_id))
    await inbox_shows(bob)
    async with aclosing(ada.client.inbox.watch()) as adas, aclosing(bob.client.inbox.watch()) as bobs:
        whole = await anext(adas)
        assert (whole.first, [item.game_id for item in whole.items]) == (True, [game.game_id])
        assert await anext(bobs) == pb.WatchInboxResponse(first=True)
        await game.play()
        assert await anext(adas) == pb.WatchInboxResponse(cleared_game_ids=[game.game_id])
        change = await anext(bobs)
        assert (change.first, [item.version for item in change.items]) == (False, [game.version])


async def test_no_number_of_invitations_hides_a_turn_and_a_page_reads_only_its_own_games(backend, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_WATCHED", 5)
    stranger, started = await backend.new_player(), await games.start_game(backend.new_player)
    ada = started.players[1]
    invited = [(await stranger.client.games.create(2, seats=[SeatPlan(ada.account_id)])).game_id for _ in range(12)]
    await started.play()
    assert await differences(backend.admin) == []
    read, values = [], GameLists.values
    monkeypatch.setattr(GameLists, "values", lambda self, ids: values(self, read.extend(ids := list(ids)) or ids))
    pages = ada.client.connection.pages(pb.ListInboxRequest(page_size=3), pb.ListInboxResponse)
    assert [item.game_id async for page in pages for item in page.items] == read == [started.game_id, *invited]
    async with aclosing(ada.client.inbox.watch()) as watch:
        assert [item.game_id for item in (await anext(watch)).items] == [started.game_id, *invited[:5]]
