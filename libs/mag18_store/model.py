"""What the entries of a log mean, and the state that they add up to."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, Self, TypeVar

from mag18_store.chain import EPOCH, Entry, Record

State = TypeVar("State")

_MARK_BYTES = 4


class Model(ABC, Generic[State, Record]):
    """One kind of log. States are shared between callers, so they must never be changed in place."""

    kind: str
    """Names the logs in keys and refusals, such as "game"."""

    max_entries = 20_000

    @abstractmethod
    def initial(self, log_id: str) -> State:
        """The state before the first entry."""

    @abstractmethod
    def evolve(self, state: State, entry: Entry[Record]) -> State: ...

    @abstractmethod
    def encode(self, record: Record) -> bytes: ...

    @abstractmethod
    def decode(self, record: bytes) -> Record: ...

    def hint(self, state: State) -> str:
        """A few words by which a consumer can tell, without loading the log, that it has nothing to do."""
        return ""

    def deadline(self, state: State) -> datetime | None:
        """When `Logs.due` should start to list this log."""
        return None

    def weight(self, state: State) -> int:
        """How much of the repository's `cache_size` this state takes up."""
        return 1


@dataclass(frozen=True, slots=True)
class Snapshot(Generic[State]):
    """A log's state at a version, with that entry's hash and time."""

    state: State
    version: int = 0
    hash: bytes = b""
    time: datetime = EPOCH
    request_marks: bytes = b""
    """Four bytes for each entry, which is all the memory that it costs to recognise a repeated request."""

    def after(self, model: Model[State, Record], entries: Sequence[Entry[Record]]) -> Self:
        if not entries:
            return self
        state = self.state
        for entry in entries:
            state = model.evolve(state, entry)
        marks = b"".join([_mark(entry.account_id, entry.request_id) for entry in entries])
        last = entries[-1]
        return type(self)(state, last.version, last.hash, last.time, self.request_marks + marks)

    def likely_versions(self, account_id: str, request_id: str) -> Iterator[int]:
        """The versions that this request stored and, very rarely, some that it did not."""
        mark, offset = _mark(account_id, request_id), -1
        while (offset := self.request_marks.find(mark, offset + 1)) >= 0:
            if offset % _MARK_BYTES == 0:
                yield offset // _MARK_BYTES + 1


def _mark(account_id: str, request_id: str) -> bytes:
    # Python's hash differs in each process, so no client can choose ids that collide.
    return (hash((account_id, request_id)) % (1 << 8 * _MARK_BYTES)).to_bytes(_MARK_BYTES)
