"""Headless Chromium, driven as a person would drive it.

Anything on a page's console fails the test, and so does a serious finding of axe on a page as the test leaves it.
"""

import pytest
from playwright.async_api import async_playwright, expect

from tests.e2e.browser.visitor import HOST, PATIENCE_MS, Visitor
from tests.support.programs import program

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
async def chromium():
    path = program("chromium-headless-shell", "chromium")  # The first takes a third less CPU time.
    async with async_playwright() as playwright:
        arguments = [
            f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
        ]
        yield await playwright.chromium.launch(executable_path=path, args=arguments)


@pytest.fixture
async def visit(chromium, backend):
    """`await visit(player, "games/ID")` opens a browser of that player's own. With no player, nobody is logged in."""
    visitors = []

    async def visit(player=None, place="", *, backend=backend, **device):
        visitors.append(visitor := Visitor(await chromium.new_context(**device), backend.web_url))
        await visitor.arrive(player, place)
        return visitor

    yield visit
    complaints = []
    for visitor in visitors:
        await visitor.check_accessibility()
        complaints += visitor.complaints
        await visitor.context.close()
    assert not complaints, "\n".join(complaints[:10])
