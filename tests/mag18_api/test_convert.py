from dataclasses import dataclass, make_dataclass
from datetime import timedelta

import pytest

from mag18 import DraftShare, LayTile, LegalMove, Major, Move, Pass, RandomBot, SuggestedRun, play_game
from mag18.words import Seat
from mag18_api.convert import MalformedField, from_proto, to_proto
from mag18_api.records import clear_caches, decode_record, encode_record
from mag18_api.v1 import choices_pb2, game_record_pb2, moves_pb2, orders_pb2, table_settings_pb2
from mag18_table.commands import PlayMove, Role
from mag18_table.events import GameRecord, MovePlayed
from mag18_table.orders import StandingOrder
from mag18_table.settings import LiveClock, TableSettings
from tests.mag18_api.pairing import unpaired
from tests.support import refused

ROOTS = {
    GameRecord: game_record_pb2.GameRecord,
    LegalMove: choices_pb2.LegalMove,
    SuggestedRun: choices_pb2.SuggestedRun,
    StandingOrder: orders_pb2.StandingOrder,
}


@pytest.mark.parametrize("root", ROOTS, ids=lambda root: root.__name__)
def test_every_field_is_in_both_the_dataclass_and_the_proto(root):
    assert list(unpaired(root, ROOTS[root].DESCRIPTOR)) == []


def test_a_field_or_a_move_that_only_one_side_has_is_found():
    @dataclass
    class SellShares:
        major: Major
        count: int

    assert set(unpaired(SellShares, moves_pb2.SellShares.DESCRIPTOR)) == {"SellShares.count", "SellShares.shares"}
    assert list(unpaired(Move | make_dataclass("Bribe", []), moves_pb2.Move.DESCRIPTOR)) == ["Move: Bribe"]


def test_every_record_of_a_game_comes_back_as_it_was_stored():
    game = play_game([RandomBot(seat) for seat in range(3)], seed=5, options=["supporters", "new_major"])
    records = [
        GameRecord(Role.PLAYER, PlayMove(move), (MovePlayed(Seat(1), move), *events)) for move, events in game.history
    ]
    stored = list(map(encode_record, records))
    clear_caches()
    assert list(map(decode_record, stored)) == records


def test_an_unset_field_takes_its_default():
    assert from_proto(table_settings_pb2.TableSettings(), TableSettings) == TableSettings()
    lay = moves_pb2.Move(lay_tile={"hex": "E12", "tile": "57"})
    assert from_proto(lay, Move) == LayTile("E12", "57", 0)


def test_a_move_with_no_fields_still_says_which_it_is():
    assert from_proto(moves_pb2.Move.FromString(to_proto(Pass(), moves_pb2.Move).SerializeToString()), Move) == Pass()


def test_a_move_of_no_kind_is_malformed():
    with refused(MalformedField("Move.kind", "set")):
        from_proto(moves_pb2.Move(), Move)


def test_an_unknown_word_is_malformed_and_the_known_ones_are_named():
    assert from_proto(moves_pb2.Move(draft_share={"major": "G&C"}), Move) == DraftShare(Major("G&C"))
    with refused(MalformedField("DraftShare.major", f"one of {', '.join(Major)}")):
        from_proto(moves_pb2.Move(draft_share={"major": "PRR"}), Move)


def test_a_time_beyond_all_range_is_malformed():
    hour = table_settings_pb2.LiveClock(bank={"seconds": 3600})
    assert from_proto(hour, LiveClock) == LiveClock(timedelta(hours=1))
    with refused(MalformedField("LiveClock.bank", "a time within range")):
        from_proto(table_settings_pb2.LiveClock(bank={"seconds": 2**62}), LiveClock)
