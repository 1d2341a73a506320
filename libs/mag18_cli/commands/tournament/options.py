"""What `plan` has in common with the commands that set up a real tournament."""

from pathlib import Path
from typing import Annotated

import typer

from mag18_competition.roster import MAX_ROSTER_BYTES
from mag18_competition.settings import TournamentFormat

Roster = Annotated[Path, typer.Argument(help="A CSV file with a Name column, or First Name and Last Name.")]
Encoding = Annotated[str, typer.Option(help="The roster's encoding, such as cp1250 or utf-16.")]
Format = Annotated[TournamentFormat, typer.Option(case_sensitive=False, help="How players are seated.")]
TableSize = Annotated[int, typer.Option(help="Players at a full table, from 2 to 6.")]
Rounds = Annotated[int, typer.Option(help="Rounds of Swiss or heats. A league is always one round.")]


def roster_bytes(roster: Path) -> bytes:
    """Enough of the file to read it, or to see that it is too large."""
    with roster.open("rb") as file:
        return file.read(MAX_ROSTER_BYTES + 1)
