import asyncio
from functools import partial

from prometheus_client import REGISTRY

from mag18_store import errors, metrics, queue
from mag18_store.feeds import ViewFeed
from mag18_store.logs import MARKED
from mag18_store.queue import WorkQueue
from mag18_store.reactor import Reactor
from tests.mag18_store.tally import add, tallies
from tests.support import eventually, refused, running


class Sums:
    """A view that adds up only the entries new to it, so any gap or repeat shows in the sum."""

    def __init__(self, store):
        self.store, self.logs, self.feed = store, tallies(store), ViewFeed(store, "sums")
        self.handled = []
        self.obstacle = None

    def reactor(self, **options):
        return Reactor(tallies(self.store).reader, "sums", self.handle, **options)

    async def handle(self, change):
        self.handled.append((change.log_id, change.saved_version, change.head.version))
        if self.obstacle and change.log_id == "bad":
            await self.obstacle()
        entries = await self.logs.entries(change.log_id, change.saved_version, change.head.version)
        key = self.store.key_of("view", "sum", change.log_id)
        return [("INCRBY", key, sum(e.record for e in entries)), self.feed.announcement(change.log_id)]

    async def of(self, log_id):
        return int(await self.store.redis.get(self.store.key_of("view", "sum", log_id)) or 0)

    async def reaches(self, log_id, total):
        await eventually(lambda: gives(partial(self.of, log_id), total))


async def gives(read, expected):
    return await read() == expected


async def fail(error):
    raise error


async def test_rival_reactors_count_every_entry_exactly_once(anywhere):
    sums = Sums(anywhere)
    reactors = [sums.reactor(), sums.reactor()]

    async def play(log_id):
        await sums.logs.create(log_id, add(1))
        for _ in range(19):
            await sums.logs.submit(log_id, add(1))

    async with running(*(reactor.run() for reactor in reactors)):
        await asyncio.gather(*map(play, "abcdef"))
        await eventually(lambda: gives(reactors[0].lag_seconds, 0))
    assert [await sums.of(log_id) for log_id in "abcdef"] == [20] * 6


async def test_a_sweep_finds_logs_whose_notices_were_lost(anywhere):
    sums = Sums(anywhere)
    await sums.logs.create("a", add(3))
    await anywhere.redis.delete(sums.logs.logs.feed_key(anywhere.partition_of("a")))
    async with running(sums.reactor().run()):
        await sums.reaches("a", 3)


async def test_a_slow_log_holds_up_no_other_and_its_notices_coalesce(store):
    sums, release = Sums(store), asyncio.Event()
    sums.obstacle = release.wait
    reactor = sums.reactor()
    async with running(reactor.run()):
        await sums.logs.create("bad", add(1))
        await eventually(lambda: sums.handled)
        for _ in range(5):
            await sums.logs.submit("bad", add(1))
        await sums.logs.create("good", add(2))
        await sums.reaches("good", 2)
        await eventually(reactor.lag_seconds)
        release.set()
        await sums.reaches("bad", 6)
    assert sums.handled == [("bad", 0, 1), ("good", 0, 1), ("bad", 1, 6)]


async def test_a_log_that_cannot_be_handled_is_set_aside_until_a_sweep_succeeds(anywhere):
    sums = Sums(anywhere)
    sums.obstacle = partial(fail, KeyError())
    reactor = sums.reactor(sweep_every_seconds=0.1)
    async with running(reactor.run()):
        await sums.logs.create("bad", add(1))
        assert await eventually(reactor.set_aside) == ["bad"]
        await eventually(lambda: gives(reactor.lag_seconds, 0))
        sums.obstacle = None
        await sums.reaches("bad", 1)
        await eventually(lambda: gives(reactor.set_aside, []))


async def test_a_log_that_one_process_failed_on_while_another_succeeded_does_not_stay_set_aside(store):
    sums = Sums(store)
    reactor = sums.reactor(sweep_every_seconds=0.1)
    async with running(reactor.run()):
        await sums.logs.create("a", add(1))
        await sums.reaches("a", 1)
        await store.redis.sadd(store.key("view", store.partition_of("a"), "tally.sums.set-aside"), "a")
        await eventually(lambda: gives(reactor.set_aside, []))
    assert sums.handled == [("a", 0, 1)]


async def test_a_reactor_repeats_nothing_when_every_view_is_dropped(anywhere):
    sums = Sums(anywhere)
    async with running(sums.reactor().run()):
        await sums.logs.create("a", add(1))
        await sums.reaches("a", 1)
    for key in await anywhere.scan("view:*"):
        await anywhere.redis.delete(key)
    async with running(sums.reactor().run()):
        await sums.logs.submit("a", add(2))
        await sums.reaches("a", 2)
    assert sums.handled == [("a", 0, 1), ("a", 1, 2)]


async def test_a_failure_of_redis_sets_nothing_aside(store):
    sums = Sums(store)
    sums.obstacle = partial(fail, errors.StoreFailure(errors.StoreUnavailable()))
    reactor = sums.reactor(claim_after_seconds=0.1)
    async with running(reactor.run()):
        await sums.logs.create("bad", add(1))
        await eventually(lambda: len(sums.handled) > 2)
        assert await reactor.set_aside() == []
        sums.obstacle = None
        await sums.reaches("bad", 1)


async def test_a_log_is_skipped_while_its_hint_is_unwanted(store):
    sums = Sums(store)
    reactor = sums.reactor(wants=lambda hint: hint == "odd")
    async with running(reactor.run()):
        await sums.logs.create("a", add(2))
        await eventually(lambda: gives(reactor.lag_seconds, 0))
        await sums.logs.submit("a", add(1))
        await sums.reaches("a", 3)
    assert sums.handled == [("a", 0, 2)]


