"""A tournament's log, and the state that it folds into."""

from dataclasses import dataclass
from datetime import datetime

from mag18.refusal import Refused
from mag18_api.convert import from_proto, to_proto
from mag18_api.v1 import tournament_record_pb2 as pb
from mag18_competition import Tournament, fold
from mag18_competition.events import TournamentRecord
from mag18_competition.refusals import NoSuchTournament
from mag18_competition.roles import may_follow
from mag18_runtime.callers import Caller
from mag18_store import Store
from mag18_store.chain import EPOCH, Entry
from mag18_store.errors import NoSuchLog
from mag18_store.model import Model, Snapshot
from mag18_store.repository import Repository
from mag18_store.signing import PrivateKey

CACHED_ROWS = 200_000
"""Entrants and tables, of all the tournaments in memory."""


@dataclass(frozen=True)
class Stored:
    """`state` is None until the first entry."""

    tournament_id: str
    created_at: datetime = EPOCH
    state: Tournament | None = None

    @property
    def tournament(self) -> Tournament:
        assert self.state is not None
        return self.state


class TournamentModel(Model[Stored, TournamentRecord]):
    kind = "tournament"
    max_entries = 200_000

    def initial(self, log_id: str) -> Stored:
        return Stored(log_id)

    def evolve(self, state: Stored, entry: Entry[TournamentRecord]) -> Stored:
        created_at = state.created_at if state.state else entry.time
        return Stored(state.tournament_id, created_at, fold(state.state, entry.record.events))

    def encode(self, record: TournamentRecord) -> bytes:
        return to_proto(record, pb.TournamentRecord).SerializeToString()

    def decode(self, record: bytes) -> TournamentRecord:
        return from_proto(pb.TournamentRecord.FromString(record), TournamentRecord)

    def deadline(self, state: Stored) -> datetime | None:
        return state.tournament.next_deadline

    def weight(self, state: Stored) -> int:
        return 10 + len(state.tournament.entrants) + sum(len(round.tables) for round in state.tournament.rounds)


class TournamentLogs(Repository[Stored, TournamentRecord]):
    def __init__(self, store: Store, key: PrivateKey | None = None) -> None:
        super().__init__(store, TournamentModel(), key, cache_size=CACHED_ROWS)

    async def read(self, tournament_id: str, caller: Caller) -> Snapshot[Stored]:
        """A tournament that the caller may follow."""
        try:
            head = await self.load(tournament_id)
        except Refused as refused:
            raise as_tournament_refusal(refused) from None
        check_follows(head.state.tournament, caller)
        return head


def check_follows(tournament: Tournament, caller: Caller) -> None:
    """To a stranger, a private tournament is no different from one that does not exist."""
    if not may_follow(tournament, caller.account_id, caller.is_admin):
        raise Refused(NoSuchTournament())


def as_tournament_refusal(refused: Refused) -> Refused:
    return Refused(NoSuchTournament()) if isinstance(refused.refusal, NoSuchLog) else refused
