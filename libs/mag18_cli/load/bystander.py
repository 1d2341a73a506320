"""What one heavy user costs everyone else, with every service in one process, where it costs most."""

import asyncio
import multiprocessing
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from time import monotonic

from mag18.game import Game
from mag18.site import write_export
from mag18_api.v1.history_pb2 import HistoryEntry
from mag18_api.v1.table_commands_pb2 import ROLE_BOT
from mag18_cli.load.heavy_user import REQUESTS, LongGame, keep_asking
from mag18_cli.load.meters import Meters, yardstick_seconds
from mag18_cli.load.scripts import stalled_game, write_script
from mag18_cli.load.traffic import Timings, Traffic
from mag18_cli.output import progress
from mag18_client import Client, EndPlay, SeatPlan
from mag18_client.choosing import pick
from mag18_local.launcher import launch
from mag18_runtime.hosting import GATEWAY, service_names

MOVES_PER_SECOND = 20
MOVES_BEFORE_EXPERTS = 400
"""They take over a game that has track on its map, where they think longest."""


@dataclass(frozen=True)
class HeavyPlan:
    entries: int = 10_000
    at_once: int = 200
    seconds: float = 3
    bot_games: int = 400
    expert_games: int = 50


@dataclass(frozen=True)
class Burden:
    """In yardsticks: the server's CPU time for one such request, and the longest that a bystander waited."""

    work: str
    cpu: float | None
    slowest: float


@dataclass(frozen=True)
class BystanderReport:
    yardstick_ms: float
    burdens: Sequence[Burden]


async def run_beside_heavy_user(plan: HeavyPlan) -> BystanderReport:
    file = _file_of(long := stalled_game(plan.entries))
    script, yardstick = write_script(1, round(plan.seconds * MOVES_PER_SECOND)), yardstick_seconds()
    loop, burdens = asyncio.get_running_loop(), []
    async with AsyncExitStack() as stack:
        backend = await stack.enter_async_context(launch([" ".join(set(service_names()) - {GATEWAY})]))
        admin = await stack.enter_async_context(backend.client(backend.admin_token))
        traffic = Traffic(admin, stack, await stack.enter_async_context(asyncio.TaskGroup()), unary=True)
        elsewhere = stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn")))
        advance = stack.enter_context(progress("Measuring", len(REQUESTS) + 2))
        meters, token = Meters(backend, [backend.redis] if backend.redis else []), await _token(admin, "heavy")
        imported = (await admin.as_token(token).games.import_game(file)).result
        game = LongGame(backend.server, token, imported.game_id, imported.version)
        *tables, last_table = await traffic.open_games([script] * (len(REQUESTS) + 1), lambda: None)
        for table, request in zip(tables, REQUESTS, strict=True):
            await loop.run_in_executor(elsewhere, keep_asking, game, request, 1, 0.01)  # So that workers have started.
            before = sum(meters.cpu_seconds().values())
            answered = await loop.run_in_executor(elsewhere, keep_asking, game, request, 1, plan.seconds / 2)
            cpu = (sum(meters.cpu_seconds().values()) - before) / answered
            timings = traffic.timings = Timings()
            await asyncio.gather(
                loop.run_in_executor(elsewhere, keep_asking, game, request, plan.at_once, plan.seconds),
                traffic.play([(table, len(script.moves))], MOVES_PER_SECOND, lambda: None),
            )
            burdens.append(Burden(request, cpu / yardstick, max(timings.answers) / yardstick))
            advance()
        heavy, person = admin.as_token(token), admin.as_token(await _token(admin, "person"))
        async with _experts_at_play(admin, heavy, long.rewind(MOVES_BEFORE_EXPERTS), plan.expert_games) as crowd:
            timings = traffic.timings = Timings()
            await traffic.play([(last_table, len(script.moves))], MOVES_PER_SECOND, lambda: None)
            burdens.append(Burden(crowd, None, max(timings.answers) / yardstick))
            slowest = await _slowest_bot_answer(person, plan)
            burdens.append(Burden(f"{crowd}, against a person's bot", None, slowest / yardstick))
        advance()
        created = [await heavy.games.create(3, seats=[SeatPlan(bot="greedy")] * 3) for _ in range(plan.bot_games)]
        for each in created:
            await heavy.games.start(each.game_id)
        slowest = await _slowest_bot_answer(person, plan)
        burdens.append(Burden(f"{plan.bot_games} games of bots, against a person's bot", None, slowest / yardstick))
        advance()
    return BystanderReport(1000 * yardstick, burdens)


async def _token(admin: Client, handle: str) -> str:
    return (await admin.accounts.create(handle)).token


def _file_of(game: Game) -> bytes:
    return write_export(game, [f"Seat {seat}" for seat in game.scores]).data


@asynccontextmanager
async def _experts_at_play(admin: Client, heavy: Client, position: Game, games: int) -> AsyncIterator[str]:
    """Gives the crowd's name, once its first move has been made."""
    file, seats = _file_of(position), [SeatPlan(bot="expert")] * len(position.scores)
    crowd = [(await heavy.games.import_game(file, seats=seats)).result for _ in range(games)]
    async with aclosing(heavy.views.watch(crowd[0].game_id, after_version=crowd[0].version)) as updates:
        async for update in updates:
            if update.entry.role == ROLE_BOT:
                break
    yield f"{games} games of experts"
    for game in crowd:
        await admin.games.intervene(game.game_id, EndPlay(), "The measurement is over")


async def _slowest_bot_answer(person: Client, plan: HeavyPlan) -> float:
    """In seconds, from the entry before each of the bot's to the bot's own."""
    game_id = (await person.games.create(2, seed=1)).game_id
    await person.games.invite(game_id, SeatPlan(bot="greedy"))
    await person.games.start(game_id)
    entries, dice, ends_at = list[HistoryEntry](), Random(1), monotonic() + 2 * plan.seconds
    async with aclosing(person.views.watch(game_id, include_view=True)) as updates:
        played_at = 0
        async for update in updates:
            entries += [update.entry] if update.HasField("entry") else []
            if update.view.waiting_for == [1] and update.version > played_at:
                if monotonic() > ends_at and any(entry.role == ROLE_BOT for entry in entries):
                    break
                played_at = update.version
                await person.games.play(update.view, pick(update.view.legal_moves, dice))
            elif update.HasField("view") and not update.view.waiting_for:
                break
    waits = (b.time.ToNanoseconds() - a.time.ToNanoseconds() for a, b in pairwise(entries) if b.role == ROLE_BOT)
    return max(waits) / 1e9
