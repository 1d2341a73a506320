"""`mag18 health`: whether a server can store moves."""

from typing import Any

import grpc
import typer
from grpc_health.v1 import health_pb2 as pb

from mag18_cli.remote import ServerOption, ask
from mag18_client import Client

PATIENCE_SECONDS = 5

app = typer.Typer()


@app.command()
def health(server: ServerOption = None) -> None:
    """Print `serving` if the server answers and can write to Redis, and fail otherwise."""
    if ask(server, None, _check).status != pb.HealthCheckResponse.SERVING:
        raise typer.TyperException("Not serving: the server cannot write to Redis, or is stopping. Its log says why.")
    print("serving")


async def _check(client: Client) -> pb.HealthCheckResponse:
    method: Any = pb.DESCRIPTOR.services_by_name["Health"].methods_by_name["Check"]
    channel, path = client.connection.channels.route(method)
    check = channel.unary_unary(path, pb.HealthCheckRequest.SerializeToString, pb.HealthCheckResponse.FromString)
    try:
        answer: pb.HealthCheckResponse = await check(pb.HealthCheckRequest(), timeout=PATIENCE_SECONDS)
    except grpc.aio.AioRpcError as error:
        raise typer.TyperException(f"The server does not answer: {error.details()}") from None
    return answer
