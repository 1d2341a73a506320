"""The read model of tournaments, from which their lists and their notices for inboxes are read."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from zlib import crc32

from mag18_api.convert import to_proto
from mag18_api.v1.inbox_service_pb2 import NOTICE_KIND_ANNOUNCEMENT, TournamentNotice
from mag18_api.v1.streams_pb2 import TournamentRow
from mag18_api.v1.tournament_settings_pb2 import TournamentSettings
from mag18_api.v1.tournament_view_pb2 import TournamentProgress
from mag18_competition.events import TournamentRecord
from mag18_competition.instructions import id_of
from mag18_competition.notices import notices_of
from mag18_competition.rulings import rulings
from mag18_competition.view import progress_of
from mag18_shared.tournaments import Stored, TournamentReader
from mag18_store import Store
from mag18_store.fairness import in_turns
from mag18_store.projector import Projector
from mag18_store.read_model import ReadModel, Row, id_at

PUBLIC, MEMBER, ENTERED, NOTICES = "public", "member:{}", "entered:{}", "notices:{}"
"""The topics. An account has `ENTERED` each tournament that may hold its details."""
RULED = "ruled"
"""The topic of public tournaments that have voided or corrected a game."""
MAX_IN_INBOX = 100
ANNOUNCED_FOR = timedelta(weeks=1)
BEAT_SECONDS = 0.1


class TournamentLists(ReadModel):
    """A tournament's row is a `TournamentRow`, with account ids and no names."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "tournament.lists", tracked=RULED)

    def projector(self, logs: TournamentReader) -> Projector[Stored, TournamentRecord]:
        return Projector(logs, "projection", self, project, beat_seconds=BEAT_SECONDS)

    async def rows(self, positions: Sequence[str]) -> list[TournamentRow]:
        stored = await self.values(map(id_at, positions))
        return [TournamentRow.FromString(stored[id_at(each)]) for each in positions if id_at(each) in stored]

    async def notices(self, account_id: str) -> list[TournamentNotice]:
        positions = await self.positions([NOTICES.format(account_id)], "", MAX_IN_INBOX, backwards=True)
        oldest = datetime.now(UTC) - ANNOUNCED_FOR
        return [
            each.notice
            async for row in in_turns(await self.rows(positions))
            for each in row.notices
            if account_id in each.account_ids
            and (each.notice.kind != NOTICE_KIND_ANNOUNCEMENT or each.notice.time.ToDatetime(UTC) > oldest)
        ]


def project(stored: Stored) -> Row:
    """An account's place among the notices changes with any of its own, which is what wakes its watch."""
    tournament_id, state, row = stored.tournament_id, stored.tournament, TournamentRow()
    row.summary.tournament_id = tournament_id
    row.summary.created_at.FromDatetime(state.created_at)
    row.summary.settings.CopyFrom(to_proto(state.settings, TournamentSettings))
    row.summary.progress.CopyFrom(to_proto(progress_of(state), TournamentProgress))
    for game, places in () if state.settings.game.private else rulings(state):
        row.rulings.games.add(game_id=id_of(tournament_id, game), places=places)
    marks: dict[str, tuple[datetime, int]] = {}
    for notice, account_ids in notices_of(tournament_id, state):
        told = row.notices.add(notice=to_proto(notice, TournamentNotice), account_ids=account_ids)
        time, content = notice.time or state.now, told.notice.SerializeToString()
        for account_id in account_ids:
            latest, checksum = marks.get(account_id, (time, 0))
            marks[account_id] = max(latest, time), crc32(content, checksum)
    alike = defaultdict(list)
    for account_id, mark in marks.items():
        alike[mark].append(NOTICES.format(account_id))
    listings = {f"{time:%Y%m%d%H%M%S} {checksum} {tournament_id}": topics for (time, checksum), topics in alike.items()}
    members = {*state.game_referees, *(each.account_id for each in state.entrants if not each.pending)} - {None}
    entered = {each.account_id or each.registered_by for each in state.entrants} - {None}
    topics = [
        *map(MEMBER.format, members),
        *map(ENTERED.format, entered),
        *[RULED] * bool(row.rulings.games),
        *[PUBLIC] * (not state.settings.game.private),
    ]
    return Row(row.SerializeToString(), listings | {f"{state.created_at:%Y%m%d%H%M%S%f} {tournament_id}": topics})
