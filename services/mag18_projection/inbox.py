"""InboxService: what waits for an account, read from the index of games, and its webhook."""

import asyncio
from collections.abc import AsyncIterator

from mag18_api.v1 import inbox_service_pb2 as pb
from mag18_api.v1.table_events_pb2 import PROPOSAL_KIND_TRAIN
from mag18_api.v1.view_pb2 import GameSummary
from mag18_projection.indexes import Indexes
from mag18_projection.webhook_reminders import Reminders
from mag18_projection.webhooks import Webhooks, WebhookSettings
from mag18_runtime.callers import Caller, Scope, needs
from mag18_runtime.games import GameLogs
from mag18_runtime.paging import page_size, page_token, position_in
from mag18_runtime.runtime import Runtime

MOST_ITEMS = 10_000
REST_SECONDS, REST_SECONDS_PER_ITEM = 0.05, 0.0005
"""A watch reads the whole inbox each time, so it rests in between, and the longer for a large one."""


def serve_inbox(runtime: Runtime, games: GameLogs, indexes: Indexes) -> None:
    settings = WebhookSettings.load()
    webhooks = Webhooks(runtime.store, settings)
    runtime.serve(Inbox(indexes, webhooks), pb.DESCRIPTOR.services_by_name["InboxService"])
    runtime.spawn(runtime.directory.follow_erasures("webhooks", webhooks.clear))
    runtime.on_stop(webhooks.close)
    if webhooks.hosts:
        runtime.spawn(Reminders(games, webhooks, settings.webhook_delay_seconds).run())


class Inbox:
    def __init__(self, indexes: Indexes, webhooks: Webhooks) -> None:
        self._indexes, self._webhooks = indexes, webhooks

    @needs(Scope.READ)
    async def ListInbox(self, request: pb.ListInboxRequest, caller: Caller) -> pb.ListInboxResponse:
        query, size = ("inbox", caller.account_id), page_size(request.page_size)
        after = position_in(request.page_token, *query)
        items = [item for item in await self._items(caller.account_id) if _position(item) > after]
        last = _position(items[size - 1]) if len(items) > size else ""
        return pb.ListInboxResponse(items=items[:size], next_page_token=page_token(last, *query))

    @needs(Scope.READ)
    async def WatchInbox(self, request: pb.WatchInboxRequest, caller: Caller) -> AsyncIterator[pb.WatchInboxResponse]:
        known: dict[str, pb.InboxItem] = {}
        first = True
        async for _ in self._indexes.feed.changes(caller.account_id):
            items = {item.game_id: item for item in await self._items(caller.account_id)}
            new = [item for game_id, item in items.items() if item != known.get(game_id)]
            cleared = [game_id for game_id in known if game_id not in items]
            if first or new or cleared:
                yield pb.WatchInboxResponse(first=first, items=new, cleared_game_ids=cleared)
            known, first = items, False
            await asyncio.sleep(REST_SECONDS + REST_SECONDS_PER_ITEM * len(items))

    @needs(Scope.PLAY)
    async def SetWebhook(self, request: pb.SetWebhookRequest, caller: Caller) -> pb.SetWebhookResponse:
        return pb.SetWebhookResponse(webhook=await self._webhooks.set(caller.account_id, request.url, request.style))

    @needs(Scope.PLAY)
    async def GetWebhook(self, request: pb.GetWebhookRequest, caller: Caller) -> pb.GetWebhookResponse:
        webhook = await self._webhooks.get(caller.account_id)
        return pb.GetWebhookResponse(webhook=webhook, allowed_hosts=self._webhooks.hosts)

    @needs(Scope.PLAY)
    async def ClearWebhook(self, request: pb.ClearWebhookRequest, caller: Caller) -> pb.ClearWebhookResponse:
        await self._webhooks.clear(caller.account_id)
        return pb.ClearWebhookResponse()

    async def _items(self, account_id: str) -> list[pb.InboxItem]:
        games = await self._indexes.awaiting(account_id, MOST_ITEMS)
        return sorted((_item(game, account_id) for game in games), key=_position)


def _item(game: GameSummary, account_id: str) -> pb.InboxItem:
    """A decision comes before an invitation to another seat of the same game."""
    item = pb.InboxItem(
        game_id=game.game_id, version=game.version, round_name=game.round_name, updated_at=game.updated_at
    )
    asked = [seat for seat in game.seats if seat.seat in game.waiting_for and seat.holder.account_id == account_id]
    if not asked:
        item.kind = pb.INBOX_KIND_INVITATION
        item.seat = next(seat.seat for seat in game.seats if seat.invited.account_id == account_id)
        return item
    item.kind, item.seat = pb.INBOX_KIND_TURN, asked[0].seat
    if game.HasField("proposal"):
        item.kind = pb.INBOX_KIND_OFFER if game.proposal.kind == PROPOSAL_KIND_TRAIN else pb.INBOX_KIND_VOTE
    if asked[0].clock.HasField("deadline"):
        item.deadline.CopyFrom(asked[0].clock.deadline)
    return item


def _position(item: pb.InboxItem) -> str:
    """Sorts the longest wait first."""
    return f"{item.updated_at.ToMicroseconds():016d} {item.game_id}"
