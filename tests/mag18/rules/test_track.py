"""Section 7. Sides are numbered clockwise from the south-west, and minor 10 is at home in Arad (H17)."""

import pytest

from mag18.components import TILES
from mag18.moves import LayTile, Pass, SpendTerrainToken
from mag18.refusals import (
    HexTakesNoTile,
    NotEnoughCash,
    NoTerrainToken,
    NotInGame,
    SecondTileNotYellow,
    SecondUpgrade,
    TerrainTokenActive,
    TileNotConnected,
    TileNotInPhase,
    TileUsedUp,
    TrackAcrossLake,
    TrackIntoBarrier,
    TrackLeadsNowhere,
    TrackNotKept,
    WrongRotation,
    WrongTileColour,
    WrongTileFamily,
)
from mag18.words import Colour, Phase, Reason, Step, of_minor
from tests.mag18.positions import TO_OFFBOARD, gains, idle_until, minor_at, offered, play, why_ended

GREEN, BROWN, GRAY = Phase.GREEN, Phase.BROWN, Phase.GRAY
HOME = LayTile("H17", "57", 0)
TOWN = LayTile("G18", "4", 0)
UPGRADE_HOME = LayTile("H17", "14", 0)


def at_track(minor=10, **position):
    return minor_at(Step.TRACK, minor, **position)


def rotations(game, hex, tile):
    return [lay.rotation for lay in offered(game, LayTile) if (lay.hex, lay.tile) == (hex, tile)]


def test_the_first_tile_is_free_and_the_second_pays_skev_ten():
    assert gains(at_track(), HOME) == {}
    assert gains(at_track(), HOME, TOWN) == {"minor 10": -10, "SKEV": 10}


def test_the_step_waits_for_a_second_tile_while_the_minor_has_ten_and_never_for_a_third():
    assert at_track(cash=10).play(HOME).state.step is Step.TRACK
    assert why_ended(at_track(cash=9).play(HOME), Step.TRACK) is Reason.CANNOT_PAY
    assert why_ended(play(at_track(), HOME, TOWN), Step.TRACK) is Reason.DONE


def test_the_second_tile_may_upgrade_the_first():
    assert play(at_track(phase=GREEN), HOME, UPGRADE_HOME).state.board.tiles == {"H17": ("14", 0)}


def test_only_one_tile_of_a_turn_may_be_an_upgrade():
    game = at_track(phase=GREEN, tiles={"H17": ("57", 0), "G18": ("4", 0)}).play(UPGRADE_HOME)
    assert game.refusal(LayTile("I16", "9", 0)) is None
    assert game.refusal(LayTile("G18", "88", 0)) == SecondUpgrade()


def test_by_house_rule_an_upgrade_has_to_come_first():
    game = at_track(phase=GREEN, options=["second_tile_yellow"], tiles={"H17": ("57", 0)})
    assert game.play(UPGRADE_HOME).refusal(TOWN) is None
    assert game.play(TOWN).refusal(UPGRADE_HOME) == SecondTileNotYellow()


def test_a_minor_with_no_track_can_lay_only_at_home():
    game = at_track()
    assert {lay.hex for lay in offered(game, LayTile)} == {"H17"}
    assert game.refusal(TOWN) == TileNotConnected("G18")


def test_a_tile_needs_track_on_a_side_that_is_reached():
    game = at_track(tiles={"H17": ("57", 0)})
    assert rotations(game, "G18", "4") == [0, 3]
    assert game.refusal(LayTile("G18", "4", 1)) == TileNotConnected("G18")


def test_a_trace_passes_through_a_mine_with_no_rail_car():
    assert at_track(lines=["H17 I18 I20"]).refusal(LayTile("J19", "3", 2)) is None


def test_a_trace_ends_at_an_offboard():
    assert at_track(lines=[TO_OFFBOARD]).refusal(LayTile("I14", "L32", 3)) == TileNotConnected("I14")


