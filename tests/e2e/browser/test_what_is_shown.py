"""The table loses nothing that was typed, and shows nothing untrue."""

import re

from playwright.async_api import expect

from mag18 import BuyRailCar, DraftMinor, Game, GreedyBot, LayTile, Option, Step, UseSupporter
from mag18_competition.settings import TournamentSettings
from mag18_table.commands import SeatPlan
from mag18_table.settings import TableSettings
from tests.e2e.browser.games import draft, first_position, seated_at
from tests.e2e.browser.visitor import LAPTOP, PHONE
from tests.support import eventually

INNER_SCROLLS = """[...document.querySelectorAll(".prompt, .prompt *")]
  .filter((each) => /auto|scroll/.test(getComputedStyle(each).overflow))
  .filter((each) => each.scrollHeight > each.clientHeight + 1 || each.scrollWidth > each.clientWidth + 1).length"""


async def test_typing_and_open_sections_outlast_updates_and_a_slow_message(visit, new_player):
    ada, bob = await new_player(), await new_player()
    view = await seated_at(Game.new(2), [ada, bob])
    visitor = await visit(bob, f"games/{view.game_id}")
    charts = await visitor.open_tab("Charts")
    await charts.get_by_text("As a table").first.click()
    chat = await visitor.open_tab("Chat")
    field = chat.get_by_role("textbox")
    async with visitor.slow("PostChat"):
        await field.fill("first")
        await field.press("Enter")
        await field.press_sequentially("second")
        await field.press("Enter")
        await field.press_sequentially("thi")
        await ada.client.games.play(view, DraftMinor(1))
        await visitor.shows_version(view.version + 1)
    await expect(chat.locator("li p")).to_have_text(["second", "first"])
    await visitor.page.keyboard.type("rd")
    await visitor.open_tab("Charts")
    await expect(charts.get_by_role("table")).to_have_count(1)
    await visitor.check_accessibility()
    await visitor.open_tab("Chat")
    await expect(field).to_have_value("third")


async def test_a_private_table_is_gone_for_whoever_leaves_it_and_back_when_they_rejoin(visit, new_player):
    ada, bob = await new_player(), await new_player()
    seats = [SeatPlan(ada.account_id), SeatPlan(bob.account_id)]
    game_id = (await ada.client.games.create(2, TableSettings(private=True), seats=seats)).game_id
    leaver, other_device = await visit(bob, f"games/{game_id}"), await visit(bob, f"games/{game_id}")
    await other_device.sees("is invited")
    await leaver.click("Take a seat", "Leave", "Leave the table")
    await leaver.sees("All aboard")
    await expect(other_device.page.get_by_role("link", name="Back to the lobby")).to_be_visible()
    await ada.client.games.invite(game_id, SeatPlan(bob.account_id))
    await other_device.click("Take a seat")
    await other_device.sees("Everyone is here")
    await ada.client.games.start(game_id)
    await other_device.sees("is to make a pick")


async def test_a_result_tells_bots_apart(visit, new_player):
    ada = await new_player()
    view = await seated_at(Game.new(3), [ada, "greedy", "greedy"])
    visitor = await visit(ada, f"games/{view.game_id}")
    await visitor.open_tab("More")
    await visitor.click("Propose to end now", "Propose it")
    await expect(visitor.page.locator(".victory")).to_contain_text("greedy (seat 2) and greedy (seat 3) share the win")


async def test_a_game_shows_its_entrants_and_the_result_that_its_tournament_counts(visit, new_player, admin):
    ada, bob = await new_player(), await new_player()
    cup = (await admin.tournaments.create(TournamentSettings("Cup", table_size=2, rounds=1))).tournament_id
    codes = (await admin.tournaments.enter(cup, b"Name\nAda Kis\nBob Nagy\n")).codes
    for player, code in zip((ada, bob), codes, strict=True):
        await player.client.tournaments.claim(cup, code.code)
    await admin.tournaments.advance(cup)

    async def game():
        return await anext(bob.client.views.list_games(mine=True), None)

    view = await bob.client.views.get((await eventually(game)).game_id)
    visitor = await visit(bob, f"games/{view.game_id}")
    await expect(visitor.page.locator(".players li", has_text=ada.handle)).to_contain_text("entered as Ada Kis")
    await visitor.open_tab("More")
    await visitor.click("Resign", "Give up")
    await expect(visitor.page.locator(".victory")).to_have_text(f"{ada.handle} wins")
    await expect(visitor.prompt.get_by_role("row", name=bob.handle)).to_contain_text("resigned")

    async def is_scored():
        return (await admin.tournaments.get(cup)).progress.settled_tables

    await eventually(is_scored)
    bobs = next(seat.seat for seat in view.seats if seat.holder.account_id == bob.account_id)
    scores = tuple(900 if seat == bobs else 100 for seat in (1, 2))
    await admin.tournaments.enter_scores(cup, 1, 1, scores, reason="Resigned by mistake", restored_seats=[bobs])
    await expect(visitor.page.locator(".victory")).to_have_text("Bob Nagy wins")
    await expect(visitor.prompt.get_by_role("table", name="As the tournament counts it")).to_contain_text("900 Ft")
    await visitor.page.goto(f"{visitor.url}/games?player={bob.handle}&status=finished")
    await expect(visitor.page.locator(".links .hint")).to_have_text("Over · tournament")


async def test_the_draft_explains_itself_and_leads_to_its_rule(visit, new_player):
    ada = await new_player()
    view = await seated_at(Game.new(3, 1, (Option.SUPPORTERS,)), [ada] * 3)
    visitor = await visit(ada, f"games/{view.game_id}", **LAPTOP)
    for text in ("A minor: you have 0 of 4", "A share: you have 0 of 2", "6-train 30 Ft cheaper", "10 Ft for a minor"):
        await expect(visitor.prompt).to_contain_text(text)
    assert await visitor.page.evaluate(INNER_SCROLLS) == 0
    async with visitor.context.expect_page() as opened:
        await visitor.prompt.get_by_role("link", name="rule 4").click()
    await expect((await opened.value).locator(":target")).to_have_text("4. The draft")


