"""Which tiles fit a hex, whoever lays them (rules 7.3 to 7.6), and where its stations then go (rule 7.10)."""

from collections.abc import Hashable
from functools import cache

from mag18.board import SIDES, Board, Face, tile_face
from mag18.components import TILES, Hex, Tile
from mag18.refusal import Refusal
from mag18.refusals import (
    HexTakesNoTile,
    TrackAcrossLake,
    TrackIntoBarrier,
    TrackLeadsNowhere,
    TrackNotKept,
    WrongRotation,
    WrongTileColour,
    WrongTileFamily,
)
from mag18.words import Colour

NEXT_COLOUR = {
    Colour.WHITE: Colour.YELLOW,
    Colour.YELLOW: Colour.GREEN,
    Colour.GREEN: Colour.BROWN,
    Colour.BROWN: Colour.GRAY,
}


def wrong_tile(hex: Hex, old: Face, tile: Tile) -> Refusal | None:
    """A tile must be of the next colour, and of the hex's family (rule 7.3)."""
    if old.colour not in NEXT_COLOUR:
        return HexTakesNoTile(hex.id, old.colour)
    if tile.colour is not NEXT_COLOUR[old.colour]:
        return WrongTileColour(hex.id, tile.id, tile.colour, needs=NEXT_COLOUR[old.colour])
    same_kind = [stop.kind for stop in tile.stops[:1]] == [stop.kind for stop in hex.stops[:1]]
    return None if same_kind and tile.label == _label(hex.label, tile.colour) else WrongTileFamily(hex.id, tile.id)


@cache
def _label(label: str | None, colour: Colour) -> str | None:
    """A labelled hex takes plain tiles in a colour that has none of its own, as a K city does in yellow."""
    return label if any(tile.label == label and tile.colour is colour for tile in TILES.values()) else None


def wrong_rotation(hex: Hex, old: Face, tile: Tile, rotation: int) -> Refusal | None:
    """Points 2 to 5 of rule 7.4."""
    allowed = SIDES if tile.fixed_rotation is None else (tile.fixed_rotation,)
    if rotation not in allowed:
        return WrongRotation(tile.id, rotation, tuple(allowed))
    new = tile_face(tile.id, rotation)
    if not _keeps_track(old, new):
        return TrackNotKept(hex.id)
    for side in SIDES:
        if new.sides >> side & 1 and side not in hex.open_edges:
            return TrackIntoBarrier(hex.id, side) if side in hex.barrier_edges else TrackLeadsNowhere(hex.id, side)
    if any((a in shore) != (b in shore) for shore in hex.lake_shores for a, b in new.track):
        return TrackAcrossLake(hex.id)
    return None


def _keeps_track(old: Face, new: Face) -> bool:
    if old.sides & ~new.sides:
        return False
    pieces_kept = all(b in new.onward[a] for a, b in old.track)
    return pieces_kept and all(len({new.stop_at[side] for side in stop.edges}) <= 1 for stop in old.stops)


@cache
def fitting(hex: Hex, old: Face) -> tuple[tuple[str, tuple[Face, ...]], ...]:
    """Each tile that the two rules above let onto the hex, with its faces."""
    tiles = []
    for tile in TILES.values():
        if wrong_tile(hex, old, tile) is None:
            faces = [tile_face(tile.id, turn) for turn in SIDES if wrong_rotation(hex, old, tile, turn) is None]
            if faces:
                tiles.append((tile.id, tuple(faces)))
    return tuple(tiles)


def renumbered_cities(board: Board, hex: str, new: Face) -> tuple[int, ...]:
    """The new number of each city of a double hex, or nothing if they keep their numbers (rule 7.10)."""
    old = board.faces[hex]
    if len(old.stops) < 2:
        return ()
    if len(new.stops) == 1:
        return (0, 0)
    if old.sides:
        # The first city of a double hex has track if either has.
        swapped = new.stop_at[old.stops[0].edges[0]] == 1
    else:
        swapped = (hex, 1) in board.stations and (hex, 0) not in board.stations
    return (1, 0) if swapped else ()


def outcome_of(board: Board, hex: str, tile: str, rotation: int) -> Hashable:
    """Equal for two rotations of a tile that leave the same track, with each station on the same piece of it."""
    face = tile_face(tile, rotation)
    stations = board.with_tile(hex, tile, rotation, renumbered_cities(board, hex, face)).stations
    stops = ((frozenset(stop.edges), stations.get((hex, number))) for number, stop in enumerate(face.stops))
    return tile, frozenset(map(frozenset, face.track)), frozenset(stops)
