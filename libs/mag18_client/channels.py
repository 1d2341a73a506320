"""The gRPC channels to a backend."""

from collections.abc import Mapping
from pathlib import Path

import grpc
from google.protobuf.descriptor import MethodDescriptor

from mag18_client.errors import ApiError

Server = str | Mapping[str, str]
"""HOST:PORT, or grpcs://HOST:PORT for TLS; or such an address for each service, by a name like "GameService"."""

_THIS_MACHINE = ("localhost:", "127.", "ipv4:127.", "[::1]:", "0.0.0.0:")
_OPTIONS = (
    ("grpc.keepalive_time_ms", 15_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.min_reconnect_backoff_ms", 5_000),  # Despite its name, how long an attempt to connect may take.
    ("grpc.use_local_subchannel_pool", 1),  # Or a new client would inherit another's wait to reconnect.
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.max_receive_message_length", 64 * 2**20),
)


class Channels:
    """One channel for each address, opened when first needed."""

    def __init__(self, server: Server, ca_file: Path | None = None) -> None:
        self._server = server
        self._authority = ca_file.read_bytes() if ca_file else None
        self._open: dict[str, grpc.aio.Channel] = {}
        self.has_answered = False

    def address_of(self, method: MethodDescriptor) -> str:
        service = method.containing_service.name
        if isinstance(self._server, str):
            return self._server
        if service not in self._server:
            raise ApiError(f"No address is known for {service}.", grpc.StatusCode.UNIMPLEMENTED)
        return self._server[service]

    def route(self, method: MethodDescriptor) -> tuple[grpc.aio.Channel, str]:
        """The channel that reaches a method, and the method's path on it."""
        address = self.address_of(method)
        if address not in self._open:
            self._open[address] = self._connect(address)
        return self._open[address], f"/{method.containing_service.full_name}/{method.name}"

    async def close(self) -> None:
        for channel in self._open.values():
            await channel.close()

    def _connect(self, address: str) -> grpc.aio.Channel:
        target = address.removeprefix("grpcs://")
        # gRPC would send even this machine's traffic through the proxy that $http_proxy names.
        options = (*_OPTIONS, ("grpc.enable_http_proxy", int(not target.startswith(_THIS_MACHINE))))
        if target == address and self._authority is None:
            return grpc.aio.insecure_channel(target, options)
        return grpc.aio.secure_channel(target, grpc.ssl_channel_credentials(self._authority), options)
