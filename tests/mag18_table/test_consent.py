"""Offers for trains, votes to end or pause, and resigning."""

from dataclasses import replace

from mag18.moves import BuyTrainFromMinor, EndGame, Pass
from mag18.refusals import NotEnoughCash
from mag18_table import refusals as no
from mag18_table.automatic import bot_command, bot_to_decide
from mag18_table.commands import (
    Actor,
    AnswerProposal,
    PlayMove,
    ProposePause,
    RequestUndo,
    Resign,
    ResumeGame,
    Role,
    SeatPlan,
    WithdrawProposal,
)
from mag18_table.events import MovePlayed, Outcome, ProposalClosed
from mag18_table.state import MAX_PROPOSALS_BETWEEN_MOVES, GameStatus
from tests.mag18_table.sitting import ADA, BOB, CYD, DAN, OFFER, shopping, started
from tests.support import refused

YES, NO = AnswerProposal(True), AnswerProposal(False)
BOT = SeatPlan(bot="greedy")


def trains(sitting):
    return sitting.game.minors[10].trains, sitting.game.minors[11].trains


def offers(sitting):
    return [legal for legal in sitting.table.legal_moves() if isinstance(legal.move, BuyTrainFromMinor)]


def let_bot_decide(sitting):
    command = bot_command(bot_to_decide(sitting.table).bot, sitting.game, sitting.table.proposal)
    return sitting.send(Actor(Role.BOT), command)


def test_a_rivals_train_changes_hands_only_once_the_seller_accepts():
    sitting = shopping()
    sitting.send(ADA, PlayMove(OFFER))
    assert (trains(sitting), sitting.table.waiting_for) == (((), (2,)), (2,))
    for sender in (ADA, CYD):
        with refused(no.NotAsked):
            sitting.send(sender, YES)
    sitting.send(BOB, YES)
    assert trains(sitting) == ((2,), ())


def test_a_declined_offer_changes_nothing():
    sitting = shopping()
    before = sitting.game
    sitting.send(ADA, PlayMove(OFFER))
    assert ProposalClosed(Outcome.DECLINED) in sitting.send(BOB, NO)
    assert (sitting.game, sitting.table.waiting_for) == (before, (1,))


def test_only_the_buyer_withdraws_an_offer_and_then_it_cannot_be_accepted():
    sitting = shopping()
    sitting.send(ADA, PlayMove(OFFER))
    with refused(no.NotYourProposal(1)):
        sitting.send(BOB, WithdrawProposal())
    sitting.send(ADA, WithdrawProposal())
    with refused(no.NoProposal):
        sitting.send(BOB, YES)


def test_an_offer_must_be_a_legal_purchase():
    shopping(cash=50).send(ADA, PlayMove(replace(OFFER, price=50)))
    with refused(NotEnoughCash):
        shopping(cash=50).send(ADA, PlayMove(replace(OFFER, price=51)))


def test_play_waits_while_a_proposal_is_open():
    sitting = shopping()
    sitting.send(ADA, PlayMove(OFFER))
    assert sitting.table.legal_moves() == ()
    for command in (PlayMove(Pass()), PlayMove(EndGame()), ProposePause(), RequestUndo(0)):
        with refused(no.ProposalIsOpen((2,))):
            sitting.send(ADA, command)


def test_a_player_needs_no_consent_from_their_own_other_seat():
    sitting = shopping(seats=(ADA, ADA, CYD, DAN), hotseat=True)
    sitting.send(ADA, PlayMove(OFFER))
    assert trains(sitting) == ((2,), ())


def test_a_seat_may_make_only_so_many_proposals_between_moves():
    sitting = shopping()
    for _ in range(MAX_PROPOSALS_BETWEEN_MOVES):
        assert offers(sitting)
        sitting.send(ADA, PlayMove(OFFER))
        sitting.send(BOB, NO)
    assert not offers(sitting)
    with refused(no.TooManyProposals):
        sitting.send(ADA, PlayMove(OFFER))
    sitting.move()
    sitting.send(ADA, ProposePause())


