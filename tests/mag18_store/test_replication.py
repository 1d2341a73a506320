import asyncio
import os
import signal
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial

import pytest
import trustme
from redis.asyncio import Redis

from mag18.refusal import Refused
from mag18_local.redis_cluster import HOST, free_ports
from mag18_local.redis_server import RedisServer
from mag18_store import Store, errors
from mag18_store.inspection import UNCONFIRMED
from tests.mag18_store.tally import persistently
from tests.support import eventually, refused


@asynccontextmanager
async def server_at(folder, url, options):
    server = RedisServer(folder, url, "--bind", HOST, *options.split())
    await server.start()
    try:
        async with Redis.from_url(url) as redis:
            yield redis
    finally:
        await server.stop()


@pytest.fixture
async def pair(tmp_path):
    """Two lone servers, with their ports."""
    async with AsyncExitStack() as stack:
        yield [
            (await stack.enter_async_context(server_at(tmp_path / str(port), url_of(port), options)), port)
            for port in free_ports(2)
            for options in [f"--port {port} --repl-diskless-sync-delay 0"]
        ]


def url_of(port):
    return f"redis://{HOST}:{port}"


async def follow(replica, port):
    async def is_in_touch():
        return (await replica.info("replication"))["master_link_status"] == "up"

    await replica.replicaof(HOST, port)
    await eventually(is_in_touch)


@asynccontextmanager
async def name_for(ports):
    """A port that leads to the last of `ports`. Open connections stay where they are, as when DNS changes."""

    async def pipe(reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(data)
        writer.close()

    async def forward(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(HOST, ports[-1])
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    async with await asyncio.start_server(forward, HOST, 0) as server:
        yield url_of(server.sockets[0].getsockname()[1])


async def test_after_a_failover_without_a_cluster_every_connection_finds_the_new_primary(pair):
    (old, old_port), (new, new_port) = pair
    await follow(new, old_port)
    ports = [old_port]
    async with name_for(ports) as url, await Store.open(url, 16, 0) as store, store.blocking_client() as reader:
        await store.redis.set("side:a", 1)
        assert await reader.get("side:a") == b"1"
        await eventually(partial(new.get, "side:a"))
        await new.replicaof("NO", "ONE")
        await old.replicaof(HOST, free_ports(1)[0])  # Demoted, and hearing nothing more.
        ports.append(new_port)
        with refused(errors.StoreUnavailable()):
            await store.redis.incr("side:a")
        assert await store.redis.incr("side:a") == 2
        assert await reader.get("side:a") == b"2"


async def test_a_lone_server_needs_its_replica_from_when_it_has_one(pair):
    (_, port), (replica, _) = pair
    async with await Store.open(url_of(port)) as store, await Store.open(url_of(port), 16, 0) as rash:
        await store.redis.set("side:a", 1)
        await follow(replica, port)
        await persistently(store.ping)
        assert (await store.warnings(), await rash.warnings()) == ([], [UNCONFIRMED])
        await replica.replicaof("NO", "ONE")
        with refused(errors.NotReplicated()):
            await store.ping()
        await rash.ping()


async def test_every_replica_in_touch_must_confirm_and_a_silent_one_is_left_behind(pair, tmp_path):
    (primary, port), (first, _) = pair
    [second_port] = free_ports(1)

    async def both_have_confirmed():
        await store.redis.incr("side:a")
        report = await primary.info("replication")
        return all(report[name]["offset"] for name in ("slave0", "slave1"))

    async with (
        server_at(tmp_path / "second", url_of(second_port), f"--port {second_port}") as second,
        await Store.open(url_of(port)) as store,
    ):
        for replica in (first, second):
            await follow(replica, port)
        await eventually(both_have_confirmed)
        await persistently(store.ping)
        pid = (await second.info("server"))["process_id"]
        os.kill(pid, signal.SIGSTOP)
        try:
            with refused(errors.NotReplicated()):
                await store.redis.set("side:b", 1)
            await persistently(partial(store.redis.set, "side:b", 2))
            assert await first.get("side:b") == b"2"
        finally:
            os.kill(pid, signal.SIGCONT)


async def test_a_cluster_needs_a_replica_by_default_even_one_that_was_cut_off_before_the_start(
    cluster_store, steady_cluster
):
    _, replica = await steady_cluster.shard_of("data:id")
    await replica.cut_off()
    try:
        with refused(errors.NotReplicated()):
            await Store.open(steady_cluster.url)
    finally:
        await replica.reconnect()
        await steady_cluster.settle()


@pytest.mark.parametrize(("name", "risky"), [("appendfsync", "everysec"), ("no-appendfsync-on-rewrite", "yes")])
async def test_a_server_that_does_not_sync_every_write_draws_a_warning(pair, name, risky):
    redis, port = pair[0]
    await redis.config_set(name, risky)
    async with await Store.open(url_of(port)) as store:
        [warning] = await store.warnings()
    assert f"set {name} to" in warning


@asynccontextmanager
async def tls_cluster(folder, second_name, second_options=""):
    """Two shards. The URL names the first as `localhost`, and neither certificate names an address."""
    authority, ports = trustme.CA(), [free_ports(2), free_ports(2)]
    authority.cert_pem.write_to_path(folder / "ca.pem")
    async with AsyncExitStack() as stack:
        nodes = []
        for (port, bus_port), name, more in zip(ports, ("localhost", second_name), ("", second_options), strict=True):
            authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(pem := folder / f"{port}.pem")
            options = f"""--port 0 --tls-port {port} --tls-auth-clients no --tls-ca-cert-file {folder}/ca.pem {more}
                --tls-cert-file {pem} --tls-key-file {pem} --cluster-enabled yes --tls-cluster yes
                --cluster-port {bus_port}"""
            url = f"rediss://{HOST}:{port}?ssl_cert_reqs=none"
            nodes.append(await stack.enter_async_context(server_at(folder / str(port), url, options)))
        for node, slots in zip(nodes, ((0, 8191), (8192, 16383)), strict=True):
            await node.execute_command("CLUSTER", "ADDSLOTSRANGE", *slots)
        await nodes[0].execute_command("CLUSTER", "MEET", HOST, *ports[1])

        async def is_up():
            return all([b"cluster_state:ok" in await node.execute_command("CLUSTER", "INFO") for node in nodes])

        await eventually(is_up)
        yield f"rediss://localhost:{ports[0][0]}?ssl_ca_certs={folder}/ca.pem"


@pytest.mark.parametrize("second", [("localhost",), ("b.test", "--cluster-announce-hostname b.test")])
async def test_a_tls_cluster_whose_certificates_name_hosts_is_reached(tmp_path, second):
    async with tls_cluster(tmp_path, *second) as url, await Store.open(url) as store:
        await store.ping()
        assert len(await store.scan("data:{*")) == 16


async def test_a_node_whose_certificate_names_a_stranger_is_refused_for_that_reason(tmp_path):
    async with tls_cluster(tmp_path, "stranger.test") as url:
        with pytest.raises(Refused, match=r"Cannot use Redis: .*certificate is not valid for"):
            await Store.open(url)


async def test_a_start_on_a_replica_or_without_permission_gives_the_real_cause(pair):
    (primary, port), (replica, replica_port) = pair
    await follow(replica, port)
    with pytest.raises(Refused, match=r"Cannot use Redis: .*read only replica"):
        await Store.open(url_of(replica_port))
    await primary.execute_command("ACL", "SETUSER", "default", "-@scripting")
    with pytest.raises(Refused, match=r"Cannot use Redis: .*no permissions to run the 'evalsha'"):
        await Store.open(url_of(port))
