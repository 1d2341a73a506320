"""The compose file's containers as plain processes, behind the proxy's own configuration."""

import asyncio
import os
import re
import signal
import sys
from random import Random

import grpc
import httpx
import pytest
import yaml
from google.protobuf.json_format import MessageToDict
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families
from redis.asyncio import Redis

from mag18_api.services import api_services
from mag18_api.v1.account_service_pb2 import LogInRequest
from mag18_api.v1.view_service_pb2 import WatchGameRequest
from mag18_client import Client
from mag18_runtime.hosting import service_names
from tests.deploy.conftest import ROOT
from tests.deploy.containers import from_compose, running_containers
from tests.support import eventually
from tests.support.hotseat import play_alone, started_game
from tests.support.programs import program
from tests.support.services import watch_game, web_from

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs many loopback addresses")

ALERTS = ROOT / "deploy" / "alerts.yml"
MORE_THAN_THE_PROXY_BUFFERS_BYTES = 200_000


@pytest.fixture(scope="module")
async def network(tmp_path_factory, compose_config, secrets_file):
    for name in ("haproxy", "redis-server", "redis-cli", "wget"):
        program(name)
    containers = from_compose(compose_config(secrets_file))
    for container in containers:
        container.environment["MAG18_LOG_LEVEL"] = "DEBUG"
    async with running_containers(tmp_path_factory.mktemp("compose"), containers) as network:
        yield network


@pytest.fixture(scope="module")
async def http():
    async with httpx.AsyncClient(trust_env=False, timeout=60) as http:
        yield http


@pytest.fixture(scope="module")
async def admin(network, secrets, http):
    await eventually(lambda: all_are_found(network, http))
    async with Client(f"{network.addresses['proxy']}:5018", secrets["MAG18_ADMIN_TOKEN"]) as client:
        yield client


async def samples(http, address):
    families = text_string_to_metric_families((await http.get(f"http://{address}:9018/metrics")).text)
    return [sample for family in families for sample in family.samples]


async def replicas(network, http):
    found = await samples(http, network.addresses["proxy"])
    return {each.labels["proxy"]: each.value for each in found if each.name == "haproxy_backend_active_servers"}


async def all_are_found(network, http):
    return all((await replicas(network, http)).values())


async def test_the_proxy_takes_every_rpc_to_a_service_that_has_it(network, admin):
    for method in (method for service in api_services() for method in service.methods):
        channel, path = admin.connection.channels.route(method)
        call = channel.unary_stream(path)(b"", metadata=[("authorization", "Bearer wrong")])
        assert await call.code() is grpc.StatusCode.UNAUTHENTICATED, path


async def test_the_proxy_tells_callers_apart_and_believes_no_header(network, admin):
    proxy, right = network.addresses["proxy"], {"handle": "guessed at", "password": "the right one"}
    await admin.accounts.create(*right.values())
    async with web_from("127.0.0.2", f"http://{proxy}:8018") as guesser:
        for number in range(11):
            claim = {"x-forwarded-for": f"192.0.2.{number}"}
            answer = await guesser("AccountService/LogIn", claim, handle="guessed at", password="a wrong one")
        assert answer == "TOO_MANY_ATTEMPTS"
    async with web_from("127.0.0.3", f"http://{proxy}:8018") as owner:
        assert await owner("AccountService/LogIn", **right) == "OK"
    channel, _ = admin.connection.channels.route(api_services()[0].methods[0])
    log_in = channel.unary_unary("/mag18_api.v1.AccountService/LogIn", LogInRequest.SerializeToString)
    wrong = LogInRequest(handle="guessed at", password="a wrong one")
    codes = [await log_in(wrong, metadata=[("x-forwarded-for", f"192.0.2.{number}")]).code() for number in range(11)]
    assert [code.name for code in codes] == ["UNAUTHENTICATED"] * 10 + ["RESOURCE_EXHAUSTED"]


async def test_reflection_through_the_proxy_describes_the_whole_api(network, admin):
    names = [service.full_name for service in api_services()]
    requests = [reflection_pb2.ServerReflectionRequest(file_containing_symbol=name) for name in names]
    channel, _ = admin.connection.channels.route(api_services()[0].methods[0])
    ask = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
    listed, *files = [each async for each in ask([reflection_pb2.ServerReflectionRequest(list_services=""), *requests])]
    assert {service.name for service in listed.list_services_response.service} >= set(names)
    assert [file.WhichOneof("message_response") for file in files] == ["file_descriptor_response"] * len(names)


