"""The arguments and options that several of the commands share."""

from typing import Annotated

import typer

from mag18_competition.limits import MAX_ENTRANTS, MAX_ROUNDS, MAX_TABLE, MIN_TABLE
from mag18_competition.settings import TournamentFormat

TournamentId = Annotated[str, typer.Argument(metavar="TOURNAMENT", help="The tournament's id.", parser=str.strip)]
Entrant = Annotated[str, typer.Argument(metavar="ENTRANT", help="An entrant's number or name.")]
Reason = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. It stays in the log for good.")]
Format = Annotated[TournamentFormat, typer.Option(case_sensitive=False, help="How players are seated.")]
TableSize = Annotated[int, typer.Option(min=MIN_TABLE, max=MAX_TABLE, help="Players at a full table.")]
Rounds = Annotated[int, typer.Option(min=1, max=MAX_ROUNDS, help="Rounds of Swiss or heats. A league is one round.")]
Final = Annotated[bool, typer.Option("--final", help="End in a final.")]
SemiFinals = Annotated[int, typer.Option(min=0, max=MAX_TABLE, help="Tables of semi-finals, which lead to a final.")]
Table = Annotated[int, typer.Option("--table", min=1, max=MAX_ENTRANTS, help="The table's number in its round.")]
Round = Annotated[int, typer.Option("--round", min=1, max=99, help="The round's number.")]
OpenRound = Annotated[
    int | None, typer.Option("--round", min=1, max=99, help="By default, the latest that is in play.")
]
Hold = Annotated[bool, typer.Option("--hold", help="Seat the round, but wait for `start`.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
