import asyncio
import json
from datetime import timedelta

import pytest

from mag18 import Game
from mag18.site import write_export
from mag18_local.redis_cluster import local_cluster
from mag18_projection.read_models.ratings import projector
from mag18_shared.game_lists import GameLists
from mag18_shared.games import GameReader
from mag18_shared.ratings import SHOWN, STATE, Generation
from mag18_table.commands import EndPlay, ReplacePlayer, Rewind, SeatPlan
from mag18_table.settings import TableSettings
from tests.mag18_projection.rated import beat, begin, board, settled
from tests.mag18_projection.reading import collected, differences
from tests.support import eventually
from tests.support.games import SEED, scripted
from tests.support.scribe import Scribe
from tests.support.services import api_error, hosted


@pytest.fixture
async def club(backend):
    return [await backend.new_player(handle) for handle in ("Ada", "Bob", "Cy")]


async def test_a_rated_game_moves_its_players_ratings_and_ranks_them(backend, club):
    ada, bob, cy = club
    first = await beat(ada, bob)
    ratings = backend.nobody.ratings
    await eventually(lambda: board(backend.nobody))
    won, lost, idle = [await ratings.profile(handle) for handle in ("ada", "BOB", "Cy")]
    # Worked out by hand from Weng and Lin's update, with a deviation of 350, a beta of 125 and a tau of 5.
    assert (won.rating.value, lost.rating.value, won.rating.uncertainty) == pytest.approx(
        (1616.5, 1383.5, 336.9), abs=0.1
    )
    assert won.rating.conservative == pytest.approx(won.rating.value - 2 * won.rating.uncertainty)
    assert [(each.games, each.wins, each.rated_games, each.rank) for each in (won, lost, idle)] == [
        (1, 1, 1, 1),
        (1, 0, 1, 2),
        (0, 0, 0, 0),
    ]
    assert not idle.HasField("rating")

    second = await beat(cy, ada, bob)
    await beat(ada, cy, settings=TableSettings())
    (profile, *_), *_ = await settled(backend.admin, ada)
    assert (profile.games, profile.wins, profile.rated_games) == (3, 2, 2)
    assert [(each.players, each.counts, each.rated_counts) for each in profile.places] == [
        (2, [2, 0], [1, 0]),
        (3, [0, 1, 0], [0, 1, 0]),
    ]
    met = {each.opponent.handle: (each.games, each.ahead, each.level, each.behind) for each in profile.head_to_head}
    assert met == {"Bob": (2, 1, 1, 0), "Cy": (2, 1, 0, 1)}
    assert [each.opponent.handle for each in (await ratings.profile("Ada", opponent="cy")).head_to_head] == ["Cy"]
    history = await collected(ratings.history(account_id=ada.account_id, page_size=1))
    assert [(each.game_id, each.place) for each in history] == [(second, 2), (first, 1)]
    assert history == list(profile.rating_history)
    assert await board(backend.nobody, page_size=2) == [(1, "Cy"), (2, "Ada"), (3, "Bob")]
    with api_error("NO_SUCH_ACCOUNT"):
        await ratings.profile("Nobody")


async def test_private_games_imports_and_hotseat_games_leave_no_trace(backend, club):
    ada, bob, _ = club
    before = await settled(backend.admin, ada, bob)
    await beat(ada, bob, settings=TableSettings(private=True))
    await beat(ada, bob, settings=TableSettings(), hotseat=True)
    file = write_export(Game.new(2), ["Ada", "Bob"]).data
    imported = await ada.client.games.import_game(file, seats=[SeatPlan(ada.account_id), SeatPlan()])
    await backend.admin.games.intervene(imported.result.game_id, EndPlay(), "Enough")
    assert await settled(backend.admin, ada, bob) == before


async def test_a_reopened_game_is_taken_back_and_rated_again_when_it_ends(backend, club):
    ada, bob, cy = club
    admin, first = backend.admin, await begin(ada, bob)
    await admin.games.intervene(first, EndPlay(), "Enough")
    second = await beat(bob, cy)
    (_, with_both), *_ = await settled(admin, ada, bob)
    assert with_both.rated_games == 2

    await admin.games.intervene(first, Rewind(0), "A mistake")
    (gone, alone), (people, _), statistics = await settled(admin, ada, bob)
    assert (gone.games, gone.rated_games, gone.HasField("rating"), list(gone.head_to_head)) == (0, 0, False, [])
    assert alone.rating.value == pytest.approx(1616.5, abs=0.1) != with_both.rating.value
    assert ([line.player.handle for line in people], statistics.games) == (["Bob", "Cy"], 1)

    await bob.client.games.resign(first)
    (again,), *_ = await settled(admin, bob)
    assert [(each.game_id, each.place) for each in again.rating_history] == [(first, 2), (second, 1)]


