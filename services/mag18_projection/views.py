"""Views, made from the log when someone reads them."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from cachetools import LRUCache

from mag18.refusal import Refused
from mag18.words import Step
from mag18_api.v1.choices_pb2 import SuggestedRun
from mag18_api.v1.log_pb2 import Receipt
from mag18_api.v1.view_pb2 import GameView
from mag18_api.views import view_of
from mag18_projection.naming import Naming
from mag18_projection.refusals import HistoryChanged
from mag18_runtime.callers import Caller
from mag18_runtime.games import GameLogs
from mag18_runtime.runs import PublishedRuns
from mag18_store.errors import NoSuchVersion
from mag18_store.model import Snapshot
from mag18_store.views import ViewFeed
from mag18_table.table import Table

MIN_VERSION_WAIT_SECONDS = 5.0
CACHED_VIEW_BYTES = 16 * 2**20


def is_to_run(table: Table) -> bool:
    return table.game is not None and table.game.state.step is Step.RUN


class Views:
    def __init__(self, logs: GameLogs, feed: ViewFeed, published: PublishedRuns, naming: Naming) -> None:
        self._logs, self._feed, self._published, self._naming = logs, feed, published, naming
        self._made: LRUCache[tuple[str, bytes], bytes] = LRUCache(CACHED_VIEW_BYTES, len)

    async def head(self, game_id: str, caller: Caller, min_version: int = 0) -> Snapshot[Table]:
        """A game that the caller may see, once it has reached `min_version`."""
        head = await self._logs.read(game_id, caller)
        if head.version >= min_version:
            return head
        with suppress(TimeoutError):
            async with asyncio.timeout(MIN_VERSION_WAIT_SECONDS):
                async for _ in self._feed.changes(game_id):
                    head = await self._logs.read(game_id, caller)
                    if head.version >= min_version:
                        return head
        raise Refused(NoSuchVersion(min_version, head.version))

    async def runs(self, snapshot: Snapshot[Table]) -> Sequence[SuggestedRun]:
        """The suggested runs, if a minor is to run and they have been published."""
        table = snapshot.state
        return (await self._published.read(table.game_id, snapshot.hash) if is_to_run(table) else None) or ()

    async def view(
        self, snapshot: Snapshot[Table], runs: Sequence[SuggestedRun], receipt: Receipt | None = None
    ) -> GameView:
        key = (snapshot.state.game_id, snapshot.hash)
        if key not in self._made:
            receipt = receipt or await self._receipt(snapshot)
        if made := self._made.get(key):  # Perhaps by another reader, just now.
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
        entries = await self._logs.entries(snapshot.state.game_id, snapshot.version - 1, snapshot.version)
        if not entries or entries[0].hash != snapshot.hash:
            raise Refused(HistoryChanged())
        return entries[0].receipt
