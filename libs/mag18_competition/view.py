"""A tournament as its followers see it. The protos of the same names describe each field."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from mag18_competition.events import TournamentStage
from mag18_competition.instructions import game_id
from mag18_competition.scoring import TICKS_PER_POINT, outcomes
from mag18_competition.settings import TournamentSettings
from mag18_competition.standings import Standing, standings, tie_breaks
from mag18_competition.state import Round, RoundTable, RoundTableStatus, Tournament, TournamentStatus


@dataclass(frozen=True)
class TournamentProgress:
    status: TournamentStatus
    entrants: int
    unclaimed: int
    round: int
    tables: int
    settled_tables: int
    round_deadline: datetime | None
    check_in_closes_at: datetime | None


@dataclass(frozen=True)
class EntrantView:
    entrant: int
    name: str
    account_id: str | None
    rating: float | None
    withdrawn: bool
    checked_in: bool


@dataclass(frozen=True)
class RoundSeatView:
    entrant: int
    forfeited: bool
    bye: bool
    score: int | None = None
    place: int | None = None
    points: float | None = None


@dataclass(frozen=True)
class RoundTableView:
    table: int
    group: int
    status: RoundTableStatus
    seats: tuple[RoundSeatView, ...]
    game_id: str
    unverified: bool
    game_hash: bytes


@dataclass(frozen=True)
class RoundView:
    round: int
    stage: TournamentStage
    tables: tuple[RoundTableView, ...]
    byes: tuple[int, ...]
    alternates: tuple[int, ...]


@dataclass(frozen=True)
class TournamentView:
    tournament_id: str
    version: int
    settings: TournamentSettings
    seed: int
    organiser: str
    referees: tuple[str, ...]
    progress: TournamentProgress
    entrants: tuple[EntrantView, ...]
    rounds: tuple[RoundView, ...]
    standings: tuple[Standing, ...]

    def name(self, entrant: int) -> str:
        return self.entrants[entrant - 1].name


def name_of(names: Mapping[int, str], entrant: int) -> str:
    """A name may have been erased."""
    return names.get(entrant) or f"Entrant {entrant}"


def view_of(tournament_id: str, version: int, state: Tournament, names: Mapping[int, str]) -> TournamentView:
    present = state.check_in.present if state.check_in else frozenset()
    entrants = tuple(
        EntrantView(e.number, name_of(names, e.number), e.account_id, e.rating, e.withdrawn, e.number in present)
        for e in state.entrants
    )
    return TournamentView(
        tournament_id=tournament_id,
        version=version,
        settings=replace(state.settings, tie_breaks=tie_breaks(state.settings)),
        seed=state.seed,
        organiser=state.organiser,
        referees=state.referees,
        progress=progress_of(state),
        entrants=entrants,
        rounds=tuple(_round(tournament_id, state.settings, round) for round in state.rounds),
        standings=tuple(standings(state)),
    )


def progress_of(state: Tournament) -> TournamentProgress:
    field = [entrant for entrant in state.entrants if not entrant.withdrawn]
    tables = len(state.rounds[-1].tables) if state.rounds else 0
    return TournamentProgress(
        status=state.status,
        entrants=len(field),
        unclaimed=sum(entrant.account_id is None for entrant in field),
        round=len(state.rounds),
        tables=tables,
        settled_tables=tables - len(state.unsettled_tables),
        round_deadline=None if state.check_in else state.next_deadline,
        check_in_closes_at=state.check_in.closes_at if state.check_in else None,
    )


def _round(tournament_id: str, settings: TournamentSettings, round: Round) -> RoundView:
    tables = tuple(
        RoundTableView(
            table=table.number,
            group=table.group,
            status=table.status,
            seats=_seats(settings, round.stage, table),
            game_id=game_id(tournament_id, table.round, table.number) if table.has_game else "",
            unverified=table.typed is not None,
            game_hash=table.played.game_hash if table.played else b"",
        )
        for table in round.tables
    )
    return RoundView(round.number, round.stage, tables, round.byes, round.alternates)


def _seats(settings: TournamentSettings, stage: TournamentStage, table: RoundTable) -> tuple[RoundSeatView, ...]:
    gives_points, forfeited = stage is TournamentStage.QUALIFYING, (table.result or table).forfeited_seats
    results = {
        end.entrant: (end.worth, end.place, end.ticks / TICKS_PER_POINT if gives_points else None)
        for end in outcomes(settings, table)
    }
    return tuple(
        RoundSeatView(entrant, seat in forfeited, entrant in table.byes, *results.get(entrant, ()))
        for seat, entrant in enumerate(table.entrants, 1)
    )
