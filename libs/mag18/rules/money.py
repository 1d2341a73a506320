"""Paying (rule 1.2)."""

from collections.abc import Iterator

from mag18.events import Transferred
from mag18.refusal import Refusal
from mag18.refusals import NotEnoughCash
from mag18.state import State
from mag18.words import Holder, Purpose


def shortfall(state: State, price: int) -> Refusal | None:
    """Nobody may spend more than they have."""
    cash = state.cash[state.actor]
    return None if price <= cash else NotEnoughCash(needs=price, has=cash)


def pay(payer: Holder, payee: Holder, amount: int, purpose: Purpose) -> Iterator[Transferred]:
    """A payment of nothing leaves no trace."""
    if amount:
        yield Transferred(payer, payee, amount, purpose)
