"""The event feed: what it tells, and to whom."""

from datetime import UTC, datetime, timedelta

import pytest

from mag18 import EndGame
from mag18_api.v1.game_service_pb2 import ForkGameRequest, ForkGameResponse
from mag18_shared.games import GameReader
from mag18_store.repository import Repository, Request
from mag18_store.signing import PrivateKey
from mag18_table.commands import Actor, CreateGame, EndPlay, JoinGame, ReplacePlayer, Rewind, Role, SeatPlan, StartGame
from mag18_table.decide import decide_all
from mag18_table.settings import LiveClock, TableSettings
from tests.mag18_game.tables import begun_two_hours_ago
from tests.support import eventually
from tests.support.feeds import watching
from tests.support.games import play_to_offer, scripted
from tests.support.services import SIGNING_KEY, api_error
from tests.support.tournaments import open_cup

PRIVATE = TableSettings(private=True)


def handles(event):
    return [player.handle for player in event.players]


async def test_a_public_game_is_told_from_creation_to_reopening_without_a_token(backend):
    ada, bob = await backend.new_player("Ada"), await backend.new_player("Bob")
    games, settings = ada.client.games, TableSettings(clock=LiveClock(timedelta(hours=1)))
    async with (
        watching(backend.nobody, account_ids=[ada.account_id, "bob"]) as both,
        watching(bob.client) as own,
        watching(backend.nobody, lobby=True) as lobby,
    ):
        game_id = (await games.create(2, settings, seats=[SeatPlan(ada.account_id), SeatPlan(bob.account_id)])).game_id
        await bob.client.games.join(game_id)
        started = await games.start(game_id)
        await games.play(game_id, EndGame())
        ended = await bob.client.games.answer(game_id, accept=True)
        await backend.admin.games.intervene(game_id, Rewind(started.version), "Ended by mistake")
        await backend.admin.games.intervene(game_id, EndPlay(), "Not so")
        for heard in (both, own, lobby):
            await heard.until("game_finished", 2)
    assert both.kinds == [
        *("game_created", "seats_changed", "table_full", "game_started", "turn", "vote", "game_finished"),
        *("game_reopened", "turn", "game_finished"),
    ]
    assert own.kinds == [kind for kind in both.kinds if kind != "turn"]
    assert lobby.kinds == [kind for kind in own.kinds if kind != "vote"]
    created, turn, vote, finished = (both.events[at] for at in (0, 4, 5, 6))
    assert [(player.handle, player.invited) for player in created.players] == [("Ada", False), ("Bob", True)]
    assert (handles(turn), turn.version, turn.round_name, handles(vote)) == (["Ada"], started.version, "Draft", ["Bob"])
    assert turn.players[0].deadline.ToDatetime() - turn.time.ToDatetime() == timedelta(hours=1)
    assert (finished.version, [player.place for player in finished.players]) == (ended.version, [1, 1])
    assert len({event.event_id for event in both.events}) == len(both.events)


async def test_a_turn_is_told_each_time_that_the_seat_to_act_changes_however_fast_the_moves(backend, start_game):
    game = await start_game()
    async with watching(backend.nobody, game_ids=[game.game_id], kinds=["turn", "offer"]) as heard:
        first_version = game.version
        offer, seller = await play_to_offer(game)
        await game.acting.client.games.play(game, offer)
        assert handles(await heard.until("offer")) == [seller.handle]
        await seller.client.games.answer(game.game_id, accept=False)
        await eventually(lambda: heard.kinds[-1] == "turn")
    seats = [scripted().rewind(moves).to_act for moves in range(len(game.game.history) + 1)]
    changes = [(first_version + at, seat) for at, seat in enumerate(seats) if at and seat != seats[at - 1]]
    told = [(event.version, event.players[0].seat) for event in heard.events[:-2] if event.version > first_version]
    assert told == changes
    assert len(changes) < len(seats) - 1


async def test_a_fork_tells_of_none_of_the_turns_that_it_copied(backend, start_game):
    game = await start_game()
    await game.play_until(lambda played: len(played.history) == 4)
    eve = await backend.new_player()
    async with watching(eve.client) as heard:
        request = ForkGameRequest(game_id=game.game_id, at_version=game.version)
        fork = (await eve.client.connection.call(request, ForkGameResponse, attempt_seconds=120)).result
        await eve.client.games.play(fork, game.next_move)
        await eve.client.games.propose_pause(fork.game_id)
        await heard.until("game_paused")
    assert heard.kinds == ["game_created", "turn", "turn", "game_paused"]


