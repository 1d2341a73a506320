import re

from playwright.async_api import expect

from mag18 import DraftMinor, Game, Step
from mag18_local.launcher import launch
from tests.e2e.browser.games import draft, first_position, seated_at, two_at_a_table
from tests.e2e.browser.visitor import PHONE
from tests.support.services import QUICK_PASSWORDS, create_player

HOSTILE = '<img src=x onerror="console.error(1)"><script>console.error(2)</script>'


async def test_players_undo_alone_or_by_agreement_and_vote_on_a_pause_and_the_end(visit, new_player):
    _, first, second = await two_at_a_table(visit, new_player, Game.new(2))
    stations = second.page.locator(".board [data-company]")
    await first.click(draft(1), "Undo")
    await expect(second.page.locator(".log del")).to_have_count(1)
    await first.click(draft(2))
    await second.click(draft(1))
    await expect(stations).to_have_count(2)
    await first.click("Ask to undo")
    await second.click("Accept the undo", "Agree")
    await expect(stations).to_have_count(0)
    await expect(second.page.locator(".log del")).to_have_count(3)

    await second.open_tab("More")
    await second.click("Propose a pause")
    await first.click("Accept the pause", "Resume")
    await second.sees("is to make a pick")
    await second.click("Propose to end now", "Propose it")
    await first.click("Accept the end of the game")
    await expect(first.page.get_by_role("dialog")).to_contain_text("proposes to end the game")
    await first.click("Cancel", "Accept the end of the game", "Agree")
    await second.sees("share the win")


async def test_the_slider_shows_the_past_while_play_goes_on_and_a_copy_can_start_there(visit, new_player):
    ada, game = await new_player(), first_position(lambda state: state.step is Step.TRACK)
    view = await seated_at(game, [ada, ada])
    visitor = await visit(ada, f"games/{view.game_id}")
    stations = visitor.page.locator(".board [data-company]")
    await expect(stations).to_have_count(6)
    await visitor.page.get_by_role("slider", name="History").fill("1")
    await expect(stations).to_have_count(0)
    await visitor.click("One step on", "One step on")
    await visitor.shows_version(3)
    await ada.client.games.play(view, game.legal_moves[0])
    await visitor.sees(f"3 of {view.version + 1}")
    await expect(stations).to_have_count(1)
    await visitor.click("Back to the present")
    await visitor.shows_version(view.version + 1)

    await visitor.page.get_by_title("Version 3", exact=True).click()
    await visitor.click("Play a copy from here")
    await visitor.sees("Your turn, seat 2: make a pick")
    assert (await ada.client.views.get(visitor.game_id)).origin.forked_at_version == 3


async def test_hostile_names_and_chat_stay_text(visit, new_player):
    ada, name = await new_player(), "<img src=x onerror=alert(1)>"
    game = first_position(lambda state: state.step is Step.TRACK)
    view = await seated_at(game, [ada], names=["Ada", name])
    writer, reader = await visit(ada, f"games/{view.game_id}"), await visit(await new_player(), f"games/{view.game_id}")
    await expect(reader.page.get_by_role("list", name="Players")).to_contain_text(name)
    for tab in ("Log", "Companies", "Charts"):
        await expect(await reader.open_tab(tab)).to_contain_text(name)
        await expect(reader.page.locator("main img, main script")).to_have_count(0)
    await (await writer.open_tab("Chat")).get_by_role("textbox").fill(HOSTILE)
    await writer.click("Send")
    await expect(reader.page.get_by_role("tab", name="Chat")).to_contain_text("new")
    chat = await reader.open_tab("Chat")
    await expect(chat.locator("li p")).to_have_text([HOSTILE])
    await expect(chat.get_by_role("textbox")).to_have_count(0)


async def tab_to(visitor, name, role="button"):
    for _ in range(30):
        await visitor.page.keyboard.press("Tab")
        wanted = visitor.page.get_by_role(role, name=re.compile(f"^{name}"))
        if await wanted.and_(visitor.page.locator(":focus")).count():
            return
    raise AssertionError(f"Tab never reaches {name}")


