"""One run: play, break things in turn, let the games end, and check."""

import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from random import Random

from deploy.cluster import production_shape
from mag18_runtime.signing import key_in
from mag18_store import Store
from mag18_store.signing import PrivateKey
from tests.chaos.checks import archive_problems, game_problems, process_problems, store_problems
from tests.chaos.faults import KINDS, Faults
from tests.chaos.play import PATIENCE_SECONDS, Players
from tests.support.storage import BUCKET, s3_server


@dataclass(frozen=True)
class Outcome:
    """`delays` has each fault's kind, with the longest that a move then took from being sent to being watched."""

    records: list
    delays: list[tuple[str, float]]
    problems: list[str]


def public_key(cluster):
    return PrivateKey.from_text(key_in(cluster.backend.folder)).public


@asynccontextmanager
async def archiving_cluster(folder, environment=None, **options):
    """The production shape and its object storage, to which each game goes as soon as it is over."""
    async with s3_server(folder / "storage") as storage:
        archive = {"MAG18_ARCHIVE_URL": f"s3://{BUCKET}", "MAG18_ARCHIVE_AFTER_SECONDS": "0", **storage.variables}
        async with production_shape(folder, environment=archive | (environment or {}), **options) as cluster:
            yield cluster, storage


async def play_through(
    cluster,
    storage,
    plan,
    *,
    seed,
    tables,
    moves=0,
    most_players=2,
    pause_seconds=0,
    is_replicated=True,
    after_each=None,
):
    """Spread the faults of a plan over at least so many moves. Each waits until play has recovered from the last."""
    async with cluster.admin(PATIENCE_SECONDS) as admin, await Store.open(cluster.redis.url) as store:
        players, windows = Players(admin, seed, most_players, pause_seconds), []
        faults = Faults(cluster, storage, store, players, Random(seed), is_replicated)
        async with asyncio.TaskGroup() as tasks:
            playing = [tasks.create_task(players.keep_playing(table)) for table in range(tables)]

            async def until(condition):
                while not condition() and not all(task.done() for task in playing):
                    await asyncio.sleep(0.05)

            await until(lambda: len(players.in_play) + len(players.failures) >= tables and players.moves)
            for number, (kind, seconds) in enumerate(plan):
                await until(lambda number=number: players.moves >= moves * number / len(plan))
                if all(task.done() for task in playing):
                    break
                began = time.monotonic()
                await KINDS[kind](faults, seconds)
                await cluster.redis.settle()
                next_moves = [(each, max(each.sent_at, default=each.first_move) + 1) for each in players.in_play]
                await until(lambda due=next_moves: all(v in r.seen_at or r not in players.in_play for r, v in due))
                windows.append((kind, began, time.monotonic()))
                if after_each:
                    after_each()
            await until(lambda: players.moves >= moves)
            players.may_start_games = False
        problems = [*players.failures]
        if not problems:  # So that all the checks are of archived logs.
            problems += [each async for each in archive_problems(store)]
        for record in players.records:
            problems += [
                f"Game {record.game_id}: {each}" async for each in game_problems(admin, public_key(cluster), record)
            ]
        problems += [each async for each in store_problems(admin, players.records)]
    trips = [(r.sent_at[v], seen) for r in players.records for v, seen in r.seen_at.items() if v in r.sent_at]
    delays = [
        (kind, max((seen - sent for sent, seen in trips if began < seen and sent < ended), default=0))
        for kind, began, ended in windows
    ]
    return Outcome(players.records, delays, [*problems, *process_problems(cluster.backend)])
