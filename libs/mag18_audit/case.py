"""What the judge of one kind of log is given, and what it gives back."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol, TypeAlias

from mag18.refusal import Refused
from mag18_api.v1.audit_pb2 import AuditedLog, KeptReceipt
from mag18_audit.draws import Draws
from mag18_audit.refusals import AuditFailed
from mag18_audit.senders import Person, Senders
from mag18_audit.signatures import Authorship
from mag18_audit.verdict import Verdict
from mag18_store.chain import Entry
from mag18_table.logic import FIRST_LOGIC

STATEMENT_REMOVED = "the file claims to be from 1.0.0, which cannot have written this, so its statement was removed"


class Findings(Protocol):
    """What a sound log says."""

    @property
    def senders(self) -> Senders: ...

    @property
    def people(self) -> list[Person]: ...

    @property
    def authorship(self) -> Authorship: ...

    @property
    def draws(self) -> Draws: ...

    @property
    def verdict(self) -> Verdict:
        """What holds for this log in particular."""

    def describe(self) -> Iterator[str]:
        """Lines for people."""

    def as_json(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Case:
    """A log whose entries are chained and signed, but not yet known to follow the rules."""

    log: AuditedLog
    entries: Sequence[Entry[bytes]]
    handles: Mapping[str, str]
    own_receipts: Mapping[int, KeptReceipt]
    """By version: those that answered the auditor's own commands."""
    account_id: str | None
    """The player for whom the audit is made, if any."""
    judged: Mapping[str, Findings]
    """By log id: the logs that come later in the file, such as a tournament's games."""
    alone: bool = False
    """Whether those logs are verified apart, as in a sweep, and so are not missed."""
    failed: Collection[str] = ()
    """The ids of the later logs that are in the file, but failed."""
    is_whole: bool = True
    """Whether the file has a statement over all of it, which those of 1.0.0 lack."""
    made_at: datetime | None = None
    """When the host says that the log ended here."""
    now: datetime | None = None
    """By the auditor's clock."""

    def check_logic(self, version: int, logic_version: int) -> None:
        if not self.is_whole and logic_version != FIRST_LOGIC:
            raise self.fails(version, STATEMENT_REMOVED)

    def fails(self, version: int, fault: str) -> Refused:
        return Refused(AuditFailed(self.log.kind, self.log.log_id, version, fault.removesuffix(".")))


Judge: TypeAlias = Callable[[Case], Findings]
"""Raises `case.fails(...)` at the first entry that breaks a rule."""
