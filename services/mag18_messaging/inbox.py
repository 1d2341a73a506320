"""InboxService: what waits for an account, read from the lists of games and tournaments, and its webhook."""

import asyncio
from collections.abc import AsyncIterator

from mag18_api.v1 import inbox_service_pb2 as pb
from mag18_api.v1.table_events_pb2 import GAME_STATUS_PLAYING, GAME_STATUS_WAITING, PROPOSAL_KIND_TRAIN
from mag18_api.v1.view_pb2 import GameSummary
from mag18_messaging.webhooks.servicer import Webhooks
from mag18_runtime.callers import Caller, Scope, needs
from mag18_runtime.paging import page_size, page_token, position_in
from mag18_shared.game_lists import ASKED, INVITED, GameLists
from mag18_shared.naming import Naming
from mag18_shared.tournament_lists import NOTICES, TournamentLists
from mag18_store.fairness import batches, in_turns
from mag18_store.read_model import id_at

MAX_WATCHED = 10_000
"""Of decisions, and again of invitations."""
READ_AT_A_TIME = 500
MAX_WITH_TERMS = 500
"""So that no number of invitations makes a message too large to receive."""
REST_SECONDS, REST_SECONDS_PER_ITEM = 0.05, 0.00002
"""A watch reads every item's position each time, so it rests in between, and the longer for a large inbox."""

_SECTIONS = (ASKED, INVITED)


class Inbox:
    def __init__(self, naming: Naming, lists: GameLists, tournaments: TournamentLists, webhooks: Webhooks) -> None:
        self._naming = naming
        self._lists, self._tournaments, self._webhooks = lists, tournaments, webhooks

    @needs(Scope.READ)
    async def ListInbox(self, request: pb.ListInboxRequest, caller: Caller) -> pb.ListInboxResponse:
        query, size = ("inbox", caller.account_id), page_size(request.page_size)
        after = position_in(request.page_token, *query)
        found: list[str] = []
        for number, topic in enumerate(_SECTIONS):
            if (section := str(number)) >= after[:1] and len(found) <= size:
                start = after[1:] if section == after[:1] else ""
                positions = await self._lists.positions([topic.format(caller.account_id)], start, size + 1 - len(found))
                found += [section + position for position in positions]
        items = await self._items([each[1:] for each in found[:size]], caller.account_id)
        last = found[size - 1] if len(found) > size else ""
        notices = [] if after else await self._tournaments.notices(caller.account_id)
        return pb.ListInboxResponse(items=items.values(), notices=notices, next_page_token=page_token(last, *query))

    @needs(Scope.READ)
    async def WatchInbox(self, request: pb.WatchInboxRequest, caller: Caller) -> AsyncIterator[pb.WatchInboxResponse]:
        topics, first = [topic.format(caller.account_id) for topic in _SECTIONS], True
        known: dict[str, pb.InboxItem] = {}
        told: dict[str, pb.TournamentNotice] = {}
        async for _ in self._changes(topics, NOTICES.format(caller.account_id)):
            positions = [each for topic in topics for each in await self._lists.positions([topic], "", MAX_WATCHED)]
            found = await self._items([each for each in positions if each not in known], caller.account_id)
            before = {item.game_id: item for item in known.values()}
            known = {each: item for each in positions if (item := known.get(each) or found.get(each))}
            new = [item for item in found.values() if item != before.get(item.game_id)]
            cleared = before.keys() - map(id_at, known)
            old, told = told, {each.notice_id: each for each in await self._tournaments.notices(caller.account_id)}
            change = pb.WatchInboxResponse(
                first=first,
                items=new,
                cleared_game_ids=sorted(cleared),
                notices=[notice for notice_id, notice in told.items() if notice != old.get(notice_id)],
                cleared_notice_ids=sorted(old.keys() - told.keys()),
            )
            if change.ListFields():
                yield change
            first = False
            await asyncio.sleep(REST_SECONDS + REST_SECONDS_PER_ITEM * len(known))

    async def _changes(self, of_games: list[str], of_tournaments: str) -> AsyncIterator[None]:
        changed = asyncio.Event()
        with (
            self._lists.feed.calling(changed.set, *of_games),
            self._tournaments.feed.calling(changed.set, of_tournaments),
        ):
            while True:
                changed.clear()
                yield
                await changed.wait()

    async def _items(self, positions: list[str], account_id: str) -> dict[str, pb.InboxItem]:
        """By position, less any game that has just stopped waiting."""
        items: dict[str, pb.InboxItem] = {}
        for batch in batches(positions, READ_AT_A_TIME):
            games = await self._lists.summaries(batch)
            items |= {each: item async for each, game in in_turns(games.items()) if (item := _item(game, account_id))}
        invitations = [item for item in items.values() if item.HasField("game")]
        for item in invitations[MAX_WITH_TERMS:]:
            item.ClearField("game")
        await self._naming.fill_in(*(item.game for item in invitations[:MAX_WITH_TERMS]))
        return items

    @needs(Scope.PLAY)
    async def SetWebhook(self, request: pb.SetWebhookRequest, caller: Caller) -> pb.SetWebhookResponse:
        caller.require_no_app()
        return pb.SetWebhookResponse(webhook=await self._webhooks.set_inbox_hook(caller, request.url, request.style))

    @needs(Scope.PLAY)
    async def GetWebhook(self, request: pb.GetWebhookRequest, caller: Caller) -> pb.GetWebhookResponse:
        caller.require_no_app()
        webhook = await self._webhooks.inbox_hook(caller.account_id)
        return pb.GetWebhookResponse(webhook=webhook, allowed_hosts=self._webhooks.hosts)

    @needs(Scope.PLAY)
    async def ClearWebhook(self, request: pb.ClearWebhookRequest, caller: Caller) -> pb.ClearWebhookResponse:
        caller.require_no_app()
        await self._webhooks.clear_inbox_hook(caller.account_id)
        return pb.ClearWebhookResponse()


def _item(game: GameSummary, account_id: str) -> pb.InboxItem | None:
    """A decision comes before an invitation to another seat of the same game."""
    item = pb.InboxItem(
        game_id=game.game_id, version=game.version, round_name=game.round_name, updated_at=game.updated_at
    )
    asked = [seat for seat in game.seats if seat.seat in game.waiting_for and seat.holder.account_id == account_id]
    if not asked:
        item.kind = pb.INBOX_KIND_INVITATION
        item.game.CopyFrom(game)
        item.seat = next((seat.seat for seat in game.seats if seat.invited.account_id == account_id), 0)
        return item if item.seat and game.status in (GAME_STATUS_WAITING, GAME_STATUS_PLAYING) else None
    item.kind, item.seat = pb.INBOX_KIND_TURN, asked[0].seat
    if game.HasField("proposal"):
        item.kind = pb.INBOX_KIND_OFFER if game.proposal.kind == PROPOSAL_KIND_TRAIN else pb.INBOX_KIND_VOTE
    if asked[0].absence.HasField("absent_from"):
        item.absent_from.CopyFrom(asked[0].absence.absent_from)
    if asked[0].clock.HasField("deadline"):
        item.deadline.CopyFrom(asked[0].clock.deadline)
    return item
