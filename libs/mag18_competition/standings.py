"""The order of the entrants, and what decides it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import fsum, inf

from mag18_competition.dice import Dice
from mag18_competition.events import TournamentStage
from mag18_competition.limits import MAX_TABLE
from mag18_competition.records import Record, records_of
from mag18_competition.scoring import TICKS_PER_POINT, to_ticks
from mag18_competition.settings import TieBreak, TournamentSettings
from mag18_competition.state import Entrant, Tournament, TournamentStatus
from mag18_table.logic import FIRST_LOGIC

Merits = list[tuple[str, float]]
"""The criteria in order, each with a number of which more is better."""
Forfeits = set[tuple[int, str]]
"""Entrants, each with the name of the place that they forfeited."""
_PLACES = {TournamentStage.FINAL: "final_place", TournamentStage.SEMI_FINAL: "semi_final_place"}


@dataclass(frozen=True)
class Standing:
    """Points and tie-breaks count the qualifying rounds. Semi-finals and the final count by place."""

    rank: int
    entrant: int
    group: int
    points: float
    """After the penalty."""
    penalty: float
    games: int
    byes: int
    wins: int
    percent_of_winner: float
    """The mean, over their games, of their score as a percentage of the winner's."""
    opponents_points: float
    """The mean, over their games, of what their opponents earned in a game."""
    total_worth: int
    semi_final_place: int | None
    final_place: int | None
    unverified_games: int
    withdrawn: bool
    behind_on: str = ""
    """What puts them behind the entrant above: the name of one of these fields, or `lot`."""
    disqualified: bool = False
    dropped_points: float = 0
    """Those of the results that are not among their best."""
    group_rank: int = 0
    next_group: int = 0
    """In a league, the group that their rank in this one earns."""


def tie_breaks(settings: TournamentSettings) -> tuple[TieBreak, ...]:
    return settings.tie_breaks or tuple(TieBreak)


def standings(state: Tournament) -> list[Standing]:
    """Best first: by the final, the semi-finals, league group, points, each tie-break in turn, and at last by lot."""
    records = records_of(state)
    strengths = _strengths(state, records)
    drawn = [entrant for entrant in Dice(state.seed, "lot").shuffled(state.entrants) if not entrant.pending]
    rows = [_standing(state, entrant, records[entrant.number], strengths) for entrant in drawn]
    forfeits = _knock_out_forfeits(state)
    merits = {row.entrant: _merits(state, row, forfeits) for row in rows}
    rows.sort(key=lambda row: merits[row.entrant], reverse=True)
    in_groups = _in_groups(state, rows, merits)
    ranked: list[Standing] = []
    for row in rows:
        compared = zip(merits[ranked[-1].entrant], merits[row.entrant], strict=True) if ranked else ()
        behind_on = next((ours[0] for theirs, ours in compared if theirs != ours), "lot" if ranked else "")
        place, next_group = in_groups.get(row.entrant, (0, 0))
        ranked.append(replace(row, rank=len(ranked) + 1, behind_on=behind_on, group_rank=place, next_group=next_group))
    return ranked


def champion(state: Tournament, ranked: Sequence[Standing]) -> int:
    """The leader of a finished event, or 0 if they are disqualified, never played, or forfeited their last stage."""
    if state.status is not TournamentStatus.FINISHED or not ranked or ranked[0].disqualified:
        return 0
    leader, forfeits = ranked[0], _knock_out_forfeits(state)
    last_stage = next((name for name in _PLACES.values() if getattr(leader, name) is not None), "")
    has_result = leader.games or leader.final_place or leader.semi_final_place
    return leader.entrant if has_result and (leader.entrant, last_stage) not in forfeits else 0


def seeding(state: Tournament) -> list[Standing]:
    """The order in which seats in the next round are earned. After a league, each group's winner comes first."""
    rows = standings(state)
    if _by_first_logic(state):
        return rows
    forfeits = _knock_out_forfeits(state)
    return sorted(rows, key=lambda row: (-_place_merit(row, "semi_final_place", forfeits), row.group_rank or inf))


def _by_first_logic(state: Tournament) -> bool:
    return (state.ended_under or state.logic_version) == FIRST_LOGIC


