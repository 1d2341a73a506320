"""Each way to falsify a log, and the version that the verifier blames."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from hashlib import sha256

import pytest

from mag18 import BuyTrainFromMinor, DraftMinor, RunBest, RunTrains, Step
from mag18.events import TrainsRan, Transferred
from mag18.refusal import Refused
from mag18_api.convert import to_proto
from mag18_api.v1 import log_pb2
from mag18_api.v1.table_commands_pb2 import GameCommand
from mag18_audit import verify
from mag18_audit.refusals import NoReceiptApplies
from mag18_store.chain import seal
from mag18_store.signing import PrivateKey
from mag18_table import commands as do
from mag18_table.commands import PlayMove, Role
from mag18_table.events import GameRecord, MovePlayed, MovesUndone
from mag18_table.logic import LATEST_LOGIC
from mag18_table.settings import MAX_TIME, LiveClock, TableSettings
from tests.mag18_audit.forging import TRUSTED, fails_at
from tests.support import refused
from tests.support.scribe import ADA, BELA, CSILLA, KEY, RITA, Scribe

forged_record = partial(GameRecord, logic_version=LATEST_LOGIC)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def test_an_honest_log_passes(before_a_run):
    before_a_run.play(RunBest())
    assert verify(before_a_run.audit_file(), TRUSTED).findings["game-1"].table.game.state == before_a_run.game.state


def test_any_changed_byte_of_any_entry_or_its_signature_is_caught():
    scribe = Scribe().start((ADA, BELA)).play()
    file = scribe.audit_file()
    for version, stored in enumerate(scribe.stored, 1):
        for at in range(len(stored)):
            file.logs[0].entries[version - 1] = flipped(stored, at)
            with fails_at(version):
                verify(file, TRUSTED)
        file.logs[0].entries[version - 1] = stored


@pytest.mark.parametrize(
    "change",
    [{"log_id": "game-2"}, {"version": 9}, {"hash": bytes(32)}, {"time": {"nanos": 1}}, {"key_id": "0" * 16}],
    ids=lambda change: next(iter(change)),
)
def test_a_changed_statement_is_caught(scribe, change):
    file = scribe.audit_file()
    file.logs[0].statement.MergeFrom(log_pb2.Statement(**change))
    with fails_at(10, "statement was altered"):
        verify(file, TRUSTED)


def test_a_changed_byte_of_the_statements_signature_is_caught(scribe):
    file = scribe.audit_file()
    file.logs[0].statement.signature = flipped(file.logs[0].statement.signature, 5)
    with fails_at(10, "statement was altered"):
        verify(file, TRUSTED)


def test_a_missing_statement_is_caught(scribe):
    file = scribe.audit_file()
    file.logs[0].ClearField("statement")
    with fails_at(10, "statement"):
        verify(file, TRUSTED)


@pytest.mark.parametrize(
    ("versions", "bad", "why"),
    [
        pytest.param([1, 2, 3, 4, 5, 7, 8, 9, 10], 6, "removed", id="removed"),
        pytest.param([2, 3, 4, 5, 6, 7, 8, 9, 10], 1, "removed", id="first removed"),
        pytest.param([1, 2, 3, 4, 5, 6, 6, 7, 8, 9, 10], 7, "repeated", id="repeated"),
        pytest.param([1, 2, 3, 4, 5, 7, 6, 8, 9, 10], 6, "moved", id="moved"),
        pytest.param([1, 2, 3, 4, 5, 6, 7, 8], 9, "cut off", id="cut off"),
        pytest.param([], 1, "cut off", id="all removed"),
    ],
)
def test_entries_out_of_place_are_caught(scribe, versions, bad, why):
    file = scribe.audit_file()
    file.logs[0].entries[:] = [scribe.stored[version - 1] for version in versions]
    with fails_at(bad, why):
        verify(file, TRUSTED)


@pytest.mark.parametrize("first", [1, 6])
def test_entries_from_another_game_are_caught_even_if_it_went_the_same_way(scribe, first):
    twin = Scribe("game-2").start().play_until(lambda game: len(game.history) == 6)
    file = scribe.audit_file()
    file.logs[0].entries[first - 1 :] = twin.stored[first - 1 :]
    with fails_at(first, "another log"):
        verify(file, TRUSTED)


def test_a_log_signed_again_with_another_key_passes_only_as_untrusted(scribe):
    forged = Scribe(key=PrivateKey.generate()).start()
    file = forged.audit_file(KEY.public)
    assert "No trusted key was given" in list(verify(file).describe())[-1]
    with fails_at(1, "not trusted"):
        verify(file, TRUSTED)
    with fails_at(3, "history was replaced"):
        verify(file, receipts=[scribe.receipt(3)])


def test_a_cut_off_end_with_a_statement_by_another_key_is_caught():
    scribe = Scribe().start()
    scribe.key = PrivateKey.generate()
    with fails_at(4, "closing statement is signed with the key"):
        verify(scribe.audit_file(KEY.public), TRUSTED)


def test_the_real_key_cannot_pass_an_illegal_move(scribe):
    taken = DraftMinor(next(number for number, minor in scribe.game.minors.items() if minor.owner))
    scribe.write(scribe.acting, forged_record(Role.PLAYER, PlayMove(taken), (MovePlayed(scribe.game.to_act, taken),)))
    with fails_at(11, scribe.game.refusal(taken).code):
        verify(scribe.audit_file(), TRUSTED)


def test_an_illegal_move_is_named_before_a_later_break_in_the_chain(scribe):
    scribe.write(BELA, scribe.decide(CSILLA, PlayMove(scribe.game.legal_moves[0]))).play()
    file = scribe.audit_file()
    file.logs[0].entries[-1] = b"?"
    with fails_at(11, "NOT_YOUR_TURN"):
        verify(file, TRUSTED)


@pytest.mark.parametrize("also_in_routes", [False, True])
def test_the_real_key_cannot_pass_an_inflated_revenue(before_a_run, also_in_routes):
    def inflated(event):
        if isinstance(event, TrainsRan) and also_in_routes:
            return replace(event, routes=tuple(replace(route, revenue=route.revenue + 20) for route in event.routes))
        return replace(event, amount=event.amount + 10) if isinstance(event, Transferred) else event

    honest = before_a_run.decide(before_a_run.acting, PlayMove(RunBest()))
    before_a_run.write(before_a_run.acting, replace(honest, events=tuple(map(inflated, honest.events))))
    with fails_at(before_a_run.version, f"the log holds {'TrainsRan' if also_in_routes else 'Transferred'}"):
        verify(before_a_run.audit_file(), TRUSTED)


def test_the_real_key_cannot_pass_a_poor_run_as_the_best(before_a_run):
    idle = before_a_run.decide(before_a_run.acting, PlayMove(RunTrains()))
    events = (replace(idle.events[0], move=RunBest()), *idle.events[1:])
    before_a_run.write(before_a_run.acting, forged_record(Role.PLAYER, PlayMove(RunBest()), events))
    with fails_at(before_a_run.version, "but this one 0 Ft"):
        verify(before_a_run.audit_file(), TRUSTED)


def test_the_real_key_cannot_pass_an_undo_without_consent(scribe):
    scribe.write(ADA, forged_record(Role.PLAYER, do.RequestUndo(4), (MovesUndone(4, 0),)))
    with fails_at(11, "the rules give ProposalMade"):
        verify(scribe.audit_file(), TRUSTED)


def test_the_real_key_cannot_pass_the_sale_of_a_train_without_consent(before_a_run):
    game = before_a_run.play_until(lambda game: game.state.step is Step.BUY_TRAIN).game
    offers = (move for move in game.legal_moves if isinstance(move, BuyTrainFromMinor))
    offer = next(move for move in offers if game.minors[move.seller].owner != game.to_act)
    events = (MovePlayed(game.to_act, offer), *game.play(offer).last_events)
    before_a_run.write(before_a_run.acting, forged_record(Role.PLAYER, PlayMove(offer), events))
    with fails_at(before_a_run.version, "the rules give ProposalMade"):
        verify(before_a_run.audit_file(), TRUSTED)


@pytest.mark.parametrize(
    ("account_id", "role", "why"),
    [
        (BELA, Role.PLAYER, "NOT_YOUR_TURN"),
        (BELA, Role.STANDING_ORDER, "NOT_YOUR_TURN"),
        ("", Role.PLAYER, "names no account"),
        ("", Role.BOT, "NOT_YOUR_TURN"),
        (CSILLA, Role.COPY, "WRONG_ROLE"),
    ],
)
def test_the_real_key_cannot_pass_a_move_by_anyone_but_the_seats_holder(scribe, account_id, role, why):
    scribe.write(account_id, replace(scribe.decide(CSILLA, PlayMove(scribe.game.legal_moves[0])), role=role))
    with fails_at(11, why):
        verify(scribe.audit_file(), TRUSTED)


def test_the_real_key_cannot_pass_an_act_by_a_referee_who_was_never_named(scribe):
    act = scribe.decide("admin", do.Intervene(do.EndPlay(), "Enough"), Role.ADMIN)
    with fails_at(11, "NOT_REFEREE"):
        verify(scribe.write(RITA, replace(act, role=Role.REFEREE)).audit_file(), TRUSTED)


def test_the_real_key_cannot_pass_a_clock_that_expired_early():
    scribe = Scribe().start(settings=TableSettings(clock=LiveClock(MAX_TIME)))
    later = scribe.branch()
    later.now += MAX_TIME
    with fails_at(5, "CLOCK_HAS_NOT_EXPIRED"):
        verify(scribe.write("", later.decide("", do.ExpireClock(), Role.CLOCK)).audit_file(), TRUSTED)


@pytest.mark.parametrize("record", [b"\xff", b"", b"\x08\x01"])
def test_the_real_key_cannot_pass_a_record_that_is_not_one(scribe, record):
    entry = log_pb2.Entry(version=11, previous_hash=scribe.entries[-1].hash, time=scribe.now, record=record)
    file = scribe.audit_file()
    file.logs[0].entries.append(seal(KEY, "game-1", entry))
    file.logs[0].statement.CopyFrom(KEY.statement("game-1", 11, sha256(entry.SerializeToString()).digest(), scribe.now))
    with fails_at(11, "record cannot be read"):
        verify(file, TRUSTED)


def test_only_a_receipt_exposes_a_different_legal_history(scribe):
    replaced = scribe.branch().play(scribe.game.legal_moves[1]).play()
    scribe.play(scribe.game.legal_moves[0]).play()
    assert verify(replaced.audit_file(), TRUSTED, [scribe.receipt(10)]).receipts == 1
    with fails_at(11, "history was replaced"):
        verify(replaced.audit_file(), TRUSTED, [scribe.receipt(12), scribe.receipt(11, seen=True)])


def test_a_receipt_exposes_a_log_cut_back_and_closed_with_the_real_key(scribe):
    shorter = scribe.audit_file()
    with fails_at(11, "cut back"):
        verify(shorter, TRUSTED, [scribe.play().receipt(11)])


def test_a_true_receipt_for_another_command_than_was_sent_is_caught(scribe):
    scribe.send(ADA, do.ProposePause()).send(BELA, do.AnswerProposal(True))
    with fails_at(12, "you sent AnswerProposal(accept=False)"):
        verify(
            scribe.audit_file(), TRUSTED, [scribe.receipt(12, command=to_proto(do.AnswerProposal(False), GameCommand))]
        )


def test_a_made_up_receipt_is_not_held_against_the_host(scribe):
    kept = scribe.receipt(5)
    kept.receipt.hash = bytes(32)
    with fails_at(5, "proves nothing"):
        verify(scribe.audit_file(), TRUSTED, [kept])


def test_receipts_that_are_all_about_other_games_are_refused(scribe):
    with refused(NoReceiptApplies()):
        verify(scribe.audit_file(), TRUSTED, [Scribe("game-2").start().receipt(1)])


@pytest.mark.parametrize(("seconds", "fault"), [(-60, "before that of the entry"), (1, "not its own")])
def test_a_move_cannot_be_judged_at_another_time_without_a_credit(scribe, seconds, fault):
    record = scribe.branch().play().entries[-1].record
    scribe.write(scribe.acting, replace(record, judged_at=scribe.now + timedelta(seconds=seconds)))
    with pytest.raises(Refused, match=fault):
        verify(scribe.audit_file())
