"""An audit for one player, who knows what they sent: by their keys, or by their receipts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mag18.refusal import Refused
from mag18_api.signed_commands import is_signed_as, read_command
from mag18_api.v1.audit_pb2 import KeptReceipt
from mag18_audit.case import Case
from mag18_audit.refusals import AuditFailed, NoKeyApplies
from mag18_audit.signatures import Authorship, Proof, Sent
from mag18_competition.commands import ERASED, CreateTournament, EnterPlayers, RemoveEntrant
from mag18_store.signing import PublicKey
from mag18_table.commands import Role

_NEVER_SENT = "it is in your name, but you have no receipt for it and no key of yours signed it. "


def sent_fault(case: Case, version: int, record: Any) -> str | None:
    """A receipt names only a hash, so the host could have given a true one for a command of its own choosing."""
    kept = case.own_receipts.get(version)
    if kept is None or not (sent := kept.command.SerializeToString() or kept.tournament_command.SerializeToString()):
        return None
    if is_signed_as(case.log.kind, sent, record.command, record.role):
        return None
    return f"you sent {read_command(case.log.kind, sent)}, but the log holds {record.command}"


def never_sent(
    logs: Sequence[tuple[Case, Authorship]], player_keys: Iterable[PublicKey], receipts: Iterable[KeptReceipt]
) -> Iterator[AuditFailed]:
    """In each log, the first entry in the player's name that they never sent. What their keys signed becomes proved.

    The player is the one named in the cases, or else whoever signed with the `player_keys`. Receipts are taken to be
    all that the player has only if the player is named.
    """
    named, keys = logs[0][0].account_id, {key.key for key in player_keys}
    own = [kept for kept in receipts if not kept.seen] if named else []
    keys |= {kept.key for kept in own if kept.key}
    shown = [
        (case, version, sent.account_id)
        for case, authorship in (logs if keys or own else ())
        for version, sent in authorship.sent.items()
        if sent.key in keys or (named and version in case.own_receipts)
    ]
    accounts = {account_id for _, _, account_id in shown}
    if keys and not (named or accounts):
        raise Refused(NoKeyApplies())
    if named and named not in accounts and (failure := _wrong_name(named, shown, [case for case, _ in logs])):
        yield failure
    elif keys or own:
        for account_id in [named] if named else sorted(accounts):
            yield from _uncovered(logs, account_id, _with_endorsed(keys, account_id, [log for _, log in logs]))


def _wrong_name(named: str, shown: list[tuple[Case, int, str]], cases: list[Case]) -> AuditFailed | None:
    """The host says whose a handle is, and could give it to an account in whose name nothing was forged."""
    if shown:
        case, version, account_id = shown[0]
        return _failure(
            case, version, f"you sent it as the account {account_id}, but the file gives your name to {named}"
        )
    entries = (entry for case in cases for entry in case.entries)
    if any(entry.account_id == named or named.encode() in entry.record for entry in entries):
        return None
    return _failure(cases[0], 1, f"the file gives your name to the account {named}, which has no part in it")


def _failure(case: Case, version: int, fault: str) -> AuditFailed:
    return AuditFailed(case.log.kind, case.log.log_id, version, fault)


def _with_endorsed(keys: set[bytes], account_id: str, logs: list[Authorship]) -> set[bytes]:
    while (more := keys.union(*(log.endorsed_from(keys, account_id) for log in logs))) != keys:
        keys = more
    return keys


def _uncovered(logs: Sequence[tuple[Case, Authorship]], account_id: str, keys: set[bytes]) -> Iterator[AuditFailed]:
    for case, authorship in logs:
        excused = set(_without_a_request(authorship.sent, has_keys=bool(keys)))
        for version, sent in authorship.sent.items():
            if sent.account_id != account_id:
                continue
            if sent.key in keys:
                authorship.sent[version] = sent._replace(proof=Proof.PROVED)
            elif version not in case.own_receipts and version not in excused:
                yield _failure(case, version, _NEVER_SENT + _innocent_cause(sent))
                break


def _innocent_cause(sent: Sent) -> str:
    if sent.key:
        return (
            f"Its key is {PublicKey(sent.key)}. If that is another device's or one that you lost, add it with "
            "--player-key. If you never had it, the entry is forged"
        )
    if sent.role is Role.STANDING_ORDER:
        return "An unsigned standing order made it. Unless you gave that in a browser or an app, the entry is forged"
    return "It is unsigned. If you sent it from a browser or through an app, add the receipts of that"


def _without_a_request(entries: dict[int, Sent], has_keys: bool) -> Iterator[int]:
    """The versions for which a sender gets no receipt, and which they cannot sign. These stay the host's word."""
    for version, sent in entries.items():
        match sent.command:
            case CreateTournament(previous_season=season) if season:
                yield version
                if version + 1 in entries and isinstance(entries[version + 1].command, EnterPlayers):
                    yield version + 1
            case RemoveEntrant(reason=reason) if reason == ERASED:
                yield version
            case _ if sent.role is Role.STANDING_ORDER and not has_keys:
                yield version
