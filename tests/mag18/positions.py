"""Positions built to order, so that a test mentions only what matters to it.

Seat 1 is to act. Unless a test says otherwise, every major stands at 70 and nobody has cash or shares. The only
other minor is seat 2's minor 11. It goes next, so play stops as soon as the turn under test is over.
"""

from collections import defaultdict
from dataclasses import replace

import pytest

from mag18.board import SIDES, Board, tile_face
from mag18.bots import neutral_move
from mag18.components import MINORS, TILES
from mag18.events import RulesVersion, StepEnded
from mag18.game import Game
from mag18.moves import Route, RunTrains
from mag18.refusal import Refused
from mag18.state import MajorState, OperatingRound
from mag18.words import BANK, Colour, Major, Option, Phase, Round, Seat, Step, of_minor, of_seat

# Lines from Arad (H17), the home of minor 10. Towns earn 10 and cities 20, or 30 where three or four lines meet.
TO_OFFBOARD = "H17 I16 J15"
TO_MINE_AND_TOWN = "H17 I18 I20 J19"
TO_TWO_TOWNS = "H17 H15 H13 H11"
TO_CITY_AND_OFFBOARD = "H17 H19 H21 H23 H25 I26"
NORTH = "H17 G18 F17 E18 D17 C16 B15 B17"
"""City, town, town, city, town, city, town, city."""


def minor_at(step, minor=10, *, cash=50, trains=(2,), other_trains=(2,), **table):
    """A minor of seat 1, in one step of its turn."""
    state = _table({minor: (Seat(1), trains), 11: (Seat(2), other_trains)}, **table)
    return _turn(state, of_minor(minor), step, cash)


def major_at(step, major=Major.SIK, *, cash=50, held=(2,), **table):
    """A major whose shares are `held` by the seats in order, in one step of its turn."""
    return _turn(_table({11: (Seat(2), (2,))}, shares={major: held}, **table), major, step, cash)


def stock_round(cash=0, *, others_cash=0, **table):
    """The first turn of stock round 2."""
    state = _table({11: (Seat(2), (2,))}, **table)
    game = Game(replace(state, round=Round.STOCK, step=Step.STOCK, to_act=Seat(1)))
    return with_cash(game, {of_seat(seat): cash if seat == 1 else others_cash for seat in state.edition.seats})


def _turn(state, company, step, cash):
    order = tuple(dict.fromkeys((company, of_minor(11), *state.market_order)))
    operating = OperatingRound(1, state.phase_card.operating_rounds, order)
    state = replace(state, round=Round.OPERATING, operating=operating, company=company, step=step, to_act=Seat(1))
    return with_cash(Game(state), {company: cash})


def _table(
    minors,
    players=4,
    options=(),
    old_rules=(),
    phase=Phase.YELLOW,
    shares=(),
    prices=(),
    supporters=(),
    lines=(),
    tiles=(),
    stations=(),
):
    """`supporters` are seat 1's. `stations` maps a hex, or a hex and a city, to the companies there."""
    options = (*options, Option.SUPPORTERS) if supporters else options
    state = Game.new(players, options=options, rules_version=RulesVersion(old_rules=old_rules)).state
    edition, shares, prices = state.edition, dict(shares), dict(prices)
    board = Board.printed(edition)
    for hex, tile in (_tiles_along(board, lines) | dict(tiles)).items():
        board = board.with_tile(hex, *tile)
    for number in minors:
        home = MINORS[number].home[edition.name]
        board = board.with_station((home.hex, home.city), of_minor(number))
    for place, companies in dict(stations).items():
        for company in companies:
            board = board.with_station((place, 0) if isinstance(place, str) else place, company)
    majors = {id: _major(edition, id, prices.get(id, 70), shares.get(id, ())) for id in edition.majors}
    return replace(
        state,
        board=board,
        turn=2,
        phase=phase,
        minors={n: replace(state.minors[n], owner=owner, trains=trains) for n, (owner, trains) in minors.items()},
        majors=majors,
        market_order=tuple(sorted(majors, key=lambda id: -majors[id].price)),
        supporters=dict.fromkeys(supporters, Seat(1)),
    )


def _major(edition, id, price, held):
    shares = dict.fromkeys(edition.seats, 0) | dict(zip(edition.seats, held, strict=False))
    largest = max(shares, key=shares.get)
    return MajorState(id, price, largest if shares[largest] >= 2 else None, shares)


def _tiles_along(board, lines):
    """For each white hex on the lines, the humblest tile that carries them all."""
    hexes, ways = board.edition.hexes, defaultdict(list)
    for line in map(str.split, lines):
        for index, hex in enumerate(line):
            ends = line[max(index - 1, 0) : index] + line[index + 1 : index + 2]
            ways[hex].append([hexes[hex].neighbours.index(end) for end in ends])
    return {hex: _tile_with(hexes[hex], ways[hex]) for hex in ways if hexes[hex].colour is Colour.WHITE}


def _tile_with(hex, ways):
    for tile in TILES.values():
        if [stop.kind for stop in tile.stops] == [stop.kind for stop in hex.stops]:
            for face in (tile_face(tile.id, rotation) for rotation in SIDES):
                pieces = [*face.track, *(stop.edges for stop in face.stops)]
                if all(any(set(way) <= set(piece) for piece in pieces) for way in ways):
                    return tile.id, face.rotation
    raise AssertionError(f"no tile for {ways} on {hex.id}")


def changed(game, **fields):
    return Game(replace(game.state, **fields))


def with_cash(game, amounts):
    """The bank makes up the difference."""
    cash = {**game.state.cash, **amounts}
    return changed(game, cash=cash | {BANK: cash[BANK] - sum(cash.values())})


def play(game, *moves):
    for move in moves:
        game = game.play(move)
    return game


def idle_until(game, reached):
    """Play neutral moves until `reached(state)`, or to the end."""
    while not game.is_over and not reached(game.state):
        game = game.play(neutral_move(game))
    return game


def drafted(players=4, **setup):
    """A real game at the start of its first operating round."""
    return idle_until(Game.new(players, **setup), lambda state: state.round is Round.OPERATING)


def route(train, line, to=None):
    """A route along a line, which may stop short at the hex `to`."""
    hexes = line.split()
    return Route(train, tuple(hexes[: hexes.index(to) + 1] if to else hexes))


def run(*routes):
    return RunTrains(routes)


def gains(game, *moves):
    """How the moves, and all that follows by itself, change each holder's cash."""
    before, after = game.state.cash, play(game, *moves).state.cash
    return {holder: after[holder] - before[holder] for holder in before if after[holder] != before[holder]}


def happened(game, kind):
    """The events of one kind since the position was built."""
    return [event for event in game.events if isinstance(event, kind)]


def why_ended(game, step):
    """Why the step first ended, or None if it has not."""
    return next((event.reason for event in happened(game, StepEnded) if event.step is step), None)


def offered(game, kind):
    return [move for move in game.legal_moves if isinstance(move, kind)]


def raised(call, *arguments, **keywords):
    """The refusal that a call raises."""
    with pytest.raises(Refused) as caught:
        call(*arguments, **keywords)
    return caught.value.refusal
