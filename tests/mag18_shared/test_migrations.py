from mag18_shared.games import GameReader
from mag18_shared.migrations import migrate
from mag18_store.logs import Logs
from mag18_store.reactor import Reactor
from tests.support import eventually, running
from tests.support.scribe import Scribe


async def test_a_reactor_goes_on_from_where_format_1_had_got_to_and_old_views_are_dropped(store):
    for game_id in ("heard", "unheard"):
        await Scribe(game_id).start().save(store)
    partition, head = store.partition_of("heard"), await Logs(store, "game").head("heard")
    await store.redis.hset(store.key("view", partition, "game.results.versions"), "heard", bytes(head)[:36])
    await store.redis.hset(store.key("view", partition, "game.summaries"), "heard", b"")
    await store.redis.set(store.key_of("view", "runs", "heard"), b"")
    await store.redis.hset(store.key("view", partition, "game.reminders.versions"), "heard", bytes(head)[:36])
    await store.redis.hset(store.key_of("side", "reminded", "heard"), "(version)", head.version)
    await store.redis.xgroup_create(feed := Logs(store, "game").feed_key(partition), "reminders")
    for _ in range(2):
        await migrate(store)
    assert await store.scan("view:*game*") | await store.scan("view:*runs*") == set()
    assert not await store.scan("side:*remind*")
    assert not await store.redis.call(feed, ("XINFO", "GROUPS", feed))

    heard = []

    async def hear(change):
        heard.append(change.log_id)

    reactor = Reactor(GameReader(store), "results", hear)

    async def has_caught_up():
        return heard and not await reactor.lag_seconds()

    async with running(reactor.run()):
        await eventually(has_caught_up)
    assert heard == ["unheard"]
