"""The account's pages: passwords, tokens, webhooks and erasure, and an admin's."""

import re

from playwright.async_api import expect

from mag18_local.launcher import launch
from tests.e2e.browser.visitor import PHONE
from tests.support import eventually
from tests.support.games import start_game
from tests.support.receiver import SECRET, receiving
from tests.support.services import QUICK_PASSWORDS, api_error, create_player

PASSWORD = "a long password"


async def fill(visitor, fields):
    for label, text in fields.items():
        await visitor.page.get_by_label(label).fill(text)


async def test_an_admin_lets_a_player_back_in_who_then_changes_the_password_and_leaves(visit, new_player, admin):
    ada, chief = await new_player(password=PASSWORD), await new_player(scopes=["read", "play", "admin"])
    desk = await visit(chief, "admin")
    await fill(desk, {"Its name": ada.handle.upper()})
    await desk.click("Find", "Grant organise", "Grant it", "Make a recovery code", "Make it")
    await expect(desk.button("Take organise")).to_be_visible()
    link = await desk.page.locator(".secret code").inner_text()

    phone = await visit(**PHONE)
    await phone.page.get_by_role("link", name="Forgotten your password?").click()
    await phone.sees("Set a new password")
    await phone.page.goto(link)
    await fill(phone, {"New password": "my second password"})
    await phone.click("Show new password")
    await expect(phone.page.get_by_label("New password")).to_have_attribute("type", "text")
    await expect(phone.page.get_by_label("New password")).to_have_value("my second password")
    await phone.check_accessibility()
    await phone.click("Set it and log in")
    await expect(phone.page).to_have_url(f"{phone.url}/")

    await phone.choose_from_menu("Account")
    phone.expect_failed_calls()
    await fill(phone, {"Present password": PASSWORD, "New password": "my third password"})
    await phone.click("Change password")
    await expect(phone.page.get_by_role("alert")).to_contain_text("That is not your present password.")
    await fill(phone, {"Present password": "my second password"})
    await phone.click("Change password")
    await phone.sees("Your password is changed.")
    await phone.click("Mark as a bot", "Mark it")
    await phone.sees("This account is marked as a bot.")
    account = (await admin.as_token(None).accounts.log_in(ada.handle, "my third password")).account
    assert (account.bot, len(account.scopes)) == (True, 3)
    await phone.check_accessibility()

    await fill(phone, {"Your password": "my third password"})
    async with phone.slow("EraseAccount") as calls:
        await phone.click("Erase my account", "Cancel", "Erase my account", "Erase it")
        await eventually(lambda: calls)
    await expect(phone.button("Sign up")).to_be_visible()
    assert len(calls) == 1
    with api_error("NO_SUCH_ACCOUNT"):
        await admin.ratings.profile(ada.handle)


async def test_a_token_is_made_once_with_the_scopes_ticked_and_revoked(visit, new_player, admin):
    ada = await new_player()
    visitor = await visit(ada, "apps", **PHONE)
    read, play = (visitor.page.get_by_role("checkbox", name=re.compile(f"^{name}")) for name in ("Read", "Play"))
    await fill(visitor, {"What it is for": "My bot"})
    await read.uncheck()
    await visitor.click("Make a token")
    await visitor.sees("Tick at least one")
    await play.check()
    async with visitor.slow("IssueToken") as calls:
        await visitor.button("Make a token").dblclick()
    bot = admin.as_token(await visitor.page.locator(".secret code").inner_text())
    token = (await bot.accounts.who_am_i()).token_info
    assert (len(calls), token.name, token.limited) == (1, "My bot", True)
    await visitor.sees("May play. Made on")
    await visitor.click("Revoke My bot", "Revoke it")
    await expect(visitor.button("Revoke My bot")).to_have_count(0)
    await expect(visitor.page.locator(".secret")).to_have_count(0)
    assert [each.name async for each in ada.client.accounts.tokens() if each.name == "My bot"] == []


async def test_a_webhook_is_added_shows_its_failure_and_is_removed(visit):
    async with receiving() as receiver:
        receiver.answer = "500 Internal Server Error"
        environment = QUICK_PASSWORDS | {"MAG18_WEBHOOK_HOSTS": receiver.origin}
        async with (
            launch(["accounts game projection messaging", "gateway"], environment=environment) as backend,
            backend.client(backend.admin_token) as admin,
        ):
            game = await start_game(lambda: create_player(admin), 2)
            visitor = await visit(game.players[0], "account/webhooks", backend=backend, **PHONE)
            await fill(visitor, {"Post to this URL": receiver.url, "News of": f"{visitor.url}/games/{game.game_id}"})
            await visitor.page.get_by_label("Style").select_option("Signed JSON")
            await visitor.page.get_by_text("Only some kinds").click()
            await visitor.page.get_by_label("Vote", exact=True).check()
            await visitor.click("Add webhook")
            await visitor.sees("whsec_")
            await visitor.page.get_by_text("Latest attempts").click()
            await fill(visitor, {"Discord user id": "123456789012345678"})

            await game.acting.client.games.propose_pause(game.game_id)
            assert (await receiver.heard(1))[0] == "vote"
            await visitor.sees(re.compile("Failed on .*500"))
            await expect(visitor.page.get_by_role("table")).to_contain_text("500")
            await expect(visitor.page.locator("body")).not_to_contain_text(SECRET)
            await visitor.check_accessibility()
            await visitor.click("Save")
            await visitor.sees("Saved.")
            await visitor.click("Remove", "Remove it")
            await visitor.sees("You have none.")
            listed = await game.players[0].client.webhooks.list()
            assert (list(listed.webhooks), listed.mentions.discord_user_id) == ([], "123456789012345678")
            await visitor.page.close()
