"""The commands that only read."""

import sys
from collections.abc import Callable
from contextlib import aclosing
from datetime import UTC
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from google.protobuf.json_format import MessageToJson
from rich.console import Console

from mag18_api.convert import from_proto
from mag18_cli.commands.tournament.options import AsJson, TournamentId
from mag18_cli.describing import app_name
from mag18_cli.output import print_table, printable, progress
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_competition.narration import describe_progress, moment
from mag18_competition.sheets import Sheet, entrants_sheet, standings_sheet, tables_sheet
from mag18_competition.view import TournamentProgress, TournamentView

if TYPE_CHECKING:
    from mag18_client import Client

RARE_COLUMNS = {"Byes", "Penalty", "Unverified games", "Withdrawn", "Rating", "Pending", "Division"}
"""A terminal is narrow, so these are left out while they say nothing."""

app = typer.Typer()

Watch = Annotated[bool, typer.Option("--watch", help="Show it again after each change, until the tournament is over.")]


@app.command()
def standings(
    tournament_id: TournamentId,
    watch: Watch = False,
    as_json: AsJson = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Show the standings, with their tie-breaks."""
    _show(tournament_id, standings_sheet, watch, as_json, server, token)


@app.command()
def tables(
    tournament_id: TournamentId,
    round: Annotated[int | None, typer.Option(min=1, help="By default, the latest.")] = None,
    watch: Watch = False,
    as_json: AsJson = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Show a round's tables, with their games and results."""

    def sheet(view: TournamentView) -> Sheet:
        header, rows = tables_sheet(view)
        return header, [row for row in rows if row[0] == (round or view.progress.round)]

    _show(tournament_id, sheet, watch, as_json, server, token)


@app.command()
def entrants(
    tournament_id: TournamentId,
    watch: Watch = False,
    as_json: AsJson = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Show who is entered, and who has yet to claim or check in."""
    _show(tournament_id, entrants_sheet, watch, as_json, server, token)


@app.command()
def log(tournament_id: TournamentId, server: ServerOption = None, token: TokenOption = None) -> None:
    """Print all that has happened, with who did it and why."""

    async def calls(client: "Client") -> None:
        async for entry in client.tournaments.history(tournament_id):
            via = f" via {app_name(entry.app)}" if entry.HasField("app") else ""
            sender = f"[{entry.handle}{via}] " if entry.handle else ""
            for line in entry.lines:
                print(printable(f"{entry.version:>5}  {moment(entry.time.ToDatetime(UTC))}  {sender}{line}"))

    ask(server, token, calls)


@app.command("list")
def list_tournaments(
    mine: Annotated[bool, typer.Option("--mine", help="Those that you organise, referee or play in.")] = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """List the public tournaments, newest first."""

    async def calls(client: "Client") -> list[tuple[str, ...]]:
        return [
            (each.tournament_id, each.settings.title, describe_progress(from_proto(each.progress, TournamentProgress)))
            async for each in client.tournaments.list(mine=mine)
        ]

    print_table(("Tournament", "Title", "Progress"), ask(server, token, calls))


@app.command()
def export(
    tournament_id: TournamentId,
    format: Annotated[
        Literal["audit", "standings", "tables"],
        typer.Option(case_sensitive=False, help="Its signed log with every game that has begun, or a CSV file."),
    ] = "audit",
    out: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="The file to write, or - for standard output.")
    ] = Path("-"),
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Write the tournament to a file."""
    with progress("Exporting"):
        data = ask(server, token, lambda client: client.tournaments.export(tournament_id, format))
    if out == Path("-"):
        sys.stdout.buffer.write(data)
    else:
        out.write_bytes(data)


def print_view(view: TournamentView, sheet: Callable[[TournamentView], Sheet]) -> None:
    champion = f" The champion is {view.name(view.champion)}." if view.champion else ""
    print(printable(f"{view.settings.title}. {describe_progress(view.progress)}{champion}"))
    header, rows = sheet(view)
    used = [
        name not in RARE_COLUMNS or any(row[at] not in (0, "no", "") for row in rows) for at, name in enumerate(header)
    ]
    print_table(list(compress(header, used)), [list(compress(row, used)) for row in rows])


def _show(
    tournament_id: str,
    sheet: Callable[[TournamentView], Sheet],
    watch: bool,
    as_json: bool,
    server: str | None,
    token: str | None,
) -> None:
    """The JSON is the whole view, on one line."""

    async def calls(client: "Client") -> None:
        async with aclosing(client.tournaments.watch(tournament_id)) as messages:
            async for message in messages:
                view = from_proto(message, TournamentView)
                if as_json:
                    print(MessageToJson(message, indent=None))
                else:
                    if watch:
                        Console().clear()
                    print_view(view, sheet)
                sys.stdout.flush()
                if not watch or view.progress.status.is_over:
                    return

    ask(server, token, calls)
