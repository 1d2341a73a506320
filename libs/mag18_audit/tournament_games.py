"""A tournament's log against those of its games, both ways."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from mag18.events import RulesVersion
from mag18.moves import EndGame
from mag18.refusal import Refused
from mag18_audit.case import Case
from mag18_audit.findings import GameFindings
from mag18_audit.refusals import AuditFailed
from mag18_audit.times import CLOCK_SLACK
from mag18_audit.verdict import Verdict, counted
from mag18_competition import Tournament
from mag18_competition.commands import RecordTableReopened, RecordTableResult
from mag18_competition.events import TableGameRefused, TournamentRecord
from mag18_competition.instructions import REASON, creation, game_id, id_of, result_of
from mag18_competition.narration import moment
from mag18_competition.state import RoundTable, TableGame
from mag18_store.chain import Entry
from mag18_table.commands import RefereeAct, ReplacePlayer
from mag18_table.state import GameStatus


class Order(NamedTuple):
    """Where the tournament's log asks for a game, or for an act in it."""

    version: int
    time: datetime


class TournamentGames:
    """Is shown each entry of the tournament's log in turn, and then closed."""

    def __init__(self, case: Case, verdict: Verdict) -> None:
        self._case, self._verdict = case, verdict
        self.games = {
            log_id: game for log_id, game in reversed([*case.judged.items()]) if isinstance(game, GameFindings)
        }
        self._times = [entry.time for entry in case.entries]
        self._orders: dict[str, list[Order]] = defaultdict(list)
        """By game: its creation, and then each act."""
        self._refused: set[tuple[str, int]] = set()
        self._reasons = {REASON}
        """1.0.0 passed the referee's own reason on to the game."""

    def check(
        self, before: Tournament | None, entry: Entry[bytes], record: TournamentRecord, after: Tournament
    ) -> None:
        if before is None or self._case.alone:
            return
        tournament_id, command = self._case.log.log_id, record.command
        if isinstance(command, RecordTableResult | RecordTableReopened):
            log_id = game_id(tournament_id, command.round, command.table, command.attempt)
            if log_id not in self._case.failed and (fault := self._news_fault(log_id, command, entry.time)):
                raise self._case.fails(entry.version, fault)
        for event in record.events:
            self._reasons.add(getattr(event, "reason", REASON))
            if isinstance(event, TableGameRefused):
                self._refused.add((game_id(tournament_id, event.round, event.table, event.attempt), event.act))
        for game in after.games if after.rounds is not before.rounds or after.retired_games else ():
            if game.told_at == entry.time:
                orders = self._orders[id_of(tournament_id, game)]
                orders += [Order(entry.version, entry.time)] * (1 + len(game.acts) - len(orders))

    def close(self, state: Tournament) -> None:
        """Raises for whatever a game holds that the tournament never asked for."""
        if self._case.alone:
            return
        asked = {id_of(self._case.log.log_id, game): game for game in state.games}
        for log_id, game in self.games.items():
            self._check_creation(log_id, asked.get(log_id), game)
            self._check_acts(log_id, asked[log_id], game)
        self._verdict.proved.append(
            f"Each of the {counted(len(self.games), 'game')} here is one that the tournament asked for, holds no act "
            "of the tournament's that it did not order, and ended as each result that it recorded says."
        )
        present = self.games.keys() | set(self._case.failed)
        if missing := ", ".join(log_id for log_id in asked if log_id not in present):
            claim = "they had not begun" if self._case.is_whole else "they had no result, so 1.0.0 left them out"
            self._verdict.hosts_word.append(f"Games that are not here, since {claim}: {missing}.")
        for table in state.tables:
            self._verdict.hosts_word += self._doubts(table)

    def _news_fault(self, log_id: str, news: RecordTableResult | RecordTableReopened, time: datetime) -> str | None:
        """The game must have ended, or been reopened, just so."""
        game, at = self.games.get(log_id), news.game_version
        if game is None or game.table.created.origin.tournament_id != self._case.log.log_id:
            return f"the game {log_id}, whose result it records, is not in this file"
        if isinstance(news, RecordTableReopened):
            if not (at - 1 in game.endings and at not in game.endings and at <= game.table.version):
                return f"the game {log_id} was not reopened at its version {at}"
        elif fault := _result_fault(log_id, game, news):
            return fault
        if _is_before(time, game.times, at):
            return f"it is dated {moment(time)}, before the game {log_id} reached its version {at}"
        return None

    def _check_creation(self, log_id: str, asked: TableGame | None, game: GameFindings) -> None:
        assert game.creation is not None
        if asked is None:
            raise _fails(log_id, 1, "the tournament never asked for this game")
        if (log_id, 0) in self._refused:
            raise _fails(log_id, 1, "the tournament's log says that this game could not be created")
        zones = {plan.account_id: plan.time_zone for plan in game.creation.seats}
        rules = RulesVersion(game.creation.rules_version.number)
        if game.creation != replace(creation(self._case.log.log_id, asked, zones), rules_version=rules):
            raise _fails(log_id, 1, "it does not have the players, settings and seed that the tournament gave it")
        self._check_order_came_first(log_id, 1, self._orders[log_id][0])

    def _check_acts(self, log_id: str, asked: TableGame, game: GameFindings) -> None:
        """Each order is carried out once at most, and none after a later one."""
        orders, waiting = self._orders[log_id], iter(enumerate(asked.acts, 1))
        unmade = dict(enumerate(asked.acts, 1))
        for version, made in game.tournament_acts.items():
            number = next((number for number, act in waiting if act == _without_zone(made.act)), None)
            if number is None or made.reason not in self._reasons:
                if self._may_follow_the_file(game.times[version - 1]):
                    break
                raise _fails(log_id, version, f"it holds {made} by the tournament, whose log never ordered that")
            self._check_order_came_first(log_id, version, orders[number])
            del unmade[number]
        self._verdict.hosts_word += self._unmade(log_id, asked, game, list(unmade))

    def _unmade(self, log_id: str, asked: TableGame, game: GameFindings, numbers: list[int]) -> Iterator[str]:
        """Orders that came too late for the game, and those whose refusal is on record, need no word."""
        refused = [act for number, act in enumerate(asked.acts, 1) if (log_id, number) in self._refused]
        for number in numbers:
            act, order = asked.acts[number - 1], self._orders[log_id][number]
            came_late = game.table.status is GameStatus.FINISHED and game.times[-1] - order.time < CLOCK_SLACK
            if act in refused:
                refused.remove(act)
            elif not came_late:
                yield (
                    f"Why the game {log_id} does not hold {act}, which the tournament ordered at version "
                    f"{order.version}, {moment(order.time)}. It may still be on its way."
                )

    def _check_order_came_first(self, log_id: str, version: int, order: Order) -> None:
        time = self.games[log_id].times[version - 1]
        if _is_before(time, self._times, order.version):
            fault = f"it is dated {moment(time)}, before the tournament ordered it at its version {order.version}"
            raise _fails(log_id, version, fault)

    def _may_follow_the_file(self, time: datetime) -> bool:
        """1.0.0 read the games after their tournament, which could give another order meanwhile."""
        return not self._case.is_whole and self._case.made_at is not None and time >= self._case.made_at

    def _doubts(self, table: RoundTable) -> Iterator[str]:
        """Where what counts for a table is not what its game shows."""
        place = f"round {table.round}, table {table.number}"
        log_id = id_of(self._case.log.log_id, table.game) if table.game else ""
        game = self.games.get(log_id)
        if table.typed:
            shown = f" Its game {log_id} {_standing(game)}." if game else " No game of theirs is here."
            yield f"The scores {list(table.typed.scores)} that a referee typed for {place}.{shown}"
        elif game and table.game and _is_unheard(table.game, game):
            yield f"That the tournament has yet to hear the latest from {place}. Its game {_standing(game)}."


