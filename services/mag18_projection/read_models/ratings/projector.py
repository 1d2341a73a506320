"""Keeps ratings, profiles and statistics in step with the rows of games and of tournaments.

Any number of processes may run this, and whichever holds the lease writes. What is stored depends only on the rows as
they stand, and never on the order in which they were heard.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from hashlib import sha256
from typing import NamedTuple, NoReturn

import structlog

from mag18.refusal import Refused
from mag18_projection.read_models.ratings.kinds import ERASED, Kinds, kinds_since
from mag18_projection.read_models.ratings.results import all_results, places_in, result_of, rulings_in, summary_in
from mag18_projection.read_models.ratings.revision import AT_ONCE, Revision, position_of
from mag18_shared.directory import Directory
from mag18_shared.game_lists import GameLists
from mag18_shared.ratings import PREFIX, SHOWN, STATE, Generation
from mag18_shared.tournament_lists import TournamentLists
from mag18_store import Store
from mag18_store.connection import RedisCommand
from mag18_store.errors import ListsNotReady, StoreFailure
from mag18_store.fairness import batches, in_turns, take_turn
from mag18_store.lease import Lease, Write
from mag18_store.read_model import Changes

BEAT_SECONDS = 0.5
PAUSE_AFTER_FAULT_SECONDS = 10
CHANGES_AT_ONCE = 16
"""From each partition."""
STEPS_TO_CATCH_UP = 20
"""Games may never stop ending, so a check waits for no more."""
COMMANDS_AT_ONCE = 4000
"""A game takes about a hundred."""

log = structlog.get_logger()


class _State(NamedTuple):
    """The fields of `STATE`."""

    shown: bytes = b""
    made_from: bytes = b""
    erasures: bytes = b"0"
    marks: bytes = b"0"


class _News(NamedTuple):
    state: _State
    games: Sequence[Changes]
    tournaments: Sequence[Changes]
    kinds: Kinds

    @property
    def made_from(self) -> bytes:
        """Stands for the generations of all the rows. Empty unless they are all whole."""
        generations = [each.generation for each in (*self.games, *self.tournaments)]
        return sha256(b" ".join(generations)).digest() if all(generations) else b""

    @property
    def needs_rebuild(self) -> bool:
        """While the rows are being rebuilt, what is shown will do until they all have been."""
        is_rebuilding = any(each.is_rebuilding for each in (*self.games, *self.tournaments))
        return not self.state.shown or (self.made_from != self.state.made_from and not is_rebuilding)

    @property
    def has_work(self) -> bool:
        changed = self.kinds.changed or any(each.heads for each in (*self.games, *self.tournaments))
        return bool(self.made_from and (changed or self.needs_rebuild))


class RatingProjector:
    def __init__(self, store: Store, games: GameLists, tournaments: TournamentLists, directory: Directory) -> None:
        self._store, self._games, self._tournaments, self._directory = store, games, tournaments, directory
        self._lease = Lease(store, f"{PREFIX}lease")

    async def run(self) -> NoReturn:
        while True:
            try:
                with suppress(Refused):
                    while (await self._news()).has_work:
                        async with self._lease.held() as write:
                            await self._step(write)
            except Exception:
                log.exception("the ratings could not be brought up to date, and will be tried again")
                await asyncio.sleep(PAUSE_AFTER_FAULT_SECONDS)
            await asyncio.sleep(BEAT_SECONDS)

    async def rebuild(self) -> None:
        """Make it all again from the rows, unless that has been done since they were rebuilt."""
        async with self._lease.held() as write:
            if not (news := await self._news()).made_from:
                raise StoreFailure(ListsNotReady())
            if news.made_from != news.state.made_from or not news.state.shown:
                await self._rebuild(write, news)

    @asynccontextmanager
    async def at_rest(self) -> AsyncIterator[Generation]:
        """The generation that is shown, caught up with the rows. Nobody changes it for the length of a block."""
        async with self._lease.held() as write:
            for _ in range(STEPS_TO_CATCH_UP):
                if not await self._step(write):
                    break
            if not (shown := (await self._state()).shown):
                raise StoreFailure(ListsNotReady())
            yield Generation.shown_as(shown)

    async def unheard_kinds(self) -> Kinds:
        state = await self._state()
        return await kinds_since(self._directory, int(state.erasures), int(state.marks))

    async def is_made_from_present_rows(self) -> bool:
        """It is not from when a rebuild of the rows switches a partition until the ratings have been rebuilt too."""
        news = await self._news()
        return news.made_from == news.state.made_from

    async def _step(self, write: Write) -> bool:
        """Whether there was anything to do."""
        if (news := await self._news()).has_work:
            await (self._rebuild if news.needs_rebuild else self._follow)(write, news)
        return news.has_work

    async def _state(self) -> _State:
        values = await self._store.redis.call(STATE, ("HMGET", STATE, *_State._fields))
        return _State(**{name: value for name, value in zip(_State._fields, values, strict=True) if value})

    async def _news(self) -> _News:
        state, partitions = await self._state(), self._store.partitions
        news = await asyncio.gather(
            asyncio.gather(*(self._games.changes(each, CHANGES_AT_ONCE) for each in partitions)),
            asyncio.gather(*(self._tournaments.changes(each, CHANGES_AT_ONCE) for each in partitions)),
            kinds_since(self._directory, int(state.erasures), int(state.marks)),
        )
        return _News(state, *news)

    async def _follow(self, write: Write, news: _News) -> None:
        keys = Generation.shown_as(news.state.shown)
        revision = Revision(self._store, keys)
        rows = await self._tournaments.values(each for changes in news.tournaments for each in changes.heads)
        now = {each: rulings_in(row) async for each, row in in_turns(rows.items())}
        were, are = places_in((await revision.fields("rulings", now)).values()), places_in(now.values())
        game_ids = {each for each in were.keys() | are.keys() if were.get(each) != are.get(each)}
        game_ids.update(*(changes.heads for changes in news.games))
        games = {each: summary_in(row) async for each, row in in_turns((await self._games.values(game_ids)).items())}
        others = {game.origin.tournament_id for game in games.values()} - {"", *now}
        ruled = are | places_in((await revision.fields("rulings", others)).values())
        results = {each: result_of(games[each], ruled) if each in games else b"" async for each in in_turns(game_ids)}
        revision.put("rulings", now)
        known = await revision.fields("kinds", news.kinds.changed)
        await revision.take(
            results, {each: kind for each, kind in news.kinds.changed.items() if known.get(each) != ERASED}
        )
        commands = [*revision.commands, _showing(keys, news.state.made_from, news.kinds)]
        if len(commands) > COMMANDS_AT_ONCE:  # Readers wait meanwhile. If this is cut short, a rebuild follows.
            commands.insert(0, ("HDEL", STATE, SHOWN))
        await _write_all(write, commands)
        await asyncio.gather(
            *map(self._games.settled, self._store.partitions, news.games),
            *map(self._tournaments.settled, self._store.partitions, news.tournaments),
        )

    async def _rebuild(self, write: Write, news: _News) -> None:
        """What changes meanwhile is followed afterwards, which does no harm if it has been taken in already."""
        names = "ab" if Generation.shown_as(news.state.shown).name == "a" else "ba"
        old, keys = map(Generation, names)
        await self._drop(write, keys)
        results, rulings = await all_results(self._games, self._tournaments)
        kinds = await kinds_since(self._directory)
        revision = Revision(self._store, keys)
        revision.put("rulings", rulings)
        revision.put("kinds", kinds.changed)
        await _write_all(write, revision.commands)
        for some in batches(sorted([position_of(*each) async for each in in_turns(results.items())]), AT_ONCE):
            revision = Revision(self._store, keys)
            await revision.take({game_id: results.pop(game_id) for _, game_id in some}, {})
            await _write_all(write, revision.commands)
        await write([_showing(keys, news.made_from, kinds)])
        await self._drop(write, old)

    async def _drop(self, write: Write, keys: Generation) -> None:
        await _write_all(write, [("UNLINK", key) for key in await self._store.scan(keys.key("*"))])


def _showing(keys: Generation, made_from: bytes, kinds: Kinds) -> RedisCommand:
    shown = f"{keys.name} {secrets.token_hex(6)}".encode()
    fields = _State(shown, made_from, b"%d" % kinds.erasures, b"%d" % kinds.marks)._asdict()
    return ("HSET", STATE, *(each for field in fields.items() for each in field))


async def _write_all(write: Write, commands: Sequence[RedisCommand]) -> None:
    for some in batches(commands, COMMANDS_AT_ONCE):
        await take_turn()
        await write(some)
