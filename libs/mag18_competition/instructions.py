"""What a tournament tells a table's game, and what it hears back."""

from collections.abc import Iterator, Mapping

from mag18_competition.commands import GameEnding, RecordTableReopened, RecordTableResult
from mag18_competition.state import TableGame, place_of
from mag18_table.commands import CreateGame, Intervene, Origin, ReplacePlayer, SeatPlan
from mag18_table.logic import FIRST_LOGIC
from mag18_table.settings import SlowClock
from mag18_table.state import GameStatus, Table
from mag18_table.time_zones import read_time_zone

REASON = "See the tournament's log."
"""Anyone may read a public game, and the true reason is for those who take part."""


def game_id(tournament_id: str, round: int, table: int, attempt: int = 0) -> str:
    """However often a game is asked for, it has the same id. A table's second game has its own.

    >>> game_id("cup", 2, 7), game_id("cup", 2, 7, attempt=1)
    ('cup-2-7', 'cup-2-7-2')
    """
    return f"{tournament_id}-{round}-{table}" + f"-{attempt + 1}" * bool(attempt)


def id_of(tournament_id: str, game: TableGame) -> str:
    return game_id(tournament_id, *place_of(game))


def place_in(tournament_id: str, game_id: str) -> tuple[int, int, int]:
    """The round, table and attempt in a game's id."""
    round, table, *rest = map(int, game_id.removeprefix(f"{tournament_id}-").split("-"))
    return round, table, rest[0] - 1 if rest else 0


def needs_time_zones(game: TableGame) -> bool:
    """A game's log is for good, so it is told where its players live only for the sake of quiet hours."""
    return isinstance(game.settings.clock, SlowClock) and game.settings.clock.quiet_hours > 0


def creation(tournament_id: str, game: TableGame, time_zones: Mapping[str, str]) -> CreateGame:
    """`time_zones` are by account."""
    return CreateGame(
        players=len(game.requested.account_ids),
        settings=game.settings,
        seats=tuple(_plan(account_id, time_zones) for account_id in game.requested.account_ids),
        referees=game.requested.referees,
        seed=game.requested.setup_seed,
        origin=Origin(tournament_id=tournament_id),
    )


def interventions(game: TableGame, time_zones: Mapping[str, str]) -> Iterator[Intervene]:
    """All the acts in the game so far. A later state only adds to them."""
    for act in game.acts:
        if isinstance(act, ReplacePlayer):
            yield Intervene(ReplacePlayer(act.seat, _plan(act.player.account_id, time_zones)), REASON)
        else:
            yield Intervene(act, REASON)


def news_of(table: Table, game_hash: bytes) -> RecordTableResult | RecordTableReopened | None:
    """What a tournament's game has to tell it at this version."""
    if table.status is GameStatus.FINISHED:
        return result_of(table, game_hash)
    round, number, attempt = place_in(table.created.origin.tournament_id, table.game_id)
    return RecordTableReopened(round, number, table.tally.reopened_at, attempt) if table.tally.reopened_at else None


def result_of(finished: Table, game_hash: bytes) -> RecordTableResult:
    """Resigning counts as a forfeit. A game has hardly begun until its first stock round."""
    round, table, attempt = place_in(finished.created.origin.tournament_id, finished.game_id)
    conceded = tuple(chair.seat for chair in finished.chairs if chair.is_out)
    position, tally = finished.started_game().state, finished.tally
    ending = GameEnding(
        account_ids=tuple(chair.account_id for chair in finished.chairs),
        seconds_used=tuple(time.total_seconds() for time in tally.time_used),
        seconds_of_replaced=tally.time_of_replaced.total_seconds(),
        was_played=tally.was_played,
        hardly_began=position.turn == 1,
        time_called=tally.time_called,
        reopened_at=tally.reopened_at,
        longest_turn_seconds=tuple(time.total_seconds() for time in tally.longest_turns),
    )
    told = ending if tally.ended_under > FIRST_LOGIC else None
    return RecordTableResult(round, table, tuple(position.scores), conceded, finished.version, game_hash, attempt, told)


def _plan(account_id: str, time_zones: Mapping[str, str]) -> SeatPlan:
    """A stored zone that a table would refuse counts as none, or the game could never be created."""
    return SeatPlan(account_id, time_zone=read_time_zone(time_zones.get(account_id, "")) or "")
