"""A tournament as its followers see it. The protos of the same names describe each field."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from mag18_competition.draw import next_stage
from mag18_competition.events import QualifiersChanged, TableGameRefused, TableResultRecorded, TournamentStage
from mag18_competition.instructions import id_of
from mag18_competition.limits import MIN_TABLE
from mag18_competition.records import records_of
from mag18_competition.scoring import TICKS_PER_POINT, bye_ticks, outcomes, place_ticks
from mag18_competition.settings import PlacePoints, TournamentScoring, TournamentSettings
from mag18_competition.standings import Standing, champion, standings, tie_breaks
from mag18_competition.state import Announcement, Round, RoundTable, RoundTableStatus, Tournament, TournamentStatus

Dropped = set[tuple[int, int, int]]
"""The round, table and entrant of each result that is not among that entrant's best."""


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
    held: bool
    postponed: bool
    applicants: int
    reopened_tables: int
    refused_tables: int
    qualifiers_changed: bool


@dataclass(frozen=True)
class EntrantView:
    entrant: int
    name: str
    account_id: str | None
    rating: float | None
    withdrawn: bool
    checked_in: bool
    pending: bool
    disqualified: bool
    division: int


@dataclass(frozen=True)
class RoundSeatView:
    entrant: int
    forfeited: bool
    bye: bool
    score: int | None = None
    place: int | None = None
    points: float | None = None
    dropped: bool = False
    stalled: bool = False
    seconds_used: float | None = None


@dataclass(frozen=True)
class RoundTableView:
    table: int
    group: int
    status: RoundTableStatus
    seats: tuple[RoundSeatView, ...]
    game_id: str
    unverified: bool
    game_hash: bytes
    hardly_began: bool
    refusals: tuple[TableGameRefused, ...]


@dataclass(frozen=True)
class RoundView:
    round: int
    stage: TournamentStage
    tables: tuple[RoundTableView, ...]
    byes: tuple[int, ...]
    alternates: tuple[int, ...]
    bye_points: float
    dropped_byes: tuple[int, ...]
    started_at: datetime | None
    deadline: datetime | None
    cardboard: bool
    qualifiers: QualifiersChanged | None


@dataclass(frozen=True)
class NextStep:
    round: int = 0
    stage: TournamentStage | None = None
    opens_check_in: bool = False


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
    announcements: tuple[Announcement, ...]
    previous_season: str
    seed_is_secret: bool
    seed_is_chosen: bool
    next_step: NextStep | None
    champion: int
    place_points: tuple[PlacePoints, ...]
    bye_points: float

    def name(self, entrant: int) -> str:
        return self.entrants[entrant - 1].name


def name_of(names: Mapping[int, str], entrant: int) -> str:
    """A name may have been erased."""
    return names.get(entrant) or f"Entrant {entrant}"


def view_of(tournament_id: str, version: int, state: Tournament, names: Mapping[int, str]) -> TournamentView:
    present = state.check_in.present if state.check_in else frozenset()
    ratings = state.ratings
    entrants = tuple(
        EntrantView(
            e.number,
            name_of(names, e.number),
            e.account_id,
            ratings.get(e.number),
            e.withdrawn,
            e.number in present,
            e.pending,
            e.disqualified,
            e.division,
        )
        for e in state.entrants
    )
    records = records_of(state) if state.settings.best_results else {}
    dropped = {(each.round, each.table, number) for number, record in records.items() for each in record.dropped}
    ranked = tuple(standings(state))
    return TournamentView(
        tournament_id=tournament_id,
        version=version,
        settings=replace(state.settings, tie_breaks=tie_breaks(state.settings)),
        seed=0 if state.seed_is_secret else state.seed,
        organiser=state.organiser,
        referees=state.referees,
        progress=progress_of(state),
        entrants=entrants,
        rounds=tuple(_round(tournament_id, state.settings, round, dropped) for round in state.rounds),
        standings=ranked,
        announcements=state.announcements,
        previous_season=state.previous_season,
        seed_is_secret=state.seed_is_secret,
        seed_is_chosen=state.seed_is_chosen,
        next_step=_next_step(state),
        champion=champion(state, ranked),
        place_points=_place_points(state.settings),
        bye_points=bye_ticks(state.settings) / TICKS_PER_POINT,
    )


