"""Where the routes service publishes each game's suggested runs, and how the other services read them."""

from collections.abc import Sequence

from mag18_api.v1.choices_pb2 import SuggestedRun
from mag18_api.v1.streams_pb2 import RunsFound
from mag18_store import Store
from mag18_store.lane import Command
from mag18_store.views import ViewFeed


class PublishedRuns:
    """Only the latest position of a game is kept. To wait for it, a process must run `feed`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.feed = ViewFeed(store, "runs")

    def publication(self, game_id: str, head_hash: bytes, runs: Sequence[SuggestedRun]) -> list[Command]:
        found = RunsFound(hash=head_hash, runs=runs).SerializeToString()
        return [("SET", self._key(game_id), found), self.feed.announcement(game_id)]

    def withdrawal(self, game_id: str) -> list[Command]:
        return [("DEL", self._key(game_id)), self.feed.announcement(game_id)]

    async def read(self, game_id: str, head_hash: bytes) -> Sequence[SuggestedRun] | None:
        """The runs for the position at this head, if they have been found."""
        key = self._key(game_id)
        found = RunsFound.FromString(await self._store.redis.call(key, ("GET", key)) or b"")
        return found.runs if found.hash == head_hash else None

    def _key(self, game_id: str) -> str:
        return self._store.key_of("view", "runs", game_id)