async def test_whoever_is_replaced_loses_and_their_successor_is_not_counted(backend, club):
    ada, bob, cy = club
    game_id = await begin(ada, bob)
    await backend.admin.games.intervene(game_id, ReplacePlayer(1, SeatPlan(cy.account_id)), "Gone")
    await cy.client.games.join(game_id)
    await backend.admin.games.intervene(game_id, EndPlay(), "Enough")
    profiles, *_ = await settled(backend.admin, *club)
    assert [(each.rated_games, each.games, each.wins) for each in profiles] == [(1, 1, 0), (1, 1, 1), (0, 0, 0)]


async def test_bots_are_ranked_apart_and_only_an_admin_takes_a_mark_back(backend, club):
    ada, bob, cy = club
    await beat(ada, bob, cy)
    assert (await ada.client.accounts.mark_as_bot()).bot
    (marked, other), *_ = await settled(backend.admin, ada, bob)
    assert (marked.bot, marked.rank, other.bot, other.rank) == (True, 1, False, 1)
    assert await board(backend.admin, bots=True) == [(1, "Ada")]
    assert sorted(await board(backend.admin)) == [(1, "Bob"), (1, "Cy")]
    with api_error("SCOPE_MISSING"):
        await ada.client.accounts.mark_as_bot(unmark=True)
    await backend.admin.accounts.mark_as_bot(ada.account_id, unmark=True)
    await settled(backend.admin)
    assert (await board(backend.admin, bots=True), (await board(backend.admin))[0]) == ([], (1, "Ada"))


async def test_an_erased_account_has_no_profile_and_leaves_no_gap_in_the_ranks(backend, club):
    ada, bob, _ = club
    await beat(ada, bob)
    (before,), *_ = await settled(backend.admin, bob)
    await backend.admin.accounts.erase(ada.account_id)
    for _ in range(2):
        (after,), (people, _), _ = await settled(backend.admin, bob)
        assert (after.rank, after.rating, list(after.head_to_head)) == (1, before.rating, [])
        assert [(line.rank, line.player.handle) for line in people] == [(1, "Bob")]
        await collected(backend.admin.views.rebuild())
    for who in ({"handle": "Ada"}, {"account_id": ada.account_id}):
        with api_error("NO_SUCH_ACCOUNT"):
            await backend.admin.ratings.profile(**who)
        with api_error("NO_SUCH_ACCOUNT"):
            await anext(backend.admin.ratings.history(**who))


async def test_statistics_are_by_seat_minor_major_and_player_count(backend, store, club):
    scribe = Scribe().start([player.account_id for player in club], SEED)
    for step in scripted().history:
        scribe.now += timedelta(minutes=scribe.game.to_act)
        scribe.play(step.move)
    await scribe.save(store)
    await beat(*club[:2])
    (profile,), _, statistics = await settled(backend.admin, club[2])
    assert profile.usual_time_to_move.seconds == pytest.approx(181, rel=0.05)
    assert [(each.players, each.games) for each in statistics.player_counts] == [(2, 1), (3, 1)]
    state, scores = scripted().state, scripted().scores
    place = {seat: 1 + sum(other > score for other in scores.values()) for seat, score in scores.items()}
    owners = {f"seat {seat}": seat for seat in scores}
    owners |= {minor.company: minor.owner for minor in state.minors.values() if minor.owner}
    owners |= {major.id: major.director for major in state.majors.values() if major.director}
    (three,) = (await backend.admin.ratings.statistics(played_out=True)).player_counts
    shown = {
        each.name: (each.games, each.wins, each.mean_place) for each in (*three.seats, *three.minors, *three.majors)
    }
    assert three.majors
    assert shown == {name: (1, place[seat] == 1, place[seat]) for name, seat in owners.items()}
    assert [each.players for each in (await backend.admin.ratings.statistics(rated=True)).player_counts] == [2]


