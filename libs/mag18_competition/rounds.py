"""From one round to the next: check-in, seating, the start, deadlines, and taking a round back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from mag18.refusal import Refused
from mag18_competition import commands as c
from mag18_competition import events as e
from mag18_competition import games, limits, seeds
from mag18_competition import refusals as no
from mag18_competition.draw import draw_round, next_stage
from mag18_competition.evolve import apply_events, with_draw
from mag18_competition.scoring import to_ticks
from mag18_competition.settings import OverduePolicy
from mag18_competition.standings import seeding
from mag18_competition.state import Round, Tournament, TournamentStatus


def advance(state: Tournament, command: c.AdvanceTournament) -> Iterator[e.Event]:
    if unsettled := state.unsettled_tables:
        round = state.rounds[unsettled[0].round - 1]
        check_started(round)
        raise Refused(no.RoundUnfinished(round.number, len(round.unsettled_tables)))
    stage, check_in = next_stage(state), state.check_in
    if stage is None:
        yield e.TournamentFinished()
    elif check_in:
        absent = {entrant.number for entrant in state.entrants} - check_in.present
        yield from _seat(state, stage, absent, command.hold or check_in.hold)
    elif state.settings.check_in_time:
        yield e.CheckInOpened(len(state.rounds) + 1, state.now + state.settings.check_in_time, command.hold)
    else:
        yield from _seat(state, stage, set(), command.hold)


def is_time_to_move_on(before: Tournament, after: Tournament, caused: Sequence[e.Event]) -> bool:
    """The result that ends a round brings on the next. The organiser says when instead, after a round was taken back or
    while one has players who no longer qualify.
    """
    if after.is_over or after.check_in or after.unsettled_tables:
        return False
    if any(round.qualifiers for round in after.rounds):
        return any(isinstance(event, e.TournamentCutShort) for event in caused)
    was_taken_back = any(isinstance(event, e.RoundTakenBack) for event in caused)
    return after.finishing or not (was_taken_back or after.settings.manual_rounds or not before.unsettled_tables)


def advance_unasked(state: Tournament) -> list[e.Event]:
    """With nobody there to be refused, a round that cannot be seated is postponed, and the log says why."""
    try:
        return list(advance(state, c.AdvanceTournament()))
    except Refused as refused:
        return [e.RoundPostponed(len(state.rounds) + 1, refused.refusal.code)]


def _seat(state: Tournament, stage: e.TournamentStage, absent: set[int], hold: bool) -> Iterator[e.Event]:
    draw = seeds.next_draw(state)
    drawn = with_draw(state, draw)
    ticks = {row.entrant: to_ticks(row.points) for row in seeding(drawn) if not row.withdrawn}
    ranking = list(ticks)
    seated = draw_round(drawn, stage, [entrant for entrant in ranking if entrant not in absent], ticks)
    if draw:  # Only now, since a round that cannot be seated reveals no secret.
        seeds.check_draw(state, draw)
    if stage is not e.TournamentStage.QUALIFYING:  # Only those who would have had a seat are missed.
        ranking = ranking[: max(ranking.index(p) for table in seated.tables for p in table.entrants)]
    for entrant in sorted(absent.intersection(ranking)):
        yield e.NoShowRecorded(seated.round, entrant, "Did not check in.")
    held = hold or state.settings.manual_start
    yield replace(
        seated, deadline=None if held else _deadline(state), held=held, cardboard=state.settings.cardboard, draw=draw
    )


def start(state: Tournament, command: c.StartRound) -> Iterator[e.Event]:
    held = next((round for round in state.rounds if not round.started_at and round.unsettled_tables), None)
    if held is None:
        raise Refused(no.NoRoundIsHeld())
    yield e.RoundStarted(held.number, _deadline(state))


def check_started(round: Round) -> None:
    if not round.started_at:
        raise Refused(no.RoundIsHeld(round.number))


def take_back(state: Tournament, command: c.TakeBackRound | c.ReseatRound) -> Iterator[e.Event]:
    if not state.rounds or command.round != len(state.rounds):
        raise Refused(no.NotTheLatestRound(command.round))
    if not command.discard_results and any(table.result for table in state.rounds[-1].tables):
        raise Refused(no.RoundHasResults(command.round))
    yield e.RoundTakenBack(command.round, command.reason)


def reseat(state: Tournament, command: c.ReseatRound) -> Iterator[e.Event]:
    """With no new check-in. If that would seat everybody as they sit, nothing happens."""
    taken_back = list(take_back(state, command))
    old, state = state.rounds[-1], apply_events(state, taken_back)
    if unsettled := state.unsettled_tables:
        raise Refused(no.RoundUnfinished(unsettled[0].round, len(unsettled)))
    if (stage := next_stage(state)) is None:
        raise Refused(no.TooFewEntrants(sum(entrant.is_active for entrant in state.entrants)))
    came = {n for table in old.tables for seat, n in enumerate(table.entrants, 1) if seat not in table.forfeited_seats}
    absent = set(old.absent) - came
    *missed, seated = _seat(state, stage, absent, command.hold or not old.started_at)
    assert isinstance(seated, e.RoundSeated)
    if [table.entrants for table in seated.tables] != [table.entrants for table in old.tables]:
        yield from (*taken_back, *missed, replace(seated, absent=tuple(sorted(absent))))


def take_up_again(before: Tournament, after: Tournament) -> Iterator[e.Event]:
    """A table that has lost its result takes back the finish, and its round gets as long again if time has run out."""
    for old, round in zip(before.rounds, after.rounds, strict=False):
        if old is round or len(round.unsettled_tables) <= len(old.unsettled_tables):
            continue
        if after.status is TournamentStatus.FINISHED:
            yield e.TournamentResumed("A table has no result.", until_settled=True)
        if round.deadline and round.started_at and round.deadline <= after.now:
            length = after.settings.round_time or min(round.deadline - round.started_at, limits.MAX_WAIT)
            yield e.RoundDeadlineSet(round.number, after.now + length, "A table is in play again.")


def set_deadline(state: Tournament, command: c.SetRoundDeadline) -> Iterator[e.Event]:
    rounds = [round for round in state.rounds if round.unsettled_tables and command.round in (0, round.number)]
    if not rounds:
        raise Refused(no.NoRoundInPlay())
    check_started(rounds[-1])
    limits.check_wait("time until the deadline", command.deadline - state.now)
    yield e.RoundDeadlineSet(rounds[-1].number, command.deadline, command.reason)


def fire_deadline(state: Tournament, command: c.FireTournamentDeadline) -> Iterator[e.Event]:
    deadline = state.next_deadline
    if deadline is None or state.now < deadline:
        return
    if not state.unsettled_tables:
        yield from advance_unasked(state)
        return
    round = next(round for round in state.rounds if round.open_deadline == deadline)
    yield e.RoundDeadlinePassed(round.number, tuple(table.number for table in round.unsettled_tables))
    if state.settings.overdue is OverduePolicy.SCORE_AS_THEY_STAND:
        for table in round.unsettled_tables:
            yield from games.score_as_it_stands(state, table, "The round's deadline passed.", not state.is_first_logic)


def _deadline(state: Tournament) -> datetime | None:
    return state.now + state.settings.round_time if state.settings.round_time else None
