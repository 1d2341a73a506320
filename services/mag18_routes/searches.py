"""One search for each position, shared by everyone who asks about it."""

from collections.abc import Iterable
from functools import reduce

from cachetools import LRUCache
from prometheus_client import Histogram

from mag18.game import Game
from mag18.moves import Move
from mag18.rules.routes import Terms
from mag18.rules.runs import affordable_car_sets
from mag18.state import State
from mag18.suggestions import suggest_runs
from mag18.words import Step
from mag18_api.convert import from_proto, to_proto
from mag18_api.v1.choices_pb2 import SuggestedRun
from mag18_runtime.shared_work import SharedWork
from mag18_runtime.workers import Workers

REMEMBERED_POSITIONS = 1000

SEARCH_SECONDS = Histogram(
    "mag18_search_seconds", "Time to find a position's best runs, any wait for a worker included"
)


class Searches:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._searches = SharedWork[list[SuggestedRun]](LRUCache(REMEMBERED_POSITIONS))

    async def suggest_runs(self, state: State) -> list[SuggestedRun]:
        """For a state in the run step. A search is given up when the deadlines of all who asked have passed."""
        position = (Terms.of(state), *affordable_car_sets(state, state.this_turn.cars))
        return await self._searches.get(position, lambda: self._search(state))

    async def steps_after(self, state: State, runs: Iterable[SuggestedRun]) -> list[Step | None]:
        """The step of the same turn that each run leads to, if any. Judging a rail car's purchase takes a search."""
        plays = [[from_proto(move, Move) for move in run.moves] for run in runs]
        return await self._workers.run(_steps_after, state, plays)

    async def _search(self, state: State) -> list[SuggestedRun]:
        with SEARCH_SECONDS.time():
            runs = await self._workers.run(suggest_runs, state)
        return [to_proto(run, SuggestedRun) for run in runs]


def _steps_after(state: State, plays: list[list[Move]]) -> list[Step | None]:
    games = [reduce(Game.play, moves, Game(state)) for moves in plays]
    turn = state.round_name, state.company
    return [
        None if game.is_over or (game.state.round_name, game.state.company) != turn else game.state.step
        for game in games
    ]
