"""Receipts as their holders keep them, and what they say about a log."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from google.protobuf import json_format

from mag18.refusal import Refused
from mag18_api.v1.audit_pb2 import KeptReceipt
from mag18_api.v1.log_pb2 import Receipt
from mag18_audit.refusals import MalformedReceipt, NoReceipts
from mag18_store.chain import Entry
from mag18_store.signing import PublicKey

_NEXT_VALUE = re.compile(r"\S")


def read_receipts(text: str) -> list[KeptReceipt]:
    """JSON values, one after another or in an array, or inside an audit file that a browser saved.

    Each is a line of a receipt book, a bare receipt, or a command's whole answer. The last two count as one's own.
    """
    receipts: list[KeptReceipt] = []
    try:
        for value in _json_values(text):
            receipts.append(_kept(value))
    except (ValueError, RecursionError, json_format.ParseError):
        raise Refused(MalformedReceipt(len(receipts) + 1)) from None
    if not receipts:
        raise Refused(NoReceipts())
    return receipts


def _json_values(text: str) -> Iterator[Any]:
    decoder, end = json.JSONDecoder(), 0
    while start := _NEXT_VALUE.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        value = value.get("receipts", value) if isinstance(value, dict) else value
        yield from value if isinstance(value, list) else [value]


def _kept(value: Any) -> KeptReceipt:
    if not isinstance(value, dict):
        raise ValueError(value)
    if "result" in value:
        return _kept(value["result"])
    fields = value if "receipt" in value else {"receipt": value}
    kept = json_format.ParseDict(fields, KeptReceipt(), ignore_unknown_fields=True)
    if len(kept.receipt.ListFields()) < len(Receipt.DESCRIPTOR.fields):
        raise ValueError(value)
    return kept


def receipt_fault(receipt: Receipt, entries: Sequence[Entry[bytes]], keys: Mapping[str, PublicKey]) -> str | None:
    """Why a receipt and the entries of its log cannot both be right."""
    entry = entries[receipt.version - 1] if 0 < receipt.version <= len(entries) else None
    if entry and entry.receipt == receipt:
        return None
    if receipt.key_id not in keys:
        return f"your receipt is signed with the key {receipt.key_id}, which this file does not have"
    if not keys[receipt.key_id].has_signed(receipt):
        return "the signature of your receipt does not match, so the receipt was altered and proves nothing"
    if entry is None:
        return (
            "the host gave a receipt for it, so either this file is older than that or the log was cut back. "
            "A new export shows which"
        )
    if entry.hash != receipt.hash:
        return "the host gave a receipt for a different entry, so history was replaced here or earlier"
    return None
