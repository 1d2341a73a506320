"""The organiser's commands, but for entering players."""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from mag18_cli.commands.tournament.calls import account_ids, act
from mag18_cli.commands.tournament.options import (
    Final,
    Format,
    Hold,
    Reason,
    Rounds,
    SemiFinals,
    TableSize,
    TournamentId,
)
from mag18_cli.commands.tournament.scoring import Points, TieBreaks, place_points
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_cli.spans import span_option
from mag18_cli.table_settings import (
    Bank,
    HolidayDays,
    Increment,
    MoveTime,
    OnExpiry,
    QuietFrom,
    QuietHours,
    Undo,
    Variants,
    clock_of,
)
from mag18_competition.limits import MAX_ENTRANTS, MAX_SEED
from mag18_competition.settings import OverduePolicy, TournamentScoring, TournamentSettings
from mag18_table.settings import (
    ExpiryPolicy,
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
    seed: Annotated[
        int | None,
        typer.Option(min=0, max=MAX_SEED, help="Of the seating, for `plan`. By default, each round is drawn."),
    ] = None,
    same_start_prices: Annotated[bool, typer.Option("--same-start-prices", help="At each table of a round.")] = False,
    open_registration: Annotated[bool, typer.Option("--open", help="Let players register.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Hide it and its games from strangers.")] = False,
    rated: Annotated[bool, typer.Option("--rated", help="Its games count towards ratings.")] = False,
    public_names: Annotated[
        bool, typer.Option("--public-names", help="Show the roster's names to readers without a token.")
    ] = False,
    public_chat: Annotated[bool, typer.Option("--public-chat", help="Show them the games' chat.")] = False,
    require_signatures: Annotated[
        bool, typer.Option("--require-signatures", help="Players must sign their commands.")
    ] = False,
    seed_by_ratings: Annotated[
        bool, typer.Option("--seed-by-ratings", help="Seed by this server's ratings, and not by those given at entry.")
    ] = False,
    referees: Annotated[list[str] | None, typer.Option("--referee", metavar="HANDLE", help="May be repeated.")] = None,
    scoring: Annotated[TournamentScoring, typer.Option(help="What a table is worth.")] = TournamentSettings.scoring,
    points: Points = None,
    bye_points: Annotated[float | None, typer.Option(help="By default, the average at a full table.")] = None,
    tie_breaks: TieBreaks = None,
    best: Annotated[
        int, typer.Option(min=0, max=MAX_ENTRANTS, help="Count only each player's best so many results.")
    ] = 0,
    promoted: Annotated[int, typer.Option(min=0, max=MAX_ENTRANTS, help="From each league group, each season.")] = 1,
    cardboard: Annotated[
        bool, typer.Option("--cardboard", help="Create no online games. Scores are typed in.")
    ] = False,
    manual_start: Annotated[
        bool, typer.Option("--manual-start", help="Each round is seated, and waits for `start`.")
    ] = False,
    manual_rounds: Annotated[bool, typer.Option("--manual-rounds", help="Each round waits for `advance`.")] = False,
    check_in: Annotated[timedelta | None, span_option("Open a check-in this long before each round.")] = None,
    round_time: Annotated[timedelta | None, span_option("How long a round may last, such as 4h or 14d.")] = None,
    overdue: Annotated[OverduePolicy, typer.Option(help="For games unfinished then.")] = TournamentSettings.overdue,
    options: Variants = None,
    undo: Undo = UndoPolicy.BY_AGREEMENT,
    bank: Bank = None,
    increment: Increment = None,
    move_time: MoveTime = None,
    quiet_from: QuietFrom = 22,
    quiet_hours: QuietHours = 0,
    holiday_days: HolidayDays = 0,
    on_expiry: OnExpiry = ExpiryPolicy.NEUTRAL_MOVE,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Create a tournament, and print its id."""
    clock = clock_of(bank, increment, move_time, quiet_from, quiet_hours, holiday_days)
    settings = TournamentSettings(
        title=title,
        open_registration=open_registration,
        game=TableSettings(
            tuple(options or ()),
            undo,
            clock,
            on_expiry,
            private,
            rated,
            public_chat=public_chat,
            require_signatures=require_signatures,
        ),
        format=format,
        table_size=table_size,
        rounds=rounds,
        semi_final_tables=semi_finals,
        final=final,
        same_start_prices=same_start_prices,
        seed_by_ratings=seed_by_ratings,
        scoring=scoring,
        place_points=place_points(points),
        bye_points=bye_points,
        tie_breaks=tuple(tie_breaks or ()),
        manual_rounds=manual_rounds,
        check_in_time=check_in,
        round_time=round_time,
        overdue=overdue,
        manual_start=manual_start,
        cardboard=cardboard,
        best_results=best,
        promoted=promoted,
        public_names=public_names,
    )

    async def calls(client: "Client") -> "TournamentResult":
        return await client.tournaments.create(settings, seed=seed, referees=await account_ids(client, referees))

    print(ask(server, token, calls).tournament_id)


@app.command()
def advance(
    tournament_id: TournamentId, hold: Hold = False, server: ServerOption = None, token: TokenOption = None
) -> None:
    """Take the next step: open check-in, seat a round, or finish."""
    act(server, token, lambda client: client.tournaments.advance(tournament_id, hold=hold))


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


@app.command()
def start(tournament_id: TournamentId, server: ServerOption = None, token: TokenOption = None) -> None:
    """Start the round that was seated and held."""
    act(server, token, lambda client: client.tournaments.start(tournament_id))


@app.command()
def announce(
    tournament_id: TournamentId,
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="Every follower sees it, and it stays in the log for good.")
    ],
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Put a text in the inbox of every entrant and referee."""
    act(server, token, lambda client: client.tournaments.announce(tournament_id, text))


@app.command()
def finish(tournament_id: TournamentId, reason: Reason, server: ServerOption = None, token: TokenOption = None) -> None:
    """Finish on the results so far. Tables still in play do not count."""
    act(server, token, lambda client: client.tournaments.finish(tournament_id, reason=reason))


@app.command()
def resume(tournament_id: TournamentId, reason: Reason, server: ServerOption = None, token: TokenOption = None) -> None:
    """Take back the finish, so that more rounds can be played."""
    act(server, token, lambda client: client.tournaments.resume(tournament_id, reason=reason))
