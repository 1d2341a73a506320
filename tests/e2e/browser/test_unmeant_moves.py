"""No click or key makes a move that the player did not mean."""

import re
from datetime import timedelta

from playwright.async_api import expect

from mag18 import BuyDirectorCertificate, Game, GreedyBot, Major, Option, Pass, RunTrains, Step
from mag18_table.settings import SlowClock, TableSettings
from tests.e2e.browser.games import first_position, moves_since, others_trains, seated_at, two_at_a_table

CLICK_AS_IT_APPEARS = """(name) => new Promise((clicked) => new MutationObserver((_, observer) => {
  const button = [...document.querySelectorAll(".bar button")].find((each) => each.textContent.startsWith(name));
  if (!button) return;
  observer.disconnect();
  button.click();
  clicked();
}).observe(document.body, { childList: true, subtree: true, characterData: true }))"""


def can_run_at_once(state):
    if state.step is not Step.TRACK or state.to_act != 1 or state.this_turn.lays or len(state.minor.trains) > 1:
        return False
    game = Game(state).play(Pass())
    return game.state.step is Step.SCRAP and game.play(Pass()).state.step is Step.RUN


async def alone_at(visit, new_player, game):
    ada = await new_player()
    view = await seated_at(game, [ada] * len(game.state.edition.seats))
    return ada, view, await visit(ada, f"games/{view.game_id}")


async def test_impatient_clicks_make_one_move_and_the_page_shows_that_it_is_sending(visit, new_player):
    ada, view, player = await alone_at(visit, new_player, first_position(can_run_at_once))
    finish = player.button("Finish laying track")
    await expect(player.button(re.compile("^Run for"))).to_be_visible()
    async with player.slow("PlayMove") as calls:
        await finish.click()
        await expect(player.prompt).to_contain_text("Sending…")
        await expect(finish).to_have_attribute("aria-busy", "true")
        await finish.click(force=True)
        await player.button(re.compile("^Run for")).click(force=True)
        await player.page.evaluate(f"void (window.clicked = ({CLICK_AS_IT_APPEARS})('Pick routes by hand'))")
        assert len(calls) == 1
    await player.shows_version(view.version + 1)
    await player.page.evaluate("clicked")
    await expect(player.button("Scrap a 2-train")).to_be_hidden()

    await player.prompt.get_by_text("Scrap a train first").click()
    await player.click("Scrap a 2-train")
    await player.check_accessibility()
    await player.page.keyboard.press("Enter")
    await expect(player.page.get_by_role("dialog")).to_be_hidden()
    assert await moves_since(ada, view) == [Pass()]


async def test_a_click_on_a_button_that_has_only_just_appeared_does_nothing(visit, new_player):
    ada, view, player = await alone_at(visit, new_player, first_position(can_run_at_once))
    await player.shows_version(view.version)
    await player.page.evaluate(f"void (window.clicked = ({CLICK_AS_IT_APPEARS})('Finish buying trains'))")
    await player.click(re.compile("^Run for"))
    await player.page.evaluate("clicked")
    await expect(player.button("Finish buying trains")).to_be_enabled()
    assert [type(move) for move in await moves_since(ada, view)][-1] is RunTrains


async def test_holding_enter_passes_once(visit, new_player):
    ada, view, player = await alone_at(visit, new_player, first_position(lambda state: state.step is Step.STOCK, 4))
    await player.button("Pass").focus()
    await player.page.keyboard.down("Enter")
    await player.shows_version(view.version + 1)
    await expect(player.prompt).to_be_focused()
    await expect(player.button("Pass")).to_be_enabled()
    await player.button("Pass").focus()
    for _ in range(3):
        await player.page.keyboard.down("Enter")
    await expect(player.prompt).not_to_contain_text("Sending…")
    assert await moves_since(ada, view) == [Pass()]


async def test_one_click_runs_with_the_passes_before_it_and_one_undo_takes_all_back(visit, new_player):
    game = first_position(can_run_at_once)
    ada, view, player = await alone_at(visit, new_player, game)
    best = game.play(Pass()).play(Pass()).suggested_runs()[0]
    await expect(player.prompt).to_contain_text("then lays no more track.")
    await player.click(re.compile(f"^Run for {best.total} Ft"))
    await player.shows_version(view.version + 2 + len(best.moves))
    assert await moves_since(ada, view) == [Pass(), Pass(), *best.moves]
    await player.click("Finish buying trains", "Undo")
    await player.sees("Your turn, seat 1: buy trains")
    await player.click("Undo")
    await player.sees("Your turn, seat 1: lay track")

    # An order would run first, so no other run is offered while it stands.
    run, plans = player.button(re.compile("^Run for")), await player.open_tab("Plans")
    orders = plans.get_by_role("region", name="Standing orders of seat 1")
    await orders.get_by_label("New order").select_option("alwaysRunBest")
    await orders.locator("[name=minor]").select_option(str(game.state.minor.number))
    await orders.get_by_role("button", name="Give the order").click()
    await player.sees("Your standing order then makes the run.")
    await expect(run).to_have_count(0)
    await player.click("Finish laying track")
    await player.sees("Scrap a train first")
    await player.sees("Your standing order then makes the run.")
    await expect(run).to_have_count(0)
    await player.click("Remove")
    await expect(run).to_be_visible()


