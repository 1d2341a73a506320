"""Entering a tournament, claiming an entry and checking in."""

from collections.abc import Iterator

from mag18.refusal import Refused
from mag18_competition import commands as c
from mag18_competition import events as e
from mag18_competition import limits
from mag18_competition import refusals as no
from mag18_competition.state import Entrant, Tournament


def enter(state: Tournament, command: c.EnterPlayers) -> Iterator[e.Event]:
    _check_room(state, len(command.entries))
    limits.check_number("number of entries", len(command.entries), 1, limits.MAX_ENTRANTS)
    if state.rounds or command.reason:
        limits.check_reason(command.reason)
    for number, entry in enumerate(command.entries, len(state.entrants) + 1):
        _check_rating(entry.rating)
        yield e.EntrantAdded(number, entry.rating, reason=command.reason)


def register(state: Tournament, command: c.RegisterEntrant, account_id: str) -> Iterator[e.Event]:
    _check_not_entered(state, account_id)
    if state.rounds or not state.settings.open_registration:
        raise Refused(no.EntriesClosed())
    _check_room(state, 1)
    _check_rating(command.rating)
    yield e.EntrantAdded(len(state.entrants) + 1, command.rating, account_id=account_id)


def claim(state: Tournament, command: c.ClaimEntry, account_id: str) -> Iterator[e.Event]:
    _check_not_entered(state, account_id)
    _check_unclaimed(state, command.entrant)
    yield e.EntryClaimed(command.entrant, account_id)


def reissue(state: Tournament, command: c.ReissueEntryCode) -> Iterator[e.Event]:
    """A claimed entry is its player's for good: not even the organiser can take it over."""
    _check_unclaimed(state, command.entrant)
    yield e.EntryCodeReissued(command.entrant)


def check_in(state: Tournament, command: c.CheckInEntrant) -> Iterator[e.Event]:
    entrant = active_entrant(state, command.entrant)
    if state.check_in is None:
        raise Refused(no.CheckInNotOpen())
    if entrant.number not in state.check_in.present:
        yield e.EntrantCheckedIn(entrant.number)


def active_entrant(state: Tournament, number: int) -> Entrant:
    entrant = state.entrant(number)
    if entrant.withdrawn:
        raise Refused(no.EntrantHasWithdrawn(number))
    return entrant


def _check_room(state: Tournament, newcomers: int) -> None:
    if len(state.entrants) + newcomers > limits.MAX_ENTRANTS:
        raise Refused(no.TournamentFull(limits.MAX_ENTRANTS))


def _check_not_entered(state: Tournament, account_id: str) -> None:
    if entrant := state.entrant_of(account_id):
        raise Refused(no.AlreadyEntered(entrant.number))


def _check_rating(rating: float | None) -> None:
    limits.check_number("rating", rating or 0, -limits.MAX_RATING, limits.MAX_RATING)


def _check_unclaimed(state: Tournament, number: int) -> None:
    if state.entrant(number).account_id:
        raise Refused(no.EntryAlreadyClaimed(number))
