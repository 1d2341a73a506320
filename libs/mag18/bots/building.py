"""Where the greedy bot lays tiles and places stations. It judges a hex by its neighbours and searches no runs."""

from functools import cache

from mag18.board import SIDES, Face, opposite, tile_face
from mag18.components import CONSTANTS, Hex
from mag18.edition import Edition
from mag18.game import Game
from mag18.moves import LayTile, Move, PlaceStation, SpendTerrainToken, UseSupporter
from mag18.search.reach import reached_sides
from mag18.state import State
from mag18.words import Colour, StopKind, Supporter

PROMISE = {StopKind.CITY: 20, StopKind.TOWN: 12, StopKind.OFFBOARD: 30, StopKind.MINE: 25}
"""What a line to a stop of each kind is expected to add to a run."""

FADING = 0.4
"""The part of a stop's promise that is left one hex further from it."""

WEIGHT_OF_COST = 0.25
"""A tile is paid for once and earns in every round."""


def lays(game: Game) -> dict[Move, float]:
    """Each lay by what it adds, less its cost. A terrain token comes first if the best lay can use one."""
    state = game.state
    reached = reached_sides(state.board, state.actor)
    gains = {move: _gain(state, move, reached[move.hex]) for move in game.legal_moves if isinstance(move, LayTile)}
    best = max(gains, key=gains.__getitem__, default=None)
    if best and _terrain_cost(state, best):
        for token in UseSupporter(Supporter.FJ), SpendTerrainToken():
            if game.refusal(token) is None:
                return {token: gains[best]}
    return dict(gains.items())


def _gain(state: State, move: LayTile, reached: int) -> float:
    """The rise in the hex's revenue, which counts twice with a station there, and the prospects of each new line."""
    hex, old, new = state.edition.hexes[move.hex], state.board.faces[move.hex], tile_face(move.tile, move.rotation)
    has_station = any(state.actor in state.board.stations.get((hex.id, city), ()) for city in range(len(old.stops)))
    revenue = (_revenue(state, new) - _revenue(state, old)) * (2 if has_station else 1)
    known = old.sides if has_station else reached
    prospects = sum([_prospect(state, hex, side) for side in _onward(new, reached) if not known >> side & 1])
    fee = CONSTANTS.second_tile_fee if state.this_turn.lays and not move.supporter else 0
    return revenue + prospects - WEIGHT_OF_COST * (fee + _terrain_cost(state, move))


def _terrain_cost(state: State, move: LayTile) -> int:
    terrain = state.board.faces[move.hex].terrain
    return terrain.cost if terrain and not state.this_turn.terrain_token_active else 0


def _revenue(state: State, face: Face) -> int:
    return face.stops[0].value(state.phase) if face.stops else 0


@cache
def _onward(face: Face, reached: int) -> frozenset[int]:
    """The sides to which the face's track leads from those that are reached."""
    ways = [*face.track, *(stop.edges for stop in face.stops)]
    return frozenset(side for way in ways if any(reached >> end & 1 for end in way) for side in way)


def _prospect(state: State, hex: Hex, side: int) -> float:
    """What lies beyond a side: most if track is there to meet it, and least if a tile is in the way."""
    neighbour = hex.neighbours[side]
    assert neighbour is not None
    face, promise = state.board.faces[neighbour], _promise(state.edition)[neighbour]
    if face.sides >> opposite(side) & 1:
        return max(promise, _revenue(state, face), PROMISE[StopKind.TOWN])
    return promise * (0.6 if face.colour is Colour.WHITE else 0.2)


@cache
def _promise(edition: Edition) -> dict[str, float]:
    """By hex, the promise of its own stop, or else what is left of its neighbours'."""
    own = {id: PROMISE[hex.stops[0].kind] if hex.stops else 0 for id, hex in edition.hexes.items()}
    return {
        id: own[id] or FADING * max(own.get(hex.neighbours[side] or id, 0) for side in SIDES)
        for id, hex in edition.hexes.items()
    }


def stations(game: Game) -> dict[Move, float]:
    """A minor takes a rich city with several lines. A major keeps its cash for dividends."""
    state = game.state
    if not state.minor_is_operating or len(state.minor.trains) < CONSTANTS.train_limit:
        return {}
    return {move: _worth(game, move) for move in game.legal_moves if isinstance(move, PlaceStation)}


def _worth(game: Game, move: PlaceStation) -> float:
    city = game.state.board.stop((move.hex, move.city))
    return city.value(game.state.phase) * (len(city.edges) - 1) - game.describe(move).cost
