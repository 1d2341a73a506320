"""Titles, invitation links, rematches, absent players, crossing votes and notes, through the API."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from mag18 import EndGame
from mag18_api.v1 import table_events_pb2 as pb
from mag18_audit import read_audit_file, verify
from mag18_client import SeatPlan, TableSettings
from mag18_store.logs import Logs
from mag18_table.commands import WarnAbsentPlayer
from tests.mag18_game.tables import history, outcomes, serving, told, view_when
from tests.support import eventually
from tests.support.games import start_game
from tests.support.scribe import KEY, Scribe
from tests.support.services import api_error

PRIVATE = TableSettings(private=True)


@pytest.fixture
async def backend(store, redis_url):
    async with serving(redis_url) as backend:
        yield backend


async def verified(backend, game_id):
    file = (await backend.admin.exports.game(game_id, "audit")).data
    verify(read_audit_file(file), [KEY.public, backend.runtime.signer.public])
    return file


async def logged(store, game_id):
    return b"".join(await Logs(store, "game").read(game_id))


async def test_a_link_seats_whoever_has_it_until_the_host_replaces_it_and_is_stored_nowhere(backend, store):
    ada, bob, cyd = [(await backend.new_player()).client.games for _ in range(3)]
    game_id = (await ada.create(4, PRIVATE, title="Friday", min_players=2)).game_id
    assert await ada.link(game_id) is None
    first = await ada.new_link(game_id)
    assert await ada.link(game_id) == first
    terms = await bob.preview(first.url)
    assert (terms.title, terms.min_players, terms.settings.private) == ("Friday", 2, True)
    await bob.join(f"<{first.url}>.")
    second = await ada.new_link(game_id)
    for bad in (first.url, second.url[:-1], second.url.replace(game_id, "nosuchgame")):
        assert await outcomes(cyd.preview(bad), cyd.join(bad)) == ["BAD_INVITATION_LINK"] * 2
    assert await outcomes(cyd.join(game_id), bob.join(second.url), bob.preview(first.url)) == [
        "NO_SUCH_GAME",
        "ONE_SEAT_EACH",
        "OK",
    ]
    await cyd.join(second.url)
    await ada.remove(game_id, 3)
    with api_error("BAD_INVITATION_LINK"):
        await cyd.join(second.url)
    await ada.start(game_id)
    assert await ada.link(game_id) is None
    view = await backend.admin.views.get(game_id)
    assert (len(view.seats), (await backend.admin.views.components(game_id)).edition) == (2, "two_player")
    shown = [await logged(store, game_id), await verified(backend, game_id), view.SerializeToString()]
    assert not any(word.encode() in each for each in shown for word in (first.secret, second.secret))
    assert [b"Friday" in each for each in shown] == [False, False, True]


async def test_a_title_is_tidied_settled_at_the_start_and_erased_with_its_author(backend, store):
    ada, bob = await backend.new_player(), await backend.new_player()
    for bad in ("x" * 81, "\x1b[2J"):
        with api_error("BAD_TITLE"):
            await ada.client.games.create(2, title=bad)
    game_id = (await ada.client.games.create(2, title="Ada's")).game_id
    assert await ada.client.games.set_title(game_id, "\ufeff Ada and\n\u202eBe\u0301la ") == "Ada and Béla"
    await bob.client.games.join(game_id)
    await bob.client.games.start(game_id)
    with api_error("WRONG_STATUS"):
        await ada.client.games.set_title(game_id, "Too late")

    async def listed():
        return [game.title async for game in bob.client.views.list_games(mine=True)]

    assert await eventually(listed) == ["Ada and Béla"]
    await ada.client.games.set_note(game_id, "Béla always dumps")
    assert len(await store.scan("side:*title*") | await store.scan("side:*notes*")) == 3
    await backend.admin.accounts.erase(ada.account_id)
    await view_when(bob.client, game_id, lambda view: not view.title)

    async def is_gone():
        return not await store.scan("side:*title*") | await store.scan("side:*notes*")

    await eventually(is_gone)


async def test_an_admin_may_take_a_title_away_but_not_write_one(backend):
    game_id = (await (await backend.new_player()).client.games.create(2, title="Rude")).game_id
    with api_error("NOT_HOST"):
        await backend.admin.games.set_title(game_id, "Polite")
    await backend.admin.games.set_title(game_id, "")
    assert not (await backend.admin.views.get(game_id)).title


async def test_players_who_ask_for_a_rematch_together_meet_in_one_game(backend):
    game = await start_game(backend.new_player, 2, PRIVATE)
    ada, bob = (player.client.games for player in game.players)
    await ada.resign(game.game_id)
    asked = await asyncio.gather(*(games.rematch(game.game_id) for games in (ada, bob, ada)))
    (again,) = set(asked)
    view = await backend.admin.views.get(again)
    assert [seat.holder.handle for seat in view.seats] == [player.handle for player in reversed(game.players)]
    assert (view.rematch_of, view.settings.private) == (game.game_id, True)
    await verified(backend, again)
    assert "OK" in await outcomes(ada.cancel(again), bob.cancel(again))
    assert await ada.rematch(game.game_id) != again


async def test_answers_that_cross_all_count_but_none_lands_on_another_proposal(backend):
    game = await start_game(backend.new_player, 4)
    ada, bob, cyd, dan = (player.client.games for player in game.players)
    pause = await ada.propose_pause(game.game_id)
    await bob.answer(pause, True)
    with api_error("STALE_VERSION"):
        await bob.answer(pause, True)
    await ada.withdraw(game.game_id)
    end = await ada.play(game.game_id, EndGame())
    with api_error("STALE_VERSION"):
        await cyd.answer(pause, True)
    assert await outcomes(*(games.answer(end, True) for games in (bob, cyd, dan))) == ["OK"] * 3
    assert (await backend.admin.views.get(game.game_id)).end_reason == pb.END_REASON_AGREED
    await verified(backend, game.game_id)


async def test_the_rest_give_an_absent_players_seat_to_a_bot_which_plays_on(backend, store):
    ada, bob, cyd = players = [await backend.new_player() for _ in range(3)]
    scribe = Scribe()
    scribe.now = datetime.now(UTC) - timedelta(days=11)
    scribe.start([player.account_id for player in players]).now += timedelta(days=7)
    await scribe.send(bob.account_id, WarnAbsentPlayer(1)).save(store)
    vote = await bob.client.games.propose_replacement("game-1", 1, SeatPlan(bot="random"))
    await cyd.client.games.answer(vote, True)
    await view_when(bob.client, "game-1", lambda view: view.waiting_for == [2])
    assert f"{ada.handle} is removed from seat 1. The random bot takes seat 1." in told(
        (await history(bob.client, "game-1"))[vote.version]
    )
    await verified(backend, "game-1")


async def test_a_note_is_its_writers_alone_and_one_device_cannot_overwrite_another(backend, store):
    game = await start_game(backend.new_player, 2)
    ada, bob = (player.client.games for player in game.players)
    first = await ada.set_note(game.game_id, "Buy SIK\nSell MAVAG", expected_revision=0)
    assert await ada.set_note(game.game_id, first.text, expected_revision=0) == first == await ada.note(game.game_id)
    with api_error("NOTE_HAS_CHANGED"):
        await ada.set_note(game.game_id, "From the phone", expected_revision=0)
    assert [(await games.note(game.game_id)).text for games in (bob, backend.admin.games)] == ["", ""]
    assert (await backend.admin.views.get(game.game_id)).version == game.version
    assert "OK" not in await outcomes(ada.set_note(game.game_id, "x" * 10_001), ada.set_note("nosuchgame", "x"))
    with api_error("NO_SUCH_GAME"):
        await ada.note("nosuchgame")
    await ada.set_note(game.game_id, "")
    assert not await store.scan("side:*notes*")
