"""The heaviest things that one account can ask of a long game, from a process of its own."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import aclosing, suppress
from random import Random
from time import monotonic
from typing import NamedTuple

import uvloop

from mag18_api.v1 import export_service_pb2 as exports
from mag18_api.v1 import view_service_pb2 as views
from mag18_api.v1.history_pb2 import LINE_KIND_UNDO
from mag18_client import ApiError, Client
from mag18_runtime.paging import MAX_PAGE_SIZE, page_token


class LongGame(NamedTuple):
    server: Mapping[str, str]
    token: str
    game_id: str
    version: int


def _history(client: Client, game_id: str, version: int, size: int = 0, kind: int = 0) -> Awaitable[object]:
    token = page_token(str(version), "history", game_id, False, (0, "", "", "", kind))
    request = views.ListHistoryRequest(game_id=game_id, page_size=size, page_token=token)
    request.kind = LINE_KIND_UNDO if kind else request.kind
    return client.connection.call(request, views.ListHistoryResponse)


def _ledger(client: Client, game_id: str, version: int) -> Awaitable[object]:
    token = page_token(f"{version} 0", "ledger", game_id)
    request = exports.ListLedgerRequest(game_id=game_id, page_size=MAX_PAGE_SIZE, page_token=token)
    return client.connection.call(request, exports.ListLedgerResponse)


async def _watch(client: Client, game_id: str, after_version: int, to_version: int) -> None:
    async with aclosing(client.views.watch(game_id, after_version=after_version)) as updates:
        while (await anext(updates)).version < to_version:
            pass


async def _export(client: Client) -> None:
    async with aclosing(client.exports.games("18xx", mine=True)) as games:
        async for _ in games:
            pass


REQUESTS: Mapping[str, Callable[[Client, LongGame, int], Awaitable[object]]] = {
    "A past view": lambda client, game, at: client.views.get(game.game_id, at_version=at),
    "A page of history": lambda client, game, at: _history(client, game.game_id, at),
    "A page with a filter that nothing passes": lambda c, game, at: _history(c, game.game_id, at, kind=LINE_KIND_UNDO),
    "The largest page of history": lambda client, game, at: _history(client, game.game_id, at, MAX_PAGE_SIZE),
    "The largest page of the ledger": lambda client, game, at: _ledger(client, game.game_id, at),
    "A watch resumed one version behind": lambda c, game, at: _watch(c, game.game_id, game.version - 1, game.version),
    "A watch from the start": lambda client, game, at: _watch(client, game.game_id, 0, game.version),
    "The series": lambda client, game, at: client.exports.series(game.game_id),
    "A drawing of a past version": lambda client, game, at: client.drawings.board(game.game_id, at_version=at),
    "An audit file": lambda client, game, at: client.exports.game(game.game_id, "audit"),
    "An export of all its games": lambda client, game, at: _export(client),
    "A fork": lambda client, game, at: client.games.fork(game.game_id, game.version),
}
"""Each is given a version drawn at random."""


def keep_asking(game: LongGame, request: str, at_once: int, seconds: float) -> int:
    """Have so many such requests under way for so long, and say how many were answered.

    One alone is always seen through, so that its cost can be measured. Of many, those still waiting are given up.
    """
    return uvloop.run(_keep_asking(game, request, at_once, seconds))


async def _keep_asking(game: LongGame, request: str, at_once: int, seconds: float) -> int:
    answered, dice, ends_at = 0, Random(request), monotonic() + seconds

    async def ask_again_and_again(client: Client) -> None:
        nonlocal answered
        while monotonic() < ends_at:
            try:
                await REQUESTS[request](client, game, dice.randint(1, game.version))
                answered += 1
            except ApiError as error:
                if error.status.name != "RESOURCE_EXHAUSTED":
                    raise

    async with Client(game.server, game.token, retry_seconds=0) as client:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds if at_once > 1 else None):
                await asyncio.gather(*(ask_again_and_again(client) for _ in range(at_once)))
    return answered