def test_a_trace_enters_a_blocked_city_and_goes_no_further():
    tiles, beyond = {"H17": ("57", 2), "G16": ("57", 2)}, LayTile("F15", "9", 2)
    assert at_track(tiles=tiles).refusal(beyond) is None
    blocked = at_track(tiles=tiles, stations={"G16": ["minor 11"]}, phase=GREEN)
    assert blocked.refusal(beyond) == TileNotConnected("F15")
    assert blocked.refusal(LayTile("G16", "14", 2)) is None


def test_a_trace_cannot_turn_back_at_a_junction():
    def forking(rotation):
        return at_track(tiles={"H17": ("57", 1), "H19": ("24", rotation)})

    assert {"G20", "H21"} <= {lay.hex for lay in offered(forking(1), LayTile)}
    assert {"I18", "H21"} & {lay.hex for lay in offered(forking(4), LayTile)} == {"H21"}


def test_a_trace_cannot_switch_at_a_crossing():
    game = at_track(tiles={"H17": ("57", 1), "H19": ("20", 0)})
    assert {"G20", "H21", "I18"} & {lay.hex for lay in offered(game, LayTile)} == {"H21"}


def test_a_loop_does_not_let_a_trace_come_back_through_a_junction():
    # On H19 a branch from G18 joins the line from Arad. Further east, H21 forks into a loop by G22 and H23.
    game = at_track(lines=["H17 H19 H21 G22 H23 H21 H19 G18"], tiles={"G18": ("4", 2)}, phase=GREEN)
    assert "H23" in {lay.hex for lay in offered(game, LayTile)}
    assert game.refusal(LayTile("F17", "4", 2)) == TileNotConnected("F17")


def test_a_tile_must_be_of_a_colour_that_the_phase_allows():
    assert at_track(tiles={"H17": ("57", 0)}, phase=GREEN).refusal(UPGRADE_HOME) is None
    assert at_track(tiles={"H17": ("57", 0)}).refusal(UPGRADE_HOME) == TileNotInPhase("14", "green", "yellow")


def test_a_tile_must_be_of_the_next_colour():
    assert at_track(phase=GRAY).refusal(UPGRADE_HOME) == WrongTileColour("H17", "14", "green", needs="yellow")
    game = at_track(phase=GRAY, tiles={"H17": ("57", 0)})
    assert game.refusal(LayTile("H17", "5", 0)) == WrongTileColour("H17", "5", "yellow", needs="green")


def test_red_and_gray_hexes_take_no_tile():
    game = at_track(lines=[TO_OFFBOARD, "H17 I18 I20"], phase=GRAY)
    assert game.refusal(LayTile("J15", "9", 0)) == HexTakesNoTile("J15", "red")
    assert game.refusal(LayTile("I20", "9", 0)) == HexTakesNoTile("I20", "gray")


def test_a_tile_and_its_hex_must_exist():
    assert at_track().refusal(LayTile("Z9", "57", 0)) == NotInGame("hex Z9")
    assert at_track().refusal(LayTile("H17", "1", 0)) == NotInGame("tile 1")


@pytest.mark.parametrize(
    ("hex", "family"),
    [
        ("E16", "7 8 9 16 19 20 23 24 25 26 27 28 29 30 31 39 40 41 42 43 44 45 46 47 70"),
        ("G18", "3 4 58 87 88 204 G17 L38"),
        ("H17", "5 6 57 14 15 619 611 455"),
        ("H23", "5 6 57 236 237 238 L34 L36"),
        ("G14", "L32 8858 8859 8860 8863 8864 8865 L17 X9"),
        ("E12", "L33 209 L35 L37"),
    ],
)
def test_each_hex_takes_the_tiles_of_its_family(hex, family):
    before = {Colour.YELLOW: {}, Colour.GREEN: {hex: ("9", 0)}, Colour.BROWN: {hex: ("20", 0)}}
    games = [at_track(tiles=tiles) for tiles in (*before.values(), {hex: ("47", 0)})]
    accepted = {
        tile
        for tile in TILES
        for game in games
        if not isinstance(game.refusal(LayTile(hex, tile, 0)), WrongTileFamily | WrongTileColour)
    }
    assert accepted == set(family.split())


