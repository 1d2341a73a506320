"""Posts what is due. Each attempt first asks whether the webhook's owner may still read what it would tell."""

import asyncio
import random
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from typing import NoReturn

import structlog

from mag18.refusal import Refused
from mag18_api.v1 import feed_pb2
from mag18_api.v1.inbox_service_pb2 import WEBHOOK_STYLE_DISCORD, WEBHOOK_STYLE_JSON
from mag18_api.v1.webhook_service_pb2 import Delivery
from mag18_messaging.feed.game_news import asked, decision, question_kind
from mag18_messaging.feed.news import DECISIONS, QUESTIONS
from mag18_messaging.feed.showing import Showing, is_hidden
from mag18_messaging.webhooks.hosts import WebhookSettings
from mag18_messaging.webhooks.messages import ChatLine, as_json
from mag18_messaging.webhooks.outbox import Outbox, Taken
from mag18_messaging.webhooks.posting import Outcome, Poster, signed
from mag18_messaging.webhooks.store import INBOX, Hook, HookId, HookStore
from mag18_runtime.callers import Caller, Scope
from mag18_runtime.limiter import Limiter
from mag18_runtime.runtime import Runtime
from mag18_store.errors import ArchiveFailure, StoreFailure
from mag18_store.fairness import take_turn, working_for

TICK_SECONDS = 0.25
MAX_AT_ONCE = 1_000
"""Webhooks that a process posts to. An account has few, and each has one request at a time."""
ATTEMPTS, BACKOFF, JITTER = 8, 4, 1.2
SPARE_SECONDS = 5
"""A webhook is held this much longer than its host has to answer."""

_NEVER_ACCEPTED = (
    HTTPStatus.BAD_REQUEST,
    HTTPStatus.GONE,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.UNPROCESSABLE_ENTITY,
)
_MENTIONING = (*DECISIONS, feed_pb2.FEED_EVENT_KIND_MENTION)

log = structlog.get_logger()


