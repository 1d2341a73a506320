"""A tournament's page, as its entrants and spectators use it."""

import json
import re
import secrets
from datetime import timedelta

from playwright.async_api import expect

from mag18_competition.settings import TournamentSettings
from mag18_table.settings import TableSettings
from tests.e2e.browser.visitor import PHONE
from tests.support import eventually
from tests.support.tournaments import ORGANISER_SCOPES, open_cup


async def test_a_link_with_a_code_enters_a_newcomer_in_a_private_tournament_once(visit, new_player):
    settings = {"open_registration": True, "game": TableSettings(private=True), "check_in_time": timedelta(hours=1)}
    cup = await open_cup(new_player, 2, unclaimed=[1], table_size=2, **settings)
    newcomer, handle = await visit(None, "tournaments", **PHONE), f"new-{secrets.token_hex(4)}"
    newcomer.expect_failed_calls()
    await newcomer.page.goto(f"{newcomer.url}/tournaments/{cup.id}#code={cup.codes[1]}")
    await newcomer.page.get_by_label("Name").fill(handle)
    await newcomer.page.get_by_label("Password", exact=True).fill("a long password")
    await newcomer.click("Sign up")
    await expect(newcomer.page.get_by_label("Entry code")).to_have_value(cup.codes[1])
    await expect(newcomer.page.get_by_role("heading", level=1)).to_have_text("Claim your entry in a tournament")
    await newcomer.check_accessibility()
    async with newcomer.slow("ClaimEntry") as calls:
        for _ in range(3):
            await newcomer.page.get_by_label("Entry code").press("Enter")
        await eventually(lambda: calls)
        assert len(calls) == 1
    await newcomer.sees("You are entered as Entrant No1.")
    await expect(newcomer.page).to_have_url(f"{newcomer.url}/tournaments/{cup.id}")
    assert len((await cup.view()).entrants) == 2
    await newcomer.sees("By place: 6 / 0 at a table of 2. A bye is worth 3 points")

    await cup.host.advance(cup.id)
    await newcomer.click("Check in")
    await newcomer.sees("You have checked in.")
    await newcomer.click("Withdraw…")
    await newcomer.page.get_by_label("Reason").fill("Missed the train")
    await newcomer.page.get_by_label("Only a referee can let me back in").check()
    await cup.host.announce(cup.id, "Lunch is <b>at one</b>")
    await newcomer.sees("Lunch is <b>at one</b>")
    await newcomer.click("Withdraw")
    await newcomer.sees("You have withdrawn as Entrant No1.")
    await newcomer.page.get_by_role("link", name="History").click()
    await newcomer.sees("Entrant No1 withdraws: Missed the train")
    await expect(newcomer.button("Dismiss")).to_have_count(0)

    await cup.host.announce(cup.id, "Tea is at four")
    await newcomer.sees("Check-in for round 1 · 1 player, and 1 who left")
    await expect(newcomer.page.get_by_role("region", name="Announcements")).to_contain_text("Tea is at four")
    await newcomer.page.get_by_role("link", name="Files").click()
    async with newcomer.page.expect_download() as saving:
        await newcomer.click("Audit file")
    receipts = json.loads((await (await saving.value).path()).read_text())["receipts"]
    assert max(each["receipt"]["version"] for each in receipts) == (await cup.view()).version


async def test_an_open_tournament_takes_a_typed_code_as_a_claim_and_asks_whoever_types_none(visit, new_player):
    cup = await open_cup(new_player, 2, unclaimed=[1, 2], open_registration=True)
    holder = await visit(cup.players[1], f"tournaments/{cup.id}")
    await holder.click("Enter")
    await holder.sees("You would otherwise be entered twice.")
    await holder.click("Cancel")
    await holder.page.get_by_label("Entry code").fill(cup.codes[1])
    await holder.page.keyboard.press("Enter")
    await holder.sees("You are entered as Entrant No1.")

    walk_in = await visit(await new_player(), f"tournaments/{cup.id}")
    await walk_in.page.get_by_label("Your name").fill("Zsófi")
    await cup.claim(2)
    await expect(walk_in.page.get_by_label("Entry code")).to_have_count(0)
    await walk_in.click("Enter")
    await walk_in.sees("You are entered as Zsófi.")
    assert [each.name for each in (await cup.view()).entrants] == ["Entrant No1", "Entrant No2", "Zsófi"]


