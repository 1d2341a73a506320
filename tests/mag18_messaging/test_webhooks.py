"""The inbox's webhook, and what all webhooks share."""

import asyncio
import logging
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta

import pytest

from mag18 import EndGame
from mag18_messaging.webhooks.hosts import MAX_URL_CHARS, WebhookSettings, host_of
from mag18_messaging.webhooks.store import HookId, HookStore
from mag18_runtime.settings import CannotStart
from mag18_table.commands import AddTime
from mag18_table.settings import LiveClock, TableSettings
from tests.mag18_game.tables import begun_two_hours_ago
from tests.support import eventually
from tests.support.games import start_game as start
from tests.support.receiver import SECRET
from tests.support.services import api_error


@asynccontextmanager
async def hooked(hosting, receiver, style="discord", settings=TableSettings()):  # noqa: B008
    """A game of two, in which the second player has had a webhook from the start."""
    async with hosting as backend:
        ada, bob = await backend.new_player(), await backend.new_player("everyone")
        await bob.client.inbox.set_webhook(receiver.url, style)
        seated = iter((ada, bob))
        yield backend, await start(lambda: asyncio.sleep(0, next(seated)), 2, settings), bob


async def shown(player, field):
    async def noted():
        webhook = (await player.client.inbox.webhook()).webhook
        return webhook if webhook.HasField(field) else None

    return await eventually(noted)


async def test_no_host_is_allowed_by_default(backend, receiver):
    inbox = (await backend.new_player()).client.inbox
    with api_error("WEBHOOKS_ARE_OFF"):
        await inbox.set_webhook(receiver.url, "discord")
    assert not (await inbox.webhook()).ListFields()


async def test_a_webhook_must_lead_to_a_listed_host_and_its_url_is_never_shown(serve, receiver):
    async with serve() as backend:
        inbox = (await backend.new_player()).client.inbox
        for url in (receiver.url.replace("http:", "https:"), receiver.url.replace("127.0.0.1", "localhost")):
            with api_error("WEBHOOK_HOST_NOT_ALLOWED", allowed_hosts=receiver.origin):
                await inbox.set_webhook(url, "slack")
        for url in ("", SECRET, receiver.url.replace("//", "//ada@"), receiver.url.ljust(MAX_URL_CHARS + 1, "x")):
            with api_error("MALFORMED_FIELD") as caught:
                await inbox.set_webhook(url, "slack")
            assert SECRET not in str(caught.value)
        with api_error("MALFORMED_FIELD"):
            await inbox.set_webhook(receiver.url, "irc")
        await inbox.set_webhook(f" {receiver.url.ljust(MAX_URL_CHARS, 'x')}\n", "slack")
        answer = await inbox.webhook()
        assert (answer.webhook.host, answer.allowed_hosts) == (receiver.origin, [receiver.origin])
        assert SECRET not in str(answer)
        await inbox.clear_webhook()
        assert not (await inbox.webhook()).HasField("webhook")


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("https://Chat.Example:443/hook", "chat.example"),
        ("https://chat.example:8443/hook", "chat.example:8443"),
        ("http://chat.example/hook", "http://chat.example"),
        ("https://chat.example.other.example/hook", "chat.example.other.example"),
        ("https://other.example#chat.example", "other.example"),
        ("https://chat.example@other.example/hook", None),
        ("ftp://chat.example/hook", None),
        ("https://chat.example/a\nb", None),
    ],
)
def test_a_host_is_told_by_its_scheme_name_and_port(url, host):
    assert host_of(url) == host


def test_the_operator_lists_hosts_and_no_paths():
    assert WebhookSettings.load(webhook_hosts="a.example, https://B.example/").hosts == ["a.example", "b.example"]
    with pytest.raises(CannotStart, match="MAG18_WEBHOOK_HOSTS"):
        WebhookSettings.load(webhook_hosts="a.example/hooks")


@pytest.mark.parametrize(
    ("style", "field", "rest"),
    [
        ("discord", "content", {"allowed_mentions": {"parse": []}}),
        ("slack", "text", {"mrkdwn": False, "link_names": False}),
    ],
)
async def test_a_turn_is_posted_with_a_name_and_a_link_and_the_url_is_not_logged(
    serve, receiver, caplog, capfd, style, field, rest
):
    caplog.set_level(logging.DEBUG)
    async with hooked(serve(public_url="https://club.example"), receiver, style) as (_, game, bob):
        await game.play()
        await shown(bob, "delivered_at")
    text = f"everyone: It is your turn in 18Mag game {game.game_id} (Draft). https://club.example/games/{game.game_id}"
    assert [(post.path, post.json) for post in receiver.posts] == [(f"/{SECRET}", {field: text, **rest})]
    assert receiver.posts[0].headers["user-agent"].startswith("mag18-webhooks/")
    assert SECRET not in caplog.text + "".join(capfd.readouterr())


