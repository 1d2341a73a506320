"""Webhooks for accounts, games and tournaments."""

import json
import logging
import re

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from mag18_api.v1 import feed_pb2
from mag18_api.v1 import webhook_service_pb2 as pb
from mag18_api.v1.inbox_service_pb2 import WEBHOOK_STYLE_DISCORD, WEBHOOK_STYLE_SLACK
from mag18_messaging.webhooks import outbox
from mag18_messaging.webhooks.messages import ChatLine
from mag18_messaging.webhooks.sender import ATTEMPTS
from mag18_messaging.webhooks.store import MAX_WEBHOOKS
from mag18_table.commands import EndPlay, ReplacePlayer, SeatPlan
from mag18_table.settings import TableSettings
from tests.support import eventually
from tests.support.games import start_game
from tests.support.receiver import SECRET, receiving
from tests.support.services import api_error
from tests.support.tournaments import open_cup

DISCORD_ID = "123456789012345678"


async def hook_on_votes(backend, url):
    """A webhook of the admin's, which is then given one event."""
    game = await start_game(backend.new_player, 2)
    created = await backend.admin.webhooks.create(url, game_id=game.game_id, kinds=["vote", "game_finished"])
    await game.acting.client.games.propose_pause(game.game_id)
    return game, created.webhook.webhook_id


async def logged(client, webhook_id, count):
    async def log():
        deliveries = (await client.webhooks.deliveries(webhook_id)).deliveries
        return len(deliveries) >= count and deliveries[::-1]

    return await eventually(log)


async def stopped(client):
    async def reason():
        return (await client.webhooks.list()).webhooks[0].stopped

    return await eventually(reason)


