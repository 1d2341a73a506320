"""Two files of one game or tournament: does one continue the other, or has the host told two stories?"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from google.protobuf.message import DecodeError

from mag18.refusal import Refused
from mag18_api.v1.audit_pb2 import AuditedLog, AuditFile
from mag18_api.v1.tournament_record_pb2 import TournamentRecord
from mag18_audit.chains import Chains
from mag18_audit.refusals import AuditFailed, DifferentHosts, NothingInCommon
from mag18_audit.times import CLOCK_SLACK
from mag18_audit.verdict import NO_TRUSTED_KEY, Falsehood, section
from mag18_competition.narration import moment
from mag18_store.chain import hash_of, unseal
from mag18_store.signing import PublicKey

Key = TypeVar("Key", int, str)


class Ends(NamedTuple):
    """The last version of a log in each file, or 0 where it has not begun."""

    kind: str
    log_id: str
    first: int
    second: int

    def __str__(self) -> str:
        return (
            f"The {self.kind} {self.log_id}: version {self.first} in the first file, and {self.second} in the second."
        )


@dataclass(frozen=True)
class Comparison:
    logs: Sequence[Ends]
    false: Sequence[Falsehood]
    renamed: Sequence[str]
    trusted: bool

    @property
    def ahead(self) -> list[Ends]:
        """The logs of which the second file has more."""
        return [log for log in self.logs if log.second > log.first]

    @property
    def outcome(self) -> str:
        if self.false:
            return "split"
        behind = any(log.first > log.second for log in self.logs)
        return (
            ("both_continue" if behind else "second_continues")
            if self.ahead
            else "first_continues"
            if behind
            else "same"
        )

    def describe(self) -> Iterator[str]:
        if self.false:
            yield from section("False", self.false)
        else:
            yield from (str(log) for log in self.logs if log.first != log.second)
        if self.renamed:
            yield from section("Names that differ", self.renamed)
        yield _OUTCOMES[self.outcome]
        if not self.trusted:
            yield NO_TRUSTED_KEY

    def as_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome,
            "trusted": self.trusted,
            "logs": [log._asdict() for log in self.logs],
            "renamed": self.renamed,
            "false": [each.as_json() for each in self.false],
        }


_OUTCOMES = {
    "same": "The two files hold the same history.",
    "first_continues": "The first file continues the second.",
    "second_continues": "The second file continues the first.",
    "both_continue": "The two files agree, and each has entries that the other lacks.",
    "split": "The history is split: both files are signed, and they cannot both be true. Keep them as your evidence.",
}


class SignedFile:
    """Raises `Refused` unless the file is as the host signed it. Its commands are not judged."""

    def __init__(self, file: AuditFile, trusted: Sequence[PublicKey] = ()) -> None:
        self.file, self.trusted = file, bool(trusted)
        self.chains, self.subject = Chains(file, trusted), file.logs[0]
        self.logs = {log.log_id: log for log in file.logs}
        for log in file.logs:
            if fault := min(self.chains.check(log)[1], key=lambda fault: fault.version, default=None):
                raise Refused(AuditFailed(log.kind, log.log_id, fault.version, fault.fault))
        if failure := self.chains.file_failure():
            raise Refused(failure)

    def covers(self, log_id: str, other: "SignedFile") -> bool:
        """Whether it says where a log ends. A tournament's file says that a game it lacks has not begun."""
        return log_id in self.logs or (self.chains.is_whole and self.subject.log_id == other.subject.log_id)

    def version(self, log_id: str) -> int:
        return len(self.logs.get(log_id, AuditedLog()).entries)

    def hashes(self, log_id: str) -> Iterator[bytes]:
        return map(hash_of, self.logs.get(log_id, AuditedLog()).entries)

    def made_at(self, log_id: str) -> datetime:
        return self.chains.made_at(self.logs.get(log_id, self.subject))


