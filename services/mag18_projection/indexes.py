"""The stored read models: each game's summary, and an index of the games under each topic.

A partition has one hash of summaries and one sorted set, whose members read "VISIBILITY TOPIC CREATED GAME_ID".
A summary holds account ids and no names, and a game's topics follow from its summary alone.
"""

import asyncio
import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from mag18_api.v1.table_events_pb2 import GAME_STATUS_PLAYING, GAME_STATUS_WAITING
from mag18_api.v1.view_pb2 import GameSummary
from mag18_api.views import people_in, summary_of
from mag18_store import Store
from mag18_store.consumer import Change
from mag18_store.lane import Command
from mag18_store.views import ViewFeed
from mag18_table.table import Table

PUBLIC, PRIVATE = "public", "private"

ALL, OPEN, FLAGGED = "all", "open", "flagged"
STATUS, MEMBER, AWAITED, TOURNAMENT = "status:{}", "member:{}", "awaited:{}", "tournament:{}"


def awaited(game: GameSummary) -> set[str]:
    """The accounts whose move or answer the game waits for, or that it has invited."""
    if game.status not in (GAME_STATUS_WAITING, GAME_STATUS_PLAYING):
        return set()
    asked = [game.seats[seat - 1].holder.account_id for seat in game.waiting_for]
    return {*asked, *[seat.invited.account_id for seat in game.seats]} - {""}


def topics(game: GameSummary) -> set[str]:
    found = {ALL, STATUS.format(game.status), *map(AWAITED.format, awaited(game))}
    found.update([MEMBER.format(person.account_id) for person in people_in(game)])
    if game.origin.tournament_id:
        found.add(TOURNAMENT.format(game.origin.tournament_id))
    if game.status == GAME_STATUS_PLAYING and any(seat.clock.flagged for seat in game.seats):
        found.add(FLAGGED)
    if game.status in (GAME_STATUS_WAITING, GAME_STATUS_PLAYING) and _has_open_seat(game):
        found.add(OPEN)
    return found


def _has_open_seat(game: GameSummary) -> bool:
    taken = (seat.holder.account_id or seat.bot or seat.invited.account_id for seat in game.seats)
    return not game.settings.private and not all(taken)


def position_of(game: GameSummary) -> str:
    """Sorts games by when they were created."""
    return f"{game.created_at.ToMicroseconds():016d} {game.game_id}"


def index_entries(game: GameSummary) -> set[str]:
    visibility, position = PRIVATE if game.settings.private else PUBLIC, position_of(game)
    return {f"{visibility} {topic} {position}" for topic in topics(game)}


class Indexes:
    """`feed` wakes a game's id at each change, and the id of each account that it waited or now waits for."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.feed = ViewFeed(store, "games")

    def summaries_key(self, partition: int) -> str:
        return self._store.key("view", partition, "game.summaries")

    def index_key(self, partition: int) -> str:
        return self._store.key("view", partition, "game.index")

    async def project(self, change: Change[Table]) -> list[Command]:
        """The commands that bring a game's read models to its head."""
        game_id, partition = change.log_id, self._store.partition_of(change.log_id)
        summaries, index = self.summaries_key(partition), self.index_key(partition)
        stored = await self._store.redis.call(summaries, ("HGET", summaries, game_id))
        old, new = GameSummary.FromString(stored or b""), summary_of(change.head.state)
        had, has = index_entries(old) if stored else set(), index_entries(new)
        commands: list[Command] = [("HSET", summaries, game_id, new.SerializeToString())]
        if had - has:
            commands.append(("ZREM", index, *had - has))
        if added := has - had if change.saved_version else has:
            commands.append(("ZADD", index, *[part for entry in added for part in (0, entry)]))
        return [*commands, self.feed.announcement(game_id, *awaited(old) | awaited(new))]

    async def newest(self, shelves: Iterable[tuple[str, str]], before: str, limit: int) -> list[str]:
        """The latest positions under some pairs of visibility and topic. `before` is a position, or empty."""

        async def on_shelf(partition: int, visibility: str, topic: str) -> list[str]:
            key, prefix = self.index_key(partition), f"{visibility} {topic} "
            command = ("ZRANGE", key, f"({prefix}{before or '~'}", f"({prefix}", "BYLEX", "REV", "LIMIT", 0, limit)
            return [entry.decode().removeprefix(prefix) for entry in await self._store.redis.call(key, command)]

        reads = [on_shelf(partition, *shelf) for shelf in shelves for partition in self._store.partitions]
        return list(islice(heapq.merge(*await asyncio.gather(*reads), reverse=True), limit))

    async def summaries(self, positions: Sequence[str]) -> list[GameSummary]:
        """The games at these positions, in the same order, less any that a rebuild has just thrown away."""
        game_ids = [position.partition(" ")[2] for position in positions]
        by_key = defaultdict(list)
        for game_id in game_ids:
            by_key[self.summaries_key(self._store.partition_of(game_id))].append(game_id)
        replies = await asyncio.gather(*(self._store.redis.call(k, ("HMGET", k, *ids)) for k, ids in by_key.items()))
        games = [GameSummary.FromString(stored) for reply in replies for stored in reply if stored]
        by_id = {game.game_id: game for game in games}
        return [by_id[game_id] for game_id in game_ids if game_id in by_id]

    async def awaiting(self, account_id: str, limit: int) -> list[GameSummary]:
        """The newest games that wait for an account."""
        shelves = [(visibility, AWAITED.format(account_id)) for visibility in (PUBLIC, PRIVATE)]
        games = await self.summaries(await self.newest(shelves, "", limit))
        return [game for game in games if account_id in awaited(game)]