def _merits(state: Tournament, row: Standing, forfeits: Forfeits) -> Merits:
    places = [(name, _place_merit(row, name, forfeits)) for name in _PLACES.values()]
    figures = [(name, getattr(row, name)) for name in ("points", *map(str, tie_breaks(state.settings)))]
    if _by_first_logic(state):
        return [("disqualified", -row.disqualified), *places, *figures]
    took_part = row.games or row.byes or row.final_place is not None or row.semi_final_place is not None
    return [
        ("disqualified", -row.disqualified),
        ("withdrawn", -(row.withdrawn and not took_part)),
        *places,
        ("group", -(row.group or inf)),
        *figures,
        ("withdrawn", -row.withdrawn),
    ]


def _knock_out_forfeits(state: Tournament) -> Forfeits:
    """Those at a table with no result too, since the event may finish without one."""
    return {
        (table.entrants[seat - 1], _PLACES[round.stage])
        for round in state.rounds
        if round.stage in _PLACES and not _by_first_logic(state)
        for table in round.tables
        for seat in (table.result or table).forfeited_seats
    }


def _place_merit(row: Standing, name: str, forfeits: Forfeits) -> float:
    """A place at any table is better than no result, that than a forfeit, and that than no seat."""
    place: int | None = getattr(row, name)
    if place is None:
        return -MAX_TABLE - 3
    return -MAX_TABLE - 2 if (row.entrant, name) in forfeits else -(place or MAX_TABLE + 1)


def _in_groups(state: Tournament, rows: list[Standing], merits: dict[int, Merits]) -> dict[int, tuple[int, int]]:
    """Each league player's rank in their group, which no final changes, and their group for the next season."""

    def in_league(row: Standing) -> Merits:
        return [merit for merit in merits[row.entrant] if not merit[0].endswith("_place")]

    lot = {number: at for at, number in enumerate(Dice(state.seed, "lot").shuffled(state.numbers))}
    players = sorted((row for row in rows if row.group), key=lambda row: lot[row.entrant])
    sizes, ranks, found = Counter(row.group for row in players), Counter[int](), {}
    for row in sorted(players, key=in_league, reverse=True):
        ranks[row.group] += 1
        up, down = (
            min(state.settings.promoted, sizes[row.group] // 2, sizes[row.group + step] // 2) for step in (-1, 1)
        )
        rank = ranks[row.group]
        found[row.entrant] = rank, row.group - (rank <= up) + (rank > sizes[row.group] - down)
    return found


def _strengths(state: Tournament, records: dict[int, Record]) -> dict[int, float]:
    """What each entrant counts for as an opponent: their points for each game played, before any penalty."""
    if _by_first_logic(state):
        return {n: _ticks(state.entrant(n), record) / TICKS_PER_POINT for n, record in records.items()}
    return {n: _mean([game.ticks for game in record.games]) / TICKS_PER_POINT for n, record in records.items()}


def _ticks(entrant: Entrant, record: Record) -> int:
    return sum(result.ticks for result in record.counted) - to_ticks(entrant.penalty)


def _standing(state: Tournament, entrant: Entrant, record: Record, strengths: dict[int, float]) -> Standing:
    counted = record.counted
    ends = [result.outcome for result in counted if result.outcome]
    tables = [[strengths[other] for other in result.opponents] for result in counted if result.outcome]
    opponents = [each for table in tables for each in table] if _by_first_logic(state) else list(map(_mean, tables))
    return Standing(
        rank=0,
        entrant=entrant.number,
        group=record.group,
        points=_ticks(entrant, record) / TICKS_PER_POINT,
        penalty=to_ticks(entrant.penalty) / TICKS_PER_POINT,
        games=len(record.games),
        byes=len(record.results) - len(record.games),
        wins=sum(end.won for end in ends),
        percent_of_winner=_shown(_mean([end.percent_of_winner for end in ends if end.percent_of_winner is not None])),
        opponents_points=_shown(_mean(opponents)),
        total_worth=sum(end.worth for end in ends),
        semi_final_place=record.places.get(TournamentStage.SEMI_FINAL),
        final_place=record.places.get(TournamentStage.FINAL),
        unverified_games=record.unverified_games,
        withdrawn=entrant.withdrawn,
        disqualified=entrant.disqualified,
        dropped_points=sum(result.ticks for result in record.dropped) / TICKS_PER_POINT,
    )


def _mean(values: list[float]) -> float:
    return fsum(values) / len(values) if values else 0.0


def _shown(value: float) -> float:
    """Rounded as it is shown, so that no tie is broken by a difference that nobody can see."""
    return round(value, 3)
