from collections import defaultdict
from itertools import islice
from random import Random

import pytest

from mag18.board import SIDES, mask, opposite
from mag18.search.reach import has_line, reached_sides, reached_stops, reaches_side, reaches_stop
from tests.mag18.search import plainly
from tests.mag18.search.positions import RIVAL, STANDARD, TWO_PLAYER, US, drawn, random_board

MAX_TRACES = 5000

# From F13 east to a junction on F15, whose other branch points south-west, and on to a loop F17, F19, E18.
JUNCTION = {"F13": ("57", 1), "F15": ("24", 4)}
LOOP = {**JUNCTION, "F17": ("87", 1), "F19": ("5", 1), "E18": ("5", 5)}


def test_a_minor_whose_home_has_no_track_reaches_only_its_home_hex():
    board = drawn({}, {"F13": US})
    assert reached_sides(board, US) == {"F13": mask(SIDES)}
    assert reached_stops(board, US) == {("F13", 0)}
    assert not has_line(board, US)


def test_a_loop_further_on_does_not_let_a_trace_come_back_through_a_junction():
    board = drawn(LOOP, {"F13": US})
    assert reached_stops(board, US) == {("F13", 0), ("F17", 0), ("F19", 0), ("E18", 0)}
    assert reached_sides(board, US)["F15"] == mask([1, 4])
    assert not reaches_side(board, US, "F15", mask([0]))


def test_a_station_beyond_the_junction_reaches_both_its_branches():
    assert reached_sides(drawn(LOOP, {"F19": US}), US)["F15"] == mask([0, 1, 4])


def test_a_trace_enters_a_blocked_city_and_ends_there():
    board = drawn({"E14": ("57", 1), "E16": ("9", 1), "E18": ("57", 1)}, {"E14": US, "E18": RIVAL})
    assert ("E18", 0) in reached_stops(board, US)
    assert reached_sides(board, US)["E18"] == mask([1])


def test_a_line_may_lead_to_a_mine_or_to_another_of_the_minors_stations():
    assert has_line(drawn({"B17": ("57", 0)}, {"B17": US}), US)
    assert has_line(drawn({"E14": ("57", 0), "F13": ("57", 0)}, {"E14": US, "F13": US}), US)


def test_track_that_only_comes_back_to_its_own_city_is_no_line():
    assert not has_line(drawn({"F13": ("5", 4), "F15": ("7", 0), "G14": ("7", 2)}, {"F13": US}), US)


@pytest.mark.parametrize("edition", [STANDARD, TWO_PLAYER], ids=lambda edition: edition.name)
@pytest.mark.parametrize(("hexes", "upgrades"), [(35, 0), (30, 1), (18, 2), (12, 3)])
def test_reach_is_what_listing_every_trace_finds(edition, hexes, upgrades):
    compared = 0
    for seed in range(60):
        board = random_board(Random(seed), edition, hexes, upgrades)
        stations = board.stations_of(US)
        traces = list(islice((trace for city in stations for trace in plainly.traces(board, US, city)), MAX_TRACES))
        if len(traces) == MAX_TRACES:
            continue
        compared += 1
        sides = defaultdict(int, {hex: mask(SIDES) for hex, _ in stations})
        for *_, hex, next_hex in (trace.hexes for trace in traces):
            side = edition.hexes[hex].neighbours.index(next_hex)
            sides[hex] |= 1 << side
            sides[next_hex] |= 1 << opposite(side)
        stops = {*stations, *(trace.stops[-1] for trace in traces)}

        assert reached_sides(board, US) == sides, seed
        assert reached_stops(board, US) == stops, seed
        assert has_line(board, US) == any(len(trace.stops) > 1 for trace in traces), seed
        for hex in board.tiles:
            asked = 1 << seed % 6
            assert reaches_side(board, US, hex, asked) == bool(sides[hex] & asked), seed
            assert reaches_stop(board, US, (hex, 0).__eq__) == ((hex, 0) in stops), seed
    assert compared > 40
