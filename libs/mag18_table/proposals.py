"""Consent: an offer for another player's train, and votes to undo, to end, to pause or to go on without someone."""

from collections.abc import Iterable, Iterator

from mag18.frozen import replace
from mag18.moves import Move
from mag18.refusal import Refused
from mag18.words import Seat
from mag18_table import commands, events, moves, seating
from mag18_table.commands import Role
from mag18_table.context import CommandContext
from mag18_table.events import Event, MovesOfSeat, Outcome, Proposal, ProposalKind
from mag18_table.logic import FIRST_LOGIC
from mag18_table.refusals import (
    GameIsNotPaused,
    GameIsPaused,
    NoProposal,
    NotAsked,
    NotReferee,
    NotYourProposal,
    OthersHaveDecided,
    ProposalIsOpen,
    SeatIsEmpty,
    TooManyProposals,
    UndoIsOff,
)
from mag18_table.settings import UndoPolicy
from mag18_table.silence import is_absent
from mag18_table.state import MAX_PROPOSALS_BETWEEN_MOVES, GameStatus, Table


def check_play_is_open(table: Table) -> None:
    table.require(GameStatus.PLAYING)
    if table.pause:
        raise Refused(GameIsPaused())
    if table.proposal:
        raise Refused(ProposalIsOpen(table.proposal.waiting_for))


def propose(
    context: CommandContext,
    kind: ProposalKind,
    seat: Seat,
    concerned: Iterable[Seat],
    move: Move | None = None,
    to_version: int | None = None,
) -> Iterator[Event]:
    """Ask the seats concerned. If they are all the proposer's own, or out of the game, it is done at once."""
    table = context.table
    undone = () if to_version is None or context.logic_version == FIRST_LOGIC else moves_after(table, to_version)
    return put(context, Proposal(kind, seat, table.others_than(seat, concerned), move, to_version, undone))


def moves_after(table: Table, version: int) -> tuple[MovesOfSeat, ...]:
    """Whose moves an undo to this version takes back, and how many."""
    counts = (MovesOfSeat(chair.seat, table.timeline.moves_after(version, chair.seat)) for chair in table.chairs)
    return tuple(count for count in counts if count.moves)


def put(context: CommandContext, proposal: Proposal) -> Iterator[Event]:
    table = context.table
    if is_carried(context, proposal):
        yield from _carry_out(context, proposal)
        return
    for asked in proposal.waiting_for:
        if table.chair(asked).is_empty:
            raise Refused(SeatIsEmpty(asked))
    if not table.may_propose(proposal.seat):
        raise Refused(TooManyProposals(MAX_PROPOSALS_BETWEEN_MOVES))
    yield events.ProposalMade(proposal)


def is_carried(context: CommandContext, proposal: Proposal, agreeing: Iterable[Seat] = ()) -> bool:
    """Whether nobody is left to wait for. Only a vote on an absent player goes ahead without the absent."""
    table, left = context.table, set(proposal.waiting_for).difference(agreeing)
    return all(proposal.absent_seat and is_absent(table, table.chair(seat), context.now) for seat in left)


def _carry_out(context: CommandContext, proposal: Proposal) -> Iterator[Event]:
    table = context.table = replace(context.table, proposal=None)
    if proposal.absent_seat and proposal.replacement:
        proposer = table.chair(proposal.seat).account_id
        yield from seating.replace_holder(context, table.chair(proposal.absent_seat), proposal.replacement, proposer)
    elif proposal.absent_seat:
        yield from moves.concede(context, table.chair(proposal.absent_seat), forfeited=True)
    elif proposal.to_version is not None:
        yield moves.undo_to(table, proposal.to_version)
    elif proposal.move is not None:
        yield from moves.make(context, proposal.move, moves.parties_to(table, proposal.move))
    else:
        yield events.GamePaused(by_referee=False)


def vote(context: CommandContext, kind: ProposalKind, move: Move | None = None) -> Iterator[Event]:
    """Ending the game or pausing it needs everyone."""
    seat = context.own_chairs()[0].seat
    check_play_is_open(context.table)
    yield from propose(context, kind, seat, (chair.seat for chair in context.table.chairs), move)


def propose_pause(context: CommandContext, command: commands.ProposePause) -> Iterator[Event]:
    return vote(context, ProposalKind.PAUSE)


def resume(context: CommandContext, command: commands.ResumeGame) -> Iterator[Event]:
    """A pause lasts only while everyone agrees, so any player may end it."""
    context.own_chairs()
    if context.table.pause is None:
        raise Refused(GameIsNotPaused())
    if context.table.pause.by_referee:
        raise Refused(NotReferee())
    yield events.GameResumed()


def request_undo(context: CommandContext, command: commands.RequestUndo) -> Iterator[Event]:
    table, seat = context.table, context.own_chairs()[0].seat
    if table.settings.undo is UndoPolicy.OFF:
        raise Refused(UndoIsOff())
    check_play_is_open(table)
    moves.undo_to(table, command.to_version)
    deciders = table.others_than(seat, table.timeline.deciders_after(command.to_version))
    if deciders and table.settings.undo is UndoPolicy.FREE:
        raise Refused(OthersHaveDecided(deciders))
    yield from propose(context, ProposalKind.UNDO, seat, deciders, to_version=command.to_version)


def answer(context: CommandContext, command: commands.AnswerProposal) -> Iterator[Event]:
    """An account answers for all its seats, and a bot for the first bot's seat that is asked. One no is enough."""
    table = context.table
    is_bot = context.actor.role is Role.BOT
    chairs = [chair for chair in table.chairs if chair.bot] if is_bot else context.own_chairs()
    proposal = _open_proposal(table)
    seats = [chair.seat for chair in chairs if chair.seat in proposal.waiting_for][: 1 if is_bot else None]
    if not seats:
        raise Refused(NotAsked())
    yield from (events.ProposalAnswered(seat, command.accept) for seat in seats)
    if not command.accept:
        yield events.ProposalClosed(Outcome.DECLINED)
    elif is_carried(context, proposal, seats):
        yield events.ProposalClosed(Outcome.ACCEPTED)
        yield from _carry_out(context, proposal)


def answer_still_counts(table: Table, command: commands.Command, account_id: str, seen_version: int) -> bool:
    """Whether this is an answer to the open proposal, given at an earlier version by someone whom it still asks."""
    if not (isinstance(command, commands.AnswerProposal) and table.proposal):
        return False
    is_asked = any(chair.seat in table.proposal.waiting_for for chair in table.chairs_of(account_id))
    return is_asked and table.proposal_version <= seen_version <= table.version


def withdraw(context: CommandContext, command: commands.WithdrawProposal) -> Iterator[Event]:
    seats = [chair.seat for chair in context.own_chairs()]
    proposal = _open_proposal(context.table)
    if proposal.seat not in seats:
        raise Refused(NotYourProposal(proposal.seat))
    yield events.ProposalClosed(Outcome.WITHDRAWN)


def _open_proposal(table: Table) -> Proposal:
    if table.proposal is None:
        raise Refused(NoProposal())
    return table.proposal
