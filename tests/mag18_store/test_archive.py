import asyncio
import gzip
import socket
import struct
from datetime import UTC, datetime, timedelta
from io import BytesIO
from itertools import count

import pytest

from mag18_store import errors, objects
from mag18_store.archive import Archive
from mag18_store.archiver import Archiver
from mag18_store.backup import backup
from mag18_store.backup_file import Contents
from mag18_store.chain import verify
from mag18_store.logs import Logs
from mag18_store.objects import checked_url
from mag18_store.reactor import Reactor
from mag18_store.restore import mend_archive, restore
from tests.mag18_store.tally import KEY, add, tallies
from tests.support import eventually, refused, running
from tests.support.storage import Bucket, Folder, s3_server

LONG = [1] * 600
"""More than two pages."""


@pytest.fixture(scope="module")
async def s3(tmp_path_factory):
    async with s3_server(tmp_path_factory.mktemp("s3") / "data") as server:
        yield server


@pytest.fixture
def folder(store, tmp_path):
    place = Folder(tmp_path / "archive")
    store.archive = Archive(place.url)
    return place


@pytest.fixture
def bucket(store, s3, monkeypatch):
    for name, value in s3.variables.items():
        monkeypatch.setenv(name, value)
    place = Bucket(s3)
    store.archive = Archive(place.url)
    return place


@pytest.fixture(params=["folder", "bucket"])
def place(request):
    return request.getfixturevalue(request.param)


def archiver(store, after_seconds=0):
    """A tally is over while it is even."""

    async def is_over(log_id, head):
        return head.hint == "even"

    return Archiver(Logs(store, "tally"), is_over, after_seconds)


def restarted(store, place):
    """As a process that has nothing in memory."""
    store.archive = Archive(place.url if place else None)
    return tallies(store)


async def in_redis(store):
    return sorted(key.rpartition(":")[2] for key in await store.scan("log:*:tally:*"))


async def archived(store, **logs):
    for log_id, numbers in logs.items():
        await tallies(store).create(log_id, add(*numbers, request_id="first"))
    stored = {log_id: await Logs(store, "tally").read(log_id) for log_id in logs}
    await archiver(store).sweep()
    return stored


async def backed_up(store, **options):
    file = BytesIO()
    await backup(store, file, **options)
    file.seek(0)
    return file


async def test_an_archived_log_leaves_redis_and_reads_as_before(store, place):
    stored = await archived(store, done=LONG, playing=[1])
    assert await in_redis(store) == ["playing"]
    logs = restarted(store, place)
    head = await logs.logs.head("done")
    assert await place.names() == [f"tally/do/done.{head.hash.hex()}.gz"]
    assert await logs.logs.read("done") == stored["done"]
    assert await logs.logs.read("done", 590, 595) == stored["done"][590:595]
    assert [(await logs.load("done")).state, (await logs.load_at("done", 301)).state] == [600, 301]
    assert await logs.logs.count() == 2


async def test_a_log_waits_until_it_has_been_quiet_for_long_enough(store, folder):
    for log_id, minutes_ago in {"old": 61, "new": 59}.items():
        then = datetime.now(UTC) - timedelta(minutes=minutes_ago)
        await tallies(store, clock=lambda then=then: then).create(log_id, add(2))
    await archiver(store, after_seconds=3600).sweep()
    assert await in_redis(store) == ["new"]


async def test_a_request_is_still_known_and_an_id_still_taken(store, folder):
    await archived(store, done=[1, 1])
    logs = restarted(store, folder)
    assert (await logs.create("done", add(1, 1, request_id="first"))).after.version == 2
    with refused(errors.LogExists):
        await logs.create("done", add(2))
    assert await in_redis(store) == []


@pytest.mark.parametrize("is_cached", [True, False])
async def test_a_new_entry_brings_the_log_back_and_it_can_be_archived_again(store, place, is_cached):
    logs = tallies(store)
    await logs.create("done", add(*LONG))
    await archiver(store).sweep()
    logs = logs if is_cached else restarted(store, place)
    await logs.submit("done", add(1, expected_version=600))
    assert (await in_redis(store), await logs.logs.count()) == (["done"], 1)
    await logs.submit("done", add(1))
    await archiver(store).sweep()
    assert await in_redis(store) == []
    assert len(verify("done", await restarted(store, place).logs.read("done"), [KEY.public])) == 602


async def test_it_works_on_a_cluster(cluster_store, tmp_path):
    cluster_store.archive = Archive(tmp_path.as_uri())
    await archived(cluster_store, **{f"log{number}": [2] for number in range(20)})
    assert await in_redis(cluster_store) == []
    assert (await tallies(cluster_store).submit("log7", add(1))).after.state == 3


class Killed(BaseException):
    pass


