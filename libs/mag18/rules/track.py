"""The track step: laying tiles and spending terrain tokens (section 7)."""

from collections.abc import Iterator

from mag18.board import tile_face
from mag18.components import CONSTANTS, SUPPORTERS, TILES
from mag18.events import Event, TerrainTokenActivated, TileLaid
from mag18.moves import LayTile, Move, Pass, SpendTerrainToken
from mag18.refusal import Refusal
from mag18.refusals import (
    NoLayLeft,
    NoTerrainToken,
    NotInGame,
    SecondTileNotYellow,
    SecondUpgrade,
    TerrainTokenActive,
    TileNotConnected,
    TileNotInPhase,
    TileUsedUp,
)
from mag18.rules import supporters, tiles
from mag18.rules.money import pay, shortfall
from mag18.search.reach import reached_sides, reaches_side
from mag18.state import State
from mag18.words import BANK, Colour, Major, Phase, Purpose, Reason, Supporter

LAYS_PER_TURN = 2


def why_not_waiting(state: State) -> Reason | None:
    """Rules 6.2 and 17.6."""
    lays = state.this_turn.lays
    if lays == 0 or (supporters.at_hand(state, Supporter.GSVS) and state.phase is not Phase.YELLOW):
        return None
    if lays == LAYS_PER_TURN:
        return Reason.DONE
    return Reason.CANNOT_PAY if state.cash[state.actor] < CONSTANTS.second_tile_fee else None


def tile_suits_hex(state: State, move: LayTile) -> Refusal | None:
    """Rule 7.3, and points 2 to 5 of rule 7.4."""
    if move.hex not in state.edition.hexes:
        return NotInGame(f"hex {move.hex}")
    if move.tile not in state.edition.pieces:
        return NotInGame(f"tile {move.tile}")
    hex, old, tile = state.edition.hexes[move.hex], state.board.faces[move.hex], TILES[move.tile]
    return tiles.wrong_tile(hex, old, tile) or tiles.wrong_rotation(hex, old, tile, move.rotation)


def phase_allows_tile(state: State, move: LayTile) -> Refusal | None:
    """Rule 7.3."""
    colour = TILES[move.tile].colour
    return None if colour in state.phase_card.tile_colours else TileNotInPhase(move.tile, colour, state.phase)


def lay_is_within_allowance(state: State, move: LayTile) -> Refusal | None:
    """Two tiles a turn, one upgrade at most (rule 7.1). GSvS gives an extra upgrade (rule 17.5)."""
    colour, turn = TILES[move.tile].colour, state.this_turn
    if move.supporter:
        suits = colour in SUPPORTERS[Supporter.GSVS].tile_colours
        refusal = supporters.may_help(state, move.supporter, Supporter.GSVS)
        return refusal or (None if suits else supporters.cannot_do_that(move.supporter))
    if turn.lays == LAYS_PER_TURN:
        return NoLayLeft()
    if colour is not Colour.YELLOW and turn.upgraded:
        return SecondUpgrade()
    if colour is not Colour.YELLOW and turn.lays and state.edition.second_tile_must_be_yellow:
        return SecondTileNotYellow()
    return None


def lay_is_affordable(state: State, move: LayTile) -> Refusal | None:
    """Rules 7.7 and 7.8."""
    terrain = 0 if state.this_turn.terrain_token_active else _terrain_cost(state, move)
    return shortfall(state, _fee(state, move) + terrain)


def tile_is_in_supply(state: State, move: LayTile) -> Refusal | None:
    """Rule 7.9."""
    return None if state.board.tiles_left(move.tile) else TileUsedUp(move.tile)


def tile_is_reached(state: State, move: LayTile) -> Refusal | None:
    """Point 1 of rule 7.4."""
    sides = tile_face(move.tile, move.rotation).sides
    return None if reaches_side(state.board, state.actor, move.hex, sides) else TileNotConnected(move.hex)


HEX_RULES = (phase_allows_tile, lay_is_within_allowance, lay_is_affordable)
"""These say the same of every tile that fits one hex, since all those are of one colour."""

LAY_RULES = (tile_suits_hex, *HEX_RULES, tile_is_in_supply, tile_is_reached)


def legal_lays(state: State) -> Iterator[LayTile]:
    """Every lay that `LAY_RULES` accept, read from the tables that they consult: filtering would be too slow."""
    board, edition = state.board, state.edition
    in_supply = {tile for tile in edition.pieces if board.tiles_left(tile)}
    reached = sorted(reached_sides(board, state.actor).items())
    for supporter in supporters.choices(state, Supporter.GSVS):
        for hex, sides in reached:
            fitting = tiles.fitting(edition.hexes[hex], board.faces[hex])
            if fitting and not any(rule(state, LayTile(hex, fitting[0][0], 0, supporter)) for rule in HEX_RULES):
                for tile, faces in fitting:
                    if tile in in_supply:
                        yield from [
                            LayTile(hex, tile, face.rotation, supporter) for face in faces if face.sides & sides
                        ]


def candidates(state: State) -> Iterator[Move]:
    """The moves of the track step other than `legal_lays`."""
    yield SpendTerrainToken()
    yield Pass()


def _fee(state: State, move: LayTile) -> int:
    return CONSTANTS.second_tile_fee if state.this_turn.lays and not move.supporter else 0


def _terrain_cost(state: State, move: LayTile) -> int:
    terrain = state.board.faces[move.hex].terrain
    return terrain.cost if terrain else 0


def lay(state: State, move: LayTile) -> Iterator[Event]:
    """SKEV gets the second tile's fee (rule 7.1), and SIK the terrain cost (rules 7.7 and 7.8)."""
    minor, face, terrain = state.minor, tile_face(move.tile, move.rotation), _terrain_cost(state, move)
    token_used = terrain > 0 and state.this_turn.terrain_token_active
    yield from supporters.record_use(state, move.supporter)
    yield TileLaid(
        minor=minor.number,
        hex=move.hex,
        tile=move.tile,
        rotation=move.rotation,
        upgrade=face.colour is not Colour.YELLOW,
        extra=move.supporter is not None,
        token_used=token_used,
        cities=tiles.renumbered_cities(state.board, move.hex, face),
    )
    yield from pay(minor.company, Major.SKEV, _fee(state, move), Purpose.SECOND_TILE)
    yield from pay(BANK if token_used else minor.company, Major.SIK, terrain, Purpose.TERRAIN)


def token_may_be_spent(state: State, move: SpendTerrainToken) -> Refusal | None:
    """Rule 7.8."""
    if not state.minor.terrain_tokens:
        return NoTerrainToken()
    return TerrainTokenActive() if state.this_turn.terrain_token_active else None


def spend_token(state: State, move: SpendTerrainToken) -> Iterator[Event]:
    yield TerrainTokenActivated(state.minor.number, spent=True)
