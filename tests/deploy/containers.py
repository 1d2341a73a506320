"""Containers as plain processes, each with its own command, environment and probes, on an address of its own.

All of 127.0.0.0/8 is the loopback on Linux, so they keep their ports. Only host names and mount points are changed.
"""

import asyncio
import os
import random
import re
import socket
import struct
import sys
from collections import defaultdict
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import grpc
import httpx
from grpc_health.v1 import health_pb2, health_pb2_grpc

from mag18_local.redis_server import spawn_dependent
from tests.support import eventually

SUBNET = f"127.{random.randint(1, 254)}.{random.randint(1, 254)}"  # So that two runs of the tests do not meet.
PROXY_ADDRESS = f"{SUBNET}.1"
DOCKERFILE = (Path(__file__).parents[2] / "deploy" / "Dockerfile").read_text()
IMAGE_ENVIRONMENT = dict(re.findall(r"(MAG18_\w+)=(\S+)", DOCKERFILE))
ENTRYPOINT = re.findall(r'^ENTRYPOINT \["(\w+)"\]', DOCKERFILE, re.MULTILINE)


@dataclass
class Container:
    """`files` are the texts mounted in it, by path. A probe is written as in Kubernetes."""

    role: str
    names: list[str]
    image: str
    command: list[str]
    environment: dict[str, str]
    probes: list[dict]
    files: dict[str, str] = field(default_factory=dict)


