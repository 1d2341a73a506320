"""The organiser's commands, but for entering players."""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from mag18.words import Option
from mag18_cli.commands.tournament.calls import account_ids, act
from mag18_cli.commands.tournament.options import (
    Final,
    Format,
    Reason,
    Rounds,
    SemiFinals,
    TableSize,
    TournamentId,
    span_option,
)
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_competition.limits import MAX_SEED
from mag18_competition.settings import OverduePolicy, PlacePoints, TieBreak, TournamentScoring, TournamentSettings
from mag18_table.settings import (
    MOST_HOLIDAY_DAYS,
    MOST_QUIET_HOURS,
    Clock,
    ExpiryPolicy,
    LiveClock,
    SlowClock,
    TableSettings,
    UndoPolicy,
)

if TYPE_CHECKING:
    from mag18_api.v1.tournament_service_pb2 import TournamentResult
    from mag18_client import Client

app = typer.Typer()


@app.command()
def create(
    title: Annotated[str, typer.Argument(metavar="TITLE", help="What it is called.")],
    format: Format = TournamentSettings.format,
    table_size: TableSize = TournamentSettings.table_size,
    rounds: Rounds = TournamentSettings.rounds,
    semi_finals: SemiFinals = 0,
    final: Final = False,
    seed: Annotated[int | None, typer.Option(min=0, max=MAX_SEED, help="Of the seating. By default, drawn.")] = None,
    same_start_prices: Annotated[bool, typer.Option("--same-start-prices", help="At each table of a round.")] = False,
    open_registration: Annotated[bool, typer.Option("--open", help="Let players register.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Hide it and its games from strangers.")] = False,
    referees: Annotated[list[str] | None, typer.Option("--referee", metavar="HANDLE", help="May be repeated.")] = None,
    scoring: Annotated[TournamentScoring, typer.Option(help="What a table is worth.")] = TournamentSettings.scoring,
    points: Annotated[
        list[str] | None, typer.Option(metavar="6/4/2/0", help="Points by place. Repeat for each table size.")
    ] = None,
    bye_points: Annotated[float | None, typer.Option(help="By default, the average at a full table.")] = None,
    tie_breaks: Annotated[list[TieBreak] | None, typer.Option("--tie-break", help="Repeat for each, in order.")] = None,
    manual_rounds: Annotated[bool, typer.Option("--manual-rounds", help="Each round waits for `advance`.")] = False,
    check_in: Annotated[timedelta | None, span_option("Open a check-in this long before each round.")] = None,
    round_time: Annotated[timedelta | None, span_option("How long a round may last, such as 4h or 14d.")] = None,
    overdue: Annotated[OverduePolicy, typer.Option(help="For games unfinished then.")] = TournamentSettings.overdue,
    options: Annotated[list[Option] | None, typer.Option("--option", help="A variant. May be repeated.")] = None,
    undo: Annotated[UndoPolicy, typer.Option(help="When moves may be taken back.")] = UndoPolicy.BY_AGREEMENT,
    bank: Annotated[timedelta | None, span_option("A live clock: each player's time for a game.")] = None,
    increment: Annotated[timedelta | None, span_option("With --bank: the time gained with each move.")] = None,
    move_time: Annotated[timedelta | None, span_option("A slow clock: the time for each decision.")] = None,
    quiet_from: Annotated[int, typer.Option(min=0, max=23, help="The local hour at which quiet hours begin.")] = 22,
    quiet_hours: Annotated[int, typer.Option(min=0, max=MOST_QUIET_HOURS, help="With --move-time: each night.")] = 0,
    holiday_days: Annotated[int, typer.Option(min=0, max=MOST_HOLIDAY_DAYS, help="With --move-time: a game.")] = 0,
    on_expiry: Annotated[ExpiryPolicy, typer.Option(help="When a clock runs out.")] = ExpiryPolicy.NEUTRAL_MOVE,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Create a tournament, and print its id."""
    if (bank and move_time) or (increment and not bank) or ((quiet_hours or holiday_days) and not move_time):
        raise typer.BadParameter("A clock is --bank with --increment, or --move-time with quiet hours and holidays.")
    clock: Clock | None = None if bank is None else LiveClock(bank, increment or timedelta(0))
    if move_time is not None:
        clock = SlowClock(move_time, quiet_from, quiet_hours, holiday_days)
    settings = TournamentSettings(
        title=title,
        open_registration=open_registration,
        game=TableSettings(tuple(options or ()), undo, clock, on_expiry, private),
        format=format,
        table_size=table_size,
        rounds=rounds,
        semi_final_tables=semi_finals,
        final=final,
        same_start_prices=same_start_prices,
        scoring=scoring,
        place_points=tuple(map(_place_points, points or ())),
        bye_points=bye_points,
        tie_breaks=tuple(tie_breaks or ()),
        manual_rounds=manual_rounds,
        check_in_time=check_in,
        round_time=round_time,
        overdue=overdue,
    )

    async def calls(client: "Client") -> "TournamentResult":
        return await client.tournaments.create(settings, seed=seed, referees=await account_ids(client, referees))

    print(ask(server, token, calls).tournament_id)


@app.command()
def advance(tournament_id: TournamentId, server: ServerOption = None, token: TokenOption = None) -> None:
    """Take the next step: open check-in, seat a round, or finish."""
    act(server, token, lambda client: client.tournaments.advance(tournament_id))


@app.command()
def referees(
    tournament_id: TournamentId,
    reason: Reason,
    handles: Annotated[list[str] | None, typer.Argument(metavar="[HANDLE]...", help="All of them, or none.")] = None,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Replace the named referees, in its games too."""

    async def calls(client: "Client") -> "TournamentResult":
        return await client.tournaments.set_referees(tournament_id, await account_ids(client, handles), reason=reason)

    act(server, token, calls)


@app.command()
def abandon(
    tournament_id: TournamentId, reason: Reason, server: ServerOption = None, token: TokenOption = None
) -> None:
    """Call the tournament off, and end its games."""
    act(server, token, lambda client: client.tournaments.abandon(tournament_id, reason=reason))


def _place_points(text: str) -> PlacePoints:
    try:
        return PlacePoints(tuple(map(float, text.split("/"))))
    except ValueError:
        raise typer.BadParameter("Write them like 6/4/2/0 or 3/1.5/0.", param_hint="--points") from None
