"""DrawingService: a game's map, drawn from its log when asked for."""

import hashlib
import sys

from cachetools import LRUCache

from mag18.board import Board
from mag18.game import Game
from mag18.moves import LayTile, Route
from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18.rules.tiles import outcome_of
from mag18.state import State
from mag18.svg import draw_board, draw_lay
from mag18_api.convert import MalformedField, from_proto
from mag18_api.v1 import drawing_service_pb2 as pb
from mag18_projection.png import png_of
from mag18_runtime.callers import Caller, public
from mag18_runtime.limiter import Limiter
from mag18_runtime.shared_work import SharedWork
from mag18_runtime.workers import Workers
from mag18_shared.games import GameReader
from mag18_store.fairness import take_turn, working_for
from mag18_store.model import Snapshot
from mag18_table.state import Table

MAX_ROUTES, MAX_HEXES = 8, 200
CACHED_BYTES = 32 * 2**20
PICTURES_PER_MINUTE = 60


@refusal(Kind.INVALID_ARGUMENT)
class TooMuchToDraw(Refusal):
    """A drawing may have up to {routes} routes of up to {hexes} hexes each."""

    routes: int
    hexes: int


@refusal(Kind.RESOURCE_EXHAUSTED)
class TooManyPictures(Refusal):
    """You may have {limit} new pictures drawn in a minute. Try again in {retry_after_seconds} s."""

    limit: int
    retry_after_seconds: float


class Drawings:
    def __init__(self, games: GameReader, workers: Workers) -> None:
        self._games, self._workers = games, workers
        self._svgs = SharedWork[str](LRUCache(CACHED_BYTES, sys.getsizeof))
        self._pngs = SharedWork[bytes](LRUCache(CACHED_BYTES, len))
        self._new_pngs = Limiter(None, "pictures", PICTURES_PER_MINUTE, seconds=60)

    @public
    async def DrawBoard(self, request: pb.DrawBoardRequest, caller: Caller) -> pb.DrawBoardResponse:
        if len(request.routes) > MAX_ROUTES or any(len(route.hexes) > MAX_HEXES for route in request.routes):
            raise Refused(TooMuchToDraw(MAX_ROUTES, MAX_HEXES))
        snapshot = await self._read(request, caller)
        table, routes = snapshot.state, tuple(from_proto(route, Route) for route in request.routes)
        key = (snapshot.hash, hashlib.sha256(repr(routes).encode()).digest())
        svg = await self._svgs.get(key, lambda: self._workers.run(draw_board, _position(table), routes))
        if request.as_png:
            return pb.DrawBoardResponse(version=table.version, png=await self._png(svg))
        return pb.DrawBoardResponse(version=table.version, svg=svg)

    @public
    async def DrawLays(self, request: pb.DrawLaysRequest, caller: Caller) -> pb.DrawLaysResponse:
        table = (await self._read(request, caller)).state
        game, hex = table.started_game(), request.hex.strip().upper()
        if hex not in game.state.edition.hexes:
            raise Refused(MalformedField("DrawLaysRequest.hex", 'a hex of this map, such as "C8"'))
        lays = {
            (move.tile, move.rotation): move
            for move in game.legal_moves
            if isinstance(move, LayTile) and move.hex == hex
        }
        board, drawn, seen = game.state.board, [], set()
        for lay in lays.values():
            outcome = outcome_of(board, lay.hex, lay.tile, lay.rotation)
            svg = draw_lay(board, lay)
            drawn.append(pb.DrawnLay(tile=lay.tile, rotation=lay.rotation, svg=svg, repeats=outcome in seen))
            seen.add(outcome)
        return pb.DrawLaysResponse(version=table.version, lays=drawn)

    async def _png(self, svg: str) -> bytes:
        """Most moves leave the map as it was, so many versions share a picture."""
        key = hashlib.sha256(svg.encode()).digest()
        if key not in self._pngs and (wait := await self._new_pngs.spend(working_for.get())):
            raise Refused(TooManyPictures(PICTURES_PER_MINUTE, wait))
        return await self._pngs.get(key, lambda: self._workers.run(png_of, svg, can_wait=True))

    async def _read(self, request: pb.DrawBoardRequest | pb.DrawLaysRequest, caller: Caller) -> Snapshot[Table]:
        at_version = request.at_version if request.HasField("at_version") else None
        snapshot = await self._games.read(request.game_id, caller, at_version)
        await take_turn()
        return snapshot


def _position(table: Table) -> State | Board:
    if table.game:
        return table.game.state
    created = table.created
    return Board.printed(Game.new(created.players, 0, created.settings.options, created.rules_version).state.edition)
