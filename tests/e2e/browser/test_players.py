"""Profiles, the leaderboard and the statistics, with no account."""

import secrets

from playwright.async_api import expect

from tests.e2e.browser.visitor import PHONE
from tests.mag18_projection.rated import beat
from tests.support import eventually


async def test_a_visitor_goes_from_the_leaderboard_to_profiles_and_statistics(visit, new_player):
    ada, bob, robot = [await new_player(f"{name} {secrets.token_hex(3)}") for name in ("Ödön", "O'Bob", "Robot")]
    await robot.client.accounts.mark_as_bot()
    for players in ((ada, bob), (bob, ada), (ada, bob, robot)):
        await beat(*players)

    async def rated_thrice():
        profile = await ada.client.ratings.profile(ada.handle)
        return profile.rated_games == 3 and profile

    rating = (await eventually(rated_thrice)).rating
    visitor = await visit(None, "leaderboard", **PHONE)
    page, estimate = visitor.page, f"{round(rating.value)} ± {round(rating.uncertainty)}"
    await expect(page.get_by_role("row", name=ada.handle)).to_contain_text(f"{round(rating.conservative)}{estimate}3")
    await expect(page.get_by_role("row", name=robot.handle)).to_have_count(0)
    await page.locator("#account summary").click()
    await visitor.check_accessibility()
    await page.keyboard.press("Escape")
    await expect(page.get_by_role("link", name="Check an audit file")).to_be_hidden()
    await page.get_by_role("link", name=ada.handle).click()
    await visitor.sees(f"{estimate}from 3 rated games")
    await expect(page.get_by_role("row", name="2 players").get_by_role("cell")).to_have_text(["1 (1)", "1 (1)", ""])
    await expect(page.get_by_role("row", name=bob.handle).get_by_role("cell")).to_have_text(["3", "2", "0", "1"])
    await expect(page.get_by_role("row", name="1st of 3")).to_contain_text(estimate)
    await page.get_by_label("Against one opponent").fill(robot.handle.lower())
    await visitor.click("Compare")
    await expect(page.get_by_role("row", name=bob.handle)).to_have_count(0)
    await visitor.check_accessibility()
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    await page.get_by_role("row", name=robot.handle).get_by_role("link").click()
    await page.get_by_role("link", name="among bots").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Leaderboard")
    await expect(page.get_by_role("row", name=robot.handle)).to_have_count(1)
    await page.get_by_role("link", name="Statistics").click()
    await expect(page.get_by_role("heading", name="3 players")).to_be_visible()
    async with visitor.slow("GetStatistics"):
        await page.get_by_label("Count").select_option("Rated ones")
        await visitor.sees("Counting…")
    await visitor.sees(f"{(await ada.client.ratings.statistics(rated=True)).games} games.")
