"""`mag18 audit`."""

import typer

from mag18_cli.commands.audit import sweep, verify

app = typer.Typer(help="Prove that logs are legal and unaltered.")
app.command()(verify.verify)
app.command()(sweep.sweep)
