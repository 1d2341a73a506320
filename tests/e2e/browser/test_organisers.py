"""Running a tournament, and putting it right, by clicking."""

import csv
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from mag18_api.convert import from_proto
from mag18_api.v1.view_service_pb2 import ListGamesRequest
from mag18_competition.settings import PlacePoints, TieBreak, TournamentFormat, TournamentSettings
from mag18_competition.view import TournamentView
from mag18_table.settings import TableSettings
from tests.e2e.browser.visitor import LAPTOP
from tests.support.tournaments import ORGANISER_SCOPES, open_cup

ROSTER = """Name;Vorname;Post;Stärke;Status
Kővári;Ödön;odon@example.org;7;
=Birch;Bo;bo@example.org;5;
Cedar;Cy;cy@example.org;3;Cancelled
Dale;Di;di@example.org;1;
"""


async def fill_in(visitor, act, fields):
    """In the open dialog: a text is typed, a tuple names the option to choose, and a bool sets a tick."""
    dialog = visitor.page.get_by_role("dialog")
    await expect(dialog).to_be_visible()
    if await dialog.get_by_role("listitem").count():
        await dialog.get_by_role("button", name=act, exact=True).click()
    for label, value in fields.items():
        field = dialog.get_by_label(label)
        if isinstance(value, tuple):
            await field.select_option(*value)
        else:
            await (field.set_checked(value) if isinstance(value, bool) else field.fill(value))
    return dialog.get_by_role("button", name=act, exact=True)


async def do(visitor, opener, act, fields=None, *, reason="A slip"):
    await visitor.click(opener)
    await (await fill_in(visitor, act, ({"Reason": reason} if reason else {}) | (fields or {}))).click()
    await expect(visitor.page.get_by_role("dialog")).to_have_count(0)


async def show(visitor, part):
    await visitor.page.get_by_role("link", name=part, exact=True).click()


def seating(view):
    return [[seat.entrant for seat in table.seats] for table in view.rounds[-1].tables]


async def test_an_organiser_creates_a_tournament_previews_a_roster_and_prints_codes_that_work(visit, new_player):
    organiser, referee = await new_player(scopes=ORGANISER_SCOPES), await new_player()
    host = await visit(organiser, "organise", **LAPTOP)
    page = host.page
    host.expect_failed_calls()
    await page.get_by_label("Title").fill("Club night")
    await page.get_by_label("Players at a table").select_option("3")
    await page.get_by_label("Ends with").select_option(label="A final")
    await page.get_by_label("Private: only").check()
    for section in ("Check-in, deadlines", "Points and tie-breaks", "Referees and the draw"):
        await page.locator("summary", has_text=section).click()
    await page.get_by_role("spinbutton", name="Time for each round").fill("2.5")
    await page.get_by_label("at a table of 3").fill("5, 2,5, 0")
    await page.get_by_label("First tie-break").select_option(label="Total worth")
    await page.get_by_label("Fourth tie-break").select_option(label="None")
    await page.get_by_label("Referees beside you").fill(f" {referee.handle}\n")
    await host.check_accessibility()
    async with host.slow("CreateTournament") as calls:
        await host.button("Create the tournament").dblclick()
    await host.sees("Nobody has entered yet.")
    cup = page.url.rpartition("/")[2]
    view = from_proto(await organiser.client.tournaments.get(cup), TournamentView)
    assert (len(calls), view.referees) == (1, (referee.account_id,))
    assert view.settings == TournamentSettings(
        "Club night",
        game=TableSettings(private=True),
        table_size=3,
        final=True,
        round_time=timedelta(hours=2.5),
        place_points=(PlacePoints((5, 2.5, 0)),),
        tie_breaks=(TieBreak.TOTAL_WORTH, TieBreak.PERCENT_OF_WINNER, TieBreak.OPPONENTS_POINTS),
    )

    file = {"name": "club.csv", "mimeType": "text/csv", "buffer": ROSTER.encode("cp1250")}
    await page.get_by_label("A roster").set_input_files(file)
    await host.sees("The roster cannot be read")
    await page.get_by_label("Encoding").select_option("cp1250")
    await host.sees("Ödön Kővári")
    await expect(page.get_by_label("Column D").locator(":checked")).to_have_text("Not used")
    await page.get_by_label("Column D").select_option(label="Rating")
    await host.click("Keep line 4", "Leave out line 5")
    await page.get_by_label("Columns of the name").fill("A, B")
    await page.keyboard.press("Enter")
    await organiser.client.tournaments.announce(cup, "Welcome")
    await host.sees("Welcome")
    await host.sees("Cedar Cy")
    await host.check_accessibility()
    await host.button("Enter 3 players").dblclick()
    await page.get_by_role("link", name="3 codes to give out").click()
    entrants = (await organiser.client.tournaments.get(cup)).entrants
    assert [(each.name, each.rating) for each in entrants] == [("Kővári Ödön", 7), ("=Birch Bo", 5), ("Cedar Cy", 3)]

    await page.reload()
    await expect(page.get_by_role("img", name="QR code")).to_have_count(3)
    async with page.expect_download() as saving:
        await host.click("Save as CSV")
    rows = list(csv.DictReader((await (await saving.value).path()).read_text("utf-8-sig").splitlines()))
    assert (rows[1]["Name"], rows[1]["Email"]) == ("'=Birch Bo", "bo@example.org")
    guest = await visit(await new_player())
    guest.expect_failed_calls()
    await guest.page.goto(rows[0]["Link"])
    await guest.click("Claim")
    await guest.sees("You are entered as Kővári Ödön.")
    await expect(page.get_by_role("img", name="QR code")).to_have_count(2)
    await page.emulate_media(media="print")
    await expect(host.button("Print")).to_be_hidden()