async def test_a_request_id_shows_in_the_log_of_every_service_that_its_move_passes(network, admin, http, secrets):
    def saw_it(service):
        return '"request_id": "follow-me"' in network.log(network.addresses[service])

    game = await started_game(admin)
    move = MessageToDict(game.legal_moves[0].move)
    answer = await http.post(
        f"http://{network.addresses['proxy']}:8018/mag18_api.v1.GameService/PlayMove",
        json={"gameId": game.game_id, "expectedVersion": game.version, "requestId": "follow-me", "move": move},
        headers={"authorization": f"Bearer {secrets['MAG18_ADMIN_TOKEN']}"},
    )
    assert answer.is_success
    await eventually(lambda: all(map(saw_it, ("gateway", "game", "projection"))))


async def test_one_client_holds_hundreds_of_watches(admin):
    game = await started_game(admin)
    watches = [admin.views.watch(game.game_id) for _ in range(300)]
    assert {update.version for update in await asyncio.gather(*map(anext, watches))} == {game.version}
    await asyncio.gather(*(watch.aclose() for watch in watches))


async def test_a_watcher_that_stops_reading_holds_up_no_other_on_its_connection(network, admin, secrets):
    game = await started_game(admin)
    small_window = [("grpc.enable_http_proxy", 0), ("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    login = [("authorization", f"Bearer {secrets['MAG18_ADMIN_TOKEN']}")]
    request = WatchGameRequest(game_id=game.game_id, include_view=True)
    async with grpc.aio.insecure_channel(f"{network.addresses['proxy']}:5018", small_window) as channel:
        stalled = watch_game(channel, request, metadata=login)
        await stalled.read()
        reading, read_bytes = watch_game(channel, request, metadata=login, timeout=90), 0
        async for played in play_alone(admin, game, Random(1)):
            while (update := await reading.read()).version < played.version:
                pass
            if (read_bytes := read_bytes + update.ByteSize()) > MORE_THAN_THE_PROXY_BUFFERS_BYTES:
                break
        assert read_bytes > MORE_THAN_THE_PROXY_BUFFERS_BYTES
        assert not stalled.done()


async def test_a_new_replica_shares_the_calls_and_stands_in_for_one_that_freezes_or_stops(network, admin, http):
    async def game_replicas_are(count):
        await asyncio.sleep(0.1)
        return (await replicas(network, http))["game"] == count

    second = await network.scale_up("game")
    await eventually(lambda: game_replicas_are(2))
    await started_game(admin)
    assert '"answered"' in network.log(second)
    os.kill(network.processes[second].pid, signal.SIGSTOP)
    await eventually(lambda: game_replicas_are(1))
    await started_game(admin)
    assert await network.stop(second) == 0


async def test_the_alert_rules_name_only_metrics_that_exist(network, admin, http):
    types = [await http.get(f"http://{network.addresses[role]}:9018/metrics") for role in (*service_names(), "proxy")]
    declared = re.findall(r"^# TYPE (\w+) (\w+)", "".join(each.text for each in types), re.MULTILINE)
    exposed = {f"{name}_bucket" if kind == "histogram" else name for name, kind in declared}
    rules = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
    manual = (ROOT / "docs" / "operations.md").read_text()
    for rule in rules:
        assert set() < set(re.findall(r"\b(?:mag18|haproxy|process)_\w+", rule["expr"])) <= exposed
        assert f"`{rule['alert']}`" in manual
    ours = {name for name, _ in declared if name.startswith("mag18_") and not name.endswith("_created")}
    assert {name for name in ours if f"`{name}" not in manual} == set()


async def test_a_container_that_restarts_refuses_a_redis_that_lost_everything_meanwhile(network, secrets):
    await asyncio.gather(*(network.stop(network.addresses[role]) for role in service_names()))
    async with Redis(host=network.addresses["redis"], password=secrets["REDIS_PASSWORD"]) as redis:
        await redis.flushall()
    with pytest.raises(AssertionError, match="DATA_LOST"):
        await network.start("accounts")
