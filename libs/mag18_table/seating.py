"""Creating a game, filling its seats and starting it. Nobody is seated without accepting."""

from collections.abc import Iterator
from hashlib import sha256

from mag18.bots import BUILT_IN
from mag18.components import PLAYER_COUNTS
from mag18.game import Game
from mag18.refusal import Refusal, Refused
from mag18.setup import SEEDS, check_options, set_up
from mag18.words import Seat
from mag18_table import commands, events, moves
from mag18_table.access import check_host, link_admits
from mag18_table.commands import Role, SeatPlan
from mag18_table.context import CommandContext
from mag18_table.draws import drawn_from, opens
from mag18_table.events import Event
from mag18_table.logic import FIRST_LOGIC
from mag18_table.rating import check_rated_game
from mag18_table.refusals import (
    AccountAndBot,
    BadInvitationLink,
    CannotBeRated,
    GameExists,
    NoEmptySeat,
    NoSeatForYou,
    NotSeated,
    OneSeatEach,
    RemovedByHost,
    SeatIsEmpty,
    UnknownBot,
    UnknownTimeZone,
    WrongRole,
    WrongSecret,
    WrongStatus,
    refuse_if,
)
from mag18_table.settings import SlowClock, TableSettings, check_clock, check_range
from mag18_table.state import Chair, GameStatus, Table
from mag18_table.time_zones import read_time_zone

MAX_REFEREES = 50


def create(context: CommandContext, command: commands.CreateGame) -> Iterator[Event]:
    actor, settings, origin = context.actor, command.settings, command.origin
    if context.table.version:
        raise Refused(GameExists())
    is_copy, is_tournament = bool(origin.imported or origin.forked_from), bool(origin.tournament_id)
    if (is_copy, is_tournament) != (actor.role is Role.COPY, actor.role is Role.TOURNAMENT):
        raise Refused(WrongRole(actor.role))
    set_up(command.players, 0, settings.options, command.rules_version)
    refuse_if(
        check_clock(settings.clock)
        or check_range("seed", command.seed or 0, 0, SEEDS - 1)
        or check_range("number of planned seats", len(command.seats), 0, command.players)
        or check_range("number of referees", len(command.referees), 0, MAX_REFEREES)
        or _check_fewer_players(command)
        or check_rated_game(command)
    )
    plans = command.seats or (SeatPlan(actor.account_id),)
    accounts = [plan.account_id for plan in plans if plan.account_id]
    if len(set(accounts)) < len(accounts) and not command.hotseat:
        raise Refused(OneSeatEach())
    yield events.GameCreated(
        host=actor.account_id,
        players=command.players,
        settings=settings,
        draw_seating=command.draw_seating,
        hotseat=command.hotseat,
        seed=command.seed,
        origin=origin,
        rules_version=command.rules_version,
        min_players=command.min_players,
        rematch_of=command.rematch_of,
        commitment=context.chance.commitment,
    )
    yield from map(events.RefereeNamed, dict.fromkeys(filter(None, command.referees)))
    for seat, plan in enumerate(plans, 1):
        yield from fill(context, settings, Seat(seat), plan)


def _check_fewer_players(command: commands.CreateGame) -> Refusal | None:
    """The options must suit every number that the game may start with."""
    counts = range(command.min_players or command.players, command.players)
    return check_range("min_players", counts.start, min(PLAYER_COUNTS), command.players) or next(
        filter(None, (check_options(players, command.settings.options) for players in counts)), None
    )


def check_plan(plan: SeatPlan) -> None:
    if plan.bot and plan.account_id:
        raise Refused(AccountAndBot())
    if plan.bot and plan.bot not in BUILT_IN:
        raise Refused(UnknownBot(tuple(BUILT_IN)))


