"""Section 18, figure by figure. Anna has the first seat."""

from mag18.events import DividendPaid, Transferred
from mag18.game import Game
from mag18.moves import BuyRailCar, BuyTrain, DraftMinor, DraftShare, LayTile, Pass, SellShares
from mag18.refusals import NoRunUsesCars
from mag18.words import Major, Round, Step
from tests.mag18.positions import gains, happened, idle_until, offered, play, route, run

THE_RUN = run(route(2, "G14 H13"))


def figures(game):
    """Anna's cash, minor 4's cash and trains, and SKEV's price."""
    return game.state.cash["seat 1"], game.state.cash["minor 4"], game.minors[4].trains, game.majors[Major.SKEV].price


def until_minor_4(game, step):
    return idle_until(game, lambda state: (state.company, state.step) == ("minor 4", step))


def test_the_worked_example():
    game = Game.new(players=4, seed=10)
    assert figures(game) == (0, 0, (), 70)
    start_prices = {major.id: major.price for major in game.majors.values()}

    game = idle_until(game.play(DraftMinor(4)), lambda state: state.to_act == 1)
    game = until_minor_4(game.play(DraftShare(Major.SKEV)), Step.TRACK)
    assert (game.state.round_name, figures(game)) == ("OR 1.1", (0, 50, (2,), 70))

    game = play(game, LayTile("G14", "L32", 4), LayTile("H13", "4", 0))
    assert (figures(game), game.state.cash[Major.SKEV]) == ((0, 40, (2,), 70), 10)

    game = game.play(Pass())
    assert game.refusal(BuyRailCar(Major.GC)) == NoRunUsesCars((Major.GC,))
    assert game.value_run(THE_RUN.routes).revenue == 30 + 10
    game = game.play(THE_RUN)
    assert figures(game) == (20, 60, (2,), 70)

    assert offered(game, BuyTrain) == []
    game = game.play(Pass())
    assert figures(game) == (20, 60, (2,), 70)

    game = idle_until(game, lambda state: state.round is Round.STOCK)
    paid = [(payment.payee, payment.amount) for payment in happened(game, Transferred) if payment.payer == Major.SKEV]
    assert (paid, game.state.idle_rounds) == ([("seat 1", 1), ("bank", 9)], 1)
    assert figures(game) == (21, 60, (2,), 70)
    fallen = {id: price if id is Major.SKEV else price - 5 for id, price in start_prices.items()}
    assert {major.id: major.price for major in game.majors.values()} == fallen

    game = idle_until(game, lambda state: state.to_act == 1)
    assert (game.state.round_name, list(game.legal_moves)) == ("SR 2", [SellShares(Major.SKEV, 1), Pass()])

    game = until_minor_4(game, Step.RUN).play(THE_RUN)
    assert (game.state.round_name, figures(game)) == ("OR 2.1", (41, 80, (2,), 70))

    assert gains(game, BuyTrain(2)) == {"minor 4": -80, "LdStEG": 40, "bank": 40}
    game = game.play(BuyTrain(2))
    assert figures(game) == (41, 0, (2, 2), 70)

    game = idle_until(game, lambda state: state.round is Round.STOCK)
    dividends = {dividend.major: dividend.total for dividend in happened(game, DividendPaid)}
    assert (dividends[Major.SKEV], dividends[Major.LDSTEG], game.state.idle_rounds) == (0, 40, 0)
    assert figures(game) == (41, 0, (2, 2), 65)
    assert game.majors[Major.LDSTEG].price == start_prices[Major.LDSTEG]
