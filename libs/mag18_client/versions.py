"""The version that a move, an undo or an answer is meant for."""

from collections.abc import Awaitable, Callable
from typing import Protocol, TypeAlias

from cachetools import LRUCache

from mag18_api.v1.game_service_pb2 import CommandResult
from mag18_client.errors import ApiError

REMEMBERED_GAMES = 10_000


class GameAtVersion(Protocol):
    """A view, the result of a command, or anything else that has seen a game at some version."""

    @property
    def game_id(self) -> str: ...
    @property
    def version(self) -> int: ...


GameRef: TypeAlias = str | GameAtVersion


class Versions:
    def __init__(self) -> None:
        self._latest: LRUCache[str, int] = LRUCache(REMEMBERED_GAMES)

    async def send(self, game: GameRef, attempt: Callable[[str, int], Awaitable[CommandResult]]) -> CommandResult:
        """Send for the version that was seen, or, given only a game's id, for whatever version is the latest."""
        if not isinstance(game, str):
            return await attempt(game.game_id, game.version)
        version = self._latest.get(game, 1)
        while True:
            try:
                result = await attempt(game, version)
            except ApiError as error:
                if error.code != "STALE_VERSION":
                    raise
                version = int(error.facts["latest_version"])
            else:
                self._latest[game] = result.version
                return result