async def test_an_undone_position_is_marked(visit, new_player):
    ada = await new_player()
    view = await seated_at(Game.new(2), [ada, ada])
    visitor = await visit(ada, f"games/{view.game_id}")
    await visitor.click(draft(1), "Undo")
    await visitor.shows_version(view.version + 2)
    await visitor.click("One step back")
    await expect(visitor.prompt).to_contain_text("This position was undone.")
    await expect(visitor.button("Undo to here")).to_have_count(0)
    await visitor.click("One step back")
    await visitor.shows_version(view.version)
    await expect(visitor.prompt).not_to_contain_text("undone")


async def test_the_button_for_the_step_and_the_map_are_in_view_together(visit, new_player):
    ada = await new_player()
    late = first_position(lambda state: state.step is Step.STOCK and state.turn > 4, 4)
    view = await seated_at(late, [ada] * 4)
    for device in (PHONE, LAPTOP):
        visitor = await visit(ada, f"games/{view.game_id}", **device)
        for _ in ("at the top", "at the prompt's end"):
            await expect(visitor.button("Pass")).to_be_in_viewport(ratio=1)
            await expect(visitor.page.locator(".map")).to_be_in_viewport(ratio=0.95)
            await visitor.prompt.get_by_role("row").last.scroll_into_view_if_needed()
        assert await visitor.page.evaluate(INNER_SCROLLS) == 0
        await expect(visitor.prompt.get_by_role("columnheader", name="Pool")).to_be_visible()
        await visitor.page.locator(".money span").first.evaluate("(worth) => worth.textContent = 'worth 16,528,000'")
        assert await visitor.page.locator(".players li").first.evaluate(
            "(card) => card.scrollWidth <= card.clientWidth"
        )


async def test_the_map_follows_the_keyboards_focus(visit, new_player):
    ada = await new_player()
    view = await seated_at(
        first_position(lambda state: state.step is Step.STATION and not state.minor_is_operating), [ada] * 2
    )
    visitor = await visit(ada, f"games/{view.game_id}")
    cities = visitor.button(re.compile("^Station in"))
    await expect(visitor.prompt).to_contain_text("The city is then worth 10 Ft more to every train")
    await cities.first.wait_for()
    await visitor.page.get_by_role("group", name="Map", exact=True).focus()
    for key in "+++++":
        await visitor.page.keyboard.press(key)
    for city in await cities.all():
        await visitor.page.keyboard.press("Tab")
        await expect(city).to_be_focused()
        await expect(city).to_be_in_viewport(ratio=0.9)


async def test_a_spectator_needs_no_account_and_comes_back_to_the_table_on_logging_in(visit, new_player):
    ada, bob = await new_player(), await new_player(password="a long password")
    view = await seated_at(Game.new(2), [ada, bob])
    spectator = await visit(None, f"#/game/{view.game_id}")
    await spectator.shows_version(view.version)
    await ada.client.games.play(view, DraftMinor(1))
    await expect(spectator.page.locator(".board [data-company]")).to_have_count(1)
    await spectator.page.get_by_role("link", name="Log in").click()
    await spectator.page.get_by_label("Name").fill(bob.handle)
    await spectator.page.get_by_label("Password").fill("a long password")
    await spectator.click("Log in")
    await spectator.sees("Your turn: make a pick")


async def test_a_straight_tile_is_offered_once_and_on_a_phone_every_hex_can_be_tapped(visit, new_player):
    def is_spread_out(state):
        return state.step is Step.TRACK and len({getattr(move, "hex", "") for move in Game(state).legal_moves}) > 15

    ada, game = await new_player(), first_position(is_spread_out, 4)
    view = await seated_at(game, [ada] * 4)
    phone = await visit(ada, f"games/{view.game_id}", **PHONE)
    straight = next(move for move in game.legal_moves if getattr(move, "tile", "") == "9")
    assert LayTile(straight.hex, "9", straight.rotation + 3) in game.legal_moves
    hex = phone.button(re.compile(rf"^Build on (.* \()?{straight.hex}\b"))
    await expect(phone.page.locator(".zoomed")).to_be_visible()
    assert (await hex.bounding_box())["width"] >= 36
    await hex.press("Enter")
    await expect(phone.button(re.compile(f"^Tile 9, rotation {straight.rotation}"))).to_be_visible()
    await expect(phone.button(re.compile("^Tile 9, rotation [345]"))).to_have_count(0)


def with_a_car_that_needs_a_supporter():
    """The first such position of a game between bots that save their supporters."""
    game = Game.new(3, 2, (Option.SUPPORTERS,))
    while True:
        for move in game.legal_moves:
            if isinstance(move, BuyRailCar) and not (bought := game.play(move)).suggested_runs():
                return bought
        move = GreedyBot().choose(game)
        if isinstance(move, UseSupporter):
            move = [other for other in game.legal_moves if not isinstance(other, UseSupporter)][-1]
        game = game.play(move)


async def test_a_car_that_needs_a_supporter_first_says_so_and_then_has_its_run(visit, new_player):
    ada, game = await new_player(), with_a_car_that_needs_a_supporter()
    view = await seated_at(game, [ada] * 3)
    visitor = await visit(ada, f"games/{view.game_id}")
    await expect(visitor.prompt).to_contain_text("Use a supporter first")
    await visitor.prompt.locator(".aid").first.click()
    await expect(visitor.button(re.compile("^Run for"))).to_be_visible()
