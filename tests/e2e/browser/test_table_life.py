"""What goes on around the moves: gathering, planning, going on without someone, copying and refereeing."""

import json
import re
import secrets
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from mag18 import Game, Major, Option, Pass, Step
from mag18.site import write_export
from mag18_api.convert import from_proto
from mag18_store.store import Store
from mag18_table.commands import WarnAbsentPlayer
from mag18_table.orders import AlwaysPayAll, AlwaysRunBest, BuyUpTo, PassWhenForced, StandingOrder
from mag18_table.settings import ExpiryPolicy, LiveClock, SlowClock, TableSettings, UndoPolicy
from tests.e2e.browser.games import draft, first_position, moves_since, seated_at, zones_sent
from tests.support.scribe import Scribe


async def fill(form, **fields):
    """By the fields' names. A select takes a label, and a box takes True."""
    for name, value in fields.items():
        field = form.locator(f"[name={name}]")
        if value is True:
            await field.check()
        elif await field.evaluate("(field) => field.tagName") == "SELECT":
            await field.select_option(label=value)
        else:
            await field.fill(str(value))


async def test_a_table_has_every_setting_and_its_host_removes_a_player_and_starts_with_fewer(visit, new_player):
    ada, bob, cyd, rita = [await new_player() for _ in range(4)]
    host, guest = await visit(ada, timezone_id="Europe/Budapest"), await visit(bob, timezone_id="Asia/Tokyo")
    form = host.page.get_by_role("form", name="New table")
    for section in ("Variants", "Referees and setup"):
        await form.get_by_text(section, exact=True).click()
    await form.get_by_label("All-or-nothing dividends").check()
    await fill(form, title="<i>Friday</i>", minPlayers="2 or more", seating="As they join", seed=7, undo="Never")
    await fill(form, clock="Slow: a limit for each move", limit=1.5, holidayDays=3, quietFromHour=22, quietHours=9)
    await fill(form, onExpiry="The seat is forfeited", publicChat=True, rated=True, referees=f" {rita.handle} \n\n")
    await host.check_accessibility()
    host.expect_failed_calls()
    await host.click("Open the table")
    await expect(host.page.get_by_role("alert")).to_contain_text("rated")
    await form.get_by_label("Rated").uncheck()
    async with host.slow("CreateGame") as calls:
        await host.button("Open the table").dblclick()
        await expect(form).to_have_attribute("aria-busy", "true")
    await host.sees(f"Refereed by {rita.handle}")
    view = await ada.client.views.get(host.game_id)
    clock = SlowClock(timedelta(minutes=90), quiet_from_hour=22, quiet_hours=9, holiday_days=3)
    assert from_proto(view.settings, TableSettings) == TableSettings(
        (Option.STANDARD_DIVS,), undo=UndoPolicy.OFF, clock=clock, on_expiry=ExpiryPolicy.FORFEIT, public_chat=True
    )
    assert (len(calls), view.title, view.min_players, view.draw_seating) == (1, "<i>Friday</i>", 2, False)

    await host.page.get_by_label("A friend's name").fill(bob.handle)
    await host.click("Invite")
    invitation = guest.page.get_by_role("region", name="Waiting for you").get_by_role("link", name="<i>Friday</i>")
    await expect(invitation).to_contain_text(f"Invited by {ada.handle} · All-or-nothing dividends · No undo")
    await invitation.click()
    await guest.sees("Each decision may take 1 hour 30 minutes.")
    await guest.click("Take a seat")
    await cyd.client.games.join(view.game_id)
    await host.prompt.get_by_text("Change the title").click()
    await host.prompt.get_by_label("Title").fill("Saturday")
    await host.click("Rename")
    await expect(host.page).to_have_title(re.compile("Saturday"))
    await host.click(f"Remove {cyd.handle}", "Remove them")
    await expect(guest.page.locator("ol.seating")).not_to_contain_text(cyd.handle)
    await expect(guest.button("Start the game")).to_be_disabled()
    await host.check_accessibility()
    await host.click("Start the game", "Start now", draft(1))
    await guest.sees("Your turn: make a pick")
    await expect(host.page.locator(".market .held")).not_to_have_count(0)
    await expect(host.page.locator(".market .token")).to_have_count(4)
    assert await zones_sent(ada, view.game_id) == {"Europe/Budapest", "Asia/Tokyo"}

    await guest.open_tab("More")
    await guest.click("Resign", "Give up", "Rematch")
    await guest.sees(f"{ada.handle} is invited")
    await host.click("Rematch")
    await host.sees("Everyone is here")
    assert host.game_id == guest.game_id != view.game_id