def at_step(monkeypatch, step, interrupt):
    """Call `interrupt` at one of the moments before and after each thing that an archiver asks of others."""
    moments, reached = count(), []

    async def pass_moment():
        if next(moments) == step:
            reached.append(step)
            await interrupt()

    def watched(work):
        async def call(*arguments, **options):
            await pass_moment()
            result = await work(*arguments, **options)
            await pass_moment()
            return result

        return call

    for owner, name in [(objects.Objects, "put"), (objects.Objects, "get"), (Logs, "read"), (Logs, "drop")]:
        monkeypatch.setattr(owner, name, watched(getattr(owner, name)))
    return reached


async def test_an_archiver_killed_at_any_step_loses_nothing_and_the_next_finishes(store, place, monkeypatch):
    async def die():
        raise Killed

    for step in count():
        await tallies(store).create(log_id := f"log{step}", add(1, 1))
        stored = await Logs(store, "tally").read(log_id)
        with monkeypatch.context() as patch:
            reached = at_step(patch, step, die)
            await asyncio.gather(archiver(store).sweep(), return_exceptions=True)
        assert await restarted(store, place).logs.read(log_id) == stored
        await archiver(store).sweep()
        assert await in_redis(store) == []
        assert await restarted(store, place).logs.read(log_id) == stored
        if not reached:
            break
    assert step == 10


async def test_an_entry_that_comes_at_any_step_of_the_archiver_is_kept(store, place, monkeypatch):
    for step in range(10):
        await tallies(store).create(log_id := f"log{step}", add(1, 1))
        with monkeypatch.context() as patch:
            reached = at_step(patch, step, lambda log_id=log_id: tallies(store).submit(log_id, add(1)))
            await archiver(store).sweep()
        assert reached
        assert log_id in await in_redis(store)
        assert len(verify(log_id, await restarted(store, place).logs.read(log_id), [KEY.public])) == 3


async def test_an_object_is_sent_again_when_the_bucket_drops_its_connection(bucket, monkeypatch):
    requests = []

    async def answer(reader, writer):
        requests.append(await reader.readuntil(b"its bytes"))
        if len(requests) > 1:
            writer.write(b'HTTP/1.1 200 OK\r\netag: "1"\r\ncontent-length: 0\r\n\r\n')
        else:
            writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        await objects.Objects(bucket.url).put("name", b"its bytes")
    assert len(requests) == 2


async def test_rival_archivers_and_writers_lose_no_entry(store, place):
    ids = [f"log{number}" for number in range(4)]
    await archived(store, **dict.fromkeys(ids, (2,)))

    async def sweep_forever():
        while True:
            await archiver(store).sweep()

    async def write(log_id):
        for _ in range(4):
            await asyncio.gather(*(tallies(store).submit(log_id, add(2)) for _ in range(2)))
            await eventually(lambda: Logs(store, "tally").archived(log_id))

    async with running(sweep_forever(), sweep_forever()):
        await asyncio.gather(*map(write, ids))
    logs = restarted(store, place).logs
    assert [len(verify(log_id, await logs.read(log_id), [KEY.public])) for log_id in ids] == [9] * 4


def with_last_signature_altered(packed):
    plain = gzip.decompress(packed)
    return gzip.compress(plain[:-1] + bytes([plain[-1] ^ 1]))


