"""`make chaos`."""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import typer
import uvloop

from mag18_cli.output import print_table, progress
from mag18_local.redis_files import RedisServerError
from mag18_runtime.settings import CannotStart
from tests.chaos.faults import KINDS, schedule
from tests.chaos.run import archiving_cluster, play_through


def main(
    faults: int = 100,
    moves: int = 50_000,
    seed: int = 18,
    tables: int = 8,
    pause: float = 0,
    replicas_required: int | None = None,
):
    """Play on the production shape through faults, and check that nothing was lost. Exits with 1 if anything was."""

    async def run():
        environment = {"MAG18_ARCHIVE_AFTER_SECONDS": "20"}
        if replicas_required is not None:
            environment["MAG18_REPLICAS_REQUIRED"] = str(replicas_required)
        async with archiving_cluster(folder, environment) as (cluster, storage):
            with progress("Faults", faults) as advance:
                options = {"seed": seed, "tables": tables, "moves": moves, "most_players": 6, "pause_seconds": pause}
                plan = schedule(faults, Random(seed))
                return await play_through(
                    cluster, storage, plan, is_replicated=replicas_required != 0, after_each=advance, **options
                )

    folder, began = Path(tempfile.mkdtemp(prefix="mag18-chaos-")), time.monotonic()
    try:
        outcome = uvloop.run(run())
    except (CannotStart, RedisServerError) as error:
        sys.exit(f"mag18: {error}")
    by_kind = {kind: [seconds for each, seconds in outcome.delays if each == kind] for kind in KINDS}
    rows = [(kind, len(times), f"{median(times):.1f}", f"{max(times):.1f}") for kind, times in by_kind.items() if times]
    print_table(("Fault", "Times", "Median s", "Worst s"), rows, title="The slowest move, from sent to watched")
    played = sum(len(record.acknowledged) for record in outcome.records)
    print(
        f"Seed {seed}: {len(outcome.delays)} faults, {played} moves and {len(outcome.records)} games "
        f"in {time.monotonic() - began:.0f} s, at a load average of {os.getloadavg()[2]:.1f}."
    )
    if outcome.problems:
        sys.exit(
            "\n".join([*outcome.problems, f"{len(outcome.problems)} problems. The logs and data are in {folder}."])
        )
    shutil.rmtree(folder)
    print("No problems.")


typer.run(main)
