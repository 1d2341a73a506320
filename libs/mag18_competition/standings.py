"""The order of the entrants, and what decides it."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import fsum

from mag18_competition.dice import Dice
from mag18_competition.events import TournamentStage
from mag18_competition.limits import MAX_TABLE
from mag18_competition.scoring import TICKS_PER_POINT, Outcome, bye_ticks, outcomes, to_ticks
from mag18_competition.settings import TieBreak, TournamentSettings
from mag18_competition.state import Entrant, Tournament

UNDECIDED = 0
"""The place of somebody whose semi-final or final has no result yet."""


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
    """The mean of their opponents' points."""
    total_worth: int
    semi_final_place: int | None
    final_place: int | None
    unverified_games: int
    withdrawn: bool
    behind_on: str = ""
    """What puts them behind the entrant above: the name of one of these fields, or `lot`."""


@dataclass
class _Record:
    ticks: int
    group: int = 0
    byes: int = 0
    unverified_games: int = 0
    games: list[Outcome] = field(default_factory=list)
    opponents: list[int] = field(default_factory=list)
    places: dict[TournamentStage, int] = field(default_factory=dict)


def tie_breaks(settings: TournamentSettings) -> tuple[TieBreak, ...]:
    return settings.tie_breaks or tuple(TieBreak)


def standings(state: Tournament) -> list[Standing]:
    """Best first: by the final, the semi-finals, points, each tie-break in turn, and at last by lot."""
    records = _records(state)
    criteria = ("final_place", "semi_final_place", "points", *map(str, tie_breaks(state.settings)))
    unranked = [_standing(entrant, records) for entrant in Dice(state.seed, "lot").shuffled(state.entrants)]
    merits = {standing.entrant: _merits(standing, criteria) for standing in unranked}
    order = sorted(unranked, key=lambda standing: merits[standing.entrant], reverse=True)
    ranked = [replace(best, rank=1) for best in order[:1]]
    for above, standing in pairwise(order):
        compared = zip(criteria, merits[above.entrant], merits[standing.entrant], strict=True)
        behind_on = next((name for name, theirs, ours in compared if theirs != ours), "lot")
        ranked.append(replace(standing, rank=len(ranked) + 1, behind_on=behind_on))
    return ranked


def _merits(standing: Standing, criteria: tuple[str, ...]) -> list[float]:
    """The criteria as numbers of which more is better. Any place at a table is better than no seat."""
    places = (standing.final_place, standing.semi_final_place)
    seats = [-MAX_TABLE - 2 if place is None else -(place or MAX_TABLE + 1) for place in places]
    return [*seats, *(getattr(standing, name) for name in criteria[len(places) :])]


def _records(state: Tournament) -> dict[int, _Record]:
    records = {entrant.number: _Record(-to_ticks(entrant.penalty)) for entrant in state.entrants}
    for round in state.rounds:
        qualifying, byes = round.stage is TournamentStage.QUALIFYING, list(round.byes)
        for table in round.tables:
            for entrant in table.entrants:
                record = records[entrant]
                record.group = table.group or record.group
                record.unverified_games += table.typed is not None
                if not qualifying:
                    record.places[round.stage] = UNDECIDED
            byes += table.byes
            for outcome in outcomes(state.settings, table):
                record = records[outcome.entrant]
                if qualifying:
                    record.ticks += outcome.ticks
                    record.games.append(outcome)
                    record.opponents += (other for other in table.entrants if other != outcome.entrant)
                else:
                    record.places[round.stage] = outcome.place
        for entrant in byes:
            if qualifying:
                records[entrant].ticks += bye_ticks(state.settings)
                records[entrant].byes += 1
            else:
                records[entrant].places[round.stage] = 1
    return records


def _standing(entrant: Entrant, records: dict[int, _Record]) -> Standing:
    record = records[entrant.number]
    return Standing(
        rank=0,
        entrant=entrant.number,
        group=record.group,
        points=record.ticks / TICKS_PER_POINT,
        penalty=to_ticks(entrant.penalty) / TICKS_PER_POINT,
        games=len(record.games),
        byes=record.byes,
        wins=sum(game.won for game in record.games),
        percent_of_winner=_mean([game.percent_of_winner for game in record.games]),
        opponents_points=_mean([records[other].ticks / TICKS_PER_POINT for other in record.opponents]),
        total_worth=sum(game.worth for game in record.games),
        semi_final_place=record.places.get(TournamentStage.SEMI_FINAL),
        final_place=record.places.get(TournamentStage.FINAL),
        unverified_games=record.unverified_games,
        withdrawn=entrant.withdrawn,
    )


def _mean(values: list[float]) -> float:
    """Rounded as it is shown, so that no tie is broken by a difference that nobody can see."""
    return round(fsum(values) / len(values), 3) if values else 0.0
