"""An audit of a whole file: each log's chain and receipts, then its judge, and last the statement over them all."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from mag18.refusal import Refused
from mag18_api.v1.audit_pb2 import AuditedLog, AuditFile, KeptReceipt
from mag18_audit.case import STATEMENT_REMOVED, Case, Findings, Judge
from mag18_audit.chains import Chains
from mag18_audit.game import concerned, judge_game
from mag18_audit.own_entries import never_sent
from mag18_audit.player import account_of
from mag18_audit.proofs import add_proofs
from mag18_audit.receipts import receipt_fault
from mag18_audit.refusals import AuditFailed, NoReceiptApplies, UnknownLogKind
from mag18_audit.report import Report
from mag18_audit.tournament import judge_tournament
from mag18_audit.verdict import Falsehood
from mag18_competition.narration import moment
from mag18_store.chain import Entry
from mag18_store.errors import BrokenChain
from mag18_store.signing import PublicKey
from mag18_table.names import Names

JUDGES: Mapping[str, Judge] = {"game": judge_game, "tournament": judge_tournament}


def verify(*arguments: Any, **options: Any) -> Report:
    """Like `examine`, but raises `Refused` for the first thing that is false."""
    report = examine(*arguments, **options)
    if report.failure:
        raise Refused(report.failure)
    return report


def examine(
    file: AuditFile,
    trusted: Sequence[PublicKey] = (),
    receipts: Sequence[KeptReceipt] = (),
    player: str | None = None,
    after_each_log: Callable[[], None] = lambda: None,
    alone: bool = False,
    now: datetime | None = None,
    player_keys: Sequence[PublicKey] = (),
) -> Report:
    """Check every log up to its first bad version.

    If any keys are `trusted`, no other may have signed. `player` is the handle or account id of whoever holds the
    `receipts` and the `player_keys`: an entry in their name that those do not cover is false.
    A tournament that is `alone` needs no games. `now` is the time by the auditor's own clock.
    """
    chains, subject = Chains(file, trusted), file.logs[0]
    held: dict[str, list[KeptReceipt]] = defaultdict(list)
    for kept in receipts:
        held[kept.receipt.log_id].append(kept)
    for kept in file.receipts:  # The host could have put these in, so none may excuse an entry as the auditor's own.
        held[kept.receipt.log_id].append(KeptReceipt(receipt=kept.receipt, seen=True))
    in_file = {log.log_id for log in file.logs}
    own_games = {log_id for log_id in held if subject.kind == "tournament" and log_id.startswith(f"{subject.log_id}-")}
    left_out = {log_id: held[log_id] for log_id in sorted(own_games - in_file)}
    distinct = {kept.receipt.SerializeToString(): kept.receipt.log_id for kept in receipts}.values()
    relevant = sum(log_id in in_file for log_id in distinct)
    if receipts and not relevant and not left_out:
        raise Refused(NoReceiptApplies())

    account_id = None if player is None else account_of(player, file)
    judged: dict[str, Findings] = {}
    cases: list[Case] = []
    failed: set[str] = set()
    false: list[Falsehood] = []
    for log in reversed(file.logs):
        entries, fault = _sound_entries(log, chains, held[log.log_id])
        own = {kept.receipt.version: kept for kept in held[log.log_id] if not kept.seen}
        case = Case(log, entries, file.handles, own, account_id, judged, alone)
        case = replace(case, failed=failed, is_whole=chains.is_whole, made_at=chains.made_at(log), now=now)
        cases.insert(0, case)
        try:
            judged[log.log_id] = _findings(case, fault)
        except Refused as refused:
            if not isinstance(refused.refusal, AuditFailed):
                raise
            false.append(_falsehood(refused.refusal, file, chains))
            failed.add(log.log_id)
        after_each_log()
    if not false and (failure := chains.file_failure()):
        false.append(Falsehood(failure))
    if not false:
        logs = [(case, judged[case.log.log_id].authorship) for case in cases]
        false += (_falsehood(each, file, chains) for each in never_sent(logs, player_keys, receipts))
    for findings in judged.values():
        add_proofs(findings, Names(file.handles))
    false += (Falsehood(each) for kept in left_out.values() if (each := _left_out_failure(kept, chains)))
    own_keys = {key.key for key in player_keys}
    signed_for = {
        sent.account_id for log in judged.values() for sent in log.authorship.sent.values() if sent.key in own_keys
    }
    return Report(
        findings={log.log_id: judged[log.log_id] for log in file.logs if log.log_id in judged},
        false=false,
        keys=list(chains.signers.values()),
        trusted=bool(trusted),
        is_whole=chains.is_whole,
        exported_at=chains.made_at(subject),
        receipts=relevant,
        enclosed_receipts=len(
            {(r.log_id, r.version) for kept in file.receipts if (r := kept.receipt).log_id in in_file}
        ),
        other_receipts=sum(log_id not in in_file and log_id not in left_out for log_id in distinct),
        unchecked_receipts={log_id: max(each.receipt.version for each in kept) for log_id, kept in left_out.items()},
        own_accounts={account_id} if account_id else signed_for,
    )


def _sound_entries(
    log: AuditedLog, chains: Chains, receipts: Sequence[KeptReceipt]
) -> tuple[list[Entry[bytes]], BrokenChain | None]:
    """The entries before the first fault that shows without the rules, and that fault."""
    entries, faults = chains.check(log)
    if chains.is_whole and not faults:
        closed = log.statement.time.ToDatetime(UTC)
        for entry in entries:
            if entry.time > closed:
                fault = f"it is dated {moment(entry.time)}, after the closing statement of {moment(closed)}"
                faults.append(BrokenChain(entry.version, fault))
                break
    for kept in receipts:
        if mismatch := receipt_fault(kept.receipt, entries, chains.keys):
            faults.append(BrokenChain(kept.receipt.version, mismatch))
    first = min(faults, key=lambda fault: fault.version, default=None)
    return entries[: first.version - 1] if first else entries, first


def _findings(case: Case, fault: BrokenChain | None) -> Findings:
    """Even a broken chain is judged, since an illegal move may come before the break."""
    judge = JUDGES.get(case.log.kind)
    if fault:
        if judge and case.entries:
            judge(replace(case, alone=True))  # What a broken log lacks is not held against its games.
        raise case.fails(fault.version, fault.fault)
    if not judge:
        raise Refused(UnknownLogKind(case.log.kind))
    return judge(case)


def _left_out_failure(receipts: Sequence[KeptReceipt], chains: Chains) -> AuditFailed | None:
    """For a game of the file's tournament. 1.0.0 left out those that had no result."""
    receipt = min((kept.receipt for kept in receipts), key=lambda receipt: receipt.version)
    key = chains.keys.get(receipt.key_id)
    if not (key and key.has_signed(receipt)):
        fault = receipt_fault(receipt, (), chains.keys)
    elif chains.is_whole:
        fault = "the host gave a receipt for it, so either this file is older than the game or the game was left out"
    else:
        return None
    return AuditFailed("game", receipt.log_id, receipt.version, str(fault))


def _falsehood(failure: AuditFailed, file: AuditFile, chains: Chains) -> Falsehood:
    """A fault of the whole file, or an entry that the host did not sign, is about nobody."""
    if failure.fault == STATEMENT_REMOVED:
        return Falsehood(failure)
    log = next(log for log in file.logs if log.log_id == failure.log_id)
    entries, faults = chains.check(log)
    if not 0 < failure.version <= len(entries) or any(fault.version <= failure.version for fault in faults):
        return Falsehood(failure)
    entries = entries[: failure.version]
    seat, account_id = concerned(entries) if log.kind == "game" else (None, entries[-1].account_id)
    return Falsehood(failure, seat, account_id, account_id and Names(file.handles).of_account(account_id))
