"""The one path of every command, whoever sends it: load the tournament, decide, append."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import islice
from typing import TypeAlias

from mag18.refusal import Refused
from mag18_competition import BACKEND, Tournament, TournamentSettings
from mag18_competition import commands as c
from mag18_competition import events as e
from mag18_competition.events import TournamentRecord
from mag18_competition.limits import MAX_REFEREES, MAX_SEED, check_number
from mag18_competition.player import Player
from mag18_competition.roles import actor_for, must_sign, role_needed
from mag18_competition.seeds import CHOSEN_SEED_BYTES
from mag18_runtime.callers import Caller
from mag18_shared.directory import Directory
from mag18_shared.draw_secrets import DrawSecret, DrawSecrets
from mag18_shared.ratings import Ratings
from mag18_shared.signatures import Signatures
from mag18_shared.tournaments import Stored, as_tournament_refusal, check_follows
from mag18_store.connection import RedisCommand
from mag18_store.errors import RequestIdReused, StoreFailure
from mag18_store.keys import derive_id
from mag18_store.projector import Projector
from mag18_store.repository import Outcome, Repository, Request
from mag18_table.commands import Actor
from mag18_table.draws import Chance
from mag18_tournament.commands.game_news import GameNews, UnheardNews
from mag18_tournament.commands.seeding import check_ratings_recorded
from mag18_tournament.entrant_store import Entrants
from mag18_tournament.long_work import LongWork

TournamentOutcome: TypeAlias = Outcome[Stored, TournamentRecord]
Prepare: TypeAlias = Callable[[Tournament], Awaitable[c.Command]]
"""Makes a command from side data, or raises `Refused`. It is called again if the log has moved on meanwhile."""

_ABOUT_GAMES = (
    c.AdvanceTournament
    | c.FinishTournament
    | c.TakeBackRound
    | c.ReseatRound
    | c.SetRoundDeadline
    | c.CallTableTime
    | c.EnterTableScores
    | c.WithdrawTableScores
    | c.VoidTableResult
    | c.RecordNoShow
    | c.SubstituteEntrant
    | c.WithdrawEntrant
    | c.DisqualifyEntrant
)
_RESTING_ON_RESULTS = e.RoundSeated | e.TournamentFinished
_CHANGING_LISTS = (
    e.TournamentCreated
    | e.TournamentSettingsChanged
    | e.TournamentRefereesSet
    | e.EntrantAdded
    | e.EntrantApproved
    | e.EntryClaimed
    | e.EntryFreed
)


class Tournaments:
    def __init__(
        self,
        logs: Repository[Stored, TournamentRecord],
        entrants: Entrants,
        lists: Projector[Stored, TournamentRecord],
        directory: Directory,
        games: GameNews,
        ratings: Ratings,
        long_work: LongWork,
    ) -> None:
        self._logs, self._entrants, self._lists, self._directory = logs, entrants, lists, directory
        self._games, self._ratings, self._long_work = games, ratings, long_work
        self._secrets = DrawSecrets(logs.reader.store)
        self._signatures = Signatures(logs.reader, directory, lambda stored, record: must_sign(stored.state, record))

    async def create(
        self,
        settings: TournamentSettings,
        seed: int | None,
        referees: tuple[str, ...],
        caller: Caller,
        request_id: str,
        previous_season: str = "",
    ) -> TournamentOutcome:
        def is_repeat(stored: c.Command) -> bool:
            """Each attempt has a secret of its own. One from before there were secrets has the seed itself."""
            return (
                isinstance(stored, c.CreateTournament)
                and (bool(stored.commitment) or seed in (None, stored.seed))
                and (stored.settings, stored.referees, stored.previous_season) == (settings, referees, previous_season)
            )

        await self._check_accounts(referees)
        check_number("seed", seed or 0, 0, MAX_SEED)
        secret = DrawSecret.generate(b"" if seed is None else seed.to_bytes(CHOSEN_SEED_BYTES))
        sent = c.CreateTournament(
            settings,
            0,
            referees,
            previous_season=previous_season,
            commitment=secret.commitment,
            seed_is_chosen=seed is not None,
        )
        tournament_id = id_of_created(caller, request_id)
        request = self._request(tournament_id, sent, caller, request_id, is_repeat)
        request = request._replace(side_writes=lambda _: [self._secrets.write(tournament_id, secret)])
        outcome = await self._logs.create(tournament_id, request)
        is_retry = outcome.after.state.tournament.commitment not in (b"", sent.commitment)
        if is_retry and (await self._secrets.read(tournament_id)).chosen_seed != secret.chosen_seed:
            raise Refused(RequestIdReused(outcome.after.version))
        return await self._listed(outcome)

    async def submit(
        self,
        tournament_id: str,
        command: c.Command | Prepare,
        caller: Caller | None = None,
        request_id: str = "",
        is_repeat: Callable[[c.Command], bool] | None = None,
        players: Sequence[Player] = (),
    ) -> TournamentOutcome:
        """Send a command for a caller, or else for the backend. The `players` are those whom it enters or edits."""
        if isinstance(command, c.SetTournamentReferees):
            await self._check_accounts(command.referees)
        is_repeat = is_repeat or partial(_is_same, command)
        request = self._request(tournament_id, command, caller, request_id, is_repeat, players)
        while True:
            try:
                return await self._listed(await self._logs.submit(tournament_id, request))
            except UnheardNews as unheard:
                for news in unheard.news:
                    await self.submit(tournament_id, news)
            except Refused as refused:
                raise as_tournament_refusal(refused) from None

    def _request(
        self,
        tournament_id: str,
        command: c.Command | Prepare,
        caller: Caller | None,
        request_id: str,
        is_repeat: Callable[[c.Command], bool],
        players: Sequence[Player] = (),
    ) -> Request[Stored, TournamentRecord]:
        writes: list[RedisCommand] = []

        async def judge(stored: Stored, now: datetime) -> list[tuple[TournamentRecord, Stored]]:
            sent = await command(stored.tournament) if callable(command) else command
            actor = _actor(stored.state, sent, caller) if caller else BACKEND
            if isinstance(sent, _ABOUT_GAMES):
                await self._games.check_all_heard(tournament_id, stored.tournament)
            if isinstance(sent, c.EnterTableScores):
                sent = await self._games.beside_game(tournament_id, stored.tournament, sent)
            chance = await self._chance(stored, request_id)
            record, after = await self._long_work.decide(stored.state, sent, actor, now, chance)
            if any(isinstance(event, _RESTING_ON_RESULTS) for event in record.events):
                await self._games.check_all_heard(tournament_id, after)
            if after.settings.seed_by_ratings and any(_seats_first_round(event) for event in record.events):
                await check_ratings_recorded(self._ratings, after)
            writes[:] = self._entrants.writes(tournament_id, record.events, players)
            return [(record, Stored(tournament_id, after))] if record.events else []

        request: Request[Stored, TournamentRecord] = Request(
            "", request_id, judge, lambda stored: is_repeat(stored[0].command), side_writes=lambda _: writes
        )
        if caller is None:
            return request
        creating = isinstance(command, c.CreateTournament)
        sign = self._signatures.of_command(tournament_id, caller, request_id, creating=creating)
        return request._replace(account_id=caller.account_id, app_id=caller.app_id, sign=sign)

    async def _chance(self, stored: Stored, request_id: str) -> Chance:
        """Nearly any command can end a round, and so draw the next."""
        if not (stored.state and stored.state.seed_is_secret):
            return Chance(request_id)
        return (await self._secrets.read(stored.tournament_id)).chance(request_id, len(stored.state.draws))

    async def _listed(self, outcome: TournamentOutcome) -> TournamentOutcome:
        """Whoever has just created or joined a tournament finds it in their list."""
        if any(isinstance(event, _CHANGING_LISTS) for entry in outcome.entries for event in entry.record.events):
            with suppress(StoreFailure):  # The command is stored, and the projection service will follow.
                await self._lists.catch_up(outcome.after.state.tournament_id)
        return outcome

    async def _check_accounts(self, account_ids: Iterable[str]) -> None:
        """A longer list will be refused, so there is no need to look it all up."""
        for account_id in islice(account_ids, MAX_REFEREES):
            await self._directory.check_id(account_id)


def id_of_created(caller: Caller, request_id: str) -> str:
    return derive_id("tournament", caller.account_id, request_id)


def _seats_first_round(event: e.Event) -> bool:
    return isinstance(event, e.RoundSeated) and event.round == 1


def _is_same(sent: object, stored: c.Command) -> bool:
    """Typed scores are stored with the game's resignations after the forfeits that were named."""
    if isinstance(sent, c.EnterTableScores) and isinstance(stored, c.EnterTableScores):
        return sent == replace(stored, forfeited_seats=stored.forfeited_seats[: len(sent.forfeited_seats)])
    return sent == stored


def _actor(state: Tournament | None, command: c.Command, caller: Caller) -> Actor:
    """With a code, a stranger may join a private tournament. With only its id, they may at most apply."""
    is_open = state and state.settings.open_registration and isinstance(command, c.RegisterEntrant)
    if state and not (is_open or isinstance(command, c.ClaimEntry)):
        check_follows(state, caller)
    return actor_for(state, role_needed(state, command, caller.account_id), caller.account_id, caller.is_admin)
