"""Seats, offers, votes, undo, referees and forks through the API, with the races between them."""

from contextlib import aclosing
from datetime import timedelta

import pytest

from mag18 import BuyTrain, DraftMinor, EndGame
from mag18_api.v1 import table_commands_pb2 as roles
from mag18_api.v1 import table_events_pb2 as pb
from mag18_table.commands import (
    AddTime,
    EndPlay,
    ForfeitSeat,
    MoveForSeat,
    PausePlay,
    ReplacePlayer,
    ResumePlay,
    Rewind,
    SeatPlan,
)
from mag18_table.events import MovesUndone
from mag18_table.settings import LiveClock, TableSettings
from tests.mag18_game.tables import events, history, outcomes, serving, told, view_when
from tests.support import eventually
from tests.support.games import play_to_offer, start_game
from tests.support.services import api_error

PRIVATE = TableSettings(private=True)


@pytest.fixture
async def backend(store, redis_url):
    async with serving(redis_url, "routes") as backend:
        yield backend


async def test_an_invitation_shows_until_it_is_accepted_and_so_does_the_referee(backend):
    ada, bob, ref = [await backend.new_player() for _ in range(3)]
    seats = [SeatPlan(ada.account_id), SeatPlan(bob.account_id)]
    game_id = (await ada.client.games.create(2, PRIVATE, seats=seats, referees=[ref.account_id])).game_id
    view = await bob.client.views.get(game_id)
    assert (view.seats[1].invited.handle, view.seats[1].holder.handle) == (bob.handle, "")
    assert [referee.handle for referee in view.referees] == [ref.handle]
    with api_error("SEAT_IS_EMPTY"):
        await ada.client.games.start(game_id)
    await bob.client.games.join(game_id)
    assert (await ada.client.games.start(game_id)).status == pb.GAME_STATUS_PLAYING


async def test_an_offer_is_in_the_view_until_the_seller_accepts_it(backend):
    game = await start_game(backend.new_player, 2)
    offer, seller = await play_to_offer(game)
    made = await game.acting.client.games.play(game, offer)
    view = await seller.client.views.get(game.game_id, min_version=made.version)
    assert (view.proposal.kind, view.waiting_for) == (pb.PROPOSAL_KIND_TRAIN, [game.players.index(seller) + 1])
    accepted = await seller.client.games.answer(view, True)
    view = await seller.client.views.get(game.game_id, min_version=accepted.version)
    expected = {number: list(minor.trains) for number, minor in game.game.play(offer).minors.items()}
    assert {minor.minor: minor.trains for minor in view.position.minors} == expected
    assert seller.handle in told((await history(seller.client, game.game_id))[-1])


async def test_an_offer_cannot_be_accepted_after_an_undo(backend):
    game = await start_game(backend.new_player, 2)
    offer, seller = await play_to_offer(game)
    made = await game.acting.client.games.play(game, offer)
    await backend.admin.games.intervene(game.game_id, Rewind(game.version - 1), "A slip")
    with api_error("STALE_VERSION"):
        await seller.client.games.answer(made, True)
    with api_error("NO_PROPOSAL"):
        await seller.client.games.answer(game.game_id, True)


async def test_an_undo_is_followed_by_the_view_and_marked_in_the_history(backend):
    game = await start_game(backend.new_player, 2)
    ada, bob = game.players
    opening = await ada.client.views.get(game.game_id)
    for _ in range(2):
        await game.play()
    undone = await bob.client.games.answer(await ada.client.games.undo(game, 0), True)
    view = await ada.client.views.get(game.game_id, min_version=undone.version)
    assert (view.position, view.legal_moves) == (opening.position, opening.legal_moves)
    entries = await history(ada.client, game.game_id)
    assert [entry.version for entry in entries if entry.undone] == [game.version - 1, game.version]


