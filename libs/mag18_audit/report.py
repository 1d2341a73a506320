"""What an audit says of a whole file, for people and as JSON."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from mag18_audit.case import Findings
from mag18_audit.comparison import Comparison
from mag18_audit.findings import GameFindings
from mag18_audit.refusals import AuditFailed, NotTheLatest
from mag18_audit.senders import Person, Tally
from mag18_audit.verdict import NO_TRUSTED_KEY, Falsehood, Verdict, counted, section
from mag18_competition.narration import moment
from mag18_store.signing import PublicKey

NOT_WHOLE = (
    "This file is in the format of 1.0.0, with no statement over the whole of it. It does not prove any name or "
    "handle, or that a tournament's games are all here and all of one moment: anyone could have changed those without "
    "a key. A newer file with its statement taken out looks the same. If you can, export it again."
)


@dataclass(frozen=True)
class Report:
    """`findings` are those of the sound logs, by id and in the file's order. `keys` are those that signed them."""

    findings: Mapping[str, Findings]
    false: Sequence[Falsehood]
    keys: Sequence[PublicKey]
    trusted: bool
    is_whole: bool
    exported_at: datetime
    receipts: int
    enclosed_receipts: int
    """Those that came inside the file, and agree with it."""
    other_receipts: int
    """Those about logs that have nothing to do with this file."""
    unchecked_receipts: Mapping[str, int]
    """By id, the latest version for which a receipt is held of each game that a file from 1.0.0 leaves out."""
    own_accounts: Collection[str] = ()
    """Those of the player for whom the audit is made."""
    server: Comparison | None = None
    """With what the server has now, if it was asked."""

    def beside(self, server: Comparison) -> "Report":
        return replace(self, server=server, false=server.false)

    @property
    def failure(self) -> AuditFailed | NotTheLatest | None:
        if self.false:
            return self.false[0].failure
        return NotTheLatest(*self.server.ahead[0]) if self.server and self.server.ahead else None

    @property
    def total(self) -> Tally:
        return Tally.total(findings.senders.total for findings in self.findings.values())

    @property
    def own_lines(self) -> list[Person]:
        subject = next(iter(self.findings.values()))
        return [person for person in subject.people if person.account_id in self.own_accounts]

    @property
    def verdict(self) -> Verdict:
        """Of the file and the log that it is about. A tournament's games have their own."""
        subject = next(iter(self.findings.values()))
        signer = "the host" if self.trusted else "whoever holds the keys in this file"
        proved = [
            f"Every entry is as {signer} signed it, and none is missing, added or moved.",
            "Every command is legal, and the scores follow from the commands.",
        ]
        hosts_word = [
            "The times, and so whether a clock ran out or the server was down.",
            "That no request was turned away, and that there is no other history or later entry.",
        ]
        if self.is_whole:
            proved.append(f"The names, the handles and the list of logs are as {signer} signed them.")
            hosts_word.append("Which person is behind each account, and that the key with which it began is theirs.")
        if isinstance(subject, GameFindings) and (tournament_id := subject.table.created.origin.tournament_id):
            hosts_word.append(
                f"That the tournament {tournament_id} asked for this game, and ordered "
                f"{counted(len(subject.tournament_acts), 'act')} in it. The tournament's own file shows that."
            )
        hosts_word += (
            f"The game {log_id} is not in this file, though you hold a receipt for its version {version}."
            for log_id, version in self.unchecked_receipts.items()
        )
        return Verdict(proved) + self.total.verdict() + subject.verdict + Verdict([], hosts_word)

    def describe(self) -> Iterator[str]:
        if self.false:
            yield from section("False", self.false)
            yield "The audit fails, so rely on nothing in this file. Keep it, with your receipts: it is your evidence."
            return
        subject, *grounds = self.findings.values()
        for findings in grounds:
            yield from findings.describe()
            yield from findings.verdict.describe()
            yield ""
        yield from subject.describe()
        if self.own_accounts:
            yield from section("You, unless the host has changed the names", self.own_lines)
        yield ""
        yield from self.verdict.describe()
        yield "False: nothing found."
        yield ""
        if not self.is_whole:
            yield from (NOT_WHOLE, "")
        yield f"The host states that the log ended here at {moment(self.exported_at)}."
        others = f" Those about other games or tournaments: {self.other_receipts}." if self.other_receipts else ""
        yield f"Receipts that agree with it: {self.receipts}.{others}"
        if self.enclosed_receipts:
            yield (
                f"Receipts inside the file that agree with it: {self.enclosed_receipts}. "
                "Those count only if your own browser saved it."
            )
        for key in self.keys:
            yield f"Signed with the {'trusted ' if self.trusted else ''}key whose fingerprint is {key.fingerprint}."
        if self.server:
            if self.server.renamed:
                yield from section("Names that differ in the server's file, which is the second", self.server.renamed)
            yield str(self.failure or "The server has no later entry, so this file is the latest.")
        if not self.failure:
            yield "Verified." if self.trusted else NO_TRUSTED_KEY

    def as_json(self) -> dict[str, Any]:
        """That of a failure has no field that could be taken for a pass."""
        if self.false:
            return {"false": [each.as_json() for each in self.false]}
        return {
            "trusted": self.trusted,
            "whole_file_signed": self.is_whole,
            "fingerprints": [key.fingerprint for key in self.keys],
            "receipts": self.receipts,
            "enclosed_receipts": self.enclosed_receipts,
            "other_receipts": self.other_receipts,
            "exported_at": self.exported_at.isoformat(),
            "unsigned_moves": self.total.unsigned_moves,
            **asdict(self.verdict),
            **({"you": [person.as_json() for person in self.own_lines]} if self.own_accounts else {}),
            "not_proved": [NOT_WHOLE] * (not self.is_whole) + [NO_TRUSTED_KEY] * (not self.trusted),
            "false": [],
            **({"latest": not self.server.ahead, "server": self.server.as_json()} if self.server else {}),
            "logs": [findings.as_json() for findings in self.findings.values()],
        }