async def test_json_is_signed_as_standard_webhooks_and_posted_once_by_two_replicas(serve, receiver, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    async with serve(), serve() as backend:
        ada = await backend.new_player("Ada")
        created = await ada.client.webhooks.create(receiver.url, request_id="once")
        assert await ada.client.webhooks.create(receiver.url, request_id="once") == created
        with api_error("WEBHOOK_DIFFERS"):
            await ada.client.webhooks.create(f"{receiver.origin}/other", request_id="once")
        game = await ada.client.games.create(2, seats=[SeatPlan(ada.account_id)] * 2, hotseat=True)
        await ada.client.games.start(game.game_id)
        log = await logged(ada.client, created.webhook.webhook_id, 4)
        listed = await ada.client.webhooks.list()
        with api_error("NO_SUCH_WEBHOOK"):
            await backend.admin.webhooks.deliveries(created.webhook.webhook_id)
    assert await receiver.heard(4) == ["game_created", "table_full", "game_started", "turn"]
    bodies = [Webhook(created.secret).verify(post.body, post.headers) for post in receiver.posts]
    assert (bodies[3]["data"]["gameId"], bodies[3]["data"]["players"][0]["handle"]) == (game.game_id, "Ada")
    assert [(each.event_id, each.status) for each in log] == [(p.headers["webhook-id"], 204) for p in receiver.posts]
    with pytest.raises(WebhookVerificationError):
        Webhook(created.secret).verify(receiver.posts[0].body, receiver.posts[1].headers)
    everything = f"{listed} {log} {caplog.text} {capfd.readouterr()}"
    assert len(listed.webhooks) == 1
    assert SECRET not in everything
    assert created.secret.removeprefix("whsec_") not in everything


async def test_a_failure_is_tried_again_after_retry_after_and_a_restart(serve, receiver):
    receiver.answers = ["500 Oops", "429 Slow down\r\nRetry-After: 3"]
    async with serve(webhook_retry_seconds=0.2) as backend:
        game, webhook_id = await hook_on_votes(backend, receiver.url)
        await logged(backend.admin, webhook_id, 2)
        await backend.admin.games.intervene(game.game_id, EndPlay(), "Enough")
    async with serve() as backend:
        log = await logged(backend.admin, webhook_id, 4)
    assert sorted(await receiver.heard(4)) == ["game_finished", "vote", "vote", "vote"]
    votes = [(each.attempt, each.status, each.HasField("retry_at")) for each in log if "vote" in each.event_id]
    assert votes == [(1, 500, True), (2, 429, True), (3, 204, False)]
    first, second, third, _ = (post.time for post in receiver.posts)
    assert second - first >= 0.2
    assert third - second >= 3


@pytest.mark.parametrize(("answer", "attempts"), [("503 Busy", ATTEMPTS), ("400 Bad", 1), ("410 Gone", 1)])
async def test_a_message_is_given_up_in_the_end(serve, receiver, answer, attempts):
    receiver.answer = answer
    async with serve(webhook_retry_seconds=0.00001) as backend:
        _, webhook_id = await hook_on_votes(backend, receiver.url)
        log = await logged(backend.admin, webhook_id, attempts)
        assert [each.HasField("retry_at") for each in log] == [True] * (attempts - 1) + [False]
        assert (await backend.admin.webhooks.deliveries(webhook_id)).waiting == 0
        if answer == "410 Gone":
            assert "410" in await stopped(backend.admin)


async def test_webhooks_and_their_deliveries_come_in_pages(serve, receiver):
    receiver.answers = ["500 Oops", "500 Oops"]
    async with serve(webhook_retry_seconds=0.00001) as backend:
        _, first = await hook_on_votes(backend, receiver.url)
        await logged(backend.admin, first, 3)
        second = (await backend.admin.webhooks.create(receiver.url)).webhook.webhook_id
        pages = backend.admin.keys._connection.pages
        webhooks = pages(pb.ListWebhooksRequest(page_size=1), pb.ListWebhooksResponse)
        assert [[each.webhook_id for each in page.webhooks] async for page in webhooks] == [[first], [second]]
        deliveries = pages(pb.ListDeliveriesRequest(webhook_id=first, page_size=2), pb.ListDeliveriesResponse)
        assert [[each.attempt for each in page.deliveries] async for page in deliveries] == [[3, 2], [1]]


async def test_a_silent_host_holds_up_no_other_and_its_backlog_is_bounded(serve, receiver, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_WAITING", 2)
    async with receiving() as silent, serve(webhook_hosts=f"{receiver.origin} {silent.origin}") as backend:
        silent.answer = None
        game = await start_game(backend.new_player, 2)
        hooks = backend.admin.webhooks
        made = [await hooks.create(silent.url, game_id=game.game_id) for _ in range(MAX_WEBHOOKS - 1)]
        await hooks.create(receiver.url, game_id=game.game_id, kinds=["game_finished"])
        with api_error("TOO_MANY_WEBHOOKS"):
            await hooks.create(receiver.url)
        await game.play()
        await silent.heard(len(made))
        await game.play()
        await backend.admin.games.intervene(game.game_id, EndPlay(), "Enough")
        assert await receiver.heard(1) == ["game_finished"]
        assert "dropped" in (await logged(backend.admin, made[0].webhook.webhook_id, 1))[0].failure
        assert (await hooks.deliveries(made[0].webhook.webhook_id)).waiting == 2
        assert len(silent.posts) == len(made)


async def test_a_webhook_tells_only_what_its_owner_may_read_and_stops_when_that_ends(serve, receiver):
    async with serve() as backend:
        game, stranger = (
            await start_game(backend.new_player, 2, TableSettings(private=True)),
            await backend.new_player(),
        )
        ada, bob = game.players
        for client in (stranger.client, backend.admin):
            with api_error("NO_SUCH_GAME"):
                await client.webhooks.create(receiver.url, game_id=game.game_id)
        with api_error("SCOPE_MISSING"):
            await (await backend.new_player(scopes=["play"])).client.webhooks.create(receiver.url)
        await stranger.client.webhooks.create(receiver.url, account_id=ada.account_id)
        await bob.client.webhooks.create(receiver.url, game_id=game.game_id, kinds=["game_finished"])
        await backend.admin.games.intervene(game.game_id, ReplacePlayer(2, SeatPlan(bot="random")), "Gone")
        await backend.admin.games.intervene(game.game_id, EndPlay(), "Enough")
        assert "no longer read" in await stopped(bob.client)
        await ada.client.games.create(2)
        assert await receiver.heard(1) == ["game_created"]
        await backend.admin.accounts.erase(ada.account_id)
        assert await stopped(stranger.client)


async def test_a_webhook_does_not_outlive_the_personal_token_that_made_it(serve, receiver):
    async with serve() as backend:
        ada = await backend.new_player("Ada")
        owner, bot = ada.client, ada.client.as_token(await ada.client.accounts.issue_token(token_name="bot"))
        bots, owners = [(await each.webhooks.create(receiver.url)).webhook.webhook_id for each in (bot, owner)]
        await owner.games.create(2)
        await logged(owner, bots, 1)
        await bot.accounts.revoke_token()
        await owner.games.create(2, settings=TableSettings(private=True))
        assert "revoked" in await stopped(owner)
        await logged(owner, owners, 2)
        assert len((await owner.webhooks.deliveries(bots)).deliveries) == 1


async def test_an_erased_account_and_an_archived_game_leave_no_webhook(serve, receiver, store, tmp_path):
    settings = {"archive_url": tmp_path.as_uri(), "archive_after_seconds": 0, "event_retention_seconds": 4}
    async with serve(**settings) as backend:
        game = await start_game(backend.new_player, 2)
        ada, bob = game.players
        await ada.client.webhooks.create(receiver.url, game_id=game.game_id, kinds=["game_finished"])
        await bob.client.webhooks.create(receiver.url, kinds=["game_finished"])
        await bob.client.webhooks.set_mentions(discord_user_id=DISCORD_ID)
        await backend.admin.games.intervene(game.game_id, EndPlay(), "Enough")
        await receiver.heard(2)
        await backend.admin.accounts.erase(bob.account_id)

        async def forgotten():
            return not any([await store.scan(f"side:*:{name}:*") for name in ("webhook", "webhooks-*", "mentions")])

        await eventually(forgotten)


async def test_a_player_is_mentioned_if_they_asked_and_the_webhook_is_theirs_or_allows_it(serve, receiver):
    async with serve() as backend:
        game = await start_game(backend.new_player, 2)
        bob = game.players[1]
        with api_error("MALFORMED_FIELD"):
            await bob.client.webhooks.set_mentions(discord_user_id="&123456789012345678")
        await bob.client.webhooks.set_mentions(discord_user_id=DISCORD_ID, slack_user_id="U012AB3CD")
        await bob.client.inbox.set_webhook(f"{receiver.origin}/own", "slack")
        for path, allowed in (("quiet", False), ("loud", True)):
            url, kinds = f"{receiver.origin}/{path}", ["vote"]
            await backend.admin.webhooks.create(
                url, "discord", game_id=game.game_id, kinds=kinds, mention_others=allowed
            )
        await game.acting.client.games.propose_pause(game.game_id)
        await receiver.heard(3)
    bodies = {post.path: post.json for post in receiver.posts}
    assert bodies["/own"]["text"].startswith(f"{bob.handle} <@U012AB3CD>: You are asked to agree to a pause")
    assert bodies["/loud"]["content"].startswith(f"{bob.handle} <@{DISCORD_ID}>: ")
    assert bodies["/loud"]["allowed_mentions"] == {"parse": [], "users": [DISCORD_ID]}
    assert bodies["/quiet"]["content"].startswith(f"{bob.handle}: ")


async def test_a_turn_that_is_over_before_it_is_posted_is_left_out_of_chat(serve, receiver):
    receiver.answers = ["429 Slow down\r\nRetry-After: 3"]
    async with serve("tournament", webhook_retry_seconds=0.1) as backend:
        cup = await open_cup(backend.new_player, 4, title="Spring", rounds=1)
        kinds = ["round_seated", "turn", "game_finished"]
        await cup.organiser.client.webhooks.create(receiver.url, "slack", tournament_id=cup.id, kinds=kinds)
        await cup.host.advance(cup.id)
        await cup.end(1, 1)
        await eventually(lambda: any(b"is over" in post.body for post in receiver.posts[1:]))
        await eventually(lambda: any(b"is seated" in post.body for post in receiver.posts[1:]))
    texts = (await receiver.heard(2))[1:]
    assert "18Mag tournament Spring: round 1 is seated." in texts
    assert not any("your turn" in text for text in texts)
    assert any(f"{cup.players[1].handle} (place 1 with 0 Ft)" in text for text in texts)


@pytest.mark.parametrize("style", [WEBHOOK_STYLE_DISCORD, WEBHOOK_STYLE_SLACK])
@pytest.mark.parametrize("kind", feed_pb2.FeedEventKind.values()[1:])
def test_every_kind_has_a_line_in_which_users_text_pings_and_links_nothing(style, kind):
    text = "@everyone <!channel> <@123>\n# Big **bold** [here](https://a.example) b.example #room :smile: \u202e" * 99
    players = [feed_pb2.FeedPlayer(handle="c.example _x_")]
    event = feed_pb2.FeedEvent(kind=kind, title=text[:100], text=text, players=players)
    body = ChatLine(style, None, {}).body(event)
    line = json.loads(body)["content" if style == WEBHOOK_STYLE_DISCORD else "text"]
    assert "18Mag" in line
    assert len(line) < 2000
    assert not re.search(r"[@#][\w ]|(?<!\\)<|://|\.example|\]\(|:smile:|[\n\u202e]", line)
    assert style == WEBHOOK_STYLE_SLACK or not re.search(r"(?<!\\)[*_]", line)
