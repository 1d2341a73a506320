"""From one round to the next: check-in, seating, deadlines and the end."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from mag18.refusal import Refused
from mag18_competition import commands as c
from mag18_competition import events as e
from mag18_competition import games, limits
from mag18_competition import refusals as no
from mag18_competition.draw import draw_round, next_stage
from mag18_competition.settings import OverduePolicy
from mag18_competition.standings import standings
from mag18_competition.state import Tournament


def advance(state: Tournament, now: datetime) -> Iterator[e.Event]:
    if unsettled := state.unsettled_tables:
        raise Refused(no.RoundUnfinished(len(state.rounds), len(unsettled)))
    stage = next_stage(state)
    if stage is None:
        yield e.TournamentFinished()
    elif state.settings.check_in_time and not state.check_in:
        yield e.CheckInOpened(len(state.rounds) + 1, now + state.settings.check_in_time)
    else:
        yield from _seat(state, stage, now)


def advance_unasked(state: Tournament, now: datetime) -> list[e.Event]:
    """With nobody there to be refused, a round that cannot be seated is postponed, and the log says why."""
    try:
        return list(advance(state, now))
    except Refused as refused:
        return [e.RoundPostponed(len(state.rounds) + 1, refused.refusal.code)]


def _seat(state: Tournament, stage: e.TournamentStage, now: datetime) -> Iterator[e.Event]:
    ranking = [standing.entrant for standing in standings(state) if not standing.withdrawn]
    absent = set(ranking) - state.check_in.present if state.check_in else set()
    seated = draw_round(state, stage, [entrant for entrant in ranking if entrant not in absent])
    if stage is not e.TournamentStage.QUALIFYING:  # Only those who would have had a seat are missed.
        absent &= set(ranking[: max(ranking.index(p) for table in seated.tables for p in table.entrants)])
    for entrant in sorted(absent):
        yield e.NoShowRecorded(seated.round, entrant, "Did not check in.")
    round_time = state.settings.round_time
    yield replace(seated, deadline=now + round_time if round_time else None)


def set_deadline(state: Tournament, command: c.SetRoundDeadline, now: datetime) -> Iterator[e.Event]:
    if not state.unsettled_tables:
        raise Refused(no.NoRoundInPlay())
    limits.check_wait("time until the deadline", command.deadline - now)
    yield e.RoundDeadlineSet(len(state.rounds), command.deadline, command.reason)


def fire_deadline(state: Tournament, now: datetime) -> Iterator[e.Event]:
    deadline = state.next_deadline
    if deadline is None or now < deadline:
        return
    if state.check_in:
        yield from advance_unasked(state, now)
        return
    yield e.RoundDeadlinePassed(len(state.rounds), tuple(table.number for table in state.unsettled_tables))
    if state.settings.overdue is OverduePolicy.SCORE_AS_THEY_STAND:
        for table in state.unsettled_tables:
            yield from games.score_as_it_stands(state, table, "The round's deadline passed.")


def abandon(state: Tournament, command: c.AbandonTournament) -> Iterator[e.Event]:
    yield e.TournamentAbandoned(command.reason)
    for table in state.unsettled_tables:
        yield from games.stop_game(table, command.reason)
