import asyncio
from contextlib import aclosing

from mag18_client import Client
from mag18_projection.queries import watches
from mag18_projection.queries.history import History
from mag18_store.feeds import LogFeed
from mag18_table.commands import ReplacePlayer, SeatPlan
from mag18_table.settings import TableSettings
from tests.mag18_projection.reading import collected, is_to_run
from tests.support.services import ADMIN_TOKEN, api_error, hosted


async def entries_until(watch, version):
    entries = []
    async with aclosing(watch):
        async for update in watch:
            entries += [update.entry] if update.HasField("entry") else []
            if update.version >= version:
                return entries
    raise AssertionError("the watch ended")


async def test_watchers_who_come_at_any_time_get_each_version_once_and_in_order(start_game, backend):
    started = await start_game()
    views, last, watchers, receipts = backend.admin.views, started.version + 12, [], []
    while started.version < last:
        for after in (0, started.version - 1, started.version):
            watch = views.watch(started.game_id, after_version=after)
            watchers.append((after, asyncio.create_task(entries_until(watch, last))))
        receipts.append((await started.play()).receipt)
    history = await collected(views.history(started.game_id))
    assert [entry.receipt for entry in history[-12:]] == receipts
    for after, watcher in watchers:
        assert await watcher == history[after:]


async def test_a_watch_from_now_opens_with_no_entry_and_has_the_view_only_if_asked(start_game, backend):
    started, views = await start_game(), backend.admin.views
    async with (
        aclosing(views.watch(started.game_id)) as bare,
        aclosing(views.watch(started.game_id, include_view=True)) as full,
    ):
        for has_entry in (False, True):
            plain, rich = await anext(bare), await anext(full)
            assert (plain.version, plain.HasField("entry")) == (started.version, has_entry)
            assert not plain.HasField("view")
            assert rich.view == await views.get(started.game_id)
            await started.play()


async def test_a_watch_cannot_resume_from_the_future(start_game, backend):
    started = await start_game()
    with api_error("NO_SUCH_VERSION"):
        await anext(backend.admin.views.watch(started.game_id, after_version=started.version + 1))


async def test_a_replaced_player_s_watch_of_a_private_game_ends_and_the_others_go_on(start_game, backend):
    started = await start_game(settings=TableSettings(private=True))
    stays, goes = (player.client.views.watch(started.game_id) for player in started.players[:2])
    await asyncio.gather(anext(stays), anext(goes))
    result = await backend.admin.games.intervene(started.game_id, ReplacePlayer(2, SeatPlan(bot="random")), "Absent")
    with api_error("NO_SUCH_GAME"):
        await anext(goes)
    assert [entry.receipt for entry in await entries_until(stays, result.version)] == [result.receipt]


async def test_suggested_runs_appear_once_they_are_published(start_game, backend, redis_url):
    started, views = await start_game(), backend.admin.views
    await started.play_until(is_to_run)
    async with aclosing(views.watch(started.game_id, include_view=True)) as watch:
        assert not (await anext(watch)).view.suggested_runs
        async with hosted(redis_url, "routes"):
            update = await anext(watch)
        assert (update.version, update.HasField("entry")) == (started.version, False)
        assert [run.total for run in update.suggested_runs] == [run.total for run in started.game.suggested_runs()]
        assert update.view.suggested_runs == (await views.get(started.game_id)).suggested_runs == update.suggested_runs


async def test_a_watcher_that_falls_behind_is_told_to_resume(start_game, backend, monkeypatch):
    monkeypatch.setattr(watches, "MAX_UPDATES_BEHIND", 2)
    started, stalled, released = await start_game(), asyncio.Event(), asyncio.Event()
    names = History.names

    async def slowly(self, head, steps):
        if steps[0].entry.version == 1:
            stalled.set()
            await released.wait()
        return await names(self, head, steps)

    monkeypatch.setattr(History, "names", slowly)
    async with Client(backend.runtime.grpc_address, ADMIN_TOKEN, retry_seconds=0) as impatient:
        slow = asyncio.create_task(collected(impatient.views.watch(started.game_id, after_version=0)))
        await stalled.wait()
        quick = backend.admin.views.watch(started.game_id)
        async with aclosing(quick):
            await anext(quick)
            for _ in range(3):
                await started.play()
                await anext(quick)
        released.set()
        with api_error("WATCHER_TOO_SLOW", "UNAVAILABLE"):
            await slow


async def test_a_watch_needs_no_notice(start_game, backend, monkeypatch):
    started = await start_game()
    watch = backend.admin.views.watch(started.game_id)
    await anext(watch)
    wake = LogFeed._wake
    monkeypatch.setattr(LogFeed, "_wake", lambda self, ids: is_look_at_heads() and wake(self, ids))
    await started.play()
    assert len(await entries_until(watch, started.version)) == 1


def is_look_at_heads():
    return asyncio.current_task().get_coro().__name__ == "_keep_looking"
