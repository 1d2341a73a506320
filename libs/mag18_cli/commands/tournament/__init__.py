"""`mag18 tournament`. Commands that talk to a server import gRPC only once they run."""

import typer

from mag18_cli.commands.tournament import plan

app = typer.Typer()
app.command()(plan.plan)


@app.callback()
def tournament() -> None:
    """Host a tournament, from a roster to final standings."""
