"""The checks that every kind of log shares."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from mag18.refusal import Refused
from mag18_api.v1.audit_pb2 import AuditedLog, AuditFile, KeptReceipt
from mag18_audit.case import Case, Findings, Judge
from mag18_audit.game import judge_game
from mag18_audit.receipts import receipt_fault
from mag18_audit.refusals import NoReceiptApplies, NoSuchPlayer, UnknownLogKind
from mag18_audit.tournament import judge_tournament
from mag18_store import chain
from mag18_store.errors import BrokenChain
from mag18_store.signing import PublicKey

JUDGES: Mapping[str, Judge] = {"game": judge_game, "tournament": judge_tournament}

NO_TRUSTED_KEY = (
    "No trusted key was given, so this shows only that the file agrees with the keys inside it. Anyone can make such a "
    "file. Get the host's key from elsewhere, and pass it with --key."
)


@dataclass(frozen=True)
class Report:
    """Of a file that passed. `findings` are by log id, in the file's order, and `keys` are those that signed it."""

    findings: Mapping[str, Findings]
    keys: Sequence[PublicKey]
    trusted: bool
    receipts: int
    exported_at: datetime

    def describe(self) -> Iterator[str]:
        subject, *grounds = self.findings.values()
        for findings in (*grounds, subject):
            yield from findings.describe()
            yield ""
        yield f"The host states that the log ended here at {self.exported_at:%Y-%m-%d %H:%M:%S} UTC."
        yield f"Receipts that agree with it: {self.receipts}."
        for key in self.keys:
            yield f"Signed with the {'trusted ' if self.trusted else ''}key whose fingerprint is {key.fingerprint}."
        yield "Verified." if self.trusted else NO_TRUSTED_KEY

    def as_json(self) -> dict[str, Any]:
        return {
            "trusted": self.trusted,
            "fingerprints": [key.fingerprint for key in self.keys],
            "receipts": self.receipts,
            "exported_at": self.exported_at.isoformat(),
            "logs": [findings.as_json() for findings in self.findings.values()],
        }


def verify(
    file: AuditFile,
    trusted: Sequence[PublicKey] = (),
    receipts: Sequence[KeptReceipt] = (),
    player: str | None = None,
    after_each_log: Callable[[], None] = lambda: None,
    alone: bool = False,
) -> Report:
    """Check every log, or raise `Refused` at the first bad version of one.

    If any keys are `trusted`, no other may have signed. `player` is the handle or account id of whoever holds the
    `receipts`, of which those about other logs are ignored. A tournament that is `alone` needs no games.
    """
    held: dict[str, list[KeptReceipt]] = defaultdict(list)
    for kept in receipts:
        held[kept.receipt.log_id].append(kept)
    relevant = {kept.receipt.SerializeToString() for log in file.logs for kept in held[log.log_id]}
    if receipts and not relevant:
        raise Refused(NoReceiptApplies())
    # A trusted key comes last, so that no key in the file can take its id.
    keys = {key.key_id: key for key in (*(PublicKey(each.key) for each in file.keys), *trusted)}
    account_id = None if player is None else _account_of(player, file)
    judged: dict[str, Findings] = {}
    signers: dict[str, PublicKey] = {}
    for log in reversed(file.logs):
        entries, faults = _check_chain(log, keys, trusted, held[log.log_id])
        first = min(faults, key=lambda fault: fault.version, default=None)
        own = {kept.receipt.version: kept for kept in held[log.log_id] if not kept.seen}
        sound = entries[: first.version - 1] if first else entries
        case = Case(log, sound, file.handles, own, account_id, judged, alone)
        if log.kind in JUDGES and sound:  # Even in a broken chain, since an illegal move may come before the break.
            judged[log.log_id] = JUDGES[log.kind](case)
        if first:
            raise case.fails(first.version, first.fault)
        if log.kind not in JUDGES:
            raise Refused(UnknownLogKind(log.kind))
        signers |= {key_id: keys[key_id] for key_id in (*(entry.key_id for entry in entries), log.statement.key_id)}
        after_each_log()
    findings = {log.log_id: judged[log.log_id] for log in file.logs}
    exported_at = file.logs[0].statement.time.ToDatetime(UTC)
    return Report(findings, list(signers.values()), bool(trusted), len(relevant), exported_at)


def _check_chain(
    log: AuditedLog, keys: Mapping[str, PublicKey], trusted: Sequence[PublicKey], receipts: Sequence[KeptReceipt]
) -> tuple[list[chain.Entry[bytes]], list[BrokenChain]]:
    """The entries up to any break in the chain, and what is wrong."""
    faults = []
    try:
        entries = chain.verify(log.log_id, log.entries, keys.values(), log.statement)
    except Refused as refused:
        facts = refused.refusal.facts
        faults.append(BrokenChain(max(int(facts["version"]), 1), facts["fault"]))
        entries = [chain.unseal(log.log_id, stored, bytes) for stored in log.entries[: faults[0].version - 1]]
    signed = [(entry.version, "entry", entry.key_id) for entry in entries]
    if not faults:
        signed.append((len(entries), "closing statement", log.statement.key_id))
    trusted_ids = {key.key_id for key in trusted or keys.values()}
    for version, what, key_id in signed:
        if key_id not in trusted_ids:
            faults.append(BrokenChain(version, f"the {what} is signed with the key {key_id}, which is not trusted"))
    for kept in receipts:
        if fault := receipt_fault(kept.receipt, entries, keys):
            faults.append(BrokenChain(kept.receipt.version, fault))
    return entries, faults


def _account_of(player: str, file: AuditFile) -> str:
    """An id comes before a handle, which is not signed. An erased account has only its id."""
    name = player.strip()
    if name in file.handles:
        return name
    for account_id, handle in file.handles.items():
        if handle and handle.casefold() == name.casefold():
            return account_id
    raise Refused(NoSuchPlayer(player))
