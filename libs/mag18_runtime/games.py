"""Games as every service reads them: the log of a `Table`, and what its notices hint at."""

import json
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum, auto

from pydantic import Field

from mag18.refusal import Refused
from mag18.words import Step
from mag18_api.convert import to_proto
from mag18_api.records import decode_record, encode_record
from mag18_api.v1 import table_commands_pb2
from mag18_api.v1.streams_pb2 import TableWanted
from mag18_runtime.callers import Caller
from mag18_runtime.settings import EnvironmentSettings
from mag18_store import Store
from mag18_store.chain import Entry
from mag18_store.errors import NoSuchLog
from mag18_store.model import Model, Snapshot
from mag18_store.queue import WorkQueue
from mag18_store.repository import Repository
from mag18_store.signing import PrivateKey
from mag18_table.access import check_read
from mag18_table.clocks import next_deadline
from mag18_table.commands import CreateGame, Intervene
from mag18_table.events import GameRecord
from mag18_table.evolve import evolve
from mag18_table.refusals import NoSuchGame
from mag18_table.table import GameStatus, Table

BYTES_PER_TABLE, BYTES_PER_ENTRY = 20_000, 300


class CacheSettings(EnvironmentSettings):
    game_cache_mb: int = Field(300, ge=1)


class Hint(StrEnum):
    """The words of a notice's hint. Ask `Hint.RUN in hint`."""

    RUN = auto()
    """A minor is in its run step."""
    AUTOMATIC = auto()
    """A bot, or a seat that has conceded, is to decide."""
    OVER = auto()
    TOURNAMENT = auto()
    """A tournament's game is over."""


class GameModel(Model[Table, GameRecord]):
    kind = "game"
    max_entries = 25_000

    def initial(self, log_id: str) -> Table:
        return Table(log_id)

    def evolve(self, state: Table, entry: Entry[GameRecord]) -> Table:
        return evolve(state, entry.record, entry.time)

    def encode(self, record: GameRecord) -> bytes:
        return encode_record(record)

    def decode(self, record: bytes) -> GameRecord:
        return decode_record(record)

    def hint(self, state: Table) -> str:
        asked = [state.chair(seat) for seat in state.waiting_for]
        is_over = state.status in (GameStatus.FINISHED, GameStatus.CANCELLED)
        hints = {
            Hint.RUN: state.game and state.game.state.step is Step.RUN,
            Hint.AUTOMATIC: any([chair.bot or chair.is_out for chair in asked]),  # noqa: C419 - a list is quicker
            Hint.OVER: is_over,
            Hint.TOURNAMENT: is_over and state.created.origin.tournament_id,
        }
        return " ".join([hint for hint, holds in hints.items() if holds])

    def deadline(self, state: Table) -> datetime | None:
        return next_deadline(state) if state.settings.clock else None

    def weight(self, state: Table) -> int:
        return BYTES_PER_TABLE + BYTES_PER_ENTRY * state.version


class GameLogs(Repository[Table, GameRecord]):
    """Every game's log. Only the game service has the `key`."""

    def __init__(self, store: Store, key: PrivateKey | None = None) -> None:
        super().__init__(store, GameModel(), key, cache_size=CacheSettings.load().game_cache_mb * 2**20)

    async def read(self, game_id: str, caller: Caller, at_version: int | None = None) -> Snapshot[Table]:
        """A game that the caller may see now, at its head or as it was."""
        try:
            head = await self.load(game_id)
        except Refused as refused:
            raise as_game_refusal(refused, game_id) from None
        check_read(head.state, caller.account_id, caller.is_admin)
        return head if at_version in (None, head.version) else await self.load_at(game_id, at_version or 0)


def as_game_refusal(refused: Refused, game_id: str) -> Refused:
    """A game that does not exist gets the same answer as one that the caller may not see."""
    return Refused(NoSuchGame(game_id)) if isinstance(refused.refusal, NoSuchLog) else refused


async def imported_names(store: Store, game_id: str) -> list[str]:
    """The players' names in an imported game's file, in seating order. They are kept outside the log."""
    key = store.key_of("side", "imported-names", game_id)
    return list(json.loads(await store.redis.get(key) or "[]"))


async def save_imported_names(store: Store, game_id: str, names: Sequence[str]) -> None:
    await store.redis.set(store.key_of("side", "imported-names", game_id), json.dumps(names), nx=True)


class TablesWanted(WorkQueue):
    """How a tournament has the game service create its games and act in them."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "tables-wanted")

    async def ask(self, game_id: str, create: CreateGame, acts: Sequence[Intervene]) -> None:
        """Give all the acts so far. Each is tried once, in order, in the role `TOURNAMENT`."""
        wanted = TableWanted(
            create_game=to_proto(create, table_commands_pb2.CreateGame),
            acts=[to_proto(act, table_commands_pb2.Intervene) for act in acts],
        )
        await self.put(game_id, wanted.SerializeToString())
