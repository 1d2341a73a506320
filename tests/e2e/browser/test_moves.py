import re
from typing import get_args

import pytest
from playwright.async_api import expect

import mag18
from mag18 import Game, GreedyBot, Major, Move, Option, Step, Supporter
from mag18_api.convert import from_proto
from mag18_table.commands import SeatPlan
from mag18_table.settings import TableSettings
from tests.e2e.browser.games import as_offered, first_position, seated_at

VARIANTS = (Option.NEW_MINORS_CHALLENGE, Option.NEW_MAJOR, Option.SUPPORTERS)
KINDS = {*get_args(Move), *Supporter} - {mag18.UseSupporter}
"""Each type of move, and the help of each supporter."""


def kind(move):
    helper = None if isinstance(move, mag18.DraftSupporter) else getattr(move, "supporter", None)
    return helper or type(move)


def curious_move(game, untried):
    """A move of an untried kind, if there is one. Otherwise play on, and leave CIWL's director alone in the pool."""
    legal = game.legal_moves
    if new := [move for move in legal if kind(move) in untried]:
        return new[-1]
    if mag18.BuyDirectorCertificate in untried:
        for move in (mag18.DraftShare(Major.CIWL), mag18.BuyShare(Major.CIWL)):
            if move in legal and not game.majors[Major.CIWL].shares[game.to_act]:
                return move
        if game.state.step is Step.STOCK:
            return mag18.Pass()
    return mag18.EndGame() if untried == {mag18.EndGame} else GreedyBot().choose(game)


def place(verb, hex):
    return re.compile(rf"^{verb} (.* \()?{hex}\b")


async def click_through(visitor, game, move):
    button = visitor.button(re.compile(f"^{re.escape(game.describe(move).label)}( · [^:]*)?(:.*)?$"))
    match move:
        case mag18.LayTile(hex, tile, rotation):
            await visitor.click(place("Build on", hex), re.compile(f"^Tile {tile}, rotation {rotation}:"))
            await expect(visitor.page.locator(".preview > g > g")).to_have_attribute(
                "aria-label", re.compile(f"^{hex}, .*tile {tile} at rotation {move.rotation}")
            )
        case mag18.PlaceStation(hex):
            for city in await visitor.button(place("Station in", hex)).all():
                if not await button.count():
                    await city.click()
        case mag18.BuyRailCar() | mag18.RunBest():
            await pick_by_hand(visitor)
        case mag18.RunTrains(routes):
            await pick_by_hand(visitor)
            await trace(visitor, game, routes)
            button = visitor.button(f"Run these for {game.value_run(routes).total} Ft")
        case mag18.BuyTrainFromMinor(train, seller, price):
            option = visitor.page.get_by_role("option", name=f"{train}-train of minor {seller} (")
            await visitor.prompt.get_by_label("Train", exact=True).select_option(await option.get_attribute("value"))
            await visitor.prompt.get_by_label("Price").fill(str(price))
            button = visitor.button(re.compile("^(Offer|Buy from your own minor)$"))
        case mag18.ScrapTrain():
            await visitor.prompt.get_by_text("Scrap a train first").click()
            await button.click()
            button = visitor.button("Scrap it")
        case mag18.Pass() if game.state.step is Step.SCRAP:
            button = visitor.button(re.compile("^(Pick routes by hand|Keep the trains)$"))
        case mag18.PayDividend(total):
            totals = sorted(each.total for each in game.legal_moves if isinstance(each, mag18.PayDividend))
            await visitor.page.get_by_role("slider", name="Dividend").fill(str(totals.index(total)))
        case mag18.EndGame():
            await visitor.open_tab("More")
            await visitor.click("Propose to end now")
            button = visitor.button("Propose it")
    await button.click()


async def pick_by_hand(visitor):
    if not await visitor.button("Back to the best runs").count():
        await visitor.click("Pick routes by hand")


async def trace(visitor, game, routes):
    """Plain track with one way on is followed by the page, so only the hexes that it offers are clicked."""
    idle = list(game.state.minor.trains)
    for route in routes:
        number = idle.index(route.train)
        idle[number] = None
        await visitor.click(re.compile(f"^Route {number + 1}:"), place("Start at", route.hexes[0]))
        for hex in route.hexes[1:]:
            if await visitor.button(place("On to", hex)).count():
                await visitor.click(place("On to", hex))


async def last_move(player, game_id, version):
    entry = await anext(player.client.views.history(game_id, newest_first=True, min_version=version))
    return from_proto(entry.command.play_move.move, Move), entry.lines[0].text


