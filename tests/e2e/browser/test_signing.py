"""The browser's keys, and checking an audit file in the page."""

import asyncio
import json

from playwright.async_api import expect

from mag18 import DraftMinor
from mag18_audit import examine, read_audit_file, read_receipts, verify
from mag18_client import Client
from mag18_store.signing import PublicKey
from mag18_table.commands import SeatPlan
from mag18_table.settings import TableSettings
from tests.e2e.browser.games import draft
from tests.e2e.browser.visitor import PHONE
from tests.support.games import start_game
from tests.support.node import ROOT

EXAMPLE = ROOT / "examples/game.audit.json"


async def download(visitor, name):
    async with visitor.page.expect_download() as started:
        await visitor.click(name)
    return (await (await started.value).path()).read_bytes()


async def own_key(page):
    return (await page.locator("code", has_text="mag18 keys endorse").text_content()).split()[-1]


async def choose(visitor, data):
    await visitor.page.get_by_label("audit file").set_input_files(
        {"name": "game.audit.json", "mimeType": "application/json", "buffer": data}
    )


async def test_a_refused_second_device_is_endorsed_and_a_cleared_one_replaces_its_key(
    backend, visit, new_player, tmp_path
):
    ada = await new_player()
    laptop, phone = await visit(ada, "account/devices"), await visit(ada, "account/devices", **PHONE)
    terminal = Client(backend.server, ada.token, key_file=tmp_path / "player.key")
    async with terminal:
        await terminal.keys.endorse(laptops := await own_key(laptop.page))
        seats, settings = [SeatPlan(ada.account_id)] * 2, TableSettings(require_signatures=True)
        game_id = (await terminal.games.create(2, settings, seats=seats, hotseat=True)).game_id
        version = (await terminal.games.start(game_id)).version
    await laptop.sees("Another of your devices has endorsed this one.")

    async def refused_and_led_to_devices(minor):
        await phone.page.goto(f"{phone.url}/games/{game_id}")
        await phone.click(draft(minor))
        await phone.page.get_by_role("link", name="Let this device play").click()

    async def plays(minor):
        await phone.page.get_by_role("link", name="Back to where you were").click()
        await phone.click(draft(minor))
        await phone.shows_version(version + minor)

    phone.expect_failed_calls()
    await refused_and_led_to_devices(1)
    code, phones = await phone.page.locator(".key-code").first.inner_text(), await own_key(phone.page)
    await laptop.click("Endorse")
    await expect(laptop.page.get_by_role("dialog")).to_contain_text(code)
    await laptop.check_accessibility()
    await laptop.click("It does: endorse it")
    await laptop.sees("It has yet to endorse this device.")
    await phone.sees("It has endorsed this device.")
    await plays(1)
    await phone.open_tab("More")
    file = read_audit_file(await download(phone, "Audit file"))
    assert verify(file).total.unsigned_moves == 0

    tools = await phone.context.new_cdp_session(phone.page)
    await tools.send("Storage.clearDataForOrigin", {"origin": phone.url, "storageTypes": "indexeddb"})
    await refused_and_led_to_devices(2)
    assert await own_key(phone.page) not in (phones, laptops)
    await phone.click("Replace my other keys", "Replace them")
    await phone.sees("This key replaced your others")
    await plays(2)


async def test_tabs_that_open_at_once_share_a_key_and_each_account_has_its_own(visit, new_player):
    visitor = await visit(None, "audit")
    tabs, keys = [visitor.page, await visitor.context.new_page()], []
    ada, bob = await new_player(), await new_player()
    for player in (ada, bob, ada):
        session = json.dumps({"token": player.token, "accountId": player.account_id, "handle": player.handle})
        await visitor.page.evaluate("(session) => { localStorage['mag18.session'] = session }", session)
        await asyncio.gather(*(tab.goto(f"{visitor.url}/account/devices") for tab in tabs))
        keys.append({await own_key(tab) for tab in tabs})
    assert [len(each) for each in keys] == [1, 1, 1]
    assert keys[0] == keys[2] != keys[1]


async def test_one_download_verifies_as_it_is_and_the_page_tells_false_from_old(visit, new_player):
    """The game is joined without a key, so the browser is a second device that nobody has endorsed."""
    game = await start_game(new_player, 2)
    ada, bob = game.players
    visitor = await visit(ada, f"games/{game.game_id}")
    await visitor.shows_version(game.version)
    await visitor.open_tab("More")
    old = await download(visitor, "Audit file")
    await visitor.click(draft(1))
    await visitor.shows_version(game.version + 1)
    await bob.client.games.play(await bob.client.views.get(game.game_id, min_version=game.version + 1), DraftMinor(2))
    await visitor.shows_version(game.version + 2)
    await visitor.page.reload()
    await visitor.open_tab("More")
    data = await download(visitor, "Audit file")
    report = verify(read_audit_file(data))
    assert (report.enclosed_receipts, report.receipts) == (game.version + 2, 0)
    (own,) = (kept for kept in read_receipts(data.decode()) if not kept.seen)
    assert (own.command.play_move.move.draft_minor.minor, len(own.key)) == (1, 32)

    cut_back = json.dumps(json.loads(old) | {"receipts": json.loads(data)["receipts"]}).encode()
    assert examine(read_audit_file(cut_back)).failure.version == game.version + 1

    await visitor.click("Check its signatures")
    await visitor.sees(f"agrees with {game.version + 2} receipts kept here")
    await visitor.sees("This browser signed 1 command of yours")
    await visitor.sees("This browser did not sign 2 commands in your name, at version 1 and 3.")
    await visitor.sees("signed with the key that this site publishes")
    await visitor.check_accessibility()
    for chosen, sentence in (
        (cut_back, f"fails at version {game.version + 1}: the host gave a receipt for it"),
        (old.decode().encode("utf-16"), "for entries that the file lacks"),
        (data.replace(bob.handle.encode(), b"Mallory"), "a name, a handle or a log was changed"),
        (b"version,amount\n", "This is not an audit file"),
        (EXAMPLE.read_bytes(), "It is not signed with this site’s key"),
    ):
        await choose(visitor, chosen)
        await visitor.sees(sentence)
    await visitor.page.get_by_label("The host’s public key").fill(str(PublicKey(own.key)))
    await visitor.click("Check")
    await visitor.sees("Something in this file is false")
