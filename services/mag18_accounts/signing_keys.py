"""What an account says about its signing keys. It enters a log when the key first signs there."""

from datetime import UTC, datetime

from mag18.refusal import Refused
from mag18_accounts.messages import timestamp
from mag18_accounts.refusals import BadDeviceKey
from mag18_api.v1 import account_service_pb2 as pb
from mag18_api.v1.signatures_pb2 import KeyEndorsement, KeyReplacement
from mag18_runtime.paging import page_of
from mag18_shared.account import Account, Device, Endorsement, Replacement
from mag18_shared.signatures import BadSignature
from mag18_store.senders import KEY_BYTES, is_endorsed, is_replaced

MAX_ENDORSEMENTS = 32
MAX_DEVICES = 16


def add_endorsement(sent: KeyEndorsement, account: Account) -> None:
    if not is_endorsed(sent, account.account_id):
        raise Refused(BadSignature("it does not endorse this key for this account"))
    others = [each for each in account.endorsements if (each.key, each.endorser) != (sent.key, sent.endorser)]
    new = Endorsement(key=sent.key, endorser=sent.endorser, signature=sent.signature)
    account.endorsements = [*others, new][-MAX_ENDORSEMENTS:]


def replace_keys(sent: KeyReplacement, account: Account) -> None:
    """Whoever has found a lost key must not come back in by what was said of it."""
    if not is_replaced(sent, account.account_id):
        raise Refused(BadSignature("it is not the new key's, for this account"))
    account.endorsements = []
    account.devices = [each for each in account.devices if each.key == sent.key]
    account.replacement = Replacement(key=sent.key, signature=sent.signature, time=datetime.now(UTC))


def add_device(sent: pb.AddDeviceRequest, account: Account) -> None:
    if len(sent.key) != KEY_BYTES:
        raise Refused(BadDeviceKey())
    if all(each.key != sent.key for each in account.devices):
        new = Device(key=sent.key, name=sent.name, added_at=datetime.now(UTC))
        account.devices = [*account.devices, new][-MAX_DEVICES:]


def page_of_devices(account: Account, request: pb.ListDevicesRequest) -> pb.ListDevicesResponse:
    devices = {(each.added_at, each.key.hex()): each for each in account.devices}
    page, next_page_token = page_of(devices, request, "devices", account.account_id)
    endorsements = [] if request.page_token else account.endorsements
    return pb.ListDevicesResponse(
        devices=[pb.Device(key=each.key, name=each.name, added_at=timestamp(each.added_at)) for each in page],
        endorsements=[KeyEndorsement(**each.model_dump()) for each in endorsements],
        replacement=KeyReplacement(**account.replacement.model_dump()) if account.replacement else None,
        next_page_token=next_page_token,
    )
