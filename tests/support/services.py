"""Services in the test's own process, on a real Redis and over real gRPC, with accounts to call them as.

async with hosted(redis_url, "game", "projection", "messaging", "archive", max_streams=2) as backend:
    ada = await backend.new_player()
    await ada.client.games.create(...)
"""

import os
import secrets
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from unittest.mock import patch

import httpx
import pytest

from mag18_api.v1.view_service_pb2 import WatchGameRequest, WatchGameResponse
from mag18_client import ApiError, Client
from mag18_local.serving import serving
from mag18_runtime.runtime import Runtime
from mag18_runtime.settings import Settings
from mag18_store.signing import PrivateKey

# Made once, so that several hosts on one Redis act as replicas.
ADMIN_TOKEN = secrets.token_hex(32)
SIGNING_KEY = PrivateKey.generate().to_text()
QUICK_PASSWORDS = {"MAG18_PASSWORD_MEMORY_KIB": "8"}


@dataclass(frozen=True)
class Player:
    account_id: str
    handle: str
    token: str
    client: Client


async def create_player(admin, handle=None, *, scopes=(), password=""):
    """A new account, with the read and play scopes unless others are named."""
    created = await admin.accounts.create(handle or f"player-{secrets.token_hex(4)}", password, scopes=scopes)
    return Player(created.account.account_id, created.account.handle, created.token, admin.as_token(created.token))


@dataclass(frozen=True)
class Hosted:
    runtime: Runtime
    admin: Client

    @property
    def nobody(self):
        return self.admin.as_token(None)

    async def new_player(self, handle=None, **options):
        return await create_player(self.admin, handle, **options)


@asynccontextmanager
async def hosted(redis_url, *services, **settings):
    """Host the accounts service and these others, each a name or a `service` function.

    A setting such as `max_streams=2` is passed as MAG18_MAX_STREAMS, so it may be any service's.
    """
    async with AsyncExitStack() as stack:
        defaults = {
            "redis_url": redis_url,
            "data_dir": stack.enter_context(tempfile.TemporaryDirectory()),
            "port": 0,
            "http_port": 0,
            "admin_token": ADMIN_TOKEN,
            "signing_key": SIGNING_KEY,
        }
        variables = {f"MAG18_{name.upper()}": str(value) for name, value in (defaults | settings).items()}
        with patch.dict(os.environ, QUICK_PASSWORDS | variables):
            runtime = await stack.enter_async_context(serving(["accounts", *services], Settings.load()))
        yield Hosted(runtime, await stack.enter_async_context(Client(runtime.grpc_address, ADMIN_TOKEN)))
        if runtime.failure.done():
            raise runtime.failure.result()


@asynccontextmanager
async def web_from(address, gateway_url):
    """Calls the gateway from another loopback address, as `await call("AccountService/LogIn", handle="ada")`."""
    transport = httpx.AsyncHTTPTransport(local_address=address, verify=False)  # Loading certificates is slow.
    async with httpx.AsyncClient(transport=transport, base_url=gateway_url, timeout=60) as http:

        async def call(rpc, headers=None, **fields):
            """The refusal's code, or "OK"."""
            answer = await http.post(f"/mag18_api.v1.{rpc}", json=fields, headers=headers)
            return "OK" if answer.is_success else answer.json()["details"][0]["debug"]["reason"]

        yield call


def watch_game(channel, request, **options):
    """The bare call, which unlike the SDK's is never opened again."""
    path = "/mag18_api.v1.ViewService/WatchGame"
    return channel.unary_stream(path, WatchGameRequest.SerializeToString, WatchGameResponse.FromString)(
        request, **options
    )


@contextmanager
def api_error(code, status=None, **facts):
    """The block must fail with this code, and with this status name and these facts where they are given."""
    with pytest.raises(ApiError) as caught:
        yield caught
    error = caught.value
    assert error.code == code, f"{error.code}: {error}"
    assert status in (None, error.status.name)
    assert error.facts.items() >= {name: str(fact) for name, fact in facts.items()}.items()
