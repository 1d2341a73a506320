"""`mag18 load`."""

import json
import multiprocessing
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer
import uvloop

from mag18_cli.load.archived import ArchiveReport, run_with_archived
from mag18_cli.load.bystander import BystanderReport, HeavyPlan, run_beside_heavy_user
from mag18_cli.load.scripts import Script, write_script
from mag18_cli.load.trial import Plan, Report, run_trial
from mag18_cli.output import print_table, progress
from mag18_runtime.tuning import tune_garbage_collection

WARM_UP_MOVES = 150
MAX_MOVES = 10_000
ARCHIVED_WHOLE_GAMES = 4

app = typer.Typer()


@app.command()
def load(
    games: Annotated[int, typer.Option(min=1, max=100_000, help="How many are open at once.")] = 32,
    moves: Annotated[
        int, typer.Option(min=1, max=MAX_MOVES, show_default="to the end", help="How far to play each.")
    ] = MAX_MOVES,
    rate: Annotated[
        float, typer.Option(min=0, max=100_000, help="Moves a second, at even intervals. With 0, as fast as it goes.")
    ] = 0,
    watchers: Annotated[
        int | None, typer.Option(min=0, max=20_000, show_default="one a game", help="Spread over the games.")
    ] = None,
    unary: Annotated[bool, typer.Option("--unary", help="Make a call for each move, instead of streaming.")] = False,
    signed: Annotated[bool, typer.Option("--signed", help="Have the players sign their commands.")] = False,
    game_only: Annotated[
        bool, typer.Option("--game-only", help="Run no service that follows games, to cost accepting a move alone.")
    ] = False,
    game_replicas: Annotated[int, typer.Option(min=1, max=16, help="Processes of the game service.")] = 1,
    shards: Annotated[int, typer.Option(min=0, max=16, help="Shards of a Redis Cluster. With 0, one server.")] = 0,
    beside_heavy_user: Annotated[
        bool,
        typer.Option(
            "--beside-heavy-user",
            help="Instead, time a bystander's moves while one account reads a game of --moves moves as hard as it can.",
        ),
    ] = False,
    archived: Annotated[
        int,
        typer.Option(min=0, max=1_000_000, help="Instead, archive so many short games, and measure what they cost."),
    ] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Measure a throwaway backend on this machine, while games that bots have played are sent to it again.

    Latency means something only at a fixed --rate that the machine can keep up with.
    """
    if beside_heavy_user:
        _print_burdens(uvloop.run(run_beside_heavy_user(HeavyPlan(entries=moves))), as_json)
        return
    if archived:
        _print_archive(uvloop.run(run_with_archived(archived, list(_scripts(ARCHIVED_WHOLE_GAMES, moves)))), as_json)
        return
    if game_only and watchers:
        raise typer.BadParameter("With --game-only there is nothing to watch.", param_hint="--watchers")
    watchers = 0 if game_only else games if watchers is None else watchers
    plan = Plan(rate, watchers, unary, game_only, game_replicas, shards, signed)
    warm_up, scripts = write_script(0, WARM_UP_MOVES), list(_scripts(games, moves))
    tune_garbage_collection()
    report = uvloop.run(run_trial(plan, warm_up, scripts))
    if as_json:
        print(json.dumps(asdict(report)))
    else:
        _print(report)


def _scripts(games: int, moves: int) -> Iterator[Script]:
    with progress("Rehearsing", games) as advance, multiprocessing.get_context("spawn").Pool() as pool:
        for script in pool.imap(partial(write_script, most_moves=moves), range(1, games + 1)):
            advance()
            yield script


def _print_burdens(report: BystanderReport, as_json: bool) -> None:
    if as_json:
        print(json.dumps(asdict(report)))
        return
    rows = [
        (each.work, "" if each.cpu is None else f"{each.cpu:.3f}", f"{each.slowest:.3f}") for each in report.burdens
    ]
    title = f"In yardsticks of {report.yardstick_ms:.0f} ms"
    print_table(("The heavy user asks for", "CPU for one", "A bystander's longest wait"), rows, title=title)


def _print_archive(report: ArchiveReport, as_json: bool) -> None:
    if as_json:
        print(json.dumps(asdict(report)))
        return
    rows = [
        ("Bytes in Redis for a game", f"{report.redis_bytes_per_game:,.0f}"),
        ("Bytes in the archive for an entry", f"{report.archive_bytes_per_entry:.1f}"),
        ("Yardsticks to load 1,000 entries", f"{report.yardsticks_to_load_1000_entries:.3f}"),
        ("Idle CPU, ms a second", f"{report.idle_cpu_ms_per_second:.1f}"),
        ("The same with no games", f"{report.idle_cpu_ms_per_second_with_none:.1f}"),
    ]
    print_table((f"With {report.games:,} archived games", ""), rows, title=f"Yardstick {report.yardstick_ms:.0f} ms")


def _print(report: Report) -> None:
    print(f"{report.moves:,} moves in {report.games:,} games, at {report.moves_per_second:,.0f} a second.")
    print(f"Redis holds {report.redis_bytes_per_move:,.0f} bytes a move.")
    if report.last_to_first_hundred:
        print(f"A game's last hundred moves cost {report.last_to_first_hundred:.2f} times its first hundred.")
    latencies = {
        "Sending to the answer": report.answer_ms,
        "Sending to a watcher": report.watcher_ms,
        "Storing to a watcher (projection lag)": report.projection_lag_ms,
    }
    rows = [(name, f"{ms['median']:.1f}", f"{ms['p99']:.1f}") for name, ms in latencies.items() if ms]
    if rows:
        print_table(("Milliseconds", "Median", "99th percentile"), rows)
    cpu = report.cpu_ms_per_move_by_process | {"all": sum(report.cpu_ms_per_move.values())}
    memory = report.memory_mb | {"all": sum(report.memory_mb.values())}
    costs = [(name, f"{ms:.3f}", f"{ms / report.yardstick_ms:.5f}", round(memory[name])) for name, ms in cpu.items()]
    print_table(("Process", "CPU ms a move", f"Yardsticks of {report.yardstick_ms:.0f} ms", "Memory MB"), costs)
