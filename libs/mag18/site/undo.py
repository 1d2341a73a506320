"""Which of a file's actions count (format, sections 3.1 and 3.2)."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from mag18.refusal import Refused
from mag18.site.actions import Action, Decision, Undo
from mag18.site.file import MAX_ACTIONS
from mag18.site.refusals import ActionRefused, BadField, FileOverLimit

_ID = attrgetter("id")


def decisions(actions: Sequence[Action]) -> list[tuple[int, Decision]]:
    """The moves that stand, in order, each with the id of its action or of the action that carries it."""
    found = [(action.id, decision) for action in _live(actions) for decision in _spelt_out(action)]
    if len(found) > MAX_ACTIONS:
        raise Refused(FileOverLimit(MAX_ACTIONS, "actions"))
    return found


def _spelt_out(action: Action) -> Iterator[Decision]:
    if isinstance(action, Decision):
        yield action
    for automatic in action.auto_actions or ():
        yield from _spelt_out(automatic)


def _live(actions: Sequence[Action]) -> list[Action]:
    live: list[Action] = []
    messages: list[Action] = []
    undone: list[list[Action]] = []
    known_ids, latest_id = {0}, 0
    for action in actions:
        if action.id <= latest_id:
            raise Refused(BadField("id", f"the action after {latest_id} must have a higher id"))
        if isinstance(action, Undo):
            kept = _kept_by(action, live, known_ids)
            undone.append(live[kept:])
            del live[kept:]
        elif action.type == "redo":
            if not undone:
                raise _wrong(action, "type", "there is nothing to redo")
            live += undone.pop()
        elif action.type == "message":
            messages.append(action)
        else:
            live.append(action)
            undone.clear()
        known_ids.add(latest_id := action.id)
    return sorted(live + messages, key=_ID)


def _kept_by(undo: Undo, live: list[Action], known_ids: set[int]) -> int:
    """How many of the live actions an undo leaves."""
    if undo.action_id is None:
        if not live:
            raise _wrong(undo, "type", "there is nothing to undo")
        return len(live) - 1
    if undo.action_id not in known_ids:
        raise _wrong(undo, "action_id", f"no earlier action has the id {undo.action_id}")
    return bisect_right(live, undo.action_id, key=_ID)


def _wrong(action: Action, field: str, cause: str) -> Refused:
    return Refused(ActionRefused.because(action.id, BadField(field, cause)))
