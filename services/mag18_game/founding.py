"""New games: from the lobby, from a file, as a fork, or for a tournament."""

import time
from collections.abc import Awaitable, Iterable, Sequence
from dataclasses import replace

import structlog

from mag18.game import Game
from mag18.refusal import Kind, Refused
from mag18.site import Import, read_export
from mag18_api.convert import from_proto
from mag18_api.records import decode_record, encode_record
from mag18_api.v1.streams_pb2 import TableWanted
from mag18_game.games import GameOutcome, Games
from mag18_game.refusals import TooManyGames
from mag18_runtime.callers import Caller
from mag18_runtime.games import GameLogs, save_imported_names
from mag18_runtime.runtime import Runtime
from mag18_runtime.workers import Workers
from mag18_store.chain import EPOCH
from mag18_store.errors import StoreFailure
from mag18_store.keys import derive_id
from mag18_table.commands import Actor, Command, CreateGame, Intervene, Origin, Role, StartGame
from mag18_table.copies import CopyPlan, copy_commands, fork_plan
from mag18_table.decide import decide_all
from mag18_table.seating import accounts_named
from mag18_table.table import Table

DAY_SECONDS = 86_400

log = structlog.get_logger()


class Founding:
    def __init__(self, runtime: Runtime, logs: GameLogs, games: Games, workers: Workers, games_per_day: int) -> None:
        self._store, self._directory = runtime.store, runtime.directory
        self._logs, self._games, self._workers, self._games_per_day = logs, games, workers, games_per_day

    async def create(self, command: CreateGame, caller: Caller, request_id: str) -> GameOutcome:
        await self.check_accounts(accounts_named(command))
        game_id = await self._new_id(caller, request_id)
        return await self._games.create(game_id, [command], Actor(Role.PLAYER, caller.account_id), request_id)

    async def import_file(
        self, file: bytes, plan: CopyPlan, caller: Caller, request_id: str
    ) -> tuple[GameOutcome, Import]:
        game_id = await self._new_id(caller, request_id)
        imported = await self._workers.run(read_export, file)
        outcome = await self._copy(game_id, imported.game, Origin(imported=True), plan, caller, request_id)
        await save_imported_names(self._store, game_id, [player.name for player in imported.players])
        return outcome, imported

    async def fork(self, source_id: str, version: int, plan: CopyPlan, caller: Caller, request_id: str) -> GameOutcome:
        source = (await self._logs.read(source_id, caller, version)).state
        game, game_id = source.started_game(), await self._new_id(caller, request_id)
        origin = replace(source.created.origin, forked_from=source_id, forked_at_version=version, tournament_id="")
        return await self._copy(game_id, game, origin, fork_plan(source, plan, caller.account_id), caller, request_id)

    async def serve_tournament(self, game_id: str, job: bytes) -> None:
        """An act that was refused is not in the log, so the acts tried are counted, and none is tried again later."""
        wanted, actor = TableWanted.FromString(job), Actor(Role.TOURNAMENT)
        commands: list[Command] = [from_proto(wanted.create_game, CreateGame), StartGame()]
        await _unless_refused(game_id, self._games.create(game_id, commands, actor, "table"))
        key = self._store.key("side", self._store.partition_of(game_id), "tournament-acts")
        tried = int(await self._store.redis.zscore(key, game_id) or 0)
        for number, act in enumerate(wanted.acts[tried:], tried + 1):
            sent = self._games.submit(game_id, from_proto(act, Intervene), actor, f"act-{number}")
            await _unless_refused(game_id, sent)
            await self._store.redis.zadd(key, {game_id: number}, gt=True)

    async def check_accounts(self, account_ids: Iterable[str]) -> None:
        for account_id in account_ids:
            await self._directory.get(account_id)

    async def _copy(
        self, game_id: str, game: Game, origin: Origin, plan: CopyPlan, caller: Caller, request_id: str
    ) -> GameOutcome:
        actor, commands = Actor(Role.COPY, caller.account_id), copy_commands(game, origin, plan)
        await self.check_accounts(accounts_named(commands[0]))
        records = await self._workers.run(_judge_copy, game_id, commands, actor)
        return await self._games.create(game_id, commands, actor, request_id, list(map(decode_record, records)))

    async def _new_id(self, caller: Caller, request_id: str) -> str:
        """The same for a repeated request. Each attempt counts towards the day's limit, which admins do not have."""
        key = self._store.key_of("side", "games-today", caller.account_id)
        seconds_left = DAY_SECONDS - int(time.time()) % DAY_SECONDS
        counted = await self._store.transact([("INCR", key), ("EXPIRE", key, seconds_left)])
        if counted and counted[0] > self._games_per_day and not caller.is_admin:
            raise Refused(TooManyGames(self._games_per_day, seconds_left))
        return derive_id("game", caller.account_id, request_id)


async def _unless_refused(game_id: str, sent: Awaitable[GameOutcome]) -> None:
    """Only what time may cure is raised, which has the job given out again."""
    try:
        await sent
    except Refused as refused:
        if isinstance(refused, StoreFailure) or refused.refusal.kind in (Kind.ABORTED, Kind.UNAVAILABLE):
            raise StoreFailure(refused.refusal) from None
        log.info("a tournament's command was refused", game_id=game_id, code=refused.refusal.code)


def _judge_copy(game_id: str, commands: Sequence[Command], actor: Actor) -> list[bytes]:
    """Nothing in a copy depends on the time: its seed is fixed, and no clock runs until play goes on."""
    return [encode_record(record) for record in decide_all(Table(game_id), commands, actor, EPOCH)]