class Network(asyncio.DatagramProtocol):
    """Runs the containers, and is the name server that the proxy finds them by."""

    def __init__(self, folder, containers):
        self._folder, self._containers = folder, {container.role: container for container in containers}
        self._records = defaultdict(list)
        self.addresses = {role: f"{SUBNET}.{number}" for number, role in enumerate(self._containers, start=2)}
        self.addresses["proxy"] = PROXY_ADDRESS
        self.processes = {}

    async def start(self, role, address=None):
        """Run a container, and wait until all its probes pass."""
        container, address = self._containers[role], address or self.addresses[role]
        root = self._folder / address
        (root / "data").mkdir(parents=True, exist_ok=True)
        for path, text in container.files.items():
            file = root / path.lstrip("/")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(self._localised(text, address))
        is_ours, command = container.image.startswith("mag18:"), container.command
        given = (IMAGE_ENVIRONMENT if is_ours else {}) | container.environment
        environment = {name: self._localised(value, address) for name, value in given.items()}
        environment |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}:/usr/sbin", "HOME": "/nonexistent"}
        if role == "proxy":
            environment |= {"PROXY_HOST": address, "PROXY_NAMESERVER": self._nameserver}
        command = [*ENTRYPOINT, *command] if is_ours else [*command, "--bind", address] if role == "redis" else command
        with (root / "log").open("wb") as log:
            localised = [self._localised(word, address) for word in command]
            process = self.processes[address] = spawn_dependent(localised, log, folder=root, environment=environment)

        async def is_ready():
            assert process.poll() is None, (root / "log").read_text()
            await asyncio.sleep(0.2)
            return "ready" in self.log(address).lower() or role == "proxy"

        await eventually(is_ready, 120)
        for probe in container.probes:
            await eventually(lambda probe=probe: self._passes(probe, address, environment))
        for name in container.names:
            self._records[name].append(address)

    async def scale_up(self, role):
        address = f"{SUBNET}.{100 + len(self.processes)}"
        await self.start(role, address)
        return address

    async def stop(self, address):
        self.processes[address].stdin.close()
        return await asyncio.to_thread(self.processes[address].wait)

    def log(self, address):
        return (self._folder / address / "log").read_text()

    def _localised(self, text, address):
        text = re.sub(r"\b(0\.0\.0\.0|127\.0\.0\.1)\b", address, text)
        text = re.sub(r"(?<!\S)/(etc|data)\b", rf"{self._folder / address}/\1", text)
        hosts = {name: self.addresses[role] for role, each in self._containers.items() for name in each.names}
        return re.sub(r"(^|@)([a-z-]+)(?=:\d+$)", lambda found: found[1] + hosts[found[2]], text)

    async def _passes(self, probe, address, environment):
        match probe:
            case {"exec": {"command": command}}:
                words = [self._localised(word, address) for word in command]
                return await (await asyncio.create_subprocess_exec(*words, env=environment)).wait() == 0
            case {"grpc": {"port": port, "service": service}}:
                async with grpc.aio.insecure_channel(f"{address}:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
                    answer = await health_pb2_grpc.HealthStub(channel).Check(
                        health_pb2.HealthCheckRequest(service=service)
                    )
                return answer.status == health_pb2.HealthCheckResponse.SERVING
            case {"httpGet": {"port": port, "path": path}}:
                async with httpx.AsyncClient(transport=httpx.AsyncHTTPTransport(retries=5), timeout=60) as http:
                    return (await http.get(f"http://{address}:{port}{path}")).is_success
            case {"tcpSocket": {"port": port}}:
                socket.create_connection((address, port)).close()
                return True
        raise ValueError(probe)

    def connection_made(self, transport):
        self._transport, self._nameserver = transport, "{}:{}".format(*transport.get_extra_info("sockname"))

    def datagram_received(self, query, asker):
        """Answer a DNS query (RFC 1035) with a name's IPv4 addresses."""
        labels, at = [], 12
        while length := query[at]:
            labels.append(query[at + 1 : at + 1 + length].decode())
            at += 1 + length
        addresses = self._records[".".join(labels)] if query[at + 1 : at + 3] == b"\0\1" else []
        header = query[:2] + struct.pack(">5H", 0x8180, 1, len(addresses), 0, 0)
        answers = (struct.pack(">3HIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(address) for address in addresses)
        self._transport.sendto(b"".join([header, query[12 : at + 5], *answers]), asker)


@asynccontextmanager
async def running_containers(folder, containers):
    network = Network(folder, containers)
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(lambda: network, ("127.0.0.1", 0))
    try:
        await network.start("redis")
        async with asyncio.TaskGroup() as starts:
            for role in network.addresses.keys() - {"redis"}:
                starts.create_task(network.start(role))
        yield network
    finally:
        for address in reversed(network.processes):
            network.processes[address].stdin.close()
        await asyncio.gather(*map(network.stop, network.processes))
        transport.close()


def from_compose(config):
    containers = []
    for name, service in config["services"].items():
        files = {}
        for volume in service.get("volumes", ()):
            source = Path(volume["source"])
            if volume["type"] == "bind" and source.is_dir():
                files |= {f"{volume['target']}/{file.name}": file.read_text() for file in source.iterdir()}
            elif volume["type"] == "bind":
                files[volume["target"]] = source.read_text()
        probes = [{"exec": {"command": service["healthcheck"]["test"][1:]}}]
        environment = service.get("environment", {})
        containers.append(Container(name, [name], service["image"], service["command"], environment, probes, files))
    return containers


def from_kubernetes(manifests, secrets):
    """`secrets` holds the data of each secret by its name."""
    maps = {each["metadata"]["name"]: each["data"] for each in manifests if each["kind"] == "ConfigMap"}
    services = [each for each in manifests if each["kind"] == "Service"]
    containers = []
    for workload in (each for each in manifests if each["kind"] in ("Deployment", "StatefulSet")):
        namespace, pod = workload["metadata"]["namespace"], workload["spec"]["template"]
        labels, (spec,) = pod["metadata"]["labels"], pod["spec"]["containers"]
        fields = {"metadata.namespace": namespace} | {f"metadata.labels['{k}']": value for k, value in labels.items()}
        sources = [each for each in spec.get("envFrom", ()) if not each.get("secretRef", {}).get("optional")]
        environment = {k: v for each in sources for k, v in maps[each["configMapRef"]["name"]].items()}
        for variable in spec["env"]:
            match variable:
                case {"valueFrom": {"secretKeyRef": {"name": name, "key": key}}}:
                    environment[variable["name"]] = secrets[name][key]
                case {"valueFrom": {"fieldRef": {"fieldPath": path}}}:
                    environment[variable["name"]] = fields[path]
                case _:
                    environment[variable["name"]] = _expanded(variable["value"], environment)
        mounts, files = {mount["name"]: mount["mountPath"] for mount in spec["volumeMounts"]}, {}
        for volume in pod["spec"]["volumes"]:
            data = maps[volume["configMap"]["name"]] if "configMap" in volume else {}
            data = secrets[volume["secret"]["secretName"]] if "secret" in volume else data
            files |= {f"{mounts[volume['name']]}/{name}": text for name, text in data.items()}
        names = [each["metadata"]["name"] for each in services if each["spec"]["selector"].items() <= labels.items()]
        names += [f"{name}.{namespace}.svc.cluster.local" for name in names]
        command = [_expanded(word, environment) for word in spec["args"]]
        probes = [probe for name, probe in spec.items() if name.endswith("Probe")]
        role = labels["app.kubernetes.io/component"]
        containers.append(Container(role, names, spec["image"], command, environment, probes, files))
    return containers


def _expanded(text, environment):
    return re.sub(r"\$\((\w+)\)", lambda found: environment[found[1]], text)
