"""When a standing order moves, and when it stops."""

from dataclasses import replace

import pytest

from mag18.bots import neutral_move
from mag18.moves import BuyShare, DraftMinor, Pass, RunBest, SellShares
from mag18.refusals import NotInGame
from mag18.words import Major, Round, Seat, Step
from mag18_table import refusals as no
from mag18_table.automatic import ordered_command
from mag18_table.commands import (
    Actor,
    JoinGame,
    PausePlay,
    PlayMove,
    ProposePause,
    ReplacePlayer,
    RequestUndo,
    Resign,
    Rewind,
    Role,
    SeatPlan,
)
from mag18_table.orders import (
    MAX_ORDERS,
    AlwaysRunBest,
    BuyUpTo,
    OrderStop,
    PassThisRound,
    PassWhenForced,
    give,
    ordered_move,
    why_stopped,
)
from tests.mag18.positions import TO_OFFBOARD, minor_at, stock_round
from tests.mag18_table.sitting import ADA, BOB, CYD, DAN, EVE, placed, shopping, started
from tests.support import refused
from tests.support.games import scripted

SIK, SKEV = Major.SIK, Major.SKEV


def trading(cash=500, **position):
    return placed(stock_round(cash, others_cash=500, **position))


def order(sitting, instruction, seat=1):
    return give(sitting.table, Seat(seat), (instruction,))[0]


def obey(sitting, *orders):
    command, actor = ordered_command(sitting.table, orders)
    sitting.send(actor, command)
    return command.move


def others_play(sitting, bob=Pass(), cyd=BuyShare(SKEV)):  # noqa: B008
    """Somebody buys, so that the round goes on."""
    for account_id, move in ((BOB, bob), (CYD, cyd), (DAN, Pass())):
        sitting.send(account_id, PlayMove(move))
        if isinstance(move, SellShares):
            sitting.send(account_id, PlayMove(Pass()))


def test_an_order_to_pass_lasts_for_its_stock_round():
    sitting = trading()
    passing = order(sitting, PassThisRound())
    assert obey(sitting, passing) == Pass()
    assert (sitting.log[-1][1], ordered_move(sitting.table, passing)) == (Actor(Role.STANDING_ORDER, ADA), None)
    others_play(sitting)
    assert obey(sitting, passing) == Pass()
    sitting.move(2)
    assert why_stopped(sitting.table, passing) is OrderStop.ROUND_OVER


def test_a_stock_order_given_outside_a_stock_round_waits_for_the_next():
    sitting = started()
    orders = {seat: order(sitting, PassThisRound(), seat) for seat in (1, 2, 3)}
    while sitting.game.state.round is not Round.STOCK:
        assert ordered_command(sitting.table, orders.values()) is None
        sitting.move()
    assert ordered_move(sitting.table, orders[sitting.game.to_act]) == Pass()


def test_an_order_buys_up_to_its_holding_and_then_the_next_order_acts():
    sitting = trading()
    orders = give(sitting.table, Seat(1), (BuyUpTo(SIK, 2), PassThisRound()))
    moves = []
    for _ in range(3):
        moves.append(obey(sitting, *orders))
        others_play(sitting)
    assert moves == [BuyShare(SIK), BuyShare(SIK), Pass()]
    assert why_stopped(sitting.table, orders[0]) is OrderStop.HOLDING_REACHED


def test_an_order_stops_when_its_purchase_is_not_legal():
    for cash, stop in ((70, None), (69, OrderStop.MOVE_NOT_LEGAL)):
        sitting = trading(cash)
        assert why_stopped(sitting.table, order(sitting, BuyUpTo(SIK, 2))) is stop


@pytest.mark.parametrize("instruction", [PassThisRound(), BuyUpTo(SIK, 3)])
def test_a_stock_order_stops_when_someone_sells(instruction):
    sitting = trading(shares={Major.RABA: (0, 1)})
    given = order(sitting, instruction)
    obey(sitting, given)
    others_play(sitting, bob=SellShares(Major.RABA, 1))
    assert (why_stopped(sitting.table, given), ordered_move(sitting.table, given)) == (OrderStop.SOMEONE_SOLD, None)
    assert ordered_move(sitting.table, order(sitting, instruction))