async def test_each_wait_is_posted_once_through_two_replicas_other_entries_and_a_rebuild(serve, receiver):
    settings = TableSettings(clock=LiveClock(timedelta(hours=1)))
    async with serve(), hooked(serve(), receiver, settings=settings) as (backend, game, bob):
        await game.play()
        await receiver.heard(1)
        await backend.admin.games.intervene(game.game_id, AddTime(2, timedelta(hours=1)), "Still the same turn")
        assert [progress async for progress in backend.admin.views.rebuild()]
        await backend.admin.games.intervene(game.game_id, AddTime(2, timedelta(hours=1)), "And still")
        await game.players[0].client.games.play(game.game_id, EndGame())
        texts = await receiver.heard(2)
        assert [text.partition(" in 18Mag")[0] for text in texts] == [
            "everyone: It is your turn",
            "everyone: You are asked to agree to end play",
        ]
        assert (await shown(bob, "delivered_at")).failure == ""


async def test_a_deadline_is_warned_of_and_a_turn_within_the_delay_is_not_posted(serve, receiver, store):
    async with serve(webhook_delay_seconds=86_400) as backend:
        ada = await backend.new_player("Ada")
        await ada.client.inbox.set_webhook(receiver.url, "slack")
        bank = timedelta(hours=2, minutes=30)
        deadline = await begun_two_hours_ago(store, "old", ada.account_id, bank) + bank
        await shown(ada, "delivered_at")
    assert await receiver.heard(1) == [
        f"Ada: Time is short. It is your turn in 18Mag game old (Draft). Your clock runs out at {deadline:%F %T} UTC."
    ]


@pytest.mark.parametrize(
    ("answer", "timeout_seconds", "failure"),
    [
        ("307 Temporary Redirect", 60, "The host answered 307, and redirects are not followed."),
        ("404 Not Found", 60, "The host answered 404."),
        ("nonsense", 60, "The host could not be reached, or broke off."),
        (None, 0.2, "The host did not answer within 0.2 s."),
    ],
)
async def test_the_last_failure_is_shown_and_no_redirect_is_followed(serve, receiver, answer, timeout_seconds, failure):
    receiver.answer = answer
    async with hooked(serve(webhook_timeout_seconds=timeout_seconds, webhook_retry_seconds=3600), receiver) as (
        _,
        game,
        bob,
    ):
        await game.play()
        assert (await shown(bob, "failed_at")).failure == failure
    assert receiver.posts[1:] == []


async def test_a_failure_is_cleared_by_a_later_delivery(serve, receiver):
    receiver.answers = ["500 Oops"]
    async with hooked(serve(webhook_retry_seconds=0.01), receiver) as (_, game, bob):
        await game.play()
        webhook = await shown(bob, "delivered_at")
    assert (webhook.failure, webhook.HasField("failed_at")) == ("", True)


async def test_it_stops_with_the_limited_token_that_set_it(serve, receiver):
    async with hooked(serve(), receiver) as (_, game, bob):
        bot = bob.client.as_token(await bob.client.accounts.issue_token(token_name="bot"))
        await bot.inbox.set_webhook(receiver.url, "slack")
        await bot.accounts.revoke_token()
        await game.play()

        async def stopped():
            return (await bob.client.inbox.webhook()).webhook.stopped

        assert "revoked" in await eventually(stopped)
        assert not (await bob.client.inbox.set_webhook(receiver.url, "slack")).stopped
    assert receiver.posts == []


async def test_an_account_is_sent_only_so_many_messages_a_minute_and_the_rest_wait(serve, receiver, store):
    async with hooked(serve(webhooks_per_minute=1), receiver) as (_, game, bob):
        await game.play()
        await shown(bob, "delivered_at")
        await game.players[0].client.games.propose_pause(game.game_id)
        progress = HookStore(store).keys(HookId(bob.account_id, "inbox")).progress

        async def rests():
            holder, until_ms = await store.redis.hmget(progress, "holder", "held-until")
            return not holder and int(until_ms) > time.time() * 1000

        await eventually(rests)
        assert (await bob.client.webhooks.deliveries("inbox")).waiting == 1
    assert len(receiver.posts) == 1


async def test_a_host_that_is_taken_off_the_list_is_sent_nothing(serve, receiver):
    async with hooked(serve(), receiver) as (_, game, bob):
        pass
    async with serve(webhook_hosts=receiver.origin.replace("http:", "https:")) as backend:
        ada, bob = (replace(player, client=backend.admin.as_token(player.token)) for player in game.players)
        await ada.client.games.play(game, game.next_move)
        assert "no longer allows" in (await shown(bob, "failed_at")).failure
    assert receiver.posts == []


async def test_a_webhook_is_erased_with_its_account(serve, receiver, store):
    async with hooked(serve(), receiver) as (backend, _, bob):
        assert await store.scan("side:*:webhook:*")
        await backend.admin.accounts.erase(bob.account_id)

        async def forgotten():
            return not await store.scan("side:*:webhook:*")

        await eventually(forgotten)
