"""`mag18 tournament change`."""

from datetime import timedelta
from enum import StrEnum
from typing import Annotated

import typer

from mag18.words import Option
from mag18_cli.commands.tournament.calls import act
from mag18_cli.commands.tournament.options import Reason, TournamentId
from mag18_cli.commands.tournament.scoring import Points, TieBreaks, place_points
from mag18_cli.remote import ServerOption, TokenOption
from mag18_cli.spans import span_option
from mag18_cli.table_settings import (
    Bank,
    HolidayDays,
    Increment,
    MoveTime,
    QuietFrom,
    QuietHours,
    clock_of,
)
from mag18_competition.limits import MAX_ENTRANTS, MAX_ROUNDS, MAX_TABLE, MIN_TABLE
from mag18_competition.settings import OverduePolicy, TournamentFormat, TournamentScoring
from mag18_table.settings import ExpiryPolicy, UndoPolicy


class Without(StrEnum):
    CLOCK = "clock"
    OPTIONS = "options"
    CHECK_IN = "check-in"
    ROUND_TIME = "round-time"
    BYE_POINTS = "bye-points"


_WITHOUT: dict[Without, tuple[str, object]] = {
    Without.CLOCK: ("game.clock", None),
    Without.OPTIONS: ("game.options", ()),
    Without.CHECK_IN: ("check_in_time", None),
    Without.ROUND_TIME: ("round_time", None),
    Without.BYE_POINTS: ("bye_points", None),
}


def change(
    tournament_id: TournamentId,
    reason: Reason,
    title: Annotated[str | None, typer.Option(help="What it is called.")] = None,
    format: Annotated[
        TournamentFormat | None, typer.Option(case_sensitive=False, help="Until a round is seated.")
    ] = None,
    table_size: Annotated[
        int | None, typer.Option(min=MIN_TABLE, max=MAX_TABLE, help="Until a round is seated.")
    ] = None,
    rounds: Annotated[int | None, typer.Option(min=1, max=MAX_ROUNDS, help="No fewer than have been seated.")] = None,
    semi_finals: Annotated[int | None, typer.Option(min=0, max=MAX_TABLE, help="Tables of semi-finals.")] = None,
    final: Annotated[bool | None, typer.Option(help="Whether to end in a final.")] = None,
    seed_by_ratings: Annotated[bool | None, typer.Option(help="Seed by this server's ratings.")] = None,
    same_start_prices: Annotated[bool | None, typer.Option(help="At each table of a round.")] = None,
    open_registration: Annotated[
        bool | None, typer.Option("--open/--closed", help="Whether players may register.")
    ] = None,
    private: Annotated[bool | None, typer.Option("--private/--public", help="Until a game has begun.")] = None,
    public_names: Annotated[bool | None, typer.Option(help="Whether readers without a token see the roster.")] = None,
    public_chat: Annotated[bool | None, typer.Option(help="Whether they see the chat of the games to come.")] = None,
    scoring: Annotated[
        TournamentScoring | None, typer.Option(help="Like all scoring, until there is a result.")
    ] = None,
    points: Points = None,
    bye_points: Annotated[float | None, typer.Option(help="What a bye is worth.")] = None,
    tie_breaks: TieBreaks = None,
    best: Annotated[int | None, typer.Option(min=0, max=MAX_ENTRANTS, help="How many results count, or 0.")] = None,
    promoted: Annotated[int | None, typer.Option(min=0, max=MAX_ENTRANTS, help="From each league group.")] = None,
    manual_rounds: Annotated[bool | None, typer.Option(help="Whether each round waits for `advance`.")] = None,
    manual_start: Annotated[bool | None, typer.Option(help="Whether each round waits for `start`.")] = None,
    cardboard: Annotated[bool | None, typer.Option("--cardboard/--online", help="For the rounds to come.")] = None,
    check_in: Annotated[timedelta | None, span_option("The length of each check-in to come.")] = None,
    round_time: Annotated[timedelta | None, span_option("The length of each round to come.")] = None,
    overdue: Annotated[OverduePolicy | None, typer.Option(help="For games unfinished at a deadline.")] = None,
    options: Annotated[list[Option] | None, typer.Option("--option", help="Repeat for each variant.")] = None,
    undo: Annotated[UndoPolicy | None, typer.Option(help="When moves may be taken back.")] = None,
    bank: Bank = None,
    increment: Increment = None,
    move_time: MoveTime = None,
    quiet_from: QuietFrom = 22,
    quiet_hours: QuietHours = 0,
    holiday_days: HolidayDays = 0,
    on_expiry: Annotated[ExpiryPolicy | None, typer.Option(help="When a clock runs out.")] = None,
    without: Annotated[
        list[Without] | None, typer.Option("--without", help="A setting to take away. May be repeated.")
    ] = None,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Change settings that touch no played round. Games in play keep theirs."""
    given = {
        "title": title,
        "format": format,
        "table_size": table_size,
        "rounds": rounds,
        "semi_final_tables": semi_finals,
        "final": final,
        "seed_by_ratings": seed_by_ratings,
        "same_start_prices": same_start_prices,
        "open_registration": open_registration,
        "scoring": scoring,
        "place_points": place_points(points) or None,
        "bye_points": bye_points,
        "tie_breaks": tuple(tie_breaks) if tie_breaks else None,
        "best_results": best,
        "promoted": promoted,
        "manual_rounds": manual_rounds,
        "manual_start": manual_start,
        "cardboard": cardboard,
        "check_in_time": check_in,
        "round_time": round_time,
        "overdue": overdue,
        "public_names": public_names,
        "game.public_chat": public_chat,
        "game.private": private,
        "game.options": tuple(options) if options else None,
        "game.undo": undo,
        "game.clock": clock_of(bank, increment, move_time, quiet_from, quiet_hours, holiday_days),
        "game.on_expiry": on_expiry,
    }
    changes: dict[str, object] = {name: value for name, value in given.items() if value is not None}
    changes |= (_WITHOUT[each] for each in without or ())
    if not changes:
        raise typer.BadParameter("Name a setting to change, such as --rounds 4.")
    act(server, token, lambda client: client.tournaments.change_settings(tournament_id, changes, reason=reason))
