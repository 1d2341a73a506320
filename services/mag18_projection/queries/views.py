"""Views, made from the log when someone reads them."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from cachetools import LRUCache

from mag18.refusal import Refused
from mag18_api.v1.choices_pb2 import SuggestedRun
from mag18_api.v1.log_pb2 import Receipt
from mag18_api.v1.view_pb2 import GameView
from mag18_api.views import view_of
from mag18_runtime.callers import Caller
from mag18_runtime.concurrency import standing_aside
from mag18_shared.games import GameReader
from mag18_shared.naming import Naming
from mag18_shared.runs import PublishedRuns, Search
from mag18_store.errors import HistoryChanged, NoSuchVersion
from mag18_store.fairness import take_turn
from mag18_store.feeds import LogFeed
from mag18_store.model import Snapshot
from mag18_table.state import Table

MIN_VERSION_WAIT_SECONDS = 5.0
RUNS_WAIT_SECONDS = 1.0
CACHED_VIEW_BYTES = 16 * 2**20


class Views:
    def __init__(self, games: GameReader, feed: LogFeed, published: PublishedRuns, naming: Naming) -> None:
        self._games, self._feed, self._published, self._naming = games, feed, published, naming
        self._made: LRUCache[tuple[str, bytes], bytes] = LRUCache(CACHED_VIEW_BYTES, len)

    async def head(self, game_id: str, caller: Caller, min_version: int = 0) -> Snapshot[Table]:
        """A game that the caller may see, once it has reached `min_version`."""
        head = await self._games.read(game_id, caller)
        if head.version >= min_version:
            return head
        async with standing_aside():
            with suppress(TimeoutError):
                async with asyncio.timeout(MIN_VERSION_WAIT_SECONDS):
                    async for _ in self._feed.changes(game_id):
                        head = await self._games.read(game_id, caller)
                        if head.version >= min_version:
                            break
        if head.version < min_version:
            raise Refused(NoSuchVersion(min_version, head.version))
        return head

    async def runs(self, snapshot: Snapshot[Table]) -> Sequence[SuggestedRun]:
        """The suggested runs, if a minor is to run. Whoever is the first to ask for them waits a moment."""
        game_id = snapshot.state.game_id
        if not snapshot.state.is_to_run:
            return ()
        runs, search = await self._published.ask(game_id, snapshot.hash)
        if search is Search.BEGUN:
            with suppress(TimeoutError):
                async with standing_aside(), asyncio.timeout(RUNS_WAIT_SECONDS):
                    runs = await self._published.wait_for(game_id, snapshot.hash)
        return runs or ()

    async def view(
        self, snapshot: Snapshot[Table], runs: Sequence[SuggestedRun], receipt: Receipt | None = None
    ) -> GameView:
        key = (snapshot.state.game_id, snapshot.hash)
        if (made := self._made.get(key)) is None:
            receipt = receipt or await self._receipt(snapshot)
            await take_turn()
        if made := made or self._made.get(key):  # Perhaps by another reader, just now.
            view = GameView.FromString(made)
        else:
            assert receipt
            view = view_of(snapshot.state)
            view.receipt.CopyFrom(receipt)
            self._made[key] = view.SerializeToString()
        view.suggested_runs.extend(runs)
        await self._naming.fill_in(view)
        return view

    async def _receipt(self, snapshot: Snapshot[Table]) -> Receipt:
        if (receipt := await self._games.receipt(snapshot.state.game_id, snapshot)) is None:
            raise Refused(HistoryChanged(self._games.model.kind))
        return receipt
