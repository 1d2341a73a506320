"""Judging a tournament's log again: its seating and standings from the seed, and its results from its games."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import zip_longest
from typing import Any

from google.protobuf.message import DecodeError

from mag18.refusal import Refused
from mag18_api.convert import from_proto
from mag18_api.v1 import tournament_record_pb2 as pb
from mag18_audit.case import Case
from mag18_audit.draws import Draws, chance_in
from mag18_audit.findings import GameFindings, Remark
from mag18_audit.own_entries import sent_fault
from mag18_audit.senders import Person, Senders, Sent, Tally
from mag18_audit.signatures import Authorship
from mag18_audit.times import Timeline
from mag18_audit.tournament_games import TournamentGames
from mag18_audit.verdict import Verdict, section
from mag18_competition import Tournament
from mag18_competition.commands import FireTournamentDeadline
from mag18_competition.decide import decide
from mag18_competition.events import QualifiersChanged, TableGameRefused, TableReopened, TournamentRecord
from mag18_competition.evolve import evolve
from mag18_competition.instructions import id_of
from mag18_competition.narration import narrate
from mag18_competition.roles import must_sign
from mag18_competition.standings import Standing
from mag18_competition.view import TournamentView, view_of
from mag18_store.chain import Entry
from mag18_table.commands import Actor, Role
from mag18_table.names import Names

QUOTED_CHARS = 300


@dataclass(frozen=True)
class TournamentFindings:
    """`moved_on` are the games whose logs go on after the result that counts, as a reopened game's does."""

    view: TournamentView
    games_checked: int
    games_counted: int
    """Those whose result was not voided, nor replaced by typed scores."""
    moved_on: list[str]
    interventions: list[Remark]
    games: Mapping[str, GameFindings]
    names: Names
    senders: Senders
    verdict: Verdict
    authorship: Authorship
    draws: Draws

    @property
    def people(self) -> list[Person]:
        """What each entrant's account sent, here and in the games, and then the other accounts."""
        tallies: dict[str, list[Tally]] = defaultdict(list)
        for senders in (self.senders, *(game.senders for game in self.games.values())):
            for (account_id, _), tally in senders.tallies().items():
                tallies[account_id].append(tally)
        tallies.pop("", None)
        accounts = [(number, each.name, each.account_id or "") for number, each in enumerate(self.view.entrants, 1)]
        people = [Person("entrant", *each, Tally.total(tallies.pop(each[2], ()))) for each in accounts]
        return people + [
            Person("entrant", None, self.names.of_account(account_id), account_id, Tally.total(own))
            for account_id, own in tallies.items()
        ]

    @property
    def interventions_in_games(self) -> list[str]:
        """Those that a referee or an admin made at the table itself."""
        remarks = ((log_id, remark) for log_id, game in self.games.items() for remark in game.interventions)
        return [f"{log_id}, {remark}" for log_id, remark in remarks if remark.role in (Role.REFEREE, Role.ADMIN)]

    def describe(self) -> Iterator[str]:
        view, status = self.view, self.view.progress.status.replace("_", " ")
        tables = [(round.round, table) for round in view.rounds for table in round.tables]
        yield f'Tournament {view.tournament_id}, "{view.settings.title}", is {status}, at version {view.version}.'
        source = "its draws" if view.seed_is_secret else f"the seed {view.seed}"
        yield f"Every entry is chained, signed and legal, and its seating follows from {source}."
        yield f"Tables: {len(tables)}. Those that count with their game's own result: {self.games_counted}."
        yield from section("Standings", [self._line(row) for row in view.standings])
        unverified = [f"round {number}, table {table.table}" for number, table in tables if table.unverified]
        yield from section("Unverified scores", unverified)
        yield from section("Games with entries after their latest result", self.moved_on)
        yield from section("Interventions", self.interventions)
        yield from section("Referees' acts in its games", self.interventions_in_games)
        yield from section("Entrant by entrant", self.people)

    def as_json(self) -> dict[str, Any]:
        view = self.view
        return {
            "kind": "tournament",
            "log_id": view.tournament_id,
            "version": view.version,
            "status": view.progress.status,
            "seed": None if view.seed_is_secret else view.seed,
            "games_checked": self.games_checked,
            "games_counted": self.games_counted,
            "moved_on": self.moved_on,
            "standings": [asdict(row) | asdict(view.entrants[row.entrant - 1]) for row in view.standings],
            "interventions": [remark.as_json() for remark in self.interventions],
            "entrants": [person.as_json() for person in self.people],
            **self.authorship.as_json(),
            **self.draws.as_json(self.senders.signed),
            **asdict(self.verdict),
        }

    def _line(self, row: Standing) -> str:
        entrant = self.view.entrants[row.entrant - 1]
        holder = f"account {entrant.account_id}" if entrant.account_id else "unclaimed"
        grounds = {
            f"{round(row.points, 3):g} points": True,
            f"place {row.final_place} in the final": row.final_place,
            f"place {row.semi_final_place} in a semi-final": row.semi_final_place and not row.final_place,
            "disqualified" if row.disqualified else "withdrawn": row.disqualified or row.withdrawn,
        }
        told = ", ".join(ground for ground, holds in grounds.items() if holds)
        return f"{row.rank}. {entrant.name} (entrant {row.entrant}, {holder}): {told}"


