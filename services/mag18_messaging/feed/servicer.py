"""FeedService: one stream of the events of many players, games and tournaments."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack
from typing import Generic, TypeVar

from mag18.refusal import Refused
from mag18_api.v1 import feed_service_pb2 as pb
from mag18_messaging.feed.cursors import cursor_at, positions_in
from mag18_messaging.feed.news import ACCOUNT, GAME, LOBBY, TOURNAMENT, check_kinds
from mag18_messaging.feed.showing import Showing, is_hidden
from mag18_messaging.feed.store import EventStore, in_partition
from mag18_runtime.callers import Caller, public
from mag18_store import Store
from mag18_store.fairness import in_turns, take_turn
from mag18_store.feeds import LogFeed, ViewFeed
from mag18_store.keys import checked_id

REST_SECONDS = 0.05
"""Between a watch's looks, so that a burst of moves costs it one."""

T = TypeVar("T")
Subject = tuple[str, str]


class Feed:
    def __init__(self, store: Store, events: EventStore, showing: Showing) -> None:
        self._store, self._events, self._showing = store, events, showing
        self.game_logs, self.tournament_logs = LogFeed(showing.games.logs), LogFeed(showing.tournaments.logs)

    @public
    async def WatchEvents(
        self, request: pb.WatchEventsRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchEventsResponse]:
        topics, positions = await self._open(request, caller)
        woken, sent = asyncio.Event(), dict[Subject, pb.LatestVersion]()
        with ExitStack() as stack:
            partitions, subjects = _Changed[int](woken, stack), _Changed[Subject](woken, stack)
            for partition, some in enumerate(topics):
                partitions.listen(partition, self._events.feed, in_partition(partition, some))
            for game_id in request.game_ids if request.with_versions else ():
                subjects.listen(("game_id", game_id), self.game_logs, [game_id])
                subjects.listen(("game_id", game_id), self._showing.chats.feed, [game_id])
            for tournament_id in request.tournament_ids if request.with_versions else ():
                subjects.listen(("tournament_id", tournament_id), self.tournament_logs, [tournament_id])
            yield pb.WatchEventsResponse(cursor=cursor_at(positions))
            async for is_refresh in self._looks(woken):
                for partition in {*partitions.take(), *(self._store.partitions if is_refresh else ())}:
                    async for response in self._catch_up(request, caller, partition, topics[partition], positions):
                        yield response
                versions = await self._new_versions(subjects.take(), sent, caller)
                if versions or is_refresh:
                    yield pb.WatchEventsResponse(cursor=cursor_at(positions), versions=versions)

    async def _open(self, request: pb.WatchEventsRequest, caller: Caller) -> tuple[list[list[str]], list[int]]:
        """The topics to look for in each partition, and the position to start from."""
        if not (request.account_ids or request.game_ids or request.tournament_ids or request.lobby):
            caller.require_token()
            request.account_ids.append(caller.account_id)
        followed = {
            "account_id": request.account_ids,
            "game_id": request.game_ids,
            "tournament_id": request.tournament_ids,
            "lobby": request.lobby,
        }
        check_kinds(request.kinds, "WatchEventsRequest.kinds", filter(followed.get, followed))
        anywhere = [LOBBY] * request.lobby
        found = await asyncio.gather(*(self._id_named(each, bool(request.cursor)) for each in request.account_ids))
        anywhere += map(ACCOUNT.format, filter(None, found))
        anywhere += [TOURNAMENT.format(checked_id(each)) for each in set(request.tournament_ids)]
        topics = [list(anywhere) for _ in self._store.partitions]
        for game_id in set(request.game_ids):
            topics[self._store.partition_of(game_id)].append(GAME.format(game_id))
        if request.cursor:  # The loss of one game must not end the watch of all the others.
            positions = positions_in(request.cursor, len(topics))
            await asyncio.gather(*(self._events.read(*each, []) for each in enumerate(positions)))
            return topics, positions
        positions = await asyncio.gather(*map(self._events.end, self._store.partitions))
        for subject in ("game_id", "tournament_id"):
            async for subject_id in in_turns(getattr(request, f"{subject}s")):
                await self._showing.check(subject, subject_id, caller)
        return topics, positions

    async def _id_named(self, name: str, is_resuming: bool) -> str | None:
        """An erased account's handle is gone, which must not end the watch of all the others."""
        try:
            return await self._showing.directory.id_named(name)
        except Refused as refused:
            if is_resuming and is_hidden(refused):
                return None
            raise

    async def _looks(self, woken: asyncio.Event) -> AsyncIterator[bool]:
        """Yield when there may be news, and True when it is time for a newer cursor even without any."""
        loop = asyncio.get_running_loop()
        refresh_at = loop.time() + self._events.refresh_seconds
        while True:
            woken.clear()
            if is_refresh := loop.time() >= refresh_at:
                refresh_at = loop.time() + self._events.refresh_seconds
            yield is_refresh
            await asyncio.sleep(REST_SECONDS)
            timer = loop.call_at(refresh_at, woken.set)
            try:
                await woken.wait()
            finally:
                timer.cancel()

    async def _catch_up(
        self, request: pb.WatchEventsRequest, caller: Caller, partition: int, topics: list[str], positions: list[int]
    ) -> AsyncIterator[pb.WatchEventsResponse]:
        while True:
            page = await self._events.read(partition, positions[partition], topics)
            for positions[partition], event in page.events:
                if (not request.kinds or event.kind in request.kinds) and await self._showing.show(event, caller):
                    yield pb.WatchEventsResponse(cursor=cursor_at(positions), event=event)
            positions[partition] = page.reached
            if not page.has_more:
                return
            await take_turn()

    async def _new_versions(
        self, subjects: Sequence[Subject], sent: dict[Subject, pb.LatestVersion], caller: Caller
    ) -> list[pb.LatestVersion]:
        found = await asyncio.gather(*(self._showing.version(*subject, caller) for subject in subjects))
        new = {
            subject: each for subject, each in zip(subjects, found, strict=True) if each and each != sent.get(subject)
        }
        sent |= new
        return list(new.values())


class _Changed(Generic[T]):
    """Which of many things may have changed since they were last taken. At first, all."""

    def __init__(self, woken: asyncio.Event, stack: ExitStack) -> None:
        self._woken, self._stack = woken, stack
        self._things: dict[T, None] = {}

    def listen(self, thing: T, feed: ViewFeed, topics: Sequence[str]) -> None:
        def note() -> None:
            self._things[thing] = None
            self._woken.set()

        self._stack.enter_context(feed.calling(note, *topics))
        note()

    def take(self) -> list[T]:
        things, self._things = list(self._things), {}
        return things
