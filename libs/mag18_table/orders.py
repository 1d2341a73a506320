"""Standing orders. They are kept outside the log, so nobody else can see one until it makes a move."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import auto
from typing import TypeAlias

from mag18.events import SharesBought, SharesSold, TrainsRan
from mag18.frozen import replace
from mag18.game import Game
from mag18.moves import BuyShare, Move, Pass, PayDividend, RunBest
from mag18.refusal import Refused
from mag18.refusals import NotInGame
from mag18.rules.routes import Terms, value_run
from mag18.suggestions import SuggestedRun, run_of
from mag18.words import Major, Round, Seat, Step, Word, of_minor
from mag18_table.refusals import NotYourMinor, SeatIsOut, refuse_if
from mag18_table.settings import check_range
from mag18_table.state import GameStatus, Table

MAX_ORDERS = 12
MAX_SHARES = 6


@dataclass(frozen=True, slots=True)
class PassThisRound:
    """Pass for the rest of this stock round, or for the next one if none is in progress."""


@dataclass(frozen=True, slots=True)
class BuyUpTo:
    """Buy a share each turn until this many are held, in this stock round or else the next."""

    major: Major
    shares: int


@dataclass(frozen=True, slots=True)
class AlwaysRunBest:
    """Make this minor's best run for the rest of the game."""

    minor: int
    with_rail_cars: bool = False
    """Whether to buy first the cars that gain the most over their price, if any do."""
    stop_if_route_changes: bool = False
    """Whether to stop once the routes of the minor's last run are no longer a best run."""


@dataclass(frozen=True, slots=True)
class AlwaysPayAll:
    """Pay out all of this major's cash whenever the seat chooses its dividend, for the rest of the game."""

    major: Major


@dataclass(frozen=True, slots=True)
class PassWhenForced:
    """Pass wherever nothing else is legal, for the rest of the game."""


Instruction: TypeAlias = PassThisRound | BuyUpTo | AlwaysRunBest | AlwaysPayAll | PassWhenForced


class OrderStop(Word):
    """Why an order has stopped."""

    ROUND_OVER = auto()
    HOLDING_REACHED = auto()
    SOMEONE_SOLD = auto()
    DIRECTORSHIP_AT_RISK = auto()
    MOVE_NOT_LEGAL = auto()
    MOVES_UNDONE = auto()
    ROUTE_CHANGED = auto()


@dataclass(frozen=True, slots=True)
class StandingOrder:
    """An instruction, with what was so when it was given."""

    instruction: Instruction
    seat: Seat
    account_id: str
    given_at_version: int
    stock_round: int
    directed: tuple[Major, ...]
    stopped: OrderStop | None = None


def give(table: Table, seat: Seat, instructions: tuple[Instruction, ...]) -> tuple[StandingOrder, ...]:
    """A seat's orders, of which the first that has a move makes it."""
    table.require(GameStatus.PLAYING)
    refuse_if(SeatIsOut(seat) if table.chair(seat).is_out else None)
    refuse_if(check_range("number of orders", len(instructions), 0, MAX_ORDERS))
    state = table.started_game().state
    for instruction in instructions:
        if isinstance(instruction, BuyUpTo | AlwaysPayAll):
            refuse_if(None if instruction.major in state.majors else NotInGame(f"major {instruction.major}"))
        if isinstance(instruction, BuyUpTo):
            refuse_if(check_range("number of shares", instruction.shares, 1, MAX_SHARES))
        if isinstance(instruction, AlwaysRunBest):
            minor = state.minors.get(instruction.minor)
            refuse_if(None if minor and minor.owner == seat else NotYourMinor(of_minor(instruction.minor)))
    stock_round = stock_round_meant(table)
    directed = tuple(major.id for major in state.majors.values() if major.director == seat)
    account_id = table.chair(seat).account_id
    return tuple(StandingOrder(each, seat, account_id, table.version, stock_round, directed) for each in instructions)


def stock_round_meant(table: Table) -> int:
    """The one that a stock order given now is for, or 0 before the start."""
    return table.game.state.turn + (table.game.state.round is not Round.STOCK) if table.game else 0


def needs_runs(table: Table, order: StandingOrder) -> bool:
    """Whether what the order does now depends on the position's suggested runs."""
    instruction = order.instruction
    compares = isinstance(instruction, AlwaysRunBest) and (
        instruction.with_rail_cars or instruction.stop_if_route_changes
    )
    return compares and not order.stopped and _is_up(table, order) and _is_its_run(table.started_game(), instruction)


