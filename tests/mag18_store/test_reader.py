import asyncio
import time

import pytest

from mag18_store import connection, errors
from mag18_store.reader import Reader
from tests.mag18_store.tally import Counting, Tally, add, tallies
from tests.support import refused

LONG = 1000


@pytest.fixture
async def reader(store):
    """It has folded the log "a", whose state at each version is that version."""
    await tallies(store).create("a", add(*[1] * LONG, request_id="first"))
    reader = Reader(store, Counting(), cache_bytes=10)
    await reader.load("a")
    reader.model.decoded = 0
    return reader


@pytest.mark.parametrize("version", [0, 1, 3, 4, 5, 501, LONG - 1, LONG])
async def test_any_past_state_is_worked_out_from_the_nearest_one_kept(reader, version):
    assert (await reader.load_at("a", version)).state == version
    assert reader.model.decoded < Tally.kept_every


async def test_so_are_the_steps_between_any_two_versions(reader):
    steps = [step async for step in reader.steps("a", 901, 910)]
    assert [(before.state, entry.version, after.state) for before, entry, after in steps] == [
        (version - 1, version, version) for version in range(902, 911)
    ]
    assert reader.model.decoded < len(steps) + Tally.kept_every


async def test_so_is_the_answer_to_a_repeated_request(store):
    logs = tallies(store)
    logs.reader.model = counting = Counting()
    await logs.create("a", add(*[1] * LONG))
    first = await logs.submit("a", add(5, request_id="r"))
    await logs.submit("a", add(*[1] * 10))
    assert await logs.submit("a", add(5, request_id="r")) == first
    assert counting.decoded <= 2 * Tally.kept_every


async def test_a_crowd_folds_each_entry_once(reader, store):
    await tallies(store).submit("a", add(1, 1))
    await tallies(store).create("b", add(*[1] * LONG))
    heads = await asyncio.gather(*(reader.load(log_id) for log_id in "ab" * 20))
    assert {head.state for head in heads} == {LONG + 2, LONG}
    assert reader.model.decoded == 2 + LONG


async def test_the_steps_of_a_log_that_is_followed_are_not_folded_again(reader, store):
    with reader.following("a"):
        await tallies(store).submit("a", add(1, 1))
        await reader.load("a")
        assert [step.after.state async for step in reader.steps("a", LONG, LONG + 2)] == [LONG + 1, LONG + 2]
    assert reader.model.decoded == 2


async def test_a_cold_fold_lets_other_work_in_between(store, monkeypatch):
    monkeypatch.setattr("mag18_store.fairness.TURN_SECONDS", 0)
    await tallies(store).create("a", add(*[1] * 100))
    reader, seen = Reader(store, Counting(), cache_bytes=10), set()
    loading = asyncio.create_task(reader.load("a"))
    while not loading.done():
        seen.add(reader.model.decoded)
        await asyncio.sleep(0)
    assert seen >= set(range(100))


async def test_a_past_that_a_failover_has_replaced_is_never_mixed_with_the_new(reader, store, admin):
    await admin.flushall()
    await tallies(store).create("a", add(*[2] * LONG))
    with refused(errors.HistoryChanged("tally")):
        await reader.load_at("a", 502)
    assert (await reader.load("a")).state == 2 * LONG
    assert (await reader.load_at("a", 502)).state == 2 * 502


async def test_a_stall_of_this_process_is_not_taken_for_an_outage_of_redis(reader, monkeypatch):
    monkeypatch.setattr("mag18_store.timeouts.TICK_SECONDS", 0.01)
    monkeypatch.setattr(connection, "REPLY_TIMEOUT_SECONDS", 1)
    read = connection.BatchingConnection._read

    async def stall_and_read(self):
        stalled_until = time.monotonic() + connection.REPLY_TIMEOUT_SECONDS * 1.1
        while time.monotonic() < stalled_until:
            pass
        for _ in range(3):
            await asyncio.sleep(0)
        return await read(self)

    monkeypatch.setattr(connection.BatchingConnection, "_read", stall_and_read)
    assert (await reader.load("a")).state == LONG