def _is_unheard(asked: TableGame, game: GameFindings) -> bool:
    """Whether it has ended, or been reopened, and its tournament says otherwise."""
    if game.table.status is not GameStatus.FINISHED:
        return asked.played is not None
    return asked.played is None or game.table.tally.reopened_at > asked.heard_version


def _result_fault(log_id: str, game: GameFindings, result: RecordTableResult) -> str | None:
    if result.game_version not in game.endings:
        return f"the game {log_id} is not over at its version {result.game_version}"
    ended = result_of(*game.endings[result.game_version])
    if ended.game_hash != result.game_hash:
        return f"the game {log_id} has another hash at its version {result.game_version}"
    if ended.ending != result.ending:
        return f"it records {result.ending}, but the game {log_id} has {ended.ending}"
    if ended != result:
        return f"it records {_told(result)}, but the game {log_id} ended with {_told(ended)}"
    return None


def _is_before(time: datetime, times: Sequence[datetime], version: int) -> bool:
    """Whether a time is before an entry of another log. Once a clock is put back, entries repeat a date."""
    is_own_date = version == 1 or times[version - 1] > times[version - 2]
    return is_own_date and times[version - 1] - time > CLOCK_SLACK


def _without_zone(act: RefereeAct) -> RefereeAct:
    return replace(act, player=replace(act.player, time_zone="")) if isinstance(act, ReplacePlayer) else act


def _standing(game: GameFindings) -> str:
    history = game.table.game.history if game.table.game else []
    moves = sum(played.move != EndGame() for played in history)
    scores = [result.score for result in game.results]
    return f"is {game.table.status} after {counted(moves, 'move')}, with the scores {scores}"


def _told(result: RecordTableResult) -> str:
    return f"the scores {list(result.scores)} and the forfeited seats {list(result.forfeited_seats)}"


def _fails(log_id: str, version: int, fault: str) -> Refused:
    return Refused(AuditFailed("game", log_id, version, fault))