def _next_step(state: Tournament) -> NextStep | None:
    if state.is_over or state.unsettled_tables:
        return None
    if (stage := next_stage(state)) is None:
        return NextStep()
    return NextStep(len(state.rounds) + 1, stage, bool(state.settings.check_in_time) and not state.check_in)


def _place_points(settings: TournamentSettings) -> tuple[PlacePoints, ...]:
    sizes = range(settings.table_size, MIN_TABLE - 1, -1) if settings.scoring is TournamentScoring.BY_PLACE else ()
    return tuple(PlacePoints(tuple(t / TICKS_PER_POINT for t in place_ticks(settings, size))) for size in sizes)


def progress_of(state: Tournament) -> TournamentProgress:
    field, unsettled = [entrant for entrant in state.entrants if entrant.is_active], state.unsettled_tables
    tables = state.rounds[-1].tables if state.rounds else ()
    return TournamentProgress(
        status=state.status,
        entrants=len(field),
        unclaimed=sum(entrant.account_id is None for entrant in field),
        round=len(state.rounds),
        tables=len(tables),
        settled_tables=sum(table.is_settled for table in tables),
        round_deadline=state.next_deadline if unsettled else None,
        check_in_closes_at=state.check_in.closes_at if state.check_in else None,
        held=any(not round.started_at and round.unsettled_tables for round in state.rounds),
        postponed=state.postponed,
        applicants=sum(entrant.pending and not entrant.withdrawn for entrant in state.entrants),
        reopened_tables=sum(table.round < len(state.rounds) for table in unsettled),
        refused_tables=sum(bool(table.refusals) for table in unsettled),
        qualifiers_changed=any(round.qualifiers for round in state.rounds),
    )


def _round(tournament_id: str, settings: TournamentSettings, round: Round, dropped: Dropped) -> RoundView:
    tables = tuple(
        RoundTableView(
            table=table.number,
            group=table.group,
            status=table.status,
            seats=_seats(settings, round.stage, table, dropped),
            game_id=id_of(tournament_id, table.game) if table.game else "",
            unverified=table.typed is not None,
            game_hash=table.played.game_hash if table.played else b"",
            hardly_began=isinstance(table.result, TableResultRecorded) and table.result.hardly_began,
            refusals=() if table.is_settled else table.refusals,
        )
        for table in round.tables
    )
    return RoundView(
        round=round.number,
        stage=round.stage,
        tables=tables,
        byes=round.byes,
        alternates=round.alternates,
        bye_points=bye_ticks(settings) / TICKS_PER_POINT if round.stage is TournamentStage.QUALIFYING else 0,
        dropped_byes=tuple(entrant for entrant in round.byes if (round.number, 0, entrant) in dropped),
        started_at=round.started_at,
        deadline=round.deadline,
        cardboard=round.seated.cardboard,
        qualifiers=round.qualifiers,
    )


def _seats(
    settings: TournamentSettings, stage: TournamentStage, table: RoundTable, dropped: Dropped
) -> tuple[RoundSeatView, ...]:
    ends = {end.entrant: end for end in outcomes(settings, table)}
    ticks = dict.fromkeys(table.byes, bye_ticks(settings)) | {entrant: end.ticks for entrant, end in ends.items()}
    forfeited, played = (table.result or table).forfeited_seats, table.played
    return tuple(
        RoundSeatView(
            entrant=entrant,
            forfeited=seat in forfeited,
            bye=entrant in table.byes,
            score=ends[entrant].worth if ends else None,
            place=ends[entrant].place if ends else None,
            points=ticks[entrant] / TICKS_PER_POINT
            if entrant in ticks and stage is TournamentStage.QUALIFYING
            else None,
            dropped=(table.round, table.number, entrant) in dropped,
            stalled=played is not None and seat in played.stalled_seats and seat in forfeited,
            seconds_used=played.seconds_used[seat - 1] if played and played.seconds_used else None,
        )
        for seat, entrant in enumerate(table.entrants, 1)
    )
