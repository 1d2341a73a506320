"""`mag18 replay`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from mag18.refusal import Refused
from mag18.site import MAX_BYTES, Import, read_export
from mag18_cli.files import read_bounded
from mag18_cli.output import printable, progress

app = typer.Typer()


@app.command()
def replay(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Games exported from 18xx.games.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each file.")] = False,
) -> None:
    """Replay 18xx.games exports offline, judging every move, and print the scores."""
    failed = False
    with progress("Replaying", len(files)) as advance:
        for file in files:
            try:
                imported = read_export(read_bounded(Path(file), MAX_BYTES))
            except (Refused, OSError) as error:
                cause = f"{error.refusal} [{error.refusal.code}]" if isinstance(error, Refused) else error.strerror
                print(printable(f"mag18: {file}: {cause}"), file=sys.stderr)
                failed = True
            else:
                print(_as_json(file, imported) if as_json else _as_text(file, imported))
            advance()
    raise typer.Exit(int(failed))


def _as_json(file: str, imported: Import) -> str:
    outcome = {"file": file, "finished": imported.game.is_over, "scores": imported.scores}
    return json.dumps(outcome | {"old_rules": imported.old_rules, "notes": imported.notes})


def _as_text(file: str, imported: Import) -> str:
    game = imported.game
    stage = "finished" if game.is_over else f"unfinished ({game.state.round_name})"
    scores = ", ".join(f"{player.name} {imported.scores[player.id]}" for player in imported.players)
    old_rules = [f"Old rules: {', '.join(imported.old_rules)}."] if imported.old_rules else []
    return printable(
        " ".join([f"{file}: {stage} after {len(imported.action_ids)} moves: {scores}.", *old_rules, *imported.notes])
    )
