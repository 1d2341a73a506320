"""Ranking, seating and showing a field. A large one would hold up the event loop, so a worker does that."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import NoReturn, TypeVar, TypeVarTuple

from mag18.decision import Decision
from mag18_competition import Tournament
from mag18_competition.commands import Command
from mag18_competition.decide import decide
from mag18_competition.events import TournamentRecord
from mag18_runtime.workers import Workers
from mag18_table.commands import Actor
from mag18_table.draws import Chance

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

MAX_ENTRANTS_SEATED_HERE = 8
MAX_ROWS_SHOWN_HERE = 60
"""Of entrants and tables. Up to these sizes, the work takes no more than about 20 ms."""


class _TooLong(Exception):
    pass


class LongWork:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    async def decide(
        self, state: Tournament | None, command: Command, actor: Actor, now: datetime, chance: Chance
    ) -> Decision[TournamentRecord, Tournament]:
        """Nearly any command can end a round, but few do."""
        judge = partial(decide, state, command, actor, now, chance=chance)
        if state is None or len(state.entrants) <= MAX_ENTRANTS_SEATED_HERE:
            return judge()
        try:
            return judge(before_long_work=_give_up)
        except _TooLong:
            return await self._workers.run(judge)

    async def show(self, state: Tournament, work: Callable[[Tournament, *Arguments], T], *arguments: *Arguments) -> T:
        if len(state.entrants) + len(state.tables) <= MAX_ROWS_SHOWN_HERE:
            return work(state, *arguments)
        return await self._workers.run(work, state, *arguments)


def _give_up() -> NoReturn:
    raise _TooLong
