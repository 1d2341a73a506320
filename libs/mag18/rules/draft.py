"""The draft (section 4)."""

from collections.abc import Iterator

from mag18.components import CONSTANTS, MINORS
from mag18.edition import Edition
from mag18.events import DraftEnded, Event, MinorDrafted, ShareDrafted, StationPlaced, SupporterDrafted, Transferred
from mag18.moves import DraftMinor, DraftShare, DraftSupporter, Move
from mag18.refusal import Refusal
from mag18.refusals import AlreadyDrafted, DraftQuotaFilled, NotInGame
from mag18.rules.market import change_director
from mag18.state import State
from mag18.words import BANK, Purpose, Seat, of_minor


def candidates(state: State) -> Iterator[Move]:
    yield from map(DraftMinor, state.minors)
    yield from map(DraftShare, state.majors)
    yield from map(DraftSupporter, state.edition.supporters)


def minor_may_be_drafted(state: State, move: DraftMinor) -> Refusal | None:
    """Rule 4.1."""
    if move.minor not in state.minors:
        return NotInGame(of_minor(move.minor))
    if state.minors[move.minor].owner:
        return AlreadyDrafted(of_minor(move.minor))
    taken = sum(minor.owner == state.seat for minor in state.minors.values())
    return _within_quota("minors", taken, state.edition.minor_quota)


def share_may_be_drafted(state: State, move: DraftShare) -> Refusal | None:
    """Rule 4.1."""
    if move.major not in state.majors:
        return NotInGame(f"major {move.major}")
    if sum(state.majors[move.major].shares.values()) >= state.edition.shares_on_offer:
        return AlreadyDrafted(f"share of {move.major}")
    taken = sum(major.shares[state.seat] for major in state.majors.values())
    return _within_quota("shares", taken, state.edition.share_quota)


def supporter_may_be_drafted(state: State, move: DraftSupporter) -> Refusal | None:
    """Rule 17.5."""
    if move.supporter not in state.edition.supporters:
        return NotInGame(f"supporter {move.supporter}")
    if move.supporter in state.supporters:
        return AlreadyDrafted(f"supporter {move.supporter}")
    taken = list(state.supporters.values()).count(state.seat)
    return _within_quota("supporters", taken, state.edition.supporter_quota)


def _within_quota(items: str, taken: int, quota: int) -> Refusal | None:
    return None if taken < quota else DraftQuotaFilled(items, quota)


def draft_minor(state: State, move: DraftMinor) -> Iterator[Event]:
    """A minor comes with cash, a train and its home station (rule 4.4)."""
    company, home = of_minor(move.minor), MINORS[move.minor].home[state.edition.name]
    yield MinorDrafted(state.seat, move.minor, CONSTANTS.minor_starting_train)
    yield Transferred(BANK, company, CONSTANTS.minor_starting_cash, Purpose.STARTING_CASH)
    yield StationPlaced(company, home.hex, home.city)


def draft_share(state: State, move: DraftShare) -> Iterator[Event]:
    """Rule 4.5."""
    yield ShareDrafted(state.seat, move.major)
    yield from change_director(state, state.majors[move.major], state.seat, 1)


def draft_supporter(state: State, move: DraftSupporter) -> Iterator[Event]:
    yield SupporterDrafted(state.seat, move.supporter)


def laps(edition: Edition) -> int:
    return edition.minor_quota + edition.share_quota + edition.supporter_quota


def next_to_pick(state: State) -> Seat | None:
    """Each lap starts one seat later, which for two players is a snake (rule 4.2). None when the quotas are full."""
    lap, place = divmod(state.picks, state.edition.players)
    return state.seat_after(1, lap + place) if lap < laps(state.edition) else None


def end_draft(state: State) -> DraftEnded:
    """Priority goes to whoever started the last lap (rule 4.3), and unpicked minors leave (rule 4.6)."""
    edition = state.edition
    priority = Seat(1) if edition.snake_draft else state.seat_after(laps(edition), edition.priority_shift)
    return DraftEnded(priority, tuple(number for number, minor in state.minors.items() if not minor.owner))
