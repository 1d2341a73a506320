"""Standings, tables and codes as a header and rows, for a spreadsheet or a terminal."""

from collections.abc import Mapping, Sequence

from mag18_competition.player import Player
from mag18_competition.scoring import TICKS_PER_POINT, outcomes
from mag18_competition.settings import TournamentFormat
from mag18_competition.standings import standings, tie_breaks
from mag18_competition.state import Tournament

Cell = str | int | float
Sheet = tuple[list[str], list[list[Cell]]]


def standings_sheet(state: Tournament, names: Mapping[int, str]) -> Sheet:
    """The columns that decide the order come in the order in which they count."""
    settings = state.settings
    columns = [
        *["group"] * (settings.format is TournamentFormat.LEAGUE),
        *["final_place"] * (settings.final or settings.semi_final_tables > 0),
        *["semi_final_place"] * (settings.semi_final_tables > 0),
        *("points", *tie_breaks(settings), "behind_on"),
        *("games", "byes", "penalty", "unverified_games", "withdrawn"),
    ]
    rows: list[list[Cell]] = [
        [row.rank, row.entrant, _name(names, row.entrant), *(_cell(getattr(row, name)) for name in columns)]
        for row in standings(state)
    ]
    return ["Rank", "Entrant", "Name", *(name.replace("_", " ").capitalize() for name in columns)], rows


def tables_sheet(state: Tournament, names: Mapping[int, str]) -> Sheet:
    """A row for each seat of each round, and for each bye."""
    header = ["Round", "Stage", "Table", "Seat", "Name", "Status", "Score", "Place", "Points", "Verified"]
    rows: list[list[Cell]] = []
    for round in state.rounds:
        start: list[Cell] = [round.number, _cell(round.stage)]
        for table in round.tables:
            results = {
                end.entrant: [end.worth, end.place, end.ticks / TICKS_PER_POINT, table.typed is None]
                for end in outcomes(state.settings, table)
            }
            for seat, entrant in enumerate(table.entrants, 1):
                forfeited = seat in (table.result or table).forfeited_seats
                status = "bye" if entrant in table.byes else "forfeited" if forfeited else table.status
                rest = map(_cell, (status, *results.get(entrant, [None] * 4)))
                rows.append([*start, table.number, seat, _name(names, entrant), *rest])
        rows += ([*start, "", "", _name(names, entrant), "bye", *[""] * 4] for entrant in round.byes)
    return header, rows


def codes_sheet(entries: Sequence[tuple[int, Player, str]]) -> Sheet:
    """For the organiser to send out: each entrant's number, who they are and their code."""
    rows: list[list[Cell]] = [[number, player.name, player.email, code] for number, player, code in entries]
    return ["Entrant", "Name", "Email", "Code"], rows


def _name(names: Mapping[int, str], entrant: int) -> str:
    """A name may have been erased."""
    return names.get(entrant) or f"Entrant {entrant}"


def _cell(value: Cell | None) -> Cell:
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return int(value) if value.is_integer() else round(value, 3)
        case str():
            return value.replace("_", " ")
    return "" if value is None else value