async def test_a_private_game_is_told_only_to_those_who_may_read_it_when_it_is_sent(backend, start_game):
    game, stranger = await start_game(2, PRIVATE), await backend.new_player()
    ada, bob = game.players
    for client in (stranger.client, backend.nobody):
        with api_error("NO_SUCH_GAME"):
            await anext(client.feed.watch(game_ids=[game.game_id]))
    everything = {"account_ids": [ada.account_id, bob.account_id], "lobby": True}
    async with watching(bob.client, game_ids=[game.game_id]) as before:
        pass
    async with watching(stranger.client, **everything) as outside, watching(ada.client, **everything) as inside:
        await game.play()
        await ada.client.chat.post(game.game_id, f"Your move, @{bob.handle}")
        await backend.admin.games.intervene(game.game_id, ReplacePlayer(2, SeatPlan(bot="random")), "Gone")
        await eventually(lambda: "mention" in inside.kinds and any(p.bot for e in inside.events for p in e.players))
        resumed = {"game_ids": [game.game_id], "cursor": before.cursor, "with_versions": True, **everything}
        async with watching(bob.client, **resumed) as replaced:
            public = await ada.client.games.create(2)
            await outside.until("game_created")
            await replaced.until("game_created")
    for heard in (outside, replaced):
        assert [event.game_id for event in heard.events] == [public.game_id]
        assert not any(message.versions for message in heard.messages)


async def test_a_mention_comes_once_with_its_text_and_goes_with_its_author(backend, start_game, store):
    game = await start_game()
    ada, bob, _ = game.players
    only = {"account_ids": [bob.account_id, ada.account_id], "kinds": ["mention", "vote"]}
    async with watching(bob.client, **only) as heard, watching(backend.nobody, **only) as visitor:
        for _ in range(2):
            await ada.client.chat.post(game.game_id, f"Hello @{bob.handle.upper()}!", request_id="once")
        await ada.client.chat.post(game.game_id, f"{bob.handle}, @{bob.handle}x, @{ada.handle}, @everyone")
        await ada.client.games.propose_pause(game.game_id)
        await heard.until("vote")
        await visitor.until("vote")
    assert (heard.kinds, visitor.kinds) == (["mention", "vote"], ["vote"])
    mention = heard.events[0]
    assert (handles(mention), mention.chat.handle, mention.chat.text[:5]) == ([bob.handle], ada.handle, "Hello")
    await backend.admin.accounts.erase(ada.account_id)

    async def erased():
        return not [message async for message in bob.client.chat.list(game.game_id)]

    await eventually(erased)
    async with watching(bob.client, cursor=heard.messages[0].cursor, **only) as again:
        await again.until("vote")
    assert again.kinds == ["vote"]


async def test_one_watch_has_the_versions_of_many_games_and_their_chats(backend, start_game):
    games = [await start_game(2) for _ in range(7)]
    async with watching(backend.admin, game_ids=[game.game_id for game in games], with_versions=True) as heard:

        def latest():
            return {v.game_id: (v.version, v.chat_version) for message in heard.messages for v in message.versions}

        await eventually(lambda: latest() == {game.game_id: (game.version, 0) for game in games})
        for game in games:
            await game.play()
            await game.acting.client.chat.post(game.game_id, "Hello")
        await eventually(lambda: latest() == {game.game_id: (game.version, 1) for game in games})


async def test_a_clock_that_runs_low_is_told_once_by_two_replicas(serve, store):
    async with serve(), serve() as backend:
        ada = await backend.new_player()
        async with watching(ada.client, kinds=["time_short", "game_finished"]) as heard:
            await begun_two_hours_ago(store, "old", ada.account_id, timedelta(hours=2, minutes=30))
            await heard.until("time_short")
            await backend.admin.games.intervene("old", EndPlay(), "Enough")
            await heard.until("game_finished")
    assert heard.kinds == ["time_short", "game_finished"]


