"""Signing what a client sends, over the latest entry that it has seen of each log."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from cachetools import LRUCache
from google.protobuf.message import Message

from mag18_api.signed_commands import command_of
from mag18_api.v1.game_service_pb2 import SetStandingOrdersRequest
from mag18_api.v1.orders_pb2 import StandingOrder
from mag18_client.errors import ApiError
from mag18_client.receipts import receipts_in
from mag18_client.versions import REMEMBERED_GAMES
from mag18_store.senders import Sending
from mag18_store.signing import PrivateKey

MAX_KEY_FILE_BYTES = 1024


def key_in(path: Path) -> PrivateKey:
    """A missing file is made, for its owner alone. Of two programs that make it at once, both get the same key."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as new, suppress(FileExistsError):
            print(PrivateKey.generate().to_text(), file=new, flush=True)
            os.fsync(new.fileno())
            os.link(new.name, path)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return PrivateKey.from_text(file.read(MAX_KEY_FILE_BYTES))


class _Seen(NamedTuple):
    version: int = 0
    hash: bytes = b""


class Signer:
    def __init__(self, key: PrivateKey) -> None:
        self.key = key
        self._seen: LRUCache[str, _Seen] = LRUCache(REMEMBERED_GAMES)

    @staticmethod
    def signs(request: Any) -> bool:
        """A dry run goes unsigned, since the host could store it."""
        is_command = "signature" in request.DESCRIPTOR.fields_by_name and not getattr(request, "dry_run", False)
        return is_command or isinstance(request, SetStandingOrdersRequest)

    def sign(self, request: Any, account_id: str) -> None:
        log_id = _log_of(request)
        seen = self._seen.get(log_id, _Seen())
        if isinstance(request, SetStandingOrdersRequest):
            orders = (StandingOrder(instruction=each, seat=request.seat) for each in request.instructions)
            sending = Sending(log_id, account_id, None)
            del request.signatures[:]
            request.signatures.extend(sending.sign(self.key, order.SerializeToString(), *seen) for order in orders)
        elif command := command_of(request):
            sending, expected = Sending(log_id, account_id, request.request_id), getattr(request, "expected_version", 0)
            request.signature.CopyFrom(sending.sign(self.key, command.SerializeToString(), *seen, expected))

    def see(self, answer: Message) -> None:
        for receipt in receipts_in(answer):
            if receipt.signature and receipt.version >= self._seen.get(receipt.log_id, _Seen()).version:
                self._seen[receipt.log_id] = _Seen(receipt.version, receipt.hash)

    def should_sign_again(self, request: Any, error: ApiError) -> bool:
        """Learn from a refusal. A move that was decided on a history that is gone is not sent again."""
        log_id = _log_of(request)
        if error.code in ("STALE_VERSION", "COMMITMENT_NOT_SEEN") and error.facts.get("latest_hash"):
            self._seen[log_id] = _Seen(int(error.facts["latest_version"]), bytes.fromhex(error.facts["latest_hash"]))
            return error.code != "STALE_VERSION" or isinstance(request, SetStandingOrdersRequest)
        if error.code == "SIGNED_OVER_OTHER_HISTORY":
            self._seen.pop(log_id, None)
            return int(error.facts["seen_version"]) != getattr(request, "expected_version", 0)
        return False


def _log_of(request: Message) -> str:
    return getattr(request, "game_id", "") or getattr(request, "tournament_id", "")
