"""Talk at a game's table."""

import asyncio
from contextlib import aclosing

import pytest

from mag18_api.v1 import chat_service_pb2 as pb
from mag18_client import Client
from mag18_messaging import chat_store
from mag18_messaging.chat import MAX_MESSAGE_CHARS
from mag18_table.commands import ReplacePlayer, SeatPlan
from mag18_table.settings import TableSettings
from tests.support import eventually
from tests.support.games import start_game as start
from tests.support.services import api_error, hosted


async def texts(player, game, **options):
    return [message.text async for message in player.client.chat.list(game.game_id, **options)]


async def test_players_write_and_spectators_read_and_no_move_goes_stale(backend, start_game):
    game, spectator = await start_game(), await backend.new_player()
    ada, text = game.players[0], "<b>Jó játékot</b> @everyone\n🚂"
    posted = await ada.client.chat.post(game.game_id, text)
    assert (posted.version, posted.handle, posted.text) == (1, ada.handle, text)
    assert [message async for message in spectator.client.chat.list(game.game_id)] == [posted]
    with api_error("NOT_SEATED"):
        await spectator.client.chat.post(game.game_id, "Buy SIK")
    await game.play()


async def test_a_retry_is_posted_once_and_a_crowd_in_some_order(start_game):
    game = await start_game()
    chat = game.players[0].client.chat
    posted = await asyncio.gather(*(chat.post(game.game_id, f"{n % 4}", request_id=f"r{n % 4}") for n in range(8)))
    assert posted[:4] == posted[4:]
    assert sorted(message.version for message in posted[:4]) == [1, 2, 3, 4]
    with api_error("REQUEST_ID_REUSED"):
        await chat.post(game.game_id, "Another", request_id="r0")


@pytest.mark.parametrize(("newest_first", "pages"), [(False, ["01", "23", "4"]), (True, ["43", "21", "0"])])
async def test_chat_is_paged_from_either_end(start_game, newest_first, pages):
    game = await start_game(2)
    client = game.players[0].client
    for number in range(5):
        await client.chat.post(game.game_id, str(number))
    request = pb.ListChatRequest(game_id=game.game_id, page_size=2, newest_first=newest_first)
    listed = [page.messages async for page in client.connection.pages(request, pb.ListChatResponse)]
    assert ["".join(message.text for message in page) for page in listed] == pages


async def test_a_watch_resumes_and_ends_before_a_replaced_player_hears_more(backend, start_game):
    game = await start_game(2, TableSettings(private=True))
    ada, bob = game.players
    for text in ("one", "two"):
        await ada.client.chat.post(game.game_id, text)
    async with aclosing(bob.client.chat.watch(game.game_id, after_version=1)) as watch:
        assert (await anext(watch)).text == "two"
        await ada.client.chat.post(game.game_id, "three")
        assert (await anext(watch)).text == "three"
        await backend.admin.games.intervene(game.game_id, ReplacePlayer(2, SeatPlan()), "Rude")
        await ada.client.chat.post(game.game_id, "At last")
        with api_error("NO_SUCH_GAME"):
            await anext(watch)


async def test_chat_is_limited_in_length_number_and_rate(store, redis_url, monkeypatch):
    monkeypatch.setattr(chat_store, "MAX_MESSAGES", 2)
    async with hosted(redis_url, "game", "projection", "messaging", chat_per_minute=3) as backend:
        game = await start(backend.new_player, 2)
        ada, bob = game.players
        for text in ("", " \n", "x" * (MAX_MESSAGE_CHARS + 1)):
            with api_error("OUT_OF_RANGE"):
                await ada.client.chat.post(game.game_id, text)
        for text in ("ő" * MAX_MESSAGE_CHARS, "two"):
            await ada.client.chat.post(game.game_id, text, request_id=str(len(text)))
        with api_error("CHAT_IS_FULL"):
            await ada.client.chat.post(game.game_id, "three")
        async with Client(backend.runtime.grpc_address, ada.token, retry_seconds=0) as impatient:
            with api_error("TOO_MUCH_CHAT", limit=3):
                await impatient.chat.post(game.game_id, "four")
            assert (await impatient.chat.post(game.game_id, "two", request_id="3")).version == 2
        await bob.client.chat.post(game.game_id, "Each account has its own limits")


async def test_an_accounts_messages_are_erased_with_it(backend, start_game, store):
    game = await start_game(2)
    ada, bob = game.players
    await bob.client.chat.post(game.game_id, "stays")
    await ada.client.chat.post(game.game_id, "goes")
    await backend.admin.accounts.erase(ada.account_id)

    async def forgotten():
        return not await store.scan(f"side:*chat[-t][re]*{ada.account_id}")

    await eventually(forgotten)
    assert await texts(bob, game) == ["stays"]
    assert (await bob.client.chat.post(game.game_id, "next")).version == 3