async def begun_long_ago(store, host, guest):
    then = datetime.now(UTC) - timedelta(days=8)
    repository = Repository(GameReader(store), PrivateKey.from_text(SIGNING_KEY), clock=lambda: then)
    create = CreateGame(2, TableSettings(), (SeatPlan(host.account_id), SeatPlan(guest.account_id)))

    def request(player, *commands):
        actor = Actor(Role.PLAYER, player.account_id)
        return Request(player.account_id, "once", lambda table, now: decide_all(table, commands, actor, now), bool)

    await repository.create("old", request(host, create))
    await repository.submit("old", request(guest, JoinGame(), StartGame()))
    return "old"


async def test_an_absent_player_hears_of_their_warning(serve, receiver, store):
    async with serve() as backend:
        ada, bob = await backend.new_player("Ada"), await backend.new_player()
        await ada.client.inbox.set_webhook(receiver.url, "slack")
        async with watching(ada.client) as heard:
            game_id = await begun_long_ago(store, ada, bob)
            await bob.client.games.warn_absent(game_id, 1)
            warning = await heard.until("absence_warned")
        await eventually(lambda: any(b"you may lose your seat" in post.body for post in receiver.posts))
    assert (handles(warning), warning.deadline.seconds > warning.time.seconds) == (["Ada"], True)


async def test_a_tournament_is_told_with_its_games_and_to_its_entrants(serve):
    async with serve("tournament") as backend:
        cup = await open_cup(backend.new_player, 4, title="Spring", rounds=1, check_in_time=timedelta(hours=1))
        async with (
            watching(backend.nobody, tournament_ids=[cup.id], with_versions=True) as heard,
            watching(cup.players[1].client) as entrant,
        ):
            await cup.host.advance(cup.id)
            check_in = await entrant.until("check_in")
            for number in cup.players:
                await cup.of(number).check_in(cup.id)
            await cup.host.advance(cup.id)
            await heard.until("turn")
            for text in ("Lunch", "Dinner"):
                last = await cup.host.announce(cup.id, text)
            await eventually(lambda: any(v.version == last.version for m in heard.messages for v in m.versions))
            await cup.end(1, 1)
            await heard.until("tournament_finished")
            await entrant.until("tournament_finished")
    assert (check_in.title, check_in.round, check_in.HasField("deadline")) == ("Spring", 1, True)
    own = [kind for kind, event in zip(heard.kinds, heard.events, strict=True) if not event.game_id]
    assert own[-4:] == ["check_in", "round_seated", "standings_changed", "tournament_finished"]
    assert [event.text for event in entrant.events if event.text] == ["Lunch", "Dinner"]
    assert "round_seated" in entrant.kinds
    assert "standings_changed" not in entrant.kinds


async def test_a_private_tournament_is_not_told_to_those_who_follow_its_players(serve):
    async with serve("tournament") as backend:
        cup = await open_cup(backend.new_player, 4, game=PRIVATE)
        ada = cup.players[1]
        async with (
            watching(backend.nobody, account_ids=[ada.account_id], lobby=True) as visitor,
            watching(ada.client) as own,
        ):
            await cup.host.announce(cup.id, "A secret")
            assert (await own.until("announcement")).private
            await ada.client.games.create(2)
            await visitor.until("game_created")
    assert visitor.kinds == ["game_created"]


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        ({}, "TOKEN_MISSING"),
        ({"account_ids": ["Ada"]}, "NO_SUCH_ACCOUNT"),
        ({"game_ids": ["a game"]}, "MALFORMED_ID"),
        ({"tournament_ids": ["none"]}, "NO_SUCH_TOURNAMENT"),
        ({"lobby": True, "kinds": ["turns"]}, "MALFORMED_FIELD"),
        ({"lobby": True, "kinds": ["turn"]}, "MALFORMED_FIELD"),
        ({"lobby": True, "game_ids": ["any"], "kinds": ["round_seated"]}, "MALFORMED_FIELD"),
        ({"lobby": True, "cursor": "AAAA"}, "BAD_CURSOR"),
        ({"lobby": True, "cursor": "é"}, "BAD_CURSOR"),
    ],
)
async def test_a_watch_that_could_never_say_anything_is_refused(backend, asked, code):
    with api_error(code):
        await anext(backend.nobody.feed.watch(**asked))