def test_a_town_tile_does_not_go_on_a_city():
    assert at_track().refusal(LayTile("H17", "4", 0)) == WrongTileFamily("H17", "4")


def test_an_upgrade_keeps_the_sides_of_a_stop():
    game = at_track(phase=GREEN, tiles={"H17": ("57", 0)})
    assert rotations(game, "H17", "14") == [0, 2, 3, 5]
    assert game.refusal(LayTile("H17", "14", 1)) == TrackNotKept("H17")


def test_an_upgrade_keeps_each_piece_of_track_and_not_just_its_ends():
    game = at_track(phase=GREEN, tiles={"H17": ("57", 1), "H15": ("9", 1)})
    assert game.refusal(LayTile("H15", "19", 1)) is None
    assert game.refusal(LayTile("H15", "16", 1)) == TrackNotKept("H15")


def test_track_may_not_lead_off_the_map():
    game = at_track(13)
    assert rotations(game, "I2", "57") == [2, 5]
    assert game.refusal(LayTile("I2", "57", 0)) == TrackLeadsNowhere("I2", 0)


def test_track_may_lead_into_a_blank_side_of_a_tile_but_not_of_a_red_or_gray_hex():
    assert at_track(tiles={"G18": ("4", 1)}).refusal(HOME) is None
    game = minor_at(Step.BUY_TRAIN, 3, players=2).play(Pass())
    assert game.refusal(LayTile("B3", "57", 2)) is None
    assert game.refusal(LayTile("B3", "57", 0)) == TrackLeadsNowhere("B3", 3)


def test_track_may_not_lead_into_a_barrier():
    game = at_track(15, options=["new_minors_challenge"])
    assert game.refusal(LayTile("C8", "57", 1)) is None
    assert game.refusal(LayTile("C8", "6", 4)) == TrackIntoBarrier("C8", 0)


def test_track_keeps_to_one_shore_of_lake_balaton():
    game = at_track(3, tiles={"E10": ("57", 0)})
    assert (rotations(game, "F9", "7"), rotations(game, "F9", "8")) == ([2], [1])
    assert game.refusal(LayTile("F9", "9", 0)) == TrackAcrossLake("F9")


def test_buda_and_pest_takes_its_yellow_tile_one_way_round_and_it_is_no_upgrade():
    game = at_track(1)
    assert game.refusal(LayTile("E12", "L33", 3)) == WrongRotation("L33", 3, allowed=(2,))
    assert not game.play(LayTile("E12", "L33", 2)).state.this_turn.upgraded


@pytest.mark.parametrize("rotation", [-1, 6])
def test_a_rotation_is_from_0_to_5_and_those_that_look_alike_are_all_legal(rotation):
    assert rotations(at_track(), "H17", "57") == [0, 1, 2, 3, 4, 5]
    assert at_track().refusal(LayTile("H17", "57", rotation)) == WrongRotation("57", rotation, (0, 1, 2, 3, 4, 5))


def test_sik_is_paid_for_the_terrain_under_the_first_tile_only():
    mountain = LayTile("H19", "9", 1)
    assert gains(at_track(tiles={"H17": ("57", 1)}), mountain) == {"minor 10": -20, "SIK": 20}
    assert gains(at_track(lines=["H17 H19 H21"], phase=GREEN), LayTile("H19", "23", 1)) == {}


@pytest.mark.parametrize(
    ("minor", "yellow", "green"),
    [(4, LayTile("G14", "L32", 4), LayTile("G14", "8859", 0)), (1, LayTile("E12", "L33", 2), LayTile("E12", "209", 2))],
)
def test_upgrading_a_double_city_to_green_costs_twenty(minor, yellow, green):
    game = at_track(minor, phase=GREEN).play(yellow)
    assert gains(game, green) == {of_minor(minor): -30, "SIK": 20, "SKEV": 10}


def test_a_minor_must_be_able_to_pay_both_fee_and_terrain():
    home, mountain = LayTile("H17", "57", 1), LayTile("H19", "9", 1)
    assert at_track(cash=30).play(home).refusal(mountain) is None
    assert at_track(cash=29).play(home).refusal(mountain) == NotEnoughCash(needs=30, has=29)


