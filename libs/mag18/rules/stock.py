"""The stock round (section 5)."""

from collections.abc import Iterator
from typing import TypeAlias

from mag18.components import CONSTANTS, MAJORS
from mag18.events import Event, SharesBought, SharesSold, StockRoundEnded, StockTurnEnded, Transferred
from mag18.moves import BuyDirectorCertificate, BuyShare, Move, Pass, SellShares
from mag18.refusal import Refusal
from mag18.refusals import (
    AlreadySoldThisTurn,
    AtCertificateLimit,
    DirectorCertificateNotForSale,
    MustSell,
    NoNewDirector,
    NoShareInPool,
    NotInGame,
    OverHoldingLimit,
    SharesNotHeld,
    SoldThisRound,
)
from mag18.rules.market import DIRECTOR_SHARES, change_director, move_price
from mag18.rules.money import shortfall
from mag18.state import MajorState, State
from mag18.words import BANK, Purpose, Reason

Purchase: TypeAlias = BuyShare | BuyDirectorCertificate


def candidates(state: State) -> Iterator[Move]:
    yield from _purchases(state)
    yield from _sales(state)
    yield Pass()


def _purchases(state: State) -> Iterator[Purchase]:
    for major in state.majors.values():
        yield BuyDirectorCertificate(major.id) if _only_director_certificate_is_left(major) else BuyShare(major.id)


def _sales(state: State) -> Iterator[SellShares]:
    seat = state.seat
    for major in state.majors.values():
        for shares in range(1, major.shares[seat] + 1):
            yield SellShares(major.id, shares)


def _only_director_certificate_is_left(major: MajorState) -> bool:
    return major.director is None and major.pool == DIRECTOR_SHARES


def sale_is_allowed(state: State, move: SellShares) -> Refusal | None:
    """Rule 5.3."""
    if move.major not in state.majors:
        return NotInGame(f"major {move.major}")
    major, seat = state.majors[move.major], state.seat
    if not 1 <= move.shares <= major.shares[seat]:
        return SharesNotHeld(major.id, move.shares, holds=major.shares[seat])
    if major.id in state.stock.sold_this_turn and state.edition.one_sale_of_a_major_per_turn:
        return AlreadySoldThisTurn(major.id)
    if (
        major.director == seat
        and max({**major.shares, seat: major.shares[seat] - move.shares}.values()) < DIRECTOR_SHARES
    ):
        return NoNewDirector(major.id)
    return None


def sell(state: State, move: SellShares) -> Iterator[Event]:
    """The bank pays the current price for each share, and the price then falls one space (rule 5.3)."""
    major = state.majors[move.major]
    yield SharesSold(state.seat, major.id, move.shares)
    yield Transferred(BANK, state.actor, major.price * move.shares, Purpose.SHARE_SALE)
    yield from change_director(state, major, state.seat, -move.shares)
    yield from move_price(state, major, -1, Reason.SHARES_SOLD)


def _shares_in(move: Purchase) -> int:
    return 1 if isinstance(move, BuyShare) else DIRECTOR_SHARES


def certificate_is_for_sale(state: State, move: Purchase) -> Refusal | None:
    """Single shares are (rule 5.4), and a director's certificate once it is alone in the pool (rule 17.4)."""
    if move.major not in state.majors:
        return NotInGame(f"major {move.major}")
    major = state.majors[move.major]
    if isinstance(move, BuyDirectorCertificate):
        return None if _only_director_certificate_is_left(major) else DirectorCertificateNotForSale(major.id)
    return NoShareInPool(major.id) if major.pool == 0 or _only_director_certificate_is_left(major) else None


def purchase_is_allowed(state: State, move: Purchase) -> Refusal | None:
    """Rule 5.4."""
    major, seat, shares = state.majors[move.major], state.seat, _shares_in(move)
    if refusal := shortfall(state, major.price * shares):
        return refusal
    if (seat, major.id) in state.stock.sold:
        return SoldThisRound(major.id)
    if (major.shares[seat] + shares) * MAJORS[major.id].share_percent > CONSTANTS.holding_limit_percent:
        return OverHoldingLimit(major.id, CONSTANTS.holding_limit_percent)
    if (certificates := state.certificates(seat)) >= state.edition.certificate_limit:
        return AtCertificateLimit(certificates, state.edition.certificate_limit)
    return None


def buy(state: State, move: Purchase) -> Iterator[Event]:
    """The price goes to the bank and does not move (rule 5.4). A purchase ends the turn (rule 5.2)."""
    major, shares = state.majors[move.major], _shares_in(move)
    yield SharesBought(state.seat, major.id, shares)
    yield Transferred(state.actor, BANK, major.price * shares, Purpose.SHARE_PURCHASE)
    yield from change_director(state, major, state.seat, shares)
    yield StockTurnEnded(state.seat, 0, Reason.DONE)


def _can_sell(state: State) -> bool:
    return any(sale_is_allowed(state, move) is None for move in _sales(state))


def can_trade(state: State) -> bool:
    """A player with no legal sale or purchase is not asked (rule 5.2)."""
    return _can_sell(state) or any(
        not (certificate_is_for_sale(state, move) or purchase_is_allowed(state, move)) for move in _purchases(state)
    )


def pass_is_allowed(state: State) -> Refusal | None:
    """A player over the certificate limit must sell while they can (rule 5.8)."""
    certificates, limit = state.certificates(state.seat), state.edition.certificate_limit
    return MustSell(certificates, limit) if certificates > limit and _can_sell(state) else None


def end_turn(state: State, reason: Reason) -> StockTurnEnded:
    """A turn with no sale and no purchase counts as a pass (rule 5.9)."""
    return StockTurnEnded(state.seat, 0 if state.stock.sold_this_turn else state.stock.passes + 1, reason)


def end_round(state: State) -> Iterator[Event]:
    """Priority moves past the last trader (rule 5.10), and sold-out majors rise (rule 5.11)."""
    last_trader = state.stock.last_trader
    yield StockRoundEnded(state.seat_after(last_trader) if last_trader else state.priority)
    for id in state.market_order:
        if state.majors[id].pool == 0:
            yield from move_price(state, state.majors[id], 1, Reason.SOLD_OUT)
