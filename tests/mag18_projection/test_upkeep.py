import asyncio

import pytest

from mag18_api.v1.view_pb2 import GameSummary
from mag18_projection import upkeep
from mag18_projection.indexes import Indexes
from tests.mag18_projection.reading import collected, differences, listed
from tests.support.services import api_error, hosted


async def test_with_the_read_models_deleted_a_rebuild_gives_the_same_views(start_game, backend, store, redis_url):
    games = [await start_game() for _ in range(3)]
    await games[0].play()

    async def everything(admin):
        assert await differences(admin) == []
        return await collected(admin.views.list_games()), [await admin.views.get(game.game_id) for game in games]

    before = await everything(backend.admin)
    for key in await store.scan("view:*"):
        await store.redis.delete(key)
    assert await listed(backend.admin) == []
    async with hosted(redis_url, "projection") as fresh:
        last = (await collected(fresh.admin.views.rebuild()))[-1]
        assert (last.done, last.total, last.set_aside) == (3, 3, [])
        assert await everything(fresh.admin) == before


async def test_games_and_watches_go_on_during_rebuilds(start_game, backend):
    started, admin = await start_game(), backend.admin
    watch = admin.views.watch(started.game_id)
    first = (await anext(watch)).version
    playing = asyncio.create_task(started.play_until(lambda game: len(game.history) == 20))
    while not playing.done():
        await collected(admin.views.rebuild())
    await playing
    assert [(await anext(watch)).version for _ in range(20)] == list(range(first + 1, first + 21))
    await watch.aclose()
    assert await differences(admin) == []


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("summary", "Its summary differs from its log in: round_name."),
        ("missing", "Its summary is at version 0"),
        ("unlisted", "The index is wrong about it under: all."),
        ("stray", "The index is wrong about it under: flagged."),
    ],
)
async def test_a_check_names_the_damage_that_a_rebuild_mends(
    start_game, backend, store, monkeypatch, damage, complaint
):
    game_id, admin, indexes = (await start_game()).game_id, backend.admin, Indexes(store)
    assert await differences(admin) == []
    partition = store.partition_of(game_id)
    summaries, index = indexes.summaries_key(partition), indexes.index_key(partition)
    (position,) = await indexes.newest([("public", "all")], "", 1)
    wrong = await store.redis.hget(summaries, game_id) + GameSummary(round_name="SR 9").SerializeToString()
    commands = {
        "summary": ("HSET", summaries, game_id, wrong),
        "missing": ("HDEL", summaries, game_id),
        "unlisted": ("ZREM", index, f"public all {position}"),
        "stray": ("ZADD", index, 0, f"public flagged {position}"),
    }
    await store.transact([commands[damage]])
    with monkeypatch.context() as patch:
        patch.setattr(upkeep, "LAG_ALLOWED_SECONDS", 0)
        ((named, description),) = await differences(admin)
    assert (named, description[: len(complaint)]) == (game_id, complaint)
    await collected(admin.views.rebuild())
    assert await differences(admin) == []


async def test_only_an_admin_may_rebuild_or_check(backend):
    views = (await backend.new_player()).client.views
    for reports in (views.rebuild(), views.check()):
        with api_error("SCOPE_MISSING"):
            await anext(reports)
