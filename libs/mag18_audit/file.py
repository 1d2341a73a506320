"""The audit file: an `AuditFile` as proto JSON."""

import json
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Mapping

from google.protobuf import json_format

from mag18.refusal import Refused
from mag18_api.v1.audit_pb2 import AuditedLog, AuditFile
from mag18_audit.refusals import NotAnAuditFile
from mag18_store.signing import PublicKey

FORMAT = "mag18 audit 1"
MAX_FILE_BYTES = 512 * 2**20
"""A whole game takes about half a megabyte, so this holds a tournament of a thousand."""


def write_audit_file(logs: Iterable[AuditedLog], keys: Iterable[PublicKey], handles: Mapping[str, str]) -> bytes:
    file = AuditFile(format=FORMAT, keys=[key.to_proto() for key in keys], handles=handles, logs=logs)
    return json_format.MessageToJson(file, indent=1, ensure_ascii=False).encode() + b"\n"


async def write_in_parts(
    logs: AsyncIterable[AuditedLog], keys: Iterable[PublicKey], handles: Mapping[str, str]
) -> AsyncIterator[bytes]:
    """A file of one log or more, with only one of them in memory at a time."""
    opening = write_audit_file([], keys, handles).removesuffix(b"\n}\n") + b',\n "logs": [\n'
    async for log in logs:
        yield opening + json_format.MessageToJson(log, indent=1, ensure_ascii=False).encode()
        opening = b",\n"
    yield b"\n]}\n"


def read_audit_file(data: bytes) -> AuditFile:
    """Raises `Refused` if it is malformed. Nothing in it has been verified yet."""
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        raise Refused(NotAnAuditFile("it is not whole JSON")) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refused(NotAnAuditFile(f'its "format" is not "{FORMAT}"'))
    try:
        file = json_format.ParseDict(document, AuditFile(), ignore_unknown_fields=True)
    except json_format.ParseError as error:
        raise Refused(NotAnAuditFile(str(error)[:200].rstrip("."))) from None
    if not 0 < len(file.logs) == len({log.log_id for log in file.logs}):
        raise Refused(NotAnAuditFile("it holds no log, or one twice"))
    if any(key != PublicKey(key.key).to_proto() for key in file.keys):
        raise Refused(NotAnAuditFile("one of its keys does not match its id"))
    return file
