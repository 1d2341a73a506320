"""The routes of a `RunBest`, which only the routes service searches for."""

import asyncio

from mag18.game import Game
from mag18.moves import Route, RunTrains
from mag18.rules.routes import Terms
from mag18.words import Step
from mag18_api.convert import from_proto
from mag18_game.refusals import BestRunNotReady
from mag18_runtime.games import GameLogs
from mag18_runtime.runs import PublishedRuns
from mag18_store.errors import StoreFailure


class BestRunNeeded(Exception):
    """Raised through `decide`, which cannot wait, once the move is known to be legal and the sender's to make."""


class KnownRuns(dict[Terms, RunTrains]):
    """Best runs by position, to be handed to `decide`."""

    def __call__(self, game: Game) -> RunTrains:
        try:
            return self[Terms.of(game.state)]
        except KeyError:
            raise BestRunNeeded from None


class BestRuns:
    def __init__(self, logs: GameLogs, published: PublishedRuns, wait_seconds: float) -> None:
        self._logs, self._published, self._wait_seconds = logs, published, wait_seconds

    async def wait_for(self, game_id: str) -> KnownRuns:
        """The best run at the game's head, as soon as it is published. Nothing if the game has moved on."""
        try:
            async with asyncio.timeout(self._wait_seconds):
                changes = self._published.feed.changes(game_id)
                while True:
                    await anext(changes)
                    if (known := await self._look(game_id)) is not None:
                        return known
        except TimeoutError:
            raise StoreFailure(BestRunNotReady()) from None

    async def _look(self, game_id: str) -> KnownRuns | None:
        head = await self._logs.load(game_id)
        state = head.state.started_game().state
        runs = await self._published.read(game_id, head.hash) if state.step is Step.RUN else ()
        if runs is None:
            return None
        return KnownRuns(
            (Terms.of(state), RunTrains(tuple(from_proto(route, Route) for route in run.routes)))
            for run in runs
            if not run.cost
        )
