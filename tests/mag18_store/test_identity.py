import asyncio
import shutil
from functools import partial
from io import BytesIO

import pytest

from mag18_local.redis_cluster import local_cluster
from mag18_local.redis_server import embedded_redis
from mag18_store import Store, errors, restoring
from mag18_store.backup_file import Contents
from mag18_store.restore import restore
from tests.mag18_store.tally import add, persistently, tallies
from tests.mag18_store.test_backup import backed_up
from tests.support import eventually, refused


async def refusal_of(call):
    [outcome] = await asyncio.gather(call(), return_exceptions=True)
    return getattr(outcome, "refusal", None)


async def test_a_server_that_comes_back_empty_serves_no_call_until_its_files_are_back(tmp_path):
    files, aside = tmp_path / "appendonlydir", tmp_path / "aside"
    async with embedded_redis(tmp_path) as server, await Store.open(server.url) as store:
        await store.redis.set("side:a", 1)
        await server.kill()
        files.rename(aside)
        await server.start()
        async with store.blocking_client() as blocking:
            for call in (partial(store.redis.set, "side:a", 2), partial(blocking.get, "side:a"), store.ping):
                assert await refusal_of(call) == errors.DataLost()
        with refused(errors.DataLost()):  # A replica that starts now has been left word.
            await Store.open(server.url)
        await server.kill()
        shutil.rmtree(files)
        aside.rename(files)
        await server.start()
        assert await store.redis.get("side:a") == b"1"


async def test_a_flush_under_an_open_connection_is_found_by_the_next_health_check(store, admin):
    await store.ping()
    await admin.flushall()
    for call in (store.ping, partial(store.redis.set, "side:a", 1)):
        assert await refusal_of(call) == errors.DataLost()


@pytest.mark.parametrize("shard", [0, 1], ids=["one shard", "the other"])
async def test_a_shard_that_comes_back_empty_is_refused_while_the_other_serves(tmp_path, shard):
    async with local_cluster(tmp_path, shards=2, replicas=0) as cluster, await Store.open(cluster.url) as store:
        keys = [store.key("side", partition, "a") for partition in (0, 15)]
        for key in keys:
            await store.redis.set(key, 1)
        node = cluster.nodes[shard]
        await node.kill()
        shutil.rmtree(node.folder / "appendonlydir")
        await node.start()

        async def is_found_out():
            refusal = await refusal_of(partial(store.redis.get, keys[shard]))
            assert refusal
            return refusal == errors.DataLost()

        await eventually(is_found_out)
        assert await store.redis.get(keys[1 - shard]) == b"1"
        with refused(errors.DataLost()):
            await Store.open(cluster.url)
        async with await Store.open(cluster.url, checked=False) as mending:
            assert len(await mending.identity.lost_partitions()) == 8
            await mending.identity.accept_loss()
        assert await refusal_of(store.ping) == errors.DataReplaced()
        async with await Store.open(cluster.url, served_before=store.identity.data_id) as restarted:
            assert await restarted.redis.get(keys[1 - shard]) == b"1"


async def test_replicas_that_start_together_on_an_empty_redis_agree(admin, redis_url):
    async def start(turns):
        for _ in range(turns):
            await admin.ping()
        async with await Store.open(redis_url) as store:
            await store.ping()
            return store.identity.data_id

    await admin.flushall()
    assert len(set(await asyncio.gather(*map(start, range(12))))) == 1


async def test_data_from_before_ids_opens_even_on_a_full_server(store, admin, redis_url):
    await tallies(store).create("a", add(7))
    await admin.delete(*await admin.keys("data:*"))
    await admin.config_set("maxmemory", 1)
    try:
        async with await Store.open(redis_url) as upgraded:
            assert (await tallies(upgraded).load("a")).state == 7
    finally:
        await admin.config_set("maxmemory", 0)


async def test_whoever_has_served_here_accepts_neither_an_empty_redis_nor_a_strangers_start(store, admin, redis_url):
    await admin.flushall()
    for served_before in (store.identity.data_id, ""):
        with refused(errors.DataLost()):
            await Store.open(redis_url, served_before=served_before)
    await (await Store.open(redis_url)).close()
    with refused(errors.DataLost()):
        await Store.open(redis_url, served_before=store.identity.data_id)


@pytest.fixture
async def file(store, admin):
    """A backup of three logs, with Redis emptied after it."""
    for log_id in "abc":
        await tallies(store).create(log_id, add(1, 2))
    await store.redis.rpush("side:list", "once")
    file = await backed_up(store)
    await admin.flushall()
    return file


@pytest.mark.parametrize("keys_written", [1, 4, 7])
async def test_a_restore_that_is_cut_short_is_not_served_and_can_be_run_again(file, redis_url, keys_written):
    fuse = iter(range(keys_written - 1))
    async with await Store.open(redis_url, checked=False) as store:
        with pytest.raises(ZeroDivisionError):
            await restore(store, BytesIO(file), lambda: 1 / (next(fuse, None) is not None))
        for call in (partial(Store.open, redis_url), store.identity.accept_loss):
            assert await refusal_of(call) == errors.RestoreUnfinished()
    async with await Store.open(redis_url, checked=False) as store:
        assert await restore(store, BytesIO(file)) == Contents(3, 6, 2)
    async with await Store.open(redis_url) as store:
        assert [(await persistently(partial(tallies(store).load, log_id))).state for log_id in "abc"] == [3] * 3
        assert await store.redis.lrange("side:list", 0, -1) == [b"once"]


async def test_a_second_restore_leaves_a_running_one_alone(file, redis_url, monkeypatch):
    monkeypatch.setattr(restoring, "LEASE_SECONDS", 2.0)
    async with await Store.open(redis_url, checked=False) as first, restoring.restoring(first):
        await first.redis.set("side:a", 1)
        async with await Store.open(redis_url, checked=False) as second:
            with refused(errors.RestoreRunning()):
                await restore(second, BytesIO(file))
        assert await first.redis.get("side:a") == b"1"


async def test_a_restore_whose_redis_is_emptied_under_it_does_not_finish(store, admin):
    with refused(errors.RestoreUnfinished()):
        async with restoring.restoring(store):
            await admin.flushall()