async def test_a_notice_with_no_hint_is_not_put_before_a_reactor_that_wants_only_hints(store, monkeypatch):
    sums, offered = Sums(store), []
    monkeypatch.setattr(sums.logs.model, "hint", lambda total: "odd" if total % 2 else "")
    reactor = sums.reactor(wants=lambda hint: offered.append(hint) or hint == "odd")
    await sums.logs.create("a", add(2))
    await sums.logs.submit("a", add(1))
    offered.clear()
    async with running(reactor.run()):
        await sums.reaches("a", 3)
        await eventually(lambda: gives(reactor.lag_seconds, 0))
    assert set(offered) == {"odd"}


async def test_a_dead_members_notices_are_taken_over_and_the_feed_is_tidied(anywhere):
    sums = Sums(anywhere)
    feed, redis = sums.logs.logs.feed_key(anywhere.partition_of("a")), anywhere.redis
    await sums.logs.create("a", add(1))
    await redis.call(feed, ("XGROUP", "CREATE", feed, "sums", 0))
    await redis.call(feed, ("XREADGROUP", "GROUP", "sums", "dead", "STREAMS", feed, ">"))

    async def forgotten():
        return all(m[b"name"] != b"dead" for m in await redis.call(feed, ("XINFO", "CONSUMERS", feed, "sums")))

    async with running(sums.reactor(claim_after_seconds=0.2).run()):
        await eventually(lambda: gives(partial(redis.xlen, feed), 0))
        await eventually(forgotten)


async def test_a_feed_keeps_what_another_group_has_not_read(store, admin):
    sums = Sums(store)
    feed = sums.logs.logs.feed_key(store.partition_of("a"))
    await admin.xadd(feed, {"id": "", "version": 0, "hint": ""}, id="1-0")
    await admin.xgroup_create(feed, "slow", "$")
    await sums.logs.create("a", add(1))
    async with running(sums.reactor(claim_after_seconds=0.1).run()):
        await eventually(lambda: gives(partial(admin.xlen, feed), 1))
    assert (await admin.xrange(feed))[0][1][b"id"] == b"a"


async def test_every_watcher_of_a_topic_sees_the_last_change(anywhere):
    sums = Sums(anywhere)

    async def watch(topic):
        async for _ in sums.feed.changes(topic):
            if await sums.of("a") == 10:
                break
        return await sums.of("a")

    await sums.logs.create("a", add(0))
    async with running(sums.reactor().run(), sums.feed.run()), asyncio.timeout(60):
        watchers = asyncio.gather(*map(watch, ["a"] * 100))
        for _ in range(10):
            await sums.logs.submit("a", add(1))
        assert await watchers == [10] * 100


async def test_a_change_made_before_the_feed_is_heard_still_wakes_its_watcher(store):
    feed = ViewFeed(store, "sums")
    changes = feed.changes("a")
    await anext(changes)
    await store.transact([feed.announcement("a")])
    async with running(feed.run()), asyncio.timeout(60):
        assert await anext(changes) is None


async def test_a_job_is_kept_until_some_worker_finishes_it(anywhere):
    jobs, tried = WorkQueue(anywhere, "jobs", retry_after_seconds=0.2), []

    async def hang(*job):
        tried.append(job)
        await asyncio.Event().wait()

    async def fail_once(*job):
        tried.append(job)
        assert len(tried) > 2

    await jobs.put("a", b"work")
    async with running(jobs.run(hang)):
        await eventually(lambda: tried)
    async with running(WorkQueue(anywhere, "jobs", retry_after_seconds=0.2).run(fail_once)):
        await eventually(lambda: gives(jobs.lag_seconds, 0))
    assert tried == [("a", b"work")] * 3


async def test_a_full_queue_refuses(store, monkeypatch):
    monkeypatch.setattr(queue, "MAX_WAITING_JOBS", 1)
    await WorkQueue(store, "jobs").put("a")
    with refused(errors.QueueFull()):
        await WorkQueue(store, "jobs").put("a")


async def test_lag_and_set_aside_logs_are_metrics(anywhere, monkeypatch):
    def reported(metric):
        return REGISTRY.get_sample_value(metric, {"consumer": "tally.sums"})

    async def fail_when_released():
        await release.wait()
        raise KeyError

    monkeypatch.setattr(metrics, "MEASURE_EVERY_SECONDS", 0.02)
    sums, release = Sums(anywhere), asyncio.Event()
    sums.obstacle = fail_when_released
    async with running(sums.reactor(sweep_every_seconds=0.1).run()):
        await sums.logs.create("bad", add(1))
        await eventually(lambda: reported("mag18_consumer_lag_seconds"))
        release.set()
        await eventually(lambda: reported("mag18_set_aside_logs") == 1)
        sums.obstacle = None
        await eventually(lambda: reported("mag18_consumer_lag_seconds") == reported("mag18_set_aside_logs") == 0)


async def test_a_marked_log_is_listed_and_its_notices_say_so(anywhere):
    sums, partition = Sums(anywhere), anywhere.partition_of("a")
    logs = sums.logs.logs
    await sums.logs.create("a", add(1))
    assert await logs.marked(partition) == []
    await anywhere.redis.sadd(logs.marks_key(partition), "a")
    await sums.logs.submit("a", add(1))
    assert await logs.marked(partition) == ["a"]
    notices = await anywhere.redis.xrange(logs.feed_key(partition))
    assert [fields[b"hint"].decode() for _, fields in notices] == ["odd", f"even {MARKED}"]
