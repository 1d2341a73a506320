"""`mag18 games`."""

import json
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any

import typer
from google.protobuf.json_format import MessageToDict

from mag18.words import Option
from mag18_api.v1.view_pb2 import GameSummary
from mag18_cli import describing
from mag18_cli.bulk_export import export_to
from mag18_cli.output import print_table
from mag18_cli.remote import ServerOption, TokenOption, ask, first
from mag18_client import Client
from mag18_client.exports import Format
from mag18_client.filters import GameFilters
from mag18_runtime.paging import MAX_PAGE_SIZE
from mag18_table.state import GameStatus

app = typer.Typer()

MINUTES_IN_TEN_YEARS = 10 * 366 * 24 * 60
LISTED_GAMES = 50


def _time(help: str, *, is_end: bool = False) -> Any:
    """A day takes in the whole of itself, in UTC. A time may be given instead, with or without a zone."""

    def parse(typed: str) -> datetime:
        try:
            with suppress(ValueError):
                return datetime.combine(date.fromisoformat(typed.strip()) + timedelta(days=is_end), time(), UTC)
            moment = datetime.fromisoformat(typed.strip())
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        except (ValueError, OverflowError):
            raise typer.BadParameter("Write a day as 2027-03-31, or a time as 2027-03-31T18:00+02:00.") from None

    return typer.Option(parser=parse, metavar="DATE", help=help)


@app.command()
def games(
    mine: Annotated[bool, typer.Option("--mine", help="Only those that you host, sit at or are invited to.")] = False,
    waiting_for_me: Annotated[bool, typer.Option("--my-turn", help="Only those that wait for you.")] = False,
    open_seats: Annotated[bool, typer.Option("--open", help="Only those with a seat for anyone.")] = False,
    player: Annotated[str, typer.Option(metavar="HANDLE", help="Only those in which this account has a seat.")] = "",
    statuses: Annotated[
        list[GameStatus] | None, typer.Option("--status", case_sensitive=False, help="Repeat for more than one.")
    ] = None,
    tournament_id: Annotated[str, typer.Option("--tournament", metavar="ID", help="Only this tournament's.")] = "",
    refereed: Annotated[bool, typer.Option("--refereed", help="Only those that name you as a referee.")] = False,
    stalled: Annotated[
        int | None,
        typer.Option(
            metavar="MINUTES",
            min=0,
            max=MINUTES_IN_TEN_YEARS,
            help="Only those in play in which nothing has happened for this long, or a clock is flagged.",
        ),
    ] = None,
    opponent: Annotated[
        str, typer.Option(metavar="HANDLE", help="Only those in which this account plays against you, or --player.")
    ] = "",
    players: Annotated[int | None, typer.Option(min=2, max=6, help="Only those with so many seats.")] = None,
    options: Annotated[
        list[Option] | None,
        typer.Option("--option", "--variant", help="Only those with this variant. May be repeated."),
    ] = None,
    rated: Annotated[bool | None, typer.Option("--rated/--unrated", help="Only those that count, or do not.")] = None,
    since: Annotated[datetime | None, _time("Only those created on this day or later.")] = None,
    until: Annotated[datetime | None, _time("Only those created on this day or earlier.", is_end=True)] = None,
    ended_since: Annotated[datetime | None, _time("Only those that ended on this day or later.")] = None,
    ended_until: Annotated[datetime | None, _time("Only those that ended on this day or earlier.", is_end=True)] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="The most to list: 50 by default, and all for --export.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each game's summary as a line of JSON.")] = False,
    export: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="Write each game to a file. If cut short, run it again to go on."),
    ] = None,
    out: Annotated[Path | None, typer.Option("--output", "-o", metavar="DIR", help="The folder for --export.")] = None,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """List or export the games that you may see, newest first."""
    filters = GameFilters(
        mine=mine,
        account_id=player,
        opponent_id=opponent,
        statuses=statuses or (),
        open_seats=open_seats,
        waiting_for_me=waiting_for_me,
        tournament_id=tournament_id,
        refereed_by_me=refereed,
        stalled_for=None if stalled is None else timedelta(minutes=stalled),
        players=players or 0,
        options=options or (),
        rated=rated,
        created_since=since,
        created_before=until,
        ended_since=ended_since,
        ended_before=ended_until,
    )
    if out and not export:
        raise typer.BadParameter("It is the folder for --export, so give that too.", param_hint="--output")
    for start, end, option in ((since, until, "--until"), (ended_since, ended_until, "--ended-until")):
        if start and end and end <= start:
            raise typer.BadParameter("The span ends before it begins.", param_hint=option)
    if export and (as_json or not out):
        raise typer.BadParameter("It takes -o DIR, and no --json.", param_hint="--export")
    if export and out:

        async def write(client: Client) -> None:
            await export_to(out, export, lambda at: client.exports.games(export, cursor=at, **filters), limit)

        ask(server, token, write)
        return
    limit = limit or LISTED_GAMES
    size = min(limit + 1, MAX_PAGE_SIZE)
    found = ask(server, token, lambda client: first(limit + 1, client.views.list_games(page_size=size, **filters)))
    if as_json:
        for game in found[:limit]:
            print(json.dumps(MessageToDict(game, always_print_fields_with_no_presence=True)))
    elif found:
        headings = "Game", "Status", "Round", "Players", "Waiting for", "Since (UTC)", "Notes"
        print_table(headings, map(_row, found[:limit]))
    else:
        print("No games.")
    if len(found) > limit:
        typer.echo("There are more: raise --limit to see them.", err=True)


def _row(game: GameSummary) -> tuple[str, ...]:
    players = ", ".join(seat.name for seat in game.seats)
    waiting_for, since = describing.waiting_for(game), describing.when(game.updated_at)
    return game.game_id, describing.status(game), game.round_name, players, waiting_for, since, describing.notes(game)
