"""What players' signatures and a log's draws add to its findings, once the whole file has been judged."""

from mag18_audit.case import Findings
from mag18_audit.draws import FAIR_PLAY, Source
from mag18_audit.verdict import counted
from mag18_table.names import Names


def add_proofs(findings: Findings, names: Names) -> None:
    authorship, verdict = findings.authorship, findings.verdict
    proved = authorship.proved
    findings.senders.signed |= proved
    for new in authorship.new_keys:
        verdict.hosts_word.append(new.sentence(names.of_account(new.account_id)))
    for account_id, count in authorship.unendorsed.items():
        entries = counted(count, "command")
        verdict.hosts_word.append(
            f"{names.of_account(account_id)} signed {entries} with a key that they did not join with or endorse."
        )
    draws = findings.draws.made(proved)
    for draw in draws:
        (verdict.proved if draw.source is Source.DRAWN else verdict.hosts_word).append(str(draw))
    if any(draw.source is Source.DRAWN for draw in draws):
        verdict.hosts_word.append(FAIR_PLAY)
