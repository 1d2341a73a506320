import pytest

from mag18.site.refusals import NoSuchAction
from tests.mag18.positions import raised
from tests.mag18.site.files import action_refused, file_of, new_game, read, then

UNDO, REDO, CHAT, LOG = {"type": "undo"}, {"type": "redo"}, {"type": "message"}, {"type": "log"}


def bid(seat, minor):
    return {"type": "bid", "entity": seat, "entity_type": "player", "minor": str(minor), "price": 0}


def back_to(id):
    return UNDO | {"action_id": id}


def draft(*actions):
    return then(file_of(new_game()), *actions)


@pytest.mark.parametrize(
    ("actions", "minors"),
    [
        ([bid(1, 1), UNDO, bid(1, 2)], [2]),
        ([bid(1, 1), bid(2, 2), UNDO, UNDO, REDO], [1]),
        ([bid(1, 1), bid(2, 2), bid(3, 3), back_to(1)], [1]),
        ([bid(1, 1), bid(2, 2), bid(3, 3), back_to(1), REDO], [1, 2, 3]),
        ([bid(1, 1), bid(2, 2), back_to(0)], []),
        ([bid(1, 1), CHAT, bid(2, 2), back_to(2)], [1]),
        ([bid(1, 1), CHAT, UNDO], []),
        ([bid(1, 1), UNDO, CHAT, REDO], [1]),
        ([bid(1, 1), LOG, UNDO], [1]),
        ([bid(1, 1), {"type": "program_anything"}, UNDO], [1]),
        ([bid(1, 1) | {"auto_actions": [LOG, bid(2, 2)]}], [1, 2]),
        ([bid(1, 1) | {"auto_actions": [bid(2, 2)]}, UNDO], []),
        ([CHAT | {"auto_actions": [bid(1, 1)]}, bid(2, 2)], [1, 2]),
        ([bid(1, 1) | {"skip": True}], [1]),
        ([bid(3, 99), UNDO], []),
    ],
)
def test_only_the_actions_that_stand_are_played(actions, minors):
    assert [played.move.minor for played in read(draft(*actions)).game.history] == minors


@pytest.mark.parametrize("actions", [[UNDO], [REDO], [bid(1, 1), back_to(5)], [bid(1, 1), UNDO, LOG, REDO]])
def test_an_undo_or_redo_of_nothing_is_refused(actions):
    assert action_refused(draft(*actions)) == (len(actions), "BAD_FIELD")


def test_a_move_keeps_the_id_of_the_action_that_carries_it():
    imported = read(draft(bid(1, 1), UNDO, bid(1, 2) | {"auto_actions": [bid(2, 3)]}, bid(3, 4)))
    assert imported.action_ids == (3, 3, 4)
    assert [imported.before_action(id).to_act for id in (3, 4)] == [1, 3]
    assert raised(imported.before_action, 1) == NoSuchAction(1)
