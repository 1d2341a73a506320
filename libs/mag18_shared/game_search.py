"""Lists of games, merged from the partitions' indexes."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from itertools import product

from mag18.refusal import Refused
from mag18.words import Option
from mag18_api.convert import MalformedField
from mag18_api.v1 import words_pb2
from mag18_api.v1.table_events_pb2 import GAME_STATUS_FINISHED, GAME_STATUS_PLAYING
from mag18_api.v1.view_pb2 import GameSummary
from mag18_api.v1.view_service_pb2 import ListGamesRequest, ListGamesResponse
from mag18_api.views import people_in
from mag18_runtime.callers import Caller
from mag18_runtime.paging import DEFAULT_PAGE_SIZE, page_size, page_token, position_in
from mag18_runtime.runtime import Runtime
from mag18_shared import game_rows as ix
from mag18_shared.directory import Directory
from mag18_shared.game_lists import GameLists
from mag18_shared.games import GameReader
from mag18_shared.naming import Naming
from mag18_shared.tournaments import TournamentReader
from mag18_store.fairness import in_turns
from mag18_store.keys import checked_id
from mag18_table.access import may_read
from mag18_table.state import GameStatus

MAX_GAMES_SEARCHED = 2_000

_STATUSES, _SIZES = range(1, len(GameStatus) + 1), range(2, 7)
_TIMES = ("created_since", "created_before", "ended_since", "ended_before")
_SECONDS = range(-62_135_596_800, 253_402_300_800)
"""Those that a timestamp may have."""


class GameSearch:
    def __init__(self, runtime: Runtime) -> None:
        self._logs, self._lists = runtime.shared(GameReader), runtime.shared(GameLists)
        self._directory, self._tournaments = runtime.shared(Directory), runtime.shared(TournamentReader)
        self._naming = Naming(runtime.store, self._directory)

    async def page(self, request: ListGamesRequest, caller: Caller) -> ListGamesResponse:
        query = await self._settled(request, caller)
        found, position = await self._search(
            request, caller, position_in(request.page_token, query), page_size(request.page_size)
        )
        shown = await self._readable(found, caller)
        await self._naming.fill_in(*shown)
        return ListGamesResponse(games=shown, next_page_token=page_token(position, query))

    async def every(
        self, request: ListGamesRequest, caller: Caller, cursor: str, *purpose: object
    ) -> AsyncIterator[tuple[GameSummary, str]]:
        """All the games after a cursor, each with its own. Whether one may be read is settled as it is given."""
        query = await self._settled(request, caller), caller.account_id, *purpose
        position = position_in(cursor, *query)
        while True:
            found, position = await self._search(request, caller, position, DEFAULT_PAGE_SIZE)
            for game in found:
                if await self._readable([game], caller):
                    await self._naming.fill_in(game)
                    yield game, page_token(ix.position_of(game), *query)
            if not position:
                return

    async def _settled(self, request: ListGamesRequest, caller: Caller) -> bytes:
        """Check the filters, put ids in place of handles, and give what stands for them in a page token."""
        if request.mine or request.waiting_for_me or request.refereed_by_me:
            caller.require_token()
        _check(request)
        if request.account_id:
            request.account_id = await self._directory.id_named(request.account_id)
        if request.opponent_id:
            request.opponent_id = await self._directory.id_named(request.opponent_id)
            if not request.account_id:
                caller.require_token()
                request.account_id = caller.account_id
        filters = ListGamesRequest()
        filters.CopyFrom(request)
        filters.page_size, filters.page_token = 0, ""
        return filters.SerializeToString()

    async def _search(
        self, request: ListGamesRequest, caller: Caller, after: str, size: int
    ) -> tuple[list[GameSummary], str]:
        """Up to so many games after a position, and where to go on from, if anywhere."""
        wanted, (oldest, newest) = _topics(request, caller), _span(request)
        # Nobody walks over others' private games, so not even a page token tells of one.
        private = wanted[0] if caller.is_admin else [ix.MEMBER.format(caller.account_id)]
        shelves = [*map(ix.PUBLIC.format, wanted[0]), *map(ix.PRIVATE.format, private)]
        found: list[GameSummary] = []
        position, searched, limit = after or newest, 0, size + 1
        while len(found) <= size and searched < MAX_GAMES_SEARCHED:
            listed = await self._lists.positions(shelves, position, limit, backwards=True)
            positions = [each for each in listed if each >= oldest]
            async for game in in_turns((await self._lists.summaries(positions)).values()):
                if not any(map(ix.topics(game).isdisjoint, wanted)) and _matches(game, request, caller):
                    found.append(game)
            if len(positions) < limit:
                position = ""
                break
            position, searched, limit = positions[-1], searched + limit, max(limit, 200)
        if request.tournament_id and not (after or await self._readable(found, caller)):
            await self._tournaments.read(request.tournament_id, caller)  # So that a wrong id is refused.
        return (found[:size], ix.position_of(found[size - 1])) if len(found) > size else (found, position)

    async def _readable(self, games: list[GameSummary], caller: Caller) -> list[GameSummary]:
        """A summary says who may see a private game only while it is at the head of the log."""
        heads = await self._logs.logs.heads_of([g.game_id for g in games if g.settings.private and not caller.is_admin])

        async def is_readable(game: GameSummary) -> bool:
            if game.game_id not in heads:
                return True
            if heads[game.game_id].version == game.version:
                return any(person.account_id == caller.account_id for person in people_in(game))
            return may_read((await self._logs.load(game.game_id)).state, caller.account_id)

        return [game for game in games if await is_readable(game)]


def _check(request: ListGamesRequest) -> None:
    times = (getattr(request, name) for name in _TIMES)
    faults = {
        ("stalled_for", "zero or more"): request.stalled_for.seconds < 0 or request.stalled_for.nanos < 0,
        ("statuses", f"at most {len(GameStatus)} statuses"): len(request.statuses) > len(GameStatus),
        ("statuses", f"some of {', '.join(GameStatus)}"): not set(request.statuses) <= set(_STATUSES),
        ("players", "from 2 to 6"): request.players not in (0, *_SIZES),
        ("options", f"some of {', '.join(Option)}"): not set(request.options) <= set(words_pb2.Option.values()) - {0},
        **{
            (name, "a time in the years 1 to 9999"): not (time.seconds in _SECONDS and 0 <= time.nanos < 10**9)
            for name, time in zip(_TIMES, times, strict=True)
        },
    }
    for (name, expected), is_so in faults.items():
        if is_so:
            raise Refused(MalformedField(f"ListGamesRequest.{name}", expected))


def _topics(request: ListGamesRequest, caller: Caller) -> list[list[str]]:
    """Groups of topics, the narrowest first. Every game wanted is under one topic of each."""
    alone = (
        request.waiting_for_me and ix.AWAITED.format(caller.account_id),
        request.flagged and ix.FLAGGED,
        request.tournament_id and ix.TOURNAMENT.format(checked_id(request.tournament_id)),
        request.opponent_id and ix.MEMBER.format(request.opponent_id),
        request.account_id and ix.MEMBER.format(request.account_id),
        (request.mine or request.refereed_by_me) and ix.MEMBER.format(caller.account_id),
        request.open_seats and ix.OPEN,
        request.HasField("stalled_for") and ix.STATUS.format(GAME_STATUS_PLAYING),
    )
    statuses = [[ix.STATUS.format(status) for status in set(request.statuses or _STATUSES)]]
    of_kind = [[ix.OPTION.format(option)] for option in request.options]
    if request.players or request.HasField("rated"):
        sizes = [request.players] if request.players else _SIZES
        rated = [request.rated] if request.HasField("rated") else [False, True]
        of_kind.append([ix.SIZE.format(*each) for each in product(sizes, rated)])
    most_are_wanted = not request.statuses or GAME_STATUS_FINISHED in request.statuses
    return [[topic] for topic in alone if topic] + (of_kind + statuses if most_are_wanted else statuses + of_kind)


def _span(request: ListGamesRequest) -> tuple[str, str]:
    """The positions from which, and before which, the games wanted were created. Either may be empty."""
    ends = [getattr(request, name) for name in ("created_before", "ended_before") if request.HasField(name)]
    newest = min((ix.position_at(each) for each in ends), default="")
    return ix.position_at(request.created_since) if request.HasField("created_since") else "", newest


def _matches(game: GameSummary, request: ListGamesRequest, caller: Caller) -> bool:
    """The filters that are finer than any topic."""
    holders, invited = zip(*((seat.holder.account_id, seat.invited.account_id) for seat in game.seats), strict=True)
    idle = datetime.now(UTC) - game.updated_at.ToDatetime(UTC)
    is_stalled = idle.total_seconds() * 1e9 >= request.stalled_for.ToNanoseconds()
    ended = ix.position_at(game.ended_at) if game.HasField("ended_at") else ""
    return bool(
        (not request.mine or caller.account_id in (game.host.account_id, *holders, *invited))
        and (not request.account_id or request.account_id in holders)
        and (not request.opponent_id or _are_opponents(holders, request.account_id, request.opponent_id))
        and (not request.HasField("ended_since") or (ended and ended >= ix.position_at(request.ended_since)))
        and (not request.HasField("ended_before") or (ended and ended < ix.position_at(request.ended_before)))
        and (not request.refereed_by_me or any(each.account_id == caller.account_id for each in game.referees))
        and (not request.HasField("stalled_for") or is_stalled or any(seat.clock.flagged for seat in game.seats))
    )


def _are_opponents(holders: Sequence[str], one: str, other: str) -> bool:
    return one != other and one in holders and other in holders