def why_stopped(table: Table, order: StandingOrder, runs: Sequence[SuggestedRun] = ()) -> OrderStop | None:
    """Store the answer in the order, which must not start again if the cause goes away.

    A change of route is noticed only if the position's suggested `runs` are given.
    """
    instruction, game = order.instruction, table.started_game()
    if runs and needs_runs(table, order) and _route_has_changed(table, order, runs):
        return OrderStop.ROUTE_CHANGED
    if order.stopped or not isinstance(instruction, PassThisRound | BuyUpTo):
        return order.stopped
    state = game.state
    if table.timeline.last_undo_version > order.given_at_version:
        return OrderStop.MOVES_UNDONE
    if isinstance(instruction, BuyUpTo) and state.majors[instruction.major].shares[order.seat] >= instruction.shares:
        return OrderStop.HOLDING_REACHED
    if state.turn < order.stock_round:
        return None
    if state.turn > order.stock_round or state.round is not Round.STOCK:
        return OrderStop.ROUND_OVER
    if stop := _rivals_traded(table, order):
        return stop
    return OrderStop.MOVE_NOT_LEGAL if game.to_act == order.seat and game.refusal(_stock_move(instruction)) else None


def _rivals_traded(table: Table, order: StandingOrder) -> OrderStop | None:
    game = table.started_game()
    for played in game.moves_after(table.timeline.moves_up_to(order.given_at_version)):
        for trade in played.events:
            if isinstance(trade, SharesSold) and trade.seat != order.seat:
                return OrderStop.SOMEONE_SOLD
            if isinstance(trade, SharesBought) and trade.seat != order.seat:
                major = game.majors[trade.major]
                directed = major.director == order.seat or major.id in order.directed
                if directed and major.shares[trade.seat] >= major.shares[order.seat]:
                    return OrderStop.DIRECTORSHIP_AT_RISK
    return None


def _route_has_changed(table: Table, order: StandingOrder, runs: Sequence[SuggestedRun]) -> bool:
    """Judged as the run step begins, unless the order was given in this very position."""
    instruction, game = order.instruction, table.started_game()
    assert isinstance(instruction, AlwaysRunBest)
    is_new = table.timeline.deciders_after(order.given_at_version) and not game.state.this_turn.cars
    if not (instruction.stop_if_route_changes and is_new and (best := _chosen(instruction, runs))):
        return False
    events = (event for played in reversed(game.history) for event in played.events)
    last = next((event for event in events if isinstance(event, TrainsRan) and event.minor == instruction.minor), None)
    if last is None:
        return False
    terms = replace(Terms.of(game.state), cars=frozenset(best.cars))
    try:
        return value_run(terms, run_of(last.routes).routes).total < best.total
    except Refused:
        return True


def _chosen(instruction: AlwaysRunBest, runs: Sequence[SuggestedRun]) -> SuggestedRun | None:
    return next((run for run in runs if instruction.with_rail_cars or not run.cost), None)


def _stock_move(instruction: PassThisRound | BuyUpTo) -> Move:
    return BuyShare(instruction.major) if isinstance(instruction, BuyUpTo) else Pass()


def ordered_move(table: Table, order: StandingOrder, runs: Sequence[SuggestedRun] | None = None) -> Move | None:
    """The move that the order makes now, if any. Suggested `runs` that it needs and is not given are searched for."""
    if not _is_up(table, order):
        return None
    if needs_runs(table, order):
        runs = table.started_game().suggested_runs() if runs is None else runs
        if not runs:
            return None
    return None if why_stopped(table, order, runs or ()) else _move(table, order.instruction, runs or ())


def _is_up(table: Table, order: StandingOrder) -> bool:
    """Whether its giver is to act. An order leaves the position that an undo returned to alone."""
    undo_version = table.timeline.last_undo_version
    just_undone = undo_version > order.given_at_version and not table.timeline.deciders_after(undo_version)
    chair = table.chair(order.seat)
    its_turn = not table.proposal and table.waiting_for == (order.seat,)
    return its_turn and chair.account_id == order.account_id and not chair.is_out and not just_undone


def _is_its_run(game: Game, instruction: Instruction) -> bool:
    state = game.state
    return isinstance(instruction, AlwaysRunBest) and state.step is Step.RUN and state.minor.number == instruction.minor


def _move(table: Table, instruction: Instruction, runs: Sequence[SuggestedRun]) -> Move | None:
    game = table.started_game()
    state = game.state
    if isinstance(instruction, PassWhenForced):
        return Pass() if list(filter(table.admits, game.legal_moves)) == [Pass()] else None
    if isinstance(instruction, AlwaysRunBest):
        if not _is_its_run(game, instruction):
            return None
        best = _chosen(instruction, runs)
        move = best.moves[0] if best and best.cost else RunBest()
        return None if game.refusal(move) else move
    if isinstance(instruction, AlwaysPayAll):
        is_its_dividend = state.step is Step.DIVIDEND and state.actor == instruction.major
        return PayDividend(state.cash[state.actor]) if is_its_dividend else None
    return _stock_move(instruction) if state.step is Step.STOCK else None
