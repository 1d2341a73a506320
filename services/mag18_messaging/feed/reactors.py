"""Turns new entries into events. Each is added together with the checkpoint that covers it, and so exactly once."""

from collections.abc import AsyncIterator

from cachetools import TTLCache

from mag18_messaging.feed import game_news, tournament_news
from mag18_messaging.feed.clock_warnings import planned_warnings
from mag18_messaging.feed.news import News
from mag18_messaging.feed.store import EventStore
from mag18_shared.games import GameReader
from mag18_shared.tournaments import Stored, TournamentReader
from mag18_store.connection import RedisCommand
from mag18_store.model import Snapshot
from mag18_store.reactor import Change, NewsReactor
from mag18_table.state import Table

BEAT_SECONDS = 0.25
"""How far events may lag, so that many moves share each round trip."""
BUSY_GAMES, BUSY_SECONDS = 2_000, 60


class Announcer:
    def __init__(self, games: GameReader, tournaments: TournamentReader, events: EventStore) -> None:
        self._games, self._tournaments, self._events = games, tournaments, events
        self._last_seen: TTLCache[str, Snapshot[Table]] = TTLCache(BUSY_GAMES, BUSY_SECONDS)
        self.of_games = NewsReactor(games, "events", self._announce_game, beat_seconds=BEAT_SECONDS)
        self.of_tournaments = NewsReactor(tournaments, "events", self._announce_tournament, beat_seconds=BEAT_SECONDS)

    async def _announce_game(self, change: Change[Table]) -> list[RedisCommand]:
        start, news = await self._start_of(change), list[News]()
        before = start.state
        async for after in self._tables(start, change):
            news += game_news.news_of(before, after)
            before = after
        self._last_seen[change.log_id] = change.head
        return self._events.additions(news) + planned_warnings(self._games.store, start.state, change.head.state)

    async def _start_of(self, change: Change[Table]) -> Snapshot[Table]:
        seen = self._last_seen.pop(change.log_id, None)
        if seen and seen.version == change.saved_version:
            return seen
        return await self._games.load_at(change.log_id, change.saved_version)

    async def _tables(self, start: Snapshot[Table], change: Change[Table]) -> AsyncIterator[Table]:
        """The table after each new entry, but after only the last of those that an import or a fork copied.

        Usually there is one, and then nothing is read or folded again.
        """
        head, table = change.head.state, None
        if not head.copying:
            async for step in self._games.steps(change.log_id, start.version, change.head.version - 1, start):
                if table and not step.after.state.copying:
                    yield table
                table = step.after.state
        if table:
            yield table
        yield head

    async def _announce_tournament(self, change: Change[Stored]) -> list[RedisCommand]:
        entries = await self._tournaments.entries(change.log_id, change.saved_version, change.head.version)
        return self._events.additions(tournament_news.news_of(entries, change.head.state.tournament))
