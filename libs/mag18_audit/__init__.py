"""The offline verifier. It imports neither Redis nor gRPC, and `docs/audit.md` describes what it proves.

    report = verify(read_audit_file(data), read_keys(published), read_receipts(book))

`verifier` checks what every log has in common: the chain, the keys, the closing statement and the receipts. It then
hands the log, as a `case.Case`, to the judge of its kind, such as `game.judge_game`. A failure is a `mag18.Refused`.
"""

from mag18_audit.file import read_audit_file
from mag18_audit.keys import read_keys
from mag18_audit.receipts import read_receipts
from mag18_audit.verifier import Report, verify

__all__ = ["Report", "read_audit_file", "read_keys", "read_receipts", "verify"]
