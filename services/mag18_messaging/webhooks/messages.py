"""What is posted: an event as JSON, or as a line of chat in which users' text can neither ping nor format."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.timestamp_pb2 import Timestamp

from mag18_api.event_kinds import word_for
from mag18_api.v1 import feed_pb2 as pb
from mag18_api.v1 import table_events_pb2 as table_pb
from mag18_api.v1.inbox_service_pb2 import WEBHOOK_STYLE_DISCORD, WebhookStyle
from mag18_competition.narration import moment
from mag18_messaging.feed.news import DECISIONS

MAX_QUOTE_CHARS = 700
"""Escaping may double it, and Discord takes 2,000 characters in all."""

_ASKING = {
    table_pb.PROPOSAL_KIND_UNSPECIFIED: "It is your turn",
    table_pb.PROPOSAL_KIND_TRAIN: "You have an offer for a train",
    table_pb.PROPOSAL_KIND_UNDO: "You are asked to agree to an undo",
    table_pb.PROPOSAL_KIND_END: "You are asked to agree to end play",
    table_pb.PROPOSAL_KIND_PAUSE: "You are asked to agree to a pause",
    table_pb.PROPOSAL_KIND_REPLACE: "You are asked to agree to replace an absent player",
    table_pb.PROPOSAL_KIND_FORFEIT: "You are asked to agree to forfeit an absent player's seat",
}
_SENTENCES = {
    pb.FEED_EVENT_KIND_GAME_CREATED: "{game} was created. Players: {players}.",
    pb.FEED_EVENT_KIND_SEATS_CHANGED: "The seats of {game} have changed. Players: {players}.",
    pb.FEED_EVENT_KIND_TABLE_FULL: "{game} is full, and can be started. Players: {players}.",
    pb.FEED_EVENT_KIND_GAME_STARTED: "{game} has started. Players: {players}.",
    pb.FEED_EVENT_KIND_GAME_PAUSED: "{game} is paused.",
    pb.FEED_EVENT_KIND_GAME_FINISHED: "{game} is over: {players}.",
    pb.FEED_EVENT_KIND_GAME_CANCELLED: "{game} was cancelled.",
    pb.FEED_EVENT_KIND_GAME_REOPENED: "{game} was reopened, and play goes on.",
    pb.FEED_EVENT_KIND_MENTION: "{players}: {sender} mentioned you in the chat of {game}.",
    pb.FEED_EVENT_KIND_TOURNAMENT_CREATED: "{tournament} was created.",
    pb.FEED_EVENT_KIND_CHECK_IN: "{tournament}: check in for round {round} by {deadline}.",
    pb.FEED_EVENT_KIND_ROUND_SEATED: "{tournament}: round {round} is seated.",
    pb.FEED_EVENT_KIND_STANDINGS_CHANGED: "{tournament}: the standings have changed.",
    pb.FEED_EVENT_KIND_ANNOUNCEMENT: "{tournament} announces: {text}",
    pb.FEED_EVENT_KIND_TOURNAMENT_FINISHED: "{tournament} is over.",
    pb.FEED_EVENT_KIND_TOURNAMENT_ABANDONED: "{tournament} was abandoned.",
    pb.FEED_EVENT_KIND_TOURNAMENT_RESUMED: "{tournament} goes on.",
}
_ACTIVE = re.compile(r"[@#\]]|[:.](?=[^\s.:])")
"""A mention, a channel, an emoji or a link needs what follows one of these to follow it directly."""


def as_json(event: pb.FeedEvent) -> bytes:
    data = MessageToDict(event, always_print_fields_with_no_presence=True)
    return _encoded({"type": word_for(event.kind), "timestamp": data["time"], "data": data})


@dataclass(frozen=True)
class ChatLine:
    style: WebhookStyle.ValueType
    public_url: str | None
    user_ids: Mapping[str, str]
    """The chat service's id of each account that is to be mentioned."""

    def body(self, event: pb.FeedEvent) -> bytes:
        text = self._asking(event) if event.kind in DECISIONS else self._telling(event)
        if self.public_url:
            page = f"games/{event.game_id}" if event.game_id else f"tournaments/{event.tournament_id}"
            text += f" {self.public_url}/{page}"
        if self.style == WEBHOOK_STYLE_DISCORD:
            users = {"users": list(self.user_ids.values())} if self.user_ids else {}
            return _encoded({"content": text, "allowed_mentions": {"parse": [], **users}})
        return _encoded({"text": text, "mrkdwn": False, "link_names": False})

    def quoted(self, text: str) -> str:
        line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
        line = line if len(line) <= MAX_QUOTE_CHARS else f"{line[: MAX_QUOTE_CHARS - 1]}…"
        if self.style == WEBHOOK_STYLE_DISCORD:
            return re.sub(r"[\\*_~`|<>\[]", r"\\\g<0>", _inert(line))
        return _inert(line).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    def _asking(self, event: pb.FeedEvent) -> str:
        warning = "Time is short. " * (event.kind == pb.FEED_EVENT_KIND_TIME_SHORT)
        names = ", ".join(dict.fromkeys(map(self._name, event.players)))
        text = f"{names}: {warning}{_ASKING[event.proposal_kind]} in 18Mag game {event.game_id} ({event.round_name})."
        if len(event.players) == 1 and event.players[0].HasField("deadline"):
            text += f" Your clock runs out at {_when(event.players[0].deadline)}."
        if event.kind == pb.FEED_EVENT_KIND_ABSENCE_WARNED:
            text += f" Unless you decide by {_when(event.deadline)}, you may lose your seat."
        return text

    def _telling(self, event: pb.FeedEvent) -> str:
        ranked = sorted(event.players, key=lambda player: player.place)
        return _SENTENCES[event.kind].format(
            game=f"18Mag game {event.game_id}",
            tournament=f"18Mag tournament {self.quoted(event.title) or event.tournament_id}",
            players=", ".join(map(self._with_standing, ranked)) or "none",
            sender=self.quoted(event.chat.handle),
            round=event.round,
            deadline=_when(event.deadline),
            text=self.quoted(event.text),
        )

    def _with_standing(self, player: pb.FeedPlayer) -> str:
        notes = [f"place {player.place} with {player.score} Ft"] * bool(player.place)
        notes += ["invited"] * player.invited + ["conceded"] * player.conceded
        return self._name(player) + (f" ({', '.join(notes)})" if notes else "")

    def _name(self, player: pb.FeedPlayer) -> str:
        user_id = self.user_ids.get(player.account_id)
        return self.quoted(player.handle or player.bot) + (f" <@{user_id}>" if user_id else "")


def _inert(text: str) -> str:
    return _ACTIVE.sub("\\g<0>\N{ZERO WIDTH SPACE}", text)


def _when(time: Timestamp) -> str:
    return moment(time.ToDatetime())


def _encoded(body: dict[str, Any]) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()
