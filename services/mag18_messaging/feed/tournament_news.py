"""A tournament's events, told from the entries of its log."""

from collections.abc import Iterator, Sequence

from mag18_api.convert import set_time
from mag18_api.v1 import feed_pb2 as pb
from mag18_competition import Tournament
from mag18_competition import events as e
from mag18_messaging.feed.news import ACCOUNT, LOBBY, TOURNAMENT, Kind, News, new_event
from mag18_store.chain import Entry

_KINDS: dict[type, Kind] = {
    e.TournamentCreated: pb.FEED_EVENT_KIND_TOURNAMENT_CREATED,
    e.CheckInOpened: pb.FEED_EVENT_KIND_CHECK_IN,
    e.RoundSeated: pb.FEED_EVENT_KIND_ROUND_SEATED,
    e.EntrantMoved: pb.FEED_EVENT_KIND_ROUND_SEATED,
    e.EntrantsSwapped: pb.FEED_EVENT_KIND_ROUND_SEATED,
    e.AnnouncementMade: pb.FEED_EVENT_KIND_ANNOUNCEMENT,
    e.TournamentFinished: pb.FEED_EVENT_KIND_TOURNAMENT_FINISHED,
    e.TournamentAbandoned: pb.FEED_EVENT_KIND_TOURNAMENT_ABANDONED,
    e.TournamentResumed: pb.FEED_EVENT_KIND_TOURNAMENT_RESUMED,
}
_FOR_THE_LOBBY = (e.TournamentCreated, e.TournamentFinished, e.TournamentAbandoned, e.TournamentResumed)
_BEAR_ON_STANDINGS = (
    e.TableResultRecorded,
    e.TableReopened,
    e.TableResultVoided,
    e.TableScoresEntered,
    e.TableScoresWithdrawn,
    e.TableDissolved,
    e.RoundTakenBack,
    e.EntrantPenalised,
    e.EntrantDisqualified,
    e.EntrantWithdrew,
    e.EntrantReinstated,
)
_BEAR_ON_THEM_ONCE_SEATED = (e.TournamentSettingsChanged, e.EntryEdited, e.EntrantMoved, e.EntrantsSwapped)


def news_of(entries: Sequence[Entry[e.TournamentRecord]], state: Tournament) -> Iterator[News]:
    """`state` is the one after the last of the entries."""
    said = sum(isinstance(happened, e.AnnouncementMade) for entry in entries for happened in entry.record.events)
    announcement = len(state.announcements) - said
    for entry in entries:
        own = [TOURNAMENT.format(entry.log_id)]
        if any(_bears_on_standings(happened, state) for happened in entry.record.events):
            yield News(_event(pb.FEED_EVENT_KIND_STANDINGS_CHANGED, entry, ""), own)
        for number, happened in enumerate(entry.record.events, 1):
            if kind := _KINDS.get(type(happened)):
                event = _event(kind, entry, number)
                event.round = getattr(happened, "round", 0)
                if ends := getattr(happened, "closes_at", None) or getattr(happened, "deadline", None):
                    set_time(event.deadline, ends)
                if isinstance(happened, e.AnnouncementMade):
                    event.announcement = announcement = announcement + 1
                is_for_lobby = isinstance(happened, _FOR_THE_LOBBY) and not state.settings.game.private
                yield News(event, [*own, *map(ACCOUNT.format, _accounts(state)), *[LOBBY] * is_for_lobby])


def _bears_on_standings(happened: e.Event, state: Tournament) -> bool:
    if isinstance(happened, e.RoundSeated):
        return bool(happened.byes)
    return isinstance(happened, _BEAR_ON_STANDINGS + (_BEAR_ON_THEM_ONCE_SEATED if state.rounds else ()))


def _event(kind: Kind, entry: Entry[e.TournamentRecord], detail: object) -> pb.FeedEvent:
    event = new_event(kind, entry.log_id, entry.version, entry.time, detail)
    event.tournament_id = entry.log_id
    return event


def _accounts(state: Tournament) -> set[str]:
    return {*state.game_referees, *(each.account_id for each in state.entrants if each.account_id and each.is_active)}