class Sender:
    def __init__(
        self, runtime: Runtime, settings: WebhookSettings, hooks: HookStore, outbox: Outbox, showing: Showing
    ) -> None:
        self._store, self._public_url = runtime.store, runtime.settings.public_url
        self._settings, self._hooks, self._outbox, self._showing = settings, hooks, outbox, showing
        self._hosts, self._poster = settings.hosts, Poster(settings.webhook_timeout_seconds)
        self._chat_quota = Limiter(self._store, "webhook-quota", settings.webhooks_per_minute, seconds=60)
        self._json_quota = Limiter(self._store, "json-webhook-quota", settings.json_webhooks_per_minute, seconds=60)
        self._in_hand: set[HookId] = set()
        runtime.on_stop(self._poster.close)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for partition in self._store.partitions:
                tasks.create_task(self._keep_looking(partition, tasks))

    async def _keep_looking(self, partition: int, tasks: asyncio.TaskGroup) -> NoReturn:
        while True:
            await asyncio.sleep(-asyncio.get_running_loop().time() % TICK_SECONDS)
            with suppress(StoreFailure):
                for hook_id in await self._outbox.due(partition, MAX_AT_ONCE):
                    if hook_id not in self._in_hand and len(self._in_hand) < MAX_AT_ONCE:
                        self._in_hand.add(hook_id)
                        tasks.create_task(self._send_all(hook_id))

    async def _send_all(self, hook_id: HookId) -> None:
        working_for.set(hook_id.owner)
        with suppress(StoreFailure):
            while taken := await self._outbox.take(hook_id, self._settings.webhook_timeout_seconds + SPARE_SECONDS):
                if hook := await self._hooks.get(hook_id):
                    await self._send(hook, taken)
                else:
                    await self._outbox.finish(taken)
                await take_turn()
        self._in_hand.remove(hook_id)

    async def _send(self, hook: Hook, taken: Taken) -> None:
        try:
            await self._attempt(hook, taken)
        except Exception as error:
            if isinstance(error, StoreFailure) and not isinstance(error, ArchiveFailure):
                raise
            # The error's text might hold the URL.
            log.error("a webhook failed", event_id=taken.event.event_id, error=type(error).__name__)
            await self._settle(hook, taken, Outcome("The server could not make the message."), may_retry=True)

    async def _attempt(self, hook: Hook, taken: Taken) -> None:
        event, is_json = taken.event, hook.shown.style == WEBHOOK_STYLE_JSON
        if (owner := await self._reader_of(hook)) is None:
            await self._hooks.stop(hook, "Its owner may no longer read what it follows.")
        elif hook.token_id and hook.token_id not in (await self._showing.directory.get(hook.id.owner)).tokens:
            await self._hooks.stop(hook, "The token that made it has been revoked.")
        elif not (is_json or await self._is_current(hook, event)) or not await self._showing.show(event, owner):
            await self._outbox.finish(taken)
        elif hook.shown.host not in self._hosts:
            await self._settle(hook, taken, Outcome("The operator no longer allows this host."), may_retry=False)
        elif wait_seconds := await (self._json_quota if is_json else self._chat_quota).spend(hook.id.owner):
            await self._outbox.put_back(taken, wait_seconds)
        else:
            body = as_json(event) if is_json else (await self._chat_line(hook, event)).body(event)
            headers = signed(hook.secret, event.event_id, body) if is_json else {}
            outcome = await self._poster.post(hook.url, body, headers)
            await self._settle(hook, taken, outcome, may_retry=outcome.status not in _NEVER_ACCEPTED)
            if outcome.status == HTTPStatus.GONE:
                await self._hooks.stop(hook, "The host answered 410, which asks for no more.")

    async def _settle(self, hook: Hook, taken: Taken, outcome: Outcome, *, may_retry: bool) -> None:
        event, rest_seconds = taken.event, outcome.retry_after_seconds
        delivery = Delivery(event_id=event.event_id, kind=event.kind, attempt=taken.attempt)
        delivery.status, delivery.failure = outcome.status, outcome.failure
        if outcome.failure and may_retry and taken.attempt < ATTEMPTS:
            backoff = self._settings.webhook_retry_seconds * BACKOFF ** (taken.attempt - 1) * random.uniform(1, JITTER)
            delivery.retry_at.FromDatetime(datetime.now(UTC) + timedelta(seconds=max(backoff, rest_seconds)))
            await self._outbox.retry(taken, backoff, rest_seconds)
        else:
            await self._outbox.finish(taken, rest_seconds)
        await self._outbox.note(hook, delivery)

    async def _reader_of(self, hook: Hook) -> Caller | None:
        """Its owner, with no admin's rights, unless they may no longer read its subject."""
        owner = reading_as(hook.id.owner)
        try:
            account = await self._showing.directory.get(hook.id.owner)
            await self._showing.check(*hook.subject, owner)
        except Refused as refused:
            if is_hidden(refused):
                return None
            raise
        return owner if Scope.READ in account.scopes or hook.id.webhook_id == INBOX else None

    async def _is_current(self, hook: Hook, event: feed_pb2.FeedEvent) -> bool:
        """Whether a game still waits for anyone whom an event asks. Leaves just those in it, with their clocks."""
        if event.kind not in DECISIONS:
            return True
        table, (subject, subject_id) = (await self._showing.games.load(event.game_id)).state, hook.subject
        named = {subject_id} if subject == "account_id" else {player.account_id for player in event.players}
        chairs = [
            chair
            for chair in asked(table)
            if chair.account_id in named
            and (table.proposal_version if table.proposal else table.timeline.turn_began(chair.seat)) <= event.version
        ]
        if not chairs or (event.kind in QUESTIONS and event.kind != question_kind(table)):
            return False
        current = decision(event.kind, table, chairs, event.time.ToDatetime(UTC)).event
        del event.players[:]
        event.players.extend(current.players)
        event.round_name, event.proposal_kind = current.round_name, current.proposal_kind
        return True

    async def _chat_line(self, hook: Hook, event: feed_pb2.FeedEvent) -> ChatLine:
        style, user_ids = hook.shown.style, {}
        for player in event.players if event.kind in _MENTIONING else ():
            if hook.shown.mention_others or player.account_id == hook.id.owner:
                mentions = await self._hooks.mentions(player.account_id)
                if user_id := mentions.discord_user_id if style == WEBHOOK_STYLE_DISCORD else mentions.slack_user_id:
                    user_ids[player.account_id] = user_id
        return ChatLine(style, self._public_url, user_ids)


def reading_as(owner: str) -> Caller:
    return Caller(owner, frozenset({Scope.READ}))