def fill(
    context: CommandContext, settings: TableSettings, seat: Seat, plan: SeatPlan, invited_by: str = ""
) -> Iterator[Event]:
    """Another account is only invited, unless it has accepted all its seats by entering a tournament."""
    check_plan(plan)
    if plan.bot and settings.rated and context.table.game is None:
        raise Refused(CannotBeRated("begin with a built-in bot"))
    time_zone = plan.time_zone and read_time_zone(plan.time_zone)
    if time_zone is None:
        raise Refused(UnknownTimeZone())
    has_accepted = plan.account_id == context.actor.account_id or context.actor.role is Role.TOURNAMENT
    if plan.bot or (plan.account_id and has_accepted):
        has_quiet_hours = isinstance(settings.clock, SlowClock) and settings.clock.quiet_hours > 0
        is_to_draw = context.table.game is None and (context.table.created.commitment or context.chance.commitment)
        value = context.chance.value if is_to_draw and plan.account_id else ""
        yield events.SeatTaken(seat, plan.account_id, plan.bot, time_zone if has_quiet_hours else "", value)
    elif plan.account_id:
        inviter = "" if context.logic_version == FIRST_LOGIC else invited_by or context.actor.account_id
        yield events.PlayerInvited(seat, plan.account_id, inviter)


def replace_holder(context: CommandContext, chair: Chair, plan: SeatPlan, invited_by: str) -> Iterator[Event]:
    """The newcomer gets the seat as it stands, but one that had conceded is in play again."""
    check_one_seat_each(context.table, plan.account_id, chair.seat)
    yield events.SeatEmptied(chair.seat, chair.account_id or chair.invited, replaced=True)
    yield from fill(context, context.table.settings, chair.seat, plan, invited_by)


def accounts_named(command: commands.Command) -> set[str]:
    """The accounts that a command would invite or make referees, for the service to check that they exist."""
    match command:
        case commands.CreateGame(seats=seats, referees=referees):
            # Longer lists will be refused, so there is no need to look them all up.
            named = {*(plan.account_id for plan in seats[: max(PLAYER_COUNTS)]), *referees[:MAX_REFEREES]}
        case (
            commands.InvitePlayer(player=plan)
            | commands.ProposeReplacement(player=plan)
            | commands.Intervene(act=commands.ReplacePlayer(player=plan))
        ):
            named = {plan.account_id}
        case commands.Intervene(act=commands.NameReferee(account_id)):
            return {account_id}
        case _:
            named = set()
    return named - {""}


def check_one_seat_each(table: Table, account_id: str, seat: Seat) -> None:
    others = [chair for chair in table.chairs if chair.seat != seat]
    if account_id and not table.created.hotseat and any(account_id in (c.account_id, c.invited) for c in others):
        raise Refused(OneSeatEach())


def join(context: CommandContext, command: commands.JoinGame) -> Iterator[Event]:
    """An empty seat is open to anyone only in a public game that is waiting for players, and else needs the link."""
    table, account_id, has_link = context.table, context.actor.account_id, context.actor.role is Role.GUEST
    if has_link and not link_admits(table, account_id):
        raise Refused(BadInvitationLink())
    if table.game is None:
        table.require(GameStatus.WAITING)
    chairs = table.chairs if command.seat is None else (table.chair(command.seat),)
    seats = [chair.seat for chair in chairs if chair.invited == account_id]
    if not seats and account_id in table.removed:
        raise Refused(RemovedByHost())
    if has_link or (table.game is None and (not table.settings.private or account_id == table.host)):
        seats += [chair.seat for chair in chairs if chair.is_open]
    if not seats:
        raise Refused(NoSeatForYou())
    check_one_seat_each(table, account_id, seats[0])
    if table.proposal and table.proposal.absent_seat == seats[0]:
        yield from moves.lapse_proposal(table)
    yield from fill(context, table.settings, seats[0], SeatPlan(account_id, time_zone=command.time_zone))


def leave(context: CommandContext, command: commands.LeaveGame) -> Iterator[Event]:
    """Once the game has started, only an invitation can be given up. The way out of a seat is to resign."""
    table, account_id = context.table, context.actor.account_id
    chairs = [chair for chair in table.chairs if account_id in (chair.account_id, chair.invited)]
    if not chairs:
        raise Refused(NotSeated())
    if table.status is not GameStatus.WAITING:
        chairs = [chair for chair in chairs if chair.invited == account_id]
        refuse_if(None if chairs else WrongStatus(table.status, needs=GameStatus.WAITING))
    yield from (events.SeatEmptied(chair.seat, account_id, replaced=False) for chair in chairs)