async def test_standing_orders_move_for_their_seat_and_a_note_never_overwrites_another_devices(visit, new_player):
    ada, bob = await new_player(), await new_player()
    game = first_position(lambda state: state.step is Step.STOCK and state.to_act == 1)
    minor = next(minor.number for minor in game.minors.values() if minor.owner == 1)
    view = await seated_at(game, [ada, bob])
    visitor = await visit(ada, f"games/{view.game_id}")
    plans = await visitor.open_tab("Plans")

    async def give(kind, told, **fields):
        await plans.get_by_label("New order").select_option(kind)
        await fill(plans, **fields)
        await visitor.click("Give the order")
        await expect(plans.locator(".orders")).to_contain_text(told)

    await give("alwaysRunBest", "without rail cars", minor=f"Minor {minor}")
    await give("alwaysRunBest", "with rail cars, until", cars=True, stop=True)
    await give("alwaysPayAll", "all of SIK's cash", major="SIK")
    await give("passWhenForced", "nothing else is legal")
    await give("passThisRound", "Pass in SR")
    await visitor.shows_version(view.version + 1)
    assert await moves_since(ada, view) == [Pass()]
    await plans.get_by_role("listitem").filter(has_text="Pass in SR").get_by_role("button", name="Remove").click()
    await expect(plans).not_to_contain_text("Pass in SR")
    await give("buyUpTo", "Buy RABA up to 3 shares", major="RABA", shares=3)
    orders = [from_proto(each, StandingOrder).instruction for each in await ada.client.games.orders(view.game_id)]
    assert orders == [
        AlwaysRunBest(minor, True, True),
        AlwaysPayAll(Major.SIK),
        PassWhenForced(),
        BuyUpTo(Major.RABA, 3),
    ]

    note = plans.get_by_label("Your note")
    async with visitor.slow("SetNote"):
        await note.fill("Buy")
        await note.blur()
        await note.fill("Buy SIK")
        await note.blur()
    await expect(plans.get_by_role("status")).to_have_text("Saved")
    assert (await ada.client.games.note(view.game_id)).text == "Buy SIK"
    visitor.expect_failed_calls()
    await ada.client.games.set_note(view.game_id, "From the phone")
    await note.fill("Sell SIK")
    await expect(plans.get_by_role("blockquote")).to_have_text("From the phone")
    assert (await ada.client.games.note(view.game_id)).text == "From the phone"
    await visitor.click("Save the note above in its place")
    await expect(plans.get_by_role("status")).to_have_text("Saved")
    assert (await ada.client.games.note(view.game_id)).text == "Sell SIK"

    visitor.page.on("dialog", lambda dialog: dialog.dismiss())
    async with visitor.slow("SetNote"), visitor.page.expect_event("dialog") as asked:
        await note.fill("Sell RABA")
        await visitor.page.close(run_before_unload=True)
    assert (await asked.value).type == "beforeunload"
    await expect(plans.get_by_role("status")).to_have_text("Saved")
    assert (await ada.client.games.note(view.game_id)).text == "Sell RABA"


async def test_a_silent_player_is_warned_and_an_absent_one_replaced_or_forfeited(visit, new_player, backend):
    ada, bob, cyd, dora = [await new_player() for _ in range(4)]
    silent, absent = scribes = [Scribe(f"quiet-{secrets.token_hex(4)}") for _ in range(2)]
    for scribe in scribes:
        scribe.now = datetime.now(UTC) - timedelta(days=11)
        scribe.start([player.account_id for player in (ada, bob, cyd)]).now += timedelta(days=7)
    absent.send(bob.account_id, WarnAbsentPlayer(1))
    async with await Store.open(backend.redis.url) as store:
        for scribe in scribes:
            await scribe.save(store)
    proposer, other = await visit(bob, f"games/{silent.table.game_id}"), await visit(ada)
    await proposer.click("Warn them", "Send the warning")
    await proposer.sees("has been warned, and has until")
    await expect(other.page.locator(f".waiting [href$={silent.table.game_id}]")).to_contain_text("You have been warned")

    await proposer.page.goto(f"{proposer.url}/games/{absent.table.game_id}")
    voter = await visit(cyd, f"games/{absent.table.game_id}")
    await proposer.click("Propose a forfeit", "Propose it")
    await voter.sees(f"proposes to put {ada.handle} out of the game")
    await voter.click("Decline")
    await proposer.page.get_by_label("Their name").fill(dora.handle)
    await proposer.check_accessibility()
    await proposer.click("Propose a replacement", "Propose it")
    await voter.sees(f"proposes to give the seat of {ada.handle} to {dora.handle}")
    await voter.click("Accept the replacement", "Agree")
    newcomer = await visit(dora, f"games/{absent.table.game_id}")
    await newcomer.click("Take a seat")
    await newcomer.sees("Your turn: make a pick")


