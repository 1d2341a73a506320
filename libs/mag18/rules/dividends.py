"""A major's dividend (section 13)."""

from collections.abc import Iterator

from mag18.components import CONSTANTS, MAJORS
from mag18.events import DividendPaid, Event
from mag18.moves import Move, PayDividend
from mag18.refusal import Refusal
from mag18.refusals import DividendNotInTens, PartialDividend
from mag18.rules.market import move_price
from mag18.rules.money import pay, shortfall
from mag18.rules.steps import end_step
from mag18.state import State
from mag18.words import BANK, Purpose, Reason, of_seat


def why_not_waiting(state: State) -> Reason | None:
    """Rule 6.3."""
    if state.to_act is None:
        return Reason.NO_DIRECTOR
    return None if state.cash[state.actor] >= CONSTANTS.dividend_unit else Reason.NO_CASH


def candidates(state: State) -> Iterator[Move]:
    return map(PayDividend, range(0, state.cash[state.actor] + 1, CONSTANTS.dividend_unit))


def dividend_is_allowed(state: State, move: PayDividend) -> Refusal | None:
    """Any multiple of 10 up to the major's cash (rule 13.1), or with standard dividends all or nothing (rule 17.1)."""
    cash = state.cash[state.actor]
    if move.total < 0 or move.total % CONSTANTS.dividend_unit:
        return DividendNotInTens(move.total)
    if state.edition.dividends_all_or_nothing and 0 < move.total < cash:
        return PartialDividend(cash)
    return shortfall(state, move.total)


def pay_chosen(state: State, move: PayDividend) -> Iterator[Event]:
    return _pay_out(state, move.total, Reason.CHOSEN)


def pay_everything(state: State, reason: Reason) -> Iterator[Event]:
    """What a major does when nobody is asked (rule 13.3)."""
    return _pay_out(state, state.cash[state.actor], reason)


def _pay_out(state: State, total: int, reason: Reason) -> Iterator[Event]:
    """Each share gets its part, the pool's going to the bank (rule 13.2). The total moves the price (rule 13.4)."""
    major = state.major
    per_share = total // MAJORS[major.id].shares
    yield DividendPaid(major.id, total, reason)
    for seat, shares in major.shares.items():
        yield from pay(major.id, of_seat(seat), shares * per_share, Purpose.DIVIDEND)
    yield from pay(major.id, BANK, major.pool * per_share, Purpose.DIVIDEND)
    spaces = next(row.spaces for row in state.edition.dividend_moves if row.to is None or total <= row.to)
    yield from move_price(state, major, spaces, Reason.DIVIDEND)
    yield end_step(state, Reason.DONE)