async def test_an_applicant_sees_a_private_tournament_from_their_approval_until_their_removal(visit, new_player):
    cup = await open_cup(new_player, 1, title="Secret cup", open_registration=True, game=TableSettings(private=True))
    host, applicant = await visit(cup.organiser, f"tournaments/{cup.id}"), await visit(await new_player())
    applicant.expect_failed_calls()
    await applicant.page.goto(f"{applicant.url}/tournaments/{cup.id}")
    await applicant.page.get_by_label("Your name").fill("Ada")
    await applicant.click("Apply", "I have no code")
    await applicant.sees("You have applied.")
    await host.sees("1 applicant to approve")
    await host.click("Approve Ada")
    await applicant.sees("You are entered as Ada.")
    await cup.host.remove(cup.id, 2, reason="Not a member")
    await applicant.sees("This tournament is private")
    await expect(applicant.page.locator("body")).not_to_contain_text("Secret cup")


async def test_a_spectator_with_no_account_sees_what_explains_the_standings_through_an_outage(visit, new_player):
    title = f"Cup {secrets.token_hex(4)}"
    settings = {"table_size": 2, "rounds": 1, "cardboard": True, "public_names": True}
    cup = await open_cup(new_player, 4, title=title, start=True, **settings)
    (a, b), (c, d) = ([seat.entrant for seat in table.seats] for table in (await cup.view()).rounds[0].tables)
    spectator = await visit(None, "tournaments", **PHONE)
    await spectator.page.get_by_role("link", name=title).click()
    await spectator.sees("Round 1, 0 of 2 tables done")
    await cup.host.enter_scores(cup.id, 1, 1, [9000, 3000], reason="From the sheet")
    await cup.host.enter_scores(cup.id, 1, 2, [8000, 6000], reason="From the sheet")
    await cup.host.penalise(cup.id, d, 1.5, reason="Late")
    await spectator.sees(f"Champion: Entrant No{a} ({cup.players[a].handle})")
    rows = spectator.page.get_by_role("region", name="Standings").get_by_role("rowheader")
    await expect(rows).to_contain_text(
        [
            "6 (R1 T1)",
            f"6 (R1 T2) · behind Entrant No{a} on total worth",
            f"3. Entrant No{b}",
            "0 (R1 T2) − 1.5 (penalty)",
        ]
    )

    spectator.expect_failed_calls()
    await spectator.page.route("**/WatchTournament", lambda route: route.abort())
    await spectator.page.get_by_role("link", name="Files").click()
    await spectator.page.get_by_role("link", name="Print the standings").click()
    await spectator.sees("out of reach")
    await spectator.page.unroute("**/WatchTournament")
    await spectator.sees(re.compile(f"2. Entrant No{c}"))
    await expect(spectator.page.locator("body")).not_to_contain_text("out of reach")


async def test_the_list_of_ones_own_tournaments_is_paged(visit, new_player):
    organiser = await new_player(scopes=ORGANISER_SCOPES)
    for number in range(21):
        await organiser.client.tournaments.create(TournamentSettings(f"Cup {number}", game=TableSettings(private=True)))

    async def is_listed():
        return len([each async for each in organiser.client.tournaments.list(mine=True)]) == 21

    await eventually(is_listed)
    own = (await visit(organiser, "tournaments")).page.get_by_role("region", name="Yours")
    await own.get_by_role("button", name="Show more").click()
    await expect(own.get_by_role("link")).to_have_count(21)
