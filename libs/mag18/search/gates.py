"""Numbers for the sides of a map's hexes, so that the searches can work on small integers.

A *gate* is one side of one hex. The gate that faces it, in the neighbouring hex, is `gate ^ 1`, and `gate >> 1` numbers
the border between the two.
"""

from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from mag18.board import opposite
from mag18.components import BOX, PrintedEdition


class Gates(NamedTuple):
    of_hex: Mapping[str, tuple[int, ...]]
    """By hex, then by side."""
    where: Mapping[int, tuple[str, int]]
    """The hex and side of each gate."""


def _number(edition: PrintedEdition) -> Gates:
    gates: dict[tuple[str, int], int] = {}
    unused = count(step=2)
    for hex in edition.hexes:
        for side, neighbour in enumerate(hex.neighbours):
            facing = gates.get((neighbour, opposite(side))) if neighbour else None
            gates[hex.id, side] = next(unused) if facing is None else facing ^ 1
    of_hex = {hex.id: tuple(gates[hex.id, side] for side in range(6)) for hex in edition.hexes}
    return Gates(of_hex, {gate: where for where, gate in gates.items()})


GATES = {name: _number(edition) for name, edition in BOX.editions.items()}
BORDER_COUNT = max(max(gates.where) for gates in GATES.values()) // 2 + 1
"""Every border's number is below this."""
