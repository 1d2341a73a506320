import asyncio
import os
import subprocess
import sys
from contextlib import AsyncExitStack

import grpc
import httpx
import pytest

from mag18_api.v1.view_service_pb2 import WatchGameRequest
from mag18_client import ApiError, Client
from mag18_runtime.open_files import SHARE_FOR_STREAMS
from tests.support.hotseat import started_game
from tests.support.services import ADMIN_TOKEN, watch_game

SOFT, HARD = 64, 400
OWN_CONNECTION = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
LOGIN = [("authorization", f"Bearer {ADMIN_TOKEN}")]


@pytest.fixture
async def server(tmp_path):
    limited = ["/bin/sh", "-c", f'ulimit -Sn {SOFT}; ulimit -Hn {HARD}; exec "$@"', "sh", sys.executable, "-m"]
    serve = ["mag18_cli", "serve", "accounts", "game", "projection", "gateway", "--port", "0", "--http-port", "0"]
    environment = {"PATH": os.environ["PATH"], "MAG18_ADMIN_TOKEN": ADMIN_TOKEN, "MAG18_DATA_DIR": str(tmp_path)}
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen([*limited, *serve], stdout=subprocess.PIPE, stderr=log, env=environment, text=True) as process,
    ):
        try:
            yield dict(part.split("=") for part in (await asyncio.to_thread(process.stdout.readline)).split()[1:])
        finally:
            process.terminate()


async def test_watchers_use_the_hard_limit_and_are_then_refused_while_calls_go_on(server, tmp_path):
    async with AsyncExitStack() as stack:
        admin = await stack.enter_async_context(Client(server["grpc"], ADMIN_TOKEN))
        request, watches = WatchGameRequest(game_id=(await started_game(admin)).game_id), []

        async def watch():
            channel = await stack.enter_async_context(grpc.aio.insecure_channel(server["grpc"], OWN_CONNECTION))
            watches.append((channel, watch_game(channel, request, metadata=LOGIN, timeout=120)))
            await watches[-1][1].read()

        async def watch_until_refused():
            for _ in range(HARD):
                await watch()

        with pytest.raises(grpc.aio.AioRpcError) as caught:
            await watch_until_refused()
        error = ApiError.from_grpc(caught.value)
        assert (error.code, error.retry_after_seconds) == ("SERVER_FULL", 5)
        assert len(watches) - 1 == HARD * SHARE_FOR_STREAMS
        assert "for lack of open files" in (tmp_path / "log").read_text()

        async with httpx.AsyncClient(base_url=server["web"], headers=LOGIN, trust_env=False, timeout=60) as http:
            views, body = "/mag18_api.v1.ViewService", request.SerializeToString()
            assert (await http.post(f"{views}/GetGame", json={"gameId": request.game_id})).is_success
            framed, kind = len(body).to_bytes(5) + body, {"content-type": "application/connect+proto"}
            assert "as many connections" in (await http.post(f"{views}/WatchGame", content=framed, headers=kind)).text

        for _ in range(20):
            await watches.pop(0)[0].close()
        watching = admin.views.watch(request.game_id)
        assert (await anext(watching)).version
        await watching.aclose()
