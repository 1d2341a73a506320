"""What the organiser or a referee does when things go wrong."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from mag18_cli.commands.tournament.calls import act, number_of
from mag18_cli.commands.tournament.options import Entrant, OpenRound, Reason, Round, Table, TournamentId
from mag18_cli.remote import ServerOption, TokenOption
from mag18_cli.spans import read_span
from mag18_competition.limits import MAX_SCORE_FT, MAX_TABLE

if TYPE_CHECKING:
    from mag18_api.v1.tournament_service_pb2 import TournamentResult
    from mag18_client import Client

app = typer.Typer()


@app.command()
def reinstate(
    tournament_id: TournamentId,
    entrant: Entrant,
    reason: Reason,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Let a withdrawn or disqualified entrant play again from the next round."""

    async def calls(client: "Client") -> "TournamentResult":
        number = await number_of(client, tournament_id, entrant)
        return await client.tournaments.reinstate(tournament_id, number, reason=reason)

    act(server, token, calls)


@app.command()
def no_show(
    tournament_id: TournamentId,
    entrant: Entrant,
    reason: Reason,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Take an entrant out of this round's unfinished games."""

    async def calls(client: "Client") -> "TournamentResult":
        number = await number_of(client, tournament_id, entrant)
        return await client.tournaments.no_show(tournament_id, number, reason=reason)

    act(server, token, calls)


@app.command()
def substitute(
    tournament_id: TournamentId,
    entrant: Entrant,
    reason: Reason,
    joiner: Annotated[
        str | None,
        typer.Option("--with", metavar="ENTRANT", help="A semi-final or final defaults to its first alternate."),
    ] = None,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Give an entrant's unfinished games to another."""

    async def calls(client: "Client") -> "TournamentResult":
        leaving, joining = [await number_of(client, tournament_id, each) for each in (entrant, joiner)]
        return await client.tournaments.substitute(tournament_id, leaving, joining or None, reason=reason)

    act(server, token, calls)


@app.command()
def penalise(
    tournament_id: TournamentId,
    entrant: Entrant,
    points: Annotated[float, typer.Option(help="How many. A negative number gives them back.")],
    reason: Reason,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Take points away."""

    async def calls(client: "Client") -> "TournamentResult":
        number = await number_of(client, tournament_id, entrant)
        return await client.tournaments.penalise(tournament_id, number, points, reason=reason)

    act(server, token, calls)


@app.command()
def disqualify(
    tournament_id: TournamentId,
    entrant: Entrant,
    reason: Reason,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Withdraw an entrant and rank them last, even after the end."""

    async def calls(client: "Client") -> "TournamentResult":
        number = await number_of(client, tournament_id, entrant)
        return await client.tournaments.disqualify(tournament_id, number, reason=reason)

    act(server, token, calls)


@app.command()
def deadline(
    tournament_id: TournamentId,
    when: Annotated[
        str, typer.Argument(metavar="WHEN", help="From now, like 90m or 2d, or like 2030-06-01T18:00+02:00.")
    ],
    reason: Reason,
    round: OpenRound = None,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Set or move a round's deadline."""
    time = _moment(when.strip())
    act(
        server,
        token,
        lambda client: client.tournaments.set_deadline(tournament_id, time, reason=reason, round=round or 0),
    )


@app.command()
def call_time(
    tournament_id: TournamentId,
    table: Table,
    reason: Reason,
    round: OpenRound = None,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Have a table scored as it stands."""
    act(
        server,
        token,
        lambda client: client.tournaments.call_time(tournament_id, table, reason=reason, round=round or 0),
    )


@app.command()
def scores(
    tournament_id: TournamentId,
    scores: Annotated[list[int], typer.Argument(metavar="SCORE...", min=0, max=MAX_SCORE_FT, help="In seat order.")],
    round: Round,
    table: Table,
    reason: Reason,
    forfeits: Annotated[
        list[int] | None, typer.Option("--forfeit", metavar="SEAT", min=1, max=MAX_TABLE, help="May be repeated.")
    ] = None,
    restored: Annotated[
        list[int] | None, typer.Option("--restore", metavar="SEAT", min=1, max=MAX_TABLE, help="Lift a seat's forfeit.")
    ] = None,
    end_game: Annotated[bool, typer.Option("--end-game", help="End the table's game, if it is not over.")] = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Type in a game played on cardboard, or correct a result."""

    async def calls(client: "Client") -> "TournamentResult":
        return await client.tournaments.enter_scores(
            tournament_id,
            round,
            table,
            scores,
            forfeited_seats=forfeits or (),
            restored_seats=restored or (),
            end_game=end_game,
            reason=reason,
        )

    act(server, token, calls)


def _moment(text: str) -> datetime:
    if "-" not in text:
        return datetime.now(UTC) + read_span(text)
    try:
        time = datetime.fromisoformat(text)
        if time.tzinfo:
            return time.astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    raise typer.BadParameter("Write a date with its time and offset, like 2030-06-01T18:00+02:00.", param_hint="WHEN")