async def test_a_tile_on_show_is_laid_or_put_back_and_outlasts_a_pause(visit, new_player):
    ada, view, player = await alone_at(visit, new_player, first_position(lambda state: state.step is Step.TRACK))
    preview, tile = player.page.locator(".preview > g"), player.page.locator(".tile").last
    await player.button(re.compile("^Build on")).first.click()
    await tile.click()
    await expect(player.prompt).to_contain_text("not laid yet")
    await expect(player.button(re.compile("^(Finish laying track|Run for)"))).to_have_count(0)
    await player.check_accessibility()
    await ada.client.games.propose_pause(view.game_id)
    await player.click("Resume")
    await expect(tile).to_have_attribute("aria-pressed", "true")
    await expect(preview).to_have_count(1)
    await player.click("Put it back")
    await expect(preview).to_have_count(0)
    await expect(player.button("Finish laying track")).to_be_visible()


async def test_after_a_declined_offer_a_higher_price_goes_to_the_same_seller(visit, new_player):
    game = first_position(lambda state: state.step is Step.BUY_TRAIN and state.to_act == 1 and others_trains(state))
    _, buyer, seller = await two_at_a_table(visit, new_player, game)
    wanted = others_trains(game.state)[-1]
    train = f"{wanted.train}-train of minor {wanted.seller}"
    await buyer.prompt.get_by_label("Train", exact=True).select_option(train)
    accept = f"Accept 7 Ft for minor {wanted.seller}'s {wanted.train}-train"
    for price, visitor, answer in ((5, buyer, "Withdraw"), (6, seller, "Decline"), (7, seller, accept)):
        await buyer.prompt.get_by_label("Price").fill(str(price))
        await buyer.click("Offer")
        await expect(seller.prompt).to_contain_text(f"offers {price} Ft for the {train}")
        await expect(buyer.button("Withdraw")).to_be_visible()
        await expect(buyer.button(re.compile("^Accept"))).to_have_count(0)
        await visitor.click(answer)
        if answer == "Decline":
            await expect(buyer.prompt.locator(".news")).to_contain_text("decline")
    await expect(buyer.page.locator(".log li").first).to_contain_text(f"minor {wanted.seller}'s 2-train: 7 Ft")


async def test_the_directors_certificate_shows_what_it_takes(visit, new_player):
    game, buy = Game.new(3, 5, (Option.NEW_MAJOR,)), BuyDirectorCertificate(Major.CIWL)
    while buy not in game.legal_moves:
        single = [move for move in game.legal_moves if getattr(move, "major", None) is Major.CIWL]
        single = [move for move in single if not game.majors[Major.CIWL].shares[game.to_act]]
        waiting = Pass() if game.state.step is Step.STOCK else None
        game = game.play(single[0] if single else waiting or GreedyBot().choose(game))
    _, _, player = await alone_at(visit, new_player, game)
    button = player.button(re.compile("^Buy the director's certificate"))
    await expect(button).to_have_text(re.compile(f"★ {2 * game.majors[Major.CIWL].price}$"))


async def test_calling_off_and_a_holiday_ask_first_and_the_clocks_terms_are_shown(visit, new_player):
    ada, bob = await new_player(), await new_player()
    settings = TableSettings(clock=SlowClock(timedelta(days=1), quiet_from_hour=23, quiet_hours=8, holiday_days=5))
    game_id = (await ada.client.games.create(2, settings)).game_id
    host, guest = await visit(ada, f"games/{game_id}"), await visit(bob, f"games/{game_id}")
    await host.click("Call it off", "Cancel")
    await guest.sees(
        "Each decision may take 1 day. Your clock stops from 23:00 to 7:00, your time. You may take 5 days"
    )
    await guest.click("Take a seat", "Start the game")
    more = await host.open_tab("More")
    await more.get_by_label("Days of holiday, of 5 left").fill("2")
    await host.click("Take a holiday", "Cancel", "Take a holiday", "Take them")
    await expect(more).to_contain_text("of 3 left")
    await expect(guest.page.get_by_role("list", name="Players")).to_contain_text("on holiday")


async def test_a_station_can_be_chosen_while_laying_track_and_costs_nothing_until_it_is_placed(visit, new_player):
    def may_skip_to_a_station(state):
        return (
            state.step is Step.TRACK
            and Game(state).play(Pass()).state.step is Step.STATION
            and state.cash[state.company] > 40
        )

    ada, view, player = await alone_at(visit, new_player, first_position(may_skip_to_a_station))
    async with player.slow("LookAhead"):
        await player.page.reload()
        alone = await player.button("Finish laying track").bounding_box()
    await player.button(re.compile("^Station in")).first.wait_for()
    with_others = await player.button("Finish laying track").bounding_box()
    assert (with_others["x"], with_others["width"]) == (alone["x"], alone["width"])
    await player.button(re.compile("^Station in")).first.click()
    await expect(player.prompt).to_contain_text("and lay no more track")
    await player.click("Choose no city")
    await expect(player.button("Finish laying track")).to_be_visible()
    assert await moves_since(ada, view) == []
