"""A table's game: asking for it, calling time on it and hearing its result."""

from collections.abc import Iterator

from mag18.refusal import Refused
from mag18.setup import check_options
from mag18_competition import commands as c
from mag18_competition import events as e
from mag18_competition import limits
from mag18_competition import refusals as no
from mag18_competition.dice import Dice
from mag18_competition.state import RoundTable, RoundTableStatus, Tournament


def begin_games(state: Tournament) -> Iterator[e.Event]:
    """Nobody is seated in a game without accepting, so a table waits until all its players have claimed."""
    same_prices = state.settings.same_start_prices
    for table in state.unsettled_tables:
        if table.status is not RoundTableStatus.WAITING:
            continue
        players = len(table.entrants)
        accounts = tuple(filter(None, (state.entrants[number - 1].account_id for number in table.entrants)))
        if check_options(players, state.settings.game.options):
            yield e.TableDissolved(table.round, table.number, table.entrants, "Too few players are left.")
        elif len(accounts) == players:
            dice = Dice(state.seed, "setup", table.round, 0 if same_prices else table.number)
            seed = dice.below(limits.MAX_SEED)
            yield e.TableGameRequested(table.round, table.number, accounts, state.game_referees, seed)


def call_time(state: Tournament, command: c.CallTableTime) -> Iterator[e.Event]:
    table = state.table(len(state.rounds), command.table)
    if table.status not in (RoundTableStatus.WAITING, RoundTableStatus.PLAYING):
        raise Refused(no.TableNotInPlay(table.round, table.number))
    yield from score_as_it_stands(state, table, command.reason)


def score_as_it_stands(state: Tournament, table: RoundTable, reason: str) -> Iterator[e.Event]:
    """At a table that never began, those who kept it waiting get nothing and the others a bye."""
    yield from stop_game(table, reason)
    if table.status is RoundTableStatus.WAITING:
        ready = tuple(entrant for entrant in table.entrants if state.entrant(entrant).account_id)
        yield e.TableDissolved(table.round, table.number, ready, reason)


def stop_game(table: RoundTable, reason: str) -> Iterator[e.Event]:
    if table.status is RoundTableStatus.PLAYING:
        yield e.TableTimeCalled(table.round, table.number, reason)


def record_result(state: Tournament, command: c.RecordTableResult) -> Iterator[e.Event]:
    table = state.table(command.round, command.table)
    if not table.has_game:
        raise Refused(no.TableNotInPlay(table.round, table.number))
    _check_scores(table, command.scores, command.forfeited_seats)
    if table.played is None or command.game_version > table.played.game_version:
        yield e.TableResultRecorded(**vars(command))


def enter_scores(state: Tournament, command: c.EnterTableScores) -> Iterator[e.Event]:
    table = state.table(command.round, command.table)
    if len(table.entrants) < limits.MIN_TABLE:
        raise Refused(no.TableNotInPlay(table.round, table.number))
    _check_scores(table, command.scores, command.forfeited_seats)
    yield from stop_game(table, command.reason)
    yield e.TableScoresEntered(**vars(command))


def _check_scores(table: RoundTable, scores: tuple[int, ...], forfeited_seats: tuple[int, ...]) -> None:
    if len(scores) != len(table.entrants):
        raise Refused(no.WrongNumberOfScores(len(table.entrants)))
    for score in scores:
        limits.check_number("score", score, 0, limits.MAX_SCORE_FT)
    limits.check_distinct("forfeited seat", forfeited_seats)
    for seat in forfeited_seats:
        limits.check_number("forfeited seat", seat, 1, len(scores))