def test_a_token_has_the_bank_pay_one_terrain_cost_and_never_the_fee():
    home, mountain = LayTile("H23", "57", 1), LayTile("H25", "9", 1)
    game = at_track(12).play(SpendTerrainToken())
    assert gains(game, home) == {"bank": -10, "SIK": 10}
    assert gains(game.play(home), mountain) == {"minor 12": -30, "SIK": 20, "SKEV": 10}
    second = {"minor 12": -10, "bank": -20, "SIK": 20, "SKEV": 10}
    assert gains(game.play(home), SpendTerrainToken(), mountain) == second


def test_a_token_stays_active_over_a_tile_with_no_terrain_cost():
    game = play(at_track(13), SpendTerrainToken(), LayTile("I2", "6", 2))
    assert gains(game, LayTile("I4", "9", 1)) == {"minor 13": -10, "SKEV": 10, "bank": -10, "SIK": 10}


def test_a_minor_spends_only_tokens_that_it_has_and_one_at_a_time():
    assert at_track(10).refusal(SpendTerrainToken()) == NoTerrainToken()
    game = at_track(12).play(SpendTerrainToken())
    assert game.minors[12].terrain_tokens == 1
    assert game.refusal(SpendTerrainToken()) == TerrainTokenActive()


def test_an_active_token_that_is_not_used_is_lost():
    game = play(at_track(6), SpendTerrainToken(), Pass())
    game = idle_until(game, lambda state: state.company == "minor 6" and state.step is Step.TRACK)
    assert game.minors[6].terrain_tokens == 0
    assert game.describe(LayTile("B17", "57", 0)).cost == 10


def test_a_piece_on_the_map_is_unavailable_for_both_its_faces():
    def laid(count):
        elsewhere = dict.fromkeys(["E8", "E16"][:count], ("16", 0))
        return at_track(phase=GREEN, tiles={"H17": ("57", 1), "H15": ("9", 1)} | elsewhere)

    assert laid(1).refusal(LayTile("H15", "19", 1)) is None
    assert laid(2).refusal(LayTile("H15", "19", 1)) == TileUsedUp("19")


def test_a_replaced_tile_returns_to_the_supply_at_once_with_both_faces():
    game = at_track(phase=GREEN, tiles={"H17": ("57", 0)})
    assert game.state.board.tiles_left("5") == 9
    board = game.play(UPGRADE_HOME).state.board
    assert (board.tiles_left("5"), board.tiles_left("57")) == (10, 10)


def test_the_stations_of_buda_and_pest_follow_their_track_and_then_share_one_city():
    game = at_track(1, phase=GREEN, stations={("E12", 0): ["SIK"]}).play(LayTile("E12", "L33", 2))
    assert (game.state.board.stations["E12", 0], game.state.board.stations["E12", 1]) == (("minor 1",), ("SIK",))
    assert set(game.play(LayTile("E12", "209", 2)).state.board.stations["E12", 0]) == {"minor 1", "SIK"}


def test_a_lone_station_goes_to_the_city_of_l32_that_has_track_whoever_owns_it():
    assert at_track(4).play(LayTile("G14", "L32", 4)).state.board.stations_of("minor 4") == [("G14", 0)]
    game = at_track(lines=["H17 H15"], tiles={"H15": ("8", 2)}, stations={("G14", 1): ["SIK"]})
    assert game.play(LayTile("G14", "L32", 3)).state.board.stations_of("SIK") == [("G14", 0)]


def test_two_stations_keep_their_numbers_on_l32_and_part_ways_on_green():
    game = at_track(4, phase=GREEN, stations={("G14", 0): ["SIK"]}).play(LayTile("G14", "L32", 4))
    assert game.state.board.stations_of("minor 4") == [("G14", 1)]
    board = game.play(LayTile("G14", "8859", 0)).state.board
    assert [board.stop(*board.stations_of(company)).edges for company in ("SIK", "minor 4")] == [(0, 3), (1, 4)]