def test_a_seat_that_has_resigned_sells_no_train():
    sitting = shopping()
    sitting.send(ADA, PlayMove(OFFER))
    assert ProposalClosed(Outcome.LAPSED) in sitting.send(BOB, Resign())
    assert not offers(sitting)
    with refused(no.SeatIsOut(2)):
        sitting.send(ADA, PlayMove(OFFER))


def test_a_game_is_ended_by_a_unanimous_vote_that_anyone_may_call():
    sitting = started()
    sitting.send(CYD, PlayMove(EndGame()))
    sitting.send(ADA, YES)
    assert (sitting.table.status, sitting.table.waiting_for) == (GameStatus.PLAYING, (2,))
    with refused(no.NotAsked):
        sitting.send(ADA, YES)
    sitting.send(BOB, YES)
    assert sitting.table.status is GameStatus.FINISHED


def test_one_no_closes_a_vote():
    sitting = started()
    sitting.send(CYD, PlayMove(EndGame()))
    sitting.send(BOB, NO)
    assert (sitting.table.status, sitting.table.proposal) == (GameStatus.PLAYING, None)


def test_a_pause_needs_everyone_and_any_player_ends_it():
    sitting = started()
    sitting.send(BOB, ProposePause())
    sitting.send(ADA, YES)
    sitting.send(CYD, YES)
    assert sitting.table.waiting_for == ()
    with refused(no.GameIsPaused):
        sitting.move()
    sitting.send(CYD, ResumeGame())
    sitting.move()
    with refused(no.GameIsNotPaused):
        sitting.send(CYD, ResumeGame())


def test_a_seat_that_resigns_is_played_by_neutral_moves_and_has_no_more_say():
    sitting = started()
    assert sitting.tick() is None
    sitting.send(ADA, Resign())
    for command in (PlayMove(Pass()), ProposePause(), Resign()):
        with refused(no.SeatIsOut(1)):
            sitting.send(ADA, command)
    assert isinstance(sitting.tick()[0], MovePlayed)
    sitting.send(BOB, PlayMove(EndGame()))
    assert sitting.table.waiting_for == (3,)


def test_a_seat_that_resigns_ranks_last_however_rich():
    sitting = started()
    while len(set(sitting.game.scores.values())) == 1:
        sitting.move()
    richest = max(sitting.game.scores, key=sitting.game.scores.get)
    assert sitting.table.places[richest - 1] == 1
    sitting.send(sitting.table.chair(richest).account_id, Resign())
    assert sitting.table.places[richest - 1] == 3


def test_the_game_ends_when_one_player_is_left():
    sitting = started()
    sitting.send(ADA, Resign())
    assert sitting.table.status is GameStatus.PLAYING
    sitting.send(CYD, Resign())
    assert (sitting.table.status, sitting.table.places) == (GameStatus.FINISHED, (2, 1, 2))


def test_a_hotseat_player_says_which_seat_resigns():
    sitting = started(seats=(ADA, ADA, CYD), hotseat=True)
    for command, refusal in ((Resign(), no.SeatNotNamed), (Resign(3), no.NotYourSeat(3))):
        with refused(refusal):
            sitting.send(ADA, command)
    sitting.send(ADA, Resign(2))
    assert [chair.resigned for chair in sitting.table.chairs] == [False, True, False]


def test_a_bot_sells_a_train_for_the_price_of_a_new_one_but_not_for_less():
    for discount, sold in ((0, True), (1, False)):
        sitting = shopping(cash=200, seats=(ADA, SeatPlan(bot="random"), CYD, DAN))
        price = sitting.game.state.edition.trains[2].price - discount
        sitting.send(ADA, PlayMove(replace(OFFER, price=price)))
        let_bot_decide(sitting)
        assert (trains(sitting) == ((2,), ()), sitting.table.proposal) == (sold, None)


def test_each_bot_answers_a_vote_for_itself():
    sitting = started(seats=(ADA, BOT, BOT))
    sitting.send(ADA, ProposePause())
    let_bot_decide(sitting)
    assert sitting.table.waiting_for == (3,)
    let_bot_decide(sitting)
    assert sitting.table.pause
