"""An event, and the topics under which it is found."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple, TypeAlias

from mag18.refusal import Refused
from mag18_api.convert import MalformedField, set_time
from mag18_api.event_kinds import word_for
from mag18_api.v1 import feed_pb2 as pb

Kind: TypeAlias = pb.FeedEventKind.ValueType

ACCOUNT, GAME, TOURNAMENT, LOBBY = "a:{}", "g:{}", "t:{}", "lobby"
QUESTIONS = (pb.FEED_EVENT_KIND_TURN, pb.FEED_EVENT_KIND_OFFER, pb.FEED_EVENT_KIND_VOTE)
DECISIONS = (*QUESTIONS, pb.FEED_EVENT_KIND_TIME_SHORT, pb.FEED_EVENT_KIND_ABSENCE_WARNED)
"""The kinds that are true only while the game waits for their players."""

_ALL = set(pb.FeedEventKind.values()[1:])
_OF_A_TOURNAMENTS_LIFE = {
    pb.FEED_EVENT_KIND_TOURNAMENT_CREATED,
    pb.FEED_EVENT_KIND_TOURNAMENT_FINISHED,
    pb.FEED_EVENT_KIND_TOURNAMENT_ABANDONED,
    pb.FEED_EVENT_KIND_TOURNAMENT_RESUMED,
}
_WITHIN_A_TOURNAMENT = {
    pb.FEED_EVENT_KIND_CHECK_IN,
    pb.FEED_EVENT_KIND_ROUND_SEATED,
    pb.FEED_EVENT_KIND_STANDINGS_CHANGED,
    pb.FEED_EVENT_KIND_ANNOUNCEMENT,
}
_KINDS_OF = {
    "account_id": _ALL - {pb.FEED_EVENT_KIND_STANDINGS_CHANGED},
    "game_id": _ALL - _OF_A_TOURNAMENTS_LIFE - _WITHIN_A_TOURNAMENT,
    "tournament_id": _ALL,
    "lobby": _ALL - _WITHIN_A_TOURNAMENT - {*DECISIONS, pb.FEED_EVENT_KIND_MENTION},
}


class News(NamedTuple):
    """The event holds ids and no user's text, which is looked up when it is shown."""

    event: pb.FeedEvent
    topics: list[str]


def new_event(kind: Kind, log_id: str, version: int, time: datetime, detail: object = "") -> pb.FeedEvent:
    """`detail` tells apart the events of one kind that an entry gives."""
    event_id = f"{log_id}_{version}_{word_for(kind)}_{detail}".removesuffix("_")
    event = pb.FeedEvent(event_id=event_id, kind=kind, version=version)
    set_time(event.time, time)
    return event


def check_kinds(kinds: Collection[Kind], field: str, subjects: Iterable[str]) -> None:
    """Refuse an unknown kind, and a choice of kinds with which these sorts of subject would be silent for ever."""
    if not set(kinds) <= _ALL:
        raise Refused(MalformedField(field, f"a list of {_in_words(_ALL)}"))
    possible = {kind for subject in subjects for kind in _KINDS_OF[subject]}
    if kinds and possible.isdisjoint(kinds):
        raise Refused(MalformedField(field, f"a list with a kind that what you follow can give: {_in_words(possible)}"))


def _in_words(kinds: set[Kind]) -> str:
    return ", ".join(map(word_for, sorted(kinds)))