async def test_rounds_on_cardboard_are_seated_rearranged_scored_and_corrected_to_the_right_champion(visit, new_player):
    cup = await open_cup(new_player, 5, table_size=3, rounds=1, final=True, cardboard=True, manual_rounds=True)
    host = await visit(cup.organiser, f"tournaments/{cup.id}", timezone_id="UTC", **LAPTOP)
    await do(host, "Seat round 1…", "Seat round 1", {"Do not start it yet": True}, reason="")
    (a, b, c), (d, e) = seating(await cup.view())
    name = "Entrant No{}".format
    await do(host, f"Correct {name(a)}", "Swap", {"With": (str(d),)})
    await do(host, f"Correct {name(c)}", "Move", {re.compile("^To"): ("2",)})
    assert seating(await cup.view()) == [[d, b], [a, e, c]]
    await do(host, "Start round 1…", "Start round 1", reason="")
    await show(host, "Tables")
    deadline = datetime.now(UTC).replace(second=0, microsecond=0) + timedelta(days=1)
    await do(host, "Change round 1…", "Set the deadline", {"Deadline": f"{deadline:%Y-%m-%dT%H:%M}"})
    assert (await cup.view()).progress.round_deadline == deadline

    await host.click("Scores of table 1")
    send = await fill_in(host, "Enter scores", {f"{name(d)}, in": "9000", f"{name(b)} forfeits": True})
    await cup.host.enter_scores(cup.id, 1, 2, [500, 400, 300], reason="Another referee")
    await host.sees("1 of 2 tables done")
    await host.check_accessibility()
    await send.click()
    await expect(host.page.get_by_role("row", name=re.compile(f"{name(b)}.* forfeit 2 0"))).to_be_visible()
    await do(host, "Correct table 1", "Enter scores", {f"{name(b)}, in": "9500", f"{name(b)} forfeits": False})
    assert [seat.score for seat in (await cup.table(1, 1)).seats] == [9000, 9500]

    await do(host, "Seat the final…", "Seat the final", reason="")
    assert sorted(seating(await cup.view())[0]) == sorted([b, a, e])
    await show(host, "Entrants")
    await host.click(f"Correct {name(e)}")
    send = await fill_in(host, "Penalise", {"Points": "4", "Reason": "Late"})
    async with host.slow("PenaliseEntrant") as calls:
        await send.dblclick()
        await host.page.keyboard.press("Enter")
    await host.sees(f"who qualified for the final: {name(d)} in place of {name(e)}.")
    assert len(calls) == 1
    await do(host, f"Correct {name(e)}", "Give points back", {"Points": "0.5"})
    assert [row.penalty for row in (await cup.view()).standings if row.entrant == e] == [3.5]
    await show(host, "Tables")
    await do(host, "Change the final…", "Reseat")
    (finalists,) = seating(await cup.view())
    assert sorted(finalists) == sorted([b, a, d])
    await do(
        host, "Scores of table 1", "Enter scores", {f"{name(n)}, in": str(900 if n == d else n) for n in finalists}
    )
    await do(host, "Finish…", "Finish", reason="")
    await host.sees(f"Champion: {name(d)}")

    await do(host, "Correct table 1", "Withdraw the scores")
    await expect(host.page.locator("body")).not_to_contain_text("Champion")
    await do(host, "Change the final…", "Take back")
    await do(host, "Settings and ending…", "Finish early")
    await host.sees(f"Champion: {name(a)}")  # Of the two tables' winners, this one's opponents have points.
    await show(host, "Files")
    async with host.page.expect_download() as saving:
        await host.click("Standings as CSV")
    assert (await (await saving.value).path()).read_bytes() == await cup.host.export(cup.id, "standings")
    await host.page.get_by_role("link", name="Print table sheets").click()
    await expect(host.page.get_by_role("row", name=f"2. {name(b)} 9500")).to_be_visible()


