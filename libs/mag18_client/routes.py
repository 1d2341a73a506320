"""`client.routes`: best runs, and the value of any other."""

from collections.abc import Iterable, Sequence

from mag18.moves import Route
from mag18_api.convert import to_proto
from mag18_api.v1 import moves_pb2
from mag18_api.v1 import route_service_pb2 as pb
from mag18_api.v1.choices_pb2 import SuggestedRun
from mag18_client.connection import Connection


class Routes:
    def __init__(self, connection: Connection) -> None:
        self._call = connection.call

    async def suggest(self, game_id: str, *, at_version: int | None = None) -> Sequence[SuggestedRun]:
        """The best run for each affordable set of rail cars, the most gainful first."""
        request = pb.SuggestRunsRequest(game_id=game_id, at_version=at_version)
        return (await self._call(request, pb.SuggestRunsResponse)).runs

    async def value(
        self, game_id: str, routes: Iterable[Route], *, at_version: int | None = None
    ) -> pb.ValueRunResponse:
        """What these routes would earn. An illegal run is refused with the reason."""
        sent = [to_proto(route, moves_pb2.Route) for route in routes]
        request = pb.ValueRunRequest(game_id=game_id, at_version=at_version, routes=sent)
        return await self._call(request, pb.ValueRunResponse)
