"""A tournament's events as sentences."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import assert_never

from mag18_competition import events as e
from mag18_competition.state import TournamentStatus
from mag18_competition.view import TournamentProgress, name_of
from mag18_table.names import Names

MAX_ALIKE = 3
"""A longer run of events of one kind is told as its first and a count."""


def entrants_in(events: Sequence[e.Event]) -> set[int]:
    """Those whose names `narrate` may need."""
    named = {getattr(event, field, 0) for event in events for field in ("entrant", "substitute", "other")} - {0}
    return named.union(
        *(event.qualified + event.displaced for event in events if isinstance(event, e.QualifiersChanged))
    )


def accounts_in(events: Sequence[e.Event]) -> set[str]:
    """Those whose handles `narrate` may need."""
    claims = {event.account_id for event in events if isinstance(event, e.EntryClaimed)}
    return claims.union(*(event.referees for event in events if isinstance(event, e.TournamentRefereesSet)))


def narrate(events: Sequence[e.Event], names: Mapping[int, str], handles: Mapping[str, str]) -> Iterator[str]:
    ends_a_game = any(isinstance(event, e.TableTimeCalled) for event in events)
    for _, run in groupby(events, type):
        alike = list(run)
        told = alike if len(alike) <= MAX_ALIKE else alike[:1]
        rest = f", and {len(alike) - 1} more likewise" if len(told) < len(alike) else ""
        for event in told:
            reason = getattr(event, "reason", "") or getattr(event, "text", "") or getattr(event, "message", "")
            instead = ", whatever its game shows" * (ends_a_game and isinstance(event, e.TableScoresEntered))
            yield _tell(event, names, Names(handles)) + instead + rest + (f": {reason}" if reason else ".")


def describe_progress(progress: TournamentProgress) -> str:
    unclaimed = f", {progress.unclaimed} unclaimed" if progress.unclaimed else ""
    parts = [
        f"{progress.status.replace('_', ' ').capitalize()}, with {_count(progress.entrants, 'entrant')}{unclaimed}"
    ]
    if progress.status is TournamentStatus.UNDER_WAY:
        parts.append(f"Round {progress.round} has {progress.settled_tables} of {_count(progress.tables, 'table')} done")
    if progress.round_deadline:
        parts.append(f"It ends at {moment(progress.round_deadline)}")
    if progress.check_in_closes_at:
        parts.append(f"Check-in is open until {moment(progress.check_in_closes_at)}")
    matters = {
        f"Round {progress.round} waits to be started": progress.held,
        f"Round {progress.round + 1} could not be seated": progress.postponed,
        f"Applicants to approve: {progress.applicants}": progress.applicants,
        f"Tables of earlier rounds that are in play again: {progress.reopened_tables}": progress.reopened_tables,
        f"Tables whose game has refused a command: {progress.refused_tables}": progress.refused_tables,
        "A correction has changed who qualified": progress.qualifiers_changed,
    }
    return ". ".join([*parts, *(matter for matter, holds in matters.items() if holds)]) + "."


def moment(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} UTC"


def _tell(event: e.Event, names: Mapping[int, str], accounts: Names) -> str:
    who = name_of(names, getattr(event, "entrant", 0))
    if isinstance(event, e.TableEvent):
        subject = "The game of round" if isinstance(event, e.TableResultRecorded) else "Round"
        return f"{subject} {event.round}, table {event.table}, {_tell_table(event, who, names)}"
    if isinstance(event, e.RoundEvent):
        return _tell_round(event, who, names)
    match event:
        case e.TournamentCreated():
            hidden = "a seed that the organiser chose" if event.seed_is_chosen else "each round still to be drawn"
            return f"{event.settings.title} is created, with {hidden if event.commitment else f'the seed {event.seed}'}"
        case e.TournamentSettingsChanged():
            return f"The settings are changed ({', '.join(event.fields)})"
        case e.EntrantAdded(pending=True):
            return f"{who} applies as entrant {event.entrant}, and waits for the organiser's approval"
        case e.EntrantApproved():
            return f"{who} is admitted"
        case e.EntryEdited():
            return f"The entry of {who} is edited"
        case e.EntryFreed():
            return f"The entry of {who} is freed from its account"
        case e.EntrantDisqualified():
            return f"{who} is disqualified"
        case e.EntrantAdded():
            return f"{who} {'registers' if event.account_id else 'is entered'} as entrant {event.entrant}"
        case e.EntryClaimed():
            return f"The entry of {who} is claimed by {accounts.of_account(event.account_id)}"
        case e.EntryCodeReissued():
            return f"{who} gets a new code"
        case e.EntrantWithdrew():
            return f"{who} withdraws"
        case e.EntrantReinstated():
            return f"{who} is reinstated"
        case e.EntrantPenalised():
            return f"{who} {'gets back' if event.points < 0 else 'loses'} {_count(abs(event.points), 'point')}"
        case e.CheckInOpened():
            return f"Check-in for round {event.round} is open until {moment(event.closes_at)}"
        case e.EntrantCheckedIn():
            return f"{who} checks in"
        case e.NoShowRecorded():
            return f"{who} misses round {event.round}"
        case e.RoundSeated():
            stage = {e.TournamentStage.SEMI_FINAL: ", the semi-finals,", e.TournamentStage.FINAL: ", the final,"}
            until = f", until {moment(event.deadline)}" if event.deadline else ""
            held = ", and waits to be started" if event.held else ""
            tables = _count(len(event.tables), "table")
            return f"Round {event.round}{stage.get(event.stage, '')} is seated at {tables}{until}{held}"
        case e.RoundPostponed():
            return f"Round {event.round} cannot be seated, and waits for the organiser"
        case e.RoundTakenBack():
            return f"Round {event.round} is taken back"
        case e.TournamentRefereesSet():
            return f"The named referees are now {', '.join(map(accounts.of_account, event.referees)) or 'none'}"
        case e.AnnouncementMade():
            return "An announcement"
        case e.TournamentCutShort():
            return "No further round will be played"
        case e.RatingsRecorded():
            return f"The ratings of {_count(len(event.ratings), 'entrant')} are recorded, for seeding"
        case e.TournamentResumed():
            return "The tournament is under way again"
        case e.TournamentFinished():
            return "The tournament is finished"
        case e.TournamentAbandoned():
            return "The tournament is abandoned"
    assert_never(event)


def _tell_round(event: e.RoundEvent, who: str, names: Mapping[int, str]) -> str:
    match event:
        case e.RoundStarted():
            return f"Round {event.round} starts{f', and ends at {moment(event.deadline)}' if event.deadline else ''}"
        case e.RoundDeadlineSet():
            return f"Round {event.round} now ends at {moment(event.deadline)}"
        case e.RoundDeadlinePassed():
            tables = _count(len(event.unfinished_tables), "table")
            return f"Round {event.round} runs out of time with {tables} unfinished"
        case e.EntrantMoved():
            return f"{who} moves to table {event.table} of round {event.round}"
        case e.EntrantsSwapped():
            return f"{who} and {name_of(names, event.other)} change places in round {event.round}"
        case e.QualifiersChanged(qualified=(), displaced=()):
            return f"Round {event.round} again has the players who qualified for it"
        case e.QualifiersChanged():
            now, no_longer = (", ".join(name_of(names, n) for n in each) for each in (event.qualified, event.displaced))
            return (
                f"Who qualified for round {event.round} has changed: {now or 'nobody'} in place of "
                f"{no_longer or 'nobody'}. The organiser may reseat it, or advance regardless"
            )


def _tell_table(event: e.TableEvent, who: str, names: Mapping[int, str]) -> str:
    match event:
        case e.TableGameRequested():
            return "begins"
        case e.TableSeatVacated():
            return f"goes on without {who}"
        case e.TableSeatForfeited():
            return f"is forfeited by {who}"
        case e.TableSeatReassigned():
            return f"has {name_of(names, event.substitute)} in place of {who}"
        case e.TableSeatHandedOver():
            return f"has {who} {'with a new account' if event.account_id else 'with no account'}"
        case e.TableTimeCalled():
            return "is ended as it stands"
        case e.TableDissolved():
            return "is dissolved"
        case e.TableResultRecorded():
            return f"ends {_scores(event, event.stalled_seats)}{', too early for a win' * event.hardly_began}"
        case e.TableReopened():
            return "is reopened, and has no result"
        case e.TableResultVoided():
            return "is to be played again" if event.replay else "is void"
        case e.TableScoresEntered():
            return f"gets the unverified scores {_scores(event)}{', unless its game is played' * event.provisional}"
        case e.TableScoresWithdrawn():
            return "loses its typed scores"
        case e.TableGameRefused():
            what = "has a game that refused a command" if event.act else "cannot have its game"
            return f"{what} ({event.code}){', and needs a referee' * event.needs_referee}"
        case e.TableRetried():
            return "is tried again"


def _scores(event: e.TableResultRecorded | e.TableScoresEntered, stalled: tuple[int, ...] = ()) -> str:
    told = dict.fromkeys(event.forfeited_seats, "forfeit") | dict.fromkeys(stalled, "forfeit on time")
    return ", ".join(told.get(seat, str(score)) for seat, score in enumerate(event.scores, 1))


def _count(number: float, thing: str) -> str:
    return f"{number:g} {thing}{'s' * (number != 1)}"
