"""The fewest clicks that make a game's moves, each as the XPath of what is clicked, for any browser's driver."""

from dataclasses import dataclass
from functools import cache

from mag18 import BuyRailCar, Game, GreedyBot, LayTile, Move, Pass, PayDividend, PlaceStation, RunTrains
from tests.e2e.browser.games import as_offered

SEED = 1
PROMPT = "//*[@aria-label='What happens next']"


@dataclass(frozen=True)
class Slide:
    """A slider, moved to one of its positions. That counts as a click."""

    path: str
    position: int


@dataclass(frozen=True)
class Play:
    """Moves that the page sends together. Of the clicks, only the last sends anything."""

    before: Game
    moves: tuple[Move, ...]
    clicks: tuple[str | Slide, ...]


@cache
def seeded_game():
    """Each position of a game for two between greedy bots, with the move made there."""
    game, turns = Game.new(2, SEED), []
    while not game.is_over:
        turns.append((game, as_offered(game, GreedyBot().choose(game))))
        game = game.play(turns[-1][1])
    return turns


def plays():
    rest = seeded_game()
    while rest:
        count = _sent_together(rest)
        together, rest = rest[:count], rest[count:]
        yield Play(together[0][0], tuple(move for _, move in together), tuple(_clicks(together)))


def _sent_together(rest):
    def turn_of(game):
        return game.state.round_name, game.state.company

    own = [move for game, move in rest if game.state.company and turn_of(game) == turn_of(rest[0][0])]
    lead = next((count for count, move in enumerate(own) if not isinstance(move, Pass | BuyRailCar)), None)
    if lead is None or not isinstance(own[lead], RunTrains | PayDividend | PlaceStation):
        return 1
    return lead + 1 + (isinstance(own[lead], RunTrains) and own[lead + 1 :] == [Pass()])


def button(start):
    return f'{PROMPT}//button[starts-with(normalize-space(), "{start}") and not(@aria-disabled="true")]'


def _clicks(together):
    game, move = next((each for each in together if each[1] != Pass()), together[0])
    match move:
        case BuyRailCar() | RunTrains():
            moves, runs = tuple(move for _, move in together if move != Pass()), game.suggested_runs()
            if row := [run.moves for run in runs].index(moves):
                yield f"({PROMPT}//*[@class='runs']//button)[{row + 1}]"
            yield button("Run, and buy no train" if together[-1][1] == Pass() else "Run for")
            return
        case LayTile(hex, tile, rotation):
            yield f'//*[@aria-label="Build on {_place(game, hex)}"]'
            if move != _lays_on(game, hex)[0]:
                yield button(f"Tile {tile}, rotation {rotation}:")
        case PlaceStation(hex, city):
            label = f"Station in {_place(game, hex)}"
            yield f'//*[@aria-label="{label}" or @aria-label="{label}, city {city}"]'
        case PayDividend(total) if total != max(_dividends(game)):
            yield Slide(f"{PROMPT}//input[@aria-label='Dividend']", _dividends(game).index(total))
    yield button(game.describe(move).label)


def _place(game, hex):
    name = game.state.edition.hexes[hex].name
    return f"{name} ({hex})" if name else hex


def _lays_on(game, hex):
    return [move for move in game.legal_moves if isinstance(move, LayTile) and move.hex == hex]


def _dividends(game):
    return sorted(move.total for move in game.legal_moves if isinstance(move, PayDividend))


def clicks_of_version_1(game, move):
    """On that page each pass took a click, a tile was chosen and then turned, and a run's rail cars came with it."""
    match move:
        case BuyRailCar():
            return 0
        case LayTile(hex, tile, rotation):
            lays = _lays_on(game, hex)
            return 2 + (tile != lays[0].tile) + [lay.rotation for lay in lays if lay.tile == tile].index(rotation)
        case PlaceStation():
            return 2
        case PayDividend(total):
            return 1 + (total != max(_dividends(game)))
    return 1
