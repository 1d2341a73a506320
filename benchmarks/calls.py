"""What a call costs the server over gRPC and through the gateway: `python -m benchmarks.calls`."""

import gzip
import json
from collections.abc import Awaitable, Callable
from functools import partial
from statistics import median

import grpc
import httpx
import uvloop

from mag18 import RandomBot, play_game
from mag18_api.v1.game_service_pb2 import CreateGameRequest, ImportGameRequest
from mag18_cli.load.meters import Meters, yardstick_seconds
from mag18_client import SeatPlan
from mag18_gateway.json_requests import MAX_VALUES
from mag18_local.launcher import launch

SEED, MOVES, ROUNDS, READS, REFUSALS = 7, 400, 9, 300, 20
GET_GAME = "/mag18_api.v1.ViewService/GetGame"
GAMES = "/mag18_api.v1.GameService/"
SEAT = CreateGameRequest(seats=[{}]).SerializeToString()

WIDE_PROTOS = {
    "1.3 million seats": ("CreateGame", SEAT * 1_300_000),
    "as many seats as fit": ("CreateGame", SEAT * 32_000),
    "seats in a file's room": ("ImportGame", ImportGameRequest(seats=[{}]).SerializeToString() * 2_000_000),
}
WIDE_JSON = {
    "1.3 million seats": ("ImportGame", {"seats": [{}] * 1_300_000}),
    "as many seats as fit": ("CreateGame", {"seats": [{}] * (MAX_VALUES // 2 - 9)}),
    "every list full": ("PlayMove", {"move": {"runTrains": {"routes": [{"hexes": ["C8"] * 256}] * 16}}}),
    "the longest file": ("ImportGame", {"file": "AAAA" * 1_040_000, "seats": [{}] * 129}),
}


async def main() -> None:
    async with (
        launch(["accounts", "game", "routes", "projection", "gateway"]) as backend,
        backend.client(backend.admin_token) as admin,
        httpx.AsyncClient(base_url=backend.web_url, trust_env=False, timeout=60) as http,
        grpc.aio.insecure_channel(backend.server["GameService"], compression=grpc.Compression.Gzip) as channel,
    ):
        meters = Meters(backend, [backend.redis] if backend.redis else [])
        login = {"authorization": f"Bearer {backend.admin_token}"}

        async def seconds(call: Callable[[], Awaitable[object]], times: int) -> float:
            await call()
            before = sum(meters.cpu_seconds().values())
            for _ in range(times):
                await call()
            return (sum(meters.cpu_seconds().values()) - before) / times

        async def yardsticks(call: Callable[[], Awaitable[object]], times: int) -> float:
            return await seconds(call, times) / yardstick_seconds()

        async def post(path: str, body: bytes, kind: str, is_taken: bool = False) -> None:
            headers = login | {"content-type": f"application/{kind}", "content-encoding": "gzip"}
            assert (await http.post(path, content=body, headers=headers)).is_success == is_taken

        async def send(path: str, data: bytes) -> None:
            assert await channel.unary_unary(path)(data, metadata=list(login.items())).code() != grpc.StatusCode.OK

        seats = [SeatPlan((await admin.accounts.who_am_i()).account.account_id)] * 3
        game_id = (await admin.games.create(3, seats=seats, hotseat=True, seed=SEED)).game_id
        result = await admin.games.start(game_id)
        for played in play_game([RandomBot(seat) for seat in range(3)], SEED).history[:MOVES]:
            result = await admin.games.play(result, played.move)
        asking = gzip.compress(json.dumps({"gameId": game_id}).encode())
        reads = partial(admin.views.get, game_id), partial(post, GET_GAME, asking, "json", True)
        rounds = [[await seconds(read, READS) for read in reads] for _ in range(ROUNDS)]
        direct, web = (1000 * median(column) for column in zip(*rounds, strict=True))
        print(f"GetGame: {direct:.2f} ms over gRPC, {web:.2f} as JSON, {web / direct:.1f} times")
        for name, (rpc, data) in WIDE_PROTOS.items():
            direct = await yardsticks(partial(send, GAMES + rpc, data), REFUSALS)
            web = await yardsticks(partial(post, GAMES + rpc, gzip.compress(data), "proto"), REFUSALS)
            print(f"Refusing {name}: {direct:.3f} over gRPC, {web:.3f} through the gateway")
        for name, (rpc, fields) in WIDE_JSON.items():
            body = gzip.compress(json.dumps(fields, separators=(",", ":")).encode())
            print(
                f"Refusing {name} as JSON: {await yardsticks(partial(post, GAMES + rpc, body, 'json'), REFUSALS):.3f}"
            )


if __name__ == "__main__":
    uvloop.run(main())
