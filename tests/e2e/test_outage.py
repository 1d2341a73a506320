"""With Redis in trouble, calls are refused clearly and health says so. Afterwards play goes on unaided."""

import asyncio
import os
import signal
from contextlib import aclosing, asynccontextmanager
from random import Random

import pytest
from prometheus_client import REGISTRY
from redis.asyncio import Redis

from mag18_cli.main import run
from mag18_client import Client
from mag18_game.commands import submit
from mag18_local.redis_server import embedded_redis
from mag18_runtime import health
from mag18_store import connection, metrics
from mag18_table.commands import EndPlay
from tests.support import eventually, running
from tests.support.hotseat import play_alone, started_game
from tests.support.services import ADMIN_TOKEN, api_error, hosted


@pytest.fixture(scope="module")
async def redis(tmp_path_factory):
    async with embedded_redis(tmp_path_factory.mktemp("outage")) as server:
        yield server


@pytest.fixture(scope="module")
async def backend(redis):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(health, "CHECK_SECONDS", 0.1)
        patch.setattr(metrics, "MEASURE_EVERY_SECONDS", 0.1)
        async with hosted(redis.url, "game", "routes", "projection", "messaging", "archive") as backend:
            yield backend


@pytest.fixture
async def hasty(backend):
    async with Client(backend.runtime.grpc_address, ADMIN_TOKEN, retry_seconds=0) as client:
        yield client


@asynccontextmanager
async def down(redis):
    await redis.kill()
    yield
    await redis.start()


@asynccontextmanager
async def silent(redis):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(connection, "REPLY_TIMEOUT_SECONDS", 0.3)
        patch.setattr(connection, "CONNECT_TIMEOUT_SECONDS", 0.3)
        os.kill(redis.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(redis.pid, signal.SIGCONT)


@asynccontextmanager
async def full(redis):
    async with Redis.from_url(redis.url) as admin:
        await admin.config_set("maxmemory", 1)
        yield
        await admin.config_set("maxmemory", 0)


@asynccontextmanager
async def in_play(client):
    """A game is played and watched through the block and past its first run, with no gap in what is seen."""
    game, played, seen = await started_game(client), [], []

    async def play():
        async for result in play_alone(client, game, Random(1)):
            played.append(result.receipt)

    async def watch():
        async with aclosing(client.views.watch(game.game_id, after_version=game.version)) as updates:
            async for update in updates:
                seen.extend([update.entry.receipt] if update.HasField("entry") else [])

    async with running(play(), watch()):
        await eventually(lambda: seen)
        yield
        goal = len(played) + 40
        await eventually(lambda: len(seen) >= goal and len(played) >= goal)
    assert seen[:goal] == played[:goal]
    assert [each async for report in client.views.check() for each in report.differences] == []


async def is_healthy(backend):
    return await asyncio.to_thread(run, ["health", "--server", backend.runtime.grpc_address]) == 0


@pytest.mark.parametrize(
    ("trouble", "code"), [(down, "STORE_UNAVAILABLE"), (silent, "STORE_UNAVAILABLE"), (full, "STORE_FULL")]
)
async def test_an_outage_is_refused_with_a_hint_shows_in_health_and_ends_unaided(redis, backend, hasty, trouble, code):
    other = await started_game(backend.admin)
    async with in_play(backend.admin), trouble(redis):
        await eventually(lambda: REGISTRY.get_sample_value("mag18_redis_up") == 0)
        assert not await is_healthy(backend)
        with api_error(code) as unary:
            await hasty.games.play(other, other.legal_moves[0].move)
        async with hasty.games.stream() as moves:
            with api_error(code):
                await moves.play(other, other.legal_moves[0].move)
        assert unary.value.retry_after_seconds > 0
    await eventually(lambda: is_healthy(backend))


async def test_a_full_redis_is_still_read_and_its_memory_is_a_metric(redis, backend, hasty):
    game = await started_game(backend.admin)
    async with full(redis):
        assert (await hasty.views.get(game.game_id)).version == game.version
        await eventually(lambda: REGISTRY.get_sample_value("mag18_redis_memory_ratio") > 1)
    await eventually(lambda: REGISTRY.get_sample_value("mag18_redis_memory_ratio") == 0)


async def test_read_models_are_rebuilt_while_a_game_goes_on(backend):
    async with in_play(backend.admin):
        *_, last = [report async for report in backend.admin.views.rebuild()]
        assert (last.done, list(last.set_aside)) == (last.total, [])


async def test_a_full_game_takes_no_move_but_a_referee_can_end_it(backend, monkeypatch):
    game = await started_game(backend.admin)
    monkeypatch.setattr(submit, "MAX_ENTRIES", game.version + 1)
    last = await backend.admin.games.play(game, game.legal_moves[0].move, with_legal_moves=True)
    with api_error("LOG_FULL", "RESOURCE_EXHAUSTED", limit=last.version) as refusal:
        await backend.admin.games.play(last, last.legal_moves[0].move)
    assert refusal.value.retry_after_seconds is None
    assert (await backend.admin.games.intervene(last, EndPlay(), "It is too long.")).version == last.version + 1
