"""Sends the scripts' moves, and notes when each is answered and when a watcher sees it."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass, field
from itertools import cycle, islice
from time import perf_counter, time_ns

from mag18_api.v1.moves_pb2 import Move
from mag18_cli.load.scripts import PLAYERS, Script
from mag18_client import Client, SeatPlan
from mag18_client.choosing import Mover

AT_ONCE = 32
"""The moves in flight when there is no fixed rate, and the games being set up."""
GAMES_PER_ACCOUNT = 10


@dataclass
class Timings:
    """In seconds. A move is timed from when it was due, so a backend that falls behind is charged for the wait."""

    answers: list[float] = field(default_factory=list)
    sightings: list[float] = field(default_factory=list)
    lags: list[float] = field(default_factory=list)
    """From the entry's own time to a watcher having it."""


@dataclass
class LiveGame:
    game_id: str
    version: int
    script: Script
    clients: Sequence[Client]
    movers: Sequence[Mover]
    played: int = 0
    watchers: int = 0
    due_at: dict[int, float] = field(default_factory=dict)


class Traffic:
    def __init__(self, admin: Client, stack: AsyncExitStack, tasks: asyncio.TaskGroup, unary: bool) -> None:
        self._admin, self._stack, self._tasks, self._unary = admin, stack, tasks, unary
        self._watches: list[asyncio.Task[None]] = []
        self._unseen, self._all_seen = 0, asyncio.Event()
        self._accounts = 0
        self.timings = Timings()

    async def open_games(self, scripts: Sequence[Script], advance: Callable[[], None]) -> list[LiveGame]:
        """Start a game for each script. A few share each trio of accounts."""
        room, games = asyncio.Semaphore(AT_ONCE), []

        async def open_some(some: Sequence[Script]) -> None:
            async with room:
                ids, clients, movers = zip(*[await self._new_player() for _ in range(PLAYERS)], strict=True)
                for script in some:
                    game = await clients[0].games.create(PLAYERS, seats=map(SeatPlan, ids), seed=script.seed)
                    for guest in clients[1:]:
                        await guest.games.join(game.game_id)
                    game = await clients[0].games.start(game.game_id)
                    games.append(LiveGame(game.game_id, game.version, script, clients, movers))
                    advance()

        trios = max(min(len(scripts), AT_ONCE), len(scripts) // GAMES_PER_ACCOUNT)
        await asyncio.gather(*(open_some(scripts[first::trios]) for first in range(trios)))
        return games

    async def watch(self, games: Sequence[LiveGame], watchers: int) -> None:
        """Spread watchers over the games, and wait until each is up to date."""
        for game in islice(cycle(games), watchers):
            game.watchers += 1
            self._unseen += 1
            self._watches.append(self._tasks.create_task(self._watch(game)))
        await self._settle()

    def stop_watching(self) -> None:
        while self._watches:
            self._watches.pop().cancel()

    async def play(self, shares: Iterable[tuple[LiveGame, int]], rate: float, advance: Callable[[], None]) -> None:
        """Play so many more moves of each game, taking the games in turn, and wait until all have been seen."""
        ends = {game.game_id: (game, game.played + moves) for game, moves in shares if moves}
        ready = asyncio.Queue[LiveGame]()
        room = asyncio.Semaphore(len(ends) if rate else AT_ONCE)
        for game, _ in ends.values():
            ready.put_nowait(game)

        async def move(game: LiveGame, due_at: float) -> None:
            await self._move(game, due_at)
            room.release()
            advance()
            if game.played < ends[game.game_id][1]:
                ready.put_nowait(game)

        began = perf_counter()
        async with asyncio.TaskGroup() as moves:
            for number in range(sum(end - game.played for game, end in ends.values())):
                await room.acquire()
                game = await ready.get()
                due_at = began + number / rate if rate else perf_counter()
                while (early := due_at - perf_counter()) > 0:
                    await asyncio.sleep(early)
                moves.create_task(move(game, due_at))
        await self._settle()

    async def _move(self, game: LiveGame, due_at: float) -> None:
        seat, move = game.script.moves[game.played]
        self._unseen += game.watchers
        game.due_at[game.version + 1] = due_at
        result = await game.movers[seat - 1].play(game, Move.FromString(move), with_legal_moves=False)
        self.timings.answers.append(perf_counter() - due_at)
        game.version, game.played = result.version, game.played + 1

    async def _watch(self, game: LiveGame) -> None:
        is_first = True
        async with aclosing(game.clients[0].views.watch(game.game_id, after_version=game.version)) as updates:
            async for update in updates:
                if update.HasField("entry"):
                    self.timings.sightings.append(perf_counter() - game.due_at[update.version])
                    self.timings.lags.append((time_ns() - update.entry.time.ToNanoseconds()) / 1e9)
                elif not is_first:
                    continue
                is_first = False
                self._unseen -= 1
                if not self._unseen:
                    self._all_seen.set()

    async def _settle(self) -> None:
        while self._unseen:
            self._all_seen.clear()
            await self._all_seen.wait()

    async def _new_player(self) -> tuple[str, Client, Mover]:
        self._accounts += 1
        created = await self._admin.accounts.create(f"load-{self._accounts}")
        client = self._admin.as_token(created.token)
        mover = client.games if self._unary else await self._stack.enter_async_context(client.games.stream())
        return created.account.account_id, client, mover
