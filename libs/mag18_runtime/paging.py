"""Page sizes, and opaque page tokens."""

import base64
import hashlib
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Protocol, TypeVar

from mag18.refusal import Refused
from mag18_runtime.refusals import BadPageSize, BadPageToken

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 500
_CHECK_BYTES = 6

T = TypeVar("T")


class ListRequest(Protocol):
    page_size: int
    page_token: str


def page_size(asked: int) -> int:
    """How many items to answer with, in every list. Asking for too many gets the limit."""
    if asked < 0:
        raise Refused(BadPageSize())
    return min(asked or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)


def page_token(position: str, *query: object) -> str:
    """A token for `position` in the list that `query` (its name and filters) describes; empty for no position.

    >>> position_in(page_token("41", "history", "game 7"), "history", "game 7")
    '41'

    The check in it catches mistakes, not forgeries: a position must give no access that the caller lacks.
    """
    check = hashlib.blake2s(repr((position, query)).encode(), digest_size=_CHECK_BYTES).digest()
    return base64.urlsafe_b64encode(check + position.encode()).decode() if position else ""


def position_in(token: str, *query: object) -> str:
    """The position in a token, which is empty for the first page. A token from another list is refused."""
    try:
        position = base64.urlsafe_b64decode(token)[_CHECK_BYTES:].decode()
    except ValueError:
        raise Refused(BadPageToken()) from None
    if page_token(position, *query) != token:
        raise Refused(BadPageToken())
    return position


def numbers_in(token: str, *query: object, first: tuple[int, ...] = (0,)) -> tuple[int, ...]:
    """The position in a token, where that is whole numbers with spaces between them; `first` for the first page.

    >>> numbers_in(page_token("41 2", "ledger"), "ledger", first=(1, 0))
    (41, 2)
    """
    parts = position_in(token, *query).split()
    if parts and not (len(parts) == len(first) and all(re.fullmatch(r"[0-9]{1,9}", part) for part in parts)):
        raise Refused(BadPageToken())
    return tuple(map(int, parts)) or first


def page_of(
    items: Mapping[tuple[datetime, str], T], request: ListRequest, *query: str, newest_first: bool = False
) -> tuple[list[T], str]:
    """A page of a short list whose items are keyed by their time and id, and the next page's token."""
    last, size = position_in(request.page_token, *query), page_size(request.page_size)
    placed = {f"{time:%Y%m%d%H%M%S%f}{key}": item for (time, key), item in items.items()}
    rest = sorted(placed, reverse=newest_first)
    if last:
        rest = [position for position in rest if (position < last if newest_first else position > last)]
    return [placed[each] for each in rest[:size]], page_token(rest[size - 1], *query) if len(rest) > size else ""
