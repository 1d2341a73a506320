import asyncio
import itertools
from contextlib import asynccontextmanager
from functools import partial

import pytest
from redis.crc import key_slot

from mag18_local.redis_cluster import local_cluster
from mag18_local.redis_server import embedded_redis
from mag18_store import Store, connection, errors
from mag18_store.chain import verify
from mag18_store.logs import MAX_FEED_NOTICES
from tests.mag18_store.tally import KEY, add, persistently, tallies
from tests.mag18_store.test_reactor import Sums
from tests.support import eventually, refused, running

LOG_IDS = "abcdefgh"


@pytest.fixture(scope="module")
async def fragile_cluster(tmp_path_factory):
    async with local_cluster(tmp_path_factory.mktemp("fragile"), replicas=1, node_timeout_ms=1000) as cluster:
        yield cluster


@pytest.fixture
async def cluster(fragile_cluster):
    await fragile_cluster.settle()
    for node in fragile_cluster.nodes:
        if (await node.ask("ROLE"))[0] == b"master":
            await node.ask("FLUSHALL")
    return fragile_cluster


@asynccontextmanager
async def under_load(store):
    """Play through a block; then each acknowledged entry must be in its log, and in its view, just once."""
    sums, receipts, playing = Sums(store), {log_id: [] for log_id in LOG_IDS}, True

    async def play(log_id):
        for number in itertools.takewhile(lambda _: playing, range(20_000)):
            write = sums.logs.submit if number else sums.logs.create
            outcome = await persistently(partial(write, log_id, add(1, request_id=str(number))))
            receipts[log_id].append(outcome.entries[0].receipt)

    async def progress():
        before = {log_id: len(kept) for log_id, kept in receipts.items()}
        await eventually(lambda: all(len(receipts[log_id]) > before[log_id] + 3 for log_id in LOG_IDS))

    async def watch(log_id):
        async for _ in sums.feed.changes(log_id):
            if await persistently(partial(sums.of, log_id)) == len(receipts[log_id]):
                return

    async with running(sums.reactor(claim_after_seconds=0.5).run(), sums.feed.run()), asyncio.TaskGroup() as tasks:
        players = [tasks.create_task(play(log_id)) for log_id in LOG_IDS]
        await progress()
        yield
        await progress()
        playing = False
        await asyncio.gather(*players)
        await asyncio.wait_for(asyncio.gather(*map(watch, LOG_IDS)), 60)
    for log_id, kept in receipts.items():
        stored = await persistently(partial(sums.logs.logs.read, log_id))
        assert [entry.receipt for entry in verify(log_id, stored, [KEY.public])] == kept


async def test_a_killed_server_refuses_clearly_and_comes_back_with_every_entry(tmp_path):
    async with embedded_redis(tmp_path) as server, await Store.open(server.url) as store, under_load(store):
        await server.kill()
        with refused(errors.StoreUnavailable()):
            await store.ping()
        await server.start()


async def test_a_connection_that_dropped_while_idle_costs_no_call(store, admin):
    await admin.client_kill_filter(_type="normal", skipme=True)
    await admin.ping()
    assert await store.redis.incr("side:a") == 1


async def test_a_full_server_refuses_writes_whole_and_still_reads(store, admin):
    logs = tallies(store)
    await logs.create("a", add(1))
    await admin.config_set("maxmemory", 1)
    try:
        for write in (partial(logs.submit, "a", add(1)), store.ping):
            with refused(errors.StoreFull()):
                await write()
        assert (await tallies(store).load("a")).version == 1
    finally:
        await admin.config_set("maxmemory", 0)
    assert (await logs.submit("a", add(1))).after.version == 2


async def test_a_killed_primary_loses_nothing(cluster):
    async with await Store.open(cluster.url, replicas_required=1) as store, under_load(store):
        key = tallies(store).logs.log_key("a")
        primary, replica = await cluster.shard_of(key)
        await primary.kill()
        await eventually(partial(leads, replica))
        await primary.start()


async def leads(node):
    return (await node.ask("ROLE"))[0] == b"master"


async def test_what_a_failover_can_take_back_is_never_shown_if_replication_is_required(cluster):
    async with (
        await Store.open(cluster.url, replicas_required=1) as safe,
        await Store.open(cluster.url, replicas_required=0) as rash,
    ):
        careful, careless, move = tallies(safe), tallies(rash), add(10, request_id="r")
        await persistently(partial(careful.create, "a", add(1, request_id="c")))
        primary, replica = await cluster.shard_of(careful.logs.log_key("a"))
        await replica.cut_off()
        with refused(errors.NotReplicated()):
            await careful.submit("a", move)
        assert (await careless.load("a")).state == 11
        answers = await asyncio.gather(careful.load("a"), tallies(safe).submit("a", move), return_exceptions=True)
        assert [answer.refusal for answer in answers] == [errors.NotReplicated()] * 2

        await primary.kill()
        await replica.ask("CLUSTER", "FAILOVER", "TAKEOVER")
        await replica.reconnect()
        await primary.start()
        await cluster.settle()
        assert (await persistently(partial(careless.load, "a"))).state == 1
        assert (await persistently(partial(careful.submit, "a", move))).after.state == 11


async def test_a_scan_refuses_while_a_slot_is_moving(cluster):
    async with await Store.open(cluster.url) as store:
        source, _ = await cluster.shard_of("x")
        target = next(iter([node for node in cluster.nodes if node is not source and await leads(node)]))
        await source.ask("CLUSTER", "SETSLOT", key_slot(b"x"), "MIGRATING", await target.ask("CLUSTER", "MYID"))
        with refused(errors.ShardsChanging()):
            await store.scan("*")
        await source.ask("CLUSTER", "SETSLOT", key_slot(b"x"), "STABLE")


async def test_a_shard_added_under_load_loses_nothing(cluster):
    shard = await cluster.add_shard()
    async with await Store.open(cluster.url, replicas_required=1) as store:
        keys = [tallies(store).logs.log_key(log_id) for log_id in LOG_IDS]
        async with under_load(store):
            for key in keys[:3]:
                await cluster.move_slot(key, shard)
        assert await shard.ask("EXISTS", keys[0])
        await cluster.settle()
        assert await store.scan("log:*:tally:*") == set(keys)


async def test_only_so_many_commands_wait_for_a_server(store, monkeypatch):
    monkeypatch.setattr(connection, "MAX_WAITING_COMMANDS", 3)
    *accepted, last = await asyncio.gather(*(store.redis.incr("side:a") for _ in range(4)), return_exceptions=True)
    assert (accepted, last.refusal) == ([1, 2, 3], errors.StoreOverloaded())


async def test_a_feed_that_nobody_reads_stays_bounded(store, admin):
    logs, feed = tallies(store), tallies(store).logs.feed_key(store.partition_of("a"))
    await admin.eval(f"for _ = 1, {2 * MAX_FEED_NOTICES} do redis.call('XADD', KEYS[1], '*', 'id', 'a') end", 1, feed)
    await logs.create("a", add(1))
    await logs.submit("a", add(1))
    assert await admin.xlen(feed) < 1.1 * MAX_FEED_NOTICES