async def test_closing_check_in_names_those_whom_it_leaves_out_now(visit, new_player):
    settings = {"table_size": 2, "rounds": 1, "final": True, "cardboard": True, "manual_rounds": True}
    cup = await open_cup(new_player, 4, check_in_time=timedelta(hours=1), start=True, **settings)
    guest = await visit(cup.players[1], f"tournaments/{cup.id}")
    entry = guest.page.get_by_role("region", name="Your entry")
    await guest.click("Check in")
    desk = await visit(cup.organiser, f"tournaments/{cup.id}")
    await desk.sees("1 of 4 have checked in.")
    await desk.click("Seat round 1…")
    send = await fill_in(desk, "Seat round 1", {"Do not start it yet": True})
    await cup.host.check_in(cup.id, 2)
    await desk.sees("have not checked in: Entrant No3 and Entrant No4")
    for entrant in (3, 4):
        await cup.host.check_in(cup.id, entrant)
    await expect(desk.page.get_by_label("Leave out")).to_have_count(0)
    await send.click()
    await guest.sees("Round 1: seated, and not started")
    await expect(entry).not_to_contain_text("ranked")

    (a, b), (c, d) = seating(await cup.view())
    await cup.host.start(cup.id)
    await cup.host.enter_scores(cup.id, 1, 1, [100, 900], reason="From the sheet")
    await cup.host.enter_scores(cup.id, 1, 2, [800, 700], reason="From the sheet")
    await cup.host.advance(cup.id)
    await cup.host.check_in(cup.id, c)
    await expect(entry).to_contain_text(f"You are ranked {[b, c, d, a].index(1) + 1}, with")
    await desk.sees("Check-in for the final · 4 players")
    await desk.click("Seat the final…")
    await desk.sees(f"in: Entrant No{b} (ranked 1), Entrant No{d} (ranked 3) and Entrant No{a} (ranked 4)")


async def test_a_referee_settles_online_tables_and_sends_nothing_that_was_overtaken(visit, new_player):
    referee = await new_player()
    cup = await open_cup(new_player, 5, table_size=2, referees=[referee.account_id], manual_rounds=True, start=True)
    view = await cup.view()
    ((a, b), (c, _)), (spare,) = seating(view), view.rounds[0].byes
    await cup.game(1, 1), await cup.game(1, 2)
    desk = await visit(referee, f"tournaments/{cup.id}")

    async def any_quiet_counts(route):
        """The least choice is a minute, and a test does not wait for one."""
        request = ListGamesRequest.FromString(route.request.post_data_buffer)
        if request.stalled_for.seconds == 60:
            request.stalled_for.FromMilliseconds(1)
        await route.fallback(post_data=request.SerializeToString())

    await desk.sees("No table is stalled.")
    await desk.page.route("**/ListGames", any_quiet_counts)
    await desk.page.get_by_label("quiet for").select_option(label="a minute")
    await desk.sees(re.compile(f"Table 1 of round 1 waits for Entrant No({a}|{b})"))
    await expect(desk.button("Settings and ending…")).to_have_count(0)
    await desk.click("Announce…")
    send = await fill_in(desk, "Announce", {"What to tell": "Ten minutes left"})
    await desk.page.keyboard.press("Escape")
    await send.click()
    await expect(desk.page.get_by_role("dialog")).to_have_count(0)
    assert [each.text for each in (await cup.view()).announcements] == ["Ten minutes left"]

    await desk.click("Correct table 1")
    send = await fill_in(desk, "Void", {"Reason": "Wrong players", "End its game": True})
    await cup.end(1, 1)
    await desk.sees("This has changed since you opened it.")
    await expect(send).to_be_disabled()
    await desk.click("Cancel")
    await do(desk, "Correct table 1", "Replay", {"Throw away": True})
    await cup.until(lambda view: view.rounds[0].tables[0].game_id.endswith("-1-1-2"))
    await do(desk, "Correct table 1", "Void", {"End its game": True})
    assert (await cup.table(1, 1)).status == "void"

    await show(desk, "Entrants")
    await do(desk, f"Correct Entrant No{c}", "Substitute", {"Who comes in": (str(spare),)})
    assert seating(await cup.view())[1][0] == spare
    await show(desk, "Tables")
    await do(desk, "Correct table 2", "Call time", {"End this table now": True})
    await desk.sees("2 of 2 tables done")
    await cup.host.advance(cup.id)
    await desk.sees("Round 2, 0 of 2")
    await show(desk, "Entrants")
    absent = seating(await cup.view())[0][0]
    await do(desk, f"Correct Entrant No{absent}", "No-show", {"Forfeit any game": True})
    await cup.until(lambda view: view.rounds[1].tables[0].seats[0].forfeited)