def invite(context: CommandContext, command: commands.InvitePlayer) -> Iterator[Event]:
    table = _being_filled(context)
    if command.seat is None:
        chairs = [chair for chair in table.chairs if chair.is_open]
    else:
        chairs = [chair for chair in [table.chair(command.seat)] if chair.is_empty]
    if not chairs:
        raise Refused(NoEmptySeat())
    seat = chairs[0].seat
    check_one_seat_each(table, command.player.account_id, seat)
    if chairs[0].invited:
        yield _emptied_by_host(context, chairs[0])
    yield from fill(context, table.settings, seat, command.player)


def remove(context: CommandContext, command: commands.RemovePlayer) -> Iterator[Event]:
    _hosted(context).require(GameStatus.WAITING)
    if (chair := context.table.chair(command.seat)).is_open:
        raise Refused(SeatIsEmpty(chair.seat))
    yield _emptied_by_host(context, chair)


def _emptied_by_host(context: CommandContext, chair: Chair) -> Event:
    by_host = context.logic_version > FIRST_LOGIC
    return events.SeatEmptied(chair.seat, chair.account_id or chair.invited, replaced=False, by_host=by_host)


def set_link(context: CommandContext, command: commands.SetInvitationLink) -> Iterator[Event]:
    _being_filled(context)
    yield events.InvitationLinkSet(active=not command.off)


def cancel(context: CommandContext, command: commands.CancelGame) -> Iterator[Event]:
    _hosted(context).require(GameStatus.WAITING)
    yield events.GameCancelled()


def _being_filled(context: CommandContext) -> Table:
    """The host fills seats before the start, and also afterwards in an import or a fork, which start by themselves."""
    table = _hosted(context)
    table.require(GameStatus.PLAYING if table.is_copy else GameStatus.WAITING)
    return table


def _hosted(context: CommandContext) -> Table:
    check_host(context.table, context.actor.account_id)
    return context.table


def start(context: CommandContext, command: commands.StartGame) -> Iterator[Event]:
    """The host or any player may start a full table. The host alone may start with fewer, whose empty seats go."""
    table, created = context.table, context.table.created
    if context.actor.role is Role.PLAYER and context.actor.account_id != table.host:
        context.own_chairs()
    table.require(GameStatus.WAITING)
    empty = [chair for chair in table.chairs if chair.is_empty and context.actor.role is Role.PLAYER]
    seating = [chair.seat for chair in table.chairs if chair not in empty]
    if empty and not (context.actor.account_id == table.host and 0 < created.min_players <= len(seating)):
        raise Refused(SeatIsEmpty(empty[0].seat))
    yield from (_emptied_by_host(context, chair) for chair in empty if chair.invited)
    if created.commitment:
        secret, values = context.chance.secret, _draw_values(context)
        refuse_if(None if opens(created.commitment, secret) else WrongSecret())
        source = drawn_from(secret, values).hex()
    else:
        secret, values, source = b"", (), f"{table.game_id} {context.now.isoformat()}"
    if created.draw_seating:
        seating.sort(key=lambda seat: _draw(source, f"seat {seat}"))
    seed = _draw(source, "seed") if created.seed is None else created.seed
    yield events.GameStarted(tuple(seating), secret, values)
    yield from Game.new(len(seating), seed, created.settings.options, created.rules_version).opening


def _draw_values(context: CommandContext) -> tuple[str, ...]:
    """The creator's value came before the commitment, so where it is the only one, whoever starts adds another."""
    values = [chair.draw_value for chair in context.table.chairs if chair.draw_value]
    return tuple(values if len(set(values)) > 1 else [*values, context.chance.value])


def _draw(source: str, what: str) -> int:
    return int.from_bytes(sha256(f"{source} {what}".encode()).digest()[:8])
