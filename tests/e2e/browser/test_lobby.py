import re
import secrets
from datetime import timedelta

import pytest
from playwright.async_api import expect

from mag18_competition.settings import TournamentSettings
from mag18_table.commands import SeatPlan
from mag18_table.settings import TableSettings
from tests.e2e.browser.games import zones_sent
from tests.e2e.browser.visitor import PHONE
from tests.support import eventually


async def enter(visitor, handle, password, how):
    await visitor.page.get_by_label("Name").fill(handle)
    await visitor.page.get_by_label("Password").fill(password)
    await visitor.click(how)


async def test_a_newcomer_signs_up_and_plays_bots_in_one_click_over_plain_http(visit):
    newcomer, handle = await visit(), f"Ödön {secrets.token_hex(3)}"
    assert await newcomer.page.evaluate("isSecureContext") is False
    await enter(newcomer, handle, "a long password", "Sign up")
    await newcomer.click("Play against bots", re.compile("^Draft minor 3,"))
    await newcomer.sees(re.compile("greedy bot in seat 3 drafts"))
    await expect(newcomer.page).to_have_title("▶ Your turn · Draft · 18Mag")

    await newcomer.choose_from_menu("Log out")
    newcomer.expect_failed_calls()
    await enter(newcomer, handle, "another password", "Log in")
    await expect(newcomer.page.get_by_role("alert")).to_contain_text("password")
    await enter(newcomer, handle, "a long password", "Log in")
    await newcomer.sees("Your move")


@pytest.mark.parametrize(("strength", "bot"), [("Easy", "random"), ("Hard", "expert")])
async def test_a_player_chooses_how_strong_the_bots_are(visit, new_player, strength, bot):
    player = await visit(await new_player())
    await player.page.get_by_role("combobox", name="Opponents").select_option(label=strength)
    await player.click("Play against bots", re.compile("^Draft minor 3,"))
    await player.sees(re.compile(f"{bot} bot in seat 3 drafts"))


async def test_a_host_seats_a_bot_of_the_strength_chosen_for_that_seat(visit, new_player):
    host = await visit(await new_player())
    await host.page.get_by_role("combobox", name="Players").select_option("2")
    await host.click("Open the table")
    await host.page.get_by_label("Bot for seat 2").select_option(label="Hard")
    await host.click("Seat a bot")
    await expect(host.page.locator("ol.seating")).to_contain_text("expert")


async def test_friends_meet_at_a_table_and_each_finds_their_turn_in_the_lobby(visit, new_player):
    ada, bob = await new_player(), await new_player()
    host, guest = await visit(ada), await visit(bob)
    await host.page.get_by_role("combobox", name="Players").select_option("3")
    await host.page.get_by_role("combobox", name="Clock").select_option("liveClock")
    await host.page.get_by_text("Variants").click()
    await host.page.get_by_label("Supporters").check()
    await host.click("Open the table")
    await host.page.get_by_label("A friend's name").fill(bob.handle)
    await host.click("Invite")
    await host.sees(f"{bob.handle} is invited")
    await host.button("Seat a bot").last.click()

    my_turn = guest.page.get_by_role("region", name="Waiting for you").get_by_role("link")
    await my_turn.filter(has_text="You are invited").click()
    await guest.click("Take a seat")
    await guest.sees("Everyone is here")
    await guest.page.get_by_role("link", name="18Mag lobby").click()
    await host.click("Start the game")
    await expect(host.page.get_by_role("timer")).to_have_count(3)
    await host.sees(re.compile(f"Your turn|{bob.handle} is to"))
    if await host.prompt.get_by_role("heading", name="Your turn").count():
        await host.prompt.get_by_role("button", name="Draft minor").first.click()
    await my_turn.filter(has_text="Your move").click()
    await expect(guest.prompt.get_by_role("heading", name="A supporter")).to_be_visible()
    await expect(guest.page.locator("[aria-current=true] .clock")).to_have_text(re.compile(r"^2\d:\d\d$"))
    assert await zones_sent(ada, host.game_id) == set()


async def test_a_revoked_token_leads_back_to_the_welcome_and_a_wrong_link_to_the_lobby(visit, new_player):
    ada = await new_player()
    visitor = await visit(ada)
    visitor.expect_failed_calls()
    await visitor.page.goto(f"{visitor.url}/#/game/nosuchgame")
    await visitor.page.get_by_role("link", name="Back to the lobby").click()
    await visitor.sees("All aboard")
    await ada.client.accounts.revoke_token()
    await expect(visitor.button("Sign up")).to_be_visible()


async def test_an_entrant_claims_a_code_and_follows_the_tables_and_standings(visit, new_player, admin):
    ada, bob, title, name = await new_player(), await new_player(), "<i>Cup</i>", "<b>Ada</b>"
    cup = (await admin.tournaments.create(TournamentSettings(title, table_size=2, rounds=1))).tournament_id
    for_ada, for_bob = (await admin.tournaments.enter(cup, f"Name\n{name}\nBob\n".encode())).codes
    first, second = await visit(ada), await visit(bob)
    first.expect_failed_calls()  # It has not read the log, so learns what to sign over from COMMITMENT_NOT_SEEN.
    await first.page.get_by_text("I have an entry code").click()
    await first.page.get_by_label("id or link").fill(f" {first.url}/#/tournament/{cup} ")
    await first.page.get_by_label("Entry code").fill(for_ada.code.lower())
    await first.click("Claim")
    await first.sees(f"You are entered as {name}.")
    await second.page.locator(f"[href$='{cup}']", has_text=title).click()
    await second.sees("Play in this tournament")
    await second.page.get_by_label("Entry code").fill(for_bob.code)
    await second.click("Claim")
    await second.sees("You are entered as Bob.")

    await admin.tournaments.advance(cup)
    await second.page.get_by_role("link", name="Go to your game at table 1").click()
    await second.open_tab("More")
    await second.click("Resign", "Give up")
    await first.page.get_by_role("link", name="Tables").click()
    await expect(first.page.get_by_role("row", name=f"Bob ({bob.handle}) forfeit")).to_be_visible()
    await first.page.get_by_role("link", name="Standings").click()
    await expect(first.page.get_by_role("row", name=f"1. {name}")).to_be_visible()