async def test_replicas_on_a_cluster_agree_with_a_rebuild_from_archived_logs(tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.setattr(projector, "COMMANDS_AT_ONCE", 7)
    archive = {"archive_url": tmp_path.as_uri(), "archive_after_seconds": 0}
    async with (
        local_cluster(tmp_path_factory.mktemp("cluster"), shards=3, replicas=0) as cluster,
        hosted(cluster.url, "game", "projection", "archive", **archive) as backend,
        hosted(cluster.url, "projection", **archive) as replica,
    ):
        store = backend.runtime.store
        club = ada, bob, cy = [await backend.new_player() for _ in range(3)]
        await bob.client.accounts.mark_as_bot()

        async def is_never_half_built():
            while True:
                profile = await replica.admin.ratings.profile(ada.handle)
                assert profile.games == profile.rated_games == sum(each.games for each in profile.head_to_head)

        reading = asyncio.create_task(is_never_half_built())
        await asyncio.gather(*(beat(*pair) for pair in [(ada, bob), (bob, cy), (cy, ada), (ada, cy)] * 2))
        before, logs = await settled(backend.admin, *club), GameReader(store).logs
        assert [profile.rated_games for profile in before[0]] == [6, 4, 6]

        async def all_archived():
            return await logs.count_archived() == 8

        await eventually(all_archived)
        await collected(replica.admin.views.rebuild())
        assert await settled(backend.admin, *club) == before
        assert not reading.done(), reading.exception()
        reading.cancel()
        await store.redis.hdel(STATE, SHOWN)  # As a process leaves it that dies in the middle of its writes.
        assert await settled(backend.admin, *club) == before


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda keys, me, game: ("HDEL", keys.key("results"), game), "Ratings and statistics count it wrongly."),
        (lambda keys, me, game: ("HINCRBY", keys.counts(me), "place 2 1 1", 1), "The statistics of"),
        (lambda keys, me, game: ("DEL", keys.counts()), "The statistics of the deployment"),
        (lambda keys, me, game: ("RPOP", keys.history(me)), "The rating's history of"),
        (lambda keys, me, game: ("ZREM", keys.key("order"), game), "The order"),
        (lambda keys, me, game: ("ZINCRBY", keys.board(bots=False), 1, me), "The leaderboard of people"),
        (lambda keys, me, game: ("HSET", keys.key("kinds"), "someone", "bot"), "The leaderboards are wrong"),
    ],
)
async def test_a_check_names_the_damage_that_a_rebuild_mends(backend, club, store, damage, complaint):
    game_id = await beat(*club[:2])
    before = await settled(backend.admin, *club)
    assert not await GameLists(store).has_changed(game_id)
    await store.transact(
        [damage(Generation.shown_as(await store.redis.hget(STATE, SHOWN)), club[0].account_id, game_id)]
    )
    ((_, description),) = await differences(backend.admin)
    assert description.startswith(complaint)
    await collected(backend.admin.views.rebuild())
    assert await settled(backend.admin, *club) == before


async def test_a_check_does_not_blame_the_ratings_for_rows_that_a_rebuild_has_just_switched(backend, club, store):
    game_id, lists = await beat(*club[:2]), GameLists(store)
    await settled(backend.admin)
    partition = store.partition_of(game_id)
    await store.redis.hset(lists.generation(partition).rows, game_id, b"\xff")
    assert len(await differences(backend.admin)) == 2
    await store.transact([("SET", lists.key(partition, part), 1) for part in ("rebuilding", "whole")])
    assert await differences(backend.admin) == [(game_id, "Its summary cannot be read.")]


async def test_the_commands_show_profiles_leaderboards_and_statistics(backend, club, mag18):
    assert "No person has played" in await mag18("leaderboard")
    game_id = await beat(*club[:2])
    assert "Bob is ranked among the bots" in await mag18("account", "mark-bot", "--of", "bob")
    await settled(backend.admin)
    assert json.loads(await mag18("player", "ada", "--json"))["rated_games"] == 1
    assert json.loads(await mag18("player", "cy", "--json"))["rated_games"] == 0
    shown = await mag18("player", "ada", "--history", "--against", "bob")
    assert "Ada: rated 1617 ± 337, number 1 among people" in shown
    assert shown.count(game_id) == 1
    assert "Cy: not yet rated" in await mag18("player", "cy")
    assert "NO_SUCH_ACCOUNT" in await mag18("player", "nobody", status=1)
    assert "1617 ± 337" in await mag18("leaderboard")
    assert json.loads(await mag18("leaderboard", "--bots", "--json"))["player"]["handle"] == "Bob"
    assert "seat 1" in await mag18("statistics", "--rated")
    assert json.loads(await mag18("statistics", "--played-out", "--json"))["games"] == 0
