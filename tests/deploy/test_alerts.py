"""deploy/alerts.yml, as it is, in a real Prometheus that watches the production shape."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager, suppress

import httpx
import psutil
import pytest
import yaml
from prometheus_client import start_http_server

from deploy.cluster import production_shape
from mag18_local.redis_server import spawn_dependent
from mag18_routes.searches import SEARCH_SECONDS
from mag18_runtime.hosting import service_names
from mag18_runtime.telemetry import CALL_SECONDS, REFUSALS
from mag18_store import Store
from mag18_store.errors import StoreOverloaded
from mag18_store.logs import Head, Logs
from mag18_store.metrics import ARCHIVE_FAULTS, LAG
from tests.deploy.conftest import ROOT
from tests.support import eventually, free_ports
from tests.support.hotseat import started_game
from tests.support.programs import program
from tests.support.services import api_error

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits another process")


class Prometheus:
    def __init__(self, http):
        self._http = http

    async def _get(self, path, **parameters):
        await asyncio.sleep(0.2)
        with suppress(httpx.ConnectError):
            answer = await self._http.get(path, params=parameters)
            return answer.json()["data"] if answer.is_success else {}
        return {}

    async def count(self, query):
        return len((await self._get("query", query=query)).get("result", ()))

    async def alerts(self):
        """From a whole evaluation that begins after now. One that waits out its `for` counts."""
        evaluations = set()
        while len(evaluations) < 3:
            [group] = (await self._get("rules"))["groups"]
            evaluations.add(group["lastEvaluation"])
        assert {rule["health"] for rule in group["rules"]} == {"ok"}
        return [alert["labels"] for rule in group["rules"] for alert in rule["alerts"]]

    async def raises(self, name, **labels):
        matchers = ",".join(f'{label}="{value}"' for label, value in {"alertname": name, **labels}.items())
        await eventually(lambda: self.count(f"ALERTS{{{matchers}}}"))


def metrics_urls(cluster):
    lines = [line for each in cluster.backend.processes for line in each.log_file.read_text().splitlines()]
    return [cluster.proxy.metrics_url, *(json.loads(line)["address"] for line in lines if '"metrics"' in line)]


@asynccontextmanager
async def watching(urls, folder):
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "500ms"},
        "rule_files": [str(ROOT / "deploy" / "alerts.yml")],
        "scrape_configs": [{"job_name": "mag18", "static_configs": [{"targets": [url.split("/")[2] for url in urls]}]}],
    }
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_ports(1)[0]}"
    with (folder / "prometheus.log").open("ab") as log:
        process = spawn_dependent([program("prometheus"), f"--web.listen-address={address}"], log, folder=folder)
    with process:
        async with httpx.AsyncClient(base_url=f"http://{address}/api/v1/", trust_env=False, timeout=60) as http:
            prometheus = Prometheus(http)

            async def sees_all():
                return await prometheus.count("up == 1") == len(urls)

            await eventually(sees_all)
            yield prometheus


async def test_a_healthy_cluster_raises_no_alert_and_each_fault_raises_its_own(tmp_path):
    async def is_quiet():
        return await prometheus.alerts() == []

    program("haproxy"), program("prometheus")
    shape = {"replicas": dict.fromkeys(service_names(), 1), "environment": {"MAG18_METRICS_PORT": "0"}}
    async with (
        production_shape(tmp_path, **shape) as cluster,
        cluster.admin() as admin,
        await Store.open(cluster.redis.url) as store,
    ):
        await started_game(admin)
        assert len(metrics_urls(cluster)) == 1 + len(cluster.backend.processes)
        async with watching(metrics_urls(cluster), tmp_path) as prometheus:
            await eventually(is_quiet)

            await store.redis.set("side:public-keys", "not a hash")
            with api_error("INTERNAL_ERROR"):
                await admin.exports.keys()
            await Logs(store, "game").append("junk", Head(), [b"junk"], Head(1, bytes(32)), None)
            primary, *replicas = await cluster.redis.shard_of("data:id")
            used = (await primary.ask("INFO", "memory"))["used_memory"]
            await primary.ask("CONFIG", "SET", "maxmemory", round(used * 1.1))
            gateway = psutil.Process(cluster.backend.process("gateway").pid)
            gateway.rlimit(psutil.RLIMIT_NOFILE, (gateway.num_fds() + 3,) * 2)
            await cluster.backend.process("routes").kill()
            await prometheus.raises("Mag18InternalErrors", rpc="ExportService/ListKeys")
            await prometheus.raises("Mag18RedisNearlyFull")
            await prometheus.raises("Mag18FilesNearlyUsedUp")
            await prometheus.raises("Mag18ServiceDown", proxy="routes")
            await primary.ask("CONFIG", "SET", "maxmemory", 0)
            await prometheus.raises("Mag18LogsSetAside")

            await asyncio.gather(*(replica.kill() for replica in replicas))
            await cluster.proxy.stop()
            await prometheus.raises("Mag18RedisUnwritable")
            await prometheus.raises("Mag18Unreachable")


async def test_the_figures_of_a_struggling_service_raise_the_other_alerts(tmp_path):
    """Overload cannot be had on demand, so this process records it in the services' own metrics."""

    async def raises(name, record):
        async def is_raised():
            record()
            return await prometheus.count(f'ALERTS{{alertname="{name}"}}')

        await eventually(is_raised)

    server, _ = start_http_server(0, "127.0.0.1")
    try:
        async with watching([f"http://127.0.0.1:{server.server_port}/metrics"], tmp_path) as prometheus:
            await asyncio.gather(
                raises(
                    "Mag18Overloaded", lambda: REFUSALS.labels("GameService/PlayMove", StoreOverloaded().code).inc(50)
                ),
                raises("Mag18SlowMoves", lambda: CALL_SECONDS.labels("GameService/PlayMove").observe(2)),
                raises("Mag18SlowSearches", lambda: SEARCH_SECONDS.observe(3)),
                raises("Mag18ConsumerBehind", lambda: LAG.labels("a slow one").set(31)),
                raises("Mag18ArchiveFailing", lambda: ARCHIVE_FAULTS.labels("unavailable").inc()),
            )
    finally:
        LAG.remove("a slow one")
        server.shutdown()
