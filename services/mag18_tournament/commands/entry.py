"""The commands that bring personal details or a code with them, neither of which goes into the log."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import eq
from typing import Any, TypeAlias

from mag18.refusal import Refused
from mag18_competition import Tournament
from mag18_competition import commands as c
from mag18_competition.entry import needs_approval
from mag18_competition.events import EntrantAdded
from mag18_competition.player import Player, check_newcomer, read_player
from mag18_competition.refusals import AlreadyEntered, NextSeasonExists, UnknownEntryCode
from mag18_competition.roles import TournamentRole, actor_for
from mag18_competition.roster import Roster
from mag18_competition.seasons import next_entries
from mag18_competition.view import name_of
from mag18_runtime.callers import Caller
from mag18_runtime.workers import Workers
from mag18_shared.tournament_lists import ENTERED, TournamentLists
from mag18_shared.tournaments import TournamentReader
from mag18_store.errors import RequestIdReused
from mag18_store.keys import derive_id
from mag18_store.read_model import id_at
from mag18_tournament.commands.rosters import RosterFile
from mag18_tournament.commands.submit import Prepare, TournamentOutcome, Tournaments, id_of_created
from mag18_tournament.entrant_store import Entrants

Code: TypeAlias = tuple[int, Player, str]
"""An entrant's number, who they are, and their code."""

PAGE_SIZE = 100