SPOILED = {
    "missing": None,
    "empty": lambda packed: b"",
    "cut short": lambda packed: packed[: len(packed) // 2],
    "signature": with_last_signature_altered,
    "another log's": lambda packed: gzip.compress(b""),
    "bomb": lambda packed: gzip.compress(bytes(10_000_000)),
    "huge": lambda packed: packed + bytes(1_000_000),
}


@pytest.mark.parametrize("spoil", SPOILED.values(), ids=SPOILED)
async def test_a_missing_or_altered_object_is_never_served_and_a_backup_mends_it(store, place, spoil):
    stored = await archived(store, done=LONG)
    file, (name,) = await backed_up(store), await place.names()
    await (place.objects.put_async(name, spoil(await place.read(name))) if spoil else place.objects.delete_async(name))
    logs, damaged = restarted(store, place), errors.ArchivedLogDamaged("tally", "done")
    for attempt in (logs.load("done"), logs.submit("done", add(1)), backed_up(store)):
        with refused(damaged):
            await attempt
    assert await mend_archive(store, file) == (1, [])
    assert await logs.logs.read("done") == stored["done"]


async def test_a_backup_from_before_the_archiving_mends_a_log_unless_that_moved_on(store, folder, tmp_path):
    for log_id in ("same", "longer"):
        await tallies(store).create(log_id, add(2))
    file = await backed_up(store)
    await tallies(store).submit("longer", add(2))
    await archiver(store).sweep()
    assert await mend_archive(store, file) == (1, [])
    file.seek(0)
    logs = restarted(store, Folder(tmp_path / "new"))
    assert await mend_archive(store, file) == (1, [errors.ArchivedLogDamaged("tally", "longer")])
    assert (await logs.load("same")).state == 2
    with refused(errors.ArchivedLogDamaged):
        await logs.load("longer")


async def test_a_backup_can_leave_out_a_damaged_log(store, cluster_store, folder):
    await archived(store, lost=[2], sound=[4])
    await folder.objects.delete_async((await folder.names())[0])
    left_out = []
    assert (await restore(cluster_store, await backed_up(store, leave_out=left_out.append))).logs == 1
    assert left_out == [errors.ArchivedLogDamaged("tally", "lost")]


async def test_a_wrong_object_that_was_there_first_is_not_trusted(store, place):
    await tallies(store).create("done", add(2))
    head = await Logs(store, "tally").head("done")
    await place.objects.put_async(f"tally/do/done.{head.hash.hex()}.gz", b"half")
    await archiver(store).sweep()
    assert (await in_redis(store), (await restarted(store, place).load("done")).state) == ([], 2)


async def test_a_stream_that_lacks_an_entry_stays_in_redis_and_the_others_go(store, folder):
    await tallies(store).create("torn", add(1, 1, 1, 1))
    await store.redis.xdel(Logs(store, "tally").log_key("torn"), "2-0")
    await archived(store, done=[2])
    assert await in_redis(store) == ["torn"]


async def test_while_the_storage_is_away_live_logs_go_on_and_archived_ones_wait(store, place, monkeypatch):
    await archived(store, done=[2], playing=[1])
    logs = restarted(store, place)
    with monkeypatch.context() as patch, place.away():
        patch.setattr(objects, "READ_TIMEOUT_SECONDS", 0.5)
        for attempt in (logs.load("done"), logs.submit("done", add(1)), backed_up(store)):
            with refused(errors.ArchiveUnavailable):
                await attempt
        assert (await logs.submit("playing", add(1))).after.state == 2
        with refused(errors.ArchiveUnavailable):
            await archiver(store).sweep()
        assert await in_redis(store) == ["playing"]
    assert (await logs.submit("done", add(1))).after.state == 3


async def test_a_process_that_was_not_told_of_the_archive_says_so(store, folder):
    await archived(store, done=[2])
    with pytest.raises(errors.ArchiveFailure) as caught:
        await restarted(store, None).load("done")
    assert "MAG18_ARCHIVE_URL is not set" in caught.value.explanation


@pytest.mark.parametrize("has_archive", [True, False])
async def test_a_backup_is_whole_without_the_storage(store, cluster_store, place, tmp_path, has_archive):
    stored = await archived(store, done=LONG, playing=[1], back=[2])
    await tallies(store).submit("back", add(1))
    file = await backed_up(store)
    new = Folder(tmp_path / "new") if has_archive else None
    with place.away():
        logs = restarted(cluster_store, new)
        assert await restore(cluster_store, file) == Contents(3, 603, side_keys=1)
        assert await logs.logs.read("done") == stored["done"]
        assert await in_redis(cluster_store) == sorted({"back", "playing"} | (set() if new else {"done"}))
        assert await logs_in_a_backup(cluster_store) == 3
        assert (await logs.submit("done", add(1))).after.state == 601


async def logs_in_a_backup(store):
    return (await backup(store, BytesIO())).logs


async def test_a_backup_misses_no_log_that_moves_meanwhile(store, cluster_store, folder):
    ids = [f"log{number}" for number in range(48)]
    await archived(store, **dict.fromkeys(ids, (2,)))

    async def stir():
        while True:
            await asyncio.gather(*(tallies(store).submit(log_id, add(2)) for log_id in ids), archiver(store).sweep())

    async with running(stir()):
        file = await backed_up(store)
    assert (await restore(cluster_store, file)).logs == len(ids)
    logs = Logs(cluster_store, "tally")
    for log_id in ids:
        assert verify(log_id, await logs.read(log_id), [KEY.public])[-1].hash == (await logs.head(log_id)).hash


async def test_a_follower_that_was_away_hears_of_an_archived_log_and_then_never_looks_again(store, folder, monkeypatch):
    await archived(store, done=[2], playing=[1])
    for feed in await store.scan("log:*.feed"):
        await store.redis.delete(feed)
    heard, looked_at = [], []

    async def hear(change):
        heard.append((change.log_id, change.head.state))

    reactor = Reactor(restarted(store, folder).reader, "listener", hear, sweep_every_seconds=0.01)
    behind_among = reactor._behind_among
    monkeypatch.setattr(
        reactor, "_behind_among", lambda heads, key: looked_at.extend(heads) or behind_among(heads, key)
    )
    async with running(reactor.run()):
        await eventually(lambda: looked_at[-5:] == ["playing"] * 5)
    assert sorted(heard) == [("done", 2), ("playing", 1)]


@pytest.mark.parametrize("url", ["archive", "memory://", "s3://", "file://host/x", "http://x/y", "s3://key:secret@x"])
def test_a_place_that_would_not_keep_or_not_be_found_again_is_refused(url):
    with pytest.raises(ValueError, match="absolute path"):
        checked_url(url)
