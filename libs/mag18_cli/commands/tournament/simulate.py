"""`mag18 tournament simulate`."""

import json
import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
import uvloop

from mag18_cli.bots import BOT_NAMES, load_bot
from mag18_cli.commands.tournament.following import print_view
from mag18_cli.commands.tournament.options import AsJson, Final, Format, Rounds, SemiFinals, TableSize
from mag18_cli.output import progress
from mag18_competition.limits import MAX_SEED, MIN_TABLE, check_settings
from mag18_competition.settings import TournamentSettings
from mag18_competition.sheets import standings_sheet

MAX_PLAYERS = 256


def simulate(
    players: Annotated[int, typer.Option(min=MIN_TABLE, max=MAX_PLAYERS, help="How many bots enter.")] = 8,
    format: Format = TournamentSettings.format,
    table_size: TableSize = TournamentSettings.table_size,
    rounds: Rounds = TournamentSettings.rounds,
    semi_finals: SemiFinals = 0,
    final: Final = False,
    seed: Annotated[int, typer.Option(min=0, max=MAX_SEED, help="Of the seating and the bots' choices.")] = 0,
    bot: Annotated[str, typer.Option(help=f"Who plays: {BOT_NAMES}.")] = "greedy",
    moves: Annotated[int | None, typer.Option(min=1, help="End each game after about this many moves.")] = None,
    out: Annotated[Path | None, typer.Option("--output", "-o", metavar="OUT", help="Keep its audit file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Have bots play a whole event on a throwaway backend, and verify it."""
    from mag18_audit import read_audit_file, verify
    from mag18_cli.simulation import Simulation

    settings = TournamentSettings(
        "Simulation", format=format, table_size=table_size, rounds=rounds, semi_final_tables=semi_finals, final=final
    )
    check_settings(settings)
    simulation = Simulation(settings, players, seed, load_bot(bot), moves)
    if out:
        out.touch()  # So that a bad path fails before the event, and not after it.
    started = time.monotonic()
    with progress("Playing games", simulation.games) as advance:
        view, export, keys = uvloop.run(simulation.on_throwaway_backend(advance))
    seconds = round(time.monotonic() - started, 1)
    if out:
        out.write_bytes(export)
    file = read_audit_file(export)
    with progress("Verifying", len(file.logs)) as advance:
        verify(file, keys, after_each_log=advance)
    games, entries = len(file.logs) - 1, sum(len(log.entries) for log in file.logs)
    if as_json:
        standings = [{"name": view.name(row.entrant), **asdict(row)} for row in view.standings]
        print(json.dumps({"games": games, "entries": entries, "seconds": seconds, "standings": standings}))
    else:
        print_view(view, standings_sheet)
        print(f"Games: {games}. Log entries: {entries}. It took {seconds} s, and its export verifies.")
