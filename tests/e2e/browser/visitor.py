"""One person's browser."""

import asyncio
import json
from contextlib import asynccontextmanager
from functools import cache

from playwright.async_api import expect

from tests.support.node import ROOT, node

HOST = "club.test"
"""Leads to this machine. Unlike localhost it is no secure context, just as on a club's network."""

PATIENCE_MS = 40_000

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 640}}

RUN_AXE = """async () => {
  const { violations } = await axe.run({ exclude: [".board"] }, { resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id} in ${node.html.slice(0, 200)}: ${node.failureSummary}`));
}"""


@cache
def axe_source():
    node()
    return (ROOT / "node_modules/axe-core/axe.min.js").read_text()


class Visitor:
    def __init__(self, context, web_url):
        self.context, self.url, self.complaints = context, web_url.replace("127.0.0.1", HOST), []
        self._failures_expected = False
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._on_console)
        context.on("weberror", lambda error: self.complaints.append(error.error.stack))

    def _on_console(self, message):
        is_expected = self._failures_expected and message.text.startswith("Failed to load resource")
        if message.type in ("error", "warning") and not is_expected:
            self.complaints.append(f"{message.text} at {message.location['url']}")

    def expect_failed_calls(self):
        """Chromium itself reports each refused or broken call on the console. From now on those may appear."""
        self._failures_expected = True

    async def arrive(self, player, place):
        if player:
            session = json.dumps({"token": player.token, "accountId": player.account_id, "handle": player.handle})
            await self.context.add_init_script(f"if (origin !== 'null') localStorage['mag18.session'] = {session!r}")
        self.page = await self.context.new_page()
        self.prompt = self.page.get_by_role("region", name="What happens next")
        await self.page.goto(f"{self.url}/{place}")

    async def check_accessibility(self):
        """What axe finds serious on the page as it is becomes a complaint. The map is a picture, and is left out."""
        if self.page.is_closed() or not self.page.url.startswith(self.url):
            return
        await self.page.evaluate(f"() => {{ if (!window.axe) {{ {axe_source()} }} }}")
        self.complaints += await self.page.evaluate(RUN_AXE)

    @asynccontextmanager
    async def slow(self, rpc):
        """Calls of this RPC get no answer until the block ends. It gives the list of those made meanwhile."""
        calls, may_answer, pattern = [], asyncio.Event(), f"**/mag18_api.v1.*/{rpc}"

        async def hold(route):
            calls.append(route.request)
            await may_answer.wait()
            await route.fallback()

        await self.page.route(pattern, hold)
        try:
            yield calls
        finally:
            may_answer.set()

    def button(self, name):
        """By its whole name, or by a pattern."""
        return self.page.get_by_role("button", name=name, exact=True)

    async def click(self, *names):
        for name in names:
            await self.button(name).click()

    async def choose_from_menu(self, name):
        await self.page.locator("#account summary").click()
        await self.page.locator("#account details").get_by_text(name, exact=True).click()

    async def open_tab(self, name):
        await self.page.get_by_role("tab", name=name).click()
        return self.page.get_by_role("tabpanel", name=name)

    async def sees(self, text):
        await expect(self.page.locator("body")).to_contain_text(text)

    async def shows_version(self, version):
        await expect(self.page.locator(".table")).to_have_attribute("data-version", str(version))
        await expect(self.page.locator(".map")).to_have_attribute("aria-busy", "false")

    @property
    def game_id(self):
        return self.page.url.rpartition("/games/")[2]
