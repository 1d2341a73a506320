"""The production shape on this machine: a replicated Redis Cluster, two of each service, and HAProxy in front."""

import asyncio
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import uvloop

from mag18_client import Client
from mag18_local.launcher import Backend, launch
from mag18_local.redis_cluster import HOST, LocalCluster, free_ports, local_cluster
from mag18_local.redis_files import RedisServerError
from mag18_local.redis_server import spawn_dependent
from mag18_runtime.hosting import GATEWAY, service_names
from mag18_runtime.settings import CannotStart, Settings

ROUTES = Path(__file__).parent / "proxy" / "routes.cfg"
WATCHED = ("projection", "messaging", "tournament")
POLL_SECONDS = 0.05


class Proxy:
    """HAProxy with the routes that compose and Kubernetes use, but with replicas at fixed addresses."""

    _process: subprocess.Popen[bytes]

    def __init__(self, folder: Path, grpc_port: int, web_port: int, certificate: Path | None = None) -> None:
        program = shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")
        if not program:
            raise CannotStart("This needs HAProxy 2.6 or later: `apt install haproxy`, or `brew install haproxy`.")
        self._program, self._backends, self._log = program, folder / "backends.cfg", folder / "logs" / "proxy.log"
        spare = free_ports(4)
        ports = {"GRPC": grpc_port or spare[0], "WEB": web_port or spare[1], "INNER": spare[2], "METRICS": spare[3]}
        self._environment = {"PROXY_HOST": HOST} | {f"PROXY_{name}_PORT": str(port) for name, port in ports.items()}
        self.address, self.inner_address = f"{HOST}:{ports['GRPC']}", f"{HOST}:{ports['INNER']}"
        self.web_url = f"{'https' if certificate else 'http'}://{HOST}:{ports['WEB']}"
        self.metrics_url = f"http://{HOST}:{ports['METRICS']}/metrics"
        if certificate:
            self._environment["PROXY_CERTIFICATE"] = str(certificate)

    def route_to(self, backend: Backend) -> None:
        lines = []
        for service in service_names():
            addresses = [each.address.removeprefix("http://") for each in backend.processes if each.service == service]
            servers = [f"    server replica{number} {address}" for number, address in enumerate(addresses, start=1)]
            lines += [f"backend {service} from {'gateways' if service == GATEWAY else 'services'}", *servers]
            if service in WATCHED:
                lines += [f"backend {service}-watches from watches", *servers]
        self._backends.write_text("\n".join(lines) + "\n")

    async def start(self) -> None:
        """Start, or start again after `stop`, and wait until it listens."""
        # -dR: or a port that is in use would silently be shared.
        command = [self._program, "-dR", "-f", ROUTES, "-f", self._backends]
        with self._log.open("ab") as log:
            self._process = spawn_dependent(command, log, environment=self._environment)
        async with httpx.AsyncClient(trust_env=False) as http:
            while self._process.poll() is None:
                with suppress(httpx.TransportError):
                    await http.get(self.metrics_url)
                    return
                await asyncio.sleep(POLL_SECONDS)
        alerts = (line.partition(" : ")[2] for line in self._log.read_text().splitlines() if "[ALERT]" in line)
        raise CannotStart(f"HAProxy did not start: {next(alerts, 'it gave no reason')}")

    async def stop(self) -> None:
        """Stop at once, dropping every connection."""
        assert self._process.stdin
        self._process.stdin.close()
        await asyncio.to_thread(self._process.wait)


@dataclass(frozen=True)
class Cluster:
    redis: LocalCluster
    backend: Backend
    proxy: Proxy

    def admin(self, retry_seconds: float = 60) -> Client:
        return Client(self.proxy.address, self.backend.admin_token, retry_seconds=retry_seconds)


@asynccontextmanager
async def production_shape(
    folder: Path,
    *,
    grpc_port: int = 0,
    web_port: int = 0,
    replicas: Mapping[str, int] | None = None,
    environment: Mapping[str, str] | None = None,
) -> AsyncIterator[Cluster]:
    """Run it in an empty folder, with three shards of three nodes. A service not in `replicas` has two."""
    proxy = Proxy(folder, grpc_port, web_port)
    async with AsyncExitStack() as stack:
        redis = await stack.enter_async_context(local_cluster(folder / "redis", password=secrets.token_hex(16)))
        settings = {"MAG18_REDIS_URL": redis.url, "MAG18_SERVER": proxy.inner_address}
        settings |= {"MAG18_TRUSTED_PROXIES": HOST, "MAG18_PUBLIC_URL": proxy.web_url}
        counts = dict.fromkeys(service_names(), 2) | dict(replicas or {})
        backend = await stack.enter_async_context(
            launch(data_dir=folder, replicas=counts, environment={**settings, **(environment or {})})
        )
        proxy.route_to(backend)
        stack.push_async_callback(proxy.stop)
        await proxy.start()
        yield Cluster(redis, backend, proxy)


async def _serve() -> None:
    task = asyncio.current_task()
    assert task
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(each, lambda: task.cancelling() or task.cancel())
    ports = Settings.load()
    with suppress(asyncio.CancelledError), tempfile.TemporaryDirectory(prefix="mag18-cluster-") as folder:
        print("Starting nine Redis nodes, two of each service and the proxy.", file=sys.stderr)
        async with production_shape(Path(folder), grpc_port=ports.port, web_port=ports.http_port) as cluster:
            print(f"ready grpc={cluster.proxy.address} web={cluster.proxy.web_url} logs={folder}/logs")
            token_file = cluster.backend.folder.admin_token
            print(f"export MAG18_SERVER={cluster.proxy.address} MAG18_TOKEN=$(cat {token_file})")
            print("Ctrl-C stops it and deletes its data.", flush=True)
            await asyncio.Event().wait()


if __name__ == "__main__":
    try:
        uvloop.run(_serve())
    except (CannotStart, RedisServerError) as error:
        sys.exit(f"mag18: {error}")
