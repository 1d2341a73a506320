"""`client.drawings`: the map as SVG."""

from collections.abc import Iterable, Sequence

from mag18.moves import Route
from mag18_api.convert import to_proto
from mag18_api.v1 import drawing_service_pb2 as pb
from mag18_api.v1 import moves_pb2
from mag18_client.connection import Connection


class Drawings:
    def __init__(self, connection: Connection) -> None:
        self._call = connection.call

    async def board(self, game_id: str, routes: Iterable[Route] = (), *, at_version: int | None = None) -> str:
        """The map as an SVG document, with any routes drawn on it."""
        sent = [to_proto(route, moves_pb2.Route) for route in routes]
        request = pb.DrawBoardRequest(game_id=game_id, at_version=at_version, routes=sent)
        return (await self._call(request, pb.DrawBoardResponse)).svg

    async def lays(self, game_id: str, hex: str, *, at_version: int | None = None) -> Sequence[pb.DrawnLay]:
        """The hex as each legal lay on it would leave it."""
        request = pb.DrawLaysRequest(game_id=game_id, at_version=at_version, hex=hex)
        return (await self._call(request, pb.DrawLaysResponse)).lays