async def test_of_an_undo_and_a_move_that_cross_on_two_replicas_only_one_happens(backend, redis_url):
    async with serving(redis_url) as replica:
        for _ in range(3):
            game = await start_game(backend.new_player, 2)
            await game.play()
            ada, bob = game.players[0].client, replica.admin.as_token(game.players[1].token)
            codes = await outcomes(ada.games.undo(game, game.version - 1), bob.games.play(game, game.next_move))
            assert sorted(codes) == ["OK", "STALE_VERSION"]
            assert len(await history(ada, game.game_id)) == game.version + 1


async def test_a_doubled_undo_happens_once(backend):
    game = await start_game(backend.new_player, 2)
    await game.play()
    games, target = game.players[0].client.games, game.version - 1
    assert sorted(await outcomes(games.undo(game, target), games.undo(game, target))) == ["OK", "STALE_VERSION"]
    with api_error("NOTHING_TO_UNDO"):
        await games.undo(game.game_id, target)
    assert len(events(await history(backend.admin, game.game_id), MovesUndone)) == 1


async def test_an_undo_past_a_replacement_leaves_the_newcomer_seated(backend):
    game, eve = await start_game(backend.new_player, 2), await backend.new_player()
    ada, bob = game.players
    for _ in range(2):
        await game.play()
    await backend.admin.games.intervene(game.game_id, ReplacePlayer(2, SeatPlan(eve.account_id)), "Gone away")
    await eve.client.games.join(game.game_id)
    asked = await ada.client.games.undo(game.game_id, 0)
    with api_error("NOT_SEATED"):
        await bob.client.games.answer(asked, True)
    undone = await eve.client.games.answer(asked, True)
    assert (await ada.client.views.get(game.game_id, min_version=undone.version)).seats[1].holder.handle == eve.handle
    assert sum(entry.undone for entry in await history(ada.client, game.game_id)) == 2


async def test_a_replaced_players_open_streams_give_and_take_nothing_more(backend):
    game = await start_game(backend.new_player, 2, PRIVATE)
    ada = game.players[0].client
    async with ada.games.stream() as moves, aclosing(ada.views.watch(game.game_id)) as watch:
        with api_error("WRONG_STEP"):
            await moves.play(game, BuyTrain(2))
        await anext(watch)
        replaced = await backend.admin.games.intervene(game.game_id, ReplacePlayer(1, SeatPlan()), "Gone away")
        with api_error("NO_SUCH_GAME"):
            await moves.play(replaced, game.next_move)
        with api_error("NO_SUCH_GAME"):
            await anext(watch)


async def test_a_resigned_seat_is_played_by_the_backend_and_ranks_last(backend):
    game = await start_game(backend.new_player)
    await game.acting.client.games.resign(game.game_id)
    view = await view_when(backend.admin, game.game_id, lambda view: view.waiting_for == [2])
    assert (view.seats[0].resigned, view.seats[0].place) == (True, 3)
    assert (await history(backend.admin, game.game_id))[-1].role == roles.ROLE_NEUTRAL


async def test_built_in_bots_answer_offers_undos_and_votes(backend):
    game = await start_game(backend.new_player, 2)
    offer, seller = await play_to_offer(game)
    bot = ReplacePlayer(game.players.index(seller) + 1, SeatPlan(bot="random"))
    await backend.admin.games.intervene(game.game_id, bot, "Gone away")
    games = game.acting.client.games

    async def answered(asking):
        asked = await asking
        await view_when(backend.admin, game.game_id, lambda view: view.version > asked.version)
        answer = (await history(backend.admin, game.game_id))[asked.version]
        assert answer.role == roles.ROLE_BOT
        return answer.command.answer_proposal.accept

    assert not await answered(games.play(game.game_id, offer))
    assert await answered(games.propose_pause(game.game_id))
    await games.resume(game.game_id)
    entries = await history(backend.admin, game.game_id)
    own_pick = next(e.version for e in entries if e.command.HasField("play_move") and e.handle == game.acting.handle)
    assert await answered(games.undo(game.game_id, own_pick - 1))
    assert await answered(games.play(game.game_id, EndGame()))
    assert (await backend.admin.views.get(game.game_id)).status == pb.GAME_STATUS_FINISHED


