"""The one path of every command, whoever sends it: load the table, decide, append."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TypeAlias

from mag18.decision import Decision
from mag18.refusal import Refused
from mag18_api.v1.signatures_pb2 import CommandSignature
from mag18_game.commands.best_runs import BestRunNeeded, BestRuns, KnownRuns
from mag18_game.links import LinkCheck
from mag18_game.outages import Outages
from mag18_runtime.callers import Caller
from mag18_shared.draw_secrets import DrawSecret, DrawSecrets
from mag18_shared.games import GameModel, as_game_refusal
from mag18_shared.signatures import Signatures
from mag18_store.connection import RedisCommand
from mag18_store.errors import LogFull, NoSuchLog
from mag18_store.repository import Outcome, Repository, Request
from mag18_table.access import actor_for, actor_with_link
from mag18_table.commands import Actor, Command, CreateGame, CreditOutage, Intervene, PlayMove, Role, StartGame
from mag18_table.decide import decide, decide_all
from mag18_table.draws import NO_CHANCE, Chance
from mag18_table.events import GameRecord
from mag18_table.proposals import answer_still_counts
from mag18_table.refusals import BadInvitationLink
from mag18_table.state import Table

GameOutcome: TypeAlias = Outcome[Table, GameRecord]

MAX_ENTRIES = GameModel.max_entries - 100
"""The rest of a log is kept for referees, so that a full game can still be ended."""


class Games:
    def __init__(
        self, logs: Repository[Table, GameRecord], best_runs: BestRuns, outages: Outages, signatures: Signatures
    ) -> None:
        self._logs, self._best_runs, self._outages, self._signatures = logs, best_runs, outages, signatures
        self._secrets = DrawSecrets(logs.reader.store)

    async def create(self, game_id: str, commands: Sequence[Command], actor: Actor, request_id: str) -> GameOutcome:
        """Start a log with these commands of the backend's."""
        request: Request[Table, GameRecord] = Request(
            actor.account_id,
            request_id,
            decide=lambda table, now: decide_all(table, commands, actor, now),
            is_repeat=lambda stored: [record.command for record in stored] == list(commands),
        )
        return await self._logs.create(game_id, await self._timed(game_id, request))

    async def create_in_lobby(
        self, game_id: str, command: CreateGame, caller: Caller, request_id: str, side_writes: Sequence[RedisCommand]
    ) -> GameOutcome:
        """If anything is to be drawn, the first entry commits to a secret."""
        secret = DrawSecret.generate() if command.seed is None or command.draw_seating else None
        chance = Chance(request_id, commitment=secret.commitment) if secret else NO_CHANCE
        actor = Actor(Role.PLAYER, caller.account_id)
        request: Request[Table, GameRecord] = Request(
            caller.account_id,
            request_id,
            decide=lambda table, now: [decide(table, command, actor, now, chance=chance)],
            is_repeat=lambda stored: [record.command for record in stored] == [command],
            side_writes=lambda _: [*side_writes, self._secrets.write(game_id, secret)] if secret else side_writes,
            app_id=caller.app_id,
            sign=self._signatures.of_command(game_id, caller, request_id, creating=True),
        )
        return await self._logs.create(game_id, await self._timed(game_id, request))

    async def create_judged(
        self,
        game_id: str,
        records: Sequence[GameRecord],
        caller: Caller,
        request_id: str,
        side_writes: Sequence[RedisCommand],
    ) -> GameOutcome:
        """Start a log with records that were judged in a worker, as those of an import are."""
        request: Request[Table, GameRecord] = Request(
            caller.account_id,
            request_id,
            decide=lambda table, now: [(record, None) for record in records],
            is_repeat=lambda stored: [each.command for each in stored] == [each.command for each in records],
            side_writes=lambda _: side_writes,
            app_id=caller.app_id,
        )
        return await self._logs.create(game_id, await self._timed(game_id, request))

    async def submit(
        self,
        game_id: str,
        command: Command,
        sender: Caller | Actor,
        request_id: str = "",
        expected_version: int | None = None,
        dry_run: bool = False,
        link: LinkCheck | None = None,
        order: CommandSignature | None = None,
    ) -> GameOutcome:
        """Send a command for a caller, whose role the table decides, or for the backend in a role of its own.

        `order` is the signature of the standing order that makes this move.
        """
        known_runs, chance, sign = KnownRuns(), NO_CHANCE, None
        if isinstance(sender, Caller) and not dry_run:
            sign = self._signatures.of_command(game_id, sender, request_id, expected_version)
        elif order:
            sign = self._signatures.of_order(sender.account_id, order)
        if isinstance(command, StartGame):
            chance = (await self._secrets.read(game_id)).chance(request_id)
        elif not isinstance(command, PlayMove):
            chance = Chance(request_id)

        def actor_at(table: Table) -> Actor:
            if isinstance(sender, Actor):
                return sender
            if link:
                return actor_with_link(table, sender.account_id, link(table))
            return actor_for(table, command, sender.account_id, sender.is_admin)

        request: Request[Table, GameRecord] = Request(
            sender.account_id,
            request_id,
            decide=lambda table, now: self._decide(table, command, actor_at(table), now, known_runs, chance),
            is_repeat=lambda stored: stored[-1].command == command,
            expected_version=expected_version,
            is_current=lambda table: answer_still_counts(table, command, sender.account_id, expected_version or 0),
            authorise=actor_at,
            app_id=sender.app_id if isinstance(sender, Caller) else "",
            sign=sign,
        )
        while True:
            try:
                return await self._logs.submit(game_id, await self._timed(game_id, request), dry_run=dry_run)
            except BestRunNeeded:
                known_runs.update(await self._best_runs.wait_for(game_id))
            except Refused as refused:
                if link and isinstance(refused.refusal, NoSuchLog):
                    raise Refused(BadInvitationLink()) from None
                raise as_game_refusal(refused, game_id) from None

    async def _timed(self, game_id: str, request: Request[Table, GameRecord]) -> Request[Table, GameRecord]:
        await self._outages.beat_for(game_id)
        return request._replace(clock=partial(self._outages.now_for, game_id))

    def _decide(
        self, table: Table, command: Command, actor: Actor, dated: datetime, runs: KnownRuns, chance: Chance
    ) -> list[Decision[GameRecord, Table]]:
        """The command's record, after one that credits an outage if the clocks are owed that."""
        if table.version >= MAX_ENTRIES and not isinstance(command, Intervene):
            raise Refused(LogFull(GameModel.kind, MAX_ENTRIES))
        credits, now = [], min(self._outages.time_at(table), dated)
        if not isinstance(command, CreditOutage) and (credit := self._outages.credit_for(table, now)):
            credits = [decide(table, credit, Actor(Role.CLOCK), now)]
            table = credits[0].state
        decisions = [*credits, decide(table, command, actor, now, best_run=runs, chance=chance)]
        if now == dated:
            return decisions
        return [Decision(replace(record, judged_at=now), state) for record, state in decisions]
