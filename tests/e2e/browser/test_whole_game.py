"""One seeded game, clicked from logging in to the result: seat 1 in Firefox, and seat 2 through the TLS proxy.

The other seat's moves go through the API. Between them, the two tests make every click that docs/browser.md counts.
"""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import trustme
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from deploy.cluster import Proxy
from mag18_api.v1.game_service_pb2 import CommandResult
from mag18_api.v1.table_events_pb2 import END_REASON_PLAYED_OUT
from tests.e2e.browser.clicks import SEED, Slide, clicks_of_version_1, plays, seeded_game
from tests.e2e.browser.games import moves_since
from tests.e2e.browser.visitor import HOST, PATIENCE_MS
from tests.support import eventually
from tests.support.node import ROOT
from tests.support.programs import program

pytestmark = pytest.mark.timeout(900)

PASSWORD = "a long password"
NO_SETTLING = """const wait = setTimeout; window.setTimeout = (work, ms) => wait(work, ms === 500 ? 0 : ms)"""
"""The half second for which the page ignores clicks after each move would add up to most of a minute."""

NO_PAINTING = """const sheet = new CSSStyleSheet();
sheet.insertRule(".board, .log { display: none }");
document.adoptedStyleSheets = [sheet]"""
"""With no graphics card, painting these after each move is dear, and the proxy has no part in it."""

AWAIT_ELEMENT = """const [path, done] = arguments, observer = new MutationObserver(look);
function look() {
  const found = document.evaluate(path, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue;
  if (!found) return;
  observer.disconnect();
  done([found, found.localName]);
}
observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
look();"""


class InChromium:
    def __init__(self, page):
        self._page = page

    async def run(self, script):
        await self._page.evaluate(f"() => {{ {script} }}")

    async def find(self, path):
        await self._page.locator(f"xpath={path}").first.wait_for(state="attached")

    async def click(self, path):
        await self._page.locator(f"xpath={path}").first.click()

    async def type(self, path, text):
        await self._page.locator(f"xpath={path}").fill(text)

    async def slide(self, path, position):
        await self.type(path, str(position))


class InFirefox:
    def __init__(self, driver):
        self._driver = driver

    async def run(self, script):
        await asyncio.to_thread(self._driver.execute_script, script)

    async def find(self, path):
        return await asyncio.to_thread(self._driver.execute_async_script, AWAIT_ELEMENT, path)

    async def click(self, path):
        element, tag = await self.find(path)
        # Firefox's driver takes a group in an SVG for hidden, so the pointer goes there.
        click = ActionChains(self._driver, duration=0).click(element).perform if tag == "g" else element.click
        await asyncio.to_thread(click)

    async def type(self, path, text):
        element, _ = await self.find(path)
        await asyncio.to_thread(element.send_keys, text)

    async def slide(self, path, position):
        await self.type(path, Keys.HOME + Keys.RIGHT * position)


async def play_whole_game(browser, new_player, seat):
    players = [await new_player(password=PASSWORD) for _ in range(2)]
    person, other = players[seat - 1], players[2 - seat]
    game_id = (await players[0].client.games.create(2, seed=SEED)).game_id
    await players[1].client.games.join(game_id)
    start = await players[0].client.games.start(game_id)

    await browser.run(NO_SETTLING)
    await browser.type("//input[@name='handle']", person.handle)
    await browser.type("//input[@name='password']", PASSWORD)
    await browser.click("//button[.='Log in']")
    await browser.click(f"//*[@aria-label='Your games']//a[@href='/games/{game_id}']")
    version = start.version
    for play in plays():
        if play.before.to_act == seat:
            await browser.find(f"//*[@data-version={version}]//*[@class='map' and @aria-busy='false']")
            for click in play.clicks:
                await (browser.slide(click.path, click.position) if isinstance(click, Slide) else browser.click(click))
            await browser.find(f"//*[@data-version={version + len(play.moves)}]")
        else:
            at = CommandResult(game_id=game_id, version=version)
            for move in play.moves:
                at = await other.client.games.play(at, move)
        version += len(play.moves)

    assert await moves_since(person, start) == [move for _, move in seeded_game()]
    view = await person.client.views.get(game_id, min_version=version)
    assert view.end_reason == END_REASON_PLAYED_OUT
    winner = next(each for each in view.seats if each.place == 1)
    await browser.find(f"//h2[.='{winner.name} wins']/..//b[.='{winner.worth:,} Ft']")
    await browser.find(f"//*[@class='board'][count(.//*[@data-company]) = {len(view.position.stations)}]")
    await browser.click("//*[@role='tab' and .='Charts']")
    await browser.find(f"//*[@class='key']//b[.='{winner.worth}']")


@asynccontextmanager
async def firefox():
    """Debian's own, which Playwright cannot drive. It can look up no name, so it calls nobody."""
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = str(Path(program("firefox-esr")).resolve()), True
    for argument in ("--headless", "--width=1440", "--height=1000"):
        options.add_argument(argument)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    options.set_preference("ui.prefersReducedMotion", 1)
    options.timeouts = {"script": PATIENCE_MS}
    driver = await asyncio.to_thread(webdriver.Firefox, options, webdriver.FirefoxService(program("geckodriver")))
    try:
        yield driver
    finally:
        await asyncio.to_thread(driver.quit)


async def test_in_firefox(backend, new_player):
    complaints = []
    async with firefox() as driver:
        driver.script.add_console_message_handler(complaints.append)
        driver.script.add_javascript_error_handler(complaints.append)
        await asyncio.to_thread(driver.get, backend.web_url)
        await play_whole_game(InFirefox(driver), new_player, seat=1)
        await InFirefox(driver).run("console.error('The end')")
        await eventually(lambda: complaints)
    assert [each.text for each in complaints] == ["The end"]


async def test_through_the_proxy_with_tls(visit, backend, new_player, tmp_path):
    program("haproxy")
    trustme.CA().issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(tmp_path / "site.pem")
    (tmp_path / "logs").mkdir()
    proxy = Proxy(tmp_path, 0, 0, tmp_path / "site.pem")
    proxy.route_to(backend)
    await proxy.start()
    try:
        visitor = await visit(backend=proxy, ignore_https_errors=True, reduced_motion="reduce")
        assert await visitor.page.evaluate("performance.getEntriesByType('navigation')[0].nextHopProtocol") == "h2"
        browser = InChromium(visitor.page)
        await browser.run(NO_PAINTING)
        await play_whole_game(browser, new_player, seat=2)
        await visitor.check_accessibility()
        await visitor.page.close()
    finally:
        await proxy.stop()


def test_the_game_takes_a_third_fewer_clicks_than_it_did_and_the_manual_has_both_counts():
    before = sum(clicks_of_version_1(game, move) for game, move in seeded_game())
    after = sum(len(play.clicks) for play in plays())
    assert after <= before * 2 / 3
    manual = " ".join((ROOT / "docs/browser.md").read_text().split())
    assert f"{len(seeded_game())} moves takes {after} clicks, against {before}" in manual