async def test_a_game_has_an_address_that_can_unfurl_and_the_old_one_leads_there(visit, new_player):
    ada = await new_player()
    game_id = (await ada.client.games.create(2)).game_id
    visitor = await visit(ada, f"#/game/{game_id}")
    await visitor.shows_version(1)
    assert visitor.page.url == f"{visitor.url}/games/{game_id}"
    await visitor.page.reload()
    await visitor.shows_version(1)
    await visitor.page.get_by_role("link", name="18Mag lobby").click()
    await visitor.sees("Tournaments")
    assert visitor.page.url == f"{visitor.url}/"
    await visitor.page.go_back()
    await visitor.shows_version(1)


async def test_a_link_seats_a_newcomer_at_a_private_table(visit, new_player):
    ada = await new_player()
    game_id = (await ada.client.games.create(2, TableSettings(private=True), title="W" * 80)).game_id
    host = await visit(ada, f"games/{game_id}")
    await host.click("Make an invitation link")
    link = await host.page.get_by_label("Anyone with this link").input_value()
    guest = await visit(None, link.removeprefix(f"{host.url}/"), **PHONE)
    await guest.page.get_by_role("link", name="Log in", exact=True).click()
    # The secret stays in the fragment, which is in no request and so in no proxy's log.
    await expect(guest.page).to_have_url(f"{guest.url}/login?next=%2Fgames%2F{game_id}#{link.partition('#')[2]}")
    await enter(guest, f"new-{secrets.token_hex(4)}", "a long password", "Sign up")
    await guest.sees(f"{ada.handle} invites you to WWW")
    assert await guest.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    await guest.click("Take a seat")
    await guest.sees("Everyone is here")
    assert guest.page.url == f"{guest.url}/games/{game_id}"
    assert await zones_sent(ada, game_id) == set()
    # A guest cannot read the log before joining, so learns what to sign over from one refusal, COMMITMENT_NOT_SEEN.
    assert re.fullmatch(r"Failed to load resource: .* 409 .*/JoinGame", guest.complaints.pop())


async def test_all_that_waits_comes_first_with_check_in_and_the_lists_are_paged(visit, new_player, admin):
    ada = await new_player()
    for _ in range(9):
        game = await ada.client.games.create(2, seats=[SeatPlan(ada.account_id)] * 2, hotseat=True)
        await ada.client.games.start(game.game_id)
    cup = (
        await admin.tournaments.create(
            TournamentSettings("Cup", table_size=2, rounds=1, check_in_time=timedelta(hours=1))
        )
    ).tournament_id
    code = (await admin.tournaments.enter(cup, b"Name\nAda\nBob\n")).codes[0]
    await ada.client.tournaments.claim(cup, code.code)
    await admin.tournaments.advance(cup)
    visitor = await visit(ada, **PHONE)
    waiting, mine = (visitor.page.get_by_role("region", name=name) for name in ("Waiting for you", "Your games"))
    await expect(visitor.button("Check in")).to_be_in_viewport()
    check_in = waiting.get_by_role("link", name="Check in for round 1")
    title, text = [await check_in.locator(part).bounding_box() for part in ("strong", ".hint")]
    assert (title["x"], title["width"]) == (text["x"], text["width"])
    await expect(visitor.page).to_have_title("(10) · 18Mag")
    await expect(waiting.get_by_role("listitem").last).to_contain_text(f"{ada.handle} in all 2 seats")
    await visitor.check_accessibility()
    await visitor.click("Check in")
    await expect(visitor.button("Check in")).to_have_count(0)
    for shelf in (waiting, mine):
        await expect(shelf.get_by_role("listitem")).to_have_count(8)
        await shelf.get_by_role("button", name="Show more").click()
        await expect(shelf.get_by_role("listitem")).to_have_count(9)
    await mine.get_by_role("combobox").select_option("Finished")
    await expect(mine).to_contain_text("You have none here.")
    assert await visitor.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


async def test_a_visitor_with_no_account_finds_a_public_game_by_its_player(visit, new_player):
    ada = await new_player()
    for players, private in ((2, False), (3, False), (2, True)):
        await ada.client.games.create(players, TableSettings(private=private), title=f"For {players}")

    async def are_listed():
        return len([game async for game in ada.client.views.list_games(mine=True)]) == 3

    await eventually(are_listed)
    visitor = await visit()
    await visitor.page.get_by_role("link", name="Watch a game").click()
    await visitor.page.get_by_role("textbox", name="Player").fill(ada.handle)
    await visitor.click("Find")
    await expect(visitor.page.locator(".links strong")).to_have_text(["For 3", "For 2"])
    await visitor.page.get_by_role("combobox", name="Seats").select_option("2")
    await visitor.page.reload()
    await expect(visitor.page.locator(".links strong")).to_have_text(["For 2"])
    await visitor.check_accessibility()
    await visitor.page.get_by_role("link", name="For 2").click()
    await visitor.sees("Log in to take a seat")