async def test_a_file_is_imported_played_on_with_a_bot_copied_for_a_friend_and_exported(visit, new_player):
    ada, bob, game = await new_player(), await new_player(), Game.new(2)
    file, visitor = write_export(game, ["Éva", "Ödön"]).data, await visit(ada)
    visitor.expect_failed_calls()
    await visitor.page.get_by_text("Import a game from 18xx.games").click()
    for content in (file[:-9], b"\xef\xbb\xbf" + file):
        upload = {"name": "game.json", "mimeType": "application/json", "buffer": content}
        await visitor.page.get_by_label("The game's data").set_input_files(upload)
        await visitor.click("Import")
        await visitor.sees("Empty seats" if content.endswith(file) else re.compile("cut off|stops before"))
    await visitor.check_accessibility()
    await visitor.click("Sit here, in seat 1")
    await expect(visitor.button("Seat a bot")).to_have_count(1)
    await visitor.click("Seat a bot", draft(1))
    await expect(visitor.page.locator(".log li", has_text="drafts")).to_have_count(3)
    await visitor.open_tab("More")
    async with visitor.page.expect_download() as started:
        await visitor.click("For 18xx.games")
    assert len(json.loads((await (await started.value).path()).read_bytes())["actions"]) >= 3

    await visitor.click("Copy it for friends or bots")
    await visitor.page.get_by_label("A friend's name, for seat 1").fill(bob.handle)
    await visitor.click("Invite")
    await visitor.sees(f"{bob.handle} is invited")
    friend = await visit(bob, f"games/{visitor.game_id}")
    await friend.sees(f"{ada.handle} invites you to seat 1")
    await friend.click("Take a seat")
    await expect(friend.page.get_by_role("list", name="Players")).to_contain_text(bob.handle)


async def test_a_referee_makes_every_act_with_a_reason_and_a_player_none(visit, new_player):
    ada, bob, rita = [await new_player() for _ in range(3)]
    admin = await new_player(scopes=["read", "play", "admin"])
    settings = TableSettings(clock=LiveClock(timedelta(minutes=30), timedelta()))
    game_id = (await ada.client.games.create(2, settings, referees=[rita.account_id])).game_id
    await bob.client.games.join(game_id)
    start = await ada.client.games.start(game_id)
    referee, player = await visit(rita, f"games/{game_id}"), await visit(bob, f"games/{game_id}")
    first, second = f"1: {ada.handle}", f"2: {bob.handle}"

    async def act(visitor, name, yes, **fields):
        form = (await visitor.open_tab("More")).get_by_role("form", name="As a referee")
        await form.get_by_role("combobox", name="Act").select_option(label=name)
        await fill(form, reason=f"Because: {name}", **fields)
        await visitor.click("Act as a referee", yes)
        await player.sees(f"Because: {name}")
        await expect(form.get_by_label("Reason")).to_have_value("")

    await act(referee, "Give a seat more time", "Add the time", seat=second, minutes=60)
    await expect(player.page.get_by_role("timer").last).to_have_text("1 h 30 min")
    await act(referee, "Move for the seat to act", "Make the move", move="The neutral move")
    await player.sees("Your turn: make a pick")
    await act(referee, "Take moves back", "Take them back", version=start.version)
    await expect(player.page.locator(".log del")).to_have_count(1)
    await act(referee, "Pause play", "Pause")
    await player.sees("Paused by a referee")
    await act(referee, "Resume play", "Resume play")
    await act(referee, "End the game as it stands", "End it")
    await player.sees("A referee had it scored as it stood.")
    await act(referee, "Reopen the game", "Take them back", version=start.version)
    await act(referee, "Replace a player", "Replace them", seat=first, bot="Easy bot")
    await player.sees("Your turn: make a pick")
    await act(referee, "Forfeit a seat", "Forfeit the seat", seat="1: random")
    await expect(player.page.locator(".victory")).to_have_text(f"{bob.handle} wins")
    more = await player.open_tab("More")
    await expect(more).to_contain_text(f"Refereed by {rita.handle}.")
    await expect(more).not_to_contain_text("As a referee")
    await player.open_tab("Log")

    operator = await visit(admin, f"games/{game_id}")
    await act(operator, "Name a referee", "Name them", handle=ada.handle)
    await act(operator, "Remove a referee", "Remove them", referee=rita.handle)
    await expect(referee.page.get_by_role("form", name="As a referee")).to_have_count(0)