async def test_a_tile_is_laid_and_the_map_zoomed_by_keyboard_alone(visit, new_player):
    ada = await new_player()
    view = await seated_at(first_position(lambda state: state.company == "minor 2"), [ada, ada])
    visitor = await visit(ada, f"games/{view.game_id}")
    keyboard, sheet = visitor.page.keyboard, visitor.page.get_by_role("group", name="Map", exact=True)
    await visitor.button(re.compile("^Build on")).first.wait_for()
    whole = await sheet.get_attribute("viewBox")
    await tab_to(visitor, "Map", "group")
    await keyboard.press("+")
    await expect(sheet).not_to_have_attribute("viewBox", whole)
    await tab_to(visitor, "Build on")
    await keyboard.press("Enter")
    await expect(visitor.prompt.get_by_role("heading", name="not laid yet")).to_be_focused()
    await visitor.page.locator(".tile").first.wait_for()
    await tab_to(visitor, "Tile")
    await tab_to(visitor, "Tile")
    await keyboard.press("Space")
    await expect(visitor.page.locator(".tile").nth(1)).to_have_attribute("aria-pressed", "true")
    await tab_to(visitor, "Lay tile")
    await keyboard.press("Enter")
    await visitor.shows_version(view.version + 1)
    await expect(visitor.prompt).to_be_focused()
    await visitor.page.get_by_role("tab", name="Log").press("ArrowRight")
    await expect(visitor.page.get_by_role("tabpanel", name="Companies")).to_be_visible()


async def test_on_a_phone_the_page_fits_and_the_hexes_are_big_enough_to_tap(visit, new_player):
    ada = await new_player()
    view = await seated_at(first_position(lambda state: state.company == "minor 2", players=6), [ada] * 6)
    phone = await visit(ada, f"games/{view.game_id}", **PHONE)
    await expect(phone.page.locator(".zoomed")).to_be_visible()
    hex = phone.button(re.compile("^Build on"))
    assert (await hex.bounding_box())["width"] >= 44
    await hex.tap()
    await phone.button(re.compile("^Lay tile")).tap()
    await phone.shows_version(view.version + 1)
    for tab in ("Companies", "More"):
        await phone.open_tab(tab)
        assert await phone.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


async def test_tabs_in_the_background_leave_connections_free_and_still_hear_of_a_turn(visit, new_player):
    ada, bob = await new_player(), await new_player()
    view = await seated_at(Game.new(2), [ada, bob])
    visitor, tabs = await visit(bob), []
    for _ in range(3):
        tabs.append(tab := await visitor.context.new_page())
        await tab.add_init_script("Object.defineProperty(document, 'hidden', {value: true}).hasFocus = () => false")
        await tab.goto(f"{visitor.url}/#/game/{view.game_id}")
        await expect(tab).to_have_title("Draft · 18Mag")
    await ada.client.games.play(view, DraftMinor(1))
    await visitor.page.get_by_role("link", name="Your move").click()
    await visitor.sees("Your turn: make a pick")
    await expect(tabs[0]).to_have_title(re.compile("Your turn"))


async def test_a_move_clicked_during_a_crash_is_made_once_and_the_watcher_catches_up(visit):
    async with (
        launch(["accounts", "game", "projection", "messaging", "gateway"], environment=QUICK_PASSWORDS) as backend,
        backend.client(backend.admin_token) as admin,
    ):
        ada, bob = await create_player(admin), await create_player(admin)
        view = await seated_at(Game.new(2), [ada, bob])
        first, second = [await visit(player, f"games/{view.game_id}", backend=backend) for player in (ada, bob)]
        for visitor in (first, second):
            await visitor.shows_version(view.version)
            visitor.expect_failed_calls()
        await backend.process("gateway").kill()
        await expect(second.page.get_by_text("Reconnecting")).to_be_visible()
        await first.click(draft(1))
        await backend.crash_and_restart()
        await second.click(draft(2))
        await first.shows_version(view.version + 2)
        await expect(first.page.locator(".log li", has_text="drafts")).to_have_count(2)
        await expect(second.page.get_by_text("Reconnecting")).to_be_hidden()
