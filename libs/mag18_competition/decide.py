"""Judging a command: who sent it, what it does, and what follows by itself."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from mag18.decision import Decision
from mag18.frozen import replace
from mag18.refusal import Refused
from mag18_competition import commands as c
from mag18_competition import corrections, entry, games, hosting, limits, qualifiers, rearranging, results, rounds
from mag18_competition import events as e
from mag18_competition import refusals as no
from mag18_competition.evolve import apply_events, evolve
from mag18_competition.impartiality import check_impartial
from mag18_competition.roles import check_role, role_needed
from mag18_competition.state import Tournament, TournamentStatus
from mag18_table.commands import Actor
from mag18_table.draws import NO_CHANCE, Chance
from mag18_table.logic import FIRST_LOGIC, LATEST_LOGIC, check_logic

RULES: Mapping[type, Callable[[Tournament, Any], Iterable[e.Event]]] = {
    c.EnterPlayers: entry.enter,
    c.ApproveEntrant: entry.approve,
    c.EditEntry: entry.edit,
    c.ReissueEntryCode: entry.reissue,
    c.UnclaimEntry: entry.unclaim,
    c.RemoveEntrant: entry.remove,
    c.RecordRatings: entry.record_ratings,
    c.CheckInEntrant: entry.check_in,
    c.WithdrawEntrant: corrections.withdraw,
    c.DisqualifyEntrant: corrections.disqualify,
    c.ReinstateEntrant: corrections.reinstate,
    c.RecordNoShow: corrections.record_no_show,
    c.SubstituteEntrant: corrections.substitute,
    c.PenaliseEntrant: corrections.penalise,
    c.MoveEntrant: rearranging.move,
    c.SwapEntrants: rearranging.swap,
    c.AdvanceTournament: rounds.advance,
    c.StartRound: rounds.start,
    c.TakeBackRound: rounds.take_back,
    c.ReseatRound: rounds.reseat,
    c.SetRoundDeadline: rounds.set_deadline,
    c.FireTournamentDeadline: rounds.fire_deadline,
    c.CallTableTime: games.call_time,
    c.RecordGameRefusal: games.record_refusal,
    c.RetryTable: games.retry,
    c.RecordTableResult: results.record_result,
    c.RecordTableReopened: results.record_reopening,
    c.EnterTableScores: results.enter_scores,
    c.WithdrawTableScores: results.withdraw_scores,
    c.VoidTableResult: results.void,
    c.ChangeTournamentSettings: hosting.change_settings,
    c.SetTournamentReferees: hosting.set_referees,
    c.MakeAnnouncement: hosting.announce,
    c.FinishTournament: hosting.finish,
    c.ResumeTournament: hosting.resume,
    c.AbandonTournament: hosting.abandon,
}

# Results arrive late, and referees correct them after the end. A claim then still gives the right to export.
ALLOWED_AFTER_THE_END = (
    c.RecordTableResult
    | c.RecordTableReopened
    | c.RecordGameRefusal
    | c.FireTournamentDeadline
    | c.CallTableTime
    | c.EnterTableScores
    | c.WithdrawTableScores
    | c.VoidTableResult
    | c.PenaliseEntrant
    | c.DisqualifyEntrant
    | c.ReinstateEntrant
    | c.ClaimEntry
    | c.ReissueEntryCode
    | c.UnclaimEntry
    | c.RemoveEntrant
    | c.EditEntry
    | c.SetTournamentReferees
    | c.ChangeTournamentSettings
    | c.MakeAnnouncement
)
ALLOWED_AFTER_THE_FINISH = c.TakeBackRound | c.ReseatRound | c.ResumeTournament


def decide(
    state: Tournament | None,
    command: c.Command,
    actor: Actor,
    now: datetime,
    *,
    logic_version: int = LATEST_LOGIC,
    chance: Chance = NO_CHANCE,
    before_long_work: Callable[[], None] = lambda: None,
) -> Decision[e.TournamentRecord, Tournament]:
    """The record to store for a command and the tournament after it, or `Refused`.

    A command that has nothing left to do, such as a result heard twice, gives a record with no events. Store none.
    `before_long_work` is called before the field is ranked or seated, and may raise to have that done elsewhere.
    """
    check_logic(logic_version, state.logic_version if state else FIRST_LOGIC)
    if state is None and not isinstance(command, c.CreateTournament):
        raise Refused(no.NoSuchTournament())
    account_id = actor.account_id
    check_role(state, actor, role_needed(state, command, account_id))
    if state is None:
        assert isinstance(command, c.CreateTournament)
        created = e.TournamentRecord(actor.role, command, (hosting.create(command, account_id),), logic_version)
        return Decision(created, evolve(None, created, now))
    may_take_back = state.status is TournamentStatus.FINISHED and isinstance(command, ALLOWED_AFTER_THE_FINISH)
    if state.is_over and not (may_take_back or isinstance(command, ALLOWED_AFTER_THE_END)):
        raise Refused(no.TournamentOver())
    if hasattr(command, "reason") and not isinstance(command, c.EnterPlayers):
        limits.check_reason(command.reason)
    if isinstance(command, c.AdvanceTournament | c.ReseatRound | c.FireTournamentDeadline):
        before_long_work()
    before = replace(state, logic_version=logic_version, now=now, chance=chance if state.commitment else NO_CHANCE)
    events = tuple(_act(before, command, account_id))
    after = apply_events(before, events)
    check_impartial(before, after, actor)
    for step in _consequences(before, events, before_long_work) if events else ():
        following = tuple(step(after))
        events, after = events + following, apply_events(after, following)
    after = replace(after, chance=NO_CHANCE) if events else state
    return Decision(e.TournamentRecord(actor.role, command, events, logic_version), after)


def _act(state: Tournament, command: c.Command, account_id: str) -> Iterable[e.Event]:
    match command:
        case c.CreateTournament():
            raise Refused(no.TournamentExists())
        case c.RegisterEntrant():
            return entry.register(state, command, account_id)
        case c.ClaimEntry():
            return entry.claim(state, command, account_id)
    return RULES[type(command)](state, command)


def _consequences(
    before: Tournament, caused: tuple[e.Event, ...], before_long_work: Callable[[], None]
) -> list[Callable[[Tournament], Iterable[e.Event]]]:
    """The steps that follow a command, each from where the one before has left the tournament."""

    def check_qualifiers(state: Tournament) -> Iterator[e.Event]:
        for round in qualifiers.rounds_in_doubt(before, state, caused):
            before_long_work()
            yield from qualifiers.compare(state, round)

    def move_on(state: Tournament) -> Iterator[e.Event]:
        if rounds.is_time_to_move_on(before, state, caused):
            before_long_work()
            yield from rounds.advance_unasked(state)

    if before.is_first_logic:
        return [games.begin_games, move_on, games.begin_games]
    return [
        lambda state: rounds.take_up_again(before, state),
        corrections.mend_seats,
        games.begin_games,
        check_qualifiers,
        move_on,
        games.begin_games,
    ]
