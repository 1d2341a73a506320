import asyncio
import subprocess
import sys

import psutil
import pytest
import trustme
from redis.asyncio import Redis

from mag18_local import redis_server
from mag18_local.redis_cluster import free_ports
from mag18_local.redis_files import RedisServerError
from mag18_local.redis_programs import find_server
from mag18_local.redis_server import RedisServer, embedded_redis
from mag18_store import Store, errors
from tests.mag18_store.tally import add, tallies
from tests.support import eventually, refused

PARENT = """
import asyncio, pathlib, sys
from mag18_local.redis_server import embedded_redis

async def main():
    async with embedded_redis(pathlib.Path(sys.argv[1])) as server:
        print(server.pid, flush=True)
        sys.stdin.read()

asyncio.run(main())
"""


@pytest.mark.parametrize("name", ["a b%20?é", "long" * 40])
async def test_the_embedded_server_keeps_its_data_in_a_folder_of_any_name(tmp_path, name):
    for expected in (1, 2):
        async with embedded_redis(tmp_path / name) as server, await Store.open(server.url) as store:
            assert await store.redis.incr("side:starts") == expected


async def test_the_embedded_server_stops_when_its_parent_is_killed(tmp_path):
    command = [sys.executable, "-c", PARENT, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        server = psutil.Process(int(await asyncio.to_thread(parent.stdout.readline)))
        parent.kill()

    def ended():
        try:
            return server.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    await eventually(ended)


async def test_two_servers_never_share_a_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(redis_server, "PREDECESSOR_WAIT_SECONDS", 0.05)
    async with embedded_redis(tmp_path) as server:
        with pytest.raises(RedisServerError, match="already using"):
            await RedisServer(tmp_path, server.url).start()


async def test_a_server_that_cannot_start_says_where_to_look(tmp_path):
    with pytest.raises(RedisServerError, match=r"redis\.log"):
        await RedisServer(tmp_path, f"unix://{tmp_path}/none", "--no-such-option", "1").start()


async def test_a_server_older_than_7_is_passed_over(tmp_path, monkeypatch):
    for name, version in {"redis-server": "6.2.14", "valkey-server": "10.0.1"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\necho Server v={version}\n")
        (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert await find_server(tmp_path) == tmp_path / "valkey-server"


async def test_a_cluster_is_reached_over_tls_only_with_a_trusted_certificate(tmp_path):
    authority, (port, bus_port) = trustme.CA(), free_ports(2)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    options = f"""--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no --tls-ca-cert-file ca.pem
        --tls-cert-file server.pem --tls-key-file server.pem --requirepass secret
        --cluster-enabled yes --tls-cluster yes --cluster-port {bus_port}"""
    address = f"rediss://:secret@127.0.0.1:{port}"
    server = RedisServer(tmp_path, f"{address}?ssl_ca_certs={tmp_path}/ca.pem", *options.split())
    await server.start()
    try:
        async with Redis.from_url(server.url) as redis:
            await redis.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)

            async def is_up():
                return b"cluster_state:ok" in await redis.execute_command("CLUSTER", "INFO")

            await eventually(is_up)
        with refused(errors.CannotOpenStore):
            await Store.open(address)
        async with await Store.open(server.url) as store:
            assert (await tallies(store).create("a", add(1))).after.version == 1
    finally:
        await server.stop()
