"""Standings, tables and codes as a header and rows, for a spreadsheet or a terminal."""

from collections.abc import Sequence

from mag18_competition.player import Player
from mag18_competition.records import UNDECIDED
from mag18_competition.settings import TournamentFormat
from mag18_competition.standings import Standing
from mag18_competition.view import TournamentView

Cell = str | int | float
Sheet = tuple[list[str], list[list[Cell]]]


def standings_sheet(view: TournamentView) -> Sheet:
    """The columns that decide the order come in the order in which they count."""
    settings = view.settings
    columns = [
        *["group"] * (settings.format is TournamentFormat.LEAGUE),
        *["final_place"] * (settings.final or settings.semi_final_tables > 0),
        *["semi_final_place"] * (settings.semi_final_tables > 0),
        *("points", *settings.tie_breaks, "behind_on"),
        *("games", "byes", "penalty", "unverified_games", "withdrawn"),
        *["disqualified"] * any(row.disqualified for row in view.standings),
        *["dropped_points"] * (settings.best_results > 0),
        *["group_rank", "next_group"] * (settings.format is TournamentFormat.LEAGUE),
    ]
    rows: list[list[Cell]] = [
        [row.rank, row.entrant, view.name(row.entrant), *(_standing_cell(row, name) for name in columns)]
        for row in view.standings
    ]
    return ["Rank", "Entrant", "Name", *(name.replace("_", " ").capitalize() for name in columns)], rows


def _standing_cell(row: Standing, name: str) -> Cell:
    value = getattr(row, name)
    return "no result" if name.endswith("_place") and value == UNDECIDED else _cell(value)


def tables_sheet(view: TournamentView) -> Sheet:
    """A row for each seat of each round, and for each bye."""
    header = [
        "Round",
        "Stage",
        "Table",
        "Seat",
        "Entrant",
        "Name",
        "Status",
        "Score",
        "Place",
        "Points",
        "Verified",
        "Game",
        *["Counted"] * (view.settings.best_results > 0),
    ]
    rows: list[list[Cell]] = []
    for round in view.rounds:
        start: list[Cell] = [round.round, _cell(round.stage)]
        for table in round.tables:
            for number, seat in enumerate(table.seats, 1):
                status = "bye" if seat.bye else "forfeited" if seat.forfeited else table.status
                counted = None if seat.points is None else not seat.dropped
                verified = None if seat.place is None else not table.unverified
                rest = map(_cell, (status, seat.score, seat.place, seat.points, verified, table.game_id, counted))
                rows.append([*start, table.table, number, seat.entrant, view.name(seat.entrant), *rest])
        for entrant in round.byes:
            rest = map(_cell, ("bye", None, None, round.bye_points, None, None, entrant not in round.dropped_byes))
            rows.append([*start, "", "", entrant, view.name(entrant), *rest])
    return header, [row[: len(header)] for row in rows]


def entrants_sheet(view: TournamentView) -> Sheet:
    rows = [
        [
            each.entrant,
            each.name,
            *map(
                _cell,
                (each.rating, bool(each.account_id), each.checked_in, each.withdrawn, each.pending, each.division),
            ),
        ]
        for each in view.entrants
    ]
    return ["Entrant", "Name", "Rating", "Claimed", "Checked in", "Withdrawn", "Pending", "Division"], rows


def codes_sheet(tournament_id: str, entries: Sequence[tuple[int, Player, str]]) -> Sheet:
    """For the organiser to send out: each entrant's number, who they are, and what they need to claim the entry."""
    rows: list[list[Cell]] = [[number, who.name, who.email, tournament_id, code] for number, who, code in entries]
    return ["Entrant", "Name", "Email", "Tournament", "Code"], rows


def _cell(value: Cell | None) -> Cell:
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return int(value) if value.is_integer() else round(value, 3)
        case str():
            return value.replace("_", " ")
    return "" if value is None else value
