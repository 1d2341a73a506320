import asyncio
import os
from pathlib import Path

from mag18_runtime.workers import Workers
from mag18_store.fairness import working_for
from tests.support import eventually


def blocked(pipe):
    """Work that never ends, since nobody opens the pipe's other end."""
    return Path.read_bytes, pipe


async def as_owner(owner, workers, *work, **options):
    working_for.set(owner)
    return await workers.run(*work, **options)


async def test_a_backlog_of_one_owner_or_of_work_that_can_wait_leaves_a_worker_for_others(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    for owners, can_wait in ((["heavy"] * 20, False), (list("abcdefgh"), True)):
        workers = Workers()
        backlog = [asyncio.create_task(as_owner(each, workers, *blocked(pipe), can_wait=can_wait)) for each in owners]
        await asyncio.sleep(0)
        assert await asyncio.wait_for(as_owner("light", workers, abs, -1), 60) == 1
        assert not any(job.done() for job in backlog)
        for job in backlog:
            job.cancel()
        await asyncio.wait(backlog)
        assert await asyncio.wait_for(as_owner(owners[0], workers, abs, -2, can_wait=can_wait), 60) == 2


async def test_with_one_worker_owners_take_turns_and_work_that_can_wait_goes_last(monkeypatch):
    monkeypatch.setenv("MAG18_WORKERS", "1")
    workers, order = Workers(), []

    async def job(owner, can_wait=False):
        order.append(await as_owner(owner, workers, str, owner, can_wait=can_wait))

    await asyncio.gather(job("heavy"), job("idle", can_wait=True), job("heavy"), job("heavy"), job("light"))
    assert order == ["heavy", "heavy", "light", "heavy", "idle"]


class SlowToImport:
    """A worker that is sent this notes its process id, and then waits for a byte from the pipe."""

    def __init__(self, pipe, note):
        self.code = f"open({str(note)!r}, 'w').write(str(__import__('os').getpid())), open({str(pipe)!r}).read(1)"

    def __reduce__(self):
        return eval, (self.code,)


async def test_a_call_that_is_given_up_leaves_a_starting_worker_to_the_next(monkeypatch, tmp_path):
    monkeypatch.setenv("MAG18_WORKERS", "1")
    os.mkfifo(pipe := tmp_path / "pipe")
    (note := tmp_path / "note").touch()
    workers = Workers()
    with pipe.open("r+b", buffering=0) as both_ends:
        call = asyncio.create_task(workers.run(SlowToImport(pipe, note)))
        first = int(await eventually(lambda: note.read_text()))
        call.cancel()
        await asyncio.wait([call])
        both_ends.write(b"!")
        assert await asyncio.wait_for(workers.run(os.getpid), 60) == first