class Entry:
    def __init__(
        self,
        logs: TournamentReader,
        tournaments: Tournaments,
        entrants: Entrants,
        lists: TournamentLists,
        workers: Workers,
    ) -> None:
        self._logs, self._tournaments, self._entrants = logs, tournaments, entrants
        self._lists, self._workers = lists, workers

    async def enter(
        self, tournament_id: str, who: Player | RosterFile, reason: str, caller: Caller, request_id: str
    ) -> tuple[TournamentOutcome, list[Code], Roster | None]:
        """Enter one player, or a roster."""

        async def unless_entered(state: Tournament) -> c.Command:
            entered = await self._entered(tournament_id, state)
            if roster:
                roster.beside(entered).check()
            else:
                check_newcomer(players[0], entered)
            return command

        await self._as_organiser(tournament_id, caller)
        roster: Roster | None = None
        if isinstance(who, RosterFile):
            players = (roster := await who.read(self._workers)).players()
        else:
            players = [_newcomer(who)]
        command = c.EnterPlayers(tuple(c.NewEntry(player.rating) for player in players), reason)
        return *await self._enter(tournament_id, command, unless_entered, players, caller, request_id), roster

    async def next_season(
        self, tournament_id: str, title: str, caller: Caller, request_id: str
    ) -> tuple[TournamentOutcome, list[Code]]:
        """Those who were erased are left out. A second request meets the season of the first, and may complete it."""

        async def unless_entered(season: Tournament) -> c.Command:
            if season.entrants:
                raise Refused(NextSeasonExists(season_id))
            return command

        state = await self._as_organiser(tournament_id, caller)
        entries = next_entries(state)
        players = await self._entrants.players(tournament_id, entries)
        settings = replace(state.settings, title=title)
        creation = derive_id("season", tournament_id, title)
        season_id = id_of_created(caller, creation)
        try:
            created = await self._tournaments.create(settings, None, state.referees, caller, creation, tournament_id)
        except Refused as refused:  # The league's settings or referees may have changed since.
            if isinstance(refused.refusal, RequestIdReused):
                raise Refused(NextSeasonExists(season_id)) from None
            raise
        if not players:
            return created, []
        command = c.EnterPlayers(tuple(entries[n] for n in players))
        return await self._enter(season_id, command, unless_entered, list(players.values()), caller, request_id)

    async def _enter(
        self,
        tournament_id: str,
        command: c.EnterPlayers,
        checked: c.Command | Prepare,
        players: Sequence[Player],
        caller: Caller,
        request_id: str,
    ) -> tuple[TournamentOutcome, list[Code]]:
        outcome = await self._tournaments.submit(
            tournament_id, checked, caller, request_id, partial(eq, command), players
        )
        numbers = [event.entrant for event in outcome.entries[0].record.events if isinstance(event, EntrantAdded)]
        stored = await self._entrants.players(tournament_id, numbers)
        if any(player != replace(players[number - numbers[0]], rating=None) for number, player in stored.items()):
            raise Refused(RequestIdReused(outcome.after.version))
        state = (await self._logs.load(tournament_id)).state.tournament
        return outcome, await self._codes(tournament_id, [n for n in stored if not state.entrant(n).account_id])

    async def preview(self, tournament_id: str, file: RosterFile, caller: Caller) -> Roster:
        state = await self._as_organiser(tournament_id, caller)
        return (await file.read(self._workers)).beside(await self._entered(tournament_id, state))

    async def register(self, tournament_id: str, who: Player, caller: Caller, request_id: str) -> TournamentOutcome:
        player, command = _newcomer(who), c.RegisterEntrant(who.rating)

        async def unless_entered(state: Tournament) -> c.Command:
            """An applicant is not told who has entered. Their name is checked when they are approved."""
            is_accepted = state.settings.open_registration and not state.entrant_of(caller.account_id)
            if is_accepted and not needs_approval(state, caller.account_id):
                check_newcomer(player, await self._entered(tournament_id, state))
            return command

        return await self._tournaments.submit(
            tournament_id, unless_entered, caller, request_id, partial(eq, command), [player]
        )

    async def claim(self, tournament_id: str, code: str, caller: Caller, request_id: str) -> TournamentOutcome:
        async def by_code(state: Tournament) -> c.Command:
            if entrant := state.entrant_of(caller.account_id):
                raise Refused(AlreadyEntered(entrant.number))
            if number := await self._entrants.holder_of(tournament_id, code):
                return c.ClaimEntry(number)
            raise Refused(UnknownEntryCode())

        return await self._tournaments.submit(
            tournament_id, by_code, caller, request_id, lambda stored: isinstance(stored, c.ClaimEntry)
        )

    async def approve(self, tournament_id: str, number: int, caller: Caller, request_id: str) -> TournamentOutcome:
        async def unless_entered(state: Tournament) -> c.Command:
            if player := (await self._entrants.players(tournament_id, [number])).get(number):
                check_newcomer(player, await self._entered(tournament_id, state, but=number))
            return command

        await self._as_organiser(tournament_id, caller)
        command = c.ApproveEntrant(number)
        return await self._tournaments.submit(tournament_id, unless_entered, caller, request_id, partial(eq, command))

    async def edit(
        self, tournament_id: str, command: c.EditEntry, details: Mapping[str, Any], caller: Caller, request_id: str
    ) -> TournamentOutcome:
        """`details` has any of a name, an email and a time zone."""

        async def with_details(state: Tournament) -> c.Command:
            number = state.entrant(command.entrant).number
            if details:
                old = (await self._entrants.players(tournament_id, [number])).get(number) or Player(name_of({}, number))
                edited[:] = [_newcomer(replace(old, **details))]
                check_newcomer(edited[0], await self._entered(tournament_id, state, but=number))
            return command

        await self._as_organiser(tournament_id, caller)
        command = replace(command, details=tuple(details))
        edited: list[Player] = []
        return await self._tournaments.submit(
            tournament_id, with_details, caller, request_id, partial(eq, command), edited
        )

    async def new_code(
        self, tournament_id: str, command: c.ReissueEntryCode | c.UnclaimEntry, caller: Caller, request_id: str
    ) -> tuple[TournamentOutcome, Code]:
        outcome = await self._tournaments.submit(tournament_id, command, caller, request_id)
        (code,) = await self._codes(tournament_id, [command.entrant])
        return outcome, code

    async def erase(self, tournament_id: str, number: int, caller: Caller) -> None:
        state = await self._as_organiser(tournament_id, caller)
        if state.entrant(number).account_id and state.settings.game.private:
            await self._tournaments.submit(tournament_id, c.RemoveEntrant(number, c.ERASED), caller)
        await self._entrants.erase(tournament_id, number)

    async def erase_account(self, account_id: str) -> None:
        after = ""
        while positions := await self._lists.positions([ENTERED.format(account_id)], after, PAGE_SIZE):
            for tournament_id in map(id_at, positions):
                for entrant in (await self._logs.load(tournament_id)).state.tournament.entrants:
                    if (entrant.account_id or entrant.registered_by) == account_id:
                        await self._entrants.erase(tournament_id, entrant.number)
            after = positions[-1]

    async def _as_organiser(self, tournament_id: str, caller: Caller) -> Tournament:
        state = (await self._logs.read(tournament_id, caller)).state.tournament
        actor_for(state, TournamentRole.ORGANISER, caller.account_id, caller.is_admin)
        return state

    async def _entered(self, tournament_id: str, state: Tournament, but: int = 0) -> Iterable[Player]:
        numbers = [entrant.number for entrant in state.entrants if entrant.number != but and not entrant.pending]
        return (await self._entrants.players(tournament_id, numbers)).values()

    async def _codes(self, tournament_id: str, numbers: Sequence[int]) -> list[Code]:
        """Issued after the entry is stored. If the answer is lost, its repeat issues others."""
        players = await self._entrants.players(tournament_id, numbers)
        codes = await self._entrants.issue_codes(tournament_id, numbers)
        return [(number, players.get(number) or Player(name_of({}, number)), codes[number]) for number in numbers]


def _newcomer(typed: Player) -> Player:
    return replace(read_player(typed.name, typed.email, time_zone=typed.time_zone), rating=typed.rating)
