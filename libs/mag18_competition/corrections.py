"""Players who leave, stay away, are replaced or are penalised."""

from collections.abc import Iterator

from mag18.refusal import Refused
from mag18_competition import commands as c
from mag18_competition import events as e
from mag18_competition import limits
from mag18_competition import refusals as no
from mag18_competition.entry import active_entrant, admitted_entrant
from mag18_competition.evolve import apply_events
from mag18_competition.state import Entrant, Penalty, RoundTable, RoundTableStatus, Tournament

Seat = tuple[RoundTable, int]


def withdraw(state: Tournament, command: c.WithdrawEntrant) -> Iterator[e.Event]:
    active_entrant(state, command.entrant)
    yield e.EntrantWithdrew(command.entrant, command.reason)
    yield from _leave(state, _open_seats(state, command.entrant), command.entrant, command.reason)


def disqualify(state: Tournament, command: c.DisqualifyEntrant) -> Iterator[e.Event]:
    if not admitted_entrant(state, command.entrant).disqualified:
        yield e.EntrantDisqualified(command.entrant, command.reason)


def reinstate(state: Tournament, command: c.ReinstateEntrant) -> Iterator[e.Event]:
    entrant = admitted_entrant(state, command.entrant)
    if state.is_over and not entrant.disqualified:
        raise Refused(no.TournamentOver())
    if not entrant.withdrawn:
        raise Refused(no.EntrantHasNotWithdrawn(command.entrant))
    yield e.EntrantReinstated(command.entrant, command.reason)


def record_no_show(state: Tournament, command: c.RecordNoShow) -> Iterator[e.Event]:
    seats = _seats_to_give_up(state, command.entrant)
    yield e.NoShowRecorded(seats[0][0].round, command.entrant, command.reason)
    yield from _leave(state, seats, command.entrant, command.reason)


def substitute(state: Tournament, command: c.SubstituteEntrant) -> Iterator[e.Event]:
    seats = _seats_to_give_up(state, command.entrant)
    round = seats[0][0].round
    joiner = _alternate(state, round) if command.substitute is None else active_entrant(state, command.substitute)
    if joiner is None:
        raise Refused(no.NoAlternateLeft())
    if any(joiner.number in table.entrants for table in state.rounds[round - 1].tables):
        raise Refused(no.SubstituteIsSeated(joiner.number))
    for table, seat in seats:
        if table.has_game and not joiner.account_id:
            raise Refused(no.EntryUnclaimed(joiner.number))
        yield _reassigned(table, seat, joiner, command.reason)


def penalise(state: Tournament, command: c.PenaliseEntrant) -> Iterator[e.Event]:
    """The same again, in the same round, is taken for a command that was sent twice."""
    entrant = admitted_entrant(state, command.entrant)
    limits.check_number("penalty", command.points, -limits.MAX_POINTS, limits.MAX_POINTS)
    if entrant.last_penalty == Penalty(command.points, command.reason, len(state.rounds)) and not state.is_first_logic:
        raise Refused(no.AlreadyPenalised(entrant.number))
    yield e.EntrantPenalised(command.entrant, command.points, command.reason)


def mend_seats(state: Tournament) -> Iterator[e.Event]:
    """Each seat in a game follows its entry's account, and nobody waits for an entrant who has left."""
    for table in state.tables:
        for seat, entrant in enumerate(map(state.entrant, table.entrants), 1) if table.game_is_open else ():
            if table.game and table.game.holder(seat).account_id != entrant.account_id:
                yield e.TableSeatHandedOver(table.round, table.number, seat, entrant.number, entrant.account_id)
                if seat in table.forfeited_seats:  # A new holder puts the seat in play again.
                    yield e.TableSeatForfeited(table.round, table.number, seat, entrant.number, "")
    seated = {table.entrants[seat - 1] for table, seat in _all_open_seats(state)}
    for number in () if state.is_over else sorted(seated):
        if state.entrant(number).withdrawn:
            left = list(_leave(state, _open_seats(state, number), number, ""))
            yield from left
            state = apply_events(state, left)


def _leave(state: Tournament, seats: list[Seat], entrant: int, reason: str) -> Iterator[e.Event]:
    """A game in play is forfeited. One that has not begun takes an alternate, or goes on one short."""
    for table, seat in seats:
        if table.status is RoundTableStatus.PLAYING:
            yield e.TableSeatForfeited(table.round, table.number, seat, entrant, reason)
        elif alternate := _alternate(state, table.round):
            yield _reassigned(table, seat, alternate, reason)
        else:
            yield e.TableSeatVacated(table.round, table.number, seat, entrant, reason)


def _reassigned(table: RoundTable, seat: int, joiner: Entrant, reason: str) -> e.TableSeatReassigned:
    leaver, account_id = table.entrants[seat - 1], joiner.account_id if table.has_game else None
    return e.TableSeatReassigned(table.round, table.number, seat, leaver, joiner.number, account_id, reason)


def _alternate(state: Tournament, round: int) -> Entrant | None:
    alternates = map(state.entrant, state.rounds[round - 1].alternates)
    return next((entrant for entrant in alternates if not entrant.withdrawn), None)


def _all_open_seats(state: Tournament) -> list[Seat]:
    return [
        (table, seat)
        for table in state.unsettled_tables
        if table.status is not RoundTableStatus.TIME_CALLED
        for seat in range(1, len(table.entrants) + 1)
        if seat not in table.forfeited_seats
    ]


def _open_seats(state: Tournament, entrant: int) -> list[Seat]:
    return [(table, seat) for table, seat in _all_open_seats(state) if table.entrants[seat - 1] == entrant]


def _seats_to_give_up(state: Tournament, entrant: int) -> list[Seat]:
    """In the latest round in which the entrant still has any."""
    seats = _open_seats(state, state.entrant(entrant).number)
    if not seats:
        raise Refused(no.EntrantNotPlaying(entrant))
    return [(table, seat) for table, seat in seats if table.round == seats[-1][0].round]
