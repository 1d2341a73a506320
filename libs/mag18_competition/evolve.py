"""How each event changes a tournament. No rule is consulted here."""

from collections.abc import Iterable
from datetime import datetime
from typing import assert_never

from mag18.frozen import replace
from mag18_competition import events as e
from mag18_competition.evolve_rounds import evolve_round, new_round, put
from mag18_competition.evolve_tables import evolve_table, retired, with_referees, without_act
from mag18_competition.state import Announcement, CheckIn, Draw, Entrant, Penalty, Round, Tournament, TournamentStatus


def evolve(state: Tournament | None, record: e.TournamentRecord, time: datetime) -> Tournament:
    """The tournament after one entry of its log."""
    after = apply_events(state and replace(state, logic_version=record.logic_version, now=time), record.events)
    return after if state else replace(after, created_at=time, now=time, logic_version=record.logic_version)


def apply_events(state: Tournament | None, events: Iterable[e.Event]) -> Tournament:
    """The tournament after all these events."""
    for event in events:
        state = apply_event(state, event)
    assert state is not None, "a log begins with TournamentCreated"
    return state


def apply_event(state: Tournament | None, event: e.Event) -> Tournament:
    if isinstance(event, e.TournamentCreated):
        return Tournament(**vars(event))
    assert state is not None, "a log begins with TournamentCreated"
    if isinstance(event, e.EntrantEvent):
        entrant = _evolve_entrant(state.entrant(event.entrant), event, state)
        return replace(state, entrants=put(state.entrants, event.entrant, entrant))
    if isinstance(event, e.TableEvent):
        return _at_table(state, event)
    if isinstance(event, e.RoundEvent):
        return _with_round(state, evolve_round(state.rounds[event.round - 1], event, state.now))
    match event:
        case e.TournamentSettingsChanged():
            return replace(state, settings=event.settings)
        case e.EntrantAdded(number, rating, account_id):
            entrant = Entrant(
                number, rating, account_id, account_id, event.division, event.pending, draw_value=event.draw_value
            )
            return replace(state, entrants=(*state.entrants, entrant))
        case e.RatingsRecorded():
            return replace(state, recorded_ratings=event.ratings)
        case e.CheckInOpened():
            return replace(state, check_in=CheckIn(state.now, event.closes_at, event.hold), postponed=False)
        case e.EntrantCheckedIn(number):
            assert state.check_in is not None
            return replace(state, check_in=replace(state.check_in, present=state.check_in.present | {number}))
        case e.NoShowRecorded(number, no_show):  # At a check-in, the round is not seated yet.
            marked = (replace(r, absent=r.absent | {no_show}) if r.number == number else r for r in state.rounds)
            return replace(state, rounds=tuple(marked))
        case e.RoundSeated():
            state = with_draw(state, event.draw)
            rounds = (*state.rounds, new_round(state, event))
            return replace(state, status=TournamentStatus.UNDER_WAY, rounds=rounds, check_in=None, postponed=False)
        case e.RoundPostponed():
            return replace(state, check_in=None, postponed=True)
        case e.RoundTakenBack():
            return _without_latest_round(state)
        case e.TournamentRefereesSet():
            return _with_referees(replace(state, referees=event.referees))
        case e.AnnouncementMade():
            return replace(state, announcements=(*state.announcements, Announcement(state.now, event.text)))
        case e.TournamentCutShort():
            return replace(state, finishing=True, check_in=None)
        case e.TournamentResumed():
            return replace(state, status=TournamentStatus.UNDER_WAY, finishing=event.until_settled)
        case e.TournamentFinished():
            return _ended(state, TournamentStatus.FINISHED)
        case e.TournamentAbandoned():
            return _ended(state, TournamentStatus.ABANDONED)
    assert_never(event)


def with_draw(state: Tournament, revealed: e.RoundDraw | None) -> Tournament:
    """With the seed of the round that is about to be seated."""
    if revealed is None:
        return state
    draw = Draw(len(state.rounds) + 1, revealed.secret, int.from_bytes(revealed.seed), len(state.entrants))
    return replace(state, seed=state.seed if state.rounds else draw.seed, draws=(*state.draws, draw))


def _evolve_entrant(entrant: Entrant, event: e.EntrantEvent, state: Tournament) -> Entrant:
    match event:
        case e.EntryClaimed():
            return replace(entrant, account_id=event.account_id, claimed_at=state.now, draw_value=event.draw_value)
        case e.EntryCodeReissued():
            return entrant
        case e.EntrantApproved():
            return replace(entrant, pending=False)
        case e.EntryEdited():
            return replace(entrant, rating=event.rating, division=event.division)
        case e.EntryFreed():
            return replace(entrant, account_id=None)
        case e.EntrantWithdrew():
            return replace(entrant, withdrawn=True)
        case e.EntrantDisqualified():
            return replace(entrant, withdrawn=True, disqualified=True)
        case e.EntrantReinstated():
            return replace(entrant, withdrawn=False, disqualified=False)
        case e.EntrantPenalised():
            given = Penalty(event.points, event.reason, len(state.rounds))
            return replace(entrant, penalty=entrant.penalty + event.points, last_penalty=given)


def _at_table(state: Tournament, event: e.TableEvent) -> Tournament:
    """A game that its table gives up is retired."""
    if isinstance(event, e.TableGameRefused) and (old := state.retired_game(event.round, event.table, event.attempt)):
        games = tuple(without_act(game, event.act) if game is old else game for game in state.retired_games)
        return replace(state, retired_games=games)
    round = state.rounds[event.round - 1]
    before = round.tables[event.table - 1]
    after = evolve_table(state, round, before, event)
    if before.game and not after.game:
        is_refused = isinstance(event, e.TableGameRefused)
        game = without_act(before.game, 0) if is_refused else retired(before, before.game, state.now)
        state = replace(state, retired_games=(*state.retired_games, game))
    if isinstance(event, e.TableSeatReassigned):
        byes, alternates = ([n for n in each if n != event.substitute] for each in (round.byes, round.alternates))
        round = replace(round, byes=tuple(byes), alternates=tuple(alternates))
    return _with_round(state, replace(round, tables=put(round.tables, event.table, after)))


def _with_round(state: Tournament, round: Round) -> Tournament:
    return replace(state, rounds=put(state.rounds, round.number, round))


def _without_latest_round(state: Tournament) -> Tournament:
    games = (retired(table, table.game, state.now) for table in state.rounds[-1].tables if table.game)
    return replace(
        state,
        status=TournamentStatus.UNDER_WAY if state.rounds[:-1] else TournamentStatus.ENTERING,
        rounds=state.rounds[:-1],
        retired_games=(*state.retired_games, *games),
        check_in=None,
        postponed=False,
        finishing=False,
    )


def _with_referees(state: Tournament) -> Tournament:
    for round in state.rounds:
        tables = (replace(table, game=table.game and with_referees(table.game, state)) for table in round.tables)
        state = _with_round(state, replace(round, tables=tuple(tables)))
    return replace(state, retired_games=tuple(with_referees(game, state) for game in state.retired_games))


def _ended(state: Tournament, status: TournamentStatus) -> Tournament:
    ended_under = state.ended_under or state.logic_version
    return replace(state, status=status, check_in=None, postponed=False, finishing=False, ended_under=ended_under)
