"""WebhookService, and the one webhook that InboxService sets."""

import base64
import re
import secrets

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18_api.convert import MalformedField
from mag18_api.v1 import inbox_service_pb2 as inbox_pb
from mag18_api.v1 import webhook_service_pb2 as pb
from mag18_messaging.feed.news import check_kinds
from mag18_messaging.feed.showing import Showing
from mag18_messaging.webhooks.hosts import allowed_host
from mag18_messaging.webhooks.outbox import Outbox
from mag18_messaging.webhooks.sender import reading_as
from mag18_messaging.webhooks.store import INBOX, Hook, HookId, HookStore
from mag18_runtime.callers import Caller, Scope, needs
from mag18_runtime.paging import page_of
from mag18_store.keys import derive_id

SECRET_BYTES = 32

_CHAT_STYLES = (inbox_pb.WEBHOOK_STYLE_DISCORD, inbox_pb.WEBHOOK_STYLE_SLACK)
_USER_IDS = {
    "discord_user_id": (r"[0-9]{17,20}", "a Discord user id, of 17 to 20 digits"),
    "slack_user_id": (r"[UW][A-Z0-9]{8,20}", "a Slack member id, such as U012AB3CD"),
}


@refusal(Kind.NOT_FOUND)
class NoSuchWebhook(Refusal):
    """You have no webhook with this id."""


@refusal(Kind.ALREADY_EXISTS)
class WebhookDiffers(Refusal):
    """This request id has already made another webhook."""


class Webhooks:
    def __init__(self, hosts: list[str], hooks: HookStore, outbox: Outbox, showing: Showing) -> None:
        self.hosts, self._hooks, self._outbox, self._showing = hosts, hooks, outbox, showing

    @needs(Scope.PLAY)
    async def CreateWebhook(self, request: pb.CreateWebhookRequest, caller: Caller) -> pb.CreateWebhookResponse:
        caller.require_no_app()
        shown = self._described(request.url, request.style, "CreateWebhookRequest", with_json=True)
        caller.require(Scope.READ)
        shown.MergeFrom(inbox_pb.Webhook(subject=request.subject, kinds=request.kinds))
        shown.mention_others = request.mention_others
        if not shown.subject.WhichOneof("subject"):
            shown.subject.account_id = caller.account_id
        check_kinds(
            request.kinds, "CreateWebhookRequest.kinds", [field.name for field, _ in shown.subject.ListFields()]
        )
        if shown.subject.HasField("account_id"):
            shown.subject.account_id = await self._showing.directory.id_named(shown.subject.account_id)
        hook_id = HookId(caller.account_id, derive_id("webhook", caller.account_id, request.request_id))
        secret = b"" if request.style in _CHAT_STYLES else secrets.token_bytes(SECRET_BYTES)
        hook = Hook(hook_id, shown, request.url.strip(), secret, _limited_token(caller))
        await self._showing.check(*hook.subject, reading_as(caller.account_id))
        if not (stored := await self._hooks.create(hook)) or _asked_for(stored) != _asked_for(hook):
            raise Refused(WebhookDiffers())
        shown_once = f"whsec_{base64.b64encode(stored.secret).decode()}" if stored.secret else ""
        return pb.CreateWebhookResponse(webhook=stored.shown, secret=shown_once)

    @needs(Scope.PLAY)
    async def ListWebhooks(self, request: pb.ListWebhooksRequest, caller: Caller) -> pb.ListWebhooksResponse:
        caller.require_no_app()
        owned = [hook.shown for hook in await self._hooks.owned_by(caller.account_id)]
        webhooks = {(each.created_at.ToDatetime(), each.webhook_id): each for each in owned}
        page, next_page_token = page_of(webhooks, request, "webhooks", caller.account_id)
        return pb.ListWebhooksResponse(
            webhooks=page,
            allowed_hosts=self.hosts,
            mentions=await self._hooks.mentions(caller.account_id),
            next_page_token=next_page_token,
        )

    @needs(Scope.PLAY)
    async def DeleteWebhook(self, request: pb.DeleteWebhookRequest, caller: Caller) -> pb.DeleteWebhookResponse:
        caller.require_no_app()
        await self._hooks.delete(HookId(caller.account_id, request.webhook_id))
        return pb.DeleteWebhookResponse()

    @needs(Scope.PLAY)
    async def ListDeliveries(self, request: pb.ListDeliveriesRequest, caller: Caller) -> pb.ListDeliveriesResponse:
        caller.require_no_app()
        if not await self._hooks.get(hook_id := HookId(caller.account_id, request.webhook_id)):
            raise Refused(NoSuchWebhook())
        logged = await self._outbox.deliveries(hook_id)
        deliveries = {(each.time.ToDatetime(), f"{each.event_id} {each.attempt}"): each for each in logged}
        page, next_page_token = page_of(deliveries, request, "deliveries", str(hook_id), newest_first=True)
        waiting = await self._outbox.waiting(hook_id)
        return pb.ListDeliveriesResponse(deliveries=page, waiting=waiting, next_page_token=next_page_token)

    @needs(Scope.PLAY)
    async def SetMentions(self, request: pb.SetMentionsRequest, caller: Caller) -> pb.SetMentionsResponse:
        caller.require_no_app()
        user_ids = {name: getattr(request.mentions, name).strip() for name in _USER_IDS}
        for name, (pattern, expected) in _USER_IDS.items():
            if user_ids[name] and not re.fullmatch(pattern, user_ids[name]):
                raise Refused(MalformedField(f"Mentions.{name}", expected))
        await self._hooks.set_mentions(caller.account_id, pb.Mentions(**user_ids))
        return pb.SetMentionsResponse()

    async def set_inbox_hook(
        self, caller: Caller, url: str, style: inbox_pb.WebhookStyle.ValueType
    ) -> inbox_pb.Webhook | None:
        shown = self._described(url, style, "SetWebhookRequest", with_json=False)
        await self._hooks.replace(
            Hook(HookId(caller.account_id, INBOX), shown, url.strip(), token_id=_limited_token(caller))
        )
        return await self.inbox_hook(caller.account_id)

    async def inbox_hook(self, owner: str) -> inbox_pb.Webhook | None:
        return hook.shown if (hook := await self._hooks.get(HookId(owner, INBOX))) else None

    async def clear_inbox_hook(self, owner: str) -> None:
        await self._hooks.delete(HookId(owner, INBOX))

    def _described(
        self, url: str, style: inbox_pb.WebhookStyle.ValueType, request: str, *, with_json: bool
    ) -> inbox_pb.Webhook:
        shown = inbox_pb.Webhook(host=allowed_host(url.strip(), self.hosts, f"{request}.url"), style=style)
        if style not in (*_CHAT_STYLES, *[inbox_pb.WEBHOOK_STYLE_JSON] * with_json):
            raise Refused(MalformedField(f"{request}.style", f"one of discord, slack{', json' * with_json}"))
        shown.created_at.GetCurrentTime()
        return shown


def _limited_token(caller: Caller) -> str:
    return caller.token_id if caller.limited else ""


def _asked_for(hook: Hook) -> object:
    return hook.url, hook.subject, hook.shown.style, list(hook.shown.kinds), hook.shown.mention_others