@pytest.mark.parametrize(
    ("held", "stop"),
    [
        ((3, 1), None),
        ((3, 2), OrderStop.DIRECTORSHIP_AT_RISK),
        ((3, 3), OrderStop.DIRECTORSHIP_AT_RISK),
        ((1, 2), None),
    ],
)
def test_a_stock_order_stops_when_a_rival_draws_level_in_a_major_that_the_seat_directs(held, stop):
    sitting = trading(shares={SIK: held})
    passing = order(sitting, PassThisRound())
    obey(sitting, passing)
    others_play(sitting, bob=BuyShare(SIK))
    assert why_stopped(sitting.table, passing) is stop


def test_a_stock_order_stops_when_moves_are_undone():
    sitting = started()
    passing = order(sitting, PassThisRound())
    sitting.send(ADA, RequestUndo(sitting.move() - 1))
    assert why_stopped(sitting.table, passing) is OrderStop.MOVES_UNDONE


def test_an_order_that_has_stopped_stays_stopped():
    sitting = trading()
    assert ordered_move(sitting.table, replace(order(sitting, PassThisRound()), stopped=OrderStop.SOMEONE_SOLD)) is None


def test_the_best_run_is_played_for_the_minor_named_and_in_its_run_step_only():
    sitting = placed(minor_at(Step.RUN, lines=[TO_OFFBOARD]))
    best = order(sitting, AlwaysRunBest(10))
    assert ordered_move(sitting.table, replace(best, instruction=AlwaysRunBest(11))) is None
    assert obey(sitting, best) == RunBest()
    assert (sitting.game.to_act, ordered_move(sitting.table, best)) == (1, None)


def test_an_order_leaves_alone_the_position_that_an_undo_returned_to():
    sitting = started(seats=(ADA,) * 3, hotseat=True)
    while neutral_move(sitting.game) != RunBest():
        sitting.send(ADA, PlayMove(scripted().history[sitting.moves].move))
    best = order(sitting, AlwaysRunBest(sitting.game.state.minor.number), sitting.game.to_act)
    obey(sitting, best)
    sitting.referee(Rewind(sitting.version - 1))
    assert ordered_move(sitting.table, best) is None
    assert ordered_move(sitting.table, order(sitting, best.instruction, best.seat)) == RunBest()


def test_a_pass_is_forced_only_where_nothing_else_can_be_sent():
    sitting = shopping(cash=1)
    forced = order(sitting, PassWhenForced())
    assert ordered_move(sitting.table, forced) is None
    sitting.send(BOB, Resign())
    assert ordered_move(sitting.table, forced) == Pass()


@pytest.mark.parametrize(
    "change",
    [
        lambda sitting: sitting.send(ADA, Resign()),
        lambda sitting: sitting.referee(PausePlay()),
        lambda sitting: sitting.send(BOB, ProposePause()),
        lambda sitting: (sitting.referee(ReplacePlayer(1, SeatPlan(EVE))), sitting.send(EVE, JoinGame())),
    ],
    ids=["resigned", "paused", "voting", "replaced"],
)
def test_an_order_moves_only_where_its_giver_could(change):
    sitting = trading()
    passing = order(sitting, PassThisRound())
    change(sitting)
    assert ordered_move(sitting.table, passing) is None


def test_an_order_makes_no_other_kind_of_move():
    with refused(no.WrongRole):
        started().send(Actor(Role.STANDING_ORDER, ADA), PlayMove(DraftMinor(1)))


def test_orders_must_make_sense():
    sitting = placed(minor_at(Step.TRACK))
    give(sitting.table, Seat(1), (BuyUpTo(SIK, 6),) * MAX_ORDERS)
    for instructions, refusal in (
        ((PassThisRound(),) * (MAX_ORDERS + 1), no.OutOfRange),
        ((BuyUpTo(SIK, 7),), no.OutOfRange),
        ((BuyUpTo(SIK, 0),), no.OutOfRange),
        ((BuyUpTo(Major.CIWL, 2),), NotInGame),
        ((AlwaysRunBest(11),), no.NotYourMinor),
    ):
        with refused(refusal):
            give(sitting.table, Seat(1), instructions)
    sitting.send(ADA, Resign())
    with refused(no.SeatIsOut(1)):
        order(sitting, PassThisRound())
