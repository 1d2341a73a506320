import asyncio
import json
import re
import subprocess
import sys
from collections import Counter

import pytest
from redis.asyncio import Redis

from mag18_cli.load.archived import run_with_archived
from mag18_cli.load.bystander import HeavyPlan, run_beside_heavy_user
from mag18_cli.load.heavy_user import REQUESTS
from mag18_cli.load.meters import stored_bytes
from mag18_cli.load.scripts import write_script
from mag18_local.redis_server import embedded_redis
from tests.support.games import start_game
from tests.support.services import hosted

HASH_AND_SIGNATURE_BYTES = 32 + 64


def test_load_reports_every_figure_for_each_replica_and_shard():
    options = (
        "--games",
        "4",
        "--moves",
        "40",
        "--watchers",
        "6",
        "--rate",
        "200",
        "--game-replicas",
        "2",
        "--shards",
        "2",
    )
    report = json.loads(subprocess.check_output([sys.executable, "-m", "mag18_cli", "load", *options, "--json"]))
    assert (report["games"], report["moves"], report["last_to_first_hundred"]) == (4, 160, None)
    assert 0 < report["moves_per_second"] <= 200 * 160 / 159
    for latency in ("answer_ms", "watcher_ms", "projection_lag_ms"):
        assert 0 < report[latency]["median"] <= report[latency]["p99"]
    by_process = report["cpu_ms_per_move_by_process"]
    assert by_process.keys() >= {"game 1", "game 2", "projection 1", "routes 1", "redis 1", "redis 2"}
    assert report["cpu_ms_per_move"]["game"] == pytest.approx(by_process["game 1"] + by_process["game 2"])
    assert report["cpu_ms_per_move"]["game"] > 0
    assert HASH_AND_SIGNATURE_BYTES < report["redis_bytes_per_move"] < 3000


async def test_stored_bytes_count_the_keys_and_not_the_connections_buffers(tmp_path):
    async with embedded_redis(tmp_path) as server, Redis.from_url(server.url) as redis:
        assert await stored_bytes(server.url) == 0
        for number in range(1200):
            await redis.set(f"key:{number}", bytes(1000))
        stored = await stored_bytes(server.url)
        assert 1200 * 1000 < stored < 1200 * 1400
        await redis.echo(bytes(5_000_000))
        assert await stored_bytes(server.url) == stored


async def test_no_key_is_touched_by_every_move(store, redis_url):
    async with hosted(redis_url, "game", "routes", "projection", "messaging", "archive", "tournament") as backend:
        tables = {}
        while len(tables) < 2:
            table = await start_game(backend.new_player)
            tables[store.partition_of(table.game_id)] = table
        first, second = [await _keys_of_each_move(redis_url, table) for table in tables.values()]
    assert any(":game:" in key for key in first)
    assert first & second == set()


async def _keys_of_each_move(redis_url, table, moves=60):
    """The keys that are written or read about as often as the game moves. One server reads all its feeds at once."""
    touches = Counter()
    async with Redis.from_url(redis_url, encoding_errors="replace") as redis, redis.monitor() as monitor:

        async def play():
            await table.play_until(lambda game: len(game.history) == moves)
            await redis.echo("done")

        playing = asyncio.create_task(play())
        while (command := (await monitor.next_command())["command"]) != "ECHO done":
            if command.startswith(("XADD", "HSET", "SET", "ZADD", "SADD", "INCR", "XRANGE", "HGET", "GET")):
                touches.update(re.findall(r"(?:log|view|side):\S+", command)[:1])
        await playing
    return {key for key, count in touches.items() if count >= moves}


async def test_a_bystander_is_timed_beside_each_heavy_request():
    report = await run_beside_heavy_user(HeavyPlan(entries=120, at_once=3, seconds=0.2, bot_games=2, expert_games=2))
    assert [burden.work for burden in report.burdens] == [
        *REQUESTS,
        "2 games of experts",
        "2 games of experts, against a person's bot",
        "2 games of bots, against a person's bot",
    ]
    assert all(burden.slowest > 0 for burden in report.burdens)


async def test_an_archived_game_leaves_a_few_kilobytes_in_redis():
    report = await run_with_archived(100, [write_script(1, 200)], idle_seconds=0.1)
    assert 500 < report.redis_bytes_per_game < 20_000  # With so few games, the accounts' figures outweigh theirs.
    assert 64 < report.archive_bytes_per_entry < 150
