"""Share prices (rule 2.4) and directors (rules 5.6 and 5.7)."""

from collections.abc import Iterator

from mag18.events import DirectorChanged, PriceMoved
from mag18.state import MajorState, State
from mag18.words import Reason, Seat

DIRECTOR_SHARES = 2


def move_price(state: State, major: MajorState, spaces: int, reason: Reason) -> Iterator[PriceMoved]:
    """A price stops at the end of the row, and one that cannot move keeps its place (rule 2.5)."""
    row = state.edition.market
    price = row[min(max(row.index(major.price) + spaces, 0), len(row) - 1)]
    if price != major.price:
        yield PriceMoved(major.id, major.price, price, reason)


def change_director(state: State, major: MajorState, trader: Seat, more: int) -> Iterator[DirectorChanged]:
    """The largest holder directs once `trader` has `more` shares. Ties go to the director, then round the table."""
    shares = {**major.shares, trader: major.shares[trader] + more}
    start = major.director or trader
    largest = max((state.seat_after(start, places) for places in range(len(shares))), key=shares.__getitem__)
    if largest != major.director and shares[largest] >= DIRECTOR_SHARES:
        yield DirectorChanged(major.id, largest)