@pytest.mark.timeout(900)
async def test_every_kind_of_move_can_be_clicked_while_another_browser_watches(visit, new_player):
    ada, game, untried = await new_player(), Game.new(3, 5, VARIANTS), set(KINDS)
    seats = [SeatPlan(ada.account_id)] * 3
    game_id = (await ada.client.games.create(3, TableSettings(VARIANTS), seats=seats, hotseat=True, seed=5)).game_id
    version = (await ada.client.games.start(game_id)).version
    player, watcher = await visit(ada, f"games/{game_id}"), await visit(await new_player(), f"games/{game_id}")
    player.expect_failed_calls()  # Half a route is not a legal run.
    while untried:
        move, version = as_offered(game, curious_move(game, untried)), version + 1
        if kind(move) in untried:
            untried.remove(kind(move))
            await player.shows_version(version - 1)
            await click_through(player, game, move)
            await player.shows_version(version)
            played, told = await last_move(ada, game_id, version)
            assert played == move
            await watcher.shows_version(version)
            await expect(watcher.page.locator(".log li").first).to_contain_text(told)
            await expect(watcher.prompt.get_by_role("button")).to_have_count(0)
        else:
            await ada.client.games.play(await ada.client.views.get(game_id), move)
        game = game.play(move)
    await expect(watcher.prompt).to_contain_text(f"{max(game.scores.values()):,} Ft")
    drawn = await watcher.page.locator(".board [data-company]").count()
    assert drawn == sum(map(len, game.state.board.stations.values()))


def a_car_gains(state):
    return state.step is Step.RUN and not state.this_turn.cars and Game(state).suggested_runs()[0].net_gain > 0


async def test_a_best_run_is_drawn_with_its_cars_gain_and_made_in_one_click(visit, new_player):
    ada, game = await new_player(), first_position(a_car_gains)
    view, (best, plain) = await seated_at(game, [ada, ada]), game.suggested_runs()
    player = await visit(ada, f"games/{view.game_id}")
    await expect(player.prompt).to_contain_text(f"{best.total} FtRABAcosts {best.cost}, +{best.net_gain} net")
    for run, name in ((plain, "no rail car"), (best, "RABA")):
        await player.page.locator(".runs").get_by_role("button", name=name).click()
        hexes = sorted({hex for route in run.routes for hex in route.hexes})
        drawn = "[...document.querySelectorAll('[data-hex]:has([data-route])')].map((hex) => hex.dataset.hex).sort()"
        await player.page.wait_for_function(f"(hexes) => String({drawn}) === String(hexes)", arg=hexes)
    await player.click(f"Run for {best.total} Ft paying {best.cost} Ft for RABA")
    await player.shows_version(view.version + 2)
    assert (await last_move(ada, view.game_id, view.version + 2))[0] == best.moves[-1]


async def test_a_run_picked_by_hand_is_judged_by_the_server(visit, new_player):
    ada, game = await new_player(), first_position(a_car_gains)
    view = await seated_at(game, [ada, ada])
    player = await visit(ada, f"games/{view.game_id}")
    player.expect_failed_calls()
    await player.click("Pick routes by hand", re.compile("^Buy the RABA rail car"))
    await expect(player.prompt).to_contain_text("The run must use the RABA rail car")
    await expect(player.prompt.locator(".warning").get_by_role("link")).to_have_attribute(
        "href", re.compile("#rule-10")
    )
    await expect(player.button(re.compile("^Run (these|no train)"))).to_have_count(0)
    await player.click(place("Start at", game.best_run().routes[0].hexes[0]), "Step back")
    await expect(player.prompt).to_contain_text("Choose where it starts")


async def test_a_game_against_a_bot_can_be_finished_with_the_mouse(visit, new_player):
    def in_last_round(state):
        return state.turn == state.last_turn and state.operating.number == 3 and state.company == "minor 6"

    ada = await new_player()
    view = await seated_at(first_position(in_last_round), [ada, "greedy"])
    player = await visit(ada, f"games/{view.game_id}")
    choices, result = player.prompt.locator(".bar > button:last-of-type"), player.page.locator(".victory")
    while await choices.or_(result).first.wait_for() or not await result.count():
        table = player.page.locator(".table")
        version = await table.get_attribute("data-version")
        await choices.first.click()
        await expect(table).not_to_have_attribute("data-version", version)
    view = await ada.client.views.get(view.game_id)
    await expect(result).to_have_text(f"{next(seat.name for seat in view.seats if seat.place == 1)} wins")
    charts = await player.open_tab("Charts")
    await expect(charts.get_by_role("img", name="Net worth").locator("polyline")).to_have_count(2)
    await expect(charts.get_by_role("img", name="Share prices").locator("polyline")).to_have_count(4)
    await expect(charts.locator("table").first.locator("tr").last.locator("td")).to_have_text(
        [str(seat.worth) for seat in view.seats]
    )