async def test_each_act_of_a_referee_is_in_the_history_with_their_name_and_reason(backend):
    ref, hour = await backend.new_player(), timedelta(hours=1)
    game = await start_game(backend.new_player, 3, TableSettings(clock=LiveClock(hour)), referees=[ref.account_id])
    acts = [MoveForSeat(), Rewind(0), PausePlay(), ResumePlay(), AddTime(2, hour), ForfeitSeat(3)]
    acts += [ReplacePlayer(2, SeatPlan()), EndPlay()]
    for number, act in enumerate(acts):
        await ref.client.games.intervene(game.game_id, act, f"Reason {number}")
    entries = (await history(ref.client, game.game_id))[game.version :]
    assert [(entry.role, entry.handle) for entry in entries] == [(roles.ROLE_REFEREE, ref.handle)] * len(acts)
    assert all(f"Reason {n}" in told(entry) and ref.handle in told(entry) for n, entry in enumerate(entries))
    view = await ref.client.views.get(game.game_id)
    assert (view.status, view.seats[2].forfeited) == (pb.GAME_STATUS_FINISHED, True)
    assert view.seats[1].clock.left.ToTimedelta() > hour


async def test_a_referee_lists_their_stalled_games(backend):
    ref = await backend.new_player()
    game = await start_game(backend.new_player, 2, PRIVATE, referees=[ref.account_id])

    async def stalled(**time):
        listed = ref.client.views.list_games(refereed_by_me=True, stalled_for=timedelta(**time))
        return [each.game_id async for each in listed]

    assert await eventually(lambda: stalled(milliseconds=1)) == [game.game_id]
    assert await stalled(hours=1) == []


async def test_a_spectator_forks_a_past_version_into_a_separate_game(backend):
    game, eve = await start_game(backend.new_player, 2), await backend.new_player()
    version = (await game.play(DraftMinor(1))).version
    await game.play(DraftMinor(2))
    fork = await eve.client.games.fork(game.game_id, version)
    view, then = await eve.client.views.get(fork.game_id), await eve.client.views.get(game.game_id, at_version=version)
    assert (view.position, view.origin.forked_from) == (then.position, game.game_id)
    await eve.client.games.play(fork, DraftMinor(3))
    assert (await eve.client.views.get(game.game_id)).version == game.version
    with api_error("NO_SUCH_VERSION"):
        await eve.client.games.fork(game.game_id, game.version + 1)


async def test_a_private_game_and_its_fork_do_not_exist_for_a_stranger(backend):
    game, eve = await start_game(backend.new_player, 2, PRIVATE), await backend.new_player()
    ada = game.players[0].client
    fork = await ada.games.fork(game.game_id, game.version)

    def reads(client, game_id):
        return outcomes(
            client.views.get(game_id),
            client.views.get(game_id, at_version=1),
            client.views.components(game_id),
            history(client, game_id),
            first(client.views.watch(game_id)),
            first(client.chat.list(game_id)),
            first(client.chat.watch(game_id)),
            first(client.exports.ledger(game_id)),
            client.exports.series(game_id),
            *(client.exports.game(game_id, format) for format in ("audit", "ledger")),
            client.drawings.board(game_id),
            client.games.fork(game_id, game.version),
        )

    async def first(stream):
        async with aclosing(stream):
            return await anext(stream, None)

    await ada.chat.post(game.game_id, "Hush")
    assert set(await reads(ada, game.game_id)) == {"OK"}
    for game_id in (game.game_id, fork.game_id):
        assert set(await reads(eve.client, game_id)) == {"NO_SUCH_GAME"}
    assert (
        await outcomes(eve.client.exports.game(game.game_id, "18xx"), eve.client.routes.suggest(game.game_id))
        == ["NO_SUCH_GAME"] * 2
    )
    assert [each async for each in eve.client.views.list_games()] == []