def judge_tournament(case: Case) -> TournamentFindings:
    state: Tournament | None = None
    tournament_id, interventions = case.log.log_id, []
    senders, verdict, authorship, draws = Senders(), Verdict(), Authorship(), Draws()
    timeline, games = Timeline(case, verdict), TournamentGames(case, verdict)
    for entry in case.entries:
        record = _judged(case, state, entry)
        authorship.check(case, entry, record, must_sign(state, record))
        before, state = state, evolve(state, record, entry.time)
        draws.note(entry, record, state)
        games.check(before, entry, record, state)
        if isinstance(record.command, FireTournamentDeadline):
            timeline.check_time_ran_out(entry.version, entry.time)
        if entry.account_id:
            senders.sent.append(Sent(entry.version, entry.account_id))
        if getattr(record.command, "reason", "") or record.role is Role.ADMIN or _is_upset(record):
            interventions.append(_remark(case, entry, record))
    assert state is not None
    timeline.close()
    games.close(state)
    entered_with = authorship.keys_by_account()
    for game in games.games.values():
        game.authorship.rest_on(entered_with)
    results = {id_of(tournament_id, t.game): t.played.game_version for t in state.tables if t.game and t.played}
    scored = {log_id: games.games[log_id] for log_id in results if log_id in games.games}
    moved_on = [log_id for log_id, game in scored.items() if game.table.version > results[log_id]]
    counted = sum(t.result is t.played and id_of(tournament_id, t.game) in scored for t in state.tables if t.game)
    view, names = view_of(tournament_id, len(case.entries), state, case.log.entrant_names), Names(case.handles)
    return TournamentFindings(
        view, len(scored), counted, moved_on, interventions, games.games, names, senders, verdict, authorship, draws
    )


def _is_upset(record: TournamentRecord) -> bool:
    return any(isinstance(event, TableReopened | TableGameRefused | QualifiersChanged) for event in record.events)


def _judged(case: Case, state: Tournament | None, entry: Entry[bytes]) -> TournamentRecord:
    try:
        record = from_proto(pb.TournamentRecord.FromString(entry.record), TournamentRecord)
    except (DecodeError, Refused):
        raise case.fails(entry.version, "its record cannot be read") from None
    case.check_logic(entry.version, record.logic_version)
    if fault := _rules_fault(state, entry, record) or sent_fault(case, entry.version, record):
        raise case.fails(entry.version, fault)
    return record


def _rules_fault(state: Tournament | None, entry: Entry[bytes], record: TournamentRecord) -> str | None:
    """The rules must give these very events for the command, its sender and its time. That seats each round again."""
    try:
        actor, chance = Actor(record.role, entry.account_id), chance_in(entry, record)
        due = decide(
            state, record.command, actor, entry.time, logic_version=record.logic_version, chance=chance
        ).record.events
    except Refused as refused:
        return f"the rules refuse it with {refused.refusal.code}. {refused.refusal}"
    except OverflowError:
        return "its time is beyond the calendar"
    for stored, expected in zip_longest(record.events, due, fillvalue="no further event"):
        if stored != expected:
            return f"the log holds {stored!s:.{QUOTED_CHARS}} where the rules give {expected!s:.{QUOTED_CHARS}}"
    return None


def _remark(case: Case, entry: Entry[bytes], record: TournamentRecord) -> Remark:
    account = entry.account_id and Names(case.handles).of_account(entry.account_id)
    sender = f"{account}, as {record.role}" if account else "The backend"
    lines = narrate(record.events, case.log.entrant_names, case.handles)
    text = " ".join(line if line.endswith((".", "!", "?")) else f"{line}." for line in lines)  # A reason may lack one.
    return Remark(entry.version, entry.time, record.role, entry.account_id, f"{sender}: {text}")
