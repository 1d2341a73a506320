import asyncio

import pytest

from mag18_store import errors, read_model
from mag18_store.projector import Projector
from mag18_store.read_model import ReadModel, Row, id_at
from mag18_store.reader import Reader
from tests.mag18_store.tally import Tally, add, tallies
from tests.support import eventually, refused, running

IDS = [f"log{number}" for number in range(40)]


class Named(Tally):
    def initial(self, log_id):
        return log_id, 0

    def evolve(self, state, entry):
        return state[0], state[1] + entry.record


def project(state):
    log_id, total = state
    if total == 13:
        raise KeyError(total)
    return Row(b"%d" % total, {f"{total:04d} {log_id}": ["all", "odd" if total % 2 else "even"]})


class Sums(ReadModel):
    def __init__(self, store):
        super().__init__(store, "sums")
        self.logs = tallies(store)

    def projector(self, project=project):
        return Projector(Reader(self.logs.store, Named(), 100), "sums", self, project)

    async def listed(self, topic="all"):
        return await self.positions([topic], "", 1000)

    async def shows(self, *positions):
        async def check():
            return await self.listed() == list(positions)

        await eventually(check)


@pytest.fixture
def sums(anywhere):
    return Sums(anywhere)


async def test_a_log_is_listed_under_its_present_topics_alone_in_either_order(sums):
    async with running(sums.projector().run(), sums.projector().run()):
        for log_id, total in zip("abc", (2, 1, 4), strict=True):
            await sums.logs.create(log_id, add(total))
        await sums.logs.submit("b", add(2))
        await sums.logs.submit("a", add(3))
        await sums.shows("0003 b", "0004 c", "0005 a")
    assert (await sums.listed("odd"), await sums.listed("even")) == (["0003 b", "0005 a"], ["0004 c"])
    assert await sums.positions(["odd", "even"], "0005 a", 1, backwards=True) == ["0004 c"]
    assert await sums.positions(["all"], "0003 b", 1) == ["0004 c"]
    assert await sums.values("abz") == {"a": b"5", "b": b"3"}


async def test_no_reader_sees_a_partial_list_during_rebuilds_and_no_move_is_missed(sums):
    for log_id in IDS:
        await sums.logs.create(log_id, add(100))
    live = sums.projector()
    async with running(live.run()):
        await sums.shows(*sorted(f"0100 {log_id}" for log_id in IDS))
        rebuilds, moves = asyncio.gather(live.rebuild(), sums.projector().rebuild()), 0
        while not rebuilds.done():
            assert sorted(map(id_at, await sums.listed())) == sorted(IDS)
            await asyncio.gather(*(sums.logs.submit(log_id, add(1)) for log_id in IDS[::4]))
            moves += 1
        await rebuilds
        await sums.shows(*sorted(f"{100 + moves * (log_id in IDS[::4]):04d} {log_id}" for log_id in IDS))


async def test_a_rebuild_that_dies_leaves_the_old_read_model_whole_and_the_next_finishes(sums):
    for log_id in IDS:
        await sums.logs.create(log_id, add(1))
    await sums.projector().rebuild()
    doubling, done = sums.projector(lambda state: project((state[0], 2 * state[1]))), []
    dying = asyncio.create_task(doubling.rebuild(lambda: done.append(1) or len(done) < 10 or dying.cancel()))
    await asyncio.wait([dying])
    assert sorted(map(id_at, await sums.listed())) == sorted(IDS)
    await doubling.rebuild()
    assert await sums.listed() == sorted(f"0002 {log_id}" for log_id in IDS)


async def test_lists_are_refused_until_they_are_whole_and_are_made_unasked(sums, anywhere, monkeypatch):
    await sums.logs.create("a", add(1))
    await sums.projector().rebuild()
    await anywhere.redis.delete(*await anywhere.scan(anywhere.key("view", anywhere.partition_of("a"), "*")))
    with monkeypatch.context() as patch, refused(errors.ListsNotReady()):
        patch.setattr(read_model, "WAIT_UNTIL_WHOLE_SECONDS", 0.1)
        await sums.listed()
    async with running(sums.projector().run()):
        await sums.shows("0001 a")


async def test_a_log_that_cannot_be_projected_is_set_aside_and_the_others_go_on(sums):
    await sums.logs.create("bad", add(13))
    await sums.logs.create("good", add(1))
    projector = sums.projector()
    await projector.rebuild()
    assert (await projector.set_aside(), await sums.listed()) == (["bad"], ["0001 good"])
    async with running(projector.run()):
        await sums.logs.submit("bad", add(1))
        await sums.shows("0001 good", "0014 bad")
        assert await projector.set_aside() == []


async def test_a_change_under_a_topic_wakes_those_who_wait_on_it(sums):
    async def watch():
        async for _ in sums.feed.changes("even"):
            if listed := await sums.listed("even"):
                return listed
        return None

    async with running(sums.projector().run(), sums.feed.run()), asyncio.timeout(60):
        await sums.logs.create("a", add(1))
        watching = asyncio.create_task(watch())
        await sums.shows("0001 a")
        await sums.logs.submit("a", add(1))
        assert await watching == ["0002 a"]
