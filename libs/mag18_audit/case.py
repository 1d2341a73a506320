"""What the judge of one kind of log is given, and what it gives back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from mag18.refusal import Refused
from mag18_api.v1.audit_pb2 import AuditedLog, KeptReceipt
from mag18_audit.refusals import AuditFailed
from mag18_store.chain import Entry


class Findings(Protocol):
    """What a sound log says."""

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

    def fails(self, version: int, fault: str) -> Refused:
        return Refused(AuditFailed(self.log.kind, self.log.log_id, version, fault.removesuffix(".")))


Judge: TypeAlias = Callable[[Case], Findings]
"""Raises `case.fails(...)` at the first entry that breaks a rule."""