def compare(one: SignedFile, other: SignedFile, in_order: bool = False) -> Comparison:
    """They are `in_order` if the other is known to have been made later, whatever their dates."""
    trusted = one.trusted and other.trusted
    if not one.logs.keys() & other.logs.keys():
        raise Refused(NothingInCommon())
    logs = [
        Ends(log.kind, log_id, one.version(log_id), other.version(log_id))
        for log_id, log in (one.logs | other.logs).items()
        if one.covers(log_id, other) and other.covers(log_id, one)
    ]
    false = [Falsehood(failure) for log in logs if (failure := _split(log, one, other, in_order))]
    if not false and one.chains.is_whole and other.chains.is_whole:
        false = [Falsehood(failure) for failure in _false_names(one, other)]
    if false and not trusted and one.chains.signers != other.chains.signers:
        raise Refused(DifferentHosts())
    return Comparison(logs, false, list(_renamed(one.file, other.file)), trusted)


def _split(log: Ends, one: SignedFile, other: SignedFile, in_order: bool) -> AuditFailed | None:
    for version, (this, that) in enumerate(zip(one.hashes(log.log_id), other.hashes(log.log_id), strict=False), 1):
        if this != that:
            return AuditFailed(log.kind, log.log_id, version, "the host signed two different entries here")
    shorter, longer = (copy.made_at(log.log_id) for copy in ((one, other) if log.first < log.second else (other, one)))
    if log.first > log.second if in_order else log.first != log.second and shorter - longer > CLOCK_SLACK:
        fault = f"the host stated at {moment(longer)} that this entry exists, and at {moment(shorter)} that it does not"
        return AuditFailed(log.kind, log.log_id, min(log.first, log.second) + 1, fault)
    return None


def _false_names(one: SignedFile, other: SignedFile) -> Iterator[AuditFailed]:
    """A handle never changes, and an entrant's name only by an entry. An erasure takes either away."""
    subject, theirs = one.subject, other.logs.get(one.subject.log_id, AuditedLog())
    faults = [
        f'the host signed both "{this}" and "{that}" as the handle of the account {account_id}'
        for account_id, this, that in _differing(one.file.handles, other.file.handles)
    ]
    if renamed := list(_differing(subject.entrant_names, theirs.entrant_names)):
        shorter, longer = sorted((subject, theirs), key=lambda log: len(log.entries))
        corrected = set(_corrected_names(longer, len(shorter.entries)))
        faults += (
            f'the host signed both "{this}" and "{that}" as the name of entrant {number}, and no entry corrects it'
            for number, this, that in renamed
            if number not in corrected
        )
    return (AuditFailed(subject.kind, subject.log_id, len(subject.entries), fault) for fault in faults)


def _corrected_names(log: AuditedLog, after_version: int) -> Iterator[int]:
    for stored in log.entries[after_version:]:
        with suppress(DecodeError):
            for event in TournamentRecord.FromString(unseal(log.log_id, stored, bytes).record).events:
                if "name" in event.entry_edited.details:
                    yield event.entry_edited.entrant


def _differing(one: Mapping[Key, str], other: Mapping[Key, str]) -> Iterator[tuple[Key, str, str]]:
    for key, name in sorted(one.items()):
        if name and other.get(key) and name != other[key]:
            yield key, name, other[key]


def _renamed(first: AuditFile, second: AuditFile) -> Iterator[str]:
    """An organiser may correct a name, and an erasure takes one away."""
    for what, this, that in _differing(_names(first), _names(second)):
        yield f'{what} is "{this}" in the first file, and "{that}" in the second.'


def _names(file: AuditFile) -> dict[str, str]:
    names = {f"The account {account_id}": handle for account_id, handle in sorted(file.handles.items())}
    for log in file.logs:
        names |= {f"Entrant {number} of {log.log_id}": name for number, name in sorted(log.entrant_names.items())}
        names |= {f"Seat {seat} of {log.log_id}": name for seat, name in enumerate(log.imported_names, 1)}
    return names
