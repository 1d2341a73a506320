"""The one check of a sender's signature, for games and tournaments alike."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeAlias

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18_api.signed_commands import JOINING, is_signed_as
from mag18_api.v1.signatures_pb2 import CommandSignature, KeyChange, KeyEndorsement, KeyReplacement
from mag18_runtime.callers import Caller
from mag18_shared.directory import Directory
from mag18_store.chain import hash_of
from mag18_store.model import Snapshot
from mag18_store.reader import Reader
from mag18_store.senders import Sending, Signed, endorsed_from, leading_to

Sign: TypeAlias = Callable[[Snapshot[Any], Any], Awaitable[Signed | None]]
"""As `Request.sign`."""


@refusal(Kind.INVALID_ARGUMENT)
class BadSignature(Refusal):
    """The signature is not good for this request: {cause}."""

    cause: str


@refusal(Kind.ABORTED)
class SignedOverOtherHistory(Refusal):
    """You signed over an entry at version {seen_version} that this log does not have. Look again first."""

    seen_version: int


@refusal(Kind.ABORTED)
class CommitmentNotSeen(Refusal):
    """This request's id would go into a draw, so sign it again over version {latest_version}, with a new id."""

    latest_version: int
    latest_hash: str


@refusal()
class SignatureRequired(Refusal):
    """Players must sign their commands here. The command line does, and so does an SDK that is given a key."""


@refusal(Kind.PERMISSION_DENIED)
class KeyNotEndorsed(Refusal):
    """You play here with another key. Endorse this one on that device with `mag18 keys endorse`, or, if the other
    is lost, run `mag18 keys replace` on this one."""


class Signatures:
    def __init__(self, logs: Reader[Any, Any], directory: Directory, must_sign: Callable[[Any, Any], bool]) -> None:
        """`must_sign` is given the state and the record that would follow it."""
        self._logs, self._directory, self._must_sign = logs, directory, must_sign

    def of_command(
        self, log_id: str, caller: Caller, request_id: str, expected_version: int | None = None, creating: bool = False
    ) -> Sign:
        """Refuses a bad signature at once. What depends on the log is checked when the result is called."""
        if (signed := caller.signature) is None:
            return self._unsigned
        if signed.expected_version != (expected_version or 0) or signed.given_at_version:
            raise Refused(BadSignature("it was made for another version"))
        _check(Sending("" if creating else log_id, caller.account_id, request_id), signed)
        return partial(self._signed, log_id, caller.account_id, signed)

    async def check_order(
        self, log_id: str, head: Snapshot[Any], account_id: str, signed: CommandSignature, is_required: bool
    ) -> None:
        _check(Sending(log_id, account_id, None), signed)
        await self._check_seen(log_id, head, signed)
        await self._key_change(head, account_id, signed.key, is_required)

    def of_order(self, account_id: str, signed: CommandSignature) -> Sign:
        """For the move of an order that was checked when it was given."""

        async def sign(head: Snapshot[Any], record: Any) -> Signed:
            return Signed(signed, await self._key_change(head, account_id, signed.key, is_required=False))

        return sign

    async def _unsigned(self, head: Snapshot[Any], record: Any) -> None:
        if self._must_sign(head.state, record):
            raise Refused(SignatureRequired())

    async def _signed(
        self, log_id: str, account_id: str, signed: CommandSignature, head: Snapshot[Any], record: Any
    ) -> Signed:
        if not is_signed_as(self._logs.model.kind, signed.command, record.command, record.role):
            raise Refused(BadSignature("it was made for another command"))
        await self._check_seen(log_id, head, signed)
        if head.version and not signed.seen_version and _gives_a_value(record):
            raise Refused(CommitmentNotSeen(head.version, head.hash.hex()))
        is_required, is_joining = self._must_sign(head.state, record), isinstance(record.command, JOINING)
        return Signed(signed, await self._key_change(head, account_id, signed.key, is_required, is_joining))

    async def _check_seen(self, log_id: str, head: Snapshot[Any], signed: CommandSignature) -> None:
        version, hashes = signed.seen_version, [head.hash]
        if version != head.version:
            hashes = list(map(hash_of, await self._logs.logs.page(log_id, version - 1, 1))) if version else [b""]
        if version > head.version or hashes != [signed.seen_hash]:
            raise Refused(SignedOverOtherHistory(version))

    async def _key_change(
        self, head: Snapshot[Any], account_id: str, key: bytes, is_required: bool, is_joining: bool = False
    ) -> KeyChange | None:
        """What makes a key the account's in this log, or makes it so in place of others."""
        own = head.keys.get(account_id)
        if own and own.keys == {key}:
            return None
        is_own = own is not None and key in own.keys
        account = await self._directory.recent(account_id) if is_own else (await self._directory.read(account_id))[0]
        new = account.replacement if account else None
        new = new if own and new and new.time > own.since else None
        if is_own and not new:
            return None
        known = [KeyEndorsement(**each.model_dump()) for each in account.endorsements] if account else []
        endorsements = leading_to(key, known)
        if new and key in endorsed_from([new.key], endorsements):
            return KeyChange(replacement=KeyReplacement(**new.model_dump()), endorsements=endorsements)
        if is_own:
            return None
        if own and key in endorsed_from(own.keys, endorsements):
            return KeyChange(endorsements=endorsements)
        if own is None or is_joining:
            return KeyChange(first_key=key, endorsements=endorsements)
        if is_required:
            raise Refused(KeyNotEndorsed())
        return None


def _gives_a_value(record: Any) -> bool:
    """A host that learnt the players' values before they had seen its commitment could pick a secret to suit them."""
    return any(getattr(event, "draw_value", "") or getattr(event, "draw_values", ()) for event in record.events)


def _check(sending: Sending, signed: CommandSignature) -> None:
    if not sending.is_signed_by(signed, signed.seen_hash):
        raise Refused(BadSignature("it was altered, or made for another log, account or request id"))
