"""A file of the receipts that a client has been given, for `mag18 audit verify --receipt`."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message

from mag18_api.v1.audit_pb2 import KeptReceipt
from mag18_api.v1.log_pb2 import Receipt


class ReceiptBook:
    """Appends a `KeptReceipt` a line. Several clients and processes may share one file."""

    def __init__(self, path: Path) -> None:
        path.touch()  # So that a bad path fails now, and not after a move has been stored.
        self._path = path
        self._latest_hashes: dict[str, bytes] = {}

    def keep(self, request: Message, answer: Message) -> None:
        """Only a command has a request id, so the receipts in any other answer were merely seen."""
        seen = not hasattr(request, "request_id")
        for receipt in _receipts_in(answer):
            if not seen or self._latest_hashes.get(receipt.log_id) != receipt.hash:
                self._latest_hashes[receipt.log_id] = receipt.hash
                kept = KeptReceipt(receipt=receipt, seen=seen, move=getattr(request, "move", None))
                with self._path.open("a", encoding="utf-8") as file:
                    file.write(MessageToJson(kept, indent=None) + "\n")

    def stream_codec(self, response: type[Message]) -> tuple[Callable[[Any], bytes], Callable[[bytes], Any]]:
        """How to write and read a two-way stream of commands so that the receipts in its answers are kept."""
        unanswered: dict[str, Message] = {}

        def write(request: Any) -> bytes:
            unanswered[request.request_id] = request
            return bytes(request.SerializeToString())

        def read(data: bytes) -> Any:
            answer: Any = response.FromString(data)
            if request := unanswered.pop(answer.request_id, None):
                self.keep(request, answer)
            return answer

        return write, read


def _receipts_in(message: Message) -> Iterator[Receipt]:
    if isinstance(message, Receipt):
        yield message
    for field in _fields_with_receipts(message.DESCRIPTOR):
        value = getattr(message, field.name)
        for item in value if field.is_repeated else [value] if message.HasField(field.name) else []:
            yield from _receipts_in(item)


@cache
def _fields_with_receipts(message: Descriptor) -> list[FieldDescriptor]:
    return [
        field
        for field in message.fields
        if (inner := field.message_type) and (inner is Receipt.DESCRIPTOR or _fields_with_receipts(inner))
    ]
