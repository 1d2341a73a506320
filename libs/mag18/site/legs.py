"""The site writes a route as legs from stop to stop, and we as one line of hexes (format, section 6)."""

from collections.abc import Sequence
from itertools import pairwise

from mag18.board import Board
from mag18.refusal import Refused
from mag18.site.refusals import RouteInPieces

Leg = Sequence[str]


def join(board: Board, legs: Sequence[Leg]) -> tuple[str, ...]:
    """Each leg may be written in either direction. They join by stop, since a hex may have two cities."""
    if not legs:
        return ()
    line = list(legs[0])
    if len(legs) > 1 and last_stop(board, line) not in (last_stop(board, legs[1]), first_stop(board, legs[1])):
        line.reverse()
    for leg in legs[1:]:
        reached = last_stop(board, line)
        if first_stop(board, leg) == reached:
            line += leg[1:]
        elif last_stop(board, leg) == reached:
            line += leg[-2::-1]
        else:
            raise Refused(RouteInPieces(leg[0], leg[-1]))
    return tuple(line)


def split(board: Board, hexes: Sequence[str]) -> list[Leg]:
    """No hex has both a stop and plain track, so a route stops in every hex that has one."""
    stops = [index for index, hex in enumerate(hexes) if board.faces[hex].stops]
    return [hexes[start : end + 1] for start, end in pairwise(stops)]


def first_stop(board: Board, leg: Leg) -> tuple[str, int | None]:
    return _stop_towards(board, leg[0], leg[1])


def last_stop(board: Board, leg: Leg) -> tuple[str, int | None]:
    return _stop_towards(board, leg[-1], leg[-2])


def _stop_towards(board: Board, hex: str, neighbour: str) -> tuple[str, int | None]:
    """The stop has no number if there is no such track, which the rules will then refuse."""
    printed = board.edition.hexes.get(hex)
    if printed is None or neighbour not in printed.neighbours:
        return hex, None
    return hex, board.faces[hex].stop_at[printed.neighbours.index(neighbour)]
