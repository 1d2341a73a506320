"""`mag18 audit verify`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import mag18_audit
from mag18_cli.commands.audit.evidence import KeyOption, contents, held_receipts, trusted_keys
from mag18_cli.output import printable, progress


def verify(
    file: Annotated[Path, typer.Argument(metavar="AUDIT_FILE", help="From `mag18 export GAME --format audit`.")],
    keys: KeyOption = None,
    receipts: Annotated[
        list[str] | None,
        typer.Option("--receipt", metavar="R", help="A receipt book, or one receipt as JSON. May be repeated."),
    ] = None,
    player: Annotated[
        str | None,
        typer.Option("--as", metavar="PLAYER", help="List this player's entries that have no receipt of their own."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as one line of JSON.")] = False,
) -> None:
    """Check an audit file offline: its chain, its signatures, and every command against the rules."""
    trusted, held = trusted_keys(keys), held_receipts(receipts)
    audited = mag18_audit.read_audit_file(contents(file))
    with progress("Verifying", len(audited.logs)) as advance:
        report = mag18_audit.verify(audited, trusted, held, player, after_each_log=advance)
    print(json.dumps(report.as_json()) if as_json else "\n".join(map(printable, report.describe())))