async def test_an_organiser_mends_entries_and_settings_and_goes_on_to_the_next_season(visit, new_player):
    settings = {"format": TournamentFormat.LEAGUE, "table_size": 2, "cardboard": True}
    cup, referee = await open_cup(new_player, 3, unclaimed=[3], **settings), await new_player()
    host = await visit(cup.organiser, f"tournaments/{cup.id}")
    host.expect_failed_calls()
    await do(host, "Add one player…", "Add the player", {"Name": "Di Dale", "Rating": "1500"}, reason="")
    await do(host, "Correct Di Dale", "Edit", {"Name": "Di Vale", "Rating": "", "League division": "2"})
    added = (await cup.view()).entrants[3]
    assert (added.name, added.rating, added.division) == ("Di Vale", None, 2)
    await do(host, "Correct Di Vale", "Remove", {"Take the entry": True})
    await do(host, "Correct Di Vale", "Erase", {"Forget": True}, reason="")
    await expect(host.button("Correct Entrant 4")).to_be_visible()
    await do(host, "Correct Entrant No1", "Unclaim", {"Take the entry": True})
    await do(host, "Correct Entrant No3", "New code", reason="")
    cup.codes[3] = re.search(r"(\w{4}-){3}\w{4}", await host.page.locator(".outcome").inner_text())[0]
    await cup.claim(3)
    for act, tag in (("Withdraw", "withdrawn"), ("Disqualify", "disqualified")):
        await do(host, "Correct Entrant No2", act)
        await host.sees(f"({cup.players[2].handle}) {tag}")
    await do(host, "Correct Entrant No2", "Reinstate")
    await do(host, "Settings and ending…", "Name referees", {"Referees beside": referee.handle})
    view = await cup.view()
    assert [(bool(each.account_id), each.withdrawn) for each in view.entrants[:3]] == [(0, 0), (1, 0), (1, 0)]
    assert view.referees == (referee.account_id,)

    await cup.host.advance(cup.id)
    await host.sees("Round 1")
    await host.click("Settings and ending…")
    send = await fill_in(host, "Change settings", {"Title": "Autumn", "Players at": ("3",), "Reason": "A slip"})
    await send.click()
    await expect(host.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("a round has been seated")
    await cup.host.change_settings(cup.id, {"manual_rounds": True}, reason="From another device")
    await (await fill_in(host, "Change settings", {"Players at": ("2",)})).click()
    await expect(host.page.get_by_role("heading", level=1)).to_have_text("Autumn")
    assert (await cup.view()).settings == replace(view.settings, title="Autumn", manual_rounds=True)

    await do(host, "Settings and ending…", "Finish early", {"Void the 3 tables": True})
    await do(host, "Settings and ending…", "Resume")
    await do(host, "Finish…", "Finish", reason="")
    await do(host, "Settings and ending…", "Create the next season", {"Title": "Spring"}, reason="")
    await host.sees("3 codes to give out")
    await do(host, "Settings and ending…", "Call it off", {"Call it off for good": True})
    await host.sees("Called off")
    assert (await cup.view()).progress.status == "finished"
