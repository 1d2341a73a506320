"""`mag18 export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mag18_cli.output import printable
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_client.exports import Format

app = typer.Typer()


@app.command()
def export(
    game: Annotated[str, typer.Argument(metavar="GAME", help="The game's id.")],
    format: Annotated[
        Format,
        typer.Option(case_sensitive=False, help="The game for 18xx.games, its signed log, or its ledger as CSV."),
    ] = "18xx",
    out: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="The file to write, or - for standard output.")
    ] = Path("-"),
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Write a game to a file."""
    exported = ask(server, token, lambda client: client.exports.game(game.strip(), format))
    if out == Path("-"):
        sys.stdout.buffer.write(exported.data)
    else:
        out.write_bytes(exported.data)
    for problem in exported.problems:
        print(printable(f"Warning: {problem.sentence} [{problem.code}]"), file=sys.stderr)
    for note in exported.notes:
        print(printable(f"Note: {note}"), file=sys.stderr)
